//! The edit that adds a lava shape.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::{DVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::AddLava;
use crate::error::{Result, ensure, within};
use crate::lava::{
    CONTROL_POINT_COUNT, DEFAULT_POINTS, KeyframeTrack, Kind, MAX_SIZE, NamedLooks, Shape, Symmetry,
    rough_radii,
};
use crate::world::Contents;

/// The limit is half the largest size, because roughness can double a control radius.
pub(crate) const RADIUS: RangeInclusive<f64> = 0.1..=MAX_SIZE / 2.0;
pub(crate) const DEFAULT_ROUGHNESS: f32 = 0.25;

fn default_points() -> usize {
    DEFAULT_POINTS
}

pub(crate) fn default_roughness() -> f32 {
    DEFAULT_ROUGHNESS
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename = "Lava")]
pub(crate) struct NewLava {
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
    pub kind: Kind,
    pub centre: DVec2,
    pub radius: f64,
    #[serde(default = "default_points")]
    pub points: usize,
    #[serde(default = "default_roughness")]
    pub roughness: f32,
    #[serde(default)]
    pub seed: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub level: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reach: Option<f64>,
    #[serde(default, skip_serializing_if = "KeyframeTrack::is_empty")]
    pub scale: KeyframeTrack,
    #[serde(default, skip_serializing_if = "KeyframeTrack::is_empty")]
    pub shift: KeyframeTrack<Vec2>,
    #[serde(default, skip_serializing_if = "KeyframeTrack::is_empty")]
    pub turn: KeyframeTrack,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pivot: Option<DVec2>,
    #[serde(default, skip_serializing_if = "KeyframeTrack::is_empty")]
    pub rise: KeyframeTrack,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub pulls: BTreeMap<u8, KeyframeTrack>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub appears: Option<f32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ends: Option<f32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repeat: Option<f32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub warning: Option<f32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub symmetry: Option<Symmetry>,
    /// The name of one of the map's looks, or empty for its own.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub look: String,
}

impl NewLava {
    /// Adds the shape and its distinct symmetry copies.
    pub(in crate::edit) fn apply(&self, contents: &mut Contents) -> Result<()> {
        let mut shape = self.shape(&contents.looks)?;
        if let Some(symmetry) = self.symmetry {
            symmetry.check()?;
            shape = shape.normalised()?;
            symmetry.symmetrise_if_centred(&mut shape);
        }
        for shapes in Symmetry::copy_shapes(self.symmetry, &[shape]) {
            AddLava { name: self.name.clone(), shapes }.apply(Arc::make_mut(&mut contents.lava))?;
        }
        Ok(())
    }

    pub fn shape(&self, looks: &NamedLooks) -> Result<Shape> {
        let Self {
            kind, centre, level, reach, scale, shift, turn, pivot, rise, pulls, appears, ends, ..
        } = self.clone();
        within("radius", self.radius, RADIUS)?;
        within("points", self.points, CONTROL_POINT_COUNT)?;
        within("roughness", self.roughness, 0.0..=1.0)?;
        ensure!(reach.is_none() || kind == Kind::Arena, "only an Arena has a `reach`");
        let (size, radii) = rough_radii(self.radius, self.points, self.roughness, self.seed);
        Ok(Shape {
            kind,
            centre,
            size,
            rotation: 0,
            radii,
            level,
            reach,
            scale,
            shift,
            turn,
            pivot,
            rise,
            pulls,
            appears,
            ends,
            repeat: self.repeat,
            warning: self.warning,
            look: looks.id_of(&self.look)?,
        })
    }
}
