//! The panel on the right, which shows what the chosen tool needs.

pub(super) mod area;
mod brush;
mod landform;
mod lava;
mod look;
mod place;
mod scatter;
pub(super) mod scene;
pub(super) mod sections;
mod select;
mod spawn;
mod spline;

use std::path::PathBuf;

use egui::Ui;

use super::dialogs::bake;
use super::widgets::rename_field::RenameField;
use crate::editor::{ApplyMode, Command, Editor, MountainPaint, ToolId};
use brush::material::MaterialPanel;
use brush::presets::PresetPanel;
use brush::swatches::Swatches;
use brush::tips::TipPanel;
use sections::paint_rules::RulesPanel;
use sections::{model_palette, shape_list, symmetry};

pub(super) struct ToolPanel {
    pub swatches: Swatches,
    material: MaterialPanel,
    tips: TipPanel,
    models: model_palette::ModelPalette,
    presets: PresetPanel,
    rules: RulesPanel,

    renamer: RenameField,
}

impl ToolPanel {
    pub fn new(presets_file: Option<PathBuf>, editor: &mut Editor) -> Self {
        Self {
            swatches: Swatches::default(),
            material: MaterialPanel::default(),
            tips: TipPanel::default(),
            models: model_palette::ModelPalette::default(),
            presets: PresetPanel::new(presets_file, editor),
            rules: RulesPanel::default(),

            renamer: RenameField::default(),
        }
    }

    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor, commands: &mut Vec<Command>) {
        self.swatches.follow(ui.ctx(), &editor.map.contents().materials);
        ui.heading(editor.tool.name());
        ui.weak(editor.tool.purpose());
        if editor.tool.shows_shapes() {
            symmetry::show(ui, editor, commands);
        }
        match editor.tool {
            ToolId::Look => look::show(ui, editor, commands),
            ToolId::Select => {
                shape_list::show(ui, editor, commands);
                select::show(ui, editor, &mut self.renamer, commands);
            }
            ToolId::Lava | ToolId::Freehand => {
                lava::show(ui, editor.tool, &mut editor.lava);
                shape_list::show(ui, editor, commands);
            }
            ToolId::Spawn => spawn::show(ui, editor, commands),
            ToolId::Mountain | ToolId::Island | ToolId::Chasm | ToolId::Copy => {
                landform::show(ui, editor, commands)
            }
            ToolId::Road | ToolId::River => spline::show(ui, editor, &mut self.renamer, commands),
            ToolId::Scene => scene::show(ui, editor, &mut self.renamer, commands),
            ToolId::Place => place::place(ui, editor, &mut self.models, &mut self.renamer, commands),
            ToolId::Scatter => scatter::show(ui, editor, &mut self.models, commands),
            ToolId::Arrange => place::arrange(ui, editor, commands),
            ToolId::Area => area::show(ui, editor, commands),
            ToolId::Walk => bake::walk(ui, editor, commands),
            ToolId::Ruler => scene::ruler(ui, editor),
            _ => self.brush(ui, editor, commands),
        }
        if editor.tool == ToolId::Mountain && editor.landforms.mountain.palette == MountainPaint::Map {
            self.rules.show(ui, &mut editor.map);
        }
        self.renamer.finish(ui.ctx(), &mut editor.map);
    }

    fn brush(&mut self, ui: &mut Ui, editor: &mut Editor, commands: &mut Vec<Command>) {
        brush::show(ui, editor, commands);
        match editor.tool {
            ToolId::Auto => self.rules.show(ui, &mut editor.map),
            ToolId::Paint => {
                self.swatches.show(ui, editor, commands);
                if let Some(chosen) = editor.map.contents().materials.get(editor.brush.material).cloned() {
                    self.material.show(ui, &chosen, &mut editor.map, &mut self.renamer);
                }
            }
            _ => {}
        }
        let has_tip = editor.tool == ToolId::Stamp || editor.spread() == Some(ApplyMode::Pointer);
        if has_tip {
            self.tips.show(ui, editor, commands);
        }
        brush::mask(ui, editor);
        if has_tip {
            symmetry::show(ui, editor, commands);
        }
        self.presets.show(ui, editor);
    }
}
