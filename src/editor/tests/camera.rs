use super::*;
use crate::script::Template;
use crate::testing::{flat, grid, map};

fn drag_with(user: &mut User, button: MouseButton, from: (f64, f64), by: Vec2) -> Vec2 {
    let start = user.on_screen(from);
    user.send(PointerInput::Move(start));
    user.send(PointerInput::Press(button));
    user.send(PointerInput::Move(start + by));
    user.send(PointerInput::Release(button));
    start
}

#[test]
fn picking_is_within_a_pixel_on_hills() {
    let mut user = User::with(map(Template::Hills, grid(2)));
    for pointer in (0..40).map(|i| Vec2::new(200.0 + 20.0 * i as f32, 480.0 + 7.0 * i as f32)) {
        user.send(PointerInput::Move(pointer));
        let position = user.context.view.hover.unwrap();
        assert!(user.on_screen((position.x, position.y)).distance(pointer) < 0.1);
    }
}

#[test]
fn zoom_orbit_and_pan_keep_the_ground_under_the_pointer() {
    let mut user = User::with(flat(2, ""));
    let position = (280.0, 240.0);
    let at = user.on_screen(position);
    let start = *user.context.view.camera();
    user.send(PointerInput::Move(at));
    user.send(PointerInput::Wheel(3.0));
    assert!(user.context.view.camera().eye.z < 0.7 * start.eye.z);
    assert!(user.on_screen(position).distance(at) < 0.1);

    user.context.view.modifiers.alt = true;
    drag_with(&mut user, MouseButton::Left, position, Vec2::new(90.0, 40.0));
    assert!(user.context.view.camera().yaw > start.yaw + 0.3);
    assert!(user.on_screen(position).distance(at) < 0.1);

    user.context.view.modifiers.alt = false;
    drag_with(&mut user, MouseButton::Middle, position, Vec2::new(-60.0, 30.0));
    assert!(user.on_screen(position).distance(at + Vec2::new(-60.0, 30.0)) < 0.1);
    assert!(!user.can(Command::Undo));
}

#[test]
fn top_down_is_a_toggle_and_focus_centres_the_pointers_ground() {
    let mut user = User::with(flat(2, ""));
    let start = *user.context.view.camera();
    user.press(Command::TopDown);
    assert!(user.context.view.camera().forward().z < -0.9999);
    assert!(user.context.view.camera().up().y > 0.9999);
    user.press(Command::TopDown);
    assert!(user.context.view.camera().eye.distance(start.eye) < 0.01);
    user.point_at((300.0, 280.0));
    user.press(Command::Focus);
    assert!(user.on_screen((300.0, 280.0)).distance(user.context.view.size / 2.0) < 0.1);
}

#[test]
fn the_active_region_follows_the_camera_and_edits_outlast_its_moves() {
    let mut user = User::with(flat(40, ""));
    user.drag((5100.0, 5120.0), (5140.0, 5120.0));
    let ridge = user.height(5120.0, 5120.0);
    let region = user.context.map.shown().region;
    user.context.view.modifiers.fly = DVec3::X;
    user.wait(400);
    assert!(user.context.map.shown().region.contains(user.context.view.controller.focus()));
    assert!(!user.context.map.shown().region.contains(region.centre()));
    user.context.view.modifiers.fly = DVec3::ZERO;
    user.press(Command::Overview);
    assert!(ridge > 0.5);
    assert_eq!(user.height(5120.0, 5120.0), ridge);
}

#[test]
fn the_eye_stays_above_the_ground() {
    let mut user = User::with(flat(
        1,
        "Stroke(brush: Flatten(20), path: [(128, 128)], radius: 500, hardness: 1, strength: 1)",
    ));
    user.context.view.modifiers.fly = -DVec3::Z;
    user.wait(200);
    assert!((20.5..22.0).contains(&user.context.view.camera().eye.z));
}

#[test]
fn zooming_out_keeps_the_map_in_sight() {
    let mut user = User::with(flat(4, ""));
    user.point_at((600.0, 500.0));
    for _ in 0..60 {
        user.send(PointerInput::Wheel(-2.0));
    }
    assert!(
        user.on_screen((0.0, 512.0)).distance(user.on_screen((1024.0, 512.0)))
            > user.context.view.size.x / 4.0
    );
}
