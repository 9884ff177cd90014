//! The Pad tool's panel.

use egui::Ui;

use super::sections::outline;
use crate::editor::ToolContext;
use crate::editor::tools::pad::PadTool;
use crate::ui::commands::Commands;
use crate::ui::widgets::number::NumberField;
use crate::ui::widgets::{self, material_menu};
use crate::world::{Form, HeightBlend, Materials};

const BLENDS: [(HeightBlend, &str, &str); 3] = [
    (HeightBlend::Replace, "Cut and fill", "Bring all the ground to its level"),
    (HeightBlend::LowerOnly, "Cut", "Only take away the ground above its level"),
    (HeightBlend::RaiseOnly, "Fill", "Only build up the ground below its level"),
];

pub(super) fn show(ui: &mut Ui, tool: &mut PadTool, cx: &mut ToolContext, commands: &mut Commands) {
    let ground =
        cx.draft.points.first().map_or(0.0, |&first| cx.projector().height_anywhere(first).round() as f32);
    settings(ui, tool, ground, &cx.map.contents().materials);
    outline::prompt(ui, cx, commands);
}

/// A fixed height begins as `level`.
pub(super) fn settings(ui: &mut Ui, pad: &mut PadTool, level: f32, materials: &Materials) {
    widgets::segmented_control(ui, &mut pad.blend, &BLENDS);
    let tip = "Otherwise it takes the mean height of the ground along its outline, wherever it is put";
    NumberField::height("Pad height", tip).optional(ui, "Fixed height", &mut pad.height, level);
    NumberField::length("Banks", Form::BANKS, "The width over which it blends into the ground")
        .slider(ui, &mut pad.banks);
    material_menu::optional(ui, ["Paint it", "Cover it with a material"], &mut pad.material, materials);
}
