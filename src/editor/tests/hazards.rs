//! Rotors, vents, keyed turns, and closing in by phases.

use super::arenas::{assert_symmetrical, symmetrical};
use super::*;
use crate::editor::shapes::{hazards, keyframes, reshape, transform};
use crate::editor::tools::hazard::HazardKind;
use crate::lava::Kind;

impl User {
    fn burns_at(&mut self, seconds: f64, (x, y): (f64, f64)) -> bool {
        self.context.timeline.seconds = seconds;
        self.burns(x, y)
    }

    fn rows(&self) -> Vec<(String, usize)> {
        outliner::rows(self.context.map.contents()).into_iter().map(|row| (row.name, row.copies)).collect()
    }

    fn repeat_every(&mut self, seconds: f32) {
        reshape::preview(&mut self.0.context, |shape| keyframes::set_repeat(shape, Some(seconds)));
        self.finish_drag();
    }
}

#[test]
fn a_rotor_on_the_centre_is_one_thing_that_reaches_its_radius_and_changes_speed() {
    let mut user = symmetrical(Some(6), ToolId::Hazard);
    user.drag((128.5, 128.0), (148.0, 128.0));
    assert_eq!((user.shapes().len(), user.rows()), (3, vec![("Rotor".into(), 1)]));
    assert!(
        user.burns_at(0.0, (147.5, 128.0))
            && !user.burns_at(0.0, (148.3, 128.0))
            && !user.burns_at(0.0, (140.0, 129.5))
    );
    assert!(
        user.burns_at(5.0, (128.0, 110.0))
            && user.burns_at(105.0, (128.0, 110.0))
            && !user.burns_at(5.0, (128.0, 146.0))
    );
    user.repeat_every(40.0);
    assert!(user.burns_at(10.0, (128.0, 110.0)) && !user.burns_at(5.0, (128.0, 110.0)));

    user.press(Command::Choose(ToolId::Select));
    user.press(Command::Symmetry);
    user.0.context.map.apply_if_some(transform::moved(&user.context, DVec2::X * 40.0));
    user.0.context.map.apply_if_some(transform::with_radius(&user.context, 10.0));
    assert!(user.burns_at(10.0, (168.0, 118.5)) && !user.burns_at(10.0, (168.0, 117.5)));
    user.press(Command::Symmetry);
    user.press(Command::MakeCopies);
    assert_eq!(user.rows(), [("Rotor".into(), 6)]);
    assert_symmetrical(&user);
}

#[test]
fn a_vent_keeps_its_eruption_when_its_period_changes_and_can_be_picked_while_dormant() {
    let mut user = symmetrical(Some(6), ToolId::Hazard);
    user.tools.hazard.kind = HazardKind::Vent;
    user.drag((168.0, 128.0), (174.0, 128.0));
    assert!(user.burns(168.0, 128.0), "the playhead goes to an eruption");
    user.press(Command::Cancel);
    user.press(Command::Rewind);
    user.press(Command::Choose(ToolId::Select));
    user.click((88.0, 128.0));
    for period in [30.0, 10.0, 5.0] {
        user.repeat_every(period);
        let burning = (0..10 * period as u32)
            .filter(|&tenth| user.burns_at(f64::from(period) + f64::from(tenth) / 10.0, (168.0, 128.0)));
        assert_eq!(burning.count(), 49, "every {period} s");
    }
    assert_eq!(user.rows(), [("Vent".into(), 6)]);
}

#[test]
fn auto_key_turns_a_shape_about_a_dragged_pivot_by_more_than_a_turn() {
    let mut user =
        User::above("Lava(kind: Puddle, centre: (148, 128), radius: 4, roughness: 0)", ToolId::Select);
    user.click((148.0, 128.0));
    user.press(Command::Record);
    user.context.timeline.seconds = 10.0;
    let handle = |user: &User, wanted| {
        tools::select::handles::all(&user.context)
            .iter()
            .find(|placed| placed.handle == wanted)
            .unwrap()
            .on_screen
    };
    let pivot = user.on_screen((128.0, 128.0));
    user.drag_handle(ShapeHandle::Pivot, (pivot - handle(&user, ShapeHandle::Pivot)).into());
    user.send(PointerInput::Move(handle(&user, ShapeHandle::Turn)));
    let start = if user.context.view.pointer.unwrap().x > pivot.x { Vec2::X } else { Vec2::NEG_X };
    user.send(PointerInput::Press(MouseButton::Left));
    for step in 1..=10_u8 {
        user.send(PointerInput::Move(
            pivot + Vec2::from_angle(-45_f32.to_radians() * f32::from(step)).rotate(start) * 60.0,
        ));
    }
    user.send(PointerInput::Release(MouseButton::Left));
    assert!((user.shapes()[0].turn(10.0) - 450.0).abs() < 0.5, "{:?}", user.shapes());
    assert!(
        user.burns_at(0.0, (148.0, 128.0))
            && user.burns_at(4.0, (108.0, 128.0))
            && user.burns_at(10.0, (128.0, 148.0))
    );
}

#[test]
fn the_shore_lies_at_the_dragged_or_typed_radius() {
    let mut user = User::above("", ToolId::Lava);
    (user.tools.lava.kind, user.tools.lava.roughness, user.tools.lava.points) = (Kind::Arena, 0.0, 8);
    user.drag((128.0, 128.0), (158.0, 128.0));
    assert!(!user.burns(157.8, 128.0) && user.burns(158.2, 128.0));
    user.press(Command::Animate);
    user.context.timeline.seconds = 50.0;
    user.0.context.map.apply_if_some(transform::with_radius(&user.context, 40.0));
    assert!(!user.burns(167.8, 128.0) && user.burns(168.2, 128.0));
}

#[test]
fn close_in_makes_phases_that_warn_move_and_pause_and_that_take_their_keys_along() {
    let mut user = User::above(
        r#"Lava(kind: Arena, centre: (128, 128), radius: 40, roughness: 0), Phase(name: "Mine", start: 2)"#,
        ToolId::Select,
    );
    user.press(Command::SelectAll);
    user.press(Command::Animate);
    let starts = |user: &User| {
        Vec::from_iter(user.context.map.contents().arena.phases.iter().map(|phase| phase.start))
    };
    let scale = |user: &User, seconds| user.shapes()[0].pose(seconds).scale;
    assert_eq!(starts(&user), [2.0, 30.0, 60.0, 90.0]);
    assert_eq!(
        [35.0, 45.0, 65.0, 75.0, 120.0].map(|seconds| scale(&user, seconds)),
        [1.0, 0.75, 0.75, 0.5, 0.25]
    );
    let warns =
        |seconds| user.context.map.contents().lava.warning(DVec2::new(165.0, 128.0), 0.0, seconds).is_some();
    assert_eq!([29.0, 34.0].map(warns), [false, true]);

    let second = user.context.map.contents().arena.phases[2].id;
    for (wanted, allowed) in [(52.0, 52.0), (1.0, 45.1), (119.0, 74.9)] {
        phases::preview_start(second, wanted, &mut user.context);
        assert_eq!(starts(&user)[2], allowed);
        assert!((scale(&user, f64::from(allowed) + 10.0) - 0.625).abs() < 1e-3);
    }
    user.press(Command::Cancel);
    user.press(Command::SelectAll);
    user.context.timeline.closing.phases = 2;
    user.press(Command::Animate);
    assert_eq!(starts(&user), [2.0, 40.0, 80.0]);
    user.press(Command::Undo);
    assert_eq!(starts(&user), [2.0, 30.0, 60.0, 90.0]);
}

#[test]
fn a_drawn_rotor_and_a_drawn_vent_keep_their_settings_to_change() {
    let mut user = symmetrical(Some(2), ToolId::Hazard);
    user.drag((168.0, 128.0), (188.0, 128.0));
    let drawn = hazards::selected_rotor(&user.context).unwrap();
    assert!(drawn == user.tools.hazard.rotor);
    let wanted = hazards::RotorSettings { width: 4.0, hub: 6.0, is_clockwise: false, blades: 4, ..drawn };
    hazards::reshape_rotor(&mut user.context, wanted);
    user.finish_drag();
    hazards::set_blades(&mut user.context, 4);
    assert!(hazards::selected_rotor(&user.context) == Some(wanted));
    assert_eq!((user.shapes().len(), user.rows()), (8, vec![("Rotor".into(), 2)]));
    assert!(user.burns_at(2.5, (178.0, 138.0)) && !user.burns_at(2.5, (171.0, 131.0)));
    assert_symmetrical(&user);

    user.tools.hazard.kind = HazardKind::Vent;
    user.click((128.0, 60.0));
    user.repeat_every(0.1);
    user.repeat_every(20.0);
    reshape::preview(&mut user.context, |shape| hazards::set_eruption_seconds(shape, 8.0));
    assert_eq!((0..200).filter(|&tenth| user.burns_at(f64::from(tenth) / 10.0, (128.0, 196.0))).count(), 79);
    user.finish_drag();

    // One blade keeps the rotor's row, centre and radius.
    let rows = user.rows();
    outliner::rows(user.context.map.contents())[1].select(&mut user.context);
    hazards::set_blades(&mut user.context, 1);
    assert_eq!((user.shapes().len(), user.rows()), (4, rows));
    let blade = reshape::editable(&user.context);
    assert!((reshape::pivot(&user.context, &blade).distance(DVec2::splat(128.0)) - 40.0).abs() < 0.1);
    assert!((transform::radius(&user.context, &blade) - 20.0).abs() < 0.2);
}

#[test]
fn a_pause_of_the_shore_holds_when_its_first_key_is_typed() {
    let mut user = User::above("Lava(kind: Arena, centre: (128, 128), radius: 40)", ToolId::Select);
    user.press(Command::SelectAll);
    user.press(Command::Animate);
    user.context.selection.set_keyframes(vec![(crate::lava::KeyframeChannel::Scale, 45.0)]);
    keyframes::set_value(&mut user.context, Vec2::X * 0.625);
    assert_eq!(
        [35.0, 45.0, 65.0, 75.0].map(|seconds| user.shapes()[0].pose(seconds).scale),
        [1.0, 0.625, 0.625, 0.5]
    );
}
