//! A tile: 8×8 patches that its copies share until one is replaced.

use std::array;
use std::sync::{Arc, OnceLock};

use super::{MaterialKey, PATCHES_PER_SIDE, SplatPatch, Step};

pub(crate) const PATCHES_PER_TILE: usize = (PATCHES_PER_SIDE * PATCHES_PER_SIDE) as usize;
pub(crate) const MAX_HEIGHT: f32 = 16_000.0;
pub(crate) const HEIGHT_STEPS_PER_METRE: f32 = 1024.0;

/// The heights that a patch owns, each a result of [`round_height`].
pub(crate) type HeightPatch = Arc<[f32]>;

/// The nearest height that a map can hold.
pub(crate) fn round_height(metres: f32) -> f32 {
    // An `f32` of 2²³ or more has no fraction, so adding that rounds; unlike `round`, it vectorises on any x86-64.
    const WHOLE: f32 = 8_388_608.0;
    let steps = metres.clamp(-MAX_HEIGHT, MAX_HEIGHT) * HEIGHT_STEPS_PER_METRE;
    let shift = if steps.abs() < WHOLE { WHOLE.copysign(steps) } else { 0.0 };
    (steps + shift - shift) / HEIGHT_STEPS_PER_METRE
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Tile {
    pub heights: [HeightPatch; PATCHES_PER_TILE],
    pub splats: [Arc<SplatPatch>; PATCHES_PER_TILE],
    /// Optional sections that a later version wrote, by tag. They are saved again as they came.
    pub foreign: Vec<([u8; 4], Arc<[u8]>)>,
}

impl Tile {
    /// What a missing file means: grass at height 0.
    pub fn blank(step: Step) -> &'static Arc<Self> {
        static BLANK: [OnceLock<Arc<Tile>>; 2] = [OnceLock::new(), OnceLock::new()];
        BLANK[step as usize].get_or_init(|| {
            let heights: HeightPatch = vec![0.0; step.patch_samples()].into();
            let splat = Arc::new(SplatPatch::filled(MaterialKey::GRASS, step.patch_samples()));
            Arc::new(Self {
                heights: array::from_fn(|_| heights.clone()),
                splats: array::from_fn(|_| splat.clone()),
                foreign: Vec::new(),
            })
        })
    }

    /// Sorted by key.
    pub fn materials(&self) -> Vec<MaterialKey> {
        let mut keys: Vec<MaterialKey> = self.splats.iter().flat_map(|splat| splat.materials()).collect();
        keys.sort();
        keys.dedup();
        keys
    }
}
