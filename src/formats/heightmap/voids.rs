//! Filling the gaps in a survey with a smooth skin stretched over their rims.

use glam::{FloatExt, USizeVec2, Vec2};

use crate::formats::raster::{Codes, Raster};

const MARKS: [f32; 3] = [-9999.0, -32_767.0, -32_768.0];
const APART: f32 = 2000.0;
/// How many sweeps go how far. Overshooting settles a wide void sooner, and the last sweeps calm it.
const RELAXATIONS: [(usize, f32); 2] = [(28, 1.8), (6, 1.0)];

/// Makes NaN of what surveys mark voids with, though they do not always say so. Returns how many voids there are.
pub(super) fn mark(raster: &mut Raster) -> usize {
    let Codes::Real(heights) = &mut raster.codes else { return 0 };
    // In centimetres, say, such codes are heights if the land comes anywhere near them.
    let is_scaled = raster.scale.is_some_and(|scale| scale.each.abs() < 0.3);
    let stands_apart = |mark: f32| !heights.iter().any(|&code| (1.5..APART).contains(&(code - mark).abs()));
    let marks = Vec::from_iter(MARKS.into_iter().filter(|&mark| !is_scaled || stands_apart(mark)));
    let is_void = |code: f32| {
        code.is_nan() || code.abs() >= 1e30 || marks.contains(&code) || (!is_scaled && code < -32_768.0)
    };
    heights.iter_mut().filter(|code| is_void(**code)).map(|code| *code = f32::NAN).count()
}

/// Replaces each NaN.
pub(super) fn fill(raster: &mut Raster) {
    if let Codes::Real(heights) = &mut raster.codes {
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
