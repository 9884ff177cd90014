use super::*;

const PEAK: &str =
    r#"Mountain(name: "peak", outline: [(40, 90), (110, 90), (110, 160), (40, 160)], height: 12)"#;

#[test]
fn new_work_goes_on_the_new_layer_and_a_peek_is_no_edit() {
    let mut user = User::above("", ToolId::Raise);
    user.press(Command::AddLayer);
    user.drag((100.0, 128.0), (140.0, 128.0));
    let raised = user.height(140.0, 128.0);
    assert!(raised > 0.0);
    let steps = user.steps().len();
    user.press(Command::PeekLayer);
    assert_eq!((user.height(140.0, 128.0), user.steps().len()), (0.0, steps));
    user.press(Command::PeekLayer);
    assert_eq!(user.height(140.0, 128.0), raised);
    user.press(Command::DeleteLayer);
    assert_eq!(user.height(140.0, 128.0), 0.0);
}

#[test]
fn a_stroke_on_a_locked_layer_changes_nothing() {
    let mut user = User::above(r#"SetLayer(layer: "Base", locked: true)"#, ToolId::Raise);
    user.drag((100.0, 128.0), (140.0, 128.0));
    assert_eq!(user.height(140.0, 128.0), 0.0);
    assert!(user.steps().is_empty());
}

#[test]
fn a_dragged_mountain_is_previewed_and_moves_in_one_step() {
    let mut user = User::above(PEAK, ToolId::Reshape);
    assert!(user.height(75.0, 125.0) > 1.0);
    user.begin_drag((60.0, 110.0), (160.0, 110.0));
    assert_eq!(user.height(75.0, 125.0), 0.0);
    assert!(user.height(175.0, 125.0) > 1.0 && user.steps().is_empty());
    user.press(Command::Cancel);
    user.send(PointerInput::Release(MouseButton::Left));
    assert_eq!(user.height(175.0, 125.0), 0.0);
    user.drag((60.0, 110.0), (160.0, 110.0));
    assert_eq!((user.height(75.0, 125.0), user.steps().len()), (0.0, 1));
    user.press(Command::Duplicate);
    assert_eq!(user.context.map.contents().landforms.list().len(), 2);
    user.press(Command::Delete);
    assert!(user.height(175.0, 125.0) > 1.0);
}

#[test]
fn a_drag_draws_a_smooth_outline() {
    let mut user = User::above("", ToolId::Mountain);
    let on_circle = |step: i32| (DVec2::from_angle(f64::from(step) / 4.0) * 60.0 + 128.0).into();
    user.begin_drag(on_circle(0), on_circle(1));
    (2..25).for_each(|step| user.point_at(on_circle(step)));
    user.send(PointerInput::Release(MouseButton::Left));
    user.press(Command::Confirm);
    let mountain = &user.context.map.contents().landforms.list()[0];
    assert!(mountain.smooth && (4..20).contains(&mountain.outline.len()));
    assert!(mountain.outline.iter().all(|corner| (corner.distance(DVec2::splat(128.0)) - 60.0).abs() < 3.0));
}
