//! Markers: places and zones with a kind, a name, a facing, a team and free properties. Only spawn points mean
//! anything to Caldera.

pub(super) mod kinds;
pub(super) mod lists;
mod zone_index;

use std::ops::RangeInclusive;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::contents::item::describe_named;
use super::{Item, ItemId, MapObject, Properties, is_default};
use crate::error::{Result, ensure, within};
use crate::lava::{Area, POSITION_TOLERANCE, ShapeId, ShapeLabel, SymmetryCopy, check_positions, quantise};
use crate::math::polygon;

/// The kind of a spawn point.
pub(crate) const SPAWN: &str = "spawn";

fn spawn_kind() -> String {
    SPAWN.into()
}

fn is_spawn_kind(kind: &str) -> bool {
    kind == SPAWN
}

/// A point, a circle or an outline.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct PlacedMarker {
    pub id: ShapeId,
    #[serde(default = "spawn_kind", skip_serializing_if = "is_spawn_kind")]
    pub kind: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    pub at: DVec2,
    /// In degrees anticlockwise. At 0 it faces south, as a prop does.
    #[serde(default, skip_serializing_if = "is_default")]
    pub turn: f32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub team: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub radius: Option<f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub outline: Vec<DVec2>,
    /// Its own, which override its kind's.
    #[serde(default, skip_serializing_if = "Properties::is_empty")]
    pub properties: Properties,
    #[serde(default, skip_serializing_if = "is_default")]
    pub hidden: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub locked: bool,
}

impl PlacedMarker {
    pub const RADIUS: RangeInclusive<f64> = 0.1..=50_000.0;
    pub const MAX_OUTLINE_POINTS: usize = 256;
    const MIN_AREA: f64 = 0.25;

    /// A point that has no id yet.
    pub fn new(kind: &str, at: DVec2) -> Self {
        Self {
            id: ShapeId(0),
            kind: kind.into(),
            name: String::new(),
            at,
            turn: 0.0,
            team: String::new(),
            radius: None,
            outline: Vec::new(),
            properties: Properties::default(),
            hidden: false,
            locked: false,
        }
    }

    pub fn is_spawn(&self) -> bool {
        is_spawn_kind(&self.kind)
    }

    /// Its name wherever it is listed or exported. One that was given none goes by its kind.
    pub fn name(&self) -> &str {
        if self.name.is_empty() { &self.kind } else { &self.name }
    }

    /// The direction that it faces.
    pub fn facing(&self) -> DVec2 {
        SymmetryCopy::from_rotation(DVec2::ZERO, f64::from(self.turn) / 360.0).transform_vector(DVec2::NEG_Y)
    }

    /// Checks the limits, and rounds it as the map stores it.
    pub fn normalised(mut self) -> Result<Self> {
        kinds::check_name(&self.kind)?;
        ShapeLabel::check_name(&self.name, 0)?;
        within(
            "number of characters in the team",
            self.team.chars().count(),
            0..=ShapeLabel::MAX_NAME_CHARS,
        )?;
        check_positions("at", &[self.at])?;
        within("turn", self.turn, -3600.0..=3600.0)?;
        within("radius", self.radius.unwrap_or(*Self::RADIUS.start()), Self::RADIUS)?;
        within("number of points in the outline", self.outline.len(), 0..=Self::MAX_OUTLINE_POINTS)?;
        check_positions("outline", &self.outline)?;
        self.properties.check()?;
        let to_tenths = |degrees: f32| (degrees * 10.0).round() / 10.0 + 0.0;
        self.at = self.at.map(quantise);
        self.turn = to_tenths(to_tenths(self.turn).rem_euclid(360.0));
        if !self.outline.is_empty() {
            ensure!(self.radius.is_none(), "a marker has a `radius` or an `outline`, but not both");
            let corners = Vec::from_iter(self.outline.iter().map(|corner| corner.map(quantise)));
            polygon::checked_area(&corners, Self::MIN_AREA)?;
            self.outline = polygon::edges(&corners).map(|[from, _]| from).collect();
        }
        Ok(self)
    }

    pub fn is_zone(&self) -> bool {
        self.radius.is_some() || !self.outline.is_empty()
    }

    /// Whether its circle or its outline holds a position, the edge included.
    pub fn holds(&self, position: DVec2) -> bool {
        match self.radius {
            Some(radius) => self.at.distance_squared(position) <= radius * radius,
            None => polygon::contains(&self.outline, position),
        }
    }

    pub fn bounds(&self) -> Area {
        Area::from_points(self.outline.iter().copied().chain([self.at])).expanded(self.radius.unwrap_or(0.0))
    }

    /// The edge of its circle or outline, with the first point repeated at the end. A point has none.
    pub fn border(&self) -> Vec<DVec2> {
        const CIRCLE_POINTS: u32 = 72;
        let on_circle = |radius: f64, step: u32| {
            let turn = SymmetryCopy::from_rotation(DVec2::ZERO, f64::from(step) / f64::from(CIRCLE_POINTS));
            self.at + turn.transform_vector(DVec2::X * radius)
        };
        match self.radius {
            Some(radius) => (0..=CIRCLE_POINTS).map(|step| on_circle(radius, step)).collect(),
            None => self.outline.iter().chain(self.outline.first()).copied().collect(),
        }
    }

    /// Moves it with its outline.
    pub fn move_to(&mut self, at: DVec2) {
        let by = at.map(quantise) - self.at;
        self.outline.iter_mut().for_each(|corner| *corner += by);
        self.at = at;
    }

    pub fn transformed(&self, copy: SymmetryCopy) -> Self {
        Self {
            at: copy.transform_point(self.at),
            turn: copy.transform_facing(self.turn),
            outline: self.outline.iter().map(|&corner| copy.transform_point(corner)).collect(),
            ..self.clone()
        }
    }

    /// Whether the two are of one kind, and mark the same place or zone, allowing for rounding.
    pub fn coincides_with(&self, other: &Self) -> bool {
        let is_near = |one: DVec2, other: DVec2| one.distance(other) < POSITION_TOLERANCE;
        is_near(self.at, other.at)
            && self.kind == other.kind
            && (self.radius.unwrap_or(0.0) - other.radius.unwrap_or(0.0)).abs() < POSITION_TOLERANCE
            && self.outline.len() == other.outline.len()
            && self.outline.iter().all(|&one| other.outline.iter().any(|&corner| is_near(one, corner)))
    }
}

impl MapObject for PlacedMarker {
    fn item_id(&self) -> ItemId {
        if self.is_spawn() { ItemId::Spawn(self.id) } else { ItemId::Marker(self.id) }
    }

    fn describe(&self) -> String {
        describe_named(if self.is_spawn() { "spawn point" } else { "marker" }, &self.name, self.id)
    }

    fn area(&self) -> Option<Area> {
        Some(self.bounds())
    }

    fn position(&self) -> Option<DVec2> {
        Some(self.at)
    }

    fn into_item(self) -> Item {
        if self.is_spawn() { Item::Spawn(self) } else { Item::Marker(self) }
    }

    fn from_item(item: Item) -> Option<Self> {
        if let Item::Spawn(object) | Item::Marker(object) = item { Some(object) } else { None }
    }
}
