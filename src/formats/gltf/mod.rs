//! glTF 2.0. A model and its external files are first packed into one `.glb`, and the reader accepts only that form.

mod accessor;
mod material;
mod pack;
mod scene;
mod write;

use std::borrow::Cow;
use std::collections::BTreeMap;

use gltf::json::root::Get;
use gltf::json::{Index, Root};
use image::RgbaImage;
pub(crate) use material::GltfMaterialState;
pub(crate) use pack::{ExternalFile, pack};
use serde::Deserialize;
use serde_json::Value;
pub(crate) use write::{GltfBuilder, GltfSurface, write, y_up};

use super::mesh::Mesh;
use crate::error::{Error, Result, ensure};
use crate::store::text;

pub(crate) const EXTENSIONS: [&str; 2] = ["glb", "gltf"];
pub(crate) const MAX_TRIANGLES: usize = 500_000;
/// Extensions that are implemented, or that do not affect how Caldera renders a model.
const SUPPORTED_EXTENSIONS: [&str; 5] = [
    "KHR_texture_transform",
    "KHR_mesh_quantization",
    "KHR_materials_unlit",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_lights_punctual",
];

/// A model's default scene in its rest pose, with z up.
pub(crate) struct GltfScene {
    /// One mesh per material.
    pub parts: Vec<(Mesh, GltfMaterialState)>,
    /// Textures, keyed by [`GltfMaterialState::image`].
    pub images: BTreeMap<usize, RgbaImage>,
}

struct GltfDocument<'a> {
    root: Root,
    binary: &'a [u8],
}

impl GltfDocument<'_> {
    fn get<T>(&self, index: Index<T>) -> Result<&T>
    where
        Root: Get<T>,
    {
        let kind = std::any::type_name::<T>().rsplit("::").next().unwrap_or_default().to_lowercase();
        self.root.get(index).ok_or_else(|| invalid_model(format_args!("it has no {kind} {index}")))
    }
}

fn invalid_model(cause: impl std::fmt::Display) -> Error {
    Error::new(format_args!("the model is broken: {cause}"))
}

/// Splits a file into its JSON and, for a `.glb`, its binary chunk.
fn split_glb(bytes: &[u8]) -> Result<(Value, Option<Cow<'_, [u8]>>)> {
    /// Whether the declared length is less than the header's own, which the `gltf` crate does not handle.
    fn claims_no_length(bytes: &[u8]) -> bool {
        matches!(bytes.get(8..12), Some(&[0..12, 0, 0, 0]))
    }
    let (json, binary) = if bytes.starts_with(b"glTF") {
        ensure!(!claims_no_length(bytes), "{}", invalid_model("its header gives no length"));
        let glb = gltf::Glb::from_slice(bytes).map_err(|cause| match cause {
            gltf::Error::Binary(gltf::binary::Error::Length { .. }) | gltf::Error::Io(_) => {
                invalid_model("the file ends too soon")
            }
            cause => invalid_model(cause),
        })?;
        (glb.json, glb.bin)
    } else {
        (bytes.into(), None)
    };
    let document: Value = serde_json::from_str(text::decode(&json).trim_end_matches('\0'))
        .map_err(|cause| Error::new(format_args!("it is not a glTF model, or is broken: {cause}")))?;
    let version = document["asset"]["version"].as_str().unwrap_or_default();
    ensure!(
        version.starts_with("2."),
        "it is not a model in glTF 2.0, which is the version that Caldera reads"
    );
    let required = document["extensionsRequired"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let unsupported: Vec<&str> = required.filter(|name| !SUPPORTED_EXTENSIONS.contains(name)).collect();
    ensure!(
        unsupported.is_empty(),
        "the model requires {}, which Caldera does not support; export it again without that",
        unsupported.join(" and ")
    );
    Ok((document, binary))
}

/// Reads a `.glb` produced by [`pack()`].
pub(crate) fn read(glb: &[u8]) -> Result<GltfScene> {
    let (document, binary) = split_glb(glb)?;
    let file = GltfDocument {
        root: Root::deserialize(document).map_err(invalid_model)?,
        binary: &binary.unwrap_or_default(),
    };
    let parts = scene::parts(&file)?;
    let images = material::images(&file, parts.iter().filter_map(|(_, state)| state.image).collect())?;
    Ok(GltfScene { parts, images })
}

#[cfg(test)]
pub(crate) mod tests;
