//! A rectangular grid of scalars, with bicubic B-spline sampling.

use glam::{DVec2, IVec2, Vec2, Vec4};

use crate::world::SampleRect;

/// Reads outside `rect` are clamped to its edge.
#[derive(Clone)]
pub(crate) struct ScalarGrid {
    pub rect: SampleRect,
    pub values: Vec<f32>,
}

/// The cubic B-spline's weights for four nodes, and their derivatives.
fn b_spline_weights(fraction: f32) -> (Vec4, Vec4) {
    let (t, s) = (fraction, 1.0 - fraction);
    let inner = |t: f32| 4.0 + t * t * (3.0 * t - 6.0);
    let slope = |t: f32| t * (3.0 * t - 4.0);
    (
        Vec4::new(s * s * s, inner(t), inner(s), t * t * t) / 6.0,
        Vec4::new(-s * s, slope(t), -slope(s), t * t) / 2.0,
    )
}

impl ScalarGrid {
    pub fn from_fn(rect: SampleRect, value: impl FnMut(IVec2) -> f32) -> Self {
        Self { rect, values: rect.samples().map(value).collect() }
    }

    pub fn at(&self, node: IVec2) -> f32 {
        self.values[self.rect.index_of(self.rect.closest_sample(node))]
    }

    /// Returns the value and gradient of the B-spline surface, which passes near the nodes rather than through them.
    pub fn sample_bicubic(&self, position: DVec2) -> (f32, Vec2) {
        let floor = position.floor();
        let first = floor.as_ivec2() - 1;
        let fraction = (position - floor).as_vec2();
        let is_inside =
            self.rect.closest_sample(first) == first && self.rect.closest_sample(first + 3) == first + 3;
        let row = |y: i32| {
            let start = first + IVec2::new(0, y);
            if is_inside {
                Vec4::from_slice(&self.values[self.rect.index_of(start)..])
            } else {
                Vec4::from_array([0, 1, 2, 3].map(|x| self.at(start + IVec2::new(x, 0))))
            }
        };
        let rows = glam::Mat4::from_cols(row(0), row(1), row(2), row(3));
        let (weights_x, slopes_x) = b_spline_weights(fraction.x);
        let (weights_y, slopes_y) = b_spline_weights(fraction.y);
        let line = rows * weights_y;
        (line.dot(weights_x), Vec2::new(line.dot(slopes_x), (rows * slopes_y).dot(weights_x)))
    }
}
