//! The colours of looks, and how well small lava reads.

use std::f64::consts::TAU;

use super::*;
use crate::assets::built_in_looks;
use crate::lava::{LavaRenderMode, Look};
use crate::store::pyramid::Pyramid;
use crate::store::text;
use crate::testing::flat;
use crate::view::{FarMaterials, FarNodeSet};
use crate::world::Contents;

const LAKE: &str = "Lava(kind: Puddle, centre: (128, 128), radius: 110)";

fn luma(pixel: &image::Rgb<u8>) -> f64 {
    DVec3::from(pixel.0.map(f64::from)).dot(DVec3::new(0.2126, 0.7152, 0.0722))
}

#[test]
fn a_stop_is_drawn_in_its_own_colour_by_day_and_night_and_only_more_intensity_glows() {
    let mut studio = studio();
    for (typed, colour) in [("#ff8214", [255, 130, 20]), ("#3070c0", [48, 112, 192]), ("#ffffff", [255; 3])] {
        for daylight in ["elevation: 60", "elevation: -30, exposure: 2"] {
            let document = flat(1, &format!(r#"{LAKE}, Daylight({daylight}), Look(ramp: [(0, "{typed}")])"#));
            let shown =
                mean_colour(&studio.render(&document, above(128.0, 128.0, 0.2), Shading::Shaded, 0.0));
            assert!(
                shown.abs_diff_eq(DVec3::from(colour.map(f64::from)), 1.5),
                "{typed} is drawn as {shown}"
            );
        }
    }
    let [bare, plain, intense] = ["#000000\"", "#ff8214\"", "#ff8214\", 8"].map(|stop| {
        let script = format!(r#"Lava(kind: Puddle, centre: (128, 100), radius: 26, roughness: 0), Look(glow: 0, ramp: [(0, "{stop})])"#);
        let frame = studio.render(&flat(1, &script), above(128.0, 128.0, 0.3), Shading::Shaded, 0.0);
        mean_colour(&image::imageops::crop_imm(&frame, 100, 70, 56, 10).to_image()).x
    });
    assert!(plain < bare + 1.0 && intense > bare + 10.0, "{bare}, {plain} and {intense}");
}

/// The colours are the means of what the release that wrote format 5 drew.
#[test]
fn a_look_from_format_5_keeps_its_appearance() {
    let looks = [
        (
            r##"(ramp: [(0.0, "#0c0202"), (0.22, "#4a0602"), (0.48, "#c42203"), (0.72, "#ff7008"), (0.9, "#ffb838"), (1.0, "#ffeeb0")])"##,
            [112.6, 54.2, 22.2],
        ),
        (
            r##"(scale: 1.3, speed: 2, octaves: 4, warp: 0.8, crust: 0.1, rim: 2.5, glow: 0.7, ramp: [(0.0, "#1c0606", 1, Constant),
            (0.4, "#6c0c06", 1, Constant), (0.56, "#b82008", 1, Constant), (0.71, "#d8500c", 1, Constant), (0.86, "#e8a020", 1, Constant)])"##,
            [170.7, 56.2, 12.3],
        ),
        (
            r##"(scale: 0.6, speed: 4, direction: 100, warp: 2.2, crust: 0, rim: 2.5, glow: 1.1, ramp: [(0.1, "#100202"),
            (0.38, "#7a0c02"), (0.6, "#e03a02"), (0.8, "#ff8c10"), (1.0, "#ffe070", 1.6)])"##,
            [234.2, 150.1, 29.1],
        ),
    ];
    let mut studio = studio();
    for (file, before) in looks {
        let mut document = flat(1, LAKE);
        let look: Look = text::from_ron(file).unwrap();
        assert_eq!(
            text::from_ron::<Look>(&text::to_ron(&look, 2).unwrap()).unwrap(),
            look,
            "it is converted twice"
        );
        document.contents.look = look.into();
        let shown = mean_colour(&studio.render(&document, above(128.0, 128.0, 0.3), Shading::Shaded, 0.0));
        assert!(shown.abs_diff_eq(before.into(), 3.5), "{shown} was {before:?}");
    }
}

#[test]
fn each_shape_river_and_pour_has_its_own_look_even_far_off() {
    let script = r##"Daylight(haze: 0), Look(ramp: [(0, "#f00")]), Look(name: "green", ramp: [(0, "#0f0")]), Look(name: "blue", ramp: [(0, "#00f")]),
        Lava(kind: Puddle, centre: (100, 128), radius: 40), Lava(kind: Puddle, centre: (100, 128), radius: 9, look: "green"),
        River(path: [(160, 60), (160, 200)], width: 9, lava: true, look: "blue"), Pour(at: (200, 128), look: "green", start: -99),
        Lava(kind: Puddle, centre: (1400, 128), radius: 60, look: "blue")"##;
    let document = flat(6, script);
    let mut studio = studio();
    let resident = resident_around(&document, DVec2::ZERO);
    for (x, colour) in [
        (75.0, [255, 0, 0]),
        (100.0, [0, 255, 0]),
        (160.0, [0, 0, 255]),
        (200.0, [0, 255, 0]),
        (1400.0, [0, 0, 255]),
    ] {
        let camera = above(x, 128.0, 0.3);
        let far_materials = FarMaterials::of(&document.contents, 0.0);
        let pyramid = Pyramid::new(resident.grid, None);
        let far =
            FarNodeSet::build_visible(&camera, SIZE.into(), resident.region, 0.0, &pyramid, &far_materials);
        let frame =
            studio.draw(&Scene { far: Some(&far), ..Scene::new(&resident, &document.contents, camera) }).1;
        assert_eq!(frame[(128, 96)].0.map(|channel| if channel > 127 { 255 } else { 0 }), colour, "at {x}");
    }
}

#[test]
fn small_puddles_have_a_lip_and_read_alike_with_every_preset_in_both_modes() {
    const PIXEL: f64 = 0.125;
    let centres =
        [(-10.0, -5.0), (0.0, -5.0), (10.0, -5.0), (-10.0, 5.0), (0.0, 5.0), (10.0, 5.0)].map(DVec2::from);
    let puddles = centres.map(|at| {
        format!(
            "Lava(kind: Puddle, centre: ({}, {}), radius: 2.5, points: 64, roughness: 0)",
            128.0 + at.x,
            128.0 - at.y
        )
    });
    let document = flat(1, &puddles.join(","));
    let resident = resident_around(&document, DVec2::ZERO);
    let mut studio = studio();
    for (name, look) in built_in_looks() {
        for mode in [LavaRenderMode::Simplex, LavaRenderMode::Classic] {
            let contents = Contents { look: look.clone().into(), ..document.contents.clone() };
            let scene = Scene::new(&resident, &contents, above(128.0, 128.0, PIXEL));
            let frame = studio.draw(&Scene { lava_mode: mode, flow_seconds: 7.0, ..scene }).1;
            let ring = |centre: DVec2, radius: f64| {
                let pixels = (0..48).map(move |step| {
                    (centre + DVec2::from_angle(TAU * f64::from(step) / 48.0) * radius) / PIXEL
                });
                Vec::from_iter(pixels.map(|at| luma(&frame[(at + SIZE.as_dvec2() / 2.0).as_uvec2().into()])))
            };
            let means = centres.map(|centre| {
                // The lip is a pixel or two wide, so either ring may miss it.
                let [inner, outer, ground] = [2.38, 2.45, 2.9].map(|radius| ring(centre, radius));
                let standing_out = (0..48).filter(|&at| inner[at].max(outer[at]) > ground[at] + 20.0).count();
                assert!(
                    standing_out >= 44,
                    "{name}, {mode:?}: the lip stands out at {standing_out} of 48 places"
                );
                [0.6, 1.2, 1.8, 2.2].into_iter().flat_map(|radius| ring(centre, radius)).sum::<f64>() / 192.0
            });
            let [dimmest, brightest] =
                [f64::min, f64::max].map(|pick| means.into_iter().reduce(pick).unwrap());
            assert!(dimmest > 35.0 && dimmest > 0.55 * brightest, "{name}, {mode:?}: {means:?}");
        }
    }
}

#[test]
fn the_lip_is_hotter_where_the_front_advances() {
    let script = r##"Look(ramp: [(0, "#000"), (1, "#f00")], crust: 1),
        Lava(kind: Puddle, centre: (128, 128), radius: 8, roughness: 0, points: 64, shift: [(-5, (-10, 0)), (5, (10, 0))])"##;
    let frame = studio().render(&flat(1, script), above(128.0, 128.0, 0.08), Shading::Shaded, 0.0);
    let [behind, ahead] =
        [28, 220].map(|x| mean_colour(&image::imageops::crop_imm(&frame, x, 86, 8, 20).to_image()).x);
    assert!(ahead > 1.3 * behind, "{ahead} and {behind}");
}

#[test]
fn a_shallow_pool_looks_as_a_deep_one_does() {
    let mut studio = studio();
    let [shallow, deep] = [0.15, 5.0].map(|level| {
        let document =
            flat(1, &format!("Lava(kind: Puddle, centre: (128, 128), radius: 100, level: {level})"));
        mean_colour(&studio.render(&document, above(128.0, 128.0, 0.3), Shading::Shaded, 0.0)).x
    });
    assert!((shallow / deep - 1.0).abs() < 0.08, "{shallow} and {deep}");
}

#[test]
fn each_effect_shows_is_the_same_each_time_and_stays_out_of_the_mask() {
    let camera = looking([128.0, 100.0, 4.0], [128.0, 128.0, 5.0]);
    let mut studio = studio();
    let mut render = |effect: &str, shading| {
        studio.render(
            &flat(1, &format!(r##"{LAKE}, Look({effect} ramp: [(0, "#100"), (1, "#f80")])"##)),
            camera,
            shading,
            7.3,
        )
    };
    let [plain, mask] = [Shading::Shaded, Shading::Mask].map(|shading| render("", shading));
    for effect in ["embers: 1,", "smoke: 1,", "heat_haze: 1,"] {
        let frame = render(effect, Shading::Shaded);
        let changed =
            frame.pixels().zip(plain.pixels()).filter(|(one, other)| one[0].abs_diff(other[0]) > 8).count();
        assert!(changed > 100, "{effect} changes {changed} pixels");
        assert!(
            render(effect, Shading::Mask) == mask && render(effect, Shading::Shaded) == frame,
            "{effect}"
        );
    }
}
