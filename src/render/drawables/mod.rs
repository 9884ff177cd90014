//! A file or folder for each thing that is drawn: its GPU data and its draw calls. `passes` says when it is drawn.

pub(super) mod baked;
pub(super) mod far;
pub(super) mod lava;
pub(super) mod overlay;
pub(super) mod props;
pub(super) mod terrain;

use std::sync::Arc;

use baked::BakedRenderer;
use far::FarRenderer;
use lava::GpuLava;
use overlay::GpuOverlays;
use props::PropRenderer;
use terrain::GpuTerrain;
use terrain::patch_meshes::PatchMeshes;

use super::gpu::context::GpuContext;
use super::gpu::materials::GpuMaterials;
use super::scene::Scene;
use crate::assets;
use crate::view::{ActiveRegion, Bounds};
use crate::world::SampleStep;

/// The scene, as it is on the GPU.
pub(super) struct Drawables {
    pub materials: GpuMaterials,
    pub terrain: GpuTerrain,
    pub patch_meshes: PatchMeshes,
    pub far: FarRenderer,
    pub baked: BakedRenderer,
    pub props: PropRenderer,
    pub lava: GpuLava,
    pub overlays: GpuOverlays,
}

/// What an update did.
pub(super) struct Upload {
    pub bytes: usize,
    /// Whether it replaced textures that bind groups refer to.
    pub replaced_textures: bool,
}

impl Drawables {
    pub fn new(context: &GpuContext) -> Self {
        let gpu = &context.gpu;
        Self {
            materials: GpuMaterials::new(gpu, &Arc::new(assets::built_in_materials())),
            terrain: GpuTerrain::new(gpu, SampleStep::Metre),
            patch_meshes: PatchMeshes::new(gpu, SampleStep::Metre),
            far: FarRenderer::default(),
            baked: BakedRenderer::default(),
            props: PropRenderer::default(),
            lava: GpuLava::new(context),
            overlays: GpuOverlays::new(None, context),
        }
    }

    /// Uploads what has changed since the last call.
    pub fn update(&mut self, scene: &Scene, context: &GpuContext) -> Upload {
        let GpuContext { gpu, pipelines, .. } = context;
        let Scene { resident, contents, .. } = *scene;
        let step = resident.grid.step;
        let has_other_materials = !self.materials.try_reuse_for(&contents.materials);
        if has_other_materials {
            self.materials = GpuMaterials::new(gpu, &contents.materials);
        }
        let keys = &self.materials.keys;
        let replaced_textures = self.terrain.step != step || has_other_materials;
        if replaced_textures {
            self.terrain = GpuTerrain::new(gpu, step);
            self.patch_meshes = PatchMeshes::new(gpu, step);
            self.baked.update(None, resident.region, keys, gpu, pipelines);
        }
        let bytes = self.terrain.update(gpu, resident, keys);
        self.far.update(
            scene.far,
            resident,
            self.terrain.bounds().map(|bounds| bounds.min.z),
            gpu,
            pipelines,
        );
        self.baked.update(scene.baked, resident.region, keys, gpu, pipelines);
        self.lava.update(scene, self.terrain.geometry_revision, &self.far, context);
        self.props.instances.update(resident, &contents.models);
        self.props.evict_unused();
        if let Some(overlays) = scene.overlays.filter(|overlays| overlays.any_enabled()) {
            self.overlays.update(overlays, context);
        }
        Upload { bytes, replaced_textures }
    }

    /// The active region, from its lowest terrain to its highest treetop.
    pub fn bounds(&self, region: ActiveRegion) -> Bounds {
        let (min_height, mut max_height) =
            self.terrain.bounds().map_or((0.0, 0.0), |bounds| (bounds.min.z, bounds.max.z));
        if let Some(props) = self.props.instances.bounds() {
            max_height = max_height.max(props.max.z);
        }
        Bounds { min: region.south_west().extend(min_height), max: region.north_east().extend(max_height) }
    }
}
