//! The props that a pass sees, gathered by model and level of detail.

use std::ops::Range;
use std::sync::Arc;

use glam::{DVec3, Mat4, Vec3};

use super::Instance;
use crate::assets::props::{FINE_PIXELS, Model};
use crate::math::hash;
use crate::view::{Bounds, Frustum, Posed, Stand, Standing};

/// Under this many pixels across, a card stands in for a model. Leaves look right as a card sooner than walls do,
/// and cost more as triangles.
const LEAFY_CARD_PIXELS: f32 = 96.0;
const SOLID_CARD_PIXELS: f32 = 26.0;
/// The outline of a long model changes too much between one of a card's views and the next.
const OBLONG_CARD_PIXELS: f32 = 8.0;
/// A ball this wide covers under half a pixel.
const LEAST_PIXELS: f32 = 0.75;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Level {
    Fine,
    Coarse,
    Card,
}

/// How large things are in a picture or a shadow map.
#[derive(Clone, Copy)]
pub(crate) struct Sight {
    eye: DVec3,
    /// Of a metre: at any distance, or with perspective a metre away.
    pixels: f32,
    has_perspective: bool,
}

impl Sight {
    pub fn new(eye: DVec3, clip_from_place: Mat4, height: u32) -> Self {
        let pixels = clip_from_place.row(1).truncate().length() * height as f32 / 2.0;
        Self { eye, pixels, has_perspective: clip_from_place.row(3).truncate() != Vec3::ZERO }
    }

    /// None for what is too small to see.
    pub fn level_of(&self, posed: &Posed) -> Option<Level> {
        let distance = if self.has_perspective { (posed.centre - self.eye).as_vec3().length() } else { 1.0 };
        match 2.0 * posed.radius as f32 * self.pixels / distance {
            ..LEAST_PIXELS => None,
            ..OBLONG_CARD_PIXELS => Some(Level::Card),
            ..FINE_PIXELS if posed.model.is_oblong() => Some(Level::Coarse),
            ..SOLID_CARD_PIXELS => Some(Level::Card),
            ..LEAFY_CARD_PIXELS if posed.model.has_cut_outs() => Some(Level::Card),
            ..FINE_PIXELS => Some(Level::Coarse),
            _ => Some(Level::Fine),
        }
    }
}

pub(crate) struct Batches {
    eye: DVec3,
    models: Vec<(Arc<Model>, [Vec<Instance>; 3])>,
}

type Batch = (Arc<Model>, Level, Range<u32>);

impl Batches {
    /// Places will be relative to `eye`.
    pub fn new(eye: DVec3) -> Self {
        Self { eye, models: Vec::new() }
    }

    /// Adds the props in a frustum, roughly from the one that is furthest `towards` the viewer.
    pub fn gather(
        &mut self,
        standing: &Standing,
        frustum: &Frustum,
        towards: DVec3,
        level_of: impl Fn(&Posed) -> Option<Level>,
    ) {
        let mut stands: Vec<&Stand> = standing.stands().filter(|stand| frustum.sees(stand.bounds)).collect();
        stands.sort_by_cached_key(|stand| -(stand.bounds.centre() - self.eye).dot(towards) as i32);
        for (prop, posed) in stands.into_iter().flat_map(Stand::props) {
            if let Some(level) =
                level_of(posed).filter(|_| frustum.sees(Bounds::round(posed.centre, posed.radius)))
            {
                // No two crowns have quite the same green.
                let [light, warmth] = [0, 1].map(|which| hash::fraction(prop.id.0, which) - 0.5);
                let tint = (1.0 + 0.4 * light) * (1.0 + warmth * Vec3::new(0.45, 0.05, -0.2));
                self.push(posed, level, Instance { tint, ..Instance::of(posed, self.eye) });
            }
        }
    }

    pub fn add(&mut self, posed: &Posed, openness: f32) {
        self.push(posed, Level::Fine, Instance { openness, ..Instance::of(posed, self.eye) });
    }

    fn push(&mut self, posed: &Posed, level: Level, instance: Instance) {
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
    pub(crate) fn laid_out(self) -> (Vec<Instance>, Vec<Batch>) {
        let (mut all, mut batches) = (Vec::with_capacity(self.count()), Vec::new());
        for level in [Level::Fine, Level::Coarse, Level::Card] {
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
