use std::fs;
use std::path::Path;

use proptest::prelude::*;

use super::{PAINTED, dab};
use crate::math::hash::Random;
use crate::store::folder::{self, FOLDERS};
use crate::store::{Document, MapFile, merge};
use crate::testing::{edited, flat, height, merged, props, same_map, saved, seeded, tiles};
use crate::world::{ItemId, Sheet, TileCoord};

/// Edits with a small footprint. `AT` is replaced with a position.
const LOCAL_EDITS: [&str; 9] = [
    "Stroke(brush: Raise, path: [AT], radius: 7)",
    "Stroke(brush: Noise, path: [AT], radius: 7)",
    "Stroke(brush: Raise, sheet: Underside, path: [AT], radius: 7)",
    "Stroke(brush: CutHole, path: [AT], radius: 5)",
    r#"Stroke(brush: Paint("rock"), path: [AT], radius: 7)"#,
    r#"Stroke(brush: Paint("snow"), path: [AT], radius: 7, strength: 0.3)"#,
    r#"Prop(model: "tree", at: AT)"#,
    "Lava(kind: Puddle, centre: AT, radius: 4)",
    "Spawn(at: AT)",
];

fn any_script(x: std::ops::Range<i32>) -> impl Strategy<Value = String> {
    let edit = (prop::sample::select(&LOCAL_EDITS), x, 90..130)
        .prop_map(|(edit, x, y)| edit.replace("AT", &format!("({x}, {y})")) + ",");
    prop::collection::vec(edit, 1..7).prop_map(|edits| edits.concat())
}

fn land(document: &Document) -> Vec<impl PartialEq + use<>> {
    Vec::from_iter(tiles(document).into_iter().map(|tile| (tile.ground, tile.underside, tile.holes)))
}

fn counts(document: &Document) -> [usize; 3] {
    [props(document).len(), document.contents.lava.iter().len(), document.contents.spawns.list().len()]
}

fn has_conflicts(document: &Document) -> bool {
    !document.contents.conflicts.is_empty() || tiles(document).iter().any(|tile| tile.has_conflicts())
}

fn files(root: &Path) -> impl Iterator<Item = MapFile> {
    let names = [""].into_iter().chain(FOLDERS).flat_map(|name| folder::list(root, name).unwrap());
    names.filter_map(|name| MapFile::from_relative_path(&name))
}

proptest! {
    #![proptest_config(seeded(20))]

    /// The two sides' edits meet within one patch.
    #[test]
    fn edits_of_different_samples_are_both_kept_exactly(ours in any_script(90..104), theirs in any_script(120..134)) {
        let both = flat(1, &format!("{PAINTED} {ours} {theirs}"));
        for [one, other] in [[&ours, &theirs], [&theirs, &ours]] {
            let merged = merged(PAINTED, one, other);
            prop_assert!(land(&merged) == land(&both));
            prop_assert!(!has_conflicts(&merged));
            prop_assert_eq!(counts(&merged), counts(&both));
        }
    }

    #[test]
    fn each_sample_has_the_side_that_changed_it_and_an_overlap_keeps_both(ours in any_script(100..120), theirs in any_script(100..120)) {
        let [base, own, other] = ["", &ours, &theirs].map(|script| tiles(&flat(1, script)).remove(0));
        let merged = merge::tiles(TileCoord::default(), [&base, &own, &other], 4).unwrap();
        let mut overlaps = false;
        for sheet in Sheet::BOTH {
            let [base, own, other, merged] = [&base, &own, &other, &merged].map(|tile| tile.sheet(sheet).heights.concat());
            for i in 0..base.len() {
                prop_assert_eq!(merged[i], if own[i] == base[i] { other[i] } else { own[i] });
                overlaps |= own[i] != base[i] && other[i] != base[i] && own[i] != other[i];
            }
        }
        prop_assert!(!overlaps || merged.has_conflicts());
        for conflict in &merged.conflicts {
            prop_assert!(conflict.sides.each_ref().map(|side| (&side.ground, &side.underside)) == [&own, &other].map(|side| (&side.ground, &side.underside)));
        }
    }

    #[test]
    fn merging_file_by_file_gives_what_merging_in_memory_does(ours in any_script(100..120), theirs in any_script(100..120)) {
        let (base, _) = saved(flat(1, PAINTED));
        let [own, other] = [&ours, &theirs].map(|script| saved(edited(Document::open(base.path()).unwrap(), script)));
        let expected = crate::testing::merge([&Document::open(base.path()).unwrap(), &own.1, &other.1]);
        for file in files(other.0.path()) {
            let [old, ours, theirs] = [&base, &own.0, &other.0].map(|root| fs::read(root.path().join(file.name())).unwrap_or_default());
            fs::write(own.0.path().join(file.name()), merge::file(&file, [&old, &ours, &theirs], 4).unwrap().bytes).unwrap();
        }
        prop_assert!(same_map(&Document::open(own.0.path()).unwrap(), &expected));
    }
}

#[test]
fn the_same_change_on_both_sides_is_no_conflict() {
    assert!(same_map(&merged("", &dab(50), &dab(50)), &flat(1, &dab(50))));
}

#[test]
fn a_patch_that_would_pass_its_material_limit_is_a_conflict_and_nothing_is_evicted() {
    let paint = |material: &str, x: i32| {
        format!("Stroke(brush: Paint({material:?}), path: [({x}, 48)], radius: 2, strength: 1),")
    };
    let ours = paint("rock", 36) + &paint("snow", 42);
    let theirs = paint("sand", 52) + &paint("ash", 58);
    let crowded = merged("", &ours, &theirs);
    assert!(has_conflicts(&crowded));
    assert!(land(&crowded) == land(&flat(1, &ours)));
    let roomy = merged("MaterialLimit(8)", &ours, &theirs);
    assert!(!has_conflicts(&roomy));
    assert!(land(&roomy) == land(&flat(1, &format!("MaterialLimit(8), {ours} {theirs}"))));
}

#[test]
fn objects_merge_by_id_and_by_field() {
    let (folder, base) =
        saved(flat(1, r#"Lava(kind: Puddle, centre: (9, 9), radius: 5), Prop(model: "tree", at: (50, 50))"#));
    let shape = base.contents.lava.iter().next().unwrap().id;
    let prop = props(&base)[0].0.id;
    let named = |script: &str| {
        script.replace("SHAPE", &format!("\"{shape}\"")).replace("PROP", &format!("\"{prop}\""))
    };
    let after = |script: &str| edited(Document::open(folder.path()).unwrap(), &named(script));
    for (ours, theirs, overlap) in [
        ("MoveLava(id: SHAPE, to: (20, 20))", r#"LabelLava(ids: [SHAPE], name: "pool")"#, false),
        ("MoveLava(id: SHAPE, to: (20, 20))", "MoveLava(id: SHAPE, to: (30, 30))", true),
        ("RemoveLava(SHAPE)", "MoveLava(id: SHAPE, to: (30, 30))", true),
        ("SetProp(id: PROP, at: (60, 60))", "SetProp(id: PROP, scale: 2)", false),
        ("SetProp(id: PROP, scale: 3)", "SetProp(id: PROP, scale: 2)", true),
        ("SetProp(id: PROP, scale: 3)", "RemoveProp(id: PROP)", true),
        (r#"SetMaterial(material: "rock", scale: 9)"#, r#"SetMaterial(material: "snow", scale: 3)"#, false),
        (r#"SetMaterial(material: "rock", scale: 9)"#, r#"SetMaterial(material: "rock", scale: 3)"#, true),
        ("Budgets(lava_shapes: 3)", "SlopeLimit(20)", false),
    ] {
        let merged = crate::testing::merge([&base, &after(ours), &after(theirs)]);
        assert_eq!(has_conflicts(&merged), overlap, "{ours} against {theirs}");
        if !overlap {
            assert!(same_map(&merged, &after(&format!("{ours}, {theirs}"))), "{ours} with {theirs}");
            continue;
        }
        let (kept, _) = saved(merged);
        for (side, script) in [("Ours", ours), ("Theirs", theirs)] {
            let resolved = edited(Document::open(kept.path()).unwrap(), &format!("Resolve(take: {side})"));
            let objects = |map: &Document| {
                (map.contents.items(), Vec::from_iter(props(map).into_iter().map(|prop| prop.0)))
            };
            assert!(objects(&resolved) == objects(&after(script)), "{script}");
            assert!(!has_conflicts(&resolved), "{script}");
        }
    }
}

#[test]
fn removing_two_merged_roads_restores_the_ground() {
    let road = |name: &str, y: i32| format!("Road(name: {name:?}, path: [(20, {y}), (200, {y})], width: 6)");
    let merged = merged(PAINTED, &road("south", 60), &road("north", 170));
    assert!(!has_conflicts(&merged));
    assert_ne!(height(&merged, 190, 170), height(&flat(1, PAINTED), 190, 170));
    assert!(land(&edited(merged, r#"Remove("south"), Remove("north")"#)) == land(&flat(1, PAINTED)));
}

#[test]
fn growing_two_sides_merges_and_growing_one_side_twice_does_not() {
    assert_eq!(merged("", "Grow(west: 1)", "Grow(north: 2)").contents.grid().size, (2, 3).into());
    assert_eq!(merged("", "Grow(west: 1)", "Grow(west: 2)").contents.conflicts[0].id, ItemId::Bounds);
}

#[test]
fn a_mangled_ron_file_is_refused_or_merges_into_one_that_can_be_read() {
    let script = r#"Lava(kind: Puddle, centre: (9, 9), radius: 5), Prop(model: "tree", at: (50, 50)), Spawn(at: (5, 5)),
        Road(path: [(9, 9), (90, 9)], width: 4), Budgets(lava_shapes: 3)"#;
    let (ours, _) = saved(flat(1, script));
    let (theirs, _) = saved(flat(1, script));
    let mut random = Random::new(3);
    let mut outcomes = [0; 2];
    for file in files(ours.path()).filter(|file| file.name().extension().unwrap() == "ron") {
        let [ours, theirs] = [&ours, &theirs].map(|root| fs::read(root.path().join(file.name())).unwrap());
        for round in 0..120 {
            let mut mangled = theirs.clone();
            let mut pick = |count: usize| random.range(0.0, count as f32 - 0.5) as usize;
            let words = ["", "-", "9", "1e99", "NaN", "\"", "(", "\n// CONFLICT (id: Look)\n", "99999999999"];
            let at = pick(mangled.len());
            mangled.splice(at..(at + pick(2)).min(mangled.len()), words[pick(words.len())].bytes());
            let mut versions = [&theirs[..], &ours[..], &theirs[..]];
            versions[round % 3] = &mangled;
            let merged = merge::file(&file, versions, 4);
            outcomes[usize::from(merged.is_ok())] += 1;
            if let Ok(merged) = merged {
                assert_eq!(merge::has_conflicts(&file, &merged.bytes), Ok(merged.has_conflicts));
            }
        }
    }
    assert!(outcomes.iter().all(|&count| count > 100), "{outcomes:?}");
}
