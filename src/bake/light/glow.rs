//! The glow that lava casts on its shores at time 0.

use glam::{DVec2, IVec2};

use super::min_max::fast_min;
use crate::bake::lava_raster::{self, LavaRasteriser};
use crate::bake::{SampleGrid, TerrainSamples};
use crate::world::{Contents, SampleRect, Sheet, TileCoord};

const GLOW_RADIUS: f32 = 16.0;
/// A pool lights the underside above it like a shore this fraction of [`GLOW_RADIUS`] away.
const UNDERSIDE_OFFSET: f32 = 0.45;

/// A mask of the lava that can light a sheet of a tile, or `None` if there is none.
pub(super) fn nearby_lava(
    tile: TileCoord,
    sheet: Sheet,
    terrain: &TerrainSamples,
    contents: &Contents,
) -> Option<SampleGrid<bool>> {
    let area = tile.area().expanded(GLOW_RADIUS.into());
    let shapes = lava_raster::shapes_overlapping(&contents.lava, area, 0.0);
    let pours = Vec::from_iter(contents.pours.overlapping(area));
    let step = terrain.grid.step.metres();
    let surface_height = |position: DVec2| match (terrain.grid.contains(position), sheet) {
        (false, _) => f32::INFINITY,
        (true, Sheet::Ground) => terrain.surface_height(position),
        (true, Sheet::Underside) => f32::NEG_INFINITY,
    };
    let rect = terrain.tile_rect.expanded((f64::from(GLOW_RADIUS) / step) as i32);
    if shapes.is_empty() && pours.is_empty() {
        return None;
    }
    let lava = LavaRasteriser::new(rect, DVec2::ZERO, step, surface_height).rasterise_start(&shapes, &pours);
    lava.values.contains(&true).then_some(lava)
}

/// The glow, from 0 to 1, at each of a tile's samples.
pub(super) fn strength(
    lava: Option<&SampleGrid<bool>>,
    tile_rect: SampleRect,
    step: f32,
    is_underside: bool,
) -> Vec<f32> {
    let Some(lava) = lava else { return SampleGrid::filled(tile_rect, 0.0).values };
    let radius = (GLOW_RADIUS / step) as i32;
    let width = tile_rect.size().x as usize;
    // A separable squared distance transform: along the rows, and then across them.
    let spread = |from: &SampleGrid<f32>, rect: SampleRect, axis: IVec2| {
        let mut nearest = SampleGrid::filled(rect, GLOW_RADIUS * GLOW_RADIUS);
        for (y, row) in (rect.min.y..).zip(nearest.values.chunks_mut(width)) {
            for offset in -radius..=radius {
                let others = from.row(rect.min.with_y(y) + axis * offset, width);
                let added = (offset as f32 * step).powi(2);
                row.iter_mut().zip(others).for_each(|(min, other)| *min = fast_min(*min, other + added));
            }
        }
        nearest
    };
    let tall = SampleRect { min: tile_rect.min - IVec2::Y * radius, max: tile_rect.max + IVec2::Y * radius };
    let along =
        spread(&lava.map(|burns| if burns { 0.0 } else { GLOW_RADIUS * GLOW_RADIUS }), tall, IVec2::X);
    let strength = |squared: f32| {
        let falloff =
            (1.0 - squared.sqrt() / GLOW_RADIUS - if is_underside { UNDERSIDE_OFFSET } else { 0.0 })
                .max(0.0)
                .powi(2);
        falloff * (0.5 + falloff) / 1.5
    };
    spread(&along, tile_rect, IVec2::Y).map(strength).values
}
