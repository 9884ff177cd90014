use egui_kittest::kittest::NodeT;

use super::*;
use crate::edit::{Edit, ImportMaterial, LabelLava};
use crate::formats::images::{self, ImageUsage};
use crate::lava::ShapeLabel;
use crate::progress::Progress;
use crate::script;
use crate::world::Attachment;

const FURNISHED: &str = r#"
    Lava(kind: Puddle, centre: (128, 128), radius: 20, scale: [(0, 1.0), (60, 0.5)]),
    Spawn(at: (90, 90)), Spawn(at: (160, 90)), Phase(name: "Late", start: 90),
    Prop(model: "house", at: (60, 60)),"#;

impl TestApp {
    /// Calls `check` with each tool active, and with each panel and dialog open.
    fn tour(&mut self, mut check: impl FnMut(&Self, &str)) {
        use Command::*;
        let tools = ToolId::ALL.iter().map(|&tool| Choose(tool));
        let others = [
            New,
            Open,
            Export,
            Bake,
            Budgets,
            Preferences,
            Help,
            Welcome,
            Find,
            History,
            Problems,
            PlaySettings,
            WorldMap,
            PlayTest,
        ];
        self.harness.state_mut().editor.perform(SelectAll);
        for command in tools.chain(others) {
            let app = self.harness.state_mut();
            app.editor.perform(command);
            app.files.perform(command, &mut app.editor.context.map);
            app.help.perform(command, &mut app.editor, &mut app.preferences);
            self.settle();
            check(self, command.label());
            if !matches!(command, Choose(_)) {
                self.tap(Key::Escape, Key::Escape, Modifiers::NONE);
            }
        }
    }
}

#[test]
fn every_control_has_a_name_in_words() {
    TestApp::with(flat(1, FURNISHED)).tour(|app, screen| {
        for control in app.controls() {
            let name = control.accesskit_node().label().unwrap_or_default();
            let is_icon = |letter| ('\u{e000}'..='\u{f8ff}').contains(&letter);
            assert!(name.contains(char::is_alphanumeric), "{screen}: {name:?} at {}", control.rect());
            assert!(!name.contains(is_icon), "{screen}: {name:?} at {}", control.rect());
        }
    });
}

#[test]
fn the_layout_holds_from_720p_to_4k_at_any_scale() {
    for (pixels, scale) in [
        (vec2(1280.0, 720.0), 1.0),
        (vec2(1280.0, 720.0), 2.0),
        (vec2(1920.0, 1080.0), 1.5),
        (vec2(3840.0, 2160.0), 1.0),
    ] {
        let mut app = TestApp::start(flat(1, FURNISHED), tempfile::tempdir().unwrap(), pixels / scale, scale);
        app.tour(|app, screen| {
            let window = app.harness.ctx.content_rect().expand(0.5);
            let view = app.app().viewport.rect;
            assert!(view.width() > 500.0, "{screen} at {pixels} and {scale}: {view}");
            assert!(view.height() > 200.0, "{screen} at {pixels} and {scale}: {view}");
            let mut layers = app.harness.ctx.memory(|memory| memory.areas().visible_layer_ids()).into_iter();
            let outside = layers.find_map(|layer| {
                app.harness
                    .ctx
                    .memory(|memory| memory.area_rect(layer.id))
                    .filter(|area| !window.contains_rect(*area))
            });
            assert_eq!(outside, None, "{screen} at {pixels} and {scale}");
            // Lists scroll up and down, but nothing scrolls sideways.
            for control in app.controls() {
                let name = control.accesskit_node().label();
                assert!(
                    window.x_range().contains(control.rect().right()),
                    "{screen} at {pixels} and {scale}: {name:?}"
                );
            }
        });
    }
}

#[test]
fn the_import_dialog_keeps_its_buttons_in_the_smallest_window() {
    let mut app = TestApp::start(flat(1, ""), tempfile::tempdir().unwrap(), theme::MIN_WINDOW_SIZE, 2.0);
    std::fs::write(app.path("hill.raw"), Vec::from_iter((0..64 * 64_u16).flat_map(u16::to_le_bytes)))
        .unwrap();
    app.choose(&["File", "Import Heightmap…"]);
    app.enter_path("hill.raw");
    app.wait_to_show("little-endian");
    let window = app.harness.ctx.content_rect();
    assert!(["New Map", "Import", "Cancel"].into_iter().all(|name| window.contains_rect(app.rect(name))));
}

/// Collects the text in a painted shape.
fn collect_galleys(shape: &egui::Shape, galleys: &mut Vec<Arc<egui::Galley>>) {
    match shape {
        egui::Shape::Text(text) => galleys.push(text.galley.clone()),
        egui::Shape::Vec(shapes) => {
            for shape in shapes {
                collect_galleys(shape, galleys);
            }
        }
        _ => {}
    }
}

#[test]
fn long_names_end_in_an_ellipsis_and_widen_no_panel() {
    // The longest names that a map allows, in wide letters.
    let [shape, material, bookmark] = ["W", "M", "H"].map(|letter| letter.repeat(ShapeLabel::MAX_NAME_CHARS));
    let add_bookmark = format!(r#"Bookmark(name: "{bookmark}", eye: (1, 2, 3), target: (4, 5, 6))"#);
    let mut document = flat(1, &format!("{FURNISHED}{add_bookmark}"));
    let ids = document.contents.lava.iter().map(|placed| placed.id).collect();
    let rename = LabelLava { ids, name: Some(shape.clone()), ..LabelLava::default() };
    let colour = Attachment::image(
        images::normalised(image::RgbImage::new(64, 64).into(), ImageUsage::Colour).unwrap(),
    );
    let import = ImportMaterial { name: material.clone(), colour, normal: None, height: None, normals: None };
    script::run(
        &[Edit::LabelLava(rename), Edit::ImportMaterial(import)],
        &mut document,
        &Progress::default(),
    )
    .unwrap();

    // The window is tall enough that no panel scrolls, since only what is visible is painted.
    let mut app = TestApp::start(document, tempfile::tempdir().unwrap(), vec2(1280.0, 1600.0), 1.0);
    let panel_edge = app.app().viewport.rect.right();
    let shape_row = format!("{shape} row");
    // What to click, the name to look for, and how many times it is then painted.
    let cases: [(&[&str], &str, usize); 5] = [
        // In the list of shapes, and on its timeline track.
        (&["Select tool"], shape.as_str(), 2),
        // In the list, and in the name field.
        (&[shape_row.as_str()], shape.as_str(), 2),
        // On the swatch, in the name field, on the Protect checkbox and in the status bar.
        (&["Paint tool", material.as_str(), "Material settings"], material.as_str(), 4),
        (&["Scene tool"], bookmark.as_str(), 1),
        (&["View", "Go to Bookmark"], bookmark.as_str(), 2),
    ];
    for (clicks, name, count) in cases {
        app.choose(clicks);
        assert_eq!(app.app().viewport.rect.right(), panel_edge, "{clicks:?}");
        let window = app.harness.ctx.content_rect().expand(0.5);
        for control in app.controls() {
            assert!(control.rect().right() <= window.right(), "{clicks:?}: {}", control.rect());
        }
        let mut galleys = Vec::new();
        for clipped in &app.harness.output().shapes {
            collect_galleys(&clipped.shape, &mut galleys);
        }
        // A tooltip wraps the full name over several rows.
        galleys.retain(|galley| galley.text().contains(name) && galley.rows.len() == 1);
        assert!(galleys.len() >= count, "{clicks:?}: the name is painted {} times", galleys.len());
        for galley in galleys {
            assert!(galley.elided, "{clicks:?}");
            assert!(galley.size().x < 300.0, "{clicks:?}: {}", galley.size());
        }
    }
}

#[test]
fn long_names_of_markers_kinds_teams_phases_and_properties_widen_no_panel() {
    let long = "W".repeat(64);
    let script = format!(
        r#"{FURNISHED} MarkerKind(name: "{long}", properties: {{"{long}": "{long}"}}), Phase(name: "{long}", start: 0),
        Marker(kind: "{long}", team: "{long}", at: (100, 90), radius: 30, properties: {{"M{}": 1e300}}),
        Symmetry(layout: Fold(centre: (125, 90), count: 2)), Play(bots: 1)"#,
        &long[1..]
    );
    let mut app = TestApp::start(flat(1, &script), tempfile::tempdir().unwrap(), vec2(1280.0, 1600.0), 1.0);
    let panel_edge = app.app().viewport.rect.right();
    let [row, kind, walk] = [format!("{long} row"), format!("{long} kind"), format!("Walk to {long}")];
    for click in [
        "Spawn tool",
        "Fairness tool",
        &walk,
        "Select tool",
        &row,
        "Marker tool",
        &kind,
        "Edit this kind",
        "Play-test button",
    ] {
        app.click(click);
        app.wait_for(|app| !app.shows("Comparing"));
        assert!(app.editor().play.is_some() || app.app().viewport.rect.right() == panel_edge, "{click}");
        assert!(app.controls().iter().all(|control| control.rect().right() <= 1280.5), "{click}");
    }
}
