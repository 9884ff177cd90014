//! A heightmap with its size and heights in metres, to be read at any spacing.

use std::array;

use glam::{DVec2, USizeVec2};

use super::raster::Scale;
use super::raw::BYTE_ORDER;
use super::{Heightmap, Note};
use crate::error::{Result, ensure, within};
use crate::world::{MAX_HEIGHT, TILE_METRES};

/// The options that settle a note.
pub(super) const CELL: &str = "--cell M";
pub(super) const HEIGHTS: &str = "--heights LOW,HIGH";

/// What a file leaves open, or gets wrong.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Scaling {
    pub cell: Option<f64>,
    /// Of code 0 and of the largest possible code; or of 0 and 1, in floats.
    pub heights: Option<(f64, f64)>,
    /// The first row is south.
    pub flip_y: bool,
    /// Where its lowest point is moved to.
    pub level: Option<f64>,
}

pub(crate) struct Relief<'a> {
    source: &'a Heightmap,
    scale: Scale,
    flip_y: bool,
    pub cell: DVec2,
    /// As [`Scaling::heights`], whether given, read or assumed.
    pub heights: (f64, f64),
    pub notes: Vec<Note>,
}

/// To three decimals at most.
fn metres(value: f64) -> String {
    format!("{} m", (value * 1000.0).round() / 1000.0)
}

impl<'a> Relief<'a> {
    pub const CELL: std::ops::RangeInclusive<f64> = 0.01..=10_000.0;

    /// `step` is the cell of a file that has none.
    pub fn new(source: &'a Heightmap, scaling: Scaling, step: f64) -> Result<Self> {
        scaling.cell.map_or(Ok(()), |cell| within("cell", cell, Self::CELL))?;
        let (raster, mut notes) = (&source.raster, source.raster.notes.clone());
        let cell = scaling.cell.map(DVec2::splat).or(raster.cell).unwrap_or(DVec2::splat(step));
        notes.retain(|note| match note.option {
            Some(CELL) => scaling.cell.is_none(),
            Some(HEIGHTS) => scaling.heights.is_none(),
            _ => true,
        });
        if scaling.cell.or(raster.cell.map(|cell| cell.x)).is_none() {
            notes.push(Note::settled_by(CELL, format!("It has no cell size, so {step} m is assumed")));
        }
        let between = |(low, high): (f64, f64)| Scale { each: (high - low) / raster.full, zero: low };
        let mut scale = scaling.heights.map(between).or(raster.scale).unwrap_or_else(|| {
            // About the relief of hills of that width.
            let width = (cell * (raster.size - 1).as_dvec2()).max_element();
            let high = (width / 8.0).clamp(16.0, 2048.0).log2().round().exp2();
            let assumed =
                format!("It has no height range, so black is assumed to be 0 m, and white {high} m");
            notes.push(Note::settled_by(HEIGHTS, assumed));
            between((0.0, high))
        });
        let heights = (scale.zero, scale.zero + scale.each * raster.full);
        if let Some(level) = scaling.level {
            scale.zero += level - scale.of(source.least).min(scale.of(source.most));
        }
        if let Some(codes) = source.terrace {
            let step = metres((scale.each * f64::from(codes)).abs());
            let stepped = format!("It is an 8-bit source, so its heights come in steps of {step}");
            notes.push(Note::settled_by("--smooth", stepped));
        }
        let relief = Self { source, scale, flip_y: scaling.flip_y, cell, heights, notes };
        let (lowest, highest) = relief.range();
        let is_order_assumed = relief.notes.iter().any(|note| note.option == Some(BYTE_ORDER));
        let or_order =
            if is_order_assumed { format!(", or byte order ({BYTE_ORDER})") } else { String::new() };
        ensure!(
            scale.each.is_finite() && lowest.abs() <= MAX_HEIGHT.into() && highest.abs() <= MAX_HEIGHT.into(),
            "its heights run from {lowest:.0} to {highest:.0} m, and a map holds ±{MAX_HEIGHT} m. Give it another \
             height range ({HEIGHTS}){or_order}"
        );
        Ok(relief)
    }

    pub fn samples(&self) -> USizeVec2 {
        self.source.raster.size
    }

    /// From its first sample to its last.
    pub fn extent(&self) -> DVec2 {
        self.cell * (self.samples() - 1).as_dvec2()
    }

    /// How many of a map's it needs.
    pub fn tiles(&self) -> DVec2 {
        (self.extent() / TILE_METRES - 1e-6).ceil().max(DVec2::ONE)
    }

    /// Its lowest and highest point.
    pub fn range(&self) -> (f64, f64) {
        let (one, other) = (self.scale.of(self.source.least), self.scale.of(self.source.most));
        (one.min(other), one.max(other))
    }

    /// From 0 to 1 along the file's rows and down them, for a place in metres from the south-west corner.
    pub fn in_file(&self, place: DVec2) -> DVec2 {
        let share = place / self.extent();
        if self.flip_y { share } else { share.with_y(1.0 - share.y) }
    }

    /// The height where each of `eastings` meets each of `northings`, in metres from the south-west corner. Past
    /// its edge, the edge continues. Each is the mean over `spacing`, so detail finer than that does not alias.
    pub fn resample(&self, eastings: &[f64], northings: &[f64], spacing: f64) -> Vec<f32> {
        let (size, codes) = (self.samples(), &self.source.raster.codes);
        let columns = Taps::new(eastings, self.cell.x, size.x, spacing);
        let rows = Taps::new(northings, self.cell.y, size.y, spacing);
        let first = rows.places.iter().map(|place| place.0.saturating_sub(1)).min().unwrap_or(0);
        let last = rows.places.iter().map(|place| (place.0 + 2).min(size.y - 1)).max().unwrap_or(0);
        let mut narrowed = Vec::with_capacity((last + 1 - first) * eastings.len());
        for row in first..=last {
            let start = size.x * if self.flip_y { row } else { size.y - 1 - row };
            narrowed.extend((0..eastings.len()).map(|x| columns.mean(x, |column| codes.at(start + column))));
        }
        let mut heights = Vec::with_capacity(eastings.len() * northings.len());
        for y in 0..northings.len() {
            let code = |x: usize| rows.mean(y, |row| narrowed[(row - first) * eastings.len() + x]);
            heights.extend((0..eastings.len()).map(|x| self.scale.of(code(x)) as f32));
        }
        heights
    }
}

/// Where along one axis the source is read.
struct Taps {
    /// A sample and how far past it, `each` of them for each result.
    places: Vec<(usize, f32)>,
    each: usize,
    samples: usize,
}

impl Taps {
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
        Self { places: metres.iter().flat_map(around).collect(), each, samples }
    }

    fn mean(&self, result: usize, code: impl Fn(usize) -> f32) -> f32 {
        let at = |&(sample, past): &(usize, f32)| {
            if past == 0.0 {
                return code(sample);
            }
            let [before, from, to, after] =
                array::from_fn(|tap| code((sample + tap).saturating_sub(1).min(self.samples - 1)));
            let rise = to - from;
            let rise_before = if sample == 0 { rise } else { from - before };
            let rise_after = if sample + 2 == self.samples { rise } else { after - to };
            let (leaving, arriving) = (steffen_slope(rise_before, rise), steffen_slope(rise, rise_after));
            let (square, cube) = (3.0 * rise - 2.0 * leaving - arriving, leaving + arriving - 2.0 * rise);
            from + past * (leaving + past * (square + past * cube))
        };
        match self.places[result * self.each..][..self.each] {
            [ref only] => at(only),
            ref several => several.iter().map(at).sum::<f32>() / self.each as f32,
        }
    }
}

/// Steffen's slope for a cubic that never overshoots its samples, so a cliff gets no lip and a lake stays level.
fn steffen_slope(before: f32, after: f32) -> f32 {
    (before.signum() + after.signum()) * before.abs().min(after.abs()).min((before + after).abs() / 4.0)
}
