//! The image files that edits are made from.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::edit::{Edit, ImportMaterial};
use crate::error::{Error, InFile, Result, ensure};
use crate::formats::images::{self, Use};
use crate::formats::texture_set::{self, Named, Role};
use crate::lava::Label;
use crate::store::text;
use crate::world::{Attachment, Materials, Normals};

const MAX_MEGABYTES: u64 = 1024;

fn part_of<'a>(path: &'a Path, part: fn(&'a Path) -> Option<&'a OsStr>) -> String {
    part(path).unwrap_or_default().to_string_lossy().to_lowercase()
}

fn recognise(path: &Path) -> Named {
    texture_set::recognise(&part_of(path, Path::file_stem))
}

fn normals_of(path: &Path) -> Normals {
    if recognise(path).role == Some(Role::Normal { points_down: true }) {
        Normals::DirectX
    } else {
        Normals::OpenGl
    }
}

pub(crate) fn is_image(path: &Path) -> bool {
    images::EXTENSIONS.contains(&part_of(path, Path::extension).as_str())
}

pub(crate) fn read(path: &Path, purpose: Use) -> Result<Attachment> {
    let image = images::decode(&text::read_up_to(MAX_MEGABYTES, path)?, &part_of(path, Path::extension));
    image.and_then(|image| images::normalised(image, purpose)).map(Attachment::image).in_file(path)
}

/// Reads the images that a script's edit names, from the script's `folder`.
pub(super) fn fetch(edit: &mut Edit, folder: &Path) -> Result<()> {
    if let Edit::ImportMaterial(ImportMaterial { normal: Some(normal), normals, .. }) = edit {
        normals.get_or_insert(normals_of(normal.name.as_ref()));
    }
    if let Edit::Together(edits) = edit {
        return edits.iter_mut().try_for_each(|edit| fetch(edit, folder));
    }
    if let Edit::Within(within) = edit {
        return fetch(&mut within.edit, folder);
    }
    edit.images_mut()
        .into_iter()
        .try_for_each(|(image, purpose)| read(&folder.join(&image.name), purpose).map(|found| *image = found))
}

/// A material for each set that these files belong to. A folder stands for its images, and a file brings the rest
/// of its set from beside it. Names that `listed` has get a number.
pub(crate) fn import(chosen: &[PathBuf], listed: &Materials) -> Result<Vec<Edit>> {
    let images_in = |folder: &Path| -> Result<Vec<PathBuf>> {
        let entries = Path::new(".").join(folder).read_dir().in_file(folder)?.flatten();
        let mut paths: Vec<PathBuf> =
            entries.map(|entry| entry.path()).filter(|path| is_image(path)).collect();
        paths.sort();
        Ok(paths)
    };
    let mut sets: BTreeMap<String, Vec<PathBuf>> = BTreeMap::new();
    for path in chosen {
        for file in if path.is_dir() { images_in(path)? } else { vec![path.clone()] } {
            sets.entry(recognise(&file).set).or_default().push(file);
        }
    }
    ensure!(!sets.is_empty(), "there are no images there; Caldera reads {}", images::EXTENSIONS.join(", "));
    let (mut names, mut edits): (Vec<String>, _) = (Vec::new(), Vec::new());
    for (set, mut files) in sets {
        let beside = images_in(files[0].parent().unwrap_or(&files[0]))?;
        files.extend(beside.into_iter().filter(|file| recognise(file).set == set));
        let set = if set.is_empty() { "material".to_owned() } else { set.chars().take(60).collect() };
        let is_free = |name: &String| listed.named(name).is_err() && !names.contains(name);
        let name = Label::free_name(&set, is_free);
        names.push(name.clone());
        edits.push(Edit::ImportMaterial(material_of(name, &files)?));
    }
    Ok(edits)
}

fn material_of(name: String, files: &[PathBuf]) -> Result<ImportMaterial> {
    let with = |role: Option<Role>| files.iter().find(|file| recognise(file).role == role);
    let colour = with(Some(Role::Colour)).or(with(None));
    let colour = colour.ok_or_else(|| {
        Error::in_file(&files[0], "this is not a colour image, and there is none of its set beside it")
    })?;
    let normal = files.iter().find(|file| matches!(recognise(file).role, Some(Role::Normal { .. })));
    Ok(ImportMaterial {
        name,
        colour: read(colour, Use::Colour)?,
        normal: normal.map(|file| read(file, Use::Normal)).transpose()?,
        height: with(Some(Role::Height)).map(|file| read(file, Use::Height)).transpose()?,
        normals: normal.map(|file| normals_of(file)),
    })
}
