//! The tile file: a header, tagged sections and a checksum. `docs/format.md` gives the layout.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::channels::{
    decode_channels, decode_hand_paint, decode_spline_delta, encode_channels, encode_hand_paint,
    encode_spline_delta, listed_materials, with_blank_patches_shared,
};
use super::planes;
use super::stack::{self, STACK};
use crate::error::{Error, ErrorKind, Result, ensure};
use crate::lava::ShapeId;
use crate::store::sections::{
    BorrowedSections, OwnedSections, SectionTag, deflate, inflate, join_sections, split_sections, take,
    truncated,
};
use crate::store::text;
use crate::world::{
    BASE_LAYER, CropMark, Layers, MaterialKey, SampleStep, SplineDelta, Tile, TileConflict, TileCoord,
    TilePart, TileStack,
};

const MAGIC: &[u8; 8] = b"CALDTILE";
const VERSION: u16 = 1;
/// Holds a section for each spline, tagged with its id.
const SPLINE_DELTAS: SectionTag = *b"SPLN";
/// Holds a section for each conflict, tagged with its index. Each holds [`CONFLICT_MASK`] and [`SIDES`].
const CONFLICTS: SectionTag = *b"CNFL";
const CONFLICT_MASK: SectionTag = *b"MASK";
/// The ids of the layers in conflict, unless that is the base alone.
const CONFLICT_LAYERS: SectionTag = *b"LYRS";
const SIDES: [SectionTag; 2] = [*b"OURS", *b"THRS"];
const CROPPED: SectionTag = *b"CROP";
const MERGE_ID: SectionTag = *b"mrge";
/// Zeros that lengthen a file until it passes the [`MAX_EXPANSION_RATIO`] check.
const PADDING: SectionTag = *b"pad ";
/// A guard against decompression bombs: a tile's spline deltas and stack may take this many bytes of memory, plus
/// [`MAX_EXPANSION_RATIO`] bytes for each byte of the file.
const BASE_MEMORY_BUDGET: usize = 16 << 20;
const MAX_EXPANSION_RATIO: usize = 256;

pub(crate) fn encode(tile: &Tile, step: SampleStep) -> Vec<u8> {
    let mut sections = tile_sections(tile, step);
    let sides = tile.conflicts.iter().flat_map(|conflict| &conflict.sides);
    let delta_bytes: usize = [tile].into_iter().chain(sides).map(spline_delta_bytes).sum();
    let min_length = delta_bytes.saturating_sub(BASE_MEMORY_BUDGET).div_ceil(MAX_EXPANSION_RATIO);
    let padding = min_length.saturating_sub(sections.values().map(Vec::len).sum());
    if padding > 0 {
        sections.insert(PADDING, vec![0; padding]);
    }
    with_header_and_checksum(sections, step)
}

fn with_header_and_checksum(sections: OwnedSections, step: SampleStep) -> Vec<u8> {
    let mut bytes = [
        &MAGIC[..],
        &VERSION.to_le_bytes(),
        &(step.tile_side() as u16).to_le_bytes(),
        &join_sections(sections),
    ]
    .concat();
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// The memory that a tile's spline deltas and stack entries take once decoded, with their blank patches shared.
fn spline_delta_bytes(tile: &Tile) -> usize {
    let step = tile.step();
    let decoded_bytes =
        |delta: &Arc<SplineDelta>| with_blank_patches_shared(SplineDelta::clone(delta), step).bytes(step);
    tile.spline_deltas.values().map(decoded_bytes).chain(tile.entries().map(|(_, entry)| entry.bytes())).sum()
}

/// Refuses a tile that [`decode`] would refuse.
pub(crate) fn require_readable(tile: &Tile) -> Result<()> {
    ensure!(
        spline_delta_bytes(tile) <= SplineDelta::MAX_BYTES_PER_TILE,
        "the tile's roads and rivers, landforms and layers would take more than the limit of {} MB of memory",
        SplineDelta::MAX_BYTES_PER_TILE >> 20
    );
    ensure!(
        tile.entries().count() <= TileStack::MAX_ENTRIES,
        "a tile holds at most {} landforms, roads, rivers and layers of hand work",
        TileStack::MAX_ENTRIES
    );
    Ok(())
}

pub(crate) fn has_conflicts(bytes: &[u8]) -> bool {
    sections_of(bytes, step_of(bytes)).is_ok_and(|sections| sections.contains_key(&CONFLICTS))
}

/// Like [`Tile::materials`], but reads only the file's material lists.
pub(crate) fn materials(bytes: &[u8]) -> Vec<MaterialKey> {
    let sections = sections_of(bytes, step_of(bytes)).unwrap_or_default();
    let stacked = sections.get(&STACK).and_then(|body| stack::materials(body).ok());
    listed_materials(&sections).chain(stacked.unwrap_or_default()).collect()
}

/// The layers that have work in the tile. It decodes nothing else.
pub(crate) fn layers(bytes: &[u8]) -> Vec<ShapeId> {
    let body = sections_of(bytes, step_of(bytes)).ok().and_then(|mut sections| sections.remove(&STACK));
    body.and_then(|body| stack::recorded_layers(body).ok()).unwrap_or_default().into_keys().collect()
}

pub(super) fn merge_id(bytes: &[u8]) -> Option<u64> {
    let body = *sections_of(bytes, step_of(bytes)).ok()?.get(&MERGE_ID)?;
    body.try_into().ok().map(u64::from_le_bytes)
}

/// Returns the file with its merge id set or removed. A damaged file is returned unchanged.
pub(super) fn with_merge_id(bytes: &[u8], id: Option<u64>) -> Vec<u8> {
    let Ok(found) = sections_of(bytes, step_of(bytes)) else { return bytes.to_vec() };
    if merge_id(bytes) == id {
        return bytes.to_vec();
    }
    let mut sections: OwnedSections = found.into_iter().map(|(tag, body)| (tag, body.to_vec())).collect();
    sections.remove(&MERGE_ID);
    if let Some(id) = id {
        sections.insert(MERGE_ID, id.to_le_bytes().to_vec());
    }
    with_header_and_checksum(sections, step_of(bytes))
}

fn tile_sections(tile: &Tile, step: SampleStep) -> OwnedSections {
    let mut sections = OwnedSections::new();
    encode_channels(tile, Tile::blank(step), &mut sections);
    for part in TilePart::all().filter(|&part| tile.differs_in(part, Tile::blank(step))) {
        match part {
            TilePart::SplineDeltas => {
                let deltas = tile.spline_deltas.iter();
                let nested = deltas
                    .map(|(id, delta)| (id.0.to_be_bytes(), join_sections(encode_spline_delta(delta, step))));
                sections.insert(SPLINE_DELTAS, join_sections(nested.collect()));
            }
            TilePart::Stack => {
                sections.extend(tile.stack.iter().map(|own| (STACK, stack::encode(own, tile))))
            }
            TilePart::HandPaint => encode_hand_paint(&tile.hand_paint, &mut sections),
            // Props have a file of their own.
            TilePart::Props => {}
            TilePart::Conflicts => {
                let conflicts = (0_u32..).zip(&tile.conflicts);
                let nested =
                    conflicts.map(|(index, conflict)| (index.to_be_bytes(), encode_conflict(conflict, step)));
                sections.insert(CONFLICTS, join_sections(nested.collect()));
            }
            TilePart::CropMark => {
                if let Some(CropMark { tile, to }) = tile.cropped {
                    let numbers = [tile.x, tile.y].into_iter().chain(to);
                    sections
                        .insert(CROPPED, numbers.flat_map(|number| (number as i16).to_le_bytes()).collect());
                }
            }
            TilePart::UnknownSections => {
                sections.extend(tile.unknown_sections.iter().map(|(tag, body)| (*tag, body.to_vec())));
            }
        }
    }
    sections
}

fn encode_conflict(conflict: &TileConflict, step: SampleStep) -> Vec<u8> {
    let mut sections = OwnedSections::new();
    sections.insert(CONFLICT_MASK, deflate(&planes::pack_conflict_mask(&conflict.mask, step)));
    if conflict.layers != BTreeSet::from([BASE_LAYER]) {
        sections.insert(CONFLICT_LAYERS, conflict.layers.iter().flat_map(|id| id.0.to_le_bytes()).collect());
    }
    for (tag, side) in SIDES.into_iter().zip(&conflict.sides) {
        sections.insert(tag, join_sections(tile_sections(side, step)));
    }
    join_sections(sections)
}

/// The sample spacing given in a file's header.
pub(crate) fn step_of(bytes: &[u8]) -> SampleStep {
    let side = bytes.get(MAGIC.len() + 2..).and_then(<[u8]>::first_chunk).copied().map(u16::from_le_bytes);
    if side.map(usize::from) == Some(SampleStep::HalfMetre.tile_side()) {
        SampleStep::HalfMetre
    } else {
        SampleStep::Metre
    }
}

/// Decodes a tile without its map, taking the sample spacing from the file's header.
pub(crate) fn decode_standalone(bytes: &[u8]) -> Result<Tile> {
    decode(bytes, step_of(bytes))
}

pub(crate) fn decode(bytes: &[u8], step: SampleStep) -> Result<Tile> {
    decode_for(bytes, step, None)
}

/// With `finished_with`, it leaves out the stack if the land was composited with those layers' settings. Such a tile
/// is quick to read, and must never be saved.
pub(crate) fn decode_for(bytes: &[u8], step: SampleStep, finished_with: Option<&Layers>) -> Result<Tile> {
    ensure!(!text::is_lfs_pointer(bytes), text::lfs_pointer_error());
    let mut sections = sections_of(bytes, step)
        .map_err(|cause| if text::has_conflict_markers(bytes) { text::markers_error() } else { cause })?;
    sections.retain(|tag, _| ![MERGE_ID, PADDING].contains(tag));
    if let (Some(layers), Some(body)) = (finished_with, sections.get(&STACK))
        && layers.match_record(&stack::recorded_layers(body)?)
    {
        sections.remove(&STACK);
    }
    let mut memory_budget = BASE_MEMORY_BUDGET + MAX_EXPANSION_RATIO * bytes.len();
    let conflicts = split_sections(sections.remove(&CONFLICTS).unwrap_or_default())?;
    ensure!(conflicts.len() <= TileConflict::MAX_PER_TILE, "the tile holds the conflicts of too many merges");
    let mut tile = decode_terrain(sections, step, &mut memory_budget)?;
    for body in conflicts.into_values() {
        let mut parts = split_sections(body)?;
        let mask = inflate(parts.remove(&CONFLICT_MASK).unwrap_or_default(), 1, step)?;
        let [ours, theirs] = SIDES.map(|tag| {
            decode_terrain(split_sections(parts.remove(&tag).unwrap_or_default())?, step, &mut memory_budget)
        });
        let mask = planes::unpack_conflict_mask(&mask, step);
        let sides = [ours?, theirs?];
        let ids = parts.remove(&CONFLICT_LAYERS).unwrap_or(&[0; 4]).as_chunks().0;
        let layers = ids.iter().map(|&id| ShapeId(u32::from_le_bytes(id))).collect();
        ensure!(!mask.is_empty() && parts.is_empty(), "a conflict in the tile is damaged");
        tile.conflicts.push(Arc::new(TileConflict { mask, sides, layers }));
    }
    Ok(tile)
}

/// Decodes a tile's terrain. Spline deltas and the stack are the only parts of unbounded size, so they are charged to `memory_budget`,
/// in bytes.
fn decode_terrain(
    mut sections: BorrowedSections,
    step: SampleStep,
    memory_budget: &mut usize,
) -> Result<Tile> {
    let mut tile = decode_channels(&mut sections, Tile::blank(step))?;
    tile.hand_paint = decode_hand_paint(&mut sections)?;
    if let Some(body) = sections.remove(&CROPPED) {
        let numbers =
            Vec::from_iter(body.as_chunks().0.iter().map(|&pair| i32::from(i16::from_le_bytes(pair))));
        let [x, y, west, south, east, north] = numbers[..] else {
            return Err(Error::new("the tile's crop mark is damaged"));
        };
        let coord = TileCoord::try_from(TileCoord::new(x, y).to_string())?;
        tile.cropped = Some(CropMark { tile: coord, to: [west, south, east, north] });
    }
    let min_remaining = memory_budget.saturating_sub(SplineDelta::MAX_BYTES_PER_TILE);
    let mut charge = |bytes: usize| {
        let too_large = || {
            Error::new(
                "the tile's roads and rivers, or its layers, would take far more memory than a real tile's",
            )
        };
        *memory_budget =
            memory_budget.checked_sub(bytes).filter(|&left| left >= min_remaining).ok_or_else(too_large)?;
        Ok(())
    };
    if let Some(body) = sections.remove(&STACK) {
        tile.stack = Some(Arc::new(stack::decode(body, &tile, &mut charge)?));
    }
    for (id, body) in split_sections(sections.remove(&SPLINE_DELTAS).unwrap_or_default())? {
        let mut parts = split_sections(body)?;
        let delta = decode_spline_delta(&mut parts, step)?;
        ensure!(
            parts.is_empty(),
            ErrorKind::NewerFormat.error("a road or river in the tile needs a newer version of Caldera")
        );
        charge(delta.bytes(step))?;
        tile.spline_deltas.insert(ShapeId(u32::from_be_bytes(id)), Arc::new(delta));
    }
    for (tag, body) in sections {
        let name = tag.escape_ascii();
        ensure!(
            tag[0].is_ascii_lowercase(),
            ErrorKind::NewerFormat
                .error(format_args!("the tile's section {name} needs a newer version of Caldera"))
        );
        tile.unknown_sections.push((tag, body.into()));
    }
    Ok(tile)
}

fn sections_of(bytes: &[u8], step: SampleStep) -> Result<BorrowedSections<'_>> {
    let (summed, checksum) = bytes.split_last_chunk().ok_or_else(truncated)?;
    let mut rest = summed;
    ensure!(take(&mut rest)? == *MAGIC, "the file is damaged, or is not a Caldera tile");
    let version = u16::from_le_bytes(take(&mut rest)?);
    ensure!(
        version <= VERSION,
        ErrorKind::NewerFormat
            .error(format_args!("the tile has format {version}, which needs a newer version of Caldera"))
    );
    ensure!(
        crc32fast::hash(summed) == u32::from_le_bytes(*checksum),
        "the tile is damaged or truncated (its checksum is wrong); restore it from a backup or version control"
    );
    let side = usize::from(u16::from_le_bytes(take(&mut rest)?));
    let expected = step.tile_side();
    ensure!(side == expected, "the tile has {side} samples a side, but this map's tiles have {expected}");
    split_sections(rest)
}
