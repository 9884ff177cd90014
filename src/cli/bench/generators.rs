//! Benchmarks the generators, and the cost of drawing terrain with a hole.

use std::hint::black_box;
use std::path::Path;

use glam::{DVec2, DVec3};
use noise::{NoiseFn, SuperSimplex};

use super::rig::BenchRig;
use super::strokes::square_grid;
use super::{Measurement, median_of_runs, median_value, timed};
use crate::edit::{Brush, Edit, History, Mountain, MountainStyle, Stroke};
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::script::Template;
use crate::store::Document;
use crate::view::Camera;

const MOUNTAIN_SIDE: u32 = 1000;
const NOISE_CALLS: u32 = 8;

pub(super) fn square_outline(corner: f64, side: f64) -> Vec<DVec2> {
    [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(|unit| corner + unit * side).into()
}

/// Returns the milliseconds that an edit takes, including its undo record, and undoes it.
pub(super) fn time_edit(edit: &Edit, document: &mut Document) -> Result<f64> {
    let mut history = History::default();
    let ((), milliseconds) = timed(|| history.commit(edit.clone(), edit.prepare(document)?, document))?;
    history.undo(document)?;
    Ok(milliseconds)
}

fn noise_baseline() -> Result<f64> {
    let noise = SuperSimplex::new(1);
    let octaves = |sample: u32| {
        let at = DVec2::new((sample % MOUNTAIN_SIDE).into(), (sample / MOUNTAIN_SIDE).into()) / 400.0;
        (0..NOISE_CALLS).map(|octave| noise.get((at * f64::from(1 << octave)).to_array())).sum::<f64>()
    };
    Ok(timed(|| Ok(black_box((0..black_box(MOUNTAIN_SIDE).pow(2)).map(octaves).sum::<f64>())))?.1)
}

/// The edit and its baseline are interleaved, so that a busy machine slows both.
pub(super) fn mountain() -> Result<Vec<Measurement>> {
    let mut document = Template::Hills.make(square_grid(4)?, 1, &Progress::default())?;
    let outline = square_outline(12.0, MOUNTAIN_SIDE.into());
    let edit = Edit::Mountain(Mountain {
        name: "peak".into(),
        smooth: false,
        outline,
        height: 240.0,
        style: MountainStyle::Alpine,
        seed: 1,
        rules: None,
    });
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().map_err(Error::new)?;
    let run_both = |_| Ok((one_thread.install(|| time_edit(&edit, &mut document))?, noise_baseline()?));
    let (times, baselines) = (0..7).map(run_both).collect::<Result<_>>()?;
    let all_threads = median_of_runs(3, || time_edit(&edit, &mut document))?;
    let note = format!("{all_threads:.0} ms on {} threads", rayon::current_num_threads());
    let baseline = ("eight SuperSimplex calls a sample", median_value(baselines));
    Ok(vec![Measurement::new("1 km mountain, one thread", median_value(times), baseline, note)])
}

pub(super) fn erosion() -> Result<Vec<Measurement>> {
    const SIDE: f64 = 400.0;
    let mut document = Template::Hills.make(square_grid(6)?, 1, &Progress::default())?;
    let measure = |brush: Brush| {
        let name = format!("{}, 1.6 km²", if brush == Brush::Erode { "Hydraulic" } else { "Thermal" });
        let mut over = |side: f64| {
            let edit = Edit::Stroke(Stroke {
                outline: Some(square_outline(130.0, side)),
                size: Some(50.0),
                sediment: Some("dirt".into()),
                ..Stroke::new(brush.clone(), 12.0, Vec::new())
            });
            median_of_runs(3, || time_edit(&edit, &mut document))
        };
        let baseline = ("a tenth of the area", over(SIDE)?);
        Ok(Measurement::new(
            name,
            over(SIDE * 10_f64.sqrt())?,
            baseline,
            "10× would be linear in the area".into(),
        ))
    };
    [Brush::Erode, Brush::Thermal(20.0)].into_iter().map(measure).collect()
}

pub(super) fn holes(screenshot_dir: Option<&Path>) -> Result<Vec<Measurement>> {
    let mut rig = BenchRig::new(Template::Hills, screenshot_dir)?;
    let camera = Camera::look_at(DVec3::new(470.0, 330.0, 90.0), DVec3::new(512.0, 512.0, 0.0));
    let baseline = ("the same without the hole", rig.measure("no-hole", camera, true, 5)?.0);
    rig.preview(&Edit::Stroke(Stroke::new(Brush::CutHole, 20.0, vec![DVec2::new(512.0, 448.0)])))?;
    let (milliseconds, _) = rig.measure("hole", camera, true, 5)?;
    let [cut, all] = rig.renderer.cut_and_total_patches();
    Ok(vec![Measurement::new(
        "Full, with a 40 m hole",
        milliseconds,
        baseline,
        format!("{cut} of {all} patches use the discard shader"),
    )])
}
