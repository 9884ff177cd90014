//! The timeline's axis, and zooming and panning it.

use egui::accesskit::Role;
use egui::{Rangef, Rect, Sense, Ui, WidgetInfo};
use lucide_icons::Icon;

use crate::editor::to_tick;
use crate::ui::{theme, widgets};

const MIN_SHOWN_SECONDS: f64 = 1.0;
const ZOOM_PER_POINT: f64 = 0.006;
/// How far past the ends of the axis a time is drawn at most, in points.
const OVERSHOOT: f32 = 20_000.0;

/// Converts between seconds and screen x.
#[derive(Clone, Copy)]
pub(crate) struct TimeAxis {
    pub span: Rangef,
    /// The times at the ends of the span.
    pub from: f64,
    pub until: f64,
    /// Of the whole timeline.
    pub length: f64,
}

impl TimeAxis {
    pub fn seconds_per_point(self) -> f64 {
        (self.until - self.from) / f64::from(self.span.span())
    }

    pub fn x(self, seconds: impl Into<f64>) -> f32 {
        self.span.min
            + (((seconds.into().clamp(0.0, self.length) - self.from) / self.seconds_per_point()) as f32)
                .clamp(-OVERSHOOT, OVERSHOOT)
    }

    fn exact_seconds(self, x: f32) -> f64 {
        (self.from + f64::from(x - self.span.min) * self.seconds_per_point()).clamp(0.0, self.length)
    }

    /// The time at `x`. It snaps to a whole second within three points, so that round times are easy to hit.
    pub fn seconds(self, x: f32) -> f64 {
        let exact = self.exact_seconds(x);
        if (self.x(exact.round()) - self.x(exact)).abs() <= 3.0 { exact.round() } else { to_tick(exact) }
    }
}

/// The part of the timeline that is shown.
#[derive(Default)]
pub(crate) struct TimeWindow {
    from: f64,
    /// None for all of it, however long it becomes.
    seconds: Option<f64>,
    last_playhead: f64,
}

impl TimeWindow {
    /// It turns the page when the playhead moves out of view.
    pub(super) fn axis(&mut self, span: Rangef, length: f64, playhead: f64) -> TimeAxis {
        self.seconds.take_if(|seconds| *seconds >= length);
        let shown = self.seconds.unwrap_or(length);
        if std::mem::replace(&mut self.last_playhead, playhead) != playhead
            && !(self.from..=self.from + shown).contains(&playhead)
        {
            self.from = playhead - 0.1 * shown;
        }
        self.from = self.from.clamp(0.0, length - shown);
        TimeAxis { span, from: self.from, until: self.from + shown, length }
    }

    /// Zooms in by a factor. The time `about` stays where it is.
    fn zoom(&mut self, factor: f64, about: f64, length: f64) {
        let before = self.seconds.unwrap_or(length);
        let after = (before / factor).clamp(MIN_SHOWN_SECONDS.min(length), length);
        self.from = about - (about - self.from) * after / before;
        self.seconds = Some(after);
    }

    pub fn buttons(&mut self, ui: &mut Ui, playhead: f64, length: f64) {
        let shown = self.seconds.unwrap_or(length);
        let about = if (self.from..=self.from + shown).contains(&playhead) {
            playhead
        } else {
            self.from + shown / 2.0
        };
        for (icon, name, factor) in
            [(Icon::ZoomIn, "Zoom the timeline in", 2.0), (Icon::ZoomOut, "Zoom the timeline out", 0.5)]
        {
            let tip = format!("{name}. The wheel zooms too, and the middle button pans");
            if widgets::icon_button(ui, icon, name, false).on_hover_text(tip).clicked() {
                self.zoom(factor, about, length);
            }
        }
    }

    /// The wheel zooms over the `ruler`, and with Ctrl anywhere. Sideways, or with the middle button, it pans.
    pub(super) fn take_input(&mut self, ui: &Ui, whole: Rect, ruler: Rect, axis: TimeAxis) {
        let Some(pointer) = ui.ctx().pointer_hover_pos().filter(|_| ui.rect_contains_pointer(whole)) else {
            return;
        };
        let (scroll, pinch, dragged) = ui.input(|input| {
            (
                input.smooth_scroll_delta,
                input.zoom_delta(),
                if input.pointer.middle_down() { input.pointer.delta().x } else { 0.0 },
            )
        });
        let wheel = if ruler.contains(pointer) { f64::from(scroll.y) * ZOOM_PER_POINT } else { 0.0 };
        let factor = f64::from(pinch) * wheel.exp();
        if factor != 1.0 {
            self.zoom(factor, axis.exact_seconds(pointer.x), axis.length);
            ui.ctx().request_repaint();
        }
        self.from -= f64::from(scroll.x + dragged) * axis.seconds_per_point();
    }

    /// Shows which part is in view, while that is not all of it.
    pub(super) fn scroll_bar(&mut self, ui: &Ui, rect: Rect, axis: TimeAxis) {
        if self.seconds.is_none() {
            return;
        }
        let response =
            ui.interact(rect.expand(2.0), ui.make_persistent_id("time scroll"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::ScrollBar, true, "Timeline scroll bar"));
        if let Some(pointer) = response.interact_pointer_pos() {
            self.from = f64::from(egui::remap(pointer.x, rect.x_range(), 0.0..=1.0)) * axis.length
                - (axis.until - axis.from) / 2.0;
        }
        let [left, right] =
            [axis.from, axis.until].map(|seconds| egui::lerp(rect.x_range(), (seconds / axis.length) as f32));
        ui.painter().rect_filled(rect, 2, theme::CONTROL);
        let fill = if response.hovered() || response.dragged() { theme::TEXT } else { theme::MUTED };
        ui.painter().rect_filled(
            Rect::from_x_y_ranges(left..=right.max(left + 6.0), rect.y_range()),
            2,
            fill,
        );
        response.on_hover_text("Drag to pan the timeline");
    }
}
