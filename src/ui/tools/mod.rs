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
use super::widgets::rename_field::Renamer;
use crate::editor::{Command, Editor, Palette, Spread, Tool};
use brush::material::MaterialPanel;
use brush::presets::PresetPanel;
use brush::swatches::Swatches;
use brush::tips::TipPanel;
use sections::paint_rules::RulesPanel;
use sections::{model_palette, shape_list, symmetry};

pub(super) struct Settings {
    pub swatches: Swatches,
    material: MaterialPanel,
    tips: TipPanel,
    models: model_palette::Palette,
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
            models: model_palette::Palette::default(),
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
            symmetry::show(ui, editor, commands);
        }
        match editor.tool {
            Tool::Look => look::show(ui, editor, commands),
            Tool::Select => {
                shape_list::show(ui, editor, commands);
                select::show(ui, editor, &mut self.renamer, commands);
            }
            Tool::Lava | Tool::Freehand => {
                lava::show(ui, editor.tool, &mut editor.lava);
                shape_list::show(ui, editor, commands);
            }
            Tool::Spawn => spawn::show(ui, editor, commands),
            Tool::Mountain | Tool::Island | Tool::Chasm | Tool::Copy => landform::show(ui, editor, commands),
            Tool::Road | Tool::River => spline::show(ui, editor, &mut self.renamer, commands),
            Tool::Scene => scene::show(ui, editor, &mut self.renamer, commands),
            Tool::Place => place::place(ui, editor, &mut self.models, &mut self.renamer, commands),
            Tool::Scatter => scatter::show(ui, editor, &mut self.models, commands),
            Tool::Arrange => place::arrange(ui, editor, commands),
            Tool::Area => area::show(ui, editor, commands),
            Tool::Walk => bake::walk(ui, editor, commands),
            Tool::Ruler => scene::ruler(ui, editor),
            _ => self.brush(ui, editor, commands),
        }
        if editor.tool == Tool::Mountain && editor.landforms.mountain.palette == Palette::Map {
            self.rules.show(ui, &mut editor.map);
        }
        self.renamer.finish(ui.ctx(), &mut editor.map);
    }

    fn brush(&mut self, ui: &mut Ui, editor: &mut Editor, commands: &mut Vec<Command>) {
        brush::show(ui, editor, commands);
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
        brush::mask(ui, editor);
        if has_tip {
            symmetry::show(ui, editor, commands);
        }
        self.presets.show(ui, editor);
    }
}
