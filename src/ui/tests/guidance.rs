use std::fs;
use std::path::Path;

use super::*;
use crate::editor::Preferences;
use crate::store::AutosaveJournal;
use crate::ui::shell::{crash, desktop_entry};

impl Desk {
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
    let mut desk = Desk::new();
    desk.choose(&["Help", "Welcome", "Lower tool"]);
    assert!(desk.shows("Welcome to Caldera"));
    assert_eq!(desk.editor().context.tool, ToolId::Lower);
    desk.sculpt();
    assert!(desk.editor().can(Command::Undo));
    assert!(!desk.shows("Welcome to Caldera"));
}

#[test]
fn the_welcome_panel_opens_templates_samples_and_recent_maps() {
    let mut desk = Desk::with(flat(1, ""));
    desk.choose(&["Help", "Welcome", "Sky template"]);
    assert!(desk.editor().context.map.contents().grid().floor == crate::world::MapFloor::Sky);
    assert!(!desk.shows("Welcome to Caldera"));
    desk.choose(&["Help", "Welcome", "Arena sample"]);
    assert_eq!(desk.editor().context.map.contents().spawns.list().len(), 4);
    desk.choose(&["Help", "Welcome", "map"]);
    assert_eq!(desk.app().title(), "map - Caldera");
}

#[test]
fn a_hint_shows_until_its_tool_is_used_or_it_is_closed() {
    let mut desk = Desk::with(flat(1, ""));
    assert!(desk.shows("Drag on the ground to sculpt"));
    desk.sculpt();
    desk.choose(&["File", "Save", "Road tool", "Close the hint"]);
    let mut desk = desk.restart();
    for (tool, has_hint) in [("Smooth tool", false), ("River tool", false), ("Mountain tool", true)] {
        desk.click(tool);
        assert_eq!(desk.shows("Close the hint"), has_hint, "{tool}");
    }
    desk.choose(&["Turn off hints", "Lava tool"]);
    assert!(!desk.shows("Close the hint"));
    desk.choose(&["Edit", "Preferences…", "Reset Hints", "Close", "Raise tool"]);
    assert!(desk.shows("Drag on the ground to sculpt"));
}

#[test]
fn the_palette_finds_commands_by_name_and_tools_by_purpose() {
    let mut desk = Desk::new();
    for (typed, tool) in [
        ("MOUNT", ToolId::Mountain),
        ("water", ToolId::River),
        (" woods ", ToolId::Scatter),
        ("undo", ToolId::Scatter),
    ] {
        desk.press(Key::K, Modifiers::COMMAND);
        desk.enter(typed);
        assert_eq!(desk.editor().context.tool, tool);
    }
    assert!(desk.app().help.has_dialog(), "there is nothing to undo");
    desk.enter("no such thing");
    assert!(desk.shows("No command has that name"));
    desk.press(Key::A, Modifiers::COMMAND);
    desk.send(Event::Text("slope".into()));
    desk.press(Key::ArrowDown, Modifiers::NONE);
    desk.press(Key::Enter, Modifiers::NONE);
    assert_eq!(desk.editor().display.shading, Shading::Slope);
    desk.choose(&["Find a Command… button", "New…"]);
    assert!(desk.shows("West to east"));
    assert!(!desk.app().help.has_dialog());
}

#[test]
fn a_shortcut_is_changed_taken_from_another_command_and_reset() {
    let mut desk = Desk::new();
    desk.press(Key::F1, Modifiers::NONE);
    desk.send(Event::Text("mountain".into()));
    desk.click("Shortcut of Mountain Tool");
    desk.press(Key::W, Modifiers::NONE);
    assert!(desk.shows("W moves the view"));
    desk.press(Key::M, Modifiers::ALT);
    assert!(desk.shows("Alt orbits the view"));
    desk.press(Key::M, Modifiers::NONE);
    assert!(desk.shows("taken from World Map"));
    let mut keys = desk.app().preferences.keys.clone();
    keys.reset(Command::Choose(ToolId::Mountain));
    assert_eq!(keys, Default::default(), "the key goes back");

    let mut desk = desk.restart();
    desk.press(Key::M, Modifiers::NONE);
    assert_eq!(desk.editor().context.tool, ToolId::Mountain);
    assert!(!desk.editor().panels.world_map);
    desk.choose(&["Help", "Controls and Shortcuts", "Reset All Shortcuts", "Close"]);
    desk.press(Key::M, Modifiers::NONE);
    assert!(desk.editor().panels.world_map);
}

#[test]
fn settings_and_each_maps_camera_are_remembered() {
    let mut desk = Desk::with(flat(1, ""));
    let first = *desk.editor().context.view.camera();
    desk.send(Event::PointerMoved(desk.over(100.0, 100.0)));
    desk.scroll(vec2(0.0, 150.0), Modifiers::NONE);
    desk.press(Key::CloseBracket, Modifiers::NONE);
    desk.choose(&["Lava", "Classic Lava"]);
    let camera = *desk.editor().context.view.camera();
    let radius = desk.editor().tools.brush.radius(ToolId::Raise);
    let is_back = |desk: &Desk| {
        desk.editor().context.view.camera().eye.distance(camera.eye) < 0.01
            && desk.editor().context.view.camera().forward().distance(camera.forward()) < 1e-3
    };
    assert!(camera.eye.distance(first.eye) > 10.0);

    let mut desk = desk.restart();
    assert!(is_back(&desk));
    assert_eq!(desk.editor().tools.brush.radius(ToolId::Raise), radius);
    assert!(desk.editor().display.lava_mode == crate::lava::LavaRenderMode::Classic);
    desk.choose(&["File", "New…", "Flat", "Create"]);
    assert!(!is_back(&desk));
    desk.choose(&["File", "Open Recent", &desk.path("map").display().to_string()]);
    assert!(is_back(&desk));
}

#[test]
fn the_dock_is_collapsed_on_a_map_without_lava_until_it_is_needed() {
    let mut desk = Desk::new();
    assert!(desk.app().dock.is_folded);
    assert!(!desk.app().preferences.folds_dock);
    desk.choose(&["Lava tool", "Raise tool"]);
    assert!(!desk.app().dock.is_folded);
    assert!(!Desk::with(flat(1, "Lava(kind: Puddle, centre: (99, 99), radius: 9)")).app().dock.is_folded);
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
        Desk::start(flat(1, ""), folder, vec2(1280.0, 800.0), 1.0)
    };
    let desk = start("\u{feff}(recent: [\"/a\"], quality: Some(Draft), folds_dock: true)\r\n");
    assert_eq!(desk.app().quality(), Quality::Draft);
    assert!(desk.app().preferences.folds_dock);
    let desk = start("(interface_scale: 40)");
    assert!(desk.shows("interface_scale"));
    assert!(desk.path("preferences.unread.ron").exists());
}

#[test]
fn a_trackpad_orbits_pans_zooms_and_sets_the_strength() {
    let mut desk = Desk::new();
    desk.choose(&["Edit", "Preferences…", "Trackpad", "Close"]);
    desk.send(Event::PointerMoved(desk.over(128.0, 128.0)));
    let start = *desk.editor().context.view.camera();
    desk.scroll(vec2(40.0, 0.0), Modifiers::NONE);
    let orbited = *desk.editor().context.view.camera();
    assert!(orbited.yaw != start.yaw);
    assert!((orbited.eye.z - start.eye.z).abs() < 1e-6);
    desk.scroll(vec2(40.0, 0.0), Modifiers::SHIFT);
    let panned = *desk.editor().context.view.camera();
    assert_eq!(panned.yaw, orbited.yaw);
    assert!((panned.eye - orbited.eye).dot(orbited.right()) < -1.0);
    desk.send(Event::Zoom(2.0));
    assert!((desk.editor().context.view.camera().eye.z / panned.eye.z - 0.5).abs() < 0.02);
    let strength = desk.editor().tools.brush.options(ToolId::Raise).strength;
    for _ in 0..20 {
        desk.scroll(vec2(0.0, 5.0), Modifiers::COMMAND | Modifiers::SHIFT);
    }
    assert!((desk.editor().tools.brush.options(ToolId::Raise).strength - strength - 0.1).abs() < 1e-3);
}

#[test]
fn after_a_panic_the_work_is_where_the_message_says() {
    let mut desk = Desk::with(flat(1, ""));
    desk.sculpt();
    let root = desk.path("map");
    let map = &mut desk.harness.state_mut().editor.context.map;
    let failure = map.autosave_now().err();
    let message = crash::whereabouts(map, failure, None);
    let recovery_dir = map.recovery_dir().unwrap().to_owned();
    assert!(message.contains(&format!(
        "kept in {}. To recover it, open {}",
        recovery_dir.display(),
        root.display()
    )));
    drop(desk.harness);
    let (journal, _) = eventually(|| AutosaveJournal::find_abandoned(&recovery_dir));
    assert!(height(&journal.restore(Some(&root)).unwrap(), 128, 128) > 0.0);
}

#[test]
fn a_desktop_entry_quotes_the_programs_path() {
    let entry = desktop_entry::entry_for(Path::new(r#"/my "100%" $HOME\caldera"#)).unwrap();
    assert!(entry.lines().any(|line| line == r#"Exec="/my \\"100%%\\" \\$HOME\\\\caldera" %f"#), "{entry}");
    assert!(desktop_entry::entry_for(Path::new("/a\nTerminal")).is_err());
}
