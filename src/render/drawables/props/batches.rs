//! The props that a pass sees, batched by model and level of detail.

use std::ops::Range;
use std::sync::Arc;

use glam::{DVec3, Mat4, Vec3};

use super::GpuPropInstance;
use crate::assets::props::{LOD_SWITCH_PIXELS, Model};
use crate::math::hash;
use crate::view::{Bounds, Frustum, PatchInstances, PropInstance, PropInstances};

/// Under this many pixels across, an impostor replaces the model. Foliage looks right as an impostor sooner than walls
/// do, and costs more as triangles.
const FOLIAGE_IMPOSTOR_PIXELS: f32 = 96.0;
const SOLID_IMPOSTOR_PIXELS: f32 = 26.0;
/// The outline of a long model changes too much from one of an impostor's views to the next.
const OBLONG_IMPOSTOR_PIXELS: f32 = 8.0;
/// A sphere this wide covers under half a pixel.
const CULL_PIXELS: f32 = 0.75;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum PropLod {
    Fine,
    Coarse,
    Impostor,
}

/// Chooses a prop's LOD from its size in a frame or a shadow map.
#[derive(Clone, Copy)]
pub(crate) struct PropLodSelector {
    eye: DVec3,
    /// The scale at any distance or, with perspective, at a distance of one metre.
    pixels_per_metre: f32,
    has_perspective: bool,
}

impl PropLodSelector {
    pub fn new(eye: DVec3, clip_from_relative: Mat4, height: u32) -> Self {
        let pixels_per_metre = clip_from_relative.row(1).truncate().length() * height as f32 / 2.0;
        Self { eye, pixels_per_metre, has_perspective: clip_from_relative.row(3).truncate() != Vec3::ZERO }
    }

    /// Returns `None` for a prop that is too small to see.
    pub fn select(&self, instance: &PropInstance) -> Option<PropLod> {
        let distance =
            if self.has_perspective { (instance.centre - self.eye).as_vec3().length() } else { 1.0 };
        match 2.0 * instance.radius as f32 * self.pixels_per_metre / distance {
            ..CULL_PIXELS => None,
            ..OBLONG_IMPOSTOR_PIXELS => Some(PropLod::Impostor),
            ..LOD_SWITCH_PIXELS if instance.model.is_oblong() => Some(PropLod::Coarse),
            ..SOLID_IMPOSTOR_PIXELS => Some(PropLod::Impostor),
            ..FOLIAGE_IMPOSTOR_PIXELS if instance.model.has_alpha_test() => Some(PropLod::Impostor),
            ..LOD_SWITCH_PIXELS => Some(PropLod::Coarse),
            _ => Some(PropLod::Fine),
        }
    }
}

pub(crate) struct PropBatches {
    eye: DVec3,
    models: Vec<(Arc<Model>, [Vec<GpuPropInstance>; 3])>,
}

type PropBatch = (Arc<Model>, PropLod, Range<u32>);

impl PropBatches {
    /// Instance positions are relative to `eye`.
    pub fn new(eye: DVec3) -> Self {
        Self { eye, models: Vec::new() }
    }

    /// Adds the props in a frustum, roughly front to back. `towards` points at the viewer.
    pub fn add_visible(
        &mut self,
        instances: &PropInstances,
        frustum: &Frustum,
        towards: DVec3,
        select_lod: impl Fn(&PropInstance) -> Option<PropLod>,
    ) {
        let mut patches: Vec<&PatchInstances> =
            instances.patches().filter(|patch| frustum.intersects(patch.bounds)).collect();
        patches.sort_by_cached_key(|patch| -(patch.bounds.centre() - self.eye).dot(towards) as i32);
        for (prop, instance) in patches.into_iter().flat_map(PatchInstances::props) {
            if let Some(lod) = select_lod(instance)
                && frustum.intersects(Bounds::from_sphere(instance.centre, instance.radius))
            {
                // Vary the tint, so that no two trees have quite the same green.
                let [brightness, warmth] = [0, 1].map(|which| hash::unit_float(prop.id.0, which) - 0.5);
                let tint = (1.0 + 0.4 * brightness) * (1.0 + warmth * Vec3::new(0.45, 0.05, -0.2));
                self.push(instance, lod, GpuPropInstance { tint, ..GpuPropInstance::of(instance, self.eye) });
            }
        }
    }

    pub fn add(&mut self, instance: &PropInstance, sky_visibility: f32) {
        self.push(
            instance,
            PropLod::Fine,
            GpuPropInstance { sky_visibility, ..GpuPropInstance::of(instance, self.eye) },
        );
    }

    fn push(&mut self, instance: &PropInstance, lod: PropLod, gpu_instance: GpuPropInstance) {
        let lod = if instance.model.is_blockout { PropLod::Fine } else { lod };
        let index =
            self.models.iter().position(|(model, _)| Arc::ptr_eq(model, &instance.model)).unwrap_or_else(
                || {
                    self.models.push((instance.model.clone(), Default::default()));
                    self.models.len() - 1
                },
            );
        self.models[index].1[lod as usize].push(gpu_instance);
    }

    pub fn count(&self) -> usize {
        self.models.iter().flat_map(|(_, lods)| lods).map(Vec::len).sum()
    }

    /// Orders the nearest LODs first, so that they occlude the rest before it is shaded.
    pub(crate) fn into_draws(self) -> (Vec<GpuPropInstance>, Vec<PropBatch>) {
        let mut all = Vec::with_capacity(self.count());
        let mut batches = Vec::new();
        for lod in [PropLod::Fine, PropLod::Coarse, PropLod::Impostor] {
            for (model, lods) in self.models.iter().filter(|(_, lods)| !lods[lod as usize].is_empty()) {
                let first = all.len() as u32;
                all.extend(&lods[lod as usize]);
                batches.push((model.clone(), lod, first..all.len() as u32));
            }
        }
        (all, batches)
    }
}
