//! Packing a model and the files that it names into one `.glb`, with all that it holds.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use percent_encoding::percent_decode_str;
use serde_json::{Value, json};

use super::{invalid_model, split_glb};
use crate::error::{Error, Result, ensure};
use crate::store::MAX_MODEL_MEGABYTES;

/// A file that a model names: relative to it, with `/` between folders.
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
    // A buffer can be any file at all, and would be copied into the map. An image has to be an image.
    ensure!(
        is_image || name.split('/').all(|folder| folder != ".."),
        "the model refers to {uri:?}, but its buffers must lie in its own folder"
    );
    fetch(&ExternalFile { name, is_image })
}

#[derive(Default)]
struct BinaryChunk(Vec<u8>);

impl BinaryChunk {
    /// Returns where they begin.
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

/// The objects of one of the description's lists, which is left empty.
fn take(description: &mut Value, list: &str) -> Result<Vec<Value>> {
    let objects = description.as_object_mut().and_then(|lists| lists.remove(list)).unwrap_or(json!([]));
    match objects {
        Value::Array(objects) if objects.iter().all(Value::is_object) => Ok(objects),
        _ => Err(invalid_model(format_args!("`{list}` is not a list of objects"))),
    }
}

/// A `.glb` that names no other file comes back as it is.
pub(crate) fn pack(bytes: &[u8], fetch: &dyn Fn(&ExternalFile) -> Result<Vec<u8>>) -> Result<Vec<u8>> {
    let (mut description, own) = split_glb(bytes)?;
    let [buffers, views, images] =
        ["buffers", "bufferViews", "images"].map(|list| take(&mut description, list));
    let (buffers, mut views, mut images) = (buffers?, views?, images?);
    if own.is_some() && buffers.iter().chain(&images).all(|object| object["uri"].is_null()) {
        return Ok(bytes.to_vec());
    }
    let (mut binary, mut spans) = (BinaryChunk::default(), Vec::new());
    for buffer in &buffers {
        let bytes = match buffer["uri"].as_str() {
            Some(uri) => resolve(uri, false, fetch)?.into(),
            None => Cow::Borrowed(own.as_deref().unwrap_or_default()),
        };
        spans.push((binary.push(&bytes)? as u64, bytes.len() as u64));
    }
    for (number, view) in views.iter_mut().enumerate() {
        let [buffer, offset, length] =
            ["buffer", "byteOffset", "byteLength"].map(|field| view[field].as_u64().unwrap_or(0));
        let span = spans.get(buffer as usize).filter(|(_, room)| offset.saturating_add(length) <= *room);
        let (start, _) = span.ok_or_else(|| {
            invalid_model(format_args!("buffer view {number} runs past the end of its buffer"))
        })?;
        (view["buffer"], view["byteOffset"]) = (json!(0), json!(start + offset));
    }
    for image in &mut images {
        let Some(Value::String(uri)) = image.as_object_mut().and_then(|fields| fields.remove("uri")) else {
            continue;
        };
        let (bytes, label) =
            (resolve(&uri, true, fetch)?, if uri.starts_with("data:") { "embedded" } else { &uri });
        let format = image::guess_format(&bytes)
            .map_err(|_| Error::new(format_args!("the model's texture {label:?} is not an image")))?;
        (image["bufferView"], image["mimeType"], image["name"]) =
            (json!(views.len()), json!(format.to_mime_type()), json!(label));
        views.push(json!({ "buffer": 0, "byteOffset": binary.push(&bytes)?, "byteLength": bytes.len() }));
    }
    for (name, list) in [
        ("buffers", vec![json!({ "byteLength": binary.0.len() })]),
        ("bufferViews", views),
        ("images", images),
    ] {
        if !list.is_empty() {
            description[name] = list.into();
        }
    }
    let packed = super::write::glb(&description, binary.0)?;
    require_small(packed.len()).map(|()| packed)
}
