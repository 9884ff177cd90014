use super::*;
use crate::lava::{Kind, Shape};
use crate::testing::flat;

fn with_lava_tool(script: &str) -> User {
    let mut user = User::with(flat(1, script));
    user.press(Command::Choose(Tool::Lava));
    user
}

fn selected(user: &User) -> Shape {
    user.selection().unwrap().shape.clone()
}

#[test]
fn each_kind_is_dragged_out_from_its_centre() {
    let mut user = with_lava_tool("");
    user.lava.roughness = 0.0;
    user.lava.kind = Kind::Arena;
    user.begin_drag((128.0, 128.0), (168.0, 128.0));
    assert!(user.burns(170.0, 128.0) && !user.can(Command::Undo), "it shows before it is made");
    user.send(Input::Release(Button::Left));
    user.lava.kind = Kind::Puddle;
    user.drag((128.0, 128.0), (148.0, 128.0));
    user.held.ctrl = true;
    user.drag((128.0, 128.0), (136.0, 128.0));
    assert_eq!([128.0, 140.0, 155.0, 170.0].map(|x| user.burns(x, 128.0)), [false, true, false, true]);
}

#[test]
fn a_pool_fills_the_hollow_that_was_pressed() {
    let mut user =
        with_lava_tool("Stroke(brush: Lower, path: [(128, 128)], radius: 30, hardness: 0, strength: 0.1)");
    user.lava.is_pool = true;
    user.drag((128.0, 128.0), (168.0, 128.0));
    assert_eq!(selected(&user).level, Some(-1.0));
    assert!(user.burns(138.0, 128.0) && !user.burns(152.0, 128.0));
}

#[test]
fn a_shape_is_selected_moved_rerolled_and_deleted_a_step_at_a_time() {
    let mut user = with_lava_tool("Lava(kind: Puddle, centre: (100, 128), radius: 10)");
    let mut states = vec![user.map.contents().clone()];
    user.press(Command::Choose(Tool::Select));
    user.drag((150.0, 128.0), (150.0, 128.0));
    assert!(!user.can(Command::Delete));

    user.drag((102.0, 128.0), (152.0, 138.0));
    assert!(selected(&user).centre.distance(DVec2::new(150.0, 138.0)) < 0.05);
    states.push(user.map.contents().clone());
    let radii = selected(&user).radii;
    user.press(Command::Reroll);
    assert_ne!(selected(&user).radii, radii);
    states.push(user.map.contents().clone());
    user.press(Command::Delete);
    assert!(!user.burns(150.0, 138.0));
    for state in states.iter().rev() {
        user.press(Command::Undo);
        assert_eq!(user.map.contents(), state);
    }
}

#[test]
fn escape_leaves_a_moved_shape_where_it_was() {
    let mut user = with_lava_tool("Lava(kind: Puddle, centre: (100, 128), radius: 10)");
    user.press(Command::Choose(Tool::Select));
    user.begin_drag((100.0, 128.0), (150.0, 128.0));
    assert!(user.burns(150.0, 128.0));
    user.press(Command::Cancel);
    assert!(user.burns(100.0, 128.0) && !user.can(Command::Undo));
}

#[test]
fn the_timeline_plays_to_the_last_key() {
    let mut user =
        with_lava_tool("Lava(kind: Arena, centre: (128, 128), radius: 50, scale: [(0, 1), (0.5, 0.2)])");
    user.timeline.is_playing = true;
    user.wait(20);
    assert_eq!((user.scene().arena_seconds, user.timeline.is_playing), (0.5, false));
}

#[test]
fn a_shape_is_selected_by_its_outline_but_not_where_the_map_cuts_that_off() {
    let mut user =
        with_lava_tool("Lava(kind: Arena, centre: (128, 256), radius: 60, roughness: 0, points: 64)");
    user.press(Command::Choose(Tool::Select));
    user.drag((128.0, 197.0), (128.0, 197.0));
    assert!(user.selected.is_some() && !user.burns(128.0, 197.0));
    user.drag((128.0, 254.0), (128.0, 254.0));
    assert!(user.selected.is_none());
}
