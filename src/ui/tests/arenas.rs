//! Finishing an arena through the panels.

use super::*;
use crate::lava::KeyframeChannel;
use crate::world::{Contents, MarkerIcon, Property};

const ARENA: &str = "Lava(kind: Arena, centre: (128, 128), radius: 30, points: 24, roughness: 0)";

impl TestApp {
    fn arena(more: &str) -> Self {
        let mut app = Self::with(flat(1, &format!("{ARENA}, {more}")));
        app.harness.set_size(vec2(1440.0, 1000.0));
        app.settle();
        app
    }

    fn contents(&self) -> &Contents {
        self.editor().context.map.contents()
    }

    fn scale_keys(&self) -> Vec<f32> {
        self.contents()
            .lava
            .iter()
            .next()
            .unwrap()
            .shape
            .keyframes(KeyframeChannel::Scale)
            .iter()
            .map(|key| key.0)
            .collect()
    }
}

#[test]
fn a_six_player_arena_is_built_saved_reopened_changed_and_played() {
    let mut app = TestApp::arena("");
    app.choose(&["Spawn tool", "Radial", "6-fold"]);
    app.click_ground(128.0, 106.0);
    app.choose(&["3 teams", "Marker tool"]);
    app.click_ground(153.0, 128.0);
    app.click("zone kind");
    app.click_ground(128.0, 128.0);
    app.set("Name", "Capture");
    app.choose(&["Place tool", "pillar"]);
    app.click_ground(128.0, 111.0);
    app.click("Hazard tool");
    app.drag(app.over(128.0, 128.0), app.over(142.0, 128.0));
    app.click("Vent");
    app.click_ground(147.0, 128.0);
    app.choose(&["Arena row", "Close in", "Save button"]);

    let mut app = app.restart();
    app.click("Fairness tool");
    app.wait_to_show("Fair in distance to lava, time until it burns, time in hazards, safe ground nearby, cover, walk to Capture, walk to pickup.");
    assert_eq!(app.names(), ["Vent", "Rotor", "Arena", "spawn", "pickup", "Capture"]);
    app.choose(&["Unfold the outliner", "Vent row"]);
    app.set("Radius", "4");
    let vents = app.contents().lava.iter().filter(|placed| placed.name() == "Vent");
    assert_eq!(vents.filter(|placed| (placed.shape.shore_radius() - 4.0).abs() < 0.05).count(), 6);

    app.choose(&["Tools", "Symmetry"]);
    app.set("Repeat", "10");
    app.click("Fairness tool");
    app.wait_to_show("NOT SYMMETRIC");
    assert!(!app.shows("Fair in"));

    app.choose(&["Play-test button", "Add a bot", "First-person", "Play Settings button"]);
    app.set("Running speed", "12");
    assert!(app.shows("1 left against you"));
    assert_eq!(app.editor().play.as_ref().unwrap().settings().run_speed, 12.0);
    app.click("Stop");
    assert_eq!((app.contents().arena.play.bots, app.contents().arena.phases.len()), (1, 3));
}

#[test]
fn a_kind_is_defined_and_its_marker_overrides_a_default() {
    let mut app = TestApp::arena("");
    app.choose(&["Marker tool", "New kind", "Chest icon", "+ Number"]);
    app.set("Kind name", "сундук");
    app.set("Name of amount", "gold");
    app.set("Value of gold", "5");
    app.click_ground(128.0, 120.0);
    app.set("Value of gold", "0.125");
    app.click("+ Text");
    app.set("Value of text", "\"); </script>");
    app.set("Name of text", "gold");
    app.set("Team", "Red team");
    app.set("East", "130.5");
    let marker = app.contents().marker_named("сундук").unwrap().clone();
    assert_eq!(
        (marker.at.x, &*marker.team, app.contents().marker_kinds.get("сундук").icon),
        (130.5, "Red team", MarkerIcon::Chest)
    );
    assert_eq!(
        Vec::from_iter(marker.properties.iter()),
        [("gold", &Property::Number(0.125)), ("gold 2", &Property::Text("\"); </script>".into()))]
    );
    app.click("Reset gold");
    assert_eq!(
        app.contents().properties_of(app.contents().marker(marker.id).unwrap()).0["gold"],
        Property::Number(5.0)
    );
}

#[test]
fn a_prop_takes_a_size_a_name_and_a_property() {
    let mut app = TestApp::arena("");
    app.choose(&["Place tool", "block"]);
    app.set("Height", "0.5");
    app.click_ground(128.0, 120.0);
    app.click("Arrange tool");
    app.click_ground(128.0, 120.0);
    app.set("Width", "7");
    app.set("Name", "step");
    app.click("+ Yes/No");
    let details = app.editor().context.map.committed().props().next().unwrap().details();
    assert_eq!(
        (details.size.map(|size| (size.x, size.z)), &*details.name, details.properties.0.len()),
        (Some((7.0, 0.5)), "step", 1)
    );
}

#[test]
fn the_outliner_searches_names_kinds_and_teams_and_hides_all_copies() {
    let six = "symmetry: Fold(centre: (128, 128), count: 6)";
    let mut app = TestApp::arena(&format!(
        r#"Symmetry(layout: Fold(centre: (128, 128), count: 6)), Marker(kind: "flag", name: "Banner", at: (140, 128), team: "blue", {six}),
        River(name: "Styx", path: [(20, 20), (60, 20)], width: 4, lava: true)"#
    ));
    app.click("Select tool");
    assert_eq!(app.names(), ["Arena", "Styx", "Banner"]);
    app.click("Search the outliner");
    for letter in ["l", "a", "g"] {
        app.send(egui::Event::Text(letter.into()));
    }
    assert!(
        app.shows("Banner row") && !app.shows("Arena row"),
        "the field lost the focus between two letters"
    );
    for (search, found) in [("BLUE flag", "Banner row"), ("river", "Styx row")] {
        app.set("Search the outliner", search);
        assert!(app.shows(found) && !app.shows("Arena row"), "{search}");
    }
    app.choose(&["Clear the search", "Hide Banner", "Styx row"]);
    assert_eq!(app.contents().markers.iter().filter(|marker| marker.hidden).count(), 6);
    assert_eq!(app.editor().context.tool, ToolId::River);
}

#[test]
fn keys_are_boxed_and_retimed_and_the_timeline_zooms() {
    let mut app = TestApp::arena("");
    app.choose(&["Select tool", "Arena row", "Close in settings"]);
    app.set("Phases", "2");
    app.click("Close In");
    assert_eq!(app.scale_keys(), [45.0, 55.0, 85.0, 95.0]);
    app.drag(app.on_track("Position track", 30.0), app.on_track("Scale track", 70.0));
    app.set("Key time", "20.5");
    assert_eq!(app.scale_keys(), [20.5, 30.5, 85.0, 95.0]);
    assert_eq!(app.editor().context.selection.keyframes().len(), 2);
    app.drag(app.on_track("Scale track", 95.0), app.on_track("Scale track", 95.0));
    app.set("Key radius", "5");
    let shape = &app.contents().lava.iter().next().unwrap().shape;
    assert!((shape.shore_radius() * shape.pose(120.0).scale - 5.0).abs() < 0.01);

    app.choose(&["Zoom the timeline in", "Zoom the timeline in"]);
    let ruler = |app: &TestApp| app.rect("Ruler").center_top() + vec2(0.0, 5.0);
    app.drag(ruler(&app), ruler(&app));
    assert_eq!(app.editor().context.timeline.seconds, 15.0);
    app.drag(app.rect("Timeline scroll bar").center(), app.rect("Timeline scroll bar").right_center());
    app.drag(ruler(&app), ruler(&app));
    assert_eq!(app.editor().context.timeline.seconds, 105.0);
}

#[test]
fn phases_are_added_renamed_moved_and_deleted_and_the_length_is_saved() {
    let mut app = TestApp::arena("");
    app.click("Select tool");
    app.set("Time", "30");
    app.choose(&["Add a Phase button", "Phase 1 phase"]);
    app.set("Name", "Sudden death");
    app.tap(Key::Escape, Key::Escape, Modifiers::NONE);
    app.drag(app.on_track("Sudden death phase", 40.0), app.on_track("Sudden death phase", 60.0));
    app.set("Length", "300");
    app.click("Save button");
    let mut app = app.restart();
    assert_eq!((app.contents().arena.phases[0].start, app.editor().context.timeline_length()), (50.0, 300.0));
    app.choose(&["Select tool", "Sudden death phase", "Delete Phase"]);
    assert!(app.contents().arena.phases.is_empty());
}
