use super::*;
use crate::script::Template;
use crate::store::pyramid::Pyramid;
use crate::testing::{edited, grid, map};
use crate::view::{FarMaterials, FarNodeSet};

/// Renders with the active region around `focus`.
fn shoot(document: &Document, camera: Camera, focus: DVec2, has_far_terrain: bool) -> RgbImage {
    let resident = resident_around(document, focus);
    let mut pyramid = Pyramid::new(document.contents.grid(), None);
    pyramid.unsaved = document.tiles.unsaved().into_iter().map(|(coord, tile)| (coord, tile.ours)).collect();
    let far = FarNodeSet::build_visible(
        &camera,
        SIZE.into(),
        resident.region,
        0.0,
        &pyramid,
        &FarMaterials::of(&document.contents, 0.0),
    );
    studio()
        .draw(&Scene {
            far: has_far_terrain.then_some(&far),
            ..Scene::new(&resident, &document.contents, camera)
        })
        .1
}

fn hills(script: &str) -> Document {
    edited(map(Template::Hills, grid(6)), script)
}

#[test]
fn no_sky_shows_through_the_seam() {
    // Rock in shade would be as blue as the sky.
    let rough_grass = r#"Stroke(brush: Noise, path: [(1024, 400), (1024, 600)], radius: 60, size: 9, seconds: 3),
        Stroke(brush: Paint("grass"), path: [(1024, 500)], radius: 200, hardness: 1, strength: 1, seconds: 9)"#;
    let document = hills(rough_grass);
    let focus = DVec2::splat(512.0);
    let sky =
        |frame: &RgbImage| frame.pixels().filter(|pixel| pixel[2] > pixel[1].saturating_add(12)).count();
    // Look at the seam from either side, along it, and from above.
    for eye in [[990.0, 500.0], [1060.0, 510.0], [1024.0, 460.0], [1024.1, 499.0]] {
        let height = crate::testing::height(&document, 1024, 500);
        let camera = looking([eye[0], eye[1], height + 60.0], [1024.0, 500.0, height]);
        let [without, with] =
            [false, true].map(|has_far_terrain| sky(&shoot(&document, camera, focus, has_far_terrain)));
        assert!(without > 5000, "from {eye:?}: {without} and {with}");
        assert_eq!(with, 0, "from {eye:?}: {without} and {with}");
    }
}

#[test]
fn far_terrain_looks_as_it_does_in_the_active_region() {
    let document = hills("");
    let camera = above(1300.0, 1300.0, 1.5);
    let [far, near] = [0.0, 1300.0].map(|focus| shoot(&document, camera, DVec2::splat(focus), true));
    let elsewhere = shoot(&document, above(1300.0, 900.0, 1.5), DVec2::splat(1300.0), true);
    assert!(
        mean_colour(&far).distance(mean_colour(&near)) < 6.0,
        "{} {}",
        mean_colour(&far),
        mean_colour(&near)
    );
    assert!(
        difference(&far, &near) < 0.7 * difference(&elsewhere, &near),
        "{} {}",
        difference(&far, &near),
        difference(&elsewhere, &near)
    );
}

#[test]
fn tint_colours_the_ground_near_and_far_and_the_trees_on_it() {
    let tint = r##"Stroke(brush: Tint("#e02010"), everywhere: true, radius: 9, strength: 1, seconds: 9),"##;
    let wood = r#"Scatter(model: "tree", spacing: 3, path: [(300, 300)], radius: 40),"#;
    let redness = |script: &str, x: f64| {
        let colour = mean_colour(&shoot(&hills(script), above(x, 300.0, 0.1), DVec2::splat(512.0), true));
        colour.x / colour.element_sum()
    };
    let [plain, near, far] = [redness("", 300.0), redness(tint, 300.0), redness(tint, 1300.0)];
    assert!(plain < 0.45 && near > 0.7 && (far - near).abs() < 0.1, "{plain} {near} {far}");
    let [taking, sparing] =
        ["", "FoliageTint(0)"].map(|setting| redness(&[tint, wood, setting].concat(), 300.0));
    assert!(taking > 1.5 * sparing, "{taking} {sparing}");
}
