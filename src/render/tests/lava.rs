use super::*;
use crate::lava::{LavaRenderMode, Look, Stop};
use crate::testing::{edited, flat};
use crate::world::Contents;

const LAKE: &str = "Lava(kind: Puddle, centre: (128, 128), radius: 100)";

#[test]
fn lava_is_drawn_exactly_where_it_burns() {
    let script = "
        Stroke(brush: Lower, path: [(90, 150)], radius: 25), Stroke(brush: Raise, path: [(95, 155)], radius: 8, strength: 1, seconds: 3),
        Lava(kind: Arena, centre: (128, 128), radius: 60, roughness: 0.4, reach: 75, scale: [(0, 1), (10, 0.5)]),
        Lava(kind: Puddle, centre: (90, 150), radius: 22, level: -2),
        Lava(kind: Clearing, centre: (150, 100), radius: 20, roughness: 0.7, points: 6),
        Lava(kind: Clearing, centre: (80, 145), radius: 5),
        Lava(kind: Puddle, centre: (140, 110), radius: 12, roughness: 0.5, points: 40),
        Lava(kind: Puddle, centre: (128, 140), radius: 9, scale: [(0, 0), (10, 1)]),
        Lava(kind: Puddle, centre: (120, 120), radius: 6, shift: [(0, (0, 0), Smooth), (9, (-9, -14))], pulls: {1: [(0, 1), (7, 3)]}, appears: 3),
        Lava(kind: Puddle, centre: (110, 110), radius: 9, roughness: 0.8, points: 6, turn: [(0, 0), (5, 300)], pivot: (120, 115), repeat: 5, warning: 2),
        Lava(kind: Puddle, centre: (150, 145), radius: 6, level: -1, rise: [(0, 0), (7, 2)]),";
    let mut studio = studio();
    let document = flat(1, script);
    for seconds in [0.0, 7.0] {
        let mask = studio.render(&document, above(128.0, 128.0, 0.75), Shading::Mask, seconds);
        let burns = |position: DVec2| {
            document.contents.lava.is_lava(position, document.ground().height(position).unwrap(), seconds)
        };
        let is_wrong = |&(x, y, pixel): &(u32, u32, &image::Rgb<u8>)| {
            let position =
                128.0 + (UVec2::new(x, y).as_dvec2() + 0.5 - SIZE.as_dvec2() / 2.0) * DVec2::new(0.75, -0.75);
            [DVec2::ZERO, DVec2::X, DVec2::Y, -DVec2::X, -DVec2::Y]
                .iter()
                .all(|offset| burns(position + offset * 0.3) != (pixel.0 == RED))
        };
        assert!(mask.pixels().filter(|pixel| pixel.0 == RED).count() > 9000);
        assert_eq!(mask.enumerate_pixels().filter(is_wrong).count(), 0, "at {seconds} s");
    }
}

#[test]
fn a_new_ramp_shows_in_the_next_frame() {
    let mut studio = studio();
    let document = flat(1, LAKE);
    let camera = above(128.0, 128.0, 0.3);
    let red = mean_colour(&studio.render(&document, camera, Shading::Shaded, 0.0));
    let blue = mean_colour(&studio.render(
        &edited(document, r##"Ramp([(0, "#000010"), (1, "#2050ff")])"##),
        camera,
        Shading::Shaded,
        0.0,
    ));
    assert!(red.x > red.z + 40.0, "{red} and {blue}");
    assert!(blue.z > blue.x + 40.0, "{red} and {blue}");
}

#[test]
fn lava_has_dark_crust_and_bright_cracks_and_lights_its_shore() {
    let mut studio = studio();
    let document = flat(1, "Lava(kind: Puddle, centre: (128, 128), radius: 80, roughness: 0, points: 64)");
    let lake = studio.render(&document, above(128.0, 128.0, 0.4), Shading::Shaded, 0.0);
    let fraction = |reds: std::ops::RangeInclusive<u8>| {
        lake.pixels().filter(|pixel| reds.contains(&pixel[0])).count() as f64 / lake.pixels().len() as f64
    };
    assert!(fraction(0..=90) > 0.2);
    assert!(fraction(230..=255) > 0.05);
    let [lit, unlit] = [&document, &flat(1, "")].map(|document| {
        mean_colour(&studio.render(document, above(128.0, 213.0, 0.01), Shading::Shaded, 0.0))
    });
    assert!(lit.x > unlit.x + 5.0, "{lit} and {unlit}");
}

#[test]
fn lava_flows_as_smoothly_after_a_week() {
    let mut studio = studio();
    let document = flat(1, LAKE);
    let mut change = |from: f64, by: f64| {
        let [now, later] = [from, from + by]
            .map(|seconds| studio.render(&document, above(128.0, 128.0, 0.5), Shading::Shaded, seconds));
        difference(&now, &later)
    };
    let first_frame = change(0.0, 1.0 / 60.0);
    let after_a_week = change(604_800.0, 1.0 / 60.0);
    assert!(first_frame > 0.02, "{first_frame} and {after_a_week}");
    assert!((0.5..2.0).contains(&(after_a_week / first_frame)), "{first_frame} and {after_a_week}");
    assert!(change(0.0, 5.0) > 15.0 * first_frame);
}

#[test]
fn overlapping_shapes_look_as_one_does() {
    let pair = "Lava(kind: Puddle, centre: (88, 128), radius: 70, roughness: 0), Lava(kind: Puddle, centre: (168, 128), radius: 70, roughness: 0)";
    // The first puddle's outline runs through the middle of this view.
    let mut studio = studio();
    let camera = above(155.0, 128.0, 0.05);
    let [joined, whole] =
        [pair, LAKE].map(|script| studio.render(&flat(1, script), camera, Shading::Shaded, 0.0));
    assert!(difference(&joined, &whole) < SAME);
}

#[test]
fn no_rim_shows_where_two_shapes_only_just_overlap() {
    let look = r##"Look(crust: 0, rim: 5, ramp: [(0, "#000"), (1, "#a40")])"##;
    let puddle = |x| format!("Lava(kind: Puddle, centre: ({x}, 128), radius: 40, roughness: 0, points: 64)");
    let mut studio = studio();
    let [seam, shore] =
        [format!("{look}, {}, {}", puddle(89.5), puddle(166.5)), format!("{look}, {}", puddle(89.5))].map(
            |script| {
                mean_colour(&studio.render(
                    &flat(1, &script),
                    above(128.0, 128.0, 0.005),
                    Shading::Shaded,
                    0.0,
                ))
                .x
            },
        );
    assert!(seam > 2.0 * shore, "{seam} and {shore}");
}

#[test]
fn a_pool_above_the_ground_stands_on_a_wall() {
    let document = flat(1, "Lava(kind: Puddle, centre: (128, 128), radius: 20, level: 8)");
    let mask =
        studio().render(&document, looking([128.0, 70.0, 4.0], [128.0, 128.0, 4.0]), Shading::Mask, 0.0);
    assert_eq!(mask[(SIZE.x / 2, SIZE.y / 2)].0, RED);
}

#[test]
fn every_control_and_preset_changes_the_frame_in_both_modes() {
    let mut studio = studio();
    let camera = above(205.0, 128.0, 0.2);
    let document = flat(1, "Lava(kind: Puddle, centre: (128, 128), radius: 90, roughness: 0)");
    let resident = resident_around(&document, DVec2::ZERO);
    let base = Look::clone(&document.contents.look);
    let brighter: Vec<Stop> = base.ramp.stops().iter().map(|&stop| Stop { intensity: 3.0, ..stop }).collect();
    let mut looks = vec![
        Look { scale: 2.0, ..base.clone() },
        Look { speed: 2.0, ..base.clone() },
        Look { direction: 200.0, ..base.clone() },
        Look { octaves: 2, ..base.clone() },
        Look { warp: 0.0, ..base.clone() },
        Look { crust: 0.8, ..base.clone() },
        Look { rim: 8.0, ..base.clone() },
        Look { glow: 5.0, ..base.clone() },
        Look { ramp: brighter.try_into().unwrap(), ..base },
    ];
    looks.extend(crate::assets::built_in_looks().iter().map(|(_, look)| look.clone()));
    let mut frames = Vec::new();
    for (mode, look) in [LavaRenderMode::Simplex, LavaRenderMode::Classic]
        .into_iter()
        .flat_map(|mode| looks.iter().map(move |look| (mode, look)))
    {
        let contents = Contents { look: look.clone().into(), ..document.contents.clone() };
        let frame = studio
            .draw(&Scene { lava_mode: mode, flow_seconds: 9.0, ..Scene::new(&resident, &contents, camera) })
            .1;
        assert!(frames.iter().all(|other| difference(other, &frame) > 2.0 * SAME), "{mode:?} {look:?}");
        frames.push(frame);
    }
}

#[test]
fn the_histogram_counts_the_lava_in_view_by_its_heat() {
    let mut studio = studio();
    let mut mean_heat = |crust: f32| {
        let document = flat(1, &format!(r##"{LAKE}, Look(crust: {crust}, ramp: [(0, "#f00")])"##));
        studio.render(&document, above(128.0, 128.0, 1.3), Shading::Shaded, 0.0);
        let counts = studio.renderer.heat_histogram(LavaRenderMode::Simplex, 0).unwrap().unwrap().0;
        let total: u32 = counts.iter().sum();
        assert!((4500..6500).contains(&total), "a third of the view is lava, not {total} of 16,000");
        (0..).zip(counts).map(|(bin, count)| bin * count).sum::<u32>() / total
    };
    assert!(mean_heat(0.0) > 2 * mean_heat(1.0));
}

#[test]
fn a_hidden_shape_is_left_out_only_in_the_editor() {
    let document = flat(1, LAKE);
    let id = document.contents.lava.iter().next().unwrap().id;
    let mut studio = studio();
    let document = edited(document, &format!(r#"LabelLava(ids: ["{id}"], hidden: true)"#));
    let resident = resident_around(&document, DVec2::ZERO);
    let scene = Scene::new(&resident, &document.contents, above(128.0, 128.0, 1.0));
    assert_eq!(
        [false, true]
            .map(|skip_hidden_shapes| studio.draw(&Scene { skip_hidden_shapes, ..scene }).0.has_visible_lava),
        [true, false]
    );
}

#[test]
fn the_ground_shows_a_warning_just_where_a_game_gets_one() {
    let script = |warning: f32| {
        format!(
            "Lava(kind: Arena, centre: (128, 128), radius: 45, scale: [(10, 1), (14, 0.7)], warning: {warning}),
            Lava(kind: Puddle, centre: (115, 128), radius: 7, repeat: 20, appears: 12, ends: 15, warning: {warning}),
            Lava(kind: Puddle, centre: (140, 128), radius: 3, pivot: (135, 128), turn: [(0, 0), (12, 360)], repeat: 12, warning: {warning}),
            Lava(kind: Clearing, centre: (110, 128), radius: 4)"
        )
    };
    let mut studio = studio();
    let [plain, warned] = [0.0, 3.0].map(|warning| flat(1, &script(warning)));
    for (quality, seconds, least) in [(Quality::Full, 10.5, 5000), (Quality::Draft, 30.5, 300)] {
        studio.renderer.quality = quality;
        let [before, after] = [&plain, &warned]
            .map(|map| studio.render(map, above(128.0, 128.0, 0.5), Shading::Shaded, seconds));
        let mut counts = [[0; 2]; 2];
        for (x, y, pixel) in after.enumerate_pixels() {
            let position =
                128.0 + (UVec2::new(x, y).as_dvec2() + 0.5 - SIZE.as_dvec2() / 2.0) * DVec2::new(0.5, -0.5);
            let warns =
                |offset: DVec2| warned.lava_query().warning(position + offset, seconds).unwrap().is_some();
            if [DVec2::X, DVec2::Y, -DVec2::X, -DVec2::Y]
                .iter()
                .all(|&offset| warns(offset) == warns(DVec2::ZERO))
            {
                let change: u32 =
                    pixel.0.iter().zip(before[(x, y)].0).map(|(a, b)| u32::from(a.abs_diff(b))).sum();
                counts[usize::from(warns(DVec2::ZERO))][usize::from(change > 24)] += 1;
            }
        }
        let [[_, stray], [missed, shown]] = counts;
        assert!(shown > least && 20 * (stray + missed) < shown, "{quality:?}: {counts:?}");
    }
}

#[test]
fn a_turning_shape_carries_its_pattern_round() {
    let script = r##"Look(speed: 0, embers: 0, smoke: 0, heat_haze: 0, ramp: [(0, "#000"), (1, "#f80")]),
        Lava(kind: Puddle, centre: (128, 128), radius: 100, turn: [(0, 0), (1, 180)])"##;
    let mut studio = studio();
    let [start, turned] = [0.0, 1.0]
        .map(|seconds| studio.render(&flat(1, script), above(128.0, 128.0, 0.3), Shading::Shaded, seconds));
    let [carried, left] =
        [image::imageops::rotate180(&start), start].map(|expected| correlation(&expected, &turned));
    assert!(carried > 0.8 && left < 0.4, "{carried} and {left}");
}
