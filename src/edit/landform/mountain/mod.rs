//! Mountains: the heights inside an outline, and their paint.

mod drainage;
mod shape;

use std::sync::{Arc, LazyLock};

use glam::{DVec2, IVec2};

use super::{Generation, creating_land};
use crate::edit::kernels::gullies;
use crate::edit::paint::operation::coat_by_rules;
use crate::edit::paint::terrain_attributes::TerrainAttributes;
use crate::edit::stack::EntryPatch;
use crate::edit::transaction::spline_deltas::is_nonzero;
use crate::edit::{MountainStyle, Polygon, Transaction};
use crate::error::{Error, Result};
use crate::math::hash::value_noise;
use crate::math::interpolate::smoothstep;
use crate::world::{
    EntryKey, Form, Grid, Ground, HeightField, HeightPatch, Landform, PaintRule, PatchCoord, Placement,
    SampleRect, Sheet, TileSource, round_height,
};
use shape::MountainShape;

/// The fraction of the mountain's height at which its paint has fully faded in.
const PAINTED_ABOVE: f32 = 0.035;

/// The heights that a mountain had before it was shifted by whole samples, or not at all.
pub(super) struct CachedRises<'a> {
    source: &'a Transaction,
    key: EntryKey,
    offset: IVec2,
}

impl<'a> CachedRises<'a> {
    pub fn new(before: &Landform, now: &Landform, source: &'a Transaction) -> Option<Self> {
        let offset = (now.placement.shift - before.placement.shift) / source.base.step.metres();
        let shape = |landform: &'_ Landform| match landform.form {
            Form::Mountain { height, style, .. } => {
                let placement = Placement { shift: DVec2::ZERO, ..landform.placement };
                Some((
                    height,
                    style,
                    landform.seed,
                    landform.outline.clone(),
                    landform.smooth,
                    placement,
                    landform.within,
                ))
            }
            _ => None,
        };
        let is_whole = offset.fract() == DVec2::ZERO && (now.within.is_none() || offset == DVec2::ZERO);
        (is_whole && shape(before) == shape(now)).then_some(Self {
            source,
            key: before.key(),
            offset: offset.as_ivec2(),
        })
    }

    /// Returns `None` for a patch that was partly off the map.
    fn get(&self, patch: PatchCoord, grid: Grid) -> Result<Option<HeightPatch>> {
        let Some(own) = patch.samples(grid.step).intersection(grid.samples()) else { return Ok(None) };
        let rect = SampleRect { min: own.min - self.offset, max: own.max - self.offset };
        let old_grid = self.source.contents.grid();
        if rect.intersection(old_grid.samples()) != Some(rect) {
            return Ok(None);
        }
        let rises = |other: PatchCoord| {
            Ok(self.source.tile(other.tile())?.land_of(self.key).ground.heights[other.index_in_tile()]
                .clone())
        };
        let field = HeightField::gather(old_grid, rect, rises)?;
        if own == patch.samples(grid.step) {
            return Ok(Some(field.heights.into()));
        }
        Ok(Some(grid.clamped_samples(patch).map(|sample| field.at(sample - self.offset)).collect()))
    }
}

pub(super) fn generate(
    generation: &Generation,
    height: f32,
    style: MountainStyle,
    paint: &[PaintRule],
    cached: Option<CachedRises>,
    below: Ground,
    transaction: &mut Transaction,
) -> Result<()> {
    let &Generation { landform, grid, .. } = generation;
    let key = landform.key();
    let progress = transaction.progress.subrange(0.0..0.1);
    let shape = LazyLock::new(|| {
        MountainShape::new(&Polygon::new(&landform.drawn_outline())?, style, landform.seed, &progress)
    });
    generation.write(0.1..0.8, transaction, |patch| {
        let rises = match cached.as_ref().map(|cached| cached.get(patch, grid)).transpose()?.flatten() {
            Some(rises) => rises,
            None => {
                let shape = shape.as_ref().map_err(Error::clone)?;
                let output = EntryPatch {
                    heights: [Some(rises(generation, patch, shape, height, style)), None],
                    ..EntryPatch::default()
                };
                generation.confined(patch, output).heights[0].take().unwrap_or_default()
            }
        };
        Ok(EntryPatch {
            heights: [Some(rises.clone()), creating_land(patch, &rises, below)?],
            ..EntryPatch::default()
        })
    })?;

    // The paint follows the slopes, so it needs the heights of the patches around.
    let raised = transaction.clone();
    let land = transaction.land_through(key);
    generation.write(0.8..1.0, transaction, |patch| {
        let tile = raised.tile(patch.tile())?;
        let [rises, underside] =
            Sheet::BOTH.map(|sheet| tile.land_of(key).sheet(sheet).heights[patch.index_in_tile()].clone());
        if !is_nonzero(&rises) {
            return Ok(EntryPatch::default());
        }
        let opacity =
            Vec::from_iter(rises.iter().map(|&rise| smoothstep(0.0, PAINTED_ABOVE * height + 0.01, rise)));
        let attributes = TerrainAttributes::for_patch(patch, Ground::new(grid, &land))?
            .with_noise_at(generation.drawn_positions(patch).collect());
        let paint = coat_by_rules(paint, landform.seed, attributes, &opacity);
        Ok(EntryPatch {
            heights: [Some(rises), Some(underside)],
            weights: None,
            coats: [Some(Arc::new(paint)), None],
        })
    })
}

/// Samples the base shape, domain-warped to hide its grid, and adds gullies that are finer than that grid.
fn rises(
    generation: &Generation,
    patch: PatchCoord,
    shape: &MountainShape,
    height: f32,
    style: MountainStyle,
) -> HeightPatch {
    let Landform { seed, placement: Placement { scale, .. }, .. } = *generation.landform;
    let spacing = shape.spacing;
    // Lengths here are as drawn.
    let step = generation.grid.step.metres() as f32 / scale;
    let gully_size = (3.5 * spacing as f32).max(5.0 * step);
    let foot = (0.06 * shape.inradius).max(3.0 * step);
    let roughness = match style {
        MountainStyle::Mesa => 0.9,
        MountainStyle::Alpine | MountainStyle::Volcano => 0.65,
        MountainStyle::Downs => 0.2,
    };
    let rise = |(position, distance): (DVec2, f32)| {
        if distance <= 0.0 {
            return 0.0;
        }
        let rotated = position.rotate(DVec2::new(0.8, 0.6)) / (3.0 * spacing);
        let warp = DVec2::from([seed, !seed].map(|seed| f64::from(value_noise(rotated, seed)) - 0.5));
        let (relative_height, gradient) = shape.sample(position + warp * (1.2 * spacing));
        let gully_offset = gullies::gully_noise(
            position,
            gradient * height,
            gully_size,
            (3.0 * step).max(gully_size / 3.0),
            seed,
        );
        let rise =
            relative_height * height + roughness * smoothstep(-0.2, 0.4, relative_height) * gully_offset;
        round_height((rise * smoothstep(0.0, foot, distance / scale)).max(0.0))
    };
    generation
        .drawn_positions(patch)
        .zip(generation.outline.signed_distances(patch, generation.grid))
        .map(rise)
        .collect()
}
