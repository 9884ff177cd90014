//! Stamps: a built-in shape or a heightmap, laid on a square of ground.

use glam::DVec2;

use super::{Generation, creating_land};
use crate::edit::stack::EntryPatch;
use crate::edit::{BrushAlpha, TipShape, Transaction};
use crate::error::Result;
use crate::math::interpolate::smoothstep;
use crate::world::{Ground, HeightBlend, HeightPatch, round_height};

/// How much of a stamp there is at a position, given in radii from its centre. It is 0 at the square's edge.
fn falloff(shape: &TipShape, position: DVec2) -> f32 {
    match shape {
        TipShape::Round => smoothstep(1.0, 0.0, position.length() as f32),
        TipShape::Image(_) | TipShape::Square => {
            position.abs().as_vec2().map(|along| smoothstep(1.0, 0.8, along)).element_product()
        }
        _ => smoothstep(1.0, 0.8, position.length() as f32),
    }
}

pub(super) fn generate(
    generation: &Generation,
    shape: &TipShape,
    radius: f32,
    height: f32,
    level: f32,
    below: Ground,
    transaction: &mut Transaction,
) -> Result<()> {
    let landform = generation.landform;
    let alpha = BrushAlpha::new(shape, landform.seed)?;
    generation.write(0.0..1.0, transaction, |patch| {
        let positions = Vec::from_iter(
            generation
                .drawn_positions(patch)
                .map(|position| (position - landform.placement.pivot) / f64::from(radius)),
        );
        let weights = Vec::from_iter(positions.iter().map(|&position| falloff(shape, position)));
        let rise = |i: usize| if weights[i] > 0.0 { height * alpha.sample(positions[i]) } else { 0.0 };
        let samples = 0..positions.len();
        let output = if landform.form.blend() == HeightBlend::Add {
            let rises: HeightPatch = samples.map(|i| round_height(rise(i) * weights[i])).collect();
            EntryPatch {
                heights: [Some(rises.clone()), creating_land(patch, &rises, below)?],
                ..EntryPatch::default()
            }
        } else {
            EntryPatch {
                heights: [Some(samples.map(|i| round_height(level + rise(i))).collect()), None],
                weights: Some(weights.iter().copied().map(round_height).collect()),
                ..EntryPatch::default()
            }
        };
        Ok(generation.confined(patch, output))
    })
}
