use std::fs;

use super::dab;
use crate::edit::History;
use crate::store::Document;
use crate::testing::{edited, edits, flat, height, same_map, saved};

fn save_elsewhere(document: &Document, script: &str) {
    edited(Document::open(document.root().unwrap()).unwrap(), script).save().unwrap();
}

#[test]
fn a_reload_merges_with_unsaved_work_on_the_same_tile() {
    let (folder, document) = saved(flat(2, &dab(20)));
    let mut document = edited(document, &(dab(100) + "SlopeLimit(20)"));
    save_elsewhere(&document, &(dab(200) + &dab(400) + "MaterialLimit(8)"));
    let report = document.reload();
    assert!(report.conflicts.is_empty());
    assert!(report.problem.is_none());
    document.save().unwrap();
    let all = [20, 100, 200, 400].map(dab).concat() + "SlopeLimit(20), MaterialLimit(8)";
    assert!(same_map(&Document::open(folder.path()).unwrap(), &flat(2, &all)));
}

#[test]
fn a_reload_that_overlaps_unsaved_work_keeps_both() {
    let (_folder, document) = saved(flat(1, ""));
    let mut document = edited(document, &dab(100));
    save_elsewhere(&document, &dab(104));
    assert_eq!(document.reload().conflicts.len(), 1);
    assert_eq!(height(&document, 100, 99), height(&flat(1, &dab(100)), 100, 99));
    assert_eq!(
        height(&edited(document, "Resolve(take: Theirs)"), 100, 99),
        height(&flat(1, &dab(104)), 100, 99)
    );
}

#[test]
fn undo_keeps_what_a_reload_brought_and_stops_where_that_overlaps() {
    let (_folder, mut document) = saved(flat(1, ""));
    let mut history = History::default();
    for edit in edits(&(dab(20) + &dab(100) + "SlopeLimit(20)")) {
        history.commit(edit.clone(), edit.prepare(&document).unwrap(), &mut document).unwrap();
    }
    document.save().unwrap();
    let theirs = dab(22) + &dab(200) + "MaterialLimit(8)";
    save_elsewhere(&document, &theirs);
    assert_eq!(history.rebase(&document.reload(), &document), 1);
    history.jump_to(0, &mut document).unwrap();
    assert!(same_map(&document, &flat(1, &(dab(20) + &theirs))));
}

#[test]
fn a_file_left_with_markers_is_named_and_costs_no_unsaved_work() {
    let (folder, document) = saved(flat(1, ""));
    let mut document = edited(document, &dab(100));
    fs::write(folder.path().join("lava.ron"), "<<<<<<< ours\n[]\n=======\n[]\n>>>>>>> theirs\n").unwrap();
    let problem = document.reload().problem.unwrap().to_string();
    assert!(problem.contains("lava.ron"), "{problem}");
    assert!(problem.contains("conflict markers"), "{problem}");
    assert!(same_map(&document, &flat(1, &dab(100))));
}
