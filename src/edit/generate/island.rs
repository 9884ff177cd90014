//! Islands and chasms. Both move the underside: land ends where it rises through the ground, and overhangs where it
//! falls away from there.

use glam::{DVec2, FloatExt};
use serde::{Deserialize, Serialize};

use crate::edit::brush::mask::smoothstep;
use crate::edit::kernels::fractal_noise::{ridged_fbm, signed_fbm, worley_noise};
use crate::edit::kernels::weight_planes::WeightPlanes;
use crate::edit::paint::eviction::{self, PendingSplats};
use crate::edit::{Polygon, Transaction, props};
use crate::error::{Result, within};
use crate::world::{Contents, MAX_HEIGHT, MapFloor, MaterialKey, PatchCoord, Sheet, round_height};

const DEFAULT_GAP: f32 = 30.0;
/// A chasm's wall reaches the floor this many metres back from its rim.
const WALL_RUN: f32 = 44.0;
/// How far a rim wanders from the outline.
const RIM_NOISE_METRES: f32 = 5.0;
/// Beyond a rim the underside goes on rising, for so many metres, so that coarse levels of detail find the same rim.
const APRON: f32 = 48.0;
/// The corners of an outline are cut from this far along its sides.
const CORNER_ROUNDING: f64 = 22.0;
const RIM_STEEPNESS: f32 = 2.5;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Island {
    pub outline: Vec<DVec2>,
    /// How thick it is at its heart.
    pub depth: f32,
    #[serde(default)]
    pub seed: u64,
    /// Of its top; without one it keeps the ground's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub height: Option<f32>,
    /// The width of the chasm round it. By default there is one only where it stands on ordinary ground.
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

/// What to add to a distance from the outline, for a ragged rim.
fn rim_noise(place: DVec2, seed: u64, most: f32) -> f32 {
    most * signed_fbm(place / f64::from(4.0 * most), seed, 4)
}

/// Takes away the land that lies `back` metres behind a rim, or before it if that is negative.
fn undercut(slab: LandColumn, back: f32, place: DVec2, floor: f32, seed: u64) -> LandColumn {
    if back >= WALL_RUN {
        return slab;
    }
    let top = slab.top - 1.2 * smoothstep(5.0, -1.0, back);
    if back <= 0.0 {
        return LandColumn { top, bottom: slab.bottom.max(top - RIM_STEEPNESS * back.max(-APRON)) };
    }
    // Buttresses stand out from the wall, and ledges break it.
    let buttresses = 1.0 - 0.75 * worley_noise(place / 21.0, seed) - 0.3 * worley_noise(place / 7.0, !seed);
    let down = (back / WALL_RUN * (1.0 + buttresses * smoothstep(WALL_RUN, 0.5 * WALL_RUN, back))).min(1.0);
    let drop =
        (top - floor).max(4.0 * WALL_RUN) * down * (0.35 + 0.65 * down) + RIM_STEEPNESS * back.min(1.0);
    LandColumn { top, bottom: slab.bottom.max(top - add_strata(drop, 17.0, place, seed)) }
}

/// Steps a depth like strata of about this `spacing`.
fn add_strata(depth: f32, spacing: f32, place: DVec2, seed: u64) -> f32 {
    let strata =
        depth / spacing + 0.6 * signed_fbm(place / 60.0, seed ^ 5, 2) * smoothstep(0.0, spacing, depth);
    let within = strata - strata.floor();
    depth + 0.6 * spacing * (smoothstep(0.0, 0.6, within) - within) * smoothstep(0.0, 0.3 * spacing, depth)
}

impl Chasm {
    pub(crate) fn check(&self, contents: &Contents) -> Result<()> {
        Polygon::on_map(&self.outline, contents.grid()).map(drop)
    }

    pub(crate) fn apply(&self, transaction: &mut Transaction) -> Result<()> {
        let (polygon, floor) = (
            Polygon::new(&self.outline)?.with_rounded_corners(CORNER_ROUNDING),
            transaction.contents.grid().floor.height(),
        );
        let most = RIM_NOISE_METRES.min(polygon.largest_inscribed_circle().1 / 3.0);
        reshape_columns(
            &polygon,
            WALL_RUN + RIM_NOISE_METRES,
            self.seed,
            transaction,
            |slab, place, depth| {
                undercut(slab, rim_noise(place, self.seed, most) - depth, place, floor, self.seed)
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
        Polygon::on_map(&self.outline, contents.grid()).map(drop)
    }

    pub(crate) fn apply(&self, transaction: &mut Transaction) -> Result<()> {
        let (polygon, ground) =
            (Polygon::new(&self.outline)?.with_rounded_corners(CORNER_ROUNDING), transaction.ground_before());
        let mut is_grounded = false;
        for place in polygon.perimeter_points(4.0) {
            is_grounded |= ground.column(place)?.bottom.is_none();
        }
        let gap = self.gap.unwrap_or(if is_grounded { DEFAULT_GAP } else { 0.0 });
        let (floor, girth) = (ground.grid.floor, polygon.largest_inscribed_circle().1);
        let most = RIM_NOISE_METRES.min(girth / 5.0);
        let reach = if gap > 0.0 { gap + WALL_RUN } else { APRON } + RIM_NOISE_METRES;
        reshape_columns(&polygon, reach, self.seed, transaction, |mut slab, place, depth| {
            let inside = depth + rim_noise(place, self.seed, most);
            if gap > 0.0 {
                let back = rim_noise(place, !self.seed, RIM_NOISE_METRES.min(gap / 4.0)) - depth - gap;
                slab = undercut(slab, back, place, floor.height(), self.seed);
            }
            self.add_to_column(slab, inside, girth, place, floor)
        })
    }

    fn add_to_column(
        &self,
        slab: LandColumn,
        inside: f32,
        girth: f32,
        place: DVec2,
        floor: MapFloor,
    ) -> LandColumn {
        let nearness = smoothstep(-APRON, -APRON / 3.0, inside);
        if nearness == 0.0 {
            return slab;
        }
        let own = if inside > 0.0 { self.thickness(inside, girth, place) } else { RIM_STEEPNESS * inside };
        if slab.thickness() > 0.0 {
            return LandColumn {
                bottom: slab.bottom.min(if own > 0.0 { slab.top - own } else { f32::MAX }),
                ..slab
            };
        }
        // Where the ground has never been shaped, it would be a bare plane.
        let swell = if floor == MapFloor::Sky || self.height.is_some() {
            0.045 * girth.min(120.0) * (1.0 + 1.3 * signed_fbm(place / 45.0, self.seed, 3))
        } else {
            0.0
        };
        let dome = 1.2 * smoothstep(-1.0, 5.0, inside) + swell * smoothstep(0.0, 0.6 * girth, inside);
        let top = self.height.map_or(slab.top, |height| slab.top.lerp(height - 1.2, nearness)) + dome;
        LandColumn { top, bottom: top - slab.thickness().lerp(own, nearness) }
    }

    /// A cliff under the rim, then a keel hung with spires.
    fn thickness(&self, inside: f32, girth: f32, place: DVec2) -> f32 {
        let (inward, at) = ((inside / girth).min(1.0), place / f64::from(girth.min(150.0)));
        let bent = at
            + 0.07 * DVec2::from([1, 2].map(|which| f64::from(signed_fbm(at * 5.0, self.seed ^ which, 2))));
        let spire = |cells_per_girth: f64, which: u64| {
            (1.0 - 1.15 * worley_noise(bent * cells_per_girth, self.seed ^ which)).max(0.0)
        };
        let crags = 0.42 * spire(1.9, 3)
            + 0.2 * spire(4.7, 4)
            + 0.09 * spire(11.0, 6)
            + 0.08 * ridged_fbm(at * 6.0, self.seed, 3);
        let keel = 0.12 * (smoothstep(-0.05, 0.05, inward) - 0.5) + inward * (0.42 + 0.26 * inward);
        add_strata(
            self.depth * (keel + crags * smoothstep(0.0, 0.5, inward).sqrt()),
            self.depth / 7.0,
            place,
            self.seed,
        )
    }
}

/// Gives each sample within `reach` of an outline the slab that `shaped` makes of it, its place and its depth
/// inside, and paints the new cliffs.
fn reshape_columns(
    polygon: &Polygon,
    reach: f32,
    seed: u64,
    transaction: &mut Transaction,
    shaped: impl Fn(LandColumn, DVec2, f32) -> LandColumn + Sync,
) -> Result<()> {
    let patches = polygon.patches(transaction.contents.grid(), reach.into());
    transaction.in_blocks(patches.clone(), |patches, transaction| {
        reshape_block(patches, polygon, seed, transaction, &shaped)
    })?;
    props::remove_unsupported(&patches, transaction)
}

fn reshape_block(
    patches: &[PatchCoord],
    polygon: &Polygon,
    seed: u64,
    transaction: &mut Transaction,
    shaped: impl Fn(LandColumn, DVec2, f32) -> LandColumn + Sync,
) -> Result<()> {
    let grid = transaction.contents.grid();
    let keys = ["dirt", "rock", "basalt"].map(MaterialKey::built_in);
    let [soil, rock, deep] =
        keys.map(|key| transaction.contents.materials.get(key).map_or(MaterialKey::GRASS, |_| key));
    let work = |patch: PatchCoord| {
        let [ground, underside] = Sheet::BOTH.map(|sheet| transaction.ground_before().with_sheet(sheet));
        let (tops, bottoms, depths) =
            (ground.heights(patch)?, underside.heights(patch)?, polygon.signed_distances(patch, grid));
        let (mut slabs, mut covers) = (Vec::new(), [const { Vec::new() }; 4]);
        for (index, sample) in grid.clamped_samples(patch).enumerate() {
            let (old, place) =
                (LandColumn { top: tops[index], bottom: bottoms[index] }, grid.position(sample));
            let new = shaped(old, place, depths[index]);
            // The apron's far edge is thin too, but no rim.
            let is_near_land = old.thickness() > 0.0 || depths[index] > -APRON / 2.0;
            let (moved, thickness) = (f32::from(new.bottom != old.bottom && is_near_land), new.thickness());
            let layer = thickness + 5.0 * signed_fbm(place / 23.0, seed, 2);
            let bands = smoothstep(
                0.5,
                0.75,
                crate::math::hash::value_noise(DVec2::new(f64::from(layer) / 9.0, 0.0), seed),
            );
            let rim = smoothstep(7.0, 0.0, layer.max(0.5 * thickness)) * smoothstep(-9.0, -5.0, thickness);
            let shares = [
                rim,
                1.0,
                0.4 * bands * smoothstep(10.0, 25.0, layer),
                smoothstep(5.0, 2.0, layer) * smoothstep(-9.0, -5.0, thickness),
            ];
            covers.iter_mut().zip(shares).for_each(|(cover, share)| cover.push(moved * share));
            slabs.push(new);
        }
        let [mut above, mut below] = [
            WeightPlanes::from_splat(&*ground.splat(patch)?),
            WeightPlanes::from_splat(&*underside.splat(patch)?),
        ];
        above.paint(rock, &covers[0].iter().map(|cover| 0.8 * cover).collect::<Vec<_>>());
        [rock, deep, soil]
            .into_iter()
            .zip(&covers[1..])
            .for_each(|(material, cover)| below.paint(material, cover));
        Ok((slabs, [above.quantise(), below.quantise()]))
    };
    let worked = transaction.par_map_patches(patches, 0.0..1.0, work)?;
    transaction.sheet = Sheet::Ground;
    for (patch, (slabs, _)) in &worked {
        let tile = transaction.ground_before().tiles.tile(patch.tile())?;
        let [tops, bottoms] =
            Sheet::BOTH.map(|sheet| transaction.ground_before().with_sheet(sheet).heights(*patch));
        let (tops, bottoms) = (tops?, bottoms?);
        // What a metre more would not have raised has been replaced.
        let replaced = || {
            let places = grid
                .clamped_samples(*patch)
                .map(|sample| grid.position(sample))
                .zip(polygon.signed_distances(*patch, grid));
            let share = |(i, (place, depth)): (usize, (DVec2, f32))| {
                let higher = LandColumn { top: tops[i] + 1.0, bottom: bottoms[i] + 1.0 };
                (1.0 - shaped(higher, place, depth).top + slabs[i].top).clamp(0.0, 1.0)
            };
            places.enumerate().map(share).collect()
        };
        transaction.fade_traces(&tile, *patch, replaced)?;
    }
    for sheet in Sheet::BOTH {
        transaction.sheet = sheet;
        for (patch, (slabs, _)) in &worked {
            let height =
                |slab: &LandColumn| round_height(if sheet == Sheet::Ground { slab.top } else { slab.bottom });
            transaction.set_heights(*patch, slabs.iter().map(height).collect())?;
        }
        let wishes: PendingSplats =
            worked.iter().map(|(patch, (_, paint))| (*patch, paint[sheet as usize].clone())).collect();
        eviction::apply_splats(&wishes, &[], transaction)?;
    }
    Ok(())
}
