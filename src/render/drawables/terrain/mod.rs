//! The active region's terrain on the GPU. Tiles share unchanged patches, so `Arc` identity tells which are dirty.

pub(crate) mod atlas;
mod corner_lods;
pub(crate) mod lod;
pub(crate) mod patch_data;
pub(crate) mod patch_meshes;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use glam::DVec2;
use rayon::prelude::*;
use wgpu::TextureFormat;

use crate::render::Gpu;
use crate::view::{Bounds, ResidentTiles};
use crate::world::{
    Channel, MaterialKey, PATCH_METRES, PATCHES_PER_TILE, PatchCoord, SampleStep, Sheet, Tile,
};
use atlas::PatchAtlas;
use patch_data::{
    COARSER_LEVELS, PatchFlags, PatchGeometry, PatchHeightStats, PatchPalette, PatchSplatMap, WEIGHT_LAYERS,
    has_tint, plain_texels,
};

/// One sheet of a patch.
#[derive(Clone, Copy)]
pub(crate) struct DrawablePatch {
    pub coord: PatchCoord,
    pub sheet: Sheet,
    pub bounds: Bounds,
    pub lod_errors: [f32; COARSER_LEVELS],
    pub is_steep: bool,
    pub is_damaged: bool,
    pub flags: PatchFlags,
    pub palette: PatchPalette,
}

impl DrawablePatch {
    /// Whether the shader must discard some of its pixels.
    pub fn is_cut(&self) -> bool {
        self.flags.has_gaps
            || self.flags.has_holes
            || (self.sheet == Sheet::Underside && self.flags.has_underside_gaps)
    }
}

#[derive(Clone, Copy, Default)]
struct UploadedPatch {
    height_stats: [PatchHeightStats; 2],
    palettes: [PatchPalette; 2],
    flags: PatchFlags,
}

pub(crate) struct GpuTerrain {
    pub step: SampleStep,
    /// `heights`, `normals` and `weights` hold the ground's layers, and then the underside's.
    pub heights: PatchAtlas,
    pub normals: PatchAtlas,
    pub weights: PatchAtlas,
    /// An atlas for each plain channel, in the order of the table of channels.
    pub plain: Vec<(Channel, PatchAtlas)>,
    /// Whether any of it is tinted. If not, the shaders skip the tint.
    pub has_tint: bool,
    /// The patches that have land to draw.
    pub patches: Vec<DrawablePatch>,
    /// The ground patches in which some land is missing.
    pub gaps: Vec<DrawablePatch>,
    /// `revision` increases when anything drawn changes, and `geometry_revision` only when its shape does.
    pub revision: u64,
    pub geometry_revision: u64,
    uploaded: HashMap<PatchCoord, UploadedPatch>,
    source: Option<ResidentTiles>,
}

/// The patches that have been replaced in any way, and their neighbours.
fn dirty_patches(before: &ResidentTiles, now: &ResidentTiles) -> BTreeSet<PatchCoord> {
    let is_same = |old: &Tile, new: &Tile, patch: usize| {
        Channel::all().all(|channel| old.channel(channel).shares_patch(new.channel(channel), patch))
    };
    let replaced = now.region.tiles_with_border(now.grid).flat_map(|coord| {
        let both = before.get(coord).zip(now.get(coord));
        coord.patches().filter(move |patch| {
            !both.is_some_and(|(old, new)| Arc::ptr_eq(old, new) || is_same(old, new, patch.index_in_tile()))
        })
    });
    replaced.flat_map(PatchCoord::neighbourhood).collect()
}

/// Calls `make` in parallel for each patch that is `stale`.
fn rebuild_stale<T: Send>(
    wanted: &[PatchCoord],
    stale: impl Fn(PatchCoord) -> bool + Sync,
    make: impl Fn(PatchCoord) -> Option<T> + Sync,
) -> Vec<(PatchCoord, T)> {
    wanted
        .par_iter()
        .filter(|&&patch| stale(patch))
        .filter_map(|&patch| Some((patch, make(patch)?)))
        .collect()
}

impl GpuTerrain {
    pub fn new(gpu: &Gpu, step: SampleStep) -> Self {
        let side = step.patch_side();
        Self {
            step,
            heights: PatchAtlas::new(gpu, "heights", TextureFormat::R32Float, side, 2),
            normals: PatchAtlas::new(gpu, "normals", TextureFormat::Rgba8Unorm, side, 2),
            weights: PatchAtlas::new(
                gpu,
                "weights",
                TextureFormat::Rgba8Unorm,
                side + 1,
                2 * WEIGHT_LAYERS as u32,
            ),
            plain: Channel::plain()
                .map(|channel| (channel, PatchAtlas::for_channel(gpu, channel, side)))
                .collect(),
            has_tint: false,
            patches: Vec::new(),
            gaps: Vec::new(),
            revision: 0,
            geometry_revision: 0,
            uploaded: HashMap::new(),
            source: None,
        }
    }

    /// Uploads the patches that have changed since the last call. Returns the number of bytes sent.
    pub fn update(&mut self, gpu: &Gpu, resident: &ResidentTiles, materials: &[MaterialKey]) -> usize {
        if self.source.as_ref().is_some_and(|source| source.is_same_as(resident)) {
            return 0;
        }
        let before = self.source.replace(resident.clone()).filter(|before| before.grid == resident.grid);
        let [first, last] = resident.region.corner_patches();
        let is_resident =
            |patch: PatchCoord| !resident.grid.stores_patch(patch) || resident.get(patch.tile()).is_some();
        let is_fully_loaded = resident.is_fully_loaded();
        let mut wanted: Vec<PatchCoord> = first
            .range_to(last)
            .filter(|patch| is_fully_loaded || patch.neighbourhood().all(is_resident))
            .collect();
        let kept: HashMap<_, _> =
            wanted.iter().filter_map(|patch| Some((*patch, *self.uploaded.get(patch)?))).collect();
        if let Some(dirty) = before.as_ref().map(|before| dirty_patches(before, resident)) {
            wanted.retain(|patch| dirty.contains(patch) || !kept.contains_key(patch));
        }
        // Whether a channel has changed in the patch, its north and east neighbours, or `margin` south and west of it.
        let is_stale = |patch: PatchCoord, channel: Channel, margin: i32| {
            let has_changed = |patch: PatchCoord| {
                let old = before.as_ref().and_then(|before| before.get(patch.tile()));
                let is_shared = old.zip(resident.get(patch.tile())).is_some_and(|(old, new)| {
                    old.channel(channel).shares_patch(new.channel(channel), patch.index_in_tile())
                });
                resident.grid.stores_patch(patch) && !is_shared
            };
            !kept.contains_key(&patch)
                || patch.offset(-margin, -margin).range_to(patch.offset(1, 1)).any(has_changed)
        };
        let heights_changed = |patch: PatchCoord, sheet: Sheet| is_stale(patch, Channel::heights(sheet), 1);
        let shape_changed = |patch: PatchCoord| {
            Sheet::BOTH.into_iter().any(|sheet| heights_changed(patch, sheet))
                || is_stale(patch, Channel::Holes, 1)
        };
        let blank = &Tile::blank(self.step).underside.heights[0];
        let is_blank = |patch: PatchCoord| {
            resident
                .get(patch.tile())
                .is_none_or(|tile| Arc::ptr_eq(&tile.underside.heights[patch.index_in_tile()], blank))
        };

        self.uploaded = kept.clone();
        let flags =
            rebuild_stale(&wanted, shape_changed, |patch| PatchFlags::of(patch, resident.ground()).ok());
        for &(patch, flags) in &flags {
            self.uploaded.entry(patch).or_default().flags = flags;
        }
        let mut bytes = 0;
        for &(channel, ref atlas) in &self.plain {
            let texels = |patch| plain_texels(channel, patch, resident.ground()).ok();
            let blocks = rebuild_stale(&wanted, |patch| is_stale(patch, channel, 1), texels);
            bytes += atlas.write(gpu, 0, blocks.iter().map(|(patch, texels)| (*patch, &texels[..])));
        }
        for (index, sheet) in Sheet::BOTH.into_iter().enumerate() {
            let ground = resident.ground().with_sheet(sheet);
            let build_geometry = |patch: PatchCoord| {
                let is_hidden = sheet == Sheet::Underside
                    && !resident.grid.floor.has_underside(0.0)
                    && patch.neighbourhood().all(is_blank);
                if is_hidden {
                    Some(PatchGeometry::hidden_underside(ground))
                } else {
                    PatchGeometry::of(patch, ground).ok()
                }
            };
            let splats_changed = |patch| is_stale(patch, Channel::splats(sheet), 0);
            let geometries = rebuild_stale(&wanted, |patch| heights_changed(patch, sheet), build_geometry);
            let splat_maps = rebuild_stale(&wanted, splats_changed, |patch| {
                PatchSplatMap::of(patch, ground, materials).ok()
            });
            for (patch, geometry) in &geometries {
                self.uploaded.entry(*patch).or_default().height_stats[index] = geometry.stats;
            }
            for (patch, splat_map) in &splat_maps {
                self.uploaded.entry(*patch).or_default().palettes[index] = splat_map.palette;
            }
            bytes += self.upload(gpu, index, &geometries, &splat_maps);
        }
        let drawn = first
            .range_to(last.offset(-1, -1))
            .flat_map(|patch| Sheet::BOTH.map(|sheet| self.drawable(patch, sheet, resident)));
        let drawn: Vec<DrawablePatch> = drawn.flatten().collect();
        self.gaps = drawn
            .iter()
            .copied()
            .filter(|patch| patch.sheet == Sheet::Ground && patch.flags.has_gaps)
            .collect();
        self.patches = drawn.into_iter().filter(|patch| patch.flags.has_land || patch.is_damaged).collect();
        self.has_tint =
            resident.tiles().any(|(_, tile)| (0..PATCHES_PER_TILE).any(|patch| has_tint(tile, patch)));
        self.revision += 1;
        self.geometry_revision += u64::from(!flags.is_empty());
        bytes
    }

    fn upload(
        &self,
        gpu: &Gpu,
        sheet: usize,
        geometries: &[(PatchCoord, PatchGeometry)],
        splat_maps: &[(PatchCoord, PatchSplatMap)],
    ) -> usize {
        let weights = |layer: usize| {
            let blocks = splat_maps
                .iter()
                .filter_map(|(patch, splat_map)| Some((*patch, &splat_map.layers.get(layer)?[..])));
            self.weights.write(gpu, sheet * WEIGHT_LAYERS + layer, blocks)
        };
        let normals = geometries.iter().map(|(patch, geometry)| (*patch, &geometry.normals[..]));
        self.heights.write(
            gpu,
            sheet,
            geometries.iter().map(|(patch, geometry)| (*patch, &geometry.heights[..])),
        ) + self.normals.write(gpu, sheet, normals.filter(|(_, normals)| !normals.is_empty()))
            + (0..WEIGHT_LAYERS).map(weights).sum::<usize>()
    }

    fn drawable(&self, coord: PatchCoord, sheet: Sheet, resident: &ResidentTiles) -> Option<DrawablePatch> {
        let &UploadedPatch { height_stats, palettes, flags } = self.uploaded.get(&coord)?;
        let PatchHeightStats { min_height, max_height, lod_errors, is_steep } = height_stats[sheet as usize];
        let corner = coord.south_west();
        let bounds = Bounds {
            min: corner.extend(min_height.into()),
            max: (corner + DVec2::splat(PATCH_METRES)).extend(max_height.into()),
        };
        let has_edges = || coord.range_to(coord.offset(1, 1)).all(|owner| self.uploaded.contains_key(&owner));
        ((sheet == Sheet::Ground || flags.has_underside) && has_edges()).then(|| DrawablePatch {
            coord,
            sheet,
            bounds,
            lod_errors,
            is_steep,
            is_damaged: resident.tile_error(coord.tile()).is_some(),
            flags,
            palette: palettes[sheet as usize],
        })
    }

    /// The patches with land or, if there are none, those that show the guide grid.
    pub fn patches_or_gaps(&self) -> &[DrawablePatch] {
        if self.patches.is_empty() { &self.gaps } else { &self.patches }
    }

    pub fn bounds(&self) -> Option<Bounds> {
        self.patches_or_gaps().iter().map(|patch| patch.bounds).reduce(Bounds::union)
    }
}
