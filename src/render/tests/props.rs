use glam::DVec3;
use image::{RgbImage, RgbaImage};
use serde_json::json;

use super::{SIZE, above, looking, resident_around, studio};
use crate::assets::props;
use crate::formats::gltf::tests::TestModel;
use crate::render::Scene;
use crate::store::Document;
use crate::testing::{edited, flat, with_model};
use crate::view::{Camera, Shading};

const GREEN: [u8; 3] = [0, 255, 0];

fn prop_pixels(document: &Document, camera: Camera) -> Vec<(u32, u32)> {
    let mask = studio().render(document, camera, Shading::Mask, 0.0);
    mask.enumerate_pixels().filter(|pixel| pixel.2.0 == GREEN).map(|(x, y, _)| (x, y)).collect()
}

fn mean_of(frame: &RgbImage, pixels: &[(u32, u32)]) -> DVec3 {
    pixels.iter().map(|&pixel| DVec3::from(frame[pixel].0.map(f64::from))).sum::<DVec3>()
        / pixels.len() as f64
}

fn colour_of_props(document: &Document, camera: Camera) -> DVec3 {
    let pixels = prop_pixels(document, camera);
    mean_of(&studio().render(document, camera, Shading::Shaded, 0.0), &pixels)
}

fn alone(model: &str) -> Document {
    flat(1, &format!(r#"Prop(model: "{model}", at: (128, 128), offset: 8)"#))
}

/// Directions to the eye: one that matches a view of the impostor, and one far from any.
const ON_A_VIEW: DVec3 = DVec3::new(1.0, -1.0, 0.32);
const BETWEEN_VIEWS: DVec3 = DVec3::new(0.3, -0.9, 0.3);

/// A camera at the distance where the model's bounding sphere is this many pixels across.
fn framing(document: &Document, from: DVec3, pixels: f64) -> Camera {
    let (prop, placement) = crate::testing::props(document).remove(0);
    let model = props::model(prop.model, &document.contents.models);
    let centre = placement.local_to_world(model.centre().as_dvec3());
    let distance = 2.0 * f64::from(model.radius) * Camera::focal_length(SIZE.y as f32) / pixels;
    Camera::look_at(centre + from.normalize() * distance, centre)
}

/// A model's coverage close up predicts what it should cover far off, at each level of detail.
#[test]
fn every_model_keeps_its_size_and_none_that_covers_two_pixels_is_dropped() {
    let mut faults = Vec::new();
    for key in props::keys(&Default::default()) {
        let document = alone(key.as_str());
        let coverage = |pixels: f64| {
            prop_pixels(&document, framing(&document, BETWEEN_VIEWS, pixels)).len() as f64 / (pixels * pixels)
        };
        let fine = coverage(191.0);
        // Close by, perspective swells the near end of a long model.
        let min_ratio = if props::model(key, &Default::default()).is_oblong() { 0.65 } else { 0.72 };
        // A dead tree's twigs are thinner than a pixel.
        if key.as_str() != "dead tree" {
            for pixels in [150.0, 60.0, 22.0] {
                let ratio = coverage(pixels) / fine;
                if !(min_ratio..1.4).contains(&ratio) {
                    faults.push(format!("{key} at {pixels} pixels: {ratio}"));
                }
            }
        }
        // What is thinner than a pixel may fall between the two middle columns, so the camera also turns by half of one.
        let camera = framing(&document, BETWEEN_VIEWS, (2.0 / fine).sqrt());
        let turned = Camera { yaw: camera.yaw + 0.5 / Camera::focal_length(SIZE.y as f32), ..camera };
        if [camera, turned].into_iter().all(|camera| prop_pixels(&document, camera).is_empty()) {
            faults.push(format!("{key} is dropped"));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn an_impostor_has_the_colour_of_its_model() {
    for (model, [near, far]) in [("tree", [100.0, 70.0]), ("pine", [100.0, 70.0]), ("house", [30.0, 24.0])] {
        let document = alone(model);
        let [near, far] =
            [near, far].map(|pixels| colour_of_props(&document, framing(&document, ON_A_VIEW, pixels)));
        assert!(near.abs_diff_eq(far, 16.0), "{model}: {near} and {far}");
    }
}

#[test]
fn props_get_cheaper_with_distance_and_are_culled_out_of_sight() {
    let bare = flat(1, "");
    let wood = flat(1, r#"Scatter(model: "tree", spacing: 6, radius: 9, path: [(128, 128)])"#);
    let cost = |camera: Camera| {
        let [bare, wood] = [&bare, &wood].map(|document| {
            let resident = resident_around(document, camera.eye.truncate());
            studio().draw(&Scene::new(&resident, &document.contents, camera)).0
        });
        (wood.triangles - bare.triangles).checked_div(wood.props)
    };
    let [near, middle, far] = [12.0, 24.0, 120.0]
        .map(|distance| cost(looking([128.0, 128.0 - distance, 6.0], [128.0, 128.0, 6.0])).unwrap());
    assert!(near > middle, "{near}, {middle}, {far}");
    assert!(middle > 20, "{near}, {middle}, {far}");
    assert_eq!(far, 2, "{near}, {middle}, {far}");
    assert_eq!(cost(looking([128.0, 90.0, 6.0], [128.0, 0.0, 6.0])), None);
}

#[test]
fn props_cast_shadows_and_lie_in_them() {
    let sun = "Daylight(azimuth: 270, elevation: 30),";
    let shoot = |script: &str, camera| {
        studio().render(&flat(1, &format!("{sun} {script}")), camera, Shading::Shaded, 0.0)
    };
    // The casters stand outside the frame.
    for model in ["inn", "tree"] {
        let camera = above(128.0, 128.0, 0.02);
        let [lit, shaded] = [String::new(), format!(r#"Prop(model: "{model}", at: (117, 128))"#)]
            .map(|script| super::mean_colour(&shoot(&script, camera)).y);
        assert!(shaded < 0.75 * lit, "{model}: {shaded} and {lit}");
    }
    let boulder = r#"Prop(model: "boulder", at: (128, 128)),"#;
    let camera = looking([124.5, 124.0, 3.0], [128.0, 128.0, 0.5]);
    let pixels = prop_pixels(&flat(1, boulder), camera);
    let lit = mean_of(&shoot(boulder, camera), &pixels).x;
    for blocker in [
        r#"Prop(model: "inn", at: (117, 128))"#,
        "Stroke(brush: Flatten(40), path: [(105, 128)], radius: 14, hardness: 0.9, strength: 1)",
    ] {
        assert!(mean_of(&shoot(&format!("{boulder} {blocker}"), camera), &pixels).x < 0.7 * lit, "{blocker}");
    }
}

#[test]
fn an_imported_model_shows_its_texture_and_its_cut_outs() {
    let half_blue = RgbaImage::from_fn(8, 8, |x, _| [20, 40, 230, if x < 4 { 255 } else { 0 }].into());
    let camera = looking([128.0, 124.0, 1.0], [128.0, 128.0, 1.0]);
    let [whole, cut] = ["OPAQUE", "MASK"].map(|mode| {
        let mut sample = TestModel::square().textured(&half_blue);
        sample.json["materials"][0]["alphaMode"] = json!(mode);
        edited(with_model(flat(1, ""), "sign", sample.glb()), r#"Prop(model: "sign", at: (128, 128))"#)
    });
    let all = prop_pixels(&whole, camera);
    let left = prop_pixels(&cut, camera);
    assert!(all.len() > 9000);
    assert!((2 * left.len()).abs_diff(all.len()) < all.len() / 10);
    assert!(left.iter().filter(|(x, _)| *x > SIZE.x / 2).count() < 150);
    let colour = colour_of_props(&cut, camera);
    assert!(colour.z > 2.0 * colour.x, "{colour}");
    assert!(colour.z > 100.0, "{colour}");
}

#[test]
fn a_missing_model_shows_as_a_marker() {
    let mut document = edited(
        with_model(flat(1, ""), "sign", TestModel::square().glb()),
        r#"Prop(model: "sign", at: (128, 128))"#,
    );
    for file in std::sync::Arc::make_mut(&mut document.contents.models).files_mut() {
        file.bytes = None;
    }
    let colour = colour_of_props(&document, looking([128.0, 122.0, 2.0], [128.0, 128.0, 2.0]));
    assert!(colour.x > colour.y + 60.0, "{colour}");
    assert!(colour.z > colour.y + 40.0, "{colour}");
}

#[test]
fn a_cave_in_a_mesa_shows_no_void_from_inside() {
    let mesa =
        "Mountain(outline: [(50, 60), (206, 60), (206, 210), (50, 210)], height: 45, style: Mesa, seed: 1)";
    let document = flat(1, &format!(r#"{mesa}, Prop(model: "cave", at: (128, 72), fit_ground: true)"#));
    let floor = crate::testing::height(&document, 128, 71);
    for y in [73.0, 74.0, 75.0] {
        let camera = looking([128.0, y, floor + 1.6], [128.0, 90.0, floor + 1.0]);
        let frame = studio().render(&document, camera, Shading::Shaded, 0.0);
        let black = frame.pixels().filter(|pixel| pixel.0.iter().all(|&value| value < 8)).count();
        assert!(black < 100, "{black} pixels from {y}");
    }
}

#[test]
fn a_moving_camera_reuses_the_instance_buffers() {
    let document = crate::testing::flat(1, r#"Prop(model: "tree", at: (128, 128))"#);
    let mut studio = studio();
    let mut buffers_after_frame = |frame: u32| {
        let camera = looking([100.0 + f64::from(frame) * 0.01, 100.0, 20.0], [128.0, 128.0, 0.0]);
        studio.render(&document, camera, Shading::Shaded, 0.0);
        studio.renderer.context.buffers.len()
    };
    let first = buffers_after_frame(0);
    assert!(first > 0);
    for frame in 1..4 {
        assert!(buffers_after_frame(frame) <= first);
    }
}
