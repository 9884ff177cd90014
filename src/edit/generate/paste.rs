//! The edit that copies a piece of land, with its paint, underside and holes, to another place.

use glam::{DVec2, FloatExt};
use serde::{Deserialize, Serialize};

use crate::edit::brush::mask::smoothstep;
use crate::edit::kernels::weight_planes::WeightPlanes;
use crate::edit::paint::eviction::{self, PendingSplats};
use crate::edit::{Polygon, Transaction};
use crate::error::{Result, ensure, within};
use crate::lava::{Area, SymmetryCopy};
use crate::world::{
    Contents, Ground, HeightField, HolePatch, MAX_HEIGHT, MapFloor, PatchCoord, SampleRect, Sheet,
    is_default, round_height,
};

fn default_feather() -> f32 {
    12.0
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct CopyLand {
    pub outline: Vec<DVec2>,
    /// Where the middle of the outline's bounds goes.
    pub to: DVec2,
    /// In degrees anticlockwise.
    #[serde(default, skip_serializing_if = "is_default")]
    pub turn: f32,
    /// The piece's rim is set level with the ground that it lands on, and then raised by this.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lift: f32,
    /// The width of the edge over which it fades in.
    #[serde(default = "default_feather")]
    pub feather: f32,
}

impl CopyLand {
    fn source_centre(&self) -> DVec2 {
        let Area { min, max } = Area::from_points(self.outline.iter().copied());
        min.midpoint(max)
    }

    pub fn pasted_outline(&self) -> Vec<DVec2> {
        let (turn, middle) =
            (SymmetryCopy::from_rotation(DVec2::ZERO, f64::from(self.turn) / 360.0), self.source_centre());
        self.outline.iter().map(|point| self.to + turn.transform_vector(point - middle)).collect()
    }

    pub(crate) fn check(&self, contents: &Contents) -> Result<()> {
        within("turn", self.turn, -360.0..=360.0)?;
        within("lift", self.lift, -MAX_HEIGHT..=MAX_HEIGHT)?;
        within("feather", self.feather, 0.0..=512.0)?;
        Polygon::on_map(&self.outline, contents.grid())?;
        ensure!(self.to.is_finite(), "`to` is not a place");
        Polygon::on_map(&self.pasted_outline(), contents.grid()).map(drop)
    }

    pub(crate) fn paste(&self, transaction: &mut Transaction) -> Result<()> {
        let (grid, polygon) = (transaction.contents.grid(), Polygon::new(&self.pasted_outline())?);
        let (back, middle) =
            (SymmetryCopy::from_rotation(DVec2::ZERO, -f64::from(self.turn) / 360.0), self.source_centre());
        let source = |place: DVec2| middle + back.transform_vector(place - self.to);
        let overlap =
            SourceOverlap::of(&Polygon::new(&self.outline)?, &polygon, transaction.ground_before())?;
        let step = |place| {
            Ok(transaction.ground_before().height(place)?
                - transaction.ground_before().height(source(place))?)
        };
        let steps: Vec<f64> = polygon.perimeter_points(2.0).map(step).collect::<Result<_>>()?;
        let lift = self.lift + (steps.iter().sum::<f64>() / steps.len() as f64 - overlap.mean) as f32;
        let piece = |patch| {
            let (places, depths) = (
                grid.clamped_samples(patch).map(|sample| grid.position(sample)),
                polygon.signed_distances(patch, grid),
            );
            let places = Vec::from_iter(places);
            PastedPatch {
                patch,
                source_positions: places.iter().copied().map(source).collect(),
                height_offsets: places
                    .iter()
                    .zip(&depths)
                    .map(|(&place, &depth)| lift + overlap.rise(place, depth))
                    .collect(),
                opacity: depths
                    .into_iter()
                    .map(|depth| smoothstep(0.0, self.feather.max(1e-3), depth))
                    .collect(),
            }
        };
        transaction.in_blocks(polygon.patches(grid, 0.0), |patches, transaction| {
            for (sheet, part) in Sheet::BOTH.into_iter().zip([0.0..0.5, 0.5..1.0]) {
                transaction.sheet = sheet;
                let pasted = transaction.par_map_patches(patches, part, |patch| {
                    let (piece, ground) = (piece(patch), transaction.ground_before());
                    Ok((piece.heights(ground)?, piece.paint(ground)?.quantise(), piece.holes(ground)?))
                })?;
                let mut wishes = PendingSplats::new();
                for (patch, (heights, paint, holes)) in pasted {
                    transaction.set_heights(patch, heights.into())?;
                    transaction.set_holes(patch, holes)?;
                    transaction.fade_traces(
                        &*transaction.ground_before().tiles.tile(patch.tile())?,
                        patch,
                        || piece(patch).opacity,
                    )?;
                    wishes.insert(patch, paint);
                }
                eviction::apply_splats(&wishes, &[], transaction)?;
            }
            Ok(())
        })
    }
}

/// Where the pasted rim runs over the piece's own source. The relief there is not the ground that the piece lands on,
/// and taking it for that would set the whole piece on a plinth. Only that part of the rim rises to meet it.
struct SourceOverlap {
    /// Places on the rim, each with the metres that the source rises there above its own rim. Empty if they are apart.
    rim: Vec<(DVec2, f64)>,
    mean: f64,
    /// From the rim to the piece's heart, which does not rise.
    inradius: f32,
}

/// Shepard's inverse distance weighting.
fn inverse_distance_weighted(values: &[(DVec2, f64)], place: DVec2) -> f64 {
    let (mut sum, mut total) = (0.0, f64::MIN_POSITIVE);
    for (at, value) in values {
        let weight = 1.0 / (at.distance_squared(place) + 1.0).powi(2);
        (sum, total) = (sum + weight * value, total + weight);
    }
    sum / total
}

impl SourceOverlap {
    const MAX_RIM_POINTS: usize = 256;

    fn of(source: &Polygon, pasted: &Polygon, ground: Ground) -> Result<Self> {
        let places = |polygon: &Polygon| {
            Vec::from_iter(
                polygon
                    .perimeter_points(2.0)
                    .step_by(polygon.perimeter_points(2.0).count().div_ceil(Self::MAX_RIM_POINTS)),
            )
        };
        let (own, mut rim) = (places(pasted), Vec::new());
        if own.iter().any(|&place| source.contains(place)) {
            let foot: Vec<_> = places(source)
                .into_iter()
                .map(|place| Ok((place, ground.height(place)?)))
                .collect::<Result<_>>()?;
            for place in own {
                let rise = if source.contains(place) {
                    ground.height(place)? - inverse_distance_weighted(&foot, place)
                } else {
                    0.0
                };
                rim.push((place, rise));
            }
        }
        let mean = rim.iter().map(|(_, rise)| rise).sum::<f64>() / rim.len().max(1) as f64;
        Ok(Self {
            inradius: if rim.is_empty() { 1.0 } else { pasted.largest_inscribed_circle().1 },
            rim,
            mean,
        })
    }

    /// At a place that lies `depth` metres inside the rim.
    fn rise(&self, place: DVec2, depth: f32) -> f32 {
        inverse_distance_weighted(&self.rim, place) as f32 * smoothstep(self.inradius, 0.0, depth)
    }
}

/// For each sample of a patch: where it is copied from, how far it is raised, and how far the copy covers it.
struct PastedPatch {
    patch: PatchCoord,
    source_positions: Vec<DVec2>,
    height_offsets: Vec<f32>,
    opacity: Vec<f32>,
}

impl PastedPatch {
    fn heights(&self, ground: Ground) -> Result<Vec<f32>> {
        let (floor, step) = (ground.grid.floor, ground.grid.step.metres());
        let Area { min, max } = Area::from_points(self.source_positions.iter().map(|source| source / step));
        let field: HeightField =
            ground.heightfield(SampleRect { min: min.as_ivec2(), max: max.as_ivec2() }.expanded(2))?;
        let height = |(i, &old): (usize, &f32)| {
            let copied = field.bilinear(self.source_positions[i] / step);
            let is_absent =
                ground.sheet == Sheet::Underside && floor != MapFloor::Sky && copied == floor.height();
            round_height(
                old.lerp(if is_absent { copied } else { copied + self.height_offsets[i] }, self.opacity[i]),
            )
        };
        Ok(ground.heights(self.patch)?.iter().enumerate().map(height).collect())
    }

    fn paint(&self, ground: Ground) -> Result<WeightPlanes> {
        let mut shares = WeightPlanes::from_splat(&*ground.splat(self.patch)?);
        shares.attenuate(&self.opacity);
        for (index, (&source, cover)) in self
            .source_positions
            .iter()
            .zip(&self.opacity)
            .enumerate()
            .filter(|(_, (_, cover))| **cover > 0.0)
        {
            for (material, weight) in ground.splat_weights(source)? {
                shares.plane_mut(material)[index] += f32::from(weight) * cover;
            }
        }
        Ok(shares)
    }

    fn holes(&self, ground: Ground) -> Result<HolePatch> {
        let is_hole = |((&was, &source), &cover): ((&bool, &DVec2), &f32)| {
            if cover > 0.5 { ground.column(source).map(|column| column.is_hole) } else { Ok(was) }
        };
        ground.holes(self.patch)?.iter().zip(&self.source_positions).zip(&self.opacity).map(is_hole).collect()
    }
}
