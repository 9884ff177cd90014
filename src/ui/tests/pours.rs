//! The Pour tool, named looks, the night, and the dialog for stills and clips.

use egui_kittest::kittest::NodeT;

use super::*;
use crate::lava::Pour;
use crate::testing::{edited, sloping};
use crate::world::Contents;

impl TestApp {
    fn map_contents(&self) -> &Contents {
        self.editor().context.map.contents()
    }

    fn pour(&self) -> &Pour {
        &self.map_contents().pours.list()[0]
    }

    fn wet_area(&mut self) -> usize {
        self.wait_for(|app| !app.editor().context.map.is_busy());
        self.pour().flow.as_ref().unwrap().wet_area
    }

    /// The point on the screen where a position on the ground is.
    fn over_ground(&self, x: f64, y: f64) -> Pos2 {
        let point = self.editor().context.projector().ground_to_screen((x, y).into()).unwrap();
        self.app().viewport.rect.min + vec2(point.x, point.y)
    }

    pub(super) fn click_ground(&mut self, x: f64, y: f64) {
        self.drag(self.over_ground(x, y), self.over_ground(x, y));
    }
}

#[test]
fn a_pour_is_made_tuned_moved_cooled_and_solidified_by_mouse() {
    let mut app = TestApp::with(sloping(0.05));
    app.click("Pour tool");
    app.click_ground(128.0, 128.0);
    let medium = app.wet_area();
    assert!(medium > 500 && app.editor().context.timeline.seconds > 0.0 && app.shows("Pour track"));
    app.click("Stiff");
    assert!(app.wet_area() < medium);
    app.drag(app.over_ground(128.0, 128.0), app.over_ground(150.0, 128.0));
    app.wet_area();
    assert!(app.pour().area().centre().x > 145.0);
    app.click("Cools");
    assert!(app.pour().cools.is_some());
    let track = app.rect("Pour track").center();
    app.drag(track, track + vec2(60.0, 0.0));
    assert!(app.pour().start > 5.0);
    assert_eq!(
        app.editor().context.map.history().0,
        ["Pour", "Change Pour", "Change Pour", "Change Pour", "Change Pour"]
    );
    let before = app.height(150.0, 128.0);
    app.click("Solidify");
    app.wait_for(|app| app.height(150.0, 128.0) > before + 1.0);
    assert!(app.map_contents().pours.list().is_empty());
}

#[test]
fn a_named_look_is_added_edited_used_and_only_then_deleted() {
    let mut app = TestApp::new();
    let own = app.map_contents().look.clone();
    app.choose(&["Look tool", "New Look", "acid"]);
    let named = app.map_contents().looks.list()[0].clone();
    assert!(app.map_contents().look == own && named.look != *own);
    app.click("Lava tool");
    app.click_ground(128.0, 128.0);
    assert_eq!(Vec::from_iter(app.map_contents().look_uses()), [named.id]);
    app.choose(&["Look tool", "Delete"]);
    assert_eq!(app.map_contents().looks.list().len(), 1);
    app.choose(&["Select tool", "Look menu", "Map's look", "Look tool", "Delete"]);
    assert!(app.map_contents().looks.list().is_empty());
}

#[test]
fn assign_gives_a_look_to_a_whole_river_and_to_a_pour() {
    let script = r#"River(name: "Styx", path: [(40, 200), (40, 60)], width: 8, lava: true), Pour(name: "Etna", at: (128, 128), seconds: 9)"#;
    let mut app = TestApp::with(edited(sloping(0.05), script));
    let puddles = app.map_contents().lava.iter().len();
    app.choose(&["Look tool", "New Look", "Assign", "Styx", "Etna"]);
    assert_eq!(app.map_contents().look_uses().count(), puddles + 1);
    app.click("Styx");
    assert_eq!(app.map_contents().look_uses().count(), 1);
}

#[test]
fn undoing_a_new_look_returns_the_panel_to_the_maps_own() {
    let mut app = TestApp::with(edited(sloping(0.05), r#"Pour(name: "Etna", at: (128, 128), seconds: 9)"#));
    app.choose(&["Look tool", "New Look"]);
    app.tap(Key::Z, Key::Z, Modifiers::COMMAND | Modifiers::CTRL);
    assert!(app.map_contents().looks.list().is_empty());
    assert!(app.harness.get_by_label("Delete").accesskit_node().is_disabled());
    app.click("Assign");
    assert_eq!(
        app.harness.get_by_label("Etna").accesskit_node().toggled(),
        Some(egui::accesskit::Toggled::True)
    );
}

#[test]
fn the_play_test_starts_on_the_crust_at_the_end_of_the_timeline() {
    let script = "Pour(at: (128, 128), seconds: 100, runs_on: 30, cools: 10)";
    let mut app = TestApp::with(edited(sloping(0.05), script));
    app.choose(&["Pour tool", "Pour row", "Skip to End"]);
    app.tap(Key::P, Key::P, Modifiers::NONE);
    assert!(app.editor().play.as_ref().unwrap().seconds() >= 140.0);
}

#[test]
fn a_night_is_saved_as_a_still_and_as_a_turntable() {
    let mut app = TestApp::new();
    app.choose(&["Scene tool", "Night"]);
    for (kind, name) in [("Still", "night"), ("Turntable", "night.gif")] {
        app.choose(&["File", "Save Still or Clip…", kind]);
        for field in ["Width", "Height"].into_iter().chain((kind != "Still").then_some("Frame rate")) {
            app.click(field);
            app.enter(if field == "Frame rate" { "1" } else { "32" });
        }
        app.click("Choose a File…");
        let path = app.path(name);
        app.enter(path.to_str().unwrap());
        let file = if kind == "Still" { path.with_extension("png") } else { path };
        app.wait_for(|_| file.is_file());
    }
    let still = image::open(app.path("night.png")).unwrap().into_rgb8();
    assert!(still.dimensions() == (32, 32) && still.pixels().all(|pixel| pixel[1] < 90));
}
