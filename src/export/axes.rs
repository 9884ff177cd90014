//! Converts from Caldera's axes (x east, y north, z up, in metres) to an engine's.

use glam::{DMat3, DQuat, DVec2, DVec3};

#[derive(Clone, Copy)]
pub(super) struct EngineAxes {
    pub description: &'static str,
    /// Where east, north and up point.
    basis: DMat3,
    units_per_metre: f64,
    /// Undoes what the engine's glTF importer does to a model beyond `basis`.
    model_rotation: DQuat,
    /// The map position that becomes the engine's origin.
    pub origin: DVec2,
}

impl EngineAxes {
    /// Caldera's own.
    pub const MAP: Self =
        Self { description: "x east, y north, z up, in metres", basis: DMat3::IDENTITY, ..Self::GODOT };
    /// These are glTF's too.
    pub const GODOT: Self = Self {
        description: "x east, y up, z south, in metres",
        basis: DMat3::from_cols(DVec3::X, DVec3::NEG_Z, DVec3::Y),
        units_per_metre: 1.0,
        model_rotation: DQuat::IDENTITY,
        origin: DVec2::ZERO,
    };
    /// Unity's importers mirror a model in x, whereas the terrain is mirrored in z.
    pub const UNITY: Self = Self {
        description: "x east, y up, z north, in metres",
        basis: DMat3::from_cols(DVec3::X, DVec3::Z, DVec3::Y),
        model_rotation: DQuat::from_xyzw(0.0, 1.0, 0.0, 0.0),
        ..Self::GODOT
    };
    pub const UNREAL: Self = Self {
        description: "x east, y south, z up, in centimetres",
        basis: DMat3::from_cols(DVec3::X, DVec3::NEG_Y, DVec3::Z),
        units_per_metre: 100.0,
        ..Self::GODOT
    };

    pub fn with_origin(self, origin: DVec2) -> Self {
        Self { origin, ..self }
    }

    /// Converts a position, rounded to a thousandth of a unit and never −0.
    pub fn position(self, position: DVec3) -> DVec3 {
        (self.basis * (position - self.origin.extend(0.0)) * self.units_per_metre * 1e3).round() / 1e3 + 0.0
    }

    /// Like [`Self::position`], but ignores the origin.
    pub fn vector(self, offset: DVec3) -> DVec3 {
        self.with_origin(DVec2::ZERO).position(offset)
    }

    pub fn direction(self, unit: DVec3) -> DVec3 {
        (self.basis * unit * 1e6).round() / 1e6 + 0.0
    }

    pub fn length(self, metres: f64) -> f64 {
        metres * self.units_per_metre
    }

    /// Converts a prop's rotation, for its model as the engine imports the `.glb`.
    pub fn rotation(self, rotation: DQuat) -> [f64; 4] {
        let rotated = DQuat::from_mat3(&(self.basis * DMat3::from_quat(rotation) * self.basis.transpose()));
        (rotated * self.model_rotation).to_array().map(|part| (part * 1e6).round() / 1e6 + 0.0)
    }
}
