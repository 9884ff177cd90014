//! The screen that lists every control.

use egui::{Grid, Ui};

use super::{keys, widgets};
use crate::editor::{Command, MOUSE_CONTROLS};

/// Returns whether it stays open.
pub(super) fn show(ctx: &egui::Context) -> bool {
    let with_keys = |command: Command| {
        let chords: Vec<String> = command.chords().map(|chord| keys::written(ctx, chord)).collect();
        (!chords.is_empty()).then(|| (command.label().trim_end_matches('…'), chords.join(",  ")))
    };
    let is_a_tool = |command: &Command| matches!(command, Command::Choose(_));
    let (closed, escaped) = widgets::dialog(ctx, "Controls", 780.0, |ui| {
        ui.spacing_mut().interact_size.y = 0.0;
        egui::ScrollArea::vertical().max_height(ctx.content_rect().height() - 140.0).show(ui, |ui| {
            ui.columns(2, |columns| {
                table(
                    &mut columns[0],
                    "Mouse and view",
                    MOUSE_CONTROLS.map(|(does, control)| (does, control.to_owned())),
                );

                table(
                    &mut columns[1],
                    "Keys",
                    Command::all().filter(|command| !is_a_tool(command)).filter_map(with_keys),
                );
            });
        });
        widgets::from_right(ui, |ui| widgets::default_button(ui, "Close"))
    });
    !closed && !escaped
}

fn table<'a>(ui: &mut Ui, title: &str, rows: impl IntoIterator<Item = (&'a str, String)>) {
    widgets::section(ui, title);
    Grid::new(title).min_col_width(160.0).spacing([8.0, 5.0]).show(ui, |ui| {
        for (does, control) in rows {
            ui.weak(does);
            ui.label(control);
            ui.end_row();
        }
    });
}
