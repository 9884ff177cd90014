//! Packs a model and its external files into one self-contained `.glb`, keeping all of its content.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use percent_encoding::percent_decode_str;
use serde_json::{Value, json};

use super::{invalid_model, split_glb};
use crate::error::{Error, Result, ensure};
use crate::store::MAX_MODEL_MEGABYTES;

/// A file that a model refers to. Its path is relative to the model, with `/` between folders.
pub(crate) struct ExternalFile {
    pub name: String,
    pub is_image: bool,
}

fn resolve(uri: &str, is_image: bool, fetch: &dyn Fn(&ExternalFile) -> Result<Vec<u8>>) -> Result<Vec<u8>> {
    if let Some(data) = uri.strip_prefix("data:") {
        let (_, digits) =
            data.split_once(";base64,").ok_or_else(|| invalid_model("its embedded data is not base64"))?;
        return STANDARD_NO_PAD.decode(digits.trim_end_matches('=')).map_err(invalid_model);
    }
    let name = percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
    ensure!(
        !name.starts_with('/') && !name.contains(':'),
        "the model refers to {uri:?}, but may name only files beside it: no address and no absolute path"
    );
    // A buffer could name any file, which would then be copied into the map. An image at least has to be in an image
    // format.
    ensure!(
        is_image || name.split('/').all(|folder| folder != ".."),
        "the model refers to {uri:?}, but its buffers must lie in its own folder"
    );
    fetch(&ExternalFile { name, is_image })
}

#[derive(Default)]
struct BinaryChunk(Vec<u8>);

impl BinaryChunk {
    /// Appends the bytes and returns their offset.
    fn push(&mut self, bytes: &[u8]) -> Result<usize> {
        let start = self.0.len().next_multiple_of(4);
        require_small(start + bytes.len())?;
        self.0.resize(start, 0);
        self.0.extend(bytes);
        Ok(start)
    }
}

fn require_small(bytes: usize) -> Result<()> {
    ensure!(
        bytes as u64 <= MAX_MODEL_MEGABYTES << 20,
        "with its files, the model is larger than the limit of {MAX_MODEL_MEGABYTES} MB"
    );
    Ok(())
}

/// Removes a top-level array of objects from the JSON and returns it.
fn take(document: &mut Value, list: &str) -> Result<Vec<Value>> {
    let objects = document.as_object_mut().and_then(|lists| lists.remove(list)).unwrap_or(json!([]));
    match objects {
        Value::Array(objects) if objects.iter().all(Value::is_object) => Ok(objects),
        _ => Err(invalid_model(format_args!("`{list}` is not a list of objects"))),
    }
}

/// Packs a `.gltf` or `.glb`. A `.glb` with no external files is returned unchanged.
pub(crate) fn pack(bytes: &[u8], fetch: &dyn Fn(&ExternalFile) -> Result<Vec<u8>>) -> Result<Vec<u8>> {
    let (mut document, embedded) = split_glb(bytes)?;
    let [buffers, views, images] = ["buffers", "bufferViews", "images"].map(|list| take(&mut document, list));
    let (buffers, mut views, mut images) = (buffers?, views?, images?);
    if embedded.is_some() && buffers.iter().chain(&images).all(|object| object["uri"].is_null()) {
        return Ok(bytes.to_vec());
    }
    let mut binary = BinaryChunk::default();
    let mut spans = Vec::new();
    for buffer in &buffers {
        let bytes = match buffer["uri"].as_str() {
            Some(uri) => resolve(uri, false, fetch)?.into(),
            None => Cow::Borrowed(embedded.as_deref().unwrap_or_default()),
        };
        spans.push((binary.push(&bytes)? as u64, bytes.len() as u64));
    }
    for (number, view) in views.iter_mut().enumerate() {
        let [buffer, offset, length] =
            ["buffer", "byteOffset", "byteLength"].map(|field| view[field].as_u64().unwrap_or(0));
        let span = spans.get(buffer as usize).filter(|(_, size)| offset.saturating_add(length) <= *size);
        let (start, _) = span.ok_or_else(|| {
            invalid_model(format_args!("buffer view {number} runs past the end of its buffer"))
        })?;
        view["buffer"] = json!(0);
        view["byteOffset"] = json!(start + offset);
    }
    for image in &mut images {
        let Some(Value::String(uri)) = image.as_object_mut().and_then(|fields| fields.remove("uri")) else {
            continue;
        };
        let bytes = resolve(&uri, true, fetch)?;
        let label = if uri.starts_with("data:") { "embedded" } else { &uri };
        let format = image::guess_format(&bytes)
            .map_err(|_| Error::new(format_args!("the model's texture {label:?} is not an image")))?;
        image["bufferView"] = json!(views.len());
        image["mimeType"] = json!(format.to_mime_type());
        image["name"] = json!(label);
        views.push(json!({ "buffer": 0, "byteOffset": binary.push(&bytes)?, "byteLength": bytes.len() }));
    }
    for (name, list) in [
        ("buffers", vec![json!({ "byteLength": binary.0.len() })]),
        ("bufferViews", views),
        ("images", images),
    ] {
        if !list.is_empty() {
            document[name] = list.into();
        }
    }
    let packed = super::write::glb(&document, binary.0)?;
    require_small(packed.len())?;
    Ok(packed)
}
