use glam::DVec2;
use proptest::prelude::*;

use super::*;
use crate::testing::seeded;

fn circle(kind: Kind, x: f64, radius: f64) -> Shape {
    Shape {
        kind,
        centre: DVec2::new(x, 0.0),
        size: radius,
        rotation: 0,
        radii: vec![255; 32],
        level: None,
        reach: None,
        scale: Vec::new(),
    }
}

fn shapes(list: impl IntoIterator<Item = Shape>) -> Shapes {
    let mut shapes = Shapes::default();
    for shape in list {
        shapes.add(shape).unwrap();
    }
    shapes
}

fn burns_at<const N: usize>(shapes: &Shapes, places: [f64; N], ground: f64, seconds: f64) -> [bool; N] {
    places.map(|x| shapes.burns(DVec2::new(x, 0.1), ground, seconds))
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn an_outline_keeps_within_its_control_radii_and_its_fan_never_folds(points in POINTS, roughness in 0.0..0.95_f32, seed: u64) {
        let (size, radii) = rough_radii(50.0, points, roughness, seed);
        let shapes = shapes([Shape { size, radii, ..circle(Kind::Puddle, 0.0, 0.0) }]);
        let placed = shapes.iter().next().unwrap();
        let outline: Vec<DVec2> = placed.outline_at(0.0).collect();
        for (index, point) in outline.iter().enumerate() {
            prop_assert!(point.length() <= 50.02 * f64::from(1.0 + roughness));
            prop_assert!(point.perp_dot(outline[(index + 1) % outline.len()]) > 0.0);
            prop_assert!(placed.encloses(point * 0.99, 0.0) && !placed.encloses(point * 1.01, 0.0));
        }
    }
}

#[test]
fn the_last_shape_that_covers_a_point_decides() {
    let shapes = shapes([
        circle(Kind::Arena, 0.0, 100.0),
        circle(Kind::Puddle, 0.0, 20.0),
        circle(Kind::Clearing, 0.0, 5.0),
    ]);
    assert_eq!(burns_at(&shapes, [0.0, 10.0, 50.0, 150.0], 0.0, 0.0), [false, true, false, true]);
}

#[test]
fn an_arena_closes_in_between_its_keys_and_ends_at_its_reach() {
    let shapes = shapes([Shape {
        reach: Some(200.0),
        scale: vec![(100.0, 0.2), (0.0, 1.0)],
        ..circle(Kind::Arena, 0.0, 100.0)
    }]);
    let at = |seconds| burns_at(&shapes, [15.0, 55.0, 65.0, 150.0, 210.0], 0.0, seconds);
    assert_eq!(at(-5.0), [false, false, false, true, false]);
    assert_eq!(at(50.0), [false, false, true, true, false]);
    assert_eq!(at(900.0), [false, true, true, true, false]);
}

#[test]
fn a_pool_covers_only_lower_ground() {
    let shapes = shapes([Shape { level: Some(2.0), ..circle(Kind::Puddle, 0.0, 20.0) }]);
    assert_eq!([1.9, 2.0, 2.1].map(|ground| shapes.burns(DVec2::ZERO, ground, 0.0)), [true, false, false]);
}

#[test]
fn ids_depend_on_the_shape_and_never_repeat() {
    let ids = |list: Vec<Shape>| shapes(list).iter().map(|placed| placed.id).collect::<Vec<_>>();
    let (here, there) = (circle(Kind::Puddle, 0.0, 9.0), circle(Kind::Puddle, 1.0, 9.0));
    assert_ne!(ids(vec![here.clone()]), ids(vec![there]));
    let twins = ids(vec![here.clone(), here.clone()]);
    assert!(twins[0] == ids(vec![here])[0] && twins[1] != twins[0]);
}

#[test]
fn a_shape_is_rounded_to_its_wire_form() {
    let shapes = shapes([Shape { radii: vec![200; 12], ..circle(Kind::Clearing, -1.004, 4.0) }]);
    let placed = shapes.iter().next().unwrap();
    assert_eq!(placed.shape.centre.x, -1.0);
    assert_eq!(
        placed.to_wire()[8..],
        [&[2, 12, 0, 0, 0xc0, 0xff, 0xff, 0, 0, 0, 0, 1, 0][..], &[200; 12]].concat()
    );
}

#[test]
fn rerolling_keeps_the_mean_radius() {
    let mut shape = circle(Kind::Puddle, 0.0, 30.0);
    (0..50).for_each(|seed| shape.reroll(0.6, seed));
    assert!((shape.mean_radius() - 30.0).abs() < 1e-6 && shape.radii != [255; 32]);
}

#[test]
fn a_ramp_blends_between_its_stops_and_holds_beyond_them() {
    let ramp = Ramp::try_from(vec![(0.75, Colour([200, 100, 0])), (0.25, Colour([0, 0, 0]))]).unwrap();
    assert_eq!([0.0, 0.5, 1.0].map(|heat| ramp.colour_at(heat).0), [[0, 0, 0], [100, 50, 0], [200, 100, 0]]);
    assert!(Ramp::try_from(Vec::new()).is_err() && Ramp::try_from(vec![(f32::NAN, Colour([0; 3]))]).is_err());
}

#[test]
fn colours_are_read_as_people_type_them() {
    let read = |text: &str| Colour::try_from(text.to_owned()).ok();
    assert_eq!(["#FF8800", " ff8800 ", "#f80"].map(read), [Some(Colour([255, 136, 0])); 3]);
    assert_eq!(["#ff880", "orange", "#ёё8800"].map(read), [None; 3]);
}
