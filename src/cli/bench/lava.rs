//! Benchmarks drawing and querying many lava shapes, and the lava's shading modes.

use std::hint::black_box;
use std::path::Path;
use std::sync::Arc;

use glam::{DVec2, DVec3};

use super::rig::BenchRig;
use super::{Measurement, interleaved_medians, timed};
use crate::edit::Edit;
use crate::error::Result;
use crate::lava::{Ease, Kind, LavaRenderMode, LavaShapes, Look, Shape};
use crate::math::hash::Random;
use crate::progress::Progress;
use crate::render::Quality;
use crate::script::Template;
use crate::store::text;
use crate::view::{Camera, Shading};
use crate::world::Contents;

const MIDDLE: DVec2 = DVec2::splat(512.0);
/// The puddles are scattered over a square this wide, all of which the camera sees.
const SCATTER_WIDTH: f32 = 400.0;
const EYE: DVec3 = DVec3::new(512.0, 230.0, 430.0);
pub(super) const QUERIES: usize = 200_000;

pub(super) fn random_position(random: &mut Random) -> DVec2 {
    MIDDLE
        + DVec2::new(random.range(-0.5, 0.5).into(), random.range(-0.5, 0.5).into())
            * f64::from(SCATTER_WIDTH)
}

/// Makes a puddle that drifts and grows for two minutes.
fn moving_puddle(at: DVec2, radius: f64, seed: u64) -> Shape {
    let mut random = Random::new(seed);
    Shape::new(Kind::Puddle, at.x, at.y, radius)
        .roughened(12, 0.25, seed)
        .with_shift_key(0.0, 0.0, 0.0, Ease::Linear)
        .with_shift_key(120.0, random.range(-40.0, 40.0), random.range(-40.0, 40.0), Ease::Linear)
        .with_scale_key(0.0, 1.0, Ease::Linear)
        .with_scale_key(120.0, 1.3, Ease::Linear)
}

pub(super) fn shapes_of(shapes: impl IntoIterator<Item = Shape>) -> Result<Arc<LavaShapes>> {
    let mut list = LavaShapes::default();
    for shape in shapes {
        list.add(shape)?;
    }
    Ok(Arc::new(list))
}

fn puddles(count: u64) -> Result<Arc<LavaShapes>> {
    let mut random = Random::new(1);
    shapes_of(
        (0..count)
            .map(|seed| moving_puddle(random_position(&mut random), random.range(2.5, 6.0).into(), seed)),
    )
}

fn lava_pixels(rig: &mut BenchRig, shapes: &Arc<LavaShapes>, camera: Camera) -> Result<usize> {
    rig.document.contents.lava = shapes.clone();
    rig.renderer.quality = Quality::Full;
    rig.draw(camera, |scene| scene.shading = Shading::Mask)?;
    Ok(rig.canvas.read_pixels()?.pixels().filter(|pixel| pixel.0 == [255, 0, 0]).count())
}

/// The arena's clock runs, so every frame has new shapes.
pub(super) fn many_puddles(screenshot_dir: Option<&Path>) -> Result<Vec<Measurement>> {
    let mut rig = BenchRig::new(Template::Flat, screenshot_dir)?;
    let camera = Camera::look_at(EYE, MIDDLE.extend(0.0));
    let many = puddles(1000)?;
    let wanted = lava_pixels(&mut rig, &many, camera)?;
    let mut radius = 100.0;
    for _ in 0..3 {
        radius *= (wanted as f64
            / lava_pixels(&mut rig, &shapes_of([moving_puddle(MIDDLE, radius, 0)])?, camera)? as f64)
            .sqrt();
    }
    let one = shapes_of([moving_puddle(MIDDLE, radius, 0)])?;
    let note = format!("{wanted} pixels of lava against {}", lava_pixels(&mut rig, &one, camera)?);
    let measure = |(quality, runs): (Quality, usize)| {
        rig.renderer.quality = quality;
        let mut seconds = 0.0;
        let [measured, baseline] = interleaved_medians(runs, |is_baseline| {
            seconds += 0.01;
            rig.document.contents.lava = if is_baseline { one.clone() } else { many.clone() };
            let (_, milliseconds) = rig.draw(camera, |scene| {
                scene.arena_seconds = seconds;
                scene.flow_seconds = seconds;
            })?;
            rig.save_screenshot(
                &format!("{}-{quality:?}", if is_baseline { "one-puddle" } else { "puddles" }).to_lowercase(),
            )?;
            Ok(milliseconds)
        })?;
        Ok(Measurement::new(
            format!("{quality:?}, 1,000 puddles"),
            measured,
            ("one puddle", baseline),
            note.clone(),
        ))
    };
    [(Quality::Full, 7), (Quality::Draft, 31)].into_iter().map(measure).collect()
}

/// Times `is_lava` as a game calls it: a height lookup, then the shapes.
pub(super) fn queries() -> Result<Vec<Measurement>> {
    let mut document = Template::Flat.at_sample_size(&Progress::default())?;
    let mut random = Random::new(2);
    let samples: Vec<(DVec2, f64)> =
        (0..QUERIES).map(|_| (random_position(&mut random), random.range(0.0, 120.0).into())).collect();
    let shapes = [puddles(1000)?, puddles(10)?];
    let mut hits = [0; 2];
    let [measured, baseline] = interleaved_medians(11, |is_baseline| {
        document.contents.lava = shapes[usize::from(is_baseline)].clone();
        let query = document.lava_query();
        let (count, milliseconds) = timed(|| {
            samples
                .iter()
                .map(|&(position, seconds)| query.is_lava(black_box(position), seconds).map(usize::from))
                .sum()
        })?;
        hits[usize::from(is_baseline)] = count;
        Ok(milliseconds)
    })?;
    let note = format!("{QUERIES} queries, of which {} and {} hit lava", hits[0], hits[1]);
    Ok(vec![Measurement::new("Queries, 1,000 shapes", measured, ("10 shapes", baseline), note)])
}

/// Only the lava moves, and it fills the frame, so its shader dominates the time.
pub(super) fn classic(screenshot_dir: Option<&Path>) -> Result<Vec<Measurement>> {
    let mut rig = BenchRig::new(Template::Flat, screenshot_dir)?;
    rig.document.contents.lava = shapes_of([Shape::new(Kind::Puddle, MIDDLE.x, MIDDLE.y, 500.0)])?;
    let camera = Camera::look_at(DVec3::new(512.0, 480.0, 45.0), MIDDLE.extend(0.0));
    let [measured, baseline] = interleaved_medians(15, |is_baseline| {
        let mode = if is_baseline { LavaRenderMode::Simplex } else { LavaRenderMode::Classic };
        let (_, milliseconds) = rig.draw(camera, |scene| scene.lava_mode = mode)?;
        rig.save_screenshot(&format!("{mode:?}").to_lowercase())?;
        Ok(milliseconds)
    })?;
    Ok(vec![Measurement::new(
        "Classic lava",
        measured,
        ("simplex", baseline),
        format!("on {}", rig.adapter_name()),
    )])
}

/// The baseline has the river's puddles on the same land, but no current, no fall and no effects.
pub(super) fn river(screenshot_dir: Option<&Path>) -> Result<Vec<Measurement>> {
    const SCRIPT: &str = r#"[
        Chasm(outline: [(440, 400), (590, 400), (590, 490), (440, 490)]),
        River(path: [(540, 700), (490, 620), (525, 550), (512, 480)], width: 16, lava: true),
    ]"#;
    let mut rig = BenchRig::new(Template::Flat, screenshot_dir)?;
    for edit in text::from_ron::<Vec<Edit>>(SCRIPT)? {
        rig.apply(&edit)?;
    }
    let flowing = rig.document.contents.clone();
    let look = Look { embers: 0.0, smoke: 0.0, heat_haze: 0.0, ..Look::clone(&flowing.look) };
    let still = Contents { look: look.into(), splines: Arc::default(), ..flowing.clone() };
    let mut camera = Camera::look_at(DVec3::new(500.0, 462.0, 16.0), DVec3::new(514.0, 505.0, -5.0));
    let mut measure = |(name, moves): (&str, bool)| {
        let mut seconds = 0.0;
        let [measured, baseline] = interleaved_medians(7, |is_baseline| {
            rig.document.contents = if is_baseline { still.clone() } else { flowing.clone() };
            // The first frame takes up the change of map.
            rig.frame(camera)?;
            seconds += 0.1;
            camera.eye.x += if moves { 0.01 } else { 0.0 };
            let (_, milliseconds) = rig.draw(camera, |scene| scene.flow_seconds = seconds)?;
            rig.save_screenshot(if is_baseline { "still-river" } else { "river" })?;
            Ok(milliseconds)
        })?;
        Ok(Measurement::new(name, measured, ("still lava", baseline), format!("on {}", rig.adapter_name())))
    };
    [("River, full frame", true), ("River, camera at rest", false)].into_iter().map(&mut measure).collect()
}
