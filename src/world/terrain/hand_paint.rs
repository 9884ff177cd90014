//! Where a tile was painted by hand, so that auto-paint can leave that alone.

use std::array;

use glam::IVec2;

use crate::world::{PATCHES_PER_TILE, SampleStep};

/// A bit for each cell of 4 m, in a word for each patch. That is too coarse to cost a stroke any time, or a file
/// more than a few bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct HandPaint(pub [u64; PATCHES_PER_TILE]);

impl HandPaint {
    pub const NONE: Self = Self([0; PATCHES_PER_TILE]);
    const CELLS_PER_SIDE: usize = 8;

    /// The cells of a patch in which some sample has at least this opacity.
    pub fn cells_above(threshold: f32, opacity: &[f32], step: SampleStep) -> u64 {
        let cell_side = step.patch_side() / Self::CELLS_PER_SIDE;
        let mut cells = 0;
        for (row, band) in opacity.chunks_exact(cell_side * step.patch_side()).enumerate() {
            let mut is_above = [false; 64];
            for samples in band.chunks_exact(step.patch_side()) {
                for (is_above, &opacity) in is_above.iter_mut().zip(samples) {
                    *is_above |= opacity >= threshold;
                }
            }
            for (column, samples) in is_above.chunks_exact(cell_side).take(Self::CELLS_PER_SIDE).enumerate() {
                cells |= u64::from(samples.contains(&true)) << (row * Self::CELLS_PER_SIDE + column);
            }
        }
        cells
    }

    /// Whether one of a patch's `cells` holds a sample, given in the map's coordinates.
    pub fn holds(cells: u64, sample: IVec2, step: SampleStep) -> bool {
        let side = step.patch_side() as i32;
        let cell = sample.rem_euclid(IVec2::splat(side)) * Self::CELLS_PER_SIDE as i32 / side;
        cells >> (cell.y * Self::CELLS_PER_SIDE as i32 + cell.x) & 1 == 1
    }

    /// Keeps each side's changes. Two sides that both change a bit agree.
    pub fn merged([base, ours, theirs]: [&Self; 3]) -> Self {
        Self(array::from_fn(|i| base.0[i] ^ (base.0[i] ^ ours.0[i] | base.0[i] ^ theirs.0[i])))
    }
}
