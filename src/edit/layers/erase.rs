//! The brush that erases a layer's hand work. Its landforms, roads and woods stay, since each is removed whole.

use std::sync::Arc;

use crate::edit::Transaction;
use crate::error::Result;
use crate::world::{
    Channel, ChannelKind, HandPaint, PatchCoord, PatchSet, PlacedProp, StackPosition, Tile, TileSource, coat,
};

/// Erases the chosen layer's land in a patch, by a weight from 0 to 1 at each sample.
pub(in crate::edit) fn erase_land(
    patch: PatchCoord,
    weights: &[f32],
    transaction: &mut Transaction,
) -> Result<()> {
    let (coord, index) = (patch.tile(), patch.index_in_tile());
    let step = transaction.base.step;
    let blank = Tile::transparent(step);
    let before = transaction.base.tile(coord)?;
    let layer = transaction.layer;
    for (key, old) in before.entries().filter(|(key, _)| key.layer == layer && !key.is_generated()) {
        let channels = Vec::from_iter(Channel::all().filter(|&channel| old.has(channel, index)));
        if channels.is_empty() && old.land.hand_paint.0[index] == 0 {
            continue;
        }
        let entry = transaction.tile_mut(coord)?.stack_mut().entry_mut(key);
        entry.copy_patch(old, index);
        entry.land.hand_paint.0[index] =
            old.land.hand_paint.0[index] & !HandPaint::cells_above(0.99, weights, step);
        for &channel in &channels {
            match channel.kind() {
                ChannelKind::Splats(sheet) => {
                    entry.land.sheet_mut(sheet).splats[index] =
                        Arc::new(coat::erased(&old.land.sheet(sheet).splats[index], weights))
                }
                _ => entry.land.channel_mut(channel).blend_towards(blank.channel(channel), index, weights),
            }
            entry.share_if_blank(channel, index);
        }
        let position = StackPosition::of(key, &transaction.contents.layers);
        transaction.restack.touch(coord);
        for channel in channels {
            transaction.restack.mark(coord, channel, PatchSet::of(patch), position);
        }
    }
    Ok(())
}

/// Removes the chosen layer's props from a patch where the weight is over a half, and brings back those that were erased
/// on it there.
pub(in crate::edit) fn erase_props(
    patch: PatchCoord,
    weights: &[f32],
    transaction: &mut Transaction,
) -> Result<()> {
    let step = transaction.base.step;
    let layer = transaction.layer;
    let samples = patch.samples(step);
    let is_erased = |prop: &PlacedProp| {
        let is_own = prop.layer == layer || prop.cleared_by == Some(layer);
        is_own
            && prop.patch() == patch
            && weights[samples.index_of(samples.closest_sample((prop.at / step.metres()).round().as_ivec2()))]
                > 0.5
    };
    transaction.change_props(patch.tile(), is_erased, |prop| {
        (prop.layer != layer).then_some(PlacedProp { cleared_by: None, ..prop })
    })
}
