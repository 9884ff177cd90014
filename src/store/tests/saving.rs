use std::fs;

use glam::IVec2;

use super::faults::failing;
use super::{PAINTED, dab};
use crate::script::Template;
use crate::store::{Document, locked};
use crate::testing::{edited, flat, grid, height, map, same_map, saved, tiles};
use crate::world::{Grid, SampleStep, TileCoord, TileSource};

#[test]
fn a_map_with_negative_tiles_and_a_half_metre_step_opens_as_it_was_saved() {
    let grid = Grid::new(TileCoord::new(-1, -1), IVec2::splat(2), SampleStep::HalfMetre).unwrap();
    let script = format!("{PAINTED} Stroke(brush: Raise, path: [(-256, 0), (0, 256)], radius: 9)");
    let (folder, document) = saved(edited(map(Template::Flat, grid), &script));
    assert!(folder.path().join("tiles/-1_-1.tile").exists());
    assert!(height(&document, 0, 256) > 0.0);
    assert!(same_map(&Document::open(folder.path()).unwrap(), &document));
}

#[test]
fn a_tile_that_becomes_blank_keeps_its_file() {
    let (folder, document) = saved(flat(1, "Stroke(brush: Raise, path: [(99, 99)], radius: 9)"));
    let mut document = edited(document, "Stroke(brush: Lower, path: [(99, 99)], radius: 9)");
    document.save().unwrap();
    assert!(tiles(&Document::open(folder.path()).unwrap()) == tiles(&flat(1, "")));
    assert!(folder.path().join("tiles/0_0.tile").exists());
}

#[test]
fn unsaved_tiles_beyond_the_cache_spill_and_come_back() {
    let hills = map(Template::Hills, grid(3));
    let small = Document::untitled(hills.contents.clone());
    locked(&small.tiles.memory).capacity = Some(3);
    let all = grid(3).stored_tiles().map(|coord| (coord, hills.tiles.tile(coord).unwrap().into()));
    small.tiles.replace(all.collect()).unwrap();
    let in_memory = |document: &Document| {
        grid(3).stored_tiles().filter(|&coord| document.tiles.peek(coord).is_some()).count()
    };
    assert_eq!(in_memory(&small), 3);
    assert!(same_map(&small, &hills));
    let (folder, small) = saved(small);
    assert_eq!(in_memory(&small), 3);
    assert!(same_map(&Document::open(folder.path()).unwrap(), &hills));
}

#[test]
fn a_tile_damaged_after_it_was_loaded_is_not_overwritten() {
    let (folder, document) = saved(flat(1, PAINTED));
    let mut document = edited(document, "Stroke(brush: Raise, path: [(9, 9)], radius: 9)");
    let file = folder.path().join("tiles/0_0.tile");
    fs::write(&file, "<<<<<<< ours").unwrap();
    assert!(document.save().unwrap_err().to_string().contains("0_0.tile"));
    assert_eq!(fs::read_to_string(file).unwrap(), "<<<<<<< ours");
    let (elsewhere, document) = saved(document);
    assert!(same_map(&Document::open(elsewhere.path()).unwrap(), &document));
}

#[test]
fn save_as_never_replaces_another_map() {
    let (folder, original) = saved(flat(1, PAINTED));
    assert!(flat(1, "").save_as(folder.path()).unwrap_err().to_string().contains("already"));
    assert!(same_map(&Document::open(folder.path()).unwrap(), &original));
}

#[test]
fn a_save_never_undoes_what_another_program_saved() {
    let puddle = "Lava(kind: Puddle, centre: (9, 9), radius: 5),";
    for (theirs, ours, conflicting_file) in [
        (dab(50), dab(150), Some("0_0.tile")),
        (puddle.into(), puddle.into(), Some("lava.ron")),
        (dab(350) + puddle, dab(150), None),
    ] {
        let (folder, document) = saved(flat(2, &dab(20)));
        let mut document = edited(document, &ours);
        let mut other = edited(Document::open(folder.path()).unwrap(), &theirs);
        other.save().unwrap();
        match conflicting_file {
            Some(file) => assert!(document.save().unwrap_err().to_string().contains(file)),
            None => {
                other = edited(other, &ours);
                document.save().unwrap();
            }
        }
        assert!(same_map(&Document::open(folder.path()).unwrap(), &other));
    }
}

/// A script that changes a tile, and adds a tile, props, lava and a file.
const BROAD: &str = r#"
    Stroke(brush: Raise, path: [(250, 99)], radius: 20),
    Prop(model: "tree", at: (9, 9)),
    Lava(kind: Puddle, centre: (40, 40), radius: 5),
    Budgets(lava_shapes: 9),
"#;

#[test]
fn a_save_that_dies_at_any_operation_leaves_the_old_map_or_the_new() {
    let old = flat(2, &dab(20));
    let new = edited(flat(2, &dab(20)), BROAD);
    let mut is_new = Vec::new();
    for last in 0.. {
        let (folder, document) = saved(flat(2, &dab(20)));
        let (outcome, tried) = failing(last..usize::MAX, || edited(document, BROAD).save());
        // Whoever opens it next may die too.
        let _ = failing(last % 7..usize::MAX, || Document::open(folder.path()));
        let mut found = Document::open(folder.path()).unwrap();
        is_new.push(same_map(&found, &new));
        if !is_new[last] {
            assert!(outcome.is_err(), "operation {last}");
            assert!(same_map(&found, &old), "operation {last}");
        }
        found = edited(found, &dab(400));
        found.save().unwrap();
        assert!(same_map(&Document::open(folder.path()).unwrap(), &found), "operation {last}");
        if tried <= last {
            break;
        }
    }
    assert!(is_new.len() > 40, "{is_new:?}");
    assert!(is_new.is_sorted(), "{is_new:?}");
    assert!(!is_new[20], "{is_new:?}");
    assert!(is_new[is_new.len() - 10], "{is_new:?}");
}

#[test]
fn a_save_that_failed_at_any_operation_can_be_made_again() {
    for fault in 0.. {
        let (folder, document) = saved(flat(2, &dab(20)));
        let mut document = edited(document, BROAD);
        let (_, tried) = failing(fault..fault + 1, || document.save());
        document.save_after(|document| document.reload().problem.map_or(Ok(()), Err)).unwrap();
        assert!(
            same_map(&Document::open(folder.path()).unwrap(), &edited(flat(2, &dab(20)), BROAD)),
            "operation {fault}"
        );
        if tried <= fault {
            break;
        }
    }
}

#[test]
fn a_first_save_that_dies_leaves_no_map_or_all_of_it() {
    for last in 0.. {
        let folder = tempfile::tempdir().unwrap();
        let mut document = flat(2, BROAD);
        let (_, tried) = failing(last..usize::MAX, || document.save_as(folder.path()));
        match Document::open(folder.path()) {
            Ok(found) => assert!(same_map(&found, &document), "operation {last}"),
            Err(_) => flat(1, "").save_as(folder.path()).unwrap(),
        }
        if tried <= last {
            break;
        }
    }
}

#[cfg(unix)]
#[test]
fn no_link_in_a_map_is_followed() {
    for name in
        ["tiles/0_0.tile", "tiles", "props", "lava.ron", ".caldera", ".caldera/lock", ".caldera/staging"]
    {
        let (folder, _) = saved(flat(2, &dab(20)));
        let (outside, _) = saved(flat(2, &dab(20)));
        let link = folder.path().join(name);
        let target = outside.path().join(name);
        let _ = fs::remove_file(&link).or_else(|_| fs::remove_dir_all(&link));
        std::os::unix::fs::symlink(target, link).unwrap();
        let outcome = Document::open(folder.path()).and_then(|mut document| {
            crate::script::run(&crate::testing::edits(BROAD), &mut document, &Default::default())?;
            document.save()
        });
        assert!(outcome.unwrap_err().to_string().contains("link"), "{name}");
        assert!(same_map(&Document::open(outside.path()).unwrap(), &flat(2, &dab(20))), "{name}");
    }
}
