//! What files that are dropped on the window are taken for.

use std::path::{Path, PathBuf};

use crate::formats::heightmap::{Kind, mosaic};
use crate::formats::texture_set::{self, Role};
use crate::script::{image_file, model_file};

#[derive(Debug, PartialEq)]
pub(super) enum Dropped {
    Models(Vec<PathBuf>),
    Materials(Vec<PathBuf>),
    Heightmap { file: PathBuf, weight_maps: Vec<PathBuf> },
}

/// The files of one drop may come in several frames, and a set must be imported only once.
#[derive(Default)]
pub(super) struct Gathering {
    paths: Vec<PathBuf>,
    last: f64,
}

impl Gathering {
    pub fn take(&mut self, ctx: &egui::Context) -> Option<Vec<PathBuf>> {
        const SECONDS: f64 = 0.15;
        for file in ctx.input(|input| input.raw.dropped_files.clone()) {
            self.paths.push(file.path().to_owned());
            self.last = ctx.time();
        }
        if !self.paths.is_empty() && ctx.time() - self.last < SECONDS {
            ctx.request_repaint();
            return None;
        }
        Some(std::mem::take(&mut self.paths)).filter(|paths| !paths.is_empty())
    }
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// One file of each tiled set, since that stands for the rest.
pub(super) fn rasters(mut paths: Vec<PathBuf>) -> Vec<PathBuf> {
    paths.retain(|path| Kind::of(&name_of(path)).is_some());
    paths.sort();
    paths.dedup_by_key(|path| {
        mosaic::place_in_set(&name_of(path)).map_or_else(|| name_of(path), |(set, _)| set)
    });
    paths
}

fn role(path: &Path) -> Option<Role> {
    texture_set::recognise(&path.file_stem().unwrap_or_default().to_string_lossy()).role
}

/// A file that is no picture; else a lone picture, or the one that is named as heights among masks.
fn heightmap(rasters: &[PathBuf]) -> Option<usize> {
    let is_texture = |path: &PathBuf| !matches!(role(path), None | Some(Role::Height));
    rasters.iter().position(|path| !image_file::is_image(path)).or_else(|| match rasters {
        [lone] if Kind::EXTENSIONS.iter().any(|extension| name_of(lone).ends_with(extension)) => Some(0),
        _ if rasters.iter().any(is_texture) => None,
        _ => rasters.iter().position(|path| name_of(path).starts_with("height")),
    })
}

pub(super) fn sort(mut paths: Vec<PathBuf>) -> Dropped {
    if paths.iter().any(|path| model_file::is_model(path)) {
        // What is dropped with a model is its buffers and textures.
        paths.retain(|path| model_file::is_model(path));
        return Dropped::Models(paths);
    }
    let mut rasters = rasters(paths.clone());
    if let Some(index) = heightmap(&rasters) {
        return Dropped::Heightmap { file: rasters.remove(index), weight_maps: rasters };
    }
    let (images, others): (Vec<_>, Vec<_>) =
        paths.into_iter().partition(|path| path.is_dir() || image_file::is_image(path));
    // A downloaded set has other files among its images. Alone, one is refused by name.
    Dropped::Materials(if images.is_empty() { others } else { images })
}
