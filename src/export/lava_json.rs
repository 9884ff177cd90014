//! `lava.json`: all that decides what burns, and the spawn points, in an engine's axes. It is written as it is worked
//! out, since the outlines at all of a map's keys are far larger than the map's own file.

use std::io::Write;

use glam::{DVec2, DVec3};
use serde::Serialize;
use serde_json::{Value, json};

use super::axes::EngineAxes;
use super::lava_kit;
use super::region::ExportRegion;
use super::staged_output::StagedOutput;
use crate::error::{Error, Result};
use crate::lava::{Keyframe, KeyframeChannel, PlacedShape, Shape, SymmetryCopy};

fn put(file: &mut impl Write, before: &str, value: &impl Serialize) -> Result<()> {
    file.write_all(before.as_bytes()).map_err(Error::new)?;
    serde_json::to_writer(file, value).map_err(Error::new)
}

pub(super) fn write(plot: &ExportRegion, axes: EngineAxes, delivery: &StagedOutput) -> Result<()> {
    let (contents, area) = (plot.contents, plot.area());
    let shapes = Vec::from_iter(
        contents.lava.iter().filter(|placed| placed.bounds(-1e7, 1e7).intersection(area).is_some()),
    );
    if !shapes.is_empty() {
        lava_kit::write(contents, "lava_kit/", delivery)?;
    }
    let mut spawns = Vec::new();
    for spawn in contents.spawns.list().iter().filter(|spawn| area.contains(spawn.at)) {
        // A model that is missing has a note of its own.
        let deck = plot.source.deck_height(spawn.at).ok().flatten();
        spawns.push(axes.position(spawn.at.extend(deck.map_or_else(|| plot.ground.height(spawn.at), Ok)?)));
    }
    delivery.write("lava.json", |file| {
        put(file, "{\"axes\":", &axes.description)?;
        file.write_all(b",\"shapes\":[").map_err(Error::new)?;
        for (index, placed) in shapes.iter().enumerate() {
            put(file, if index == 0 { "{\"id\":" } else { "]},{\"id\":" }, &placed.id)?;
            write_shape(placed, plot, axes, file)?;
        }
        put(file, if shapes.is_empty() { "],\"spawns\":" } else { "]}],\"spawns\":" }, &spawns)?;
        file.write_all(b"}").map_err(Error::new)
    })
}

/// Its fields after `id`. The last, `keys`, is left open.
fn write_shape(
    placed: &PlacedShape,
    plot: &ExportRegion,
    axes: EngineAxes,
    file: &mut impl Write,
) -> Result<()> {
    let PlacedShape { order, label, shape, .. } = placed;
    // Lava without a level lies on the ground.
    let place = |point: DVec2, level: Option<f64>| {
        let height = level.map_or_else(|| plot.ground.height(plot.ground.grid.nearest_point(point)), Ok)?;
        Ok(axes.position(point.extend(height)))
    };
    let outline = |seconds: f64| {
        let pose = shape.pose(seconds);
        placed
            .outline(seconds)
            .world_points(pose)
            .map(|point| place(point, pose.level))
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
        ("name", json!(label.name)),
        ("kind", json!(shape.kind)),
        ("order", json!(order)),
        ("is_level", json!(shape.level.is_some())),
        ("level", json!(shape.level.map(|level| axes.length(level)))),
        ("reach", json!(shape.reach.map(|reach| axes.length(reach)))),
        ("appears", json!(shape.appears)),
        ("ends", json!(shape.ends)),
        ("centre", json!(place(shape.centre, shape.level)?)),
        (
            "control_points",
            json!(Vec::from_iter(shape.control_radii().into_iter().enumerate().map(control_point))),
        ),
        ("scale", track(shape, KeyframeChannel::Scale, axes)),
        ("shift", track(shape, KeyframeChannel::Shift, axes)),
        ("rise", track(shape, KeyframeChannel::Rise, axes)),
        ("pulls", Value::from_iter(pulls)),
        ("outline", json!(outline(0.0)?)),
    ];
    fields.iter().try_for_each(|(name, value)| put(file, &format!(",\"{name}\":"), value))?;
    file.write_all(b",\"keys\":[").map_err(Error::new)?;
    let mut moments = Vec::from_iter(shape.event_times());
    moments.sort_by(f32::total_cmp);
    moments.dedup();
    for (index, seconds) in moments.into_iter().enumerate() {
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
            KeyframeChannel::Scale | KeyframeChannel::Pull(_) => json!(pair.x),
            KeyframeChannel::Shift => json!(axes.vector(pair.as_dvec2().extend(0.0))),
            KeyframeChannel::Rise => json!(axes.length(pair.x.into())),
        };
        json!({ "seconds": seconds, "value": value, "ease": ease })
    };
    Value::from_iter(shape.keyframes(channel).into_iter().map(key))
}
