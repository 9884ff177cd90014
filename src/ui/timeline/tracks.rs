//! The timeline's tracks: the selected shapes' lifetime and keyframes, and selecting keys by a box.

use egui::accesskit::Role;
use egui::{
    Align2, Color32, CursorIcon, Painter, Pos2, Rect, Response, Sense, Shape, Stroke, TextStyle, Ui,
    WidgetInfo, pos2, vec2,
};
use lucide_icons::Icon;

use super::{NAMES_WIDTH, TimeAxis, key_card, pour_tracks, summaries};
use crate::editor::shapes::{self, keyframes, reshape};
use crate::editor::{ToolContext, format_time};
use crate::lava::{Ease, Keyframe, KeyframeChannel, ShapeId};
use crate::ui::widgets::elide;
use crate::ui::{theme, widgets};

const TRACK_HEIGHT: f32 = 19.0;
const KEY_RADIUS: f32 = 6.0;

/// A key on the screen, which a box may select.
pub(super) struct ShownKey {
    pub at: Pos2,
    pub key: (KeyframeChannel, f32),
    /// The shape to select with it, on a summary.
    pub shape: Option<ShapeId>,
}

#[derive(Default)]
pub(super) struct TrackList {
    /// The time that the dragged key had.
    dragged: Option<f32>,
    /// Whether the end of the lifetime bar is being dragged, rather than its start.
    is_dragging_end: bool,
    /// Where a box began, and whether it adds to the selection.
    box_start: Option<(Pos2, bool)>,
    /// This frame's keys.
    pub keys: Vec<ShownKey>,
}

fn channel_name(channel: KeyframeChannel) -> String {
    match channel {
        KeyframeChannel::Scale => "Scale".into(),
        KeyframeChannel::Shift => "Position".into(),
        KeyframeChannel::Turn => "Turn".into(),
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

pub(super) fn diamond(painter: &Painter, centre: Pos2, radius: f32, fill: Color32) {
    let corners = [vec2(0.0, -1.0), vec2(1.0, 0.0), vec2(0.0, 1.0), vec2(-1.0, 0.0)]
        .map(|corner| centre + corner * radius);
    painter.add(Shape::convex_polygon(corners.into(), fill, Stroke::new(1.0, theme::FIELD)));
}

impl TrackList {
    pub fn show(&mut self, ui: &mut Ui, axis: TimeAxis, cx: &mut ToolContext) {
        self.keys.clear();
        if shapes::selected(cx).is_empty() {
            pour_tracks::show(ui, axis, cx);
            summaries::show(ui, axis, self, cx);
        } else {
            self.lifetime(ui, axis, cx);
            for (channel, keys) in keyframes::tracks(cx) {
                ui.push_id(channel, |ui| self.track(ui, axis, channel, &keys, cx));
            }
        }
        let rest = ui.available_rect_before_wrap();
        let rest = rest.with_min_x(rest.left() + NAMES_WIDTH).with_max_y(ui.clip_rect().bottom());
        if rest.is_positive() {
            self.offer_box(ui, &ui.interact(rest, ui.make_persistent_id("under the tracks"), Sense::DRAG));
        }
        self.select_in_box(ui, cx);
    }

    /// Begins a box if the button has just gone down on this track.
    pub fn offer_box(&mut self, ui: &Ui, track: &Response) {
        if let Some(press) = pressed_on(ui, track) {
            self.box_start = Some((press, ui.input(|input| input.modifiers.shift)));
        }
    }

    fn select_in_box(&mut self, ui: &Ui, cx: &mut ToolContext) {
        const MIN_BOX: f32 = 6.0;
        let (pointer, is_down, is_cancelled) = ui.input(|input| {
            (input.pointer.latest_pos(), input.pointer.primary_down(), input.key_pressed(egui::Key::Escape))
        });
        let Some(((start, adds), pointer)) = self.box_start.zip(pointer) else { return };
        self.box_start.take_if(|_| !is_down || is_cancelled);
        if start.distance(pointer) < MIN_BOX {
            return;
        }
        let frame = Rect::from_two_pos(start, pointer);
        if is_down {
            ui.painter().rect(
                frame,
                0,
                theme::SELECTION.gamma_multiply(0.12),
                Stroke::new(1.0, theme::SELECTION),
                egui::StrokeKind::Inside,
            );
            return;
        }
        let boxed = Vec::from_iter(
            self.keys.iter().filter(|shown| frame.expand2(vec2(0.0, KEY_RADIUS)).contains(shown.at)),
        );
        let owners = Vec::from_iter(boxed.iter().filter_map(|shown| shown.shape));
        if !owners.is_empty() {
            shapes::select(cx, &owners);
        }
        let kept = if adds { cx.selection.keyframes() } else { &[] };
        let keys = kept.iter().copied().chain(boxed.iter().map(|shown| shown.key)).collect();
        cx.selection.set_keyframes(keys);
    }

    fn lifetime(&mut self, ui: &mut Ui, axis: TimeAxis, cx: &mut ToolContext) {
        let Some((appears, ends)) =
            shapes::selected(cx).first().map(|placed| (placed.shape.appears, placed.shape.ends))
        else {
            return;
        };
        let response = track_row(ui, "Lifetime");
        let from = axis.x(appears.unwrap_or(0.0));
        let to = axis.x(ends.map_or(axis.length, f64::from));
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
        let painter = ui.painter_at(response.rect);
        painter.rect_filled(bar, 2, theme::ACCENT_FILL);
        for x in [from, to] {
            painter.rect_filled(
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
                None if modifiers.shift => {}
                _ => selected = Vec::from_iter(key),
            }
            cx.selection.set_keyframes(selected);
            self.dragged = key.map(|(_, seconds)| seconds);
            if key.is_none() {
                self.offer_box(ui, &response);
            }
        }
        let pointer = response.interact_pointer_pos();
        match (self.dragged, pointer) {
            (Some(seconds), Some(pointer)) if response.dragged() || response.drag_stopped() => {
                keyframes::drag(
                    cx,
                    axis.seconds(pointer.x) - f64::from(seconds),
                    modifiers.command || modifiers.alt,
                );
                self.dragged.take_if(|_| response.drag_stopped());
            }
            (_, Some(pointer)) => match near(pointer.x) {
                Some(key) if response.secondary_clicked() => keyframes::remove(cx, channel, key.0),
                Some(key) if response.double_clicked() => cx.timeline.seconds = key.0.into(),
                None if response.double_clicked() => keyframes::add(cx, channel, axis.seconds(pointer.x)),
                None if response.clicked() => cx.timeline.seconds = axis.seconds(pointer.x),
                _ => {}
            },
            _ => {}
        }

        let painter = ui.painter_at(response.rect);
        let repeat = shapes::selected(cx).first().and_then(|placed| placed.shape.repeat);
        draw_repeats(&painter, axis, repeat, &Vec::from_iter(keys.iter().map(|key| key.0)));
        draw_curve(&painter, axis, response.rect, channel, keys);
        for key in keys {
            let at = pos2(axis.x(key.0), response.rect.center().y);
            diamond(
                &painter,
                at,
                KEY_RADIUS,
                if keyframes::is_selected(cx, channel, key.0) { theme::SELECTION } else { theme::TEXT },
            );
            self.keys.push(ShownKey { at, key: (channel, key.0), shape: None });
        }
        let tip = match response.hover_pos().and_then(|pointer| near(pointer.x)) {
            Some(key) => format!(
                "{}, {}. Drag to move, Ctrl+drag to copy, right-click to remove",
                format_time(key.0.into()),
                key_card::ease_name(key.2).0.to_lowercase()
            ),
            None => "Double-click to add a key, or drag a box to select several".into(),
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
fn draw_curve(
    painter: &Painter,
    axis: TimeAxis,
    track_row: Rect,
    channel: KeyframeChannel,
    keys: &[Keyframe],
) {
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
        painter.add(Shape::line(points.collect(), Stroke::new(1.2, theme::MUTED)));
    }
}

/// Shows the later cycles of a repeating track: a line where each begins, and its keys faintly.
pub(super) fn draw_repeats(painter: &Painter, axis: TimeAxis, repeat: Option<f32>, times: &[f32]) {
    const MIN_CYCLE_POINTS: f64 = 6.0;
    let Some(period) =
        repeat.map(f64::from).filter(|period| period / axis.seconds_per_point() > MIN_CYCLE_POINTS)
    else {
        return;
    };
    let rect = painter.clip_rect();
    for start in ((axis.from / period).max(1.0) as u32..=(axis.until / period) as u32)
        .map(|cycle| f64::from(cycle) * period)
    {
        painter.vline(axis.x(start), rect.y_range(), Stroke::new(1.0, theme::HOVER));
        let in_cycle = times
            .iter()
            .map(|&seconds| f64::from(seconds))
            .filter(|&seconds| seconds <= period && start + seconds <= axis.length);
        for seconds in in_cycle {
            diamond(painter, pos2(axis.x(start + seconds), rect.center().y), 3.5, theme::HOVER);
        }
    }
}
