//! Distant occlusion in one direction, computed on a coarse lattice and interpolated for the samples in between.

use std::iter::successors;

use glam::{IVec2, Vec2, Vec3};

use super::occluders::{COARSE_METRES, NEAR_METRES, NO_HEIGHT, OCCLUSION_RANGE_TILES, OccluderMap};
use super::receivers::LightReceivers;
use super::sun_ray::SunRay;
use super::visibility_bitmask::VisibilityBitmask;
use crate::bake::{BakeKey, SampleGrid};
use crate::world::{SampleRect, TILE_METRES};

const CELL: f32 = COARSE_METRES as f32;
/// Coarse terrain is used from this distance out to [`MAX_DISTANCE`].
const FINE_METRES: f32 = TILE_METRES as f32 - CELL;
const MAX_DISTANCE: f32 = OCCLUSION_RANGE_TILES as f32 * TILE_METRES as f32 - CELL;

/// At each lattice point, `x − y × height` is the slope to the dominant occluder, so it also serves a receiver above or
/// below the lattice. `z` is the fraction of the sky above that slope that floating terrain leaves visible.
pub(super) struct FarHorizon(SampleGrid<Vec3>);

impl FarHorizon {
    /// `trace` takes a lattice point's sample, the coarse sample north-east of it, and its height.
    fn of(receivers: &LightReceivers, trace: impl Fn(IVec2, IVec2, f32) -> Vec3) -> Self {
        let tile_rect = receivers.heights.rect;
        let stride = (CELL / receivers.step) as i32;
        let lattice = SampleRect { min: tile_rect.min / stride, max: tile_rect.max / stride };
        Self(SampleGrid::from_fn(lattice, |node| {
            trace(node * stride, node, receivers.heights.at(node * stride))
        }))
    }

    /// The slope measures how deep the sun lies behind an occluder.
    pub fn towards_sun(sun: SunRay, receivers: &LightReceivers, coarse: &OccluderMap) -> Self {
        let [max_height, _] = coarse.max_heights();
        let distances = successors(Some(FINE_METRES), |metres| Some(metres + CELL))
            .take_while(|&metres| metres <= MAX_DISTANCE);
        let steps = Vec::from_iter(
            distances.map(|metres| (metres, (sun.direction * metres / CELL).floor().as_ivec2())),
        );
        Self::of(receivers, |_, node, height| {
            let mut deepest = Vec3::new(-4.0 * sun.penumbra, 0.0, 1.0);
            let range = (max_height - height) / (sun.slope - 4.0 * sun.penumbra).max(1e-6);
            for &(metres, offset) in steps.iter().take_while(|step| step.0 < range) {
                let top = coarse.tops.at(node + offset);
                let bottom = coarse.bottoms.at(node + offset) - sun.slope * CELL;
                let under_top = Vec3::new(top / metres - sun.slope, 1.0 / metres, 1.0);
                let over_bottom = Vec3::new(sun.slope - bottom / metres, -1.0 / metres, 1.0);
                let depth = |line: Vec3| line.x - line.y * height;
                let nearer = if depth(under_top) < depth(over_bottom) { under_top } else { over_bottom };
                deepest = if depth(nearer) > depth(deepest) { nearer } else { deepest };
            }
            deepest
        })
    }

    /// The slope is that of the horizon.
    pub fn towards_sky(
        direction: Vec2,
        receivers: &LightReceivers,
        terrain: &OccluderMap,
        coarse: &OccluderMap,
    ) -> Self {
        const GROWTH: f32 = 1.15;
        let distances = successors(Some(NEAR_METRES as f32 * GROWTH), |metres| Some(metres * GROWTH));
        let step = |metres: f32| {
            if metres < FINE_METRES {
                (metres, true, (direction * metres / receivers.step).round().as_ivec2())
            } else {
                (metres, false, (direction * metres / CELL).floor().as_ivec2())
            }
        };
        let steps = Vec::from_iter(distances.take_while(|&metres| metres <= MAX_DISTANCE).map(step));
        Self::of(receivers, |sample, node, height| {
            let mut horizon = 0.0;
            let mut line = Vec2::ZERO;
            let mut hidden = VisibilityBitmask::default();
            for &(metres, is_fine, offset) in &steps {
                let (occluders, at) =
                    if is_fine { (terrain, sample + offset) } else { (coarse, node + offset) };
                // Inverted, terrain without an underside is an endless wall, which could not be interpolated.
                let top = occluders.tops.at(at).min(height - NO_HEIGHT / 100.0);
                if top - height <= horizon * metres {
                    continue;
                }
                let bottom = occluders.bottoms.at(at);
                if bottom > height {
                    hidden.occlude(
                        (bottom - height) / (metres * GROWTH.sqrt()),
                        (top - height) * GROWTH.sqrt() / metres,
                    );
                } else {
                    horizon = (top - height) / metres;
                    line = Vec2::new(top, 1.0) / metres;
                }
            }
            line.extend(hidden.visible_fraction_above(horizon))
        })
    }

    pub fn hash_into(&self, key: &mut BakeKey) {
        key.add(&self.0.values);
    }

    /// Writes the slope and the visible fraction for each receiver of a row. `y` counts from the tile's south edge.
    pub fn interpolate_row(&self, y: usize, heights: &[f32], slopes: &mut [f32], fractions: &mut [f32]) {
        let width = self.0.width();
        let nodes = &self.0.values;
        let stride = (heights.len() - 1) / (width - 1);
        // This form returns `first` exactly at 0, so that the neighbouring tile gets the same value.
        let lerp = |first: Vec3, second: Vec3, along: usize| {
            first + (second - first) * (along as f32 / stride as f32)
        };
        let (south, north) = (y / stride, (y / stride + 1).min(width - 1));
        let column = |x: usize| lerp(nodes[south * width + x], nodes[north * width + x], y % stride);
        let parts = heights.chunks(stride).zip(slopes.chunks_mut(stride).zip(fractions.chunks_mut(stride)));
        for (x, (heights, (slopes, fractions))) in parts.enumerate() {
            let (west, east) = (column(x), column((x + 1).min(width - 1)));
            for (along, (height, (slope, fraction))) in
                heights.iter().zip(slopes.iter_mut().zip(fractions)).enumerate()
            {
                let here = lerp(west, east, along);
                *slope = here.x - here.y * height;
                *fraction = here.z;
            }
        }
    }
}
