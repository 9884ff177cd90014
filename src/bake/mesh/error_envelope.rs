//! The tolerance that a mesh has above and below each sample, and tests of triangles against it.

use std::ops::ControlFlow;

use glam::{DVec2, IVec2};

use super::triangulation::{doubled_area, scanlines};

/// A corner of a triangle: its sample, and the height that the mesh has there.
pub(super) type HeightVertex = (IVec2, f32);

pub(super) struct ErrorEnvelope<'a> {
    /// The number of samples along one side.
    pub side: i32,
    pub heights: &'a [f32],
    /// How far the mesh may lie from each height; infinite where that does not matter.
    pub tolerance: Vec<f32>,
    /// The samples that must be vertices, at their own heights.
    pub pinned: &'a [bool],
}

/// A height for a vertex that keeps the triangles around it inside the envelope.
#[derive(Clone, Copy)]
pub(super) struct VertexFit {
    pub height: f32,
    /// The sum of the samples' squared residuals.
    pub squared_error: f64,
}

/// A sample under a triangle.
#[derive(Clone, Copy)]
struct CoveredSample {
    index: usize,
    /// The sample's height minus the triangle's.
    residual: f64,
    tolerance: f64,
    /// The barycentric weight of the triangle's first corner.
    barycentric: f64,
}

impl ErrorEnvelope<'_> {
    /// Visits the samples under a triangle that have a finite tolerance.
    fn scan(
        &self,
        corners: [HeightVertex; 3],
        mut visit: impl FnMut(CoveredSample) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let [(a, first), (b, second), (c, third)] = corners;
        let scale = 1.0 / f64::from(doubled_area([a, b, c]));
        let [to_a, to_b, to_c] = [c - b, a - c, b - a].map(|edge| edge.perp().as_dvec2() * scale);
        let first = f64::from(first);
        let gradient: DVec2 = to_b * (f64::from(second) - first) + to_c * (f64::from(third) - first);
        for (y, row) in scanlines([a, b, c]) {
            for x in *row.start()..*row.end() + 1 {
                let index = (y * self.side + x) as usize;
                let offset = (IVec2::new(x, y) - a).as_dvec2();
                if self.tolerance[index].is_finite() {
                    let residual = f64::from(self.heights[index]) - first - gradient.dot(offset);
                    visit(CoveredSample {
                        index,
                        residual,
                        tolerance: self.tolerance[index].into(),
                        barycentric: 1.0 + to_a.dot(offset),
                    })?;
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// The sample that is furthest outside the envelope, and its error as a multiple of its tolerance.
    pub fn worst_sample(&self, corners: [HeightVertex; 3]) -> Option<(usize, f32)> {
        let mut worst = None;
        let mut factor = 1.0;
        let _ = self.scan(corners, |CoveredSample { index, residual, tolerance, .. }| {
            if residual.abs() > factor * tolerance {
                worst = Some(index);
                factor = residual.abs() / tolerance;
            }
            ControlFlow::Continue(())
        });
        worst.map(|index| (index, factor as f32))
    }

    /// The sum of squared residuals under a triangle, or `None` if it leaves the envelope.
    pub fn squared_error(&self, corners: [HeightVertex; 3]) -> Option<f64> {
        let mut sum = 0.0;
        let flow = self.scan(corners, |CoveredSample { residual, tolerance, .. }| {
            sum += residual * residual;
            if residual.abs() > tolerance { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        flow.is_continue().then_some(sum)
    }

    /// The least-squares height for a vertex joined to all of `ring`, among the heights that stay inside the envelope.
    pub fn fit_vertex(&self, centre: IVec2, ring: &[HeightVertex]) -> Option<VertexFit> {
        /// Matches the map's quantisation, so that a height stays exact in `f32`.
        const STEPS_PER_METRE: f64 = 1024.0;
        let sample_height = self.heights[(centre.y * self.side + centre.x) as usize];
        let mut min = f64::MIN;
        let mut max = f64::MAX;
        let mut sums = [0.0; 3];
        for (&next, &last) in ring.iter().zip(ring.iter().cycle().skip(1)) {
            let flow = self.scan(
                [(centre, sample_height), next, last],
                |CoveredSample { residual, tolerance, barycentric, .. }| {
                    sums = [
                        sums[0] + residual * residual,
                        sums[1] + residual * barycentric,
                        sums[2] + barycentric * barycentric,
                    ];
                    if barycentric > 1e-9 {
                        if residual - tolerance > min * barycentric {
                            min = (residual - tolerance) / barycentric;
                        }
                        if residual + tolerance < max * barycentric {
                            max = (residual + tolerance) / barycentric;
                        }
                    }
                    if min > max { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
                },
            );
            flow.continue_value()?;
        }
        let min = (min * STEPS_PER_METRE).ceil();
        let max = (max * STEPS_PER_METRE).floor();
        (min <= max).then(|| {
            let lift =
                (sums[1] / sums[2].max(1.0) * STEPS_PER_METRE).round().clamp(min, max) / STEPS_PER_METRE;
            VertexFit {
                height: sample_height + lift as f32,
                squared_error: sums[0] + lift * (lift * sums[2] - 2.0 * sums[1]),
            }
        })
    }
}

/// The fewest samples of a line to keep so that the segments between them stay within tolerance. The result depends on
/// that line alone, so the tiles on both sides of a border agree.
pub(super) fn simplify_line(heights: &[f32], tolerance: &[f32], pinned: &[bool]) -> Vec<usize> {
    // For each sample: the fewest segments that end there, and where the last of them begins.
    let mut best = vec![(0, 0); heights.len()];
    best[1..].fill((usize::MAX, 0));
    for from in 0..heights.len() {
        let (mut min, mut max) = (f64::MIN, f64::MAX);
        for to in from + 1..heights.len() {
            let rise = f64::from(heights[to]) - f64::from(heights[from]);
            let run = (to - from) as f64;
            if (min..=max).contains(&(rise / run)) {
                best[to] = best[to].min((best[from].0 + 1, from));
            }
            min = min.max((rise - f64::from(tolerance[to])) / run);
            max = max.min((rise + f64::from(tolerance[to])) / run);
            if pinned[to] || min > max {
                break;
            }
        }
    }
    std::iter::successors(Some(heights.len() - 1), |&to| (to > 0).then_some(best[to].1)).collect()
}
