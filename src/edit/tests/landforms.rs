use glam::DVec2;
use proptest::prelude::*;

use super::{previewed, refusal, samples_between, weight};
use crate::edit::{Chasm, Edit, Island, Mountain, MountainStyle, Polygon};
use crate::progress::Progress;
use crate::script::Template;
use crate::store::{Document, text};
use crate::testing::{edited, edits, flat, grid, height, map, same_map, seeded};
use crate::world::TerrainColumn;

const BAY: &str =
    "[(30, 30), (226, 30), (226, 226), (150, 226), (150, 110), (100, 110), (100, 226), (30, 226)]";
const SQUARE: &str = "[(78, 78), (178, 78), (178, 178), (78, 178)]";

fn column(document: &Document, x: i32, y: i32) -> TerrainColumn {
    document.ground().column(DVec2::new(x.into(), y.into())).unwrap()
}

#[test]
fn a_mountain_of_any_style_keeps_inside_a_concave_outline_and_reaches_its_height() {
    let before = map(Template::Hills, grid(1));
    let polygon = Polygon::new(&text::from_ron::<Vec<DVec2>>(BAY).unwrap()).unwrap();
    for style in ["Alpine", "Downs", "Mesa", "Volcano"] {
        let after = edited(
            map(Template::Hills, grid(1)),
            &format!("Mountain(outline: {BAY}, height: 40, style: {style})"),
        );
        let mut peak = 0.0_f64;
        for (x, y) in samples_between((0, 0), (256, 256)) {
            let rise = height(&after, x, y) - height(&before, x, y);
            let inside = polygon.signed_distance(DVec2::new(x.into(), y.into()));
            assert!(rise >= 0.0, "{style} at {x},{y}");
            assert!(inside > 0.0 || rise == 0.0, "{style} at {x},{y}");
            assert!(inside > 1.0 || rise < 0.3, "{style} at {x},{y}");
            peak = peak.max(rise);
        }
        assert!((34.0..44.0).contains(&peak), "{style} peaks at {peak}");
    }
}

#[test]
fn a_volcano_has_a_crater_and_a_mesa_a_flat_top() {
    let [volcano, mesa] = ["Volcano", "Mesa"].map(|style| {
        flat(
            1,
            &format!(
                "Mountain(outline: [(8, 8), (248, 8), (248, 248), (8, 248)], height: 60, style: {style})"
            ),
        )
    });
    for (east, north) in [(1, 0), (-1, 0), (0, 1), (0, -1)] {
        let rim =
            (0..40).map(|out| height(&volcano, 128 + east * out, 128 + north * out)).fold(0.0, f64::max);
        assert!(rim > height(&volcano, 128, 128) + 8.0);
        assert!((height(&mesa, 128 + east * 25, 128 + north * 25) - height(&mesa, 128, 128)).abs() < 4.0);
    }
}

#[test]
fn a_mountain_is_painted_by_the_maps_rules() {
    let rules = r#"Rules([(material: "sand"), (material: "snow", height: (30, 900))]),"#;
    let document = flat(1, &format!("{rules} Mountain(outline: {SQUARE}, height: 50)"));
    let mut checked = [0; 2];
    for (x, y) in samples_between((78, 78), (178, 178)) {
        let band = [(5.0..12.0, "sand"), (44.0..60.0, "snow")].into_iter().zip(&mut checked);
        for ((_, material), count) in
            band.filter(|((heights, _), _)| heights.contains(&height(&document, x, y)))
        {
            *count += i32::from(weight(&document, material, x, y) > 127) * 2 - 1;
        }
    }
    assert!(checked[0] > 500, "{checked:?}");
    assert!(checked[1] > 10, "{checked:?}");
    assert_eq!(weight(&document, "grass", 70, 70), 255, "{checked:?}");
}

#[test]
fn an_island_floats_in_the_sky_and_in_a_chasm_of_its_own_on_the_ground() {
    for template in [Template::Sky, Template::Flat] {
        let document = edited(map(template, grid(1)), &format!("Island(outline: {SQUARE}, depth: 40)"));
        let thickness = |x, y| {
            let at = column(&document, x, y);
            at.top - at.bottom.unwrap()
        };
        assert!((25.0..55.0).contains(&thickness(128, 128)));
        assert!(thickness(88, 128) < thickness(128, 128) / 1.5);
        assert!(
            [(64, 128), (192, 128), (128, 64), (128, 192)]
                .iter()
                .all(|&(x, y)| !column(&document, x, y).is_land)
        );
        assert_eq!(column(&document, 2, 2).is_land, template == Template::Flat);
        let bumps = (100..156).filter(|&x| {
            (thickness(x - 1, 120) - thickness(x, 120)) * (thickness(x, 120) - thickness(x + 1, 120)) < 0.0
        });
        assert!(bumps.count() > 3, "its underside is craggy");
    }
}

#[test]
fn a_chasms_rim_overhangs_and_sculpting_in_the_sky_creates_land() {
    let chasm = flat(1, &format!("Chasm(outline: {SQUARE})"));
    let rim = (0..128).rfind(|&x| column(&chasm, x, 128).is_land).unwrap();
    let [near, far] = [2, 20].map(|back| column(&chasm, rim - back, 128).bottom.unwrap());
    assert!((72..84).contains(&rim));
    assert!(near > -40.0);
    assert!(far < near - 20.0);
    assert!(column(&chasm, 5, 5).bottom.is_none());

    for brush in ["Raise", "Lower, sheet: Underside"] {
        let sky = edited(
            map(Template::Sky, grid(1)),
            &format!("Stroke(brush: {brush}, path: [(99, 99)], radius: 9)"),
        );
        assert!(column(&sky, 99, 99).is_solid());
        assert!(!column(&sky, 120, 99).is_land);
    }
}

#[test]
fn one_stroke_or_a_mountain_builds_out_from_an_islands_rim() {
    let builders = [
        "Stroke(brush: Raise, path: [(170, 128), (250, 128)], radius: 12, seconds: 3, makes_land: true)",
        "Stroke(brush: Lower, sheet: Underside, path: [(170, 128), (250, 128)], radius: 12, seconds: 3, makes_land: true)",
        "Mountain(outline: [(130, 80), (290, 80), (290, 180), (130, 180)], height: 25, style: Downs)",
    ];
    for (template, builder) in [Template::Sky, Template::Flat]
        .into_iter()
        .flat_map(|template| builders.map(|builder| (template, builder)))
    {
        let document =
            edited(map(template, grid(1)), &format!("Island(outline: {SQUARE}, depth: 40), {builder}"));
        assert!((170..240).all(|x| column(&document, x, 128).is_land), "{template:?} {builder}");
        assert!(!column(&document, 64, 128).is_land, "{template:?} {builder}");
    }
}

#[test]
fn pasted_land_is_rotated_and_brings_its_paint_and_holes() {
    let document = flat(
        1,
        r#"Stroke(brush: Flatten(9), path: [(80, 60)], radius: 6, hardness: 0.8, strength: 1),
        Stroke(brush: Paint("snow"), path: [(80, 60)], radius: 6, hardness: 0.8, strength: 1),
        Stroke(brush: CutHole, path: [(60, 75)], radius: 3),
        CopyLand(outline: [(20, 20), (100, 20), (100, 100), (20, 100)], to: (180, 180), turn: 90)"#,
    );
    assert!((height(&document, 180, 200) - 9.0).abs() < 0.01);
    assert_eq!(height(&document, 200, 180), 0.0);
    assert_eq!(weight(&document, "snow", 180, 200), 255);
    assert!(column(&document, 165, 180).is_hole);
    assert_eq!(height(&document, 80, 60), 9.0);
}

#[test]
fn a_bad_outline_is_refused_with_its_reason() {
    let document = flat(1, "");
    let cases = [
        ("[(0, 0), (99, 99)]", "three"),
        ("[(0, 0), (99, 99), (0, 0), (99, 99)]", "no area"),
        ("[(0, 0), (99, 99), (99, 0), (0, 99)]", "crosses itself"),
        ("[(900, 900), (999, 900), (999, 999)]", "off the map"),
        ("[(0, 0), (19000, 0), (0, 99)]", "16384 m"),
        ("[(0, 0), (NaN, 0), (0, 99)]", "outline"),
    ];
    for (outline, reason) in cases {
        for edit in [
            "Mountain(height: 9,",
            "Island(depth: 9,",
            "Chasm(",
            "CopyLand(to: (9, 9),",
            "Stroke(brush: Erode, radius: 4,",
        ] {
            let message = refusal(&document, &format!("{edit} outline: {outline})"));
            assert!(message.contains(reason), "{edit} {outline}: {message}");
        }
    }
}

const EVERY_GENERATOR: &str = r#"
    Mountain(outline: [(20, 20), (230, 40), (140, 120), (200, 230), (30, 200)], height: 70, seed: 3),
    Stroke(brush: Erode, everywhere: true, radius: 8, size: 30, sediment: "sand", seed: 2),
    Stroke(brush: Thermal(25), outline: [(0, 0), (200, 0), (90, 200)], radius: 8),
    Stroke(brush: AutoPaint, everywhere: true, radius: 8),
    River(path: [(90, 120), (160, 150), (250, 140)], width: 8, lava: true),
    Road(path: [(10, 10), (200, 120), (170, 250)], width: 6),
    Island(outline: [(180, 20), (240, 30), (220, 80)], depth: 30, seed: 5),
    CopyLand(outline: [(60, 60), (140, 60), (100, 140)], to: (60, 200), turn: 40)"#;

#[test]
fn every_generator_gives_the_same_map_on_any_number_of_threads() {
    let [one, five] = [1, 5].map(|threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| flat(1, EVERY_GENERATOR))
    });
    assert!(same_map(&one, &five));
    assert!(!same_map(&one, &flat(1, &EVERY_GENERATOR.replace("seed: 3", "seed: 4"))));
}

#[test]
fn every_generator_reports_progress_and_can_be_cancelled() {
    let document = flat(3, "");
    for edit in edits(EVERY_GENERATOR) {
        let progress = Progress::default();
        let cancelled = Progress::default();
        cancelled.cancel();
        assert!(edit.prepare_with_progress(&document, cancelled).is_err(), "{}", edit.label());
        edit.prepare_with_progress(&document, progress.clone()).unwrap();
        let is_one_part = matches!(&edit, Edit::Stroke(stroke) if stroke.outline.is_some());
        assert!(is_one_part || progress.fraction() > 0.5, "{}", edit.label());
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn any_outline_gives_a_message_or_finite_land(
        corners in prop::collection::vec((-3..9_i32, -3..9_i32), 0..6),
        metres in prop::sample::select(vec![0.4, 3.0, 40.0]),
        style in prop::sample::select(vec![MountainStyle::Alpine, MountainStyle::Mesa, MountainStyle::Volcano]),
    ) {
        let outline: Vec<DVec2> = corners.into_iter().map(|(x, y)| DVec2::new(x.into(), y.into()) * metres).collect();
        let document = flat(1, "");
        let edits = [
            Edit::Mountain(Mountain { outline: outline.clone(), height: 50.0, style, seed: 1, ..Mountain::default() }),
            Edit::Island(Island { outline: outline.clone(), depth: 20.0, seed: 1, ..Island::default() }),
            Edit::Chasm(Chasm { outline, seed: 1, ..Chasm::default() }),
        ];
        for transaction in edits.iter().filter_map(|edit| edit.prepare(&document).ok()) {
            let tiles = previewed(&transaction);
            let patches = tiles.values().flat_map(|tile| tile.ground.heights.iter().chain(&tile.underside.heights));
            prop_assert!(patches.flat_map(|patch| patch.iter()).all(|height| height.abs() < 500.0));
        }
    }
}
