use super::*;
use crate::editor::tools::spline;

const COURSE: [(f64, f64); 3] = [(40.0, 128.0), (128.0, 128.0), (216.0, 128.0)];

fn with_river() -> User {
    let mut user = User::above("", ToolId::River);
    user.plot(&COURSE);
    assert!(user.burns(90.0, 128.0));
    assert!(user.height(90.0, 128.0) < -2.0);
    assert!(user.steps().is_empty());
    user.press(Command::Confirm);
    user
}

fn points(user: &User) -> Vec<(f64, f64)> {
    user.context.map.contents().splines.list()[0].points.iter().map(|point| point.at.round().into()).collect()
}

#[test]
fn dragging_a_point_moves_the_bed_and_the_lava_at_once_and_is_one_step() {
    let mut user = with_river();
    user.begin_drag(COURSE[1], (128.0, 200.0));
    assert_eq!(user.height(128.0, 128.0), 0.0);
    assert!(user.height(128.0, 200.0) < -2.0);
    assert!(user.burns(128.0, 200.0));
    user.press(Command::Cancel);
    user.send(PointerInput::Release(MouseButton::Left));
    assert!(user.height(128.0, 128.0) < -2.0);
    assert_eq!(user.steps(), ["River"]);
    user.drag(COURSE[1], (128.0, 200.0));
    assert_eq!(user.height(128.0, 128.0), 0.0);
    assert_eq!(user.steps(), ["River", "Move Point"]);
}

#[test]
fn points_are_added_on_the_course_and_past_its_ends_and_deleted() {
    let mut user = with_river();
    user.click((80.0, 128.0));
    user.context.view.modifiers.shift = true;
    user.click((20.0, 90.0));
    user.context.view.modifiers = Modifiers { ctrl: true, ..Modifiers::default() };
    user.click(COURSE[1]);
    user.context.view.modifiers.ctrl = false;
    assert_eq!(points(&user), [(20.0, 90.0), (40.0, 128.0), (80.0, 128.0), (216.0, 128.0)]);
    for command in [Command::Cancel, Command::Delete] {
        user.press(command);
    }
    assert!(user.context.map.contents().splines.list().is_empty());
    assert_eq!(user.height(90.0, 128.0), 0.0);
    assert!(user.shapes().is_empty());
}

#[test]
fn a_click_on_a_course_selects_it_and_one_elsewhere_begins_another() {
    let mut user = with_river();
    for command in [Command::Cancel, Command::Choose(ToolId::Road)] {
        user.press(command);
    }
    user.click((170.0, 128.0));
    assert_eq!(user.context.tool, ToolId::River);
    assert!(spline::selected(&user.context).is_some());
    assert_eq!(points(&user).len(), 3);
    user.plot(&[(60.0, 60.0), (60.0, 128.0)]);
    assert!(spline::selected(&user.context).is_none());
    assert_eq!(user.context.draft.points.len(), 2);
}
