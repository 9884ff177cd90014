use super::*;
use crate::bake::{BakeSettings, BakedTerrain};
use crate::progress::Progress;
use crate::script::Template;
use crate::store::MapSource;
use crate::testing::{edited, grid, map};

#[test]
fn baked_terrain_looks_like_live_terrain_with_fewer_triangles() {
    let script = r#"Mountain(outline: [(30, 280), (240, 270), (230, 490), (40, 480)], height: 70, seed: 1),
        Island(outline: [(290, 300), (400, 290), (410, 400), (280, 410)], height: 60, depth: 30, seed: 2),
        Stroke(brush: CutHole, path: [(256, 200)], radius: 14), Lava(kind: Puddle, centre: (330, 190), radius: 25)"#;
    let document = edited(map(Template::Hills, grid(2)), script);
    let resident = resident_around(&document, DVec2::ZERO);
    let settings = BakeSettings::defaults_for(&document.contents);
    let baked = BakedTerrain::default()
        .rebaked(&resident.region.tiles(), MapSource::of(&document), &settings, &Progress::default())
        .unwrap();
    let mut studio = studio();
    for (camera, shading, tolerance) in [
        (looking([256.0, 60.0, 110.0], [256.0, 300.0, 10.0]), Shading::Shaded, 6.0),
        (above(280.0, 218.0, 0.5), Shading::Mask, SAME),
    ] {
        let live = Scene { shading, ..Scene::new(&resident, &document.contents, camera) };
        let [(stats_when_hidden, frame_when_hidden), (stats, frame)] = [true, false]
            .map(|baked_stats_only| studio.draw(&Scene { baked: Some(&baked), baked_stats_only, ..live }));
        let (_, expected) = studio.draw(&live);
        assert_eq!(difference(&frame_when_hidden, &expected), 0.0);
        assert!(stats_when_hidden.live_and_baked == stats.live_and_baked);
        assert!(difference(&frame, &expected) < tolerance, "{shading:?}: {}", difference(&frame, &expected));
        if shading == Shading::Shaded {
            let [live, baked] = stats.live_and_baked.unwrap();
            assert!(baked.triangles * 2 < live.triangles, "{live:?}, {baked:?}");
            assert!(stats.triangles < stats_when_hidden.triangles, "{live:?}, {baked:?}");
            assert!(baked.draw_calls <= 40, "{live:?}, {baked:?}");
        }
    }
}
