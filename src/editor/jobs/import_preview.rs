//! A heightmap import that is being set up. Its files are read on a background thread, and the map is not touched.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::DVec2;

use crate::assets;
use crate::edit::ImportLand;
use crate::editor::Request;
use crate::editor::background::BackgroundJob;
use crate::editor::waker::Waker;
use crate::error::{Error, Result};
use crate::formats::ImportNote;
use crate::formats::heightmap::{Heightmap, HeightmapOptions, WeightRaster};
use crate::formats::raster::BandRequest;
use crate::formats::raster::raw::RawLayout;
use crate::lava::ShapeId;
use crate::progress::Progress;
use crate::script::{from_heightmap, heightmap_file, raster_file};
use crate::world::{Contents, Grid, Ground, MaterialKey, Materials, SampleStep};

#[derive(Clone, PartialEq)]
struct ImportReadRequest {
    decoding: HeightmapOptions,
    weight_files: Vec<PathBuf>,
}

struct ImportReadResult {
    request: ImportReadRequest,
    heightmap: Result<Arc<Heightmap>>,
    raw_layouts: Option<Vec<RawLayout>>,
    layers: Vec<Result<Vec<bool>>>,
}

pub(crate) struct WeightMap {
    pub file: PathBuf,
    /// The material of each channel that holds paint. It is `None` until the file has been read.
    pub layers: Option<Result<Vec<Option<MaterialKey>>>>,
}

/// What an import would do.
pub(crate) struct ImportSummary {
    /// The destination map's grid.
    pub grid: Grid,
    pub notes: Vec<ImportNote>,
}

pub(crate) struct ImportPreview {
    pub import: ImportLand,
    pub is_for_new_map: bool,
    /// A new map's sample step, overriding the one that suits the file.
    pub step: Option<SampleStep>,
    pub weight_maps: Vec<WeightMap>,
    /// The likely layouts, if the file is RAW.
    pub raw_layouts: Option<Vec<RawLayout>>,
    /// The names of the file's bands. They are kept if a later read fails.
    pub bands: Vec<String>,
    reader: BackgroundJob<(ImportReadRequest, Progress), ImportReadResult>,
    requested: Option<ImportReadRequest>,
    /// The progress of the read under way.
    read_progress: Option<Progress>,
    error: Option<Error>,
    file_length: u64,
}

impl ImportPreview {
    pub fn new(file: &Path, wake: Waker) -> Self {
        let import =
            ImportLand { file: file.to_string_lossy().into(), auto_paint: true, ..ImportLand::default() };
        let file_length = file.metadata().map_or(0, |metadata| metadata.len());
        let file = file.to_owned();
        let mut cached = None;
        let mut known_layers = HashMap::new();
        let reader =
            BackgroundJob::start(wake, move |(request, progress): (ImportReadRequest, Progress), channel| {
                if channel.is_superseded() {
                    return;
                }
                let heightmap = match cached.take().filter(|(decoding, _)| *decoding == request.decoding) {
                    Some((_, heightmap)) => Ok(heightmap),
                    None => heightmap_file::read(&file, &request.decoding, &progress).map(Arc::new),
                };
                cached = heightmap.clone().ok().map(|heightmap| (request.decoding.clone(), heightmap));
                let mut layers_in = |file: &PathBuf| {
                    let read = || {
                        heightmap_file::read_weights(
                            file,
                            BandRequest::Colour,
                            &request.decoding,
                            &Progress::default(),
                        )
                    };
                    let is_splat = stem_of(file).contains("splat");
                    known_layers
                        .entry((file.clone(), request.decoding.raw_size))
                        .or_insert_with(|| read().map(|raster| WeightRaster::layers_in(&raster, is_splat)))
                        .clone()
                };
                let layers = request.weight_files.iter().map(&mut layers_in).collect();
                channel.publish(ImportReadResult {
                    request,
                    heightmap,
                    raw_layouts: raster_file::raw_layouts(&file),
                    layers,
                });
            });
        Self {
            import,
            is_for_new_map: true,
            step: None,
            weight_maps: Vec::new(),
            raw_layouts: None,
            bands: Vec::new(),
            reader,
            requested: None,
            read_progress: None,
            error: None,
            file_length,
        }
    }

    /// The destination map's materials.
    pub fn materials(&self, open: &Contents) -> Arc<Materials> {
        if self.is_for_new_map { Arc::new(assets::built_in_materials()) } else { open.materials.clone() }
    }

    /// Reads the files again if the settings have changed, and collects any finished read.
    pub fn update(&mut self, open: &Contents) {
        let weight_files = self.weight_maps.iter().map(|map| map.file.clone()).collect();
        let request = ImportReadRequest { decoding: self.import.heightmap_options(), weight_files };
        if self.requested.replace(request.clone()).as_ref() != Some(&request) {
            let progress = Progress::default();
            if let Some(earlier) = self.read_progress.replace(progress.clone()) {
                earlier.cancel();
            }
            self.reader.submit((request.clone(), progress));
        }
        let Some(result) = self.reader.poll().filter(|result| result.request == request) else { return };
        self.read_progress = None;
        self.error = result.heightmap.as_ref().err().cloned();
        self.raw_layouts = result.raw_layouts;
        if let Ok(heightmap) = &result.heightmap {
            self.bands = heightmap.bands().into();
        }
        self.import.sources.heightmap = result.heightmap.ok();
        let materials = self.materials(open);
        for (map, layers) in self.weight_maps.iter_mut().zip(result.layers) {
            if !matches!(map.layers, Some(Ok(_))) {
                map.layers = Some(layers.map(|layers| guess_materials(&map.file, &layers, &materials)));
            }
        }
    }

    /// The fraction done of the read under way.
    pub fn progress(&self) -> Option<f32> {
        self.read_progress.as_ref().map(Progress::fraction)
    }

    pub fn heightmap(&self) -> Option<&Arc<Heightmap>> {
        self.import.sources.heightmap.as_ref()
    }

    /// The destination map's sample step.
    pub fn map_step(&self, open: &Contents) -> SampleStep {
        let suited =
            || self.step.or_else(|| from_heightmap::step_for(&self.import).ok()).unwrap_or(SampleStep::Metre);
        if self.is_for_new_map { suited() } else { open.grid().step }
    }

    /// Centres the heightmap on `position`, as far as the map allows.
    pub fn put_at(&mut self, position: DVec2, grid: Grid) {
        let Ok(scaled) = self.import.scaled_heightmap(grid.step.metres()) else { return };
        let (one, other) = (grid.south_west(), grid.north_east() - scaled.extent());
        self.import.at = (position - scaled.extent() / 2.0).clamp(one.min(other), one.max(other)).round();
    }

    /// Puts the heightmap's lowest point at the lowest ground under its corners and its centre.
    pub fn rest_on(&mut self, ground: Ground) {
        let Ok(scaled) = self.import.scaled_heightmap(ground.grid.step.metres()) else { return };
        let fractions = [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE, DVec2::splat(0.5)];
        let positions =
            fractions.map(|fraction| ground.grid.nearest_point(self.import.at + fraction * scaled.extent()));
        let lowest =
            positions.into_iter().filter_map(|position| ground.height(position).ok()).reduce(f64::min);
        self.import.level = Some(lowest.unwrap_or(0.0).round());
    }

    /// Sets a RAW file's sample count along one axis, and derives the other from the file's length.
    pub fn set_raw_side(&mut self, mut size: [u32; 2], axis: usize, samples: u32) {
        size[axis] = samples;
        let likeliest = self.raw_layouts.iter().flatten().next();
        let width =
            self.raw_depth_bytes().or(likeliest.map(|layout| layout.depth.bytes() as u64)).unwrap_or(2);
        if self.file_length.is_multiple_of(width * u64::from(samples)) {
            size[1 - axis] = (self.file_length / width / u64::from(samples)) as u32;
        }
        self.import.raw_size = Some(size.into());
    }

    /// The bytes per sample that the given RAW size implies.
    fn raw_depth_bytes(&self) -> Option<u64> {
        let samples = self.import.raw_size.map(|(columns, rows)| u64::from(columns) * u64::from(rows))?;
        [1, 2, 4].into_iter().find(|bytes| samples * bytes == self.file_length)
    }

    pub fn summary(&self, open: &Contents, ground: Ground) -> Result<ImportSummary> {
        let weight_error = self.weight_maps.iter().find_map(|map| map.layers.clone()?.err());
        if let Some(error) = self.error.clone().or(weight_error) {
            return Err(error);
        }
        if !self.is_for_new_map {
            return Ok(ImportSummary { grid: open.grid(), notes: self.import.notes(open, ground)? });
        }
        let step = self.map_step(open);
        let scaled = self.import.scaled_heightmap(step.metres())?;
        Ok(ImportSummary { grid: from_heightmap::grid_for(&scaled, step)?, notes: scaled.notes })
    }

    pub fn request(&self, open: &Contents, layer: ShapeId) -> Request {
        let materials = self.materials(open);
        let name = |key: &Option<MaterialKey>| {
            key.and_then(|key| materials.get(key)).map_or_else(String::new, |material| material.name.clone())
        };
        let paint = self.weight_maps.iter().filter_map(|map| {
            let layers = map.layers.as_ref()?.as_ref().ok()?;
            Some((map.file.to_string_lossy().into(), layers.iter().map(name).collect()))
        });
        let import = Box::new(ImportLand { paint: paint.collect(), ..self.import.clone() });
        if self.is_for_new_map {
            Request::NewFromHeightmap(import, self.map_step(open))
        } else {
            Request::ImportLand(import, layer)
        }
    }
}

impl Drop for ImportPreview {
    fn drop(&mut self) {
        if let Some(progress) = &self.read_progress {
            progress.cancel();
        }
    }
}

fn stem_of(file: &Path) -> String {
    file.file_stem().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// A mask gets the material in its file name. The channels of `splat0`, `splat1` and so on follow the list's order.
fn guess_materials(file: &Path, layers: &[bool], materials: &Materials) -> Vec<Option<MaterialKey>> {
    let stem = stem_of(file);
    let list = materials.list();
    if layers.len() == 1 {
        let named = list.iter().filter(|material| stem.contains(&material.name.to_lowercase()));
        return vec![Some(
            named
                .max_by_key(|material| material.name.len())
                .map_or(MaterialKey::ROCK, |material| material.key),
        )];
    }
    let number =
        stem.strip_prefix("splat").and_then(|rest| rest.chars().next()?.to_digit(10)).unwrap_or(0) as usize;
    let material =
        |(channel, &is_used): (usize, &bool)| is_used.then(|| list[(4 * number + channel) % list.len()].key);
    layers.iter().enumerate().map(material).collect()
}
