//! An import that is being set up. Its files are read on a thread, and the map is not touched.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::DVec2;

use crate::assets;
use crate::edit::ImportLand;
use crate::editor::background::BackgroundJob;
use crate::editor::{Request, Waker};
use crate::error::{Error, Result};
use crate::formats::ImportNote;
use crate::formats::heightmap::{Heightmap, HeightmapOptions, WeightRaster};
use crate::formats::raster::BandRequest;
use crate::formats::raster::raw::RawLayout;
use crate::progress::Progress;
use crate::script::{from_heightmap, heightmap_file, raster_file};
use crate::world::{Contents, Grid, Ground, MaterialKey, Materials, SampleStep};

#[derive(Clone, PartialEq)]
struct ImportReadRequest {
    decoding: HeightmapOptions,
    weight_files: Vec<PathBuf>,
}

struct ImportReadResult {
    order: ImportReadRequest,
    heightmap: Result<Arc<Heightmap>>,
    raw_layouts: Option<Vec<RawLayout>>,
    layers: Vec<Result<Vec<bool>>>,
}

pub(crate) struct WeightMap {
    pub file: PathBuf,
    /// The material of each channel that holds paint; nothing until the file is read.
    pub layers: Option<Result<Vec<Option<MaterialKey>>>>,
}

/// What an import would do.
pub(crate) struct ImportSummary {
    /// Of the map that it goes into.
    pub grid: Grid,
    pub notes: Vec<ImportNote>,
}

pub(crate) struct ImportPreview {
    pub import: ImportLand,
    pub is_for_new_map: bool,
    /// Of a new map, in place of the one that suits the file.
    pub step: Option<SampleStep>,
    pub weight_maps: Vec<WeightMap>,
    /// The likely ones, if it is a RAW file.
    pub raw_layouts: Option<Vec<RawLayout>>,
    /// The names of its bands, which outlast a reading that fails.
    pub bands: Vec<String>,
    reader: BackgroundJob<(ImportReadRequest, Progress), ImportReadResult>,
    asked: Option<ImportReadRequest>,
    /// Of the reading under way.
    monitor: Option<Progress>,
    problem: Option<Error>,
    file_length: u64,
}

impl ImportPreview {
    pub fn new(file: &Path, wake: Waker) -> Self {
        let import =
            ImportLand { file: file.to_string_lossy().into(), auto_paint: true, ..ImportLand::default() };
        let file_length = file.metadata().map_or(0, |about| about.len());
        let (file, mut held, mut known) = (file.to_owned(), None, HashMap::new());
        let reader =
            BackgroundJob::start(wake, move |(order, monitor): (ImportReadRequest, Progress), line| {
                if line.is_superseded() {
                    return;
                }
                let heightmap = match held.take().filter(|(decoding, _)| *decoding == order.decoding) {
                    Some((_, heightmap)) => Ok(heightmap),
                    None => heightmap_file::read(&file, &order.decoding, &monitor).map(Arc::new),
                };
                held = heightmap.clone().ok().map(|heightmap| (order.decoding.clone(), heightmap));
                let mut layers_in = |file: &PathBuf| {
                    let read = || {
                        heightmap_file::read_weights(
                            file,
                            BandRequest::Colour,
                            &order.decoding,
                            &Progress::default(),
                        )
                    };
                    let is_splat = stem_of(file).contains("splat");
                    known
                        .entry((file.clone(), order.decoding.raw_size))
                        .or_insert_with(|| read().map(|raster| WeightRaster::layers_in(&raster, is_splat)))
                        .clone()
                };
                let layers = order.weight_files.iter().map(&mut layers_in).collect();
                line.publish(ImportReadResult {
                    order,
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
            asked: None,
            monitor: None,
            problem: None,
            file_length,
        }
    }

    /// Those of the map that it goes into.
    pub fn materials(&self, open: &Contents) -> Arc<Materials> {
        if self.is_for_new_map { Arc::new(assets::built_in_materials()) } else { open.materials.clone() }
    }

    /// Reads the files again if the choices call for that, and takes in what has been read.
    pub fn update(&mut self, open: &Contents) {
        let weight_files = self.weight_maps.iter().map(|map| map.file.clone()).collect();
        let order = ImportReadRequest { decoding: self.import.heightmap_options(), weight_files };
        if self.asked.replace(order.clone()).as_ref() != Some(&order) {
            let monitor = Progress::default();
            self.monitor.replace(monitor.clone()).inspect(|earlier| earlier.cancel());
            self.reader.submit((order.clone(), monitor));
        }
        let Some(reading) = self.reader.poll().filter(|reading| reading.order == order) else { return };
        (self.monitor, self.problem) = (None, reading.heightmap.as_ref().err().cloned());
        self.raw_layouts = reading.raw_layouts;
        if let Ok(heightmap) = &reading.heightmap {
            self.bands = heightmap.bands().into();
        }
        self.import.sources.heightmap = reading.heightmap.ok();
        let materials = self.materials(open);
        for (map, layers) in self.weight_maps.iter_mut().zip(reading.layers) {
            if !matches!(map.layers, Some(Ok(_))) {
                map.layers = Some(layers.map(|layers| guess_materials(&map.file, &layers, &materials)));
            }
        }
    }

    /// The share that is done of the reading under way.
    pub fn progress(&self) -> Option<f32> {
        self.monitor.as_ref().map(Progress::fraction)
    }

    pub fn heightmap(&self) -> Option<&Arc<Heightmap>> {
        self.import.sources.heightmap.as_ref()
    }

    /// Of the map that it goes into.
    pub fn map_step(&self, open: &Contents) -> SampleStep {
        let suited =
            || self.step.or_else(|| from_heightmap::step_for(&self.import).ok()).unwrap_or(SampleStep::Metre);
        if self.is_for_new_map { suited() } else { open.grid().step }
    }

    /// Centres it on `place`, as far as the map allows.
    pub fn put_at(&mut self, place: DVec2, grid: Grid) {
        let Ok(relief) = self.import.scaled_heightmap(grid.step.metres()) else { return };
        let (one, other) = (grid.south_west(), grid.north_east() - relief.extent());
        self.import.at = (place - relief.extent() / 2.0).clamp(one.min(other), one.max(other)).round();
    }

    /// Puts its lowest point as low as the ground at its corners and its middle.
    pub fn rest_on(&mut self, ground: Ground) {
        let Ok(relief) = self.import.scaled_heightmap(ground.grid.step.metres()) else { return };
        let shares = [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE, DVec2::splat(0.5)];
        let places = shares.map(|share| ground.grid.nearest_point(self.import.at + share * relief.extent()));
        let lowest = places.into_iter().filter_map(|place| ground.height(place).ok()).reduce(f64::min);
        self.import.level = Some(lowest.unwrap_or(0.0).round());
    }

    /// Gives a RAW file this many samples along an axis, and along the other what its length then calls for.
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

    /// The bytes of a sample, at the size that is given.
    fn raw_depth_bytes(&self) -> Option<u64> {
        let samples = self.import.raw_size.map(|(columns, rows)| u64::from(columns) * u64::from(rows))?;
        [1, 2, 4].into_iter().find(|bytes| samples * bytes == self.file_length)
    }

    pub fn outcome(&self, open: &Contents, ground: Ground) -> Result<ImportSummary> {
        let unread = self.weight_maps.iter().find_map(|map| map.layers.clone()?.err());
        self.problem.clone().or(unread).map_or(Ok(()), Err)?;
        if !self.is_for_new_map {
            return Ok(ImportSummary { grid: open.grid(), notes: self.import.notes(open, ground)? });
        }
        let step = self.map_step(open);
        let relief = self.import.scaled_heightmap(step.metres())?;
        Ok(ImportSummary { grid: from_heightmap::grid_for(&relief, step)?, notes: relief.notes })
    }

    pub fn request(&self, open: &Contents) -> Request {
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
            Request::ImportLand(import)
        }
    }
}

impl Drop for ImportPreview {
    fn drop(&mut self) {
        self.monitor.iter().for_each(Progress::cancel);
    }
}

fn stem_of(file: &Path) -> String {
    file.file_stem().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// A mask is of the material in its name. The channels of `splat0`, `splat1` and so on follow the list.
fn guess_materials(file: &Path, layers: &[bool], materials: &Materials) -> Vec<Option<MaterialKey>> {
    let (stem, list) = (stem_of(file), materials.list());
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
