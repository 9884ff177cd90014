use super::*;
use crate::formats::gltf::tests::TestModel;
use crate::world::{ModelKey, PlacedProp, PropAlignment};

impl Desk {
    fn props(&self) -> Vec<PlacedProp> {
        self.editor().context.map.committed().props().copied().collect()
    }

    fn click_at(&mut self, x: f64, y: f64) {
        self.drag(self.over(x, y), self.over(x, y));
    }
}

#[test]
fn a_house_is_placed_from_the_palette_and_changed_by_numbers() {
    let mut desk = Desk::new();
    desk.choose(&["Place tool", "house"]);
    desk.click_at(128.0, 128.0);
    desk.click("Arrange tool");
    desk.click_at(128.0, 128.0);
    for (field, text) in [("East", "140.5"), ("Rotation", "-45"), ("Scale", "1.5"), ("Offset", "-0.2")] {
        desk.click(field);
        desk.enter(text);
    }
    desk.click("Aligned");
    let PlacedProp { model, at, turn, scale, offset, stance, .. } = desk.props()[0];
    assert_eq!(
        (model, at.x, turn, scale, offset, stance),
        (ModelKey::of("house"), 140.5, 315.0, 1.5, -0.2, PropAlignment::Leaning)
    );
    desk.click("Duplicate");
    assert_eq!(desk.props().len(), 2);
    desk.tap(Key::Delete, Key::Delete, Modifiers::NONE);
    assert_eq!(desk.props().len(), 1);
}

#[test]
fn a_mix_is_chosen_and_scattered_and_erased_by_mouse() {
    let mut desk = Desk::new();
    desk.choose(&["Scatter tool", "pine", "boulder", "tree"]);
    desk.sculpt();
    let models = std::collections::BTreeSet::from_iter(desk.props().iter().map(|prop| prop.model));
    assert_eq!(models, ["boulder", "pine"].map(ModelKey::of).into());
    desk.click("Erase");
    desk.sculpt();
    assert!(desk.props().is_empty());
}

#[test]
fn a_model_is_imported_by_dialog_and_a_broken_one_changes_nothing() {
    let mut desk = Desk::new();
    let mut sample = TestModel::square();
    std::fs::write(desk.path("вывеска.glb"), sample.glb()).unwrap();
    sample.json["extensionsRequired"] = serde_json::json!(["EXT_meshopt_compression"]);
    std::fs::write(desk.path("packed.gltf"), sample.text()).unwrap();
    desk.choose(&["File", "Import Model…"]);
    desk.enter_path("packed.gltf");
    assert!(desk.shows("requires EXT_meshopt_compression"));
    assert!(!desk.editor().can(Command::Undo));
    desk.choose(&["File", "Import Model…"]);
    desk.enter_path("вывеска.glb");
    desk.click("Size, 2.0 m high");
    desk.enter("3");
    desk.choose(&["house", "вывеска"]);
    desk.click_at(128.0, 128.0);
    assert!(desk.shows("6.0 m high"));
    assert_eq!(desk.props().len(), 1);
    assert_eq!(desk.props()[0].scale, 3.0);
    desk.click("Remove this model and all its props");
    assert!(desk.props().is_empty());
    assert!(desk.shows("Undo brings them back"));
}

#[test]
fn a_play_test_needs_only_the_mouse_and_its_keys_do_not_reach_the_tools() {
    let mut desk = Desk::new();
    desk.click("Play-test button");
    let feet = |desk: &Desk| desk.editor().play.as_ref().unwrap().feet();
    desk.choose(&["Top-down", "Jump"]);
    assert!(feet(&desk).z > 0.3);
    assert!(!desk.shows("Raise tool"));
    desk.click("Puddle");
    desk.click_at(128.0, 120.0);
    desk.tap(Key::Num2, Key::Num2, Modifiers::NONE);
    assert_eq!(desk.editor().scene().contents.lava.iter().len(), 2);
    desk.click_at(138.0, 128.0);
    assert!(feet(&desk).x > 130.0);
    desk.key(Key::Space, Key::Space, Modifiers::NONE, true);
    assert!(feet(&desk).z > 0.3);
    desk.click("Stop");
    assert_eq!(desk.editor().context.tool, ToolId::Raise);
    assert!(desk.shows("Raise tool"));
    assert!(!desk.editor().can(Command::Undo));
}

#[test]
fn a_model_dropped_with_its_texture_is_ready_to_place() {
    let mut desk = Desk::new();
    std::fs::write(desk.path("sign.glb"), TestModel::square().glb()).unwrap();
    image::RgbImage::new(4, 4).save(desk.path("sign.png")).unwrap();
    let materials = desk.editor().context.map.contents().materials.clone();
    for path in ["sign.png", "sign.glb"].map(|name| desk.path(name)) {
        desk.harness.input_mut().dropped_files.push(std::sync::Arc::new(super::land::Dropped(path)));
    }
    desk.settle();
    desk.settle();
    desk.click_at(128.0, 128.0);
    let contents = desk.editor().context.map.contents().clone();
    assert_eq!(contents.models.name_of(desk.props()[0].model), "sign");
    assert!(contents.materials == materials);
}
