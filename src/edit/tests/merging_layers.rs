use proptest::prelude::*;

use super::layers::{on, paint};
use super::{look_alike, weight};
use crate::edit::{History, finish_merge};
use crate::store::{Document, MapFile, TileFileKind};
use crate::testing::{edited, edits, flat, height, merge, merged, props, saved, seeded, tiles};
use crate::world::{ItemId, Tile, TileCoord};

#[test]
fn work_on_different_layers_merges_and_work_on_one_conflicts() {
    let base = r#"AddLayer(name: "a"), AddLayer(name: "b")"#;
    let work = |layer, radius, material| {
        on(layer, &format!("Stroke(brush: Raise, path: [(99, 99)], radius: {radius})"))
            + &on(layer, &paint(material, 99, 99, radius))
    };
    let both = merged(base, &work("a", 20, "snow"), &work("b", 10, "ash"));
    assert!(!tiles(&both)[0].has_conflicts());
    assert!(look_alike(
        &both,
        &flat(1, &format!("{base}, {}{}", work("a", 20, "snow"), work("b", 10, "ash")))
    ));

    let conflicted = merged(
        base,
        &work("a", 20, "snow"),
        &(work("a", 10, "ash") + &on("b", "Stroke(brush: Lower, path: [(99, 99)], radius: 4)")),
    );
    assert!(tiles(&conflicted)[0].has_conflicts());
    let resolved = edited(conflicted, "Resolve(take: Ours)");
    assert_eq!(
        (height(&resolved, 99, 99), weight(&resolved, "snow", 99, 99)),
        (10.0 - 2.0, 255),
        "their other layer stays"
    );
}

#[test]
fn a_layer_that_one_side_removed_and_the_other_worked_on_is_a_conflict() {
    let [base, removal] = [r#"AddLayer(name: "a")"#, r#"RemoveLayer("a")"#];
    let work = on("a", "Stroke(brush: Raise, path: [(99, 99)], radius: 20)")
        + &on("a", r#"Prop(model: "tree", at: (9, 9))"#);
    for (take, is_kept) in [("Ours", false), ("Theirs", true)] {
        let conflicted = merged(base, removal, &work);
        assert_eq!(conflicted.contents.conflicts.len(), 1);
        let resolved = edited(conflicted, &format!("Resolve(take: {take})"));
        assert!(
            look_alike(&resolved, &flat(1, &if is_kept { format!("{base}, {work}") } else { String::new() })),
            "{take}"
        );
    }
}

/// Objects of every kind on one ground, with those that lie lower on layer `a`.
const SHARED_GROUND: &str = r#"
    AddLayer(name: "a"), AddLayer(name: "b"), Rules([(material: "sand"), (material: "rock", slope: (20, 90))]),
    OnLayer(layer: "a", edit: Mountain(name: "peak", outline: [(60, 60), (150, 70), (100, 150)], height: 30)),
    OnLayer(layer: "a", edit: Road(name: "lane", path: [(20, 120), (128, 130), (230, 110)], width: 4)),
    Prop(model: "boulder", at: (128, 148)), OnLayer(layer: "a", edit: Prop(model: "boulder", at: (132, 148))),
    OnLayer(layer: "b", edit: Prop(model: "boulder", at: (130, 153))),
    OnLayer(layer: "b", edit: Pad(name: "pad", outline: [(120, 100), (150, 100), (135, 140)])),
    OnLayer(layer: "b", edit: Scatter(name: "wood", model: "tree", spacing: 7, slope: (0, 35), outline: [(80, 80), (180, 85), (130, 190)])),
    OnLayer(layer: "b", edit: Stroke(brush: AutoPaint, everywhere: true, radius: 9, strength: 1)),"#;

/// For each of its layers, the edits of what is on it.
const OWN_STEPS: [&[&str]; 2] = [
    &[
        r#"SetLandform(landform: "peak", shift: (23, 9))"#,
        r#"SetLandform(landform: "peak", height: 12)"#,
        r#"MovePoint(spline: "lane", index: 1, to: (120, 160))"#,
        r#"Remove("lane")"#,
        r#"Remove("peak")"#,
        r#"SetLayer(layer: "a", opacity: 0.5)"#,
        r#"SetLayer(layer: "a", visible: false)"#,
        r#"RemoveLayer("a")"#,
    ],
    &[
        r#"SetLandform(landform: "pad", shift: (-15, 5))"#,
        r#"SetScatter(scatter: "wood", density: 0.6)"#,
        r#"SetScatter(scatter: "wood", mix: [("pine", 1)])"#,
        r#"SetScatter(scatter: "wood", shift: (9, -9))"#,
        r#"Remove("wood")"#,
        r#"SetLayer(layer: "b", visible: false)"#,
        r#"RemoveLayer("b")"#,
    ],
];
const ANY_LAYER_STEPS: &[&str] = &[
    r#"Stroke(brush: AutoPaint, everywhere: true, radius: 9, strength: 1)"#,
    r#"Stroke(brush: Paint("snow"), path: [(90, 120), (140, 140)], radius: 15, strength: 1)"#,
    r##"Stroke(brush: Tint("#d06020"), path: [(120, 120)], radius: 30)"##,
    "Stroke(brush: Noise, path: [(120, 120)], radius: 50)",
    "Stroke(brush: EraseLayer, path: [(120, 120)], radius: 20)",
    "Stroke(brush: CutHole, path: [(125, 128)], radius: 6)",
    "ClearProps(path: [(130, 150)], radius: 15)",
    r#"Prop(model: "house", at: (130, 160), fit_ground: true)"#,
    "Road(path: [(120, 30), (130, 220)], width: 5)",
    "Chasm(outline: [(160, 60), (175, 60), (168, 200)])",
];

fn steps_on(side: usize) -> impl Strategy<Value = Vec<String>> {
    let any = ANY_LAYER_STEPS.iter().map(|edit| on(["a", "b"][side], edit));
    let steps = Vec::from_iter(OWN_STEPS[side].iter().map(|edit| edit.to_string()).chain(any));
    prop::collection::vec(prop::sample::select(steps), 1..4)
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn no_work_on_one_layer_conflicts_with_any_on_another(ours in steps_on(0), theirs in steps_on(1)) {
        let (folder, base) = saved(flat(1, SHARED_GROUND));
        let [ours, theirs] = [ours, theirs].map(|steps| {
            let mut document = Document::open(folder.path()).unwrap();
            for edit in steps.iter().flat_map(|step| edits(step)) {
                if let Ok(transaction) = edit.prepare(&document) {
                    History::default().commit(edit, transaction, &mut document).unwrap();
                }
            }
            document
        });
        for sides in [[&ours, &theirs], [&theirs, &ours]] {
            let mut both = merge([&base, sides[0], sides[1]]);
            // A road that one side changed and the other bridged is laid again when the merge is finished.
            prop_assert!(both.contents.conflicts.iter().all(|conflict| matches!(conflict.id, ItemId::Spline(_))));
            prop_assert!(!tiles(&both).iter().any(Tile::has_conflicts));
            finish(&mut both);
            prop_assert!(both.contents.conflicts.is_empty());
            prop_assert!(!props(&both).iter().any(|(prop, _)| prop.is_orphan(&both.contents)));
        }
    }
}

fn finish(merged: &mut Document) {
    let files = [MapFile::Tile(TileFileKind::Land, TileCoord::default())];
    finish_merge(&files, merged).unwrap().commit_without_undo(merged).unwrap();
}

#[test]
fn a_road_on_one_side_gets_a_bridge_over_the_other_sides_chasm() {
    let [road, chasm] = [
        on("a", "Road(path: [(20, 30), (230, 30)], width: 5)"),
        on("b", "Chasm(outline: [(100, 5), (120, 5), (120, 50), (100, 50)])"),
    ];
    let mut both = merged(SHARED_GROUND, &road, &chasm);
    finish(&mut both);
    assert_eq!(props(&both).iter().filter(|(prop, _)| prop.model.as_str() == "bridge").count(), 1);
}
