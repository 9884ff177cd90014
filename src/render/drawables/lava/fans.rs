//! The lava shapes near the active region at one moment, and their triangle fans.

use std::sync::Arc;

use glam::{DVec2, Vec4};

use crate::lava::{Area, Kind, Outline, PlacedShape, ShapePose};
use crate::render::Scene;
use crate::render::gpu::vertex_formats::WedgeInstance;
use crate::view::{ActiveRegion, Bounds};

/// Must match `MAX_SHORE_DISTANCE` in `shaders/common/frame.wgsl`.
pub(crate) const MAX_SHORE_DISTANCE: f64 = 16.0;
/// An arena that has shrunk to nothing still needs directions for its wedges.
const MIN_EXTENT: f64 = 1e-3;
/// The speed of a front is measured over this many seconds.
const MOMENT: f64 = 0.05;
/// A rising pool counts as advancing over ground of this gradient.
const SHORE_GRADIENT: f64 = 0.15;

pub(crate) struct LavaFan {
    pub kind: Kind,
    pub pose: ShapePose,
    /// How far from its centre the fan covers the active region.
    pub radius: f64,
    reach: Option<f64>,
    outline: Arc<Outline>,
    /// The index of its look.
    look: usize,
    shift: DVec2,
    /// Its pose and outline a moment later.
    next: (ShapePose, Arc<Outline>),
}

impl PartialEq for LavaFan {
    fn eq(&self, other: &Self) -> bool {
        (self.kind, self.pose, self.radius, self.reach) == (other.kind, other.pose, other.radius, other.reach)
            && (self.look, self.shift, self.next.0) == (other.look, other.shift, other.next.0)
            && [(&self.outline, &other.outline), (&self.next.1, &other.next.1)]
                .iter()
                .all(|(one, other)| Arc::ptr_eq(one, other) || one == other)
    }
}

/// The fans are in the same order as their shapes.
#[derive(PartialEq)]
pub(crate) struct LavaFans {
    pub list: Vec<LavaFan>,
    pub region: ActiveRegion,
}

impl LavaFans {
    pub fn of(scene: &Scene) -> Self {
        let region = scene.resident.region;
        let seconds = scene.arena_seconds;
        let region_radius = region.centre().distance(region.south_west());
        let fan = |placed: &PlacedShape| {
            let kind = placed.shape.kind;
            let reach = placed.shape.reach;
            let pose = placed.shape.pose(seconds);
            let outline = placed.outline(seconds);
            let extent = if kind == Kind::Arena {
                reach.unwrap_or(f64::MAX)
            } else {
                outline.outer_radius * pose.scale
            };
            let from_region = pose.centre.distance(region.centre());
            let is_near = extent > 0.0 && from_region - region_radius - MAX_SHORE_DISTANCE < extent;
            is_near.then(|| LavaFan {
                kind,
                pose,
                reach,
                outline,
                look: scene.contents.look_index(placed.shape.look),
                shift: pose.centre - placed.shape.centre,
                next: (placed.shape.pose(seconds + MOMENT), placed.outline(seconds + MOMENT)),
                radius: extent.min(from_region + region_radius),
            })
        };
        let is_shown = |placed: &&PlacedShape| {
            placed.shape.exists_at(seconds) && !(scene.skip_hidden_shapes && placed.label.hidden)
        };
        Self { list: scene.contents.lava.iter().filter(is_shown).filter_map(fan).collect(), region }
    }

    /// The look and the bounds of each fan that has lava.
    pub fn bounds(&self, terrain: Bounds) -> impl Iterator<Item = (usize, Bounds)> {
        self.list.iter().filter(|fan| fan.kind != Kind::Clearing).map(move |fan| {
            let (low, high) = fan
                .pose
                .level
                .map_or((terrain.min.z, terrain.max.z), |level| (level.min(terrain.min.z), level));
            let Area { min, max } = fan.area();
            (fan.look, Bounds { min: min.extend(low), max: max.extend(high) })
        })
    }
}

impl LavaFan {
    pub fn area(&self) -> Area {
        Area::from_points([self.pose.centre]).expanded(self.radius)
    }

    /// Adds the fewest wedges that stay within `tolerance` of the outline. They extend `margin` past what the fan
    /// covers.
    pub fn add_wedges(
        &self,
        tolerance: f64,
        margin: f64,
        region: ActiveRegion,
        wedges: &mut Vec<WedgeInstance>,
    ) {
        let scale = self.pose.scale.max(MIN_EXTENT / self.outline.outer_radius.max(MIN_EXTENT));
        let points: Vec<DVec2> =
            self.outline.simplified(tolerance / scale).map(|point| point * scale).collect();
        let count = points.len();
        let after = |index: usize| if index + 1 == count { 0 } else { index + 1 };
        let tangent = |index: usize| {
            (points[after(index)] - points[index.checked_sub(1).unwrap_or(count - 1)]).normalize_or_zero()
        };
        let depths: Vec<f64> = (0..count).map(|index| points[index].perp_dot(tangent(index))).collect();
        let mean_depth = depths.iter().sum::<f64>() / count as f64;

        // The far edge of a wedge is a chord, which falls short of the arc between its corners.
        let cosine = |index: usize| {
            points[index].dot(points[after(index)])
                / (points[index].length_squared() * points[after(index)].length_squared()).sqrt()
        };
        let stretch = (2.0 / (1.0 + (0..count).map(cosine).fold(1.0, f64::min).max(0.0))).sqrt();
        let beyond =
            if self.kind == Kind::Arena { (self.radius + margin) * stretch } else { margin * stretch };
        let centre = self.pose.centre - region.south_west();
        let centre_and_lengths =
            [centre.x, centre.y, beyond, self.reach.unwrap_or(f32::MAX.into())].map(|metres| metres as f32);
        let (next_pose, next_outline) = &self.next;
        let rise = next_pose.level.zip(self.pose.level).map_or(0.0, |(next, now)| next - now).max(0.0);
        let stride = self.outline.stride(tolerance / scale);
        let advance = |index: usize| {
            let moved = next_pose.centre - self.pose.centre
                + next_outline.points[index * stride] * next_pose.scale
                - points[index];
            let outwards = moved.perp_dot(tangent(index)) * if self.kind == Kind::Arena { -1.0 } else { 1.0 };
            ((outwards + rise / SHORE_GRADIENT) / MOMENT) as f32
        };
        wedges.extend((0..count).map(|index| {
            WedgeInstance {
                centre_and_lengths,
                rim: Vec4::from((points[index].as_vec2(), points[after(index)].as_vec2())).to_array(),
                depths_and_level: [
                    depths[index],
                    depths[after(index)],
                    mean_depth,
                    self.pose.level.unwrap_or(0.0),
                ]
                .map(|metres| metres as f32),
                kind_and_look: [self.kind as u32, self.look as u32],
                shift_and_advance: [
                    self.shift.x as f32,
                    self.shift.y as f32,
                    advance(index),
                    advance(after(index)),
                ],
            }
        }));
    }
}
