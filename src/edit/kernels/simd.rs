//! Loops over samples, with the widest vector instructions that the processor has. Rust never fuses or reorders
//! arithmetic, so every width gives the same bits.

use std::iter;
use std::sync::Arc;

use fearless_simd::{Level, dispatch};

use crate::world::{HeightPatch, round_height};

/// Only what is inlined into `work` gains, so mark it `#[inline(always)]` and give it plain `for` loops.
/// Move numbers into it: behind a reference, one might change with each sample written.
#[inline(always)]
pub(crate) fn with_simd<T>(work: impl FnOnce() -> T) -> T {
    dispatch!(Level::new(), _ => work())
}

/// Each of `heights` after `change`, which is also given that sample's input, rounded for a map.
pub(crate) fn map_heights<T>(
    heights: &[f32],
    inputs: impl IntoIterator<Item = T>,
    change: impl Fn(f32, T) -> f32,
) -> HeightPatch {
    let mut changed = HeightPatch::from_iter(iter::repeat_n(0.0, heights.len()));
    let own = Arc::make_mut(&mut changed);
    with_simd(
        #[inline(always)]
        move || {
            for ((changed, height), input) in own.iter_mut().zip(heights).zip(inputs) {
                *changed = round_height(change(*height, input));
            }
        },
    );
    changed
}
