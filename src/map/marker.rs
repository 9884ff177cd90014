//! A marker, as a game sees it.

use glam::DVec2;

use crate::lava::ShapeId;
use crate::world::{Contents, PlacedMarker, Property};

/// A spawn point, a pickup, a zone or anything else that the designer marked. It is a point, a circle or an outline.
/// [`Map::markers`](crate::Map::markers) lists them.
#[derive(Clone, Copy)]
pub struct Marker<'a> {
    pub(super) placed: &'a PlacedMarker,
    pub(super) contents: &'a Contents,
}

impl std::fmt::Debug for Marker<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.placed.fmt(formatter)
    }
}

impl<'a> Marker<'a> {
    /// Its id, which stays the same when it is changed.
    pub fn id(self) -> ShapeId {
        self.placed.id
    }

    /// Its kind, such as `"spawn"`, `"pickup"` or one of the map's own.
    pub fn kind(self) -> &'a str {
        &self.placed.kind
    }

    /// Its name, or its kind if it has none. Symmetry copies share a name.
    pub fn name(self) -> &'a str {
        self.placed.name()
    }

    /// Its place, as x and y.
    pub fn position(self) -> [f64; 2] {
        self.placed.at.into()
    }

    /// Its turn in degrees anticlockwise. At 0 it faces south.
    pub fn turn(self) -> f64 {
        self.placed.turn.into()
    }

    /// The direction that it faces, as a unit vector.
    pub fn facing(self) -> [f64; 2] {
        self.placed.facing().into()
    }

    /// Its team, if it has one.
    pub fn team(self) -> Option<&'a str> {
        Some(self.placed.team.as_str()).filter(|team| !team.is_empty())
    }

    /// Its radius, if it is a circle.
    pub fn radius(self) -> Option<f64> {
        self.placed.radius
    }

    /// The corners of its outline. A point or a circle has none.
    pub fn outline(self) -> impl ExactSizeIterator<Item = [f64; 2]> + 'a {
        self.placed.outline.iter().map(|&corner| corner.into())
    }

    /// Whether its circle or its outline holds a position, the edge included.
    pub fn contains(self, x: f64, y: f64) -> bool {
        self.placed.holds(DVec2::new(x, y))
    }

    /// One of its own properties, or else its kind's default.
    pub fn property(self, name: &str) -> Option<&'a Property> {
        let default = || self.contents.marker_kinds.defined(self.kind())?.properties.0.get(name);
        self.placed.properties.0.get(name).or_else(default)
    }

    /// Its own properties, and then the defaults of its kind that it does not set.
    pub fn properties(self) -> impl Iterator<Item = (&'a str, &'a Property)> {
        let own = &self.placed.properties;
        let defaults = self
            .contents
            .marker_kinds
            .defined(self.kind())
            .into_iter()
            .flat_map(|kind| kind.properties.iter());
        own.iter().chain(defaults.filter(|(name, _)| !own.0.contains_key(*name)))
    }
}
