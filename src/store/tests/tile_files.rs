use std::sync::Arc;

use proptest::prelude::*;

use super::{dab, painted_tile};
use crate::lava::ShapeId;
use crate::math::hash::Random;
use crate::script::Template;
use crate::store::codec::{planes, tile_file};
use crate::store::{MapFile, TileFileKind, merge};
use crate::testing::{edited, flat, grid, map, seeded, tiles};
use crate::world::{MAX_HEIGHT, MaterialKey, SampleStep, SplineDelta, Tile, TileCoord, round_height};

fn with_checksum(mut bytes: Vec<u8>, change: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    bytes.truncate(bytes.len() - 4);
    change(&mut bytes);
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

fn decode_error(bytes: &[u8]) -> String {
    tile_file::decode(bytes, SampleStep::Metre).map(drop).unwrap_err().to_string()
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn any_heights_survive_the_tile_file(seed: u64, relief in prop_oneof![Just(2.0 * MAX_HEIGHT), 0.0..300.0_f32]) {
        let mut tile = painted_tile();
        let mut random = Random::new(seed);
        for patch in &mut tile.ground.heights {
            *patch = patch.iter().map(|_| round_height(random.range(-relief, relief))).collect();
        }
        prop_assert!(tile_file::decode(&tile_file::encode(&tile, SampleStep::Metre), SampleStep::Metre).unwrap() == tile);
    }
}

#[test]
fn every_truncation_and_flipped_bit_is_noticed() {
    let bytes = tile_file::encode(&painted_tile(), SampleStep::Metre);
    for offset in (0..40).chain((40..bytes.len()).step_by(37)) {
        let mut flipped = bytes.clone();
        flipped[offset] ^= 1 << (offset % 8);
        assert!(decode_error(&flipped).contains("tile"));
        assert!(decode_error(&bytes[..offset]).contains("tile"));
    }
}

#[test]
fn damage_behind_a_good_checksum_gives_an_error_or_a_valid_tile() {
    let bytes = tile_file::encode(&painted_tile(), SampleStep::Metre);
    let mut random = Random::new(1);
    let mut refused = 0;
    for _ in 0..150 {
        let offset = random.range(0.0, bytes.len() as f32 - 5.0) as usize;
        match tile_file::decode(
            &with_checksum(bytes.clone(), |bytes| bytes[offset] ^= 0x55),
            SampleStep::Metre,
        ) {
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
    let bytes = tile_file::encode(&painted_tile(), SampleStep::Metre);
    let with_section =
        |tag: &[u8]| with_checksum(bytes.clone(), |bytes| bytes.extend([tag, &[2, 0, 0, 0, 7, 7]].concat()));
    assert!(decode_error(&with_checksum(bytes.clone(), |bytes| bytes[8] = 2)).contains("newer version"));
    assert!(decode_error(&with_section(b"UNDR")).contains("UNDR needs a newer version"));
    let optional = with_section(b"note");
    assert_eq!(
        tile_file::encode(&tile_file::decode(&optional, SampleStep::Metre).unwrap(), SampleStep::Metre),
        optional
    );
}

/// A tile file with a conflict, and with every other kind of section.
fn file_with_conflict() -> Vec<u8> {
    let theirs = format!(
        "{} Road(path: [(9, 9), (90, 120)], width: 5), Island(outline: [(150, 20), (220, 20), (190, 70)], depth: 9, gap: 5)",
        dab(90)
    );
    let merged = merge::tiles(
        TileCoord::default(),
        [Tile::blank(SampleStep::Metre), &painted_tile(), &tiles(&flat(1, &theirs))[0]],
        4,
    )
    .unwrap();
    assert!(merged.has_conflicts());
    assert!(!merged.spline_deltas.is_empty());
    let bytes = tile_file::encode(&merged, SampleStep::Metre);
    assert!(tile_file::decode(&bytes, SampleStep::Metre).unwrap() == merged);
    bytes
}

#[test]
fn a_mangled_tile_is_refused_or_merges_into_one_that_can_be_read() {
    let intact = file_with_conflict();
    let other = tile_file::encode(&painted_tile(), SampleStep::Metre);
    // Damage to a section's header reaches deepest into the decoder.
    let headers = Vec::from_iter(
        (0..intact.len() - 12).filter(|&at| intact[at..at + 4].iter().all(u8::is_ascii_alphabetic)),
    );
    let mut random = Random::new(2);
    let mut merged = 0;
    for round in 0..400 {
        let mut pick = |count: usize| random.range(0.0, count as f32 - 0.5) as usize;
        let at = headers[pick(headers.len())] + pick(8);
        let from = headers[pick(headers.len())];
        let byte = pick(256) as u8;
        let mangled = with_checksum(intact.clone(), |bytes| match round % 4 {
            0 => bytes[at] = byte,
            1 => bytes[at] ^= 0x20,
            2 => bytes.copy_within(from..from + 4, at & !3),
            _ => {
                bytes.drain(at.min(from)..at.max(from));
            }
        });
        let mut versions = [&[][..], &other[..], &intact[..]];
        versions[round % 3] = &mangled;
        if let Ok(result) = merge::file(&MapFile::Tile(TileFileKind::Land, TileCoord::default()), versions, 4)
        {
            assert_eq!(
                tile_file::decode(&result.bytes, SampleStep::Metre).unwrap().has_conflicts(),
                result.has_conflicts
            );
            merged += 1;
        }
    }
    assert!((1..300).contains(&merged), "{merged}");
}

#[test]
fn a_small_file_cannot_fill_the_memory() {
    let mut tile = Tile::clone(Tile::blank(SampleStep::Metre));
    let mut delta = SplineDelta::blank(SampleStep::Metre);
    for patch in &mut delta.change.heights {
        *patch = vec![1.0; patch.len()].into();
    }
    let delta = Arc::new(delta);
    tile.spline_deltas = (1..=400).map(|id| (ShapeId(id), delta.clone())).collect();
    let bytes = tile_file::encode(&tile, SampleStep::Metre);
    assert!(tile_file::decode(&bytes, SampleStep::Metre).is_ok());
    let padding = bytes.windows(4).position(|tag| tag == b"pad ").unwrap();
    let unpadded = with_checksum(bytes, |bytes| bytes.truncate(padding));
    assert!(unpadded.len() < 200_000);
    assert!(decode_error(&unpadded).contains("far more memory"));

    let bomb = miniz_oxide::deflate::compress_to_vec(&vec![0; 64 << 20], 1);
    let section = [&b"HGHT"[..], &(bomb.len() as u32).to_le_bytes(), &bomb].concat();
    let blank = tile_file::encode(Tile::blank(SampleStep::Metre), SampleStep::Metre);
    assert!(decode_error(&with_checksum(blank, |bytes| bytes.extend(section))).contains("damaged"));
}

#[test]
fn paint_that_breaks_a_rule_is_refused() {
    let materials = Vec::from_iter((1..=9).map(MaterialKey));
    let unpack = |indices: &[u8], weight: u8| {
        let plane = [&[weight][..], &[0; 1023]].concat();
        let patch =
            [&[indices.len() as u8], indices, &plane.repeat(indices.len().saturating_sub(1))].concat();
        planes::unpack_paint(&patch.repeat(64), &materials, SampleStep::Metre)
            .map(|splats| Vec::from_iter(splats[63].weights_at(500)))
    };
    assert_eq!(unpack(&[2, 0], 55), Ok(vec![(MaterialKey(1), 55), (MaterialKey(3), 200)]));
    let broken: [(&[u8], u8); 6] = [
        (&[], 0),
        (&[9], 0),
        (&[1, 1], 9),
        (&[0, 1, 2], 200),
        (&[0, 1, 2, 3, 4], 9),
        (&[0, 1, 2, 3, 4, 5, 6, 7, 8], 0),
    ];
    assert!(broken.into_iter().all(|(indices, weight)| unpack(indices, weight).is_err()));
}

#[test]
fn a_sculpted_and_painted_tile_of_hills_takes_at_most_150_kilobytes() {
    let work = r#"Stroke(brush: Noise, path: [(128, 128), (384, 384)], radius: 100), Stroke(brush: Raise, path: [(40, 40), (450, 400)], radius: 90),
        Stroke(brush: Paint("sand"), path: [(40, 450), (450, 60)], radius: 120, strength: 0.6),
        Stroke(brush: Paint("rock"), everywhere: true, radius: 9, slope: (30, 90))"#;
    let sizes = tiles(&edited(map(Template::Hills, grid(2)), work))
        .into_iter()
        .map(|tile| tile_file::encode(&tile, SampleStep::Metre).len());
    assert!(matches!(sizes.clone().max(), Some(..=150_000)), "{:?}", Vec::from_iter(sizes));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_stack_survives_the_tile_file_and_damage_to_it_is_no_panic(at: prop::sample::Index, byte: u8) {
        static BYTES: std::sync::LazyLock<Vec<u8>> = std::sync::LazyLock::new(|| {
            let script = r##"AddLayer(name: "a"), Pad(outline: [(9, 9), (20, 9), (9, 20)], height: 2, banks: 2),
                OnLayer(layer: "a", edit: Stroke(brush: Tint("#d06020"), path: [(9, 9)], radius: 2)),
                OnLayer(layer: "a", edit: Stroke(brush: Paint("ash"), path: [(9, 9)], radius: 2))"##;
            let tile = tiles(&flat(1, script)).remove(0);
            let bytes = tile_file::encode(&tile, SampleStep::Metre);
            assert!(tile.entries().count() == 2 && tile_file::decode(&bytes, SampleStep::Metre).unwrap() == tile);
            bytes
        });
        let damaged = with_checksum(BYTES.clone(), |bytes| *at.get_mut(bytes) = byte);
        if let Ok(tile) = tile_file::decode(&damaged, SampleStep::Metre) {
            prop_assert!(tile_file::decode(&tile_file::encode(&tile, SampleStep::Metre), SampleStep::Metre).is_ok());
        }
    }
}
