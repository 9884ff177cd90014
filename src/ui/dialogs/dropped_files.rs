//! Classifies the files that are dropped on the window.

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

/// Collects one drop's files, which may arrive over several frames, so that a set is imported only once.
#[derive(Default)]
pub(super) struct DropCollector {
    paths: Vec<PathBuf>,
    last: f64,
}

impl DropCollector {
    pub fn take(&mut self, ctx: &egui::Context) -> Option<Vec<PathBuf>> {
        const COLLECT_SECONDS: f64 = 0.15;
        for file in ctx.input(|input| input.raw.dropped_files.clone()) {
            self.paths.push(file.path().to_owned());
            self.last = ctx.time();
        }
        if !self.paths.is_empty() && ctx.time() - self.last < COLLECT_SECONDS {
            ctx.request_repaint();
            return None;
        }
        if self.paths.is_empty() { None } else { Some(std::mem::take(&mut self.paths)) }
    }
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Keeps the raster files, and only one of each tiled set, since importing one imports the rest.
pub(super) fn rasters(mut paths: Vec<PathBuf>) -> Vec<PathBuf> {
    paths.retain(|path| raster_file::detect_format(path).is_some());
    paths.sort();
    paths.dedup_by_key(|path| {
        mosaic::parse_tile_name(&name_of(path)).map_or_else(|| name_of(path), |(set, _)| set)
    });
    paths
}

/// Finds the heightmap: a raster that is not an image, or else a lone image, or one named "height…" among masks.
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

/// Classifies a drop. While the lava's look is being edited, a lone image is taken as a colour ramp.
pub(crate) fn classify(mut paths: Vec<PathBuf>, is_tuning_look: bool) -> DroppedFiles {
    if paths.iter().any(|path| model_file::is_model(path)) {
        // The other files dropped with a model are its buffers and textures.
        paths.retain(|path| model_file::is_model(path));
        return DroppedFiles::Models(paths);
    }
    let is_ramp = |path: &Path| {
        look_file::RAMP_EXTENSIONS.iter().any(|extension| name_of(path).ends_with(&format!(".{extension}")))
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
    // A downloaded texture set has other files among its images. Without images, such a file may be an elevation
    // grid such as GTOPO30's `.dem`; if it is not, the import dialog says how to convert it.
    let grid = others.iter().find(|path| !RasterFormat::is_sidecar(&name_of(path))).or(others.first());
    match grid {
        Some(file) if images.is_empty() => {
            DroppedFiles::Heightmap { file: file.clone(), weight_maps: Vec::new() }
        }
        _ => DroppedFiles::Materials(images),
    }
}
