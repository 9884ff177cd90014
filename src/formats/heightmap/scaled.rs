//! A heightmap scaled to metres, which can be resampled at any spacing with Steffen's monotone cubic.

use std::array;

use glam::{DVec2, USizeVec2};

use super::Heightmap;
use crate::error::{Error, Result, ensure, within};
use crate::formats::ImportNote;
use crate::formats::note::{BYTE_ORDER, CELL, HEIGHTS, NO_DATA, VERTICAL_UNIT};
use crate::formats::raster::{HIGHEST_LAND, HeightScale, Unit, steffen};
use crate::world::{MAX_HEIGHT, TILE_METRES};

/// Settings that supply or override a file's scale and orientation.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct HeightmapScaling {
    pub cell_size: Option<f64>,
    /// The heights of the lowest and highest point if the file holds absolute heights, or else of black and white.
    pub heights: Option<(f64, f64)>,
    pub vertical_unit: Option<Unit>,
    /// Whether the first row is the southernmost.
    pub flip_y: bool,
    /// The height that the lowest point is moved to.
    pub base_height: Option<f64>,
}

pub(crate) struct ScaledHeightmap<'a> {
    source: &'a Heightmap,
    scale: HeightScale,
    flip_y: bool,
    pub cell_size: DVec2,
    /// The effective [`HeightmapScaling::heights`], whether given, read or assumed.
    pub heights: (f64, f64),
    pub notes: Vec<ImportNote>,
}

/// Formats a length with at most three decimals.
fn metres(value: f64) -> String {
    format!("{} m", (value * 1000.0).round() / 1000.0)
}

impl<'a> ScaledHeightmap<'a> {
    pub const CELL_SIZE_RANGE: std::ops::RangeInclusive<f64> = 0.01..=10_000.0;

    /// `step` is the cell size to assume if the file has none.
    pub fn new(source: &'a Heightmap, scaling: HeightmapScaling, step: f64) -> Result<Self> {
        if let Some(cell) = scaling.cell_size {
            within("cell", cell, Self::CELL_SIZE_RANGE)?;
        }
        let raster = &source.raster;
        let mut notes = source.raster.notes.clone();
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
        let native = source.native_scale(scaling.vertical_unit);
        let mut scale = match (native, scaling.heights) {
            (Some(native), Some((low, high))) => {
                let (lowest, highest) = source.range(native);
                let stretch = if highest > lowest { (high - low) / (highest - lowest) } else { 0.0 };
                HeightScale {
                    factor: native.factor * stretch,
                    offset: low + (native.offset - lowest) * stretch,
                }
            }
            (Some(native), None) => native,
            (None, Some(heights)) => between(heights),
            (None, None) => {
                // Assume the height range typical of hills of this width.
                let width = (cell * (raster.size - 1).as_dvec2()).max_element();
                let high = (width / 8.0).clamp(16.0, 2048.0).log2().round().exp2();
                let assumed =
                    format!("It has no height range, so black is assumed to be 0 m, and white {high} m");
                notes.push(ImportNote::with_option(HEIGHTS, assumed));
                between((0.0, high))
            }
        };
        let black_to_white = (scale.offset, scale.offset + scale.factor * raster.full_scale);
        let heights = scaling.heights.or(native.map(|native| source.range(native))).unwrap_or(black_to_white);
        if let Some(base_height) = scaling.base_height {
            scale.offset += base_height - source.range(scale).0;
        }
        if let Some(value_step) = source.quantisation_step {
            let step = metres((scale.factor * f64::from(value_step)).abs());
            let stepped = format!("It is an 8-bit source, so its heights come in steps of {step}");
            notes.push(ImportNote::with_option("--smooth", stepped));
        }
        let highest = source.range(scale).1;
        let is_as_read =
            scaling.heights.is_none() && scaling.vertical_unit.is_none() && scaling.base_height.is_none();
        if native.is_some() && is_as_read && highest > HIGHEST_LAND {
            let warning = format!("It rises to {highest:.0} m, which no land on Earth does");
            notes.push(ImportNote::with_option(VERTICAL_UNIT, warning));
        }
        let scaled = Self { source, scale, flip_y: scaling.flip_y, cell_size: cell, heights, notes };
        let (lowest, highest) = scaled.range();
        let too_high = |flag: fn(&str) -> String| {
            let mut message = format!(
                "its heights run from {lowest:.0} to {highest:.0} m, and a map holds ±{MAX_HEIGHT} m. Give it another \
                 height range{}",
                flag(HEIGHTS)
            );
            if native.is_some() {
                message += &format!(", or vertical unit{}", flag(VERTICAL_UNIT));
            }
            if source.assumed_order().is_some() {
                message += &format!(", or byte order{}", flag(BYTE_ORDER));
            }
            if let Some(value) = source.likely_no_data {
                message += &format!(", or take {value} for a void{}", flag(NO_DATA));
            }
            message
        };
        ensure!(
            scale.factor.is_finite()
                && lowest.abs() <= MAX_HEIGHT.into()
                && highest.abs() <= MAX_HEIGHT.into(),
            Error::with_flag_hints(too_high)
        );
        Ok(scaled)
    }

    pub fn samples(&self) -> USizeVec2 {
        self.source.raster.size
    }

    /// The distance in metres from the first sample to the last.
    pub fn extent(&self) -> DVec2 {
        self.cell_size * (self.samples() - 1).as_dvec2()
    }

    /// The number of map tiles needed to cover the heightmap.
    pub fn tiles(&self) -> DVec2 {
        (self.extent() / TILE_METRES - 1e-6).ceil().max(DVec2::ONE)
    }

    /// The lowest and highest point, in metres.
    pub fn range(&self) -> (f64, f64) {
        self.source.range(self.scale)
    }

    /// Converts a position in metres from the south-west corner to UV: 0 to 1 along the file's rows and down them.
    pub fn source_uv(&self, position: DVec2) -> DVec2 {
        let uv = position / self.extent();
        if self.flip_y { uv } else { uv.with_y(1.0 - uv.y) }
    }

    /// Samples the grid of `eastings` by `northings`, in metres from the south-west corner, clamping at the edges. Each
    /// height is averaged over `spacing`, so finer detail does not alias.
    pub fn resample(&self, eastings: &[f64], northings: &[f64], spacing: f64) -> Vec<f32> {
        let size = self.samples();
        let values = &self.source.raster.values;
        let columns = ResampleTaps::new(eastings, self.cell_size.x, size.x, spacing);
        let rows = ResampleTaps::new(northings, self.cell_size.y, size.y, spacing);
        let first = rows.positions.iter().map(|tap| tap.0.saturating_sub(1)).min().unwrap_or(0);
        let last = rows.positions.iter().map(|tap| (tap.0 + 2).min(size.y - 1)).max().unwrap_or(0);
        let mut narrowed = Vec::with_capacity((last + 1 - first) * eastings.len());
        for row in first..=last {
            let start = size.x * if self.flip_y { row } else { size.y - 1 - row };
            narrowed.extend((0..eastings.len()).map(|x| columns.mean(x, |column| values.at(start + column))));
        }
        let mut heights = Vec::with_capacity(eastings.len() * northings.len());
        for y in 0..northings.len() {
            let value = |x: usize| rows.mean(y, |row| narrowed[(row - first) * eastings.len() + x]);
            heights.extend((0..eastings.len()).map(|x| self.scale.to_metres(value(x)) as f32));
        }
        heights
    }
}

/// The source positions that are read along one axis.
struct ResampleTaps {
    /// A sample index and the fraction past it, for each of the `taps_per_output` taps of each output.
    positions: Vec<(usize, f32)>,
    taps_per_output: usize,
    samples: usize,
}

impl ResampleTaps {
    fn new(metres: &[f64], cell: f64, samples: usize, spacing: f64) -> Self {
        let stride = spacing / cell;
        let last = (samples - 1) as f64;
        let taps_per_output = (stride.round() as usize).clamp(1, samples);
        let around = |metres: &f64| {
            let middle = (metres / cell).clamp(0.0, last);
            let radius = (stride / 2.0).min(middle).min(last - middle);
            (0..taps_per_output).map(move |tap| {
                let at = middle + radius * ((2 * tap + 1) as f64 / taps_per_output as f64 - 1.0);
                if (at - at.round()).abs() < 1e-6 {
                    (at.round() as usize, 0.0)
                } else {
                    (at as usize, at.fract() as f32)
                }
            })
        };
        Self { positions: metres.iter().flat_map(around).collect(), taps_per_output, samples }
    }

    fn mean(&self, output: usize, value: impl Fn(usize) -> f32) -> f32 {
        let at = |&(sample, fraction): &(usize, f32)| {
            if fraction == 0.0 {
                return value(sample);
            }
            let taps = array::from_fn(|tap| (sample + tap).checked_sub(1).filter(|&at| at < self.samples));
            steffen(taps.map(|tap| tap.map(&value)), fraction)
        };
        match self.positions[output * self.taps_per_output..][..self.taps_per_output] {
            [ref only] => at(only),
            ref several => several.iter().map(at).sum::<f32>() / self.taps_per_output as f32,
        }
    }
}
