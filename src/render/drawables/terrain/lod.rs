//! Chooses each patch's level of detail and shader variant.

use glam::UVec3;

use super::DrawablePatch;
use super::corner_lods::{CornerLods, LodRanges};
use crate::render::gpu::pipelines::ShaderVariant;
use crate::render::gpu::vertex_formats::TerrainPatchInstance;
use crate::render::profile::RenderProfile;
use crate::view::{ActiveRegion, Camera, CameraProjection, Frustum};
use crate::world::{PATCH_METRES, SampleStep, Sheet};

/// The screen-space error that is allowed for the sake of fewer triangles.
const MAX_ERROR_PIXELS: f64 = 0.4;

impl ShaderVariant {
    fn heaviest_for(patch: &DrawablePatch) -> Self {
        Self::Painted { materials: 16, triplanar: true, cut: patch.is_cut() }
    }

    pub fn cheapest_for(patch: &DrawablePatch) -> Self {
        if patch.is_damaged {
            Self::Damaged
        } else {
            Self::painted(patch.palette.count, patch.is_steep, patch.is_cut())
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct PatchDraw {
    pub level: usize,
    pub variant: ShaderVariant,
    pub instance: TerrainPatchInstance,
}

#[derive(Clone)]
pub(crate) struct TerrainLod {
    pub terrain_distance: f64,
    ranges: LodRanges,
    levels: CornerLods,
    region: ActiveRegion,
    brute_force: bool,
}

/// The coarsest level has one quad for the whole patch.
pub(super) fn level_count(step: SampleStep) -> usize {
    step.patch_side().ilog2() as usize + 1
}

impl TerrainLod {
    pub fn new(
        camera: &Camera,
        viewport_height: u32,
        patches: &[DrawablePatch],
        region: ActiveRegion,
        step: SampleStep,
        profile: &RenderProfile,
    ) -> Self {
        let (eye, terrain_distance, focal_length) = match camera.projection {
            CameraProjection::Perspective => {
                let distances = patches.iter().map(|patch| patch.bounds.offset_from(camera.eye).length());
                let terrain_distance = distances.reduce(f64::min).unwrap_or(0.0);
                (Some(camera.eye.truncate()), terrain_distance, Camera::focal_length(viewport_height as f32))
            }
            CameraProjection::TopDown(size) => {
                let focal_length = Camera::focal_length(720.0);
                (None, size.y / f64::from(viewport_height) * focal_length / 2.0, focal_length)
            }
        };
        let ranges = LodRanges {
            eye,
            terrain_distance,
            finest: (profile.lod_range_factor * step.metres()) as f32,
            distance_per_error: (focal_length / MAX_ERROR_PIXELS) as f32,
            coarsest: level_count(step) - 1,
        };
        let levels = if profile.brute_force {
            CornerLods::uniform(0, region)
        } else {
            CornerLods::from_ranges(&ranges, patches, region)
        };
        Self { terrain_distance, ranges, levels, region, brute_force: profile.brute_force }
    }

    /// A copy with every patch at one level, wherever the eye is.
    pub fn fixed_at(&self, level: usize) -> Self {
        Self { levels: CornerLods::uniform(level, self.region), ..*self }
    }

    pub fn level_of(&self, patch: &DrawablePatch) -> usize {
        self.levels.patch_corners(patch.coord).min_element() as usize
    }

    /// The ground patches along the active region's edge that are visible, counting their skirts down to `min_height`.
    pub fn select_skirts(
        &self,
        patches: &[DrawablePatch],
        min_height: f64,
        frustum: &Frustum,
    ) -> Vec<PatchDraw> {
        let inner = self.region.area().expanded(-PATCH_METRES);
        let outer = patches
            .iter()
            .filter(|patch| patch.sheet == Sheet::Ground && !inner.contains(patch.coord.centre()));
        let with_skirt = |&(mut patch): &DrawablePatch| {
            patch.bounds.min.z = patch.bounds.min.z.min(min_height);
            patch
        };
        self.select_visible(&Vec::from_iter(outer.map(with_skirt)), frustum)
    }

    /// The visible patches, in batches of one level and variant, nearest first within each.
    pub fn select_visible(&self, patches: &[DrawablePatch], frustum: &Frustum) -> Vec<PatchDraw> {
        let mut visible: Vec<&DrawablePatch> =
            patches.iter().filter(|patch| self.brute_force || frustum.intersects(patch.bounds)).collect();
        visible.sort_by_cached_key(|patch| self.ranges.distance(patch.coord.centre()) as u32);
        let to_draw = |patch: &DrawablePatch| {
            let level = self.level_of(patch);
            let instance = TerrainPatchInstance {
                corner: self.levels.offset_of(patch.coord).as_uvec2(),
                corner_levels: self.levels.patch_corners(patch.coord).into(),
                level_materials_sheet: UVec3::new(
                    level as u32,
                    patch.palette.count as u32,
                    patch.sheet as u32,
                ),
                palette: patch.palette.textures,
            };
            PatchDraw {
                level,
                variant: if self.brute_force {
                    ShaderVariant::heaviest_for(patch)
                } else {
                    ShaderVariant::cheapest_for(patch)
                },
                instance,
            }
        };
        let mut draws: Vec<PatchDraw> = visible.into_iter().map(to_draw).collect();
        draws.sort_by_key(|draw| (draw.level, draw.variant));
        draws
    }
}
