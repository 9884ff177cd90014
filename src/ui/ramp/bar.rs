//! The gradient bar, drawn in front of the heat histogram, with stops to add, drag and remove.

use egui::accesskit::Role;
use egui::{Color32, CursorIcon, Pos2, Rect, Sense, Shape, Stroke, StrokeKind, Ui, WidgetInfo, pos2, vec2};

use crate::lava::{Ramp, Stop};
use crate::render::HeatHistogram;
use crate::ui::widgets::colour_picker::to_color32;
use crate::ui::{theme, widgets};

const BAR_HEIGHT: f32 = 30.0;
const STOP_SIZE: f32 = 16.0;
/// A dragged stop within this many points of another snaps to it.
const SNAP: f32 = 4.0;

#[derive(Default)]
pub(super) struct RampBar {
    /// How far to the right of the dragged stop the pointer grabbed it.
    grab_offset: f32,
}

/// A ramp's stops while they are being edited.
pub(crate) struct Stops {
    pub list: Vec<Stop>,
    pub selected: usize,
}

impl Stops {
    pub fn selected_mut(&mut self) -> &mut Stop {
        &mut self.list[self.selected]
    }

    pub fn add(&mut self, stop: Stop) {
        if self.list.len() < Ramp::MAX_STOPS {
            self.selected = self.list.partition_point(|other| other.heat <= stop.heat);
            self.list.insert(self.selected, stop);
        }
    }

    pub fn remove(&mut self, index: usize) {
        if self.list.len() > 1 {
            self.list.remove(index);
            self.selected = index.min(self.list.len() - 1);
        }
    }

    /// Moves the selected stop to its sorted position, and keeps it selected.
    pub fn sort(&mut self) {
        let moved = self.list.remove(self.selected);
        let [first, last] = [
            self.list.partition_point(|stop| stop.heat < moved.heat),
            self.list.partition_point(|stop| stop.heat <= moved.heat),
        ];
        self.selected = self.selected.clamp(first, last);
        self.list.insert(self.selected, moved);
    }
}

impl RampBar {
    pub fn show(&mut self, ui: &mut Ui, ramp: &Ramp, stops: &mut Stops, histogram: Option<&HeatHistogram>) {
        let (rect, area) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
        area.widget_info(|| WidgetInfo::labeled(Role::Slider, true, "Ramp"));
        let backdrop = rect.shrink2(vec2(STOP_SIZE / 2.0, 0.0)).with_max_y(rect.bottom() - STOP_SIZE - 6.0);
        let bar = backdrop.with_min_y(backdrop.bottom() - BAR_HEIGHT);
        let heat_at = |x: f32| (egui::remap_clamp(x, bar.x_range(), 0.0..=1.0) * 1000.0).round() / 1000.0;
        let x_of = |heat: f32| egui::lerp(bar.x_range(), heat);
        let size = (1.5 * bar.width() / stops.list.len() as f32).clamp(5.0, STOP_SIZE);
        // Two stops at the same heat are drawn side by side.
        let body_x = |list: &[Stop], index: usize| {
            let coincides = |other: Option<usize>| {
                f32::from(
                    other
                        .and_then(|other| list.get(other))
                        .is_some_and(|other| other.heat == list[index].heat),
                )
            };
            x_of(list[index].heat)
                + size / 2.0 * (coincides(index.checked_sub(1)) - coincides(Some(index + 1)))
        };
        let stop_near = |x: f32, list: &[Stop]| {
            let distances = (0..list.len()).map(|index| (index, (body_x(list, index) - x).abs()));
            distances
                .filter(|&(_, distance)| distance <= size / 2.0 + 2.0)
                .min_by(|a, b| a.1.total_cmp(&b.1))
                .map(|(index, _)| index)
        };
        match widgets::press_position(ui, &area)
            .map(|(at, is_primary)| (at.x, stop_near(at.x, &stops.list), is_primary))
        {
            Some((x, Some(index), true)) => {
                stops.selected = index;
                self.grab_offset = x - x_of(stops.list[index].heat);
            }
            Some((x, None, true)) => {
                stops.add(ramp.evaluate(heat_at(x)));
                self.grab_offset = x - x_of(stops.selected_mut().heat);
            }
            Some((_, Some(index), false)) => stops.remove(index),
            _ => {}
        }
        let is_dragged = area.dragged_by(egui::PointerButton::Primary)
            || area.drag_stopped_by(egui::PointerButton::Primary);
        if is_dragged && let Some(pointer) = area.interact_pointer_pos() {
            let x = pointer.x - self.grab_offset;
            let others = stops.list.iter().enumerate().filter(|&(index, _)| index != stops.selected);
            let snapped =
                others.map(|(_, stop)| stop.heat).find(|&heat| (x_of(heat) - x).abs() < SNAP.min(size / 4.0));
            stops.selected_mut().heat = snapped.unwrap_or(heat_at(x));
        }

        ui.painter().rect_filled(backdrop, 3, theme::FIELD);
        if let Some(histogram) = histogram {
            draw_histogram(ui, backdrop.with_max_y(bar.top()), histogram, ramp);
        }
        widgets::gradient(ui, bar, |heat| to_color32(ramp.evaluate(heat).colour));
        ui.painter().rect_stroke(backdrop, 3, Stroke::new(1.0, theme::HOVER), StrokeKind::Outside);
        for index in (0..stops.list.len()).filter(|&index| index != stops.selected).chain([stops.selected]) {
            let stop = stops.list[index];
            draw_stop(
                ui,
                pos2(x_of(stop.heat), bar.bottom()),
                body_x(&stops.list, index),
                size,
                stop,
                index == stops.selected,
            );
        }
        let (cursor, tip) = match area.hover_pos().and_then(|pointer| stop_near(pointer.x, &stops.list)) {
            Some(_) => (CursorIcon::ResizeHorizontal, "Drag to move this stop; right-click to remove it"),
            None => (
                CursorIcon::Copy,
                "A histogram of the heat of the lava in view, from cold to hot. Click to add a stop",
            ),
        };
        area.on_hover_cursor(cursor).on_hover_text(tip);
    }
}

fn draw_histogram(ui: &Ui, rect: Rect, HeatHistogram(counts): &HeatHistogram, ramp: &Ramp) {
    let max_count = counts.iter().copied().fold(1, u32::max) as f32;
    for (bin, &count) in counts.iter().enumerate() {
        // The square root keeps the rare, hottest lava visible beside all the crust.
        let [from, to] = [bin, bin + 1].map(|edge| edge as f32 / counts.len() as f32);
        let height = 0.92 * (count as f32 / max_count).sqrt();
        let column =
            Rect::from_two_pos(rect.lerp_inside(vec2(from, 1.0)), rect.lerp_inside(vec2(to, 1.0 - height)));
        ui.painter().rect_filled(
            column.shrink2(vec2(0.5, 0.0)),
            0,
            to_color32(ramp.evaluate(from.midpoint(to)).colour)
                .lerp_to_gamma(theme::MUTED, 0.4)
                .gamma_multiply(0.75),
        );
    }
}

fn draw_stop(ui: &Ui, tip: Pos2, body_x: f32, size: f32, stop: Stop, is_selected: bool) {
    let outline = if is_selected { Color32::WHITE } else { theme::MUTED };
    let painter = ui.painter();
    let body = Rect::from_min_size(pos2(body_x - size / 2.0, tip.y + 5.0), vec2(size, STOP_SIZE));
    if stop.intensity > 1.0 {
        let halo = egui::Shadow {
            blur: (4.0 + 4.0 * stop.intensity.log2()) as u8,
            spread: 2,
            offset: [0; 2],
            color: to_color32(stop.colour),
        };
        painter.add(halo.as_shape(body, 3));
    }
    let pointer = vec![
        tip - vec2(0.0, 1.0),
        pos2(body_x + size / 3.0, tip.y + 6.0),
        pos2(body_x - size / 3.0, tip.y + 6.0),
    ];
    painter.add(Shape::convex_polygon(pointer, outline, Stroke::NONE));
    painter.rect(
        body,
        3,
        to_color32(stop.colour),
        Stroke::new(if is_selected { 2.0 } else { 1.0 }, outline),
        StrokeKind::Inside,
    );
}
