//! Infers a normal map's green-channel convention (OpenGL or DirectX) from its pixels.

use glam::Vec2;
use image::RgbImage;

/// Whether green points down, as in DirectX. Returns `None` if the pixels are inconclusive.
///
/// A height field's gradient has no curl, so its two mixed partial derivatives are equal. With green flipped, one is
/// the negative of the other, so the sign of their correlation gives the convention.
pub(crate) fn is_green_down(image: &RgbImage) -> Option<bool> {
    const MIN_CORRELATION: f64 = 0.3;
    let slope = |x: u32, y: u32| {
        let [right, green, out] = image[(x, y)].0.map(|level| f32::from(level) - 127.5);
        Vec2::new(right, green) / out.max(20.0)
    };
    let mut product = 0.0;
    let mut squares = [0.0; 2];
    for (x, y) in (1..image.height()).flat_map(|y| (1..image.width()).map(move |x| (x, y))) {
        let [above_left, above, left, here] =
            [(x - 1, y - 1), (x, y - 1), (x - 1, y), (x, y)].map(|(x, y)| slope(x, y));
        let downwards = f64::from((left + here - above_left - above).x);
        let rightwards = f64::from((above + here - above_left - left).y);
        product += downwards * rightwards;
        squares = [squares[0] + downwards * downwards, squares[1] + rightwards * rightwards];
    }
    let correlation = product / (squares[0] * squares[1]).sqrt();
    (correlation.abs() >= MIN_CORRELATION).then_some(correlation > 0.0)
}
