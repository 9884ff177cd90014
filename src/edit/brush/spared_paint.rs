//! The paint that Auto-paint leaves alone: that of roads and rivers, and if it is told to, hand paint.

use std::sync::Arc;

use crate::edit::kernels::box_blur::BoxBlur;
use crate::edit::spline::BedCover;
use crate::error::Result;
use crate::lava::ShapeId;
use crate::math::interpolate::smoothstep;
use crate::world::{
    Compositor, Contents, EntryKey, Ground, HandPaint, Layers, PatchCoord, Sheet, StackPosition,
};

/// Hand paint is recorded in square cells, whose corners a blur of this many metres rounds off.
const HAND_PAINT_BLUR: f64 = 3.0;

/// How much is spared where a bed's paint has this opacity. Sparing its faint verge would leave a strip of old ground.
pub(super) fn spared_share(opacity: f32) -> f32 {
    smoothstep(0.5, 0.8, opacity)
}

pub(super) struct SparedPaint {
    beds: BedCover,
    /// The layer that is painted on. Those above it cover its paint, and need no sparing.
    layer: ShapeId,
    layers: Arc<Layers>,
    keeps_hand_paint: bool,
}

impl SparedPaint {
    pub fn new(keeps_hand_paint: bool, layer: ShapeId, contents: &Contents) -> Self {
        Self {
            beds: BedCover::new(contents, layer),
            layer,
            layers: contents.layers.clone(),
            keeps_hand_paint,
        }
    }

    /// Scales down a patch's mask where its paint is spared.
    pub fn apply(&self, patch: PatchCoord, ground: Ground, mask: &mut [f32]) -> Result<()> {
        if ground.sheet != Sheet::Ground {
            return Ok(());
        }
        for (weight, opacity) in mask.iter_mut().zip(self.beds.opacity(patch, ground.grid)) {
            *weight *= 1.0 - spared_share(opacity);
        }
        if self.keeps_hand_paint {
            let step = ground.grid.step;
            let marks = |other: PatchCoord| {
                let top = StackPosition::of(EntryKey::hand(self.layer, u32::MAX), &self.layers);
                let cells = Compositor::below(top, true, &*ground.tiles.tile(other.tile())?, &self.layers)
                    .hand_paint(other.index_in_tile());
                Ok(Vec::from_iter(
                    other
                        .samples(step)
                        .samples()
                        .map(|sample| f32::from(HandPaint::holds(cells, sample, step))),
                ))
            };
            let blur = BoxBlur::compute(
                patch.samples(step),
                (HAND_PAINT_BLUR / step.metres()) as i32,
                ground.grid,
                marks,
            )?;
            for (weight, marked) in mask.iter_mut().zip(blur.patch_values(patch)) {
                *weight *= smoothstep(0.45, 0.1, marked);
            }
        }
        Ok(())
    }
}
