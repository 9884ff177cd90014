use glam::DVec3;
use image::{RgbImage, imageops};
use proptest::prelude::*;

use crate::formats::{ggr, palette, ramp_strip};
use crate::lava::{Ramp, RampInterpolation};
use crate::testing::seeded;

const ORANGE_TO_BLUE: &str = "1 0.5 0 1  0.1 0.2 0.9 0.5";

fn gradient(segments: &[String]) -> String {
    format!("GIMP Gradient\nName: test\n{}\n{}\n", segments.len(), segments.join("\n"))
}

fn read_one(segment: &str) -> Ramp {
    ggr::read(&gradient(&[segment.into()])).unwrap()
}

#[test]
fn every_blend_and_colour_mode_stays_within_two_steps() {
    for (blend, colouring, middle) in (0..6).flat_map(|blend| {
        (0..3).flat_map(move |colouring| [0.2, 0.5, 0.85].map(|middle| (blend, colouring, middle)))
    }) {
        let text = gradient(&[format!("0 {middle} 1 {ORANGE_TO_BLUE} {blend} {colouring} 0 0")]);
        let ramp = ggr::read(&text).unwrap();
        let segment = ggr::segments(&text).unwrap().remove(0);
        for position in (0..3000).map(|step| (f64::from(step) + 0.5) / 3000.0) {
            let exact = (segment.colour_on_side(position, position >= middle) * 255.0).round();
            let ours = DVec3::from(ramp.evaluate(position as f32).colour.0.map(f64::from));
            assert!(
                ours.abs_diff_eq(exact, 2.0),
                "blend {blend}, mode {colouring}, at {position}: {ours}, not {exact}"
            );
        }
        assert!(ramp.stops().len() < 40, "blend {blend}, mode {colouring}: {} stops", ramp.stops().len());
    }
}

#[test]
fn the_blends_and_hues_are_gimps() {
    let grey =
        |blend: u8| read_one(&format!("0 0.25 1  0 0 0 1  1 1 1 1  {blend} 0")).evaluate(0.625).colour.0[0];
    for (blend, expected) in (0..).zip([191, 202, 218, 247, 86, 255]) {
        assert!(grey(blend).abs_diff(expected) <= 2, "blend {blend} gives {}", grey(blend));
    }
    // From red to blue, one way passes green and the other magenta.
    for (colouring, expected) in [(1, [0, 255, 0]), (2, [255, 0, 255])] {
        let middle = read_one(&format!("0 0.5 1  1 0 0 1  0 0 1 1  0 {colouring}")).evaluate(0.5).colour.0;
        assert!(middle.iter().zip(expected).all(|(ours, theirs)| ours.abs_diff(theirs) <= 2), "{middle:?}");
    }
}

#[test]
fn a_simple_gradient_gets_no_more_stops_than_it_needs() {
    let count = |segment: &str| read_one(segment).stops().len();
    assert_eq!(
        [("0.5", 0), ("0.2", 0), ("0.3", 5)]
            .map(|(middle, blend)| count(&format!("0 {middle} 1 {ORANGE_TO_BLUE} {blend} 0"))),
        [2, 3, 2]
    );
    assert_eq!(count("0 0.5 1  1 0 0 1  1 0 0 1  0 0"), 1);
    let tenth = |index: u8| {
        let [from, to] = [index, index + 1].map(|edge| f64::from(edge) / 10.0);
        format!("{from} {} {to} {from} 0 0 1 {to} 0 0 1 0 0", from.midpoint(to))
    };
    assert_eq!(ggr::read(&gradient(&(0..10).map(tenth).collect::<Vec<_>>())).unwrap().stops().len(), 2);
    assert_eq!(
        read_one(&format!("0 0.3 1 {ORANGE_TO_BLUE} 5 0")).stops()[0].blend,
        RampInterpolation::Constant
    );
}

#[test]
fn a_gradient_of_too_many_stripes_is_refused() {
    let stripes = |count: u16| {
        let stripe = |index: u16| {
            let [from, to] = [index, index + 1].map(|edge| f64::from(edge) / f64::from(count));
            let grey = index % 2;
            format!("{from} {from} {to} {grey} 0 0 1 {grey} 0 0 1 0 0")
        };
        ggr::read(&gradient(&(0..count).map(stripe).collect::<Vec<_>>()))
    };
    assert_eq!(stripes(256).unwrap().stops().len(), 256);
    assert!(stripes(257).unwrap_err().to_string().contains("256 stops"));
}

#[test]
fn a_broken_gradient_names_its_line() {
    let good =
        gradient(&[format!("0 0.2 0.5 {ORANGE_TO_BLUE} 0 0"), format!("0.5 0.7 1 {ORANGE_TO_BLUE} 3 1")]);
    assert_eq!(ggr::read(&good.replace('.', ",").replace("Name: test\n", "\n")), ggr::read(&good));
    let cases = [
        ("GIMP", "PAINT", 1),
        ("\n2\n", "\ntwo\n", 3),
        ("\n2\n", "\n99999999\n", 3),
        ("0 0.2", "0 0.6", 4),
        ("0.5 0.7", "0.6 0.7", 5),
        ("0.7 1", "0.7 0.9", 5),
        ("3 1", "6 1", 5),
        ("3 1", "3", 5),
        ("0.2 0.5", "NaN 0.5", 4),
        ("\n2\n", "\n3\n", 6),
        ("\n2\n", "\n1\n", 5),
    ];
    for (right, wrong, line) in cases {
        let error = ggr::read(&good.replacen(right, wrong, 1)).unwrap_err().to_string();
        assert!(error.starts_with(&format!("line {line}: ")), "{wrong}: {error}");
    }
}

fn colours(ramp: Ramp) -> Vec<(f32, String)> {
    ramp.stops().iter().map(|stop| (stop.heat, stop.colour.into())).collect()
}

#[test]
fn a_palette_is_spaced_evenly_however_it_was_written() {
    let wanted = [(0.0, "#000000".to_owned()), (0.5, "#ff8800".into()), (1.0, "#ffee11".into())];
    let gpl = "GIMP Palette\nName: 1 2 3\nColumns: 0\nChannels: RGBA\n# made: today\n  0   0   0\n255 136 0\tOrange: hot\n255 238 17 255";
    assert_eq!(colours(palette::read_gpl(gpl).unwrap()), wanted);
    for hex in [
        "000000\nFF8800\n\nffee11\n",
        "#000, #f80, #fe1",
        ";paint.net\nFF000000\nFFFF8800\nFFFFEE11",
        "000000ff ff8800ff ffee11ff",
    ] {
        assert_eq!(colours(palette::read_hex(hex).unwrap()), wanted, "{hex}");
    }
    for (refused, cause) in [
        (palette::read_gpl(&gpl.replace("136", "336")), "line 7: "),
        (palette::read_gpl("GIMP Palette\n"), "no colours"),
        (palette::read_hex("000000\nff88oo"), "line 2: `ff88oo`"),
        (palette::read_hex("ff0000ff"), "opacity first or last"),
        (palette::read_hex(&"123456\n".repeat(257)), "limit of 256"),
    ] {
        assert!(refused.unwrap_err().to_string().contains(cause), "{cause}");
    }
}

#[test]
fn a_strip_is_followed_along_either_side_and_other_images_are_refused() {
    let colour = |fraction: f32| {
        [fraction.sqrt(), fraction * fraction, f32::from(fraction > 0.7)].map(|level| (255.0 * level) as u8)
    };
    for (length, breadth) in [(256, 1), (3000, 40), (64, 64), (5, 1)] {
        let fraction = |x: u32| x as f32 / (length - 1) as f32;
        let across = RgbImage::from_fn(length, breadth, |x, _| colour(fraction(x)).into());
        for strip in [imageops::rotate90(&across), across] {
            let ramp = ramp_strip::read(&strip.into()).unwrap();
            for x in [length / 4, length / 2, length - 1] {
                let found = ramp.evaluate(fraction(x)).colour.0;
                assert!(
                    found.iter().zip(colour(fraction(x))).all(|(a, b)| a.abs_diff(b) <= 2),
                    "{length}: {found:?}"
                );
            }
        }
    }
    let noise = |x: u32, y: u32| [crc32fast::hash(&[x, y].map(u32::to_le_bytes).concat()) as u8; 3].into();
    assert!(ramp_strip::read(&RgbImage::from_fn(900, 1, noise).into()).is_ok());
    assert!(
        ramp_strip::read(&RgbImage::from_fn(64, 64, noise).into())
            .unwrap_err()
            .to_string()
            .contains("not a strip")
    );
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_text_is_a_palette_or_names_its_fault(text in "([0-9a-fx#é;:, \n]{0,9}|ff|ffé000ff|12 34 255\n){0,8}") {
        for error in [palette::read_hex(&text), palette::read_gpl(&format!("GIMP Palette\n{text}"))].into_iter().filter_map(Result::err) {
            prop_assert!(error.to_string().starts_with("line ") || error.to_string() == "it has no colours");
        }
    }
}
