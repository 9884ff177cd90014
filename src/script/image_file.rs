//! Loading the images that edits use, and importing texture sets as materials.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::raster_file::{self, name_of};
use crate::edit::{Edit, ImportMaterial, OnLayer, Within};
use crate::error::{Error, InFile, Result, ensure};
use crate::formats::images::{self, ImageUsage};
use crate::formats::normal_map;
use crate::formats::raster::{BandRequest, RasterFormat, RasterOptions};
use crate::formats::texture_set::{self, TextureRole, TextureSet};
use crate::lava::ShapeLabel;
use crate::world::{Attachment, Materials, NormalMapConvention};

/// How many levels of subfolders are searched when a folder has no images of its own.
const MAX_SEARCH_DEPTH: usize = 3;

fn stem_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}

pub(crate) fn is_image(path: &Path) -> bool {
    RasterFormat::from_file_name(&name_of(path)).is_some_and(RasterFormat::is_image)
}

pub(crate) fn role_of(path: &Path) -> Option<TextureRole> {
    texture_set::role(&stem_of(path))
}

fn read_with(path: &Path, usage: ImageUsage, options: RasterOptions) -> Result<Attachment> {
    let image = images::of_raster(raster_file::read(path, options)?, usage);
    image.and_then(|image| images::normalised(image, usage)).map(Attachment::image).in_file(path)
}

pub(crate) fn read(path: &Path, usage: ImageUsage) -> Result<Attachment> {
    read_with(path, usage, usage.options())
}

/// Detects a normal map's convention from its name and the names in its `set`, or else from its pixels. The default is
/// OpenGL.
fn detect_normal_convention(stem: &str, set: &[String], image: &Attachment) -> NormalMapConvention {
    let by_pixels = || normal_map::is_green_down(&images::decode(image.bytes.as_ref()?).ok()?.into_rgb8());
    match texture_set::is_green_down(stem, set.iter().map(String::as_str)).or_else(by_pixels) {
        Some(true) => NormalMapConvention::DirectX,
        Some(false) | None => NormalMapConvention::OpenGl,
    }
}

/// Reads the images that a script's edit names, from the script's `folder`.
pub(super) fn load_images(edit: &mut Edit, folder: &Path) -> Result<()> {
    if let Edit::Together(edits) = edit {
        for edit in edits.iter_mut() {
            load_images(edit, folder)?;
        }
        return Ok(());
    }
    if let Edit::Within(Within { edit, .. }) | Edit::OnLayer(OnLayer { edit, .. }) = edit {
        return load_images(edit, folder);
    }
    let normal_path = match edit {
        Edit::ImportMaterial(ImportMaterial { normal: Some(normal), normals: None, .. }) => {
            Some(folder.join(&normal.name))
        }
        _ => None,
    };
    for (image, usage) in edit.images_mut() {
        *image = read(&folder.join(&image.name), usage)?;
    }
    if let (Some(path), Edit::ImportMaterial(ImportMaterial { normal: Some(normal), normals, .. })) =
        (normal_path, edit)
    {
        let textures = TextureFolder::new(&parent_of(&path), std::slice::from_ref(&path));
        let set =
            textures.texture_sets().into_iter().find(|set| set.images.iter().any(|&(index, _)| index == 0));
        *normals = Some(detect_normal_convention(
            &stem_of(&path),
            &textures.stems(&set.unwrap_or_default()),
            normal,
        ));
    }
    Ok(())
}

fn parent_of(path: &Path) -> PathBuf {
    Path::new(".").join(path.parent().unwrap_or(path))
}

/// A folder's entries, sorted, without hidden files such as macOS's `._rock.png`.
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
struct TextureFolder {
    /// The image files, with the chosen ones first.
    files: Vec<PathBuf>,
    chosen_count: usize,
}

impl TextureFolder {
    fn new(folder: &Path, chosen: &[PathBuf]) -> Self {
        let names = BTreeSet::from_iter(chosen.iter().map(|path| path.file_name()));
        let others = images_under(folder, 0).into_iter().filter(|path| !names.contains(&path.file_name()));
        Self { files: chosen.iter().cloned().chain(others).collect(), chosen_count: chosen.len() }
    }

    /// The texture sets that contain a chosen image. A chosen image takes priority over others with the same role.
    fn texture_sets(&self) -> Vec<TextureSet> {
        let mut sets = texture_set::group_into_sets(
            &Vec::from_iter(self.files.iter().map(|path| stem_of(path))),
            (self.chosen_count == 1).then_some(0),
        );
        sets.retain(|set| set.images.iter().any(|&(index, _)| index < self.chosen_count));
        for set in &mut sets {
            // A preview image has only its set's name, with no role in it.
            let is_named = |index: usize| role_of(&self.files[index]).is_some();
            set.images.sort_by_key(|&(index, _)| index >= self.chosen_count || !is_named(index));
        }
        sets
    }

    fn stems(&self, set: &TextureSet) -> Vec<String> {
        set.images.iter().map(|&(index, _)| stem_of(&self.files[index])).collect()
    }

    /// Loads a texture set as a material. Returns `None` if the set has no colour texture.
    fn material(&self, name: String, set: &TextureSet) -> Result<Option<ImportMaterial>> {
        let images = || set.images.iter().map(|&(index, role)| (self.files[index].as_path(), role));
        let with = |wanted: TextureRole| images().find(|&(_, role)| role == wanted).map(|(path, _)| path);
        let Some(colour) = with(TextureRole::Colour) else { return Ok(None) };
        let height = images().find_map(|(path, role)| {
            let TextureRole::Height(band) = role else { return None };
            let bands = band.map_or(BandRequest::Height, BandRequest::Named);
            Some(read_with(path, ImageUsage::Height, RasterOptions { bands, ..RasterOptions::default() }))
        });
        let normal = with(TextureRole::Normal)
            .map(|path| read(path, ImageUsage::Normal).map(|image| (path, image)))
            .transpose()?;
        Ok(Some(ImportMaterial {
            name,
            colour: read(colour, ImageUsage::Colour)?,
            normals: normal
                .as_ref()
                .map(|(path, image)| detect_normal_convention(&stem_of(path), &self.stems(set), image)),
            normal: normal.map(|(_, image)| image),
            height: height.transpose()?,
        }))
    }
}

/// Imports a material for each texture set that the `chosen` paths belong to. A folder stands for its images, and a
/// file brings in the rest of its set from the same folder. A name that is already in `listed` gets a number.
pub(crate) fn import(chosen: &[PathBuf], listed: &Materials) -> Result<Vec<Edit>> {
    let mut folders: BTreeMap<PathBuf, Vec<PathBuf>> = BTreeMap::new();
    for path in chosen {
        for file in if path.is_dir() { images_under(path, MAX_SEARCH_DEPTH) } else { vec![path.clone()] } {
            folders.entry(parent_of(&file)).or_default().push(file);
        }
    }
    ensure!(
        !folders.is_empty(),
        "there are no images there; Caldera reads {}",
        RasterFormat::image_extensions().join(", ")
    );
    let mut names: Vec<String> = Vec::new();
    let mut edits = Vec::new();
    for (folder, files) in &folders {
        let textures = TextureFolder::new(folder, files);
        for set in textures.texture_sets() {
            let mut candidates = [set.name.clone(), name_of(folder).to_lowercase()].into_iter();
            let name = candidates.find(|name| !name.trim().is_empty()).unwrap_or("material".into());
            let is_free = |name: &String| listed.named(name).is_err() && !names.contains(name);
            let name = ShapeLabel::unique_name(String::from_iter(name.chars().take(60)).trim(), is_free);
            if let Some(material) = textures.material(name.clone(), &set)? {
                names.push(name);
                edits.push(Edit::ImportMaterial(material));
            }
        }
    }
    match folders.values().flatten().next() {
        Some(first) if edits.is_empty() => Err(Error::new(
            "this is not a colour image, and its folder has no colour image of the same texture set",
        )
        .in_file(first)),
        _ => Ok(edits),
    }
}
