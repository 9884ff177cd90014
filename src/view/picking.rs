//! Where a ray meets the land that is drawn.

use glam::DVec3;

use super::{Ray, ResidentTiles};
use crate::world::{Sheet, TerrainColumn};

const BISECTIONS: usize = 24;
/// The stride grows with distance, by about two pixels' worth.
const STRIDE_PER_METRE: f64 = 0.002;

/// The first land that the ray meets: the ground from above, or the underside from below.
pub(crate) fn pick(ray: Ray, land: &ResidentTiles) -> Option<DVec3> {
    raycast_terrain(ray, land).map(|(place, _)| place)
}

fn raycast_terrain(ray: Ray, land: &ResidentTiles) -> Option<(DVec3, Sheet)> {
    let sheets = &Sheet::BOTH[..1 + usize::from(land.has_underside())];
    let hits = sheets.iter().filter_map(|&sheet| {
        Some((
            raycast_sheet(ray, sheet, land, |from_outside, column| from_outside && is_drawn(column, sheet))?,
            sheet,
        ))
    });
    hits.min_by(|a, b| a.0.distance(ray.origin).total_cmp(&b.0.distance(ray.origin)))
}

/// Where a tool that works on one sheet aims: at the land, or else at the sheet where there is no land, from
/// either side. A hole does not count as a gap, or it could not be widened or filled.
pub(crate) fn pick_sheet(ray: Ray, sheet: Sheet, land: &ResidentTiles) -> Option<DVec3> {
    let on_land = raycast_terrain(ray, land);
    let in_a_gap = |sheet: Sheet| raycast_sheet(ray, sheet, land, |_, column| !column.is_solid());
    // Looking into a chasm from above, the guide is nearer than the far wall, and is what the ground's tools want.
    let gap = match (on_land, sheet) {
        (Some((_, Sheet::Underside)), Sheet::Underside) => None,
        (None, Sheet::Underside) => raycast_sheet(ray, sheet, land, |_, _| true),
        _ => in_a_gap(Sheet::Ground)
            .filter(|gap| on_land.is_none_or(|(_, met)| met != Sheet::Ground || is_hole(*gap, land))),
    };
    on_land
        .map(|(place, _)| place)
        .into_iter()
        .chain(gap)
        .min_by(|a, b| a.distance(ray.origin).total_cmp(&b.distance(ray.origin)))
}

fn is_hole(place: DVec3, land: &ResidentTiles) -> bool {
    land.ground().column(place.truncate()).is_ok_and(|column| column.is_hole)
}

fn is_drawn(column: TerrainColumn, sheet: Sheet) -> bool {
    column.is_solid() && (sheet == Sheet::Ground || column.bottom.is_some())
}

/// The first place where the ray passes through a sheet and `counts`, which hears whether it came from outside.
fn raycast_sheet(
    ray: Ray,
    sheet: Sheet,
    land: &ResidentTiles,
    counts: impl Fn(bool, TerrainColumn) -> bool,
) -> Option<DVec3> {
    let (origin, direction) = (ray.origin.truncate(), ray.direction.truncate());
    let [one, other] =
        [land.region.south_west(), land.region.north_east()].map(|corner| (corner - origin) / direction);
    let (mut near, leaves) = (one.min(other).max_element().max(0.0), one.max(other).min_element());
    let (ground, outwards) =
        (land.ground().with_sheet(sheet), if sheet == Sheet::Ground { 1.0 } else { -1.0 });
    let is_outside = |distance: f64| {
        ground
            .height(ray.at(distance).truncate())
            .ok()
            .map(|height| outwards * (ray.at(distance).z - height) > 0.0)
    };
    let finest = land.grid.step.metres() / 2.0;
    // A steep ray crosses little ground, and may stride further.
    let stride = |distance: f64| (finest.max(distance * STRIDE_PER_METRE) / direction.length()).min(500.0);
    let leaves = leaves.min(near + 100_000.0);
    let mut side = is_outside(near);
    while near < leaves {
        let next = (near + stride(near)).min(leaves);
        let (ahead, mut far) = (is_outside(next), next);
        if let Some((side, _)) = side.zip(ahead).filter(|(side, ahead)| side != ahead) {
            for _ in 0..BISECTIONS {
                let middle = near.midpoint(far);
                *(if is_outside(middle)? == side { &mut near } else { &mut far }) = middle;
            }
            if counts(side, ground.column(ray.at(far).truncate()).ok()?) {
                return Some(ray.at(far));
            }
        }
        (near, side) = (next, ahead);
    }
    None
}
