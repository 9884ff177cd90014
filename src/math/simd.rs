//! Runtime dispatch of sample loops to the widest SIMD instructions that the processor has. Rust never fuses or
//! reorders floating-point arithmetic, so every width gives identical bits.

use fearless_simd::{Level, dispatch};

/// Runs `work` with the best available target features.
///
/// Only code inlined into `work` benefits, so mark it `#[inline(always)]` and use plain `for` loops. Capture numbers by
/// value: behind a reference, the compiler must assume that each sample written might change them.
#[inline(always)]
pub(crate) fn with_simd<T>(work: impl FnOnce() -> T) -> T {
    dispatch!(Level::new(), _ => work())
}
