use strum::VariantArray;

use super::*;

fn is_lava_at<const N: usize>(shapes: &LavaShapes, xs: [f64; N], ground: f64, seconds: f64) -> [bool; N] {
    xs.map(|x| shapes.is_lava(DVec2::new(x, 0.1), ground, seconds))
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn an_outline_keeps_within_its_control_radii_and_its_fan_never_folds(points in CONTROL_POINT_COUNT, roughness in 0.0..0.95_f32, seed: u64) {
        let (size, radii) = rough_radii(50.0, points, roughness, seed);
        let shapes = shapes([Shape { size, radii, ..circle(Kind::Puddle, 0.0, 0.0) }]);
        let placed = shapes.iter().next().unwrap();
        let outline: Vec<DVec2> = placed.shape.outline(0.0).into_iter().map(DVec2::from).collect();
        for (index, point) in outline.iter().enumerate() {
            prop_assert!(point.length() <= 50.02 * f64::from(1.0 + roughness));
            prop_assert!(point.perp_dot(outline[(index + 1) % outline.len()]) > 0.0);
            prop_assert!(placed.outline_contains(point * 0.99, 0.0));
            prop_assert!(!placed.outline_contains(point * 1.01, 0.0));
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
    assert_eq!(is_lava_at(&shapes, [0.0, 10.0, 50.0, 150.0], 0.0, 0.0), [false, true, false, true]);
}

#[test]
fn an_arena_closes_in_between_its_keys_and_ends_at_its_reach() {
    let shapes = shapes([Shape {
        reach: Some(200.0),
        scale: KeyframeTrack(vec![Keyframe(100.0, 0.2, Ease::Linear), Keyframe(0.0, 1.0, Ease::Linear)]),
        ..circle(Kind::Arena, 0.0, 100.0)
    }]);
    let at = |seconds| is_lava_at(&shapes, [15.0, 55.0, 65.0, 150.0, 210.0], 0.0, seconds);
    assert_eq!(at(-5.0), [false, false, false, true, false]);
    assert_eq!(at(50.0), [false, false, true, true, false]);
    assert_eq!(at(900.0), [false, true, true, true, false]);
}

#[test]
fn a_pool_covers_only_lower_ground() {
    let shapes = shapes([Shape { level: Some(2.0), ..circle(Kind::Puddle, 0.0, 20.0) }]);
    assert_eq!([1.9, 2.0, 2.1].map(|ground| shapes.is_lava(DVec2::ZERO, ground, 0.0)), [true, false, false]);
}

#[test]
fn ids_depend_on_the_shape_and_never_repeat() {
    let ids = |list: Vec<Shape>| shapes(list).iter().map(|placed| placed.id).collect::<Vec<_>>();
    let (here, there) = (circle(Kind::Puddle, 0.0, 9.0), circle(Kind::Puddle, 1.0, 9.0));
    assert_ne!(ids(vec![here.clone()]), ids(vec![there]));
    let duplicates = ids(vec![here.clone(), here.clone()]);
    assert_eq!(duplicates[0], ids(vec![here])[0]);
    assert_ne!(duplicates[1], duplicates[0]);
}

#[test]
fn a_shape_is_rounded_to_its_wire_form() {
    let shapes = shapes([Shape { radii: vec![200; 12], ..circle(Kind::Clearing, -1.004, 4.0) }]);
    let placed = shapes.iter().next().unwrap();
    assert_eq!(placed.shape.centre.x, -1.0);
    assert_eq!(
        Message::adding(placed).encode()[8..],
        [&[2, 12, 0, 0, 0xc0, 0xff, 0xff, 0, 0, 0, 0, 1, 0][..], &[200; 12]].concat()
    );
}

#[test]
fn randomising_the_radii_keeps_their_mean() {
    let mut shape = circle(Kind::Puddle, 0.0, 30.0);
    for seed in 0..50 {
        shape.randomise_radii(0.6, seed);
    }
    assert!((shape.mean_radius() - 30.0).abs() < 1e-6);
    assert_ne!(shape.radii, [255; 32]);
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn the_index_answers_as_a_search_of_every_shape_would(list in prop::collection::vec(any_shape(), 30), queries in prop::collection::vec((-400.0..400.0, -400.0..400.0, -20.0..120.0), 400)) {
        let shapes = shapes(list);
        for (x, y, seconds) in queries {
            let position = DVec2::new(x, y);
            let topmost = shapes.iter().rfind(|placed| placed.covers(position, 0.0, seconds));
            prop_assert_eq!(shapes.is_lava(position, 0.0, seconds), topmost.is_some_and(|placed| placed.shape.kind != Kind::Clearing));
        }
    }

    #[test]
    fn a_shape_encloses_what_its_fan_covers(shape in any_shape(), seconds in 40.0..60.0) {
        let shapes = shapes([shape]);
        let placed = shapes.iter().next().unwrap();
        for [centre, from, to] in placed.shape.fan(seconds).into_iter().map(|corners| corners.map(DVec2::from)) {
            let [inside, outside] = [0.98, 1.02].map(|t| centre.lerp(from.midpoint(to), t));
            prop_assert!(placed.outline_contains(inside, seconds));
            prop_assert!(!placed.outline_contains(outside, seconds));
            prop_assert!(placed.outline_bounds(0.0, 100.0).expanded(1e-9).contains(from));
        }
    }
}

#[test]
fn each_ease_leads_to_the_next_key_in_its_own_way() {
    let a_quarter_on = |ease| {
        circle(Kind::Puddle, 0.0, 9.0)
            .with_scale_key(8.0, 1.0, Ease::Linear)
            .with_scale_key(0.0, 0.0, ease)
            .pose(2.0)
            .scale
    };
    assert_eq!(
        Vec::from_iter(Ease::VARIANTS.iter().copied().map(a_quarter_on)),
        [0.25, 0.0625, 0.4375, 0.15625, 0.0]
    );
}

#[test]
fn keyframes_move_a_shape_scale_one_point_and_raise_a_pool() {
    let keyed = circle(Kind::Puddle, 0.0, 10.0).with_level(0.0);
    let keyed = [(0.0, 0.0), (10.0, 1.0)].into_iter().fold(keyed, |shape, (seconds, t)| {
        shape
            .with_shift_key(seconds, 100.0 * t, 0.0, Ease::Linear)
            .with_rise_key(seconds, 4.0 * t, Ease::Linear)
            .with_pull_key(0, seconds, 1.0 + 3.0 * t, Ease::Linear)
    });
    let shapes = shapes([keyed]);
    assert_eq!(is_lava_at(&shapes, [0.0, 15.0], -1.0, 0.0), [true, false]);
    assert_eq!(is_lava_at(&shapes, [0.0, 85.0, 100.0, 125.0], 3.0, 10.0), [false, false, true, true]);
    assert_eq!([1.9, 2.1].map(|ground| is_lava_at(&shapes, [50.0], ground, 5.0)), [[true], [false]]);
}

#[test]
fn a_shape_is_empty_at_a_scale_of_zero_and_outside_its_lifetime() {
    let shape = circle(Kind::Puddle, 0.0, 9.0).appearing_at(5.0).ending_at(8.0);
    let lists = [shapes([shape.clone()]), shapes([shape.with_scale_key(0.0, 0.0, Ease::Linear)])];
    assert_eq!(
        lists.map(|shapes| [4.9, 5.0, 7.9, 8.0].map(|seconds| shapes.is_lava(DVec2::ZERO, 0.0, seconds))),
        [[false, true, true, false], [false; 4]]
    );
}

#[test]
fn a_shape_goes_between_two_others_any_number_of_times() {
    let mut shapes = shapes([1.0, 2.0, 3.0].map(|radius| circle(Kind::Puddle, 0.0, radius)));
    let ids = |shapes: &LavaShapes| shapes.iter().map(|placed| placed.id).collect::<Vec<_>>();
    for _ in 0..100 {
        let before = ids(&shapes);
        shapes.reorder(before[2], Some(before[0])).unwrap();
        assert_eq!(ids(&shapes), [before[0], before[2], before[1]]);
    }
    let top = ids(&shapes)[2];
    shapes.reorder(top, None).unwrap();
    assert_eq!(ids(&shapes)[0], top);
}

#[test]
fn a_new_point_count_or_roughness_keeps_the_size() {
    let mut shape = Shape::new(Kind::Puddle, 0.0, 0.0, 30.0).roughened(12, 0.3, 1).with_pull_key(
        3,
        0.0,
        1.5,
        Ease::Linear,
    );
    let radius = shape.mean_radius();
    shape.set_point_count(24);
    shape.set_roughness(0.6);
    assert!((shape.mean_radius() - radius).abs() < 0.2);
    assert!((shape.roughness() - 0.6).abs() < 0.01);
    assert_eq!(shape.evaluate(KeyframeChannel::Pull(6), 0.0).x, 1.5);
}
