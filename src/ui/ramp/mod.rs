//! The colour ramp editor: its toolbar, its gradient bar, and the selected stop's settings.

mod bar;

use bar::{RampBar, Stops};
use egui::{Button, Ui, vec2};
use lucide_icons::Icon;

use super::theme::{self, ROW};
use super::widgets;
use super::widgets::colour_picker::{ColourPicker, to_color32};
use super::widgets::number::NumberField;
use crate::assets;
use crate::edit::Edit;
use crate::editor::OpenMap;
use crate::lava::{ColourSpace, Look, Ramp, RampInterpolation, Stop};
use crate::render::HeatHistogram;

const PICKER_WIDTH: f32 = 170.0;
const SETTINGS_WIDTH: f32 = 150.0;
const FULL_HEADER_WIDTH: f32 = 600.0;
const BLENDS: [(RampInterpolation, &str, &str); 3] = [
    (RampInterpolation::Constant, "Constant", "The stop's colour holds up to the next stop"),
    (RampInterpolation::Linear, "Linear", "Blend at a constant rate to the next stop"),
    (RampInterpolation::Smooth, "Smooth", "Ease out of this stop and into the next"),
];
const SPACES: [(ColourSpace, &str, &str); 3] = [
    (ColourSpace::Srgb, "sRGB", "Blend in gamma space, as paint programs do"),
    (ColourSpace::Linear, "Linear RGB", "Blend in linear light"),
    (ColourSpace::Oklab, "Oklab", "Blend in a perceptually uniform space"),
];

pub(super) struct RampPanel {
    /// Whether the last click was in this panel.
    pub has_focus: bool,
    pub removes_stop: bool,
    selected: usize,
    /// The stop to select again if a drag is cancelled.
    pressed: usize,
    bar: RampBar,
    picker: ColourPicker,
}

impl Default for RampPanel {
    /// Selects a stop in the middle, which best shows what the colour picker does.
    fn default() -> Self {
        Self {
            has_focus: false,
            removes_stop: false,
            selected: 3,
            pressed: 3,
            bar: RampBar::default(),
            picker: ColourPicker::default(),
        }
    }
}

impl RampPanel {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        map: &mut OpenMap,
        histogram: Option<&HeatHistogram>,
        is_narrow: bool,
    ) {
        let press =
            ui.input(|input| if input.pointer.any_pressed() { input.pointer.interact_pos() } else { None });
        let is_cancelled = ui.input(|input| input.pointer.any_down() && input.key_pressed(egui::Key::Escape));
        if let Some(press) = press {
            self.has_focus = ui.available_rect_before_wrap().contains(press);
        }
        if is_cancelled {
            self.selected = self.pressed;
        }
        let ramp = map.look().ramp.clone();
        let mut stops =
            Stops { list: ramp.stops().to_vec(), selected: self.selected.min(ramp.stops().len() - 1) };
        if std::mem::take(&mut self.removes_stop) {
            stops.remove(stops.selected);
        }
        if is_narrow {
            widgets::tight_row(ui, |ui| header(ui, &ramp, &mut stops));
        }
        let available = ui.available_size();
        let picker_width = PICKER_WIDTH.min(0.18 * available.x);
        ui.horizontal_top(|ui| {
            ui.vertical(|ui| {
                ui.set_max_size(available - vec2(picker_width + SETTINGS_WIDTH + 2.0 * theme::GAP, 0.0));
                if !is_narrow {
                    widgets::tight_row(ui, |ui| header(ui, &ramp, &mut stops));
                }
                self.bar.show(ui, &ramp, &mut stops, histogram);
            });
            ui.vertical(|ui| {
                ui.set_width(picker_width);
                ui.spacing_mut().item_spacing.y = 4.0;
                self.picker.show(ui, &mut stops.selected_mut().colour, vec2(picker_width, available.y));
            });
            ui.vertical(|ui| self.stop_settings(ui, &mut stops));
        });
        stops.sort();
        self.selected = stops.selected;
        if press.is_some() {
            self.pressed = self.selected;
        }
        if let Ok(changed) = Ramp::try_from(stops.list)
            && changed != ramp
        {
            let edit = match map.look_id() {
                None => Edit::Ramp(changed),
                Some(_) => map.look_edit(Look { ramp: changed, ..map.look().clone() }),
            };
            map.preview(Some(edit));
        }
    }

    fn stop_settings(&mut self, ui: &mut Ui, stops: &mut Stops) {
        widgets::tight_row(ui, |ui| {
            widgets::caption(ui, &format!("Stop {}", stops.selected + 1));
            widgets::from_right(ui, |ui| {
                for (icon, name, step) in [
                    (Icon::ChevronRight, "Next stop", 1),
                    (Icon::ChevronLeft, "Previous stop", stops.list.len() - 1),
                ] {
                    if widgets::icon_button(ui, icon, name, false).on_hover_text(name).clicked() {
                        stops.selected = (stops.selected + step) % stops.list.len();
                    }
                }
            });
        });
        let stop = stops.selected_mut();
        ui.horizontal(|ui| {
            ui.label("Colour");
            widgets::from_right(ui, |ui| self.picker.hex_field(ui, "Stop colour", &mut stop.colour));
        });
        NumberField::percent("Heat", 0.0..=1.0, "The heat at which the lava has this colour")
            .row(ui, &mut stop.heat);
        NumberField::factor(
            "Intensity",
            Stop::INTENSITY,
            "At 1 the colour is drawn as it is. Above 1 it is brighter, and glows",
        )
        .slider(ui, &mut stop.intensity);
    }
}

/// A drop-down menu of `choices`. Returns the one that was clicked.
fn menu<T: PartialEq + Copy>(
    ui: &mut Ui,
    name: &str,
    current: T,
    choices: &[(T, &str, &str)],
    more: impl FnOnce(&mut Ui),
) -> Option<T> {
    let shown = choices.iter().find(|choice| choice.0 == current).map_or("", |choice| choice.1);
    let mut clicked = None;
    let is_narrow = ui.max_rect().width() < FULL_HEADER_WIDTH;
    let menu = ui.menu_button(if is_narrow { shown.into() } else { format!("{name}: {shown}") }, |ui| {
        for &(choice, name, tip) in choices {
            if ui.selectable_label(choice == current, name).on_hover_text(tip).clicked() {
                clicked.get_or_insert(choice);
            }
        }
        more(ui);
    });
    menu.response.accessible_name(name).on_hover_text(name);
    clicked
}

fn header(ui: &mut Ui, ramp: &Ramp, stops: &mut Stops) {
    let presets = ui.menu_button("Presets", |ui| {
        for (name, look) in assets::built_in_looks() {
            let button = ui.add(Button::new(*name).right_text("").min_size(vec2(200.0, ROW)));
            widgets::gradient(ui, button.rect.shrink(4.0).with_min_x(button.rect.left() + 68.0), |heat| {
                to_color32(look.ramp.evaluate(heat).colour)
            });
            if button.accessible_name(format!("{name} ramp")).clicked() {
                *stops = Stops { list: look.ramp.stops().to_vec(), selected: 0 };
            }
        }
    });
    presets.response.on_hover_text("Replace the ramp with a ready-made one, and keep the rest of the look");
    let chosen = *stops.selected_mut();
    let for_all = |ui: &mut Ui| {
        ui.separator();
        if ui.button("Use for every stop").clicked() {
            for stop in &mut stops.list {
                stop.blend = chosen.blend;
            }
        }
    };
    if let Some(blend) = menu(ui, "Blend", chosen.blend, &BLENDS, for_all) {
        stops.selected_mut().blend = blend;
    }
    if let Some(space) = menu(ui, "Space", chosen.space, &SPACES, |_| {}) {
        for stop in &mut stops.list {
            stop.space = space;
        }
    }
    widgets::divider(ui);
    if ui.button("Flip").on_hover_text("Swap cold and hot").clicked() {
        let list: Vec<Stop> = ramp.flipped().into();
        *stops = Stops { selected: list.len().saturating_sub(stops.selected + 1), list };
    }
    if ui.button("Distribute").on_hover_text("Space the stops evenly").clicked() {
        stops.list = ramp.distributed().into();
    }
    widgets::divider(ui);
    let can_add = stops.list.len() < Ramp::MAX_STOPS;
    let can_remove = stops.list.len() > 1;
    let mut button = |icon, name, tip, is_enabled| {
        ui.add_enabled_ui(is_enabled, |ui| widgets::icon_button(ui, icon, name, false))
            .inner
            .on_hover_text(tip)
            .clicked()
    };
    if button(Icon::Plus, "Add stop", "Add a stop halfway to the next  ( or click the ramp )", can_add) {
        let neighbour = stops.list.get(stops.selected + 1).or(stops.list.get(stops.selected.wrapping_sub(1)));
        stops.add(ramp.evaluate(chosen.heat.midpoint(neighbour.map_or(1.0, |stop| stop.heat))));
    }
    if button(Icon::CopyPlus, "Split stop", "Add a stop at the same heat, for a sharp step", can_add) {
        stops.add(chosen);
    }
    if button(Icon::Trash2, "Remove stop", "Remove the selected stop  ( or right-click it )", can_remove) {
        stops.remove(stops.selected);
    }
}
