//! The tile file: a header, tagged sections and a checksum. `docs/format.md` gives the layout.

use std::collections::BTreeMap;

use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;

use super::planes::{self, HEIGHT_PLANES, SPLAT_PLANES};
use crate::error::{Error, Result, ensure};
use crate::world::{MaterialKey, Materials, Step, Tile};

type Tag = [u8; 4];

const MAGIC: &[u8; 8] = b"CALDTILE";
const VERSION: u16 = 1;
const HEIGHTS: Tag = *b"HGHT";
const MATERIALS: Tag = *b"MATS";
const SPLAT: Tag = *b"SPLT";
const DEFLATE_LEVEL: u8 = 4;

pub(super) fn encode(tile: &Tile, step: Step) -> Vec<u8> {
    let blank = Tile::blank(step);
    let mut sections: BTreeMap<Tag, Vec<u8>> =
        tile.foreign.iter().map(|(tag, body)| (*tag, body.to_vec())).collect();
    if tile.heights != blank.heights {
        sections.insert(HEIGHTS, compress_to_vec(&planes::pack_heights(tile, step), DEFLATE_LEVEL));
    }
    if tile.splats != blank.splats {
        let materials = tile.materials();
        sections.insert(MATERIALS, materials.iter().flat_map(|key| key.0.to_le_bytes()).collect());
        sections.insert(SPLAT, compress_to_vec(&planes::pack_splat(tile, &materials, step), DEFLATE_LEVEL));
    }
    let mut bytes = [&MAGIC[..], &VERSION.to_le_bytes(), &(step.tile_side() as u16).to_le_bytes()].concat();
    for (tag, body) in sections {
        bytes.extend(tag);
        bytes.extend((body.len() as u32).to_le_bytes());
        bytes.extend(body);
    }
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

pub(super) fn decode(bytes: &[u8], step: Step) -> Result<Tile> {
    let mut sections = sections_of(bytes, step)?;
    let mut tile = Tile::clone(Tile::blank(step));
    if let Some(body) = sections.remove(&HEIGHTS) {
        tile.heights = planes::unpack_heights(&inflate(body, HEIGHT_PLANES, step)?, step)?;
    }
    let (keys, rest) = sections.remove(&MATERIALS).unwrap_or_default().as_chunks();
    ensure!(rest.is_empty() && keys.len() <= Materials::MAX, "the tile's list of materials is damaged");
    let materials: Vec<MaterialKey> = keys.iter().map(|&key| MaterialKey(u64::from_le_bytes(key))).collect();
    if let Some(body) = sections.remove(&SPLAT) {
        tile.splats = planes::unpack_splat(inflate(body, SPLAT_PLANES, step)?, &materials, step)?;
    }
    for (tag, body) in sections {
        let name = tag.escape_ascii();
        ensure!(tag[0].is_ascii_lowercase(), "the tile's section {name} needs a newer version of Caldera");
        tile.foreign.push((tag, body.into()));
    }
    Ok(tile)
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N]> {
    let (taken, rest) = bytes.split_first_chunk().ok_or_else(truncated)?;
    *bytes = rest;
    Ok(*taken)
}

fn truncated() -> Error {
    Error::new("the tile is truncated; restore it from a backup or version control")
}

fn sections_of(bytes: &[u8], step: Step) -> Result<BTreeMap<Tag, &[u8]>> {
    let (summed, checksum) = bytes.split_last_chunk().ok_or_else(truncated)?;
    let mut rest = summed;
    ensure!(take(&mut rest)? == *MAGIC, "the file is damaged, or is not a Caldera tile");
    let version = u16::from_le_bytes(take(&mut rest)?);
    ensure!(version <= VERSION, "the tile has format {version}, which needs a newer version of Caldera");
    ensure!(
        crc32fast::hash(summed) == u32::from_le_bytes(*checksum),
        "the tile is damaged or truncated (its checksum is wrong); restore it from a backup or version control"
    );
    let (side, expected) = (usize::from(u16::from_le_bytes(take(&mut rest)?)), step.tile_side());
    ensure!(side == expected, "the tile has {side} samples a side, but this map's tiles have {expected}");
    let mut sections = BTreeMap::new();
    while !rest.is_empty() {
        let (tag, length): (Tag, _) = (take(&mut rest)?, u32::from_le_bytes(take(&mut rest)?));
        let body = rest.split_off(..length as usize).ok_or_else(truncated)?;
        ensure!(sections.insert(tag, body).is_none(), "the tile has two {} sections", tag.escape_ascii());
    }
    Ok(sections)
}

/// The size is known beforehand, so a small file cannot make the reader allocate much.
fn inflate(body: &[u8], planes: usize, step: Step) -> Result<Vec<u8>> {
    let size = planes * step.tile_side().pow(2);
    let bytes = decompress_to_vec_with_limit(body, size).ok().filter(|bytes| bytes.len() == size);
    bytes.ok_or_else(|| Error::new("a section of the tile is damaged"))
}
