use std::fs;

use super::*;
use crate::progress::Progress;
use crate::script::{self, Template};
use crate::store::Document;
use crate::testing::{edited, flat, grid, map, merged, props, saved};
use crate::world::WorkArea;

fn problems(document: &Document) -> Vec<Problem> {
    MapValidation::validate(&MapToCheck::of(document), &Progress::default()).unwrap()
}

fn to_text(problems: &[Problem]) -> String {
    Vec::from_iter(problems.iter().map(Problem::to_string)).join("\n")
}

/// Asserts that the map has exactly one problem, with a position, and that its quick fix leaves none.
fn assert_is_found_and_fixed(mut document: Document, expected: &str) {
    let found = problems(&document);
    let [Problem { fix: Some(QuickFix::Edit(_, fix)), at: Some(_), message, .. }] = &found[..] else {
        panic!("{expected}: {}", to_text(&found))
    };
    assert!(message.contains(expected), "{expected}: {message}");
    script::run(&[*fix.clone()], &mut document, &Progress::default()).unwrap();
    assert_eq!(to_text(&problems(&document)), "", "{expected}");
}

#[test]
fn ordinary_terrain_has_no_problems() {
    let peak = "Mountain(outline: [(40, 40), (220, 50), (200, 220), (50, 200)], height: 120, seed: 1)";
    for document in [map(Template::Hills, grid(2)), map(Template::Arena, grid(4)), flat(1, peak)] {
        assert_eq!(to_text(&problems(&document)), "");
    }
}

#[test]
fn spawn_points_that_cannot_reach_each_other_are_named() {
    let spawns = "Spawn(at: (50, 50)), Spawn(at: (400, 50)), Spawn(at: (60, 400)),";
    let moat =
        |end: i32| format!("{spawns} Stroke(brush: CutHole, path: [(280, 0), (280, {end})], radius: 3)");
    assert_eq!(to_text(&problems(&flat(2, &moat(480)))), "");
    assert_eq!(
        to_text(&problems(&flat(2, &moat(512)))),
        "warning: spawns.ron at 400,50: spawn point 2 cannot reach spawn point 1 on foot"
    );
    let indoors = to_text(&problems(&flat(2, &format!(r#"{spawns} Prop(model: "house", at: (60, 400))"#))));
    assert!(indoors.contains("spawn point 3 cannot reach the others"), "{indoors}");
}

#[test]
fn each_fault_is_found_and_its_quick_fix_works() {
    let pool = "Lava(kind: Puddle, centre: (50, 50), radius: 12),";
    for (script, expected) in [
        ("Stroke(brush: Stamp(30), path: [(256, 50)], radius: 1.5)".into(), "spike"),
        ("Stroke(brush: Stamp(-30), path: [(50, 50)], radius: 2)".into(), "pit"),
        (r#"Prop(model: "tree", at: (50, 50), offset: 3)"#.into(), "floating"),
        (r#"Prop(model: "house", at: (50, 50), offset: -9)"#.into(), "buried"),
        (format!(r#"Prop(model: "tree", at: (50, 50)), {pool}"#), "in lava"),
        (
            r#"Prop(model: "tree", at: (50, 50)), Stroke(brush: CutHole, path: [(50, 50)], radius: 9)"#
                .into(),
            "no land",
        ),
        (format!("Spawn(at: (50, 50)), {pool}"), "spawn point 1 is in lava"),
    ] {
        assert_is_found_and_fixed(flat(2, &script), expected);
    }
}

#[test]
fn faults_that_only_a_merge_or_a_text_editor_makes_are_found_and_fixed() {
    let paints = ["sand", "ash", "dirt", "snow"]
        .map(|name| format!("Stroke(brush: Paint({name:?}), path: [(48, 48)], radius: 9, strength: 0.2),"));
    let mut crowded = flat(1, &format!("MaterialLimit(8), {}", paints.concat()));
    crowded.contents.header.material_limit = 4;
    assert_is_found_and_fixed(crowded, "limit of 4");

    let mut unlisted = flat(1, &paints[1]);
    let ash = unlisted.contents.materials.named("ash").unwrap().key;
    unlisted.contents.set(&crate::world::ItemId::Material(ash), None).unwrap();
    assert_is_found_and_fixed(unlisted, "does not list");

    let (folder, document) = saved(flat(2, r#"Prop(model: "tree", at: (50, 50))"#));
    let file = folder.path().join("props/0_0.ron");
    let id = props(&document)[0].0.id;
    let original = fs::read_to_string(&file).unwrap();
    edited(document, &format!(r#"SetProp(id: "{id}", at: (300, 50))"#)).save().unwrap();
    fs::write(&file, &original).unwrap();
    assert_is_found_and_fixed(Document::open(folder.path()).unwrap(), "used twice");

    let (folder, _) = saved(flat(1, ""));
    fs::write(folder.path().join("props/0_0.ron"), original.replace("tree", "0123456789abcdef")).unwrap();
    assert_is_found_and_fixed(Document::open(folder.path()).unwrap(), "missing from models.ron");
}

#[test]
fn each_budget_is_enforced() {
    let script = r#"Prop(model: "tree", at: (9, 9)), Lava(kind: Puddle, centre: (50, 50), radius: 5),
        Stroke(brush: Noise, path: [(128, 128)], radius: 90), Stroke(brush: Stamp(20), path: [(200, 200)], radius: 30),
        Stroke(brush: Paint("rock"), path: [(99, 99)], radius: 9),"#;
    for (field, [tight, roomy]) in [
        ("props_per_tile", ["0", "1"]),
        ("materials_per_tile", ["1", "2"]),
        ("kilobytes_per_tile", ["2", "150"]),
        ("lava_shapes", ["0", "1"]),
        ("heights", ["(-50, 10)", "(-50, 50)"]),
    ] {
        let [tight, roomy] =
            [tight, roomy].map(|budget| problems(&flat(1, &format!("{script} Budgets({field}: {budget})"))));
        assert_eq!(tight.len(), 1, "{field}: {}", to_text(&tight));
        assert!(tight[0].message.contains("budget"), "{field}: {}", to_text(&tight));
        assert!(roomy.is_empty(), "{field}: {}", to_text(&roomy));
    }
}

#[test]
fn a_damaged_tile_and_a_stray_file_do_not_hide_the_other_problems() {
    let (folder, _) = saved(flat(
        3,
        r#"Stroke(brush: Raise, path: [(50, 50)], radius: 9), Prop(model: "tree", at: (300, 50), offset: 3)"#,
    ));
    for name in ["tiles/0_0.tile", "tiles/0_0 copy.tile"] {
        fs::write(folder.path().join(name), "<<<<<<< ours\n").unwrap();
    }
    let found = problems(&Document::open(folder.path()).unwrap());
    let expected = [
        ("tiles/0_0.tile", "conflict markers"),
        ("tiles/0_0 copy.tile", "stray"),
        ("props/1_0.ron", "floating"),
    ];
    assert_eq!(found.len(), 3, "{}", to_text(&found));
    for (problem, (file, expected)) in found.iter().zip(expected) {
        assert_eq!(problem.file, file, "{}", to_text(&found));
        assert!(problem.message.contains(expected), "{}", to_text(&found));
    }
}

#[test]
fn each_region_of_a_conflict_is_one_problem() {
    let dabs = |metres: i32| {
        [(32, 32), (200, 200)]
            .map(|at| format!("Stroke(brush: Stamp({metres}), path: [{at:?}], radius: 9),"))
            .concat()
    };
    let found = problems(&merged("", &dabs(3), &dabs(4)));
    assert_eq!(found.len(), 2, "{}", to_text(&found));
    assert!(found.iter().all(Problem::is_conflict), "{}", to_text(&found));
}

#[test]
fn a_contractors_copy_fails_on_any_change_outside_its_area_and_on_a_step_at_the_border() {
    let (folder, _) = saved(flat(
        2,
        r#"Prop(model: "tree", at: (20, 20)), Lava(kind: Puddle, centre: (400, 400), radius: 5)"#,
    ));
    let open = || Document::open(folder.path()).unwrap();
    for (script, expected) in [
        ("Stroke(brush: Raise, path: [(192, 192)], radius: 30), Spawn(at: (150, 150))", ""),
        ("Stroke(brush: Stamp(0.02), path: [(500, 9)], radius: 2)", "the ground changed outside"),
        (r#"Stroke(brush: Paint("rock"), path: [(250, 192)], radius: 9)"#, "the paint changed outside"),
        (
            "Stroke(brush: Raise, sheet: Underside, path: [(9, 9)], radius: 5)",
            "the underside changed outside",
        ),
        ("Stroke(brush: CutHole, path: [(9, 300)], radius: 5)", "the holes changed outside"),
        ("ClearProps(path: [(20, 20)], radius: 5)", "props changed outside"),
        ("Lava(kind: Puddle, centre: (254, 192), radius: 9)", "reaches outside"),
        (
            r#"AddLayer(name: "l"), OnLayer(layer: "l", edit: Stroke(brush: Raise, path: [(400, 99)], radius: 9)),
               SetLayer(layer: "l", visible: false)"#,
            "the ground changed outside",
        ),
        ("Grow(north: 1)", "whole map"),
        ("Budgets(lava_shapes: 99)", "whole map"),
        (
            "Stroke(brush: Flatten(9), outline: [(128.2, 128.2), (255.8, 128.2), (255.8, 255.8), (128.2, 255.8)], radius: 0.5, strength: 1)",
            "step",
        ),
    ] {
        let area = WorkArea::try_from([128.0, 128.0, 256.0, 256.0]).unwrap().area();
        let submitted = MapToCheck {
            agreed_area: Some(AgreedArea { base: open().into(), area }),
            ..MapToCheck::of(&edited(open(), script))
        };
        let found = to_text(&MapValidation::validate(&submitted, &Progress::default()).unwrap());
        assert!(found.contains(expected), "{script}: {found}");
        assert_eq!(found.is_empty(), expected.is_empty(), "{script}: {found}");
    }
}

#[test]
fn a_lost_tile_leaves_cliffs_that_are_found() {
    let (folder, _) = saved(map(Template::Hills, grid(2)));
    fs::remove_file(folder.path().join("tiles/0_0.tile")).unwrap();
    let found = problems(&Document::open(folder.path()).unwrap());
    assert_eq!(found.len(), 2, "{}", to_text(&found));
    assert!(found.iter().all(|problem| problem.message.contains("cliff")), "{}", to_text(&found));
}

#[test]
fn a_change_to_a_tile_that_was_cropped_away_is_a_conflict_that_can_be_resolved() {
    let stamp = |metres: i32| format!("Stroke(brush: Stamp({metres}), path: [(99, 99)], radius: 20)");
    for (side, metres) in [("Ours", Some(8.0)), ("Theirs", None)] {
        let (folder, document) = saved(flat(2, &stamp(3)));
        let mut document = edited(document, &stamp(5));
        edited(Document::open(folder.path()).unwrap(), "Crop(west: 1)").save().unwrap();
        document.reload();
        let found = problems(&document);
        assert!(
            matches!(&found[..], [Problem { fix: Some(QuickFix::ResolveConflict(..)), .. }]),
            "{}",
            to_text(&found)
        );
        document = edited(document, &format!("Resolve(take: {side})"));
        document.save().unwrap();
        let position = (99.0, 99.0).into();
        let is_on_the_map = document.contents.grid().contains(position);
        assert_eq!(is_on_the_map.then(|| document.ground().height(position).unwrap()), metres);
        assert_eq!(to_text(&problems(&Document::open(folder.path()).unwrap())), "");
    }
}
