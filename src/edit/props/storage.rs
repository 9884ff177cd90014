//! Adding props to tiles and removing them. A prop belongs to its home tile, which keeps a copy of it when it moves to
//! another tile; these functions keep that copy up to date.

use std::sync::Arc;

use glam::DVec2;

use crate::edit::Transaction;
use crate::error::Result;
use crate::world::{MovedProp, PatchCoord, PlacedProp, TileCoord, TileProps, TileSource};

impl Transaction {
    pub(in crate::edit) fn props(&self, tile: TileCoord) -> Result<Arc<TileProps>> {
        self.tile(tile)?.props.clone()
    }

    pub(in crate::edit) fn props_mut(&mut self, tile: TileCoord) -> Result<&mut TileProps> {
        Ok(Arc::make_mut(self.tile_mut(tile)?.props.as_mut().map_err(|damage| damage.clone())?))
    }

    /// For a prop outside its home tile, its last position before it entered the tile that it is in.
    pub(in crate::edit) fn previous_position(&self, prop: &PlacedProp) -> Option<DVec2> {
        self.props(prop.from?)
            .ok()?
            .moved_out
            .get(&prop.id)
            .filter(|moved| moved.prop.tile() == prop.tile())?
            .was_at
    }

    /// Stores a prop. It must already have its id, and must not be in any other tile.
    pub(in crate::edit) fn put_prop(&mut self, prop: PlacedProp, was_at: Option<DVec2>) -> Result<()> {
        self.props_mut(prop.tile())?.set(prop.tile(), prop.id, Some(prop.clone()))?;
        // The copy is only for merges, so a damaged home tile does not stop the edit.
        if let Some(home) = prop.from
            && self.props(home).is_ok_and(|props| props.get(prop.id).is_none())
        {
            let home = self.props_mut(home)?;
            home.tombstones.remove(&prop.id);
            home.moved_out.insert(prop.id, MovedProp { prop, was_at });
        }
        Ok(())
    }

    /// Removes the matching props from a patch, unless it lies outside the work area.
    pub(in crate::edit) fn remove_props(
        &mut self,
        patch: PatchCoord,
        should_remove: impl Fn(&PlacedProp) -> bool,
    ) -> Result<()> {
        if self.allows(patch) && self.props(patch.tile())?.in_patch(patch).iter().any(&should_remove) {
            let removed = self.props_mut(patch.tile())?.remove_from(patch, should_remove);
            for prop in removed.iter() {
                self.remove_from_home(prop, false)?;
            }
        }
        Ok(())
    }

    /// Removes the home tile's copy of a prop that has been removed. A cropped prop leaves a tombstone.
    pub(in crate::edit) fn remove_from_home(&mut self, prop: &PlacedProp, is_cropped: bool) -> Result<()> {
        let has_copy = |props: Arc<TileProps>| {
            props.moved_out.get(&prop.id).is_some_and(|moved| moved.prop.tile() == prop.tile())
        };
        if let Some(home) = prop.from
            && self.props(home).is_ok_and(has_copy)
        {
            let home = self.props_mut(home)?;
            home.moved_out.remove(&prop.id);
            if is_cropped {
                home.tombstones.insert(prop.id);
            }
        }
        Ok(())
    }
}
