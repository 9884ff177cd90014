//! The timeline: a ruler to scrub, with the phases and a plot of the safe area, and the keyframe tracks under it.

mod axis;
pub(super) mod key_card;
pub(super) mod keyframe_bar;
mod phases;
mod pour_tracks;
mod ruler;
mod summaries;
mod tracks;

use axis::{TimeAxis, TimeWindow};
use egui::{Rangef, Rect, ScrollArea, Shape, Stroke, Ui, pos2, vec2};
use tracks::TrackList;

use super::theme;
use super::widgets::rename_field::RenameField;
use crate::editor::{ArenaStats, ToolContext};

const NAMES_WIDTH: f32 = 130.0;
/// Leaves room for a keyframe at either end, and for the scroll bar.
const INSET: f32 = 16.0;
const SCROLL_BAR_HEIGHT: f32 = 4.0;

#[derive(Default)]
pub(super) struct TimelinePanel {
    pub window: TimeWindow,
    track_list: TrackList,
    phase_name: RenameField,
}

impl TimelinePanel {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut ToolContext, stats: &ArenaStats) {
        let whole = ui.available_rect_before_wrap();
        let span = Rangef::new(whole.left() + NAMES_WIDTH + INSET, whole.right() - INSET);
        let axis = self.window.axis(span, cx.timeline_length(), cx.timeline.seconds);
        ui.spacing_mut().item_spacing.y = 2.0;
        let ruler = ruler::show(ui, axis, cx, stats);
        let top = ruler.top() + ruler::LABELS_HEIGHT;
        let strip = Rect::from_x_y_ranges(ruler.x_range(), top..=top + ruler::PHASES_HEIGHT);
        phases::show(ui, strip, ruler.bottom(), axis, cx, &mut self.phase_name);
        self.window.scroll_bar(
            ui,
            Rect::from_x_y_ranges(span, ruler.bottom() - SCROLL_BAR_HEIGHT..=ruler.bottom()),
            axis,
        );
        ScrollArea::vertical()
            .id_salt("lanes")
            .auto_shrink(false)
            .min_scrolled_height(0.0)
            .show(ui, |ui| self.track_list.show(ui, axis, cx));
        self.window.take_input(ui, whole, ruler, axis);
        let x = axis.x(cx.timeline.seconds);
        let colour = if cx.timeline.auto_key { theme::DANGER } else { theme::ACCENT };
        let painter = ui.painter_at(whole.with_min_x(ruler.left()));
        painter.vline(x, whole.y_range(), Stroke::new(1.5, colour));
        let head =
            [vec2(-5.0, 0.0), vec2(5.0, 0.0), vec2(0.0, 7.0)].map(|corner| pos2(x, whole.top()) + corner);
        painter.add(Shape::convex_polygon(head.into(), colour, Stroke::NONE));
    }
}
