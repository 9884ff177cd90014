//! How long a full frame of the sample landscape takes, and how true it is.

use std::path::Path;

use glam::{DVec3, UVec2};
use image::RgbImage;

use super::rig::{BenchRig, SIZE};
use super::{Measurement, median_value};
use crate::error::Result;
use crate::progress::Progress;
use crate::render::Quality;
use crate::script::SampleMap;
use crate::view::Camera;

const FULL_HD: UVec2 = UVec2::new(1920, 1080);
const FRAMES: usize = 5;
/// From one frame to the next: flying at 60 m/s and 60 frames a second.
const CAMERA_STEP: DVec3 = DVec3::new(0.6, 0.8, 0.0);
/// Each name, eye and target. The first is close to the view that the editor starts with.
const CAMERAS: [(&str, DVec3, DVec3); 3] = [
    ("overview", DVec3::new(471.0, 195.0, 120.0), DVec3::new(512.0, 512.0, 2.0)),
    ("village", DVec3::new(505.0, 300.0, 22.0), DVec3::new(575.0, 385.0, 0.0)),
    ("whole map", DVec3::new(512.0, -350.0, 620.0), DVec3::new(512.0, 420.0, 0.0)),
];

/// Of each channel, in steps of 1/255.
fn mean_difference(one: &RgbImage, other: &RgbImage) -> f64 {
    let sum: u64 = one.iter().zip(other.iter()).map(|(one, other)| u64::from(one.abs_diff(*other))).sum();
    sum as f64 / one.len() as f64
}

/// The median milliseconds, the last picture, and its triangles.
fn fly(studio: &mut BenchRig, name: &str, mut camera: Camera) -> Result<(f64, RgbImage, usize)> {
    let (mut times, triangles) = (Vec::new(), studio.frame(camera)?.0.triangles);
    for _ in 0..FRAMES {
        camera.eye += CAMERA_STEP;
        times.push(studio.frame(camera)?.1);
    }
    studio.save_screenshot(name)?;
    Ok((median_value(times), studio.canvas.read_pixels()?, triangles))
}

pub(super) fn against_brute_force(pictures: Option<&Path>) -> Result<Vec<Measurement>> {
    let mut studio =
        BenchRig::with_document(SampleMap::Landscape.make(&Progress::default())?, SIZE, pictures)?;
    let mut figures = Vec::new();
    for (name, eye, target) in CAMERAS {
        let camera = Camera::look_at(eye, target);
        (studio.renderer.quality, studio.renderer.brute_force) = (Quality::Full, true);
        let (baseline, truth, all) = fly(&mut studio, &format!("{name}-brute-force"), camera)?;
        for (quality, word) in [(Quality::Full, "full"), (Quality::Fast, "fast")] {
            (studio.renderer.quality, studio.renderer.brute_force) = (quality, false);
            let (milliseconds, picture, triangles) = fly(&mut studio, &format!("{name}-{word}"), camera)?;
            let (difference, adapter) = (mean_difference(&picture, &truth), studio.adapter_name());
            let note = format!("off by {difference:.2}/255; {triangles} of {all} triangles, on {adapter}");
            figures.push(Measurement::new(
                format!("{quality:?}, {name}"),
                milliseconds,
                ("brute force", baseline),
                note,
            ));
        }
    }
    Ok(figures)
}

pub(super) fn at_full_hd() -> Result<Vec<Measurement>> {
    let mut figures = Vec::new();
    let studio = |size| BenchRig::with_document(SampleMap::Landscape.make(&Progress::default())?, size, None);
    let (small, large) = (&mut studio(SIZE)?, &mut studio(FULL_HD)?);
    for (name, eye, target) in CAMERAS {
        let camera = Camera::look_at(eye, target);
        let (baseline, milliseconds) = (fly(small, name, camera)?.0, fly(large, name, camera)?.0);
        let note = format!("on {}", large.adapter_name());
        figures.push(Measurement::new(
            format!("1920×1080, {name}"),
            milliseconds,
            ("1280×720", baseline),
            note,
        ));
    }
    Ok(figures)
}
