//! One frame: bring the GPU up to date, draw the land if anything changed, and add the moving lava.

use std::sync::Arc;

use glam::UVec2;

use super::drawables::baked::{BakedRenderer, BakedView};
use super::drawables::far::FarRenderer;
use super::drawables::lava::fans::LavaFans;
use super::drawables::lava::flow::FlowResources;
use super::drawables::overlay::OverlayResources;
use super::drawables::props::PropRenderer;
use super::drawables::terrain::GpuTerrain;
use super::drawables::terrain::lod::{ShaderVariant, TerrainLod};
use super::drawables::terrain::patch_meshes::PatchMeshes;
use super::gpu::materials::{GpuMaterials, Samplers};
use super::gpu::pipelines::PipelineCache;
use super::profile::{RenderProfile, ShadowMode};
use super::view_targets::ViewTargets;
use super::{Character, Gpu, HeatHistogram, Quality, RenderTarget, Scene};
use crate::assets;
use crate::error::{Error, Result};
use crate::lava::LavaRenderMode;
use crate::view::{Bounds, Camera, Frustum, PropInstance, Shading};
use crate::world::{Daylight, MaterialParams, SampleStep};

/// In draft quality, the full picture's land is spread over this many frames.
const REFINEMENT_BANDS: u32 = 12;
/// More bytes than this are sent ahead, so that they are copied while the frame is planned.
const LARGE_UPLOAD: usize = 4 << 20;

/// All but the lava that a picture of the land depends on.
#[derive(PartialEq)]
struct SceneCacheKey {
    camera: Camera,
    shading: Shading,
    terrain_revision: u64,
    far_revision: u64,
    baked_revision: u64,
    baked_stats_only: bool,
    daylight: Daylight,
    material_params: Vec<MaterialParams>,
    has_guide: bool,
    props_revision: u64,
    ghost: Option<PropInstance>,
    character: Option<Character>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct DrawStats {
    pub triangles: usize,
    pub draw_calls: usize,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FrameStats {
    pub has_visible_lava: bool,
    /// False for a draft that later frames will sharpen.
    pub is_full_quality: bool,
    pub triangles: usize,
    /// Those in view, if it was drawn in one band.
    pub props: usize,
    pub uploaded_bytes: usize,
    /// If the scene has baked land: what the window's land in view takes at full quality, live and baked.
    pub live_and_baked: Option<[DrawStats; 2]>,
}

/// What all pictures draw with.
pub(super) struct RenderResources {
    pub gpu: Gpu,
    pub pipelines: PipelineCache,
    pub samplers: Samplers,
    pub materials: GpuMaterials,
    pub terrain: GpuTerrain,
    pub far: FarRenderer,
    pub baked: BakedRenderer,
    pub props: PropRenderer,
    pub patch_meshes: PatchMeshes,
    pub flow: FlowResources,
}

impl RenderResources {
    fn live_and_baked_stats(&self, scene: &Scene, height: u32, frustum: &Frustum) -> [DrawStats; 2] {
        let (terrain, camera, window) = (&self.terrain, scene.camera, scene.resident.region);
        let detail = TerrainLod::new(
            &camera,
            height,
            terrain.patches_or_gaps(),
            window,
            terrain.step,
            &RenderProfile::FULL,
        );
        [
            self.patch_meshes.draw_stats(&detail.select_visible(&terrain.patches, frustum)),
            self.baked.draw_stats(BakedView { camera, height, region: window }, frustum),
        ]
    }
}

pub(crate) struct Renderer {
    pub quality: Quality,
    /// Draws every patch at full detail with the heaviest shader, as a baseline.
    pub brute_force: bool,
    resources: RenderResources,
    fans: Option<LavaFans>,
    draft: Option<ViewTargets>,
    full: Option<ViewTargets>,
    cache_key: Option<SceneCacheKey>,
    overlay: OverlayResources,
}

impl Renderer {
    pub fn new(gpu: &Gpu, quality: Quality) -> Self {
        let shared = RenderResources {
            gpu: gpu.clone(),
            pipelines: PipelineCache::new(gpu),
            samplers: Samplers::new(gpu),
            materials: GpuMaterials::new(gpu, &Arc::new(assets::built_in_materials())),
            terrain: GpuTerrain::new(gpu, SampleStep::Metre),
            far: FarRenderer::default(),
            baked: BakedRenderer::default(),
            props: PropRenderer::default(),
            patch_meshes: PatchMeshes::new(gpu, SampleStep::Metre),
            flow: FlowResources::new(gpu),
        };
        Self {
            quality,
            brute_force: false,
            resources: shared,
            fans: None,
            draft: None,
            full: None,
            cache_key: None,
            overlay: OverlayResources::default(),
        }
    }

    /// Of the land last drawn: how many patches have a shader that discards, and how many there are.
    pub fn cut_and_total_patches(&self) -> [usize; 2] {
        let patches = &self.resources.terrain.patches;
        [patches.iter().filter(|patch| ShaderVariant::cheapest_for(patch).is_cut()).count(), patches.len()]
    }

    pub fn draw(&mut self, scene: &Scene, target: &RenderTarget) -> FrameStats {
        let (uploaded_bytes, fans) = self.update(scene);
        let (shared, window) = (&self.resources, scene.resident.region);
        if uploaded_bytes > LARGE_UPLOAD {
            shared.gpu.queue.submit([]);
        }
        let flat = Bounds { min: window.south_west().extend(0.0), max: window.north_east().extend(0.0) };
        let land = shared.terrain.bounds().map_or(flat, |land| Bounds {
            min: flat.min.with_z(land.min.z),
            max: flat.max.with_z(land.max.z),
        });
        // The shadow maps must be deep enough for the treetops too.
        let land = shared
            .props
            .instances
            .bounds()
            .map_or(land, |props| Bounds { max: land.max.with_z(land.max.z.max(props.max.z)), ..land });
        let mut encoder = shared.gpu.device.create_command_encoder(&Default::default());

        let profile = |base| profile_for(base, scene, self.brute_force);
        let finest = if self.quality == Quality::Fast { RenderProfile::FAST } else { RenderProfile::FULL };
        let full = ensure_targets(&mut self.full, shared, profile(finest), target.size);
        let picture = match self.quality {
            Quality::Full | Quality::Fast => {
                render_to_completion(full, shared, scene, land, &fans, &mut encoder)
            }
            Quality::Draft => {
                let quick =
                    ensure_targets(&mut self.draft, shared, profile(RenderProfile::DRAFT), target.size);
                if quick.is_complete() && !scene.is_interacting {
                    if !full.is_begun() {
                        full.begin(shared, scene, land, REFINEMENT_BANDS);
                    }
                    full.advance(shared, &fans, &mut encoder);
                }
                render_to_completion(
                    if full.is_complete() { full } else { quick },
                    shared,
                    scene,
                    land,
                    &fans,
                    &mut encoder,
                )
            }
        };
        let frustum = Frustum::new(
            scene.camera.eye,
            scene.camera.clip_from_relative(target.size.x as f32 / target.size.y as f32),
        );
        let has_lava = scene.shading == Shading::Shaded
            && (fans.any_visible(&frustum, land) || shared.far.has_visible_lava(&frustum));
        picture.present(scene.shading, has_lava.then_some(scene.lava_mode), target, shared, &mut encoder);
        if let Some(marks) = scene.overlays.filter(|marks| marks.any_enabled()) {
            picture.draw_overlays(&self.overlay.bind_group(marks, shared), target, shared, &mut encoder);
        }
        shared.gpu.queue.submit([encoder.finish()]);
        let is_sharp = picture.profile.high_quality;
        let drawn = FrameStats {
            has_visible_lava: has_lava,
            is_full_quality: is_sharp,
            triangles: picture.triangles,
            props: picture.props,
            uploaded_bytes,
            live_and_baked: (!shared.baked.is_empty())
                .then(|| shared.live_and_baked_stats(scene, target.size.y, &frustum)),
        };
        self.fans = Some(fans);
        drawn
    }

    /// The part of [`Self::draw`] that takes in what has changed, alone. Returns the bytes uploaded.
    pub fn upload_changes(&mut self, scene: &Scene) -> usize {
        let (uploaded_bytes, _) = self.update(scene);
        self.resources.gpu.queue.submit([]);
        uploaded_bytes
    }

    /// Why some of the props last drawn are markers.
    pub fn model_errors(&self) -> Vec<Error> {
        self.resources.props.instances.model_errors()
    }

    /// Of the lava in the frame last drawn. Waits for the GPU.
    pub fn heat_histogram(&self, mode: LavaRenderMode) -> Result<Option<HeatHistogram>> {
        let shown = [&self.full, &self.draft].into_iter().flatten().find(|picture| picture.is_complete());
        shown.map(|picture| HeatHistogram::measure(picture, mode, &self.resources)).transpose()
    }

    /// Uploads what changed, and discards the pictures if they no longer show the scene.
    fn update(&mut self, scene: &Scene) -> (usize, LavaFans) {
        let RenderResources {
            gpu,
            pipelines,
            terrain,
            far,
            baked,
            props,
            patch_meshes: grids,
            flow,
            materials,
            ..
        } = &mut self.resources;
        let (step, fans) = (scene.resident.grid.step, LavaFans::of(scene));
        let has_other_materials = !materials.try_reuse_for(&scene.contents.materials);
        if has_other_materials {
            *materials = GpuMaterials::new(gpu, &scene.contents.materials);
        }
        if terrain.step != step || has_other_materials {
            (*terrain, *grids) = (GpuTerrain::new(gpu, step), PatchMeshes::new(gpu, step));
            (self.draft, self.full) = (None, None);
            baked.update(None, scene.resident.region, &materials.keys, gpu, pipelines);
        }
        let uploaded_bytes = terrain.update(gpu, scene.resident, &materials.keys);
        far.update(scene.far, scene.resident, terrain.bounds().map(|land| land.min.z), gpu, pipelines);
        baked.update(scene.baked, scene.resident.region, &materials.keys, gpu, pipelines);
        flow.update(gpu, scene);
        props.instances.update(scene.resident, &scene.contents.models);
        props.evict_unused();
        let showing = Some(SceneCacheKey {
            camera: scene.camera,
            shading: scene.shading,
            terrain_revision: terrain.revision,
            far_revision: far.revision,
            baked_revision: baked.revision,
            baked_stats_only: scene.baked_stats_only,
            daylight: scene.contents.environment.daylight,
            material_params: scene.contents.materials.list().iter().map(|material| material.finish).collect(),
            has_guide: scene.show_guide && !terrain.gaps.is_empty(),
            props_revision: props.instances.revision,
            ghost: scene.ghost.cloned(),
            character: scene.character.cloned(),
        });
        if self.fans.as_ref() != Some(&fans) || self.cache_key != showing {
            self.cache_key = showing;
            [&mut self.draft, &mut self.full].into_iter().flatten().for_each(ViewTargets::invalidate);
        }
        (uploaded_bytes, fans)
    }
}

fn profile_for(base: RenderProfile, scene: &Scene, brute_force: bool) -> RenderProfile {
    let inspected = RenderProfile { shadows: ShadowMode::None, shadow_map_size: 1, ..base };
    match scene.shading {
        // Only props read the shadow map then.
        Shading::Shaded if scene.baked.is_some() && !scene.baked_stats_only => {
            RenderProfile { shadows: ShadowMode::Fixed, ..base }
        }
        Shading::Shaded => RenderProfile { brute_force, ..base },
        Shading::Mask => RenderProfile { msaa_samples: 1, ..inspected },
        _ => inspected,
    }
}

/// The picture in `slot`, made anew unless it has this profile and size.
fn ensure_targets<'a>(
    slot: &'a mut Option<ViewTargets>,
    shared: &RenderResources,
    profile: RenderProfile,
    size: UVec2,
) -> &'a mut ViewTargets {
    slot.take_if(|picture| (picture.profile, picture.target_size) != (profile, size));
    slot.get_or_insert_with(|| ViewTargets::new(shared, profile, size))
}

fn render_to_completion<'a>(
    picture: &'a mut ViewTargets,
    shared: &RenderResources,
    scene: &Scene,
    land: Bounds,
    fans: &LavaFans,
    encoder: &mut wgpu::CommandEncoder,
) -> &'a ViewTargets {
    if !picture.is_begun() {
        picture.begin(shared, scene, land, 1);
    }
    while !picture.is_complete() {
        picture.advance(shared, fans, encoder);
    }
    picture
}
