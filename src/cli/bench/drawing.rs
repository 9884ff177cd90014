//! Benchmarks frames of the sample arena, from fixed cameras.

use std::path::Path;

use glam::DVec3;

use super::rig::BenchRig;
use super::{Measurement, median_of_runs};
use crate::bake::{BakeSettings, BakedTerrain};
use crate::edit::{Brush, Edit, Stroke};
use crate::error::Result;
use crate::progress::Progress;
use crate::render::{FrameStats, Quality};
use crate::script::Template;
use crate::store::MapSource;
use crate::view::{Camera, ResidentTiles};

/// Each camera's name, eye and target.
const CAMERAS: [(&str, DVec3, DVec3); 2] = [
    ("far", DVec3::new(470.0, 195.0, 125.0), DVec3::new(512.0, 512.0, 7.0)),
    ("near", DVec3::new(545.0, 482.0, 12.0), DVec3::new(562.0, 515.0, 5.0)),
];

pub(super) fn baked(screenshot_dir: Option<&Path>) -> Result<Vec<Measurement>> {
    let mut rig = BenchRig::new(Template::Arena, screenshot_dir)?;
    let source = MapSource::of(&rig.document);
    let settings = BakeSettings::defaults_for(&rig.document.contents);
    let baked = BakedTerrain::default().rebaked(
        &rig.terrain.region.tiles(),
        source,
        &settings,
        &Progress::default(),
    )?;
    let measure = |(name, eye, target)| {
        let camera = Camera::look_at(eye, target);
        rig.baked = None;
        let (baseline, _) = rig.measure(&format!("{name}-live"), camera, true, 5)?;
        rig.baked = Some(baked.clone());
        let (milliseconds, stats) = rig.measure(&format!("{name}-baked"), camera, true, 5)?;
        let [live, baked] = stats
            .live_and_baked
            .unwrap_or_default()
            .map(|work| format!("{} triangles in {} draws", work.triangles, work.draw_calls));
        Ok(Measurement::new(
            format!("Baked, {name}"),
            milliseconds,
            ("live", baseline),
            format!("{baked}, against {live}"),
        ))
    };
    CAMERAS.into_iter().map(measure).collect()
}

/// Compares a frame after one small dab with a frame that uploads all of the terrain.
pub(super) fn upload() -> Result<Vec<Measurement>> {
    let mut rig = BenchRig::new(Template::Arena, None)?;
    rig.renderer.quality = Quality::Draft;
    let camera = Camera::look_at(CAMERAS[1].1, CAMERAS[1].2);
    let whole = rig.terrain.clone();
    let mut bytes = [0; 2];
    let baseline = median_of_runs(5, || {
        rig.terrain = ResidentTiles::empty(whole.grid, whole.region);
        rig.frame(camera)?;
        rig.terrain = whole.clone();
        let (stats, milliseconds) = rig.frame(camera)?;
        bytes[0] = stats.uploaded_bytes;
        Ok(milliseconds)
    })?;
    let dab = Edit::Stroke(Stroke {
        seconds: Some(0.1),
        ..Stroke::new(Brush::Raise, 8.0, vec![CAMERAS[1].2.truncate()])
    });
    let milliseconds = median_of_runs(11, || {
        rig.terrain = whole.with_preview(dab.prepare(&rig.document)?.preview());
        let (stats, milliseconds) = rig.frame(camera)?;
        bytes[1] = stats.uploaded_bytes;
        Ok(milliseconds)
    })?;
    let note = format!("{} of {} KiB uploaded", bytes[1] / 1024, bytes[0] / 1024);
    Ok(vec![Measurement::new(
        "Draft, while sculpting",
        milliseconds,
        ("uploading the active region", baseline),
        note,
    )])
}

pub(super) fn draft(screenshot_dir: Option<&Path>) -> Result<Vec<Measurement>> {
    let mut rig = BenchRig::new(Template::Arena, screenshot_dir)?;
    let mut measurements = Vec::new();
    for (name, eye, target) in CAMERAS {
        let camera = Camera::look_at(eye, target);
        rig.renderer.quality = Quality::Full;
        let baseline = ("full quality", rig.measure(&format!("{name}-full"), camera, true, 3)?.0);
        rig.renderer.quality = Quality::Draft;
        let mut frame = 0.0;
        let mut triangles = 0;
        let moving = median_of_runs(21, || {
            frame += 1.0;
            let eye = eye + DVec3::X * 4.0 * f64::sin(frame / 4.0);
            let (stats, milliseconds) = rig.frame(Camera { eye, ..camera })?;
            triangles = stats.triangles;
            Ok(milliseconds)
        })?;
        rig.save_screenshot(&format!("{name}-draft"))?;
        let note = format!("{triangles} triangles");
        measurements.push(Measurement::new(format!("Draft, {name}, moving"), moving, baseline, note));
        let playing = median_of_runs(21, || {
            frame += 1.0;
            Ok(rig.draw(camera, |scene| scene.arena_seconds = frame / 10.0)?.1)
        })?;
        let note = "the arena closes in".into();
        measurements.push(Measurement::new(format!("Draft, {name}, playing"), playing, baseline, note));
        let mut refinement = Vec::new();
        while let (FrameStats { is_full_quality: false, .. }, milliseconds) = rig.frame(camera)? {
            refinement.push(milliseconds);
        }
        let note = format!(
            "refinement took {} frames of at most {:.0} ms",
            refinement.len(),
            refinement.iter().copied().fold(0.0, f64::max)
        );
        let (still, _) = rig.measure(&format!("{name}-draft-still"), camera, false, 21)?;
        measurements.push(Measurement::new(format!("Draft, {name}, still"), still, baseline, note));
    }
    Ok(measurements)
}
