use proptest::prelude::*;

use super::{any_brush, any_stroke, samples_between};
use crate::check::{AgreedArea, MapToCheck, MapValidation, Severity};
use crate::edit::Edit;
use crate::progress::Progress;
use crate::script::{self, Template};
use crate::store::Document;
use crate::testing::{edited, edits, flat, grid, height, map, props, same_map, seeded};
use crate::world::WorkArea;

const AREA: [f64; 4] = [160.0, 192.0, 288.0, 256.0];

/// Edits that cross the area's border or lie outside it.
const CROSSING: [&str; 12] = [
    "Mountain(outline: [(150, 150), (330, 170), (250, 330)], height: 60, seed: 4)",
    "Island(outline: [(200, 200), (300, 200), (240, 290)], depth: 20, gap: 9)",
    "Chasm(outline: [(220, 220), (310, 230), (240, 280)], seed: 2)",
    "CopyLand(outline: [(20, 20), (120, 20), (70, 120)], to: (270, 250))",
    r#"Scatter(model: "tree", spacing: 6, radius: 40, path: [(270, 240)])"#,
    "ClearProps(outline: [(0, 0), (500, 0), (250, 500)])",
    r#"Prop(model: "inn", at: (280, 250), fit_ground: true)"#,
    r#"Prop(model: "tree", at: (20, 20))"#,
    "Road(path: [(170, 200), (280, 250)], width: 5)",
    "Road(path: [(200, 220), (400, 250)], width: 5)",
    "Lava(kind: Puddle, centre: (285, 220), radius: 9)",
    r#"Stroke(brush: Paint("snow"), everywhere: true, radius: 1, strength: 0.5)"#,
];

/// A map whose patches are at the material limit, so that painting evicts.
fn crowded() -> Document {
    let paints = ["sand", "ash", "dirt"].map(|name| {
        format!("Stroke(brush: Paint({name:?}), path: [(256, 256)], radius: 90, strength: 0.1),")
    });
    edited(
        map(Template::Hills, grid(2)),
        &(paints.concat() + r#"Scatter(model: "pine", spacing: 9, radius: 50, path: [(256, 256)])"#),
    )
}

fn confined(edit: Edit, mut document: Document) -> (Document, Vec<String>) {
    let warnings =
        script::run(&[edit.within(Some(AREA.try_into().unwrap()))], &mut document, &Progress::default())
            .unwrap();
    (document, warnings)
}

/// The errors that `check --against` reports after the confined edit.
fn check_errors(edit: Edit) -> Vec<String> {
    let agreement = AgreedArea { base: crowded().into(), area: WorkArea::try_from(AREA).unwrap().area() };
    let to_check =
        MapToCheck { agreed_area: Some(agreement), ..MapToCheck::of(&confined(edit, crowded()).0) };
    let problems = MapValidation::validate(&to_check, &Progress::default()).unwrap().into_iter();
    problems.filter(|problem| problem.severity == Severity::Error).map(|problem| problem.message).collect()
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn no_stroke_changes_anything_outside_or_leaves_a_step(stroke in any_stroke(any_brush())) {
        prop_assert_eq!(check_errors(Edit::Stroke(stroke)), [""; 0]);
    }
}

#[test]
fn no_other_edit_changes_anything_outside_or_leaves_a_step() {
    for script in CROSSING {
        assert_eq!(check_errors(edits(script).remove(0)), [""; 0], "{script}");
    }
}

#[test]
fn a_brush_fades_towards_the_border_and_has_full_strength_further_in() {
    let (document, _) = confined(
        edits("Stroke(brush: Flatten(10), everywhere: true, radius: 1, strength: 1)").remove(0),
        flat(2, ""),
    );
    let profile =
        Vec::from_iter(samples_between((150, 224), (200, 224)).map(|(x, y)| height(&document, x, y)));
    assert!(profile.is_sorted(), "{profile:?}");
    assert_eq!(profile[11], 0.0, "{profile:?}");
    assert_eq!(profile[26], profile[50], "{profile:?}");
    assert!(profile[50] > 9.0, "{profile:?}");
    assert!(profile.windows(2).all(|pair| pair[1] - pair[0] < 1.1));
}

#[test]
fn an_edit_that_cannot_be_clipped_is_skipped_with_a_warning() {
    for (script, cause) in [
        (CROSSING[7], "lies outside"),
        (CROSSING[10], "reaches outside"),
        ("SlopeLimit(20)", "whole map"),
        ("Grow(east: 1)", "whole map"),
    ] {
        let (document, warnings) = confined(edits(script).remove(0), flat(2, ""));
        assert!(same_map(&document, &flat(2, "")), "{script}: {warnings:?}");
        assert!(warnings[0].contains(cause), "{script}: {warnings:?}");
    }
    assert!(!props(&confined(edits(CROSSING[4]).remove(0), flat(2, "")).0).is_empty());
}
