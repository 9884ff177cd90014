mod fitting;
mod hazards;
mod ramps;
mod shapes;
mod symmetry;
mod wire;

use glam::{DVec2, Vec2};
use proptest::prelude::*;
use strum::VariantArray;

use super::*;
use crate::testing::seeded;

fn circle(kind: Kind, x: f64, radius: f64) -> Shape {
    Shape { radii: vec![255; 32], ..Shape::new(kind, x, 0.0, radius) }
}

fn shapes(list: impl IntoIterator<Item = Shape>) -> LavaShapes {
    let mut shapes = LavaShapes::default();
    for shape in list {
        shapes.add(shape).unwrap();
    }
    shapes
}

/// A shape within 200 m of the origin, with any combination of optional features.
fn any_shape() -> impl Strategy<Value = Shape> {
    let kind = prop::sample::select(&[Kind::Puddle, Kind::Puddle, Kind::Clearing, Kind::Arena]);
    let outline =
        (kind, -200.0..200.0, -200.0..200.0, 0.5..150.0, CONTROL_POINT_COUNT, 0.0..1.0_f32, any::<u16>());
    let extent = (
        prop::option::of(-9.0..9.0),
        10.0..300.0,
        prop::option::of(0.0..40.0_f32),
        prop::option::of(60.0..99.0_f32),
    );
    let cycle = (
        prop::option::weighted(0.3, (-200.0..200.0, -200.0..200.0)),
        prop::option::weighted(0.3, 5.0..120.0_f32),
        prop::option::weighted(0.3, 0.5..9.0_f32),
    );
    let key = (0..6_u8, 0.0..100.0_f32, 0.02..2.0_f32, -1.0..1.0_f32, prop::sample::select(Ease::VARIANTS));
    (outline, extent, cycle, prop::collection::vec(key, 0..9)).prop_map(
        |(
            (kind, x, y, radius, points, roughness, rotation),
            (level, reach, appears, ends),
            (pivot, repeat, warning),
            keys,
        )| {
            let round = Shape::new(kind, x, y, radius).roughened(points, roughness, rotation.into());
            let shape = Shape {
                rotation,
                level,
                reach: (kind == Kind::Arena).then_some(reach),
                appears,
                ends,
                pivot: pivot.map(DVec2::from),
                repeat,
                warning: warning.filter(|_| kind != Kind::Clearing),
                ..round
            };
            keys.into_iter().fold(shape, |shape, (channel, seconds, one, other, ease)| match channel {
                0 => shape.with_scale_key(seconds, one, Ease::Linear),
                1 => shape.with_shift_key(seconds, 90.0 * one, 150.0 * other, ease),
                2 if level.is_some() => shape.with_rise_key(seconds, 9.0 * other, ease),
                3 => shape.with_pull_key(seconds as u8 % 6, seconds, one, ease),
                4 => shape.with_turn_key(seconds, 500.0 * other, ease),
                _ => shape.with_scale_key(seconds, one, ease),
            })
        },
    )
}
