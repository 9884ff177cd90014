//! The map's play settings, on a card over the view. It stays open in a play-test, which follows each change at once.

use egui::{Align2, Area, Id, Rect, Ui, vec2};
use lucide_icons::Icon;

use crate::edit::Edit;
use crate::editor::Editor;
use crate::ui::widgets::number::NumberField;
use crate::ui::{theme, widgets};
use crate::world::PlaySettings;

const WIDTH: f32 = 210.0;

pub(crate) fn show(ctx: &egui::Context, view: Rect, editor: &mut Editor) {
    if !editor.panels.play_settings {
        return;
    }
    // It lies under the play-test's own card, and beside the history.
    let offset = match editor.play {
        Some(_) => vec2(-10.0, 58.0),
        None => vec2(if editor.panels.history { -232.0 } else { -10.0 }, 10.0),
    };
    let area =
        Area::new(Id::unique("play settings")).pivot(Align2::RIGHT_TOP).fixed_pos(view.right_top() + offset);
    area.fade_in(false).show(ctx, |ui| {
        theme::card().inner_margin(10).show(ui, |ui| {
            ui.set_width(WIDTH);
            ui.horizontal(|ui| {
                widgets::caption(ui, "Play settings");
                editor.panels.play_settings = !widgets::from_right(ui, |ui| {
                    widgets::icon_action(ui, Icon::X, "Close the play settings")
                });
            });
            let map = &mut editor.context.map;
            let mut settings = map.contents().arena.play;
            fields(ui, &mut settings);
            if settings != map.contents().arena.play {
                map.preview(Some(Edit::Play(settings)));
            }
            ui.weak("Saved with the map.");
        });
    });
}

fn fields(ui: &mut Ui, settings: &mut PlaySettings) {
    let metres = |name, range, tip| NumberField::integer(name, " m", range, tip).decimals(1).speed(0.05);
    let speed = |name, tip| metres(name, PlaySettings::SPEED, tip).unit(" m/s");
    let rate = |name, tip| NumberField::integer(name, " /s", PlaySettings::RATE, tip);
    ui.spacing_mut().item_spacing.y = 4.0;
    speed("Walking speed", "With the keys").row(ui, &mut settings.walk_speed);
    speed("Running speed", "With Shift, or after a click").row(ui, &mut settings.run_speed);
    metres("Jump height", PlaySettings::JUMP_HEIGHT, "How high the feet rise")
        .row(ui, &mut settings.jump_height);
    NumberField::integer("Full health", "", PlaySettings::HEALTH, "The points that a character starts with")
        .row(ui, &mut settings.health);
    rate("Lava damage", "The points that lava takes each second").row(ui, &mut settings.lava_damage);
    rate("Healing", "The points that come back each second, out of lava").row(ui, &mut settings.healing);
    metres("Knock-back", PlaySettings::KNOCK_BACK, "How far a push throws a character")
        .row(ui, &mut settings.knock_back);
    let mut bots = f32::from(settings.bots);
    NumberField::integer(
        "Bots",
        "",
        0.0..=PlaySettings::MAX_BOTS.into(),
        "Opponents that start at the other spawn points",
    )
    .speed(0.05)
    .row(ui, &mut bots);
    settings.bots = bots.round() as u8;
}
