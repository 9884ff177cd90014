//! Islands and chasms. Both move the underside: land ends where it rises through the ground, and overhangs where it
//! falls away from there.

use std::sync::Arc;

use glam::{DVec2, FloatExt};

use super::Generation;
use crate::edit::Transaction;
use crate::edit::kernels::fractal_noise::{ridged_fbm, signed_fbm, worley_noise};
use crate::edit::kernels::weight_planes::WeightPlanes;
use crate::edit::stack::EntryPatch;
use crate::error::Result;
use crate::math::interpolate::smoothstep;
use crate::world::{Form, Ground, MapFloor, MaterialKey, Sheet, coat, round_height};

/// A chasm's wall reaches the floor this many metres back from its rim.
const WALL_RUN: f32 = 44.0;
/// The maximum distance of a rim from its outline.
const RIM_NOISE_METRES: f32 = 5.0;
/// The underside keeps rising for this many metres beyond a rim, so that coarse levels of detail find the same rim.
const APRON: f32 = 48.0;
/// An outline's corners are rounded from this many metres along its sides.
pub(super) const CORNER_ROUNDING: f64 = 22.0;
const RIM_STEEPNESS: f32 = 2.5;

pub(super) struct IslandShape {
    pub depth: f32,
    /// The height of its top, unless that is the ground's.
    pub height: Option<f32>,
    pub seed: u64,
}

/// Both sheets' heights at one sample.
#[derive(Clone, Copy, PartialEq)]
struct LandColumn {
    top: f32,
    bottom: f32,
}

impl LandColumn {
    fn thickness(self) -> f32 {
        self.top - self.bottom
    }
}

/// Noise to add to a distance from the outline, which makes the rim ragged.
fn rim_noise(position: DVec2, seed: u64, amplitude: f32) -> f32 {
    amplitude * signed_fbm(position / f64::from(4.0 * amplitude), seed, 4)
}

/// Undercuts a column that lies `setback` metres behind a rim. A negative `setback` is beyond the rim, where the land
/// is removed.
fn undercut(column: LandColumn, setback: f32, position: DVec2, floor: f32, seed: u64) -> LandColumn {
    if setback >= WALL_RUN {
        return column;
    }
    let top = column.top - 1.2 * smoothstep(5.0, -1.0, setback);
    if setback <= 0.0 {
        return LandColumn { top, bottom: column.bottom.max(top - RIM_STEEPNESS * setback.max(-APRON)) };
    }
    // Buttresses stand out from the wall, and ledges break it.
    let buttresses =
        1.0 - 0.75 * worley_noise(position / 21.0, seed) - 0.3 * worley_noise(position / 7.0, !seed);
    let down =
        (setback / WALL_RUN * (1.0 + buttresses * smoothstep(WALL_RUN, 0.5 * WALL_RUN, setback))).min(1.0);
    let drop =
        (top - floor).max(4.0 * WALL_RUN) * down * (0.35 + 0.65 * down) + RIM_STEEPNESS * setback.min(1.0);
    LandColumn { top, bottom: column.bottom.max(top - add_strata(drop, 17.0, position, seed)) }
}

/// Terraces a depth into rock strata about `spacing` metres apart.
fn add_strata(depth: f32, spacing: f32, position: DVec2, seed: u64) -> f32 {
    let strata =
        depth / spacing + 0.6 * signed_fbm(position / 60.0, seed ^ 5, 2) * smoothstep(0.0, spacing, depth);
    let fraction = strata - strata.floor();
    depth
        + 0.6 * spacing * (smoothstep(0.0, 0.6, fraction) - fraction) * smoothstep(0.0, 0.3 * spacing, depth)
}

pub(super) fn generate_chasm(
    generation: &Generation,
    below: Ground,
    transaction: &mut Transaction,
) -> Result<()> {
    let seed = generation.landform.seed;
    let floor = generation.grid.floor.height();
    let amplitude = RIM_NOISE_METRES.min(generation.outline.oriented.largest_inscribed_circle().1 / 3.0);
    reshape_columns(generation, below, transaction, |column, position, distance| {
        undercut(column, rim_noise(position, seed, amplitude) - distance, position, floor, seed)
    })
}

pub(super) fn generate_island(
    generation: &Generation,
    island: IslandShape,
    gap: Option<f32>,
    below: Ground,
    transaction: &mut Transaction,
) -> Result<()> {
    let mut is_grounded = false;
    for position in generation.outline.perimeter_points(4.0) {
        is_grounded |= below.column(position)?.bottom.is_none();
    }
    let gap = gap.unwrap_or(if is_grounded { Form::DEFAULT_GAP } else { 0.0 });
    let floor = below.grid.floor;
    let seed = island.seed;
    let inradius = generation.outline.oriented.largest_inscribed_circle().1;
    let amplitude = RIM_NOISE_METRES.min(inradius / 5.0);
    reshape_columns(generation, below, transaction, |mut column, position, distance| {
        let inside = distance + rim_noise(position, seed, amplitude);
        if gap > 0.0 {
            let setback = rim_noise(position, !seed, RIM_NOISE_METRES.min(gap / 4.0)) - distance - gap;
            column = undercut(column, setback, position, floor.height(), seed);
        }
        island.add_to_column(column, inside, inradius, position, floor)
    })
}

impl IslandShape {
    fn add_to_column(
        &self,
        column: LandColumn,
        inside: f32,
        inradius: f32,
        position: DVec2,
        floor: MapFloor,
    ) -> LandColumn {
        let nearness = smoothstep(-APRON, -APRON / 3.0, inside);
        if nearness == 0.0 {
            return column;
        }
        let thickness =
            if inside > 0.0 { self.thickness(inside, inradius, position) } else { RIM_STEEPNESS * inside };
        if column.thickness() > 0.0 {
            return LandColumn {
                bottom: column.bottom.min(if thickness > 0.0 { column.top - thickness } else { f32::MAX }),
                ..column
            };
        }
        // Add a gentle swell where the ground has never been sculpted, or the top would be a flat plane.
        let swell = if floor == MapFloor::Sky || self.height.is_some() {
            0.045 * inradius.min(120.0) * (1.0 + 1.3 * signed_fbm(position / 45.0, self.seed, 3))
        } else {
            0.0
        };
        let dome = 1.2 * smoothstep(-1.0, 5.0, inside) + swell * smoothstep(0.0, 0.6 * inradius, inside);
        let top = self.height.map_or(column.top, |height| column.top.lerp(height - 1.2, nearness)) + dome;
        LandColumn { top, bottom: top - column.thickness().lerp(thickness, nearness) }
    }

    /// The island's thickness at a position: a cliff under the rim, then a keel hung with spires.
    fn thickness(&self, inside: f32, inradius: f32, position: DVec2) -> f32 {
        let inward = (inside / inradius).min(1.0);
        let scaled = position / f64::from(inradius.min(150.0));
        let warped = scaled
            + 0.07
                * DVec2::from([1, 2].map(|which| f64::from(signed_fbm(scaled * 5.0, self.seed ^ which, 2))));
        let spire = |cells_per_radius: f64, which: u64| {
            (1.0 - 1.15 * worley_noise(warped * cells_per_radius, self.seed ^ which)).max(0.0)
        };
        let crags = 0.42 * spire(1.9, 3)
            + 0.2 * spire(4.7, 4)
            + 0.09 * spire(11.0, 6)
            + 0.08 * ridged_fbm(scaled * 6.0, self.seed, 3);
        let keel = 0.12 * (smoothstep(-0.05, 0.05, inward) - 0.5) + inward * (0.42 + 0.26 * inward);
        add_strata(
            self.depth * (keel + crags * smoothstep(0.0, 0.5, inward).sqrt()),
            self.depth / 7.0,
            position,
            self.seed,
        )
    }
}

/// Replaces each column, and paints the new cliffs. `reshape` takes the column below, its position as drawn and its
/// signed distance inside the outline.
fn reshape_columns(
    generation: &Generation,
    below: Ground,
    transaction: &mut Transaction,
    reshape: impl Fn(LandColumn, DVec2, f32) -> LandColumn + Sync,
) -> Result<()> {
    let seed = generation.landform.seed;
    let keys = ["dirt", "rock", "basalt"].map(MaterialKey::built_in);
    let [soil, rock, deep] =
        keys.map(|key| transaction.contents.materials.get(key).map_or(MaterialKey::GRASS, |_| key));
    generation.write(0.0..1.0, transaction, |patch| {
        let [ground, underside] = Sheet::BOTH.map(|sheet| below.with_sheet(sheet));
        let tops = ground.heights(patch)?;
        let bottoms = underside.heights(patch)?;
        let distances = generation.outline.signed_distances(patch, generation.grid);
        let mut offsets = Vec::new();
        let mut opacities = [const { Vec::new() }; 4];
        for (index, position) in generation.drawn_positions(patch).enumerate() {
            let old = LandColumn { top: tops[index], bottom: bottoms[index] };

            let new = reshape(old, position, distances[index]);
            // The apron's far edge is thin too, but it is not a rim.
            let is_near_land = old.thickness() > 0.0 || distances[index] > -APRON / 2.0;
            let moved = f32::from(new.bottom != old.bottom && is_near_land);
            let thickness = new.thickness();
            let layer = thickness + 5.0 * signed_fbm(position / 23.0, seed, 2);
            let bands = smoothstep(
                0.5,
                0.75,
                crate::math::hash::value_noise(DVec2::new(f64::from(layer) / 9.0, 0.0), seed),
            );
            let rim = smoothstep(7.0, 0.0, layer.max(0.5 * thickness)) * smoothstep(-9.0, -5.0, thickness);
            let weights = [
                rim,
                1.0,
                0.4 * bands * smoothstep(10.0, 25.0, layer),
                smoothstep(5.0, 2.0, layer) * smoothstep(-9.0, -5.0, thickness),
            ];
            for (opacity, weight) in opacities.iter_mut().zip(weights) {
                opacity.push(moved * weight);
            }
            offsets.push([new.top - old.top, new.bottom - old.bottom].map(round_height));
        }
        let rim = coat::of_material(rock, &Vec::from_iter(opacities[0].iter().map(|opacity| 0.8 * opacity)));
        let mut cliffs = WeightPlanes::from_splat(&*underside.splat(patch)?);
        for (material, opacity) in [rock, deep, soil].into_iter().zip(&opacities[1..]) {
            cliffs.paint(material, opacity);
        }
        let heights = [0, 1].map(|sheet| Some(offsets.iter().map(|offsets| offsets[sheet]).collect()));
        Ok(generation.confined(
            patch,
            EntryPatch { heights, weights: None, coats: [Some(Arc::new(rim)), Some(cliffs.quantise())] },
        ))
    })
}
