//! Reads a ramp from an image of a gradient strip that runs left to right or top to bottom.

use glam::{DVec3, Vec3};
use image::imageops::{self, FilterType};
use image::{DynamicImage, Rgb32FImage};

use super::ramp_fit::{GradientSample, fit_ramp};
use crate::error::{Result, ensure};
use crate::lava::Ramp;

/// A longer strip is averaged down to this.
const MAX_SAMPLES: u32 = 1024;

/// The mean of the middle half of the rows, which leaves out a frame or labels and evens out dither.
fn profile(image: &Rgb32FImage) -> Vec<Vec3> {
    let rows = image.height() / 4..image.height() - image.height() / 4;
    let mean = |x| rows.clone().map(|y| Vec3::from(image[(x, y)].0)).sum::<Vec3>() / rows.len() as f32;
    (0..image.width()).map(mean).collect()
}

/// The mean distance of the middle half of the rows from their `profile`.
fn misfit(image: &Rgb32FImage, profile: &[Vec3]) -> f32 {
    let rows = image.height() / 4..image.height() - image.height() / 4;
    let row =
        |y| (0..).zip(profile).map(|(x, &mean)| Vec3::from(image[(x, y)].0).distance(mean)).sum::<f32>();
    rows.clone().map(row).sum::<f32>() / (rows.len() * profile.len()) as f32
}

fn ramp_of(colours: &[Vec3]) -> Result<Ramp> {
    let last = (colours.len() - 1).max(1) as f64;
    let sample =
        |(index, &colour): (usize, &Vec3)| GradientSample::new(index as f64 / last, DVec3::from(colour));
    fit_ramp(&Vec::from_iter(colours.iter().enumerate().map(sample)))
}

pub(crate) fn read(image: &DynamicImage) -> Result<Ramp> {
    const MAX_MISFIT: f32 = 0.04;
    let (width, height) = (image.width().min(MAX_SAMPLES), image.height().min(MAX_SAMPLES));
    let across = image.resize_exact(width, height, FilterType::Triangle).into_rgb32f();
    // Rotated so that the top is on the left.
    let down = imageops::rotate270(&across);
    let fit = |image: &Rgb32FImage| {
        let profile = profile(image);
        (misfit(image, &profile), profile)
    };
    let (along_rows, along_columns) = (fit(&across), fit(&down));
    let is_vertical = match (width, height) {
        _ if width >= 4 * height => false,
        _ if height >= 4 * width => true,
        (_, 1) => false,
        (1, _) => true,
        _ => along_columns.0 < along_rows.0,
    };
    let (misfit, colours) = if is_vertical { along_columns } else { along_rows };
    ensure!(
        misfit <= MAX_MISFIT,
        "it is not a strip of colours: they change both along it and across it. Crop it to one ramp"
    );
    ramp_of(&colours).or_else(|_| {
        // A noisy strip would need a stop for each pixel.
        let chunk_size = colours.len().div_ceil(Ramp::MAX_STOPS);
        ramp_of(&Vec::from_iter(
            colours.chunks(chunk_size).map(|few| few.iter().sum::<Vec3>() / few.len() as f32),
        ))
    })
}
