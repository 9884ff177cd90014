//! The timeline: a ruler to scrub, over a plot of the safe area, with the keyframe tracks under it.

pub(super) mod keyframe_bar;
mod pour_tracks;
mod tracks;

use egui::accesskit::Role;
use egui::{
    Align2, CursorIcon, Mesh, Pos2, Rangef, Rect, ScrollArea, Sense, Shape, Stroke, TextStyle, Ui,
    WidgetInfo, pos2, vec2,
};
use tracks::TrackList;

use super::theme;
use crate::editor::{ArenaStats, ToolContext, format_time, to_tick};

pub(super) const NAMES_WIDTH: f32 = 130.0;
const RULER_HEIGHT: f32 = 16.0;
const PLOT_HEIGHT: f32 = 38.0;
/// Leaves room for a keyframe at either end, and for the scroll bar.
const INSET: f32 = 16.0;
const FLAG_WIDTH: f32 = 90.0;
const LABEL_SPACING: f32 = 70.0;
const LABEL_STEPS: [f64; 12] = [1.0, 2.0, 5.0, 10.0, 15.0, 30.0, 60.0, 120.0, 300.0, 600.0, 1800.0, 3600.0];

/// Converts between seconds and screen x.
#[derive(Clone, Copy)]
pub(super) struct TimeAxis {
    pub span: Rangef,
    pub length: f64,
}

impl TimeAxis {
    pub fn x(self, seconds: impl Into<f64>) -> f32 {
        egui::lerp(self.span, (seconds.into() / self.length).clamp(0.0, 1.0) as f32)
    }

    /// The time at `x`. It snaps to a whole second within three points, so that round times are easy to hit.
    pub fn seconds(self, x: f32) -> f64 {
        let exact = f64::from(egui::remap_clamp(x, self.span, 0.0..=1.0)) * self.length;
        if (self.x(exact.round()) - x).abs() <= 3.0 { exact.round() } else { to_tick(exact) }
    }
}

#[derive(Default)]
pub(super) struct TimelinePanel {
    track_list: TrackList,
}

impl TimelinePanel {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut ToolContext, stats: &ArenaStats) {
        let whole = ui.available_rect_before_wrap();
        let axis = TimeAxis {
            span: Rangef::new(whole.left() + NAMES_WIDTH + INSET, whole.right() - INSET),
            length: cx.timeline_length(),
        };
        ui.spacing_mut().item_spacing.y = 2.0;
        ruler(ui, axis, cx, stats);
        ScrollArea::vertical()
            .id_salt("lanes")
            .auto_shrink(false)
            .min_scrolled_height(0.0)
            .show(ui, |ui| self.track_list.show(ui, axis, cx));
        let x = axis.x(cx.timeline.seconds);
        let colour = if cx.timeline.auto_key { theme::DANGER } else { theme::ACCENT };
        ui.painter().vline(x, whole.y_range(), Stroke::new(1.5, colour));
        let head =
            [vec2(-5.0, 0.0), vec2(5.0, 0.0), vec2(0.0, 7.0)].map(|corner| pos2(x, whole.top()) + corner);
        ui.painter().add(Shape::convex_polygon(head.into(), colour, Stroke::NONE));
    }
}

fn ruler(ui: &mut Ui, axis: TimeAxis, cx: &mut ToolContext, stats: &ArenaStats) {
    let (row, _) =
        ui.allocate_exact_size(vec2(ui.available_width(), RULER_HEIGHT + PLOT_HEIGHT), Sense::hover());
    let rect = row.with_min_x(row.left() + NAMES_WIDTH);
    let response = ui.interact(rect, ui.make_persistent_id("ruler"), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Slider, true, "Ruler"));
    if let Some(pointer) = response.interact_pointer_pos() {
        cx.timeline.seconds = axis.seconds(pointer.x);
    }
    let painter = ui.painter();
    let small = TextStyle::Small.resolve(ui.style());
    painter.rect_filled(rect, theme::RADIUS, theme::FIELD);
    let step = LABEL_STEPS
        .into_iter()
        .find(|&step| axis.x(step) - axis.x(0.0) >= LABEL_SPACING)
        .unwrap_or(axis.length / 4.0);
    for seconds in (0..=(axis.length / step) as u32).map(|label| f64::from(label) * step) {
        painter.vline(
            axis.x(seconds),
            (rect.top() + RULER_HEIGHT)..=rect.bottom(),
            Stroke::new(1.0, theme::LINE),
        );
        painter.text(
            pos2(axis.x(seconds), rect.top() + 2.0),
            Align2::CENTER_TOP,
            format_time(seconds),
            small.clone(),
            theme::MUTED,
        );
    }
    let areas = &stats.safe_areas;
    let plot = Rect::from_x_y_ranges(axis.span, (rect.top() + RULER_HEIGHT + 2.0)..=rect.bottom());
    draw_plot(ui, plot, areas);
    draw_burn_times(ui, axis, plot, &stats.burn_times);

    painter.text(row.left_center() - vec2(0.0, 9.0), Align2::LEFT_CENTER, "SAFE AREA", small, theme::MUTED);
    let now = area_at(areas, cx.timeline.seconds / axis.length);
    painter.text(
        row.left_center() + vec2(0.0, 8.0),
        Align2::LEFT_CENTER,
        now,
        TextStyle::Body.resolve(ui.style()),
        theme::SUCCESS,
    );
    let tip = response.hover_pos().map(|pointer| axis.seconds(pointer.x)).map(|seconds| {
        format!(
            "{} is safe at {}. Drag to scrub",
            area_at(areas, seconds / axis.length),
            format_time(seconds)
        )
    });
    response.on_hover_cursor(CursorIcon::ResizeHorizontal).on_hover_text_at_pointer(tip.unwrap_or_default());
}

/// Formats the safe area at a fraction of the timeline.
fn area_at(areas: &[f64], fraction: f64) -> String {
    let Some(last) = areas.len().checked_sub(1) else { return String::new() };
    let at = fraction.clamp(0.0, 1.0) * last as f64;
    let area = egui::lerp(areas[at as usize]..=areas[(at as usize + 1).min(last)], at.fract());
    let amount = if area < 1e6 {
        format!("{:.0} m²", (area / 10.0).round() * 10.0)
    } else {
        format!("{:.2} km²", area / 1e6)
    };
    if areas[0] > 0.0 { format!("{amount}, {:.0}%", 100.0 * area / areas[0]) } else { amount }
}

fn draw_plot(ui: &Ui, plot: Rect, areas: &[f64]) {
    let max_area = areas.iter().copied().fold(1.0, f64::max);
    let point = |(index, area): (usize, &f64)| {
        plot.lerp_inside(vec2(index as f32 / (areas.len() - 1) as f32, 1.0 - (area / max_area) as f32))
    };
    let points: Vec<Pos2> = areas.iter().enumerate().map(point).collect();
    let mut fill = Mesh::default();
    for (index, &top) in (0..).zip(&points) {
        fill.colored_vertex(top, theme::SUCCESS.gamma_multiply(0.3));
        fill.colored_vertex(pos2(top.x, plot.bottom()), theme::SUCCESS.gamma_multiply(0.06));
        if index > 0 {
            fill.add_triangle(2 * index - 2, 2 * index - 1, 2 * index);
            fill.add_triangle(2 * index - 1, 2 * index, 2 * index + 1);
        }
    }
    ui.painter().add(fill);
    ui.painter().add(Shape::line(points, Stroke::new(1.5, theme::SUCCESS)));
}

/// Marks when lava reaches each spawn point. Marks that are close together share one label.
fn draw_burn_times(ui: &Ui, axis: TimeAxis, plot: Rect, times: &[Option<f64>]) {
    let mut burnt: Vec<(f32, usize)> =
        (1..).zip(times).filter_map(|(number, &time)| Some((axis.x(time?), number))).collect();
    burnt.sort_by(|a, b| a.0.total_cmp(&b.0));
    for group in burnt.chunk_by_mut(|a, b| b.0 - a.0 < FLAG_WIDTH) {
        for &mut (x, _) in &mut *group {
            ui.painter().vline(x, plot.y_range(), Stroke::new(1.0, theme::DANGER));
        }
        let x = group[0].0;
        group.sort_by_key(|&(_, number)| number);
        let names: Vec<String> = group.iter().map(|(_, number)| format!("P{number}")).collect();
        let (offset, align) =
            if x < plot.center().x { (5.0, Align2::LEFT_BOTTOM) } else { (-5.0, Align2::RIGHT_BOTTOM) };
        ui.painter().text(
            pos2(x + offset, plot.bottom() - 2.0),
            align,
            names.join(" "),
            TextStyle::Small.resolve(ui.style()),
            theme::DANGER,
        );
    }
}
