//! The 3D viewport: it forwards input to the editor, and draws the editor's overlay.

mod overlay;

use egui::accesskit::Role;
use egui::{
    CursorIcon, Event, MouseWheelSource, MouseWheelUnit, PointerButton, Pos2, Rect, Sense, Stroke, Ui,
    WidgetInfo,
};
use glam::Vec2;
use strum::VariantArray;

use super::keys::Keys;
use super::theme;
use crate::editor::{Command, Editor, MouseButton, OverlayKind, PointerInput, Preferences};
use crate::view::Shading;

/// A frame's events are spread evenly over the time since the last frame, up to this many seconds.
const MAX_FRAME_SECONDS: f64 = 0.2;
/// The height of the strip along the viewport's bottom edge in which a drag resizes the dock.
const DOCK_GRIP: f32 = 6.0;
const POINTS_PER_NOTCH: f32 = 50.0;
/// Chosen so that the terrain zooms in step with a pinch.
const NOTCHES_PER_DOUBLING: f32 = 5.4;

pub(super) struct ViewportPanel {
    pub rect: Rect,
    keys: Keys,
    modifiers: egui::Modifiers,
    last_frame: f64,
}

impl Default for ViewportPanel {
    fn default() -> Self {
        Self { rect: Rect::ZERO, keys: Keys::default(), modifiers: egui::Modifiers::NONE, last_frame: 0.0 }
    }
}

impl ViewportPanel {
    /// Forwards the frame's input to the editor in order. Commands go to `perform`.
    /// The viewport `is_covered` while a menu or a dialog is open.
    pub fn take_input(
        &mut self,
        ctx: &egui::Context,
        editor: &mut Editor,
        preferences: &Preferences,
        is_covered: bool,
        mut perform: impl FnMut(&mut Editor, Command),
    ) {
        let (events, now, modifiers) = ctx.input(|input| (input.events.clone(), input.time, input.modifiers));
        let began = std::mem::replace(&mut self.last_frame, now).max(now - MAX_FRAME_SECONDS);
        let mut takes_keys = !is_covered && !ctx.text_edit_focused();
        for (number, event) in (1..).zip(&events) {
            let when = began + (now - began) * f64::from(number) / events.len() as f64;
            if let Event::ModifiersChanged(modifiers)
            | Event::PointerButton { modifiers, .. }
            | Event::MouseWheel { modifiers, .. } = *event
            {
                self.modifiers = modifiers;
            }
            editor.context.view.modifiers = self.keys.modifiers(self.modifiers);
            match *event {
                Event::PointerMoved(to) => editor.input(self.moved(ctx, to, editor, is_covered), when),
                Event::PointerGone => editor.input(PointerInput::Leave, when),
                Event::PointerButton { pos, button, pressed, .. } => {
                    editor.input(self.moved(ctx, pos, editor, is_covered), when);
                    if let Some(button) = button_of(button) {
                        let input =
                            if pressed { PointerInput::Press(button) } else { PointerInput::Release(button) };
                        editor.input(input, when);
                    }
                }
                Event::MouseWheel { unit, delta, source, .. } => {
                    let reports_trackpad =
                        matches!(source, MouseWheelSource::Trackpad | MouseWheelSource::Momentum);
                    editor.input(
                        self.scrolled(unit, delta, preferences.uses_trackpad.unwrap_or(reports_trackpad)),
                        when,
                    )
                }
                Event::Zoom(factor) => {
                    editor.input(PointerInput::Pinch(NOTCHES_PER_DOUBLING * factor.log2()), when)
                }
                // The key and button releases will go to another window.
                Event::WindowFocused(false) => {
                    self.keys.release_all();
                    editor.finish_drag();
                }
                _ if takes_keys => {
                    if let Some(command) =
                        self.keys.command_for(event, &preferences.keys, editor.play.is_some())
                    {
                        perform(editor, command);
                        // In a slow frame, what follows is already meant for the palette.
                        takes_keys = command != Command::Find;
                    }
                }
                _ => self.keys.release_all(),
            }
        }
        self.modifiers = modifiers;
        editor.context.view.modifiers = self.keys.modifiers(modifiers);
        editor.update(now);
    }

    fn scrolled(&self, unit: MouseWheelUnit, delta: egui::Vec2, is_trackpad: bool) -> PointerInput {
        let notches = if unit == MouseWheelUnit::Point { delta / POINTS_PER_NOTCH } else { delta };
        let egui::Modifiers { command, ctrl, shift, .. } = self.modifiers;
        match (is_trackpad, command || ctrl, shift) {
            (true, false, _) => PointerInput::Swipe(Vec2::new(notches.x, notches.y) * POINTS_PER_NOTCH),
            // Windows reports a pinch as Ctrl and the wheel.
            (true, true, false) => PointerInput::Pinch(notches.y),
            // Some systems turn the wheel sideways while Shift is held.
            _ => PointerInput::Wheel(notches.y + if shift { notches.x } else { 0.0 }),
        }
    }

    fn moved(&self, ctx: &egui::Context, to: Pos2, editor: &Editor, is_covered: bool) -> PointerInput {
        let is_on_top = ctx.layer_id_at(to).is_none_or(|layer| layer.order == egui::Order::Background);
        if editor.is_dragging()
            || (self.rect.with_max_y(self.rect.bottom() - DOCK_GRIP).contains(to)
                && is_on_top
                && !is_covered
                && !editor.panels.world_map)
        {
            PointerInput::Move(Vec2::new(to.x - self.rect.left(), to.y - self.rect.top()))
        } else {
            PointerInput::Leave
        }
    }

    /// Takes the space that the panels have left. The renderer draws there, under egui.
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor) {
        self.rect = ui.available_rect_before_wrap();
        editor.context.view.size = Vec2::new(self.rect.width(), self.rect.height()).max(Vec2::ONE);
        let is_navigating = (editor.context.view.modifiers.space || editor.context.view.modifiers.alt)
            && editor.play.is_none();
        let response = ui.allocate_rect(self.rect, Sense::hover());
        response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "Viewport"));
        response.on_hover_cursor(if is_navigating { CursorIcon::Grab } else { CursorIcon::Crosshair });
        let painter = ui.painter_at(self.rect);
        overlay::paint(&painter, self.rect.min, editor.overlay());
        if editor.play.is_some() {
            return;
        }
        if editor.context.timeline.auto_key {
            painter.rect_stroke(self.rect, 0, Stroke::new(2.0, theme::DANGER), egui::StrokeKind::Inside);
        }
        let overlay_legends = OverlayKind::VARIANTS
            .iter()
            .copied()
            .filter(|&kind| {
                editor.display.overlays.is_on(kind)
                    || kind == OverlayKind::Walkable && editor.shows_walkable()
            })
            .map(overlay_legend);
        let legends: Vec<&str> = legend(editor.display.shading, editor.display.shows_baked == Some(true))
            .into_iter()
            .chain(overlay_legends)
            .collect();
        if !legends.is_empty() {
            let font = egui::TextStyle::Body.resolve(ui.style());
            let text =
                painter.layout(legends.join("\n"), font, theme::TEXT, self.rect.width() - 4.0 * theme::GAP);
            let corner = self.rect.left_bottom()
                + egui::vec2(
                    2.0 * theme::GAP,
                    -2.0 * theme::GAP
                        - text.size().y
                        - if editor.draft_status().is_some() { 50.0 } else { 0.0 },
                );
            painter.rect_filled(
                Rect::from_min_size(corner, text.size()).expand(theme::GAP),
                theme::RADIUS,
                theme::PANEL,
            );
            painter.galley(corner, text, theme::TEXT);
        }
    }
}

fn legend(shading: Shading, is_baked: bool) -> Option<&'static str> {
    match shading {
        Shading::Shaded | Shading::Wireframe => None,
        Shading::Lod if is_baked => {
            Some("Green is the finest baked LOD. Yellow has 5 times its error, and orange 25.")
        }
        Shading::Lod => {
            Some("Green draws every sample. Yellow, orange, red, violet and blue each double the spacing.")
        }
        Shading::Variant => Some(
            "Green: one material. Yellow: up to four. Orange: more. Red, violet, blue: the same, triplanar.",
        ),
        Shading::Slope => Some("Green: level. Yellow: 15°. Orange: 30°. Red: 45°. Violet: 60° or more."),
        Shading::Mask => Some("White: ground. Grey: underside. Red: lava. Green: props. Black: nothing."),
    }
}

fn overlay_legend(kind: OverlayKind) -> &'static str {
    match kind {
        OverlayKind::Contours => "Contours: every 2 m, with brighter lines every 10 m and 50 m.",
        OverlayKind::Slope => "Slope: green to 12°, yellow at 30°, red at 45°, violet on cliffs.",
        OverlayKind::Grid => "Grid: white patches of 32 m, blue tiles of 256 m.",
        OverlayKind::Walkable => "Walkable at the playhead: blue, or pink where it is unreachable.",
        OverlayKind::Materials => {
            "Materials: a red patch is full; orange has room for one, green for two, blue for more."
        }
    }
}

fn button_of(button: PointerButton) -> Option<MouseButton> {
    match button {
        PointerButton::Primary => Some(MouseButton::Left),
        PointerButton::Middle => Some(MouseButton::Middle),
        PointerButton::Secondary => Some(MouseButton::Right),
        PointerButton::Extra1 | PointerButton::Extra2 => None,
    }
}
