//! The Hazard tool, which drags out lava that repeats for ever: a rotor, or a vent that erupts.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};
use lucide_icons::Icon;

use super::framework::{ToolInfo, ToolMode};
use super::lava::dragged_radius;
use super::shared::DragThreshold;
use super::{CANCEL, Drag, Hint, Tool, hints};
use crate::edit::Edit;
use crate::editor::commands::ToolAction;
use crate::editor::shapes::{self, reshape};
use crate::editor::viewport::{Overlay, to_millimetres};
use crate::editor::{Command, ToolContext, markers, to_tick};
use crate::lava::{CONTROL_POINT_COUNT, Ease, Kind, Outline, Shape, SymmetryCopy};

pub(super) const INFO: ToolInfo = ToolInfo {
    search_words: "rotor vent geyser eruption spinning periodic repeat trap",
    lesson: "Choose Rotor or Vent on the right, and drag out from its centre. Play the timeline to watch it.",
    edits_shapes: true,
    ..ToolInfo::new("Hazard", Icon::Fan, ToolMode::Lava, "Drags out a rotor, or a vent that erupts.")
};

/// A longer blade would be a needle, since its control points are evenly spaced in angle.
const MAX_BLADE_ASPECT: f64 = 12.0;
/// The shares of an eruption in which it wells up and drains away.
const RISE_SHARE: f32 = 0.15;
const DRAIN_SHARE: f32 = 0.25;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum HazardKind {
    Rotor,
    Vent,
}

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

pub(crate) struct HazardTool {
    pub kind: HazardKind,
    pub rotor: RotorSettings,
    pub vent: VentSettings,
}

impl Default for HazardTool {
    fn default() -> Self {
        Self {
            kind: HazardKind::Rotor,
            rotor: RotorSettings {
                blades: 3,
                width: 2.0,
                hub: 0.0,
                period: 20.0,
                is_clockwise: true,
                warning: 1.0,
            },
            vent: VentSettings { period: 20.0, seconds: 5.0, warning: 3.0 },
        }
    }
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
    fn shapes(&self, centre: DVec2, tip: DVec2) -> Vec<Shape> {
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
    fn key_times(&self) -> [f32; 4] {
        let seconds = self.seconds.min(self.period);
        [1.0, 1.0 - RISE_SHARE, DRAIN_SHARE, 0.0]
            .map(|left| ((self.period - left * seconds) * 100.0).round() / 100.0)
    }

    fn shape(&self, centre: DVec2, radius: f64, seed: u64, cx: &ToolContext) -> Shape {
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

impl Tool for HazardTool {
    fn hints(&self, _cx: &ToolContext) -> Vec<Hint> {
        hints(&[("Drag", if self.kind == HazardKind::Rotor { "draw a rotor" } else { "draw a vent" })])
    }

    fn press(&mut self, cx: &mut ToolContext) -> Option<Box<dyn Drag<Self>>> {
        let centre = cx.snapped(cx.view.hover?, false).map(to_millimetres);
        let radius = if self.kind == HazardKind::Rotor { 12.0 } else { 3.0 };
        Some(Box::new(HazardDrag {
            centre,
            tip: DVec2::X * radius,
            seed: cx.fresh_seed(),
            threshold: DragThreshold::new(cx),
        }))
    }

    fn command(&self, command: Command, cx: &ToolContext) -> Option<ToolAction<Self>> {
        markers::or_shape_command(command, cx)
    }

    fn overlay(&self, cx: &ToolContext, overlay: &mut Overlay) {
        shapes::draw(cx, false, None, overlay);
    }

    fn selection_bounds(&self, cx: &ToolContext) -> Option<(DVec3, f64)> {
        shapes::bounds(cx)
    }
}

struct HazardDrag {
    centre: DVec3,
    /// From the centre to the rim.
    tip: DVec2,
    seed: u64,
    threshold: DragThreshold,
}

impl HazardDrag {
    /// The edits that add it with its symmetry copies, and the number of its own shapes.
    fn edits(&self, tool: &HazardTool, cx: &ToolContext) -> (Vec<Edit>, usize) {
        let centre = self.centre.truncate();
        let (name, mut shapes) = match tool.kind {
            HazardKind::Rotor => ("Rotor", tool.rotor.shapes(centre, self.tip)),
            HazardKind::Vent => ("Vent", vec![tool.vent.shape(centre, self.tip.length(), self.seed, cx)]),
        };
        shapes.iter_mut().for_each(|shape| shape.look = cx.map.look_id());
        (reshape::add_with_copies(cx, name, &shapes), shapes.len())
    }
}

impl Drag<HazardTool> for HazardDrag {
    fn update(&mut self, tool: &mut HazardTool, cx: &mut ToolContext) {
        if self.threshold.update(cx)
            && let Some(rim) =
                cx.view.hover.or_else(|| cx.view.pointer_ray()?.intersect_height(self.centre.z))
        {
            let degrees = cx.snap.angle((rim - self.centre).truncate().to_angle().to_degrees() as f32);
            self.tip = DVec2::from_angle(f64::from(degrees).to_radians())
                * dragged_radius(self.centre.truncate(), rim, cx);
            cx.map.preview(Edit::together(self.edits(tool, cx).0));
        }
    }

    fn finish(self: Box<Self>, tool: &mut HazardTool, cx: &mut ToolContext) {
        let (edits, count) = self.edits(tool, cx);
        reshape::add_and_select(cx, edits, count);
        // A vent is nothing to look at between eruptions.
        if shapes::selected(cx).iter().any(|placed| placed.shape.is_dormant(cx.timeline.seconds))
            && !cx.timeline.is_playing
        {
            let [_, full, draining, _] = tool.vent.key_times();
            cx.timeline.seconds = to_tick(full.midpoint(draining).into());
        }
    }

    fn hints(&self, _tool: &HazardTool, _cx: &ToolContext) -> Vec<Hint> {
        hints(&[("Release", &format!("add, {:.1} m in radius", self.tip.length())), CANCEL])
    }
}
