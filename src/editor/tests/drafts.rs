use super::*;
use crate::edit::{MountainStyle, TipShape};
use crate::editor::tools::brush::ApplyMode;
use crate::editor::viewport::CameraController;
use crate::script::Template;
use crate::testing::{edited, edits, grid, map};
use crate::view::Camera;
use crate::world::{Attachment, MaterialKey, PatchCoord, ValueRange};

const CORNERS: [(f64, f64); 4] = [(60.0, 60.0), (200.0, 60.0), (200.0, 200.0), (60.0, 200.0)];
const ISLAND: &str = "Island(outline: [(60, 60), (200, 60), (200, 200), (60, 200)], depth: 40)";

impl User {
    pub(super) fn plot(&mut self, positions: &[(f64, f64)]) {
        for &position in positions {
            self.click(position);
        }
    }

    pub(super) fn steps(&self) -> Vec<&str> {
        self.context.map.history().0.to_vec()
    }

    fn peak(&self) -> f64 {
        (60..200).flat_map(|y| (60..200).map(move |x| self.height(x.into(), y.into()))).fold(0.0, f64::max)
    }

    fn notes(&self) -> Vec<OverlayIcon> {
        self.overlay().icons.into_iter().map(|(icon, _)| icon).collect()
    }
}

#[test]
fn a_mountain_is_previewed_with_each_setting_and_made_by_enter() {
    let mut user = User::above("", ToolId::Mountain);
    user.plot(&CORNERS);
    assert!((40.0..50.0).contains(&user.peak()));
    assert!(user.steps().is_empty());
    assert!(!user.context.map.has_unsaved_work());
    user.tools.mountain.height = 30.0;
    user.tools.mountain.is_height_fitted = false;
    user.wait(1);
    let mut middles = vec![user.height(120.0, 125.0)];
    user.press(Command::Reroll);
    middles.push(user.height(120.0, 125.0));
    user.tools.mountain.set_style(MountainStyle::Mesa);
    user.wait(1);
    let previewed = user.height(120.0, 125.0);
    assert!(user.peak() < 35.0);
    assert!(middles[0] != middles[1]);
    assert!(middles[1] != previewed);
    user.press(Command::Confirm);
    assert_eq!(user.steps(), ["Mountain"]);
    assert_eq!(user.height(120.0, 125.0), previewed);
    assert!(user.draft_status().is_none());
    user.press(Command::Undo);
    assert_eq!(user.peak(), 0.0);
    user.press(Command::LastOutline);
    assert!(user.peak() > 25.0);
    user.press(Command::Cancel);
    assert_eq!(user.peak(), 0.0);
    assert!(user.can(Command::Redo));
}

#[test]
fn an_outlines_points_are_moved_added_and_removed_and_a_crossed_one_is_kept_to_be_mended() {
    let mut user = User::above("", ToolId::Chasm);
    user.plot(&CORNERS);
    user.click((130.0, 60.0));
    user.drag((130.0, 60.0), (130.0, 230.0));
    user.press(Command::Confirm);
    assert!(user.context.map.preview_error().unwrap().contains("crosses itself"));
    assert!(user.steps().is_empty());
    user.context.view.modifiers.ctrl = true;
    user.click((130.0, 230.0));
    user.context.view.modifiers.ctrl = false;
    user.press(Command::Delete);
    assert_eq!(user.context.draft.points, &CORNERS.map(DVec2::from)[..3]);
    user.press(Command::Confirm);
    assert!(user.context.map.preview_error().is_none());
    assert_eq!(user.steps(), ["Chasm"]);
}

#[test]
fn any_brush_works_over_an_outline_or_the_whole_map() {
    let mut user = User::above("", ToolId::Raise);
    user.tools.brush.options_mut(ToolId::Raise).apply_mode = ApplyMode::Outline;
    user.plot(&CORNERS);
    user.press(Command::Confirm);
    assert!((user.height(130.0, 130.0) - 10.0).abs() < 0.01);
    assert_eq!(user.height(50.0, 130.0), 0.0);
    user.tools.brush.options_mut(ToolId::Raise).apply_mode = ApplyMode::WholeMap;
    user.wait(1);
    assert_eq!(user.height(5.0, 5.0), 0.0);
    user.press(Command::Confirm);
    assert!((user.height(5.0, 5.0) - 10.0).abs() < 0.01);
    assert_eq!(user.steps().len(), 2);
}

#[test]
fn land_is_copied_turned_and_pasted_twice() {
    let mut user = User::above(
        "Stroke(brush: Flatten(9), path: [(75, 60)], radius: 8, hardness: 0.8, strength: 1)",
        ToolId::Copy,
    );
    user.plot(&[(20.0, 20.0), (100.0, 20.0), (100.0, 100.0), (20.0, 100.0)]);
    user.press(Command::Confirm);
    user.click((180.0, 180.0));
    user.context.view.modifiers.ctrl = true;
    user.send(PointerInput::Wheel(6.0));
    user.context.view.modifiers.ctrl = false;
    assert!(user.height(180.0, 195.0) > 8.0);
    assert!(user.steps().is_empty());
    user.press(Command::Confirm);
    user.click((180.0, 60.0));
    user.press(Command::Confirm);
    assert!(user.height(180.0, 195.0) > 8.0);
    assert!(user.height(180.0, 75.0) > 8.0);
    assert_eq!(user.steps().len(), 2);
}

#[test]
fn a_ramp_is_dragged_and_the_ruler_is_clicked() {
    let mut user = User::above(
        "Stroke(brush: Flatten(30), path: [(168, 128)], radius: 9, hardness: 1, strength: 1)",
        ToolId::Ramp,
    );
    user.drag((128.0, 128.0), (168.0, 128.0));
    assert!((user.height(148.0, 128.0) - 15.0).abs() < 0.1);
    assert_eq!(user.steps().len(), 1);
    user.press(Command::Choose(ToolId::Ruler));
    user.plot(&[(128.0, 128.0), (168.0, 128.0)]);
    user.point_at((30.0, 30.0));
    assert!(user.notes().contains(&OverlayIcon::Caption("50.0 m, +30.0 m up, 36.9°".into())));
    assert_eq!(user.steps().len(), 1);
}

#[test]
fn a_stamp_shows_under_the_pointer_but_not_on_top_of_the_last() {
    let mut user = User::above("", ToolId::Stamp);
    user.point_at((128.0, 128.0));
    let shown = user.peak();
    for input in [PointerInput::Press(MouseButton::Left), PointerInput::Release(MouseButton::Left)] {
        user.send(input);
    }
    assert!(shown > 10.0);
    assert_eq!(user.peak(), shown);
    assert_eq!(user.steps(), ["Stamp"]);
}

#[test]
fn the_underside_is_sculpted_from_below_and_the_guide_takes_a_brush() {
    let mut user = User::with(edited(map(Template::Sky, grid(1)), ISLAND));
    let bottom =
        |user: &User| user.context.map.shown().ground().column(DVec2::splat(130.0)).unwrap().bottom.unwrap();
    let before = bottom(&user);
    user.0.context.view.controller = CameraController::new(
        Camera::look_at(DVec3::new(130.0, 130.0, -120.0), DVec3::new(130.0, 130.0, 0.0)),
        0.0,
    );
    for command in [Command::Choose(ToolId::Lower), Command::Underside] {
        user.press(command);
    }
    user.click((130.0, 130.0));
    assert!(bottom(&user) < before - 1.0);
    assert!(user.readout().unwrap()[1].starts_with("underside"));
    user.context.view.modifiers.fly = DVec3::Z;
    user.wait(90);
    user.context.view.modifiers.fly = DVec3::ZERO;
    assert!(
        (bottom(&user) - 9.0..bottom(&user)).contains(&user.context.view.camera().eye.z),
        "the island stops the eye"
    );

    for command in [Command::Overview, Command::Choose(ToolId::Raise), Command::Underside] {
        user.press(command);
    }
    user.0.context.view.controller =
        CameraController::new(Camera::look_at(DVec3::new(20.0, 0.0, 60.0), DVec3::new(20.0, 20.0, 0.0)), 0.0);
    user.point_at((20.0, 20.0));
    assert_eq!(user.readout().unwrap()[1], "no land");
    user.click((20.0, 20.0));
    assert!(user.context.map.shown().ground().column(DVec2::splat(20.0)).unwrap().is_solid());
}

#[test]
fn paint_warns_of_what_it_then_evicts() {
    let dabs = r#"Stroke(brush: Paint("sand"), path: [(138, 138)], radius: 6, strength: 1),
        Stroke(brush: Paint("ash"), path: [(150, 138)], radius: 2, strength: 1),
        Stroke(brush: Paint("snow"), path: [(138, 150)], radius: 6, strength: 1)"#;
    let mut user = User::above(dabs, ToolId::Paint);
    *user.tools.brush.radius_mut(ToolId::Paint) = 3.0;
    user.point_at((100.0, 100.0));
    assert!(user.notes().is_empty());
    user.point_at((150.0, 150.0));
    assert!(user.notes().contains(&OverlayIcon::Warning("Evicts ash".into())));
    user.click((150.0, 150.0));
    let splat = user.context.map.shown().ground().splat(PatchCoord::containing(DVec2::splat(150.0))).unwrap();
    assert!(!splat.contains(MaterialKey::built_in("ash")));
    assert!(user.notes().is_empty());
}

#[test]
fn a_mask_is_shown_where_the_brush_would_act() {
    let mut user = User::above(
        "Stroke(brush: Flatten(30), path: [(64, 64)], radius: 30, hardness: 1, strength: 1)",
        ToolId::Noise,
    );
    assert!(user.scene().overlays.is_none());
    user.tools.brush.options_mut(ToolId::Noise).limits.height = Some(ValueRange((20.0, 99.0)));
    user.wait(1);
    let texture = user.scene().overlays.unwrap().texture.clone().unwrap();
    assert_eq!(
        [32, 100].map(|texel| texture.texels[texel * texture.size.x as usize + texel][3] > 0),
        [true, false]
    );
}

#[test]
fn a_long_edit_is_stopped_and_changes_nothing() {
    let mut user = User::with(map(Template::Hills, grid(6)));
    user.context.map.apply(edits("Stroke(brush: Erode, everywhere: true, radius: 9)").remove(0));
    assert!(matches!(user.context.map.long_work(), Some(("Erode", Some(_)))));
    user.press(Command::Cancel);
    assert!(user.steps().is_empty());
    assert!(matches!(&user.context.map.notices[..], [Notice::Done(_)]));
}

#[test]
fn presets_come_back_with_their_tips_and_a_broken_file_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = User::above("", ToolId::Terrace);
    let file = folder.path().join("brushes/presets.ron");
    let mut editors = [0, 1].map(|_| BrushPresets::in_file(Some(file.clone())));
    user.tools.brush.use_tip_image(ToolId::Terrace, Attachment::image(vec![1, 2, 3]));
    *user.tools.brush.radius_mut(ToolId::Terrace) = 77.0;
    let saved = BrushPreset::of("../ступени \"1\"", user.context.tool, &user.tools.brush);
    editors[0].save(saved.clone()).unwrap();
    editors[1].save(BrushPreset::of("other", user.context.tool, &user.tools.brush)).unwrap();
    let mut later = User::above("", ToolId::Raise);
    editors[1].list()[0].apply(&mut later.0.tools.brush, &mut later.0.context);
    assert!(BrushPreset::of(&saved.name, later.context.tool, &later.tools.brush) == saved);
    assert_eq!(editors[1].list().len(), 2);
    assert!(
        matches!(&later.tools.brush.options(ToolId::Terrace).tip, TipShape::Image(image) if image.bytes.as_deref() == Some(&[1, 2, 3][..]))
    );

    std::fs::write(&file, "[(").unwrap();
    assert!(editors[0].save(saved).is_err());
    assert!(std::fs::read(&file).unwrap() == b"[(");
}

#[test]
fn points_go_with_a_change_of_tool_and_an_outline_can_be_had_back() {
    let mut user = User::above("", ToolId::Chasm);
    user.plot(&CORNERS);
    user.press(Command::Choose(ToolId::Island));
    assert_eq!(user.context.draft.points.len(), 4);
    for tool in [ToolId::Paint, ToolId::Island] {
        user.press(Command::Choose(tool));
    }
    assert!(user.draft_status().is_none());
    user.press(Command::LastOutline);
    assert_eq!(user.context.draft.points.len(), 4);
}

#[test]
fn importing_a_lost_image_again_mends_its_material() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = User::above("", ToolId::Paint);
    let source = folder.path().join("moss.png");
    let root = folder.path().join("map");
    image::RgbImage::new(3, 3).save(&source).unwrap();
    user.request(Request::ImportMaterials(vec![source.clone()]));
    user.request(Request::SaveAs(root.clone()));
    std::fs::remove_dir_all(root.join("images")).unwrap();
    let has_images = |user: &User| {
        user.context
            .map
            .contents()
            .materials
            .list()
            .last()
            .unwrap()
            .image_files()
            .all(|image| image.bytes.is_some())
    };
    user.request(Request::Open(root.clone()));
    assert!(!has_images(&user));
    user.request(Request::ImportMaterials(vec![source]));
    assert!(has_images(&user));
    assert_eq!(user.context.map.contents().materials.list().len(), 9);
    user.request(Request::Open(root));
    assert!(has_images(&user));
}

#[test]
fn an_outlines_point_beyond_the_active_region_is_placed_shown_and_dragged() {
    let mut user = User::with(flat(12, ""));
    user.0.context.view.controller.camera =
        Camera::look_at(DVec3::new(1536.0, 1536.0, 3000.0), DVec3::new(1536.0, 1536.0, 0.0));
    user.press(Command::Choose(ToolId::Mountain));
    let click = |user: &mut User, path: &[(f64, f64)]| {
        for (i, &(x, y)) in path.iter().enumerate() {
            user.send(PointerInput::Move(
                user.context.view.camera().project(DVec3::new(x, y, 0.0), user.context.view.size).unwrap(),
            ));
            if i == 0 {
                user.send(PointerInput::Press(MouseButton::Left));
            }
        }
        user.send(PointerInput::Release(MouseButton::Left));
    };
    for position in [(1500.0, 1500.0), (2700.0, 1500.0)] {
        click(&mut user, &[position]);
    }
    let far = user.context.draft.points[1];
    assert!(!user.context.map.committed().region.area().contains(far));
    assert!(user.context.projector().control_point(far).is_some());
    click(&mut user, &[(2700.0, 1500.0), (2700.0, 1700.0), (2600.0, 2000.0)]);
    assert_eq!(user.context.draft.points.len(), 2);
    assert!(user.context.draft.points[1].distance((2600.0, 2000.0).into()) < 2.0);
}
