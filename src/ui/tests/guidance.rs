use std::fs;
use std::path::Path;

use super::*;
use crate::editor::Preferences;
use crate::store::AutosaveJournal;
use crate::ui::desktop_entry;
use crate::ui::shell::crash;

impl TestApp {
    fn press(&mut self, key: Key, modifiers: Modifiers) {
        self.tap(key, key, modifiers);
    }

    fn scroll(&mut self, delta: egui::Vec2, modifiers: Modifiers) {
        self.send(Event::MouseWheel {
            unit: egui::MouseWheelUnit::Point,
            delta,
            phase: egui::TouchPhase::Move,
            modifiers,
            source: egui::MouseWheelSource::Unknown,
        });
    }
}

#[test]
fn the_welcome_panel_is_not_modal_and_closes_on_the_first_edit() {
    let mut app = TestApp::new();
    app.choose(&["Help", "Welcome", "Lower tool"]);
    assert!(app.shows("Welcome to Caldera"));
    assert_eq!(app.editor().context.tool, ToolId::Lower);
    app.sculpt();
    assert!(app.editor().can(Command::Undo));
    assert!(!app.shows("Welcome to Caldera"));
}

#[test]
fn the_welcome_panel_opens_templates_samples_and_recent_maps() {
    let mut app = TestApp::with(flat(1, ""));
    app.choose(&["Help", "Welcome", "Sky template"]);
    assert!(app.editor().context.map.contents().grid().floor == crate::world::MapFloor::Sky);
    assert!(!app.shows("Welcome to Caldera"));
    app.choose(&["Help", "Welcome", "Arena sample"]);
    assert_eq!(app.editor().context.map.contents().spawns.list().len(), 4);
    app.choose(&["Help", "Welcome", "map"]);
    assert_eq!(app.app().title(), "map - Caldera");
}

#[test]
fn a_hint_shows_until_its_tool_is_used_or_it_is_closed() {
    let mut app = TestApp::with(flat(1, ""));
    assert!(app.shows("Drag on the ground to sculpt"));
    app.sculpt();
    app.choose(&["File", "Save", "Road tool", "Close the hint"]);
    let mut app = app.restart();
    for (tool, has_hint) in [("Smooth tool", false), ("River tool", false), ("Mountain tool", true)] {
        app.click(tool);
        assert_eq!(app.shows("Close the hint"), has_hint, "{tool}");
    }
    app.choose(&["Turn off hints", "Lava tool"]);
    assert!(!app.shows("Close the hint"));
    app.choose(&["Edit", "Preferences…", "Reset Hints", "Close", "Raise tool"]);
    assert!(app.shows("Drag on the ground to sculpt"));
}

#[test]
fn the_palette_finds_commands_by_name_and_tools_by_purpose() {
    let mut app = TestApp::new();
    for (typed, tool) in [
        ("MOUNT", ToolId::Mountain),
        ("water", ToolId::River),
        (" woods ", ToolId::Scatter),
        ("undo", ToolId::Scatter),
    ] {
        app.press(Key::K, Modifiers::COMMAND);
        app.enter(typed);
        assert_eq!(app.editor().context.tool, tool);
    }
    assert!(app.app().help.has_dialog(), "there is nothing to undo");
    app.enter("no such thing");
    assert!(app.shows("No command has that name"));
    app.press(Key::A, Modifiers::COMMAND);
    app.send(Event::Text("slope".into()));
    app.press(Key::ArrowDown, Modifiers::NONE);
    app.press(Key::Enter, Modifiers::NONE);
    assert_eq!(app.editor().display.shading, Shading::Slope);
    app.choose(&["Find a Command… button", "New…"]);
    assert!(app.shows("West to east"));
    assert!(!app.app().help.has_dialog());
}

#[test]
fn a_shortcut_is_changed_taken_from_another_command_and_reset() {
    let mut app = TestApp::new();
    app.press(Key::F1, Modifiers::NONE);
    app.send(Event::Text("mountain".into()));
    app.click("Shortcut of Mountain Tool");
    app.press(Key::W, Modifiers::NONE);
    assert!(app.shows("W moves the view"));
    app.press(Key::M, Modifiers::ALT);
    assert!(app.shows("Alt orbits the view"));
    app.press(Key::M, Modifiers::NONE);
    assert!(app.shows("taken from World Map"));
    let mut keys = app.app().preferences.keys.clone();
    keys.reset(Command::Choose(ToolId::Mountain));
    assert_eq!(keys, Default::default(), "the key goes back");

    let mut app = app.restart();
    app.press(Key::M, Modifiers::NONE);
    assert_eq!(app.editor().context.tool, ToolId::Mountain);
    assert!(!app.editor().panels.world_map);
    app.choose(&["Help", "Controls and Shortcuts", "Reset All Shortcuts", "Close"]);
    app.press(Key::M, Modifiers::NONE);
    assert!(app.editor().panels.world_map);
}

#[test]
fn settings_and_each_maps_camera_are_remembered() {
    let mut app = TestApp::with(flat(1, ""));
    let first = *app.editor().context.view.camera();
    app.send(Event::PointerMoved(app.over(100.0, 100.0)));
    app.scroll(vec2(0.0, 150.0), Modifiers::NONE);
    app.press(Key::CloseBracket, Modifiers::NONE);
    app.choose(&["Lava", "Classic Lava"]);
    let camera = *app.editor().context.view.camera();
    let radius = app.editor().tools.brush.radius(ToolId::Raise);
    let is_back = |app: &TestApp| {
        app.editor().context.view.camera().eye.distance(camera.eye) < 0.01
            && app.editor().context.view.camera().forward().distance(camera.forward()) < 1e-3
    };
    assert!(camera.eye.distance(first.eye) > 10.0);

    let mut app = app.restart();
    assert!(is_back(&app));
    assert_eq!(app.editor().tools.brush.radius(ToolId::Raise), radius);
    assert!(app.editor().display.lava_mode == crate::lava::LavaRenderMode::Classic);
    app.choose(&["File", "New…", "Flat", "Create"]);
    assert!(!is_back(&app));
    app.choose(&["File", "Open Recent", &app.path("map").display().to_string()]);
    assert!(is_back(&app));
}

#[test]
fn the_dock_is_collapsed_on_a_map_without_lava_until_it_is_needed() {
    let mut app = TestApp::new();
    assert!(app.app().dock.is_collapsed);
    assert!(!app.app().preferences.folds_dock);
    app.click("Lava tool");
    assert!(!app.app().dock.is_collapsed);
    app.click("Raise tool");
    assert!(app.app().dock.is_collapsed);
    assert!(!app.app().preferences.folds_dock);
    app.click("Lava tool");
    app.sculpt();
    app.click("Raise tool");
    assert!(!app.app().dock.is_collapsed);
    assert!(
        !TestApp::with(flat(1, "Lava(kind: Puddle, centre: (99, 99), radius: 9)")).app().dock.is_collapsed
    );
}

#[test]
fn two_editors_keep_each_others_preferences() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("preferences.ron");
    let before = Preferences::default();
    let [mut one, mut other] = [before.clone(), before.clone()];
    one.uses_trackpad = Some(true);
    other.interface_scale = 1.5;
    one.remember(&folder.path().join("one"));
    other.remember(&folder.path().join("other"));
    for preferences in [&one, &other] {
        preferences.save(&before, &file).unwrap();
    }
    let both = Preferences::load(&file).unwrap();
    assert_eq!(both.uses_trackpad, one.uses_trackpad);
    assert_eq!(both.interface_scale, 1.5);
    assert_eq!(both.recent.len(), 2);
}

#[test]
fn preferences_of_an_earlier_version_are_read_and_broken_ones_are_set_aside() {
    let start = |text: &str| {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("preferences.ron"), text).unwrap();
        TestApp::start(flat(1, ""), folder, vec2(1280.0, 800.0), 1.0)
    };
    let app = start("\u{feff}(recent: [\"/a\"], quality: Some(Draft), folds_dock: true)\r\n");
    assert_eq!(app.app().quality(), Quality::Draft);
    assert!(app.app().preferences.folds_dock);
    let app = start("(interface_scale: 40)");
    assert!(app.shows("interface_scale"));
    assert!(app.path("preferences.unread.ron").exists());
}

#[test]
fn a_trackpad_orbits_pans_zooms_and_sets_the_strength() {
    let mut app = TestApp::new();
    app.choose(&["Edit", "Preferences…", "Trackpad", "Close"]);
    app.send(Event::PointerMoved(app.over(128.0, 128.0)));
    let start = *app.editor().context.view.camera();
    app.scroll(vec2(40.0, 0.0), Modifiers::NONE);
    let orbited = *app.editor().context.view.camera();
    assert!(orbited.yaw != start.yaw);
    assert!((orbited.eye.z - start.eye.z).abs() < 1e-6);
    app.scroll(vec2(40.0, 0.0), Modifiers::SHIFT);
    let panned = *app.editor().context.view.camera();
    assert_eq!(panned.yaw, orbited.yaw);
    assert!((panned.eye - orbited.eye).dot(orbited.right()) < -1.0);
    app.send(Event::Zoom(2.0));
    assert!((app.editor().context.view.camera().eye.z / panned.eye.z - 0.5).abs() < 0.02);
    let strength = app.editor().tools.brush.options(ToolId::Raise).strength;
    for _ in 0..20 {
        app.scroll(vec2(0.0, 5.0), Modifiers::COMMAND | Modifiers::SHIFT);
    }
    assert!((app.editor().tools.brush.options(ToolId::Raise).strength - strength - 0.1).abs() < 1e-3);
}

#[test]
fn after_a_panic_the_work_is_where_the_message_says() {
    let mut app = TestApp::with(flat(1, ""));
    app.sculpt();
    let root = app.path("map");
    let map = &mut app.harness.state_mut().editor.context.map;
    let failure = map.autosave_now().err();
    let message = crash::recovery_advice(map, failure, None);
    let recovery_dir = map.recovery_dir().unwrap().to_owned();
    assert!(message.contains(&format!(
        "kept in {}. To recover it, open {}",
        recovery_dir.display(),
        root.display()
    )));
    drop(app.harness);
    let (journal, _) = eventually(|| AutosaveJournal::find_abandoned(&recovery_dir));
    assert!(height(&journal.restore(Some(&root)).unwrap(), 128, 128) > 0.0);
}

#[test]
fn a_desktop_entry_quotes_the_programs_path() {
    let entry = desktop_entry::entry_for(Path::new(r#"/my "100%" $HOME\caldera"#)).unwrap();
    assert!(entry.lines().any(|line| line == r#"Exec="/my \\"100%%\\" \\$HOME\\\\caldera" %f"#), "{entry}");
    assert!(desktop_entry::entry_for(Path::new("/a\nTerminal")).is_err());
}
