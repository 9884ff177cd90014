//! Turns a pour into land.

use std::collections::BTreeSet;

use glam::IVec2;

use crate::edit::Transaction;
use crate::edit::kernels::weight_planes::WeightPlanes;
use crate::edit::paint::eviction::{self, PendingSplats};
use crate::error::Result;
use crate::lava::{Area, Pour};
use crate::math::interpolate::smoothstep;
use crate::world::{MaterialKey, round_height};

/// Raises the ground by the pour's final depth, and paints it with basalt.
pub(in crate::edit) fn solidify(pour: &Pour, transaction: &mut Transaction) -> Result<()> {
    let Some(flow) = &pour.flow else { return Ok(()) };
    let field = flow.field();
    let grid = transaction.contents.grid();
    let basalt = MaterialKey::built_in("basalt");
    let basalt =
        transaction.contents.materials.get(basalt).map_or(MaterialKey::ROCK, |material| material.key);
    let reached =
        |(cell, ..): (IVec2, _, _)| grid.patches_in(Area::from_points([cell.as_dvec2()]).expanded(2.0));
    let patches = Vec::from_iter(BTreeSet::from_iter(field.wet_cells().flat_map(reached)));
    transaction.in_blocks(patches, |patches, transaction| {
        let changed = transaction.par_map_patches(patches, 0.0..1.0, |patch| {
            let ground = transaction.ground_before();
            let (mut heights, mut opacity) = (ground.heights(patch)?.to_vec(), Vec::new());
            for (height, sample) in heights.iter_mut().zip(grid.clamped_samples(patch)) {
                let position = grid.position(sample);
                let cells = field.weighted_cells(position);
                let cover = cells
                    .map(|(block, index, weight)| weight * f32::from(block.cells[index].cover) / 255.0)
                    .sum();
                let depth = field.depth_at(position, f32::MAX);
                if depth > 0.0 && ground.column(position)?.is_solid() {
                    *height = round_height(*height + depth);
                }
                opacity.push(smoothstep(0.2, 0.6, cover));
            }
            let mut paint = WeightPlanes::from_splat(&*ground.splat(patch)?);
            paint.paint(basalt, &opacity);
            Ok((heights, paint.quantise()))
        })?;
        let mut pending = PendingSplats::new();
        for (patch, (heights, paint)) in changed {
            transaction.set_heights(patch, heights.into())?;
            pending.insert(patch, paint);
        }
        eviction::apply_splats(&pending, &[basalt], transaction)
    })
}
