//! The Island tool's panel.

use egui::Ui;

use super::sections::outline;
use crate::editor::ToolContext;
use crate::editor::tools::island::IslandTool;
use crate::ui::commands::Commands;
use crate::ui::widgets::number::NumberField;
use crate::world::Form;

pub(super) fn show(ui: &mut Ui, tool: &mut IslandTool, cx: &mut ToolContext, commands: &mut Commands) {
    settings(ui, tool);
    outline::seed(ui, cx, commands);
    outline::prompt(ui, cx, commands);
}

pub(super) fn settings(ui: &mut Ui, tool: &mut IslandTool) {
    NumberField::length("Depth", Form::ISLAND_DEPTH, "Its thickness at the centre")
        .decimals(0)
        .slider(ui, &mut tool.depth);
    let tip = "The height of its top over empty space. Otherwise it keeps the ground's height";
    NumberField::height("Top", tip).decimals(0).optional(ui, "Set its height", &mut tool.height, 0.0);
    let tip = "The width of the chasm around it. By default 30 m on solid ground, and none over empty space";
    NumberField::integer("Gap", " m", 0.0..=500.0, tip).optional(
        ui,
        "Set the gap",
        &mut tool.gap,
        Form::DEFAULT_GAP,
    );
}
