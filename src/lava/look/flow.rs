//! Animates the noise lattices that the lava's heat is sampled from. Offsets are computed in `f64` and passed to the
//! shader in two parts, so that lava moves as smoothly after a week as at the start.

use glam::{DVec2, DVec3};
use serde::Serialize;

use super::{Look, OCTAVES};
use crate::lava::outline::direction_from_turns;

pub(crate) const CRUSTS: usize = 2;
/// The number of scrolling textures in the classic mode.
pub(crate) const CLASSIC_TEXTURES: usize = 4;
/// Lattices are ordered as octaves, then crusts, then classic textures, and last the carrier.
pub(crate) const LATTICES: usize = OCTAVES + CRUSTS + CLASSIC_TEXTURES + 1;
/// The carrier does not drift, and its z counts the time. A cell is this many metres and seconds: 16 of the blocks in
/// `shaders/lava/layers.wgsl`.
const CARRIER_CELL: f64 = 1024.0;

/// Drift velocities are in metres per second, along the flow and to its left.
const CRUST_DRIFT: DVec2 = DVec2::new(0.4, 0.0);
const CURRENT_DRIFT: DVec2 = DVec2::new(0.77, -0.28);
/// For each octave: its cell size in metres, its drift, and the speed of its slice through the 3D noise in cells per
/// second.
const OCTAVE_MOTIONS: [(f64, DVec2, f64); OCTAVES] = [
    (84.0, CURRENT_DRIFT, 0.012),
    (29.0, CURRENT_DRIFT, 0.025),
    (9.5, CRUST_DRIFT, 0.035),
    (3.2, CRUST_DRIFT, 0.05),
    (1.1, CRUST_DRIFT, 0.06),
    (0.36, CRUST_DRIFT, 0.07),
];
/// The sizes in metres of a plate of crust, and of a flake within a plate.
const CRUST_METRES: [f64; CRUSTS] = [5.5, 1.25];
/// For each classic texture: its tiling period in metres, its drift, and its sway frequency in radians per second.
pub(crate) const CLASSIC_TEXTURE_MOTIONS: [(f64, DVec2, DVec2); CLASSIC_TEXTURES] = [
    (397.0, CURRENT_DRIFT, DVec2::new(0.031, 0.023)),
    (113.0, DVec2::new(0.5, 0.2), DVec2::new(0.067, 0.089)),
    (61.0, DVec2::new(0.35, -0.12), DVec2::new(0.13, 0.101)),
    (23.0, DVec2::new(0.45, 0.08), DVec2::new(0.173, 0.211)),
];
/// The peak speed of a classic texture's sway, in metres per second.
const MAX_SWAY_SPEED: f64 = 0.22;

/// Maps a position and a time to coordinates in one lattice: see [`Self::evaluate`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct FlowLattice {
    pub cells_per_metre: f64,
    start: DVec3,
    east: DVec3,
    north: DVec3,
    rate: DVec3,
    sway: DVec3,
    pulse: DVec3,
}

/// An offset in cells for each of a look's lattices.
#[derive(Clone, Copy, Default)]
pub(crate) struct FlowOffsets(pub [DVec3; LATTICES]);

impl FlowLattice {
    /// The lattice coordinates of a position at a time, in cells.
    pub fn evaluate(&self, position: DVec2, seconds: f64) -> DVec3 {
        self.start
            + self.east * position.x
            + self.north * position.y
            + self.rate * seconds
            + self.sway * (self.pulse * seconds).map(libm::sin)
    }

    /// Applies the skew of 3D simplex noise, which maps the simplex grid onto a cubic one.
    fn skewed(self) -> Self {
        let [start, east, north, rate] =
            [self.start, self.east, self.north, self.rate].map(|vector| vector + vector.element_sum() / 3.0);
        Self { start, east, north, rate, ..self }
    }
}

impl Look {
    pub fn lattices(&self) -> [FlowLattice; LATTICES] {
        let scale = f64::from(self.scale);
        let speed = f64::from(self.speed);
        let flow = direction_from_turns(0.25 - f64::from(self.direction) / 360.0);
        let lattice = |metres: f64, drift: DVec2, slice_speed: f64| FlowLattice {
            cells_per_metre: 1.0 / (metres * scale),
            start: DVec3::Z * metres,
            east: DVec3::X / (metres * scale),
            north: DVec3::Y / (metres * scale),
            rate: (-flow.rotate(drift) / metres).extend(slice_speed) * speed,
            sway: DVec3::ZERO,
            pulse: DVec3::ZERO,
        };
        let octaves =
            OCTAVE_MOTIONS.map(|(metres, drift, slice_speed)| lattice(metres, drift, slice_speed).skewed());
        let crusts = CRUST_METRES.map(|metres| lattice(metres, CRUST_DRIFT, 0.0));
        let textures = CLASSIC_TEXTURE_MOTIONS.map(|(metres, drift, pulse)| FlowLattice {
            sway: (MAX_SWAY_SPEED / pulse / metres).extend(0.0),
            pulse: pulse.extend(0.0) * speed,
            ..lattice(metres, drift, 0.0)
        });
        let carrier = lattice(CARRIER_CELL, DVec2::ZERO, 1.0 / CARRIER_CELL);
        let all = [&octaves[..], &crusts, &textures, &[carrier]].concat();
        std::array::from_fn(|index| all[index])
    }
}
