//! Ramps, terraces, stamps, holes, the brushes that replace or erase a material, and masks.

use super::{samples_between, weight};
use crate::store::Document;
use crate::testing::{edited, flat, height, tiles};

const SLOPE: &str = "Stroke(brush: Flatten(40), path: [(228, 128)], radius: 9, hardness: 1, strength: 1),
    Stroke(brush: Ramp, path: [(28, 128), (228, 128)], radius: 30, hardness: 0.7),";
const ALL_OVER: &str = "everywhere: true, radius: 8, strength: 1";

#[test]
fn a_ramp_is_even_and_terraces_step_it() {
    let ramp = flat(1, SLOPE);
    assert!(
        samples_between((28, 110), (228, 146))
            .all(|(x, y)| (height(&ramp, x, y) - f64::from(x - 28) / 5.0).abs() < 0.01)
    );
    let stepped = edited(ramp, &format!("Stroke(brush: Terrace(10), {ALL_OVER})"));
    assert_eq!(
        [65, 78, 90, 115, 128, 140].map(|x| height(&stepped, x, 128)),
        [10.0, 10.0, 10.0, 20.0, 20.0, 20.0]
    );
}

#[test]
fn sharpen_lifts_a_ridge_and_leaves_an_even_slope() {
    let ridge = format!("{SLOPE} Stroke(brush: Raise, path: [(60, 30)], radius: 6),");
    let before = flat(1, &ridge);
    let after = flat(1, &format!("{ridge} Stroke(brush: Sharpen, size: 12, {ALL_OVER})"));
    assert!(height(&after, 60, 30) > height(&before, 60, 30) + 0.5);
    assert!((height(&after, 128, 128) - height(&before, 128, 128)).abs() < 0.02);
}

#[test]
fn a_stamp_has_its_shape_height_and_rotation() {
    let stamp = |more: &str| {
        flat(1, &format!("Stroke(brush: Stamp(10), path: [(128, 128)], radius: 40, hardness: 1, {more})"))
    };
    let square = stamp("tip: Square");
    let rotated = stamp("tip: Square, rotation: 45");
    let crater = stamp("tip: Crater");
    assert_eq!([height(&square, 150, 150), height(&square, 160, 128)], [10.0, 0.0]);
    assert_eq!([height(&rotated, 150, 150), height(&rotated, 160, 128)], [0.0, 10.0]);
    assert!(height(&crater, 128, 128) < -5.0);
    assert!(height(&crater, 150, 128) > 5.0);
    assert!(tiles(&square) != tiles(&stamp("tip: Square, jitter: 1")));
}

#[test]
fn a_hole_is_cut_and_filled_without_touching_the_land() {
    let cut =
        flat(1, &format!("{SLOPE} Stroke(brush: CutHole, path: [(128, 128)], radius: 10, strength: 0.01)"));
    let is_hole = |x: f64| cut.ground().column((x, 128.0).into()).unwrap().is_hole;
    assert_eq!([128.0, 137.0, 139.0].map(is_hole), [true, true, false]);
    assert!(
        tiles(&edited(cut, "Stroke(brush: FillHole, path: [(128, 128)], radius: 11)"))
            == tiles(&flat(1, SLOPE))
    );
}

#[test]
fn a_material_is_replaced_or_erased_and_the_others_stay() {
    let mixed = r#"Stroke(brush: Paint("sand"), path: [(60, 60)], radius: 20, strength: 1, hardness: 0),
        Stroke(brush: Paint("rock"), path: [(70, 60)], radius: 20, strength: 0.3, hardness: 0),"#;
    let then = |brush: &str| flat(1, &format!("{mixed} Stroke(brush: {brush}, {ALL_OVER})"));
    let before = flat(1, mixed);
    let replaced = then(r#"Replace("sand", "snow")"#);
    let erased = then(r#"Erase("sand")"#);
    for (x, y) in samples_between((35, 35), (95, 85)) {
        assert_eq!(
            ["snow", "rock"].map(|name| weight(&replaced, name, x, y)),
            ["sand", "rock"].map(|name| weight(&before, name, x, y))
        );
        assert_eq!(weight(&erased, "sand", x, y), 0);
        assert!(weight(&erased, "rock", x, y) >= weight(&before, "rock", x, y));
    }
}

#[test]
fn masks_keep_a_brush_to_a_curvature_or_a_material_and_softness_widens_their_edge() {
    let land = r#"Stroke(brush: Raise, path: [(40, 40)], radius: 7, strength: 1, hardness: 0),
        Stroke(brush: Lower, path: [(90, 40)], radius: 7, strength: 1, hardness: 0),
        Stroke(brush: Paint("sand"), path: [(140, 40)], radius: 9, strength: 1),"#;
    let snow =
        |mask: &str| flat(1, &format!(r#"{SLOPE} {land} Stroke(brush: Paint("snow"), {mask}, {ALL_OVER})"#));
    let at_marks = |document: Document| [40, 90, 140].map(|x| weight(&document, "snow", x, 40));
    assert_eq!(at_marks(snow("curvature: (-1, -0.3)")), [255, 0, 0]);
    assert_eq!(at_marks(snow("curvature: (0.3, 1)")), [0, 255, 0]);
    assert_eq!(at_marks(snow(r#"on: "sand""#)), [0, 0, 255]);
    assert_eq!(at_marks(snow(r#"not_on: "sand""#)), [255, 255, 0]);
    let [crisp, soft] = [1, 4].map(|softness| {
        let document = snow(&format!("height: (20, 99), softness: {softness}"));
        (28..228).filter(|&x| (1..255).contains(&weight(&document, "snow", x, 128))).count()
    });
    assert!(crisp > 5);
    assert!(soft > 3 * crisp);
}

#[test]
fn a_raised_limit_lets_a_patch_hold_eight_materials() {
    let dab = |(name, x): (&str, i32)| {
        format!(r#"Stroke(brush: Paint("{name}"), path: [({x}, 48)], radius: 2, strength: 1),"#)
    };
    let dabs: String = super::MATERIALS.into_iter().zip((35..).step_by(4)).skip(1).map(dab).collect();
    let material_count =
        |first: &str| tiles(&flat(1, &format!("{first} {dabs}")))[0].ground.splats[9].materials().len();
    assert_eq!([material_count(""), material_count("MaterialLimit(8),")], [4, 8]);
}
