//! The lava's colour ramp: its stops, and the colour of the selected one.

use egui::accesskit::Role;
use egui::ecolor::HsvaGamma;
use egui::{
    Color32, CursorIcon, Rect, Sense, Shape, Stroke, StrokeKind, TextEdit, Ui, WidgetInfo, pos2, vec2,
};
use lucide_icons::Icon;

use super::theme::{self, ROW};
use super::widgets::{self, Number};
use crate::assets;
use crate::edit::Edit;
use crate::editor::OpenMap;
use crate::lava::{Colour, Ramp};

const BAR_HEIGHT: f32 = 24.0;
const STOP_SIZE: f32 = 16.0;
const MIXER_WIDTH: f32 = 250.0;

type Stops = Vec<(f32, Colour)>;

pub(super) struct RampPanel {
    selected: usize,
    /// Keeps the hue of a grey and the saturation of a black while they are being mixed.
    mixed: HsvaGamma,
    /// The hexadecimal code while it is being typed.
    typed: Option<String>,
    /// How far right of the dragged stop the pointer took hold.
    grip: f32,
}

impl Default for RampPanel {
    /// A stop in the middle shows best what the mixer does.
    fn default() -> Self {
        Self { selected: 3, mixed: HsvaGamma::default(), typed: None, grip: 0.0 }
    }
}

fn on_screen(Colour([r, g, b]): Colour) -> Color32 {
    Color32::from_rgb(r, g, b)
}

fn in_ramp(colour: impl Into<Color32>) -> Colour {
    let [r, g, b, _] = colour.into().to_array();
    Colour([r, g, b])
}

impl RampPanel {
    pub fn show(&mut self, ui: &mut Ui, map: &mut OpenMap) {
        let ramp = map.contents().look.ramp.clone();
        let mut stops: Stops = ramp.stops().to_vec();
        self.selected = self.selected.min(stops.len() - 1);
        ui.horizontal_top(|ui| {
            let mixer_width = MIXER_WIDTH.min(ui.available_width() * 0.35);
            ui.vertical(|ui| {
                ui.set_width(ui.available_width() - mixer_width - 3.0 * theme::GAP);
                ui.horizontal(|ui| self.header(ui, &mut stops));
                self.bar(ui, &ramp, &mut stops);
            });
            ui.add_space(2.0 * theme::GAP);
            ui.vertical(|ui| self.mixer(ui, &mut stops[self.selected].1));
        });
        // A stop that passes another changes places with it.
        let moved = stops.remove(self.selected);
        self.selected = self.selected.clamp(
            stops.partition_point(|stop| stop.0 < moved.0),
            stops.partition_point(|stop| stop.0 <= moved.0),
        );
        stops.insert(self.selected, moved);
        if let Some(changed) = Ramp::try_from(stops).ok().filter(|changed| *changed != ramp) {
            map.preview(Some(Edit::Ramp(changed)));
        }
    }

    fn header(&mut self, ui: &mut Ui, stops: &mut Stops) {
        widgets::caption(ui, "Lava ramp");
        let presets = ui.menu_button("Presets", |ui| {
            for (name, look) in assets::looks() {
                let button = ui.add(egui::Button::new(*name).right_text("").min_size(vec2(190.0, ROW)));
                widgets::gradient(
                    ui,
                    button.rect.shrink(4.0).with_min_x(button.rect.left() + 64.0),
                    |heat| on_screen(look.ramp.colour_at(heat)),
                );
                if button.accessible_name(*name).clicked() {
                    (*stops, self.selected) = (look.ramp.stops().to_vec(), 0);
                }
            }
        });
        presets.response.on_hover_text("Replace the ramp with a ready-made one");
        widgets::from_right(ui, |ui| {
            let remove = ui
                .add_enabled_ui(stops.len() > 1, |ui| {
                    widgets::icon_button(ui, Icon::Trash2, "Remove stop", false)
                })
                .inner;
            if remove.on_hover_text("Remove the selected stop  ( right-click it )").clicked() {
                self.remove(self.selected, stops);
            }
            self.code(ui, &mut stops[self.selected].1);
            Number::share("Stop heat", 0.0..=1.0, "The heat at which the lava has this colour")
                .field(ui, &mut stops[self.selected].0);
        });
    }

    fn remove(&mut self, index: usize, stops: &mut Stops) {
        if stops.len() > 1 {
            stops.remove(index);
            self.selected = index.min(stops.len() - 1);
        }
    }

    fn code(&mut self, ui: &mut Ui, colour: &mut Colour) {
        let mut text = self.typed.take().unwrap_or_else(|| (*colour).into());
        let ink = if Colour::try_from(text.clone()).is_ok() { theme::TEXT } else { theme::DANGER };
        let field = ui.add_sized(
            [72.0, ROW],
            TextEdit::singleline(&mut text).text_color(ink).align(egui::Align2::LEFT_CENTER),
        );
        let field = field
            .accessible_name("Stop colour")
            .on_hover_text("The colour's code, such as #d02800; Enter applies it");
        if field.has_focus() {
            self.typed = Some(text);
        } else if field.lost_focus() && !ui.input(|input| input.key_pressed(egui::Key::Escape)) {
            *colour = Colour::try_from(text).unwrap_or(*colour);
        }
    }

    fn bar(&mut self, ui: &mut Ui, ramp: &Ramp, stops: &mut Stops) {
        let (rect, _) =
            ui.allocate_exact_size(vec2(ui.available_width(), BAR_HEIGHT + STOP_SIZE + 6.0), Sense::hover());
        let bar = rect.shrink2(vec2(STOP_SIZE / 2.0, 0.0)).with_max_y(rect.top() + BAR_HEIGHT);
        let heat_at = |x: f32| (egui::remap_clamp(x, bar.x_range(), 0.0..=1.0) * 1000.0).round() / 1000.0;
        let x_of = |heat: f32| egui::lerp(bar.x_range(), heat);
        let area = ui.interact(rect, ui.make_persistent_id("ramp"), Sense::CLICK | Sense::DRAG);
        area.widget_info(|| WidgetInfo::labeled(Role::Slider, true, "Ramp"));
        let stop_near = |x: f32, stops: &Stops| {
            let distances = stops.iter().map(|stop| (x_of(stop.0) - x).abs()).enumerate();
            distances
                .filter(|&(_, distance)| distance <= STOP_SIZE / 2.0 + 2.0)
                .min_by(|a, b| a.1.total_cmp(&b.1))
                .map(|(index, _)| index)
        };
        let press =
            ui.input(|input| input.events.iter().find_map(pressed_at)).filter(|(at, _)| rect.contains(*at));
        let is_ours = area.is_pointer_button_down_on() || area.interact_pointer_pos().is_some();
        match press.filter(|_| is_ours).map(|(at, is_primary)| (at.x, stop_near(at.x, stops), is_primary)) {
            Some((x, Some(index), true)) => (self.selected, self.grip) = (index, x - x_of(stops[index].0)),
            Some((x, None, true)) if stops.len() < Ramp::MAX_STOPS => {
                (self.selected, self.grip) = (stops.len(), 0.0);
                stops.push((heat_at(x), ramp.colour_at(heat_at(x))));
            }
            Some((_, Some(index), false)) => self.remove(index, stops),
            _ => {}
        }
        let is_dragged = area.dragged_by(egui::PointerButton::Primary)
            || area.drag_stopped_by(egui::PointerButton::Primary);
        if let Some(pointer) = area.interact_pointer_pos().filter(|_| is_dragged) {
            stops[self.selected].0 = heat_at(pointer.x - self.grip);
        }

        widgets::gradient(ui, bar, |heat| on_screen(ramp.colour_at(heat)));
        ui.painter().rect_stroke(bar, 2, Stroke::new(1.0, theme::HOVER), StrokeKind::Outside);
        for index in (0..stops.len()).filter(|&index| index != self.selected).chain([self.selected]) {
            draw_stop(ui, pos2(x_of(stops[index].0), bar.bottom()), stops[index].1, index == self.selected);
        }
        let is_on_a_stop = area.hover_pos().and_then(|pointer| stop_near(pointer.x, stops)).is_some();
        let (cursor, tip) = match is_on_a_stop {
            true => (CursorIcon::ResizeHorizontal, "Drag to move this stop; right-click to remove it"),
            false => {
                (CursorIcon::Copy, "Cold crust on the left, hottest lava on the right. Click to add a stop")
            }
        };
        area.on_hover_cursor(cursor).on_hover_text(tip);
    }

    fn mixer(&mut self, ui: &mut Ui, colour: &mut Colour) {
        if in_ramp(self.mixed) != *colour {
            self.mixed = on_screen(*colour).into();
        }
        type Channel = fn(&mut HsvaGamma) -> &mut f32;
        let channels: [(&str, Channel); 3] =
            [("Hue", |mix| &mut mix.h), ("Saturation", |mix| &mut mix.s), ("Brightness", |mix| &mut mix.v)];
        ui.spacing_mut().item_spacing.y = 3.0;
        for (name, channel) in channels {
            let around = if name == "Hue" { HsvaGamma { s: 1.0, v: 1.0, ..self.mixed } } else { self.mixed };
            let colour_at = |share: f32| {
                let mut mix = around;
                *channel(&mut mix) = share;
                Color32::from(mix)
            };
            widgets::from_right(ui, |ui| {
                let rail = widgets::rail(
                    ui,
                    &format!("{name} slider"),
                    ui.available_width() - 70.0,
                    channel(&mut self.mixed),
                    Some(&colour_at),
                );
                if rail.on_hover_text(format!("The selected stop's {}", name.to_lowercase())).changed() {
                    *colour = in_ramp(self.mixed);
                }
                ui.label(egui::RichText::new(name).small().weak());
            });
        }
    }
}

/// Where a button went down, and whether it was the primary one.
fn pressed_at(event: &egui::Event) -> Option<(egui::Pos2, bool)> {
    let &egui::Event::PointerButton { pos, button, pressed: true, .. } = event else { return None };
    Some((pos, button == egui::PointerButton::Primary))
}

fn draw_stop(ui: &Ui, tip: egui::Pos2, colour: Colour, is_selected: bool) {
    let (ink, painter) = (if is_selected { Color32::WHITE } else { theme::MUTED }, ui.painter());
    let body = Rect::from_min_size(tip + vec2(-STOP_SIZE / 2.0, 5.0), egui::Vec2::splat(STOP_SIZE));
    painter.add(Shape::convex_polygon(
        vec![tip - vec2(0.0, 1.0), tip + vec2(5.0, 6.0), tip + vec2(-5.0, 6.0)],
        ink,
        Stroke::NONE,
    ));
    painter.rect(
        body,
        3,
        on_screen(colour),
        Stroke::new(if is_selected { 2.0 } else { 1.0 }, ink),
        StrokeKind::Inside,
    );
}
