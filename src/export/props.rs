//! Exports props and their models, in an engine's axes.

use std::collections::BTreeMap;
use std::io::Write;

use serde_json::json;

use super::axes::EngineAxes;
use super::file_names::file_name;
use super::region::ExportRegion;
use super::staged_output::StagedOutput;
use crate::assets::props::{self, Submesh};
use crate::error::{Error, Result};
use crate::formats::gltf::{self, GltfSurface};
use crate::formats::images::png;
use crate::progress::Progress;
use crate::world::{MapPart, ModelVariant, PropDetails};

/// Writes `props.json` and the models. Returns a note for each missing model.
pub(super) fn write_props(
    region: &ExportRegion,
    axes: EngineAxes,
    output: &StagedOutput,
    progress: &Progress,
) -> Result<Vec<String>> {
    let models = &region.contents.models;
    let tiles = region.tiles();
    let foliage_tint = f64::from(region.contents.environment.foliage_tint);
    let area = region.area();
    let mut names: BTreeMap<ModelVariant, String> = BTreeMap::new();
    let mut notes = Vec::new();
    // A large map has too many props to hold in memory, so they are streamed, one per line.
    output.write("props.json", |file| {
        let mut write_text = |text: String| file.write_all(text.as_bytes()).map_err(Error::new);
        write_text(format!("{{\n\"axes\": {},\n\"props\": [", json!(axes.description)))?;
        for (done, &coord) in tiles.iter().enumerate() {
            progress.report(done as f32 / tiles.len() as f32)?;
            for prop in region.ground.tiles.tile(coord)?.props.clone()?.iter().filter(|prop| area.contains(prop.at)) {
                let comma = if names.is_empty() { "" } else { "," };
                let transform = prop.transform(region.ground)?;
                let mut entry = json!({
                    "id": prop.id,
                    "model": names.entry(prop.variant()).or_insert_with(|| props::variant_name(prop.variant(), models)),
                    "position": axes.position(transform.position),
                    "rotation": axes.rotation(transform.rotation),
                    "scale": (transform.scale * 1e5).round() / 1e5,
                });
                let PropDetails { name, properties, .. } = prop.details();
                let tint = region.ground.tint(prop.at)?;
                if tint.colour().is_some() {
                    region.contents.require(&[MapPart::Environment])?;
                }
                if let Some(colour) = tint.colour().filter(|_| foliage_tint > 0.0) {
                    entry["foliage_tint"] = json!({ "colour": colour, "strength": (f64::from(tint.strength) / 2.55 * foliage_tint).round() / 100.0 });
                }
                if !name.is_empty() {
                    entry["name"] = json!(name);
                }
                if !properties.is_empty() {
                    entry["properties"] = json!(properties);
                }
                write_text(format!("{comma}\n{entry}"))?;
            }
        }
        let mut files = Vec::new();
        for (number, (&key, name)) in names.iter().enumerate() {
            let file = format!("models/{}.glb", file_name(number, name));
            let glb = model_file(key, region)?;
            match &glb {
                Some(glb) => output.put(&file, glb)?,
                None => notes.push(format!("The model {name:?} is missing, so its props have no file.")),
            }
            files.push(json!({ "name": name, "file": glb.map(|_| file) }));
        }
        write_text(format!("\n],\n\"models\": {}\n}}\n", json!(files)))
    })?;
    Ok(notes)
}

/// Returns a model's `.glb`, or `None` if it is missing. An imported model's bytes are exported unchanged.
fn model_file(variant: ModelVariant, region: &ExportRegion) -> Result<Option<Vec<u8>>> {
    if let Some(imported) = region.contents.models.get(variant.key) {
        return Ok(imported.file.bytes.as_deref().map(Vec::from));
    }
    let model = props::model(variant, &region.contents.models);
    let surfaces: Vec<_> = model.lods[0].iter().map(gltf_surface).collect::<Result<_>>()?;
    if model.problem.is_some() {
        return Ok(None);
    }
    gltf::write(&surfaces).map(Some)
}

pub(super) fn gltf_surface(Submesh { mesh, material }: &Submesh) -> Result<GltfSurface<'_>> {
    let srgb = |&[red, green, blue, alpha]: &[u8; 4]| {
        let encoded = glam::U8Vec3::new(red, green, blue).as_vec3() / 255.0;
        super::textures::srgb(encoded * encoded, alpha)
    };
    let texels = Vec::from_iter(material.texture.mips[0].iter().map(srgb));
    let png = png(&texels, material.texture.side(), image::ExtendedColorType::Rgba8)?;
    Ok(GltfSurface {
        mesh,
        png,
        wrap: material.wrap,
        is_alpha_tested: material.is_alpha_tested,
        is_two_sided: material.is_two_sided,
    })
}
