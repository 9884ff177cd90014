//! What to draw while a stroke is being made.

use std::collections::{BTreeMap, BTreeSet};

use crate::edit::Transaction;
use crate::edit::transaction::changed_tiles::ChangedTiles;
use crate::error::Result;
use crate::store::TileHandle;
use crate::world::{Channel, ChannelKind, Entry, EntryKey, StackPosition, TileCoord, TileSource};

/// A stroke is captured only when it ends. Until then most tiles can be drawn as it writes them, and this composites the
/// rest: those in which its layer is faded or covered.
#[derive(Default)]
pub(crate) struct StrokePreview {
    /// The serial of each written tile when it was last looked at, and what was composited of it, if anything.
    composited: BTreeMap<TileCoord, (u64, Option<TileHandle>)>,
    tiles: Option<ChangedTiles>,
}

impl StrokePreview {
    /// The tiles to draw in place of the map's own, once there has been an update.
    pub fn tiles(&self) -> Option<&ChangedTiles> {
        self.tiles.as_ref()
    }

    pub fn update(&mut self, transaction: &Transaction) -> Result<()> {
        let mut due = BTreeSet::new();
        let has_stacks = transaction.contents.has_stack() || !transaction.restack.stale.is_empty();
        for (&coord, handle) in transaction.changed.tiles.iter().filter(|_| has_stacks) {
            if self.composited.get(&coord).is_none_or(|(serial, _)| *serial != handle.serial) {
                self.composited.insert(coord, (handle.serial, None));
                due.extend((!transaction.shows_as_written(coord)?).then_some(coord));
            }
        }
        if !due.is_empty() {
            let mut scratch = transaction.clone();
            scratch.hand_work.written.retain(|coord, _| due.contains(coord));
            scratch.restack.stale.retain(|coord, _| due.contains(coord));
            scratch.capture(&*transaction.base)?;
            scratch.composite_tiles()?;
            for (coord, (_, composited)) in
                self.composited.iter_mut().filter(|(coord, _)| due.contains(coord))
            {
                *composited = scratch.changed.tiles.get(coord).cloned();
            }
        }
        let tiles = self.tiles.insert(transaction.changed.clone());
        tiles.tiles.extend(
            self.composited.iter().filter_map(|(&coord, (_, composited))| Some((coord, composited.clone()?))),
        );
        Ok(())
    }
}

impl Transaction {
    fn shows_as_written(&self, coord: TileCoord) -> Result<bool> {
        let layers = &self.contents.layers;
        if self.restack.stale.contains_key(&coord)
            || layers.get(self.layer).is_some_and(|layer| layer.opacity < 1.0)
        {
            return Ok(false);
        }
        let Some(written) = self.hand_work.written.get(&coord) else { return Ok(true) };
        let top = StackPosition::of(EntryKey::hand(self.layer, u32::MAX), layers);
        let covers = |entry: &Entry, channel: Channel| {
            let is_added_to = matches!(channel.kind(), ChannelKind::Heights(_)) && entry.mask.is_none();
            !is_added_to && written.patches(channel).indices().any(|index| entry.has(channel, index))
        };
        let tile = self.tile(coord)?;
        let mut over = tile
            .entries()
            .filter(|&(key, _)| StackPosition::of(key, layers) > top && !layers.is_hidden(key.layer));
        Ok(!over.any(|(_, entry)| Channel::all().any(|channel| covers(entry, channel))))
    }
}
