use glam::IVec2;

use super::*;
use crate::render::drawables::terrain::GpuTerrain;
use crate::render::drawables::terrain::lod::TerrainLod;
use crate::render::drawables::terrain::patch_data::PatchGeometry;
use crate::render::profile::RenderProfile;
use crate::script::Template;
use crate::testing::{edited, flat, grid, map};
use crate::world::{Grid, PatchCoord, SampleStep, TileCoord};

const CLIFFS: &str = "
    Stroke(brush: Flatten(1000), path: [(300, 700), (700, 760)], radius: 120, hardness: 0.93, strength: 1, seconds: 4),
    Stroke(brush: Noise, path: [(512, 512)], radius: 500, size: 24, strength: 1),";

#[test]
fn no_cracks_open_over_a_thousand_metre_cliff() {
    let mut studio = studio();
    let document = flat(4, CLIFFS);
    let resident = resident_around(&document, DVec2::splat(512.0));
    for (quality, step) in [Quality::Full, Quality::Draft]
        .into_iter()
        .flat_map(|quality| (0..10).map(move |step| (quality, f64::from(step))))
    {
        studio.renderer.quality = quality;
        let eye = [490.0 + 4.7 * step, 250.0 + 31.0 * step, 60.0 + 37.0 * step];
        let camera = looking(eye, [eye[0], eye[1] + 110.0, eye[2] - 90.0]);
        let (_, mask) = studio
            .draw(&Scene { shading: Shading::Mask, ..Scene::new(&resident, &document.contents, camera) });
        assert!(mask.pixels().all(|pixel| pixel.0 == WHITE), "{quality:?} from {eye:?}");
    }
}

#[test]
fn a_patch_changes_its_level_without_popping() {
    const EYE_HEIGHT: f64 = 1.0;
    // Spikes, all in the patch whose south edge is at 672 m.
    let spikes = "Stroke(brush: Noise, path: [(528, 688)], radius: 15, size: 5, strength: 1, seconds: 30)";
    let mut studio = studio();
    let document = flat(4, spikes);
    studio.renderer.quality = Quality::Draft;
    let resident = resident_around(&document, DVec2::splat(512.0));
    let mut terrain = GpuTerrain::new(&studio.gpu, SampleStep::Metre);
    terrain.update(&studio.gpu, &resident, &[]);
    let spiky = terrain.patches.iter().find(|patch| patch.coord == PatchCoord::new(16, 21)).unwrap();
    let camera = |y: f64| looking([528.0, y, EYE_HEIGHT], [528.0, 688.0, EYE_HEIGHT]);
    let level_from = |y: f64| {
        TerrainLod::new(
            &camera(y),
            SIZE.y,
            &terrain.patches,
            resident.region,
            SampleStep::Metre,
            &RenderProfile::DRAFT,
        )
        .level_of(spiky)
    };
    for level in 1..=3 {
        let switches_at = (0..24).fold([0.0, 672.0], |[far, near], _| match f64::midpoint(far, near) {
            middle if level_from(middle) >= level => [middle, near],
            middle => [far, middle],
        })[0];
        let [(before, coarse), (after, fine)] = [-0.002, 0.002].map(|offset| {
            studio.draw(&Scene {
                shading: Shading::Mask,
                ..Scene::new(&resident, &document.contents, camera(switches_at + offset))
            })
        });
        assert!(after.triangles > before.triangles, "level {level} ends at {switches_at}");
        assert!(coarse.pixels().zip(fine.pixels()).filter(|(a, b)| a != b).count() <= 2, "at level {level}");
    }
}

#[test]
fn smooth_terrain_takes_fewer_triangles_and_every_quality_stays_close_to_brute_force() {
    let mut studio = studio();
    let camera = looking([512.0, 200.0, 60.0], [512.0, 512.0, 0.0]);
    let rough = "Stroke(brush: Noise, path: [(512, 512)], radius: 512, hardness: 1, size: 8, strength: 1, seconds: 4)";
    let [smooth, rough] = ["", rough].map(|script| {
        let document = flat(4, script);
        studio
            .draw(&Scene::new(&resident_around(&document, DVec2::splat(512.0)), &document.contents, camera))
            .0
            .triangles
    });
    assert!(3 * smooth < rough, "{smooth} against {rough}");

    let hills = map(Template::Hills, grid(4));
    let frames = [Quality::Full, Quality::Fast].map(|quality| {
        studio.renderer.quality = quality;
        studio.render(&hills, camera, Shading::Shaded, 0.0)
    });
    studio.renderer.quality = Quality::Full;
    studio.renderer.brute_force = true;
    let truth = studio.render(&hills, camera, Shading::Shaded, 0.0);
    let differences = frames.map(|frame| difference(&frame, &truth));
    assert!(differences.iter().all(|&difference| difference < 2.0), "{differences:?}");
}

#[test]
fn normals_on_a_tile_corner_equal_those_inside_a_tile() {
    let normals = |centre: i32| {
        let document = flat(2, &format!("Stroke(brush: Raise, path: [({centre}, {centre})], radius: 30)"));
        let corner = PatchCoord::new(centre / 32, centre / 32);
        corner
            .offset(-1, -1)
            .range_to(corner)
            .map(|patch| PatchGeometry::of(patch, document.ground()).unwrap().normals)
            .collect::<Vec<_>>()
    };
    assert!(normals(256) == normals(96));
}

#[test]
fn terrain_looks_the_same_at_the_active_regions_edge_and_after_the_region_has_moved() {
    let mut studio = studio();
    let document =
        map(Template::Hills, Grid::new(TileCoord::new(-3, -2), IVec2::new(6, 2), SampleStep::Metre).unwrap());
    let mut slopes = |region_centre: f64| {
        let resident = resident_around(&document, DVec2::new(region_centre, 0.0));
        studio
            .draw(&Scene {
                shading: Shading::Slope,
                ..Scene::new(&resident, &document.contents, above(-224.0, -256.0, 0.25))
            })
            .1
    };
    let inside = slopes(-256.0);
    let at_edge = slopes(256.0);
    let inside_again = slopes(0.0);
    assert!(detail(&inside, 9, 9) > 1.0);
    assert!(difference(&inside, &at_edge) < 0.05);
    assert!(difference(&inside, &inside_again) < 0.05);
}

#[test]
fn the_cheap_variants_draw_what_the_heaviest_does() {
    let dabs =
        ["dirt", "sand", "gravel", "snow", "ash", "basalt", "rock"].iter().zip(0..).map(|(name, i)| {
            format!(
                r#"Stroke(brush: Paint("{name}"), path: [({}, {})], radius: 9, strength: 0.6),"#,
                100 + 9 * i,
                118 + 11 * (i % 3)
            )
        });
    let mut studio = studio();
    let document = flat(
        1,
        &(dabs.collect::<String>() + "Stroke(brush: Raise, path: [(150, 150)], radius: 12, strength: 1)"),
    );
    let camera = looking([128.0, 95.0, 50.0], [128.0, 128.0, 0.0]);
    let chosen = studio.render(&document, camera, Shading::Shaded, 0.0);
    let mut variants: Vec<_> = studio
        .render(&document, above(128.0, 128.0, 0.5), Shading::Variant, 0.0)
        .pixels()
        .map(|pixel| pixel.0)
        .collect();
    variants.sort();
    assert!(
        variants.chunk_by(|a, b| a == b).filter(|same| same.len() > 1500).count() >= 3,
        "the view holds several variants"
    );
    studio.renderer.brute_force = true;
    assert!(difference(&chosen, &studio.render(&document, camera, Shading::Shaded, 0.0)) < SAME);
}

#[test]
fn a_material_draws_evenly_whatever_its_slot() {
    let rock = r#"Stroke(brush: Paint("rock"), path: [(128, 128)], radius: 200, hardness: 1, strength: 1),"#;
    let spots = ["dirt", "sand", "snow", "ash"]
        .iter()
        .zip([(100, 100), (155, 100), (100, 155), (155, 155)])
        .map(|(name, at)| format!(r#"Stroke(brush: Paint("{name}"), path: [{at:?}], radius: 2),"#));
    let mut studio = studio();
    let [plain, crowded] = [String::new(), spots.collect()].map(|more| {
        studio.render(&flat(1, &(rock.to_owned() + &more)), above(128.0, 128.0, 0.05), Shading::Shaded, 0.0)
    });
    assert!(difference(&plain, &crowded) < 0.05);
}

#[test]
fn a_cliff_is_not_stretched() {
    let cliff = r#"Stroke(brush: Flatten(60), path: [(128, 200)], radius: 100, hardness: 0.97, strength: 1),
        Stroke(brush: Paint("gravel"), path: [(128, 100)], radius: 60, strength: 1)"#;
    let wall = studio().render(
        &flat(1, cliff),
        looking([128.0, 92.0, 30.0], [128.0, 101.0, 30.0]),
        Shading::Shaded,
        0.0,
    );
    assert!(detail(&wall, 0, 3) > 0.7 * detail(&wall, 3, 0));
    assert!(detail(&wall, 0, 3) > 2.0);
}

#[test]
fn a_tower_casts_its_shadow_away_from_the_sun() {
    let mut studio = studio();
    let tower =
        flat(1, "Stroke(brush: Flatten(30), path: [(128, 128)], radius: 12, hardness: 0.8, strength: 1)");
    let mut brightness =
        |x, y| mean_colour(&studio.render(&tower, above(x, y, 0.03), Shading::Shaded, 0.0)).y;
    assert!(brightness(166.0, 140.0) < 0.7 * brightness(90.0, 116.0));
}

#[test]
fn the_far_corner_draws_as_well_as_the_near_one() {
    let mut studio = studio();
    let document = flat(256, "");
    let [near, far] = [512.0, 65_024.0].map(|at| {
        studio.render(&document, looking([at, at - 2.0, 2.0], [at, at, 0.0]), Shading::Shaded, 0.0)
    });
    assert!(detail(&near, 1, 1) > 2.0);
    assert!(difference(&near, &far) < SAME);
}

#[test]
fn a_dab_uploads_only_its_own_neighbourhood_and_shows_at_once() {
    let mut studio = studio();
    let mut uploads = Vec::new();
    for side in [1, 40] {
        let mut document = flat(side, "");
        let mut draw = |document: &Document| {
            let resident = resident_around(document, DVec2::ZERO);
            studio.draw(&Scene {
                shading: Shading::Slope,
                ..Scene::new(&resident, &document.contents, above(80.0, 80.0, 0.2))
            })
        };
        let (_, before) = draw(&document);
        assert_eq!(draw(&document).0.uploaded_bytes, 0);
        document = edited(document, "Stroke(brush: Raise, path: [(80, 80)], radius: 8)");
        let (stats, after) = draw(&document);
        assert!(difference(&before, &after) > 1.0);
        uploads.push(stats.uploaded_bytes);
    }
    assert_eq!(uploads, [9 * 32 * 32 * 8; 2], "nine patches of heights and normals");
}

#[test]
fn terrain_outside_the_frustum_is_not_drawn() {
    let mut studio = studio();
    let document = flat(4, "");
    let resident = resident_around(&document, DVec2::ZERO);
    let mut triangles = |y: f64| {
        studio
            .draw(&Scene {
                shading: Shading::Lod,
                ..Scene::new(&resident, &document.contents, looking([512.0, -40.0, 9.0], [512.0, y, 9.0]))
            })
            .0
            .triangles
    };
    assert_eq!(triangles(-99.0), 0);
    assert!((10_000..500_000).contains(&triangles(99.0)));
}

#[test]
fn a_draft_refines_into_the_full_quality_frame() {
    let mut studio = studio();
    let document =
        edited(map(Template::Hills, grid(1)), "Lava(kind: Puddle, centre: (128, 128), radius: 40)");
    let resident = resident_around(&document, DVec2::ZERO);
    let scene = Scene::new(&resident, &document.contents, Camera::overview(document.ground()));
    let mut draft = Renderer::new(&studio.gpu, Quality::Draft);
    let mut is_full_quality = |scene: &Scene| draft.draw(scene, &studio.offscreen.target()).is_full_quality;
    assert!((0..30).all(|_| !is_full_quality(&Scene { is_interacting: true, ..scene })));
    assert!((0..30).any(|_| is_full_quality(&scene)));
    let refined = studio.offscreen.read_pixels().unwrap();
    assert!(difference(&refined, &studio.draw(&scene).1) < 0.05);
}
