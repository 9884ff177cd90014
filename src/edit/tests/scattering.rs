use glam::DVec2;
use proptest::prelude::*;

use super::props::refusal;
use crate::store::Document;
use crate::testing::{edited, flat, props, same_map, seeded};
use crate::world::{ModelKey, PlacedProp};

const SQUARE: &str = "outline: [(196, 196), (316, 196), (316, 316), (196, 316)]";

fn of_model(document: &Document, name: &str) -> Vec<PlacedProp> {
    props(document)
        .into_iter()
        .map(|placed| placed.0)
        .filter(|prop| prop.model == ModelKey::of(name))
        .collect()
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn a_mix_keeps_its_spacing_across_tiles_and_from_what_was_there(seed: u64, spacing in 3.0..12.0_f64) {
        let mix = format!(r#"mix: [("tree", 3), ("pine", 1)], spacing: {spacing}, scale: (0.5, 2)"#);
        let script = format!("Scatter({mix}, seed: {seed}, {SQUARE}), Scatter({mix}, seed: 1, radius: 20, path: [(220, 220), (290, 290)])");
        let document = flat(2, &script);
        let all: Vec<PlacedProp> = props(&document).into_iter().map(|placed| placed.0).collect();
        prop_assert!(all.len() as f64 > 0.45 * (120.0 / spacing).powi(2));
        prop_assert!(same_map(&document, &flat(2, &script)));
        for (number, prop) in all.iter().enumerate() {
            prop_assert!((prop.at - 256.0).abs().max_element() <= 60.0);
            prop_assert!((0.5..=2.0).contains(&prop.scale));
            prop_assert!(all[..number].iter().all(|other| other.at.distance(prop.at) > spacing - 1e-5 && other.id != prop.id));
        }
        prop_assert!((0.12..0.4).contains(&(of_model(&document, "pine").len() as f64 / all.len() as f64)));
        prop_assert!(all.iter().any(|prop| prop.turn > 270.0 && prop.scale > 1.25));
        prop_assert!(all.iter().any(|prop| prop.turn < 90.0 && prop.scale < 1.25));
    }
}

#[test]
fn a_scatter_avoids_lava_holes_chasms_roads_and_other_props() {
    let document = flat(
        2,
        &format!(
            r#"
        Lava(kind: Puddle, centre: (220, 220), radius: 12, roughness: 0), Stroke(brush: CutHole, path: [(290, 220)], radius: 10),
        Chasm(outline: [(205, 280), (235, 280), (235, 310), (205, 310)]), Road(path: [(190, 256), (320, 256)], width: 8),
        Prop(model: "inn", at: (290, 290), turn: 90), Prop(model: "boulder", at: (256, 230), scale: 4),
        Scatter(model: "bush", spacing: 1.5, {SQUARE})"#
        ),
    );
    let bushes = of_model(&document, "bush");
    let nearest = |distance: &dyn Fn(DVec2) -> f64| {
        bushes.iter().map(|bush| distance(bush.at)).fold(f64::MAX, f64::min)
    };
    for (name, min, distance) in [
        ("lava", 11.5, nearest(&|at| at.distance((220.0, 220.0).into()))),
        ("hole", 10.0, nearest(&|at| at.distance((290.0, 220.0).into()))),
        ("road", 4.5, nearest(&|at| (at.y - 256.0).abs())),
        ("inn", 2.0, nearest(&|at| ((at - 290.0).abs() - DVec2::new(3.6, 5.8)).max_element())),
        ("boulder", 5.6, nearest(&|at| at.distance((256.0, 230.0).into()))),
    ] {
        assert!((min..min + 2.5).contains(&distance), "{distance} m from the {name}");
    }
    assert!(bushes.iter().all(|bush| document.ground().column(bush.at).unwrap().is_solid()));
}

#[test]
fn a_scatter_respects_brush_masks() {
    let land = r#"Stroke(brush: Flatten(30), path: [(226, 256)], radius: 28, hardness: 0.5, strength: 1, seconds: 9),
        Stroke(brush: Paint("sand"), path: [(290, 256)], radius: 20, hardness: 1, strength: 1)"#;
    let scattered = |limit: &str| {
        props(&flat(2, &format!(r#"{land}, Scatter(model: "bush", spacing: 3, {limit}, {SQUARE})"#)))
    };
    let high = scattered("height: (28, 99), slope: (0, 10)");
    let sandy = scattered(r#"on: "sand""#);
    let blotchy = scattered("patchy: (20, 0.4)");
    assert!(high.len() > 20);
    assert!(high.iter().all(|placed| placed.1.position.z > 28.0));
    assert!(sandy.len() > 50);
    assert!(sandy.iter().all(|placed| placed.0.at.distance((290.0, 256.0).into()) < 21.0));
    assert!((0.2..0.7).contains(&(blotchy.len() as f64 / scattered("seed: 0").len() as f64)));
}

#[test]
fn a_longer_stroke_keeps_all_that_the_shorter_one_showed() {
    let along = |path: &str| {
        of_model(
            &flat(1, &format!(r#"Scatter(model: "tree", spacing: 5, radius: 18, path: [{path}])"#)),
            "tree",
        )
    };
    let (short, long) = (along("(50, 50), (90, 60)"), along("(50, 50), (90, 60), (70, 99), (40, 45)"));
    assert!(short.len() > 30);
    assert!(long.len() > short.len());
    assert!(short.iter().all(|prop| long.contains(prop)));
}

#[test]
fn clearing_removes_the_named_models_or_all() {
    let village = || {
        flat(
            2,
            &format!(r#"Prop(model: "house", at: (256, 256)), Scatter(model: "tree", spacing: 5, {SQUARE})"#),
        )
    };
    let glade =
        edited(village(), r#"ClearProps(models: ["tree"], radius: 25, path: [(240, 256), (270, 256)])"#);
    let distances = of_model(&glade, "tree").into_iter().map(|tree| tree.at.distance(DVec2::splat(256.0)));
    assert!((24.0..30.0).contains(&distances.fold(f64::MAX, f64::min)));
    assert_eq!(of_model(&glade, "house").len(), 1);
    assert!(props(&edited(village(), &format!("ClearProps({SQUARE})"))).is_empty());
}

#[test]
fn a_scatter_past_a_limit_is_refused() {
    let whole = "outline: [(0, 0), (4000, 0), (4000, 4000), (0, 4000)]";
    for (script, cause) in [
        (format!(r#"Scatter(model: "bush", spacing: 0.5, {whole})"#), "squares of `spacing`"),
        (
            r#"Scatter(model: "bush", spacing: 1, outline: [(0, 0), (256, 0), (256, 256), (0, 256)])"#.into(),
            "limit of 20000 props",
        ),
        (format!(r#"Scatter(model: "bush", spacing: 0, {SQUARE})"#), "`spacing`"),
        (format!("Scatter(spacing: 5, {SQUARE})"), "a `model` or a `mix`"),
        (format!(r#"Scatter(mix: [("tree", -1)], spacing: 5, {SQUARE})"#), "`weight`"),
        (r#"Scatter(model: "bush", spacing: 5, path: [(1, 1)])"#.into(), "needs a `radius`"),
    ] {
        assert!(refusal(&flat(2, ""), &script).contains(cause), "{script}");
    }
}
