//! Interpolation.

use std::ops::{Mul, Sub};

/// The smoothstep curve, for a `t` from 0 to 1.
pub(crate) fn smooth<T: Copy + From<f32> + Mul<Output = T> + Sub<Output = T>>(t: T) -> T {
    t * t * (T::from(3.0) - T::from(2.0) * t)
}

/// Rises from 0 at `from` to 1 at `to`. Unlike glam's, `from` may be above `to`.
pub(crate) fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    smooth(((value - from) / (to - from)).clamp(0.0, 1.0))
}
