//! A placed prop. It stores no height: that is read from the ground, so the prop follows every edit and undo.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;
use std::sync::{Arc, LazyLock};

use glam::{DQuat, DVec2, DVec3, UVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::model::{SCALE_RANGE, default_scale};
use crate::error::{Error, Result, ensure, within};
use crate::lava::{POSITION_TOLERANCE, ShapeId, ShapeLabel, SymmetryCopy, check_positions};
use crate::world::{
    BASE_LAYER, Contents, ItemId, ModelKey, PATCH_METRES, PatchCoord, Properties, TileCoord, is_base,
};

/// A prop's id. It is wide enough that millions of props, made on separate branches, do not collide.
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
        let invalid = |_| Error::new(format_args!("{text:?} is not a prop's id of 16 hexadecimal digits"));
        u64::from_str_radix(&text, 16).map(Self).map_err(invalid)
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
    /// Aligned to the terrain normal.
    Leaning,
    /// Resting on the ground at two ends, like a bridge. The value is their distance along the model's y axis, in
    /// metres before scaling.
    Spanning(f32),
}

impl PropAlignment {
    pub const SPAN: RangeInclusive<f32> = 0.1..=200.0;
}

/// Lets serde omit fields that have their default value.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn is_default_scale(scale: &f32) -> bool {
    *scale == default_scale()
}

/// How much say a prop's owner still has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Ownership {
    /// The owner makes it, changes it and removes it.
    #[default]
    Generated,
    /// It was changed by hand where it stands. The owner decides only whether it is there.
    Restyled,
    /// It was restyled, and the owner has no room for it now.
    Dormant,
    /// It was moved by hand, and stays whatever the owner does.
    Pinned,
}

/// What few props have. It lies behind a pointer, so that a forest pays nothing for it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct PropDetails {
    #[serde(skip_serializing_if = "is_default")]
    pub name: String,
    /// The width, depth and height of a blockout prop before its scale, or the width, length and rise of a bridge.
    #[serde(skip_serializing_if = "is_default")]
    pub size: Option<Vec3>,
    #[serde(skip_serializing_if = "is_default")]
    pub properties: Properties,
}

impl PropDetails {
    pub fn check(&self) -> Result<()> {
        ShapeLabel::check_name(&self.name, 0)?;
        for metres in self.size.iter().flat_map(Vec3::to_array) {
            within("size", metres, PlacedProp::SIZE)?;
        }
        self.properties.check()
    }
}

/// Identifies a mesh: a model, at one size if it is a blockout shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ModelVariant {
    pub key: ModelKey,
    centimetres: Option<[u32; 3]>,
}

impl ModelVariant {
    pub fn new(key: ModelKey, size: Option<Vec3>) -> Self {
        Self { key, centimetres: size.map(|size| (size * 100.0).round().as_uvec3().into()) }
    }

    pub fn size(self) -> Option<Vec3> {
        self.centimetres.map(|size| UVec3::from(size).as_vec3() / 100.0)
    }
}

impl From<ModelKey> for ModelVariant {
    fn from(key: ModelKey) -> Self {
        Self::new(key, None)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct PlacedProp {
    pub id: PropId,
    pub model: ModelKey,
    pub at: DVec2,
    /// The yaw in degrees anticlockwise. At 0 a model faces south.
    #[serde(default, skip_serializing_if = "is_default")]
    pub turn: f32,
    #[serde(default = "default_scale", skip_serializing_if = "is_default_scale")]
    pub scale: f32,
    /// Metres above the ground.
    #[serde(default, skip_serializing_if = "is_default")]
    pub offset: f32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub stance: PropAlignment,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub details: Option<Arc<PropDetails>>,
    #[serde(default, skip_serializing_if = "is_base")]
    pub layer: ShapeId,
    /// A hidden prop is in no view, query or export.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hidden: bool,
    /// The other layer that it was erased on, or the landform that took its ground. It is back while that layer is
    /// hidden, or once it has ground again.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cleared_by: Option<ShapeId>,
    /// The wood or road that made it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub owner: Option<ShapeId>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub ownership: Ownership,
    /// The tile that it was created in, if it stands in a different one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from: Option<TileCoord>,
}

/// A merge conflict on one prop. `theirs` is `None` if they removed it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PropConflict {
    pub theirs: Option<PlacedProp>,
    pub base: Option<PlacedProp>,
}

/// The transform from model space to world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PropTransform {
    pub position: DVec3,
    pub rotation: DQuat,
    pub scale: f64,
}

impl PropTransform {
    pub fn local_to_world(self, local: DVec3) -> DVec3 {
        self.position + self.rotation * local * self.scale
    }

    pub fn world_to_local(self, world: DVec3) -> DVec3 {
        self.rotation.inverse() * (world - self.position) / self.scale
    }
}

impl PlacedProp {
    pub const MAX_PER_TILE: usize = 20_000;
    pub const SCALE: RangeInclusive<f32> = SCALE_RANGE;
    pub const OFFSET: RangeInclusive<f32> = -1000.0..=1000.0;
    pub const SIZE: RangeInclusive<f32> = 0.05..=128.0;

    /// Creates a prop that has no id yet.
    pub fn new(model: ModelKey, at: DVec2) -> Self {
        Self {
            id: PropId::default(),
            model,
            at,
            turn: 0.0,
            scale: 1.0,
            offset: 0.0,
            stance: PropAlignment::Upright,
            details: None,
            layer: BASE_LAYER,
            hidden: false,
            cleared_by: None,
            owner: None,
            ownership: Ownership::Generated,
            from: None,
        }
    }

    pub fn details(&self) -> &PropDetails {
        static NONE: LazyLock<PropDetails> = LazyLock::new(PropDetails::default);
        self.details.as_deref().unwrap_or(&NONE)
    }

    pub fn with_details(self, details: PropDetails) -> Self {
        let size = ModelVariant::new(self.model, details.size).size();
        Self { details: (!is_default(&details)).then(|| Arc::new(PropDetails { size, ..details })), ..self }
    }

    /// Whether its owner can make it again as it is.
    pub fn is_generated(&self) -> bool {
        self.owner.is_some() && self.ownership == Ownership::Generated && self.cleared_by.is_none()
    }

    /// Whether a wood or a road made it that the map no longer has, as can happen in a merge.
    pub fn is_orphan(&self, contents: &Contents) -> bool {
        let is_known = |id: ItemId| {
            contents.item(&id).is_some() || contents.conflicts.iter().any(|conflict| conflict.id == id)
        };
        self.is_generated()
            && self.owner.is_some_and(|owner| {
                contents.woods.get(owner).is_none()
                    && !is_known(ItemId::Spline(owner))
                    && !is_known(ItemId::Wood(owner))
            })
    }

    /// Whether it is `old`, but for having been erased or brought back by another layer or a landform.
    pub fn differs_only_in_erasure(&self, old: &Self) -> bool {
        self.cleared_by != old.cleared_by && Self { cleared_by: old.cleared_by, ..self.clone() } == *old
    }

    /// Marks it as changed by hand, so that its owner leaves it as it is.
    pub fn restyled(self) -> Self {
        Self { ownership: if self.is_generated() { Ownership::Restyled } else { self.ownership }, ..self }
    }

    /// Whether it is in the finished map, while these layers are hidden.
    pub fn is_shown(&self, hidden_layers: &[ShapeId]) -> bool {
        !self.hidden
            && self.ownership != Ownership::Dormant
            && !hidden_layers.contains(&self.layer)
            && self.cleared_by.is_none_or(|layer| hidden_layers.contains(&layer))
    }

    pub fn variant(&self) -> ModelVariant {
        ModelVariant::new(self.model, self.details.as_ref().and_then(|details| details.size))
    }

    pub fn transformed(&self, copy: SymmetryCopy) -> Self {
        Self { at: copy.transform_point(self.at), turn: copy.transform_facing(self.turn), ..self.clone() }
            .rounded()
    }

    /// Whether the two have one model, and stand on one spot.
    pub fn coincides_with(&self, other: &Self) -> bool {
        self.model == other.model && self.at.distance(other.at) < POSITION_TOLERANCE
    }

    pub fn patch(&self) -> PatchCoord {
        PatchCoord::containing(self.at)
    }

    pub fn tile(&self) -> TileCoord {
        TileCoord::containing(self.at)
    }

    /// The tile that it was created in. That tile's file records it wherever it stands, so a merge finds all its
    /// versions in one file.
    pub fn home_tile(&self) -> TileCoord {
        self.from.unwrap_or(self.tile())
    }

    pub fn with_home_tile(self, home: TileCoord) -> Self {
        Self { from: (home != self.tile()).then_some(home), ..self }
    }

    pub fn check(&self) -> Result<()> {
        check_positions("at", &[self.at])?;
        within("turn", self.turn, -3600.0..=3600.0)?;
        within("scale", self.scale, Self::SCALE)?;
        if let PropAlignment::Spanning(metres) = self.stance {
            within("Spanning", metres, PropAlignment::SPAN)?;
        }
        if let Some(details) = &self.details {
            details.check()?;
        }
        within("offset", self.offset, Self::OFFSET)
    }

    /// Validates a prop read from `tile`'s file.
    pub fn check_in_tile(&self, tile: TileCoord) -> Result<()> {
        let id = self.id;
        let actual = self.tile();
        self.check().map_err(|cause| cause.context(format_args!("prop \"{id}\"")))?;
        ensure!(actual == tile, "the prop \"{id}\" stands in another tile, {actual}");
        Ok(())
    }

    /// Rounds to the precision of the file: millimetres, and tenths of a degree.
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

    /// The direction of its local x axis, identical on every platform.
    pub fn heading(&self) -> DVec2 {
        SymmetryCopy::from_rotation(DVec2::ZERO, f64::from(self.turn) / 360.0).transform_vector(DVec2::X)
    }

    /// Whether it may rest on ground beyond the patches adjacent to its own.
    pub fn spans_beyond_neighbours(&self) -> bool {
        matches!(self.stance, PropAlignment::Spanning(metres) if f64::from(metres * self.scale) > PATCH_METRES)
    }
}
