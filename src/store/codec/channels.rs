//! A tile's channels as sections of its file. A channel that is blank has no section.

use miniz_oxide::inflate::decompress_to_vec_with_limit;

use super::planes::{self, HEIGHT_PLANES};
use crate::error::{Error, Result, ensure};
use crate::store::migrate;
use crate::store::sections::{BorrowedSections, OwnedSections, SectionTag, deflate, inflate};
use crate::world::{
    Channel, ChannelKind, HandPaint, HeightPatch, MaterialKey, Materials, PATCHES_PER_TILE, SampleStep,
    Sheet, Splats, SplineDelta, Tile, materials_in,
};

/// The tags of a splat map's two sections.
#[derive(Clone, Copy)]
struct SplatTags {
    materials: SectionTag,
    weights: SectionTag,
}

impl SplatTags {
    /// The weights that a spline wrote. Its other sections have the ground's tags.
    const APPLIED: Self = Self { materials: *b"LMAT", weights: *b"LMIX" };

    fn of(sheet: Sheet) -> Self {
        let materials = match sheet {
            Sheet::Ground => *b"MATS",
            Sheet::Underside => *b"UMAT",
        };
        Self { materials, weights: Channel::splats(sheet).info().tag }
    }
}

/// Writes the channels that differ from `blank`'s.
pub(super) fn encode_channels(tile: &Tile, blank: &Tile, sections: &mut OwnedSections) {
    let step = tile.step();
    for channel in Channel::all() {
        if tile.channel(channel).differing_patches(blank.channel(channel)).is_empty() {
            continue;
        }
        let tag = channel.info().tag;
        match channel.kind() {
            ChannelKind::Heights(sheet) => encode_heights(&tile.sheet(sheet).heights, tag, step, sections),
            ChannelKind::Splats(sheet) => {
                encode_splats(&tile.sheet(sheet).splats, SplatTags::of(sheet), sections)
            }
            ChannelKind::Plain => {
                sections.insert(tag, deflate(&planes::pack_plain(tile.channel(channel), step)));
            }
        }
    }
}

/// Takes the channels' sections, and returns a tile that is otherwise `blank`.
pub(super) fn decode_channels(sections: &mut BorrowedSections, blank: &Tile) -> Result<Tile> {
    let step = blank.step();
    let mut tile = Tile::clone(blank);
    for channel in Channel::all() {
        let tag = channel.info().tag;
        match channel.kind() {
            ChannelKind::Heights(sheet) => {
                decode_heights(sections, tag, step, &mut tile.sheet_mut(sheet).heights)?
            }
            ChannelKind::Splats(sheet) => {
                decode_splats(sections, SplatTags::of(sheet), step, &mut tile.sheet_mut(sheet).splats)?;
            }
            ChannelKind::Plain => {
                if let Some(body) = sections.remove(&tag) {
                    let bytes = inflate(body, channel.bytes_per_sample(), step)?;
                    planes::unpack_plain(&bytes, step, tile.channel_mut(channel));
                }
            }
        }
        tile.channel_mut(channel).share_equal_patches(blank.channel(channel));
    }
    Ok(tile)
}

pub(super) fn encode_spline_delta(delta: &SplineDelta, step: SampleStep) -> OwnedSections {
    let SplineDelta { change, applied_splats } = delta;
    let blank = &Tile::blank(step).ground;
    let mut sections = OwnedSections::new();
    if change.heights != blank.heights {
        encode_heights(&change.heights, Channel::Ground.info().tag, step, &mut sections);
    }
    for (splats, tags) in
        [(&change.splats, SplatTags::of(Sheet::Ground)), (applied_splats, SplatTags::APPLIED)]
    {
        if *splats != blank.splats {
            encode_splats(splats, tags, &mut sections);
        }
    }
    sections
}

pub(super) fn decode_spline_delta(sections: &mut BorrowedSections, step: SampleStep) -> Result<SplineDelta> {
    let mut delta = SplineDelta::blank(step);
    decode_heights(sections, Channel::Ground.info().tag, step, &mut delta.change.heights)?;
    decode_splats(sections, SplatTags::of(Sheet::Ground), step, &mut delta.change.splats)?;
    decode_splats(sections, SplatTags::APPLIED, step, &mut delta.applied_splats)?;
    Ok(with_blank_patches_shared(delta, step))
}

pub(super) fn with_blank_patches_shared(mut delta: SplineDelta, step: SampleStep) -> SplineDelta {
    for (channel, blank) in delta.channels_mut().into_iter().zip(SplineDelta::blank_channels(step)) {
        channel.share_equal_patches(blank);
    }
    delta
}

pub(super) fn encode_heights(
    heights: &[HeightPatch],
    tag: SectionTag,
    step: SampleStep,
    sections: &mut OwnedSections,
) {
    sections.insert(tag, deflate(&planes::pack_heights(heights, step)));
}

pub(super) fn decode_heights(
    sections: &mut BorrowedSections,
    tag: SectionTag,
    step: SampleStep,
    heights: &mut [HeightPatch; PATCHES_PER_TILE],
) -> Result<()> {
    if let Some(body) = sections.remove(&tag) {
        *heights = planes::unpack_heights(&inflate(body, HEIGHT_PLANES, step)?, step)?;
    }
    Ok(())
}

fn encode_splats(splats: &Splats, tags: SplatTags, sections: &mut OwnedSections) {
    let materials = materials_in(splats);
    sections.insert(tags.materials, materials.iter().flat_map(|key| key.0.to_le_bytes()).collect());
    sections.insert(tags.weights, deflate(&planes::pack_paint(splats, &materials)));
}

fn decode_splats(
    sections: &mut BorrowedSections,
    tags: SplatTags,
    step: SampleStep,
    splats: &mut Splats,
) -> Result<()> {
    let (keys, rest) = sections.remove(&tags.materials).unwrap_or_default().as_chunks();
    ensure!(rest.is_empty() && keys.len() <= Materials::MAX + 1, "the tile's list of materials is damaged");
    let materials = Vec::from_iter(keys.iter().map(|&key| MaterialKey(u64::from_le_bytes(key))));
    if let Some(migrated) = migrate::take_splats(sections, tags.weights, &materials, step)? {
        *splats = migrated;
    }
    if let Some(body) = sections.remove(&tags.weights) {
        let bytes = decompress_to_vec_with_limit(body, planes::max_paint_bytes(step)).unwrap_or_default();
        *splats = planes::unpack_paint(&bytes, &materials, step)?;
    }
    Ok(())
}

/// Like [`Tile::materials`], but reads only the lists of materials.
pub(super) fn listed_materials(sections: &BorrowedSections) -> impl Iterator<Item = MaterialKey> {
    let listed = |sheet: Sheet| {
        let keys = sections.get(&SplatTags::of(sheet).materials).copied().unwrap_or_default().as_chunks().0;
        keys.iter().map(|&key| MaterialKey(u64::from_le_bytes(key)))
    };
    let underside = listed(Sheet::Underside).filter(|&key| key != MaterialKey::ROCK);
    listed(Sheet::Ground).chain(underside).filter(|&key| key != MaterialKey::BELOW)
}

/// Optional, since it only steers auto-paint.
const HAND_PAINT: SectionTag = *b"hand";

pub(super) fn encode_hand_paint(cells: &HandPaint, sections: &mut OwnedSections) {
    if *cells != HandPaint::NONE {
        sections.insert(HAND_PAINT, deflate(cells.0.map(u64::to_le_bytes).as_flattened()));
    }
}

pub(super) fn decode_hand_paint(sections: &mut BorrowedSections) -> Result<HandPaint> {
    let Some(body) = sections.remove(&HAND_PAINT) else { return Ok(HandPaint::NONE) };
    let bytes = decompress_to_vec_with_limit(body, size_of::<HandPaint>()).unwrap_or_default();
    let words = <[[u8; 8]; PATCHES_PER_TILE]>::try_from(bytes.as_chunks().0);
    Ok(HandPaint(words.map_err(|_| Error::new("a section of the tile is damaged"))?.map(u64::from_le_bytes)))
}
