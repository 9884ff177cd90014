//! The panel on the right, which shows what the chosen tool needs.

use std::path::PathBuf;

use egui::Ui;

use super::material_panel::MaterialPanel;
use super::preset_panel::PresetPanel;
use super::renamer::Renamer;
use super::rules_panel::RulesPanel;

use super::swatches::Swatches;
use super::tip_panel::TipPanel;
use super::{
    area_panel, bake_panels, brush_panel, landform_panel, lava_panel, look_panel, palette, prop_panel,
    scatter_panel, scene_panel, shape_list, shape_panel, spawn_panel, spline_panel, symmetry_panel,
};
use crate::editor::{Command, Editor, Palette, Spread, Tool};

pub(super) struct Settings {
    pub swatches: Swatches,
    material: MaterialPanel,
    tips: TipPanel,
    models: palette::Palette,
    presets: PresetPanel,
    rules: RulesPanel,

    renamer: Renamer,
}

impl Settings {
    pub fn new(presets_file: Option<PathBuf>, editor: &mut Editor) -> Self {
        Self {
            swatches: Swatches::default(),
            material: MaterialPanel::default(),
            tips: TipPanel::default(),
            models: palette::Palette::default(),
            presets: PresetPanel::new(presets_file, editor),
            rules: RulesPanel::default(),

            renamer: Renamer::default(),
        }
    }

    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor, commands: &mut Vec<Command>) {
        self.swatches.follow(ui.ctx(), &editor.map.contents().materials);
        ui.heading(editor.tool.name());
        ui.weak(editor.tool.purpose());
        if editor.tool.shows_shapes() {
            symmetry_panel::show(ui, editor, commands);
        }
        match editor.tool {
            Tool::Look => look_panel::show(ui, editor, commands),
            Tool::Select => {
                shape_list::show(ui, editor, commands);
                shape_panel::show(ui, editor, &mut self.renamer, commands);
            }
            Tool::Lava | Tool::Freehand => {
                lava_panel::show(ui, editor.tool, &mut editor.lava);
                shape_list::show(ui, editor, commands);
            }
            Tool::Spawn => spawn_panel::show(ui, editor, commands),
            Tool::Mountain | Tool::Island | Tool::Chasm | Tool::Copy => {
                landform_panel::show(ui, editor, commands)
            }
            Tool::Road | Tool::River => spline_panel::show(ui, editor, &mut self.renamer, commands),
            Tool::Scene => scene_panel::show(ui, editor, &mut self.renamer, commands),
            Tool::Place => prop_panel::place(ui, editor, &mut self.models, &mut self.renamer, commands),
            Tool::Scatter => scatter_panel::show(ui, editor, &mut self.models, commands),
            Tool::Arrange => prop_panel::arrange(ui, editor, commands),
            Tool::Area => area_panel::show(ui, editor, commands),
            Tool::Walk => bake_panels::walk(ui, editor, commands),
            Tool::Ruler => scene_panel::ruler(ui, editor),
            _ => self.brush(ui, editor, commands),
        }
        if editor.tool == Tool::Mountain && editor.landforms.mountain.palette == Palette::Map {
            self.rules.show(ui, &mut editor.map);
        }
        self.renamer.finish(ui.ctx(), &mut editor.map);
    }

    fn brush(&mut self, ui: &mut Ui, editor: &mut Editor, commands: &mut Vec<Command>) {
        brush_panel::show(ui, editor, commands);
        match editor.tool {
            Tool::Auto => self.rules.show(ui, &mut editor.map),
            Tool::Paint => {
                self.swatches.show(ui, editor, commands);
                if let Some(chosen) = editor.map.contents().materials.get(editor.brush.material).cloned() {
                    self.material.show(ui, &chosen, &mut editor.map, &mut self.renamer);
                }
            }
            _ => {}
        }
        let has_tip = editor.tool == Tool::Stamp || editor.spread() == Some(Spread::Pointer);
        if has_tip {
            self.tips.show(ui, editor, commands);
        }
        brush_panel::mask(ui, editor);
        if has_tip {
            symmetry_panel::show(ui, editor, commands);
        }
        self.presets.show(ui, editor);
    }
}
