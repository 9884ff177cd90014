//! What the next lava shape will be, and the symmetry that repeats it.

use glam::{DVec2, DVec3};

use super::Modifiers;
use super::tool::to_millimetres;
use crate::edit::{DEFAULT_ROUGHNESS, NewLava};
use crate::lava::{DEFAULT_POINTS, KeyframeTrack, Kind, Symmetry};

pub(crate) struct LavaSettings {
    pub kind: Kind,
    pub is_pool: bool,
    /// Of a pool, at its centre.
    pub depth: f32,
    /// How far from its centre an arena burns.
    pub reach: Option<f32>,
    pub roughness: f32,
    pub points: usize,
    /// Whether a freehand line is a stream, and not the outline of a shape.
    pub draws_strokes: bool,
    pub stroke_width: f32,
}

impl Default for LavaSettings {
    fn default() -> Self {
        Self {
            kind: Kind::Puddle,
            is_pool: false,
            depth: 2.0,
            reach: None,
            roughness: DEFAULT_ROUGHNESS,
            points: DEFAULT_POINTS,
            draws_strokes: false,
            stroke_width: 10.0,
        }
    }
}

impl LavaSettings {
    pub(super) fn kind_with(&self, held: Modifiers) -> Kind {
        if held.ctrl { Kind::Clearing } else { self.kind }
    }

    /// A shape of the size that a click drops.
    pub(super) fn shape_at(&self, place: DVec3, held: Modifiers, seed: u64) -> NewLava {
        let kind = self.kind_with(held);
        NewLava {
            kind,
            centre: place.truncate().map(to_millimetres),
            radius: if kind == Kind::Arena { 60.0 } else { 10.0 },
            points: self.points,
            roughness: self.roughness,
            seed,
            level: (self.is_pool && kind != Kind::Clearing)
                .then(|| to_millimetres(place.z + f64::from(self.depth))),
            reach: self.reach.filter(|_| kind == Kind::Arena).map(f64::from),
            scale: KeyframeTrack::default(),
            shift: KeyframeTrack::default(),
            rise: KeyframeTrack::default(),
            pulls: Default::default(),
            appears: None,
            ends: None,
        }
    }
}

pub(crate) struct SymmetrySettings {
    pub is_on: bool,
    /// None mirrors.
    pub folds: Option<u8>,
    /// Of the mirror, clockwise from north.
    pub degrees: f32,
    pub centre: DVec2,
}

impl SymmetrySettings {
    pub(super) fn about(centre: DVec2) -> Self {
        Self { is_on: false, folds: Some(4), degrees: 0.0, centre }
    }

    pub fn get(&self) -> Option<Symmetry> {
        let Self { is_on, folds, degrees, centre } = *self;
        is_on.then(|| {
            folds.map_or(Symmetry::Mirror { centre, degrees: degrees.into() }, |count| Symmetry::Fold {
                centre,
                count,
            })
        })
    }
}
