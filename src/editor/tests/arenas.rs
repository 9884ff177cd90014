use super::*;
use crate::editor::shapes::keyframes;
use crate::editor::tools::select::handles::ShapeHandle;
use crate::lava::{KeyframeChannel, Kind, Symmetry};

pub(super) fn symmetrical(folds: Option<u8>, tool: ToolId) -> User {
    let mut user = User::above("", tool);
    let centre = DVec2::splat(128.0);
    let layout =
        folds.map_or(Symmetry::Mirror { centre, degrees: 30.0 }, |count| Symmetry::Fold { centre, count });
    user.context.change_symmetry(|saved| saved.layout = layout);
    user.press(Command::Symmetry);
    user
}

/// Lava and height are the same at each point and its symmetry copies, except for a few points on a shore.
pub(super) fn assert_symmetrical(user: &User) {
    let transforms = user.context.symmetry().unwrap().copies();
    let points = (0..3600).map(|index| DVec2::new((index % 60).into(), (index / 60).into()) * 2.7 + 47.3);
    let differs = |point: &DVec2| {
        let copies = transforms.iter().map(|transform| transform.transform_point(*point));
        copies.into_iter().any(|copy| {
            user.burns(copy.x, copy.y) != user.burns(point.x, point.y)
                || (user.height(copy.x, copy.y) - user.height(point.x, point.y)).abs() > 0.3
        })
    };
    assert!(points.filter(differs).count() < 8, "{:?}", user.context.symmetry());
}

#[test]
fn whatever_is_made_or_changed_under_symmetry_stays_symmetrical() {
    for folds in [None, Some(2), Some(3), Some(7), Some(8)] {
        let mut user = symmetrical(folds, ToolId::Noise);
        let count = user.context.symmetry().unwrap().copies().len();
        user.drag((128.0, 128.0), (150.0, 160.0));
        user.press(Command::Choose(ToolId::Lava));
        user.drag((170.0, 140.0), (182.0, 140.0));
        user.press(Command::Choose(ToolId::Select));
        user.press(Command::Reroll);
        user.drag_handle(ShapeHandle::Move, (20.0, 9.0));
        user.drag_handle(ShapeHandle::Turn, (9.0, 30.0));
        user.press(Command::Animate);
        assert_eq!(user.shapes().len(), count);
        assert!(user.shapes().iter().all(|shape| !shape.scale.is_empty()));

        user.press(Command::Choose(ToolId::Lava));
        user.tools.lava.kind = Kind::Arena;
        user.drag((120.0, 120.0), (200.0, 120.0));
        user.press(Command::Choose(ToolId::Select));
        user.press(Command::Reroll);
        user.drag_handle(ShapeHandle::Move, (30.0, 20.0));
        user.drag_handle(ShapeHandle::Point(1), (20.0, 20.0));
        user.context.timeline.seconds = 50.0;
        user.press(Command::Record);
        user.drag_handle(ShapeHandle::Point(2), (-25.0, 15.0));
        assert_eq!(user.shapes().len(), count + 1);
        assert!(keyframes::tracks(&user.context).contains_key(&KeyframeChannel::Pull(2)));
        assert_symmetrical(&user);

        let puddle = user.context.map.contents().lava.iter().next().unwrap().id;
        shapes::select(&mut user.context, &[puddle]);
        user.press(Command::Delete);
        assert_eq!(user.shapes().len(), 1);
    }
}

#[test]
fn the_centre_of_a_symmetrical_stroke_rises_no_faster_than_it_would_alone() {
    let heights = [true, false].map(|is_on| {
        let mut user = symmetrical(Some(8), ToolId::Raise);
        user.context.change_symmetry(|saved| saved.on = is_on);
        user.click((128.0, 128.0));
        user.height(128.0, 128.0)
    });
    assert!(heights[0] > 1.0, "{heights:?}");
    assert!((heights[0] - heights[1]).abs() < 0.01, "{heights:?}");
}

#[test]
fn four_players_in_a_closing_arena_fare_alike() {
    let mut user = symmetrical(Some(4), ToolId::Freehand);
    user.tools.lava.kind = Kind::Arena;
    user.begin_drag((40.0, 50.0), (220.0, 40.0));
    for corner in [(210.0, 215.0), (45.0, 200.0)] {
        user.point_at(corner);
    }
    user.send(PointerInput::Release(MouseButton::Left));
    user.press(Command::Animate);
    user.press(Command::Choose(ToolId::Spawn));
    user.click((180.0, 140.0));
    user.until(|editor| {
        !editor.jobs.arena_stats.is_busy && editor.jobs.arena_stats.latest.burn_times.len() == 4
    });

    let ArenaStats { safe_areas, burn_times } = &user.jobs.arena_stats.latest;
    assert!((safe_areas[safe_areas.len() - 1] / safe_areas[0] - 1.0 / 16.0).abs() < 0.005);
    let first = burn_times[0].unwrap();
    assert!(
        first > 10.0 && burn_times.iter().all(|time| (time.unwrap() - first).abs() < 0.1),
        "{burn_times:?}"
    );
    user.until(|editor| !editor.jobs.fairness.is_stale(&editor.context.map));
    assert!(user.jobs.fairness.report().unwrap().is_fair());
    user.context.view.modifiers.ctrl = true;
    user.click((76.0, 116.0));
    assert!(user.context.map.contents().spawns.list().is_empty());
}
