//! Pads: level ground inside an outline, with banks around it.

use std::sync::Arc;

use glam::DVec2;

use super::Generation;
use crate::edit::Transaction;
use crate::edit::kernels::fractal_noise::signed_fbm;
use crate::edit::stack::EntryPatch;
use crate::error::Result;
use crate::math::interpolate::smoothstep;
use crate::world::{HeightPatch, MaterialKey, coat, round_height};

/// A pad's paint fades out over this many metres, about its outline.
const PAINT_FADE: (f32, f32) = (-1.8, 0.6);

pub(super) fn generate(
    generation: &Generation,
    level: f32,
    banks: f32,
    material: Option<MaterialKey>,
    transaction: &mut Transaction,
) -> Result<()> {
    let grid = generation.grid;
    let levels = HeightPatch::from(vec![round_height(level); grid.step.patch_samples()]);
    generation.write(0.0..1.0, transaction, |patch| {
        let distances = generation.outline.signed_distances(patch, grid);
        let weights = distances
            .iter()
            .map(|&distance| round_height(smoothstep(-banks.max(1e-3), 0.0, distance)))
            .collect();
        let paint = material.map(|material| {
            let edge = PAINT_FADE.0.max(-banks);
            let opacity = |(distance, position): (&f32, DVec2)| {
                smoothstep(
                    edge,
                    PAINT_FADE.1,
                    distance - 0.8 * (1.0 + signed_fbm(position / 6.0, generation.landform.seed, 2)),
                )
            };
            Arc::new(coat::of_material(
                material,
                &Vec::from_iter(distances.iter().zip(generation.drawn_positions(patch)).map(opacity)),
            ))
        });
        Ok(generation.confined(
            patch,
            EntryPatch {
                heights: [Some(levels.clone()), None],
                weights: Some(weights),
                coats: [paint, None],
            },
        ))
    })
}
