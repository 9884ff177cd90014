//! How the lava's pattern moves, and how rivers and pours fall.

use glam::IVec2;
use image::imageops::crop_imm;

use super::*;
use crate::lava::LavaRenderMode::{self, Classic, Simplex};
use crate::testing::{edited, flat, sloping};

const WEEK: f64 = 604_800.0;
const METRES_PER_PIXEL: f64 = 0.05;
const PLAIN: &str = r##"Look(ramp: [(0, "#000"), (1, "#f00")], direction: 90, crust: 0.4)"##;
const FLOOD: &str = "Lava(kind: Puddle, centre: (128, 128), radius: 300)";
const BEND: &str = "River(path: [(60, 250), (60, 150), (60, 90), (128, 40), (196, 90), (196, 150), (196, 250)], width: 20, depth: 0, lava: true)";

fn frame_at(
    studio: &mut Studio,
    document: &Document,
    camera: Camera,
    mode: LavaRenderMode,
    seconds: f64,
) -> RgbImage {
    let resident = resident_around(document, DVec2::ZERO);
    let scene = Scene::new(&resident, &document.contents, camera);
    studio.draw(&Scene { lava_mode: mode, arena_seconds: seconds, flow_seconds: seconds, ..scene }).1
}

/// The velocity of the pattern in a narrow strip round a position, in m/s, and how well it then matches itself.
fn motion(
    studio: &mut Studio,
    document: &Document,
    (x, y): (f64, f64),
    mode: LavaRenderMode,
    seconds: f64,
) -> (DVec2, f64) {
    const INTERVAL: f64 = 0.5;
    let [now, later] = [seconds, seconds + INTERVAL]
        .map(|time| frame_at(studio, document, above(x, y, METRES_PER_PIXEL), mode, time));
    let strip = |frame, shift: IVec2| {
        crop_imm(frame, (112 + shift.x) as u32, (36 - shift.y) as u32, 32, 120).to_image()
    };
    let before = strip(&now, IVec2::ZERO);
    let shifts = (-30..=30).flat_map(|y| (-30..=30).map(move |x| IVec2::new(x, y)));
    let matches = shifts.map(|shift| {
        (shift.as_dvec2() * METRES_PER_PIXEL / INTERVAL, correlation(&before, &strip(&later, shift)))
    });
    matches.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap()
}

#[test]
fn lava_runs_down_a_slope_and_faster_down_a_steeper_one() {
    let mut studio = studio();
    for mode in [Simplex, Classic] {
        let [gentle, steep] = [0.18, 0.7].map(|gradient| {
            motion(
                &mut studio,
                &edited(sloping(gradient), &format!("{PLAIN}, {FLOOD}")),
                (128.0, 128.0),
                mode,
                3.0,
            )
            .0
        });
        assert!(gentle.y < -0.5 && gentle.x.abs() < 0.15, "{mode:?}: {gentle}");
        assert!(steep.y < 1.3 * gentle.y && steep.x.abs() < 0.15, "{mode:?}: {steep} and {gentle}");
    }
}

#[test]
fn a_river_follows_its_bed_and_is_slower_at_its_banks_even_after_a_week() {
    let mut studio = studio();
    let document = flat(1, &format!("{PLAIN}, {BEND}"));
    for (mode, seconds) in [(Simplex, 3.0), (Simplex, WEEK), (Classic, WEEK)] {
        let [down, bank, up] =
            [60.0, 69.3, 196.0].map(|x| motion(&mut studio, &document, (x, 200.0), mode, seconds));
        assert!(
            down.0.abs_diff_eq(DVec2::new(0.0, -0.8), 0.15) && up.0.abs_diff_eq(-down.0, 0.15),
            "{mode:?}: {down:?} and {up:?}"
        );
        assert!((-0.6..-0.2).contains(&bank.0.y), "{mode:?}: {bank:?}");
        assert!(down.1 > 0.9, "{mode:?}: its pattern moves as one piece, but matches by only {}", down.1);
    }
}

#[test]
fn a_river_neither_pulses_nor_smears_nor_repeats() {
    let mut studio = studio();
    let document = flat(1, &format!("{PLAIN}, {BEND}"));
    let times = (0..12).map(|step| 0.9 * f64::from(step)).chain([100.0, 1024.0, WEEK]);
    let frames = Vec::from_iter(
        times.map(|seconds| frame_at(&mut studio, &document, above(128.0, 60.0, 0.6), Simplex, seconds)),
    );
    for frame in &frames[1..] {
        let [brightness, sharpness] = [
            mean_colour(frame).x / mean_colour(&frames[0]).x,
            detail(frame, 1, 1) / detail(&frames[0], 1, 1),
        ];
        assert!(
            (brightness - 1.0).abs() < 0.05 && (sharpness - 1.0).abs() < 0.05,
            "{brightness} and {sharpness}"
        );
        assert!(difference(frame, &frames[0]) > SAME);
    }
}

#[test]
fn a_moving_shape_carries_its_pattern() {
    let script = r##"Look(ramp: [(0, "#000"), (1, "#f00")], speed: 0),
        Lava(kind: Puddle, centre: (128, 128), radius: 40, shift: [(0, (0, 0)), (10, (20, -10))])"##;
    let (velocity, likeness) = motion(&mut studio(), &flat(1, script), (128.0, 128.0), Simplex, 2.0);
    assert!(
        velocity.abs_diff_eq(DVec2::new(2.0, -1.0), 0.11) && likeness > 0.95,
        "{velocity} and {likeness}"
    );
}

#[test]
fn the_pattern_holds_on_a_cliff() {
    let document = edited(sloping(12.0), &format!("{PLAIN}, {FLOOD}"));
    let mut studio = studio();
    for mode in [Simplex, Classic] {
        let cliff = frame_at(
            &mut studio,
            &document,
            looking([128.0, 100.0, 1500.0], [128.0, 125.0, 1500.0]),
            mode,
            0.0,
        );
        let [across, down] = [detail(&cliff, 2, 0), detail(&cliff, 0, 2)];
        assert!(down > across / 5.0, "{mode:?}: it is stretched into bars: {across} across and {down} down");
    }
}

const CHASM: &str = "Chasm(outline: [(40, 20), (216, 20), (216, 120), (40, 120)])";

/// The rows of a mask from the chasm that show lava, below the rim.
fn falling_rows(studio: &mut Studio, document: &Document, rim_height: f64, seconds: f64) -> usize {
    let height = rim_height - 25.0;
    let mask = studio.render(
        document,
        looking([128.0, 50.0, height], [128.0, 120.0, height]),
        Shading::Mask,
        seconds,
    );
    mask.rows().skip(35).filter(|row| row.clone().any(|pixel| pixel.0 == RED)).count()
}

#[test]
fn a_river_falls_into_a_chasm_while_it_has_lava() {
    let river = |lava: bool| {
        flat(1, &format!("{CHASM}, River(path: [(128, 240), (128, 100)], width: 8, lava: {lava})"))
    };
    let mut studio = studio();
    assert!(falling_rows(&mut studio, &river(true), 0.0, 0.0) > 150);
    assert_eq!(falling_rows(&mut studio, &river(false), 0.0, 0.0), 0);
}

#[test]
fn a_pour_falls_from_when_it_reaches_the_rim_until_it_runs_dry() {
    let mut studio = studio();
    for (ending, is_endless) in
        [("runs_on: 30", false), ("runs_on: 0, cools: 20", false), ("runs_on: 0", true)]
    {
        let document =
            edited(sloping(0.15), &format!("{CHASM}, Pour(at: (128, 150), seconds: 120, {ending})"));
        let rows = [2.0, 110.0, 400.0].map(|seconds| falling_rows(&mut studio, &document, 18.0, seconds));
        assert!(rows[0] == 0 && rows[1] > 150 && (rows[2] > 0) == is_endless, "{ending}: {rows:?}");
    }
}

#[test]
fn lava_under_a_pour_that_has_set_still_shows() {
    let puddle = "Lava(kind: Puddle, centre: (128, 128), radius: 8, roughness: 0)";
    let pour = "Pour(at: (128, 128), rate: 20, seconds: 40, runs_on: 30, cools: 10)";
    let mut studio = studio();
    let [crust, buried] = [pour.into(), format!("{puddle}, {pour}")].map(|script| {
        let frame = studio.render(&flat(1, &script), above(128.0, 128.0, 0.03), Shading::Shaded, 500.0);
        frame.pixels().filter(|pixel| pixel[0] > 200).count()
    });
    assert!(crust == 0 && buried > 5000, "{crust} and {buried} hot pixels");
}

#[test]
fn a_fall_lights_the_rock_beside_it() {
    let script = format!(
        "{CHASM}, River(path: [(128, 240), (128, 100)], width: 8, lava: true), Daylight(elevation: -30)"
    );
    let mut studio = studio();
    let [lit, unlit] = [1, 0].map(|glow| {
        let document = flat(1, &format!(r##"{script}, Look(ramp: [(0, "#f40")], glow: {glow})"##));
        let frame = studio.render(
            &document,
            looking([142.0, 80.0, -30.0], [142.0, 120.0, -30.0]),
            Shading::Shaded,
            0.0,
        );
        frame[(SIZE / 2).into()][0]
    });
    assert!(lit > unlit + 15, "{lit} against {unlit}");
}

#[test]
fn a_fall_ends_in_a_pool_and_splashes_there() {
    let script = format!(
        "{PLAIN}, {CHASM}, Lava(kind: Puddle, centre: (128, 90), radius: 60, level: -20), River(path: [(128, 240), (128, 100)], width: 8, lava: true)"
    );
    let document = flat(1, &script);
    let mut studio = studio();
    assert_eq!(falling_rows(&mut studio, &document, -45.0, 0.0), 0, "it goes through the pool");
    let sky = studio.render(
        &edited(flat(1, &script), r##"Look(ramp: [(0, "#0f0")], glow: 0)"##),
        looking([128.0, 95.0, -19.0], [128.0, 120.0, -15.0]),
        Shading::Shaded,
        1.0,
    );
    let beside = crop_imm(&sky, 0, 60, 75, 50).to_image();
    assert!(
        beside.pixels().any(|pixel| pixel[1] > pixel[0].saturating_add(40)),
        "no drop flies beside the fall"
    );
}

#[test]
fn a_pour_is_drawn_exactly_where_it_burns() {
    let document = edited(
        sloping(0.1),
        "Pour(at: (128, 140), rate: 15, seconds: 40, runs_on: 60, roughness: 0.8, start: 5, cools: 30)",
    );
    let mut studio = studio();
    let mut areas = Vec::new();
    for seconds in [0.0, 12.0, 50.0, 85.0, 200.0] {
        let mask = studio.render(&document, above(128.0, 128.0, 0.3), Shading::Mask, seconds);
        let is_wrong = |&(x, y, pixel): &(u32, u32, &image::Rgb<u8>)| {
            let position =
                128.0 + (UVec2::new(x, y).as_dvec2() + 0.5 - SIZE.as_dvec2() / 2.0) * DVec2::new(0.3, -0.3);
            let burns =
                |offset: &DVec2| document.lava_query().is_lava(position + offset * 0.1, seconds).unwrap();
            [DVec2::ZERO, DVec2::X, DVec2::Y, -DVec2::X, -DVec2::Y]
                .iter()
                .all(|offset| burns(offset) != (pixel.0 == RED))
        };
        areas.push(mask.pixels().filter(|pixel| pixel.0 == RED).count());
        assert!(
            mask.enumerate_pixels().filter(is_wrong).count() <= areas[areas.len() - 1] / 500,
            "at {seconds} s"
        );
    }
    assert!(areas[0] == 0 && areas[1] > 500 && areas[2] > areas[1] && areas[4] == 0, "{areas:?}");
}

#[test]
fn a_crust_that_has_set_is_dark_and_still() {
    let document = flat(1, "Pour(at: (128, 128), rate: 40, seconds: 30, runs_on: 10, cools: 10)");
    let mut studio = studio();
    let [molten, set, later] = [20.0, 60.0, 70.0]
        .map(|seconds| studio.render(&document, above(130.0, 128.0, 0.04), Shading::Shaded, seconds));
    assert!(
        mean_colour(&molten).x > 90.0 && mean_colour(&set).x < 60.0,
        "{} and {}",
        mean_colour(&molten),
        mean_colour(&set)
    );
    assert!(difference(&set, &later) < SAME);
}
