//! The panel on the right. Each tool's part of it is in the module of the same name.

pub(super) mod area;
mod arrange;
mod brush;
mod chasm;
mod copy;
mod fairness;
mod hazard;
mod island;
mod land_stamp;
mod lava;
mod look;
mod marker;
mod mountain;
mod pad;
mod place;
mod pour;
mod reshape;
mod ruler;
mod scatter;
mod scene;
pub(super) mod sections;
pub(super) mod select;
mod spline;
mod walk;
mod wood;

use std::path::PathBuf;

use egui::Ui;

use super::commands::Commands;
use super::widgets;
use super::widgets::rename_field::RenameField;
use crate::editor::tools::ActiveTool;
use crate::editor::{Editor, OpenMap, landforms};
use crate::lava::ShapeId;
use brush::BrushPanel;
use sections::marker_kind::KindPalette;
use sections::model_palette::ModelPalette;
use sections::paint_rules::RulesPanel;

/// What the tools' panels keep between frames.
pub(super) struct ToolPanel {
    pub brush: BrushPanel,
    models: ModelPalette,
    kinds: KindPalette,
    rules: RulesPanel,
    rename: RenameField,
}

impl ToolPanel {
    pub fn new(presets_file: Option<PathBuf>, map: &mut OpenMap) -> Self {
        Self {
            brush: BrushPanel::new(presets_file, map),
            models: ModelPalette::default(),
            kinds: KindPalette::default(),
            rules: RulesPanel::default(),
            rename: RenameField::default(),
        }
    }

    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor, commands: &mut Commands) {
        let Editor { context: cx, tools, jobs, bake, .. } = editor;
        let Self { brush, models, kinds, rules, rename } = self;
        brush.swatches.update(ui.ctx(), &cx.map.contents().materials);
        ui.heading(cx.tool.name());
        ui.weak(cx.tool.info().purpose);
        ui.add_space(2.0);
        match tools.typed(cx.tool) {
            ActiveTool::Brush(tool) => brush.show(ui, tool, cx, rules, rename, commands),
            ActiveTool::Mountain(tool) => mountain::show(ui, tool, cx, rules, commands),
            ActiveTool::LandStamp(tool) => land_stamp::show(ui, tool, cx, &mut brush.tips, commands),
            ActiveTool::Pad(tool) => pad::show(ui, tool, cx, commands),
            ActiveTool::Reshape(_) => {
                widgets::of_object(ui, landforms::selected_id(cx).unwrap_or(ShapeId(0)), |ui| {
                    reshape::show(ui, cx, &tools.land_stamp.images, &mut brush.tips, rename, commands);
                });
            }
            ActiveTool::Island(tool) => island::show(ui, tool, cx, commands),
            ActiveTool::Chasm(_) => chasm::show(ui, cx, commands),
            ActiveTool::Copy(tool) => copy::show(ui, tool, cx, commands),
            ActiveTool::Spline(tool) => spline::show(ui, tool, cx, rename, commands),
            ActiveTool::Lava(tool) => lava::show(ui, tool, cx, commands),
            ActiveTool::Pour(tool) => pour::show(ui, tool, cx, rename, commands),
            ActiveTool::Select(_) => select::show(ui, cx, rename, commands),
            ActiveTool::Look(tool) => look::show(ui, tool, cx, rename, commands),
            ActiveTool::Place(tool) => place::show(ui, tool, cx, models, rename, commands),
            ActiveTool::Scatter(tool) => scatter::show(ui, tool, cx, models, rename, commands),
            ActiveTool::Arrange(_) => arrange::show(ui, cx, rename, commands),
            ActiveTool::Marker(tool) => marker::show(ui, tool, cx, kinds, &jobs.fairness, rename, commands),
            ActiveTool::Fairness(tool) => fairness::show(ui, tool, cx, &jobs.fairness),
            ActiveTool::Hazard(tool) => hazard::show(ui, tool, cx, commands),
            ActiveTool::Scene(_) => scene::show(ui, cx, rename, commands),
            ActiveTool::Ruler(tool) => ruler::show(ui, tool, cx),
            ActiveTool::Walk(tool) => walk::show(ui, tool, cx, &jobs.nav_preview, &mut bake.agent, commands),
            ActiveTool::Area(tool) => area::show(ui, tool, cx, commands),
        }
        rename.finish(ui.ctx(), &mut cx.map);
    }
}
