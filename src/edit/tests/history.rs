use glam::DVec2;
use proptest::prelude::*;

use super::{any_brush, any_stroke};
use crate::edit::{Brush, Edit, History, Stroke};
use crate::formats::gltf::tests::TestModel;
use crate::formats::heightmap;
use crate::script::Template;
use crate::store::{Document, text};
use crate::testing::{edits, flat, grid, map, props, same_map, seeded};
use crate::world::Attachment;

#[derive(Clone, Debug)]
enum Action {
    Stroke(Box<Stroke>),
    /// A script in which `ID` stands for the topmost shape, and `SPAWN`, `SPLINE` and `PROP` for the first of each.
    Other(&'static str),
    Undo,
    Redo,
}

const OTHER_EDITS: [&str; 49] = [
    "Lava(kind: Puddle, centre: (250.3, 250), radius: 9)",
    "Lava(kind: Arena, centre: (20, 25), radius: 90, level: 3, reach: 200, scale: [(0, 1), (5, 0.1)])",
    "MoveLava(id: ID, to: (1.1, 2))",
    "ResizeLava(id: ID, radius: 33)",
    "RerollLava(id: ID, seed: 5)",
    "LevelLava(id: ID, level: -4)",
    "RemoveLava(ID)",
    r#"AddLava(name: "a \"pair\"", shapes: [(kind: Puddle, centre: (1, 2), size: 5, rotation: 9, radii: [255, 9, 99, 200, 200, 70]), (kind: Clearing, centre: (1, 2), size: 2, rotation: 0, radii: [1, 2, 3, 4, 5, 6])])"#,
    "SetLava(id: ID, shape: (kind: Arena, centre: (7, 7), size: 50, rotation: 1, radii: [255, 90, 99, 200, 200, 70], level: 1, shift: [(3, (1, 2), Hold)], rise: [(1, 2, In)], pulls: {2: [(9, 0.5)]}, ends: 40))",
    r#"LabelLava(ids: [ID], name: "вулкан", hidden: true)"#,
    "Together([GroupLava([ID]), Spawn(at: (5, 5))])",
    "UngroupLava([ID])",
    "OrderLava(ids: [ID])",
    "Together([Spawn(at: (1, 1)), MoveSpawn(id: SPAWN, to: (9.01, 9))])",
    "Together([Spawn(at: (2, 2)), RemoveSpawn(SPAWN)])",
    r##"Look(crust: 0.9, ramp: [(0.1, "#123456", 3, Smooth, Oklab)])"##,
    r##"Ramp([(0.1, "#123456")])"##,
    r#"Protect(material: "dirt", protected: true)"#,
    "Mountain(outline: [(200, 200), (300, 190), (240, 230), (230, 290)], height: 30, style: Mesa, seed: 4)",
    "Island(outline: [(200, 200), (250, 200), (240, 250)], depth: 20, gap: 9)",
    "Chasm(outline: [(220, 220), (290, 230), (240, 280)], seed: 2)",
    "CopyLand(outline: [(200, 200), (255, 200), (240, 250)], to: (190, 230), turn: 33)",
    "Stroke(brush: Stamp(9), tip: Crater, rotation: 20, jitter: 0.5, sheet: Underside, path: [(230, 230)], radius: 20)",
    "Stroke(brush: Ramp, path: [(200, 230), (250, 240)], radius: 6)",
    "Road(path: [(180, 200), (230, 240), (260, 230)], width: 5)",
    "River(path: [(240, 180), (220, 256)], width: 7, lava: true)",
    "MovePoint(spline: SPLINE, index: 1, to: (210, 215))",
    "Together([AddPoint(spline: SPLINE, index: 1, at: (199, 230)), RemovePoint(spline: SPLINE, index: 0)])",
    r#"SetSpline(spline: SPLINE, index: 0, width: 11, material: "snow")"#,
    "Remove(SPLINE)",
    r##"Together([SetMaterial(material: "rock", scale: 9, tint: "#ff8080"), MaterialLimit(8)])"##,
    r#"Rules([(material: "sand", slope: (5, 20), patchy: (9, 0.5))])"#,
    "Daylight(azimuth: 10, elevation: 50, haze: 3)",
    r#"Bookmark(name: "вид", eye: (1, 2, 3), target: (4, 5, 6))"#,
    r#"Prop(model: "house", at: (230, 230), turn: 30, fit_ground: true)"#,
    r#"Prop(model: "cave", at: (240, 210), fit_ground: true)"#,
    r#"Scatter(mix: [("tree", 2), ("boulder", 1)], spacing: 6, radius: 30, path: [(200, 220), (250, 240)])"#,
    "ClearProps(outline: [(200, 200), (255, 200), (240, 250)])",
    r#"SetProp(id: PROP, model: "inn", at: (256, 100), scale: 1.5, stance: Leaning, fit_ground: true)"#,
    "RemoveProp(id: PROP)",
    r#"Together([Prop(model: "bridge", at: (220, 220)), SetProp(id: PROP, offset: 2)])"#,
    "SlopeLimit(30)",
    r#"Together([RenameModel(model: MODEL, name: "щит"), ScaleModel(model: "щит", scale: 3), Prop(model: "щит", at: (210, 230))])"#,
    "RemoveModel(MODEL)",
    r#"ImportLand(file: "dune.png", at: (200.5, 190), cell: 2.5, heights: (-5, 40), auto_paint: true)"#,
    "Grow(west: 1)",
    "Within(area: (192, 192, 256, 224), edit: Stroke(brush: Raise, path: [(200, 220)], radius: 30))",
    "Budgets(props_per_tile: 5, heights: (-9, 90))",
    "Evict(near: (9, 9))",
];

fn any_action() -> impl Strategy<Value = Action> {
    prop_oneof![
        3 => any_stroke(any_brush()).prop_map(Box::new).prop_map(Action::Stroke),
        6 => prop::sample::select(&OTHER_EDITS).prop_map(Action::Other),
        2 => Just(Action::Undo),
        1 => Just(Action::Redo),
    ]
}

fn record(mut edit: Edit, history: &mut History, document: &mut Document) {
    if let Some(import) = edit.land_import_mut() {
        let png = crate::testing::png16(30, 20, |x, y| (x * y * 100) as u16);
        import.sources.heightmap =
            Some(heightmap::tests::read(&import.file, &png, import.heightmap_options()).unwrap().into());
    }
    let transaction = edit.prepare(document).unwrap();
    history.commit(edit, transaction, document).unwrap();
}

fn model_file() -> Attachment {
    Attachment::model(TestModel::square().glb())
}

/// Replays a script. A script only names a model's file, so this supplies the file's contents.
fn replay(script: &str, mut document: Document) -> Document {
    for mut edit in text::from_ron::<Vec<Edit>>(script).unwrap() {
        for file in edit.models_mut() {
            *file = model_file();
        }
        record(edit, &mut History::default(), &mut document);
    }
    document
}

fn act(action: Action, history: &mut History, document: &mut Document) {
    let topmost = document.contents.lava.iter().next_back().map(|placed| format!("\"{}\"", placed.id));
    match action {
        Action::Stroke(stroke) => record(Edit::Stroke(*stroke), history, document),
        Action::Other(script) if script.contains("ID") && topmost.is_none() => {}
        Action::Other(script) if script.contains("SPLINE") => {
            if let Some(spline) = document.contents.splines.list().first() {
                record(
                    edits(&script.replace("SPLINE", &format!("\"{}\"", spline.id))).remove(0),
                    history,
                    document,
                )
            }
        }
        Action::Other(script) if script.contains("MODEL") => {
            if document.contents.models.list().is_empty() {
                record(Edit::ImportModel { name: "sign".into(), file: model_file() }, history, document);
            }
            let name = format!("{:?}", document.contents.models.list()[0].name);
            record(edits(&script.replace("MODEL", &name)).remove(0), history, document)
        }
        Action::Other(script) if script.contains("PROP") => {
            if let Some((prop, _)) = props(document).first() {
                record(
                    edits(&script.replace("PROP", &format!("\"{}\"", prop.id))).remove(0),
                    history,
                    document,
                )
            }
        }
        Action::Other(script) if script.contains("SPAWN") => {
            if let Some(spawn) = document.contents.spawns.list().first() {
                record(
                    edits(&script.replace("SPAWN", &format!("\"{}\"", spawn.id))).remove(0),
                    history,
                    document,
                )
            }
        }
        Action::Other(script) => {
            record(edits(&script.replace("ID", &topmost.unwrap_or_default())).remove(0), history, document)
        }
        Action::Undo => history.undo(document).unwrap(),
        Action::Redo => history.redo(document).unwrap(),
    }
}

proptest! {
    #![proptest_config(seeded(10))]

    #[test]
    fn any_history_replays_as_a_script_and_undoes_to_the_start(actions in prop::collection::vec(any_action(), 70), budget in prop_oneof![Just(20_000), Just(usize::MAX)]) {
        let start = || map(Template::Hills, grid(1));
        let mut document = start();
        let mut history = History::with_budget(budget);
        for action in actions {
            act(action, &mut history, &mut document);
        }
        prop_assert!(history.bytes_in_memory() <= budget);

        let script = text::to_ron(&history.edits().collect::<Vec<_>>(), 1).unwrap();
        let replayed = replay(&script, start());
        let steps = history.edits().count();
        prop_assert!(same_map(&document, &replayed));
        for _ in 0..steps {
            history.undo(&mut document).unwrap();
        }
        prop_assert!(same_map(&document, &start()));
        prop_assert!(!history.has_unsaved_work());
        for _ in 0..steps {
            history.redo(&mut document).unwrap();
        }
        prop_assert!(same_map(&document, &replayed));
    }
}

#[test]
fn undo_keeps_only_the_patches_touched_on_any_map() {
    for side in [1, 256] {
        let mut document = flat(side, "");
        let mut history = History::default();
        record(
            edits("Stroke(brush: Raise, path: [(48, 48)], radius: 8)").remove(0),
            &mut history,
            &mut document,
        );
        assert_eq!(history.bytes_in_memory(), 32 * 32 * size_of::<f32>());
    }
}

#[test]
fn a_dropped_transaction_and_an_idle_edit_leave_nothing() {
    let mut document = flat(1, "");
    let mut history = History::default();
    let raise = Stroke::new(Brush::Raise, 9.0, vec![DVec2::splat(9.0)]);
    assert!(!Edit::Stroke(raise.clone()).prepare(&document).unwrap().preview().tiles.is_empty());
    record(Edit::Stroke(Stroke { strength: 0.0, ..raise }), &mut history, &mut document);
    assert!(same_map(&document, &flat(1, "")));
    assert_eq!(history.edits().count(), 0);
}

#[test]
fn work_is_unsaved_until_the_saved_state_returns() {
    let mut document = flat(1, "");
    let mut history = History::default();
    act(Action::Other(OTHER_EDITS[0]), &mut history, &mut document);
    history.mark_saved();
    let mut unsaved_after = |action| {
        act(action, &mut history, &mut document);
        history.has_unsaved_work()
    };
    assert_eq!(
        [Action::Undo, Action::Redo, Action::Undo, Action::Other(OTHER_EDITS[1])].map(&mut unsaved_after),
        [true, false, true, true]
    );
}
