//! Settling a prop's conflict, wherever each side has moved it to.

use std::collections::BTreeSet;

use crate::edit::Transaction;
use crate::error::Result;
use crate::world::{Prop, PropId, PropRival, TileCoord, Winner};

/// A prop in conflict.
pub(super) struct Contest {
    id: PropId,
    /// The one whose file holds the conflict.
    tile: TileCoord,
    /// The base, ours and theirs.
    versions: [Option<Prop>; 3],
}

impl Contest {
    /// Of a prop that stands in a tile, or is in conflict there.
    pub fn find(id: PropId, tile: TileCoord, transaction: &Transaction) -> Option<Self> {
        let versions_in = |tile: TileCoord| {
            let props = transaction.props(tile).ok()?;
            let rival = props.rivals.get(&id);
            Some((
                rival.is_some(),
                [rival.and_then(|rival| rival.base), props.version(id), rival.and_then(|rival| rival.theirs)],
            ))
        };
        let (is_contested, versions) = versions_in(tile)?;
        let home = versions.iter().flatten().next().map_or(tile, Prop::home);
        let mut contest = match versions_in(home) {
            Some((true, versions)) => Self { id, tile: home, versions },
            _ => is_contested.then_some(Self { id, tile, versions })?,
        };
        contest.versions =
            [contest.versions[0], contest.version(1, transaction), contest.version(2, transaction)];
        Some(contest)
    }

    /// A side's, as it stands in its tile. That differs from its home's copy after an edit in a text editor.
    fn version(&self, side: usize, transaction: &Transaction) -> Option<Prop> {
        let Some(listed) = self.versions[side] else { return self.in_another_tile(transaction) };
        let Ok(there) = transaction.props(listed.tile()) else { return Some(listed) };
        let is_alone = self.versions[3 - side].is_none_or(|other| other.tile() != listed.tile());
        let standing = match there.rivals.get(&self.id) {
            Some(rival) if side == 2 => rival.theirs,
            Some(_) => there.version(self.id),
            None => there.version(self.id).filter(|_| is_alone),
        };
        standing.or(Some(listed))
    }

    /// Where a side has it that lacks it in this tile. The home may not be in conflict, since only one side's edit has
    /// reached it; and formats 4 and 5 keep no copy there.
    fn in_another_tile(&self, transaction: &Transaction) -> Option<Prop> {
        let (grid, other) = (transaction.contents.grid(), self.versions[1].or(self.versions[2])?);
        let elsewhere =
            |tile| transaction.props(tile).ok()?.version(self.id).filter(|prop| prop.tile() != other.tile());
        if other.home() != self.tile {
            let before_it_came = || {
                let at = transaction
                    .was_at(&other)
                    .filter(|&at| self.versions[0].is_none() && grid.contains(at))?;
                Some(Prop { at, ..other }.with_home(other.home()))
            };
            return elsewhere(other.home()).or_else(before_it_came);
        }
        let has_left_home = self.versions[0]?.from.is_none() && self.has_departed(transaction);
        has_left_home.then(|| self.tile.neighbourhood().chain(grid.stored_tiles()).find_map(elsewhere))?
    }

    fn has_departed(&self, transaction: &Transaction) -> bool {
        transaction.props(self.tile).is_ok_and(|props| props.departed.contains(&self.id))
    }

    /// Those that our version and theirs stand in.
    pub fn tiles(&self) -> BTreeSet<TileCoord> {
        self.versions[1..].iter().flatten().map(Prop::tile).collect()
    }

    /// Without a `winner` our version stays.
    pub fn settle(&self, winner: Option<Winner>, transaction: &mut Transaction) -> Result<()> {
        let [_, ours, theirs] = self.versions;
        [ours, theirs]
            .iter()
            .flatten()
            .try_for_each(|prop| transaction.require_inside("the prop", prop.at))?;
        let own = if winner == Some(Winner::Theirs) { theirs } else { ours };
        let blended = winner
            .filter(|_| self.versions.iter().all(Option::is_some))
            .and_then(|winner| winner.prop(self.versions)?);
        let kept = match (own, blended) {
            // The other side's move went with the land that it led to.
            (Some(own), Some(blended)) if !transaction.contents.grid().contains(blended.at) => {
                Some(Prop { at: own.at, from: own.from, ..blended })
            }
            _ => blended.or(own),
        };
        self.keep(kept, transaction)
    }

    /// Settles it if that needs no choice. Otherwise only our version is left standing, and the conflict in one file.
    pub fn finish_merge(&self, transaction: &mut Transaction) -> Result<()> {
        let (grid, [base, ours, theirs]) = (transaction.contents.grid(), self.versions);
        let is_on_the_map = |prop: &Option<Prop>| prop.is_none_or(|prop| grid.contains(prop.at));
        if let Some(merged) = base.and(Winner::Neither.prop(self.versions)).filter(is_on_the_map) {
            return self.keep(merged, transaction);
        }
        // A crop takes only what is still there, and not what the other side has moved out.
        if let (Some(moved), None) | (None, Some(moved)) = (ours, theirs)
            && self.has_departed(transaction)
            && !is_on_the_map(&base)
            && grid.contains(moved.at)
        {
            return self.keep(Some(moved), transaction);
        }
        if !self.versions.iter().flatten().all(|prop| prop.home() == self.tile) {
            return Ok(());
        }
        if is_on_the_map(&ours) && is_on_the_map(&theirs) {
            self.keep(ours, transaction)?;
        } else if let Some(theirs) = theirs.filter(|prop| is_on_the_map(&theirs) && prop.from.is_some()) {
            // The cropped tile keeps its conflict, which says whose work that is.
            transaction.props_mut(theirs.tile())?.remove_from(theirs.patch(), |prop| *prop == theirs);
        }
        transaction.props_mut(self.tile)?.rivals.insert(self.id, PropRival { theirs, base });
        Ok(())
    }

    /// Takes the prop and its conflict out of every tile, and puts one version in.
    fn keep(&self, kept: Option<Prop>, transaction: &mut Transaction) -> Result<()> {
        let was_at = kept.and_then(|kept| {
            let base = self.versions[0].filter(|base| base.tile() != kept.tile());
            transaction.was_at(&kept).or(base.map(|base| base.at))
        });
        let tiles = self.versions.iter().flatten().flat_map(|prop| [prop.tile(), prop.home()]);
        for tile in BTreeSet::from_iter(tiles.chain([self.tile])) {
            let props = transaction.props_mut(tile)?;
            props.rivals.remove(&self.id);
            props.set(tile, self.id, None)?;
        }
        kept.map_or(Ok(()), |kept| transaction.put_prop(kept, was_at))
    }
}

/// Those in a tile's file. Settling one changes no other.
pub(super) fn contests(tile: TileCoord, transaction: &Transaction) -> Vec<Contest> {
    let Ok(props) = transaction.props(tile) else { return Vec::new() };
    props.rivals.keys().filter_map(|&id| Contest::find(id, tile, transaction)).collect()
}
