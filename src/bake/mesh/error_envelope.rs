//! The room that a mesh has above and below each sample, and how triangles fit in it.

use std::ops::ControlFlow;

use glam::{DVec2, IVec2};

use super::triangulation::{doubled_area, scanlines};

/// A corner of a triangle: its sample, and the height that the mesh has there.
pub(super) type HeightVertex = (IVec2, f32);

pub(super) struct ErrorEnvelope<'a> {
    /// The samples along one side.
    pub side: i32,
    pub heights: &'a [f32],
    /// How far the mesh may lie from each height; infinite where that does not matter.
    pub tolerance: Vec<f32>,
    /// The samples that must be vertices, at their own heights.
    pub pinned: &'a [bool],
}

/// A height for a vertex that keeps the triangles round it in the corridor.
#[derive(Clone, Copy)]
pub(super) struct VertexFit {
    pub height: f32,
    /// The sum of the samples' squared misses.
    pub squared_error: f64,
}

/// A sample under a triangle.
#[derive(Clone, Copy)]
struct CoveredSample {
    index: usize,
    /// From the triangle up to the sample.
    residual: f64,
    tolerance: f64,
    /// How far the triangle rises here when its first corner rises by 1.
    barycentric: f64,
}

impl ErrorEnvelope<'_> {
    /// Visits the samples whose heights matter.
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
                let (index, offset) = ((y * self.side + x) as usize, (IVec2::new(x, y) - a).as_dvec2());
                if self.tolerance[index].is_finite() {
                    let miss = f64::from(self.heights[index]) - first - gradient.dot(offset);
                    visit(CoveredSample {
                        index,
                        residual: miss,
                        tolerance: self.tolerance[index].into(),
                        barycentric: 1.0 + to_a.dot(offset),
                    })?;
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// The sample that is furthest outside the corridor, and by what factor.
    pub fn worst_sample(&self, corners: [HeightVertex; 3]) -> Option<(usize, f32)> {
        let (mut worst, mut factor) = (None, 1.0);
        let _ = self.scan(corners, |CoveredSample { index, residual: miss, tolerance: room, .. }| {
            if miss.abs() > factor * room {
                (worst, factor) = (Some(index), miss.abs() / room);
            }
            ControlFlow::Continue(())
        });
        worst.map(|index| (index, factor as f32))
    }

    /// As in [`Fit`]; none if the triangle leaves the corridor.
    pub fn squared_error(&self, corners: [HeightVertex; 3]) -> Option<f64> {
        let mut strain = 0.0;
        let flow = self.scan(corners, |CoveredSample { residual: miss, tolerance: room, .. }| {
            strain += miss * miss;
            if miss.abs() > room { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        flow.is_continue().then_some(strain)
    }

    /// Of the heights at which a vertex can be joined to all of `ring`, the one with the least strain.
    pub fn fit_vertex(&self, centre: IVec2, ring: &[HeightVertex]) -> Option<VertexFit> {
        /// As on the map, so that a height stays exact in `f32`.
        const STEPS_PER_METRE: f64 = 1024.0;
        let own = self.heights[(centre.y * self.side + centre.x) as usize];
        let (mut least, mut most, mut sums) = (f64::MIN, f64::MAX, [0.0; 3]);
        for (&next, &last) in ring.iter().zip(ring.iter().cycle().skip(1)) {
            let flow = self.scan(
                [(centre, own), next, last],
                |CoveredSample { residual: miss, tolerance: room, barycentric: leverage, .. }| {
                    sums = [sums[0] + miss * miss, sums[1] + miss * leverage, sums[2] + leverage * leverage];
                    if leverage > 1e-9 {
                        if miss - room > least * leverage {
                            least = (miss - room) / leverage;
                        }
                        if miss + room < most * leverage {
                            most = (miss + room) / leverage;
                        }
                    }
                    if least > most { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
                },
            );
            flow.continue_value()?;
        }
        let (least, most) = ((least * STEPS_PER_METRE).ceil(), (most * STEPS_PER_METRE).floor());
        (least <= most).then(|| {
            let lift =
                (sums[1] / sums[2].max(1.0) * STEPS_PER_METRE).round().clamp(least, most) / STEPS_PER_METRE;
            VertexFit {
                height: own + lift as f32,
                squared_error: sums[0] + lift * (lift * sums[2] - 2.0 * sums[1]),
            }
        })
    }
}

/// Which samples of a line to keep, as few as possible, so that the straight pieces between them stay in their
/// room. It depends on that line alone, so the tiles on both sides of a border agree.
pub(super) fn simplify_line(heights: &[f32], room: &[f32], pins: &[bool]) -> Vec<usize> {
    // For each sample: the fewest pieces that end there, and where the last of them begins.
    let mut best = vec![(0, 0); heights.len()];
    best[1..].fill((usize::MAX, 0));
    for from in 0..heights.len() {
        let (mut least, mut most) = (f64::MIN, f64::MAX);
        for to in from + 1..heights.len() {
            let (rise, run) = (f64::from(heights[to]) - f64::from(heights[from]), (to - from) as f64);
            if (least..=most).contains(&(rise / run)) {
                best[to] = best[to].min((best[from].0 + 1, from));
            }
            least = least.max((rise - f64::from(room[to])) / run);
            most = most.min((rise + f64::from(room[to])) / run);
            if pins[to] || least > most {
                break;
            }
        }
    }
    std::iter::successors(Some(heights.len() - 1), |&to| (to > 0).then_some(best[to].1)).collect()
}
