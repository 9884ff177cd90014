//! Describes a tile as text, one line for each channel of each patch, so that a line diff shows what changed where.

use super::pluralise;
use crate::assets;
use crate::world::{
    Channel, ChannelKind, EntrySource, Materials, PatchData, Sheet, SplatPatch, Tile, TileCoord,
};

/// A short checksum, which tells apart two patches whose statistics round to the same values.
fn fingerprint(bytes: &[u8]) -> String {
    format!("#{:06x}", crc32fast::hash(bytes) >> 8)
}

fn describe_heights(heights: &[f32]) -> String {
    let [low, high] =
        [f32::min, f32::max].map(|extreme| heights.iter().copied().reduce(extreme).unwrap_or(0.0));
    let mean = heights.iter().copied().map(f64::from).sum::<f64>() / heights.len() as f64;
    format!("{low:.2} to {high:.2} m, mean {mean:.3} m {}", fingerprint(bytemuck::cast_slice(heights)))
}

fn describe_paint(splat: &SplatPatch, listed: &Materials) -> String {
    let percentages = splat.planes().iter().map(|(key, weights)| {
        let percent = weights.iter().copied().map(f32::from).sum::<f32>() / weights.len() as f32 / 2.55;
        format!(
            "{} {percent:.1}%",
            listed.get(*key).map_or_else(|| key.to_string(), |material| material.name.clone())
        )
    });
    format!("{} {}", Vec::from_iter(percentages).join(", "), fingerprint(&splat.to_bytes()))
}

/// Without `coord`, positions are relative to the tile's south-west corner. Imported materials are named by their keys.
pub(crate) fn describe_tile(tile: &Tile, coord: Option<TileCoord>) -> String {
    let blank = Tile::blank(tile.step());
    let listed = assets::built_in_materials();
    let mut text = format!("Caldera tile, with a sample every {} m\n", tile.step().metres());
    for (index, patch) in coord.unwrap_or_default().patches().enumerate() {
        let corner = patch.south_west();
        let mut write_line = |what: &str, value: String| {
            text.push_str(&format!("patch at {},{}: {what} {value}\n", corner.x, corner.y));
        };
        for channel in Channel::all() {
            let data = tile.channel(channel);
            let is_blank = !data.differs_in(blank.channel(channel), index);
            let name = channel.name().trim_start_matches("the ");
            match channel.kind() {
                ChannelKind::Heights(Sheet::Ground) => {
                    write_line(name, describe_heights(&tile.ground.heights[index]))
                }
                ChannelKind::Splats(sheet) if sheet == Sheet::Ground || !is_blank => {
                    write_line(name, describe_paint(&tile.sheet(sheet).splats[index], &listed));
                }
                _ if is_blank => {}
                ChannelKind::Heights(sheet) => {
                    write_line(
                        &format!("{name}, above the floor,"),
                        describe_heights(&tile.sheet(sheet).heights[index]),
                    );
                }
                ChannelKind::Splats(_) | ChannelKind::Plain => {
                    let differs = data.differing_samples(blank.channel(channel), index);
                    let count = differs.into_iter().filter(|&differs| differs).count();
                    write_line(name, format!("at {count} samples {}", fingerprint(&data.patch_bytes(index))));
                }
            }
        }
        for bits in tile.conflicts.iter().filter_map(|conflict| conflict.mask.get(&index)) {
            write_line("CONFLICT at", format!("{} samples", bits.iter().filter(|&&bits| bits != 0).count()));
        }
    }
    for (key, entry) in tile.entries() {
        let what = match key.source {
            EntrySource::Landform(id) => format!("the landform {id}"),
            EntrySource::Spline(id) => format!("the road or river {id}"),
            EntrySource::Hand => "hand work".into(),
            EntrySource::FilledHoles => "filled holes".into(),
        };
        let patches = Vec::from_iter(entry.footprint().indices());
        let bytes = Vec::from_iter(patches.iter().flat_map(|&index| {
            Channel::all().flat_map(move |channel| entry.land.channel(channel).patch_bytes(index))
        }));
        text.push_str(&format!(
            "layer {}, rank {}: {what} in {} {}\n",
            key.layer,
            key.rank,
            pluralise(patches.len(), "patch"),
            fingerprint(&bytes)
        ));
    }
    for id in tile.spline_deltas.keys() {
        text.push_str(&format!("crossed by the road or river {id}\n"));
    }
    text
}
