//! The control for a number.

use std::ops::RangeInclusive;

use egui::{DragValue, Ui};

use super::{from_right, optional, rail};
use crate::ui::theme::ROW;
use crate::world::MAX_HEIGHT;

/// A number with its name and unit, to drag or to type.
pub(crate) struct NumberField<'a> {
    name: &'a str,
    unit: &'a str,
    range: RangeInclusive<f32>,
    tip: &'a str,
    /// From the value to what is shown.
    scale: f32,
    decimals: usize,
    is_logarithmic: bool,
    /// A value past one end of the range comes in at the other.
    wraps: bool,
    /// Of a drag on a value that is not logarithmic, for each point.
    speed: f64,
}

impl<'a> NumberField<'a> {
    pub fn whole(name: &'a str, unit: &'a str, range: RangeInclusive<f32>, tip: &'a str) -> Self {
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
        Self { scale: 100.0, ..Self::whole(name, " %", range, tip) }
    }

    /// A length, with as much of the rail for small values as for large ones.
    pub fn length(name: &'a str, range: RangeInclusive<f32>, tip: &'a str) -> Self {
        Self { decimals: 1, is_logarithmic: true, ..Self::whole(name, " m", range, tip) }
    }

    pub fn factor(name: &'a str, range: RangeInclusive<f32>, tip: &'a str) -> Self {
        Self { decimals: 2, unit: "×", ..Self::length(name, range, tip) }
    }

    pub fn heading(name: &'a str, tip: &'a str) -> Self {
        Self { wraps: true, ..Self::whole(name, "°", 0.0..=360.0, tip) }
    }

    pub fn seconds(name: &'a str, range: RangeInclusive<f32>, tip: &'a str) -> Self {
        Self { decimals: 1, ..Self::whole(name, " s", range, tip) }
    }

    pub fn height(name: &'a str, tip: &'a str) -> Self {
        Self { decimals: 2, ..Self::whole(name, " m", -MAX_HEIGHT..=MAX_HEIGHT, tip) }
    }

    pub fn name(&self) -> &'a str {
        self.name
    }

    pub fn decimals(self, decimals: usize) -> Self {
        Self { decimals, ..self }
    }

    pub fn speed(self, speed: f64) -> Self {
        Self { speed, ..self }
    }

    /// The value alone. Returns whether it changed.
    pub fn field(&self, ui: &mut Ui, value: &mut f32) -> bool {
        let mut shown = f64::from(*value * self.scale);
        let speed = if self.is_logarithmic { shown.max(0.5) / 100.0 } else { self.speed };
        let (least, most) = (self.range.start() * self.scale, self.range.end() * self.scale);
        let field = DragValue::new(&mut shown)
            .range(if self.wraps { f32::MIN..=f32::MAX } else { least..=most })
            .clamp_existing_to_range(false)
            .fixed_decimals(self.decimals)
            .suffix(self.unit)
            .speed(speed)
            .update_while_editing(false);
        let changed =
            ui.add_sized([68.0, ROW], field).accessible_name(self.name).on_hover_text(self.tip).changed()
                && shown.is_finite();
        if changed {
            let shown = if self.wraps { shown.rem_euclid(most.into()) } else { shown };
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

    /// A checkbox, and the value while it is ticked.
    pub fn optional(&self, ui: &mut Ui, label: &str, value: &mut Option<f32>, initial: f32) -> bool {
        let row = ui.horizontal(|ui| {
            let switched = optional(ui, label, self.tip, value, initial);
            value.as_mut().is_some_and(|value| from_right(ui, |ui| self.field(ui, value))) || switched
        });
        row.inner
    }

    /// The name and the value.
    pub fn row(&self, ui: &mut Ui, value: &mut f32) -> bool {
        let row = ui.horizontal(|ui| {
            ui.label(self.name).on_hover_text(self.tip);
            from_right(ui, |ui| self.field(ui, value))
        });
        row.inner
    }

    /// The name and the value, over a rail.
    pub fn slider(&self, ui: &mut Ui, value: &mut f32) -> bool {
        let typed = self.row(ui, value);
        ui.add_space(-5.0);
        // A logarithm cannot reach zero, so a range that does is shifted.
        let shift = f32::from(*self.range.start() == 0.0);
        let along = |value: f32| if self.is_logarithmic { (value + shift).ln() } else { value };
        let ends = along(*self.range.start())..=along(*self.range.end());
        let mut share = egui::remap(along(*value), ends.clone(), 0.0..=1.0);
        let dragged = rail(ui, &format!("{} slider", self.name), ui.available_width(), &mut share, None)
            .on_hover_text(self.tip)
            .changed();
        if dragged {
            let (exact, steps) = (egui::lerp(ends, share), self.scale * 10_f32.powi(self.decimals as i32));
            *value = (if self.is_logarithmic { exact.exp() - shift } else { exact } * steps).round() / steps;
            *value = value.clamp(*self.range.start(), *self.range.end());
        }
        typed || dragged
    }
}
