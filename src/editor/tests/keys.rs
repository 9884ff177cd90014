use super::*;
use crate::editor::shapes::keyframes;
use crate::editor::tools::select::handles::ShapeHandle;
use crate::lava::{Ease, Keyframe, KeyframeChannel};

const PUDDLES: &str = "Lava(kind: Puddle, centre: (128, 128), radius: 30, level: 1), Lava(kind: Puddle, centre: (60, 60), radius: 9)";

fn recording_at(seconds: f64) -> User {
    let mut user = User::above(PUDDLES, ToolId::Select);
    user.click((135.0, 135.0));
    user.press(Command::Record);
    user.context.timeline.seconds = seconds;
    user
}

fn times(user: &User, channel: KeyframeChannel) -> Vec<f32> {
    keyframes::tracks(&user.context)[&channel].iter().map(|key| key.0).collect()
}

#[test]
fn with_auto_key_each_handle_changes_the_future_and_leaves_the_start() {
    let mut user = recording_at(30.04);
    let before = user.shapes()[0].clone();
    for handle in [ShapeHandle::Point(0), ShapeHandle::Scale, ShapeHandle::Level, ShapeHandle::Move] {
        user.drag_handle(handle, (30.0, -30.0));
    }
    for channel in
        [KeyframeChannel::Scale, KeyframeChannel::Shift, KeyframeChannel::Rise, KeyframeChannel::Pull(0)]
    {
        assert_eq!(times(&user, channel), [0.0, 30.0]);
        assert!(
            user.shapes()[0].evaluate(channel, 30.0).x > f64::from(channel.default_value().x),
            "{channel:?}"
        );
    }
    assert_eq!(user.shapes()[0].outline(0.0), before.outline(0.0));
}

#[test]
fn keys_are_dragged_copied_eased_pasted_and_deleted() {
    let mut user = recording_at(30.0);
    user.drag_handle(ShapeHandle::Scale, (128.0, 0.0));
    user.context.selection.set_keyframes(vec![(KeyframeChannel::Scale, 30.0)]);
    for (by, copies, expected) in [(10.0, false, &[0.0, 40.0][..]), (20.0, true, &[0.0, 40.0, 60.0])] {
        keyframes::drag(&mut user.context, by / 2.0, copies);
        keyframes::drag(&mut user.context, by, copies);
        keyframes::finish_drag(&mut user.context);
        assert_eq!(times(&user, KeyframeChannel::Scale), expected);
    }
    keyframes::set_ease(&mut user.context, Ease::Hold);
    user.press(Command::CopyKeys);
    user.press(Command::Delete);
    assert_eq!(times(&user, KeyframeChannel::Scale), [0.0, 40.0]);

    user.click((60.0, 60.0));
    user.press(Command::PasteKeys);
    assert_eq!(user.shapes()[1].scale.0, [Keyframe(30.0, 2.0, Ease::Hold)]);
}

#[test]
fn the_timeline_plays_at_its_speed_and_stops_or_loops_at_its_end() {
    let mut user = User::above(
        "Lava(kind: Arena, centre: (128, 128), radius: 50, scale: [(0, 1), (3, 0.2)]), TimelineLength(1)",
        ToolId::Select,
    );
    user.context.timeline.speed = 4.0;
    user.press(Command::Play);
    user.wait(29);
    assert_eq!((user.scene().arena_seconds, user.context.timeline.is_playing), (3.0, false));
    user.context.timeline.loops = true;
    user.press(Command::Play);
    user.wait(29);
    assert!((user.context.timeline.seconds - 1.0).abs() < 1e-6);
    assert!(user.context.timeline.is_playing);
}

#[test]
fn ghosts_show_only_the_shores_still_to_come() {
    let mut user = User::above(
        "Lava(kind: Arena, centre: (128, 128), radius: 50, scale: [(0, 1), (90, 0.2)])",
        ToolId::Select,
    );
    let captions = |user: &User| user.overlay().icons.into_iter().map(|(icon, _)| icon).collect::<Vec<_>>();
    user.context.timeline.seconds = 40.0;
    assert_eq!(captions(&user), ["1:00", "1:30"].map(|time| OverlayIcon::Caption(time.into())));
    user.press(Command::Ghosts);
    assert!(user.overlay().lines.iter().all(|(style, _)| *style != LineStyle::Ghost));
}

#[test]
fn a_rising_pool_has_a_ghost_where_the_ground_will_meet_it() {
    let script = "Stroke(brush: Lower, path: [(128, 128)], radius: 60, hardness: 0, strength: 0.2),
        Lava(kind: Puddle, centre: (128, 128), radius: 70, level: -11, rise: [(0, 0), (30, 5)])";
    let user = User::above(script, ToolId::Select);
    let (middle, shore) = (user.on_screen((128.0, 128.0)), user.on_screen((158.0, 128.0)));
    let ghost: Vec<Vec2> = user
        .overlay()
        .lines
        .into_iter()
        .filter(|(style, _)| *style == LineStyle::Ghost)
        .flat_map(|(_, points)| points)
        .collect();
    assert!(ghost.len() > 100);
    assert!(ghost.iter().all(|point| (point.distance(middle) - shore.distance(middle)).abs() < 1.0));
}

#[test]
fn a_stream_spreads_the_way_that_it_was_drawn() {
    let mut user = User::above("", ToolId::Freehand);
    user.tools.lava.draws_strokes = true;
    user.drag((210.0, 128.0), (40.0, 128.0));
    user.press(Command::Animate);
    assert!(user.burns(50.0, 128.0));
    assert!(!user.can(Command::Reroll));
    user.context.timeline.seconds = 15.0;
    assert!(user.burns(190.0, 128.0));
    assert!(!user.burns(60.0, 128.0));
}
