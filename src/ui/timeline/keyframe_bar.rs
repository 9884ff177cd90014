//! The timeline's keyframe controls.

use egui::Ui;
use lucide_icons::Icon;
use strum::VariantArray;

use crate::editor::shapes::{self, keyframes};
use crate::editor::{Command, ToolContext};
use crate::lava::{Ease, Keyframe, KeyframeChannel, MAX_PULL, MAX_SCALE, MIN_PULL};
use crate::ui::commands::Commands;
use crate::ui::widgets;
use crate::ui::widgets::number::NumberField;

pub(super) fn ease_name(ease: Ease) -> (&'static str, &'static str) {
    match ease {
        Ease::Linear => ("Linear", "Constant speed to the next key"),
        Ease::In => ("Ease in", "Starts slowly"),
        Ease::Out => ("Ease out", "Ends slowly"),
        Ease::Smooth => ("Smooth", "Starts and ends slowly"),
        Ease::Hold => ("Hold", "Stays, then jumps at the next key"),
    }
}

pub(crate) fn show(ui: &mut Ui, cx: &mut ToolContext, commands: &mut Commands) {
    let keys = keyframes::selected_keys(cx);
    commands.icons(ui, &[(Command::Ghosts, Icon::Ghost)]);
    commands.text_button(
        ui,
        (Command::Record, "Auto key", "Dragging a handle makes a key at the playhead"),
        72.0,
    );
    let animate = if keyframes::selects_an_arena(cx) {
        (
            Command::Animate,
            "Close in",
            "Shrink the arena to a quarter over the whole timeline, replacing its scale keys",
        )
    } else {
        (
            Command::Animate,
            "Spread",
            "Grow the shapes from nothing at the playhead, replacing their scale keys",
        )
    };
    commands.text_button(ui, animate, 68.0);
    widgets::divider(ui);
    commands.icons(ui, &[(Command::CopyKeys, Icon::Copy), (Command::PasteKeys, Icon::ClipboardPaste)]);
    let Some(&(channel, Keyframe(_, value, ease))) = keys.first() else { return };
    commands.icons(ui, &[(Command::Delete, Icon::Trash2)]);

    let menu = ui.menu_button(ease_name(ease).0, |ui| {
        for &other in Ease::VARIANTS {
            if ui
                .selectable_label(other == ease, ease_name(other).0)
                .on_hover_text(ease_name(other).1)
                .clicked()
            {
                keyframes::set_ease(cx, other);
            }
        }
    });
    menu.response.accessible_name("Easing").on_hover_text("How the value goes from this key to the next");
    // Giving several shapes the same position would stack them on top of each other.
    if keys.len() > 1 || (channel == KeyframeChannel::Shift && shapes::selected(cx).len() > 1) {
        return;
    }
    let mut value = value;
    let changed = match channel {
        KeyframeChannel::Scale => {
            NumberField::percent("Key value", 0.0..=MAX_SCALE, "Scale, as a percentage of the shape's size")
                .field(ui, &mut value.x)
        }
        KeyframeChannel::Pull(_) => NumberField::percent(
            "Key value",
            MIN_PULL..=MAX_PULL,
            "Distance, as a percentage of the control point's radius",
        )
        .field(ui, &mut value.x),
        KeyframeChannel::Rise => {
            NumberField::height("Key value", "Height above the pool's base level").field(ui, &mut value.x)
        }
        KeyframeChannel::Shift => {
            NumberField::height("Key east", "Offset east of the shape's centre").field(ui, &mut value.x)
                | NumberField::height("Key north", "Offset north of the shape's centre")
                    .field(ui, &mut value.y)
        }
    };
    if changed {
        keyframes::set_value(cx, value);
    }
}
