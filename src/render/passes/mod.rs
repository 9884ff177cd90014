//! The passes of a frame, in order.
//!
//! The first group draws all that stands still, and its result is kept until the camera or the map changes. In draft
//! quality it is spread over several frames. The second group runs every frame.

mod effects;
pub(super) mod inputs;
pub(super) mod lava;
mod lava_maps;
mod overlay;
mod post;
mod scene;
mod shadow;

use inputs::{CachedInputs, FrameInputs, SceneStats};
use wgpu::CommandEncoder;

use crate::view::Shading;

/// A pass whose result is kept. Each is small enough for one frame.
#[derive(Clone, Copy)]
pub(super) enum CachedPass {
    Shadow {
        cascade: usize,
    },
    LavaMaps,
    /// One of `count` horizontal strips of the scene.
    Scene {
        band: u32,
        count: u32,
    },
}

pub(super) fn cached_passes(shadow_cascades: usize, bands: u32) -> impl Iterator<Item = CachedPass> {
    let shadows = (0..shadow_cascades).map(|cascade| CachedPass::Shadow { cascade });
    let scene = (0..bands).map(move |band| CachedPass::Scene { band, count: bands });
    shadows.chain([CachedPass::LavaMaps]).chain(scene)
}

impl CachedPass {
    pub fn run(self, inputs: CachedInputs, stats: &mut SceneStats, encoder: &mut CommandEncoder) {
        match self {
            Self::Shadow { cascade } => shadow::draw_cascade(cascade, inputs, encoder),
            Self::LavaMaps => lava_maps::draw(inputs, encoder),
            Self::Scene { band, count } => scene::draw_band(band, count, inputs, stats, encoder),
        }
    }
}

/// Runs the passes of every frame. Each takes the HDR colour so far, and the scene's depth is there to read.
pub(super) fn present(inputs: FrameInputs, encoder: &mut CommandEncoder) {
    let mut colour = &inputs.targets.scene_colour;
    if inputs.scene.shading == Shading::Shaded {
        if inputs.looks != 0 {
            lava::composite(inputs, encoder);
            effects::draw_transparent(inputs, encoder);
            colour = effects::heat_haze(inputs, encoder);
        }
        post::bloom(colour, inputs, encoder);
        post::tone_map(colour, inputs, encoder);
    } else {
        post::copy(colour, inputs, encoder);
    }
    overlay::draw(inputs, encoder);
}
