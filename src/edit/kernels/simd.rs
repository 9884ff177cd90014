//! A vectorised loop over a patch's heights.

use std::iter;
use std::sync::Arc;

pub(crate) use crate::math::simd::with_simd;
use crate::world::{HeightPatch, round_height};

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
