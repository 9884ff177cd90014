//! A map's attachments: its image and model files. Only rendering needs them, so opening a map does not read them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::folder::{self, IMAGES, MODELS};
use super::text;
use crate::error::{InFile, Result};
use crate::world::{Attachment, Contents};

pub(crate) const MAX_MODEL_MEGABYTES: u64 = 128;

/// Every attachment that the map lists, with its path relative to the map's folder.
pub(crate) fn listed_files(contents: &mut Contents) -> impl Iterator<Item = (PathBuf, &mut Attachment)> {
    let images = Arc::make_mut(&mut contents.materials).image_files_mut().map(|image| (IMAGES, image));
    let stamps =
        Arc::make_mut(&mut contents.landforms).iter_mut().filter_map(|landform| landform.form.image_mut());
    let images = images.chain(stamps.map(|image| (IMAGES, image)));
    let models = Arc::make_mut(&mut contents.models).files_mut().map(|model| (MODELS, model));
    images.chain(models).map(|(folder, file)| (Path::new(folder).join(&file.name), file))
}

pub(crate) fn read(root: &Path, name: &Path) -> Result<Vec<u8>> {
    text::read_up_to(text::MAX_MAP_FILE_MEGABYTES, &folder::safe_join(root, name)?)
}

/// Reads the attachments that are not loaded yet. One that cannot be read stays unloaded, and is reported when drawn.
pub(super) fn load_missing(contents: &mut Contents, root: &Path) {
    let mut loaded = contents.clone();
    let mut has_loaded = false;
    for (name, file) in listed_files(&mut loaded).filter(|(_, file)| file.bytes.is_none()) {
        file.bytes = read(root, &name).ok().map(Into::into);
        has_loaded |= file.bytes.is_some();
    }
    // Replacing the lists changes their `Arc` identity, which would make the renderer redraw everything.
    if has_loaded {
        *contents = loaded;
    }
}

/// Writes the bytes of `found` to each attachment of the same name. Returns whether any was missing or different.
pub(super) fn restore(contents: &mut Contents, found: &Attachment, root: &Path) -> Result<bool> {
    let mut is_restored = false;
    for (name, file) in
        listed_files(contents).filter(|(_, file)| **file == *found && file.bytes != found.bytes)
    {
        let path = folder::safe_join(root, name)?;
        std::fs::create_dir_all(path.with_file_name("")).in_file(&path)?;
        super::write_atomic(&path, found.bytes.as_deref().unwrap_or_default())?;
        *file = found.clone();
        is_restored = true;
    }
    Ok(is_restored)
}
