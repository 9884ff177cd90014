//! The Land Stamp tool's panel.

use egui::Ui;

use super::brush::TipPanel;
use super::sections::outline;
use crate::editor::tools::land_stamp::{LandStampTool, StampSettings};
use crate::editor::{Command, ToolContext};
use crate::ui::commands::Commands;
use crate::ui::widgets;
use crate::ui::widgets::number::NumberField;
use crate::world::{Attachment, Form, HeightBlend};

const BLENDS: [(HeightBlend, &str, &str); 4] = [
    (HeightBlend::Add, "Add", "Add its heights to the ground's"),
    (HeightBlend::Replace, "Replace", "Take the ground's place"),
    (HeightBlend::RaiseOnly, "Raise", "Take the ground's place only where it is higher"),
    (HeightBlend::LowerOnly, "Lower", "Take the ground's place only where it is lower"),
];

pub(super) fn show(
    ui: &mut Ui,
    tool: &mut LandStampTool,
    cx: &mut ToolContext,
    tips: &mut TipPanel,
    commands: &mut Commands,
) {
    settings(ui, &mut tool.settings, &tool.images, tips, commands);
    NumberField::heading("Rotation", "Anticlockwise").slider(ui, &mut tool.turn);
    outline::seed(ui, cx, commands);
}

pub(super) fn settings(
    ui: &mut Ui,
    stamp: &mut StampSettings,
    images: &[Attachment],
    tips: &mut TipPanel,
    commands: &mut Commands,
) {
    let load = (
        Command::LoadStamp,
        "Load a heightmap",
        "Load any heightmap. Its highest point gets the stamp's height",
    );
    tips.grid(ui, &mut stamp.shape, images, load, commands);
    widgets::segmented_control(ui, &mut stamp.blend, &BLENDS);
    NumberField::length("Radius", Form::STAMP_RADIUS, "Half the side of the square that it fills")
        .slider(ui, &mut stamp.radius);
    NumberField::height("Height", "From its foot to its top. Below 0 it presses in")
        .decimals(1)
        .row(ui, &mut stamp.height);
}
