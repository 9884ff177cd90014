//! The status line: what the mouse does now, and what lies under it.

use egui::{Align, Layout, RichText, Ui};

use super::{theme, widgets};
use crate::editor::Editor;

/// The widest that a hint is likely to be.
const HINT_WIDTH: f32 = 110.0;

pub(super) fn show(ui: &mut Ui, editor: &Editor) {
    widgets::from_right(ui, |ui| {
        for (index, fact) in editor.readout().into_iter().flatten().rev().enumerate() {
            if index > 0 {
                ui.separator();
            }
            ui.label(RichText::new(fact).size(12.5));
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 5.0;
            for (control, does) in editor.hints() {
                if ui.available_width() < HINT_WIDTH {
                    break;
                }
                let control = if control == "Ctrl" && cfg!(target_os = "macos") { "Cmd" } else { control };
                key_cap(ui, control);
                ui.label(RichText::new(does).size(12.5).weak());
                ui.add_space(theme::GAP);
            }
        });
    });
}

fn key_cap(ui: &mut Ui, name: &str) {
    let text =
        ui.painter().layout_no_wrap(name.to_owned(), egui::TextStyle::Small.resolve(ui.style()), theme::TEXT);
    let padding = egui::vec2(5.0, 2.0);
    let (rect, _) = ui.allocate_exact_size(text.size() + 2.0 * padding, egui::Sense::hover());
    ui.painter().rect_filled(rect, 3, theme::CONTROL);
    ui.painter().galley(rect.min + padding, text, theme::TEXT);
}
