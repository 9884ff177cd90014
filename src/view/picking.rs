//! Raycasts against the drawn terrain, by ray marching and then bisection.

use glam::DVec3;

use super::{Ray, ResidentTiles};
use crate::world::{Sheet, TerrainColumn};

const BISECTIONS: usize = 24;
/// The step grows with distance, by about two pixels' worth.
const STRIDE_PER_METRE: f64 = 0.002;

/// The first terrain that the ray hits: the ground from above, or the underside from below.
pub(crate) fn pick(ray: Ray, resident: &ResidentTiles) -> Option<DVec3> {
    raycast_terrain(ray, resident).map(|(point, _)| point)
}

fn raycast_terrain(ray: Ray, resident: &ResidentTiles) -> Option<(DVec3, Sheet)> {
    let sheets = &Sheet::BOTH[..1 + usize::from(resident.has_underside())];
    let hits = sheets.iter().filter_map(|&sheet| {
        Some((
            raycast_sheet(ray, sheet, resident, |from_outside, column| {
                from_outside && is_drawn(column, sheet)
            })?,
            sheet,
        ))
    });
    hits.min_by(|a, b| a.0.distance(ray.origin).total_cmp(&b.0.distance(ray.origin)))
}

/// The point that a tool working on one sheet aims at: the terrain, or else the sheet, from either side, where there is
/// no land. A hole counts as part of the sheet, or it could not be widened or filled.
pub(crate) fn pick_sheet(ray: Ray, sheet: Sheet, resident: &ResidentTiles) -> Option<DVec3> {
    let terrain_hit = raycast_terrain(ray, resident);
    let in_a_gap = |sheet: Sheet| raycast_sheet(ray, sheet, resident, |_, column| !column.is_solid());
    // Looking into a chasm from above, the guide grid is nearer than the far wall, and is what ground tools want.
    let gap = match (terrain_hit, sheet) {
        (Some((_, Sheet::Underside)), Sheet::Underside) => None,
        (None, Sheet::Underside) => raycast_sheet(ray, sheet, resident, |_, _| true),
        _ => in_a_gap(Sheet::Ground).filter(|gap| {
            terrain_hit.is_none_or(|(_, hit_sheet)| hit_sheet != Sheet::Ground || is_hole(*gap, resident))
        }),
    };
    terrain_hit
        .map(|(point, _)| point)
        .into_iter()
        .chain(gap)
        .min_by(|a, b| a.distance(ray.origin).total_cmp(&b.distance(ray.origin)))
}

fn is_hole(point: DVec3, resident: &ResidentTiles) -> bool {
    resident.ground().column(point.truncate()).is_ok_and(|column| column.is_hole)
}

fn is_drawn(column: TerrainColumn, sheet: Sheet) -> bool {
    column.is_solid() && (sheet == Sheet::Ground || column.bottom.is_some())
}

/// The first point where the ray crosses a sheet and `accepts` is true. `accepts` is told whether the ray came from
/// outside.
fn raycast_sheet(
    ray: Ray,
    sheet: Sheet,
    resident: &ResidentTiles,
    accepts: impl Fn(bool, TerrainColumn) -> bool,
) -> Option<DVec3> {
    let origin = ray.origin.truncate();
    let direction = ray.direction.truncate();
    let [one, other] = [resident.region.south_west(), resident.region.north_east()]
        .map(|corner| (corner - origin) / direction);
    let mut near = one.min(other).max_element().max(0.0);
    let exit = one.max(other).min_element();
    let ground = resident.ground().with_sheet(sheet);
    let outwards = if sheet == Sheet::Ground { 1.0 } else { -1.0 };
    let is_outside = |distance: f64| {
        ground
            .height(ray.at(distance).truncate())
            .ok()
            .map(|height| outwards * (ray.at(distance).z - height) > 0.0)
    };
    let finest = resident.grid.step.metres() / 2.0;
    // A steep ray crosses little ground, so it can take longer steps.
    let stride = |distance: f64| (finest.max(distance * STRIDE_PER_METRE) / direction.length()).min(500.0);
    let exit = exit.min(near + 100_000.0);
    let mut side = is_outside(near);
    while near < exit {
        let next = (near + stride(near)).min(exit);
        let ahead = is_outside(next);
        let mut far = next;
        if let (Some(side), Some(ahead)) = (side, ahead)
            && side != ahead
        {
            for _ in 0..BISECTIONS {
                let middle = near.midpoint(far);
                if is_outside(middle)? == side {
                    near = middle;
                } else {
                    far = middle;
                }
            }
            if accepts(side, ground.column(ray.at(far).truncate()).ok()?) {
                return Some(ray.at(far));
            }
        }
        near = next;
        side = ahead;
    }
    None
}
