//! The tile file: a header, tagged sections and a checksum. `docs/format.md` gives the layout.

use std::collections::BTreeMap;
use std::sync::Arc;

use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;

use super::planes::{self, HEIGHT_PLANES, SPLAT_PLANES};
use crate::error::{Error, Result, ensure};
use crate::lava::ShapeId;
use crate::world::{MaterialKey, Materials, Splats, Step, Surface, Tile, Trace, materials_in};

type Tag = [u8; 4];

const MAGIC: &[u8; 8] = b"CALDTILE";
const VERSION: u16 = 1;
/// For heights, for the list of materials, and for the splat.
const GROUND: [Tag; 3] = [*b"HGHT", *b"MATS", *b"SPLT"];
const UNDERSIDE: [Tag; 3] = [*b"UHGT", *b"UMAT", *b"USPL"];
const HOLES: Tag = *b"HOLE";
/// Holds a section for each spline, tagged with its id. That holds the ground's three, and [`LAID`].
const TRACES: Tag = *b"SPLN";
const LAID: [Tag; 2] = [*b"LMAT", *b"LSPL"];
const DEFLATE_LEVEL: u8 = 4;

type Written = BTreeMap<Tag, Vec<u8>>;
type Found<'a> = BTreeMap<Tag, &'a [u8]>;

pub(super) fn encode(tile: &Tile, step: Step) -> Vec<u8> {
    let blank = Tile::blank(step);
    let mut sections: Written = tile.foreign.iter().map(|(tag, body)| (*tag, body.to_vec())).collect();
    put_surface(&mut sections, GROUND, &tile.ground, &blank.ground, step);
    put_surface(&mut sections, UNDERSIDE, &tile.underside, &blank.underside, step);
    if tile.holes != blank.holes {
        sections.insert(HOLES, compress_to_vec(&planes::pack_holes(&tile.holes, step), DEFLATE_LEVEL));
    }
    if !tile.traces.is_empty() {
        let trace = |(id, trace): (&ShapeId, &Arc<Trace>)| {
            let mut parts = Written::new();
            put_surface(&mut parts, GROUND, &trace.change, &blank.ground, step);
            put_splats(&mut parts, LAID, &trace.laid, &blank.ground.splats, step);
            (id.0.to_be_bytes(), joined(parts))
        };
        sections.insert(TRACES, joined(tile.traces.iter().map(trace).collect()));
    }
    let mut bytes =
        [&MAGIC[..], &VERSION.to_le_bytes(), &(step.tile_side() as u16).to_le_bytes(), &joined(sections)]
            .concat();
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

fn joined(sections: Written) -> Vec<u8> {
    let framed = |(tag, body): (Tag, Vec<u8>)| [&tag[..], &(body.len() as u32).to_le_bytes(), &body].concat();
    sections.into_iter().map(framed).collect::<Vec<_>>().concat()
}

fn put_surface(
    sections: &mut Written,
    [heights, paint @ ..]: [Tag; 3],
    surface: &Surface,
    blank: &Surface,
    step: Step,
) {
    if surface.heights != blank.heights {
        sections
            .insert(heights, compress_to_vec(&planes::pack_heights(&surface.heights, step), DEFLATE_LEVEL));
    }
    put_splats(sections, paint, &surface.splats, &blank.splats, step);
}

fn put_splats(
    sections: &mut Written,
    [list, weights]: [Tag; 2],
    splats: &Splats,
    blank: &Splats,
    step: Step,
) {
    if splats != blank {
        let materials = materials_in(splats);
        sections.insert(list, materials.iter().flat_map(|key| key.0.to_le_bytes()).collect());
        sections
            .insert(weights, compress_to_vec(&planes::pack_splat(splats, &materials, step), DEFLATE_LEVEL));
    }
}

pub(super) fn decode(bytes: &[u8], step: Step) -> Result<Tile> {
    let (mut sections, blank) = (sections_of(bytes, step)?, Tile::blank(step));
    let mut tile = Tile {
        ground: take_surface(&mut sections, GROUND, &blank.ground, step)?,
        underside: take_surface(&mut sections, UNDERSIDE, &blank.underside, step)?,
        ..Tile::clone(blank)
    };
    if let Some(body) = sections.remove(&HOLES) {
        tile.holes = sharing(&blank.holes, planes::unpack_holes(&inflate(body, 1, step)?, step));
    }
    for (id, body) in split(sections.remove(&TRACES).unwrap_or_default())? {
        let mut parts = split(body)?;
        let change = take_surface(&mut parts, GROUND, &blank.ground, step)?;
        let laid = take_splats(&mut parts, LAID, &blank.ground.splats, step)?;
        ensure!(parts.is_empty(), "a road or river in the tile needs a newer version of Caldera");
        tile.traces.insert(ShapeId(u32::from_be_bytes(id)), Arc::new(Trace { change, laid }));
    }
    for (tag, body) in sections {
        let name = tag.escape_ascii();
        ensure!(tag[0].is_ascii_lowercase(), "the tile's section {name} needs a newer version of Caldera");
        tile.foreign.push((tag, body.into()));
    }
    Ok(tile)
}

/// Blank patches take no memory of their own.
fn sharing<T: PartialEq + ?Sized, const N: usize>(blank: &[Arc<T>; N], patches: [Arc<T>; N]) -> [Arc<T>; N] {
    patches.map(|patch| if patch == blank[0] { blank[0].clone() } else { patch })
}

fn take_surface(
    sections: &mut Found,
    [heights, paint @ ..]: [Tag; 3],
    blank: &Surface,
    step: Step,
) -> Result<Surface> {
    let heights = match sections.remove(&heights) {
        Some(body) => {
            sharing(&blank.heights, planes::unpack_heights(&inflate(body, HEIGHT_PLANES, step)?, step)?)
        }
        None => blank.heights.clone(),
    };
    Ok(Surface { heights, splats: take_splats(sections, paint, &blank.splats, step)? })
}

fn take_splats(
    sections: &mut Found,
    [list, weights]: [Tag; 2],
    blank: &Splats,
    step: Step,
) -> Result<Splats> {
    let (keys, rest) = sections.remove(&list).unwrap_or_default().as_chunks();
    ensure!(rest.is_empty() && keys.len() <= Materials::MAX, "the tile's list of materials is damaged");
    let materials: Vec<MaterialKey> = keys.iter().map(|&key| MaterialKey(u64::from_le_bytes(key))).collect();
    let Some(body) = sections.remove(&weights) else { return Ok(blank.clone()) };
    Ok(sharing(blank, planes::unpack_splat(inflate(body, SPLAT_PLANES, step)?, &materials, step)?))
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N]> {
    let (taken, rest) = bytes.split_first_chunk().ok_or_else(truncated)?;
    *bytes = rest;
    Ok(*taken)
}

fn truncated() -> Error {
    Error::new("the tile is truncated; restore it from a backup or version control")
}

fn sections_of(bytes: &[u8], step: Step) -> Result<Found<'_>> {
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
    split(rest)
}

fn split(mut rest: &[u8]) -> Result<Found<'_>> {
    let mut sections = Found::new();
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
