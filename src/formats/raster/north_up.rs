//! Reorients a mirrored or rotated grid so that its first row is north and its first column is west.

use std::array;

use glam::{BVec2, DMat2, DVec2, USizeVec2, Vec2Swizzles};
use rayon::prelude::*;

use super::samples::try_zeroed;
use super::{Raster, SampleBuffer, check_size};
use crate::error::Result;
use crate::formats::ImportNote;

/// A grid whose far edge is off by fewer cells than this is not worth resampling.
const NEGLIGIBLE_DRIFT: f64 = 0.25;

/// Steffen's monotone cubic, at `fraction` of the way from the second of four samples to the third. It never
/// overshoots, so a cliff gets no lip and a lake stays level.
pub(in crate::formats) fn steffen([before, from, to, after]: [Option<f32>; 4], fraction: f32) -> f32 {
    let slope = |before: f32, after: f32| {
        (before.signum() + after.signum()) * before.abs().min(after.abs()).min((before + after).abs() / 4.0)
    };
    let from = from.unwrap_or(f32::NAN);
    let to = to.unwrap_or(from);
    let delta = to - from;
    let leaving = slope(before.map_or(delta, |before| from - before), delta);
    let arriving = slope(delta, after.map_or(delta, |after| after - to));
    let (square, cube) = (3.0 * delta - 2.0 * leaving - arriving, leaving + arriving - 2.0 * delta);
    from + fraction * (leaving + fraction * (square + fraction * cube))
}

impl Raster {
    /// Swaps rows and columns if asked, and then reverses the result's columns, its rows, or both.
    pub(super) fn reorient(&mut self, swaps: bool, reverses: BVec2) {
        if !swaps && !reverses.any() {
            return;
        }
        let old = self.size;
        let channels = self.channels();
        let size = if swaps { old.yx() } else { old };
        let pixels = (0..size.y).flat_map(|y| (0..size.x).map(move |x| USizeVec2::new(x, y)));
        let indices = pixels.flat_map(|pixel| {
            let pixel = USizeVec2::select(reverses, size - 1 - pixel, pixel);
            let USizeVec2 { x, y } = if swaps { pixel.yx() } else { pixel };
            (0..channels).map(move |channel| (y * old.x + x) * channels + channel)
        });
        self.values = self.values.collect_same_type(indices.map(|index| self.values.at(index)));
        self.size = size;
    }

    /// Applies a TIFF or EXIF orientation code, as an image viewer would.
    pub(super) fn apply_orientation(&mut self, code: u32) {
        let reverses = BVec2::new(matches!(code, 2 | 3 | 6 | 7), matches!(code, 3 | 4 | 7 | 8));
        self.reorient(matches!(code, 5..=8), reverses);
    }

    /// Mirrors and quarter turns are exact. Any other rotation is resampled, which leaves voids in the corners.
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
                "Its grid is rotated by {degrees:.1}°. It was resampled with north up, and the corners filled"
            )));
        }
        self.axes = Some(DMat2::from_diagonal(cell * DVec2::new(1.0, -1.0)));
        Ok(())
    }

    fn resample_rotated(&mut self, axes: DMat2, cell: f64) -> Result<()> {
        let last = (self.size - 1).as_dvec2();
        let channels = self.channels();
        let extent = axes.x_axis.abs() * last.x + axes.y_axis.abs() * last.y;
        let size = ((extent / cell).round() + 1.0).as_usizevec2();
        check_size(size, channels * size_of::<f32>())?;
        let to_file = axes.inverse() * DMat2::from_diagonal(DVec2::new(cell, -cell));
        let mut values = try_zeroed::<f32>(size.element_product() * channels)?;
        values.par_chunks_mut(size.x * channels).enumerate().for_each(|(y, row)| {
            for (index, value) in row.iter_mut().enumerate() {
                let from_middle =
                    USizeVec2::new(index / channels, y).as_dvec2() - (size - 1).as_dvec2() / 2.0;
                let at = last / 2.0 + to_file * from_middle;
                let inside = at.clamp(DVec2::ZERO, last);
                *value = if inside.abs_diff_eq(at, 0.5) {
                    self.sample_cubic(inside, index % channels)
                } else {
                    f32::NAN
                };
            }
        });
        self.size = size;
        self.values = SampleBuffer::F32(values);
        Ok(())
    }

    fn sample_cubic(&self, at: DVec2, channel: usize) -> f32 {
        let first = at.as_usizevec2();
        let fraction = at.fract().as_vec2();
        let channels = self.channels();
        let taps = |axis: usize| -> [Option<usize>; 4] {
            array::from_fn(|tap| (first[axis] + tap).checked_sub(1).filter(|&at| at < self.size[axis]))
        };
        let value = |x: usize, y: usize| self.values.at((y * self.size.x + x) * channels + channel);
        let row = |y: usize| steffen(taps(0).map(|x| x.map(|x| value(x, y))), fraction.x);
        steffen(taps(1).map(|y| y.map(row)), fraction.y)
    }
}
