//! The underside, and holes.

use super::*;
use crate::script::Template;
use crate::testing::{edited, flat, grid, map};

const BLACK: [u8; 3] = [0; 3];
const GREY: [u8; 3] = [128; 3];
const ISLAND: &str = "Island(outline: [(440, 450), (590, 440), (570, 580), (450, 570)], depth: 60, seed: 1)";

fn sky(script: &str) -> Document {
    edited(map(Template::Sky, grid(4)), script)
}

fn count(frame: &RgbImage, colour: [u8; 3]) -> usize {
    frame.pixels().filter(|pixel| pixel.0 == colour).count()
}

/// Counts the empty pixels with land on all four sides, and the land pixels with none on any side.
fn pinholes_and_specks(mask: &RgbImage) -> usize {
    let is_land = |x: u32, y: u32| mask.get_pixel(x, y).0 != BLACK;
    let inner = (1..SIZE.y - 1).flat_map(|y| (1..SIZE.x - 1).map(move |x| (x, y)));
    let is_alone = |&(x, y): &(u32, u32)| {
        [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)].iter().all(|&(u, v)| is_land(u, v) != is_land(x, y))
    };
    inner.filter(is_alone).count()
}

#[test]
fn an_island_is_sealed_and_alone_at_every_distance() {
    let mut studio = studio();
    let document = sky(ISLAND);
    let resident = resident_around(&document, DVec2::splat(512.0));
    for (quality, step) in [Quality::Full, Quality::Draft]
        .into_iter()
        .flat_map(|quality| (0..14).map(move |step| (quality, step)))
    {
        studio.renderer.quality = quality;
        let distance = 130.0 * 1.16_f64.powi(step);
        let camera = looking([500.0, 512.0 - distance, 0.25 * distance], [512.0, 512.0, -15.0]);
        let (_, mask) = studio
            .draw(&Scene { shading: Shading::Mask, ..Scene::new(&resident, &document.contents, camera) });
        assert!(count(&mask, WHITE) > 20, "both sheets show from {distance} m");
        assert!(count(&mask, GREY) > 20, "both sheets show from {distance} m");
        let middle = SIZE.x / 2;
        let half_width = (50.0 * Camera::focal_length(SIZE.y as f32) / distance) as u32;
        // Where the rim faces the eye, the ground must run into the underside with nothing between.
        let is_split = |&x: &u32| {
            let column: Vec<[u8; 3]> = (0..SIZE.y).map(|y| mask.get_pixel(x, y).0).collect();
            column
                .chunk_by(|a, b| a == b)
                .map(|run| run[0])
                .collect::<Vec<_>>()
                .windows(3)
                .any(|runs| runs == [WHITE, BLACK, GREY])
        };
        assert_eq!(
            (middle - half_width..middle + half_width).filter(is_split).count(),
            0,
            "{quality:?} from {distance} m"
        );
        assert!(pinholes_and_specks(&mask) <= 1, "{quality:?} from {distance} m");
    }
}

#[test]
fn the_underside_is_painted_and_lit_and_the_island_casts_a_shadow() {
    let mut studio = studio();
    let snow = r#"Stroke(brush: Paint("snow"), sheet: Underside, everywhere: true, radius: 9, strength: 1)"#;
    let plain = sky(ISLAND);
    let snowy = sky(&format!("{ISLAND}, {snow}"));
    let mut seen =
        |document: &Document, camera| mean_colour(&studio.render(document, camera, Shading::Shaded, 0.0));
    let from_below = looking([512.0, 500.0, -110.0], [512.0, 512.0, 0.0]);
    let from_above = above(512.0, 512.0, 0.2);
    assert!(seen(&plain, from_below).y > 30.0);
    assert!(seen(&snowy, from_below).y > seen(&plain, from_below).y + 40.0);
    assert_eq!(seen(&snowy, from_above), seen(&plain, from_above));

    let high = "Island(outline: [(330, 400), (420, 400), (420, 490), (330, 490)], depth: 20, height: 60)";
    assert!(
        seen(&sky(&format!("{ISLAND}, {high}")), above(520.0, 492.0, 0.05)).y
            < 0.75 * seen(&plain, above(520.0, 492.0, 0.05)).y
    );
}

#[test]
fn a_hole_keeps_its_rim_at_any_level_of_detail_and_only_its_patches_discard() {
    let mut studio = studio();
    let document = flat(4, "Stroke(brush: CutHole, path: [(523, 525)], radius: 9)");
    let resident = resident_around(&document, DVec2::splat(512.0));
    for (quality, distance) in [(Quality::Full, 60.0), (Quality::Full, 300.0), (Quality::Draft, 300.0)] {
        studio.renderer.quality = quality;
        let camera = looking([523.0, 525.0, distance], [523.0, 525.0, 0.0]);
        let (_, mask) = studio
            .draw(&Scene { shading: Shading::Mask, ..Scene::new(&resident, &document.contents, camera) });
        let radius = (count(&mask, BLACK) as f64 / std::f64::consts::PI).sqrt() * distance
            / Camera::focal_length(SIZE.y as f32);
        assert!((radius - 9.0).abs() < 0.6, "{radius} m from {distance} m");
    }
    assert_eq!(studio.renderer.cut_and_total_patches(), [1, 1024]);
}

#[test]
fn a_hole_in_an_island_has_dark_walls_and_shows_the_sky_only_straight_through() {
    let mut studio = studio();
    let document = sky(&format!("{ISLAND}, Stroke(brush: CutHole, path: [(512, 512)], radius: 14)"));
    let [straight, slanting] = [0.0, 60.0].map(|offset| {
        let camera = looking([512.0, 512.0 - offset, 60.0], [512.0, 512.0, 5.0]);
        studio.render(&document, camera, Shading::Shaded, 0.0).get_pixel(SIZE.x / 2, SIZE.y / 2)[2]
    });
    assert!(straight > 90, "{straight} {slanting}");
    assert!(slanting < 55, "{straight} {slanting}");
}

#[test]
fn sunlight_falls_through_a_hole() {
    let mut studio = studio();
    let tower = "Stroke(brush: Flatten(30), path: [(128, 128)], radius: 12, hardness: 0.8, strength: 1),";
    let [shaded, lit] = ["", "Stroke(brush: CutHole, path: [(128, 128)], radius: 13)"].map(|hole| {
        mean_colour(&studio.render(
            &flat(1, &format!("{tower} {hole}")),
            above(166.0, 140.0, 0.03),
            Shading::Shaded,
            0.0,
        ))
        .y
    });
    assert!(shaded < 0.7 * lit);
}

#[test]
fn the_guide_shows_only_where_there_is_no_land() {
    let mut studio = studio();
    let document = sky(ISLAND);
    let resident = resident_around(&document, DVec2::splat(512.0));
    let [off_land, on_land] = [200.0, 512.0].map(|x| {
        let scene = Scene::new(&resident, &document.contents, looking([x, 500.0, 50.0], [x, 512.0, 0.0]));
        difference(&studio.draw(&scene).1, &studio.draw(&Scene { show_guide: true, ..scene }).1)
    });
    assert!((0.3..10.0).contains(&off_land), "{off_land} {on_land}");
    assert!(on_land < 0.01, "{off_land} {on_land}");
}
