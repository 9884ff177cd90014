//! Finds the voids (no-data samples) in a DEM and fills them with a smooth membrane. Laplace's equation is solved
//! coarse to fine, with successive over-relaxation at each level.

use glam::{FloatExt, USizeVec2, Vec2};

use crate::formats::raster::{Raster, SampleBuffer};

const COMMON_NO_DATA_VALUES: [f32; 8] =
    [-99_999.0, -32_768.0, -32_767.0, -9999.0, -999.0, 9999.0, 32_767.0, 65_535.0];
/// The limits on the gap that makes a value an outlier. A gap below the first never does, and one above the second or
/// [`GAP_RAW_VALUES`] always does.
const GAP_METRES: (f32, f32) = (50.0, 500.0);
const GAP_RAW_VALUES: f32 = 5000.0;
/// The number of sweeps and their relaxation factor. Over-relaxation converges faster on a wide void, and the final
/// plain sweeps damp its oscillation.
const RELAXATIONS: [(usize, f32); 2] = [(28, 1.8), (6, 1.0)];

/// Whether raw values are in a small unit such as centimetres, where common no-data values may be real heights.
fn is_scaled(raster: &Raster) -> bool {
    raster.scale.is_some_and(|scale| scale.factor.abs() < 0.3)
}

/// Replaces impossible heights with NaN, and returns the number of voids.
pub(super) fn mark(raster: &mut Raster) -> usize {
    let is_scaled = is_scaled(raster);
    let SampleBuffer::F32(heights) = &mut raster.values else { return 0 };
    let is_void = |value: f32| {
        value.is_nan() || value.abs() >= 1e30 || (!is_scaled && (value == -9999.0 || value <= -32_767.0))
    };
    heights.iter_mut().filter(|value| is_void(**value)).map(|value| *value = f32::NAN).count()
}

/// A DEM's minimum or maximum value, if it lies further from all other values than those span.
fn outliers(raster: &Raster) -> Vec<f32> {
    if raster.scale.is_none() && raster.full_scale != 1.0 {
        return Vec::new();
    }
    let ends = <[f32; 2]>::from(raster.values.range());
    let inner = raster.values.iter().filter(|value| !ends.contains(value));
    let (min, max) = inner.fold((f32::MAX, f32::MIN), |(min, max), value| (min.min(value), max.max(value)));
    let factor = raster.scale.map_or(1.0, |scale| scale.factor.abs()) as f32;
    let max_gap = (max - min).max(GAP_METRES.0 / factor).min(GAP_METRES.1 / factor).min(GAP_RAW_VALUES);
    ends.into_iter().filter(|end| min < max && !(min - max_gap..=max + max_gap).contains(end)).collect()
}

/// Masks the outliers that are common no-data values. Returns any other outlier, which could equally be a sea or a
/// chasm.
pub(super) fn mask_undeclared_no_data(raster: &mut Raster) -> Option<f32> {
    let (common, others): (Vec<f32>, Vec<f32>) =
        outliers(raster).into_iter().partition(|value| COMMON_NO_DATA_VALUES.contains(value));
    for no_data in common {
        raster.mask_no_data(no_data.into());
    }
    // These become voids in any case.
    others.into_iter().find(|&value| value.abs() < 1e30 && (value > -32_767.0 || is_scaled(raster)))
}

/// Fills every NaN from its surroundings.
pub(super) fn fill(raster: &mut Raster) {
    if let SampleBuffer::F32(heights) = &mut raster.values {
        relax(raster.size, heights);
    }
}

/// Initialises the voids from the solution at half resolution, so that a few sweeps converge at any width.
fn relax(size: USizeVec2, heights: &mut [f32]) {
    let voids = Vec::from_iter((0..heights.len() as u32).filter(|&index| heights[index as usize].is_nan()));
    if voids.is_empty() || heights.len() == 1 {
        return;
    }
    let coords = |index: usize| USizeVec2::new(index % size.x, index / size.x);
    let half = (size + 1) / 2;
    let mean = |index: usize| {
        let corner = USizeVec2::new(index % half.x, index / half.x) * 2;
        let four =
            [(0, 0), (1, 0), (0, 1), (1, 1)].map(|offset| (corner + USizeVec2::from(offset)).min(size - 1));
        let known = four.iter().map(|at| heights[at.y * size.x + at.x]).filter(|height| !height.is_nan());
        known.clone().sum::<f32>() / known.count() as f32
    };
    let mut coarse = Vec::from_iter((0..half.element_product()).map(mean));
    relax(half, &mut coarse);

    for index in voids.iter().map(|&index| index as usize) {
        let at = ((coords(index).as_vec2() - 0.5) / 2.0).max(Vec2::ZERO);
        let (low, high) = (at.as_usizevec2(), (at.as_usizevec2() + 1).min(half - 1));
        let row = |y: usize| coarse[y * half.x + low.x].lerp(coarse[y * half.x + high.x], at.x.fract());
        heights[index] = row(low.y).lerp(row(high.y), at.y.fract());
    }
    let sweeps = RELAXATIONS.into_iter().flat_map(|(sweeps, factor)| std::iter::repeat_n(factor, sweeps));
    for (factor, index) in sweeps.flat_map(|factor| voids.iter().map(move |&index| (factor, index as usize)))
    {
        let at = coords(index);
        let (low, high) = (at.saturating_sub(USizeVec2::ONE), (at + 1).min(size - 1));
        let around = [(low.x, at.y), (high.x, at.y), (at.x, low.y), (at.x, high.y)];
        let mean = around.iter().map(|(x, y)| heights[y * size.x + x]).sum::<f32>() / 4.0;
        heights[index] = heights[index].lerp(mean, factor);
    }
}
