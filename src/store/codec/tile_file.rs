//! The tile file: a header, tagged sections and a checksum. `docs/format.md` gives the layout.

use std::collections::BTreeMap;
use std::sync::Arc;

use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;

use super::planes::{self, HEIGHT_PLANES, LEGACY_SPLAT_PLANES};
use crate::error::{Error, ErrorKind, Result, ensure};
use crate::lava::ShapeId;
use crate::store::text;
use crate::world::{
    CropMark, MaterialKey, Materials, SampleStep, SheetData, Splats, SplineDelta, Splines, Tile,
    TileConflict, TileCoord, materials_in,
};

type SectionTag = [u8; 4];

const MAGIC: &[u8; 8] = b"CALDTILE";
const VERSION: u16 = 1;
/// The tags of a sheet's heights, material list, splat weights, and splat weights in the layout of formats 1 to 4.
const GROUND: [SectionTag; 4] = [*b"HGHT", *b"MATS", *b"MIXS", *b"SPLT"];
const UNDERSIDE: [SectionTag; 4] = [*b"UHGT", *b"UMAT", *b"UMIX", *b"USPL"];
const HOLES: SectionTag = *b"HOLE";
/// Holds a section for each spline, tagged with its id. Each holds the [`GROUND`] and [`APPLIED_SPLATS`] sections.
const SPLINE_DELTAS: SectionTag = *b"SPLN";
const APPLIED_SPLATS: [SectionTag; 3] = [*b"LMAT", *b"LMIX", *b"LSPL"];
/// Holds a section for each conflict, tagged with its index. Each holds [`CONFLICT_MASK`] and [`SIDES`].
const CONFLICTS: SectionTag = *b"CNFL";
const CONFLICT_MASK: SectionTag = *b"MASK";
const SIDES: [SectionTag; 2] = [*b"OURS", *b"THRS"];
const CROPPED: SectionTag = *b"CROP";
const MERGE_ID: SectionTag = *b"mrge";
/// Zeros that lengthen a file until it passes the [`MAX_EXPANSION_RATIO`] check.
const PADDING: SectionTag = *b"pad ";
const DEFLATE_LEVEL: u8 = 4;
/// A guard against decompression bombs: a tile's spline deltas may take this many bytes of memory, plus
/// [`MAX_EXPANSION_RATIO`] bytes for each byte of the file.
const BASE_MEMORY_BUDGET: usize = 16 << 20;
const MAX_EXPANSION_RATIO: usize = 256;

type OwnedSections = BTreeMap<SectionTag, Vec<u8>>;
type BorrowedSections<'a> = BTreeMap<SectionTag, &'a [u8]>;

pub(crate) fn encode(tile: &Tile, step: SampleStep) -> Vec<u8> {
    let mut sections = land_sections(tile, step);
    if !tile.conflicts.is_empty() {
        let conflict_section = |(number, conflict): (u32, &Arc<TileConflict>)| {
            let mask = compress_to_vec(&planes::pack_conflict_mask(&conflict.mask, step), DEFLATE_LEVEL);
            let sides = SIDES
                .into_iter()
                .zip(conflict.sides.iter().map(|side| join_sections(land_sections(side, step))));
            (number.to_be_bytes(), join_sections(sides.chain([(CONFLICT_MASK, mask)]).collect()))
        };
        sections.insert(CONFLICTS, join_sections((0..).zip(&tile.conflicts).map(conflict_section).collect()));
    }
    let sides = tile.conflicts.iter().flat_map(|conflict| &conflict.sides);
    let needed = [tile]
        .into_iter()
        .chain(sides)
        .map(spline_delta_bytes)
        .sum::<usize>()
        .saturating_sub(BASE_MEMORY_BUDGET);
    let padding = needed.div_ceil(MAX_EXPANSION_RATIO).saturating_sub(sections.values().map(Vec::len).sum());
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

/// The memory that a tile's spline deltas take once decoded, with their blank patches shared.
fn spline_delta_bytes(tile: &Tile) -> usize {
    let step = tile.step();
    let blank = &Tile::blank(step).ground;
    let decoded = |SplineDelta { change, applied_splats }: &SplineDelta| SplineDelta {
        change: SheetData {
            heights: share_blank_patches(&blank.heights, change.heights.clone()),
            splats: share_blank_patches(&blank.splats, change.splats.clone()),
        },
        applied_splats: share_blank_patches(&blank.splats, applied_splats.clone()),
    };
    tile.spline_deltas.values().map(|delta| decoded(delta).bytes(step)).sum()
}

/// Refuses a tile that [`decode`] would refuse.
pub(crate) fn require_readable(tile: &Tile) -> Result<()> {
    ensure!(
        spline_delta_bytes(tile) <= SplineDelta::MAX_BYTES_PER_TILE,
        "the tile's roads and rivers would take more than the limit of {} MB of memory",
        SplineDelta::MAX_BYTES_PER_TILE >> 20
    );
    Ok(())
}

pub(crate) fn has_conflicts(bytes: &[u8]) -> bool {
    sections_of(bytes, step_of(bytes)).is_ok_and(|sections| sections.contains_key(&CONFLICTS))
}

/// Like [`Tile::materials`], but reads only the file's material lists.
pub(crate) fn materials(bytes: &[u8]) -> Vec<MaterialKey> {
    let sections = sections_of(bytes, step_of(bytes)).unwrap_or_default();
    let listed = |[_, list, ..]: [SectionTag; 4]| {
        let keys = sections.get(&list).copied().unwrap_or_default().as_chunks().0;
        keys.iter().map(|&key| MaterialKey(u64::from_le_bytes(key)))
    };
    listed(GROUND).chain(listed(UNDERSIDE).filter(|&key| key != MaterialKey::ROCK)).collect()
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

fn land_sections(tile: &Tile, step: SampleStep) -> OwnedSections {
    let blank = Tile::blank(step);
    let mut sections: OwnedSections =
        tile.unknown_sections.iter().map(|(tag, body)| (*tag, body.to_vec())).collect();
    put_surface(&mut sections, GROUND, &tile.ground, &blank.ground, step);
    put_surface(&mut sections, UNDERSIDE, &tile.underside, &blank.underside, step);
    if tile.holes != blank.holes {
        sections.insert(HOLES, compress_to_vec(&planes::pack_holes(&tile.holes, step), DEFLATE_LEVEL));
    }
    if let Some(CropMark { tile, to }) = tile.cropped {
        let numbers = [tile.x, tile.y].into_iter().chain(to);
        sections.insert(CROPPED, numbers.flat_map(|number| (number as i16).to_le_bytes()).collect());
    }
    if !tile.spline_deltas.is_empty() {
        let delta_section = |(id, delta): (&ShapeId, &Arc<SplineDelta>)| {
            let mut parts = OwnedSections::new();
            put_surface(&mut parts, GROUND, &delta.change, &blank.ground, step);
            put_splats(&mut parts, APPLIED_SPLATS, &delta.applied_splats, &blank.ground.splats);
            (id.0.to_be_bytes(), join_sections(parts))
        };
        sections.insert(SPLINE_DELTAS, join_sections(tile.spline_deltas.iter().map(delta_section).collect()));
    }
    sections
}

fn join_sections(sections: OwnedSections) -> Vec<u8> {
    let framed =
        |(tag, body): (SectionTag, Vec<u8>)| [&tag[..], &(body.len() as u32).to_le_bytes(), &body].concat();
    sections.into_iter().map(framed).collect::<Vec<_>>().concat()
}

fn put_surface(
    sections: &mut OwnedSections,
    [heights, paint @ ..]: [SectionTag; 4],
    surface: &SheetData,
    blank: &SheetData,
    step: SampleStep,
) {
    if surface.heights != blank.heights {
        sections
            .insert(heights, compress_to_vec(&planes::pack_heights(&surface.heights, step), DEFLATE_LEVEL));
    }
    put_splats(sections, paint, &surface.splats, &blank.splats);
}

fn put_splats(
    sections: &mut OwnedSections,
    [list, weights, _]: [SectionTag; 3],
    splats: &Splats,
    blank: &Splats,
) {
    if splats != blank {
        let materials = materials_in(splats);
        sections.insert(list, materials.iter().flat_map(|key| key.0.to_le_bytes()).collect());
        sections.insert(weights, compress_to_vec(&planes::pack_paint(splats, &materials), DEFLATE_LEVEL));
    }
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
    ensure!(!text::is_lfs_pointer(bytes), text::lfs_pointer_error());
    let mut sections = sections_of(bytes, step)
        .map_err(|cause| if text::has_conflict_markers(bytes) { text::markers_error() } else { cause })?;
    sections.retain(|tag, _| ![MERGE_ID, PADDING].contains(tag));
    let mut memory_budget = BASE_MEMORY_BUDGET + MAX_EXPANSION_RATIO * bytes.len();
    let conflicts = split_sections(sections.remove(&CONFLICTS).unwrap_or_default())?;
    ensure!(conflicts.len() <= TileConflict::MAX_PER_TILE, "the tile holds the conflicts of too many merges");
    let mut tile = take_land(sections, step, &mut memory_budget)?;
    for body in conflicts.into_values() {
        let mut parts = split_sections(body)?;
        let mask = inflate(parts.remove(&CONFLICT_MASK).unwrap_or_default(), 1, step)?;
        let [ours, theirs] = SIDES.map(|tag| {
            take_land(split_sections(parts.remove(&tag).unwrap_or_default())?, step, &mut memory_budget)
        });
        let mask = planes::unpack_conflict_mask(&mask, step);
        let sides = [ours?, theirs?];
        ensure!(!mask.is_empty() && parts.is_empty(), "a conflict in the tile is damaged");
        tile.conflicts.push(Arc::new(TileConflict { mask, sides }));
    }
    Ok(tile)
}

/// Decodes a tile's terrain. Spline deltas are the only part of unbounded size, so they are charged to `memory_budget`,
/// in bytes.
fn take_land(mut sections: BorrowedSections, step: SampleStep, memory_budget: &mut usize) -> Result<Tile> {
    let blank = Tile::blank(step);
    let mut tile = Tile {
        ground: take_surface(&mut sections, GROUND, &blank.ground, step)?,
        underside: take_surface(&mut sections, UNDERSIDE, &blank.underside, step)?,
        ..Tile::clone(blank)
    };
    if let Some(body) = sections.remove(&HOLES) {
        tile.holes = share_blank_patches(&blank.holes, planes::unpack_holes(&inflate(body, 1, step)?, step));
    }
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
    for (id, body) in split_sections(sections.remove(&SPLINE_DELTAS).unwrap_or_default())? {
        let mut parts = split_sections(body)?;
        let change = take_surface(&mut parts, GROUND, &blank.ground, step)?;
        let applied_splats = take_splats(&mut parts, APPLIED_SPLATS, &blank.ground.splats, step)?;
        ensure!(
            parts.is_empty(),
            ErrorKind::NewerFormat.error("a road or river in the tile needs a newer version of Caldera")
        );
        let delta = SplineDelta { change, applied_splats };
        let too_large =
            || Error::new("the tile's roads and rivers would take far more memory than a real tile's");
        *memory_budget = memory_budget
            .checked_sub(delta.bytes(step))
            .filter(|&left| left >= min_remaining)
            .ok_or_else(too_large)?;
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

/// Replaces blank patches with the shared blank patch, so that they take no memory.
fn share_blank_patches<T: PartialEq + ?Sized, const N: usize>(
    blank: &[Arc<T>; N],
    patches: [Arc<T>; N],
) -> [Arc<T>; N] {
    patches.map(|patch| if patch == blank[0] { blank[0].clone() } else { patch })
}

fn take_surface(
    sections: &mut BorrowedSections,
    [heights, paint @ ..]: [SectionTag; 4],
    blank: &SheetData,
    step: SampleStep,
) -> Result<SheetData> {
    let heights = match sections.remove(&heights) {
        Some(body) => share_blank_patches(
            &blank.heights,
            planes::unpack_heights(&inflate(body, HEIGHT_PLANES, step)?, step)?,
        ),
        None => blank.heights.clone(),
    };
    Ok(SheetData { heights, splats: take_splats(sections, paint, &blank.splats, step)? })
}

fn take_splats(
    sections: &mut BorrowedSections,
    [list, weights, old_weights]: [SectionTag; 3],
    blank: &Splats,
    step: SampleStep,
) -> Result<Splats> {
    let (keys, rest) = sections.remove(&list).unwrap_or_default().as_chunks();
    ensure!(rest.is_empty() && keys.len() <= Materials::MAX, "the tile's list of materials is damaged");
    let materials: Vec<MaterialKey> = keys.iter().map(|&key| MaterialKey(u64::from_le_bytes(key))).collect();
    let splats = match [weights, old_weights].map(|tag| sections.remove(&tag)) {
        [Some(body), _] => {
            let bytes = decompress_to_vec_with_limit(body, planes::max_paint_bytes(step)).unwrap_or_default();
            planes::unpack_paint(&bytes, &materials, step)?
        }
        [_, Some(body)] => {
            planes::unpack_legacy_paint(inflate(body, LEGACY_SPLAT_PLANES, step)?, &materials, step)?
        }
        _ => return Ok(blank.clone()),
    };
    Ok(share_blank_patches(blank, splats))
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N]> {
    let (taken, rest) = bytes.split_first_chunk().ok_or_else(truncated)?;
    *bytes = rest;
    Ok(*taken)
}

fn truncated() -> Error {
    Error::new("the tile is truncated; restore it from a backup or version control")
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

fn split_sections(mut rest: &[u8]) -> Result<BorrowedSections<'_>> {
    let mut sections = BorrowedSections::new();
    while !rest.is_empty() {
        let tag: SectionTag = take(&mut rest)?;
        let length = u32::from_le_bytes(take(&mut rest)?);
        let body = rest.split_off(..length as usize).ok_or_else(truncated)?;
        ensure!(sections.insert(tag, body).is_none(), "the tile has two {} sections", tag.escape_ascii());
        ensure!(sections.len() <= Splines::MAX, "the tile has more than {} sections", Splines::MAX);
    }
    Ok(sections)
}

/// Decompresses a section. Its size is known in advance, so a small file cannot force a large allocation.
fn inflate(body: &[u8], planes: usize, step: SampleStep) -> Result<Vec<u8>> {
    let size = planes * step.tile_side().pow(2);
    let bytes = decompress_to_vec_with_limit(body, size).ok().filter(|bytes| bytes.len() == size);
    bytes.ok_or_else(|| Error::new("a section of the tile is damaged"))
}
