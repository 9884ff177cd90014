//! The seed field, and the instructions of the tools that draw an outline.

use egui::Ui;
use lucide_icons::Icon;

use crate::editor::{Command, ToolContext};
use crate::ui::commands::Commands;
use crate::ui::widgets;
use crate::ui::widgets::number::NumberField;

pub(crate) fn seed(ui: &mut Ui, cx: &mut ToolContext, commands: &mut Commands) {
    widgets::labelled(ui, "Seed", |ui| {
        commands.icons(ui, &[(Command::Reroll, Icon::Dices)]);
        let mut seed = cx.seed as f32;
        if NumberField::integer("Seed", "", 0.0..=999_999.0, "The same seed gives the same result")
            .field(ui, &mut seed)
        {
            cx.seed = seed.round() as u64;
        }
    });
}

pub(crate) fn prompt(ui: &mut Ui, cx: &ToolContext, commands: &mut Commands) {
    if cx.draft.points.is_empty() {
        ui.weak("Click an outline on the ground.");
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
