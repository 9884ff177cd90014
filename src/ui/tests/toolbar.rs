use strum::VariantArray;

use super::*;
use crate::editor::{OverlayKind, ToolMode};

/// Preferences as the last release wrote them.
const RELEASED_PREFERENCES: &str = r#"(
    keys: {"Choose(Mountain)": ["F11"], "Overlay(Contours)": ["F12"]},
    learned: [Raise],
    habits: (radius: 40.0, hardness: 0.5, strengths: [(Raise, 0.25)], classic_lava: false, lava_flows: true),
)"#;

impl TestApp {
    fn tools_shown(&self) -> Vec<ToolId> {
        let is_shown =
            |tool: &ToolId| self.harness.query_by_label(&format!("{} tool", tool.name())).is_some();
        ToolId::ALL.iter().copied().filter(is_shown).collect()
    }

    fn radii(&self) -> [f32; 3] {
        let tools = &self.editor().tools;
        [tools.brush.radius(ToolId::Raise), tools.brush.radius(ToolId::Paint), tools.scatter.radius]
    }
}

#[test]
fn each_mode_shows_its_own_few_tools_and_returns_to_the_last_one_used() {
    let mut app = TestApp::new();
    let mut seen = Vec::new();
    for &mode in ToolMode::VARIANTS {
        app.click(&format!("{} mode", mode.label().0));
        let shown = app.tools_shown();
        assert!((1..=11).contains(&shown.len()), "{mode:?} shows {shown:?}");
        assert_eq!(app.editor().context.tool, shown[0]);
        seen.extend(shown);
    }
    seen.sort_by_key(|&tool| tool as usize);
    assert_eq!(seen, ToolId::ALL);
    app.choose(&["Terrace tool", "Lava mode", "Sculpt mode"]);
    assert_eq!(app.editor().context.tool, ToolId::Terrace);
}

#[test]
fn a_tools_shortcut_switches_to_its_mode() {
    let mut app = TestApp::new();
    app.tap(Key::Num5, Key::Num5, Modifiers::NONE);
    assert_eq!(
        app.tools_shown(),
        [ToolId::Paint, ToolId::Auto, ToolId::Tint, ToolId::Hole, ToolId::EraseLayer]
    );
}

#[test]
fn each_brush_remembers_its_own_radius() {
    let mut app = TestApp::new();
    for (tool, radius) in [("Raise tool", "60"), ("Paint tool", "5"), ("Scatter tool", "100")] {
        app.choose(&[tool, "Radius"]);
        app.enter(radius);
    }
    assert_eq!(app.radii(), [60.0, 5.0, 100.0]);
    assert_eq!(app.restart().radii(), [60.0, 5.0, 100.0]);
}

#[test]
fn the_last_releases_preferences_keep_their_radius_and_their_shortcuts() {
    let folder = tempfile::tempdir().unwrap();
    let file = Folders::under(folder.path()).preferences;
    std::fs::create_dir_all(file.parent().unwrap()).unwrap();
    std::fs::write(file, RELEASED_PREFERENCES).unwrap();
    let mut app = TestApp::start(flat(1, ""), folder, vec2(1280.0, 800.0), 1.0);
    assert_eq!(app.radii(), [40.0; 3]);
    assert_eq!(app.editor().tools.brush.options(ToolId::Raise).strength, 0.25);
    app.tap(Key::F11, Key::F11, Modifiers::NONE);
    app.tap(Key::F12, Key::F12, Modifiers::NONE);
    assert_eq!(app.editor().context.tool, ToolId::Mountain);
    assert!(app.editor().display.overlays.is_on(OverlayKind::Contours));
    // Saving some other preference rewrites the file.
    app.choose(&["View", "Quality", "Draft"]);
    assert_eq!(app.restart().radii(), [40.0; 3]);
}

#[test]
fn the_palette_finds_a_modes_tools_by_its_name() {
    let mut app = TestApp::new();
    app.click(&format!("{} button", Command::Find.label()));
    app.enter("landforms");
    assert_eq!(app.editor().context.tool, ToolId::Mountain);
}

#[test]
fn keys_typed_in_the_frame_that_opens_the_palette_run_nothing() {
    let mut app = TestApp::new();
    for (key, modifiers) in
        [(Key::K, Modifiers::COMMAND), (Key::Num5, Modifiers::NONE), (Key::Enter, Modifiers::NONE)]
    {
        let press = Event::Key { key, physical_key: Some(key), pressed: true, repeat: false, modifiers };
        app.harness.input_mut().events.push(press);
    }
    app.settle();
    assert_eq!(app.editor().context.tool, ToolId::Raise);
    assert!(app.shows("Type a command"));
}

#[test]
fn the_controls_used_most_need_no_scrolling_at_720p() {
    let script = r#"Lava(kind: Puddle, centre: (128, 128), radius: 20), Prop(model: "house", at: (60, 60))"#;
    let mut app = TestApp::start(flat(1, script), tempfile::tempdir().unwrap(), vec2(1280.0, 720.0), 1.0);
    let cases: [(&[&str], &[&str]); 9] = [
        (
            &["Raise tool"],
            &["Radius", "Strength", "Hardness", "Underside", "Radial", "Load a tip", "Slopes", "Stamp tool"],
        ),
        (&["Erode tool"], &["Radius", "Strength", "Feature size", "Thermal", "Radial"]),
        (&["Stamp tool"], &["Radius", "Height", "Load a tip", "Rotation"]),
        (&["Paint tool"], &["Radius", "Strength", "Erase", "grass", "snow", "Import…", "Radial"]),
        (&["Mountain tool"], &["Volcano", "Height", "Seed", "Desert"]),
        (&["Lava tool"], &["Arena", "Level pool", "Roughness", "Radial", "Puddle row"]),
        (&["Select tool", "Puddle row"], &["Radius", "Roughness", "Duplicate", "Radial"]),
        (&["Place tool"], &["house", "Rotation", "Scale", "Snap"]),
        (&["Scatter tool"], &["Radius", "Spacing", "Erase", "tree", "boulder"]),
    ];
    let fold = 720.0 - theme::ROW - 6.0;
    let mut hidden = Vec::new();
    for (clicks, controls) in cases {
        app.choose(clicks);
        hidden.extend(
            controls
                .iter()
                .map(|name| (clicks[0], name, app.rect(name).bottom()))
                .filter(|found| found.2 > fold),
        );
    }
    assert!(hidden.is_empty(), "{hidden:?}");
}
