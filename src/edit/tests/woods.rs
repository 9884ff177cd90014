use std::collections::BTreeMap;

use glam::DVec2;

use super::refusal;
use crate::lava::SymmetryCopy;
use crate::store::Document;
use crate::testing::{edited, flat, merged, props, same_map};
use crate::world::{PlacedProp, PropId};

const WOOD: &str = r#"Scatter(name: "wood", model: "tree", outline: [(180, 180), (330, 180), (330, 330), (180, 330)], spacing: 6, seed: 2),"#;

fn trees(document: &Document) -> BTreeMap<PropId, PlacedProp> {
    props(document)
        .into_iter()
        .filter(|(prop, _)| prop.owner.is_some())
        .map(|(prop, _)| (prop.id, prop))
        .collect()
}

fn set(changes: &str) -> String {
    format!(r#"SetScatter(scatter: "wood", {changes}),"#)
}

fn keep_their_spacing(trees: &[PlacedProp]) -> bool {
    trees.iter().enumerate().all(|(i, tree)| trees[..i].iter().all(|other| other.at.distance(tree.at) > 5.99))
}

fn is_subset(part: &Document, whole: &Document) -> bool {
    let whole = trees(whole);
    trees(part).iter().all(|(id, tree)| whole.get(id) == Some(tree))
}

#[test]
fn trees_keep_their_spacing_across_tile_borders_and_fill_the_outline() {
    let trees = Vec::from_iter(trees(&flat(2, WOOD)).into_values());
    assert!((300..420).contains(&trees.len()), "{}", trees.len());
    assert!(keep_their_spacing(&trees));
}

#[test]
fn thinning_softening_and_shrinking_keep_a_subset_of_the_same_trees() {
    let full = flat(2, WOOD);
    for (changes, share) in [
        ("density: 0.5", 0.42..0.58),
        ("soft_edge: 40", 0.45..0.7),
        ("outline: [(180, 180), (330, 180), (330, 330)]", 0.45..0.55),
    ] {
        let thin = flat(2, &[WOOD, &set(changes)].concat());
        assert!(
            is_subset(&thin, &full)
                && share.contains(&(trees(&thin).len() as f64 / trees(&full).len() as f64)),
            "{changes}"
        );
    }
    assert!(refusal(&full, &set("density: 1.5")).contains("density"));
}

#[test]
fn a_wood_makes_way_for_roads_houses_and_lava_and_returns() {
    let full = flat(2, WOOD);
    for obstacle in [
        "Road(path: [(99, 256), (400, 256)], width: 10)",
        r#"Prop(model: "inn", at: (256, 256))"#,
        "Lava(kind: Puddle, centre: (256, 256), radius: 15)",
    ] {
        let mut document = flat(2, &[WOOD, obstacle].concat());
        assert!(
            is_subset(&document, &full)
                && trees(&document).values().all(|tree| tree.at.distance(DVec2::splat(256.0)) > 5.0),
            "{obstacle}"
        );
        assert!(trees(&document).len() < trees(&full).len());
        let removal = match (
            document.contents.lava.iter().next(),
            props(&document).iter().find(|(prop, _)| prop.owner.is_none()),
        ) {
            (Some(lava), _) => format!(r#"RemoveLava("{}")"#, lava.id),
            (_, Some((inn, _))) => format!(r#"RemoveProp(id: "{}")"#, inn.id),
            _ => r#"Remove("Road")"#.into(),
        };
        document = edited(document, &removal);
        assert!(same_map(&document, &full), "{obstacle}");
    }
}

#[test]
fn trees_that_were_moved_changed_hidden_or_removed_by_hand_stay_so() {
    let ids = Vec::from_iter(trees(&flat(2, WOOD)).into_keys());
    let by_hand = format!(
        r#"SetProp(id: "{}", at: (20, 400)), SetProp(id: "{}", model: "maple"), SetProp(id: "{}", hidden: true), RemoveProp(id: "{}"),"#,
        ids[0], ids[1], ids[2], ids[3]
    );
    let emptied = flat(2, &[WOOD, &by_hand, &set("density: 0")].concat());
    assert_eq!(Vec::from_iter(trees(&emptied).into_keys()), [ids[0]]);
    let regrown = edited(emptied, &set("density: 1"));
    assert!(same_map(&regrown, &flat(2, &[WOOD, &by_hand].concat())));
    assert_eq!((trees(&regrown).len(), trees(&regrown)[&ids[1]].model.as_str()), (ids.len() - 2, "maple"));
    let shown = edited(regrown, &format!(r#"SetProp(id: "{}", hidden: false)"#, ids[2]));
    assert!(trees(&shown).contains_key(&ids[2]));
    assert_eq!(props(&edited(shown, r#"Remove("wood")"#)).len(), 1);
}

#[test]
fn a_clearing_stays_when_the_wood_thickens_until_it_is_painted_over() {
    let cleared = flat(
        2,
        &[WOOD, &set("density: 0.3"), "ClearProps(path: [(256, 256)], radius: 30),", &set("density: 1")]
            .concat(),
    );
    assert!(trees(&cleared).values().all(|tree| tree.at.distance(DVec2::splat(256.0)) >= 30.0));
    assert_eq!(
        trees(&edited(cleared, &set("stroke: (radius: 35, path: [(256, 256)])"))),
        trees(&flat(2, WOOD))
    );
}

#[test]
fn a_symmetric_wood_is_symmetric_and_keeps_its_spacing() {
    let document = flat(
        2,
        r#"Scatter(name: "w", model: "tree", path: [(240, 200), (290, 300)], radius: 40, spacing: 6, symmetry: Fold(centre: (256, 256), count: 3))"#,
    );
    let trees = Vec::from_iter(trees(&document).into_values());
    let turn = SymmetryCopy::from_rotation(DVec2::splat(256.0), 1.0 / 3.0);
    assert!(
        trees.len() > 200
            && trees.iter().all(|tree| trees
                .iter()
                .any(|other| other.at.distance(turn.transform_point(tree.at)) < 0.01))
    );
    assert!(keep_their_spacing(&trees));
}

#[test]
fn thinning_on_one_side_merges_with_a_road_and_a_moved_tree_on_the_other() {
    let wood = WOOD.replace("330", "250").replace("180", "99");
    let gone = trees(&flat(1, &wood))
        .into_keys()
        .find(|id| !trees(&flat(1, &(wood.clone() + &set("density: 0.5")))).contains_key(id))
        .unwrap();
    let theirs =
        format!(r#"SetProp(id: "{gone}", at: (20, 20)), Road(path: [(9, 170), (250, 170)], width: 9),"#);
    let document = merged(&wood, &set("density: 0.5"), &theirs);
    assert_eq!(trees(&document), trees(&flat(1, &[&wood, &*theirs, &set("density: 0.5")].concat())));
}

#[test]
fn a_symmetric_wood_stays_so_under_a_noise_mask_and_round_a_house() {
    let wood = r#"Scatter(name: "wood", model: "pine", spacing: 6, patchy: (30, 0.5), outline: [(20, 20), (110, 20), (110, 230), (20, 230)],
        symmetry: Mirror(centre: (128, 128), degrees: 0)),"#;
    let open = trees(&flat(1, wood));
    let at = open.values().next().unwrap().at;
    let built = trees(&flat(1, &format!(r#"{wood} Prop(model: "house", at: ({}, {}))"#, at.x, at.y)));
    assert!(built.len() > 100 && built.len() < open.len());
    for trees in [open, built] {
        let has_twin = |tree: &PlacedProp| {
            let mirrored = DVec2::new(256.0 - tree.at.x, tree.at.y);
            trees.values().any(|other| other.at.distance(mirrored) < 0.01)
        };
        assert!(trees.values().all(has_twin));
    }
}

#[test]
fn trees_that_a_layer_erased_come_back_as_their_wood_is_now() {
    let erased =
        r#"AddLayer(name: "l"), OnLayer(layer: "l", edit: ClearProps(path: [(250, 250)], radius: 30)),"#;
    let birches = set(r#"mix: [("birch", 1)]"#);
    let hidden = flat(2, &[WOOD, erased, &birches].concat());
    let expected = flat(2, &[WOOD, &birches].concat());
    assert!(trees(&hidden).len() + 30 < trees(&expected).len());
    assert_eq!(trees(&edited(hidden, r#"RemoveLayer("l")"#)), trees(&expected));
}

#[test]
fn a_wood_over_loose_trees_only_fills_their_gaps() {
    let all = props(&flat(2, &(WOOD.replace(r#"name: "wood","#, "").replace("seed: 2", "seed: 5") + WOOD)));
    let is_clear = |tree: &PlacedProp| {
        all.iter().all(|(other, _)| other.id == tree.id || other.at.distance(tree.at) > 5.99)
    };
    assert!(all.len() > 300 && all.iter().all(|(tree, _)| is_clear(tree)));
}

#[test]
fn a_sparse_wood_returns_when_an_earlier_one_is_thinned() {
    let sparse = |name: &str, seed: u32| {
        format!(
            r#"Scatter(name: "{name}", model: "tree", spacing: 100, seed: {seed}, outline: [(1, 1), (510, 1), (510, 510), (1, 510)]),"#
        )
    };
    let thinned = flat(2, &[sparse("wood", 1), sparse("later", 4), set("density: 0")].concat());
    assert_eq!(trees(&thinned), trees(&flat(2, &sparse("later", 4))));
}

#[test]
fn a_locked_or_hidden_wood_refuses_the_brush() {
    let id = flat(2, WOOD).contents.woods.list()[0].id;
    for flag in ["locked", "hidden"] {
        let document = flat(2, &format!(r#"{WOOD} Label(ids: ["{id}"], {flag}: true)"#));
        assert!(refusal(&document, &set("stroke: (radius: 9, path: [(99, 99)])")).contains(flag));
    }
}

#[test]
fn a_woods_material_limit_can_be_set_and_lifted() {
    let sand = r#"Stroke(brush: Paint("sand"), path: [(250, 250)], radius: 30, strength: 1, hardness: 1, seconds: 9),"#;
    let limited = flat(2, &[sand, WOOD, &set(r#"on: "sand""#)].concat());
    assert!(
        trees(&limited).len() > 20
            && trees(&limited).values().all(|tree| tree.at.distance(DVec2::splat(250.0)) < 32.0)
    );
    assert_eq!(trees(&edited(limited, &set(r#"on: """#))), trees(&flat(2, WOOD)));
}
