//! The rivers of lava in the active region, and the ribbons that draw their currents.

use std::sync::Arc;

use crate::render::Scene;
use crate::render::gpu::vertex_formats::RiverInstance;
use crate::view::ActiveRegion;
use crate::world::{RiverPoint, Spline, Splines};

#[derive(Default)]
pub(crate) struct Rivers {
    /// Increases whenever they change.
    pub revision: u64,
    pub courses: Vec<Vec<RiverPoint>>,
    source: Option<(Arc<Splines>, ActiveRegion)>,
}

impl Rivers {
    pub fn update(&mut self, scene: &Scene) {
        let (splines, region) = (&scene.contents.splines, scene.resident.region);
        if self.source.as_ref().is_some_and(|old| Arc::ptr_eq(&old.0, splines) && old.1 == region) {
            return;
        }
        self.source = Some((splines.clone(), region));
        let is_near = |point: &RiverPoint| region.area().distance(point.at) < 2.0 * point.half_width + 4.0;
        let courses = splines.list().iter().filter_map(Spline::lava_course);
        let courses = Vec::from_iter(courses.filter(|course| course.iter().any(is_near)));
        self.revision += u64::from(!(courses.is_empty() && self.courses.is_empty()));
        self.courses = courses;
    }

    pub fn instances(&self, region: ActiveRegion) -> Vec<RiverInstance> {
        let stretches = self.courses.iter().flat_map(|course| {
            (1..course.len()).map(move |index| {
                let [from, to] = [course[index - 1], course[index]];
                // The current fades out at its ends, where it may meet other lava.
                let weights = [index > 1, index + 1 < course.len()].map(f32::from);
                RiverInstance {
                    positions: [from, to].map(|end| (end.at - region.south_west()).as_vec2()),
                    velocities: [from, to].map(|end| end.velocity.as_vec2()),
                    half_widths_and_weights: [
                        from.half_width as f32,
                        to.half_width as f32,
                        weights[0],
                        weights[1],
                    ],
                }
            })
        });
        stretches.collect()
    }
}
