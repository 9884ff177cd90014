//! The data of the overlays that are drawn on the terrain.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{DVec2, IVec2, UVec2, Vec2};
use rayon::prelude::*;

use super::{ActiveRegion, ResidentTiles};
use crate::edit::BrushMask;
use crate::error::Result;
use crate::lava::{Area, ShapeId};
use crate::nav::{CELL_METRES, Navigation};
use crate::world::{Channel, Compositor, Contents, Layers, PATCH_METRES, PatchCoord, Sheet, coat};

const TEXELS_PER_PATCH: i32 = 16;
const MASK_COLOUR: [u8; 3] = [60, 200, 255];
/// Where a layer raises the ground, where it lowers it, and where it paints, tints or cuts it.
const LAYER_COLOURS: [[u8; 3]; 3] = [[255, 150, 40], [50, 140, 255], [235, 80, 235]];
const CONFLICT_COLOUR: [u8; 3] = [255, 60, 150];
const WALKABLE_COLOUR: [u8; 3] = [40, 130, 255];
const UNREACHABLE_COLOUR: [u8; 3] = [255, 70, 200];
/// Indexed by a patch's number of free material slots. The last also serves for any more.
const FREE_SLOT_COLOURS: [[u8; 3]; 4] = [[235, 60, 60], [245, 170, 50], [190, 215, 80], [70, 170, 200]];

/// The fine grid that things snap to.
#[derive(Clone, Copy)]
pub(crate) struct SnapGrid {
    /// Where two major lines cross, in metres from the active region's south-west corner.
    pub origin: Vec2,
    pub metres: f32,
}

impl SnapGrid {
    /// Must match `MAJOR_LINES` in `shaders/post/overlay.wgsl`.
    const MAJOR_LINES: f64 = 4.0;

    pub fn new(metres: f32, region: ActiveRegion) -> Self {
        let major = DVec2::splat(Self::MAJOR_LINES * f64::from(metres));
        Self { origin: -region.south_west().rem_euclid(major).as_vec2(), metres }
    }
}

#[derive(Clone, Default)]
pub(crate) struct OverlayParams {
    pub contours: bool,
    pub slope: bool,
    /// Shows the borders of tiles and patches.
    pub grid: bool,
    pub snap_grid: Option<SnapGrid>,
    pub texture: Option<Arc<OverlayTexture>>,
    /// In metres from the active region's south-west corner.
    pub work_area: Option<Area>,
}

impl OverlayParams {
    pub fn any_enabled(&self) -> bool {
        self.contours
            || self.slope
            || self.grid
            || self.snap_grid.is_some()
            || self.texture.is_some()
            || self.work_area.is_some()
    }
}

/// Premultiplied colours over the active region, in rows from the south.
pub(crate) struct OverlayTexture {
    pub size: UVec2,
    pub texels: Vec<[u8; 4]>,
    pub covers_undersides: bool,
}

fn premultiplied(colour: [u8; 3], opacity: f32) -> [u8; 4] {
    [colour[0], colour[1], colour[2], u8::MAX].map(|channel| (f32::from(channel) * opacity) as u8)
}

impl OverlayTexture {
    /// A patch that cannot be read stays clear.
    fn from_patches(
        resident: &ResidentTiles,
        texels_of: impl Fn(PatchCoord) -> Result<Vec<[u8; 4]>> + Sync,
    ) -> Self {
        let [first, last] = resident.region.corner_patches();
        let size = IVec2::new(last.x - first.x, last.y - first.y) * TEXELS_PER_PATCH;
        let side = TEXELS_PER_PATCH as usize;
        let mut texels = vec![[0; 4]; size.element_product() as usize];
        texels.par_chunks_mut(size.x as usize * side).zip(first.y..last.y).for_each(|(band, y)| {
            for (column, x) in (first.x..last.x).enumerate() {
                let block = texels_of(PatchCoord::new(x, y)).unwrap_or_default();
                for (row, block_row) in band.chunks_mut(size.x as usize).zip(block.chunks(side)) {
                    row[column * side..][..side].copy_from_slice(block_row);
                }
            }
        });
        Self { size: size.as_uvec2(), texels, covers_undersides: true }
    }

    /// Shows where a brush with this mask acts.
    pub fn from_mask(mask: &BrushMask, sheet: Sheet, resident: &ResidentTiles) -> Self {
        let stride = (PATCH_METRES / resident.grid.step.metres()) as i32 / TEXELS_PER_PATCH;
        let weights = |patch| mask.weights(patch, stride, resident.ground().with_sheet(sheet));
        Self::from_patches(resident, |patch| {
            Ok(weights(patch)?.into_iter().map(|weight| premultiplied(MASK_COLOUR, 0.42 * weight)).collect())
        })
    }

    /// Shows what one layer changes in the finished land.
    pub fn from_layer(layer: ShapeId, layers: &Layers, resident: &ResidentTiles) -> Self {
        let step = resident.grid.step;
        let side = TEXELS_PER_PATCH as usize;
        let stride = step.patch_side() / side;
        Self::from_patches(resident, |patch| {
            let index = patch.index_in_tile();
            let Some(tile) = resident.get(patch.tile()) else { return Ok(Vec::new()) };
            let own = Vec::from_iter(tile.entries().filter(|(key, entry)| {
                key.layer == layer && Channel::all().any(|channel| entry.has(channel, index))
            }));
            if own.is_empty() {
                return Ok(Vec::new());
            }
            let without = Compositor::without(layer, tile, layers).heights(Sheet::Ground, index);
            let coats =
                Vec::from_iter(own.iter().map(|(_, entry)| coat::opacity(&entry.land.ground.splats[index])));
            let texel = |texel: usize| {
                let i = (texel / side * step.patch_side() + texel % side) * stride;
                let rise = tile.ground.heights[index][i] - without[i];
                let moved = rise.abs() / (rise.abs() + 0.25);
                let marks = own.iter().map(|(_, entry)| {
                    f32::from(entry.land.holes[index][i])
                        .max(f32::from(entry.land.tint[index][i].strength) / 255.0)
                });
                let painted = coats.iter().map(|coat| coat[i]).chain(marks).fold(0.0, f32::max);
                // Where it does both, paint shows as stripes.
                if painted > 0.1 && (moved < 0.2 || (texel / side + texel % side).is_multiple_of(4)) {
                    premultiplied(LAYER_COLOURS[2], 0.55 * painted)
                } else {
                    premultiplied(LAYER_COLOURS[usize::from(rise < 0.0)], 0.55 * moved)
                }
            };
            Ok((0..side * side).map(texel).collect())
        })
    }

    /// Hatches the samples that both sides of a merge changed.
    pub fn from_conflicts(resident: &ResidentTiles) -> Self {
        let step = resident.grid.step;
        let side = TEXELS_PER_PATCH as usize;
        let stride = step.patch_side() / side;
        Self::from_patches(resident, |patch| {
            let conflicts = resident.get(patch.tile()).into_iter().flat_map(|tile| &tile.conflicts);
            let masks =
                Vec::from_iter(conflicts.filter_map(|conflict| conflict.mask.get(&patch.index_in_tile())));
            let texel = |(x, y): (usize, usize)| {
                let mut samples = (0..stride * stride)
                    .map(|i| (y * stride + i / stride) * step.patch_side() + x * stride + i % stride);
                let is_conflict = samples.any(|sample| masks.iter().any(|bits| bits[sample] != 0));
                premultiplied(
                    CONFLICT_COLOUR,
                    f32::from(is_conflict) * if (x + y) % 4 < 2 { 0.55 } else { 0.25 },
                )
            };
            Ok((0..side * side * usize::from(!masks.is_empty()))
                .map(|i| texel((i % side, i / side)))
                .collect())
        })
    }

    /// Shows walkable ground. It is marked unreachable unless it connects to the first spawn point (or, without one, to
    /// the largest region) or leads out of the active region.
    pub fn from_walkable(
        navigation: &Navigation,
        active_region: ActiveRegion,
        contents: &Contents,
    ) -> Result<Self> {
        const CELLS_PER_TEXEL: i32 = 4;
        let [first, past] = [active_region.south_west(), active_region.north_east()]
            .map(|corner| (corner / CELL_METRES).as_ivec2());
        let rows = (first.y..past.y).map(|y| navigation.row(y)).collect::<Result<Vec<_>>>()?;
        let mut areas = BTreeMap::<u32, i32>::new();
        for run in rows.iter().copied().flatten() {
            *areas.entry(run.region).or_default() += run.end - run.start;
        }
        let spawn_region =
            contents.spawns.list().iter().find_map(|spawn| navigation.region_at(spawn.at).ok().flatten());
        let main = spawn_region.or(areas.into_iter().max_by_key(|area| area.1).map(|area| area.0));
        let reachable = BTreeSet::from_iter(navigation.missing_neighbours().map(|end| end.1).chain(main));
        let size = (past - first) / CELLS_PER_TEXEL;
        let mut texels = Vec::new();
        for band in rows.chunks(CELLS_PER_TEXEL as usize) {
            let mut covers = vec![(0, WALKABLE_COLOUR); size.x as usize];
            for run in band.iter().copied().flatten() {
                let colour =
                    if reachable.contains(&run.region) { WALKABLE_COLOUR } else { UNREACHABLE_COLOUR };
                for cell in run.start - first.x..run.end - first.x {
                    let cover = &mut covers[(cell / CELLS_PER_TEXEL) as usize];
                    *cover = (cover.0 + 1, colour);
                }
            }
            texels.extend(covers.into_iter().map(|(cells, colour)| {
                premultiplied(colour, 0.42 * cells as f32 / CELLS_PER_TEXEL.pow(2) as f32)
            }));
        }
        Ok(Self { covers_undersides: false, size: size.as_uvec2(), texels })
    }

    /// Shows how many more materials each patch has room for.
    pub fn from_free_material_slots(limit: usize, sheet: Sheet, resident: &ResidentTiles) -> Self {
        Self::from_patches(resident, |patch| {
            let free_slots =
                limit.saturating_sub(resident.ground().with_sheet(sheet).splat(patch)?.materials().len());
            Ok(vec![
                premultiplied(FREE_SLOT_COLOURS[free_slots.min(FREE_SLOT_COLOURS.len() - 1)], 0.45);
                TEXELS_PER_PATCH.pow(2) as usize
            ])
        })
    }
}
