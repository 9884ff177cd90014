use super::*;
use crate::edit::{Edit, LabelLava};
use crate::editor::shapes::reshape;
use crate::editor::tools::select::handles::ShapeHandle;
use crate::lava::Kind;

fn with_lava_tool(script: &str) -> User {
    let mut user = User::with(flat(1, script));
    user.press(Command::Choose(ToolId::Lava));
    user
}

fn selected(user: &User) -> Shape {
    shapes::selected(&user.context)[0].shape.clone()
}

#[test]
fn each_kind_is_dragged_out_from_its_centre() {
    let mut user = with_lava_tool("");
    user.tools.lava.roughness = 0.0;
    user.tools.lava.kind = Kind::Arena;
    user.begin_drag((128.0, 128.0), (168.0, 128.0));
    assert!(user.burns(170.0, 128.0), "it shows before it is made");
    assert_eq!(user.context.map.undo_and_redo()[0], None, "it is not made until the release");
    user.send(PointerInput::Release(MouseButton::Left));
    user.tools.lava.kind = Kind::Puddle;
    user.drag((128.0, 128.0), (148.0, 128.0));
    user.context.view.modifiers.ctrl = true;
    user.drag((128.0, 128.0), (136.0, 128.0));
    assert_eq!([128.0, 140.0, 155.0, 170.0].map(|x| user.burns(x, 128.0)), [false, true, false, true]);
}

#[test]
fn a_pool_fills_the_hollow_that_was_pressed() {
    let mut user =
        with_lava_tool("Stroke(brush: Lower, path: [(128, 128)], radius: 30, hardness: 0, strength: 0.1)");
    user.tools.lava.is_pool = true;
    user.drag((128.0, 128.0), (168.0, 128.0));
    assert_eq!(selected(&user).level, Some(-1.0));
    assert!(user.burns(138.0, 128.0));
    assert!(!user.burns(152.0, 128.0));
}

#[test]
fn a_shape_is_selected_moved_rerolled_and_deleted_a_step_at_a_time() {
    let mut user = with_lava_tool("Lava(kind: Puddle, centre: (100, 128), radius: 10)");
    let mut states = vec![user.context.map.contents().clone()];
    user.press(Command::Choose(ToolId::Select));
    user.drag((150.0, 128.0), (150.0, 128.0));
    assert!(!user.can(Command::Delete));

    user.drag((102.0, 128.0), (152.0, 138.0));
    assert!(selected(&user).centre.distance(DVec2::new(150.0, 138.0)) < 0.05);
    states.push(user.context.map.contents().clone());
    let radii = selected(&user).radii;
    user.press(Command::Reroll);
    assert_ne!(selected(&user).radii, radii);
    states.push(user.context.map.contents().clone());
    user.press(Command::Delete);
    assert!(!user.burns(150.0, 138.0));
    for state in states.iter().rev() {
        user.press(Command::Undo);
        assert_eq!(user.context.map.contents(), state);
    }
}

#[test]
fn escape_leaves_a_moved_shape_where_it_was() {
    let mut user = with_lava_tool("Lava(kind: Puddle, centre: (100, 128), radius: 10)");
    user.press(Command::Choose(ToolId::Select));
    user.begin_drag((100.0, 128.0), (150.0, 128.0));
    assert!(user.burns(150.0, 128.0));
    user.press(Command::Cancel);
    assert!(user.burns(100.0, 128.0));
    assert!(!user.can(Command::Undo));
}

#[test]
fn a_shape_is_selected_by_its_outline_but_not_where_the_map_cuts_that_off() {
    let mut user =
        with_lava_tool("Lava(kind: Arena, centre: (128, 256), radius: 60, roughness: 0, points: 64)");
    user.press(Command::Choose(ToolId::Select));
    user.drag((128.0, 196.5), (128.0, 196.5));
    assert!(user.can(Command::Delete));
    assert!(!user.burns(128.0, 196.5));
    user.press(Command::Cancel);
    user.drag((128.0, 254.0), (128.0, 254.0));
    assert!(!user.can(Command::Delete));
}

const ROUND: &str = "Lava(kind: Puddle, centre: (128, 128), radius: 40, roughness: 0, level: 1),";

#[test]
fn each_handle_changes_what_it_names() {
    let mut user = User::above(ROUND, ToolId::Select);
    user.click((140.0, 140.0));
    user.drag_handle(ShapeHandle::Point(3), (25.0, -50.0));
    let radii = selected(&user).control_radii();
    assert!(radii[3] > 50.0);
    assert!((radii[2] - 40.0).abs() < 0.2);
    assert!(user.burns(128.0, 172.0));
    user.drag_handle(ShapeHandle::Turn, (64.0, 64.0));
    assert!(user.burns(84.0, 128.0), "a quarter turn anticlockwise");
    assert!(!user.burns(128.0, 172.0), "a quarter turn anticlockwise");
    user.drag_handle(ShapeHandle::Scale, (-128.0, 0.0));
    assert!((selected(&user).control_radii()[3] - radii[3] / 2.0).abs() < 0.1);
    user.drag_handle(ShapeHandle::Level, (0.0, 40.0));
    assert!(selected(&user).level < Some(0.0));
    assert!(!user.burns(128.0, 128.0));
    user.drag_handle(ShapeHandle::Move, (50.0, 0.0));
    assert!(selected(&user).centre.x > 140.0);
    assert!(selected(&user).tracks().next().is_none());
}

const THREE: &str = "Lava(kind: Puddle, centre: (80, 128), radius: 10), Lava(kind: Puddle, centre: (128, 128), radius: 10), Lava(kind: Clearing, centre: (176, 128), radius: 10),";

#[test]
fn several_shapes_are_boxed_grouped_duplicated_and_moved_as_one() {
    let mut user = User::above(THREE, ToolId::Select);
    user.drag((60.0, 150.0), (150.0, 100.0));
    user.press(Command::Group);
    user.press(Command::Cancel);
    user.drag((80.0, 128.0), (80.0, 60.0));
    assert_eq!(
        user.shapes().iter().map(|shape| shape.centre.y.round()).collect::<Vec<_>>(),
        [60.0, 60.0, 128.0]
    );
    user.press(Command::Duplicate);
    assert_eq!(shapes::rows(&user.context).iter().map(Vec::len).collect::<Vec<_>>(), [2, 1, 2]);
    user.context.view.modifiers.shift = true;
    user.click((176.0, 128.0));
    user.press(Command::Delete);
    assert_eq!(user.shapes().len(), 2);
    user.press(Command::Undo);
    assert_eq!(user.shapes().len(), 5);
}

#[test]
fn a_locked_or_hidden_shape_is_not_picked_and_a_locked_one_does_not_change() {
    let mut user = User::above(THREE, ToolId::Select);
    let ids: Vec<_> = user.context.map.contents().lava.iter().map(|placed| placed.id).collect();
    user.context.map.apply(Edit::LabelLava(LabelLava {
        ids: vec![ids[0]],
        locked: Some(true),
        ..LabelLava::default()
    }));
    user.context.map.apply(Edit::LabelLava(LabelLava {
        ids: vec![ids[1]],
        hidden: Some(true),
        ..LabelLava::default()
    }));
    user.drag((80.0, 128.0), (140.0, 100.0));
    user.click((128.0, 128.0));
    assert!(shapes::selected(&user.context).is_empty());
    assert!(user.burns(128.0, 128.0));
    shapes::select(&mut user.context, &ids);
    user.press(Command::Delete);
    assert_eq!(user.context.map.contents().lava.iter().map(|placed| placed.id).collect::<Vec<_>>(), ids[..1]);
}

#[test]
fn a_new_point_count_keeps_the_area() {
    let mut user = User::above(ROUND, ToolId::Select);
    user.click((140.0, 140.0));
    let areas = [6, 64].map(|count| {
        reshape::set_point_count(&mut user.context, count);
        crate::lava::Outline::of(&selected(&user), 0.0).area()
    });
    assert!((areas[0] / areas[1] - 1.0).abs() < 0.002);
}

#[test]
fn the_order_decides_and_can_be_changed() {
    let mut user =
        User::above(&format!("{ROUND} Lava(kind: Clearing, centre: (128, 128), radius: 10)"), ToolId::Select);
    user.click((128.0, 128.0));
    assert_eq!(
        [Command::SendBackward, Command::BringForward].map(|command| {
            user.press(command);
            user.burns(128.0, 128.0)
        }),
        [true, false]
    );
}

#[test]
fn a_freehand_stream_is_a_group_and_a_click_is_no_outline() {
    let mut user = User::above("", ToolId::Freehand);
    user.click((60.0, 60.0));
    assert!(matches!(user.context.map.notices[..], [Notice::Failed { .. }]));
    user.tools.lava.draws_strokes = true;
    user.begin_drag((60.0, 60.0), (190.0, 60.0));
    user.point_at((190.0, 190.0));
    user.send(PointerInput::Release(MouseButton::Left));
    assert_eq!(shapes::rows(&user.context).len(), 1);
    assert!(shapes::selected(&user.context).len() > 3);
    assert_eq!(
        [(120.0, 63.0), (120.0, 67.0), (190.0, 170.0), (150.0, 150.0)].map(|(x, y)| user.burns(x, y)),
        [true, false, true, false]
    );
}
