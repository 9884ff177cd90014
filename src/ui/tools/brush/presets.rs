//! The list of saved brush presets.

use std::path::PathBuf;

use egui::{TextEdit, Ui};
use lucide_icons::Icon;

use crate::editor::tools::brush::BrushTool;
use crate::editor::{BrushPreset, BrushPresets, Notice, OpenMap, ToolContext};
use crate::error::Result;
use crate::lava::ShapeLabel;
use crate::ui::widgets;

pub(crate) struct PresetPanel {
    presets: BrushPresets,
    typed: String,
}

fn report(outcome: Result<()>, doing: &'static str, map: &mut OpenMap) {
    if let Err(cause) = outcome {
        map.notices.push(Notice::failed(doing, cause));
    }
}

impl PresetPanel {
    pub fn new(file: Option<PathBuf>, map: &mut OpenMap) -> Self {
        let mut presets = BrushPresets::in_file(file);
        report(presets.reload(), "The brush presets could not be read. Their file is left unchanged", map);
        Self { presets, typed: String::new() }
    }

    pub fn show(&mut self, ui: &mut Ui, tool: &mut BrushTool, cx: &mut ToolContext) {
        widgets::section(ui, "Presets");
        let mut outcome = Ok(());
        for preset in self.presets.list().to_vec() {
            widgets::from_right(ui, |ui| {
                ui.spacing_mut().item_spacing.x = 3.0;
                if widgets::icon_action(ui, Icon::Trash2, &format!("Delete {}", preset.name)) {
                    outcome = self.presets.remove(&preset.name);
                }
                let row = widgets::list_row(
                    ui,
                    &preset.name,
                    preset.tool.name(),
                    BrushPreset::of(&preset.name, cx.tool, tool) == preset,
                );
                if row.on_hover_text(format!("{}\nUse this brush", preset.name)).clicked() {
                    preset.apply(tool, cx);
                }
            });
        }
        widgets::from_right(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            let is_clicked = widgets::icon_action(ui, Icon::Plus, "Save this brush as a preset");
            let field = TextEdit::singleline(&mut self.typed)
                .hint_text("Name of a new preset")
                .char_limit(ShapeLabel::MAX_NAME_CHARS);
            let field = ui.add_sized(ui.available_size(), field.margin(4)).accessible_name("Preset name");
            if is_clicked || (field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter))) {
                let name = self.name_for(cx);
                outcome = self.presets.save(BrushPreset::of(&name, cx.tool, tool));
            }
        });
        report(outcome, "The presets were not saved", &mut cx.map);
    }

    /// The typed name, or else the tool's name with the first free number.
    fn name_for(&mut self, cx: &ToolContext) -> String {
        let typed = std::mem::take(&mut self.typed);
        if !typed.trim().is_empty() {
            return typed;
        }
        let is_free = |name: &String| self.presets.list().iter().all(|preset| preset.name != *name);
        (1..).map(|number| format!("{} {number}", cx.tool.name())).find(is_free).unwrap_or_default()
    }
}
