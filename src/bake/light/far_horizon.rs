//! What lies far off in one direction, found from a coarse lattice of places and interpolated between them.

use std::iter::successors;

use glam::{IVec2, Vec2, Vec3};

use super::occluders::{NO_HEIGHT, OccluderMap};
use super::sky::{self, VisibilityBitmask};
use super::sun::SunRay;
use super::{LightReceivers, OCCLUSION_RANGE_TILES};
use crate::bake::{BakeKey, SampleGrid};
use crate::world::{SampleRect, TILE_METRES};

/// Between the lattice's places, and between the samples of far land.
pub(super) const COARSE_METRES: f64 = 8.0;
const CELL: f32 = COARSE_METRES as f32;
/// The coarse land takes over from here, and ends there.
const FINE_METRES: f32 = TILE_METRES as f32 - CELL;
const MAX_DISTANCE: f32 = OCCLUSION_RANGE_TILES as f32 * TILE_METRES as f32 - CELL;

/// At each place, `x − y × height` is the slope of what matters, which serves for a receiver that is higher or lower
/// than the lattice; `z` is the share of the sky above that slope which nothing floating hides.
pub(super) struct FarHorizon(SampleGrid<Vec3>);

impl FarHorizon {
    /// `look` takes a place's sample, the coarse sample north-east of it, and its height.
    fn of(receivers: &LightReceivers, look: impl Fn(IVec2, IVec2, f32) -> Vec3) -> Self {
        let (own, stride) = (receivers.heights.rect, (CELL / receivers.step) as i32);
        let lattice = SampleRect { min: own.min / stride, max: own.max / stride };
        Self(SampleGrid::from_fn(lattice, |node| {
            look(node * stride, node, receivers.heights.at(node * stride))
        }))
    }

    /// The slope is how deep the sun lies behind something.
    pub fn towards_sun(beam: SunRay, receivers: &LightReceivers, skyline: &OccluderMap) -> Self {
        let [highest, _] = skyline.max_heights();
        let distances = successors(Some(FINE_METRES), |metres| Some(metres + CELL))
            .take_while(|&metres| metres <= MAX_DISTANCE);
        let steps = Vec::from_iter(
            distances.map(|metres| (metres, (beam.direction * metres / CELL).floor().as_ivec2())),
        );
        Self::of(receivers, |_, node, height| {
            let mut deepest = Vec3::new(-4.0 * beam.penumbra, 0.0, 1.0);
            let reach = (highest - height) / (beam.slope - 4.0 * beam.penumbra).max(1e-6);
            for &(metres, offset) in steps.iter().take_while(|step| step.0 < reach) {
                let (top, bottom) =
                    (skyline.tops.at(node + offset), skyline.bottoms.at(node + offset) - beam.slope * CELL);
                let under_top = Vec3::new(top / metres - beam.slope, 1.0 / metres, 1.0);
                let over_bottom = Vec3::new(beam.slope - bottom / metres, -1.0 / metres, 1.0);
                let depth = |line: Vec3| line.x - line.y * height;
                let nearer = if depth(under_top) < depth(over_bottom) { under_top } else { over_bottom };
                deepest = if depth(nearer) > depth(deepest) { nearer } else { deepest };
            }
            deepest
        })
    }

    /// The slope is the horizon's.
    pub fn towards_sky(
        way: Vec2,
        receivers: &LightReceivers,
        land: &OccluderMap,
        skyline: &OccluderMap,
    ) -> Self {
        const GROWTH: f32 = 1.15;
        let distances = successors(Some(sky::NEAR_METRES as f32 * GROWTH), |metres| Some(metres * GROWTH));
        let step = |metres: f32| match metres < FINE_METRES {
            true => (metres, true, (way * metres / receivers.step).round().as_ivec2()),
            false => (metres, false, (way * metres / CELL).floor().as_ivec2()),
        };
        let steps = Vec::from_iter(distances.take_while(|&metres| metres <= MAX_DISTANCE).map(step));
        Self::of(receivers, |sample, node, height| {
            let (mut horizon, mut line, mut hidden) = (0.0, Vec2::ZERO, VisibilityBitmask::default());
            for &(metres, is_fine, offset) in &steps {
                let (layer, at) = if is_fine { (land, sample + offset) } else { (skyline, node + offset) };
                // Upside down, land without an underside is a wall of no end, which could not be interpolated.
                let top = layer.tops.at(at).min(height - NO_HEIGHT / 100.0);
                if top - height <= horizon * metres {
                    continue;
                }
                let bottom = layer.bottoms.at(at);
                if bottom > height {
                    hidden.occlude(
                        (bottom - height) / (metres * GROWTH.sqrt()),
                        (top - height) * GROWTH.sqrt() / metres,
                    );
                } else {
                    (horizon, line) = ((top - height) / metres, Vec2::new(top, 1.0) / metres);
                }
            }
            line.extend(hidden.visible_fraction_above(horizon))
        })
    }

    pub fn hash_into(&self, key: &mut BakeKey) {
        key.add(&self.0.values);
    }

    /// The slope and the open share for each of a row's receivers. The row counts from the tile's south edge.
    pub fn interpolate_row(&self, y: usize, heights: &[f32], slopes: &mut [f32], shares: &mut [f32]) {
        let (width, nodes) = (self.0.width(), &self.0.values);
        let stride = (heights.len() - 1) / (width - 1);
        // Written so that a share of 0 gives the first exactly, as the tile beside it has it.
        let mixed = |first: Vec3, second: Vec3, along: usize| {
            first + (second - first) * (along as f32 / stride as f32)
        };
        let (south, north) = (y / stride, (y / stride + 1).min(width - 1));
        let column = |x: usize| mixed(nodes[south * width + x], nodes[north * width + x], y % stride);
        let parts = heights.chunks(stride).zip(slopes.chunks_mut(stride).zip(shares.chunks_mut(stride)));
        for (x, (heights, (slopes, shares))) in parts.enumerate() {
            let (west, east) = (column(x), column((x + 1).min(width - 1)));
            for (along, (height, (slope, share))) in
                heights.iter().zip(slopes.iter_mut().zip(shares)).enumerate()
            {
                let here = mixed(west, east, along);
                (*slope, *share) = (here.x - here.y * height, here.z);
            }
        }
    }
}
