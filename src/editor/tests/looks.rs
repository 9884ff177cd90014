use std::fs;

use super::*;
use crate::edit::Edit;
use crate::edit::SetLook;
use crate::lava::Look;

fn look_with_crust(crust: f32) -> String {
    format!("(\n    crust: {crust},\n    ramp: [(0, \"#f00\")],\n)")
}

fn has_crust(crust: f32) -> impl Fn(&Editor) -> bool {
    move |editor| editor.context.map.contents().look.crust == crust
}

#[test]
fn a_look_file_is_followed_and_a_broken_one_names_its_line_and_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = User::with(flat(1, ""));
    let file = folder.path().join("my look.ron");
    let draft = folder.path().join("draft");
    user.request(Request::SaveLook(file.clone(), None));
    fs::write(&file, look_with_crust(0.25)).unwrap();
    user.until(has_crust(0.25));

    fs::write(&file, look_with_crust(7.0)).unwrap();
    user.until(|editor| matches!(editor.context.map.notices.last(), Some(Notice::Failed { cause, .. }) if cause.contains("line 2") && cause.contains("crust")));
    assert!(has_crust(0.25)(&user));

    // As a text editor saves.
    fs::write(&draft, look_with_crust(0.75)).unwrap();
    fs::rename(&draft, &file).unwrap();
    user.until(has_crust(0.75));
    user.press(Command::Undo);
    assert!(has_crust(0.25)(&user));
}

#[test]
fn the_maps_own_look_is_followed_and_can_be_saved_over() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = User::with(flat(1, ""));
    let root = folder.path().join("map");
    user.request(Request::SaveAs(root.clone()));
    fs::write(root.join("look.ron"), look_with_crust(0.25)).unwrap();
    user.until(has_crust(0.25));
    assert!(!user.context.map.has_unsaved_work());
    user.press(Command::Undo);
    user.request(Request::Save);
    assert_eq!(Document::open(&root).unwrap().contents.look.crust, 0.5);
}

#[test]
fn a_key_flips_between_two_looks_and_the_lava_stays_where_it_was() {
    let mut user = User::with(flat(1, ""));
    user.display.flow.seconds = 5000.0;
    let pattern = |user: &User| {
        user.context.map.contents().look.lattices()[2]
            .evaluate(user.context.view.controller.focus(), user.display.flow.seconds)
            + user.display.flow.offsets[0].0[2]
    };
    user.wait(1);
    let before = pattern(&user);
    let look = Look { crust: 0.25, speed: 3.0, scale: 2.0, ..Look::clone(&user.context.map.contents().look) };
    user.context.map.apply(Edit::Look(SetLook::own(look)));
    user.wait(1);
    assert!(pattern(&user).distance(before) < 0.1);
    let crust_after = |command| {
        user.press(command);
        user.context.map.contents().look.crust
    };
    assert_eq!(
        [Command::FlipLook, Command::FlipLook, Command::Undo, Command::FlipLook].map(crust_after),
        [0.5, 0.25, 0.5, 0.25]
    );
}
