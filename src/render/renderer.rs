//! One frame: upload what has changed, run the cached passes if the view is out of date, and present it.

use super::cached_view::{CachedView, ViewSource};
use super::drawables::Drawables;
use super::drawables::baked::BakedView;
use super::drawables::lava::fans::LavaFans;
use super::drawables::terrain::lod::TerrainLod;
use super::gpu::context::GpuContext;
use super::gpu::pipelines::ShaderVariant;
use super::passes::inputs::FrameInputs;
use super::passes::{self};
use super::profile::{RenderProfile, ShadowMode};
use super::{Character, DrawStats, FrameStats, Gpu, HeatHistogram, Quality, RenderTarget, Scene};
use crate::error::{Error, Result};
use crate::lava::LavaRenderMode;
use crate::view::{Camera, Frustum, PropInstance, Shading};
use crate::world::{Daylight, MaterialParams};

/// In draft quality, the full-quality scene pass is spread over this many frames.
const REFINEMENT_BANDS: u32 = 12;
/// An upload of more bytes than this is submitted at once, so that it is copied while the frame is recorded.
const LARGE_UPLOAD: usize = 4 << 20;
/// How far from lava its smoke and embers drift, and its light shows, in metres.
const EFFECT_REACH: f64 = 24.0;
const GLOW_REACH: f64 = 200.0;

/// All that the cached passes depend on.
#[derive(PartialEq)]
struct SceneCacheKey {
    camera: Camera,
    shading: Shading,
    terrain_revision: u64,
    far_revision: u64,
    baked_revision: u64,
    baked_stats_only: bool,
    daylight: Daylight,
    foliage_tint: f32,
    material_params: Vec<MaterialParams>,
    has_guide: bool,
    props_revision: u64,
    ghost: Option<PropInstance>,
    character: Option<Character>,
    fans: LavaFans,
    lava_revisions: [u64; 3],
}

impl SceneCacheKey {
    /// Whether the lava's light map still holds. It does not depend on the camera.
    fn has_same_lava(&self, other: &Self) -> bool {
        (self.terrain_revision, self.lava_revisions) == (other.terrain_revision, other.lava_revisions)
            && self.fans == other.fans
    }

    fn new(scene: &Scene, drawables: &Drawables) -> Self {
        Self {
            camera: scene.camera,
            shading: scene.shading,
            terrain_revision: drawables.terrain.revision,
            far_revision: drawables.far.revision,
            baked_revision: drawables.baked.revision,
            baked_stats_only: scene.baked_stats_only,
            daylight: scene.contents.environment.daylight,
            foliage_tint: scene.contents.environment.foliage_tint,
            material_params: scene.contents.materials.list().iter().map(|material| material.finish).collect(),
            has_guide: scene.show_guide && !drawables.terrain.gaps.is_empty(),
            props_revision: drawables.props.instances.revision,
            ghost: scene.ghost.cloned(),
            character: scene.character.cloned(),
            fans: LavaFans::of(scene),
            lava_revisions: drawables.lava.revisions(),
        }
    }
}

pub(crate) struct Renderer {
    pub quality: Quality,
    /// Draws every patch at full detail with the heaviest shader, as a baseline.
    pub brute_force: bool,
    pub(super) context: GpuContext,
    drawables: Drawables,
    draft: Option<CachedView>,
    full: Option<CachedView>,
    /// What the views were last drawn from.
    cache_key: Option<SceneCacheKey>,
}

impl Renderer {
    pub fn new(gpu: &Gpu, quality: Quality) -> Self {
        let context = GpuContext::new(gpu);
        let drawables = Drawables::new(&context);
        Self { quality, brute_force: false, context, drawables, draft: None, full: None, cache_key: None }
    }

    pub fn draw(&mut self, scene: &Scene, output: &RenderTarget) -> FrameStats {
        let uploaded_bytes = self.upload(scene);
        let key = SceneCacheKey::new(scene, &self.drawables);
        if self.cache_key.as_ref() != Some(&key) {
            let has_same_lava = self.cache_key.as_ref().is_some_and(|old| old.has_same_lava(&key));
            for view in [&mut self.draft, &mut self.full].into_iter().flatten() {
                view.invalidate();
                if !has_same_lava {
                    view.targets.lava.drawn_params.set(None);
                    view.targets.lava.drawn_cascades.take();
                }
            }
        }
        let context = &self.context;
        let drawables = &self.drawables;
        let gpu = &context.gpu;
        if uploaded_bytes > LARGE_UPLOAD {
            gpu.queue.submit([]);
        }
        let mut encoder = gpu.device.create_command_encoder(&Default::default());

        let aspect = output.size.x as f32 / output.size.y as f32;
        let frustum = Frustum::new(scene.camera.eye, scene.camera.clip_from_relative(aspect));
        let [moving_looks, looks] = [EFFECT_REACH, GLOW_REACH]
            .map(|reach| looks_in_view(scene, drawables, &key.fans, &frustum, reach));
        let source = ViewSource { context, drawables, fans: &key.fans, scene, has_lava_light: looks != 0 };
        let profile = |base| profile_for(base, scene, self.brute_force);
        let finest = if self.quality == Quality::Fast { RenderProfile::FAST } else { RenderProfile::FULL };
        let mut view = CachedView::reuse_or_create(&mut self.full, source, profile(finest), output.size);
        if self.quality == Quality::Draft {
            let draft = CachedView::reuse_or_create(
                &mut self.draft,
                source,
                profile(RenderProfile::DRAFT),
                output.size,
            );
            if draft.is_complete() && !scene.is_interacting {
                view.advance(source, REFINEMENT_BANDS, &mut encoder);
            }
            if !view.is_complete() {
                view = draft;
            }
        }
        view.complete(source, &mut encoder);

        let targets = &view.targets;
        passes::present(FrameInputs { context, drawables, targets, scene, looks, output }, &mut encoder);
        gpu.queue.submit([encoder.finish()]);

        let stats = FrameStats {
            has_visible_lava: moving_looks != 0,
            is_full_quality: targets.profile.high_quality,
            triangles: view.stats.triangles,
            props: view.stats.props,
            uploaded_bytes,
            live_and_baked: live_and_baked_stats(drawables, scene, output.size.y, &frustum),
        };
        self.context.buffers.end_frame();
        self.cache_key = Some(key);
        stats
    }

    /// Does only the uploads of [`Self::draw`]. Returns their size in bytes.
    pub fn upload_changes(&mut self, scene: &Scene) -> usize {
        let uploaded_bytes = self.upload(scene);
        self.context.gpu.queue.submit([]);
        uploaded_bytes
    }

    fn upload(&mut self, scene: &Scene) -> usize {
        let upload = self.drawables.update(scene, &self.context);
        if upload.replaced_textures {
            self.draft = None;
            self.full = None;
        }
        upload.bytes
    }

    /// How many of the patches last drawn need a shader that discards, and how many there are.
    pub fn cut_and_total_patches(&self) -> [usize; 2] {
        let patches = &self.drawables.terrain.patches;
        [patches.iter().filter(|patch| ShaderVariant::cheapest_for(patch).is_cut()).count(), patches.len()]
    }

    /// Why some of the props last drawn are placeholders.
    pub fn model_errors(&self) -> Vec<Error> {
        self.drawables.props.instances.model_errors()
    }

    /// Measures the lava with the look of this index in the frame last drawn. Blocks until the GPU has finished.
    pub fn heat_histogram(&self, mode: LavaRenderMode, look: usize) -> Result<Option<HeatHistogram>> {
        let shown = [&self.full, &self.draft].into_iter().flatten().find(|view| view.is_complete());
        shown.map(|view| HeatHistogram::measure(&view.targets, mode, look, &self.context)).transpose()
    }
}

/// A bit for the index of each look whose lava is in view, or within `reach` metres of it.
fn looks_in_view(
    scene: &Scene,
    drawables: &Drawables,
    fans: &LavaFans,
    frustum: &Frustum,
    reach: f64,
) -> u32 {
    if scene.shading != Shading::Shaded {
        return 0;
    }
    let near = drawables.lava.looks_near(fans, frustum, drawables.bounds(scene.resident.region), reach);
    drawables
        .far
        .nodes()
        .filter(|node| frustum.intersects(node.bounds))
        .fold(near, |looks, node| looks | node.lava_looks)
}

fn profile_for(base: RenderProfile, scene: &Scene, brute_force: bool) -> RenderProfile {
    let unshadowed = RenderProfile { shadows: ShadowMode::None, shadow_map_size: 1, ..base };
    match scene.shading {
        // Baked terrain has lightmaps, so only props read the shadow map.
        Shading::Shaded if scene.baked.is_some() && !scene.baked_stats_only => {
            RenderProfile { shadows: ShadowMode::Fixed, ..base }
        }
        Shading::Shaded => RenderProfile { brute_force, ..base },
        Shading::Mask => RenderProfile { msaa_samples: 1, ..unshadowed },
        _ => unshadowed,
    }
}

fn live_and_baked_stats(
    drawables: &Drawables,
    scene: &Scene,
    height: u32,
    frustum: &Frustum,
) -> Option<[DrawStats; 2]> {
    let Drawables { terrain, patch_meshes, baked, .. } = drawables;
    if baked.is_empty() {
        return None;
    }
    let camera = scene.camera;
    let region = scene.resident.region;
    let lod = TerrainLod::new(
        &camera,
        height,
        terrain.patches_or_gaps(),
        region,
        terrain.step,
        &RenderProfile::FULL,
    );
    Some([
        patch_meshes.draw_stats(&lod.select_visible(&terrain.patches, frustum)),
        baked.draw_stats(BakedView { camera, height, region }, frustum),
    ])
}
