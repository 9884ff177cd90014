//! Which level of detail and which shader each patch gets.

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, UVec3};

use super::LandPatch;
use super::corner_lods::{Levels, Ranges};
use crate::render::profile::Profile;
use crate::view::{Camera, Frustum, Lens, Window};
use crate::world::{PATCH_METRES, Sheet, Step};

/// Land may stray this far from its true shape in the picture, for the sake of fewer triangles.
const UNSEEN_PIXELS: f64 = 0.4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Variant {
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
pub(crate) struct Instance {
    corner: UVec2,
    corner_levels: [f32; 4],
    level_materials_sheet: UVec3,
    palette: [u8; 16],
}

impl Instance {
    pub const ATTRIBUTES: [wgpu::VertexAttribute; 4] =
        wgpu::vertex_attr_array![0 => Uint32x2, 1 => Float32x4, 2 => Uint32x3, 3 => Uint32x4];
}

#[derive(Clone, Copy)]
pub(crate) struct Chosen {
    pub level: usize,
    pub variant: Variant,
    pub instance: Instance,
}

#[derive(Clone)]
pub(crate) struct Detail {
    pub standoff: f64,
    ranges: Ranges,
    levels: Levels,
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
        let (eye, standoff, focal_length) = match camera.lens {
            Lens::Perspective => {
                let distances = patches.iter().map(|patch| patch.bounds.offset_from(camera.eye).length());
                let standoff = distances.reduce(f64::min).unwrap_or(0.0);
                (Some(camera.eye.truncate()), standoff, Camera::focal_length(picture_height as f32))
            }
            Lens::Top(size) => {
                let focal_length = Camera::focal_length(720.0);
                (None, size.y / f64::from(picture_height) * focal_length / 2.0, focal_length)
            }
        };
        let ranges = Ranges {
            eye,
            standoff,
            finest: (profile.spacings_in_range * step.metres()) as f32,
            per_metre_of_error: (focal_length / UNSEEN_PIXELS) as f32,
            coarsest: level_count(step) - 1,
        };
        let levels = if profile.brute_force {
            Levels::all(0, window)
        } else {
            Levels::within(&ranges, patches, window)
        };
        Self { standoff, ranges, levels, window, brute_force: profile.brute_force }
    }

    /// Every patch at one level, wherever the eye is.
    pub fn fixed_at(&self, level: usize) -> Self {
        Self { levels: Levels::all(level, self.window), ..*self }
    }

    pub fn level_of(&self, patch: &LandPatch) -> usize {
        self.levels.round(patch.coord).min_element() as usize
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
        let mut seen: Vec<&LandPatch> =
            patches.iter().filter(|patch| self.brute_force || frustum.sees(patch.bounds)).collect();
        seen.sort_by_cached_key(|patch| self.ranges.distance(patch.coord.centre()) as u32);
        let choose = |patch: &LandPatch| {
            let level = self.level_of(patch);
            let instance = Instance {
                corner: self.levels.place_of(patch.coord).as_uvec2(),
                corner_levels: self.levels.round(patch.coord).into(),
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
