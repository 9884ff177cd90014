//! A track for each pour: when its vent is open, and how long its lava runs on and cools.

use egui::{CursorIcon, Rect, Ui};

use super::TimeAxis;
use super::tracks::track_row;
use crate::edit::{Edit, SetPour};
use crate::editor::{Selection, ToolContext, ToolId, format_time, to_tick};
use crate::ui::theme;

pub(super) fn show(ui: &mut Ui, axis: TimeAxis, cx: &mut ToolContext) {
    let pours = cx.map.contents().pours.clone();
    for pour in pours.by_name() {
        let response = ui.push_id(pour.id, |ui| track_row(ui, pour.label())).inner;
        if response.clicked() || response.drag_started() {
            (cx.tool, cx.selection) = (ToolId::Pour, Selection::Pour(pour.id));
        }
        if let Some(moved) = response.total_drag_delta()
            && let Some(before) =
                cx.map.contents_without_preview().pours.get(pour.id).filter(|pour| !pour.locked)
        {
            let start =
                to_tick(f64::from(before.start) + f64::from(moved.x) * axis.seconds_per_point()) as f32;
            cx.map.preview(Some(Edit::SetPour(SetPour {
                pour: pour.id.to_string(),
                start: Some(start),
                ..SetPour::default()
            })));
        }
        let (opens, closes) = (f64::from(pour.start), f64::from(pour.start + pour.vent.seconds));
        for (until, colour) in [(pour.end_time(), theme::ACCENT_FILL), (closes, theme::ACCENT)] {
            let bar =
                Rect::from_x_y_ranges(axis.x(opens)..=axis.x(until), response.rect.shrink(5.0).y_range());
            ui.painter_at(response.rect).rect_filled(bar, 2, colour);
        }
        let [opens, closes, rests] = [opens, closes, pour.end_time()].map(format_time);
        let tip = format!(
            "Its vent is open from {opens} to {closes}, and it rests at {rests}. Drag to move it in time"
        );
        response.on_hover_cursor(CursorIcon::Grab).on_hover_text_at_pointer(tip);
    }
}
