//! The card over the view with the selected keys' time, easing and value.

use egui::{Align2, Area, Id, Rect, Ui, vec2};
use lucide_icons::Icon;
use strum::VariantArray;

use crate::editor::shapes::{self, keyframes};
use crate::editor::{Command, ToolContext};
use crate::lava::{Ease, Keyframe, KeyframeChannel, MAX_PULL, MAX_SCALE, MAX_TURN, MIN_PULL};
use crate::ui::commands::Commands;
use crate::ui::widgets::number::NumberField;
use crate::ui::{theme, widgets};
use crate::world::ArenaSettings;

pub(super) fn ease_name(ease: Ease) -> (&'static str, &'static str) {
    match ease {
        Ease::Linear => ("Linear", "Constant speed to the next key"),
        Ease::In => ("Ease in", "Starts slowly"),
        Ease::Out => ("Ease out", "Ends slowly"),
        Ease::Smooth => ("Smooth", "Starts and ends slowly"),
        Ease::Hold => ("Hold", "Stays, then jumps at the next key"),
    }
}

pub(crate) fn show(ctx: &egui::Context, view: Rect, cx: &mut ToolContext, commands: &mut Commands) {
    let keys = keyframes::selected_keys(cx);
    if !keys.is_empty() {
        let area = Area::new(Id::unique("keys"))
            .pivot(Align2::CENTER_BOTTOM)
            .fixed_pos(view.center_bottom() - vec2(0.0, 10.0));
        area.fade_in(false).show(ctx, |ui| {
            theme::card().inner_margin(egui::Margin::symmetric(10, 6)).show(ui, |ui| {
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
                widgets::tight_row(ui, |ui| fields(ui, &keys, cx, commands));
            });
        });
    }
    // This ends a drag of keys too, on the tracks or in the time's field.
    if cx.timeline.key_offset != 0.0 && !ctx.input(|input| input.pointer.any_down()) {
        keyframes::finish_drag(cx);
    }
}

fn fields(ui: &mut Ui, keys: &[(KeyframeChannel, Keyframe)], cx: &mut ToolContext, commands: &mut Commands) {
    let (channel, Keyframe(_, value, ease)) = keys[0];
    ui.label(if keys.len() == 1 { "Key at".into() } else { format!("{} keys from", keys.len()) });
    let mut earliest = keys.iter().map(|key| key.1.0).fold(f32::MAX, f32::min);
    if NumberField::seconds("Key time", 0.0..=*ArenaSettings::LENGTH.end(), "Several keys move together")
        .field(ui, &mut earliest)
    {
        let before = cx.selection.keyframes().iter().map(|key| key.1).fold(f32::MAX, f32::min);
        keyframes::drag(cx, f64::from(earliest - before), false);
    }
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
    if keys.iter().all(|key| key.0 == channel && key.1.1 == value)
        && (channel != KeyframeChannel::Shift || shapes::selected(cx).len() == 1)
    {
        value_fields(ui, channel, value, cx);
    }
    commands.icons(ui, &[(Command::Delete, Icon::Trash2)]);
    let period = shapes::selected(cx).iter().filter_map(|placed| placed.shape.repeat).reduce(f32::min);
    if let Some(period) = period.filter(|&period| keys.iter().any(|key| key.1.0 > period)) {
        ui.colored_label(theme::CAUTION, format!("Past its {period} s cycle"))
            .on_hover_text("The keys start again before this one is reached");
    }
}

fn value_fields(ui: &mut Ui, channel: KeyframeChannel, mut value: glam::Vec2, cx: &mut ToolContext) {
    let mut changed = match channel {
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
        KeyframeChannel::Turn => NumberField::integer(
            "Key value",
            "°",
            -MAX_TURN..=MAX_TURN,
            "Anticlockwise. It may be more than one turn",
        )
        .speed(1.0)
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
    if let (KeyframeChannel::Scale, [only]) = (channel, &shapes::selected(cx)[..]) {
        let full = only.shape.shore_radius() as f32;
        let mut radius = full * value.x;
        if NumberField::length("Key radius", 0.0..=full * MAX_SCALE, "The radius of the shore at this key")
            .field(ui, &mut radius)
        {
            (value.x, changed) = (radius / full, true);
        }
    }
    if changed {
        keyframes::set_value(cx, value);
    }
}
