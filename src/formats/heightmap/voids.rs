//! Filling the gaps in a survey with a smooth skin stretched over their rims.

use glam::{FloatExt, USizeVec2, Vec2};

use crate::formats::raster::{Raster, SampleBuffer};

const COMMON_NO_DATA_VALUES: [f32; 8] =
    [-99_999.0, -32_768.0, -32_767.0, -9999.0, -999.0, 9999.0, 32_767.0, 65_535.0];
/// A gap is never far below the first, and always above the second or [`GAP_CODES`].
const GAP_METRES: (f32, f32) = (50.0, 500.0);
const GAP_CODES: f32 = 5000.0;
/// How many sweeps go how far. Overshooting settles a wide void sooner, and the last sweeps calm it.
const RELAXATIONS: [(usize, f32); 2] = [(28, 1.8), (6, 1.0)];

/// In centimetres, say, the usual marks may be heights.
fn is_scaled(raster: &Raster) -> bool {
    raster.scale.is_some_and(|scale| scale.factor.abs() < 0.3)
}

/// Makes NaN of what no land could be. Returns how many voids there are.
pub(super) fn mark(raster: &mut Raster) -> usize {
    let is_scaled = is_scaled(raster);
    let SampleBuffer::F32(heights) = &mut raster.values else { return 0 };
    let is_void = |code: f32| {
        code.is_nan() || code.abs() >= 1e30 || (!is_scaled && (code == -9999.0 || code <= -32_767.0))
    };
    heights.iter_mut().filter(|code| is_void(**code)).map(|code| *code = f32::NAN).count()
}

/// A survey's lowest or highest code, where it lies further from all other land than that has relief.
fn outliers(raster: &Raster) -> Vec<f32> {
    if raster.scale.is_none() && raster.full_scale != 1.0 {
        return Vec::new();
    }
    let ends = <[f32; 2]>::from(raster.values.range());
    let land = raster.values.iter().filter(|code| !ends.contains(code));
    let (least, most) =
        land.fold((f32::MAX, f32::MIN), |(least, most), code| (least.min(code), most.max(code)));
    let each = raster.scale.map_or(1.0, |scale| scale.factor.abs()) as f32;
    let far = (most - least).max(GAP_METRES.0 / each).min(GAP_METRES.1 / each).min(GAP_CODES);
    ends.into_iter().filter(|end| least < most && !(least - far..=most + far).contains(end)).collect()
}

/// Hides the outliers that are usual marks for voids. Returns another, which may as well be a sea or a chasm.
pub(super) fn mask_undeclared_no_data(raster: &mut Raster) -> Option<f32> {
    let (marks, others): (Vec<f32>, Vec<f32>) =
        outliers(raster).into_iter().partition(|code| COMMON_NO_DATA_VALUES.contains(code));
    marks.into_iter().for_each(|mark| raster.mask_no_data(mark.into()));
    // These become voids in any case.
    others.into_iter().find(|&code| code.abs() < 1e30 && (code > -32_767.0 || is_scaled(raster)))
}

/// Replaces each NaN.
pub(super) fn fill(raster: &mut Raster) {
    if let SampleBuffer::F32(heights) = &mut raster.values {
        relax(raster.size, heights);
    }
}

/// A void starts from the same land at half the size, so a few relaxations settle one of any width.
fn relax(size: USizeVec2, heights: &mut [f32]) {
    let voids = Vec::from_iter((0..heights.len() as u32).filter(|&index| heights[index as usize].is_nan()));
    if voids.is_empty() || heights.len() == 1 {
        return;
    }
    let place = |index: usize| USizeVec2::new(index % size.x, index / size.x);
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
        let at = ((place(index).as_vec2() - 0.5) / 2.0).max(Vec2::ZERO);
        let (low, high) = (at.as_usizevec2(), (at.as_usizevec2() + 1).min(half - 1));
        let row = |y: usize| coarse[y * half.x + low.x].lerp(coarse[y * half.x + high.x], at.x.fract());
        heights[index] = row(low.y).lerp(row(high.y), at.y.fract());
    }
    let sweeps = RELAXATIONS.into_iter().flat_map(|(sweeps, reach)| std::iter::repeat_n(reach, sweeps));
    for (reach, index) in sweeps.flat_map(|reach| voids.iter().map(move |&index| (reach, index as usize))) {
        let at = place(index);
        let (low, high) = (at.saturating_sub(USizeVec2::ONE), (at + 1).min(size - 1));
        let around = [(low.x, at.y), (high.x, at.y), (at.x, low.y), (at.x, high.y)];
        let mean = around.iter().map(|(x, y)| heights[y * size.x + x]).sum::<f32>() / 4.0;
        heights[index] = heights[index].lerp(mean, reach);
    }
}
