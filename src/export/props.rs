//! Props and their models, in an engine's axes.

use std::collections::BTreeMap;
use std::io::Write;

use serde_json::json;

use super::axes::EngineAxes;
use super::manifest::file_name;
use super::region::ExportRegion;
use super::staged_output::StagedOutput;
use crate::assets::props::{self, Submesh};
use crate::error::{Error, Result};
use crate::formats::gltf::{self, GltfSurface};
use crate::formats::images::png;
use crate::progress::Progress;
use crate::world::ModelKey;

/// Returns notes on what is missing.
pub(super) fn write_props(
    plot: &ExportRegion,
    axes: EngineAxes,
    delivery: &StagedOutput,
    monitor: &Progress,
) -> Result<Vec<String>> {
    let (models, tiles, area) = (&plot.contents.models, plot.tiles(), plot.area());
    let (mut names, mut notes): (BTreeMap<ModelKey, String>, _) = (BTreeMap::new(), Vec::new());
    // A world's props are too many to hold at once, so they are written as they are found, one a line.
    delivery.write("props.json", |file| {
        let mut say = |text: String| file.write_all(text.as_bytes()).map_err(Error::new);
        say(format!("{{\n\"axes\": {},\n\"props\": [", json!(axes.description)))?;
        for (done, &coord) in tiles.iter().enumerate() {
            monitor.report(done as f32 / tiles.len() as f32)?;
            for prop in plot.ground.tiles.tile(coord)?.props.clone()?.iter().filter(|prop| area.contains(prop.at)) {
                let (comma, placement) = (if names.is_empty() { "" } else { "," }, prop.transform(plot.ground)?);
                let entry = json!({
                    "id": prop.id,
                    "model": names.entry(prop.model).or_insert_with(|| props::unambiguous_name(prop.model, models)),
                    "position": axes.position(placement.position),
                    "rotation": axes.rotation(placement.rotation),
                    "scale": (placement.scale * 1e5).round() / 1e5,
                });
                say(format!("{comma}\n{entry}"))?;
            }
        }
        let mut files = Vec::new();
        for (number, (&key, name)) in names.iter().enumerate() {
            let file = format!("models/{}.glb", file_name(number, name));
            let glb = model_file(key, plot)?;
            match &glb {
                Some(glb) => delivery.put(&file, glb)?,
                None => notes.push(format!("The model {name:?} is missing, so its props have no file.")),
            }
            files.push(json!({ "name": name, "file": glb.map(|_| file) }));
        }
        say(format!("\n],\n\"models\": {}\n}}\n", json!(files)))
    })?;
    Ok(notes)
}

/// An imported model goes out as it came in.
fn model_file(key: ModelKey, plot: &ExportRegion) -> Result<Option<Vec<u8>>> {
    if let Some(imported) = plot.contents.models.get(key) {
        return Ok(imported.file.bytes.as_deref().map(Vec::from));
    }
    let model = props::model(key, &plot.contents.models);
    let surfaces: Vec<_> = model.lods[0].iter().map(gltf_surface).collect::<Result<_>>()?;
    model.problem.is_none().then(|| gltf::write(&surfaces)).transpose()
}

pub(super) fn gltf_surface(Submesh { mesh, material: coat }: &Submesh) -> Result<GltfSurface<'_>> {
    let srgb = |&[red, green, blue, alpha]: &[u8; 4]| {
        let root = glam::U8Vec3::new(red, green, blue).as_vec3() / 255.0;
        super::textures::srgb(root * root, alpha)
    };
    let texels = Vec::from_iter(coat.texture.mips[0].iter().map(srgb));
    let png = png(&texels, coat.texture.side(), image::ExtendedColorType::Rgba8)?;
    Ok(GltfSurface {
        mesh,
        png,
        wrap: coat.wrap,
        is_alpha_tested: coat.is_alpha_tested,
        is_two_sided: coat.is_two_sided,
    })
}
