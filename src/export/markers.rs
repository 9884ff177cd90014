//! Exports the markers with their kinds, and the arena's phases and play settings.

use glam::{DQuat, DVec2, DVec3};
use serde::Serialize;
use serde_json::{Value, json};

use super::axes::EngineAxes;
use super::staged_output::StagedOutput;
use crate::error::Result;
use crate::lava::{Area, ShapeId};
use crate::store::MapSource;
use crate::world::{Contents, MarkerKind, PlacedMarker, Properties, TileCoord};

#[derive(Serialize)]
pub(super) struct ExportedMarker<'a> {
    id: ShapeId,
    kind: &'a str,
    pub name: &'a str,
    pub at: DVec3,
    /// As the map has it: degrees anticlockwise from facing south, seen from above.
    turn: f32,
    facing: DVec3,
    /// It turns a model as it would a prop that faces this way.
    pub rotation: [f64; 4],
    team: &'a str,
    radius: Option<f64>,
    outline: Vec<DVec3>,
    properties: Properties,
}

/// The markers that lie in an area or reach into it. Each stands on the ground, or on a bridge over it.
pub(super) fn in_area<'a>(
    source: MapSource<'a>,
    area: Area,
    axes: EngineAxes,
) -> Result<Vec<ExportedMarker<'a>>> {
    let ground = source.ground();
    let position = |at: DVec2, deck: Option<f64>| {
        Ok(axes.position(at.extend(deck.map_or_else(|| ground.height(ground.grid.nearest_point(at)), Ok)?)))
    };
    let export = |marker: &'a PlacedMarker| {
        // A missing model is reported in a note of its own.
        let deck = source.deck_height(marker.at).ok().flatten();
        Ok(ExportedMarker {
            id: marker.id,
            kind: &marker.kind,
            name: marker.name(),
            at: position(marker.at, deck)?,
            turn: marker.turn,
            facing: axes.direction(marker.facing().extend(0.0)),
            rotation: axes.rotation(DQuat::from_rotation_z(f64::from(marker.turn).to_radians())),
            team: &marker.team,
            radius: marker.radius.map(|radius| axes.length(radius)),
            outline: marker.outline.iter().map(|&corner| position(corner, deck)).collect::<Result<_>>()?,
            properties: source.contents.properties_of(marker),
        })
    };
    let markers = source.contents.all_markers().filter(|marker| marker.bounds().intersection(area).is_some());
    // Tile by tile, so that each is loaded once, and then back in order.
    let mut by_tile = Vec::from_iter(markers.enumerate());
    by_tile.sort_by_key(|(_, marker)| TileCoord::containing(marker.at));
    let mut exported: Vec<_> =
        by_tile.into_iter().map(|(index, marker)| Ok((index, export(marker)?))).collect::<Result<_>>()?;
    exported.sort_by_key(|entry| entry.0);
    Ok(exported.into_iter().map(|entry| entry.1).collect())
}

/// The timeline's length and phases, and the play settings, which are in metres and seconds for any engine.
pub(super) fn arena_json(contents: &Contents) -> Value {
    let phases = contents.arena.phases_in_order().into_iter();
    json!({
        "length": contents.timeline_length(),
        "phases": Value::from_iter(phases.map(|phase| json!({ "name": phase.name(), "start": phase.start }))),
        "play": contents.arena.play,
    })
}

/// Writes `markers.json` and `arena.json`.
pub(super) fn write(source: MapSource, area: Area, axes: EngineAxes, output: &StagedOutput) -> Result<()> {
    #[derive(Serialize)]
    struct MarkersJson<'a> {
        axes: &'static str,
        kinds: Vec<Value>,
        markers: Vec<ExportedMarker<'a>>,
    }
    let kind = |kind: &MarkerKind| json!({ "name": kind.name, "icon": kind.icon, "colour": kind.colour(), "properties": kind.properties });
    let kinds = source.contents.marker_kinds.all().map(kind).collect();
    output.put_json(
        "markers.json",
        &MarkersJson { axes: axes.description, kinds, markers: in_area(source, area, axes)? },
    )?;
    output.put_json("arena.json", &arena_json(source.contents))
}
