//! Material parameters, daylight and overlays.

use std::sync::Arc;

use super::*;
use crate::edit::{Edit, ImportMaterial};
use crate::formats::images::{self, ImageUsage};
use crate::progress::Progress;
use crate::script;
use crate::testing::{edited, flat};
use crate::view::{OverlayParams, OverlayTexture};
use crate::world::{Attachment, NormalMapConvention, Sheet};

fn image(usage: ImageUsage, pixel: impl Fn(u32, u32) -> [u8; 3]) -> Attachment {
    Attachment::image(
        images::normalised(RgbImage::from_fn(64, 64, |x, y| pixel(x, y).into()).into(), usage).unwrap(),
    )
}

fn covered(
    colour: Attachment,
    normal: Option<Attachment>,
    normals: NormalMapConvention,
    then: &str,
) -> Document {
    let mut document = flat(1, "");
    let import = ImportMaterial { name: "new".into(), colour, normal, height: None, normals: Some(normals) };
    script::run(&[Edit::ImportMaterial(import)], &mut document, &Progress::default()).unwrap();
    edited(
        document,
        &format!(r#"Stroke(brush: Paint("new"), everywhere: true, radius: 9, strength: 1), {then}"#),
    )
}

#[test]
fn an_imported_material_has_its_colour_scale_and_tint() {
    let mut studio = studio();
    let stripes = image(ImageUsage::Colour, |x, _| if x < 32 { [200, 200, 200] } else { [60, 60, 60] });
    let [plain, small, tinted] = [
        "",
        r#"SetMaterial(material: "new", scale: 1)"#,
        r##"SetMaterial(material: "new", tint: "#2040ff")"##,
    ]
    .map(|then| {
        studio.render(
            &covered(stripes.clone(), None, NormalMapConvention::OpenGl, then),
            above(128.0, 128.0, 0.03),
            Shading::Shaded,
            0.0,
        )
    });
    assert!(detail(&small, 3, 0) > 1.5 * detail(&plain, 3, 0));
    assert!(mean_colour(&tinted).z > 2.0 * mean_colour(&tinted).x);
    assert!(mean_colour(&plain).z < 1.3 * mean_colour(&plain).x);
}

#[test]
fn both_normal_conventions_lean_the_same_way() {
    let mut studio = studio();
    let mut lit_from_north = |green: u8, normals| {
        let normal = image(ImageUsage::Normal, |_, _| [128, green, 235]);
        let document = covered(
            image(ImageUsage::Colour, |_, _| [128; 3]),
            Some(normal),
            normals,
            "Daylight(azimuth: 0, elevation: 25)",
        );
        mean_colour(&studio.render(&document, above(128.0, 128.0, 0.03), Shading::Shaded, 0.0)).y
    };
    let towards_sun = lit_from_north(190, NormalMapConvention::OpenGl);
    assert!((towards_sun - lit_from_north(65, NormalMapConvention::DirectX)).abs() < 1.0);
    assert!(towards_sun > lit_from_north(190, NormalMapConvention::DirectX) + 20.0);
}

#[test]
fn the_sixty_fourth_material_and_the_eighth_of_a_patch_are_drawn() {
    let mut document = flat(1, "MaterialLimit(8)");
    let import = |number: u8| {
        let colour =
            image(ImageUsage::Colour, |_, _| if number == 64 { [20, 20, 230] } else { [150, number, 0] });
        Edit::ImportMaterial(ImportMaterial {
            name: format!("m{number}"),
            colour,
            normal: None,
            height: None,
            normals: None,
        })
    };
    script::run(&Vec::from_iter((9..=64).map(import)), &mut document, &Progress::default()).unwrap();
    let dab = |number: i32| {
        format!(
            r#"Stroke(brush: Paint("m{number}"), path: [({}, 48)], radius: 2.5, hardness: 1, strength: 1),"#,
            36 + 4 * (number - 58)
        )
    };
    let document = edited(document, &(58..=64).map(dab).collect::<String>());
    let [red, blue] = [48.0, 60.0]
        .map(|x| mean_colour(&studio().render(&document, above(x, 48.0, 0.004), Shading::Shaded, 0.0)));
    assert!(red.x > 2.0 * red.z, "{red} {blue}");
    assert!(blue.z > 2.0 * blue.x, "{red} {blue}");
}

#[test]
fn haze_fades_far_terrain_and_the_sun_moves_the_shadows() {
    let mut studio = studio();
    let tower = "Stroke(brush: Flatten(30), path: [(128, 128)], radius: 12, hardness: 0.8, strength: 1),";
    let mut seen = |light: &str, camera| {
        mean_colour(&studio.render(
            &flat(4, &format!("{tower} Daylight({light})")),
            camera,
            Shading::Shaded,
            0.0,
        ))
    };
    let north_of_it = above(128.0, 165.0, 0.03);
    let far = looking([512.0, 100.0, 500.0], [512.0, 512.0, 0.0]);
    assert!(seen("azimuth: 180", north_of_it).y < 0.7 * seen("azimuth: 0", north_of_it).y);
    assert!(seen("haze: 10", far).z > seen("haze: 0", far).z + 30.0);
}

#[test]
fn each_overlay_marks_what_it_is_about() {
    let mut studio = studio();
    let document = flat(1, "Stroke(brush: Raise, path: [(80, 80)], radius: 30, strength: 1)");
    let resident = resident_around(&document, DVec2::ZERO);
    let mut change = |overlays: OverlayParams, at: f64| {
        let scene = Scene::new(&resident, &document.contents, above(at, at, 0.1));
        let plain = studio.draw(&scene).1;
        let overlaid = studio.draw(&Scene { overlays: Some(&overlays), ..scene }).1;
        mean_colour(&overlaid) - mean_colour(&plain)
    };
    let contours = OverlayParams { contours: true, ..OverlayParams::default() };
    let slope = OverlayParams { slope: true, ..OverlayParams::default() };
    let grid = OverlayParams { grid: true, ..OverlayParams::default() };
    assert!(change(contours.clone(), 92.0).x > 2.0);
    assert!(change(contours, 208.0).length() < 0.01);
    assert!(change(slope.clone(), 208.0).y > 10.0);
    assert!(change(slope, 92.0).x > 10.0);
    assert!(change(grid.clone(), 192.0).z > 0.3);
    assert!(change(grid, 208.0).length() < 0.01);
    let full = OverlayParams {
        texture: Some(Arc::new(OverlayTexture::from_free_material_slots(1, Sheet::Ground, &resident))),
        ..OverlayParams::default()
    };
    assert!(change(full, 208.0).x > 40.0);
}
