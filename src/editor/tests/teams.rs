use super::*;
use crate::edit::ConflictSide;
use crate::editor::viewport::CameraController;
use crate::store::AutosaveJournal;
use crate::testing::{edited, edits, eventually, height, merged, saved};
use crate::view::Camera;

fn stamp(x: i32, metres: i32) -> String {
    format!("Stroke(brush: Stamp({metres}), path: [({x}, 128)], radius: 12),")
}

impl User {
    fn stamp(&mut self, x: i32, metres: i32) {
        self.request(Request::Apply(edits(&stamp(x, metres)).remove(0)));
    }
}

#[test]
fn what_a_script_saves_appears_beside_unsaved_work_and_survives_undo() {
    let (folder, document) = saved(flat(1, ""));
    let mut user = User::with(document);
    user.stamp(50, 5);
    edited(Document::open(folder.path()).unwrap(), &stamp(200, 7)).save().unwrap();
    user.until(|editor| editor.context.map.shown().ground().height((200.0, 128.0).into()) == Ok(7.0));
    assert_eq!(user.height(50.0, 128.0), 5.0);
    assert!(user.context.map.has_unsaved_work());
    user.press(Command::Undo);
    assert_eq!([50.0, 200.0].map(|x| user.height(x, 128.0)), [0.0, 7.0]);
}

#[test]
fn an_unsaved_move_over_a_border_merges_with_a_scale_that_comes_in() {
    let (folder, document) = saved(flat(2, r#"Prop(model: "tree", at: (250, 50))"#));
    let id = crate::testing::props(&document)[0].0.id;
    let set = |field: &str| format!(r#"SetProp(id: "{id}", {field})"#);
    let mut user = User::with(document);
    user.request(Request::Apply(edits(&set("at: (300, 50)")).remove(0)));
    edited(Document::open(folder.path()).unwrap(), &set("scale: 3")).save().unwrap();
    user.until(|editor| {
        editor.context.map.shown().props().map(|prop| (prop.at.x, prop.scale)).eq([(300.0, 3.0)])
    });
    assert!(user.context.map.committed().tiles().all(|(_, tile)| !tile.has_conflicts()));
}

#[test]
fn two_editors_on_one_tile_both_keep_their_work() {
    let (folder, document) = saved(flat(1, ""));
    let mut users = [document, Document::open(folder.path()).unwrap()].map(User::with);
    for (user, x) in users.iter_mut().zip([50, 200]) {
        user.stamp(x, 5);
    }
    for user in &mut users {
        user.context.map.send(Request::Save);
    }
    for user in &mut users {
        user.wait_until_idle();
    }
    assert_eq!([50, 200].map(|x| height(&Document::open(folder.path()).unwrap(), x, 128)), [5.0; 2]);
}

#[test]
fn work_comes_back_after_a_crash_and_not_after_a_save() {
    let (folder, document) = saved(flat(1, ""));
    let mut user = User::with(document);
    let recovery_dir = AutosaveJournal::recovery_dir(folder.path()).unwrap();
    user.stamp(50, 5);
    drop(user);
    drop(eventually(|| AutosaveJournal::find_abandoned(&recovery_dir)));
    let reopened = || User::with(Document::open(folder.path()).unwrap());
    let mut user = eventually(|| Some(reopened()).filter(|user| user.context.map.recoverable().is_some()));
    user.request(Request::Recover(Recovery::Now));
    assert_eq!(user.height(50.0, 128.0), 5.0);
    assert!(user.context.map.has_unsaved_work());
    user.request(Request::Save);
    drop(user);
    assert!(reopened().context.map.recoverable().is_none());
    assert_eq!(reopened().height(50.0, 128.0), 5.0);
}

#[test]
fn a_conflict_flips_between_its_sides_and_taking_one_leads_to_the_next() {
    let mut user = User::with(merged("", &(stamp(50, 5) + &stamp(200, 5)), &(stamp(50, 8) + &stamp(200, 8))));
    let shows = |x: f64, metres: f64| {
        move |editor: &Editor| editor.context.map.shown().ground().height((x, 128.0).into()) == Ok(metres)
    };
    user.until(|editor| editor.review.conflicts().count() == 2);
    user.press(Command::NextConflict);
    for metres in [8.0, 5.0, 8.0] {
        user.press(Command::FlipConflict);
        user.until(shows(50.0, metres));
    }
    user.press(Command::TakeSide);
    assert_eq!(user.review.conflicts().count(), 1);
    assert!(user.review.open.as_ref().unwrap().side == ConflictSide::Ours);
    user.press(Command::TakeSide);
    assert_eq!([50.0, 200.0].map(|x| user.height(x, 128.0)), [8.0, 5.0]);
    assert!(user.review.open.is_none());
    user.press(Command::Undo);
    user.until(|editor| editor.review.conflicts().count() == 1);
}

#[test]
fn a_dragged_work_area_snaps_to_patches_and_keeps_a_brush_inside() {
    let mut user = User::above("", ToolId::Area);
    user.drag((70.0, 90.0), (155.0, 170.0));
    assert_eq!(user.context.map.work_area().map(<[f64; 4]>::from), Some([64.0, 96.0, 160.0, 160.0]));
    user.press(Command::Choose(ToolId::Raise));
    user.drag((120.0, 128.0), (200.0, 128.0));
    assert!(user.height(130.0, 128.0) > 0.0);
    assert_eq!(user.height(160.0, 128.0), 0.0);
    assert_eq!(user.height(180.0, 128.0), 0.0);
}

#[test]
fn the_active_region_follows_a_flight_in_whole_tiles_and_far_terrain_covers_the_rest() {
    let mut user = User::with(flat(12, "Stroke(brush: Stamp(40), path: [(2816, 2816)], radius: 90)"));
    user.until(|editor| editor.jobs.far_terrain.terrain.is_complete);
    assert_eq!(user.jobs.far_terrain.terrain.far.height((2816.0, 2816.0).into()), Some(40.0));
    let ToolContext { view, map, .. } = &mut user.context;
    view.fly_to((300.0, 2900.0).into(), FLY_TO_RADIUS, map);
    user.wait(2);
    user.until(|editor| editor.jobs.far_terrain.terrain.is_complete);
    assert_eq!(user.context.map.committed().region.area().min, DVec2::new(0.0, 2048.0));
    let covered = user
        .jobs
        .far_terrain
        .terrain
        .far
        .nodes
        .iter()
        .map(|node| node.area().size().element_product())
        .sum::<f64>();
    assert_eq!(covered, 3072.0 * 3072.0);
}

#[test]
fn the_active_region_stays_on_the_slope_that_is_in_view() {
    let wall = "Stroke(brush: Flatten(900), outline: [(0, 700), (2560, 700), (2560, 1500), (0, 1500)], radius: 9, strength: 1)";
    let mut user = User::with(flat(10, wall));
    assert!(user.context.map.committed().region.contains((1280.0, 1280.0).into()));
    user.0.context.view.controller = CameraController::new(
        Camera::look_at(DVec3::new(1280.0, 400.0, 600.0), DVec3::new(1280.0, 700.0, 590.0)),
        0.0,
    );
    user.until(|editor| editor.context.map.committed().region.contains((1280.0, 690.0).into()));
}

#[test]
fn a_job_has_the_map_as_it_was_and_holds_up_no_edit_undo_or_save() {
    let (folder, document) = saved(flat(4, &stamp(50, 1)));
    let out = tempfile::tempdir().unwrap();
    let mut user = User::with(document);
    user.stamp(100, 5);
    let request =
        |product| OutputRequest { kind: product, folder: out.path().into(), allows_conflicts: false };
    let bake = OutputKind::Bake(crate::bake::BakeSettings::defaults_for(user.context.map.contents()));
    user.context.map.send(Request::StartJob(request(bake)));
    let export = OutputKind::Export { target: crate::export::ExportTarget::Geotiff, area: None };
    user.context.map.send(Request::StartJob(request(export)));
    user.press(Command::Undo);
    user.stamp(200, 7);
    user.request(Request::Save);
    assert_eq!([100, 200].map(|x| height(&Document::open(folder.path()).unwrap(), x, 128)), [0.0, 7.0]);
    user.context.map.jobs.iter().find(|job| job.doing() == "Baking").unwrap().progress.cancel();
    user.until(|editor| editor.context.map.jobs.is_empty());

    let mut exported = flat(4, "");
    std::fs::write(out.path().join("in.ron"), r#"[ImportLand(file: "heights.tif", at: (0, 0))]"#).unwrap();
    let import = crate::script::read(&out.path().join("in.ron")).unwrap();
    crate::script::run(&import, &mut exported, &crate::progress::Progress::default()).unwrap();
    assert_eq!([100, 200].map(|x| height(&exported, x, 128)), [5.0, 0.0]);
}
