use super::*;
use crate::lava::Kind;

fn feet(user: &User) -> DVec3 {
    user.play.as_ref().unwrap().feet()
}

#[test]
fn it_starts_at_the_pointer_and_escape_leaves_the_editor_just_as_it_was() {
    let mut user = User::above(
        "Lava(kind: Puddle, centre: (30, 30), radius: 9), Spawn(at: (200, 60))",
        ToolId::Mountain,
    );
    user.click((60.0, 60.0));
    user.context.timeline.seconds = 12.0;
    user.point_at((140.0, 120.0));
    let state = |user: &User| {
        (
            *user.context.view.camera(),
            user.context.tool,
            user.context.timeline.seconds,
            user.context.draft.points.to_vec(),
            user.context.map.contents().clone(),
        )
    };
    let before = state(&user);
    user.press(Command::PlayTest);
    user.wait(30);
    assert!(feet(&user).abs_diff_eq(DVec3::new(140.0, 120.0, 0.0), 0.01));
    assert!(user.scene().arena_seconds > 12.9);

    user.point_at((140.0, 126.0));
    for command in
        [Command::Cast(Kind::Puddle), Command::Choose(ToolId::Raise), Command::Undo, Command::TopDown]
    {
        user.press(command);
    }
    user.click((150.0, 120.0));
    user.wait(60);
    assert!(feet(&user).x > 148.0);
    assert!(user.scene().contents.lava.is_lava(DVec2::new(140.0, 126.0), 0.0, user.scene().arena_seconds));

    user.press(Command::Cancel);
    assert!(user.play.is_none());
    assert!(state(&user) == before);

    user.press(Command::PlayTest);
    assert_eq!(user.play.as_ref().unwrap().camera_mode(), crate::editor::play::PlayCamera::TopDown);
    assert!(!user.context.map.has_unsaved_work());
    user.press(Command::PlayFromSpawn);
    assert_eq!(feet(&user).truncate(), DVec2::new(200.0, 60.0));
}

#[test]
fn tiles_load_ahead_of_the_runner() {
    let mut user = User::with(flat(12, "Spawn(at: (300, 1500))"));
    let home = user.context.map.committed().region;
    user.press(Command::PlayFromSpawn);
    user.context.view.modifiers.fly = DVec3::X;
    user.context.view.modifiers.shift = true;
    for frame in 0..3600 {
        user.wait(1);
        let terrain = user.context.map.committed();
        let ahead = feet(&user).truncate() + DVec2::X * 250.0;
        assert!(frame == 0 || (terrain.region.contains(ahead) && terrain.ground().height(ahead).is_ok()));
    }
    assert!(feet(&user).x > 1200.0);
    user.context.view.modifiers.fly = DVec3::ZERO;
    user.context.view.modifiers.shift = false;
    user.press(Command::Cancel);
    assert_eq!(user.context.map.committed().region, home);
}

#[test]
fn an_empty_sky_has_nowhere_to_stand() {
    let mut user = User::with(crate::testing::map(crate::script::Template::Sky, crate::testing::grid(1)));
    user.press(Command::PlayTest);
    assert!(user.play.is_none());
    assert!(matches!(user.context.map.notices[..], [Notice::Failed { .. }]));
}

#[test]
fn pointing_at_a_cave_wall_starts_on_its_floor_where_no_spell_can_be_cast() {
    let mut user = User::with(flat(1, r#"Prop(model: "cave", at: (128, 128), fit_ground: true)"#));
    for target in
        [DVec3::new(131.0, 140.0, 2.0), DVec3::new(125.0, 138.0, 3.0), DVec3::new(128.0, 138.0, 5.0)]
    {
        user.context.view.controller.camera =
            crate::view::Camera::look_at(DVec3::new(128.0, 122.0, 1.5), target);
        user.wait(1);
        user.context.view.pointer = Some(user.context.view.size / 2.0);
        user.press(Command::PlayTest);
        user.wait(120);
        let feet = feet(&user);
        assert!(feet.z.abs() < 1.5, "{feet}");
        assert!((feet.x - 128.0).abs() < 4.0, "{feet}");
        assert!(feet.y > 128.0, "{feet}");
        user.press(Command::Cancel);
    }
    user.press(Command::PlayTest);
    user.wait(30);
    user.press(Command::Cast(Kind::Puddle));
    assert!(matches!(user.context.map.notices[..], [Notice::Failed { .. }]));
    assert_eq!(user.scene().contents.lava.iter().len(), 0);
}

#[test]
fn from_a_spawn_point_the_character_faces_the_other_spawn_points() {
    let mut user = User::with(flat(1, "Spawn(at: (200, 60)), Spawn(at: (100, 60))"));
    user.press(Command::PlayFromSpawn);
    user.wait(5);
    let towards = (DVec2::new(150.0, 60.0) - feet(&user).truncate()).normalize();
    assert!(user.scene().camera.forward().truncate().dot(towards) > 0.9);
}

#[test]
fn a_click_leads_round_a_wall_and_round_lava() {
    for obstacle in [
        r#"Prop(model: "wall", size: (24, 1, 3), at: (128, 120))"#,
        "Lava(kind: Puddle, centre: (128, 120), radius: 7)",
    ] {
        let mut user = User::above(&format!("Spawn(at: (128, 110)), {obstacle}"), ToolId::Select);
        user.press(Command::PlayFromSpawn);
        user.wait(20);
        user.send(PointerInput::Move(user.on_screen((128.0, 131.0))));
        for input in [PointerInput::Press(MouseButton::Left), PointerInput::Release(MouseButton::Left)] {
            user.0.input(input, user.0.context.now);
        }
        // No time passes while the route is found.
        crate::testing::eventually(|| {
            user.0.update(user.0.context.now);
            (!user.play.as_ref().unwrap().is_finding_route()).then_some(())
        });
        for _ in 0..200 {
            user.wait(1);
            assert!(!user.play.as_ref().unwrap().is_burning());
        }
        assert!(feet(&user).distance(DVec3::new(128.0, 131.0, 0.0)) < 0.5, "{obstacle}: {}", feet(&user));
    }
}
