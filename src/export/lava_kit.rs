//! The lava kit: what a game needs to draw the same lava with the same looks.

use std::io::Write;

use glam::{DVec2, UVec2, Vec2};
use image::ExtendedColorType;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::shader_translation::ShaderTranslator;
use super::staged_output::StagedOutput;
use crate::assets::{self, shaders};
use crate::error::{Error, Result};
use crate::formats::images::png;
use crate::lava::{
    Area, Keyframe, KeyframeChannel, LavaShapes, Look, NamedLook, PlacedShape, Pour, Ramp, Stop,
};
use crate::world::{Contents, Spline};

const GUIDE: &str = include_str!("../../assets/lava-kit.md");
const PLAIN_RAMP_TEXELS: u32 = 256;

#[derive(Serialize)]
struct ShapesJson<'a> {
    #[serde(serialize_with = "stream_shapes")]
    shapes: &'a LavaShapes,
    spawns: Vec<DVec2>,
}

/// Serialises one shape at a time. As JSON values, all of a map's keyframes would take many times the memory.
fn stream_shapes<S: Serializer>(shapes: &LavaShapes, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(shapes.iter().map(shape_json))
}

/// Each file's name starts with `prefix`.
pub(super) fn write(contents: &Contents, prefix: &str, output: &StagedOutput) -> Result<()> {
    let spawns = contents.spawns.list().iter().map(|spawn| spawn.at).collect();
    output.put_json(&format!("{prefix}shapes.json"), &ShapesJson { shapes: &contents.lava, spawns })?;
    let pours = contents.pours.list().iter().map(|pour| write_pour(pour, prefix, output));
    let river = |spline: &Spline| {
        Some(json!({ "id": spline.id, "name": spline.label(), "course": spline.lava_course()? }))
    };
    let currents = json!({
        "rivers": Value::from_iter(contents.splines.list().iter().filter_map(river)),
        "pours": pours.collect::<Result<Value>>()?,
    });
    output.put_json(&format!("{prefix}currents.json"), &currents)?;
    for (name, bytes) in &files(contents)? {
        output.put(&format!("{prefix}{name}"), bytes)?;
    }
    Ok(())
}

/// A pour's grid: its south-west cell, and its size in cells.
pub(super) fn pour_grid(pour: &Pour) -> (DVec2, UVec2) {
    let Area { min, max } = pour.area();
    (min.floor(), (max.ceil() - min.floor()).as_uvec2() + 1)
}

pub(super) fn pour_file(pour: &Pour) -> String {
    format!("pour_{}.bin", pour.id)
}

/// Writes the pour's grid, and returns its entry of `currents.json`.
fn write_pour(pour: &Pour, prefix: &str, output: &StagedOutput) -> Result<Value> {
    let (origin, size) = pour_grid(pour);
    output.write(&format!("{prefix}{}", pour_file(pour)), |file| {
        for position in
            (0..size.y).flat_map(|y| (0..size.x).map(move |x| origin + UVec2::new(x, y).as_dvec2()))
        {
            let [from, until] =
                pour.burn_span(position).unwrap_or([f64::INFINITY; 2]).map(|seconds| seconds as f32);
            let cell = pour.flow.as_ref().and_then(|flow| flow.field().locate(position.as_ivec2()));
            let velocity = cell.map_or(Vec2::ZERO, |(block, index)| block.cells[index].velocity());
            let values =
                [from, until, pour.sample(position, pour.end_time() + 1.0).depth, velocity.x, velocity.y];
            file.write_all(values.map(f32::to_le_bytes).as_flattened()).map_err(Error::new)?;
        }
        Ok(())
    })?;
    let Pour { id, vent, start, cools, look, .. } = pour;
    Ok(json!({
        "id": id, "name": pour.label(), "look": look, "vent": vent, "start": start, "cools": cools,
        "file": pour_file(pour), "origin": origin, "size": size,
    }))
}

fn files(contents: &Contents) -> Result<Vec<(String, Vec<u8>)>> {
    let ramp = &contents.look.ramp;
    let wgsl = shaders::lava_kit();
    let translator = ShaderTranslator::new(&wgsl)?;
    let pretty = |value: &Value| serde_json::to_vec_pretty(value).map_err(Error::new);
    let look_files =
        |NamedLook { id, .. }: &NamedLook| [format!("look_{id}.json"), format!("ramp_intensity_{id}.png")];
    let ramp_image = |ramp: &Ramp| png(&ramp.texels(Ramp::TEXELS), Ramp::TEXELS, ExtendedColorType::Rgba8);
    let entry = |named: &NamedLook| {
        let [look, ramp] = look_files(named);
        json!({ "id": named.id, "name": named.name, "look": look, "ramp": ramp })
    };
    let named = [
        ("lava-kit.md", GUIDE.into()),
        ("ramp.png", png(&ramp.texels(PLAIN_RAMP_TEXELS), PLAIN_RAMP_TEXELS, ExtendedColorType::Rgb8)?),
        ("ramp_intensity.png", ramp_image(ramp)?),
        ("looks.json", pretty(&contents.looks.list().iter().map(entry).collect())?),
        ("look.json", pretty(&look_json(&contents.look))?),
        ("lava.wgsl", wgsl.clone().into()),
        ("lava_simplex.glsl", translator.glsl("simplex_lava")?.into()),
        ("lava_classic.glsl", translator.glsl("classic_lava")?.into()),
        ("flowing_lava_simplex.glsl", translator.glsl("flowing_simplex_lava")?.into()),
        ("flowing_lava_classic.glsl", translator.glsl("flowing_classic_lava")?.into()),
        ("lava_warning.glsl", translator.glsl("lava_warning")?.into()),
        ("lava.hlsl", translator.hlsl()?.into()),
    ];
    let mut files: Vec<_> = named.map(|(name, bytes)| (name.to_owned(), bytes)).into();
    for named in contents.looks.list() {
        files.extend(
            look_files(named)
                .into_iter()
                .zip([pretty(&look_json(&named.look))?, ramp_image(&named.look.ramp)?]),
        );
    }
    for (number, texture) in assets::classic_noise_textures().iter().enumerate() {
        files.push((
            format!("classic_{number}.png"),
            png(&texture.mips[0], texture.side(), ExtendedColorType::L8)?,
        ));
    }
    Ok(files)
}

fn look_json(look: &Look) -> Value {
    let Look {
        scale, speed, direction, octaves, warp, crust, rim, lip, glow, embers, smoke, heat_haze, ..
    } = look;
    let [lattices @ .., carrier] = look.lattices();
    let stop = |&Stop { heat, colour, intensity, blend, space }| json!({ "heat": heat, "colour": colour, "intensity": intensity, "blend": blend, "space": space });
    json!({
        "scale": scale, "speed": speed, "direction": direction, "octaves": octaves, "warp": warp, "crust": crust,
        "rim": rim, "glow": glow, "glow_colour": look.glow_colour(), "lattices": lattices, "carrier": carrier,
        "lip": lip, "embers": embers, "smoke": smoke, "heat_haze": heat_haze,
        "ramp": look.ramp.stops().iter().map(stop).collect::<Vec<_>>(),
    })
}

fn shape_json(placed: &PlacedShape) -> Value {
    let PlacedShape { id, order, label, shape, .. } = placed;
    let keys = |channel| {
        let value =
            |pair: glam::Vec2| if channel == KeyframeChannel::Shift { json!(pair) } else { json!(pair.x) };
        let key =
            |Keyframe(seconds, pair, ease)| json!({ "seconds": seconds, "value": value(pair), "ease": ease });
        Value::from_iter(shape.keyframes(channel).into_iter().map(key))
    };
    let pulls = shape
        .pulls
        .keys()
        .map(|&point| json!({ "point": point, "keys": keys(KeyframeChannel::Pull(point)) }));
    json!({
        "id": id, "order": order, "name": placed.name(), "group": label.group, "kind": shape.kind, "centre": shape.centre,
        "degrees": shape.point_angle_turns(0) * 360.0, "radii": shape.control_radii(), "level": shape.level, "reach": shape.reach,
        "appears": shape.appears, "ends": shape.ends, "scale": keys(KeyframeChannel::Scale), "shift": keys(KeyframeChannel::Shift),
        "rise": keys(KeyframeChannel::Rise), "pulls": Value::from_iter(pulls), "look": shape.look,
        "turn": keys(KeyframeChannel::Turn), "pivot": shape.pivot, "repeat": shape.repeat, "warning": shape.warning,
        "outline": placed.outline(0.0).world_points(shape.pose(0.0)).collect::<Vec<_>>(),
    })
}
