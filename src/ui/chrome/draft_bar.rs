//! The bar at the foot of the view that applies or drops what is being laid out.

use egui::{Align2, Area, Id, Rect, RichText, vec2};

use crate::editor::tools::DraftStatus;
use crate::editor::{Command, Editor};
use crate::ui::commands::Commands;
use crate::ui::{keys, theme, widgets};

/// In points. The rest shows on hover.
const WIDEST_PROBLEM: f32 = 420.0;

pub(crate) fn show(ctx: &egui::Context, view: Rect, editor: &Editor, commands: &mut Commands) {
    let Some(DraftStatus { text: state, verb }) = editor.draft_status() else { return };
    let points = editor.context.draft.points.len();
    let is_ready = editor.can(Command::Confirm);
    let place = Area::new(Id::unique("draft"))
        .pivot(Align2::CENTER_BOTTOM)
        .fixed_pos(view.center_bottom() - vec2(0.0, 14.0));
    place.fade_in(false).show(ctx, |ui| {
        theme::card().inner_margin(egui::Margin::symmetric(12, 7)).show(ui, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            ui.horizontal(|ui| {
                ui.label(editor.context.tool.name());
                match editor.context.map.preview_error() {
                    Some(problem) => {
                        let text = egui::Label::new(RichText::new(problem).color(theme::DANGER));
                        ui.scope(|ui| {
                            ui.set_max_width(WIDEST_PROBLEM);
                            ui.add(text.truncate())
                        })
                        .inner
                    }
                    None => ui.weak(state),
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
                press(ui.button("Cancel"), "Leave the land as it was", Command::Cancel);
                press(
                    ui.add_enabled(
                        is_ready && editor.context.map.preview_error().is_none(),
                        widgets::primary_button(verb).stroke(egui::Stroke::NONE),
                    ),
                    "Go ahead",
                    Command::Confirm,
                );
            });
        });
    });
}
