//! Detects and removes the quantisation steps (terraces) of an 8-bit source.
//!
//! Quantisation is treated as noise. A low-pass filter (a tent filter with Tukey's twicing) is tried at five widths,
//! narrowest first, and each result is blended in only where it still agrees with the source values. Plains are
//! therefore smoothed widely, and steep or rough hills hardly at all.

use glam::USizeVec2;
use rayon::prelude::*;

use crate::error::Result;
use crate::formats::raster::{Raster, SampleBuffer};
use crate::progress::Progress;

/// The half widths of the tent filters, in samples.
const WIDTHS: [usize; 5] = [2, 5, 9, 17, 33];
/// The minimum half width over which the misfit is averaged.
const MIN_MISFIT_RADIUS: usize = 9;
/// Rounding has a variance of 1/12 of a step squared, and the narrowest filter removes about this much of it.
const REMOVED_NOISE: f32 = 0.04;
/// Where the narrowest filter removes more variance than this, it is removing real detail.
const DETAIL_THRESHOLD: f32 = 0.1;
/// A wider filter gets half weight where it leaves the quantisation intervals by this mean square, in steps.
const MISFIT_THRESHOLD: f32 = 2e-4;

/// The difference in raw value between adjacent levels, if the raster has at most 256 levels.
pub(super) fn quantisation_step(raster: &Raster) -> Option<f32> {
    let source = || raster.values.iter().filter(|value| !value.is_nan());
    if matches!(raster.values, SampleBuffer::U8(_)) || raster.full_scale == 255.0 {
        return Some(1.0);
    }
    // Eight bits saved as sixteen.
    let first = source().next()?;
    let is_16_bit = raster.full_scale == 65_535.0 && source().any(|value| value != first);
    [257.0, 256.0].into_iter().find(|step| is_16_bit && source().all(|value| value % step == 0.0))
}

/// How a line is extended past its ends.
#[derive(Clone, Copy)]
enum EdgeMode {
    /// Reflected through the end point, so that a slope continues.
    Extrapolate,
    Mirror,
}

/// A tent filter, as the second difference of a second running sum.
fn blur_line(line: &mut [f32], width: usize, edge: EdgeMode) {
    let last = line.len() - 1;
    let width = width.min(line.len());
    let beyond = |end: f32, mirrored: f32| match edge {
        EdgeMode::Extrapolate => 2.0 * end - mirrored,
        EdgeMode::Mirror => mirrored,
    };
    let before = (1..width).rev().map(|back| beyond(line[0], line[back]));
    let after = (1..width).map(|on| beyond(line[last], line[last - on]));
    let mut sums = Vec::with_capacity(line.len() + 2 * width);
    sums.extend([0.0; 2].into_iter().chain(before).map(f64::from));
    sums.extend(line.iter().copied().map(f64::from));
    sums.extend(after.map(f64::from));
    let (mut once, mut twice) = (0.0, 0.0);
    for sum in &mut sums {
        once += *sum;
        twice += once;
        *sum = twice;
    }
    let weight = ((width * width) as f64).recip();
    for (((value, before), here), after) in
        line.iter_mut().zip(&sums).zip(&sums[width..]).zip(&sums[2 * width..])
    {
        *value = ((after - 2.0 * here + before) * weight) as f32;
    }
}

/// Replaces each value with the maximum within `radius`. The distance covered doubles with each pass.
fn dilate_line(line: &mut [f32], radius: usize) {
    let (mut done, mut old) = (0, line.to_vec());
    while done < radius.min(line.len() - 1) {
        let step = (done + 1).min(radius - done).min(line.len());
        old.copy_from_slice(line);
        line.iter_mut().zip(&old[step..]).for_each(|(value, after)| *value = value.max(*after));
        line[step..].iter_mut().zip(&old).for_each(|(value, before)| *value = value.max(*before));
        done += step;
    }
}

/// Filters the rows, and then the columns.
fn separably(values: &mut [f32], size: USizeVec2, filter: impl Fn(&mut [f32]) + Sync) {
    const COLUMNS_AT_ONCE: usize = 64;
    values.par_chunks_mut(size.x).for_each(&filter);
    for first in (0..size.x).step_by(COLUMNS_AT_ONCE) {
        let mut columns = vec![vec![0.0; size.y]; COLUMNS_AT_ONCE.min(size.x - first)];
        for (y, row) in values.chunks(size.x).enumerate() {
            columns.iter_mut().zip(&row[first..]).for_each(|(column, &value)| column[y] = value);
        }
        columns.par_iter_mut().for_each(|column| filter(column));
        values.par_chunks_mut(size.x).enumerate().for_each(|(y, row)| {
            row[first..].iter_mut().zip(&columns).for_each(|(value, column)| *value = column[y]);
        });
    }
}

/// Tukey's twicing: the residual of a blur is blurred and added back, so that summits keep their height. The result is
/// clamped to the nearby heights, or ringing would dig a moat around a hill on a plain.
fn low_pass(heights: &[f32], size: USizeVec2, width: usize, filtered: &mut [f32], scratch: &mut [f32]) {
    let blur =
        |values: &mut [f32]| separably(values, size, |line| blur_line(line, width, EdgeMode::Extrapolate));
    filtered.copy_from_slice(heights);
    blur(filtered);
    scratch
        .iter_mut()
        .zip(heights)
        .zip(&*filtered)
        .for_each(|((residual, height), low)| *residual = height - low);
    blur(scratch);
    filtered.iter_mut().zip(&*scratch).for_each(|(low, residual)| *low += residual);
    // Dilating the negated heights gives the local minimum.
    for sign in [1.0, -1.0] {
        scratch.iter_mut().zip(heights).for_each(|(bound, height)| *bound = sign * height);
        separably(scratch, size, |line| dilate_line(line, width / 2));
        filtered.iter_mut().zip(&*scratch).for_each(|(low, &bound)| *low = sign * bound.min(sign * *low));
    }
}

/// Falls from 1 to 0 as `value` passes `half`.
fn rolloff(value: f32, half: f32, order: i32) -> f32 {
    1.0 / (1.0 + (value / half).powi(order))
}

/// Smooths the steps away, keeping every sample within the interval that rounds to its source value.
pub(super) fn smooth(raster: &mut Raster, step: f32, progress: &Progress) -> Result<()> {
    let size = raster.size;
    let source = &raster.values;
    let mut heights = Vec::from_iter(source.iter());
    let (mut filtered, mut misfits) = (heights.clone(), heights.clone());
    for (pass, width) in WIDTHS.into_iter().enumerate() {
        progress.report(pass as f32 / WIDTHS.len() as f32)?;
        low_pass(&heights, size, width, &mut filtered, &mut misfits);
        progress.check_cancelled()?;
        let allowed = if pass == 0 { 0.0 } else { 0.5 };
        for ((misfit, low), value) in misfits.iter_mut().zip(&filtered).zip(source.iter()) {
            *misfit = ((low - value).abs() / step - allowed).max(0.0).powi(2);
        }
        separably(&mut misfits, size, |line| blur_line(line, width.max(MIN_MISFIT_RADIUS), EdgeMode::Mirror));
        for (((height, low), &misfit), value) in
            heights.iter_mut().zip(&filtered).zip(&misfits).zip(source.iter())
        {
            let gain = if pass == 0 {
                let wiener = REMOVED_NOISE / misfit.max(REMOVED_NOISE);
                wiener * rolloff(misfit, DETAIL_THRESHOLD, 4) * rolloff((low - value) / step, 0.5, 4)
            } else {
                rolloff(misfit, MISFIT_THRESHOLD, 2)
            };
            *height = (*height + gain * (low - *height)).clamp(value - step / 2.0, value + step / 2.0);
        }
    }
    raster.values = SampleBuffer::F32(heights);
    Ok(())
}
