//! Poured lava, held to published solutions and experiments.

use std::f64::consts::PI;

use glam::DVec2;
use proptest::prelude::*;

use super::refusal;
use crate::edit::{History, is_stale};
use crate::error::ErrorKind;
use crate::lava::{Pour, PourSample};
use crate::progress::Progress;
use crate::store::Document;
use crate::testing::{edited, edits, flat, height, merged, saved, seeded, sloping};

/// K = ρg / 3μ for a viscosity of 10⁴ Pa·s.
const MOBILITY: f64 = 2700.0 * 9.81 / 3e4;

fn pour(document: &Document) -> &Pour {
    &document.contents.pours.list()[0]
}

fn at(document: &Document, x: f64, y: f64, seconds: f64) -> PourSample {
    pour(document).sample(DVec2::new(x, y), seconds)
}

/// How far from the vent the lava reaches in one direction.
fn reach(document: &Document, direction: DVec2, seconds: f64) -> f64 {
    let pour = pour(document);
    let is_covered = |metres: &f64| pour.sample(pour.vent.at + direction * *metres, seconds).is_covered;
    (0..4000).map(|step| f64::from(step) * 0.05).rfind(is_covered).unwrap_or(0.0)
}

fn volume(document: &Document, seconds: f64) -> f64 {
    let field = pour(document).flow.as_ref().unwrap().field();
    let tick = pour(document).tick(field, seconds);
    field.wet_cells().map(|(_, block, index)| f64::from(field.depth(block, index, tick))).sum()
}

#[track_caller]
fn assert_near(found: f64, wanted: f64, tolerance: f64) {
    assert!((found - wanted).abs() <= tolerance, "{found} is not within {tolerance} of {wanted}");
}

#[test]
fn a_vent_on_a_plane_spreads_as_huppert_says() {
    let document =
        flat(1, "Pour(at: (128, 128), rate: 1, seconds: 1000, viscosity: 10000, yield_strength: 0)");
    for seconds in [200.0, 500.0, 1000.0] {
        for turns in [0.0, 0.07, 0.125, 0.6] {
            let front = reach(&document, DVec2::from_angle(2.0 * PI * turns), seconds);
            assert_near(front, 0.71502 * MOBILITY.powf(0.125) * seconds.sqrt(), 0.8);
        }
        assert_near(volume(&document, seconds), seconds, 0.02 * seconds);
    }
}

#[test]
fn a_volume_let_go_on_a_plane_spreads_as_huppert_says() {
    let document = flat(
        1,
        "Pour(at: (128, 128), rate: 200, seconds: 10, viscosity: 10000, yield_strength: 0, runs_on: 5000)",
    );
    for seconds in [500.0, 5000.0] {
        let front = 0.89391 * (MOBILITY * 2000_f64.powi(3) * seconds).powf(0.125);
        assert_near(reach(&document, DVec2::X, seconds), front, 0.03 * front);
    }
}

/// The experiment is scaled up a hundredfold in length, and keeps its times.
#[test]
fn a_vent_on_a_slope_runs_as_far_as_in_listers_experiment() {
    let document = edited(
        sloping(2.5_f64.to_radians().tan()),
        "Pour(at: (128, 200), rate: 1.48, seconds: 800, viscosity: 305, yield_strength: 0, runs_on: 0)",
    );
    for (seconds, length) in [(122.0, 24.5), (727.0, 94.3)] {
        assert_near(reach(&document, -DVec2::Y, seconds), length, 0.08 * length);
    }
}

#[test]
fn stiff_lava_stops_on_a_slope_at_the_depth_that_its_yield_strength_holds() {
    let document = edited(
        sloping(0.1),
        "Pour(at: (128, 220), rate: 10, seconds: 150, viscosity: 500, yield_strength: 2000, runs_on: 30000)",
    );
    assert_near(at(&document, 128.0, 195.0, 1e5).depth.into(), 2000.0 / (2700.0 * 9.81 * 0.1), 0.06);
    assert!(reach(&document, -DVec2::Y, 1e5) < 180.0);
}

#[test]
fn a_hollow_fills_to_a_level_and_then_spills() {
    let basin =
        "Stroke(brush: Flatten(7), path: [(128, 150)], radius: 14, hardness: 0.5, strength: 1, seconds: 20)";
    let poured = |seconds: u32| {
        let vent =
            format!("Pour(at: (128, 175), rate: 5, seconds: {seconds}, viscosity: 300, yield_strength: 30)");
        edited(sloping(0.08), &format!("{basin}, {vent}"))
    };
    let [little, much] = [100, 700].map(poured);
    let level = |x, y| height(&little, x, y) + f64::from(at(&little, x, y, 1e5).depth);
    assert!(level(128.0, 150.0) > 7.6);
    assert_near(level(124.0, 146.0), level(132.0, 154.0), 0.05);
    assert_near(volume(&little, 1e5), 500.0, 15.0);
    assert_eq!([&little, &much].map(|map| reach(map, -DVec2::Y, 1e5) > 55.0), [false, true]);
}

#[test]
fn a_deep_pit_with_steep_walls_holds_a_smooth_pond() {
    let pit =
        "Stroke(brush: Flatten(-8), path: [(128, 128)], radius: 10, hardness: 0.8, strength: 1, seconds: 20)";
    for (viscosity, yield_strength) in [(20, 0), (100, 200), (500, 1000), (8000, 6000)] {
        let vent = format!(
            "Pour(at: (129, 128), rate: 20, seconds: 150, runs_on: 60, viscosity: {viscosity}, yield_strength: {yield_strength})"
        );
        let document = flat(1, &format!("{pit}, {vent}"));
        for (seconds, reach) in [(45.0, 5), (150.0, 11), (1e4, 11)] {
            let surface = |x: i32, y: i32| {
                let (x, y) = (128.0 + f64::from(x), 128.0 + f64::from(y));
                height(&document, x, y) + f64::from(at(&document, x, y, seconds).depth)
            };
            for (x, y) in (-reach..reach).flat_map(|x| [(x, 0), (x, -3)]) {
                let bump = surface(x, y) - surface(x - 1, y).midpoint(surface(x + 1, y));
                // Stiff lava holds up a kink over the pit's rim.
                assert!(
                    bump.abs() < 0.08 + f64::from(pour(&document).vent.yield_depth()),
                    "{bump} m at {x}, {y} after {seconds} s with {viscosity} Pa·s"
                );
            }
        }
    }
}

#[test]
fn a_lake_of_runny_lava_stops_sloshing() {
    let basin = "Stroke(brush: Flatten(-25), path: [(128, 128)], radius: 35, hardness: 0.5, strength: 1, seconds: 20)";
    let vent =
        "Pour(at: (150, 128), rate: 100, seconds: 300, viscosity: 5, yield_strength: 50, runs_on: 600)";
    let document = flat(1, &format!("{basin}, {vent}"));
    let level = |x| height(&document, x, 128.0) + f64::from(at(&document, x, 128.0, 1e5).depth);
    assert_near(level(113.0), level(143.0), 0.08);
}

#[test]
fn lava_parts_round_a_house_and_is_poured_again_when_it_goes() {
    let script = r#"Prop(model: "house", at: (128, 170)), Pour(at: (128, 200), rate: 8, seconds: 200)"#;
    let document = edited(sloping(0.15), script);
    assert!(!at(&document, 128.0, 170.0, 1e5).is_covered);
    assert!(
        [-1.0, 1.0].iter().all(|side| (3..12).any(|x| at(
            &document,
            128.0 + side * f64::from(x),
            170.0,
            1e5
        )
        .burns))
    );
    let cleared = edited(document, "ClearProps(outline: [(100, 150), (160, 150), (128, 195)])");
    assert!(at(&cleared, 128.0, 170.0, 1e5).burns);
}

#[test]
fn sculpting_pours_again_in_the_same_step_of_the_history() {
    let mut document = edited(sloping(0.15), "Pour(at: (128, 200), rate: 5, seconds: 100)");
    let before = document.contents.clone();
    let mut history = History::default();
    for (path, is_poured_again) in [("(30, 30)", false), ("(128, 185)", true)] {
        let edit = edits(&format!("Stroke(brush: Raise, path: [{path}], radius: 6, seconds: 2)")).remove(0);
        history.commit(edit.clone(), edit.prepare(&document).unwrap(), &mut document).unwrap();
        assert_eq!(document.contents.pours != before.pours, is_poured_again);
        assert!(!is_stale(pour(&document), document.ground(), &document.contents).unwrap());
    }
    history.undo(&mut document).unwrap();
    assert_eq!(
        pour(&document).flow.as_ref().unwrap().field(),
        before.pours.list()[0].flow.as_ref().unwrap().field()
    );
}

#[test]
fn a_pour_follows_the_maps_edge_through_grow_and_crop() {
    let mut document = flat(1, "Pour(at: (250, 128), rate: 10, seconds: 60)");
    let before = document.contents.pours.clone();
    let lost = 600.0 - volume(&document, 100.0);
    assert!(lost > 100.0, "only {lost} m³ ran off the map");
    document = edited(document, "Grow(east: 1)");
    assert_near(volume(&document, 100.0), 600.0, 20.0);
    assert!(at(&document, 260.0, 128.0, 100.0).burns);

    let mut history = History::default();
    let crop = edits("Crop(west: 1)").remove(0);
    history.commit(crop.clone(), crop.prepare(&document).unwrap(), &mut document).unwrap();
    assert!(!at(&document, 260.0, 128.0, 100.0).burns, "the vent has been cropped");
    history.undo(&mut document).unwrap();
    assert!(at(&document, 260.0, 128.0, 100.0).burns);
    assert_eq!(edited(document, "Crop(east: 1)").contents.pours, before);
}

#[test]
fn two_sides_changes_to_a_pours_flow_and_its_look_merge() {
    let base = r##"Look(name: "ice", ramp: [(0, "#0ff")]), Pour(name: "v", at: (128, 128), seconds: 9)"##;
    let [rate, look] = [r#"SetPour(pour: "v", rate: 4)"#, r#"SetPour(pour: "v", look: "ice")"#];
    assert_eq!(
        merged(base, rate, look).contents.pours,
        flat(1, &format!("{base}, {rate}, {look}")).contents.pours
    );
}

#[test]
fn a_merge_of_a_pour_with_new_ground_is_found_and_poured_again() {
    let [raise, vent] =
        ["Stroke(brush: Raise, path: [(133, 128)], radius: 6)", "Pour(at: (128, 128), seconds: 9)"];
    let document = merged("", raise, vent);
    assert!(is_stale(pour(&document), document.ground(), &document.contents).unwrap());
    assert_eq!(
        edited(document, "PourAgain").contents.pours,
        flat(1, &format!("{raise}, {vent}")).contents.pours
    );
}

#[test]
fn lava_that_runs_off_the_land_is_lost() {
    let chasm = "Chasm(outline: [(20, 20), (236, 20), (236, 180), (20, 180)])";
    for (land, vent) in [(chasm, "(128, 200)"), ("Spawn(at: (9, 9))", "(0, 0)")] {
        let document = edited(sloping(0.2), &format!("{land}, Pour(at: {vent}, yield_strength: 100)"));
        assert!((0.1..600.0).contains(&volume(&document, 1e5)), "{land}");
        assert!(!document.lava_query().is_lava(DVec2::new(128.0, 150.0), 1e5).unwrap());
    }
    assert!(refusal(&flat(1, chasm), "Pour(at: (128, 100))").contains("no land"));
}

#[test]
fn what_is_past_a_limit_is_refused_with_the_limit() {
    let document = flat(1, "");
    for (fields, cause) in [
        ("rate: 10000, seconds: 101", "1000000 m³"),
        ("seconds: 36001, rate: 0.1", "36000"),
        ("rate: 10000, seconds: 100, viscosity: 1, yield_strength: 0", "0.5 km²"),
        ("viscosity: NaN", "viscosity"),
        (r#"look: "acid""#, "no look \"acid\""),
    ] {
        let message = refusal(&document, &format!("Pour(at: (9, 9), {fields})"));
        assert!(message.contains(cause), "{message}");
    }
    assert!(refusal(&document, "Pour(at: (-9, 9))").contains("off the map"));
}

#[test]
fn a_pour_can_be_cancelled() {
    let progress = Progress::default();
    progress.cancel();
    let outcome = edits("Pour(at: (128, 128))")[0].prepare_with_progress(&flat(1, ""), progress);
    assert_eq!(outcome.err().unwrap().kind(), ErrorKind::Cancelled);
}

#[test]
fn a_cooled_pour_is_a_crust_and_a_solidified_one_is_basalt() {
    let document =
        flat(1, r#"Pour(name: "vent", at: (128, 128), seconds: 30, runs_on: 60, start: 10, cools: 50)"#);
    let states = [5.0, 30.0, 200.0].map(|seconds| at(&document, 131.0, 128.0, seconds));
    assert_eq!(
        states.map(|state| (state.is_covered, state.burns)),
        [(false, false), (true, true), (true, false)]
    );
    let solid = edited(document, r#"Solidify("Vent")"#);
    assert!(solid.contents.pours.list().is_empty());
    assert_near(height(&solid, 131, 128), states[2].depth.into(), 0.02);
    assert_eq!([131, 200].map(|x| super::weight(&solid, "basalt", x, 128)), [255, 0]);
}

#[test]
fn a_flow_is_the_same_after_saving_and_with_any_number_of_threads() {
    let script = "Pour(at: (256, 256), rate: 600, seconds: 30, runs_on: 60, roughness: 0.5)";
    let with_threads = |count| {
        rayon::ThreadPoolBuilder::new().num_threads(count).build().unwrap().install(|| flat(2, script))
    };
    let (folder, _) = saved(with_threads(1));
    let [one, other] = [Document::open(folder.path()).unwrap(), with_threads(3)];
    assert!(pour(&one).flow.as_ref().unwrap().field() == pour(&other).flow.as_ref().unwrap().field());
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn no_lava_is_made_or_lost_and_a_place_burns_for_one_span(
        x in 100.0..156.0,
        viscosity in 2.0..5.0_f64,
        yield_strength in 300.0..3000.0,
        roughness in 0.0..1.0,
    ) {
        let viscosity = 10_f64.powf(viscosity);
        let document = flat(1, &format!(
            "Stroke(brush: Noise, path: [(128, 128)], radius: 60, seconds: 2), Pour(at: ({x}, 128), rate: 10, seconds: 50, \
             runs_on: 200, cools: 40, viscosity: {viscosity}, yield_strength: {yield_strength}, roughness: {roughness})"
        ));
        assert_near(volume(&document, 1e5), 500.0, 15.0);
        for step in 0..60 {
            let position = DVec2::new(x + 0.37 * f64::from(step), 128.3);
            let [from, until] = pour(&document).burn_span(position).unwrap_or([0.0; 2]);
            for seconds in (0..300).map(f64::from) {
                prop_assert!(!pour(&document).sample(position, seconds).burns || (from..until).contains(&seconds));
            }
        }
    }
}
