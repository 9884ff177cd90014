use std::path::Path;

use super::*;
use crate::world::{NormalMapConvention, SplineKind};

#[derive(Debug)]
pub(super) struct Dropped(pub PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        Err("read by its path".into())
    }
}

impl TestApp {
    fn click_points(&mut self, points: &[(f64, f64)]) {
        for &(x, y) in points {
            self.drag(self.over(x, y), self.over(x, y));
        }
    }

    pub(super) fn set(&mut self, name: &str, text: &str) {
        self.click(name);
        self.enter(text);
    }

    fn write_image(&self, name: &str) -> PathBuf {
        image::RgbImage::from_fn(9, 5, |x, _| [25 * x as u8; 3].into()).save(self.path(name)).unwrap();
        self.path(name)
    }
}

#[test]
fn a_mountain_is_drawn_and_the_history_goes_back_and_forth() {
    let mut app = TestApp::new();
    app.choose(&["Mountain tool", "Mesa"]);
    app.set("Height", "12");
    app.click_points(&[(100.0, 120.0), (160.0, 120.0), (170.0, 200.0), (90.0, 200.0)]);
    app.choose(&["Apply", "Raise tool"]);
    app.drag(app.over(128.0, 95.0), app.over(130.0, 95.0));
    let heights = |app: &TestApp| {
        [160.0, 95.0]
            .map(|y| app.editor().context.map.shown().ground().height((128.0, y).into()).unwrap() > 0.2)
    };
    app.choose(&["History button", "Step 0"]);
    assert_eq!(heights(&app), [false, false]);
    app.click("Step 2");
    assert_eq!(heights(&app), [true, true]);
    app.click("Step 1");
    assert_eq!(heights(&app), [true, false]);
}

#[test]
fn a_river_is_named_widened_at_one_point_and_drained() {
    let mut app = TestApp::new();
    app.click("River tool");
    app.click_points(&[(100.0, 130.0), (128.0, 140.0), (160.0, 130.0)]);
    app.click("Apply");
    app.set("Name", "Styx");
    app.click("One point");
    app.set("Width", "25");
    app.click("Dry");
    let contents = app.editor().context.map.contents();
    let river = contents.splines.named("styx").unwrap();
    assert_eq!(Vec::from_iter(river.points.iter().map(|point| point.width)), [25.0, 10.0, 10.0]);
    assert!(matches!(river.way, SplineKind::River { lava: false, .. }));
    assert_eq!(contents.lava.iter().len(), 0);
}

#[test]
fn a_dropped_set_becomes_one_material_that_is_tuned_and_removed() {
    let mut app = TestApp::new();
    std::fs::write(app.path("Moss002.usdc"), "").unwrap();
    let images = ["Color", "NormalDX", "Displacement"]
        .map(|role| app.write_image(&format!("Moss002_1K-PNG_{role}.png")));
    for path in images.into_iter().chain([app.path("Moss002.usdc")]) {
        app.harness.input_mut().dropped_files.push(Arc::new(Dropped(path)));
        app.harness.step();
    }
    app.settle();
    app.settle();
    assert!(app.shows("colour, normal and height"));
    assert_eq!(app.editor().context.tool, ToolId::Paint);
    app.set("Scale", "7");
    let materials = &app.editor().context.map.contents().materials;
    let added = materials.get(app.editor().tools.brush.material).unwrap();
    assert_eq!(materials.list().len(), 9);
    assert_eq!(added.name, "moss002");
    assert_eq!(added.finish.scale, 7.0);
    assert_eq!(added.images.as_ref().unwrap().normals, NormalMapConvention::DirectX);
    app.choose(&["Undo button", "Undo button"]);
    app.sculpt();
    assert!(!app.shows("was not made"));
}

#[test]
fn an_image_becomes_a_stamp_and_one_that_is_broken_is_named() {
    let mut app = TestApp::new();
    std::fs::write(app.path("broken.png"), "no image").unwrap();
    app.write_image("slope.png");
    app.choose(&["Stamp tool", "Load a tip"]);
    app.enter_path("broken.png");
    assert!(app.shows("broken.png"));
    app.click("Load a tip");
    app.enter_path("slope.png");
    app.click_points(&[(128.0, 128.0)]);
    let height = |x: f64| app.editor().context.map.committed().ground().height((x, 128.0).into()).unwrap();
    assert!(height(115.0) > 0.5);
    assert!(height(141.0) > height(115.0) + 4.0);
}

#[test]
fn a_rule_is_added_and_the_whole_map_painted_by_it() {
    let mut app = TestApp::new();
    app.choose(&["Auto-paint tool", "Whole map", "Add Rule", "Rule's material", "sand"]);
    app.set("Minimum slope", "0");
    app.click("Apply to the Whole Map");
    app.send(Event::PointerMoved(app.over(150.0, 110.0)));
    assert!(app.shows("sand 100%"));
}

#[test]
fn the_sun_is_dragged_and_a_bookmark_brings_the_view_back() {
    let mut app = TestApp::new();
    app.choose(&[
        "Scene tool",
        "Bookmark This View",
        "Contours button",
        "Expand the dock",
        "Collapse the dock",
    ]);
    let dial = app.rect("Sun dial").center();
    let camera = *app.editor().context.view.camera();
    app.drag(dial, dial + vec2(28.0, 0.0));
    let daylight = app.editor().context.map.contents().environment.daylight;
    assert_eq!(
        (daylight.azimuth, daylight.elevation, app.editor().context.map.history().0.len()),
        (90.0, 45.0, 2)
    );
    app.set("Name", "gate");
    app.choose(&["View", "Top-Down", "View", "Go to Bookmark", "gate"]);
    assert!(app.editor().context.view.camera().eye.distance(camera.eye) < 0.01);
    assert!((app.editor().context.view.camera().pitch - camera.pitch).abs() < 1e-3);
    assert!(app.editor().scene().overlays.unwrap().contours);
    assert!(app.app().viewport.rect.height() > 650.0);
}
