//! Resolving a prop's conflict, whichever tile each side has moved it to.

use std::collections::BTreeSet;

use crate::edit::Transaction;
use crate::error::Result;
use crate::world::{MergeStrategy, PlacedProp, PropConflict, PropId, TileCoord};

/// A prop in conflict.
pub(super) struct PropResolver {
    id: PropId,
    /// The tile whose file holds the conflict.
    tile: TileCoord,
    /// The base, ours and theirs.
    versions: [Option<PlacedProp>; 3],
}

impl PropResolver {
    /// Finds the conflict of a prop that stands in `tile`, or is in conflict there.
    pub fn find(id: PropId, tile: TileCoord, transaction: &Transaction) -> Option<Self> {
        let versions_in = |tile: TileCoord| {
            let props = transaction.props(tile).ok()?;
            let conflict = props.conflicts.get(&id);
            Some((
                conflict.is_some(),
                [
                    conflict.and_then(|conflict| conflict.base.clone()),
                    props.get_or_moved_out(id),
                    conflict.and_then(|conflict| conflict.theirs.clone()),
                ],
            ))
        };
        let (is_conflicted, versions) = versions_in(tile)?;
        let home = versions.iter().flatten().next().map_or(tile, PlacedProp::home_tile);
        let mut resolver = match versions_in(home) {
            Some((true, versions)) => Self { id, tile: home, versions },
            _ if is_conflicted => Self { id, tile, versions },
            _ => return None,
        };
        resolver.versions = [
            resolver.versions[0].clone(),
            resolver.version(1, transaction),
            resolver.version(2, transaction),
        ];
        Some(resolver)
    }

    /// One side's version, as stored in the tile that it stands in. That can differ from the home tile's copy after an
    /// edit in a text editor.
    fn version(&self, side: usize, transaction: &Transaction) -> Option<PlacedProp> {
        let Some(listed) = self.versions[side].clone() else { return self.in_another_tile(transaction) };
        let Ok(there) = transaction.props(listed.tile()) else { return Some(listed) };
        let is_alone = self.versions[3 - side].as_ref().is_none_or(|other| other.tile() != listed.tile());
        let stored = match there.conflicts.get(&self.id) {
            Some(conflict) if side == 2 => conflict.theirs.clone(),
            Some(_) => there.get_or_moved_out(self.id),
            None if is_alone => there.get_or_moved_out(self.id),
            None => None,
        };
        stored.or(Some(listed))
    }

    /// Looks in other tiles for a side's version that this tile lacks. The home tile may not be in conflict, since only
    /// one side's edit has reached it; and formats 4 and 5 keep no copy there.
    fn in_another_tile(&self, transaction: &Transaction) -> Option<PlacedProp> {
        let grid = transaction.contents.grid();
        let other = self.versions[1].as_ref().or(self.versions[2].as_ref())?;
        let elsewhere = |tile| {
            transaction.props(tile).ok()?.get_or_moved_out(self.id).filter(|prop| prop.tile() != other.tile())
        };
        if other.home_tile() != self.tile {
            let before_it_came = || {
                let at = transaction
                    .previous_position(other)
                    .filter(|&at| self.versions[0].is_none() && grid.contains(at))?;
                Some(PlacedProp { at, ..other.clone() }.with_home_tile(other.home_tile()))
            };
            return elsewhere(other.home_tile()).or_else(before_it_came);
        }
        let has_left_home = self.versions[0].as_ref()?.from.is_none() && self.has_departed(transaction);
        has_left_home.then(|| self.tile.neighbourhood().chain(grid.stored_tiles()).find_map(elsewhere))?
    }

    fn sides(&self) -> [Option<&PlacedProp>; 3] {
        self.versions.each_ref().map(Option::as_ref)
    }

    fn has_departed(&self, transaction: &Transaction) -> bool {
        transaction.props(self.tile).is_ok_and(|props| props.tombstones.contains(&self.id))
    }

    /// The tiles that our version and theirs stand in.
    pub fn tiles(&self) -> BTreeSet<TileCoord> {
        self.versions[1..].iter().flatten().map(PlacedProp::tile).collect()
    }

    /// Without a `winner` our version stays.
    pub fn resolve(&self, winner: Option<MergeStrategy>, transaction: &mut Transaction) -> Result<()> {
        let [_, ours, theirs] = self.sides();
        for prop in [ours, theirs].iter().flatten() {
            transaction.require_inside("the prop", prop.at)?;
        }
        let chosen = if winner == Some(MergeStrategy::Theirs) { theirs } else { ours };
        let blended = match winner {
            Some(winner) if self.versions.iter().all(Option::is_some) => {
                winner.merge_prop(self.sides()).flatten()
            }
            _ => None,
        };
        let kept = match (chosen, blended) {
            // The other side moved the prop onto land that has been cropped, so that move is dropped.
            (Some(chosen), Some(blended)) if !transaction.contents.grid().contains(blended.at) => {
                Some(PlacedProp { at: chosen.at, from: chosen.from, ..blended })
            }
            (_, blended) => blended.or(chosen.cloned()),
        };
        self.keep_version(kept, transaction)
    }

    /// Resolves the conflict if it needs no choice. Otherwise leaves only our version on the map, and the conflict in
    /// one file.
    pub fn finish_merge(&self, transaction: &mut Transaction) -> Result<()> {
        let grid = transaction.contents.grid();
        let [base, ours, theirs] = self.sides();
        let is_on_the_map = |prop: Option<&PlacedProp>| prop.is_none_or(|prop| grid.contains(prop.at));
        if let Some(merged) = base
            .and(MergeStrategy::Fail.merge_prop(self.sides()))
            .filter(|merged| is_on_the_map(merged.as_ref()))
        {
            return self.keep_version(merged, transaction);
        }
        // A crop removes only the props that are still there, not those that the other side has moved out.
        if let (Some(moved), None) | (None, Some(moved)) = (ours, theirs)
            && self.has_departed(transaction)
            && !is_on_the_map(base)
            && grid.contains(moved.at)
        {
            return self.keep_version(Some(moved.clone()), transaction);
        }
        if !self.versions.iter().flatten().all(|prop| prop.home_tile() == self.tile) {
            return Ok(());
        }
        if is_on_the_map(ours) && is_on_the_map(theirs) {
            self.keep_version(ours.cloned(), transaction)?;
        } else if let Some(theirs) = theirs.filter(|prop| is_on_the_map(theirs) && prop.from.is_some()) {
            // The cropped tile keeps its conflict, which records whose work it is.
            transaction.props_mut(theirs.tile())?.remove_from(theirs.patch(), |prop| prop == theirs);
        }
        transaction
            .props_mut(self.tile)?
            .conflicts
            .insert(self.id, PropConflict { theirs: theirs.cloned(), base: base.cloned() });
        Ok(())
    }

    /// Removes the prop and its conflict from every tile, and stores the `kept` version.
    fn keep_version(&self, kept: Option<PlacedProp>, transaction: &mut Transaction) -> Result<()> {
        let was_at = kept.as_ref().and_then(|kept| {
            let base = self.versions[0].as_ref().filter(|base| base.tile() != kept.tile());
            transaction.previous_position(kept).or(base.map(|base| base.at))
        });
        let tiles = self.versions.iter().flatten().flat_map(|prop| [prop.tile(), prop.home_tile()]);
        for tile in BTreeSet::from_iter(tiles.chain([self.tile])) {
            let props = transaction.props_mut(tile)?;
            props.conflicts.remove(&self.id);
            props.set(tile, self.id, None)?;
        }
        if let Some(kept) = kept {
            transaction.put_prop(kept, was_at)?;
        }
        Ok(())
    }
}

/// The prop conflicts in a tile's file. Resolving one does not affect the others.
pub(super) fn prop_resolvers(tile: TileCoord, transaction: &Transaction) -> Vec<PropResolver> {
    let Ok(props) = transaction.props(tile) else { return Vec::new() };
    props.conflicts.keys().filter_map(|&id| PropResolver::find(id, tile, transaction)).collect()
}
