//! The ruler: times to scrub along, over a plot of the safe area.

use egui::accesskit::Role;
use egui::{
    Align2, CursorIcon, Mesh, Pos2, Rect, Sense, Shape, Stroke, TextStyle, Ui, WidgetInfo, pos2, vec2,
};

use super::{NAMES_WIDTH, TimeAxis};
use crate::editor::{ArenaStats, ToolContext, format_time};
use crate::ui::theme;

pub(super) const LABELS_HEIGHT: f32 = 16.0;
pub(super) const PHASES_HEIGHT: f32 = 15.0;
const HEIGHT: f32 = 58.0;
const FLAG_WIDTH: f32 = 90.0;
const LABEL_SPACING: f32 = 70.0;
const LABEL_STEPS: [f64; 15] =
    [0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 15.0, 30.0, 60.0, 120.0, 300.0, 600.0, 1800.0, 3600.0];

/// Returns the part of its row that spans the time axis.
pub(super) fn show(ui: &mut Ui, axis: TimeAxis, cx: &mut ToolContext, stats: &ArenaStats) -> Rect {
    let (row, _) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::hover());
    let rect = row.with_min_x(row.left() + NAMES_WIDTH);
    let response = ui.interact(rect, ui.make_persistent_id("ruler"), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Slider, true, "Ruler"));
    if let Some(pointer) = response.interact_pointer_pos().filter(|_| {
        !response.dragged_by(egui::PointerButton::Middle)
            && !response.drag_stopped_by(egui::PointerButton::Middle)
    }) {
        cx.timeline.seconds = axis.seconds(pointer.x);
    }
    let painter = ui.painter_at(rect);
    let small = TextStyle::Small.resolve(ui.style());
    painter.rect_filled(rect, theme::RADIUS, theme::FIELD);
    let step = LABEL_STEPS
        .into_iter()
        .find(|&step| step / axis.seconds_per_point() >= LABEL_SPACING.into())
        .unwrap_or(axis.length / 4.0);
    for seconds in
        ((axis.from / step) as u32..=(axis.until / step + 1e-6) as u32).map(|label| f64::from(label) * step)
    {
        painter.vline(
            axis.x(seconds),
            (rect.top() + LABELS_HEIGHT)..=rect.bottom(),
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
    let plot = rect.with_min_y(
        rect.top()
            + LABELS_HEIGHT
            + 2.0
            + if cx.map.contents().arena.phases.is_empty() { 0.0 } else { PHASES_HEIGHT },
    );
    draw_plot(&painter, axis, plot, areas);
    draw_burn_times(ui, axis, plot, &stats.burn_times);

    let painter = ui.painter();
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
            "{} is safe at {}. Drag to scrub; the wheel zooms",
            area_at(areas, seconds / axis.length),
            format_time(seconds)
        )
    });
    response.on_hover_cursor(CursorIcon::ResizeHorizontal).on_hover_text_at_pointer(tip.unwrap_or_default());
    rect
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

fn draw_plot(painter: &egui::Painter, axis: TimeAxis, plot: Rect, areas: &[f64]) {
    let max_area = areas.iter().copied().fold(1.0, f64::max);
    let point = |(index, area): (usize, &f64)| {
        pos2(
            axis.x(axis.length * index as f64 / (areas.len() - 1) as f64),
            egui::lerp(plot.y_range(), 1.0 - (area / max_area) as f32),
        )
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
    painter.add(fill);
    painter.add(Shape::line(points, Stroke::new(1.5, theme::SUCCESS)));
}

/// Marks when lava reaches each spawn point. Marks that are close together share one label.
fn draw_burn_times(ui: &Ui, axis: TimeAxis, plot: Rect, times: &[Option<f64>]) {
    let mut burnt: Vec<(f32, usize)> =
        (1..).zip(times).filter_map(|(number, &time)| Some((axis.x(time?), number))).collect();
    burnt.retain(|&(x, _)| plot.x_range().contains(x));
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
        let text =
            ui.painter().layout_no_wrap(names.join(" "), TextStyle::Small.resolve(ui.style()), theme::DANGER);
        let label = align.anchor_size(pos2(x + offset, plot.bottom() - 2.0), text.size());
        ui.painter().rect_filled(label, 2, theme::FIELD.gamma_multiply(0.85));
        ui.painter().galley(label.min, text, theme::DANGER);
    }
}
