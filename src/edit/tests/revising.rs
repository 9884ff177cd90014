//! Changing landforms after they are made.

use super::{height_difference, hills, look_alike, refusal, weight};
use crate::edit::finish_merge;
use crate::store::Document;
use crate::testing::{edited, flat, height, merged, props, same_map, tiles};

const PEAK: &str =
    r#"Mountain(name: "peak", outline: [(40, 40), (200, 50), (190, 210), (50, 200)], height: 80, seed: 3),"#;
const PAD: &str = r#"Pad(name: "pad", outline: [(240, 240), (280, 240), (280, 280), (240, 280)]),"#;

fn set(changes: &str) -> String {
    format!(r#"SetLandform(landform: "peak", {changes}),"#)
}

fn summit(document: &Document) -> (f64, (i32, i32)) {
    super::samples_between((0, 0), (511, 511))
        .map(|(x, y)| (height(document, x, y), (x, y)))
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .unwrap()
}

#[test]
fn a_mountain_moves_with_its_shape_and_paint_and_hand_work_stays() {
    let by_hand = r#"Stroke(brush: Raise, path: [(120, 120)], radius: 8), Stroke(brush: Paint("ash"), path: [(99, 99)], radius: 5, strength: 1),"#;
    let before = flat(2, PEAK);
    let moved = flat(2, &[PEAK, by_hand, &set("shift: (200, 150)")].concat());
    for (x, y) in super::samples_between((45, 45), (199, 199)).step_by(7) {
        assert_eq!(height(&moved, x + 200, y + 150), height(&before, x, y));
        assert_eq!(weight(&moved, "rock", x + 200, y + 150), weight(&before, "rock", x, y));
    }
    let without = flat(2, by_hand);
    assert_eq!((height(&moved, 120, 120), weight(&moved, "ash", 99, 99)), (height(&without, 120, 120), 255));
    assert_eq!(height_difference(&edited(moved, r#"Remove("peak")"#), &without), 0.0);
}

#[test]
fn a_mountain_that_is_moved_off_the_edge_and_back_is_whole() {
    assert!(same_map(
        &hills(&[PEAK, &set("shift: (-120, 0)"), &set("shift: (120, 0)")].concat()),
        &hills(PEAK)
    ));
    assert!(same_map(&hills(&format!(r#"{PEAK} Remove("peak")"#)), &hills("")));
    let grown = edited(flat(2, &[PEAK, &set("shift: (-120, 0)")].concat()), "Grow(west: 1)");
    assert_eq!(height(&grown, -20, 120), height(&flat(2, PEAK), 100, 120));
}

#[test]
fn a_landform_turns_and_scales_about_its_centre_and_can_be_copied() {
    let (top, (x, y)) = summit(&flat(2, PEAK));
    let (turned_top, turned_at) = summit(&flat(2, &[PEAK, &set("turn: 180")].concat()));
    assert_eq!((turned_top, turned_at), (top, (240 - x, 250 - y)));
    let small = flat(2, &[PEAK, &set("scale: 0.5, height: 40")].concat());
    assert!((summit(&small).0 / top - 0.5).abs() < 0.05 && height(&small, 70, 125) == 0.0);
    let copied = flat(2, &format!(r#"{PEAK} CopyLandform(landform: "peak", shift: (250, 0))"#));
    assert_eq!([height(&copied, x, y), height(&copied, x + 250, y)], [top; 2]);
    assert_eq!(copied.contents.landforms.list()[1].name, "peak 2");
    assert_eq!(refusal(&copied, &set("banks: 3")), r#"the mountain "peak" has no `banks`"#);
    assert!(refusal(&copied, &set("shift: (9000, 0)")).contains("off the map"));
}

#[test]
fn a_pad_stays_level_whatever_changes_under_it_and_follows_the_ground_when_moved() {
    let is_level = |document: &Document, east: i32| {
        super::samples_between((241, 241), (279, 279))
            .all(|(x, y)| height(document, x + east, y) == height(document, 260 + east, 260))
    };
    let document = hills(&format!(r#"{PEAK} AddLayer(name: "town"), OnLayer(layer: "town", edit: {PAD})"#));
    let level = height(&document, 260, 260);
    let document = edited(
        document,
        &(set("shift: (140, 140)") + "Stroke(brush: Noise, path: [(260, 260)], radius: 50)"),
    );
    assert!(is_level(&document, 0) && height(&document, 260, 260) == level);
    let moved = edited(document, r#"SetLandform(landform: "pad", shift: (20, 0))"#);
    assert!(is_level(&moved, 20) && height(&moved, 280, 260) > level + 10.0);
    // On one layer, it rises over the hand work that it is moved onto.
    let bump = "Stroke(brush: Raise, path: [(260, 260), (400, 260)], radius: 9),";
    assert!(is_level(
        &hills(&format!(
            r#"{PAD} {PEAK} {} {bump} SetLandform(landform: "pad", shift: (-150, 0))"#,
            set("shift: (0, 140)")
        )),
        -150
    ));
}

#[test]
fn a_stamp_adds_raises_or_lowers() {
    let stamp = |blend: &str| {
        flat(1, &format!("Stamp(shape: Crater, at: (128, 128), radius: 60, height: 20, blend: {blend})"))
    };
    let [added, raised, lowered] = ["Add", "RaiseOnly", "LowerOnly"]
        .map(stamp)
        .map(|document| [128, 161].map(|x| height(&document, x, 128)));
    assert!(added[0] < -10.0 && added[1] > 10.0);
    assert_eq!([raised, lowered], [[0.0, added[1]], [added[0], 0.0]]);
}

#[test]
fn a_chasm_gives_back_the_land_and_the_props_when_it_moves() {
    let house = r#"Prop(model: "house", at: (99, 99)),"#;
    let cut = hills(&format!(r#"{house} Chasm(name: "gap", outline: [(80, 80), (130, 80), (99, 130)])"#));
    assert!(props(&cut).is_empty() && !cut.ground().column((99.0, 99.0).into()).unwrap().is_land);
    let moved = edited(cut, r#"SetLandform(landform: "gap", shift: (250, 0))"#);
    assert!(props(&moved).len() == 1 && !moved.ground().column((349.0, 99.0).into()).unwrap().is_land);
    assert!(same_map(&edited(moved, r#"Remove("gap")"#), &hills(house)));
}

#[test]
fn a_smooth_outline_bulges_past_its_corners_polygon() {
    let pad = |smooth: bool| {
        flat(
            1,
            &format!(
                "Pad(outline: [(50, 50), (150, 50), (150, 150), (50, 150)], height: 5, banks: 1, smooth: {smooth})"
            ),
        )
    };
    assert_eq!([false, true].map(|smooth| height(&pad(smooth), 100, 38)), [0.0, 5.0]);
}

#[test]
fn a_mountain_that_one_side_moved_and_the_other_lowered_is_both() {
    let (moved, lowered) = (set("shift: (30, 0)"), set("height: 40"));
    let mut document = merged(PEAK, &moved, &lowered);
    finish_merge(&[], &document).unwrap().commit_without_undo(&mut document).unwrap();
    assert!(document.contents.conflicts.is_empty() && !tiles(&document)[0].has_conflicts());
    assert!(look_alike(&document, &flat(1, &[PEAK, &moved, &lowered].concat())));
    for (take, kept) in [("Ours", &moved), ("Theirs", &r#"Remove("peak")"#.to_owned())] {
        let resolved = edited(merged(PEAK, &moved, r#"Remove("peak")"#), &format!("Resolve(take: {take})"));
        assert!(look_alike(&resolved, &flat(1, &[PEAK, kept].concat())), "{take}");
    }
}

#[test]
fn a_landform_made_across_a_work_areas_border_fades_out_there() {
    let document = flat(1, &format!("Within(area: (0, 0, 128, 256), edit: {PEAK})"));
    assert!(height(&document, 100, 125) > 10.0);
    assert!(super::samples_between((127, 0), (256, 256)).all(|(x, y)| height(&document, x, y) == 0.0));
    assert!(height(&edited(document, &set("height: 70")), 140, 125) > 10.0);
}

#[test]
fn a_prop_under_two_chasms_comes_back_when_both_have_gone() {
    let start = r#"Prop(model: "house", at: (100, 100)),
        Chasm(name: "a", outline: [(60, 60), (140, 60), (140, 140), (60, 140)]),
        Chasm(name: "b", outline: [(70, 70), (150, 70), (150, 150), (70, 150)]),"#;
    for first in [r#"Remove("a")"#, r#"Remove("b")"#, r#"SetLandform(landform: "a", shift: (300, 0))"#] {
        let one_left = flat(2, &format!("{start} {first}"));
        assert!(props(&one_left).is_empty());
        let second = if first.contains(r#""a""#) { r#"Remove("b")"# } else { r#"Remove("a")"# };
        assert_eq!(props(&edited(one_left, second)).len(), 1, "{first}");
    }
}

#[test]
fn a_pad_takes_its_level_from_the_land_under_its_layer() {
    let raised = r#"AddLayer(name: "l"), OnLayer(layer: "l", edit: Stroke(brush: Flatten(20), path: [(260, 260)], radius: 99, strength: 1, hardness: 1, seconds: 9)),"#;
    assert_eq!(height(&flat(2, &[raised, PAD].concat()), 260, 260), 20.0);
}
