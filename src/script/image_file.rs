//! The image files that edits are made from.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::raster_file::{self, name_of};
use crate::edit::{Edit, ImportMaterial};
use crate::error::{Error, InFile, Result, ensure};
use crate::formats::images::{self, Use};
use crate::formats::normal_map;
use crate::formats::raster::{Bands, Kind, Options};
use crate::formats::texture_set::{self, Role, Set};
use crate::lava::Label;
use crate::world::{Attachment, Materials, Normals};

/// How far down a folder without images is searched for folders with them.
const MOST_LEVELS: usize = 3;

fn stem_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}

pub(crate) fn is_image(path: &Path) -> bool {
    Kind::named(&name_of(path)).is_some_and(Kind::is_image)
}

pub(crate) fn role_of(path: &Path) -> Option<Role> {
    texture_set::role(&stem_of(path))
}

fn read_with(path: &Path, purpose: Use, options: Options) -> Result<Attachment> {
    let image = images::of_raster(raster_file::read(path, options)?, purpose);
    image.and_then(|image| images::normalised(image, purpose)).map(Attachment::image).in_file(path)
}

pub(crate) fn read(path: &Path, purpose: Use) -> Result<Attachment> {
    read_with(path, purpose, purpose.options())
}

/// By its name and those of its `set`; else by its pixels; else OpenGL.
fn normals_of(stem: &str, set: &[String], image: &Attachment) -> Normals {
    let by_pixels = || normal_map::points_down(&images::decode(image.bytes.as_ref()?).ok()?.into_rgb8());
    match texture_set::points_down(stem, set.iter().map(String::as_str)).or_else(by_pixels) {
        Some(true) => Normals::DirectX,
        Some(false) | None => Normals::OpenGl,
    }
}

/// Reads the images that a script's edit names, from the script's `folder`.
pub(super) fn fetch(edit: &mut Edit, folder: &Path) -> Result<()> {
    if let Edit::Together(edits) = edit {
        return edits.iter_mut().try_for_each(|edit| fetch(edit, folder));
    }
    if let Edit::Within(within) = edit {
        return fetch(&mut within.edit, folder);
    }
    let named = match edit {
        Edit::ImportMaterial(ImportMaterial { normal: Some(normal), normals: None, .. }) => {
            Some(folder.join(&normal.name))
        }
        _ => None,
    };
    for (image, purpose) in edit.images_mut() {
        *image = read(&folder.join(&image.name), purpose)?;
    }
    if let (Some(path), Edit::ImportMaterial(ImportMaterial { normal: Some(normal), normals, .. })) =
        (named, edit)
    {
        let library = Library::of(&parent_of(&path), std::slice::from_ref(&path));
        let set = library.sets().into_iter().find(|set| set.images.iter().any(|&(index, _)| index == 0));
        *normals = Some(normals_of(&stem_of(&path), &library.stems(&set.unwrap_or_default()), normal));
    }
    Ok(())
}

fn parent_of(path: &Path) -> PathBuf {
    Path::new(".").join(path.parent().unwrap_or(path))
}

/// In order, without hidden files such as macOS's `._rock.png`.
fn entries(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let mut paths = Vec::from_iter(paths.filter(|path| !name_of(path).starts_with('.')));
    paths.sort();
    paths
}

fn images_under(folder: &Path, levels: usize) -> Vec<PathBuf> {
    let (folders, files): (Vec<_>, Vec<_>) = entries(folder).into_iter().partition(|path| path.is_dir());
    let images = Vec::from_iter(files.into_iter().filter(|path| is_image(path)));
    if images.is_empty() && levels > 0 {
        return folders.iter().flat_map(|folder| images_under(folder, levels - 1)).collect();
    }
    images
}

/// The images of one folder.
struct Library {
    /// The chosen ones first.
    files: Vec<PathBuf>,
    chosen: usize,
}

impl Library {
    fn of(folder: &Path, chosen: &[PathBuf]) -> Self {
        let names = BTreeSet::from_iter(chosen.iter().map(|path| path.file_name()));
        let others = images_under(folder, 0).into_iter().filter(|path| !names.contains(&path.file_name()));
        Self { files: chosen.iter().cloned().chain(others).collect(), chosen: chosen.len() }
    }

    /// Those that a chosen image belongs to. In its role, a chosen image goes before the others.
    fn sets(&self) -> Vec<Set> {
        let mut sets = texture_set::sets(
            &Vec::from_iter(self.files.iter().map(|path| stem_of(path))),
            (self.chosen == 1).then_some(0),
        );
        sets.retain(|set| set.images.iter().any(|&(index, _)| index < self.chosen));
        for set in &mut sets {
            // A preview is named after its set alone.
            let is_named = |index: usize| role_of(&self.files[index]).is_some();
            set.images.sort_by_key(|&(index, _)| index >= self.chosen || !is_named(index));
        }
        sets
    }

    fn stems(&self, set: &Set) -> Vec<String> {
        set.images.iter().map(|&(index, _)| stem_of(&self.files[index])).collect()
    }

    /// None for a set without a colour.
    fn material(&self, name: String, set: &Set) -> Result<Option<ImportMaterial>> {
        let images = || set.images.iter().map(|&(index, role)| (self.files[index].as_path(), role));
        let with = |wanted: Role| images().find(|&(_, role)| role == wanted).map(|(path, _)| path);
        let Some(colour) = with(Role::Colour) else { return Ok(None) };
        let height = images().find_map(|(path, role)| {
            let Role::Height(band) = role else { return None };
            let bands = band.map_or(Bands::Height, Bands::Named);
            Some(read_with(path, Use::Height, Options { bands, ..Options::default() }))
        });
        let normal =
            with(Role::Normal).map(|path| read(path, Use::Normal).map(|image| (path, image))).transpose()?;
        Ok(Some(ImportMaterial {
            name,
            colour: read(colour, Use::Colour)?,
            normals: normal.as_ref().map(|(path, image)| normals_of(&stem_of(path), &self.stems(set), image)),
            normal: normal.map(|(_, image)| image),
            height: height.transpose()?,
        }))
    }
}

/// A material for each set that these files belong to. A folder stands for its images, and a file brings the rest
/// of its set from beside it. Names that `listed` has get a number.
pub(crate) fn import(chosen: &[PathBuf], listed: &Materials) -> Result<Vec<Edit>> {
    let mut folders: BTreeMap<PathBuf, Vec<PathBuf>> = BTreeMap::new();
    for path in chosen {
        for file in if path.is_dir() { images_under(path, MOST_LEVELS) } else { vec![path.clone()] } {
            folders.entry(parent_of(&file)).or_default().push(file);
        }
    }
    ensure!(
        !folders.is_empty(),
        "there are no images there; Caldera reads {}",
        Kind::image_extensions().join(", ")
    );
    let (mut names, mut edits): (Vec<String>, _) = (Vec::new(), Vec::new());
    for (folder, files) in &folders {
        let library = Library::of(folder, files);
        for set in library.sets() {
            let mut candidates = [set.name.clone(), name_of(folder).to_lowercase()].into_iter();
            let name = candidates.find(|name| !name.trim().is_empty()).unwrap_or("material".into());
            let is_free = |name: &String| listed.named(name).is_err() && !names.contains(name);
            let name = Label::free_name(String::from_iter(name.chars().take(60)).trim(), is_free);
            if let Some(material) = library.material(name.clone(), &set)? {
                names.push(name);
                edits.push(Edit::ImportMaterial(material));
            }
        }
    }
    match folders.values().flatten().next() {
        Some(first) if edits.is_empty() => {
            Err(Error::new("this is not a colour image, and there is none of its set beside it")
                .in_file(first))
        }
        _ => Ok(edits),
    }
}
