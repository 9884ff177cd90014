//! What a forest costs: to draw, to scatter, and to sculpt under.

use std::path::Path;

use glam::{DVec2, DVec3};

use super::generators::{milliseconds_of, outline};
use super::rig::Studio;
use super::strokes::square;
use super::{Figure, alternating, median, timed};
use crate::edit::{Brush, Edit, Scatter, Stroke};
use crate::error::Result;
use crate::progress::Monitor;
use crate::render::Quality;
use crate::script::Template;
use crate::view::Camera;

/// It gives a little over 50,000 trees on a square kilometre.
const SPACING: f32 = 3.4;
/// Each name, eye and target.
const CAMERAS: [(&str, DVec3, DVec3); 2] = [
    ("high", DVec3::new(512.0, 60.0, 190.0), DVec3::new(512.0, 470.0, 0.0)),
    ("low", DVec3::new(512.0, 60.0, 75.0), DVec3::new(512.0, 400.0, 0.0)),
];

fn sowing(side: f64) -> Edit {
    let mix = ["tree", "pine", "birch"].map(|name| (name.to_owned(), 1.0)).into();
    Edit::Scatter(Scatter {
        mix,
        outline: outline(0.0, side),
        spacing: SPACING,
        scale: (0.8, 1.2),
        turn: (0.0, 360.0),
        ..Scatter::default()
    })
}

/// The same hills, with the forest and without.
fn studios(pictures: Option<&Path>) -> Result<[Studio<'_>; 2]> {
    let mut wooded = Studio::new(Template::Hills, pictures)?;
    wooded.apply(&sowing(1024.0))?;
    Ok([wooded, Studio::new(Template::Hills, pictures)?])
}

/// The median for each. `measure` is also given the number of the turn.
fn in_turns(
    studios: &mut [Studio; 2],
    turns: usize,
    mut measure: impl FnMut(&mut Studio, u32) -> Result<f64>,
) -> Result<(f64, f64)> {
    let mut taken = 0..;
    let medians = alternating(turns, |is_bare| {
        measure(&mut studios[usize::from(is_bare)], taken.next().unwrap_or(0) / 2)
    });
    medians.map(Into::into)
}

pub(super) fn forest(pictures: Option<&Path>) -> Result<Vec<Figure>> {
    let (mut studios, mut figures) = (studios(pictures)?, Vec::new());
    for (name, eye, target) in CAMERAS {
        for (quality, turns) in [(Quality::Full, 5), (Quality::Draft, 15)] {
            let mut drawn = 0;
            let (milliseconds, bare) = in_turns(&mut studios, turns, |studio, turn| {
                studio.renderer.quality = quality;
                let (frame, milliseconds) =
                    studio.draw(Camera::looking(eye + DVec3::X * 0.01 * f64::from(turn), target), |_| {})?;
                drawn = drawn.max(frame.props);
                Ok(milliseconds)
            })?;
            studios[0].keep_picture(&format!("forest-{name}-{quality:?}").to_lowercase())?;
            let note = format!("{drawn} of {} trees drawn", studios[0].prop_count());
            figures.push(Figure::new(
                format!("Forest, {name}, {quality:?}"),
                milliseconds,
                ("the same view without them", bare),
                note,
            ));
        }
    }
    Ok(figures)
}

pub(super) fn scatter() -> Result<Vec<Figure>> {
    let mut document = Template::Hills.make(square(4)?, 1, &Monitor::default())?;
    let mut over = |side: f64| median(7, || milliseconds_of(&sowing(side), &mut document));
    let baseline = ("a tenth of the area", over(1000.0 / 10_f64.sqrt())?);
    Ok(vec![Figure::new(
        "Scatter, 1 km²",
        over(1000.0)?,
        baseline,
        "10× would be in step with the area".into(),
    )])
}

/// A tick of a brush with its undo record, standing the trees on the new ground, and the upload.
pub(super) fn sculpting() -> Result<Vec<Figure>> {
    let mut studios = studios(None)?;
    let measure = |radius: f32| {
        let tick = Edit::Stroke(Stroke {
            seconds: Some(1.0 / 60.0),
            strength: 0.05,
            ..Stroke::new(Brush::Raise, radius, vec![DVec2::splat(512.0)])
        });
        let (milliseconds, bare) =
            in_turns(&mut studios, 41, |studio, _| Ok(timed(|| studio.apply(&tick))?.1))?;
        Ok(Figure::new(
            format!("Under trees, {radius} m brush"),
            milliseconds,
            ("bare ground", bare),
            "the edit and its upload, without drawing".into(),
        ))
    };
    [24.0, 256.0].into_iter().map(measure).collect()
}
