mod arenas;
mod baking;
mod exchange;
mod guidance;
mod land;
mod lava;
mod layers;
mod layout;
mod monkey;
mod pours;
mod props;
mod teams;
mod toolbar;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, pos2, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use glam::{DVec3, Vec2};

use super::app::App;
use super::dialogs::{FileCommands, FileIntent};
use super::theme;
use crate::editor::{Command, Editor, Folders, ToolId};
use crate::lava::Colour;
use crate::render::Quality;
use crate::store::Document;
use crate::testing::{eventually, flat, height};
use crate::view::Shading;

/// The whole interface without a GPU, and with typed paths in place of the system's dialogs.
struct TestApp {
    harness: Harness<'static, App>,
    folder: tempfile::TempDir,
}

impl TestApp {
    fn at_scale(scale: f32) -> Self {
        Self::start(flat(1, ""), tempfile::tempdir().unwrap(), vec2(1280.0, 800.0), scale)
    }

    /// `size` is in points.
    fn start(document: Document, folder: tempfile::TempDir, size: egui::Vec2, scale: f32) -> Self {
        let editor = Editor::new(document, Arc::new(|| {}));
        let app = App::new(editor, FileCommands::new(false), Some(Folders::under(folder.path())), None);
        let mut is_themed = false;
        let show = move |ui: &mut egui::Ui, app: &mut App| {
            if is_themed {
                app.show(ui);
            } else {
                is_themed = true;
                theme::install(ui.ctx());
            }
        };
        let builder = Harness::builder()
            .with_size(size)
            .with_pixels_per_point(scale)
            .with_step_dt(0.05)
            .with_max_steps(1000);
        let mut app = Self { harness: builder.build_ui_state(show, app), folder };
        app.settle();
        app
    }

    fn new() -> Self {
        Self::at_scale(1.0)
    }

    /// Starts on a map that is saved in a folder.
    fn with(mut document: Document) -> Self {
        let folder = tempfile::tempdir().unwrap();
        document.save_as(&folder.path().join("map")).unwrap();
        Self::start(document, folder, vec2(1280.0, 800.0), 1.0)
    }

    /// Stops abruptly, once the preferences have had time to be written, and starts again on the same map.
    fn restart(mut self) -> Self {
        self.harness.run_steps(25);
        let root = self.editor().context.map.root().map(PathBuf::from);
        let Self { harness, folder } = self;
        drop(harness);
        let document = root.map_or_else(|| flat(1, ""), |root| Document::open(&root).unwrap());
        Self::start(document, folder, vec2(1280.0, 800.0), 1.0)
    }

    /// Every control that can be clicked or typed in.
    fn controls(&self) -> Vec<egui_kittest::Node<'_>> {
        use egui::accesskit::Role::*;
        let roles = [Button, CheckBox, RadioButton, Slider, SpinButton, TextInput, ComboBox, ColorWell];
        self.harness.query_all_by(move |node| roles.contains(&node.role())).collect()
    }

    fn app(&self) -> &App {
        self.harness.state()
    }

    fn editor(&self) -> &Editor {
        &self.app().editor
    }

    fn settle(&mut self) {
        let deadline = Instant::now() + Duration::from_secs(60);
        // A dialog takes a few frames to open and to measure itself.
        for _ in 0..5 {
            self.harness.step();
            while !self.editor().is_idle() && !self.editor().is_dragging() {
                assert!(Instant::now() < deadline, "the editor never settled");
                std::thread::sleep(Duration::from_millis(2));
                self.harness.step();
            }
        }
    }

    fn send(&mut self, event: Event) {
        self.harness.event(event);
        self.settle();
    }

    fn rect(&self, name: &str) -> Rect {
        self.harness
            .query_all_by_label(name)
            .next_back()
            .unwrap_or_else(|| panic!("nothing is named {name}"))
            .rect()
    }

    fn shows(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    fn wait_for(&mut self, holds: impl Fn(&Self) -> bool) {
        eventually(|| {
            self.settle();
            holds(self).then_some(())
        });
    }

    fn wait_to_show(&mut self, text: &str) {
        self.wait_for(|app| app.shows(text));
        // It may have come in the last frame, and not be laid out yet.
        self.settle();
    }

    fn button(&mut self, pos: Pos2, button: PointerButton, pressed: bool) {
        self.send(Event::PointerMoved(pos));
        self.send(Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE });
    }

    fn drag(&mut self, from: Pos2, to: Pos2) {
        self.button(from, PointerButton::Primary, true);
        self.send(Event::PointerMoved(from.lerp(to, 0.5)));
        self.button(to, PointerButton::Primary, false);
    }

    /// Clicks a control by name. For a tool in another mode, it clicks that mode first.
    fn click(&mut self, name: &str) {
        let tool = ToolId::ALL.iter().find(|tool| name.strip_suffix(" tool") == Some(tool.name()));
        if let Some(tool) = tool
            && !self.shows(name)
        {
            self.click(&format!("{} mode", tool.info().mode.label().0));
        }
        let pos = self.rect(name).center();
        self.harness.event(Event::PointerMoved(pos));
        for pressed in [true, false] {
            self.harness.event(Event::PointerButton {
                pos,
                button: PointerButton::Primary,
                pressed,
                modifiers: Modifiers::NONE,
            });
        }
        self.settle();
    }

    fn choose(&mut self, menus: &[&str]) {
        for name in menus {
            self.click(name);
        }
    }

    fn key(&mut self, key: Key, physical: Key, modifiers: Modifiers, pressed: bool) {
        self.send(Event::Key { key, physical_key: Some(physical), pressed, repeat: false, modifiers });
    }

    fn tap(&mut self, key: Key, physical: Key, modifiers: Modifiers) {
        for pressed in [true, false] {
            self.key(key, physical, modifiers, pressed);
        }
    }

    /// Replaces the text of the field that has the focus.
    fn enter(&mut self, text: &str) {
        self.tap(Key::A, Key::A, Modifiers::COMMAND);
        self.send(Event::Text(text.into()));
        self.tap(Key::Enter, Key::Enter, Modifiers::NONE);
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn enter_path(&mut self, name: &str) {
        self.enter(&self.path(name).display().to_string());
    }

    fn over(&self, x: f64, y: f64) -> Pos2 {
        let rect = self.app().viewport.rect;
        let point = self
            .editor()
            .context
            .view
            .camera()
            .project(DVec3::new(x, y, 0.0), Vec2::new(rect.width(), rect.height()))
            .unwrap();
        rect.min + vec2(point.x, point.y)
    }

    fn sculpt(&mut self) {
        self.drag(self.over(120.0, 128.0), self.over(136.0, 128.0));
    }
}

#[test]
fn the_pointer_meets_the_ground_it_is_over_at_any_scale() {
    for scale in [1.0, 1.25, 1.5, 2.0] {
        let mut app = TestApp::at_scale(scale);
        app.send(Event::PointerMoved(app.over(150.0, 110.0)));
        assert!(app.shows("150.0, 110.0 m"), "at {scale}");
        assert!(app.shows("grass 100%"), "at {scale}");
    }
}

#[test]
fn every_tool_and_menu_command_is_reachable_by_mouse() {
    let mut app = TestApp::new();
    app.click("Ruler tool");
    let edge = app.app().viewport.rect.right();
    for &tool in ToolId::ALL {
        app.click(&format!("{} tool", tool.name()));
        assert!(app.editor().context.tool == tool);
        assert!(app.shows(tool.info().purpose));
        assert_eq!(app.app().viewport.rect.right(), edge, "{tool:?} fits its panel");
    }
    for (title, groups) in Command::menus() {
        app.click(title);
        let mut open_mode = None;
        for command in groups.concat() {
            if let Command::Choose(tool) = command
                && open_mode.replace(tool.info().mode) != open_mode
            {
                // The Lava mode shares its name with a menu.
                let named = app
                    .harness
                    .query_all_by_label(tool.info().mode.label().0)
                    .map(|node| node.rect().center());
                let submenu = named.max_by(|a, b| a.y.total_cmp(&b.y)).unwrap();
                app.drag(submenu, submenu);
            }
            assert!(app.shows(command.label()), "{title} has {command:?}");
        }
        app.tap(Key::Escape, Key::Escape, Modifiers::NONE);
    }
    app.choose(&["View", "Slope", "View", "Quality", "Draft", "Help", "Controls and Shortcuts"]);
    assert!(app.editor().display.shading == Shading::Slope);
    assert!(app.shows("Zoom to the cursor"));
    assert_eq!(app.restart().app().quality(), Quality::Draft);
}

#[test]
fn the_panels_set_the_brush_and_never_sculpt() {
    let mut app = TestApp::new();
    app.drag(app.rect("Radius slider").center(), app.over(128.0, 128.0));
    assert_eq!(app.editor().tools.brush.radius(ToolId::Raise), 0.5);
    app.click("Radius");
    app.enter("9000");
    app.choose(&["Slopes", "Heights", "Noise mask", "Paint tool", "snow", "File"]);
    app.drag(app.over(150.0, 100.0), app.over(150.0, 100.0));
    let editor = app.editor();
    assert_eq!(editor.tools.brush.radius(ToolId::Raise), 512.0);
    assert_eq!(editor.context.tool, ToolId::Paint);
    assert!(!editor.can(Command::Undo));
    assert!(editor.tools.brush.options(ToolId::Raise).limits.slope.is_some());
    assert!(editor.tools.brush.options(ToolId::Paint).limits.slope.is_none());
    app.choose(&["Material settings", "Protect snow"]);
    assert!(app.editor().context.map.contents().materials.named("snow").unwrap().protected);
}

#[test]
fn shortcuts_work_on_other_keyboard_layouts() {
    let mut app = TestApp::new();
    app.sculpt();
    // Hungarian has Z where English has Y.
    app.tap(Key::Z, Key::Y, Modifiers::COMMAND);
    assert!(app.editor().can(Command::Redo));
    // French types a quote on the 4 key, and a Z on the key that flies forwards.
    app.tap(Key::Quote, Key::Num4, Modifiers::NONE);
    let eye = app.editor().context.view.camera().eye;
    app.tap(Key::Z, Key::W, Modifiers::NONE);
    assert_eq!(app.editor().context.tool, ToolId::Flatten);
    assert!(app.editor().context.view.camera().eye.y > eye.y);
    // For a letter that egui lacks, such as a Cyrillic one, it reports the physical key.
    app.tap(Key::Z, Key::Z, Modifiers::COMMAND | Modifiers::SHIFT);
    let radius = app.editor().tools.brush.radius(ToolId::Flatten);
    app.tap(Key::CloseBracket, Key::CloseBracket, Modifiers::NONE);
    assert!(app.editor().can(Command::Undo));
    assert!(app.editor().tools.brush.radius(ToolId::Flatten) > radius);
    // Hungarian types `=` with Shift and 7, `[` with AltGr and F, and 0 left of the 1.
    let strength = app.editor().tools.brush.options(ToolId::Flatten).strength;
    let eye = app.editor().context.view.camera().eye;
    app.tap(Key::Equals, Key::Num7, Modifiers::SHIFT);
    app.tap(Key::OpenBracket, Key::F, Modifiers::NONE);
    assert!(app.editor().tools.brush.options(ToolId::Flatten).strength > strength);
    assert_eq!(app.editor().context.view.camera().eye, eye);
    assert!((app.editor().tools.brush.radius(ToolId::Flatten) - radius).abs() < 1e-3);
    app.tap(Key::Num0, Key::Backtick, Modifiers::NONE);
    assert_eq!(app.editor().context.tool, ToolId::Erode);
}

#[test]
fn the_camera_stops_when_the_window_loses_focus() {
    let mut app = TestApp::new();
    app.key(Key::D, Key::D, Modifiers::NONE, true);
    assert!(app.editor().is_in_motion());
    app.send(Event::WindowFocused(false));
    assert!(!app.editor().is_in_motion());
}

#[test]
fn a_map_is_saved_by_a_typed_path_and_comes_back_from_the_recent_ones() {
    let mut app = TestApp::new();
    app.sculpt();
    assert_eq!(app.app().title(), "Untitled* - Caldera");
    app.choose(&["File", "Save"]);
    app.enter_path("моя карта");
    assert_eq!(app.app().title(), "моя карта - Caldera");
    assert!(height(&Document::open(&app.path("моя карта")).unwrap(), 128, 128) > 0.0);

    app.choose(&["File", "New…", "Flat", "Create", "File", "Save As…"]);
    app.enter_path("моя карта");
    assert!(app.shows("there is a map here already"));
    assert_eq!(app.editor().context.map.contents().grid().size.x, 4);
    app.choose(&["Cancel", "File", "Open Recent", &app.path("моя карта").display().to_string()]);
    assert_eq!(app.app().title(), "моя карта - Caldera");
}

#[test]
fn closing_with_unsaved_work_asks_first() {
    let mut app = TestApp::new();
    app.sculpt();
    let quits_after = |app: &mut TestApp, clicks: &[&str]| {
        app.harness.state_mut().files.request(FileIntent::Quit);
        app.settle();
        app.choose(clicks);
        app.app().files.is_quitting()
    };
    assert!(!quits_after(&mut app, &["Cancel"]));
    assert!(!quits_after(&mut app, &["Save", "Cancel"]));
    assert!(quits_after(&mut app, &["Don't Save"]));

    assert!(!quits_after(&mut app, &["Save"]));
    std::fs::write(app.path("file"), "").unwrap();
    app.enter_path("file/map");
    assert!(!app.app().files.is_quitting());
    assert!(app.shows("The map was not saved"));
    assert!(!quits_after(&mut app, &[]));
    app.tap(Key::Enter, Key::Enter, Modifiers::NONE);
    app.enter_path("map");
    assert!(app.app().files.is_quitting());
    assert!(app.path("map/map.ron").exists());
}
