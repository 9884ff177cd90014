mod history;
mod painting;
mod sculpting;

use glam::DVec2;
use proptest::prelude::*;

use super::{Band, Brush, Stroke};

const MATERIALS: [&str; 8] = ["grass", "dirt", "sand", "gravel", "rock", "basalt", "ash", "snow"];

fn any_paint() -> impl Strategy<Value = Brush> {
    prop::sample::select(&MATERIALS).prop_map(|name| Brush::Paint(name.into()))
}

fn any_brush() -> impl Strategy<Value = Brush> {
    let sculpting =
        vec![Brush::Raise, Brush::Lower, Brush::Smooth, Brush::Flatten(7.5), Brush::Noise, Brush::Gullies];
    prop_oneof![prop::sample::select(sculpting), any_paint()]
}

/// Round 256,256: the corner of four tiles, or of a map of one tile.
fn any_stroke(brush: impl Strategy<Value = Brush>) -> impl Strategy<Value = Stroke> {
    let path = prop::collection::vec((215.0..297.0, 215.0..297.0).prop_map(DVec2::from), 1..4);
    let slope = prop::option::weighted(0.2, Just(Band((0.0, 20.0))));
    (brush, path, 0.5..24.0_f32, 0.02..1.0_f32, 0.0..1.0_f32, 0.1..1.5, slope).prop_map(
        |(brush, path, radius, strength, hardness, seconds, slope)| Stroke {
            strength,
            hardness,
            slope,
            seconds: Some(seconds),
            ..Stroke::new(brush, radius, path)
        },
    )
}
