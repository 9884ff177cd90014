//! Adding props to tiles and removing them. A prop belongs to its home tile, which keeps a copy of it when it moves to
//! another tile; these functions keep that copy up to date.

use std::sync::Arc;

use glam::DVec2;

use crate::edit::Transaction;
use crate::error::Result;
use crate::world::{BASE_LAYER, MovedProp, PatchCoord, PlacedProp, TileCoord, TileProps, TileSource};

impl Transaction {
    pub(in crate::edit) fn props(&self, tile: TileCoord) -> Result<Arc<TileProps>> {
        self.tile(tile)?.props.clone()
    }

    pub(in crate::edit) fn props_mut(&mut self, tile: TileCoord) -> Result<&mut TileProps> {
        let hidden = self.contents.layers.hidden();
        self.tiles_with_changed_props.insert(tile);
        let props = Arc::make_mut(self.tile_mut(tile)?.props.as_mut().map_err(|damage| damage.clone())?);
        props.hide_layers(&hidden);
        Ok(props)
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

    /// Removes the matching props from a patch, shown or not, unless it lies outside the work area.
    pub(in crate::edit) fn remove_props(
        &mut self,
        patch: PatchCoord,
        should_remove: impl Fn(&PlacedProp) -> bool,
    ) -> Result<()> {
        let has_any = |props: Arc<TileProps>| {
            props
                .in_patch(patch)
                .iter()
                .chain(props.unseen().filter(|prop| prop.patch() == patch))
                .any(&should_remove)
        };
        if self.allows(patch) && has_any(self.props(patch.tile())?) {
            let removed = self.props_mut(patch.tile())?.remove_from(patch, should_remove);
            for prop in removed.iter() {
                self.remove_from_home(prop, false)?;
            }
        }
        Ok(())
    }

    /// Replaces each matching prop of a tile, shown or not, with one at the same place, or removes it.
    pub(in crate::edit) fn change_props(
        &mut self,
        coord: TileCoord,
        is_match: impl Fn(&PlacedProp) -> bool,
        change: impl Fn(PlacedProp) -> Option<PlacedProp>,
    ) -> Result<()> {
        let props = self.props(coord)?;
        let matching =
            Vec::from_iter(props.all().filter(|prop| is_match(prop) && self.allows(prop.patch())).cloned());
        drop(props);
        self.replace_props(matching, change)
    }

    fn replace_props(
        &mut self,
        props: Vec<PlacedProp>,
        change: impl Fn(PlacedProp) -> Option<PlacedProp>,
    ) -> Result<()> {
        for old in props {
            if let Some(new) = change(old.clone()) {
                self.put_prop(new, self.previous_position(&old))?;
                continue;
            }
            self.props_mut(old.tile())?.set(old.tile(), old.id, None)?;
            self.remove_from_home(&old, false)?;
            let has_owner = old.owner.is_some_and(|id| {
                self.contents.woods.get(id).is_some() || self.contents.splines.get(id).is_some()
            });
            if has_owner && self.props(old.home_tile()).is_ok() {
                self.props_mut(old.home_tile())?.felled.insert(old.id);
            }
        }
        Ok(())
    }

    /// Erases the matching props that show in a patch, except those of locked layers. On a layer above the base, those
    /// of other layers are only marked, so that they come back without it.
    pub(in crate::edit) fn erase_props(
        &mut self,
        patch: PatchCoord,
        is_match: impl Fn(&PlacedProp) -> bool,
    ) -> Result<()> {
        let props = self.props(patch.tile())?.in_patch(patch).clone();
        let is_erased = |prop: &&PlacedProp| {
            is_match(prop) && self.contents.layers.is_editable(prop.layer) && self.allows(patch)
        };
        let layer = self.layer;
        self.replace_props(props.iter().filter(is_erased).cloned().collect(), |prop| {
            (layer != BASE_LAYER && layer != prop.layer)
                .then_some(PlacedProp { cleared_by: Some(layer), ..prop })
        })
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
