//! Which level of detail and which shader each patch gets.
//!
//! Distance is √(horizontal² + standoff²), with one standoff for the whole frame. So it differs by no more than a
//! patch's diagonal across a patch, whatever the relief, and fixed ranges can keep neighbours within one level.

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, UVec2, UVec3, Vec2};

use super::profile::Profile;
use super::terrain::LandPatch;
use crate::view::{Camera, Frustum, Lens, Window};
use crate::world::{PATCH_METRES, Sheet, Step};

/// A little over a patch's diagonal.
const PATCH_REACH: f64 = 46.0;
/// Leaves room to morph after the last finer patch has ended.
const LEAST_RING_WIDTH: f64 = 2.0 * PATCH_METRES;
/// The shader measures in `f32`, and must find the morph complete where this code ends a level.
const ROUNDING_MARGIN: f64 = 0.5;
const NEVER_MORPHS: Vec2 = Vec2::new(1e30, 2e30);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Variant {
    Painted { materials: u8, triplanar: bool, cut: bool },
    Damaged,
}

impl Variant {
    fn heaviest_for(patch: &LandPatch) -> Self {
        Self::Painted { materials: 16, triplanar: true, cut: patch.is_cut() }
    }

    pub fn is_cut(self) -> bool {
        matches!(self, Self::Painted { cut: true, .. })
    }

    /// The shader's overrides.
    pub fn constants(self) -> Vec<(&'static str, f64)> {
        let Self::Painted { materials, triplanar, cut } = self else { return Vec::new() };
        vec![("MATERIALS", materials.into()), ("TRIPLANAR", triplanar.into()), ("CUT", cut.into())]
    }

    /// The cheapest that blends this many materials.
    pub fn painted(count: usize, triplanar: bool, cut: bool) -> Self {
        Self::Painted {
            materials: [1, 4].into_iter().find(|&most| count <= most.into()).unwrap_or(16),
            triplanar,
            cut,
        }
    }

    pub fn cheapest_for(patch: &LandPatch) -> Self {
        if patch.is_damaged {
            Self::Damaged
        } else {
            Self::painted(patch.palette.count, patch.is_steep, patch.is_cut())
        }
    }
}

/// `Patch` in `shaders/patch.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Instance {
    corner: UVec2,
    morph_range: Vec2,
    level_materials_sheet: UVec3,
    palette: [u8; 16],
}

impl Instance {
    pub const ATTRIBUTES: [wgpu::VertexAttribute; 4] =
        wgpu::vertex_attr_array![0 => Uint32x2, 1 => Float32x2, 2 => Uint32x3, 3 => Uint32x4];
}

#[derive(Clone, Copy)]
pub(super) struct Chosen {
    pub level: usize,
    pub variant: Variant,
    pub instance: Instance,
}

#[derive(Clone)]
pub(super) struct Detail {
    pub standoff: f64,
    /// None without perspective, where only the standoff counts.
    eye: Option<DVec2>,
    /// Where each level but the last ends.
    ranges: Vec<f64>,
    window: Window,
    brute_force: bool,
}

/// The last level has one square for the whole patch.
pub(super) fn level_count(step: Step) -> usize {
    step.patch_side().ilog2() as usize + 1
}

impl Detail {
    pub fn new(
        camera: &Camera,
        picture_height: u32,
        patches: &[LandPatch],
        window: Window,
        step: Step,
        profile: &Profile,
    ) -> Self {
        let (eye, standoff) = match camera.lens {
            Lens::Perspective => {
                let distances = patches.iter().map(|patch| patch.bounds.offset_from(camera.eye).length());
                (Some(camera.eye.truncate()), distances.reduce(f64::min).unwrap_or(0.0))
            }
            Lens::Top(size) => (None, size.y / f64::from(picture_height) * Camera::focal_length(720.0) / 2.0),
        };
        let mut end = -f64::MAX;
        let ranges = (0..level_count(step) - 1).map(|level| {
            end = (profile.spacings_in_range * step.metres() * f64::from(1 << level))
                .max(end + LEAST_RING_WIDTH);
            if profile.brute_force { f64::from(NEVER_MORPHS.y) } else { end }
        });
        Self { standoff, eye, ranges: ranges.collect(), window, brute_force: profile.brute_force }
    }

    /// Every patch at one level, wherever the eye is.
    pub fn fixed_at(&self, level: usize) -> Self {
        let range = |other: usize| if other < level { -1.0 } else { f64::from(NEVER_MORPHS.y) };
        Self { ranges: (0..self.ranges.len()).map(range).collect(), ..*self }
    }

    fn distance(&self, patch: &LandPatch) -> f64 {
        let across =
            self.eye.map_or(0.0, |eye| patch.bounds.offset_from(eye.extend(0.0)).truncate().length());
        across.hypot(self.standoff)
    }

    pub fn level_of(&self, patch: &LandPatch) -> usize {
        let distance = self.distance(patch);
        self.ranges.partition_point(|&end| end <= distance)
    }

    pub fn morph_range(&self, level: usize) -> Vec2 {
        let Some(&end) = self.ranges.get(level) else { return NEVER_MORPHS };
        let clear_of_finer = level.checked_sub(1).map_or(0.0, |finer| self.ranges[finer] + PATCH_REACH);
        DVec2::new(clear_of_finer.max(0.72 * end), end - ROUNDING_MARGIN).as_vec2()
    }

    /// The ground's patches along the window's edge, where they or their hems down to `lowest` are in sight.
    pub fn outermost(&self, patches: &[LandPatch], lowest: f64, frustum: &Frustum) -> Vec<Chosen> {
        let inner = self.window.area().grown(-PATCH_METRES);
        let outer = patches
            .iter()
            .filter(|patch| patch.sheet == Sheet::Ground && !inner.contains(patch.coord.centre()));
        let with_hem = |&(mut patch): &LandPatch| {
            patch.bounds.min.z = patch.bounds.min.z.min(lowest);
            patch
        };
        self.choose(&Vec::from_iter(outer.map(with_hem)), frustum)
    }

    /// The patches in sight, in batches of one level and variant, nearest first.
    pub fn choose(&self, patches: &[LandPatch], frustum: &Frustum) -> Vec<Chosen> {
        let [first, _] = self.window.corner_patches();
        let mut seen: Vec<&LandPatch> =
            patches.iter().filter(|patch| self.brute_force || frustum.sees(patch.bounds)).collect();
        seen.sort_by_cached_key(|patch| self.distance(patch) as u32);
        let choose = |patch: &LandPatch| {
            let level = self.level_of(patch);
            let instance = Instance {
                corner: UVec2::new((patch.coord.x - first.x) as u32, (patch.coord.y - first.y) as u32),
                morph_range: self.morph_range(level),
                level_materials_sheet: UVec3::new(
                    level as u32,
                    patch.palette.count as u32,
                    patch.sheet as u32,
                ),
                palette: patch.palette.textures,
            };
            Chosen {
                level,
                variant: if self.brute_force {
                    Variant::heaviest_for(patch)
                } else {
                    Variant::cheapest_for(patch)
                },
                instance,
            }
        };
        let mut chosen: Vec<Chosen> = seen.into_iter().map(choose).collect();
        chosen.sort_by_key(|chosen| (chosen.level, chosen.variant));
        chosen
    }
}
