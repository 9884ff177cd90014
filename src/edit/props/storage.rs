//! Putting props into tiles and taking them out, so that each one's home tile keeps its copy up to date.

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

    /// Where a prop that is away from home last stood in another tile.
    pub(in crate::edit) fn previous_position(&self, prop: &PlacedProp) -> Option<DVec2> {
        self.props(prop.from?)
            .ok()?
            .moved_out
            .get(&prop.id)
            .filter(|away| away.prop.tile() == prop.tile())?
            .was_at
    }

    /// Takes a prop that has its id, and stands in no other tile.
    pub(in crate::edit) fn put_prop(&mut self, prop: PlacedProp, was_at: Option<DVec2>) -> Result<()> {
        self.props_mut(prop.tile())?.set(prop.tile(), prop.id, Some(prop))?;
        // The copy only serves merges, so a damaged home does not stop the edit.
        if let Some(home) =
            prop.from.filter(|&home| self.props(home).is_ok_and(|props| props.get(prop.id).is_none()))
        {
            let home = self.props_mut(home)?;
            home.departed.remove(&prop.id);
            home.moved_out.insert(prop.id, MovedProp { prop, was_at });
        }
        Ok(())
    }

    /// It leaves a patch outside the work area alone.
    pub(in crate::edit) fn remove_props(
        &mut self,
        patch: PatchCoord,
        goes: impl Fn(&PlacedProp) -> bool,
    ) -> Result<()> {
        if self.allows(patch) && self.props(patch.tile())?.in_patch(patch).iter().any(&goes) {
            let gone = self.props_mut(patch.tile())?.remove_from(patch, goes);
            gone.iter().try_for_each(|prop| self.remove_from_home(prop, false))?;
        }
        Ok(())
    }

    /// Follows the removal of a prop from the tile that it stood in.
    pub(in crate::edit) fn remove_from_home(&mut self, prop: &PlacedProp, is_cropped: bool) -> Result<()> {
        let has_it = |props: Arc<TileProps>| {
            props.moved_out.get(&prop.id).is_some_and(|away| away.prop.tile() == prop.tile())
        };
        if let Some(home) = prop.from.filter(|&home| self.props(home).is_ok_and(has_it)) {
            let home = self.props_mut(home)?;
            home.moved_out.remove(&prop.id);
            home.departed.extend(is_cropped.then_some(prop.id));
        }
        Ok(())
    }
}
