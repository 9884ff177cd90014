//! Putting a mirrored or turned grid with its first row in the north, and its first column in the west.

use std::array;

use glam::{BVec2, DMat2, DVec2, USizeVec2, Vec2Swizzles};
use rayon::prelude::*;

use super::samples::try_zeroed;
use super::{Raster, SampleBuffer, check_size};
use crate::error::Result;
use crate::formats::ImportNote;

/// A grid whose far edge is off by fewer cells than this is not worth resampling.
const NEGLIGIBLE_DRIFT: f64 = 0.25;

/// Steffen's monotone cubic, `past` the second of four samples. It never overshoots, so a cliff gets no lip and a
/// lake stays level.
pub(in crate::formats) fn steffen([before, from, to, after]: [Option<f32>; 4], past: f32) -> f32 {
    let slope = |before: f32, after: f32| {
        (before.signum() + after.signum()) * before.abs().min(after.abs()).min((before + after).abs() / 4.0)
    };
    let from = from.unwrap_or(f32::NAN);
    let to = to.unwrap_or(from);
    let rise = to - from;
    let leaving = slope(before.map_or(rise, |before| from - before), rise);
    let arriving = slope(rise, after.map_or(rise, |after| after - to));
    let (square, cube) = (3.0 * rise - 2.0 * leaving - arriving, leaving + arriving - 2.0 * rise);
    from + past * (leaving + past * (square + past * cube))
}

impl Raster {
    /// Swaps rows and columns if asked, and then reverses the result's columns, its rows, or both.
    pub(super) fn reorient(&mut self, swaps: bool, reverses: BVec2) {
        if !swaps && !reverses.any() {
            return;
        }
        let (old, channels) = (self.size, self.channels());
        let size = if swaps { old.yx() } else { old };
        let places = (0..size.y).flat_map(|y| (0..size.x).map(move |x| USizeVec2::new(x, y)));
        let indices = places.flat_map(|place| {
            let place = USizeVec2::select(reverses, size - 1 - place, place);
            let USizeVec2 { x, y } = if swaps { place.yx() } else { place };
            (0..channels).map(move |channel| (y * old.x + x) * channels + channel)
        });
        (self.size, self.values) =
            (size, self.values.collect_same_type(indices.map(|index| self.values.at(index))));
    }

    /// By TIFF's and EXIF's code, as a picture is shown.
    pub(super) fn apply_orientation(&mut self, code: u32) {
        let reverses = BVec2::new(matches!(code, 2 | 3 | 6 | 7), matches!(code, 3 | 4 | 7 | 8));
        self.reorient(matches!(code, 5..=8), reverses);
    }

    /// Mirrors and quarter turns are exact. Any other turn is resampled, and leaves voids in the corners.
    pub(in crate::formats) fn put_north_up(&mut self) -> Result<()> {
        let (Some(axes), Some(cell)) = (self.axes, self.cell_size()) else { return Ok(()) };
        let swaps = axes.x_axis.y.abs() > axes.x_axis.x.abs();
        let (across, down) = if swaps { (axes.y_axis, axes.x_axis) } else { (axes.x_axis, axes.y_axis) };
        let (mut cell, size) = if swaps { (cell.yx(), self.size.yx()) } else { (cell, self.size) };
        let drift = DVec2::new(across.y, down.x).abs() * size.as_dvec2() / cell.yx();
        if drift.max_element() < NEGLIGIBLE_DRIFT {
            self.reorient(swaps, BVec2::new(across.x < 0.0, down.y > 0.0));
        } else {
            cell = DVec2::splat(cell.min_element());
            self.resample_rotated(axes, cell.x)?;
            let degrees = libm::atan2(axes.x_axis.y, axes.x_axis.x).to_degrees().abs();
            self.notes.push(ImportNote::new(format!(
                "Its grid is turned by {degrees:.1}°. It was resampled with north up, and the corners filled"
            )));
        }
        self.axes = Some(DMat2::from_diagonal(cell * DVec2::new(1.0, -1.0)));
        Ok(())
    }

    fn resample_rotated(&mut self, axes: DMat2, cell: f64) -> Result<()> {
        let (last, channels) = ((self.size - 1).as_dvec2(), self.channels());
        let extent = axes.x_axis.abs() * last.x + axes.y_axis.abs() * last.y;
        let size = ((extent / cell).round() + 1.0).as_usizevec2();
        check_size(size, channels * size_of::<f32>())?;
        let to_file = axes.inverse() * DMat2::from_diagonal(DVec2::new(cell, -cell));
        let mut codes = try_zeroed::<f32>(size.element_product() * channels)?;
        codes.par_chunks_mut(size.x * channels).enumerate().for_each(|(y, row)| {
            for (index, code) in row.iter_mut().enumerate() {
                let from_middle =
                    USizeVec2::new(index / channels, y).as_dvec2() - (size - 1).as_dvec2() / 2.0;
                let at = last / 2.0 + to_file * from_middle;
                let inside = at.clamp(DVec2::ZERO, last);
                *code = if inside.abs_diff_eq(at, 0.5) {
                    self.sample_cubic(inside, index % channels)
                } else {
                    f32::NAN
                };
            }
        });
        (self.size, self.values) = (size, SampleBuffer::F32(codes));
        Ok(())
    }

    fn sample_cubic(&self, at: DVec2, channel: usize) -> f32 {
        let (first, past, channels) = (at.as_usizevec2(), at.fract().as_vec2(), self.channels());
        let taps = |axis: usize| -> [Option<usize>; 4] {
            array::from_fn(|tap| (first[axis] + tap).checked_sub(1).filter(|&at| at < self.size[axis]))
        };
        let code = |x: usize, y: usize| self.values.at((y * self.size.x + x) * channels + channel);
        let row = |y: usize| steffen(taps(0).map(|x| x.map(|x| code(x, y))), past.x);
        steffen(taps(1).map(|y| y.map(row)), past.y)
    }
}
