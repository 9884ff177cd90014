//! One prop. It holds no height: that is read from the ground, so it follows every edit and every undo.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;

use glam::{DQuat, DVec2, DVec3};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, ensure, within};
use crate::lava::{SymmetryCopy, check_positions};
use crate::world::{Ground, ModelKey, PATCH_METRES, PatchCoord, TileCoord};

/// Wide enough that millions of props, made by designers working apart, do not collide.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct PropId(pub u64);

impl Display for PropId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:016x}", self.0)
    }
}

impl TryFrom<String> for PropId {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        let refusal = |_| Error::new(format_args!("{text:?} is not a prop's id of 16 hexadecimal digits"));
        u64::from_str_radix(&text, 16).map(Self).map_err(refusal)
    }
}

impl From<PropId> for String {
    fn from(id: PropId) -> Self {
        id.to_string()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum PropAlignment {
    #[default]
    Upright,
    /// Square to the slope under it.
    Leaning,
    /// On the ground at two ends, this many of its own metres apart along its y axis, as a bridge is.
    Spanning(f32),
}

impl PropAlignment {
    pub const SPAN: RangeInclusive<f32> = 0.1..=200.0;
}

/// For serde, so that a file leaves out what is usual.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn is_natural(scale: &f32) -> bool {
    *scale == PlacedProp::default_scale()
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct PlacedProp {
    pub id: PropId,
    pub model: ModelKey,
    pub at: DVec2,
    /// In degrees anticlockwise. Unturned, a model faces south.
    #[serde(default, skip_serializing_if = "is_default")]
    pub turn: f32,
    #[serde(default = "PlacedProp::default_scale", skip_serializing_if = "is_natural")]
    pub scale: f32,
    /// Metres above the ground.
    #[serde(default, skip_serializing_if = "is_default")]
    pub offset: f32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub stance: PropAlignment,
    /// The tile that it was made in, while it stands in another.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from: Option<TileCoord>,
}

/// From a model's own space to the map.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PropTransform {
    pub position: DVec3,
    pub rotation: DQuat,
    pub scale: f64,
}

impl PropTransform {
    pub fn local_to_world(self, own: DVec3) -> DVec3 {
        self.position + self.rotation * own * self.scale
    }

    pub fn world_to_local(self, place: DVec3) -> DVec3 {
        self.rotation.inverse() * (place - self.position) / self.scale
    }
}

impl PlacedProp {
    pub const MAX_PER_TILE: usize = 20_000;
    pub const SCALE: RangeInclusive<f32> = 0.001..=100.0;
    pub const OFFSET: RangeInclusive<f32> = -1000.0..=1000.0;

    pub fn default_scale() -> f32 {
        1.0
    }

    /// Without an id yet.
    pub fn new(model: ModelKey, at: DVec2) -> Self {
        Self {
            id: PropId::default(),
            model,
            at,
            turn: 0.0,
            scale: 1.0,
            offset: 0.0,
            stance: PropAlignment::Upright,
            from: None,
        }
    }

    pub fn patch(&self) -> PatchCoord {
        PatchCoord::containing(self.at)
    }

    pub fn tile(&self) -> TileCoord {
        TileCoord::containing(self.at)
    }

    /// The tile that it was made in. That tile's file has it wherever it stands, so a merge finds all its versions in one
    /// file.
    pub fn home_tile(&self) -> TileCoord {
        self.from.unwrap_or(self.tile())
    }

    pub fn with_home_tile(self, home: TileCoord) -> Self {
        Self { from: Some(home).filter(|&home| home != self.tile()), ..self }
    }

    pub fn check(&self) -> Result<()> {
        check_positions("at", &[self.at])?;
        within("turn", self.turn, -3600.0..=3600.0)?;
        within("scale", self.scale, Self::SCALE)?;
        if let PropAlignment::Spanning(metres) = self.stance {
            within("Spanning", metres, PropAlignment::SPAN)?;
        }
        within("offset", self.offset, Self::OFFSET)
    }

    /// As a tile's file holds it.
    pub fn check_in_tile(&self, tile: TileCoord) -> Result<()> {
        let (id, own) = (self.id, self.tile());
        self.check().map_err(|cause| cause.context(format_args!("prop \"{id}\"")))?;
        ensure!(own == tile, "the prop \"{id}\" stands in another tile, {own}");
        Ok(())
    }

    /// To the precision that its file keeps: millimetres, and tenths of a degree.
    pub fn rounded(self) -> Self {
        let to_steps = |value: f32, steps: f32| (value * steps).round() / steps + 0.0;
        Self {
            at: (self.at * 1000.0).round() / 1000.0 + 0.0,
            turn: to_steps(to_steps(self.turn, 10.0).rem_euclid(360.0), 10.0),
            scale: to_steps(self.scale, 1000.0),
            offset: to_steps(self.offset, 1000.0),
            ..self
        }
    }

    /// Where its own x axis points, the same on every platform.
    pub fn heading(&self) -> DVec2 {
        SymmetryCopy::from_rotation(DVec2::ZERO, f64::from(self.turn) / 360.0).transform_vector(DVec2::X)
    }

    /// Whether it may stand on ground beyond the patches round its own.
    pub fn spans_beyond_neighbours(&self) -> bool {
        matches!(self.stance, PropAlignment::Spanning(metres) if f64::from(metres * self.scale) > PATCH_METRES)
    }

    pub fn transform(&self, ground: Ground) -> Result<PropTransform> {
        let (turn, scale) = (DQuat::from_rotation_z(self.turn.to_radians().into()), f64::from(self.scale));
        let ends =
            |reach: DVec2| Ok::<_, Error>((ground.height(self.at - reach)?, ground.height(self.at + reach)?));
        let (height, rotation) = match self.stance {
            PropAlignment::Upright => (ground.height(self.at)?, turn),
            PropAlignment::Leaning => {
                let reach = scale.clamp(1.0, 8.0);
                let ((west, east), (south, north)) = (ends(DVec2::X * reach)?, ends(DVec2::Y * reach)?);
                let normal = DVec3::new(west - east, south - north, 2.0 * reach).normalize();
                (ground.height(self.at)?, DQuat::from_rotation_arc(DVec3::Z, normal) * turn)
            }
            PropAlignment::Spanning(metres) => {
                let length = f64::from(metres) * scale;
                let (near, far) = ends(self.heading().perp() * length / 2.0)?;
                (near.midpoint(far), turn * DQuat::from_rotation_x((far - near).atan2(length)))
            }
        };
        Ok(PropTransform { position: self.at.extend(height + f64::from(self.offset)), rotation, scale })
    }
}
