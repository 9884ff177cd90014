//! The edit that copies a piece of land, with its paint, tint, underside and holes, to another position.

use glam::{DVec2, FloatExt};
use serde::{Deserialize, Serialize};

use crate::edit::kernels::weight_planes::WeightPlanes;
use crate::edit::paint::eviction::{self, PendingSplats};
use crate::edit::{Polygon, Transaction};
use crate::error::{Result, ensure, within};
use crate::lava::{Area, SymmetryCopy};
use crate::math::interpolate::smoothstep;
use crate::world::{
    Contents, Ground, HeightField, HolePatch, MAX_HEIGHT, MapFloor, PatchCoord, PatchData, SampleRect, Sheet,
    TintPatch, is_default, round_height,
};

fn default_feather() -> f32 {
    12.0
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct CopyLand {
    pub outline: Vec<DVec2>,
    /// The destination of the centre of the outline's bounds.
    pub to: DVec2,
    /// The rotation, in degrees anticlockwise.
    #[serde(default, skip_serializing_if = "is_default")]
    pub turn: f32,
    /// The copy's rim is levelled with the ground at the destination, and then raised by this many metres.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lift: f32,
    /// The width in metres of the edge over which the copy fades in.
    #[serde(default = "default_feather")]
    pub feather: f32,
}

impl CopyLand {
    fn source_centre(&self) -> DVec2 {
        let Area { min, max } = Area::from_points(self.outline.iter().copied());
        min.midpoint(max)
    }

    pub fn pasted_outline(&self) -> Vec<DVec2> {
        let turn = SymmetryCopy::from_rotation(DVec2::ZERO, f64::from(self.turn) / 360.0);
        let centre = self.source_centre();
        self.outline.iter().map(|point| self.to + turn.transform_vector(point - centre)).collect()
    }

    pub(crate) fn check(&self, contents: &Contents) -> Result<()> {
        within("turn", self.turn, -360.0..=360.0)?;
        within("lift", self.lift, -MAX_HEIGHT..=MAX_HEIGHT)?;
        within("feather", self.feather, 0.0..=512.0)?;
        Polygon::on_map(&self.outline, contents.grid())?;
        ensure!(self.to.is_finite(), "`to` must have finite coordinates");
        Polygon::on_map(&self.pasted_outline(), contents.grid())?;
        Ok(())
    }

    pub(crate) fn paste(&self, transaction: &mut Transaction) -> Result<()> {
        let grid = transaction.contents.grid();
        let polygon = Polygon::new(&self.pasted_outline())?;
        let inverse_rotation = SymmetryCopy::from_rotation(DVec2::ZERO, -f64::from(self.turn) / 360.0);
        let centre = self.source_centre();
        let source = |position: DVec2| centre + inverse_rotation.transform_vector(position - self.to);
        let overlap =
            SourceOverlap::new(&Polygon::new(&self.outline)?, &polygon, transaction.ground_before())?;
        let height_difference = |position| {
            Ok(transaction.ground_before().height(position)?
                - transaction.ground_before().height(source(position))?)
        };
        let differences: Vec<f64> =
            polygon.perimeter_points(2.0).map(height_difference).collect::<Result<_>>()?;
        let lift =
            self.lift + (differences.iter().sum::<f64>() / differences.len() as f64 - overlap.mean) as f32;
        let pasted_patch = |patch| {
            let positions = Vec::from_iter(grid.clamped_samples(patch).map(|sample| grid.position(sample)));
            let distances = polygon.signed_distances(patch, grid);
            PastedPatch {
                patch,
                source_positions: positions.iter().copied().map(source).collect(),
                height_offsets: positions
                    .iter()
                    .zip(&distances)
                    .map(|(&position, &distance)| lift + overlap.rise(position, distance))
                    .collect(),
                opacity: distances
                    .into_iter()
                    .map(|distance| smoothstep(0.0, self.feather.max(1e-3), distance))
                    .collect(),
            }
        };
        transaction.in_blocks(polygon.patches(grid, 0.0), |patches, transaction| {
            for (sheet, part) in Sheet::BOTH.into_iter().zip([0.0..0.5, 0.5..1.0]) {
                transaction.sheet = sheet;
                let pasted = transaction.par_map_patches(patches, part, |patch| {
                    let pasted_patch = pasted_patch(patch);
                    let ground = transaction.ground_before();
                    Ok((
                        pasted_patch.heights(ground)?,
                        pasted_patch.paint(ground)?.quantise(),
                        pasted_patch.holes(ground)?,
                        pasted_patch.tint(transaction)?,
                    ))
                })?;
                let mut pending = PendingSplats::new();
                for (patch, (heights, paint, holes, tint)) in pasted {
                    if let Some(tint) = tint {
                        transaction.set_layer_tint(patch, tint)?;
                    }
                    transaction.set_heights(patch, heights.into())?;
                    transaction.set_holes(patch, holes)?;
                    let tile = transaction.ground_before().tiles.tile(patch.tile())?;
                    transaction.fade_spline_deltas(&tile, patch, || pasted_patch(patch).opacity)?;
                    pending.insert(patch, paint);
                }
                eviction::apply_splats(&pending, &[], transaction)?;
            }
            Ok(())
        })
    }
}

/// A correction for where the pasted rim overlaps its own source. The relief there belongs to the copy, and levelling
/// to it would set the whole copy on a plinth, so only that part of the rim rises to meet it.
struct SourceOverlap {
    /// Points on the pasted rim, each with the source's height there above its own rim, in metres. The list is empty if
    /// the two do not overlap.
    rim: Vec<(DVec2, f64)>,
    mean: f64,
    /// The distance from the rim over which the correction fades to nothing.
    inradius: f32,
}

/// Shepard's inverse distance weighting.
fn inverse_distance_weighted(values: &[(DVec2, f64)], position: DVec2) -> f64 {
    let mut sum = 0.0;
    let mut total = f64::MIN_POSITIVE;
    for (point, value) in values {
        let weight = 1.0 / (point.distance_squared(position) + 1.0).powi(2);
        sum += weight * value;
        total += weight;
    }
    sum / total
}

impl SourceOverlap {
    const MAX_RIM_POINTS: usize = 256;

    fn new(source: &Polygon, pasted: &Polygon, ground: Ground) -> Result<Self> {
        let rim_points = |polygon: &Polygon| {
            Vec::from_iter(
                polygon
                    .perimeter_points(2.0)
                    .step_by(polygon.perimeter_points(2.0).count().div_ceil(Self::MAX_RIM_POINTS)),
            )
        };
        let pasted_rim = rim_points(pasted);
        let mut rim = Vec::new();
        if pasted_rim.iter().any(|&position| source.contains(position)) {
            let source_rim: Vec<_> = rim_points(source)
                .into_iter()
                .map(|position| Ok((position, ground.height(position)?)))
                .collect::<Result<_>>()?;
            for position in pasted_rim {
                let rise = if source.contains(position) {
                    ground.height(position)? - inverse_distance_weighted(&source_rim, position)
                } else {
                    0.0
                };
                rim.push((position, rise));
            }
        }
        let mean = rim.iter().map(|(_, rise)| rise).sum::<f64>() / rim.len().max(1) as f64;
        Ok(Self {
            inradius: if rim.is_empty() { 1.0 } else { pasted.largest_inscribed_circle().1 },
            rim,
            mean,
        })
    }

    /// Returns the height correction at a position that lies `distance` metres inside the rim.
    fn rise(&self, position: DVec2, distance: f32) -> f32 {
        inverse_distance_weighted(&self.rim, position) as f32 * smoothstep(self.inradius, 0.0, distance)
    }
}

/// The source position, height offset and opacity of each sample of a pasted patch.
struct PastedPatch {
    patch: PatchCoord,
    source_positions: Vec<DVec2>,
    height_offsets: Vec<f32>,
    opacity: Vec<f32>,
}

impl PastedPatch {
    fn heights(&self, ground: Ground) -> Result<Vec<f32>> {
        let floor = ground.grid.floor;
        let step = ground.grid.step.metres();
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
        let mut weights = WeightPlanes::from_splat(&*ground.splat(self.patch)?);
        weights.attenuate(&self.opacity);
        for (index, (&source, opacity)) in self
            .source_positions
            .iter()
            .zip(&self.opacity)
            .enumerate()
            .filter(|(_, (_, opacity))| **opacity > 0.0)
        {
            for (material, weight) in ground.splat_weights(source)? {
                weights.plane_mut(material)[index] += f32::from(weight) * opacity;
            }
        }
        Ok(weights)
    }

    /// The chosen layer's tint with the copy's in its place, or `None` if that changes nothing.
    fn tint(&self, transaction: &Transaction) -> Result<Option<TintPatch>> {
        if transaction.sheet != Sheet::Ground {
            return Ok(None);
        }
        let old = transaction.layer_tint(self.patch)?;
        let copied = self
            .source_positions
            .iter()
            .map(|&source| transaction.ground_before().tint(source))
            .collect::<Result<Vec<_>>>()?;
        Ok(Some(old.blend(&copied, &self.opacity)).filter(|new| *new != old))
    }

    fn holes(&self, ground: Ground) -> Result<HolePatch> {
        let is_hole = |((&was, &source), &opacity): ((&bool, &DVec2), &f32)| {
            if opacity > 0.5 { ground.column(source).map(|column| column.is_hole) } else { Ok(was) }
        };
        ground.holes(self.patch)?.iter().zip(&self.source_positions).zip(&self.opacity).map(is_hole).collect()
    }
}
