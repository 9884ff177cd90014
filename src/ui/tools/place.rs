//! The Place tool's panel.

use egui::Ui;

use super::sections::model_palette::ModelPalette;
use super::sections::{props, snap, symmetry};
use crate::assets::props::PlacementInfo;
use crate::edit::Edit;
use crate::editor::tools::place::PlaceTool;
use crate::editor::{Command, ToolContext};
use crate::ui::commands::Commands;
use crate::ui::widgets::number::NumberField;
use crate::ui::widgets::rename_field::RenameField;
use crate::ui::{keys, widgets};

pub(crate) fn show(
    ui: &mut Ui,
    tool: &mut PlaceTool,
    cx: &mut ToolContext,
    palette: &mut ModelPalette,
    rename_field: &mut RenameField,
    commands: &mut Commands,
) {
    let models = cx.map.contents().models.clone();
    let selected = tool.next.model;
    if let Some(model) = palette.show(ui, &models, "Click the ground to place it", |model| model == selected)
    {
        tool.choose(model, &models);
    }
    props::import_button(ui, commands);
    if let Some(imported) = models.get(selected) {
        widgets::labelled(ui, "", |ui| {
            if widgets::icon_action(ui, lucide_icons::Icon::Trash2, "Remove this model and all its props") {
                cx.map.apply(Edit::RemoveModel(imported.name.clone()));
            }
            rename_field.field(ui, selected.as_str(), [&imported.name, ""], |name| Edit::RenameModel {
                model: imported.name.clone(),
                name,
            });
        });
        let height = imported.bounds[1].z - imported.bounds[0].z;
        let mut scale = imported.scale;
        let name = format!("Size, {:.1} m high", height * scale);
        if NumberField::factor(
            &name,
            0.01..=100.0,
            "The scale at which it is placed and scattered, saved with the map",
        )
        .row(ui, &mut scale)
        {
            tool.next.scale = scale;
            cx.map.preview(Some(Edit::ScaleModel { model: imported.name.clone(), scale }));
        }
    }
    snap::show(ui, &mut cx.snap);
    widgets::section(ui, "Next prop");
    props::pose(ui, &mut tool.next, &models);
    ui.checkbox(&mut tool.varies, "Random rotation and scale").on_hover_text(keys::tip(
        ui.ctx(),
        "Each one differs a little, and can be rerolled",
        &[Command::Reroll],
    ));
    let (name, tip) = match PlacementInfo::of(selected, &models).tunnel {
        Some(_) => (
            "Dig it into the ground",
            "Clear and level a forecourt, cut the hole, and heap ground over the tunnel",
        ),
        None => {
            ("Level the ground under it", "Make a flat pad with banks, and clear the trees and rocks from it")
        }
    };
    ui.checkbox(&mut tool.fits_ground, name).on_hover_text(tip);
    symmetry::show(ui, cx, commands);
}
