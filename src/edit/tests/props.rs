use glam::{DVec2, DVec3};
use proptest::prelude::*;

use crate::assets::props::{self, Model, PlacementInfo};
use crate::edit::History;
use crate::formats::gltf::tests::TestModel;
use crate::script::Template;
use crate::store::Document;
use crate::testing::{edited, edits, flat, grid, height, map, props, seeded, with_model};
use crate::view::{PropInstance, Ray};
use crate::world::{Grid, ModelKey, SampleStep};

/// A slope that rises a metre in two, eastwards, through the middle of the first tile.
const SLOPE: &str =
    "Stroke(brush: Flatten(64), path: [(192, 128)], radius: 4, hardness: 1, strength: 1, seconds: 9),
    Stroke(brush: Ramp, path: [(64, 128), (192, 128)], radius: 40, hardness: 1),";

pub(super) fn refusal(document: &Document, script: &str) -> String {
    edits(script)[0].prepare(document).err().expect("a refusal").to_string()
}

#[test]
fn a_prop_follows_the_ground_when_it_is_sculpted_and_when_that_is_undone() {
    let mut document = flat(2, r#"Prop(model: "House", at: (255.5, 256), offset: -0.25)"#);
    let mut history = History::default();
    let raise = edits("Stroke(brush: Flatten(20), path: [(255, 257)], radius: 30, strength: 1, seconds: 9)")
        .remove(0);
    history.commit(raise.clone(), raise.prepare(&document).unwrap(), &mut document).unwrap();
    assert_eq!(props(&document)[0].1.position, DVec3::new(255.5, 256.0, 19.75));
    history.undo(&mut document).unwrap();
    assert_eq!(props(&document)[0].1.position.z, -0.25);
}

#[test]
fn a_prop_stands_upright_leans_or_spans() {
    let up = |script: &str| props(&flat(1, &format!("{SLOPE} {script}")))[0].1.rotation * DVec3::Z;
    let normal = DVec3::new(-0.5, 0.0, 1.0).normalize();
    assert!(up(r#"Prop(model: "tree", at: (128, 128), turn: 70)"#).abs_diff_eq(DVec3::Z, 1e-9));
    assert!(up(r#"Prop(model: "boulder", at: (128, 128), turn: 70)"#).abs_diff_eq(normal, 0.01));
    assert!(up(r#"Prop(model: "bridge", at: (128, 128), turn: 90)"#).abs_diff_eq(normal, 0.01));
    assert!(up(r#"Prop(model: "bridge", at: (128, 128))"#).abs_diff_eq(DVec3::Z, 0.01));
    let over_a_river = flat(
        1,
        r#"River(path: [(9, 99), (200, 99)], width: 5, banks: 2, depth: 3), Prop(model: "bridge", at: (99, 99))"#,
    );
    assert!(height(&over_a_river, 99, 99) < -2.9);
    assert!(props(&over_a_river)[0].1.position.z.abs() < 0.05);
}

#[test]
fn a_house_levels_the_ground_under_itself_and_leaves_it_far_off() {
    let before = flat(1, SLOPE);
    let after = flat(
        1,
        &format!(r#"{SLOPE} Prop(model: "house", at: (128, 128), turn: 33, scale: 1.4, fit_ground: true)"#),
    );
    let (house, transform) = props(&after).remove(0);
    let [min, max] = PlacementInfo::of(house.model, &after.contents.models).footprint;
    for corner in [min, max, min.with_x(max.x), max.with_x(min.x)] {
        let DVec3 { x, y, z } = transform.local_to_world(corner.as_dvec2().extend(0.0));
        assert!((height(&after, x, y) - z).abs() < 1e-3);
        assert!((height(&before, x, y) - z).abs() > 0.2);
    }
    assert_eq!([128, 165].map(|x| height(&after, x, 128)), [128, 165].map(|x| height(&before, x, 128)));
}

#[test]
fn a_building_that_fits_the_ground_clears_its_yard_of_trees_and_rocks_alone() {
    let site = r#"Prop(model: "pine", at: (129, 127)), Prop(model: "boulder", at: (122, 128)), Prop(model: "birch", at: (140, 128)),
        Prop(model: "cottage", at: (134, 128)),"#;
    let remaining = |script: &str| {
        let mut names = Vec::from_iter(
            props(&flat(1, &format!("{site} {script}"))).iter().map(|prop| prop.0.model.to_string()),
        );
        names.sort();
        names.join(" ")
    };
    assert_eq!(remaining(r#"Prop(model: "house", at: (128, 128), fit_ground: true)"#), "birch cottage house");
    assert_eq!(remaining(r#"Prop(model: "house", at: (128, 128))"#), "birch boulder cottage house pine");
    assert_eq!(
        remaining(r#"Prop(model: "tree", at: (128, 128), fit_ground: true)"#),
        "birch boulder cottage pine tree"
    );
}

#[test]
fn a_models_scale_goes_to_its_new_props() {
    let script = r#"Prop(model: "sign", at: (1, 1)), ScaleModel(model: "sign", scale: 4), Prop(model: "sign", at: (9, 1)),
        Prop(model: "sign", at: (20, 1), scale: 2), Scatter(model: "sign", spacing: 20, scale: (1.5, 1.5), radius: 40, path: [(128, 128)])"#;
    let document = edited(with_model(flat(1, ""), "sign", TestModel::square().glb()), script);
    let all = props(&document);
    assert!(all.len() > 6);
    for (prop, _) in all {
        let expected = [(1.0, 1.0), (9.0, 4.0), (20.0, 2.0)].into_iter().find(|(x, _)| *x == prop.at.x);
        assert_eq!(prop.scale, expected.map_or(6.0, |(_, scale)| scale));
    }
    assert!(refusal(&document, r#"ScaleModel(model: "sign", scale: 0)"#).contains("`scale`"));
}

#[test]
fn ids_differ_for_duplicates_survive_a_move_and_are_not_reused() {
    let add = r#"Prop(model: "tree", at: (10, 10))"#;
    let first = props(&flat(2, add))[0].0.id;
    let document =
        flat(2, &format!(r#"{add}, SetProp(id: "{first}", at: (400, 400), turn: -90), {add}, {add}"#));
    let all = props(&document);
    assert_eq!((all[2].0.id, all[2].0.turn), (first, 270.0));
    assert!(all[0].0.id != all[1].0.id);
    assert!(all[..2].iter().all(|duplicate| duplicate.0.id != first));
    assert_ne!(props(&flat(2, r#"Prop(model: "tree", at: (10, 10.001))"#))[0].0.id, first);
    assert_eq!(props(&edited(document, &format!(r#"RemoveProp(id: "{first}")"#))).len(), 2);
}

#[test]
fn an_imported_model_may_take_a_built_in_name_and_is_removed_with_its_props() {
    let document = with_model(flat(1, ""), "Tree", TestModel::square().glb());
    let document =
        edited(document, r#"Prop(model: "tree", at: (1, 1)), Prop(model: "built-in tree", at: (99, 1))"#);
    assert_eq!(props::unambiguous_name(props::TREE, &document.contents.models), "built-in tree");
    let document = edited(document, r#"RenameModel(model: "tree", name: "sign")"#);
    assert_eq!(document.contents.models.name_of(props(&document)[0].0.model), "sign");
    let remaining = props(&edited(document, r#"RemoveModel("SIGN")"#));
    assert_eq!(remaining.len(), 1);
    assert!(remaining[0].0.model == props::TREE);
}

#[test]
fn a_bad_prop_is_refused_by_its_field() {
    for (script, cause) in [
        (r#"Prop(model: "castle", at: (1, 1))"#, r#"no model "castle"; this map has tree,"#),
        (r#"Prop(model: "tree", at: (-1, 1))"#, "off the map"),
        (r#"Prop(model: "tree", at: (NaN, 1))"#, "`at`"),
        (r#"Prop(model: "tree", at: (1, 1), scale: 0)"#, "`scale`"),
        (r#"SetProp(id: "12", turn: 1)"#, "there is no prop"),
        (r#"RemoveModel("tree")"#, "no imported model"),
        ("SlopeLimit(90)", "`SlopeLimit`"),
    ] {
        assert!(refusal(&flat(1, ""), script).contains(cause), "{script}");
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    /// No ground crosses the tunnel, and seen from above, rock covers the whole hole.
    #[test]
    fn a_cave_fits_its_hole_on_any_ground(x in 90.0..160.0, y in 90.0..160.0, turn in 0.0..360.0, peak in 0..90, is_fine: bool) {
        let grid = Grid { step: if is_fine { SampleStep::HalfMetre } else { SampleStep::Metre }, ..grid(1) };
        let script = format!(r#"Stroke(brush: Stamp({peak}), tip: Peak, radius: 70, path: [(128, 128)]),
            Prop(model: "cave", at: ({x}, {y}), turn: {turn}, fit_ground: true)"#);
        let document = edited(map(Template::Hills, grid), &script);
        let transform = props(&document)[0].1;
        let models = &document.contents.models;
        let cave = PropInstance::new(props::model(ModelKey::of("cave"), models), transform);
        let column = |position: DVec3| document.ground().column(position.truncate()).unwrap();
        for [x, y, floor, half_width, height] in PlacementInfo::of(ModelKey::of("cave"), models).tunnel.unwrap().sections(0.25) {
            for aside in [-1.0, 0.0, 1.0] {
                let [floor, roof] = [floor, floor + height].map(|z| transform.local_to_world(glam::Vec3::new(x + aside * half_width, y, z).as_dvec3()));
                let here = column(floor);
                prop_assert!(here.is_hole || here.top <= floor.z || here.top > roof.z, "{y} m in");
            }
        }
        let positions = (0..100 * 100).map(|index| DVec2::new(f64::from(index % 100), f64::from(index / 100)) / 5.0 - 10.0);
        let holes: Vec<DVec3> = positions.map(|local| transform.local_to_world(local.extend(30.0))).filter(|&position| column(position).is_hole).collect();
        prop_assert!(holes.len() > 500);
        for origin in holes {
            let rock = cave.raycast(Ray { origin, direction: DVec3::NEG_Z }, 40.0, Model::collider);
            prop_assert!(rock.is_some(), "open at {}", transform.world_to_local(origin));
        }
    }
}
