//! The lava kit: what a game needs to draw the same shapes with the same look.

use glam::DVec2;
use image::ExtendedColorType;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::shader_translation::ShaderTranslator;
use super::staged_output::StagedOutput;
use crate::assets::{self, shaders};
use crate::error::{Error, Result};
use crate::formats::images::png;
use crate::lava::{Keyframe, KeyframeChannel, LavaShapes, Look, PlacedShape, Ramp, Stop};
use crate::world::Contents;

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
    for (name, bytes) in &files(contents)? {
        output.put(&format!("{prefix}{name}"), bytes)?;
    }
    Ok(())
}

fn files(contents: &Contents) -> Result<Vec<(String, Vec<u8>)>> {
    let ramp = &contents.look.ramp;
    let wgsl = shaders::lava_kit();
    let translator = ShaderTranslator::new(&wgsl)?;
    let pretty = |value: &Value| serde_json::to_vec_pretty(value).map_err(Error::new);
    let named = [
        ("lava-kit.md", GUIDE.into()),
        ("ramp.png", png(&ramp.texels(PLAIN_RAMP_TEXELS), PLAIN_RAMP_TEXELS, ExtendedColorType::Rgb8)?),
        ("ramp_intensity.png", png(&ramp.texels(Ramp::TEXELS), Ramp::TEXELS, ExtendedColorType::Rgba8)?),
        ("look.json", pretty(&look_json(&contents.look))?),
        ("lava.wgsl", wgsl.clone().into()),
        ("lava_simplex.glsl", translator.glsl("simplex_lava")?.into()),
        ("lava_classic.glsl", translator.glsl("classic_lava")?.into()),
        ("lava.hlsl", translator.hlsl()?.into()),
    ];
    let mut files: Vec<_> = named.map(|(name, bytes)| (name.to_owned(), bytes)).into();
    for (number, texture) in assets::classic_noise_textures().iter().enumerate() {
        files.push((
            format!("classic_{number}.png"),
            png(&texture.mips[0], texture.side(), ExtendedColorType::L8)?,
        ));
    }
    Ok(files)
}

fn look_json(look: &Look) -> Value {
    let Look { scale, speed, direction, octaves, warp, crust, rim, glow, .. } = look;
    let stop = |&Stop { heat, colour, intensity, blend, space }| json!({ "heat": heat, "colour": colour, "intensity": intensity, "blend": blend, "space": space });
    json!({
        "scale": scale, "speed": speed, "direction": direction, "octaves": octaves, "warp": warp, "crust": crust,
        "rim": rim, "glow": glow, "glow_colour": look.glow_colour(), "lattices": look.lattices(),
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
        "id": id, "order": order, "name": label.name, "group": label.group, "kind": shape.kind, "centre": shape.centre,
        "degrees": shape.point_angle_turns(0) * 360.0, "radii": shape.control_radii(), "level": shape.level, "reach": shape.reach,
        "appears": shape.appears, "ends": shape.ends, "scale": keys(KeyframeChannel::Scale), "shift": keys(KeyframeChannel::Shift),
        "rise": keys(KeyframeChannel::Rise), "pulls": Value::from_iter(pulls),
        "outline": placed.outline(0.0).world_points(shape.pose(0.0)).collect::<Vec<_>>(),
    })
}
