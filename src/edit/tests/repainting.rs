//! Auto-paint that follows the landforms and roads under it.

use super::weight;
use crate::store::Document;
use crate::testing::{edited, flat, merge, merged, same_map, saved, tiles};

#[test]
fn auto_paint_of_the_whole_map_keeps_no_ghost_of_what_moves_under_it() {
    let fill = r#"Rules([(material: "sand"), (material: "rock", slope: (25, 90))]), Stroke(brush: AutoPaint, everywhere: true, radius: 9, strength: 1),
        Stroke(brush: Paint("snow"), path: [(60, 60)], radius: 5, hardness: 1, strength: 1, seconds: 9), Rules([(material: "dirt")]),"#;
    let road = r#"Road(name: "road", path: [(10, 230), (128, 230), (246, 230)], width: 6),"#;
    let peak = |x: i32| {
        format!(
            r#"Mountain(name: "peak", outline: {:?}, height: 50),"#,
            [(x, 20), (x + 90, 20), (x + 90, 110), (x, 110)]
        )
    };
    let rerouted = r#"MovePoint(spline: "road", index: 1, to: (128, 180)),"#;
    let total = |document: &Document, material: &str, west: i32| -> u32 {
        (0..90 * 90).map(|i| u32::from(weight(document, material, west + i % 90, 20 + i / 90))).sum::<u32>()
            / 255
    };
    let plain = flat(1, &[road, fill, rerouted].concat());
    let moved = flat(
        1,
        &[&peak(20), road, fill, rerouted, r#"SetLandform(landform: "peak", shift: (130, 0))"#].concat(),
    );
    for document in [&plain, &moved] {
        assert_eq!(
            [
                weight(document, "sand", 128, 230),
                weight(document, "gravel", 128, 180),
                weight(document, "snow", 60, 60)
            ],
            [255; 3]
        );
    }
    // Some rock stays round the hand paint.
    assert!(
        total(&moved, "rock", 20) < 300
            && total(&moved, "rock", 150) > 2000
            && total(&moved, "grass", 150) == 0
    );
    let restyled = edited(moved, r#"SetLandform(landform: "peak", rules: [(material: "ash")])"#);
    assert!(total(&restyled, "ash", 150) > 3000);
}

#[test]
fn auto_paint_on_a_higher_layer_follows_a_road_and_leaves_no_verge_of_old_ground() {
    let base = r#"Road(name: "road", path: [(10, 230), (128, 230), (246, 230)], width: 6), AddLayer(name: "paint"), Rules([(material: "sand")]),"#;
    let fill = r#"OnLayer(layer: "paint", edit: Stroke(brush: AutoPaint, everywhere: true, radius: 9, strength: 1)),"#;
    let rerouted = r#"MovePoint(spline: "road", index: 1, to: (128, 180)),"#;
    let document = flat(1, &[base, fill, rerouted].concat());
    assert_eq!([weight(&document, "sand", 128, 230), weight(&document, "gravel", 128, 180)], [255; 2]);
    assert!((170..240).all(|y| weight(&document, "grass", 128, y) < 80));
    let removed = edited(document, r#"RemoveLayer("paint")"#);
    assert!(same_map(&removed, &flat(1, &[base, rerouted, r#"RemoveLayer("paint")"#].concat())));
    assert!(merged(base, fill, r#"Remove("road")"#).contents.conflicts.is_empty());
}

/// A mountain on the base, under auto-paint on a layer.
const PAINTED_PEAK: &str = r#"
    Mountain(name: "peak", outline: [(20, 80), (110, 80), (110, 170), (20, 170)], height: 50), AddLayer(name: "paint"),
    Rules([(material: "sand"), (material: "rock", slope: (25, 90))]),
    OnLayer(layer: "paint", edit: Stroke(brush: AutoPaint, everywhere: true, radius: 9, strength: 1)),"#;

fn shift(east: i32) -> String {
    format!(r#"SetLandform(landform: "peak", shift: ({east}, 0)),"#)
}

fn dab(material: &str, x: i32) -> String {
    let stroke = format!(
        r#"Stroke(brush: Paint("{material}"), path: [({x}, 125)], radius: 9, hardness: 1, strength: 1, seconds: 9)"#
    );
    format!(r#"OnLayer(layer: "paint", edit: {stroke}),"#)
}

/// The square metres of rock between two meridians.
fn rock(document: &Document, west: i32, east: i32) -> u32 {
    let samples = super::samples_between((west, 70), (east, 180));
    samples.map(|(x, y)| u32::from(weight(document, "rock", x, y))).sum::<u32>() / 255
}

fn has_conflicts(document: &Document) -> bool {
    !document.contents.conflicts.is_empty() || tiles(document).iter().any(|tile| tile.has_conflicts())
}

#[test]
fn auto_paint_follows_after_the_map_is_grown_or_cropped() {
    let grown = flat(1, &[PAINTED_PEAK, "Grow(west: 1), ", &shift(130)].concat());
    let cropped = flat(2, &[PAINTED_PEAK, "Crop(east: 1), ", &shift(130)].concat());
    for document in [&grown, &cropped] {
        assert!(rock(document, 0, 120) == 0 && rock(document, 140, 250) > 2000);
    }
}

#[test]
fn auto_paint_follows_only_inside_the_work_area() {
    let before = flat(2, PAINTED_PEAK);
    let within = format!("Within(area: (0, 0, 256, 256), edit: {})", shift(90));
    let after = flat(2, &[PAINTED_PEAK, &within].concat());
    assert!(rock(&after, 0, 90) == 0 && rock(&after, 110, 200) > 2000);
    assert!(tiles(&before)[1..] == tiles(&after)[1..]);
}

#[test]
fn a_repaint_gives_way_to_work_on_its_layer_in_one_merge_after_another() {
    let branch = |document: &Document, script: &str| {
        let copy = merge([document; 3]);
        // It goes through the files, as it does between clones.
        let (folder, _) = saved(edited(copy, script));
        merge([&Document::open(folder.path()).unwrap(); 3])
    };
    let base = flat(1, PAINTED_PEAK);
    let painter = branch(&base, &dab("snow", 45));
    let mover = branch(&base, &shift(130));
    for first in [merge([&base, &mover, &painter]), merge([&base, &painter, &mover])] {
        assert!(!has_conflicts(&first));
        assert_eq!((weight(&first, "snow", 45, 125), rock(&first, 60, 120)), (255, 0));
        let second = merge([&painter, &branch(&first, &shift(-20)), &branch(&painter, &dab("ash", 160))]);
        assert!(!has_conflicts(&second));
        assert_eq!([weight(&second, "snow", 45, 125), weight(&second, "ash", 160, 125)], [255; 2]);
    }
}

#[test]
fn a_repaint_hides_no_conflict_between_two_painters() {
    for ours in [dab("ash", 45) + &shift(130), shift(130) + &dab("ash", 45)] {
        assert!(has_conflicts(&merged(PAINTED_PEAK, &ours, &dab("snow", 45))));
    }
}

#[test]
fn a_repaint_is_no_work_on_a_layer_that_the_other_side_removed() {
    let [removal, moved] = [r#"RemoveLayer("paint"),"#, &shift(130)];
    let expected = flat(1, &[PAINTED_PEAK, removal, moved].concat());
    for [ours, theirs] in [[removal, moved], [moved, removal]] {
        assert!(same_map(&merged(PAINTED_PEAK, ours, theirs), &expected));
    }
}

#[test]
fn auto_paint_follows_on_a_locked_layer_too() {
    let locked = flat(1, &[PAINTED_PEAK, r#"SetLayer(layer: "paint", locked: true),"#, &shift(130)].concat());
    assert!(rock(&locked, 0, 120) == 0 && rock(&locked, 140, 250) > 2000);
}
