//! The edits of markers and their kinds.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, ensure};
use crate::lava::{Area, ShapeId, Symmetry};
use crate::world::{Contents, MapObject, MarkerKind, MarkerKinds, PlacedMarker, Properties, is_default};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename = "Marker")]
pub(crate) struct NewMarker {
    pub kind: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    /// With an outline, it defaults to the middle of that.
    #[serde(default, skip_serializing_if = "is_default")]
    pub at: Option<DVec2>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub turn: f32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub team: String,
    /// In place of `team`: the symmetry copies get these in turn.
    #[serde(default, skip_serializing_if = "is_default")]
    pub teams: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub radius: Option<f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub outline: Vec<DVec2>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub properties: Properties,
    #[serde(default, skip_serializing_if = "is_default")]
    pub symmetry: Option<Symmetry>,
}

impl NewMarker {
    /// The edit that adds one like this marker.
    pub fn like(marker: &PlacedMarker) -> Self {
        let PlacedMarker { kind, name, at, turn, team, radius, outline, properties, .. } = marker.clone();
        Self { kind, name, at: Some(at), turn, team, radius, outline, properties, ..Self::default() }
    }

    /// The marker and its distinct symmetry copies.
    fn markers(&self, contents: &Contents) -> Result<Vec<PlacedMarker>> {
        let Self { name, turn, team, radius, outline, properties, .. } = self.clone();
        let middle = (!outline.is_empty()).then(|| Area::from_points(outline.iter().copied()).centre());
        let at = self.at.or(middle).ok_or_else(|| Error::new("a Marker needs `at`, or an `outline`"))?;
        ensure!(team.is_empty() || self.teams.is_empty(), "give a `team` or `teams`, but not both");
        self.symmetry.map_or(Ok(()), Symmetry::check)?;
        let plain = PlacedMarker::new(&contents.marker_kinds.spelling(&self.kind), at);
        let first = PlacedMarker { name, turn, team, radius, outline, properties, ..plain }.normalised()?;
        let mut markers = Vec::<PlacedMarker>::new();
        for copy in Symmetry::copies_of(self.symmetry).into_iter().map(|copy| first.transformed(copy)) {
            if !markers.iter().any(|other| other.coincides_with(&copy)) {
                markers.push(copy);
            }
        }
        for (marker, team) in markers.iter_mut().zip(self.teams.iter().cycle()) {
            marker.team.clone_from(team);
        }
        Ok(markers)
    }

    /// Returns the ids of the marker and its copies.
    pub fn apply(&self, contents: &mut Contents) -> Result<Vec<ShapeId>> {
        self.markers(contents)?.into_iter().map(|marker| contents.add_marker(marker)).collect()
    }
}

/// Changes a marker. Only the fields that are set change.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SetMarker {
    /// Its id or its name.
    pub marker: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub kind: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: Option<String>,
    /// An outline moves with it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub at: Option<DVec2>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub turn: Option<f32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub team: Option<String>,
    /// Makes it a circle.
    #[serde(default, skip_serializing_if = "is_default")]
    pub radius: Option<f64>,
    /// Makes it an outline or, if that is empty, a point.
    #[serde(default, skip_serializing_if = "is_default")]
    pub outline: Option<Vec<DVec2>>,
    /// Replaces all its own properties.
    #[serde(default, skip_serializing_if = "is_default")]
    pub properties: Option<Properties>,
}

impl SetMarker {
    /// The edit that turns one marker into the other, or `None` if they are the same.
    pub fn between(old: &PlacedMarker, new: &PlacedMarker) -> Option<Self> {
        fn changed<T: PartialEq + Clone>(old: &T, new: &T) -> Option<T> {
            (old != new).then(|| new.clone())
        }
        // The worker reports a marker that is past a limit.
        let new = &new.clone().normalised().unwrap_or_else(|_| new.clone());
        let mut moved = old.clone();
        moved.move_to(new.at);
        let is_reshaped = (moved.radius, &moved.outline) != (new.radius, &new.outline);
        let changes = Self {
            marker: String::new(),
            kind: changed(&old.kind, &new.kind),
            name: changed(&old.name, &new.name),
            at: changed(&old.at, &new.at),
            turn: changed(&old.turn, &new.turn),
            team: changed(&old.team, &new.team),
            radius: new.radius.filter(|_| is_reshaped),
            outline: (is_reshaped && new.radius.is_none()).then(|| new.outline.clone()),
            properties: changed(&old.properties, &new.properties),
        };
        (!is_default(&changes)).then(|| Self { marker: old.id.to_string(), ..changes })
    }

    pub(super) fn apply(&self, contents: &mut Contents) -> Result<()> {
        let Self { kind, name, at, turn, team, radius, outline, properties, .. } = self.clone();
        let mut marker = contents.marker_named(&self.marker)?.clone();
        if let Some(at) = at {
            marker.move_to(at);
        }
        if radius.is_some() || outline.is_some() {
            (marker.radius, marker.outline) = (radius, outline.unwrap_or_default());
        }
        let kind = kind.map_or(marker.kind, |kind| contents.marker_kinds.spelling(&kind));
        contents.replace_marker(PlacedMarker {
            kind,
            name: name.unwrap_or(marker.name),
            turn: turn.unwrap_or(marker.turn),
            team: team.unwrap_or(marker.team),
            properties: properties.unwrap_or(marker.properties),
            ..marker
        })
    }
}

pub(super) fn remove(name: &str, contents: &mut Contents) -> Result<()> {
    let id = contents.marker_named(name)?.item_id();
    contents.set(&id, None)
}

/// The id of a spawn point, as the edits of markers take it.
pub(super) fn spawn_id(id: ShapeId, contents: &Contents) -> Result<String> {
    ensure!(contents.spawns.get(id).is_some(), "there is no spawn point \"{id}\"");
    Ok(id.to_string())
}

/// Adds a kind, or replaces the one of the same name.
pub(super) fn define_kind(kind: &MarkerKind, contents: &mut Contents) -> Result<()> {
    let kind = MarkerKind { name: contents.marker_kinds.spelling(&kind.name), ..kind.clone() };
    contents.set(&kind.item_id(), Some(kind.into_item()))
}

/// Renames a kind in its definition and in its markers.
pub(super) fn rename_kind(old: &str, name: &str, contents: &mut Contents) -> Result<()> {
    let old = contents.marker_kinds.get(old.trim()).into_owned();
    let name = name.trim();
    let is_known = |name: &str| {
        contents.marker_kinds.defined(name).is_some()
            || contents.markers.iter().any(|marker| MarkerKind::plain(name).is_named(&marker.kind))
    };
    ensure!(!MarkerKinds::is_built_in(&old.name), "the kind {:?} is built in, and keeps its name", old.name);
    ensure!(is_known(&old.name), "there is no kind of marker {:?}", old.name);
    let is_taken = !old.is_named(name) && (is_known(name) || MarkerKinds::is_built_in(name));
    ensure!(!is_taken, "there is a kind of marker {name:?} already");
    contents.set(&old.item_id(), None)?;
    // Its colour may have followed from its name.
    define_kind(&MarkerKind { name: name.into(), colour: Some(old.colour()), ..old.clone() }, contents)?;
    for marker in contents.markers.clone().iter().filter(|marker| old.is_named(&marker.kind)) {
        contents.replace_marker(PlacedMarker { kind: name.into(), ..marker.clone() })?;
    }
    Ok(())
}

/// Removes a kind that no marker has, or gives a built-in one back its own settings.
pub(super) fn remove_kind(name: &str, contents: &mut Contents) -> Result<()> {
    let defined = contents.marker_kinds.defined(name.trim());
    let kind =
        defined.ok_or_else(|| Error::new(format_args!("the map defines no kind of marker {name:?}")))?;
    ensure!(
        MarkerKinds::is_built_in(&kind.name)
            || !contents.markers.iter().any(|marker| kind.is_named(&marker.kind)),
        "markers still have the kind {:?}; delete them, or give them another kind",
        kind.name
    );
    let id = kind.item_id();
    contents.set(&id, None)
}
