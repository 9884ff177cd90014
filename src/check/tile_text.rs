//! A tile as text, a line for each thing in each patch, so that a line-by-line diff shows what changed where.

use std::fmt::Write;

use crate::assets;
use crate::world::{Materials, Sheet, SplatPatch, Tile, TileCoord};

/// Tells two patches apart whose figures round alike.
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
    let shares = splat.planes().iter().map(|(key, weights)| {
        let percent = weights.iter().copied().map(f32::from).sum::<f32>() / weights.len() as f32 / 2.55;
        format!(
            "{} {percent:.1}%",
            listed.get(*key).map_or_else(|| key.to_string(), |material| material.name.clone())
        )
    });
    let weights = Vec::from_iter(splat.planes().iter().flat_map(|plane| plane.1.iter().copied()));
    format!("{} {}", Vec::from_iter(shares).join(", "), fingerprint(&weights))
}

/// Without the tile's `coord`, places count from its south-west corner. Imported materials go by their keys.
pub(crate) fn describe_tile(tile: &Tile, coord: Option<TileCoord>) -> String {
    let (blank, listed) = (Tile::blank(tile.step()), assets::built_in_materials());
    let mut text = format!("Caldera tile, with a sample every {} m\n", tile.step().metres());
    for (index, patch) in coord.unwrap_or_default().patches().enumerate() {
        let corner = patch.south_west();
        let mut say = |what: &str, value: String| {
            _ = writeln!(text, "patch at {},{}: {what} {value}", corner.x, corner.y)
        };
        for (sheet, [shaped, painted]) in Sheet::BOTH
            .into_iter()
            .zip([["ground", "paint"], ["underside, above the floor,", "underside's paint"]])
        {
            let (own, bare) = (tile.sheet(sheet), blank.sheet(sheet));
            if sheet == Sheet::Ground || own.heights[index] != bare.heights[index] {
                say(shaped, describe_heights(&own.heights[index]));
            }
            if sheet == Sheet::Ground || own.splats[index] != bare.splats[index] {
                say(painted, describe_paint(&own.splats[index], &listed));
            }
        }
        let holes = Vec::from_iter(tile.holes[index].iter().copied().map(u8::from));
        if holes.contains(&1) {
            say(
                "holes at",
                format!(
                    "{} samples {}",
                    holes.iter().filter(|&&hole| hole == 1).count(),
                    fingerprint(&holes)
                ),
            );
        }
        for bits in tile.conflicts.iter().filter_map(|dispute| dispute.mask.get(&index)) {
            say("CONFLICT at", format!("{} samples", bits.iter().filter(|&&bits| bits != 0).count()));
        }
    }
    tile.spline_deltas.keys().fold(text, |text, id| text + &format!("crossed by the road or river {id}\n"))
}
