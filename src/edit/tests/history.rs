use glam::DVec2;
use proptest::prelude::*;

use super::examples::{EXAMPLES, import_model, model_file, parse_example, record};
use super::{any_brush, any_stroke};
use crate::edit::{Brush, Edit, History, Stroke};
use crate::script::Template;
use crate::store::{Document, text};
use crate::testing::{edits, flat, grid, map, same_map, seeded};

#[derive(Clone, Debug)]
enum Action {
    Stroke(Box<Stroke>),
    Other(&'static str),
    Undo,
    Redo,
}

fn any_action() -> impl Strategy<Value = Action> {
    prop_oneof![
        3 => any_stroke(any_brush()).prop_map(Box::new).prop_map(Action::Stroke),
        6 => prop::sample::select(EXAMPLES).prop_map(Action::Other),
        2 => Just(Action::Undo),
        1 => Just(Action::Redo),
    ]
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
    match action {
        Action::Stroke(stroke) => record(Edit::Stroke(*stroke), history, document),
        Action::Other(script) => {
            if script.contains("MODEL") && document.contents.models.list().is_empty() {
                record(import_model(), history, document);
            }
            if let Some(edit) = parse_example(script, document) {
                record(edit, history, document);
            }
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
    act(Action::Other(EXAMPLES[0]), &mut history, &mut document);
    history.mark_saved();
    let mut unsaved_after = |action| {
        act(action, &mut history, &mut document);
        history.has_unsaved_work()
    };
    assert_eq!(
        [Action::Undo, Action::Redo, Action::Undo, Action::Other(EXAMPLES[1])].map(&mut unsaved_after),
        [true, false, true, true]
    );
}
