//! What files that are dropped on the window are taken for.

use std::path::{Path, PathBuf};

use image::ImageFormat;

use crate::formats::heightmap::mosaic;
use crate::formats::raster::RasterFormat;
use crate::formats::texture_set::TextureRole;
use crate::script::{image_file, look_file, model_file, raster_file};

#[derive(Debug, PartialEq)]
pub(crate) enum DroppedFiles {
    Models(Vec<PathBuf>),
    Materials(Vec<PathBuf>),
    Ramp(PathBuf),
    Heightmap { file: PathBuf, weight_maps: Vec<PathBuf> },
}

/// The files of one drop may come in several frames, and a set must be imported only once.
#[derive(Default)]
pub(super) struct DropCollector {
    paths: Vec<PathBuf>,
    last: f64,
}

impl DropCollector {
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
    paths.retain(|path| raster_file::detect_format(path).is_some());
    paths.sort();
    paths.dedup_by_key(|path| {
        mosaic::parse_tile_name(&name_of(path)).map_or_else(|| name_of(path), |(set, _)| set)
    });
    paths
}

/// A file that is no picture; else a lone picture, or the one that is named as heights among masks.
fn heightmap(rasters: &[PathBuf]) -> Option<usize> {
    let is_texture =
        |path: &PathBuf| !matches!(image_file::role_of(path), None | Some(TextureRole::Height(_)));
    let is_only_for_textures = |path| {
        matches!(
            raster_file::detect_format(path),
            Some(RasterFormat::Image(ImageFormat::Jpeg | ImageFormat::Tga))
        )
    };
    rasters.iter().position(|path| !image_file::is_image(path)).or_else(|| match rasters {
        [lone] if !is_only_for_textures(lone) => Some(0),
        _ if rasters.iter().any(is_texture) => None,
        _ => rasters.iter().position(|path| name_of(path).starts_with("height")),
    })
}

/// While the lava's look is being tuned, a lone image is a strip of colours.
pub(crate) fn sort(mut paths: Vec<PathBuf>, is_tuning_look: bool) -> DroppedFiles {
    if paths.iter().any(|path| model_file::is_model(path)) {
        // What is dropped with a model is its buffers and textures.
        paths.retain(|path| model_file::is_model(path));
        return DroppedFiles::Models(paths);
    }
    let is_ramp = |path: &Path| {
        look_file::RAMP_EXTENSIONS.iter().any(|own| name_of(path).ends_with(&format!(".{own}")))
    };
    if let [lone] = &paths[..]
        && (is_ramp(lone) || (is_tuning_look && image_file::is_image(lone)))
    {
        return DroppedFiles::Ramp(lone.clone());
    }
    let mut rasters = rasters(paths.clone());
    if let Some(index) = heightmap(&rasters) {
        return DroppedFiles::Heightmap { file: rasters.remove(index), weight_maps: rasters };
    }
    let (images, others): (Vec<_>, Vec<_>) =
        paths.into_iter().partition(|path| path.is_dir() || image_file::is_image(path));
    // A downloaded set has other files among its images. Alone, one may be a grid such as GTOPO30's `.dem`, and
    // else the import says how to convert it.
    let grid = others.iter().find(|path| !RasterFormat::is_sidecar(&name_of(path))).or(others.first());
    match grid.filter(|_| images.is_empty()) {
        Some(file) => DroppedFiles::Heightmap { file: file.clone(), weight_maps: Vec::new() },
        None => DroppedFiles::Materials(images),
    }
}
