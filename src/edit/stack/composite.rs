//! Compositing the patches whose stacks have changed.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;

use crate::edit::{Transaction, layers};
use crate::error::{InFile, Result};
use crate::lava::ShapeId;
use crate::store::{TileFileKind, require_readable_tile};
use crate::world::{
    Channel, ChannelKind, Compositor, PaintLimiter, PatchCoord, PatchSet, Sheet, Tile, TileCoord,
    TileDirtyMask, TileSource,
};

impl Transaction {
    pub(super) fn composite(&mut self) -> Result<()> {
        let grid = self.contents.grid();
        let stale = &mut self.restack.stale;
        // An eviction fades into the patches around it.
        for (coord, mask) in stale.clone() {
            for channel in Sheet::BOTH.map(Channel::splats) {
                let around =
                    mask.patches(channel).indices().flat_map(|index| coord.patch(index).neighbourhood());
                for patch in around.filter(|&patch| grid.stores_patch(patch)) {
                    stale.entry(patch.tile()).or_default().add(channel, PatchSet::of(patch));
                }
            }
        }
        self.composite_tiles()
    }

    /// Composites the stale patches, but not those around them.
    pub(super) fn composite_tiles(&mut self) -> Result<()> {
        let stale = mem::take(&mut self.restack.stale);
        // Compositing changes no stack, so the neighbours can be read as they are now.
        let inputs = self.clone();
        let used =
            self.map_tiles(stale.keys().copied(), |_, coord| inputs.composited(coord, &stale[&coord]))?;
        for (coord, layers) in used {
            layers::record_tile(coord, &layers, &mut self.contents);
        }
        Ok(())
    }

    /// Returns the tile if it has changed, with the layers that have work in it.
    fn composited(
        &self,
        coord: TileCoord,
        stale: &TileDirtyMask,
    ) -> Result<Option<(Tile, BTreeSet<ShapeId>)>> {
        let layers = &self.contents.layers;
        let grid = self.contents.grid();
        let old = self.tile(coord)?;
        let mut tile = Tile::clone(&old);
        tile.stack_mut();
        let allowed = PatchSet::from_fn(|index| self.allows(coord.patch(index)));
        let compositor = Compositor::new(&old, layers);
        for channel in Channel::all() {
            let patches = stale.patches(channel).intersection(allowed);
            if let ChannelKind::Splats(sheet) = channel.kind() {
                let around = patches
                    .indices()
                    .flat_map(|index| coord.patch(index).neighbourhood())
                    .map(PatchCoord::tile);
                let around =
                    BTreeSet::from_iter(around.filter(|&other| other != coord && grid.stores_tile(other)));
                // A damaged neighbour must not stop work on this tile.
                let around = Vec::from_iter(
                    around.into_iter().filter_map(|other| Some((other, self.tile(other).ok()?))),
                );
                let tiles = BTreeMap::from_iter(
                    around.iter().map(|(other, tile)| (*other, &**tile)).chain([(coord, &*old)]),
                );
                for (index, splat) in
                    PaintLimiter::new(&self.contents).finished_paint(coord, sheet, patches, &tiles, layers)
                {
                    tile.sheet_mut(sheet).splats[index] = splat;
                }
            } else {
                patches.indices().for_each(|index| compositor.write(channel, index, &mut tile));
            }
            tile.channel_mut(channel).share_equal_patches(old.channel(channel));
        }
        tile.record_layers(layers);
        tile.tidy_stack();
        if old.stack.is_none() && tile.stack.is_none() {
            return Ok(None);
        }
        require_readable_tile(&tile).in_file(&TileFileKind::Land.name(coord))?;
        let listed = layers.list().iter().filter(|layer| layer.tiles.contains(&coord)).map(|layer| layer.id);
        let used = layers::layers_in(&tile)
            .unwrap_or_else(|| listed.chain(tile.entries().map(|(key, _)| key.layer)).collect());
        Ok(Some((tile, used)))
    }
}
