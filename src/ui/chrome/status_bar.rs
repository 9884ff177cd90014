//! The status bar: hints for the mouse and keys, and a readout of what is under the pointer.

use egui::{Align, Layout, RichText, Ui};

use crate::editor::Editor;
use crate::ui::widgets::elide;
use crate::ui::{keys, theme, widgets};

/// The widest that a hint is likely to be.
const HINT_WIDTH: f32 = 110.0;
/// A hint may name a material or a model.
const MAX_ACTION_WIDTH: f32 = 260.0;
/// The readout lists material names, which may be long.
const MAX_READING_WIDTH: f32 = 360.0;

pub(crate) fn show(ui: &mut Ui, editor: &Editor) {
    widgets::from_right(ui, |ui| {
        for (index, reading) in editor.readout().into_iter().flatten().rev().enumerate() {
            if index > 0 {
                ui.separator();
            }
            let text = elide::widget_text(ui, RichText::new(reading).size(12.5), MAX_READING_WIDTH);
            ui.label(text);
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 5.0;
            for (control, action) in editor.hints() {
                if ui.available_width() < HINT_WIDTH {
                    break;
                }
                let caps =
                    control.split(' ').map(|key| keys::rebound_key(ui.ctx(), key, editor.play.is_some()));
                let caps = Vec::from_iter(caps).join(" ");
                if caps.trim().is_empty() {
                    continue;
                }
                widgets::key_cap(ui, &caps);
                let width = ui.available_width().min(MAX_ACTION_WIDTH);
                ui.label(elide::widget_text(ui, RichText::new(action).size(12.5).weak(), width));
                ui.add_space(theme::GAP);
            }
        });
    });
}
