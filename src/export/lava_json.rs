//! Writes `lava.json`: everything that decides where lava is, and the spawn points, in an engine's axes. The file is
//! streamed, since the outlines at every keyframe are far larger than the map's own lava file.

use std::io::Write;

use glam::{DVec2, DVec3};
use serde::Serialize;
use serde_json::{Value, json};

use super::axes::EngineAxes;
use super::lava_kit;
use super::region::ExportRegion;
use super::staged_output::StagedOutput;
use crate::error::{Error, Result};
use crate::lava::{Keyframe, KeyframeChannel, PlacedShape, Pour, Shape, SymmetryCopy};

fn put(file: &mut impl Write, before: &str, value: &impl Serialize) -> Result<()> {
    file.write_all(before.as_bytes()).map_err(Error::new)?;
    serde_json::to_writer(file, value).map_err(Error::new)
}

pub(super) fn write(region: &ExportRegion, axes: EngineAxes, output: &StagedOutput) -> Result<()> {
    let contents = region.contents;
    let area = region.area();
    let shapes = Vec::from_iter(
        contents.lava.iter().filter(|placed| placed.bounds(-1e7, 1e7).intersection(area).is_some()),
    );
    let pours: Vec<Value> =
        contents.pours.overlapping(area).map(|pour| pour_json(pour, region, axes)).collect::<Result<_>>()?;
    if !shapes.is_empty() || !pours.is_empty() {
        lava_kit::write(contents, "lava_kit/", output)?;
    }
    let mut spawns = Vec::new();
    for spawn in contents.spawns.list().iter().filter(|spawn| area.contains(spawn.at)) {
        // A missing model is reported in a note of its own.
        let deck = region.source.deck_height(spawn.at).ok().flatten();
        spawns.push(axes.position(spawn.at.extend(deck.map_or_else(|| region.ground.height(spawn.at), Ok)?)));
    }
    output.write("lava.json", |file| {
        put(file, "{\"axes\":", &axes.description)?;
        file.write_all(b",\"shapes\":[").map_err(Error::new)?;
        for (index, placed) in shapes.iter().enumerate() {
            put(file, if index == 0 { "{\"id\":" } else { "]},{\"id\":" }, &placed.id)?;
            write_shape(placed, region, axes, file)?;
        }
        put(file, if shapes.is_empty() { "],\"spawns\":" } else { "]}],\"spawns\":" }, &spawns)?;
        put(file, ",\"pours\":", &pours)?;
        file.write_all(b"}").map_err(Error::new)
    })
}

/// Where a pour's grid in the lava kit lies in the engine.
fn pour_json(pour: &Pour, region: &ExportRegion, axes: EngineAxes) -> Result<Value> {
    let (origin, size) = lava_kit::pour_grid(pour);
    let height = region.ground.height(region.ground.grid.nearest_point(pour.vent.at))?;
    Ok(json!({
        "id": pour.id, "name": pour.label(), "look": pour.look, "start": pour.start, "cools": pour.cools,
        "vent": axes.position(pour.vent.at.extend(height)), "file": format!("lava_kit/{}", lava_kit::pour_file(pour)),
        "size": size, "origin": axes.position(origin.extend(height)),
        "column_step": axes.vector(DVec3::X), "row_step": axes.vector(DVec3::Y),
    }))
}

/// Writes a shape's fields after `id`. The last one, the `keys` array, is left open for the caller to close.
fn write_shape(
    placed: &PlacedShape,
    region: &ExportRegion,
    axes: EngineAxes,
    file: &mut impl Write,
) -> Result<()> {
    let PlacedShape { order, shape, .. } = placed;
    // Lava without a level lies on the ground.
    let position = |point: DVec2, level: Option<f64>| {
        let height =
            level.map_or_else(|| region.ground.height(region.ground.grid.nearest_point(point)), Ok)?;
        Ok(axes.position(point.extend(height)))
    };
    let outline = |seconds: f64| {
        let pose = shape.pose(seconds);
        placed
            .outline(seconds)
            .world_points(pose)
            .map(|point| position(point, pose.level))
            .collect::<Result<Vec<_>>>()
    };
    let control_point = |(point, radius): (usize, f64)| {
        axes.vector(
            SymmetryCopy::from_rotation(DVec2::ZERO, shape.point_angle_turns(point))
                .transform_vector(DVec2::X * radius)
                .extend(0.0),
        )
    };
    let pulls = shape
        .pulls
        .keys()
        .map(|&point| json!({ "point": point, "keys": track(shape, KeyframeChannel::Pull(point), axes) }));
    let fields = [
        ("name", json!(placed.name())),
        ("kind", json!(shape.kind)),
        ("order", json!(order)),
        ("look", json!(shape.look)),
        ("is_level", json!(shape.level.is_some())),
        ("level", json!(shape.level.map(|level| axes.length(level)))),
        ("reach", json!(shape.reach.map(|reach| axes.length(reach)))),
        ("appears", json!(shape.appears)),
        ("ends", json!(shape.ends)),
        ("centre", json!(position(shape.centre, shape.level)?)),
        (
            "control_points",
            json!(Vec::from_iter(shape.control_radii().into_iter().enumerate().map(control_point))),
        ),
        ("scale", track(shape, KeyframeChannel::Scale, axes)),
        ("shift", track(shape, KeyframeChannel::Shift, axes)),
        ("turn", track(shape, KeyframeChannel::Turn, axes)),
        ("pivot", json!(shape.pivot.map(|pivot| position(pivot, shape.level)).transpose()?)),
        ("repeat", json!(shape.repeat)),
        ("warning", json!(shape.warning)),
        ("rise", track(shape, KeyframeChannel::Rise, axes)),
        ("pulls", Value::from_iter(pulls)),
        ("outline", json!(outline(0.0)?)),
    ];
    for (name, value) in &fields {
        put(file, &format!(",\"{name}\":"), value)?;
    }
    file.write_all(b",\"keys\":[").map_err(Error::new)?;
    let mut times = Vec::from_iter(shape.event_times());
    times.sort_by(f32::total_cmp);
    times.dedup();
    for (index, seconds) in times.into_iter().enumerate() {
        put(
            file,
            if index == 0 { "" } else { "," },
            &OutlineKeyframe { seconds, outline: outline(seconds.into())? },
        )?;
    }
    Ok(())
}

#[derive(Serialize)]
struct OutlineKeyframe {
    seconds: f32,
    outline: Vec<DVec3>,
}

fn track(shape: &Shape, channel: KeyframeChannel, axes: EngineAxes) -> Value {
    let key = |Keyframe(seconds, pair, ease): Keyframe| {
        let value = match channel {
            KeyframeChannel::Scale | KeyframeChannel::Turn | KeyframeChannel::Pull(_) => json!(pair.x),
            KeyframeChannel::Shift => json!(axes.vector(pair.as_dvec2().extend(0.0))),
            KeyframeChannel::Rise => json!(axes.length(pair.x.into())),
        };
        json!({ "seconds": seconds, "value": value, "ease": ease })
    };
    Value::from_iter(shape.keyframes(channel).into_iter().map(key))
}
