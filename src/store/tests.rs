use std::fs;
use std::path::Path;
use std::sync::Arc;

use glam::IVec2;
use proptest::prelude::*;

use super::commit::Commit;
use super::*;
use crate::hash::Random;
use crate::script::Template;
use crate::testing::{edited, flat, grid, height, map, same_map, seeded, tiles};
use crate::world::{Grid, MAX_HEIGHT, Step, Tile, TileCoord, Tiles, round_height};

const PAINTED: &str = r#"
    Stroke(brush: Raise, path: [(40, 40), (230, 200)], radius: 40),
    Stroke(brush: Paint("rock"), path: [(60, 60)], radius: 50),
    Stroke(brush: Paint("snow"), path: [(80, 60)], radius: 30),
    Lava(kind: Arena, centre: (100.3, 90), radius: 70, reach: 99, level: -2, scale: [(0, 1), (9, 0.5)]),
"#;

fn painted_tile() -> Tile {
    tiles(&flat(1, PAINTED)).remove(0)
}

fn with_checksum(mut bytes: Vec<u8>, change: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    bytes.truncate(bytes.len() - 4);
    change(&mut bytes);
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

fn refusal(bytes: &[u8]) -> String {
    tile_file::decode(bytes, Step::Metre).map(drop).unwrap_err().to_string()
}

fn saved(mut document: Document) -> (tempfile::TempDir, Document) {
    let folder = tempfile::tempdir().unwrap();
    document.save_as(folder.path()).unwrap();
    (folder, document)
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn any_heights_survive_the_tile_file(seed: u64, relief in prop_oneof![Just(2.0 * MAX_HEIGHT), 0.0..300.0_f32]) {
        let (mut tile, mut random) = (painted_tile(), Random::new(seed));
        for patch in &mut tile.ground.heights {
            *patch = patch.iter().map(|_| round_height(random.between(-relief, relief))).collect();
        }
        prop_assert!(tile_file::decode(&tile_file::encode(&tile, Step::Metre), Step::Metre).unwrap() == tile);
    }
}

#[test]
fn every_truncation_and_flipped_bit_is_noticed() {
    let bytes = tile_file::encode(&painted_tile(), Step::Metre);
    for place in (0..40).chain((40..bytes.len()).step_by(37)) {
        let mut flipped = bytes.clone();
        flipped[place] ^= 1 << (place % 8);
        assert!(refusal(&flipped).contains("tile") && refusal(&bytes[..place]).contains("tile"));
    }
}

#[test]
fn damage_behind_a_good_checksum_gives_an_error_or_a_valid_tile() {
    let (bytes, mut random) = (tile_file::encode(&painted_tile(), Step::Metre), Random::new(1));
    let mut refused = 0;
    for _ in 0..150 {
        let place = random.between(0.0, bytes.len() as f32 - 5.0) as usize;
        match tile_file::decode(&with_checksum(bytes.clone(), |bytes| bytes[place] ^= 0x55), Step::Metre) {
            Ok(tile) => assert!(
                tile.ground
                    .heights
                    .iter()
                    .flat_map(|patch| patch.iter())
                    .all(|height| height.abs() <= MAX_HEIGHT)
            ),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 50);
}

#[test]
fn a_newer_tile_is_refused_unless_its_new_section_is_optional() {
    let bytes = tile_file::encode(&painted_tile(), Step::Metre);
    let with_section =
        |tag: &[u8]| with_checksum(bytes.clone(), |bytes| bytes.extend([tag, &[2, 0, 0, 0, 7, 7]].concat()));
    assert!(refusal(&with_checksum(bytes.clone(), |bytes| bytes[8] = 2)).contains("newer version"));
    assert!(refusal(&with_section(b"UNDR")).contains("UNDR needs a newer version"));
    let optional = with_section(b"note");
    assert_eq!(tile_file::encode(&tile_file::decode(&optional, Step::Metre).unwrap(), Step::Metre), optional);
}

#[test]
fn a_map_with_negative_tiles_and_a_half_metre_step_opens_as_it_was_saved() {
    let grid = Grid::new(TileCoord::new(-1, -1), IVec2::splat(2), Step::HalfMetre).unwrap();
    let script = format!("{PAINTED} Stroke(brush: Raise, path: [(-256, 0), (0, 256)], radius: 9)");
    let (folder, document) = saved(edited(map(Template::Flat, grid), &script));
    assert!(folder.path().join("tiles/-1_-1.tile").exists() && height(&document, 0, 256) > 0.0);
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
fn an_interrupted_save_is_wholly_old_or_wholly_new() {
    let new_tile = tile_file::encode(&painted_tile(), Step::Metre);
    for (is_recorded, is_half_moved) in [(false, false), (true, false), (true, true)] {
        let (folder, _) = saved(flat(2, ""));
        let (root, commit) = (folder.path(), Commit::begin(folder.path()).unwrap());
        ["tiles/0_0.tile", "tiles/1_0.tile"]
            .iter()
            .for_each(|name| commit.stage(Path::new(name), &new_tile).unwrap());
        if is_recorded {
            commit.record().unwrap();
        }
        if is_half_moved {
            fs::rename(root.join(".caldera/committed/tiles/0_0.tile"), root.join("tiles/0_0.tile")).unwrap();
        }
        drop(commit);
        let reopened = Document::open(root).unwrap();
        assert_eq!([100, 356].map(|x| height(&reopened, x, 90) > 0.0), [is_recorded; 2]);
    }
}

#[test]
fn unsaved_tiles_beyond_the_cache_spill_and_come_back() {
    let hills = map(Template::Hills, grid(3));
    let mut small = Document::untitled(hills.contents.clone());
    small.tiles = Arc::new(TileCache::new(None, &hills.contents).with_capacity(3));
    small
        .tiles
        .replace(grid(3).stored_tiles().map(|coord| (coord, hills.tiles.tile(coord).unwrap())).collect());
    let in_memory = |document: &Document| {
        grid(3).stored_tiles().filter(|&coord| document.tiles.peek(coord).is_some()).count()
    };
    assert_eq!(in_memory(&small), 3);
    assert!(same_map(&small, &hills));
    let (folder, small) = saved(small);
    assert!(in_memory(&small) == 3 && same_map(&Document::open(folder.path()).unwrap(), &hills));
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
    let dab = |x: i32| format!("Stroke(brush: Raise, path: [({x}, 99)], radius: 9),");
    let puddle = "Lava(kind: Puddle, centre: (9, 9), radius: 5),";
    for (theirs, ours, clash) in [
        (dab(50), dab(150), Some("0_0.tile")),
        (puddle.into(), puddle.into(), Some("lava.ron")),
        (dab(350) + puddle, dab(150), None),
    ] {
        let (folder, document) = saved(flat(2, &dab(20)));
        let mut document = edited(document, &ours);
        let mut other = edited(Document::open(folder.path()).unwrap(), &theirs);
        other.save().unwrap();
        match clash {
            Some(file) => assert!(document.save().unwrap_err().to_string().contains(file)),
            None => {
                other = edited(other, &ours);
                document.save().unwrap();
            }
        }
        assert!(same_map(&Document::open(folder.path()).unwrap(), &other));
    }
}
