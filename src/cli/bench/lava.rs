//! What many shapes cost, to draw and to ask about, and what each mode of heat costs.

use std::hint::black_box;
use std::path::Path;
use std::sync::Arc;

use glam::{DVec2, DVec3};

use super::rig::BenchRig;
use super::{Measurement, interleaved_medians, timed};
use crate::error::Result;
use crate::lava::{Ease, Kind, LavaRenderMode, LavaShapes, Shape};
use crate::math::hash::Random;
use crate::progress::Progress;
use crate::render::Quality;
use crate::script::Template;
use crate::view::{Camera, Shading};

const MIDDLE: DVec2 = DVec2::splat(512.0);
/// The puddles are scattered over a square this wide, all of which the camera sees.
const SCATTER_WIDTH: f32 = 400.0;
const EYE: DVec3 = DVec3::new(512.0, 230.0, 430.0);
const QUERIES: usize = 200_000;

fn random_position(random: &mut Random) -> DVec2 {
    MIDDLE
        + DVec2::new(random.range(-0.5, 0.5).into(), random.range(-0.5, 0.5).into())
            * f64::from(SCATTER_WIDTH)
}

/// It drifts and swells for two minutes.
fn moving_puddle(at: DVec2, radius: f64, seed: u64) -> Shape {
    let mut random = Random::new(seed);
    Shape::new(Kind::Puddle, at.x, at.y, radius)
        .roughened(12, 0.25, seed)
        .with_shift_key(0.0, 0.0, 0.0, Ease::Linear)
        .with_shift_key(120.0, random.range(-40.0, 40.0), random.range(-40.0, 40.0), Ease::Linear)
        .with_scale_key(0.0, 1.0, Ease::Linear)
        .with_scale_key(120.0, 1.3, Ease::Linear)
}

fn shapes_of(shapes: impl IntoIterator<Item = Shape>) -> Result<Arc<LavaShapes>> {
    let mut list = LavaShapes::default();
    shapes.into_iter().try_for_each(|shape| list.add(shape).map(drop)).map(|()| Arc::new(list))
}

fn puddles(count: u64) -> Result<Arc<LavaShapes>> {
    let mut random = Random::new(1);
    shapes_of(
        (0..count)
            .map(|seed| moving_puddle(random_position(&mut random), random.range(2.5, 6.0).into(), seed)),
    )
}

fn lava_pixels(studio: &mut BenchRig, shapes: &Arc<LavaShapes>, camera: Camera) -> Result<usize> {
    (studio.document.contents.lava, studio.renderer.quality) = (shapes.clone(), Quality::Full);
    studio.draw(camera, |scene| scene.shading = Shading::Mask)?;
    Ok(studio.canvas.read_pixels()?.pixels().filter(|pixel| pixel.0 == [255, 0, 0]).count())
}

/// The arena's clock runs, so every frame has new shapes.
pub(super) fn many_puddles(pictures: Option<&Path>) -> Result<Vec<Measurement>> {
    let (mut studio, camera) =
        (BenchRig::new(Template::Flat, pictures)?, Camera::look_at(EYE, MIDDLE.extend(0.0)));
    let many = puddles(1000)?;
    let (wanted, mut radius) = (lava_pixels(&mut studio, &many, camera)?, 100.0);
    for _ in 0..3 {
        radius *= (wanted as f64
            / lava_pixels(&mut studio, &shapes_of([moving_puddle(MIDDLE, radius, 0)])?, camera)? as f64)
            .sqrt();
    }
    let one = shapes_of([moving_puddle(MIDDLE, radius, 0)])?;
    let note = format!("{wanted} pixels of lava against {}", lava_pixels(&mut studio, &one, camera)?);
    let figure = |(quality, runs): (Quality, usize)| {
        studio.renderer.quality = quality;
        let mut seconds = 0.0;
        let [ours, baseline] = interleaved_medians(runs, |is_baseline| {
            seconds += 0.01;
            studio.document.contents.lava = if is_baseline { one.clone() } else { many.clone() };
            let (_, milliseconds) = studio
                .draw(camera, |scene| (scene.arena_seconds, scene.flow_seconds) = (seconds, seconds))?;
            studio.save_screenshot(
                &format!("{}-{quality:?}", if is_baseline { "one-puddle" } else { "puddles" }).to_lowercase(),
            )?;
            Ok(milliseconds)
        })?;
        Ok(Measurement::new(
            format!("{quality:?}, 1,000 puddles"),
            ours,
            ("one puddle", baseline),
            note.clone(),
        ))
    };
    [(Quality::Full, 7), (Quality::Draft, 31)].into_iter().map(figure).collect()
}

/// As a game asks: the height, then the shapes.
pub(super) fn queries() -> Result<Vec<Measurement>> {
    let (mut document, mut random) = (Template::Flat.at_sample_size(&Progress::default())?, Random::new(2));
    let asked: Vec<(DVec2, f64)> =
        (0..QUERIES).map(|_| (random_position(&mut random), random.range(0.0, 120.0).into())).collect();
    let (shapes, mut burning) = ([puddles(1000)?, puddles(10)?], [0; 2]);
    let [ours, baseline] = interleaved_medians(11, |is_baseline| {
        document.contents.lava = shapes[usize::from(is_baseline)].clone();
        let stage = document.lava_query();
        let (count, milliseconds) = timed(|| {
            asked
                .iter()
                .map(|&(place, seconds)| stage.is_lava(black_box(place), seconds).map(usize::from))
                .sum()
        })?;
        burning[usize::from(is_baseline)] = count;
        Ok(milliseconds)
    })?;
    let note = format!("{QUERIES} queries, of which {} and {} burn", burning[0], burning[1]);
    Ok(vec![Measurement::new("Queries, 1,000 shapes", ours, ("10 shapes", baseline), note)])
}

/// Only the lava moves, and it fills the picture, so the frame is little but its shader.
pub(super) fn classic(pictures: Option<&Path>) -> Result<Vec<Measurement>> {
    let mut studio = BenchRig::new(Template::Flat, pictures)?;
    studio.document.contents.lava = shapes_of([Shape::new(Kind::Puddle, MIDDLE.x, MIDDLE.y, 500.0)])?;
    let camera = Camera::look_at(DVec3::new(512.0, 480.0, 45.0), MIDDLE.extend(0.0));
    let [ours, baseline] = interleaved_medians(15, |is_baseline| {
        let mode = if is_baseline { LavaRenderMode::Simplex } else { LavaRenderMode::Classic };
        let (_, milliseconds) = studio.draw(camera, |scene| scene.lava_mode = mode)?;
        studio.save_screenshot(&format!("{mode:?}").to_lowercase()).map(|()| milliseconds)
    })?;
    Ok(vec![Measurement::new(
        "Classic lava",
        ours,
        ("simplex", baseline),
        format!("on {}", studio.adapter_name()),
    )])
}
