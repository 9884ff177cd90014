//! The seed field, and the instructions of the tools that draw an outline.

use egui::Ui;
use lucide_icons::Icon;

use crate::editor::{Command, ToolContext};
use crate::ui::commands::Commands;
use crate::ui::widgets;
use crate::ui::widgets::number::NumberField;

pub(crate) fn seed(ui: &mut Ui, cx: &mut ToolContext, commands: &mut Commands) {
    cx.seed = seed_field(ui, cx.seed, commands).unwrap_or(cx.seed);
}

/// Returns the seed that was typed.
pub(crate) fn seed_field(ui: &mut Ui, seed: u64, commands: &mut Commands) -> Option<u64> {
    widgets::labelled(ui, "Seed", |ui| {
        commands.icons(ui, &[(Command::Reroll, Icon::Dices)]);
        let mut seed = seed as f32;
        NumberField::integer("Seed", "", 0.0..=999_999.0, "The same seed gives the same result")
            .field(ui, &mut seed)
            .then(|| seed.round() as u64)
    })
}

/// Returns whether it changed.
pub(crate) fn smooth(ui: &mut Ui, is_smooth: &mut bool) -> bool {
    ui.checkbox(is_smooth, "Smooth outline")
        .on_hover_text("Make the outline a curve through its points")
        .changed()
}

pub(crate) fn prompt(ui: &mut Ui, cx: &mut ToolContext, commands: &mut Commands) {
    smooth(ui, &mut cx.draft.is_smooth);
    if cx.draft.points.is_empty() {
        ui.weak("Click an outline on the ground, or drag to draw it.");
        if commands.state(Command::LastOutline).is_enabled {
            commands.row(
                ui,
                &[(
                    Command::LastOutline,
                    "Use the Last Outline",
                    "Reuse the outline that any tool last applied",
                )],
            );
        }
    } else {
        ui.weak("Drag a point to move it, or click a side to add one.");
    }
}
