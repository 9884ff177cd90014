//! The tools and their settings.

use glam::{DVec2, DVec3};

use super::Held;
use crate::edit::{Brush, DEFAULT_ROUGHNESS, NewLava, RADIUS, Stroke};
use crate::lava::{DEFAULT_POINTS, Kind, Symmetry, Track};
use crate::world::{Band, MaterialKey, Materials, Patchy, round_height};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tool {
    Raise,
    Lower,
    Smooth,
    Flatten,
    Paint,
    Noise,
    Gullies,
    Lava,
    Select,
    Freehand,
    Spawn,
    Look,
}

impl Tool {
    pub const ALL: [Self; 12] = [
        Self::Raise,
        Self::Lower,
        Self::Smooth,
        Self::Flatten,
        Self::Paint,
        Self::Noise,
        Self::Gullies,
        Self::Lava,
        Self::Select,
        Self::Freehand,
        Self::Spawn,
        Self::Look,
    ];

    pub fn is_brush(self) -> bool {
        !self.shows_shapes() && self != Self::Look
    }

    pub fn shows_shapes(self) -> bool {
        matches!(self, Self::Lava | Self::Select | Self::Freehand | Self::Spawn)
    }

    pub fn name(self) -> &'static str {
        self.name_and_purpose().0
    }

    pub fn name_and_purpose(self) -> (&'static str, &'static str) {
        match self {
            Self::Raise => ("Raise", "Builds the ground up."),
            Self::Lower => ("Lower", "Digs the ground out."),
            Self::Smooth => ("Smooth", "Evens out bumps and edges."),
            Self::Flatten => ("Flatten", "Brings the ground to one height."),
            Self::Paint => ("Paint", "Lays a material on the ground."),
            Self::Noise => ("Noise", "Roughens the ground."),
            Self::Gullies => ("Gullies", "Cuts branching gullies down slopes."),
            Self::Lava => ("Lava", "Drags a shape out from its centre."),
            Self::Select => ("Select", "Picks lava shapes to move or change."),
            Self::Freehand => ("Freehand", "Fits shapes to a line that you draw."),
            Self::Spawn => ("Spawn", "Places the players, and times them."),
            Self::Look => ("Look", "Sets how the lava looks and flows."),
        }
    }

    /// The tool that acts while these keys are held.
    pub(super) fn with(self, held: Held) -> Self {
        match self {
            _ if held.shift && self.is_brush() => Self::Smooth,
            Self::Raise if held.ctrl => Self::Lower,
            Self::Lower if held.ctrl => Self::Raise,
            _ => self,
        }
    }
}

pub(crate) struct BrushSettings {
    pub radius: f32,
    pub hardness: f32,
    /// Each tool has its own.
    strengths: [f32; Tool::ALL.len()],
    /// Without one, Flatten takes the height where the stroke begins.
    pub flatten_to: Option<f32>,
    pub material: MaterialKey,
    pub feature_size: f32,
    /// Each tool has its own: slopes chosen for Paint would make Raise seem broken.
    limits: [Limits; Tool::ALL.len()],
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Limits {
    pub slope: Option<Band>,
    pub height: Option<Band>,
    pub patchy: Option<Patchy>,
}

impl Default for BrushSettings {
    fn default() -> Self {
        Self {
            radius: 24.0,
            hardness: 0.2,
            strengths: Tool::ALL
                .map(|tool| if matches!(tool, Tool::Raise | Tool::Lower | Tool::Noise) { 0.5 } else { 0.8 }),
            flatten_to: None,
            material: MaterialKey::built_in("rock"),
            feature_size: 20.0,
            limits: Default::default(),
        }
    }
}

impl BrushSettings {
    pub fn strength(&mut self, tool: Tool) -> &mut f32 {
        &mut self.strengths[tool as usize]
    }

    pub fn limits(&mut self, tool: Tool) -> &mut Limits {
        &mut self.limits[tool as usize]
    }

    pub(super) fn resize(&mut self, steps: f32) {
        self.radius = (self.radius * 1.15_f32.powf(steps)).clamp(*RADIUS.start(), *RADIUS.end());
    }

    pub(super) fn strengthen(&mut self, tool: Tool, steps: f32) {
        let strength = self.strength(tool);
        *strength = ((*strength * 20.0 + steps).round() / 20.0).clamp(0.01, 1.0);
    }

    /// A stroke that begins at `place` and has no path yet; none for a tool that is no brush.
    pub(super) fn stroke(
        &self,
        tool: Tool,
        held: Held,
        place: DVec3,
        materials: &Materials,
    ) -> Option<Stroke> {
        let Limits { slope, height, patchy } = self.limits[tool as usize];
        let tool = tool.with(held);
        let brush = match tool {
            Tool::Raise => Brush::Raise,
            Tool::Lower => Brush::Lower,
            Tool::Smooth => Brush::Smooth,
            Tool::Flatten => Brush::Flatten(self.flatten_to.unwrap_or(round_height(place.z as f32))),
            Tool::Paint => Brush::Paint(
                materials.name_of(if held.ctrl { MaterialKey::GRASS } else { self.material }).into(),
            ),
            Tool::Noise => Brush::Noise,
            Tool::Gullies => Brush::Gullies,
            _ => return None,
        };
        let hardness = self.hardness;
        let size = matches!(tool, Tool::Noise | Tool::Gullies).then_some(self.feature_size);
        let strength = self.strengths[tool as usize];
        Some(Stroke {
            strength,
            hardness,
            size,
            slope,
            height,
            patchy,
            ..Stroke::new(brush, self.radius, Vec::new())
        })
    }
}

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
    pub(super) fn kind_with(&self, held: Held) -> Kind {
        if held.ctrl { Kind::Clearing } else { self.kind }
    }

    /// A shape of the size that a click drops.
    pub(super) fn shape_at(&self, place: DVec3, held: Held, seed: u64) -> NewLava {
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
            scale: Track::default(),
            shift: Track::default(),
            rise: Track::default(),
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

/// Keeps a recorded script readable.
pub(super) fn to_millimetres(metres: f64) -> f64 {
    (metres * 1000.0).round() / 1000.0
}
