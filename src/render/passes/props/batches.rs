//! The props that a pass sees, gathered by model and level of detail.

use std::ops::Range;
use std::sync::Arc;

use glam::{DVec3, Mat4, Vec3};

use super::GpuPropInstance;
use crate::assets::props::{LOD_SWITCH_PIXELS, Model};
use crate::math::hash;
use crate::view::{Bounds, Frustum, PatchInstances, PropInstance, PropInstances};

/// Under this many pixels across, a card stands in for a model. Leaves look right as a card sooner than walls do,
/// and cost more as triangles.
const FOLIAGE_IMPOSTOR_PIXELS: f32 = 96.0;
const SOLID_IMPOSTOR_PIXELS: f32 = 26.0;
/// The outline of a long model changes too much between one of a card's views and the next.
const OBLONG_IMPOSTOR_PIXELS: f32 = 8.0;
/// A ball this wide covers under half a pixel.
const CULL_PIXELS: f32 = 0.75;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum PropLod {
    Fine,
    Coarse,
    Impostor,
}

/// How large things are in a picture or a shadow map.
#[derive(Clone, Copy)]
pub(crate) struct PropLodSelector {
    eye: DVec3,
    /// Of a metre: at any distance, or with perspective a metre away.
    pixels_per_metre: f32,
    has_perspective: bool,
}

impl PropLodSelector {
    pub fn new(eye: DVec3, clip_from_place: Mat4, height: u32) -> Self {
        let pixels = clip_from_place.row(1).truncate().length() * height as f32 / 2.0;
        Self {
            eye,
            pixels_per_metre: pixels,
            has_perspective: clip_from_place.row(3).truncate() != Vec3::ZERO,
        }
    }

    /// None for what is too small to see.
    pub fn select(&self, posed: &PropInstance) -> Option<PropLod> {
        let distance = if self.has_perspective { (posed.centre - self.eye).as_vec3().length() } else { 1.0 };
        match 2.0 * posed.radius as f32 * self.pixels_per_metre / distance {
            ..CULL_PIXELS => None,
            ..OBLONG_IMPOSTOR_PIXELS => Some(PropLod::Impostor),
            ..LOD_SWITCH_PIXELS if posed.model.is_oblong() => Some(PropLod::Coarse),
            ..SOLID_IMPOSTOR_PIXELS => Some(PropLod::Impostor),
            ..FOLIAGE_IMPOSTOR_PIXELS if posed.model.has_alpha_test() => Some(PropLod::Impostor),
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
    /// Places will be relative to `eye`.
    pub fn new(eye: DVec3) -> Self {
        Self { eye, models: Vec::new() }
    }

    /// Adds the props in a frustum, roughly from the one that is furthest `towards` the viewer.
    pub fn add_visible(
        &mut self,
        standing: &PropInstances,
        frustum: &Frustum,
        towards: DVec3,
        level_of: impl Fn(&PropInstance) -> Option<PropLod>,
    ) {
        let mut stands: Vec<&PatchInstances> =
            standing.stands().filter(|stand| frustum.intersects(stand.bounds)).collect();
        stands.sort_by_cached_key(|stand| -(stand.bounds.centre() - self.eye).dot(towards) as i32);
        for (prop, posed) in stands.into_iter().flat_map(PatchInstances::props) {
            if let Some(level) = level_of(posed)
                .filter(|_| frustum.intersects(Bounds::from_sphere(posed.centre, posed.radius)))
            {
                // No two crowns have quite the same green.
                let [light, warmth] = [0, 1].map(|which| hash::unit_float(prop.id.0, which) - 0.5);
                let tint = (1.0 + 0.4 * light) * (1.0 + warmth * Vec3::new(0.45, 0.05, -0.2));
                self.push(posed, level, GpuPropInstance { tint, ..GpuPropInstance::of(posed, self.eye) });
            }
        }
    }

    pub fn add(&mut self, posed: &PropInstance, openness: f32) {
        self.push(posed, PropLod::Fine, GpuPropInstance { openness, ..GpuPropInstance::of(posed, self.eye) });
    }

    fn push(&mut self, posed: &PropInstance, level: PropLod, instance: GpuPropInstance) {
        let place =
            self.models.iter().position(|(model, _)| Arc::ptr_eq(model, &posed.model)).unwrap_or_else(|| {
                self.models.push((posed.model.clone(), Default::default()));
                self.models.len() - 1
            });
        self.models[place].1[level as usize].push(instance);
    }

    pub fn count(&self) -> usize {
        self.models.iter().flat_map(|(_, levels)| levels).map(Vec::len).sum()
    }

    /// The nearest levels first, so that they hide the rest before it is shaded.
    pub(crate) fn into_draws(self) -> (Vec<GpuPropInstance>, Vec<PropBatch>) {
        let (mut all, mut batches) = (Vec::with_capacity(self.count()), Vec::new());
        for level in [PropLod::Fine, PropLod::Coarse, PropLod::Impostor] {
            for (model, levels) in self.models.iter().filter(|(_, levels)| !levels[level as usize].is_empty())
            {
                let first = all.len() as u32;
                all.extend(&levels[level as usize]);
                batches.push((model.clone(), level, first..all.len() as u32));
            }
        }
        (all, batches)
    }
}
