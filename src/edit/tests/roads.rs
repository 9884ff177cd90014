//! Junctions, crossings and bridges, and roads among landforms.

use glam::DVec2;

use super::{height_difference, hills, weight};
use crate::store::Document;
use crate::testing::{edited, flat, height, props, same_map};
use crate::world::{PropAlignment, sample_spline};

const MAIN: &str = r#"Road(name: "main", path: [(40, 250), (250, 260), (470, 250)], width: 6),"#;
const RIVER: &str = r#"River(name: "beck", path: [(200, 30), (205, 480)], width: 10, banks: 6, depth: 3),"#;

fn points(document: &Document, name: &str) -> Vec<DVec2> {
    document.contents.splines.named(name).unwrap().points.iter().map(|point| point.at).collect()
}

#[test]
fn a_junction_moves_as_one_unless_a_point_is_moved_alone() {
    let branches = r#"Road(name: "north", path: [(250, 260), (250, 400)], width: 4), Road(name: "south", path: [(150, 99), (150, 256)], width: 4),"#;
    let moved = |alone| {
        flat(
            2,
            &format!(
                r#"{MAIN} {branches} MovePoint(spline: "main", index: 1, to: (250, 320), alone: {alone})"#
            ),
        )
    };
    let joined = moved(false);
    assert_eq!(points(&joined, "north")[0], DVec2::new(250.0, 320.0));
    let end = points(&joined, "south")[1];
    let main = sample_spline(&joined.contents.splines.named("main").unwrap().points);
    assert!(end.y > 280.0 && main.iter().any(|sample| sample.position.distance(end) < 0.01));
    assert_eq!(points(&moved(true), "north")[0], DVec2::new(250.0, 260.0));
    let pulled = edited(joined, r#"MovePoint(spline: "north", index: 0, to: (260, 300))"#);
    assert_eq!(points(&pulled, "main")[1], DVec2::new(260.0, 300.0));
}

#[test]
fn a_crossing_keeps_the_first_roads_height() {
    let raised = format!(r#"{MAIN} SetSpline(spline: "main", height: 4),"#);
    let crossed = flat(2, &format!("{raised} Road(path: [(250, 150), (250, 380)], width: 6)"));
    assert!((230..270).all(|x| (height(&crossed, x, 260) - 4.0).abs() < 0.15));
    assert!((200..320).all(|y| (height(&crossed, 250, y + 1) - height(&crossed, 250, y)).abs() < 0.5));
}

#[test]
fn a_road_carries_a_bridge_that_follows_it_and_does_not_dam_the_river() {
    let bed = height(&flat(2, RIVER), 202, 259);
    for script in [
        [RIVER, MAIN].concat(),
        [MAIN, RIVER].concat(),
        format!(r#"{RIVER} AddLayer(name: "a"), OnLayer(layer: "a", edit: {MAIN}),"#),
    ] {
        let document = flat(2, &script);
        let [(bridge, _)] = &props(&document)[..] else { panic!("{script}") };
        let length = bridge.details().size.unwrap().y;
        assert!(
            bridge.at.distance(DVec2::new(202.5, 259.0)) < 2.5 && (20.0..30.0).contains(&length),
            "{bridge:?}"
        );
        assert!((250..270).all(|y| height(&document, 202, y) == bed));

        let moved = edited(
            document,
            r#"MovePoint(spline: "main", index: 1, to: (250, 330)), SetSpline(spline: "beck", width: 30)"#,
        );
        let [(bridge, _)] = &props(&moved)[..] else { panic!("{script}") };
        assert!(bridge.at.y > 310.0 && bridge.details().size.unwrap().y > length + 15.0);
        let drained = edited(moved, r#"Remove("beck")"#);
        assert!(props(&drained).is_empty() && weight(&drained, "gravel", 202, 323) > 200);
    }
}

#[test]
fn a_gap_that_opens_under_a_road_is_bridged_unless_the_road_has_no_bridges() {
    let chasm = "Chasm(outline: [(330, 150), (370, 150), (370, 350), (330, 350)]),";
    let document = hills(&[MAIN, chasm].concat());
    let [(bridge, _)] = &props(&document)[..] else { panic!() };
    let PropAlignment::Spanning(span) = bridge.stance else { panic!() };
    for side in [-0.5, 0.5] {
        assert!(
            document
                .ground()
                .column(bridge.at + bridge.heading().perp() * f64::from(span) * side)
                .unwrap()
                .is_land
        );
    }
    assert!(props(&edited(document, r#"SetSpline(spline: "main", bridges: false)"#)).is_empty());
}

#[test]
fn a_bridge_placed_by_hand_replaces_the_roads_own() {
    let document = flat(2, &format!(r#"{RIVER} {MAIN} Prop(model: "bridge", at: (202, 259), turn: 90)"#));
    assert!(matches!(&props(&document)[..], [(bridge, _)] if bridge.owner.is_none()));
}

#[test]
fn a_road_stays_on_top_of_a_mountain_that_is_moved_onto_it_and_heals_afterwards() {
    let peak =
        r#"Mountain(name: "peak", outline: [(200, 20), (320, 20), (320, 140), (200, 140)], height: 20),"#;
    let document = hills(&format!(r#"{MAIN} {peak} SetLandform(landform: "peak", shift: (0, 180))"#));
    assert_eq!(weight(&document, "gravel", 250, 260), 255);
    assert!((height(&document, 250, 258) - height(&document, 250, 262)).abs() < 0.1);
    let back = edited(document, r#"Remove("peak")"#);
    assert!(height_difference(&back, &hills(MAIN)) < 0.01);
    assert!(same_map(&edited(back, r#"Remove("main")"#), &hills("")));
}

#[test]
fn flattening_a_cutting_in_a_mountain_leaves_no_ridge_when_the_road_goes() {
    let peak = "Mountain(outline: [(200, 200), (320, 200), (320, 320), (200, 320)], height: 40),";
    let flatten =
        "Stroke(brush: Flatten(9), path: [(260, 260)], radius: 40, strength: 1, hardness: 0.9, seconds: 3),";
    let document = flat(2, &format!(r#"{peak} {MAIN} {flatten} Remove("main")"#));
    assert!(
        super::samples_between((245, 245), (275, 275))
            .all(|(x, y)| (height(&document, x, y) - 9.0).abs() < 0.01)
    );
}

#[test]
fn auto_paint_leaves_roads_and_if_told_to_hand_paint() {
    let work = format!(r#"{MAIN} Stroke(brush: Paint("snow"), path: [(99, 99)], radius: 9, strength: 1),"#);
    for keeps in [false, true] {
        let document = flat(
            2,
            &format!(
                r#"{work} Rules([(material: "sand")]), Stroke(brush: AutoPaint, everywhere: true, radius: 9, strength: 1, keeps_hand_paint: {keeps})"#
            ),
        );
        assert_eq!([weight(&document, "gravel", 250, 260), weight(&document, "sand", 250, 270)], [255; 2]);
        assert_eq!(weight(&document, "snow", 99, 99), if keeps { 255 } else { 0 });
    }
}

#[test]
fn a_bridge_spans_a_gorge_from_rim_to_rim() {
    let hill =
        "Stroke(brush: Flatten(25), path: [(128, 128)], radius: 90, hardness: 0.7, strength: 1, seconds: 9),";
    let (road, river) = (
        "Road(path: [(80, 128), (176, 128)], width: 4),",
        "River(path: [(128, 5), (128, 250)], width: 10, banks: 10),",
    );
    for order in [[hill, road, river], [hill, river, road]] {
        let document = flat(1, &order.concat());
        let PropAlignment::Spanning(span) = props(&document)[0].0.stance else { panic!("no bridge") };
        assert!(
            height(&document, 128.0 + span / 2.0, 128) > 22.0 && height(&document, 128, 128) < 0.0,
            "{span}"
        );
    }
}

#[test]
fn a_river_that_changes_under_a_road_leaves_it_as_if_it_were_laid_again() {
    for under in ["", "Mountain(outline: [(20, 20), (230, 20), (230, 230), (20, 230)], height: 9),"] {
        let script = r#"River(name: "river", path: [(128, 250), (128, 190)], width: 10),
            Road(name: "road", path: [(10, 128), (246, 120)], width: 6),
            AddPoint(spline: "river", index: 2, at: (140, 20)), AddPoint(spline: "river", index: 3, at: (100, 200)),
            RemovePoint(spline: "river", index: 3), MovePoint(spline: "river", index: 2, to: (110, 20)),"#;
        let [stepped, again] =
            ["", r#"LayAgain("road")"#].map(|last| super::hills(&[under, script, last].concat()));
        let difference = super::height_difference(&stepped, &again);
        assert!(difference < 0.1, "{difference} with {under:?}");
    }
}

#[test]
fn a_branch_whose_bed_only_touches_the_road_follows_it() {
    let script = r#"Road(name: "main", path: [(10, 128), (128, 128), (246, 128)], width: 6),
        Road(path: [(140, 20), (140, 123)], width: 6), MovePoint(spline: "main", index: 1, to: (128, 180))"#;
    assert!(flat(1, script).contents.splines.list()[1].points[1].at.y > 170.0);
}

fn river_at(x: i32) -> String {
    format!(r#"River(name: "at {x}", path: [({x}, 30), ({x}, 480)], width: 8),"#)
}

#[test]
fn a_bridge_keeps_its_changes_when_the_road_gains_another() {
    let first = [MAIN, &river_at(200)].concat();
    let id = props(&flat(2, &first))[0].0.id;
    let bridges = |change: String| {
        let all = props(&flat(2, &[&*first, &change, &river_at(80)].concat()));
        let mut found = Vec::from_iter(
            all.iter()
                .map(|(bridge, _)| ((bridge.at.x / 10.0).round() as i32, bridge.details().name.clone())),
        );
        found.sort();
        found
    };
    assert_eq!(bridges(format!(r#"RemoveProp(id: "{id}"),"#)), [(8, String::new())]);
    assert_eq!(
        bridges(format!(r#"SetProp(id: "{id}", name: "toll"),"#)),
        [(8, String::new()), (20, "toll".into())]
    );
}

#[test]
fn cutting_a_road_short_leaves_the_roads_at_its_end() {
    let script = r#"Road(name: "a", path: [(10, 100), (100, 100), (200, 100)], width: 6),
        Road(name: "b", path: [(200, 100), (250, 100)], width: 6), RemovePoint(spline: "a", index: 2)"#;
    assert_eq!(points(&flat(1, script), "b")[0], DVec2::new(200.0, 100.0));
}
