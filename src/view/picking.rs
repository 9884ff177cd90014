//! Where a ray meets the land that is drawn.

use glam::DVec3;

use super::{Ray, Resident};

const BISECTIONS: usize = 24;
/// The stride grows with distance, by about two pixels' worth.
const STRIDE_PER_METRE: f64 = 0.002;

/// The first place where the ray passes from above the ground to under it.
pub(crate) fn pick(ray: Ray, land: &Resident) -> Option<DVec3> {
    let (origin, direction) = (ray.origin.truncate(), ray.direction.truncate());
    let [one, other] =
        [land.window.south_west(), land.window.north_east()].map(|corner| (corner - origin) / direction);
    let (mut near, leaves) = (one.min(other).max_element().max(0.0), one.max(other).min_element());
    let ground = land.ground();
    let clearance = |distance: f64| {
        ground.height(ray.at(distance).truncate()).ok().map(|height| ray.at(distance).z - height)
    };
    let finest = land.grid.step.metres() / 2.0;
    // A steep ray crosses little ground, and may stride further.
    let stride = |distance: f64| (finest.max(distance * STRIDE_PER_METRE) / direction.length()).min(500.0);
    let leaves = leaves.min(near + 100_000.0);
    let mut was_above = clearance(near).is_some_and(|clearance| clearance > 0.0);
    while near < leaves {
        let mut far = (near + stride(near)).min(leaves);
        let ahead = clearance(far);
        if was_above && ahead.is_some_and(|clearance| clearance <= 0.0) {
            for _ in 0..BISECTIONS {
                let middle = near.midpoint(far);
                *(if clearance(middle)? > 0.0 { &mut near } else { &mut far }) = middle;
            }
            return Some(ray.at(far));
        }
        (near, was_above) = (far, ahead.is_some_and(|clearance| clearance > 0.0));
    }
    None
}
