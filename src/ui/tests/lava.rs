use super::*;
use crate::editor::shapes::{self, reshape};
use crate::lava::{ColourSpace, Ease, KeyframeChannel, LavaRenderMode, Look, RampInterpolation, Shape, Stop};

impl Desk {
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
        let mut desk = Self::new();
        desk.click("Lava tool");
        desk.sculpt();
        desk.click("Select tool");
        desk
    }

    fn shape(&self) -> &Shape {
        &shapes::selected(&self.editor().context)[0].shape
    }

    /// The point at `seconds` on a track, assuming a timeline of two minutes.
    fn on_track(&self, name: &str, seconds: f32) -> Pos2 {
        pos2(
            egui::lerp(self.rect("Ruler").x_range().shrink(16.0), seconds / 120.0),
            self.rect(name).center().y,
        )
    }

    fn names(&self) -> Vec<String> {
        crate::ui::tools::sections::shape_list::names_of(&shapes::rows(&self.editor().context))
    }
}

#[test]
fn ramp_stops_are_added_dragged_recoloured_and_removed_a_step_at_a_time() {
    let mut desk = Desk::new();
    desk.click("Ramp tab");
    let mut states = vec![desk.stops()];
    desk.drag(desk.on_ramp(0.35), desk.on_ramp(0.35));
    assert_eq!((desk.stops().len(), desk.stops()[2].heat), (states[0].len() + 1, 0.35));
    states.push(desk.stops());

    desk.button(desk.on_ramp(0.35), PointerButton::Primary, true);
    desk.send(Event::PointerMoved(desk.on_ramp(0.6)));
    assert_eq!(
        desk.stops()[3],
        Stop { heat: 0.6, ..states[1][2] },
        "it shows during the drag, past its neighbour"
    );
    desk.button(desk.on_ramp(0.62), PointerButton::Primary, false);
    states.push(desk.stops());

    let hue = desk.rect("Hue slider");
    desk.drag(hue.left_center() + vec2(9.0, 0.0), hue.center());
    assert!(desk.stops()[3].colour.0[2] > desk.stops()[3].colour.0[0]);
    states.push(desk.stops());
    desk.click("Saturation and brightness");
    assert!(desk.stops()[3].colour.to_unit().abs_diff_eq([0.25, 0.5, 0.5].into(), 0.01));
    states.push(desk.stops());
    desk.click("Stop colour");
    desk.enter("#12ab34");
    assert_eq!(desk.stops()[3], Stop::plain(0.62, Colour([0x12, 0xab, 0x34])));
    states.push(desk.stops());
    desk.click("Remove stop");
    assert_eq!(desk.stops(), states[0]);

    for state in states.iter().rev() {
        desk.click("Undo button");
        assert_eq!(desk.stops(), *state);
    }
    assert!(!desk.editor().can(Command::Undo));
}

#[test]
fn a_ramp_is_blended_brightened_split_flipped_and_distributed_by_mouse() {
    let mut desk = Desk::new();
    desk.click("Ramp tab");
    desk.choose(&["Blend", "Smooth", "Space", "Oklab", "Intensity slider", "Split stop"]);
    let expected = Stop {
        intensity: 4.0,
        blend: RampInterpolation::Smooth,
        space: ColourSpace::Oklab,
        ..Stop::plain(0.72, Colour([0xff, 0x70, 0x08]))
    };
    assert_eq!(desk.stops()[3..5], [expected; 2]);
    let before = desk.look().ramp;
    desk.choose(&["Flip", "Distribute"]);
    assert_eq!(desk.look().ramp, before.flipped().distributed());
}

#[test]
fn a_look_is_chosen_tuned_saved_and_loaded_and_a_gradient_imported() {
    let mut desk = Desk::new();
    desk.choose(&["Look tool", "sulphur", "Classic"]);
    for name in ["Scale", "Speed", "Flow direction", "Octaves", "Warp", "Crust", "Rim", "Glow"] {
        let before = desk.look();
        desk.click(&format!("{name} slider"));
        assert_ne!(desk.look(), before, "{name}");
    }
    let tuned = desk.look();
    desk.click("Save…");
    desk.enter_path("blue.ron");
    std::fs::write(desk.path("red.ggr"), "GIMP Gradient\n1\n0 0.5 1 0 0 0 1 1 0 0 1 0 0\n").unwrap();
    desk.click("Import…");
    desk.enter_path("red.ggr");
    assert_eq!((desk.stops().len(), desk.look().warp), (2, tuned.warp));
    desk.click("Load…");
    desk.enter_path("blue.ron");
    assert!(desk.look() == tuned);
    assert!(desk.editor().display.lava_mode == LavaRenderMode::Classic);
    assert!(desk.shows("Linked to blue.ron"));
    desk.choose(&["File", "Export Lava Kit…"]);
    desk.enter_path("kit");
    desk.wait_to_show("Wrote");
    assert!(desk.path("kit/ramp.png").exists());
}

#[test]
fn the_panel_changes_the_selected_shape() {
    let mut desk = Desk::with_a_puddle_selected();
    desk.choose(&["Level pool", "Control points slider", "Roughness slider", "Radius"]);
    desk.enter("40");
    let shape = desk.shape();
    assert_eq!(shape.level, Some(2.0));
    assert!((shape.mean_radius() - 40.0).abs() < 0.02);
    assert_eq!(shape.radii.len(), 35);
    assert!((shape.roughness() - 0.45).abs() < 0.01);
    desk.click("Delete");
    assert!(desk.shows("None yet"));
}

#[test]
fn the_list_names_reorders_hides_and_locks() {
    let mut desk = Desk::with_a_puddle_selected();
    desk.choose(&["Duplicate", "Name"]);
    desk.send(Event::Text("Жерло".into()));
    desk.click("Puddle 1 row");
    assert_eq!(desk.names(), ["Жерло", "Puddle"], "a name is kept when a click ends the typing");
    desk.drag(desk.rect("Puddle row").center(), desk.rect("Жерло row").center_top());
    assert_eq!(desk.names(), ["Puddle", "Жерло"]);
    desk.choose(&["Hide Жерло", "Lock Puddle"]);
    let labels: Vec<_> = desk
        .editor()
        .context
        .map
        .contents()
        .lava
        .iter()
        .map(|placed| (placed.label.hidden, placed.label.locked))
        .collect();
    assert_eq!(labels, [(true, false), (false, true)]);
    assert!(desk.shows("Locked."));
}

#[test]
fn the_timeline_scrubs_and_its_keyframes_and_lifetime_are_edited_by_mouse() {
    let mut desk = Desk::with_a_puddle_selected();
    let times = |desk: &Desk| {
        desk.shape().keyframes(KeyframeChannel::Scale).iter().map(|key| key.0).collect::<Vec<_>>()
    };
    desk.drag(desk.on_track("Ruler", 5.0), desk.on_track("Ruler", 20.0));
    desk.click("Spread");
    desk.drag(desk.on_track("Scale track", 60.0), desk.on_track("Scale track", 75.0));
    desk.choose(&["Easing", "Hold", "Copy Keys button"]);
    desk.drag(desk.on_track("Ruler", 90.0), desk.on_track("Ruler", 100.0));
    desk.choose(&["Paste Keys button", "Key value"]);
    desk.enter("250");
    assert_eq!(times(&desk), [20.0, 75.0, 100.0]);
    assert_eq!(desk.shape().scale.0[2], crate::lava::Keyframe(100.0, 2.5, Ease::Hold));
    for pressed in [true, false] {
        desk.button(desk.on_track("Scale track", 75.0), PointerButton::Secondary, pressed);
    }
    desk.drag(desk.on_track("Lifetime track", 0.0), desk.on_track("Lifetime track", 10.0));
    desk.drag(desk.on_track("Lifetime track", 120.0), desk.on_track("Lifetime track", 110.0));
    desk.click("Add Position key");
    assert_eq!(
        (times(&desk), desk.shape().appears, desk.shape().ends),
        (vec![20.0, 100.0], Some(10.0), Some(110.0))
    );
    assert_eq!(desk.shape().shift.0.len(), 2);
}

#[test]
fn symmetry_and_spawn_points_are_set_by_mouse() {
    let mut desk = Desk::new();
    desk.choose(&["Spawn tool", "Radial", "3-fold", "Place Centre of Symmetry button"]);
    for (x, y) in [(120.0, 140.0), (150.0, 140.0)] {
        desk.drag(desk.over(x, y), desk.over(x, y));
    }
    let spawns = desk.editor().context.map.contents().spawns.list();
    assert_eq!(spawns.len(), 3);
    assert!(spawns.iter().all(|spawn| (spawn.at.distance((120.0, 140.0).into()) - 30.0).abs() < 0.1));
    assert!(desk.shows("P3"));
    assert!(desk.shows("Fair"));
}

#[test]
fn delete_removes_the_stop_or_key_last_clicked_and_never_the_shape_behind_it() {
    let mut desk = Desk::with_a_puddle_selected();
    let delete = |desk: &mut Desk| desk.tap(Key::Delete, Key::Delete, Modifiers::NONE);
    desk.click("Add Scale key");
    for _ in 0..2 {
        delete(&mut desk);
    }
    assert!(desk.shape().scale.is_empty());
    desk.click("Ramp tab");
    desk.drag(desk.on_ramp(0.48), desk.on_ramp(0.48));
    delete(&mut desk);
    assert_eq!((desk.stops().len(), desk.names().len()), (5, 1));
    desk.click("Puddle row");
    delete(&mut desk);
    assert_eq!((desk.stops().len(), desk.names().len()), (5, 0));
}

#[test]
fn escape_cancels_the_drag_of_a_slider_or_a_stop() {
    let mut desk = Desk::new();
    desk.click("Look tool");
    let crust = desk.rect("Crust slider");
    for (from, to) in [(crust.center(), crust.right_center()), (desk.on_ramp(0.48), desk.on_ramp(0.1))] {
        desk.button(from, PointerButton::Primary, true);
        desk.send(Event::PointerMoved(to));
        desk.tap(Key::Escape, Key::Escape, Modifiers::NONE);
        desk.button(to, PointerButton::Primary, false);
    }
    assert!(!desk.editor().can(Command::Undo));
    assert!(desk.shows("STOP 3"));
}

#[test]
fn the_tracks_scroll_and_the_smallest_window_shows_every_control_of_the_dock() {
    let mut desk = Desk::with_a_puddle_selected();
    desk.harness.set_size(vec2(910.0, 520.0));
    reshape::preview(&mut desk.harness.state_mut().editor.context, |shape| {
        *shape = (0..9).fold(shape.clone(), |shape, point| shape.with_pull_key(point, 1.0, 2.0, Ease::In))
    });
    desk.settle();
    desk.click("Add Position key");
    let view = desk.app().viewport.rect;
    let before = desk.rect("Point 9 track").top();
    assert!(desk.rect("Key north").right() < view.right());
    desk.send(Event::MouseWheel {
        unit: egui::MouseWheelUnit::Point,
        delta: vec2(0.0, -90.0),
        phase: egui::TouchPhase::Move,
        source: egui::MouseWheelSource::Unknown,
        modifiers: Modifiers::NONE,
    });
    assert!(desk.rect("Point 9 track").top() < before - 50.0);
    desk.click("Ramp tab");
    assert!(
        ["Remove stop", "Intensity slider", "Length"]
            .iter()
            .all(|name| desk.rect(name).right() < view.right() && desk.rect(name).bottom() < 495.0)
    );
}
