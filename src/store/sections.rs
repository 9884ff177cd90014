//! The tagged, length-prefixed sections that a tile file is made of. Sections may nest.

use std::collections::BTreeMap;

use glam::IVec2;
use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;

use crate::error::{Error, Result, ensure};
use crate::world::{SampleRect, SampleStep, Splines, TileCoord};

pub(crate) type SectionTag = [u8; 4];
pub(crate) type OwnedSections = BTreeMap<SectionTag, Vec<u8>>;
pub(crate) type BorrowedSections<'a> = BTreeMap<SectionTag, &'a [u8]>;

const DEFLATE_LEVEL: u8 = 4;

pub(crate) fn join_sections(sections: OwnedSections) -> Vec<u8> {
    let framed =
        |(tag, body): (SectionTag, Vec<u8>)| [&tag[..], &(body.len() as u32).to_le_bytes(), &body].concat();
    sections.into_iter().map(framed).collect::<Vec<_>>().concat()
}

pub(crate) fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N]> {
    let (taken, rest) = bytes.split_first_chunk().ok_or_else(truncated)?;
    *bytes = rest;
    Ok(*taken)
}

pub(crate) fn truncated() -> Error {
    Error::new("the tile is truncated; restore it from a backup or version control")
}

pub(crate) fn split_sections(mut rest: &[u8]) -> Result<BorrowedSections<'_>> {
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
pub(crate) fn inflate(body: &[u8], planes: usize, step: SampleStep) -> Result<Vec<u8>> {
    let size = planes * step.tile_side().pow(2);
    let bytes = decompress_to_vec_with_limit(body, size).ok().filter(|bytes| bytes.len() == size);
    bytes.ok_or_else(|| Error::new("a section of the tile is damaged"))
}

pub(crate) fn deflate(bytes: &[u8]) -> Vec<u8> {
    compress_to_vec(bytes, DEFLATE_LEVEL)
}

/// For each sample that a patch owns, its index in a plane of the whole tile.
pub(crate) fn plane_indices(step: SampleStep, patch: usize) -> impl Iterator<Item = usize> {
    let tile = SampleRect { min: IVec2::ZERO, max: IVec2::splat(step.tile_side() as i32 - 1) };
    TileCoord::default().patch(patch).samples(step).samples().map(move |sample| tile.index_of(sample))
}
