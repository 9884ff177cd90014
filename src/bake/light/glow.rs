//! The light that lava throws on its shores at the start, falling off as in `shaders/ground.wgsl`.

use glam::{DVec2, IVec2};

use super::fast_min;
use crate::bake::lava_raster::{self, LavaRasteriser};
use crate::bake::{SampleGrid, TerrainSamples};
use crate::lava::LavaShapes;
use crate::world::{SampleRect, Sheet, TileCoord};

const GLOW_RADIUS: f32 = 16.0;
/// A pool lights the underside above it as it would a shore this share of the reach away.
const UNDERSIDE_OFFSET: f32 = 0.45;

/// Where the lava is that can light a sheet of a tile; none if there is none.
pub(super) fn nearby_lava(
    tile: TileCoord,
    sheet: Sheet,
    slab: &TerrainSamples,
    shapes: &LavaShapes,
) -> Option<SampleGrid<bool>> {
    let (shapes, step) = (
        lava_raster::shapes_overlapping(shapes, tile.area().expanded(GLOW_RADIUS.into()), 0.0),
        slab.grid.step.metres(),
    );
    let footing = |place: DVec2| match (slab.grid.contains(place), sheet) {
        (false, _) => f32::INFINITY,
        (true, Sheet::Ground) => slab.surface_height(place),
        (true, Sheet::Underside) => f32::NEG_INFINITY,
    };
    let rect = slab.tile_rect.expanded((f64::from(GLOW_RADIUS) / step) as i32);
    let lava = (!shapes.is_empty())
        .then(|| LavaRasteriser::new(rect, DVec2::ZERO, step, footing).rasterise(&shapes, 0.0));
    lava.filter(|lava| lava.values.contains(&true))
}

/// From 0 to 1 for each of a tile's samples.
pub(super) fn strength(
    lava: Option<&SampleGrid<bool>>,
    own: SampleRect,
    step: f32,
    is_under: bool,
) -> Vec<f32> {
    let Some(lava) = lava else { return SampleGrid::filled(own, 0.0).values };
    let (reach, width) = ((GLOW_RADIUS / step) as i32, own.size().x as usize);
    // Squared distances, along the rows and then across them.
    let spread = |from: &SampleGrid<f32>, rect: SampleRect, way: IVec2| {
        let mut nearest = SampleGrid::filled(rect, GLOW_RADIUS * GLOW_RADIUS);
        for (y, row) in (rect.min.y..).zip(nearest.values.chunks_mut(width)) {
            for offset in -reach..=reach {
                let (others, added) =
                    (from.row(rect.min.with_y(y) + way * offset, width), (offset as f32 * step).powi(2));
                row.iter_mut().zip(others).for_each(|(own, other)| *own = fast_min(*own, other + added));
            }
        }
        nearest
    };
    let tall = SampleRect { min: own.min - IVec2::Y * reach, max: own.max + IVec2::Y * reach };
    let along =
        spread(&lava.map(|burns| if burns { 0.0 } else { GLOW_RADIUS * GLOW_RADIUS }), tall, IVec2::X);
    let strength = |squared: f32| {
        let nearness = (1.0 - squared.sqrt() / GLOW_RADIUS - if is_under { UNDERSIDE_OFFSET } else { 0.0 })
            .max(0.0)
            .powi(2);
        nearness * (0.5 + nearness) / 1.5
    };
    spread(&along, own, IVec2::Y).map(strength).values
}
