//! The bar at the bottom of the viewport that applies or cancels the outline or path being drawn.

use egui::{Align2, Area, Id, Rect, RichText, vec2};

use crate::editor::tools::DraftStatus;
use crate::editor::{Command, Editor};
use crate::ui::commands::Commands;
use crate::ui::{keys, theme, widgets};

/// A longer error is truncated at this many points, and shown in full on hover.
const MAX_ERROR_WIDTH: f32 = 420.0;

pub(crate) fn show(ctx: &egui::Context, view: Rect, editor: &Editor, commands: &mut Commands) {
    let Some(DraftStatus { text: status, verb }) = editor.draft_status() else { return };
    let points = editor.context.draft.points.len();
    let is_ready = editor.can(Command::Confirm);
    let area = Area::new(Id::unique("draft"))
        .pivot(Align2::CENTER_BOTTOM)
        .fixed_pos(view.center_bottom() - vec2(0.0, 14.0));
    area.fade_in(false).show(ctx, |ui| {
        theme::card().inner_margin(egui::Margin::symmetric(12, 7)).show(ui, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            ui.horizontal(|ui| {
                ui.label(editor.context.tool.name());
                match editor.context.map.preview_error() {
                    Some(error) => {
                        let text = egui::Label::new(RichText::new(error).color(theme::DANGER));
                        ui.scope(|ui| {
                            ui.set_max_width(MAX_ERROR_WIDTH);
                            ui.add(text.truncate())
                        })
                        .inner
                    }
                    None => ui.weak(status),
                };
                let tip = |text, command| keys::tip(ctx, text, &[command]);
                let mut press = |button: egui::Response, text, command| {
                    if button.on_hover_text(tip(text, command)).clicked() {
                        commands.push(command);
                    }
                };
                if points > 0 {
                    press(ui.button("Back"), "Remove the last point", Command::Delete);
                }
                press(ui.button("Cancel"), "Discard it, and leave the terrain unchanged", Command::Cancel);
                press(
                    ui.add_enabled(
                        is_ready && editor.context.map.preview_error().is_none(),
                        widgets::primary_button(verb).stroke(egui::Stroke::NONE),
                    ),
                    "Apply it to the map",
                    Command::Confirm,
                );
            });
        });
    });
}
