//! The timeline's tracks: the selected shapes' lifetime and keyframes, or else a summary of each animated shape.

use egui::accesskit::Role;
use egui::{
    Align2, Color32, CursorIcon, Pos2, Rect, Response, Sense, Shape, Stroke, TextStyle, Ui, WidgetInfo, pos2,
    vec2,
};
use lucide_icons::Icon;

use super::{NAMES_WIDTH, TimeAxis, keyframe_bar, pour_tracks};
use crate::editor::shapes::{self, keyframes, reshape};
use crate::editor::{ToolContext, format_time};
use crate::lava::{Ease, Keyframe, KeyframeChannel, ShapeId};
use crate::ui::tools::sections::shape_list;
use crate::ui::widgets::elide;
use crate::ui::{theme, widgets};

const TRACK_HEIGHT: f32 = 19.0;
const KEY_RADIUS: f32 = 6.0;
const MAX_SUMMARIES: usize = 100;

/// A keyframe that is being dragged.
#[derive(Clone, Copy)]
struct KeyDrag {
    seconds: f32,
    /// How many seconds it has been dragged by.
    offset: f64,
}

#[derive(Default)]
pub(super) struct TrackList {
    drag: Option<KeyDrag>,
    /// Whether the end of the lifetime bar is being dragged, rather than its start.
    is_dragging_end: bool,
}

fn channel_name(channel: KeyframeChannel) -> String {
    match channel {
        KeyframeChannel::Scale => "Scale".into(),
        KeyframeChannel::Shift => "Position".into(),
        KeyframeChannel::Rise => "Level".into(),
        KeyframeChannel::Pull(point) => format!("Point {}", point + 1),
    }
}

/// Lays out a track's row and draws its name. Returns the response of the part that spans the time axis.
pub(super) fn track_row(ui: &mut Ui, name: &str) -> Response {
    let (row, row_response) =
        ui.allocate_exact_size(vec2(ui.available_width(), TRACK_HEIGHT), Sense::hover());
    let (names, rect) = row.split_left_right_at_x(row.left() + NAMES_WIDTH);
    let name_rect = names.with_max_x(names.right() - theme::GAP);
    let font = TextStyle::Body.resolve(ui.style());
    if elide::paint(ui.painter(), name_rect, Align2::LEFT_CENTER, name, font, theme::TEXT) {
        row_response.on_hover_text_at_pointer(name);
    }
    ui.painter().rect_filled(rect, 3, theme::BAR);
    let response = ui.interact(rect, ui.auto_id_with("lane"), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Slider, true, format!("{name} track")));
    response
}

/// Returns where the primary button went down on a track, if it did in this frame.
fn pressed_on(ui: &Ui, response: &Response) -> Option<Pos2> {
    widgets::press_position(ui, response).filter(|&(_, is_primary)| is_primary).map(|(at, _)| at)
}

fn diamond(ui: &Ui, centre: Pos2, radius: f32, fill: Color32) {
    let corners = [vec2(0.0, -1.0), vec2(1.0, 0.0), vec2(0.0, 1.0), vec2(-1.0, 0.0)]
        .map(|corner| centre + corner * radius);
    ui.painter().add(Shape::convex_polygon(corners.into(), fill, Stroke::new(1.0, theme::FIELD)));
}

impl TrackList {
    pub fn show(&mut self, ui: &mut Ui, axis: TimeAxis, cx: &mut ToolContext) {
        if shapes::selected(cx).is_empty() {
            pour_tracks::show(ui, axis, cx);
            summaries(ui, axis, cx);
            return;
        }
        self.lifetime(ui, axis, cx);
        for (channel, keys) in keyframes::tracks(cx) {
            ui.push_id(channel, |ui| self.track(ui, axis, channel, &keys, cx));
        }
    }

    fn lifetime(&mut self, ui: &mut Ui, axis: TimeAxis, cx: &mut ToolContext) {
        let Some((appears, ends)) =
            shapes::selected(cx).first().map(|placed| (placed.shape.appears, placed.shape.ends))
        else {
            return;
        };
        let response = track_row(ui, "Lifetime");
        let from = appears.map_or(axis.span.min, |seconds| axis.x(seconds));
        let to = ends.map_or(axis.span.max, |seconds| axis.x(seconds));
        if let Some(press) = pressed_on(ui, &response) {
            self.is_dragging_end = press.x > from.midpoint(to);
        }
        if (response.dragged() || response.drag_stopped())
            && let Some(pointer) = response.interact_pointer_pos()
        {
            let seconds = axis.seconds(pointer.x) as f32;
            let is_dragging_end = self.is_dragging_end;
            reshape::preview(cx, |shape| {
                if is_dragging_end {
                    let ends = seconds.max(shape.appears.unwrap_or(0.0) + 0.1);
                    shape.ends = (f64::from(ends) < axis.length).then_some(ends);
                } else {
                    let appears = seconds.min(shape.ends.unwrap_or(f32::MAX) - 0.1);
                    shape.appears = (appears > 0.0).then_some(appears);
                }
            });
        }
        let bar = Rect::from_x_y_ranges(from..=to, response.rect.shrink(5.0).y_range());
        ui.painter().rect_filled(bar, 2, theme::ACCENT_FILL);
        for x in [from, to] {
            ui.painter().rect_filled(
                Rect::from_center_size(pos2(x, bar.center().y), vec2(5.0, 15.0)),
                2,
                theme::ACCENT,
            );
        }
        let [from, to] = [(appears, "the start"), (ends, "the end")]
            .map(|(seconds, default)| seconds.map_or(default.into(), |seconds| format_time(seconds.into())));
        response.on_hover_cursor(CursorIcon::ResizeHorizontal).on_hover_text_at_pointer(format!(
            "From {from} to {to}. Drag an end to set when the shape appears or disappears"
        ));
    }

    fn track(
        &mut self,
        ui: &mut Ui,
        axis: TimeAxis,
        channel: KeyframeChannel,
        keys: &[Keyframe],
        cx: &mut ToolContext,
    ) {
        let name = channel_name(channel);
        let response = track_row(ui, &name);
        let near = |x: f32| {
            let distances = keys.iter().map(|key| ((axis.x(key.0) - x).abs(), *key));
            distances
                .filter(|&(distance, _)| distance <= KEY_RADIUS + 2.0)
                .min_by(|a, b| a.0.total_cmp(&b.0))
                .map(|(_, key)| key)
        };
        if add_button(ui, response.rect, &name).clicked() {
            keyframes::add(cx, channel, cx.timeline.seconds);
        }
        let modifiers = ui.input(|input| input.modifiers);
        if let Some(press) = pressed_on(ui, &response) {
            let key = near(press.x).map(|key| (channel, key.0));
            let mut selected = cx.selection.keyframes().to_vec();
            match key {
                Some(key) if modifiers.shift && selected.contains(&key) => {
                    selected.retain(|&other| other != key)
                }
                Some(key) if modifiers.shift => selected.push(key),
                Some(key) if selected.contains(&key) => {}
                _ => selected = Vec::from_iter(key),
            }
            cx.selection.set_keyframes(selected);
            self.drag = key.map(|(_, seconds)| KeyDrag { seconds, offset: 0.0 });
        }
        let pointer = response.interact_pointer_pos();
        match (&mut self.drag, pointer) {
            (Some(drag), Some(pointer)) if response.dragged() || response.drag_stopped() => {
                drag.offset = axis.seconds(pointer.x) - f64::from(drag.seconds);
                keyframes::drag(cx, drag.offset, modifiers.command || modifiers.alt);
                if response.drag_stopped() {
                    keyframes::finish_drag(cx, drag.offset);
                    self.drag = None;
                }
            }
            (_, Some(pointer)) => match near(pointer.x) {
                Some(key) if response.secondary_clicked() => keyframes::remove(cx, channel, key.0),
                Some(key) if response.double_clicked() => cx.timeline.seconds = key.0.into(),
                None if response.double_clicked() => keyframes::add(cx, channel, axis.seconds(pointer.x)),
                None if response.dragged() || response.clicked() => {
                    cx.timeline.seconds = axis.seconds(pointer.x)
                }
                _ => {}
            },
            _ => {}
        }

        let offset = self.drag.map_or(0.0, |drag| drag.offset);
        let is_selected = |key: &Keyframe| {
            cx.selection.keyframes().iter().any(|&(other, seconds)| {
                other == channel && keyframes::dragged_time(cx, seconds, offset) == key.0
            })
        };
        draw_curve(ui, axis, response.rect, channel, keys);
        for key in keys {
            diamond(
                ui,
                pos2(axis.x(key.0), response.rect.center().y),
                KEY_RADIUS,
                if is_selected(key) { theme::SELECTION } else { theme::TEXT },
            );
        }
        let tip = match response.hover_pos().and_then(|pointer| near(pointer.x)) {
            Some(key) => format!(
                "{}, {}. Drag to move, Ctrl+drag to copy, right-click to remove",
                format_time(key.0.into()),
                keyframe_bar::ease_name(key.2).0.to_lowercase()
            ),
            None => "Double-click to add a key".into(),
        };
        response.on_hover_text_at_pointer(tip);
    }
}

fn add_button(ui: &mut Ui, track_row: Rect, name: &str) -> Response {
    let rect =
        Rect::from_center_size(track_row.left_center() - vec2(14.0, 0.0), egui::Vec2::splat(TRACK_HEIGHT));
    let response = ui.interact(rect, ui.make_persistent_id("add"), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Add {name} key")));
    let colour = if response.hovered() { theme::ACCENT } else { theme::MUTED };
    ui.painter().text(
        rect.center(),
        Align2::CENTER_CENTER,
        Icon::DiamondPlus.unicode(),
        theme::icon_font(14.0),
        colour,
    );
    response.on_hover_text("Add a key at the playhead")
}

/// Draws the value between the keyframes, which shows their easing.
fn draw_curve(ui: &Ui, axis: TimeAxis, track_row: Rect, channel: KeyframeChannel, keys: &[Keyframe]) {
    const STEPS: u8 = 16;
    let amount = |key: &Keyframe| if channel == KeyframeChannel::Shift { key.1.length() } else { key.1.x };
    let (low, high) = keys
        .iter()
        .map(amount)
        .fold((f32::MAX, f32::MIN), |(low, high), value| (low.min(value), high.max(value)));
    let y = |value: f32| {
        egui::lerp(
            track_row.bottom() - 2.0..=track_row.top() + 2.0,
            if high > low { (value - low) / (high - low) } else { 0.5 },
        )
    };
    for pair in keys.windows(2) {
        let point = |t: f32, ease: Ease| {
            pos2(
                egui::lerp(axis.x(pair[0].0)..=axis.x(pair[1].0), t),
                y(egui::lerp(amount(&pair[0])..=amount(&pair[1]), ease.apply(t.into()) as f32)),
            )
        };
        let points = (0..=STEPS)
            .map(|step| point(f32::from(step) / f32::from(STEPS), pair[0].2))
            .chain([point(1.0, Ease::Linear)]);
        ui.painter().add(Shape::line(points.collect(), Stroke::new(1.2, theme::MUTED)));
    }
}

fn summaries(ui: &mut Ui, axis: TimeAxis, cx: &mut ToolContext) {
    let mut selected: Option<ShapeId> = None;
    let rows = shapes::rows(cx);
    let named = rows.iter().zip(shape_list::names_of(&rows));
    let animated: Vec<_> = named
        .filter(|(row, _)| row.iter().any(|placed| placed.shape.event_times().next().is_some()))
        .take(MAX_SUMMARIES)
        .collect();
    if animated.is_empty() && cx.map.contents().pours.list().is_empty() {
        ui.add_space(theme::GAP);
        let advice = "Nothing is animated yet. Select a shape, then press Close in or Spread, \
            or turn on Auto key and drag its handles.";
        ui.horizontal_top(|ui| {
            // Start clear of the playhead at time zero.
            ui.add_space(axis.x(0.0) + 2.0 * theme::GAP - ui.cursor().left());
            ui.add(egui::Label::new(egui::RichText::new(advice).weak()).wrap());
        });
    }
    for (row, name) in animated {
        let response = track_row(ui, &name);
        let event_xs: Vec<f32> =
            row.iter().flat_map(|placed| placed.shape.event_times()).map(|seconds| axis.x(seconds)).collect();
        let (first, last) =
            event_xs.iter().fold((f32::MAX, f32::MIN), |(first, last), &x| (first.min(x), last.max(x)));
        ui.painter().hline(first..=last, response.rect.center().y, Stroke::new(3.0, theme::HOVER));
        for x in event_xs {
            diamond(ui, pos2(x, response.rect.center().y), 4.5, theme::MUTED);
        }
        if response.on_hover_text_at_pointer("Click to select the shape and edit its keys").clicked() {
            selected.get_or_insert(row[0].id);
        }
    }
    if let Some(id) = selected {
        shapes::select(cx, &[id]);
    }
}
