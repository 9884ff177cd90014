//! Benchmarks drawing a forest, scattering it, and sculpting under it.

use std::path::Path;

use glam::{DVec2, DVec3};

use super::generators::{square_outline, time_edit};
use super::rig::BenchRig;
use super::strokes::square_grid;
use super::{Measurement, interleaved_medians, median_of_runs, timed};
use crate::edit::{Brush, Edit, Scatter, Stroke};
use crate::error::Result;
use crate::progress::Progress;
use crate::render::Quality;
use crate::script::Template;
use crate::view::Camera;

/// This spacing gives a little over 50,000 trees on a square kilometre.
const SPACING: f32 = 3.4;
/// Each camera's name, eye and target.
const CAMERAS: [(&str, DVec3, DVec3); 2] = [
    ("high", DVec3::new(512.0, 60.0, 190.0), DVec3::new(512.0, 470.0, 0.0)),
    ("low", DVec3::new(512.0, 60.0, 75.0), DVec3::new(512.0, 400.0, 0.0)),
];

fn scatter_edit(side: f64) -> Edit {
    let mix = ["tree", "pine", "birch"].map(|name| (name.to_owned(), 1.0)).into();
    Edit::Scatter(Scatter {
        mix,
        outline: square_outline(0.0, side),
        spacing: SPACING,
        scale: (0.8, 1.2),
        turn: (0.0, 360.0),
        ..Scatter::default()
    })
}

/// The same hills, with the forest and without.
fn forest_and_bare_rigs(screenshot_dir: Option<&Path>) -> Result<[BenchRig<'_>; 2]> {
    let mut wooded = BenchRig::new(Template::Hills, screenshot_dir)?;
    wooded.apply(&scatter_edit(1024.0))?;
    Ok([wooded, BenchRig::new(Template::Hills, screenshot_dir)?])
}

/// Returns the median for each rig. `measure` is also given the number of the turn.
fn measure_interleaved(
    rigs: &mut [BenchRig; 2],
    turns: usize,
    mut measure: impl FnMut(&mut BenchRig, u32) -> Result<f64>,
) -> Result<(f64, f64)> {
    let mut calls = 0..;
    let medians = interleaved_medians(turns, |is_bare| {
        measure(&mut rigs[usize::from(is_bare)], calls.next().unwrap_or(0) / 2)
    });
    medians.map(Into::into)
}

pub(super) fn forest(screenshot_dir: Option<&Path>) -> Result<Vec<Measurement>> {
    let mut rigs = forest_and_bare_rigs(screenshot_dir)?;
    let mut measurements = Vec::new();
    for (name, eye, target) in CAMERAS {
        for (quality, turns) in [(Quality::Full, 5), (Quality::Draft, 15)] {
            let mut drawn = 0;
            let (milliseconds, bare) = measure_interleaved(&mut rigs, turns, |rig, turn| {
                rig.renderer.quality = quality;
                let (frame, milliseconds) =
                    rig.draw(Camera::look_at(eye + DVec3::X * 0.01 * f64::from(turn), target), |_| {})?;
                drawn = drawn.max(frame.props);
                Ok(milliseconds)
            })?;
            rigs[0].save_screenshot(&format!("forest-{name}-{quality:?}").to_lowercase())?;
            let note = format!("{drawn} of {} trees drawn", rigs[0].prop_count());
            measurements.push(Measurement::new(
                format!("Forest, {name}, {quality:?}"),
                milliseconds,
                ("the same view without them", bare),
                note,
            ));
        }
    }
    Ok(measurements)
}

pub(super) fn scatter() -> Result<Vec<Measurement>> {
    let mut document = Template::Hills.make(square_grid(4)?, 1, &Progress::default())?;
    let mut over = |side: f64| median_of_runs(7, || time_edit(&scatter_edit(side), &mut document));
    let baseline = ("a tenth of the area", over(1000.0 / 10_f64.sqrt())?);
    Ok(vec![Measurement::new(
        "Scatter, 1 km²",
        over(1000.0)?,
        baseline,
        "10× would be linear in the area".into(),
    )])
}

/// Times one brush tick, including its undo record, moving the trees to the new ground, and the upload.
pub(super) fn sculpting() -> Result<Vec<Measurement>> {
    let mut rigs = forest_and_bare_rigs(None)?;
    let measure = |radius: f32| {
        let tick = Edit::Stroke(Stroke {
            seconds: Some(1.0 / 60.0),
            strength: 0.05,
            ..Stroke::new(Brush::Raise, radius, vec![DVec2::splat(512.0)])
        });
        let (milliseconds, bare) =
            measure_interleaved(&mut rigs, 41, |rig, _| Ok(timed(|| rig.apply(&tick))?.1))?;
        Ok(Measurement::new(
            format!("Under trees, {radius} m brush"),
            milliseconds,
            ("bare ground", bare),
            "the edit and its upload, without drawing".into(),
        ))
    };
    [24.0, 256.0].into_iter().map(measure).collect()
}
