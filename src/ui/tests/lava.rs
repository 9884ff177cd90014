use super::*;
use crate::editor::shapes::{self, reshape};
use crate::lava::{ColourSpace, Ease, KeyframeChannel, LavaRenderMode, Look, RampInterpolation, Shape, Stop};

impl TestApp {
    fn look(&self) -> Look {
        Look::clone(&self.editor().context.map.contents().look)
    }

    fn stops(&self) -> Vec<Stop> {
        self.look().ramp.into()
    }

    fn on_ramp(&self, heat: f32) -> Pos2 {
        self.rect("Ramp").shrink(8.0).lerp_inside(vec2(heat, 0.9))
    }

    fn with_a_puddle_selected() -> Self {
        let mut app = Self::new();
        app.click("Lava tool");
        app.sculpt();
        app.click("Select tool");
        app
    }

    fn shape(&self) -> &Shape {
        &shapes::selected(&self.editor().context)[0].shape
    }

    /// The point at `seconds` on a track, assuming a timeline of two minutes.
    pub(super) fn on_track(&self, name: &str, seconds: f32) -> Pos2 {
        pos2(
            egui::lerp(self.rect("Ruler").x_range().shrink(16.0), seconds / 120.0),
            self.rect(name).center().y,
        )
    }

    pub(super) fn names(&self) -> Vec<String> {
        crate::editor::outliner::rows(self.editor().context.map.contents())
            .into_iter()
            .map(|row| row.name)
            .collect()
    }
}

#[test]
fn ramp_stops_are_added_dragged_recoloured_and_removed_a_step_at_a_time() {
    let mut app = TestApp::new();
    app.click("Ramp tab");
    let mut states = vec![app.stops()];
    app.drag(app.on_ramp(0.35), app.on_ramp(0.35));
    assert_eq!((app.stops().len(), app.stops()[2].heat), (states[0].len() + 1, 0.35));
    states.push(app.stops());

    app.button(app.on_ramp(0.35), PointerButton::Primary, true);
    app.send(Event::PointerMoved(app.on_ramp(0.6)));
    assert_eq!(
        app.stops()[3],
        Stop { heat: 0.6, ..states[1][2] },
        "it shows during the drag, past its neighbour"
    );
    app.button(app.on_ramp(0.62), PointerButton::Primary, false);
    states.push(app.stops());

    let hue = app.rect("Hue slider");
    app.drag(hue.left_center() + vec2(9.0, 0.0), hue.center());
    assert!(app.stops()[3].colour.0[2] > app.stops()[3].colour.0[0]);
    states.push(app.stops());
    app.click("Saturation and brightness");
    assert!(app.stops()[3].colour.to_unit().abs_diff_eq([0.25, 0.5, 0.5].into(), 0.01));
    states.push(app.stops());
    app.click("Stop colour");
    app.enter("#12ab34");
    assert_eq!(app.stops()[3], Stop::plain(0.62, Colour([0x12, 0xab, 0x34])));
    states.push(app.stops());
    app.click("Remove stop");
    assert_eq!(app.stops(), states[0]);

    for state in states.iter().rev() {
        app.click("Undo button");
        assert_eq!(app.stops(), *state);
    }
    assert!(!app.editor().can(Command::Undo));
}

#[test]
fn a_ramp_is_blended_brightened_split_flipped_and_distributed_by_mouse() {
    let mut app = TestApp::new();
    app.click("Ramp tab");
    app.choose(&["Blend", "Smooth", "Space", "Oklab", "Intensity slider", "Split stop"]);
    let expected = Stop {
        intensity: 4.0,
        blend: RampInterpolation::Smooth,
        space: ColourSpace::Oklab,
        ..Stop::plain(0.72, Colour([0xff, 0x6a, 0x0a]))
    };
    assert_eq!(app.stops()[3..5], [expected; 2]);
    let before = app.look().ramp;
    app.choose(&["Flip", "Distribute"]);
    assert_eq!(app.look().ramp, before.flipped().distributed());
}

#[test]
fn a_look_is_chosen_tuned_saved_and_loaded_and_a_gradient_imported() {
    let mut app = TestApp::new();
    app.choose(&["Look tool", "sulphur", "Classic"]);
    for (page, names) in [
        ("Flow", ["Scale", "Speed", "Flow direction", "Warp"]),
        ("Surface", ["Crust", "Lip", "Rim", "Octaves"]),
        ("Effects", ["Glow", "Embers", "Smoke", "Heat haze"]),
    ] {
        app.click(page);
        for name in names {
            let before = app.look();
            app.click(&format!("{name} slider"));
            assert_ne!(app.look(), before, "{name}");
        }
    }
    let tuned = app.look();
    app.click("Save…");
    app.enter_path("blue.ron");
    std::fs::write(app.path("red.ggr"), "GIMP Gradient\n1\n0 0.5 1 0 0 0 1 1 0 0 1 0 0\n").unwrap();
    app.click("Import…");
    app.enter_path("red.ggr");
    assert_eq!((app.stops().len(), app.look().warp), (2, tuned.warp));
    app.click("Load…");
    app.enter_path("blue.ron");
    assert!(app.look() == tuned);
    assert!(app.editor().display.lava_mode == LavaRenderMode::Classic);
    assert!(app.shows("Linked to blue.ron"));
    app.choose(&["File", "Export Lava Kit…"]);
    app.enter_path("kit");
    app.wait_to_show("Wrote");
    assert!(app.path("kit/ramp.png").exists());
}

#[test]
fn the_panel_changes_the_selected_shape() {
    let mut app = TestApp::with_a_puddle_selected();
    app.choose(&["Level pool", "Control points slider", "Roughness slider", "Radius"]);
    app.enter("40");
    let shape = app.shape();
    assert_eq!(shape.level, Some(2.0));
    assert!((shape.shore_radius() - 40.0).abs() < 0.02);
    assert_eq!(shape.radii.len(), 35);
    assert!((shape.roughness() - 0.45).abs() < 0.01);
    app.click("Delete");
    assert!(app.shows("No landforms, roads, lava or markers yet"));
}

#[test]
fn the_list_names_reorders_hides_and_locks() {
    let mut app = TestApp::with_a_puddle_selected();
    app.choose(&["Duplicate", "Name"]);
    app.send(Event::Text("Жерло".into()));
    app.click("Puddle row");
    assert_eq!(app.names(), ["Жерло", "Puddle"], "a name is kept when a click ends the typing");
    app.drag(app.rect("Puddle row").center(), app.rect("Жерло row").center_top());
    assert_eq!(app.names(), ["Puddle", "Жерло"]);
    app.choose(&["Hide Жерло", "Lock Puddle"]);
    let labels: Vec<_> = app
        .editor()
        .context
        .map
        .contents()
        .lava
        .iter()
        .map(|placed| (placed.label.hidden, placed.label.locked))
        .collect();
    assert_eq!(labels, [(true, false), (false, true)]);
    assert!(app.shows("Locked."));
}

#[test]
fn the_timeline_scrubs_and_its_keyframes_and_lifetime_are_edited_by_mouse() {
    let mut app = TestApp::with_a_puddle_selected();
    let times = |app: &TestApp| {
        app.shape().keyframes(KeyframeChannel::Scale).iter().map(|key| key.0).collect::<Vec<_>>()
    };
    app.drag(app.on_track("Ruler", 5.0), app.on_track("Ruler", 20.0));
    app.click("Spread");
    app.drag(app.on_track("Scale track", 60.0), app.on_track("Scale track", 75.0));
    app.choose(&["Easing", "Hold", "Copy Keys button"]);
    app.drag(app.on_track("Ruler", 90.0), app.on_track("Ruler", 100.0));
    app.choose(&["Paste Keys button", "Key value"]);
    app.enter("250");
    assert_eq!(times(&app), [20.0, 75.0, 100.0]);
    assert_eq!(app.shape().scale.0[2], crate::lava::Keyframe(100.0, 2.5, Ease::Hold));
    for pressed in [true, false] {
        app.button(app.on_track("Scale track", 75.0), PointerButton::Secondary, pressed);
    }
    app.drag(app.on_track("Lifetime track", 0.0), app.on_track("Lifetime track", 10.0));
    app.drag(app.on_track("Lifetime track", 120.0), app.on_track("Lifetime track", 110.0));
    app.click("Add Position key");
    assert_eq!(
        (times(&app), app.shape().appears, app.shape().ends),
        (vec![20.0, 100.0], Some(10.0), Some(110.0))
    );
    assert_eq!(app.shape().shift.0.len(), 2);
}

#[test]
fn symmetry_and_spawn_points_are_set_by_mouse() {
    let mut app = TestApp::new();
    app.choose(&["Spawn tool", "Radial", "3-fold", "Place Centre of Symmetry button"]);
    for (x, y) in [(120.0, 140.0), (150.0, 140.0)] {
        app.drag(app.over(x, y), app.over(x, y));
    }
    let spawns = app.editor().context.map.contents().spawns.list();
    assert_eq!(spawns.len(), 3);
    assert!(spawns.iter().all(|spawn| (spawn.at.distance((120.0, 140.0).into()) - 30.0).abs() < 0.1));
    app.wait_to_show("Fair in distance to lava");
}

#[test]
fn delete_removes_the_stop_or_key_last_clicked_and_never_the_shape_behind_it() {
    let mut app = TestApp::with_a_puddle_selected();
    let delete = |app: &mut TestApp| app.tap(Key::Delete, Key::Delete, Modifiers::NONE);
    app.click("Add Scale key");
    for _ in 0..2 {
        delete(&mut app);
    }
    assert!(app.shape().scale.is_empty());
    app.click("Ramp tab");
    app.drag(app.on_ramp(0.48), app.on_ramp(0.48));
    delete(&mut app);
    assert_eq!((app.stops().len(), app.names().len()), (5, 1));
    app.click("Puddle row");
    delete(&mut app);
    assert_eq!((app.stops().len(), app.names().len()), (5, 0));
}

#[test]
fn escape_cancels_the_drag_of_a_slider_or_a_stop() {
    let mut app = TestApp::new();
    app.click("Look tool");
    app.click("Surface");
    let crust = app.rect("Crust slider");
    for (from, to) in [(crust.center(), crust.right_center()), (app.on_ramp(0.48), app.on_ramp(0.1))] {
        app.button(from, PointerButton::Primary, true);
        app.send(Event::PointerMoved(to));
        app.tap(Key::Escape, Key::Escape, Modifiers::NONE);
        app.button(to, PointerButton::Primary, false);
    }
    assert!(!app.editor().can(Command::Undo));
    assert!(app.shows("STOP 3"));
}

#[test]
fn the_tracks_scroll_and_the_smallest_window_shows_every_control_of_the_dock() {
    let mut app = TestApp::with_a_puddle_selected();
    app.harness.set_size(vec2(910.0, 520.0));
    reshape::preview(&mut app.harness.state_mut().editor.context, |shape| {
        *shape = (0..9).fold(shape.clone(), |shape, point| shape.with_pull_key(point, 1.0, 2.0, Ease::In))
    });
    app.settle();
    app.click("Add Position key");
    let view = app.app().viewport.rect;
    let before = app.rect("Point 9 track").top();
    assert!(app.rect("Key north").right() < view.right());
    app.send(Event::MouseWheel {
        unit: egui::MouseWheelUnit::Point,
        delta: vec2(0.0, -90.0),
        phase: egui::TouchPhase::Move,
        source: egui::MouseWheelSource::Unknown,
        modifiers: Modifiers::NONE,
    });
    assert!(app.rect("Point 9 track").top() < before - 50.0);
    app.click("Ramp tab");
    assert!(
        ["Remove stop", "Intensity slider", "Length"]
            .iter()
            .all(|name| app.rect(name).right() < view.right() && app.rect(name).bottom() < 495.0)
    );
}
