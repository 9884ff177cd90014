//! The images that travel with a map. Only drawing needs them, so opening a map does not read them.

use std::path::Path;

use super::commit::Commit;
use super::folder::IMAGES;
use super::text;
use crate::error::{InFile, Result};
use crate::world::{ImageFile, Material, Materials};

/// One that cannot be read stays without bytes, which whoever draws it reports.
pub(super) fn fetch(materials: &mut Materials, root: &Path) {
    for image in materials.image_files_mut() {
        image.png = text::read_bytes(&root.join(IMAGES).join(&image.name)).ok().map(Into::into);
    }
}

/// Gives the bytes of `found` to each image of its name. Returns whether any lacked them, or had others.
pub(super) fn mend(materials: &mut Materials, found: &ImageFile, root: &Path) -> Result<bool> {
    let mut is_mended = false;
    for image in materials.image_files_mut().filter(|image| **image == *found && image.png != found.png) {
        let (folder, png) = (root.join(IMAGES), found.png.as_deref().unwrap_or_default());
        std::fs::create_dir_all(&folder).in_file(&folder)?;
        super::write_whole(&folder.join(&found.name), png)?;
        (*image, is_mended) = (found.clone(), true);
    }
    Ok(is_mended)
}

/// Stages those that `root` lacks, from memory or from the map's `old_root`. One that is missing stays listed.
pub(super) fn stage(
    materials: &Materials,
    old_root: Option<&Path>,
    root: &Path,
    commit: &Commit,
) -> Result<()> {
    for image in materials.list().iter().flat_map(Material::image_files) {
        let file_in = |root: &Path| Some(root.join(IMAGES).join(&image.name)).filter(|file| file.exists());
        match (file_in(root), &image.png, old_root.and_then(file_in)) {
            (None, Some(png), _) => commit.stage_image(&image.name, png)?,
            (None, None, Some(original)) => commit.stage_image(&image.name, &text::read_bytes(&original)?)?,
            _ => {}
        }
    }
    Ok(())
}
