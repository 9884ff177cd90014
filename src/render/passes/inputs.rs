//! What the passes read.

use std::array;

use glam::DVec3;

use crate::lava::Look;
use crate::render::cascades::CASCADES;
use crate::render::drawables::Drawables;
use crate::render::drawables::baked::BakedView;
use crate::render::drawables::lava::fans::LavaFans;
use crate::render::drawables::lava::occluders;
use crate::render::drawables::props::PropBatches;
use crate::render::drawables::terrain::lod::TerrainLod;
use crate::render::gpu::context::GpuContext;
use crate::render::gpu::vertex_formats::OccluderInstance;
use crate::render::scene::{Character, RenderTarget, Scene};
use crate::render::uniforms::FrameUniform;
use crate::render::view_targets::ViewTargets;
use crate::view::{Bounds, Camera, PropInstance, Shading};

/// A snapshot of the scene for the cached passes, which may run over several frames.
pub(in crate::render) struct ViewPlan {
    pub frame: FrameUniform,
    pub lod: TerrainLod,
    pub camera: Camera,
    pub shading: Shading,
    pub show_guide: bool,
    /// Set if baked terrain is drawn.
    pub baked: Option<BakedView>,
    pub ghost: Option<PropInstance>,
    pub character: Option<Character>,
    pub bounds: Bounds,
    /// Whether the lava pass will run, and so needs its maps.
    pub has_lava_light: bool,
    pub occluders: [Vec<OccluderInstance>; CASCADES],
}

impl ViewPlan {
    pub fn new(scene: &Scene, drawables: &Drawables, targets: &ViewTargets, has_lava_light: bool) -> Self {
        let ViewTargets { size, target_size, profile, .. } = targets;
        let Scene { camera, shading, show_guide, .. } = *scene;
        let terrain = &drawables.terrain;
        let region = scene.resident.region;
        let bounds = drawables.bounds(region);
        let lod = TerrainLod::new(&camera, size.y, terrain.patches_or_gaps(), region, terrain.step, profile);
        let aspect = target_size.x as f32 / target_size.y as f32;
        let draws_baked = scene.baked.is_some() && !scene.baked_stats_only;
        let mut frame = FrameUniform::new(
            scene,
            aspect,
            lod.terrain_distance,
            bounds,
            drawables.far.region_skirt,
            profile,
        );
        if terrain.has_tint {
            frame.foliage_tint = scene.contents.environment.foliage_tint;
        }
        let occluders_in = |cascade: usize| {
            let (props, texels) = (&drawables.props.instances, targets.lava.glow_map.texture().width());
            occluders::in_cascade(
                props,
                &scene.contents.models,
                (cascade, frame.lava_squares[cascade]),
                texels,
                camera.eye,
            )
        };
        Self {
            occluders: if has_lava_light { array::from_fn(occluders_in) } else { Default::default() },
            has_lava_light,
            bounds,
            frame,
            lod,
            camera,
            shading,
            show_guide,
            baked: draws_baked.then_some(BakedView { camera, height: size.y, region }),
            ghost: scene.ghost.cloned(),
            character: scene.character.cloned(),
        }
    }

    /// The origin of the shaders' camera-relative positions.
    pub fn origin(&self) -> DVec3 {
        self.camera.eye.with_z(self.frame.eye_height.into())
    }

    pub fn character_batches(&self) -> PropBatches {
        let mut batches = PropBatches::new(self.origin());
        if let Some(Character { limbs, sky_visibility, .. }) = &self.character {
            for limb in limbs {
                batches.add(limb, *sky_visibility);
            }
        }
        batches
    }
}

#[derive(Clone, Copy)]
pub(in crate::render) struct CachedInputs<'a> {
    pub context: &'a GpuContext,
    pub drawables: &'a Drawables,
    pub fans: &'a LavaFans,
    pub targets: &'a ViewTargets,
    pub plan: &'a ViewPlan,
}

#[derive(Clone, Copy)]
pub(in crate::render) struct FrameInputs<'a> {
    pub context: &'a GpuContext,
    pub drawables: &'a Drawables,
    pub targets: &'a ViewTargets,
    pub scene: &'a Scene<'a>,
    /// A bit for the index of each look whose lava or light may be in view.
    pub looks: u32,
    pub output: &'a RenderTarget<'a>,
}

impl<'a> FrameInputs<'a> {
    pub fn looks_in_view(self) -> impl Iterator<Item = (usize, &'a Look)> {
        self.scene.contents.all_looks().enumerate().filter(move |(index, _)| self.looks >> index & 1 == 1)
    }
}

/// What the scene pass has drawn, summed over its bands.
#[derive(Clone, Copy, Default)]
pub(in crate::render) struct SceneStats {
    pub triangles: usize,
    pub props: usize,
}
