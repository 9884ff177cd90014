//! The glTF files that models are imported from.

use std::path::{Path, PathBuf};

use crate::assets::props;
use crate::edit::Edit;
use crate::error::{InFile, Result, ensure};
use crate::formats::gltf::{self, ExternalFile};
use crate::lava::ShapeLabel;
use crate::store::{MAX_MODEL_MEGABYTES, text};
use crate::world::{Attachment, Models};

pub(crate) fn is_model(path: &Path) -> bool {
    path.extension()
        .is_some_and(|found| gltf::EXTENSIONS.iter().any(|known| found.eq_ignore_ascii_case(known)))
}

/// Reads a glTF model, and embeds the buffers and textures that it refers to.
fn read(path: &Path) -> Result<Attachment> {
    let read_external = |ExternalFile { name, is_image }: &ExternalFile| {
        let file = path.with_file_name(name);
        let kind = if *is_image { "texture" } else { "buffer" };
        // Reading a pipe or a device might never end.
        ensure!(file.is_file(), "the model's {kind} {name:?} is missing");
        text::read_up_to(MAX_MODEL_MEGABYTES, &file)
    };
    let bytes = text::read_up_to(MAX_MODEL_MEGABYTES, path)?;
    let model = gltf::pack(&bytes, &read_external).map(Attachment::model).in_file(path)?;
    props::from_file(&model).in_file(path)?;
    Ok(model)
}

/// Reads the models that a script's edit names, from the script's `folder`.
pub(super) fn load_models(edit: &mut Edit, folder: &Path) -> Result<()> {
    for file in edit.models_mut() {
        *file = read(&folder.join(&file.name))?;
    }
    Ok(())
}

/// Imports a model from each file. It is named after the file, with a number if that name is taken.
pub(crate) fn import(paths: &[PathBuf], listed: &Models) -> Result<Vec<Edit>> {
    let mut taken = Vec::new();
    let import = |path: &PathBuf| {
        let stem: String =
            path.file_stem().unwrap_or_default().to_string_lossy().trim().chars().take(60).collect();
        let is_free =
            |name: &String| props::key_named(name, listed).is_err() && !taken.contains(&name.to_lowercase());
        let name = ShapeLabel::unique_name(&stem, is_free);
        taken.push(name.to_lowercase());
        Ok(Edit::ImportModel { name, file: read(path)? })
    };
    paths.iter().map(import).collect()
}
