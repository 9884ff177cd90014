use super::*;
use crate::formats::gltf::tests::TestModel;
use crate::testing::{edited, edits, merged, with_model};

#[test]
fn clicking_a_problem_flies_to_it_and_its_quick_fix_works() {
    let mut app = TestApp::with(flat(9, r#"Prop(model: "tree", at: (2200, 90), offset: 3)"#));
    app.choose(&["Team", "Problems"]);
    app.wait_to_show("floating");
    app.click("The prop \"tree\" is floating above the ground");
    assert!(app.editor().context.view.controller.focus().distance((2200.0, 90.0).into()) < 5.0);
    app.click("Snap to Ground");
    app.wait_to_show("No problems found");
}

#[test]
fn a_conflict_is_resolved_by_mouse() {
    let stamp = |metres: i32| format!("Stroke(brush: Stamp({metres}), path: [(128, 128)], radius: 12)");
    let mut app = TestApp::with(merged("", &stamp(5), &stamp(8)));
    app.wait_to_show("A merge has left 1 conflict");
    app.choose(&["Choose…", "Theirs", "Take Theirs", "File", "Save"]);
    assert_eq!(height(&Document::open(&app.path("map")).unwrap(), 128, 128), 8.0);
    assert!(!app.shows("conflict"));
}

#[test]
fn work_in_a_cropped_tile_is_shown_before_it_is_taken() {
    let mut app = TestApp::with(merged(
        "Grow(east: 1)",
        "Crop(east: 1)",
        "Stroke(brush: Stamp(8), path: [(400, 128)], radius: 12)",
    ));
    app.wait_to_show("A merge has left 1 conflict");
    let shown = |app: &TestApp| app.editor().context.map.shown().ground().height((400.0, 128.0).into()).ok();
    app.choose(&["Choose…", "Theirs"]);
    app.wait_for(|app| shown(app) == Some(8.0));
    assert_eq!(app.editor().context.map.committed().grid.size.x, 1);
    app.click("Later");
    app.wait_for(|app| app.editor().context.map.shown().grid.size.x == 1);
}

#[test]
fn the_world_map_goes_to_a_click_and_to_typed_coordinates() {
    let mut app = TestApp::with(flat(9, ""));
    let is_near = |app: &TestApp, x, y| {
        app.editor().context.view.controller.focus().distance(glam::DVec2::new(x, y)) < 9.0
    };
    for (typed, x, y) in
        [("2000, 300.5", 2000.0, 300.5), (" (100 2100) ", 100.0, 2100.0), ("8_0", 2176.0, 128.0)]
    {
        app.choose(&["View", "Go to Coordinates…"]);
        app.enter(typed);
        assert!(is_near(&app, x, y), "{typed}");
        assert!(!app.editor().panels.world_map, "{typed}");
    }
    app.choose(&["View", "Go to Coordinates…"]);
    app.enter("9000, 5");
    assert!(app.shows("from 0, 0 to 2304, 2304"));
    app.click("World map");
    assert!(is_near(&app, 1152.0, 1152.0));
    assert!(!app.editor().panels.world_map);
}

#[test]
fn the_map_grows_and_shrinks_back_by_mouse() {
    let mut app = TestApp::new();
    app.choose(&["Edit", "Grow or Crop the Map…", "West tiles"]);
    app.enter("2");
    app.click("Apply New Size");
    assert_eq!(app.editor().context.map.contents().grid().south_west().x, -512.0);
    app.tap(Key::Z, Key::Z, Modifiers::COMMAND);
    assert_eq!(app.editor().context.map.contents().grid().size, (1, 1).into());
}

#[test]
fn a_budget_is_set_by_mouse_and_exceeding_it_is_a_problem() {
    let mut app = TestApp::with(flat(1, "Stroke(brush: Stamp(700), path: [(128, 128)], radius: 120)"));
    app.choose(&["Team", "Budgets…", "Heights", "Apply", "Team", "Problems"]);
    app.wait_to_show("outside the budget");
}

#[test]
fn an_export_with_a_conflict_is_refused_until_that_is_allowed() {
    let stamp = |metres: i32| format!("Stroke(brush: Stamp({metres}), path: [(128, 128)], radius: 12)");
    let mut app = TestApp::with(merged("", &stamp(5), &stamp(8)));
    app.wait_to_show("A merge has left");
    app.choose(&["File", "Export…", "GeoTIFF", "Choose a Folder…"]);
    // The dialog is still there, since its button did nothing.
    app.choose(&[crate::editor::ALLOW_CONFLICTS, "Choose a Folder…"]);
    app.enter_path("out");
    app.wait_to_show("Exported");
    assert!(app.path("out/heights.tif").is_file());
}

#[test]
fn a_lava_kit_with_a_conflict_is_exported_once_that_is_allowed() {
    let mut app = TestApp::with(merged("", "SlopeLimit(20)", "SlopeLimit(30)"));
    app.wait_to_show("A merge has left");
    app.choose(&["File", "Export Lava Kit…", crate::editor::ALLOW_CONFLICTS, "Choose a Folder…"]);
    app.enter_path("kit");
    app.wait_to_show("Wrote");
    assert!(app.path("kit/ramp.png").is_file());
}

#[test]
fn choices_that_are_not_saved_yet_go_into_the_merge() {
    let river = r#"River(name: "v", path: [(20, 60), (128, 60), (240, 60)], width: 6),"#;
    let [ours, theirs] =
        [r#"MovePoint(spline: "v", index: 1, to: (128, 120))"#, r#"SetSpline(spline: "v", width: 20)"#];
    let mut app = TestApp::with(merged(river, ours, theirs));
    assert!(
        std::process::Command::new("git").arg("init").arg(app.path("map")).output().unwrap().status.success()
    );
    app.wait_to_show("A merge has left");
    app.choose(&["Choose…", "Take Ours"]);
    let on_the_bed = edits("Stroke(brush: Stamp(30), path: [(128, 120)], radius: 12)").remove(0);
    app.harness.state_mut().editor.context.map.apply(on_the_bed);
    app.choose(&["Team", "Merge and Mark Resolved"]);
    let saved = Document::open(&app.path("map")).unwrap();
    assert!(crate::testing::height(&saved, 128, 120) > 20.0);
    assert!(saved.contents.conflicts.is_empty());
}

#[test]
fn a_damaged_file_is_named_and_replaced_by_mouse() {
    let app = TestApp::with(flat(1, ""));
    std::fs::write(app.path("map/look.ron"), "(oops").unwrap();
    let mut app = app.restart();
    app.wait_to_show("look.ron");
    app.sculpt();
    app.choose(&["File", "Save", "Team", "Problems"]);
    assert_eq!(std::fs::read_to_string(app.path("map/look.ron")).unwrap(), "(oops");
    app.wait_to_show("Recover File");
    app.choose(&["Recover File", "File", "Save"]);
    assert!(Document::open(&app.path("map")).unwrap().contents.damaged.is_empty());
}

#[test]
fn resolving_a_road_moves_on_to_the_remaining_conflict() {
    let road = r#"Road(name: "r", path: [(20, 60), (128, 60), (240, 60)], width: 6),"#;
    let work = |y: i32| {
        format!(
            r#"MovePoint(spline: "r", index: 1, to: (128, {y})),
            Stroke(brush: Stamp({}), path: [(128, 220)], radius: 12)"#,
            y / 10
        )
    };
    let mut app = TestApp::with(merged(road, &work(30), &work(90)));
    app.wait_to_show("A merge has left");
    app.choose(&["Choose…", "Take Ours"]);
    app.wait_to_show("Conflict 1 of 1");
}

#[test]
fn unsaved_work_keeps_a_model_that_is_removed_on_disk() {
    let mut app = TestApp::with(with_model(flat(1, ""), "sign", TestModel::square().glb()));
    app.harness.state_mut().editor.context.map.apply(edits(r#"Prop(model: "sign", at: (60, 60))"#).remove(0));
    app.settle();
    let open = |app: &TestApp| Document::open(&app.path("map")).unwrap();
    edited(open(&app), r#"RemoveModel("sign")"#).save().unwrap();
    app.wait_to_show("Restored the model \"sign\"");
    app.choose(&["File", "Save"]);
    let saved = open(&app).with_attachments();
    assert_eq!(crate::testing::props(&saved).len(), 1);
    assert!(saved.contents.models.named("sign").is_some_and(|model| model.file.bytes.is_some()));
}
