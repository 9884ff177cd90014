//! Shapes that turn, repeat and warn.

use super::*;

const WEEK: f64 = 604_800.0;

fn rotor() -> Shape {
    circle(Kind::Puddle, 10.0, 2.0)
        .with_pivot(0.0, 0.0)
        .with_turn_key(0.0, 0.0, Ease::Linear)
        .with_turn_key(8.0, 360.0, Ease::Linear)
        .repeating_every(8.0)
}

fn vent() -> Shape {
    circle(Kind::Puddle, 0.0, 4.0).appearing_at(15.0).ending_at(20.0).repeating_every(20.0).with_warning(3.0)
}

#[test]
fn a_rotor_is_in_the_same_place_each_turn_for_a_week() {
    let shapes = shapes([rotor()]);
    for start in [0.0, 8.0, -16.0, WEEK] {
        for (quarter, there) in [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y].into_iter().enumerate() {
            let seconds = start + 2.0 * quarter as f64;
            assert!(shapes.is_lava(there * 10.0, 0.0, seconds), "at {seconds}");
            assert!(!shapes.is_lava(there * -10.0, 0.0, seconds), "at {seconds}");
        }
    }
    assert!((shapes.first_burn(DVec2::NEG_Y * 10.0, 0.0).unwrap() - 5.75).abs() < 0.02);
}

#[test]
fn a_lifetime_past_the_first_cycle_starts_or_stops_the_hazard() {
    let shapes = shapes([rotor().appearing_at(30.0).ending_at(60.0)]);
    assert_eq!(
        [24.0, 32.0, 56.0, 64.0].map(|seconds| shapes.is_lava(DVec2::X * 10.0, 0.0, seconds)),
        [false, true, true, false]
    );
}

#[test]
fn a_vent_warns_before_every_eruption_unless_a_clearing_covers_it() {
    let open = shapes([vent()]);
    let covered = shapes([vent(), circle(Kind::Clearing, 0.0, 9.0)]);
    for start in [0.0, 20.0, WEEK] {
        assert_eq!(open.warning(DVec2::ZERO, 0.0, start + 11.9), None);
        assert!((open.warning(DVec2::ZERO, 0.0, start + 13.0).unwrap() - 2.0).abs() < 0.01);
        assert_eq!(open.warning(DVec2::X * 5.0, 0.0, start + 13.0), None);
        assert_eq!(covered.warning(DVec2::ZERO, 0.0, start + 13.0), None);
    }
}

#[test]
fn each_new_field_costs_a_few_bytes() {
    let bytes = |shape| Message::adding(shapes([shape]).iter().next().unwrap()).encode().len();
    let plain = Shape::new(Kind::Puddle, 1.0, 2.0, 3.0);
    let turning = plain.clone().with_turn_key(0.0, 0.0, Ease::Linear).with_turn_key(8.0, 360.0, Ease::Linear);
    let hazard = turning.clone().with_pivot(9.0, 9.0).repeating_every(8.0).with_warning(1.0);
    assert_eq!([plain.clone(), plain.repeating_every(8.0), turning, hazard].map(bytes), [33, 39, 54, 71]);
}

#[test]
fn a_repeat_of_zero_and_a_warning_on_a_clearing_are_refused() {
    for (shape, cause) in [
        (rotor().repeating_every(0.0), "repeat"),
        (rotor().repeating_every(f32::NAN), "repeat"),
        (circle(Kind::Clearing, 0.0, 4.0).with_warning(1.0), "burns nothing"),
    ] {
        assert!(shape.normalised().unwrap_err().to_string().contains(cause));
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn the_index_misses_no_shape_at_any_time(list in prop::collection::vec(any_shape(), 12), seconds in -50.0..WEEK) {
        let shapes = shapes(list);
        for point in (0..400).map(|index| DVec2::new((index % 20).into(), (index / 20).into()) * 31.0 - 300.0) {
            let top = shapes.iter().rfind(|placed| placed.covers(point, 0.0, seconds));
            prop_assert_eq!(shapes.is_lava(point, 0.0, seconds), top.is_some_and(|placed| placed.shape.kind != Kind::Clearing));
        }
    }

    #[test]
    fn a_warning_comes_true(shape in any_shape(), seconds in 0.0..300.0) {
        let shapes = shapes([shape]);
        for point in (0..100).map(|index| DVec2::new((index % 10).into(), (index / 10).into()) * 41.0 - 200.0) {
            if let Some(wait) = shapes.warning(point, 0.0, seconds) {
                prop_assert!([0.0, 1e-6].iter().any(|more| shapes.is_lava(point, 0.0, seconds + wait + more)));
            }
        }
    }
}
