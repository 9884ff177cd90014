use std::f64::consts::PI;

use glam::DVec2;

use crate::math::hash::Random;
use crate::testing::flat;

const ARENA: &str = "Lava(kind: Arena, centre: (128, 128), radius: 100, points: 64, roughness: 0, reach: 120, scale: [(0, 1), (100, 0)]),";

#[test]
fn the_distance_to_lava_matches_a_brute_force_search() {
    let document = flat(
        1,
        "Stroke(brush: Lower, path: [(150, 170), (190, 120)], radius: 22), Stroke(brush: Lower, path: [(70, 80)], radius: 9),
        Lava(kind: Arena, centre: (120, 128), radius: 100, reach: 125, scale: [(0, 1), (10, 0.9)]),
        Lava(kind: Puddle, centre: (160, 160), radius: 35, level: -1),
        Lava(kind: Puddle, centre: (80, 90), radius: 25), Lava(kind: Clearing, centre: (95, 100), radius: 22),
        Lava(kind: Clearing, centre: (70, 80), radius: 12, level: -0.5), Lava(kind: Puddle, centre: (128, 128), radius: 9, ends: 2),",
    );
    let query = document.lava_query();
    let mut random = Random::new(1);
    let grid = (0..=1024).flat_map(|y| (0..=1024).map(move |x| DVec2::new(x.into(), y.into()) / 4.0));
    let lava_positions: Vec<DVec2> = grid.filter(|&position| query.is_lava(position, 5.0).unwrap()).collect();
    let random_positions =
        (0..150).map(|_| DVec2::new(random.range(0.0, 256.0).into(), random.range(0.0, 256.0).into()));
    for from in random_positions.chain([DVec2::new(70.0, 80.0), DVec2::new(95.0, 100.0)]) {
        let nearest = lava_positions.iter().map(|position| position.distance(from)).fold(f64::MAX, f64::min);
        let found = query.distance_to_lava(from, 5.0, f64::INFINITY).unwrap().unwrap();
        assert!((found - nearest).abs() < 0.5, "from {from}: {found}, not {nearest}");
        assert_eq!(query.distance_to_lava(from, 5.0, 10.0).unwrap().is_some(), found < 10.0);
    }
    assert_eq!(flat(1, "").lava_query().distance_to_lava(DVec2::ONE, 0.0, f64::INFINITY), Ok(None));
}

#[test]
fn a_position_first_burns_when_the_arena_or_a_brief_puddle_reaches_it() {
    let document = flat(
        1,
        &format!("{ARENA} Lava(kind: Puddle, centre: (128, 100), radius: 5, appears: 7.01, ends: 7.02)"),
    );
    let first = |x, y| {
        document
            .lava_query()
            .first_burn(DVec2::new(x, y))
            .unwrap()
            .map(|seconds| (seconds * 10.0).round() / 10.0)
    };
    assert_eq!(
        [first(168.0, 128.0), first(128.0, 100.0), first(238.0, 128.0), first(5.0, 5.0)],
        [Some(59.9), Some(7.0), Some(0.0), None]
    );
}

#[test]
fn the_safe_area_is_what_is_left_of_the_arena_or_of_the_map() {
    let areas = |script: &str| flat(1, script).lava_query().safe_areas(&[0.0, 50.0]).unwrap();
    let puddle = "Lava(kind: Puddle, centre: (128, 128), radius: 30, points: 64, roughness: 0)";
    let cases = [
        (ARENA.to_owned(), [1e4 * PI, 2500.0 * PI]),
        (format!("{ARENA} {puddle}"), [9100.0 * PI, 1600.0 * PI]),
        (puddle.into(), [65536.0 - 900.0 * PI; 2]),
        (String::new(), [65536.0; 2]),
    ];
    for (script, expected) in cases {
        assert!(
            areas(&script).iter().zip(expected).all(|(area, expected)| (area / expected - 1.0).abs() < 0.01),
            "{script}: {:?}",
            areas(&script)
        );
    }
}
