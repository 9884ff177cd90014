//! The tools that place, arrange and scatter props, and their settings.

mod arranging;
mod gizmo;
mod placing;
mod scattering;

use std::collections::HashMap;

use glam::DVec2;

pub(crate) use gizmo::GizmoHandle;
pub(super) use gizmo::PropGrip;

use crate::assets::props::{self, PlacementInfo, TREE};
use crate::world::{ModelKey, Models, PlacedProp};

#[derive(Clone, Copy)]
pub(crate) struct Snap {
    pub is_on: bool,
    pub metres: f32,
    pub degrees: f32,
}

impl Snap {
    fn to(self, step: f32, value: f64) -> f64 {
        if self.is_on { (value / f64::from(step)).round() * f64::from(step) } else { value }
    }

    fn place(self, place: DVec2) -> DVec2 {
        place.map(|metres| self.to(self.metres, metres))
    }

    fn angle(self, degrees: f32) -> f32 {
        self.to(self.degrees, degrees.into()) as f32
    }
}

pub(crate) struct ScatterSettings {
    /// Each model with its weight.
    pub mix: Vec<(ModelKey, f32)>,
    pub spacing: f32,
    pub scale: (f32, f32),
    /// The degrees over which the turn varies.
    pub turn: f32,
    /// Without one, each model has its own way.
    pub leans: Option<bool>,
    pub erases: bool,
    /// Otherwise only the models of the mix are erased.
    pub erases_every_model: bool,
}

pub(crate) struct PropSettings {
    /// What a click places, wherever that is.
    pub next: PlacedProp,
    pub fits_ground: bool,
    /// Whether each one gets a turn and a size of its own.
    pub varies: bool,
    pub snap: Snap,
    pub scatter: ScatterSettings,
    /// `next`, `fits_ground` and `varies`, as each model was last placed.
    remembered: HashMap<ModelKey, (PlacedProp, bool, bool)>,
}

impl Default for PropSettings {
    fn default() -> Self {
        Self {
            next: PlacedProp::new(TREE, DVec2::ZERO),
            fits_ground: false,
            varies: true,
            snap: Snap { is_on: false, metres: 1.0, degrees: 15.0 },
            scatter: ScatterSettings {
                mix: vec![(TREE, 1.0)],
                spacing: 7.0,
                scale: (0.8, 1.2),
                turn: 360.0,
                leans: None,
                erases: false,
                erases_every_model: false,
            },
            remembered: HashMap::new(),
        }
    }
}

impl PropSettings {
    /// The settings become those that the model last had, or that suit it.
    pub fn choose(&mut self, model: ModelKey, models: &Models) {
        self.remembered.insert(self.next.model, (self.next, self.fits_ground, self.varies));
        let habit = PlacementInfo::of(model, models);
        let fresh = PlacedProp {
            stance: habit.stance,
            scale: habit.default_scale,
            ..PlacedProp::new(model, DVec2::ZERO)
        };
        (self.next, self.fits_ground, self.varies) =
            self.remembered.remove(&model).unwrap_or((fresh, habit.needs_ground_fit(), habit.is_natural));
    }

    /// The last model of a mix stays in it.
    pub fn toggle_in_mix(&mut self, model: ModelKey) {
        let mix = &mut self.scatter.mix;
        match mix.iter().position(|entry| entry.0 == model) {
            Some(_) if mix.len() == 1 => {}
            Some(place) => drop(mix.remove(place)),
            None => mix.push((model, 1.0)),
        }
    }

    pub(super) fn forget_unlisted(&mut self, models: &Models) {
        let is_listed = |model: ModelKey| props::keys(models).any(|key| key == model);
        if !is_listed(self.next.model) {
            self.choose(TREE, models);
        }
        self.scatter.mix.retain(|entry| is_listed(entry.0));
        if self.scatter.mix.is_empty() {
            self.scatter.mix.push((TREE, 1.0));
        }
    }
}
