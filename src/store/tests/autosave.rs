use super::{PAINTED, dab};
use crate::formats::gltf::tests::TestModel;
use crate::store::{AutosaveJournal, Document};
use crate::testing::{edited, flat, same_map, saved, with_model};

#[test]
fn work_is_offered_once_its_editor_is_gone_and_merges_with_what_was_saved_since() {
    let (folder, document) = saved(flat(2, &dab(20)));
    let recovery_dir = AutosaveJournal::recovery_dir(folder.path()).unwrap();
    let mut document = edited(document, &dab(300));
    let mut journal = AutosaveJournal::start(&recovery_dir).unwrap();
    journal.write(document.autosave_snapshot()).unwrap();
    document = edited(document, &(dab(100) + "SlopeLimit(20)"));
    journal.write(document.autosave_snapshot()).unwrap();
    assert!(AutosaveJournal::find_abandoned(&recovery_dir).is_none());

    drop((journal, document));
    edited(Document::open(folder.path()).unwrap(), &(dab(200) + "MaterialLimit(8)")).save().unwrap();
    let (journal, summary) = crate::testing::eventually(|| AutosaveJournal::find_abandoned(&recovery_dir));
    let all = [20, 100, 200, 300].map(dab).concat() + "SlopeLimit(20), MaterialLimit(8)";
    assert_eq!(summary.tiles, 2);
    assert!(same_map(&journal.restore(Some(folder.path())).unwrap(), &flat(2, &all)));
    journal.discard();
    assert!(AutosaveJournal::find_abandoned(&recovery_dir).is_none());
}

#[test]
fn a_map_that_was_never_saved_comes_back_with_its_models() {
    let document = with_model(flat(1, PAINTED), "sign", TestModel::square().glb());
    let document = edited(document, r#"Prop(model: "sign", at: (9, 9))"#);
    let recovery_dir = tempfile::tempdir().unwrap();
    let mut journal = AutosaveJournal::start(recovery_dir.path()).unwrap();
    journal.write(document.autosave_snapshot()).unwrap();
    let (folder, restored) = saved(journal.restore(None).unwrap());
    assert!(same_map(&restored, &document));
    assert_eq!(folder.path().join("models").read_dir().unwrap().count(), 1);
}
