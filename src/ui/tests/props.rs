use super::*;
use crate::formats::gltf::tests::TestModel;
use crate::world::{ModelKey, PlacedProp, PropAlignment};

impl TestApp {
    fn props(&self) -> Vec<PlacedProp> {
        self.editor().context.map.committed().props().cloned().collect()
    }

    fn click_at(&mut self, x: f64, y: f64) {
        self.drag(self.over(x, y), self.over(x, y));
    }
}

#[test]
fn a_house_is_placed_from_the_palette_and_changed_by_numbers() {
    let mut app = TestApp::new();
    app.choose(&["Place tool", "house"]);
    app.click_at(128.0, 128.0);
    app.click("Arrange tool");
    app.click_at(128.0, 128.0);
    for (field, text) in [("East", "140.5"), ("Rotation", "-45"), ("Scale", "1.5"), ("Offset", "-0.2")] {
        app.click(field);
        app.enter(text);
    }
    app.click("Aligned");
    let PlacedProp { model, at, turn, scale, offset, stance, .. } = app.props()[0];
    assert_eq!(
        (model, at.x, turn, scale, offset, stance),
        (ModelKey::of("house"), 140.5, 315.0, 1.5, -0.2, PropAlignment::Leaning)
    );
    app.click("Duplicate");
    assert_eq!(app.props().len(), 2);
    app.tap(Key::Delete, Key::Delete, Modifiers::NONE);
    assert_eq!(app.props().len(), 1);
}

#[test]
fn a_mix_is_chosen_and_scattered_and_erased_by_mouse() {
    let mut app = TestApp::new();
    app.choose(&["Scatter tool", "pine", "boulder", "tree"]);
    app.sculpt();
    let models = std::collections::BTreeSet::from_iter(app.props().iter().map(|prop| prop.model));
    assert_eq!(models, ["boulder", "pine"].map(ModelKey::of).into());
    app.click("Erase");
    app.sculpt();
    assert!(app.props().is_empty());
}

#[test]
fn a_model_is_imported_by_dialog_and_a_broken_one_changes_nothing() {
    let mut app = TestApp::new();
    let mut sample = TestModel::square();
    std::fs::write(app.path("вывеска.glb"), sample.glb()).unwrap();
    sample.json["extensionsRequired"] = serde_json::json!(["EXT_meshopt_compression"]);
    std::fs::write(app.path("packed.gltf"), sample.text()).unwrap();
    app.choose(&["File", "Import Model…"]);
    app.enter_path("packed.gltf");
    assert!(app.shows("requires EXT_meshopt_compression"));
    assert!(!app.editor().can(Command::Undo));
    app.choose(&["File", "Import Model…"]);
    app.enter_path("вывеска.glb");
    app.click("Size, 2.0 m high");
    app.enter("3");
    app.choose(&["house", "вывеска"]);
    app.click_at(128.0, 128.0);
    assert!(app.shows("6.0 m high"));
    assert_eq!(app.props().len(), 1);
    assert_eq!(app.props()[0].scale, 3.0);
    app.click("Remove this model and all its props");
    assert!(app.props().is_empty());
    assert!(app.shows("Undo brings them back"));
}

#[test]
fn a_play_test_needs_only_the_mouse_and_its_keys_do_not_reach_the_tools() {
    let mut app = TestApp::new();
    app.click("Play-test button");
    let feet = |app: &TestApp| app.editor().play.as_ref().unwrap().feet();
    app.choose(&["Top-down", "Jump"]);
    assert!(feet(&app).z > 0.3);
    assert!(!app.shows("Raise tool"));
    app.click("Puddle");
    app.click_at(128.0, 120.0);
    app.tap(Key::Num2, Key::Num2, Modifiers::NONE);
    assert_eq!(app.editor().scene().contents.lava.iter().len(), 2);
    app.click_at(138.0, 128.0);
    assert!(feet(&app).x > 130.0);
    app.key(Key::Space, Key::Space, Modifiers::NONE, true);
    assert!(feet(&app).z > 0.3);
    app.click("Stop");
    assert_eq!(app.editor().context.tool, ToolId::Raise);
    assert!(app.shows("Raise tool"));
    assert!(!app.editor().can(Command::Undo));
}

#[test]
fn a_model_dropped_with_its_texture_is_ready_to_place() {
    let mut app = TestApp::new();
    std::fs::write(app.path("sign.glb"), TestModel::square().glb()).unwrap();
    image::RgbImage::new(4, 4).save(app.path("sign.png")).unwrap();
    let materials = app.editor().context.map.contents().materials.clone();
    for path in ["sign.png", "sign.glb"].map(|name| app.path(name)) {
        app.harness.input_mut().dropped_files.push(std::sync::Arc::new(super::land::Dropped(path)));
    }
    app.settle();
    app.settle();
    app.click_at(128.0, 128.0);
    let contents = app.editor().context.map.contents().clone();
    assert_eq!(contents.models.name_of(app.props()[0].model), "sign");
    assert!(contents.materials == materials);
}
