//! A tile's stack as sections of its file. `docs/format.md` gives the layout.

use std::collections::BTreeMap;
use std::sync::Arc;

use strum::VariantArray;

use super::channels::{
    decode_channels, decode_hand_paint, decode_heights, encode_channels, encode_hand_paint, encode_heights,
    listed_materials,
};
use crate::error::{Error, ErrorKind, Result, ensure};
use crate::lava::ShapeId;
use crate::store::sections::{
    BorrowedSections, OwnedSections, SectionTag, join_sections, split_sections, take,
};
use crate::world::{
    BASE_LAYER, Channel, Entry, EntryKey, EntrySource, HeightBlend, HeightMask, Landform, LayerBlend,
    MaterialKey, PATCHES_PER_TILE, PatchSet, Repaint, SampleStep, Tile, TileStack,
};

pub(super) const STACK: SectionTag = *b"STAK";
const LAYERS: SectionTag = *b"LAYR";
const BASE: SectionTag = *b"BASE";
/// For each channel, the patches in which the bedrock differs from the finished land. It stores only those.
const OWN_PATCHES: SectionTag = *b"PTCH";
/// Holds a section for each entry, tagged with its index.
const ENTRIES: SectionTag = *b"ENTS";
const KEY: SectionTag = *b"EKEY";
const BLEND: SectionTag = *b"BLND";
const WEIGHTS: SectionTag = *b"WGHT";
const REPAINTS: SectionTag = *b"RPNT";

fn damaged() -> Error {
    Error::new("the tile's layers are damaged")
}

pub(super) fn encode(stack: &TileStack, finished: &Tile) -> Vec<u8> {
    let record =
        |(id, blend): (&ShapeId, &LayerBlend)| [id.0, blend.order.to_bits(), blend.opacity.to_bits()];
    let entries = (0_u32..)
        .zip(&stack.entries)
        .map(|(index, (&key, entry))| (index.to_be_bytes(), encode_entry(key, entry)));
    join_sections(OwnedSections::from([
        (LAYERS, stack.layers.iter().flat_map(record).flat_map(u32::to_le_bytes).collect()),
        (BASE, encode_base(&stack.base, finished)),
        (ENTRIES, join_sections(entries.collect())),
    ]))
}

fn encode_base(base: &Tile, finished: &Tile) -> Vec<u8> {
    let blank = Tile::blank(base.step());
    let mut own = Tile::clone(blank);
    let mut patch_sets = Vec::new();
    for channel in Channel::all() {
        let patches = base.channel(channel).differing_patches(finished.channel(channel));
        for patch in patches.indices() {
            own.channel_mut(channel).copy_patch(base.channel(channel), patch);
        }
        patch_sets.extend(patches.0.to_le_bytes());
    }
    let mut sections = OwnedSections::from([(OWN_PATCHES, patch_sets)]);
    encode_channels(&own, blank, &mut sections);
    join_sections(sections)
}

fn encode_entry(EntryKey { layer, rank, source }: EntryKey, entry: &Entry) -> Vec<u8> {
    let step = entry.land.step();
    let (kind, object) = match source {
        EntrySource::Landform(id) => (0, id.0),
        EntrySource::Spline(id) => (1, id.0),
        EntrySource::Hand => (2, 0),
        EntrySource::FilledHoles => (3, 0),
    };
    let mut sections =
        OwnedSections::from([(KEY, [layer.0, rank, kind, object].map(u32::to_le_bytes).concat())]);
    encode_channels(&entry.land, Tile::transparent(step), &mut sections);
    encode_hand_paint(&entry.land.hand_paint, &mut sections);
    if !entry.repaints.is_empty() {
        let words = entry
            .repaints
            .iter()
            .flat_map(|(&patch, repaint)| [patch as u32, repaint.origin, repaint.result]);
        sections.insert(REPAINTS, words.flat_map(u32::to_le_bytes).collect());
    }
    if let Some(HeightMask { blend, weights }) = &entry.mask {
        sections.insert(BLEND, vec![*blend as u8]);
        encode_heights(weights, WEIGHTS, step, &mut sections);
    }
    join_sections(sections)
}

fn take_words<const N: usize>(bytes: &mut &[u8]) -> Result<[u32; N]> {
    let mut words = [0; N];
    for word in &mut words {
        *word = u32::from_le_bytes(take(bytes)?);
    }
    Ok(words)
}

/// The layers' settings that the tile was composited with. It decodes nothing else.
pub(super) fn recorded_layers(body: &[u8]) -> Result<BTreeMap<ShapeId, LayerBlend>> {
    let mut records = split_sections(body)?.remove(&LAYERS).unwrap_or_default();
    let mut layers = BTreeMap::new();
    while !records.is_empty() {
        let [id, order, opacity] = take_words(&mut records)?;
        let [order, opacity] = [order, opacity].map(f32::from_bits);
        ensure!(order > 0.0 && (0.0..=1.0).contains(&opacity) && ShapeId(id) != BASE_LAYER, damaged());
        layers.insert(ShapeId(id), LayerBlend { order, opacity });
    }
    Ok(layers)
}

/// The materials of the bedrock and the entries. It decodes only their lists.
pub(super) fn materials(body: &[u8]) -> Result<Vec<MaterialKey>> {
    let mut sections = split_sections(body)?;
    let entries = split_sections(sections.remove(&ENTRIES).unwrap_or_default())?;
    let mut keys = Vec::new();
    for land in entries.into_values().chain(sections.remove(&BASE)) {
        keys.extend(listed_materials(&split_sections(land)?));
    }
    Ok(keys)
}

fn require_all_read(sections: &BorrowedSections) -> Result<()> {
    ensure!(
        sections.is_empty(),
        ErrorKind::NewerFormat.error("the tile's layers need a newer version of Caldera")
    );
    Ok(())
}

/// `charge` is told the memory that each entry takes, and fails if the file cannot justify it.
pub(super) fn decode(
    body: &[u8],
    finished: &Tile,
    mut charge: impl FnMut(usize) -> Result<()>,
) -> Result<TileStack> {
    let mut sections = split_sections(body)?;
    sections.remove(&LAYERS);
    let base = decode_base(sections.remove(&BASE).unwrap_or_default(), finished)?;
    let mut stack = TileStack { base, entries: BTreeMap::new(), layers: recorded_layers(body)? };
    for body in split_sections(sections.remove(&ENTRIES).unwrap_or_default())?.into_values() {
        let (key, entry) = decode_entry(body, finished.step())?;
        charge(entry.bytes())?;
        ensure!(key != EntryKey::BEDROCK && stack.entries.insert(key, Arc::new(entry)).is_none(), damaged());
    }
    require_all_read(&sections)?;
    Ok(stack)
}

fn decode_base(body: &[u8], finished: &Tile) -> Result<Tile> {
    let mut sections = split_sections(body)?;
    let mut patch_sets = sections.remove(&OWN_PATCHES).unwrap_or_default();
    let mut base = decode_channels(&mut sections, Tile::blank(finished.step()))?;
    for channel in Channel::all() {
        for patch in PatchSet(u64::from_le_bytes(take(&mut patch_sets)?)).complement().indices() {
            base.channel_mut(channel).copy_patch(finished.channel(channel), patch);
        }
    }
    require_all_read(&sections)?;
    Ok(base)
}

fn decode_entry(body: &[u8], step: SampleStep) -> Result<(EntryKey, Entry)> {
    let mut sections = split_sections(body)?;
    let [layer, rank, kind, object] = take_words(&mut sections.remove(&KEY).unwrap_or_default())?;
    let source = match kind {
        0 => EntrySource::Landform(ShapeId(object)),
        1 => EntrySource::Spline(ShapeId(object)),
        2 => EntrySource::Hand,
        3 => EntrySource::FilledHoles,
        _ => return Err(damaged()),
    };
    ensure!(rank <= Landform::MAX_RANK, damaged());
    let mut entry =
        Entry { land: decode_channels(&mut sections, Tile::transparent(step))?, ..Entry::empty(step) };
    entry.land.hand_paint = decode_hand_paint(&mut sections)?;
    let mut repaints = sections.remove(&REPAINTS).unwrap_or_default();
    while !repaints.is_empty() {
        let [patch, origin, result] = take_words(&mut repaints)?;
        ensure!((patch as usize) < PATCHES_PER_TILE, damaged());
        entry.repaints.insert(patch as usize, Repaint { origin, result });
    }
    if let Some(blend) = sections.remove(&BLEND) {
        let blend = blend
            .first()
            .and_then(|&index| HeightBlend::VARIANTS.get(usize::from(index)))
            .ok_or_else(damaged)?;
        let mut mask = HeightMask::blank(*blend, step);
        decode_heights(&mut sections, WEIGHTS, step, &mut mask.weights)?;
        entry.mask = Some(mask);
        entry.share_blank_patches();
    }
    require_all_read(&sections)?;
    Ok((EntryKey { layer: ShapeId(layer), rank, source }, entry))
}
