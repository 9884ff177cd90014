//! The bar at the foot of the view that applies or drops what is being laid out.

use egui::{Align2, Area, Id, Rect, RichText, vec2};

use crate::editor::{Command, Editor, ToolId};
use crate::ui::{keys, theme, widgets};

/// In points. The rest shows on hover.
const WIDEST_PROBLEM: f32 = 420.0;

pub(crate) fn show(ctx: &egui::Context, view: Rect, editor: &Editor, commands: &mut Vec<Command>) {
    if !editor.is_drafting() || editor.span().is_some() {
        return;
    }
    let (points, is_ready) = (editor.draft_points().len(), editor.can(Command::Confirm));
    let (state, verb) = match editor.tool {
        _ if editor.is_pasting() => {
            (if is_ready { "preview" } else { "click where it goes" }.into(), "Paste")
        }
        _ if !is_ready => ("click more points".into(), "Apply"),
        ToolId::Copy => (format!("{points} points"), "Copy"),
        ToolId::Scatter => {
            let [before, after] =
                [editor.map.committed(), editor.map.shown()].map(|land| land.props().count() as isize);
            (format!("{:+} props", after - before), "Apply")
        }
        _ if points == 0 => ("preview".into(), "Apply"),
        _ => (format!("preview, {points} points"), "Apply"),
    };
    let place = Area::new(Id::unique("draft"))
        .pivot(Align2::CENTER_BOTTOM)
        .fixed_pos(view.center_bottom() - vec2(0.0, 14.0));
    place.fade_in(false).show(ctx, |ui| {
        theme::card().inner_margin(egui::Margin::symmetric(12, 7)).show(ui, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            ui.horizontal(|ui| {
                ui.label(editor.tool.name());
                match editor.map.preview_error() {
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
                    commands.extend(button.on_hover_text(tip(text, command)).clicked().then_some(command))
                };
                if points > 0 {
                    press(ui.button("Back"), "Remove the last point", Command::Delete);
                }
                press(ui.button("Cancel"), "Leave the land as it was", Command::Cancel);
                press(
                    ui.add_enabled(
                        is_ready && editor.map.preview_error().is_none(),
                        widgets::primary_button(verb).stroke(egui::Stroke::NONE),
                    ),
                    "Go ahead",
                    Command::Confirm,
                );
            });
        });
    });
}
