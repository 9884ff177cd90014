//! How long a frame of the sample arena takes, from fixed cameras.

use std::path::Path;

use glam::DVec3;

use super::rig::BenchRig;
use super::{Measurement, median_of_runs};
use crate::bake::{BakeSettings, BakedTerrain, MapSource};
use crate::edit::{Brush, Edit, Stroke};
use crate::error::Result;
use crate::progress::Progress;
use crate::render::{FrameStats, Quality};
use crate::script::Template;
use crate::view::{Camera, ResidentTiles};

/// Each name, eye and target.
const CAMERAS: [(&str, DVec3, DVec3); 2] = [
    ("far", DVec3::new(470.0, 195.0, 125.0), DVec3::new(512.0, 512.0, 7.0)),
    ("near", DVec3::new(545.0, 482.0, 12.0), DVec3::new(562.0, 515.0, 5.0)),
];

pub(super) fn baked(pictures: Option<&Path>) -> Result<Vec<Measurement>> {
    let mut studio = BenchRig::new(Template::Arena, pictures)?;
    let (source, settings) =
        (MapSource::of(&studio.document), BakeSettings::defaults_for(&studio.document.contents));
    let baked = BakedTerrain::default().rebaked(
        &studio.land.region.tiles(),
        source,
        &settings,
        &Progress::default(),
    )?;
    let measure = |(name, eye, target)| {
        let camera = Camera::look_at(eye, target);
        studio.baked = None;
        let (baseline, _) = studio.measure(&format!("{name}-live"), camera, true, 5)?;
        studio.baked = Some(baked.clone());
        let (milliseconds, drawn) = studio.measure(&format!("{name}-baked"), camera, true, 5)?;
        let [live, baked] = drawn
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

/// A frame in which one small dab has changed the land, against one in which all of the land is new.
pub(super) fn upload() -> Result<Vec<Measurement>> {
    let mut studio = BenchRig::new(Template::Arena, None)?;
    studio.renderer.quality = Quality::Draft;
    let (camera, whole) = (Camera::look_at(CAMERAS[1].1, CAMERAS[1].2), studio.land.clone());
    let mut bytes = [0; 2];
    let baseline = median_of_runs(5, || {
        studio.land = ResidentTiles::empty(whole.grid, whole.region);
        studio.frame(camera)?;
        studio.land = whole.clone();
        let (drawn, milliseconds) = studio.frame(camera)?;
        bytes[0] = drawn.uploaded_bytes;
        Ok(milliseconds)
    })?;
    let dab = Edit::Stroke(Stroke {
        seconds: Some(0.1),
        ..Stroke::new(Brush::Raise, 8.0, vec![CAMERAS[1].2.truncate()])
    });
    let milliseconds = median_of_runs(11, || {
        studio.land = whole.with_preview(dab.prepare(&studio.document)?.preview());
        let (drawn, milliseconds) = studio.frame(camera)?;
        bytes[1] = drawn.uploaded_bytes;
        Ok(milliseconds)
    })?;
    let note = format!("{} of {} KiB uploaded", bytes[1] / 1024, bytes[0] / 1024);
    Ok(vec![Measurement::new(
        "Draft, while sculpting",
        milliseconds,
        ("uploading the window", baseline),
        note,
    )])
}

pub(super) fn draft(pictures: Option<&Path>) -> Result<Vec<Measurement>> {
    let (mut studio, mut figures) = (BenchRig::new(Template::Arena, pictures)?, Vec::new());
    for (name, eye, target) in CAMERAS {
        let camera = Camera::look_at(eye, target);
        studio.renderer.quality = Quality::Full;
        let baseline = ("full quality", studio.measure(&format!("{name}-full"), camera, true, 3)?.0);
        studio.renderer.quality = Quality::Draft;
        let (moving, drawn) = studio.measure(&format!("{name}-draft"), camera, true, 21)?;
        figures.push(Measurement::new(
            format!("Draft, {name}, moving"),
            moving,
            baseline,
            format!("{} triangles", drawn.triangles),
        ));
        let mut sharpening = Vec::new();
        while let (FrameStats { is_full_quality: false, .. }, milliseconds) = studio.frame(camera)? {
            sharpening.push(milliseconds);
        }
        let note = format!(
            "sharpening took {} frames of at most {:.0} ms",
            sharpening.len(),
            sharpening.iter().copied().fold(0.0, f64::max)
        );
        let (still, _) = studio.measure(&format!("{name}-draft-still"), camera, false, 21)?;
        figures.push(Measurement::new(format!("Draft, {name}, still"), still, baseline, note));
    }
    Ok(figures)
}
