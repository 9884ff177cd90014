//! Markers and props under symmetry, and what the outliner hides and locks.

use super::arenas::symmetrical;
use super::*;
use crate::assets::props;
use crate::edit::{Edit, Label};
use crate::editor::markers::handles::{self, MarkerHandle};
use crate::editor::tools::arrange::{self, copies};
use crate::editor::tools::marker::MarkerForm;
use crate::world::{PlacedMarker, PlacedProp};

impl User {
    fn markers(&self) -> Vec<PlacedMarker> {
        self.context.map.contents().all_markers().cloned().collect()
    }

    fn drag_marker_handle(&mut self, wanted: MarkerHandle, to: (f64, f64)) {
        let (_, from) = handles::all(&self.context).into_iter().find(|handle| handle.0 == wanted).unwrap();
        self.send(PointerInput::Move(from));
        self.send(PointerInput::Press(MouseButton::Left));
        self.point_at(to);
        self.send(PointerInput::Release(MouseButton::Left));
    }
}

#[test]
fn copies_follow_a_marker_in_all_but_their_teams_and_still_do_after_reopening() {
    let mut user = symmetrical(Some(6), ToolId::Spawn);
    user.press(Command::Symmetry);
    user.drag((128.0, 88.0), (128.0, 100.0));
    let first = user.context.selection.clone();
    for command in [Command::Cancel, Command::Symmetry, Command::MakeCopies] {
        user.press(command);
    }
    user.context.selection = first;
    crate::editor::markers::deal_teams(&mut user.context, 2, true);
    let folder = tempfile::tempdir().unwrap();
    user.request(Request::SaveAs(folder.path().join("map")));
    let mut user = User::with(Document::open(&folder.path().join("map")).unwrap());
    user.press(Command::Choose(ToolId::Select));
    user.drag((128.0, 168.0), (128.0, 178.0));
    user.drag_marker_handle(MarkerHandle::Turn, (128.0, 200.0));
    let spawns = user.markers();
    assert_eq!(
        Vec::from_iter(spawns.iter().map(|spawn| &spawn.team)),
        ["red", "red", "red", "blue", "blue", "blue"]
    );
    assert!(
        spawns.iter().all(|spawn| (spawn.at - spawn.facing() * 50.0).distance(DVec2::splat(128.0)) < 0.2),
        "{spawns:?}"
    );
    user.press(Command::Delete);
    assert!(user.markers().is_empty());
    user.press(Command::Undo);
    assert_eq!(user.markers(), spawns);
}

#[test]
fn circles_snap_and_an_interrupted_drag_leaves_nothing() {
    let mut user = User::above("", ToolId::Marker);
    user.tools.marker.form = MarkerForm::Circle;
    user.press(Command::Snap);
    for interruption in [Command::Cancel, Command::Undo] {
        user.begin_drag((100.3, 100.4), (110.0, 100.0));
        user.press(interruption);
        user.send(PointerInput::Release(MouseButton::Left));
        assert!(user.markers().is_empty());
    }
    user.drag((100.3, 100.4), (112.2, 100.0));
    assert_eq!((user.markers()[0].at, user.markers()[0].radius), (DVec2::splat(100.0), Some(12.0)));
    user.drag_marker_handle(MarkerHandle::Radius, (119.8, 100.0));
    user.click((106.0, 94.0));
    assert_eq!(user.context.map.contents().marker_named("pickup").unwrap().radius, Some(20.0));
    assert!(user.context.map.contents().marker_named("pickup 2").is_ok());
    assert!(user.scene().overlays.is_some_and(|overlays| overlays.snap_grid.is_some()));
}

#[test]
fn an_outline_never_crosses_itself_and_one_round_the_centre_gets_no_copies() {
    let mut user = symmetrical(Some(4), ToolId::Marker);
    user.tools.marker.form = MarkerForm::Outline;
    for corner in [(100.0, 100.0), (160.0, 150.0), (160.0, 100.0), (100.0, 170.0)] {
        user.click(corner);
    }
    user.press(Command::Confirm);
    assert!(
        user.markers().is_empty() && user.context.map.preview_error().unwrap().contains("crosses itself")
    );
    user.press(Command::Delete);
    user.drag((160.0, 100.0), (110.0, 170.0));
    user.press(Command::Confirm);
    assert_eq!(user.markers().len(), 1);
    user.drag((130.0, 125.0), (160.0, 100.0));
    let outline = user.markers()[0].outline.clone();
    assert_eq!((outline.len(), outline[1]), (4, DVec2::new(160.0, 100.0)));
    user.drag_marker_handle(MarkerHandle::Corner(0), (200.0, 125.0));
    assert_eq!(user.markers()[0].outline, outline);
}

#[test]
fn props_are_placed_moved_resized_and_deleted_with_their_copies() {
    for folds in [None, Some(5)] {
        let mut user = symmetrical(folds, ToolId::Place);
        user.0.tools.place.choose(props::BLOCK, &user.0.context.map.contents().models);
        user.drag((170.0, 128.0), (180.0, 140.0));
        user.press(Command::Choose(ToolId::Arrange));
        user.click((170.0, 128.0));
        assert!(!user.can(Command::MakeCopies));
        user.drag((170.0, 128.0), (180.0, 120.0));
        let families = copies::families(&arrange::selected(&user.context), &user.context);
        let edit = copies::edit(&families, &user.context, |prop| PlacedProp {
            turn: prop.turn + 20.0,
            scale: 2.0,
            ..prop
        });
        user.context.map.apply_if_some(edit);
        user.wait(2);
        let [leader] = &arrange::selected(&user.context)[..] else { panic!() };
        assert!(leader.at.x > 179.0);
        for wanted in user.context.symmetry_copies().into_iter().map(|copy| leader.transformed(copy)) {
            let found =
                user.context.map.committed().props().find(|prop| prop.coincides_with(&wanted)).unwrap();
            assert!((found.turn - wanted.turn).abs() < 0.2 && found.scale == 2.0, "{found:?} {wanted:?}");
        }
        user.press(Command::Delete);
        assert_eq!(user.context.map.committed().props().count(), 0);
    }
}

#[test]
fn what_is_hidden_or_locked_cannot_be_picked_and_what_is_locked_cannot_be_deleted() {
    let script = r#"Marker(kind: "flag", at: (60, 60)), Pour(at: (180, 180), rate: 1, seconds: 5), Road(path: [(60, 180), (100, 180)], width: 4)"#;
    for (index, tool, at) in [
        (0, ToolId::Pour, (180.0, 180.0)),
        (1, ToolId::Road, (60.0, 180.0)),
        (2, ToolId::Select, (60.0, 60.0)),
    ] {
        for (hidden, locked) in [(false, false), (true, false), (false, true)] {
            let mut user = User::above(script, tool);
            let row = outliner::rows(user.context.map.contents()).remove(index);
            user.context.map.apply(Edit::Label(Label {
                ids: row.ids.clone(),
                hidden: Some(hidden),
                locked: Some(locked),
            }));
            user.click(at);
            assert_eq!(row.is_selected(&user.context.selection), !hidden && !locked, "{}", row.name);
            row.select(&mut user.context);
            assert_eq!(user.can(Command::Delete), !locked, "{}", row.name);
        }
    }
}

#[test]
fn a_small_arena_opens_framed_and_the_command_frames_it_from_anywhere() {
    let mut user = User::with(flat(4, "Lava(kind: Arena, centre: (300, 700), radius: 30)"));
    let fills_the_view = |user: &User| {
        let [south, north] = [670.0, 730.0].map(|y| user.on_screen((300.0, y)).y / 800.0);
        (0.05..0.3).contains(&north) && (0.7..1.0).contains(&south)
    };
    assert!(fills_the_view(&user));
    user.0.context.view.fly_to(DVec2::splat(900.0), 200.0, &user.0.context.map);
    assert!(!fills_the_view(&user));
    user.press(Command::FrameArena);
    assert!(fills_the_view(&user));
}

#[test]
fn missing_spawn_points_are_shared_evenly_among_the_teams() {
    for count in [4, 6, 8] {
        let script = format!(
            r#"Marker(kind: "spawn", at: (128, 100), teams: ["red", "blue"], symmetry: Fold(centre: (128, 128), count: 2)),
            Symmetry(layout: Fold(centre: (128, 128), count: {count}), on: true)"#
        );
        let mut user = User::above(&script, ToolId::Spawn);
        user.press(Command::MakeCopies);
        let sizes =
            ["red", "blue"].map(|team| user.markers().iter().filter(|spawn| spawn.team == team).count());
        assert_eq!(sizes, [count / 2; 2]);
    }
}

#[test]
fn dragging_what_is_locked_puts_no_twin_under_it() {
    let script = r#"Marker(kind: "flag", at: (60, 60)), Pour(at: (180, 180), rate: 1, seconds: 5)"#;
    for (tool, at) in [(ToolId::Pour, (180.0, 180.0)), (ToolId::Marker, (60.0, 60.0))] {
        let mut user = User::above(script, tool);
        let ids = outliner::rows(user.context.map.contents()).iter().map(|row| row.top()).collect();
        user.context.map.apply(Edit::Label(Label { ids, hidden: None, locked: Some(true) }));
        let before = user.context.map.contents().clone();
        user.drag(at, (128.0, 128.0));
        assert!(*user.context.map.contents() == before);
    }
}
