//! Benchmarks frames of the sample landscape, and measures their error against brute-force rendering.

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
/// The camera's movement per frame: 60 m/s at 60 frames a second.
const CAMERA_STEP: DVec3 = DVec3::new(0.6, 0.8, 0.0);
/// Each camera's name, eye and target. The first is close to the editor's initial view.
const CAMERAS: [(&str, DVec3, DVec3); 3] = [
    ("overview", DVec3::new(471.0, 195.0, 120.0), DVec3::new(512.0, 512.0, 2.0)),
    ("village", DVec3::new(505.0, 300.0, 22.0), DVec3::new(575.0, 385.0, 0.0)),
    ("whole map", DVec3::new(512.0, -350.0, 620.0), DVec3::new(512.0, 420.0, 0.0)),
];

/// Returns the mean absolute difference per channel, in steps of 1/255.
fn mean_difference(one: &RgbImage, other: &RgbImage) -> f64 {
    let sum: u64 = one.iter().zip(other.iter()).map(|(one, other)| u64::from(one.abs_diff(*other))).sum();
    sum as f64 / one.len() as f64
}

/// Returns the median frame time in milliseconds, the last frame, and the first frame's triangle count.
fn fly(rig: &mut BenchRig, name: &str, mut camera: Camera) -> Result<(f64, RgbImage, usize)> {
    let mut times = Vec::new();
    let triangles = rig.frame(camera)?.0.triangles;
    for _ in 0..FRAMES {
        camera.eye += CAMERA_STEP;
        times.push(rig.frame(camera)?.1);
    }
    rig.save_screenshot(name)?;
    Ok((median_value(times), rig.canvas.read_pixels()?, triangles))
}

pub(super) fn against_brute_force(screenshot_dir: Option<&Path>) -> Result<Vec<Measurement>> {
    let mut rig =
        BenchRig::with_document(SampleMap::Landscape.make(&Progress::default())?, SIZE, screenshot_dir)?;
    let mut measurements = Vec::new();
    for (name, eye, target) in CAMERAS {
        let camera = Camera::look_at(eye, target);
        rig.renderer.quality = Quality::Full;
        rig.renderer.brute_force = true;
        let (baseline, reference, all) = fly(&mut rig, &format!("{name}-brute-force"), camera)?;
        for (quality, label) in [(Quality::Full, "full"), (Quality::Fast, "fast")] {
            rig.renderer.quality = quality;
            rig.renderer.brute_force = false;
            let (milliseconds, frame, triangles) = fly(&mut rig, &format!("{name}-{label}"), camera)?;
            let difference = mean_difference(&frame, &reference);
            let adapter = rig.adapter_name();
            let note = format!("off by {difference:.2}/255; {triangles} of {all} triangles, on {adapter}");
            measurements.push(Measurement::new(
                format!("{quality:?}, {name}"),
                milliseconds,
                ("brute force", baseline),
                note,
            ));
        }
    }
    Ok(measurements)
}

pub(super) fn at_full_hd() -> Result<Vec<Measurement>> {
    let mut measurements = Vec::new();
    let rig = |size| BenchRig::with_document(SampleMap::Landscape.make(&Progress::default())?, size, None);
    let (small, large) = (&mut rig(SIZE)?, &mut rig(FULL_HD)?);
    for (name, eye, target) in CAMERAS {
        let camera = Camera::look_at(eye, target);
        let baseline = fly(small, name, camera)?.0;
        let milliseconds = fly(large, name, camera)?.0;
        let note = format!("on {}", large.adapter_name());
        measurements.push(Measurement::new(
            format!("1920×1080, {name}"),
            milliseconds,
            ("1280×720", baseline),
            note,
        ));
    }
    Ok(measurements)
}
