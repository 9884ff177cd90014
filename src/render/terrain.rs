//! The window's land on the GPU. Tiles share unchanged patches, so a changed pointer is what marks one dirty.

use std::collections::HashMap;
use std::sync::Arc;

use glam::DVec2;
use rayon::prelude::*;
use wgpu::TextureFormat;

use super::Gpu;
use super::atlas::Atlas;
use super::patch_data::{Paint, Palette, Relief, Shape, WEIGHT_LAYERS};
use crate::view::{Bounds, Resident};
use crate::world::{PATCH_METRES, PatchCoord, Step, Tile};

#[derive(Clone, Copy)]
pub(super) struct LandPatch {
    pub coord: PatchCoord,
    pub bounds: Bounds,
    pub is_steep: bool,
    pub is_damaged: bool,
    pub palette: Palette,
}

pub(super) struct Terrain {
    pub step: Step,
    pub heights: Atlas,
    pub normals: Atlas,
    pub weights: Atlas,
    /// Those that can be drawn.
    pub patches: Vec<LandPatch>,
    /// Counts the changes of anything that is drawn, and of heights alone.
    pub revision: u64,
    pub shape_revision: u64,
    uploaded: HashMap<PatchCoord, (Relief, Palette)>,
    source: Option<Resident>,
}

impl Terrain {
    pub fn new(gpu: &Gpu, step: Step) -> Self {
        let side = step.patch_side();
        Self {
            step,
            heights: Atlas::new(gpu, "heights", TextureFormat::R32Float, side, 1),
            normals: Atlas::new(gpu, "normals", TextureFormat::Rgba8Unorm, side, 1),
            weights: Atlas::new(gpu, "weights", TextureFormat::Rgba8Unorm, side + 1, WEIGHT_LAYERS as u32),
            patches: Vec::new(),
            revision: 0,
            shape_revision: 0,
            uploaded: HashMap::new(),
            source: None,
        }
    }

    /// Uploads the patches that differ from last time. Returns the bytes sent.
    pub fn update(&mut self, gpu: &Gpu, land: &Resident) -> usize {
        if self.source.as_ref().is_some_and(|source| source.is_same_as(land)) {
            return 0;
        }
        let before = self.source.replace(land.clone()).filter(|before| before.grid == land.grid);
        let [first, last] = land.window.corner_patches();
        let is_at_hand = |patch: PatchCoord| !land.grid.stores(patch) || land.get(patch.tile()).is_some();
        let wanted: Vec<PatchCoord> =
            first.through(last).filter(|patch| patch.neighbourhood().all(is_at_hand)).collect();
        let kept: HashMap<_, _> =
            wanted.iter().filter_map(|patch| Some((*patch, *self.uploaded.get(patch)?))).collect();
        let changed = |patch: PatchCoord, same: fn(&Tile, &Tile, usize) -> bool| {
            let tiles =
                before.as_ref().and_then(|before| before.get(patch.tile())).zip(land.get(patch.tile()));
            land.grid.stores(patch) && !tiles.is_some_and(|(old, new)| same(old, new, patch.index_in_tile()))
        };
        let reshaped =
            |patch: PatchCoord| changed(patch, |old, new, i| Arc::ptr_eq(&old.heights[i], &new.heights[i]));
        let repainted =
            |patch: PatchCoord| changed(patch, |old, new, i| Arc::ptr_eq(&old.splats[i], &new.splats[i]));

        let ground = land.ground();
        let shapes: Vec<(PatchCoord, Shape)> = (wanted.par_iter())
            .filter(|patch| !kept.contains_key(patch) || patch.neighbourhood().any(reshaped))
            .filter_map(|&patch| Some((patch, Shape::of(patch, ground).ok()?)))
            .collect();
        let paints: Vec<(PatchCoord, Paint)> = (wanted.par_iter())
            .filter(|patch| !kept.contains_key(patch) || patch.through(patch.offset(1, 1)).any(repainted))
            .filter_map(|&patch| Some((patch, Paint::of(patch, ground).ok()?)))
            .collect();

        self.uploaded = kept;
        shapes.iter().for_each(|(patch, shape)| self.uploaded.entry(*patch).or_default().0 = shape.relief);
        paints.iter().for_each(|(patch, paint)| self.uploaded.entry(*patch).or_default().1 = paint.palette);
        self.patches =
            first.through(last.offset(-1, -1)).filter_map(|patch| self.drawable(patch, land)).collect();
        self.revision += 1;
        self.shape_revision += u64::from(!shapes.is_empty());
        self.upload(gpu, &shapes, &paints)
    }

    fn upload(&self, gpu: &Gpu, shapes: &[(PatchCoord, Shape)], paints: &[(PatchCoord, Paint)]) -> usize {
        let weights = |layer: usize| {
            let blocks =
                paints.iter().filter_map(|(patch, paint)| Some((*patch, &paint.layers.get(layer)?[..])));
            self.weights.write(gpu, layer, blocks)
        };
        self.heights.write(gpu, 0, shapes.iter().map(|(patch, shape)| (*patch, &shape.heights[..])))
            + self.normals.write(gpu, 0, shapes.iter().map(|(patch, shape)| (*patch, &shape.normals[..])))
            + (0..WEIGHT_LAYERS).map(weights).sum::<usize>()
    }

    fn drawable(&self, coord: PatchCoord, land: &Resident) -> Option<LandPatch> {
        let &(Relief { lowest, highest, is_steep }, palette) = self.uploaded.get(&coord)?;
        let corner = coord.south_west();
        let bounds = Bounds {
            min: corner.extend(lowest.into()),
            max: (corner + DVec2::splat(PATCH_METRES)).extend(highest.into()),
        };
        let has_edges = coord.through(coord.offset(1, 1)).all(|owner| self.uploaded.contains_key(&owner));
        has_edges.then(|| LandPatch {
            coord,
            bounds,
            is_steep,
            is_damaged: land.damage(coord.tile()).is_some(),
            palette,
        })
    }

    pub fn bounds(&self) -> Option<Bounds> {
        self.patches.iter().map(|patch| patch.bounds).reduce(Bounds::union)
    }
}
