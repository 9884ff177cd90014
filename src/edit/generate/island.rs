//! Islands and chasms. Both move the underside: land ends where it rises through the ground, and overhangs where it
//! falls away from there.

use glam::{DVec2, FloatExt};
use serde::{Deserialize, Serialize};

use crate::edit::kernels::fractal_noise::{ridged_fbm, signed_fbm, worley_noise};
use crate::edit::kernels::weight_planes::WeightPlanes;
use crate::edit::paint::eviction::{self, PendingSplats};
use crate::edit::{Polygon, Transaction, props};
use crate::error::{Result, within};
use crate::math::interpolate::smoothstep;
use crate::world::{Contents, MAX_HEIGHT, MapFloor, MaterialKey, PatchCoord, Sheet, round_height};

const DEFAULT_GAP: f32 = 30.0;
/// A chasm's wall reaches the floor this many metres back from its rim.
const WALL_RUN: f32 = 44.0;
/// The maximum distance of a rim from its outline.
const RIM_NOISE_METRES: f32 = 5.0;
/// The underside keeps rising for this many metres beyond a rim, so that coarse levels of detail find the same rim.
const APRON: f32 = 48.0;
/// An outline's corners are rounded from this many metres along its sides.
const CORNER_ROUNDING: f64 = 22.0;
const RIM_STEEPNESS: f32 = 2.5;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Island {
    pub outline: Vec<DVec2>,
    /// The island's thickness at its centre, in metres.
    pub depth: f32,
    #[serde(default)]
    pub seed: u64,
    /// The height of the island's top. By default it keeps the ground's height.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub height: Option<f32>,
    /// The width of the chasm around the island. By default there is one only if the island stands on ordinary ground.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gap: Option<f32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Chasm {
    pub outline: Vec<DVec2>,
    #[serde(default)]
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

impl Chasm {
    pub(crate) fn check(&self, contents: &Contents) -> Result<()> {
        Polygon::on_map(&self.outline, contents.grid())?;
        Ok(())
    }

    pub(crate) fn apply(&self, transaction: &mut Transaction) -> Result<()> {
        let polygon = Polygon::new(&self.outline)?.with_rounded_corners(CORNER_ROUNDING);
        let floor = transaction.contents.grid().floor.height();
        let amplitude = RIM_NOISE_METRES.min(polygon.largest_inscribed_circle().1 / 3.0);
        reshape_columns(
            &polygon,
            WALL_RUN + RIM_NOISE_METRES,
            self.seed,
            transaction,
            |column, position, distance| {
                undercut(
                    column,
                    rim_noise(position, self.seed, amplitude) - distance,
                    position,
                    floor,
                    self.seed,
                )
            },
        )
    }
}

impl Island {
    pub const DEPTH: std::ops::RangeInclusive<f32> = 1.0..=2000.0;

    pub(crate) fn check(&self, contents: &Contents) -> Result<()> {
        within("depth", self.depth, Self::DEPTH)?;
        within("height", self.height.unwrap_or(0.0), -MAX_HEIGHT..=MAX_HEIGHT)?;
        within("gap", self.gap.unwrap_or(0.0), 0.0..=500.0)?;
        Polygon::on_map(&self.outline, contents.grid())?;
        Ok(())
    }

    pub(crate) fn apply(&self, transaction: &mut Transaction) -> Result<()> {
        let polygon = Polygon::new(&self.outline)?.with_rounded_corners(CORNER_ROUNDING);
        let ground = transaction.ground_before();
        let mut is_grounded = false;
        for position in polygon.perimeter_points(4.0) {
            is_grounded |= ground.column(position)?.bottom.is_none();
        }
        let gap = self.gap.unwrap_or(if is_grounded { DEFAULT_GAP } else { 0.0 });
        let floor = ground.grid.floor;
        let inradius = polygon.largest_inscribed_circle().1;
        let amplitude = RIM_NOISE_METRES.min(inradius / 5.0);
        let margin = if gap > 0.0 { gap + WALL_RUN } else { APRON } + RIM_NOISE_METRES;
        reshape_columns(&polygon, margin, self.seed, transaction, |mut column, position, distance| {
            let inside = distance + rim_noise(position, self.seed, amplitude);
            if gap > 0.0 {
                let setback =
                    rim_noise(position, !self.seed, RIM_NOISE_METRES.min(gap / 4.0)) - distance - gap;
                column = undercut(column, setback, position, floor.height(), self.seed);
            }
            self.add_to_column(column, inside, inradius, position, floor)
        })
    }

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

/// Replaces each column within `margin` metres of an outline, and paints the new cliffs. `reshape` takes the old
/// column, its position and its signed distance inside the outline.
fn reshape_columns(
    polygon: &Polygon,
    margin: f32,
    seed: u64,
    transaction: &mut Transaction,
    reshape: impl Fn(LandColumn, DVec2, f32) -> LandColumn + Sync,
) -> Result<()> {
    let patches = polygon.patches(transaction.contents.grid(), margin.into());
    transaction.in_blocks(patches.clone(), |patches, transaction| {
        reshape_block(patches, polygon, seed, transaction, &reshape)
    })?;
    props::remove_unsupported(&patches, transaction)
}

fn reshape_block(
    patches: &[PatchCoord],
    polygon: &Polygon,
    seed: u64,
    transaction: &mut Transaction,
    reshape: impl Fn(LandColumn, DVec2, f32) -> LandColumn + Sync,
) -> Result<()> {
    let grid = transaction.contents.grid();
    let keys = ["dirt", "rock", "basalt"].map(MaterialKey::built_in);
    let [soil, rock, deep] =
        keys.map(|key| transaction.contents.materials.get(key).map_or(MaterialKey::GRASS, |_| key));
    let reshape_patch = |patch: PatchCoord| {
        let [ground, underside] = Sheet::BOTH.map(|sheet| transaction.ground_before().with_sheet(sheet));
        let tops = ground.heights(patch)?;
        let bottoms = underside.heights(patch)?;
        let distances = polygon.signed_distances(patch, grid);
        let mut columns = Vec::new();
        let mut opacities = [const { Vec::new() }; 4];
        for (index, sample) in grid.clamped_samples(patch).enumerate() {
            let old = LandColumn { top: tops[index], bottom: bottoms[index] };
            let position = grid.position(sample);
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
            columns.push(new);
        }
        let mut above = WeightPlanes::from_splat(&*ground.splat(patch)?);
        let mut below = WeightPlanes::from_splat(&*underside.splat(patch)?);
        above.paint(rock, &opacities[0].iter().map(|opacity| 0.8 * opacity).collect::<Vec<_>>());
        for (material, opacity) in [rock, deep, soil].into_iter().zip(&opacities[1..]) {
            below.paint(material, opacity);
        }
        Ok((columns, [above.quantise(), below.quantise()]))
    };
    let reshaped = transaction.par_map_patches(patches, 0.0..1.0, reshape_patch)?;
    transaction.sheet = Sheet::Ground;
    for (patch, (columns, _)) in &reshaped {
        let tile = transaction.ground_before().tiles.tile(patch.tile())?;
        let [tops, bottoms] =
            Sheet::BOTH.map(|sheet| transaction.ground_before().with_sheet(sheet).heights(*patch));
        let (tops, bottoms) = (tops?, bottoms?);
        // Measure how much of each height was replaced: raise the input by a metre, and see how much of that fails to
        // reach the output.
        let replaced = || {
            let positions = grid
                .clamped_samples(*patch)
                .map(|sample| grid.position(sample))
                .zip(polygon.signed_distances(*patch, grid));
            let replaced_fraction = |(i, (position, distance)): (usize, (DVec2, f32))| {
                let higher = LandColumn { top: tops[i] + 1.0, bottom: bottoms[i] + 1.0 };
                (1.0 - reshape(higher, position, distance).top + columns[i].top).clamp(0.0, 1.0)
            };
            positions.enumerate().map(replaced_fraction).collect()
        };
        transaction.fade_spline_deltas(&tile, *patch, replaced)?;
    }
    for sheet in Sheet::BOTH {
        transaction.sheet = sheet;
        for (patch, (columns, _)) in &reshaped {
            let height = |column: &LandColumn| {
                round_height(if sheet == Sheet::Ground { column.top } else { column.bottom })
            };
            transaction.set_heights(*patch, columns.iter().map(height).collect())?;
        }
        let pending: PendingSplats =
            reshaped.iter().map(|(patch, (_, paint))| (*patch, paint[sheet as usize].clone())).collect();
        eviction::apply_splats(&pending, &[], transaction)?;
    }
    Ok(())
}
