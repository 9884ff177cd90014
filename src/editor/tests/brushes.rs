use std::fs;

use super::*;
use crate::progress::Progress;
use crate::script::{self, Template};
use crate::testing::{flat, grid, map, same_map};
use crate::world::MaterialKey;

#[test]
fn a_drag_shows_as_it_goes_and_is_one_step_of_undo() {
    let mut user = User::with(flat(1, ""));
    user.begin_drag((100.0, 128.0), (160.0, 128.0));
    assert!(user.height(120.0, 128.0) > 0.5);
    assert!(!user.context.map.has_unsaved_work());
    user.send(PointerInput::Release(MouseButton::Left));
    let ridge = user.height(120.0, 128.0);
    user.press(Command::Undo);
    assert_eq!(user.height(120.0, 128.0), 0.0);
    assert!(!user.can(Command::Undo));
    user.press(Command::Redo);
    assert_eq!(user.height(120.0, 128.0), ridge);
    assert!(user.context.map.has_unsaved_work());
}

#[test]
fn escape_drops_the_stroke() {
    let mut user = User::with(flat(1, ""));
    user.begin_drag((100.0, 128.0), (160.0, 128.0));
    user.press(Command::Cancel);
    user.send(PointerInput::Release(MouseButton::Left));
    assert_eq!(user.height(120.0, 128.0), 0.0);
    assert!(!user.can(Command::Undo));
}

#[test]
fn a_brush_held_still_does_not_creep() {
    let mut user = User::with(flat(1, ""));
    user.begin_drag((128.0, 128.0), (128.0, 128.0));
    user.wait(60);
    assert!(user.height(128.0, 128.0) > 20.0);
    assert!((user.height(128.0, 116.0) - user.height(128.0, 140.0)).abs() < 0.02);
}

#[test]
fn a_click_within_one_frame_leaves_a_mark() {
    let mut user = User::with(flat(1, ""));
    user.point_at((128.0, 128.0));
    user.input(PointerInput::Press(MouseButton::Left), 1.0);
    user.input(PointerInput::Release(MouseButton::Left), 1.0);
    user.wait_until_idle();
    assert!(user.height(128.0, 128.0) > 0.5);
}

#[test]
fn ctrl_inverts_and_shift_smooths() {
    let mut user = User::with(flat(1, ""));
    user.context.view.modifiers.ctrl = true;
    assert_eq!(user.hints()[0], ("Drag", "lower".into()));
    user.drag((128.0, 128.0), (128.0, 128.0));
    let pit = user.height(128.0, 128.0);
    user.context.view.modifiers = Modifiers { shift: true, ..Modifiers::default() };
    user.drag((128.0, 128.0), (128.0, 128.0));
    assert!(pit < user.height(128.0, 128.0));
    assert!(user.height(128.0, 128.0) < 0.0);
}

#[test]
fn picking_takes_a_height_or_a_material() {
    let plateau = r#"Stroke(brush: Flatten(9), path: [(100, 128)], radius: 20, strength: 1),
        Stroke(brush: Paint("sand"), path: [(100, 128)], radius: 20, strength: 1)"#;
    let mut user = User::with(flat(1, plateau));
    user.press(Command::Pick);
    user.drag((100.0, 128.0), (100.0, 128.0));
    assert_eq!(
        (user.context.tool, user.tools.brush.flatten_to, user.can(Command::Undo)),
        (ToolId::Flatten, Some(9.0), false)
    );
    assert_eq!(user.readout().unwrap(), ["100.0, 128.0 m", "height 9.00 m", "slope 0°", "sand 100%"]);
    user.press(Command::Choose(ToolId::Paint));
    user.press(Command::Pick);
    assert_eq!(user.tools.brush.material, MaterialKey::built_in("sand"));
}

#[test]
fn the_history_as_a_script_gives_the_same_map() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = User::with(map(Template::Hills, grid(2)));
    for (tool, offset) in ToolId::ALL.iter().copied().zip((0..).map(|index| 1.5 * f64::from(index))) {
        user.press(Command::Choose(tool));
        user.drag((235.0 + offset, 250.0), (280.0, 262.0 + offset));
    }
    for command in [Command::Undo, Command::Overview, Command::Choose(ToolId::Raise)] {
        user.press(command);
    }
    user.drag((250.0, 250.0), (256.0, 270.0));
    user.request(Request::SaveHistory(folder.path().join("edits.ron")));
    user.request(Request::SaveAs(folder.path().join("map")));

    let edits = script::read(&folder.path().join("edits.ron")).unwrap();
    let mut replayed = map(Template::Hills, grid(2));
    script::run(&edits, &mut replayed, &Progress::default()).unwrap();
    assert!(edits.len() >= 14, "{:?}", user.steps());
    assert!(same_map(&replayed, &Document::open(&folder.path().join("map")).unwrap()));
}

#[test]
fn a_damaged_tile_is_shown_refuses_edits_and_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    flat(2, "").save_as(folder.path()).unwrap();
    let damaged = folder.path().join("tiles/1_1.tile");
    fs::write(&damaged, "not a tile at all").unwrap();
    let mut user = User::with(Document::open(folder.path()).unwrap());
    assert_eq!(user.context.map.shown().tile_errors().count(), 1);

    user.drag((200.0, 220.0), (210.0, 220.0));
    user.drag((200.0, 300.0), (300.0, 300.0));
    assert!(
        matches!(&user.context.map.notices[..], [Notice::Failed { cause, .. }] if cause.contains("1_1.tile"))
    );
    assert_eq!((user.height(200.0, 300.0), user.readout().unwrap()[1].as_str()), (0.0, "damaged tile"));
    user.request(Request::Save);
    assert!(folder.path().join("tiles/0_0.tile").exists());
    assert!(fs::read(damaged).unwrap() == b"not a tile at all");
}

#[test]
fn work_stays_when_a_save_or_an_open_fails() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = User::with(flat(1, ""));
    user.drag((100.0, 128.0), (160.0, 128.0));
    fs::write(folder.path().join("file"), "").unwrap();
    user.request(Request::SaveAs(folder.path().join("file/map")));
    user.request(Request::Open(folder.path().join("nothing")));
    assert!(matches!(user.context.map.notices[..], [Notice::Failed { .. }, Notice::Failed { .. }]));
    assert!(user.context.map.has_unsaved_work());
    assert!(user.height(120.0, 128.0) > 0.5);
}

#[test]
fn making_a_map_can_be_cancelled() {
    let mut user = User::with(flat(1, ""));
    user.context.map.send(Request::New { template: Template::Hills, grid: grid(256), seed: 0 });
    user.context.map.cancel_long_work();
    user.wait_until_idle();
    assert!(user.context.map.contents().grid() == grid(1));
    assert!(matches!(user.context.map.notices[..], [Notice::Done(_)]));
}
