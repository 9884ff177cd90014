//! A rectangle of numbers that can be read between its nodes.

use glam::{DVec2, IVec2, Vec2, Vec4};

use crate::world::SampleRect;

/// Past its edges it repeats them.
#[derive(Clone)]
pub(crate) struct ScalarGrid {
    pub rect: SampleRect,
    pub values: Vec<f32>,
}

/// The cubic B-spline's weights for four nodes, and their derivatives.
fn b_spline_weights(share: f32) -> (Vec4, Vec4) {
    let (t, s) = (share, 1.0 - share);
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

    /// The value and the gradient of a smooth surface near the nodes.
    pub fn sample_bicubic(&self, at: DVec2) -> (f32, Vec2) {
        let floor = at.floor();
        let (first, within) = (floor.as_ivec2() - 1, (at - floor).as_vec2());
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
        let ((across, across_slope), (up, up_slope)) =
            (b_spline_weights(within.x), b_spline_weights(within.y));
        let line = rows * up;
        (line.dot(across), Vec2::new(line.dot(across_slope), (rows * up_slope).dot(across)))
    }
}
