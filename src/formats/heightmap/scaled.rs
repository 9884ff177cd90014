//! A heightmap with its size and heights in metres, to be read at any spacing.

use std::array;

use glam::{DVec2, USizeVec2};

use super::Heightmap;
use crate::error::{Error, Result, ensure, within};
use crate::formats::ImportNote;
use crate::formats::note::{BYTE_ORDER, CELL, HEIGHTS, NO_DATA, VERTICAL_UNIT};
use crate::formats::raster::{HIGHEST_LAND, HeightScale, Unit, steffen};
use crate::world::{MAX_HEIGHT, TILE_METRES};

/// What a file leaves open, or gets wrong.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct HeightmapScaling {
    pub cell_size: Option<f64>,
    /// Of its lowest and highest point, if it has its own heights; else of black and white.
    pub heights: Option<(f64, f64)>,
    pub vertical_unit: Option<Unit>,
    /// The first row is south.
    pub flip_y: bool,
    /// Where its lowest point is moved to.
    pub base_height: Option<f64>,
}

pub(crate) struct ScaledHeightmap<'a> {
    source: &'a Heightmap,
    scale: HeightScale,
    flip_y: bool,
    pub cell_size: DVec2,
    /// As [`Scaling::heights`], whether given, read or assumed.
    pub heights: (f64, f64),
    pub notes: Vec<ImportNote>,
}

/// To three decimals at most.
fn metres(value: f64) -> String {
    format!("{} m", (value * 1000.0).round() / 1000.0)
}

impl<'a> ScaledHeightmap<'a> {
    pub const CELL_SIZE_RANGE: std::ops::RangeInclusive<f64> = 0.01..=10_000.0;

    /// `step` is the cell of a file that has none.
    pub fn new(source: &'a Heightmap, scaling: HeightmapScaling, step: f64) -> Result<Self> {
        scaling.cell_size.map_or(Ok(()), |cell| within("cell", cell, Self::CELL_SIZE_RANGE))?;
        let (raster, mut notes) = (&source.raster, source.raster.notes.clone());
        let known_cell = scaling.cell_size.map(DVec2::splat).or(raster.cell_size());
        let cell = known_cell.unwrap_or(DVec2::splat(step));
        notes.retain(|note| match note.option {
            Some(CELL) => scaling.cell_size.is_none(),
            Some(HEIGHTS | VERTICAL_UNIT) => scaling.heights.is_none() && scaling.vertical_unit.is_none(),
            _ => true,
        });
        if known_cell.is_none() {
            notes.push(ImportNote::with_option(CELL, format!("It has no cell size, so {step} m is assumed")));
        }
        let between =
            |(low, high): (f64, f64)| HeightScale { factor: (high - low) / raster.full_scale, offset: low };
        let own = source.native_scale(scaling.vertical_unit);
        let mut scale = match (own, scaling.heights) {
            (Some(own), Some((low, high))) => {
                let (lowest, highest) = source.range(own);
                let stretch = if highest > lowest { (high - low) / (highest - lowest) } else { 0.0 };
                HeightScale { factor: own.factor * stretch, offset: low + (own.offset - lowest) * stretch }
            }
            (Some(own), None) => own,
            (None, Some(heights)) => between(heights),
            (None, None) => {
                // About the relief of hills of that width.
                let width = (cell * (raster.size - 1).as_dvec2()).max_element();
                let high = (width / 8.0).clamp(16.0, 2048.0).log2().round().exp2();
                let assumed =
                    format!("It has no height range, so black is assumed to be 0 m, and white {high} m");
                notes.push(ImportNote::with_option(HEIGHTS, assumed));
                between((0.0, high))
            }
        };
        let black_to_white = (scale.offset, scale.offset + scale.factor * raster.full_scale);
        let heights = scaling.heights.or(own.map(|own| source.range(own))).unwrap_or(black_to_white);
        if let Some(level) = scaling.base_height {
            scale.offset += level - source.range(scale).0;
        }
        if let Some(codes) = source.quantisation_step {
            let step = metres((scale.factor * f64::from(codes)).abs());
            let stepped = format!("It is an 8-bit source, so its heights come in steps of {step}");
            notes.push(ImportNote::with_option("--smooth", stepped));
        }
        let highest = source.range(scale).1;
        let is_as_read =
            scaling.heights.is_none() && scaling.vertical_unit.is_none() && scaling.base_height.is_none();
        if own.is_some() && is_as_read && highest > HIGHEST_LAND {
            let doubt = format!("It rises to {highest:.0} m, which no land on Earth does");
            notes.push(ImportNote::with_option(VERTICAL_UNIT, doubt));
        }
        let relief = Self { source, scale, flip_y: scaling.flip_y, cell_size: cell, heights, notes };
        let (lowest, highest) = relief.range();
        let too_high = |flag: fn(&str) -> String| {
            let mut message = format!(
                "its heights run from {lowest:.0} to {highest:.0} m, and a map holds ±{MAX_HEIGHT} m. Give it another \
                 height range{}",
                flag(HEIGHTS)
            );
            if own.is_some() {
                message += &format!(", or vertical unit{}", flag(VERTICAL_UNIT));
            }
            if source.assumed_order().is_some() {
                message += &format!(", or byte order{}", flag(BYTE_ORDER));
            }
            if let Some(code) = source.likely_no_data {
                message += &format!(", or take {code} for a void{}", flag(NO_DATA));
            }
            message
        };
        ensure!(
            scale.factor.is_finite()
                && lowest.abs() <= MAX_HEIGHT.into()
                && highest.abs() <= MAX_HEIGHT.into(),
            Error::naming_flags(too_high)
        );
        Ok(relief)
    }

    pub fn samples(&self) -> USizeVec2 {
        self.source.raster.size
    }

    /// From its first sample to its last.
    pub fn extent(&self) -> DVec2 {
        self.cell_size * (self.samples() - 1).as_dvec2()
    }

    /// How many of a map's it needs.
    pub fn tiles(&self) -> DVec2 {
        (self.extent() / TILE_METRES - 1e-6).ceil().max(DVec2::ONE)
    }

    /// Its lowest and highest point.
    pub fn range(&self) -> (f64, f64) {
        self.source.range(self.scale)
    }

    /// From 0 to 1 along the file's rows and down them, for a place in metres from the south-west corner.
    pub fn source_uv(&self, place: DVec2) -> DVec2 {
        let share = place / self.extent();
        if self.flip_y { share } else { share.with_y(1.0 - share.y) }
    }

    /// The height where each of `eastings` meets each of `northings`, in metres from the south-west corner. Past
    /// its edge, the edge continues. Each is the mean over `spacing`, so detail finer than that does not alias.
    pub fn resample(&self, eastings: &[f64], northings: &[f64], spacing: f64) -> Vec<f32> {
        let (size, codes) = (self.samples(), &self.source.raster.values);
        let columns = ResampleTaps::new(eastings, self.cell_size.x, size.x, spacing);
        let rows = ResampleTaps::new(northings, self.cell_size.y, size.y, spacing);
        let first = rows.positions.iter().map(|place| place.0.saturating_sub(1)).min().unwrap_or(0);
        let last = rows.positions.iter().map(|place| (place.0 + 2).min(size.y - 1)).max().unwrap_or(0);
        let mut narrowed = Vec::with_capacity((last + 1 - first) * eastings.len());
        for row in first..=last {
            let start = size.x * if self.flip_y { row } else { size.y - 1 - row };
            narrowed.extend((0..eastings.len()).map(|x| columns.mean(x, |column| codes.at(start + column))));
        }
        let mut heights = Vec::with_capacity(eastings.len() * northings.len());
        for y in 0..northings.len() {
            let code = |x: usize| rows.mean(y, |row| narrowed[(row - first) * eastings.len() + x]);
            heights.extend((0..eastings.len()).map(|x| self.scale.to_metres(code(x)) as f32));
        }
        heights
    }
}

/// Where along one axis the source is read.
struct ResampleTaps {
    /// A sample and how far past it, `each` of them for each result.
    positions: Vec<(usize, f32)>,
    taps_per_output: usize,
    samples: usize,
}

impl ResampleTaps {
    fn new(metres: &[f64], cell: f64, samples: usize, spacing: f64) -> Self {
        let (stride, last) = (spacing / cell, (samples - 1) as f64);
        let each = (stride.round() as usize).clamp(1, samples);
        let around = |metres: &f64| {
            let middle = (metres / cell).clamp(0.0, last);
            let reach = (stride / 2.0).min(middle).min(last - middle);
            (0..each).map(move |tap| {
                let at = middle + reach * ((2 * tap + 1) as f64 / each as f64 - 1.0);
                if (at - at.round()).abs() < 1e-6 {
                    (at.round() as usize, 0.0)
                } else {
                    (at as usize, at.fract() as f32)
                }
            })
        };
        Self { positions: metres.iter().flat_map(around).collect(), taps_per_output: each, samples }
    }

    fn mean(&self, result: usize, code: impl Fn(usize) -> f32) -> f32 {
        let at = |&(sample, past): &(usize, f32)| {
            if past == 0.0 {
                return code(sample);
            }
            let taps = array::from_fn(|tap| (sample + tap).checked_sub(1).filter(|&at| at < self.samples));
            steffen(taps.map(|tap| tap.map(&code)), past)
        };
        match self.positions[result * self.taps_per_output..][..self.taps_per_output] {
            [ref only] => at(only),
            ref several => several.iter().map(at).sum::<f32>() / self.taps_per_output as f32,
        }
    }
}
