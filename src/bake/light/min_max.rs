//! Minimum and maximum for the inner loops.

/// Like `f32::max`, but a single instruction, so that loops vectorise. [`fast_min`] is its counterpart.
pub(super) fn fast_max(one: f32, other: f32) -> f32 {
    if one > other { one } else { other }
}

pub(super) fn fast_min(one: f32, other: f32) -> f32 {
    if one < other { one } else { other }
}
