//! The steps of an 8-bit source, and taking them out.
//!
//! Rounding is treated as noise. A low-pass filter is tried at five widths, the narrowest first, and each is taken
//! only where it still agrees with the codes. So a plain is smoothed widely, and a steep or rough hill hardly at all.

use glam::USizeVec2;
use rayon::prelude::*;

use crate::error::Result;
use crate::formats::raster::{Raster, SampleBuffer};
use crate::progress::Progress;

/// The half widths of the tent filters, in samples.
const WIDTHS: [usize; 5] = [2, 5, 9, 17, 33];
/// The least half width over which agreement is judged.
const MIN_MISFIT_RADIUS: usize = 9;
/// Rounding has a variance of 1/12 of a step squared, and the narrowest filter removes about this much of it.
const REMOVED_NOISE: f32 = 0.04;
/// Where that filter removes more than this, it removes the land's own detail.
const DETAIL_THRESHOLD: f32 = 0.1;
/// A wider filter is taken by half where it leaves the codes' intervals by this mean square, in steps.
const MISFIT_THRESHOLD: f32 = 2e-4;

/// The codes from one level to the next, if there are 256 levels or fewer.
pub(super) fn quantisation_step(raster: &Raster) -> Option<f32> {
    let codes = || raster.values.iter().filter(|code| !code.is_nan());
    if matches!(raster.values, SampleBuffer::U8(_)) || raster.full_scale == 255.0 {
        return Some(1.0);
    }
    // Eight bits saved as sixteen.
    let first = codes().next()?;
    let is_of_words = raster.full_scale == 65_535.0 && codes().any(|code| code != first);
    [257.0, 256.0].into_iter().find(|step| is_of_words && codes().all(|code| code % step == 0.0))
}

/// How a line goes on past its ends.
#[derive(Clone, Copy)]
enum EdgeMode {
    /// Turned about its end, so that a slope stays a slope.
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

/// Gives each value the greatest within `reach`, which doubles with each pass.
fn dilate_line(line: &mut [f32], reach: usize) {
    let (mut done, mut old) = (0, line.to_vec());
    while done < reach.min(line.len() - 1) {
        let step = (done + 1).min(reach - done).min(line.len());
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

/// Tukey's twicing: what a blur removed is blurred and given back, so that a summit keeps its height. The result is
/// kept within the heights nearby, or a hill on a plain would get a moat.
fn low_pass(heights: &[f32], size: USizeVec2, width: usize, filtered: &mut [f32], spare: &mut [f32]) {
    let blur =
        |values: &mut [f32]| separably(values, size, |line| blur_line(line, width, EdgeMode::Extrapolate));
    filtered.copy_from_slice(heights);
    blur(filtered);
    spare.iter_mut().zip(heights).zip(&*filtered).for_each(|((rest, height), low)| *rest = height - low);
    blur(spare);
    filtered.iter_mut().zip(&*spare).for_each(|(low, rest)| *low += rest);
    // The least height is the greatest of the land upside down.
    for sign in [1.0, -1.0] {
        spare.iter_mut().zip(heights).for_each(|(bound, height)| *bound = sign * height);
        separably(spare, size, |line| dilate_line(line, width / 2));
        filtered.iter_mut().zip(&*spare).for_each(|(low, &bound)| *low = sign * bound.min(sign * *low));
    }
}

/// Falls from 1 to 0 as `value` passes `half`.
fn rolloff(value: f32, half: f32, order: i32) -> f32 {
    1.0 / (1.0 + (value / half).powi(order))
}

/// No sample leaves the interval that rounds to its code.
pub(super) fn smooth(raster: &mut Raster, step: f32, monitor: &Progress) -> Result<()> {
    let (size, codes) = (raster.size, &raster.values);
    let mut heights = Vec::from_iter(codes.iter());
    let (mut filtered, mut misfits) = (heights.clone(), heights.clone());
    for (done, width) in WIDTHS.into_iter().enumerate() {
        monitor.report(done as f32 / WIDTHS.len() as f32)?;
        low_pass(&heights, size, width, &mut filtered, &mut misfits);
        monitor.check_cancelled()?;
        let allowed = if done == 0 { 0.0 } else { 0.5 };
        for ((misfit, low), code) in misfits.iter_mut().zip(&filtered).zip(codes.iter()) {
            *misfit = ((low - code).abs() / step - allowed).max(0.0).powi(2);
        }
        separably(&mut misfits, size, |line| blur_line(line, width.max(MIN_MISFIT_RADIUS), EdgeMode::Mirror));
        for (((height, low), &misfit), code) in
            heights.iter_mut().zip(&filtered).zip(&misfits).zip(codes.iter())
        {
            let gain = if done == 0 {
                let wiener = REMOVED_NOISE / misfit.max(REMOVED_NOISE);
                wiener * rolloff(misfit, DETAIL_THRESHOLD, 4) * rolloff((low - code) / step, 0.5, 4)
            } else {
                rolloff(misfit, MISFIT_THRESHOLD, 2)
            };
            *height = (*height + gain * (low - *height)).clamp(code - step / 2.0, code + step / 2.0);
        }
    }
    raster.values = SampleBuffer::F32(heights);
    Ok(())
}
