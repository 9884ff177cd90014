//! The images and models that travel with a map. Only drawing needs them, so opening a map does not read them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::folder::{self, IMAGES, MODELS};
use super::save::commit::SaveTransaction;
use super::text;
use crate::error::{InFile, Result};
use crate::world::{Attachment, Contents};

pub(crate) const MAX_MODEL_MEGABYTES: u64 = 128;

/// Each with its place in the map's folder.
pub(crate) fn listed_files(contents: &mut Contents) -> impl Iterator<Item = (PathBuf, &mut Attachment)> {
    let images = Arc::make_mut(&mut contents.materials).image_files_mut().map(|image| (IMAGES, image));
    let models = Arc::make_mut(&mut contents.models).files_mut().map(|model| (MODELS, model));
    images.chain(models).map(|(folder, file)| (Path::new(folder).join(&file.name), file))
}

pub(crate) fn read(root: &Path, name: &Path) -> Result<Vec<u8>> {
    text::read_up_to(text::MAX_MAP_FILE_MEGABYTES, &folder::safe_join(root, name)?)
}

/// Reads those that have no bytes yet. One that cannot be read stays so, which whoever draws it reports.
pub(super) fn load_missing(contents: &mut Contents, root: &Path) {
    let (mut fetched, mut has_found) = (contents.clone(), false);
    for (name, file) in listed_files(&mut fetched).filter(|(_, file)| file.bytes.is_none()) {
        file.bytes = read(root, &name).ok().map(Into::into);
        has_found |= file.bytes.is_some();
    }
    // Copies of the lists would have everything drawn anew.
    if has_found {
        *contents = fetched;
    }
}

/// Gives the bytes of `found` to each file of its name. Returns whether any lacked them, or had others.
pub(super) fn restore(contents: &mut Contents, found: &Attachment, root: &Path) -> Result<bool> {
    let mut is_mended = false;
    for (name, file) in
        listed_files(contents).filter(|(_, file)| **file == *found && file.bytes != found.bytes)
    {
        let path = folder::safe_join(root, name)?;
        std::fs::create_dir_all(path.with_file_name("")).in_file(&path)?;
        super::write_atomic(&path, found.bytes.as_deref().unwrap_or_default())?;
        (*file, is_mended) = (found.clone(), true);
    }
    Ok(is_mended)
}

/// Stages those that `root` lacks, from memory or from the map's `old_root`. One that is missing stays listed.
pub(super) fn stage(
    contents: &Contents,
    old_root: Option<&Path>,
    root: &Path,
    commit: &mut SaveTransaction,
) -> Result<()> {
    for (name, file) in listed_files(&mut contents.clone()) {
        let has_it = |root: &&Path| root.join(&name).exists();
        match (has_it(&root), &file.bytes, old_root.filter(has_it)) {
            (false, Some(bytes), _) => drop(commit.stage(&name, bytes)?),
            (false, None, Some(old_root)) => drop(commit.stage(&name, &read(old_root, &name)?)?),
            _ => {}
        }
    }
    Ok(())
}
