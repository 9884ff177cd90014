//! Filling the gaps in a survey with a smooth skin stretched over their rims.

use glam::{FloatExt, USizeVec2, Vec2};

/// How many sweeps go how far. Overshooting settles a wide void sooner, and the last sweeps calm it.
const RELAXATIONS: [(usize, f32); 2] = [(28, 1.8), (6, 1.0)];

/// Replaces each NaN. At least one height must be known.
///
/// A void starts from the same land at half the size, so a few relaxations settle one of any width.
pub(super) fn fill(size: USizeVec2, heights: &mut [f32]) {
    let voids = Vec::from_iter((0..heights.len() as u32).filter(|&index| heights[index as usize].is_nan()));
    if voids.is_empty() {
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
    fill(half, &mut coarse);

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
