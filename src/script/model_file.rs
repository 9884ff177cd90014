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

/// With the files that it names packed in.
fn read(path: &Path) -> Result<Attachment> {
    let fetch = |ExternalFile { name, is_image }: &ExternalFile| {
        let (file, kind) = (path.with_file_name(name), if *is_image { "texture" } else { "buffer" });
        // A pipe or a device would never end.
        ensure!(file.is_file(), "the model's {kind} {name:?} is missing");
        text::read_up_to(MAX_MODEL_MEGABYTES, &file)
    };
    let packed = gltf::pack(&text::read_up_to(MAX_MODEL_MEGABYTES, path)?, &fetch).map(Attachment::model);
    packed.and_then(|file| props::from_file(&file).map(|_| file)).in_file(path)
}

/// Reads the models that a script's edit names, from the script's `folder`.
pub(super) fn load_models(edit: &mut Edit, folder: &Path) -> Result<()> {
    edit.models_mut()
        .into_iter()
        .try_for_each(|file| read(&folder.join(&file.name)).map(|found| *file = found))
}

/// Each is named after its file, with a number if that name is taken.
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
