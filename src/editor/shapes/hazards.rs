//! The rotor and the vent. They are ordinary shapes and keys, so their settings are read back from those.

use std::f64::consts::TAU;

use glam::DVec2;

use super::{reshape, selecting, transform};
use crate::editor::ToolContext;
use crate::lava::{CONTROL_POINT_COUNT, Ease, Kind, Outline, PlacedShape, Shape, SymmetryCopy};

/// A longer blade would be a needle, since its control points are evenly spaced in angle.
const MAX_BLADE_ASPECT: f64 = 12.0;
/// The shares of an eruption in which it wells up and drains away.
const RISE_SHARE: f32 = 0.15;
const DRAIN_SHARE: f32 = 0.25;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct RotorSettings {
    pub blades: u8,
    pub width: f32,
    /// The radius of the safe ground in its middle.
    pub hub: f32,
    /// The seconds for one turn.
    pub period: f32,
    pub is_clockwise: bool,
    pub warning: f32,
}

pub(crate) struct VentSettings {
    pub period: f32,
    /// How long an eruption lasts.
    pub seconds: f32,
    pub warning: f32,
}

/// A capsule that lies east to west, with its tips `half_length` from its centre.
fn blade(centre: DVec2, half_length: f64, half_width: f64) -> Shape {
    let count = *CONTROL_POINT_COUNT.end();
    let straight = half_length - half_width;
    let radius = |point: usize| {
        let DVec2 { x: along, y: across } = DVec2::from_angle(TAU * point as f64 / count as f64).abs();
        if half_width * along <= straight * across {
            half_width / across
        } else {
            straight * along + (half_width.powi(2) - (straight * across).powi(2)).max(0.0).sqrt()
        }
    };
    let mut radii = Vec::from_iter((0..count).map(radius));
    let mut shape = Shape::new(Kind::Puddle, centre.x, centre.y, 1.0);
    // Smoothing pulls the tips in, so their control points go out until the outline reaches.
    for _ in 0..6 {
        shape.set_control_radii(&radii);
        let shortfall = half_length - Outline::of(&shape, 0.0).outer_radius;
        radii[0] += shortfall;
        radii[count / 2] += shortfall;
    }
    shape
}

impl RotorSettings {
    pub fn shapes(&self, centre: DVec2, tip: DVec2) -> Vec<Shape> {
        let radius = tip.length();
        let hub = f64::from(self.hub).min(radius / 2.0);
        let half_length = (radius - hub) / 2.0;
        let half_width = (f64::from(self.width) / 2.0).clamp(half_length / MAX_BLADE_ASPECT, half_length);
        let first = blade(centre + DVec2::X * (hub + half_length), half_length, half_width)
            .with_pivot(centre.x, centre.y)
            .with_turn_key(0.0, 0.0, Ease::Linear)
            .with_turn_key(self.period, if self.is_clockwise { -360.0 } else { 360.0 }, Ease::Linear)
            .repeating_every(self.period)
            .with_warning(self.warning);
        let turns = |index: u8| tip.to_angle() / TAU + f64::from(index) / f64::from(self.blades);
        (0..self.blades)
            .map(|index| SymmetryCopy::from_rotation(centre, turns(index)).transform_shape(&first))
            .collect()
    }
}

impl VentSettings {
    /// When it begins, is full, starts to drain and is gone. It erupts at the end of its cycle, so a round starts safe.
    pub fn key_times(&self) -> [f32; 4] {
        let seconds = self.seconds.min(self.period);
        [1.0, 1.0 - RISE_SHARE, DRAIN_SHARE, 0.0]
            .map(|left| ((self.period - left * seconds) * 100.0).round() / 100.0)
    }

    pub fn shape(&self, centre: DVec2, radius: f64, seed: u64, cx: &ToolContext) -> Shape {
        let mut shape = Shape::new(Kind::Puddle, centre.x, centre.y, radius).roughened(12, 0.12, seed);
        if let Some(symmetry) = cx.symmetry() {
            symmetry.symmetrise_if_centred(&mut shape);
        }
        shape.set_shore_radius(radius);
        let keys = self.key_times().into_iter().zip([
            (0.0, Ease::Out),
            (1.0, Ease::Linear),
            (1.0, Ease::In),
            (0.0, Ease::Linear),
        ]);
        keys.fold(shape, |shape, (seconds, (scale, ease))| shape.with_scale_key(seconds, scale, ease))
            .repeating_every(self.period)
            .with_warning(self.warning)
    }
}

/// The settings of a blade's rotor, taken to have so many blades, with its centre and the offset to this blade's tip.
fn rotor_of(blade: &Shape, blades: usize) -> Option<(RotorSettings, DVec2, DVec2)> {
    let (centre, period) = blade.pivot.zip(blade.repeat)?;
    let [first, last] = blade.turn.0[..] else { return None };
    let outline = Outline::of(blade, 0.0);
    let arm = blade.centre - centre;
    let to_tenths = |metres: f64| (metres.max(0.0) * 10.0).round() / 10.0;
    let settings = RotorSettings {
        blades: blades.try_into().ok()?,
        width: to_tenths(2.0 * outline.inner_radius) as f32,
        hub: to_tenths(arm.length() - outline.outer_radius) as f32,
        period,
        is_clockwise: last.1 < first.1,
        warning: blade.warning.unwrap_or(0.0),
    };
    let tip = arm.try_normalize()? * to_tenths(arm.length() + outline.outer_radius);
    (blade.radii.len() == *CONTROL_POINT_COUNT.end()).then_some((settings, centre, tip))
}

/// The pivot of a rotor that has one blade, which is measured from there like any other.
pub(super) fn pivot_of_single_blade(shapes: &[&PlacedShape], seconds: f64) -> Option<DVec2> {
    let [only] = shapes else { return None };
    rotor_of(&only.shape, 1).and(transform::own_pivot(&only.shape, seconds))
}

/// The settings of the selection, if it is one rotor.
pub(crate) fn selected_rotor(cx: &ToolContext) -> Option<RotorSettings> {
    let [row] = &selecting::selected_rows(cx)[..] else { return None };
    let (settings, centre, _) = rotor_of(&row[0].shape, row.len())?;
    row.iter()
        .all(|placed| rotor_of(&placed.shape, 1).is_some_and(|rotor| rotor.1 == centre))
        .then_some(settings)
}

/// Shows the selected rotor with another width, hub or direction.
pub(crate) fn reshape_rotor(
    cx: &mut ToolContext,
    RotorSettings { width, hub, is_clockwise, .. }: RotorSettings,
) {
    reshape::preview(cx, |blade| {
        let Some((old, centre, tip)) = rotor_of(blade, 1) else { return };
        if (width, hub) != (old.width, old.hub) {
            *blade = blade.with_outline_of(&RotorSettings { width, hub, ..old }.shapes(centre, tip)[0]);
        }
        if is_clockwise != old.is_clockwise {
            blade.turn.0.iter_mut().for_each(|key| key.1 = 0.0 - key.1);
        }
    });
}

/// Replaces the selected rotor and its copies by ones with so many blades like its first.
pub(crate) fn set_blades(cx: &mut ToolContext, blades: u8) {
    let Some(&first) = reshape::editable(cx).first() else { return };
    let Some(centre) = first.shape.pivot else { return };
    let turned = |index: u8| Shape {
        shift: first.shape.shift.clone(),
        ..SymmetryCopy::from_rotation(centre, f64::from(index) / f64::from(blades))
            .transform_shape(&first.shape)
    };
    let shapes = Vec::from_iter((0..blades).map(turned));
    let old = reshape::editable_with_copies(cx);
    let has_copies = old.len() > reshape::editable(cx).len();
    let copies = reshape::copies_of(cx, &shapes).into_iter().take(if has_copies { usize::MAX } else { 1 });
    let added = Vec::from_iter(copies.map(|copy| reshape::add_edit(first.name(), copy)));
    reshape::replace_and_select(cx, &old, added, blades.into());
}

/// How long a vent's eruption lasts, or `None` for any other shape.
pub(crate) fn eruption_seconds(shape: &Shape) -> Option<f32> {
    let [first, _, .., last] = shape.scale.0[..] else { return None };
    (shape.repeat.is_some() && first.1 == 0.0 && last.1 == 0.0).then_some(last.0 - first.0)
}

/// Stretches an eruption. It ends when it did, if there is room before that.
pub(crate) fn set_eruption_seconds(shape: &mut Shape, seconds: f32) {
    let (Some(old), Some(&last)) = (eruption_seconds(shape), shape.scale.0.last()) else { return };
    for key in &mut shape.scale.0 {
        key.0 = ((last.0.max(seconds) - (last.0 - key.0) * seconds / old) * 1000.0).round() / 1000.0;
    }
}
