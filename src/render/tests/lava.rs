use super::*;
use crate::testing::{edited, flat};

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
        Lava(kind: Puddle, centre: (128, 140), radius: 9, scale: [(0, 0), (10, 1)]),";
    let (mut studio, document) = (studio(), flat(1, script));
    for seconds in [0.0, 7.0] {
        let mask = studio.shoot(&document, above(128.0, 128.0, 0.75), Shading::Mask, seconds);
        let burns = |place: DVec2| {
            document.contents.lava.burns(place, document.ground().height(place).unwrap(), seconds)
        };
        let is_wrong = |&(x, y, pixel): &(u32, u32, &image::Rgb<u8>)| {
            let place =
                128.0 + (UVec2::new(x, y).as_dvec2() + 0.5 - SIZE.as_dvec2() / 2.0) * DVec2::new(0.75, -0.75);
            [DVec2::ZERO, DVec2::X, DVec2::Y, -DVec2::X, -DVec2::Y]
                .iter()
                .all(|aside| burns(place + aside * 0.3) != (pixel.0 == RED))
        };
        assert!(mask.pixels().filter(|pixel| pixel.0 == RED).count() > 9000);
        assert_eq!(mask.enumerate_pixels().filter(is_wrong).count(), 0, "at {seconds} s");
    }
}

#[test]
fn a_new_ramp_shows_in_the_next_frame() {
    let (mut studio, document, camera) = (studio(), flat(1, LAKE), above(128.0, 128.0, 0.3));
    let red = mean_colour(&studio.shoot(&document, camera, Shading::Shaded, 0.0));
    let blue = mean_colour(&studio.shoot(
        &edited(document, r##"Ramp([(0, "#000010"), (1, "#2050ff")])"##),
        camera,
        Shading::Shaded,
        0.0,
    ));
    assert!(red.x > red.z + 40.0 && blue.z > blue.x + 40.0, "{red} and {blue}");
}

#[test]
fn lava_has_dark_crust_and_bright_cracks_and_lights_its_shore() {
    let (mut studio, document) =
        (studio(), flat(1, "Lava(kind: Puddle, centre: (128, 128), radius: 80, roughness: 0, points: 64)"));
    let lake = studio.shoot(&document, above(128.0, 128.0, 0.4), Shading::Shaded, 0.0);
    let share = |reds: std::ops::RangeInclusive<u8>| {
        lake.pixels().filter(|pixel| reds.contains(&pixel[0])).count() as f64 / lake.pixels().len() as f64
    };
    assert!(share(0..=90) > 0.2 && share(230..=255) > 0.05);
    let [lit, unlit] = [&document, &flat(1, "")].map(|document| {
        mean_colour(&studio.shoot(document, above(128.0, 213.0, 0.01), Shading::Shaded, 0.0))
    });
    assert!(lit.x > unlit.x + 5.0, "{lit} and {unlit}");
}

#[test]
fn lava_flows_as_smoothly_after_a_week() {
    let (mut studio, document) = (studio(), flat(1, LAKE));
    let mut change = |from: f64, by: f64| {
        let [now, later] = [from, from + by]
            .map(|seconds| studio.shoot(&document, above(128.0, 128.0, 0.5), Shading::Shaded, seconds));
        difference(&now, &later)
    };
    let (first_frame, a_week_on) = (change(0.0, 1.0 / 60.0), change(604_800.0, 1.0 / 60.0));
    assert!(
        first_frame > 0.02 && (0.5..2.0).contains(&(a_week_on / first_frame)),
        "{first_frame} and {a_week_on}"
    );
    assert!(change(0.0, 5.0) > 15.0 * first_frame);
}
