//! Every channel in the table is saved, merged, undone, confined and kept when the map grows.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::DVec2;

use crate::edit::{Edit, History, Transaction};
use crate::lava::Area;
use crate::store::Document;
use crate::testing::{edited, flat, merge, same_map, saved, tiles};
use crate::world::{Channel, ChannelKind, PatchCoord, SplatPatch, Tile, TileSource, WorkArea};

const PATCH: PatchCoord = PatchCoord { x: 7, y: 3 };

/// Sets the samples of [`PATCH`] for which `is_set`, to a value that depends on `variant` where the type allows.
fn write(channel: Channel, variant: u8, is_set: impl Fn(usize) -> bool, transaction: &mut Transaction) {
    let samples = transaction.contents.grid().step.patch_samples();
    let material = transaction.contents.materials.named(["snow", "ash"][usize::from(variant)]).unwrap().key;
    let index = PATCH.index_in_tile();
    let tile = transaction.tile_mut(PATCH.tile()).unwrap();
    let mut filled = tile.clone();
    match channel.kind() {
        ChannelKind::Heights(sheet) => {
            filled.sheet_mut(sheet).heights[index] = vec![f32::from(variant + 1); samples].into()
        }
        ChannelKind::Splats(sheet) => {
            filled.sheet_mut(sheet).splats[index] = Arc::new(SplatPatch::filled(material, samples))
        }
        ChannelKind::Plain => {
            filled
                .channel_mut(channel)
                .set_patch_bytes(index, &vec![variant + 1; samples * channel.bytes_per_sample()]);
        }
    }
    tile.channel_mut(channel).take_samples(
        filled.channel(channel),
        index,
        &Vec::from_iter((0..samples).map(is_set)),
    );
}

fn written(channel: Channel, variant: u8, is_set: impl Fn(usize) -> bool) -> Document {
    let mut document = flat(1, "");
    let mut transaction = Transaction::begin(&document);
    write(channel, variant, is_set, &mut transaction);
    assert!(transaction.commit_without_undo(&mut document).unwrap(), "{channel:?}");
    document
}

/// Which samples of [`PATCH`] differ from a flat map's.
fn changed(channel: Channel, document: &Document) -> Vec<bool> {
    let tile = document.tiles.tile(PATCH.tile()).unwrap();
    tile.channel(channel).differing_samples(tiles(&flat(1, ""))[0].channel(channel), PATCH.index_in_tile())
}

#[test]
fn channels_have_distinct_tags_and_conflict_bits() {
    let tags = BTreeSet::from_iter(Channel::all().map(|channel| channel.info().tag));
    assert_eq!(tags.len(), Channel::all().count());
    let mut used = 0;
    for bit in Channel::all().filter_map(|channel| channel.info().conflict_bit) {
        assert!(bit.is_power_of_two());
        assert_eq!(used & bit, 0);
        used |= bit;
    }
}

#[test]
fn every_channel_is_saved() {
    for channel in Channel::all() {
        let (folder, document) = saved(written(channel, 0, |sample| sample % 3 == 0));
        assert!(same_map(&document, &written(channel, 0, |sample| sample % 3 == 0)), "{channel:?}");
        assert!(same_map(&Document::open(folder.path()).unwrap(), &document), "{channel:?}");
    }
}

#[test]
fn every_channel_merges_by_sample_and_loses_neither_side() {
    for channel in Channel::all() {
        let base = flat(1, "");
        let ours = written(channel, 0, |sample| sample < 10);
        let apart = merge([&base, &ours, &written(channel, 0, |sample| (10..20).contains(&sample))]);
        assert!(same_map(&apart, &written(channel, 0, |sample| sample < 20)), "{channel:?}");

        let theirs = written(channel, 1, |sample| sample < 10);
        let overlapping = merge([&base, &ours, &theirs]);
        let has_conflict = tiles(&overlapping).iter().any(Tile::has_conflicts);
        assert_eq!(has_conflict, !same_map(&ours, &theirs), "{channel:?}");
        if has_conflict {
            let at = PATCH.centre();
            let script = format!("Resolve(conflict: Land(at: ({}, {})), take: Theirs)", at.x, at.y);
            assert!(tiles(&edited(overlapping, &script))[0] == tiles(&theirs)[0], "{channel:?}");
        }
    }
}

#[test]
fn every_channel_is_undone() {
    for channel in Channel::all() {
        let mut document = flat(1, "");
        let mut history = History::default();
        let mut transaction = Transaction::begin(&document);
        write(channel, 0, |_| true, &mut transaction);
        history.commit(Edit::Together(Vec::new()), transaction, &mut document).unwrap();
        assert!(history.bytes_in_memory() > 0, "{channel:?}");
        history.undo(&mut document).unwrap();
        assert!(same_map(&document, &flat(1, "")), "{channel:?}");
        history.redo(&mut document).unwrap();
        assert!(same_map(&document, &written(channel, 0, |_| true)), "{channel:?}");
    }
}

#[test]
fn every_channel_is_confined_to_the_work_area() {
    for channel in Channel::all() {
        let changed_within = |min: DVec2, max: DVec2| {
            let mut document = flat(1, "");
            let mut transaction = Transaction::begin(&document);
            transaction.work_area = Some(WorkArea::inside(Area { min, max }).unwrap());
            write(channel, 0, |_| true, &mut transaction);
            transaction.confine(channel, PATCH).unwrap();
            transaction.restore_outside().unwrap();
            transaction.commit_without_undo(&mut document).unwrap();
            changed(channel, &document)
        };
        assert!(!changed_within(DVec2::ZERO, DVec2::splat(64.0)).contains(&true), "{channel:?}");
        let at_border = changed_within(PATCH.south_west(), DVec2::splat(256.0));
        assert!(!at_border[0], "{channel:?}");
        assert!(at_border[at_border.len() - 1], "{channel:?}");
    }
}

#[test]
fn every_channel_is_kept_when_the_map_grows_and_is_cropped_again() {
    for channel in Channel::all() {
        let document = written(channel, 0, |sample| sample % 3 == 0);
        let expected = changed(channel, &document);
        let grown = edited(document, "Grow(east: 1, south: 1)");
        assert_eq!(changed(channel, &grown), expected, "{channel:?}");
        assert_eq!(changed(channel, &edited(grown, "Crop(east: 1, south: 1)")), expected, "{channel:?}");
    }
}
