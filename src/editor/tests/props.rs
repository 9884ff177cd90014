use super::*;
use crate::editor::tools::arrange;
use crate::editor::tools::arrange::gizmo::GizmoHandle;
use crate::editor::tools::brush::ApplyMode;
use crate::formats::gltf::tests::TestModel;
use crate::progress::Progress;
use crate::view::Camera;
use crate::world::{ModelKey, PlacedProp};

const VILLAGE: &str = r#"Prop(model: "house", at: (100, 128)), Prop(model: "cottage", at: (140, 128)), Prop(model: "boulder", at: (128, 60))"#;

impl User {
    fn all_props(&self) -> Vec<PlacedProp> {
        self.context.map.shown().props().cloned().collect()
    }

    fn prop_of(&self, model: &str) -> PlacedProp {
        self.all_props().into_iter().find(|prop| prop.model == ModelKey::of(model)).unwrap()
    }

    fn drag_gizmo(&mut self, handle: GizmoHandle, by: (f32, f32)) {
        let handles = self.overlay().icons.into_iter().map(|(_, at)| at);
        let is_on_handle = |at: &Vec2| {
            self.send(PointerInput::Move(*at));
            tools::arrange::gizmo::under_pointer(&self.context) == Some(handle)
        };
        let from = handles.collect::<Vec<_>>().into_iter().find(is_on_handle).unwrap();
        let inputs = [
            PointerInput::Press(MouseButton::Left),
            PointerInput::Move(from + Vec2::from(by)),
            PointerInput::Release(MouseButton::Left),
        ];
        for input in inputs {
            self.send(input);
        }
        self.wait(1);
    }
}

#[test]
fn a_ghost_shows_what_a_click_places_and_a_drag_turns_it() {
    let mut user = User::above("Stroke(brush: Raise, path: [(110, 100)], radius: 30)", ToolId::Place);
    user.point_at((60.0, 70.0));
    let ghost = user.scene().ghost.unwrap().placement;
    assert!(user.all_props().is_empty());
    user.click((60.0, 70.0));
    assert!(user.prop_of("tree").transform(user.context.map.shown().ground()).unwrap() == ghost);
    assert!(user.scene().ghost.is_none());

    user.tools.place.choose(ModelKey::of("house"), &Default::default());
    user.context.snap.is_on = true;
    user.drag((100.3, 99.8), (130.0, 102.0));
    assert_eq!((user.prop_of("house").at, user.prop_of("house").turn), (DVec2::splat(100.0), 90.0));
    assert_eq!(user.height(97.0, 100.0), user.height(103.0, 100.0));
    user.context.view.modifiers.ctrl = true;
    user.click((100.0, 100.0));
    assert_eq!(user.context.map.history().0, ["Place Prop", "Place Prop", "Delete Prop"]);
}

#[test]
fn props_are_selected_by_click_and_by_box_duplicated_and_deleted() {
    let mut user = User::above(VILLAGE, ToolId::Arrange);
    user.click((100.0, 128.0));
    assert_eq!(arrange::selected(&user.context), [user.prop_of("house")]);
    user.context.view.modifiers.shift = true;
    user.click((128.0, 60.0));
    assert_eq!(arrange::selected(&user.context).len(), 2);
    user.context.view.modifiers.shift = false;
    user.drag((80.0, 160.0), (160.0, 110.0));
    let originals = arrange::selected(&user.context);
    assert_eq!(originals.len(), 2);
    assert!(!originals.contains(&user.prop_of("boulder")));
    user.press(Command::Duplicate);
    assert_eq!(user.all_props().len(), 5);
    assert_eq!(arrange::selected(&user.context).iter().filter(|copy| !originals.contains(copy)).count(), 2);
    user.wait(1);
    user.press(Command::Delete);
    assert_eq!(user.all_props().len(), 3);
    assert!(originals.iter().all(|prop| user.all_props().contains(prop)));
}

#[test]
fn the_gizmo_moves_lifts_turns_and_scales_in_one_step_each() {
    let mut user = User::above(VILLAGE, ToolId::Arrange);
    user.click((100.0, 128.0));
    user.drag_gizmo(GizmoHandle::Axis(0), (40.0, 30.0));
    assert!(user.prop_of("house").at.x > 108.0);
    assert_eq!(user.prop_of("house").at.y, 128.0);
    user.context.view.modifiers.ctrl = true;
    user.drag_gizmo(GizmoHandle::Free, (11.0, -47.0));
    assert!(user.prop_of("house").at.y > 138.0);
    assert_eq!(user.prop_of("house").at.fract(), DVec2::ZERO);
    user.drag_gizmo(GizmoHandle::Turn, (57.0, 57.0));
    user.drag_gizmo(GizmoHandle::Scale, (110.0, 0.0));
    assert_eq!((user.prop_of("house").turn, user.prop_of("house").scale), (90.0, 2.0));
    user.0.context.view.controller.camera =
        Camera::look_at(DVec3::new(110.0, 60.0, 30.0), DVec3::new(110.0, 140.0, 0.0));
    user.drag_gizmo(GizmoHandle::Axis(2), (0.0, -40.0));
    assert!(user.prop_of("house").offset > 2.0);
    assert_eq!(user.context.map.history().0.len(), 5);
}

#[test]
fn a_group_turns_about_its_middle_and_escape_drops_a_drag() {
    let mut user = User::above(VILLAGE, ToolId::Arrange);
    user.drag((80.0, 160.0), (160.0, 110.0));
    user.context.snap.is_on = true;
    user.drag_gizmo(GizmoHandle::Turn, (57.0, 57.0));
    assert_eq!(
        [user.prop_of("house").at, user.prop_of("cottage").at],
        [DVec2::new(120.0, 108.0), DVec2::new(120.0, 148.0)]
    );
    user.begin_drag((120.0, 128.0), (60.0, 128.0));
    assert_eq!(user.prop_of("house").at.x, 60.0);
    user.press(Command::Cancel);
    assert_eq!(user.prop_of("house").at.x, 120.0);
    assert_eq!(user.context.map.history().0.len(), 1);
}

#[test]
fn the_brush_scatters_as_it_goes_and_ctrl_erases_only_its_mix() {
    let mut user = User::above(VILLAGE, ToolId::Scatter);
    user.begin_drag((80.0, 128.0), (160.0, 128.0));
    let shown = user.all_props();
    assert!(shown.len() > 40);
    assert!(!user.context.map.has_unsaved_work());
    user.send(PointerInput::Release(MouseButton::Left));
    assert_eq!(user.all_props(), shown);
    user.context.view.modifiers.ctrl = true;
    user.tools.scatter.radius = 40.0;
    user.drag((80.0, 128.0), (160.0, 128.0));
    assert_eq!(user.all_props().len(), 3);
    assert_eq!(user.context.map.history().0, ["Scatter", "Erase Props"]);

    user.context.view.modifiers.ctrl = false;
    user.tools.scatter.options.apply_mode = ApplyMode::Outline;
    for corner in [(40.0, 170.0), (120.0, 170.0), (120.0, 230.0)] {
        user.click(corner);
    }
    let previewed = user.all_props();
    user.press(Command::Confirm);
    assert!(previewed.len() > 20);
    assert!(user.context.map.committed().props().eq(&previewed));
}

#[test]
fn erasing_keeps_to_the_limits_of_the_brush() {
    let hill =
        "Stroke(brush: Flatten(20), path: [(150, 128)], radius: 20, hardness: 1, strength: 1, seconds: 9)";
    let trees = r#"Prop(model: "tree", at: (150, 128)), Prop(model: "tree", at: (110, 128))"#;
    let mut user = User::above(&format!("{hill}, {trees}"), ToolId::Scatter);
    user.tools.scatter.options.limits.height = Some(crate::world::ValueRange((10.0, 99.0)));
    user.context.view.modifiers.ctrl = true;
    user.tools.scatter.radius = 40.0;
    user.drag((100.0, 128.0), (160.0, 128.0));
    assert_eq!(Vec::from_iter(user.all_props().iter().map(|prop| prop.at.x)), [110.0]);
}

#[test]
fn an_import_is_chosen_replays_from_the_history_and_mends_a_map_that_lost_it() {
    let mut user = User::above("", ToolId::Raise);
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    std::fs::write(path("tree.gltf"), TestModel::square().text()).unwrap();
    user.request(Request::ImportModels(vec![path("tree.gltf")]));
    user.click((128.0, 128.0));
    assert_eq!(user.context.tool, ToolId::Place);
    assert_eq!(user.context.map.contents().models.name_of(user.all_props()[0].model), "tree 2");

    user.request(Request::SaveHistory(path("edits.ron")));
    let mut replayed = flat(1, "");
    crate::script::run(
        &crate::script::read(&path("edits.ron")).unwrap(),
        &mut replayed,
        &Progress::default(),
    )
    .unwrap();
    assert_eq!(crate::testing::props(&replayed)[0].0, user.all_props()[0]);

    user.request(Request::SaveAs(path("map")));
    std::fs::remove_dir_all(path("map/models")).unwrap();
    user.request(Request::Open(path("map")));
    user.wait(1);
    assert!(user.prop_errors()[0].to_string().contains(r#""tree 2" is drawn as a placeholder"#));
    user.request(Request::ImportModels(vec![path("tree.gltf")]));
    user.wait(1);
    assert!(user.prop_errors().is_empty());
    assert_eq!(user.context.map.contents().models.list().len(), 1);
    assert!(path("map/models").exists());
}
