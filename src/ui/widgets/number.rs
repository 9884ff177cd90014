//! The numeric field, with its optional slider.

use std::ops::RangeInclusive;

use egui::{DragValue, Ui};
use glam::DVec2;

use super::{elide, from_right, labelled, optional, slider};
use crate::math::area::MAX_COORDINATE;
use crate::ui::theme::{GAP, ROW};
use crate::world::MAX_HEIGHT;

const FIELD_WIDTH: f32 = 68.0;

/// A number with its name and unit, to drag or to type.
pub(crate) struct NumberField<'a> {
    name: &'a str,
    unit: &'a str,
    range: RangeInclusive<f32>,
    tip: &'a str,
    /// The displayed number is the value times this.
    scale: f32,
    decimals: usize,
    is_logarithmic: bool,
    /// Whether a value past one end of the range wraps around to the other.
    wraps: bool,
    /// The change per point dragged, unless the field is logarithmic.
    speed: f64,
}

impl<'a> NumberField<'a> {
    pub fn integer(name: &'a str, unit: &'a str, range: RangeInclusive<f32>, tip: &'a str) -> Self {
        Self {
            name,
            unit,
            range,
            tip,
            scale: 1.0,
            decimals: 0,
            is_logarithmic: false,
            wraps: false,
            speed: 0.25,
        }
    }

    pub fn percent(name: &'a str, range: RangeInclusive<f32>, tip: &'a str) -> Self {
        Self { scale: 100.0, ..Self::integer(name, " %", range, tip) }
    }

    /// A length in metres, on a logarithmic slider.
    pub fn length(name: &'a str, range: RangeInclusive<f32>, tip: &'a str) -> Self {
        Self { decimals: 1, is_logarithmic: true, ..Self::integer(name, " m", range, tip) }
    }

    pub fn factor(name: &'a str, range: RangeInclusive<f32>, tip: &'a str) -> Self {
        Self { decimals: 2, unit: "×", ..Self::length(name, range, tip) }
    }

    pub fn heading(name: &'a str, tip: &'a str) -> Self {
        Self { wraps: true, ..Self::integer(name, "°", 0.0..=360.0, tip) }
    }

    pub fn seconds(name: &'a str, range: RangeInclusive<f32>, tip: &'a str) -> Self {
        Self { decimals: 1, ..Self::integer(name, " s", range, tip) }
    }

    pub fn height(name: &'a str, tip: &'a str) -> Self {
        Self { decimals: 2, ..Self::integer(name, " m", -MAX_HEIGHT..=MAX_HEIGHT, tip) }
    }

    pub fn coordinate(name: &'a str) -> Self {
        Self::integer(name, " m", -MAX_COORDINATE as f32..=MAX_COORDINATE as f32, name).decimals(1).speed(0.1)
    }

    pub fn name(&self) -> &'a str {
        self.name
    }

    pub fn unit(self, unit: &'a str) -> Self {
        Self { unit, ..self }
    }

    pub fn decimals(self, decimals: usize) -> Self {
        Self { decimals, ..self }
    }

    pub fn speed(self, speed: f64) -> Self {
        Self { speed, ..self }
    }

    /// Shows the field without its label. Returns whether the value changed.
    pub fn field(&self, ui: &mut Ui, value: &mut f32) -> bool {
        let mut shown = f64::from(*value * self.scale);
        let speed = if self.is_logarithmic { shown.max(0.5) / 100.0 } else { self.speed };
        let min = self.range.start() * self.scale;
        let max = self.range.end() * self.scale;
        // egui reads typed text on two frames, so a percentage must be of the value from before the typing.
        let typing = ui.next_auto_id().with("typing");
        let before = ui.data_mut(|data| data.remove_temp(typing)).unwrap_or(shown);
        let whole = if self.unit.contains('%') { 100.0 } else { before };
        let field = DragValue::new(&mut shown)
            .custom_parser(move |text| evaluate(text, whole))
            .range(if self.wraps { f32::MIN..=f32::MAX } else { min..=max })
            .clamp_existing_to_range(false)
            .fixed_decimals(self.decimals)
            .suffix(self.unit)
            .speed(speed)
            .update_while_editing(false);
        let response =
            ui.add_sized([FIELD_WIDTH, ROW], field).accessible_name(self.name).on_hover_text(self.tip);
        if response.has_focus() || response.lost_focus() {
            ui.data_mut(|data| data.insert_temp(typing, before));
        }
        let changed = response.changed() && shown.is_finite();
        if changed {
            let shown = if self.wraps { shown.rem_euclid(max.into()) } else { shown };
            *value = (shown as f32 / self.scale).clamp(*self.range.start(), *self.range.end());
        }
        changed
    }

    pub fn precise_field(&self, ui: &mut Ui, value: &mut f64) -> bool {
        let mut shown = *value as f32;
        let changed = self.field(ui, &mut shown);
        if changed {
            let steps = 10_f64.powi(self.decimals as i32);
            *value = (f64::from(shown) * steps).round() / steps;
        }
        changed
    }

    /// Shows a checkbox, and the field while it is ticked.
    pub fn optional(&self, ui: &mut Ui, label: &str, value: &mut Option<f32>, initial: f32) -> bool {
        let row = ui.horizontal(|ui| {
            let switched = optional(ui, label, self.tip, value, initial);
            value.as_mut().is_some_and(|value| from_right(ui, |ui| self.field(ui, value))) || switched
        });
        row.inner
    }

    /// Shows the label and the field.
    pub fn row(&self, ui: &mut Ui, value: &mut f32) -> bool {
        let row = ui.horizontal(|ui| {
            let label = elide::widget_text(ui, self.name, ui.available_width() - FIELD_WIDTH - GAP);
            ui.label(label).on_hover_text(self.tip);
            from_right(ui, |ui| self.field(ui, value))
        });
        row.inner
    }

    /// Shows the label and the field above a slider.
    pub fn slider(&self, ui: &mut Ui, value: &mut f32) -> bool {
        let typed = self.row(ui, value);
        ui.add_space(-5.0);
        // A logarithm cannot reach zero, so a range that does is shifted.
        let shift = f32::from(*self.range.start() == 0.0);
        let to_slider = |value: f32| if self.is_logarithmic { (value + shift).ln() } else { value };
        let ends = to_slider(*self.range.start())..=to_slider(*self.range.end());
        let mut fraction = egui::remap(to_slider(*value), ends.clone(), 0.0..=1.0);
        let dragged = slider(ui, &format!("{} slider", self.name), ui.available_width(), &mut fraction, None)
            .on_hover_text(self.tip)
            .changed();
        if dragged {
            let exact = egui::lerp(ends, fraction);
            let steps = self.scale * 10_f32.powi(self.decimals as i32);
            *value = (if self.is_logarithmic { exact.exp() - shift } else { exact } * steps).round() / steps;
            *value = value.clamp(*self.range.start(), *self.range.end());
        }
        typed || dragged
    }
}

/// A labelled row with a field for east and one for north. Returns whether either changed.
pub(crate) fn position(ui: &mut Ui, label: &str, [east, north]: [&str; 2], position: &mut DVec2) -> bool {
    labelled(ui, label, |ui| {
        NumberField::coordinate(north).precise_field(ui, &mut position.y)
            | NumberField::coordinate(east).precise_field(ui, &mut position.x)
    })
}

/// It bounds the recursion of [`evaluate`].
const MAX_TYPED_BYTES: usize = 200;

/// Reads a number, or arithmetic such as `110 * 0.7 + 5`. A percentage is of `whole`.
fn evaluate(text: &str, whole: f64) -> Option<f64> {
    let text = text.replace(char::is_whitespace, "").replace('−', "-");
    if text.len() > MAX_TYPED_BYTES {
        return None;
    }
    if let Ok(number) = text.parse() {
        return Some(number);
    }
    let is_binary = |&(at, _): &(usize, &str)| text[..at].ends_with(|c: char| c.is_ascii_digit() || c == '%');
    let last_of = |signs: [char; 2]| text.rmatch_indices(signs).find(is_binary);
    let Some((at, sign)) = last_of(['+', '-']).or_else(|| last_of(['*', '/'])) else {
        return Some(text.strip_suffix('%')?.parse::<f64>().ok()? / 100.0 * whole);
    };
    // After `*` or `/`, a percentage is a plain factor.
    let right = evaluate(&text[at + 1..], if "+-".contains(sign) { whole } else { 1.0 })?;
    let left = evaluate(&text[..at], whole)?;
    Some(match sign {
        "+" => left + right,
        "-" => left - right,
        "*" => left * right,
        _ => left / right,
    })
}

#[test]
fn a_field_takes_sums_and_percentages() {
    let typed = ["-5", "1 + 2*3", "10-2-3", "2*-4", "75%", "80 - 25%", "10 * 50%", "1e-1", "2+", "m"];
    let expected = [-5.0, 7.0, 5.0, -8.0, 60.0, 60.0, 5.0, 0.1].map(Some);
    assert_eq!(typed.map(|text| evaluate(text, 80.0))[..], [&expected[..], &[None; 2]].concat());
}
