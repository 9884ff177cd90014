//! The Copy tool's panel.

use egui::Ui;

use super::sections::outline;
use crate::editor::ToolContext;
use crate::editor::tools::copy::CopyTool;
use crate::ui::commands::Commands;
use crate::ui::widgets::number::NumberField;

pub(super) fn show(ui: &mut Ui, tool: &mut CopyTool, cx: &mut ToolContext, commands: &mut Commands) {
    NumberField::integer("Rotation", "°", -180.0..=180.0, "Anticlockwise  ( Ctrl+wheel )")
        .slider(ui, &mut tool.turn);
    NumberField::integer(
        "Height offset",
        " m",
        -200.0..=200.0,
        "Height above the ground that it is pasted on",
    )
    .slider(ui, &mut tool.lift);
    NumberField::length("Feather", 0.0..=512.0, "The width of the edge over which it fades in")
        .slider(ui, &mut tool.feather);
    if tool.is_pasting() {
        ui.weak("Click where the copy goes, then paste it. You can paste it again and again.");
    } else {
        outline::prompt(ui, cx, commands);
    }
}
