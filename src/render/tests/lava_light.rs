//! The light that lava casts, and the night.

use super::*;
use crate::testing::flat;

const NIGHT: &str = "Daylight(elevation: -30)";

fn colour_at(studio: &mut Studio, document: &Document, x: f64, y: f64) -> DVec3 {
    mean_colour(&studio.render(document, above(x, y, 0.008), Shading::Shaded, 0.0))
}

#[test]
fn a_shore_is_lit_by_the_lava_beside_it_and_more_by_more() {
    let script = r##"Look(ramp: [(0, "#f00")]), Look(name: "blue", ramp: [(0, "#00f")]),
        Lava(kind: Puddle, centre: (50, 60), radius: 25, roughness: 0), Lava(kind: Puddle, centre: (200, 60), radius: 25, roughness: 0, look: "blue"),
        Lava(kind: Puddle, centre: (50, 200), radius: 2, roughness: 0)"##;
    let [document, bare] = [script, "Spawn(at: (1, 1))"].map(|script| flat(1, &format!("{NIGHT}, {script}")));
    let mut studio = studio();
    let [red, blue, small] = [(50.0, 90.0), (200.0, 90.0), (50.0, 207.0)]
        .map(|(x, y)| colour_at(&mut studio, &document, x, y) - colour_at(&mut studio, &bare, x, y));
    assert!(red.x > 40.0 && red.z < 10.0 && blue.z > 40.0 && blue.x < 20.0, "{red} and {blue}");
    assert!(small.x > 3.0 && small.x < 0.7 * red.x, "{small} and {red}");
}

#[test]
fn the_shore_never_outshines_the_lava() {
    let script = r##"Daylight(elevation: -90), Stroke(brush: Paint("snow"), radius: 9, strength: 1, everywhere: true),
        Look(glow: 5, ramp: [(0, "#903010")]), Lava(kind: Arena, centre: (128, 128), radius: 9, roughness: 0)"##;
    let mut studio = studio();
    let [lit, unlit] = [script.to_owned(), script.replace("glow: 5", "glow: 0")]
        .map(|script| colour_at(&mut studio, &flat(1, &script), 128.0, 128.0));
    let added = (lit.x / 255.0).powf(2.2) - (unlit.x / 255.0).powf(2.2);
    assert!(added > 0.01 && added < (144.0_f64 / 255.0).powf(2.2), "{lit} and {unlit}");
}

#[test]
fn a_house_shades_the_ground_from_the_lava() {
    let lake = "Daylight(elevation: -30, azimuth: 90), Lava(kind: Puddle, centre: (128, 70), radius: 50, roughness: 0)";
    let mut studio = studio();
    let [open, shaded] =
        [lake.to_owned(), format!(r#"{lake}, Prop(model: "house", at: (128, 128))"#)].map(|script| {
            let document = flat(1, &script);
            [128.0, 148.0].map(|x| colour_at(&mut studio, &document, x, 136.0).x)
        });
    assert!(shaded[0] < 0.6 * open[0] && shaded[1] > 0.95 * open[1], "{shaded:?} and {open:?}");
}

#[test]
fn dusk_fades_into_a_night_with_a_moon_and_stars_and_exposure_brightens_it() {
    let mut studio = studio();
    let mut render = |daylight: &str, camera| {
        studio.render(&flat(1, &format!("Daylight(azimuth: 180, {daylight})")), camera, Shading::Shaded, 0.0)
    };
    let land = looking([128.0, 100.0, 30.0], [128.0, 128.0, 0.0]);
    let [day, dusk, night, exposed] =
        ["elevation: 20", "elevation: -1", "elevation: -30", "elevation: -30, exposure: 2"]
            .map(|daylight| mean_colour(&render(daylight, land)).element_sum());
    assert!(
        day > dusk && dusk > night && night > 15.0 && night < 0.4 * day && exposed > 1.8 * night,
        "{day}, {dusk}, {night}, {exposed}"
    );
    let sky = render("elevation: -30", looking([128.0, 0.0, 9.0], [128.0, 100.0, 71.5]));
    assert!(sky[(128, 96)].0.iter().all(|&channel| channel > 150), "there is no moon");
    let is_star = |&(x, y): &(u32, u32)| {
        [x - 2, x + 2].iter().all(|&beside| sky[(x, y)][0] > sky[(beside, y)][0].saturating_add(30))
    };
    assert!(
        (2..254).flat_map(|x| (0..80).map(move |y| (x, y))).filter(is_star).count() > 10,
        "there are no stars"
    );
}
