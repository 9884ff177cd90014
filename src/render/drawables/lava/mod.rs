//! Lava on the GPU: its looks, its shapes as triangle fans, and its rivers, pours and falls.

pub(crate) mod falls;
pub(crate) mod fan_passes;
pub(crate) mod fans;
pub(crate) mod far_looks;
pub(crate) mod looks;
pub(crate) mod occluders;
pub(crate) mod pours;
pub(crate) mod rivers;
mod sprites;
pub(crate) mod warnings;

use std::cell::Cell;

use falls::Falls;
use fans::LavaFans;
use far_looks::FarLooks;
use glam::UVec2;
use looks::GpuLooks;
use pours::GpuPours;
use rivers::Rivers;
use sprites::SpriteQuads;

use super::far::FarRenderer;
use crate::render::Scene;
use crate::render::gpu::context::GpuContext;
use crate::render::gpu::device::TextureSpec;
use crate::render::gpu::pipelines::HDR_FORMAT;
use crate::view::{Bounds, Frustum};

/// `REGION_METRES` in `shaders/lava/maps.wgsl`. The currents have a texel for each.
pub(crate) const REGION_METRES: u32 = 1024;

pub(crate) struct GpuLava {
    pub looks: GpuLooks,
    pub rivers: Rivers,
    pub pours: GpuPours,
    pub falls: Falls,
    pub far_looks: FarLooks,
    pub sprites: SpriteQuads,
    /// It does not depend on the camera, so all views share it.
    pub currents: wgpu::TextureView,
    /// The rivers' and the pours' revisions when the currents were last drawn.
    pub drawn_currents: Cell<[u64; 2]>,
}

impl GpuLava {
    pub fn new(GpuContext { gpu, .. }: &GpuContext) -> Self {
        Self {
            looks: GpuLooks::new(gpu),
            rivers: Rivers::default(),
            pours: GpuPours::new(gpu),
            falls: Falls::default(),
            far_looks: FarLooks::new(gpu),
            sprites: SpriteQuads::new(gpu),
            currents: TextureSpec::render_target("currents", UVec2::splat(REGION_METRES), HDR_FORMAT)
                .create(gpu),
            drawn_currents: Cell::default(),
        }
    }

    /// `terrain_revision` changes with the resident tiles.
    pub fn update(&mut self, scene: &Scene, terrain_revision: u64, far: &FarRenderer, context: &GpuContext) {
        self.looks.update(scene, &context.gpu);
        self.rivers.update(scene);
        self.pours.update(scene, terrain_revision, context);
        self.falls.update(scene, &self.rivers, [terrain_revision, self.pours.revision]);
        self.far_looks.update(far, scene.resident.grid.area(), &context.gpu);
    }

    pub fn revisions(&self) -> [u64; 3] {
        [self.rivers.revision, self.pours.revision, self.falls.revision]
    }

    /// The looks whose lava in the active region lies within `margin` metres of the view, as a bit for each index.
    pub fn looks_near(&self, fans: &LavaFans, frustum: &Frustum, terrain: Bounds, margin: f64) -> u32 {
        let near = fans.bounds(terrain).chain(self.pours.bounds(terrain)).chain(self.falls.bounds());
        let is_in_view = |(_, Bounds { min, max }): &(_, Bounds)| {
            frustum.intersects(Bounds { min: min - margin, max: max + margin })
        };
        near.filter(is_in_view).fold(0, |looks, (look, _)| looks | 1 << look)
    }
}
