//! Thermal erosion (Musgrave and others): material slides to its neighbours wherever the slope exceeds the talus angle.

use std::f32::consts::SQRT_2;

use crate::edit::kernels::scalar_grid::ScalarGrid;

const ITERATIONS: usize = 40;
/// The fraction of the excess height that moves to each of eight neighbours. More would overshoot.
const TRANSFER_RATE: f32 = 0.12;

/// Heights are in units of the node spacing.
pub(super) fn thermal_erosion(terrain: &mut ScalarGrid, max_gradient: f32) {
    let (width, rows) = (terrain.rect.size().x as usize, terrain.rect.size().y as usize);
    // Each pair of neighbours: the first node's column offset, the second's, the rows between them, and their distance.
    let pairs = [(0, 1, 0, 1.0), (0, 0, 1, 1.0), (0, 1, 1, SQRT_2), (1, 0, 1, SQRT_2)];
    for _ in 0..ITERATIONS {
        let before = terrain.values.clone();
        for (from, to, up, distance) in pairs {
            let max_fall = max_gradient * distance;
            let length = width - from.max(to);
            for (here, there) in (0..rows - up).map(|row| (row * width + from, (row + up) * width + to)) {
                let falls =
                    before[here..][..length].iter().zip(&before[there..]).map(|(here, there)| here - there);
                let slides = falls.map(|fall| (fall - fall.clamp(-max_fall, max_fall)) * TRANSFER_RATE);
                terrain.values[here..]
                    .iter_mut()
                    .zip(slides.clone())
                    .for_each(|(height, slide)| *height -= slide);
                terrain.values[there..].iter_mut().zip(slides).for_each(|(height, slide)| *height += slide);
            }
        }
    }
}
