//! Runtime dispatch of sample loops to the widest SIMD instructions that the processor has. Rust never fuses or
//! reorders floating-point arithmetic, so every width gives identical bits.

use std::iter;
use std::sync::Arc;

use fearless_simd::{Level, dispatch};

use crate::world::{HeightPatch, round_height};

/// Runs `work` with the best available target features.
///
/// Only code inlined into `work` benefits, so mark it `#[inline(always)]` and use plain `for` loops. Capture numbers by
/// value: behind a reference, the compiler must assume that each sample written might change them.
#[inline(always)]
pub(crate) fn with_simd<T>(work: impl FnOnce() -> T) -> T {
    dispatch!(Level::new(), _ => work())
}

/// Applies `change` to each height and its matching input, and rounds the results to the precision that a map stores.
pub(crate) fn map_heights<T>(
    heights: &[f32],
    inputs: impl IntoIterator<Item = T>,
    change: impl Fn(f32, T) -> f32,
) -> HeightPatch {
    let mut changed = HeightPatch::from_iter(iter::repeat_n(0.0, heights.len()));
    let output = Arc::make_mut(&mut changed);
    with_simd(
        #[inline(always)]
        move || {
            for ((changed, height), input) in output.iter_mut().zip(heights).zip(inputs) {
                *changed = round_height(change(*height, input));
            }
        },
    );
    changed
}
