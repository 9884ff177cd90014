use proptest::prelude::*;

use super::{refusal, samples_between, weight};
use crate::script::Template;
use crate::store::Document;
use crate::testing::{edited, flat, grid, height, map, same_map, seeded};

const LANE: &str = r#"Road(name: "lane", path: [(20, 128), (128, 128), (236, 128)], width: 8),"#;
const FLOW: &str =
    r#"River(name: "flow", path: [(100, 20), (100, 128), (100, 236)], width: 8, depth: 3, lava: true),"#;

fn hills(script: &str) -> Document {
    edited(map(Template::Hills, grid(1)), script)
}

#[test]
fn a_road_is_level_across_and_takes_each_points_width_and_material() {
    let document =
        hills(&format!(r#"{LANE} SetSpline(spline: "LANE", index: 2, width: 30, material: "snow")"#));
    assert!((25..230).all(|x| (height(&document, x, 125) - height(&document, x, 131)).abs() < 0.05));
    assert!(weight(&document, "gravel", 40, 128) > 200);
    assert_eq!(weight(&document, "gravel", 40, 140), 0);
    assert!(weight(&document, "snow", 230, 138) > 200);
}

#[test]
fn a_river_only_descends_and_its_lava_follows_it_and_goes_with_it() {
    let bare = hills("");
    let river = hills(FLOW);
    assert!((20..236).all(|y| height(&river, 100, y + 1) <= height(&river, 100, y)));
    assert!((20..=236).all(|y| height(&river, 100, y) <= height(&bare, 100, y) - 2.99));
    let is_lava = |document: &Document, x: i32, y: i32| {
        document.contents.lava.is_lava((f64::from(x), f64::from(y)).into(), height(document, x, y), 0.0)
    };
    assert!((22..234).all(|y| is_lava(&river, 100, y) && !is_lava(&river, 112, y)));
    let moved = edited(river, r#"MovePoint(spline: "flow", index: 1, to: (180, 128))"#);
    assert!(is_lava(&moved, 180, 128));
    assert!(!is_lava(&moved, 100, 128));
    assert!(same_map(&edited(moved, r#"Remove("flow")"#), &bare));
}

#[test]
fn a_saved_road_is_moved_and_keeps_what_was_sculpted_and_painted_since() {
    let later = r#"Stroke(brush: Raise, path: [(128, 128)], radius: 9, strength: 0.25),
        Stroke(brush: Paint("snow"), path: [(170, 128)], radius: 3, hardness: 1, strength: 1),"#;
    let folder = tempfile::tempdir().unwrap();
    hills(&format!("{LANE} {later}")).save_as(&folder.path().join("map")).unwrap();
    let removed = edited(Document::open(&folder.path().join("map")).unwrap(), r#"Remove("lane")"#);
    let never = hills(later);
    assert!(
        samples_between((0, 100), (256, 156)).all(|(x, y)| height(&removed, x, y) == height(&never, x, y))
    );
    assert_eq!(weight(&removed, "snow", 170, 128), 255);
    assert!(
        samples_between((0, 100), (256, 156))
            .all(|(x, y)| weight(&removed, "gravel", x, y) == weight(&never, "gravel", x, y))
    );
}

#[test]
fn a_bad_change_of_a_spline_is_named() {
    let document = flat(1, &format!(r#"{LANE} Road(name: "short", path: [(1, 1), (50, 1)], width: 3)"#));
    let cases = [
        (r#"MovePoint(spline: "lame", index: 0, to: (1, 1))"#, "lame"),
        (r#"MovePoint(spline: "lane", index: 3, to: (1, 1))"#, "index"),
        (r#"RemovePoint(spline: "short", index: 0)"#, "two points"),
        (r#"SetSpline(spline: "lane", lava: true)"#, "river"),
        (r#"SetSpline(spline: "short", name: "Lane")"#, "already"),
        ("Road(path: [(1, 1)], width: 3)", "points"),
        ("Road(path: [(1, 1), (1, 1)], width: 3)", "one place"),
        ("River(path: [(900, 1), (999, 1)], width: 3)", "off the map"),
    ];
    for (script, word) in cases {
        assert!(refusal(&document, script).contains(word), "{script}");
    }
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn a_road_under_a_river_is_moved_away_and_back_or_removed_without_a_trace(x in -20..280, y in -20..280) {
        let away = format!(r#"{LANE} {FLOW} MovePoint(spline: "lane", index: 1, to: ({x}, {y})),"#);
        let moved = hills(&away);
        let back = hills(&format!(r#"{away} MovePoint(spline: "lane", index: 1, to: (128, 128))"#));
        prop_assert!(same_map(&back, &hills(&[LANE, FLOW].concat())));
        prop_assert!(!same_map(&back, &moved));
        prop_assert!(same_map(&edited(moved, r#"Remove("lane"), Remove("flow")"#), &hills("")));
    }
}

#[test]
fn points_with_heights_make_a_causeway_and_a_covered_road_is_reapplied() {
    let causeway = flat(
        1,
        &format!(
            r#"{LANE} SetSpline(spline: "lane", index: 0, height: 2), SetSpline(spline: "lane", index: 1, height: 8)"#
        ),
    );
    assert!((height(&causeway, 74, 128) - 5.0).abs() < 0.05);
    assert!(height(&causeway, 236, 128).abs() < 0.05);
    let level = edited(
        causeway,
        r#"SetSpline(spline: "lane", follows_ground: true), Stroke(brush: Paint("snow"), everywhere: true, radius: 9, strength: 1)"#,
    );
    assert_eq!(height(&level, 74, 128), 0.0);
    assert_eq!(weight(&level, "gravel", 74, 128), 0);
    let again = edited(level, r#"LayAgain("lane")"#);
    assert_eq!([weight(&again, "gravel", 74, 128), weight(&again, "snow", 74, 140)], [255; 2]);
}
