//! Thermal erosion: ground slides to its neighbours wherever it is too steep to lie (Musgrave and others).

use std::f32::consts::SQRT_2;

use crate::edit::kernels::scalar_grid::ScalarGrid;

const ITERATIONS: usize = 40;
/// Of the excess, to each of eight neighbours. More would overshoot.
const TRANSFER_RATE: f32 = 0.12;

/// Heights are in nodes, and `steepest` is a gradient.
pub(super) fn thermal_erosion(land: &mut ScalarGrid, steepest: f32) {
    let (width, rows) = (land.rect.size().x as usize, land.rect.size().y as usize);
    // From a node of each pair to the other: where each starts in its row, how many rows up, and how far.
    let pairs = [(0, 1, 0, 1.0), (0, 0, 1, 1.0), (0, 1, 1, SQRT_2), (1, 0, 1, SQRT_2)];
    for _ in 0..ITERATIONS {
        let before = land.values.clone();
        for (from, to, up, distance) in pairs {
            let (held, length) = (steepest * distance, width - from.max(to));
            for (here, there) in (0..rows - up).map(|row| (row * width + from, (row + up) * width + to)) {
                let falls =
                    before[here..][..length].iter().zip(&before[there..]).map(|(here, there)| here - there);
                let slides = falls.map(|fall| (fall - fall.clamp(-held, held)) * TRANSFER_RATE);
                land.values[here..]
                    .iter_mut()
                    .zip(slides.clone())
                    .for_each(|(height, slide)| *height -= slide);
                land.values[there..].iter_mut().zip(slides).for_each(|(height, slide)| *height += slide);
            }
        }
    }
}
