//! Settling what a merge could not.

mod beds;
mod cropped;
mod items;
mod land;
mod missing_assets;
mod props;
mod puddles;

use serde::{Deserialize, Serialize};

pub(crate) use missing_assets::MissingAssets;

use super::Transaction;
use crate::error::{Result, ensure};
use crate::store::{Document, MapFile, ReloadReport};
use crate::world::{
    Conflict, Contents, ItemConflict, ItemId, MapPart, MergeStrategy, TileCoord, TileDirtyMask, TileSource,
};
use props::PropResolver;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum ConflictSide {
    Ours,
    Theirs,
    /// Whatever is there now, as after mending it by hand.
    AsItIs,
}

impl ConflictSide {
    fn winner(self) -> Option<MergeStrategy> {
        match self {
            Self::Ours => Some(MergeStrategy::Ours),
            Self::Theirs => Some(MergeStrategy::Theirs),
            Self::AsItIs => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Resolve {
    pub take: ConflictSide,
    /// Without one, all of them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub conflict: Option<Conflict>,
}

impl Resolve {
    fn item_conflicts(&self, contents: &Contents) -> Vec<ItemConflict> {
        let is_named = |rival: &&ItemConflict| {
            self.conflict.as_ref().is_none_or(|one| *one == Conflict::Item(rival.id.clone()))
        };
        let chain = contents.conflicts.iter().find(is_named).and_then(|rival| rival.river_group(contents));
        let is_meant = |rival: &&ItemConflict| {
            is_named(rival) || chain.is_some() && rival.river_group(contents) == chain
        };
        contents.conflicts.iter().filter(is_meant).cloned().collect()
    }

    pub(super) fn apply(&self, contents: &mut Contents) -> Result<()> {
        let rivals = self.item_conflicts(contents);
        ensure!(
            !rivals.is_empty() || !matches!(self.conflict, Some(Conflict::Item(_))),
            "that item has no conflict"
        );
        // Settling a river settles its puddles, and decides where they lie.
        let (splines, others): (Vec<_>, Vec<_>) =
            rivals.iter().partition(|rival| matches!(rival.id, ItemId::Spline(_)));
        splines
            .into_iter()
            .try_for_each(|rival| items::resolve_item_conflict(rival, self.take.winner(), contents))?;
        let courses = puddles::PuddleResolver::new(contents);
        others.into_iter().try_for_each(|rival| courses.resolve(rival, self.take.winner(), contents))
    }

    pub(super) fn apply_to_transaction(
        &self,
        before: &Contents,
        transaction: &mut Transaction,
    ) -> Result<()> {
        let rivals = self.item_conflicts(before);
        let cropped = self.cropped_tiles(transaction)?;
        // Whose work lies off the map is not always known. Then only a choice of that very work drops it, or of a size.
        let keeps_unknown = match self.conflict {
            Some(_) => self.take == ConflictSide::Theirs,
            None => rivals.iter().all(|rival| rival.id != ItemId::Bounds),
        };
        cropped::resolve_crop_conflict(&cropped, self.take, keeps_unknown, transaction)?;
        if self.take != ConflictSide::AsItIs {
            items::reapply_resolved_splines(&rivals, before, transaction)?;
        }
        match self.conflict {
            Some(Conflict::Land { at }) => {
                let region = land::conflict_region(at, transaction)?;
                ensure!(
                    !region.is_empty() || !cropped.is_empty(),
                    "the land at {},{} has no conflict",
                    at.x,
                    at.y
                );
                land::resolve_land_conflict(&region, self.take, transaction)
            }
            Some(Conflict::Prop { id, near }) => {
                let coord = TileCoord::containing(near);
                let contest = PropResolver::find(id, coord, transaction);
                ensure!(
                    contest.is_some() || !cropped.is_empty(),
                    "the prop \"{id}\" has no conflict in the tile {coord}"
                );
                contest.map_or(Ok(()), |contest| contest.resolve(self.take.winner(), transaction))
            }
            Some(Conflict::Cropped { at }) => {
                ensure!(!cropped.is_empty(), "no tile off the map at {},{} has a conflict", at.x, at.y);
                Ok(())
            }
            Some(Conflict::Item(_)) => Ok(()),
            None => self.resolve_all_tiles(transaction),
        }
    }

    /// Those with work beyond the map's edge that is a part of this conflict.
    fn cropped_tiles(&self, transaction: &Transaction) -> Result<Vec<TileCoord>> {
        let mut tiles = match self.conflict {
            Some(Conflict::Land { at }) => {
                land::conflict_region(at, transaction)?.iter().map(|patch| patch.tile()).collect()
            }
            Some(Conflict::Prop { id, near }) => {
                let coord = TileCoord::containing(near);
                PropResolver::find(id, coord, transaction).map_or([coord].into(), |contest| contest.tiles())
            }
            Some(Conflict::Cropped { at }) => [TileCoord::containing(at)].into(),
            Some(Conflict::Item(_)) => Default::default(),
            None => transaction.base.all_with_content(),
        };
        tiles.retain(|&coord| transaction.base.has_work_outside(coord, transaction.contents.grid()));
        Ok(Vec::from_iter(tiles))
    }

    fn resolve_all_tiles(&self, transaction: &mut Transaction) -> Result<()> {
        // A prop's home may have been cropped.
        let mut tiles = transaction.base.all_with_content();
        tiles.extend(transaction.changed.tiles.keys());
        for (done, &coord) in tiles.iter().enumerate() {
            transaction.progress.report(done as f32 / tiles.len() as f32)?;
            while let Some(patch) = { transaction.tile(coord)?.conflicted_patches(coord).next() } {
                let region = land::conflict_region(patch.centre(), transaction)?;
                ensure!(!region.is_empty(), "the tile {coord} has a conflict off the map; settle that first");
                land::resolve_land_conflict(&region, self.take, transaction)?;
            }
            for contest in props::prop_resolvers(coord, transaction) {
                contest.resolve(self.take.winner(), transaction)?;
            }
        }
        Ok(())
    }
}

/// Settles the conflicts that need no choice, and only stand because a merge sees one file at a time: the props of
/// these files that one side moved to another tile, the roads and rivers of which each side changed other fields, and the
/// puddles that a river's course decides.
pub(crate) fn finish_merge(files: &[MapFile], document: &Document) -> Result<Transaction> {
    let (mut transaction, before) = (Transaction::begin(document), &document.contents);
    let mut rivals = Vec::clone(&before.conflicts);
    rivals.retain(|rival| {
        let mut contents = transaction.contents.clone();
        let is_settled = matches!(rival.id, ItemId::Spline(_))
            && before.require(&[MapPart::Lava]).is_ok()
            && items::resolve_item_conflict(rival, Some(MergeStrategy::Fail), &mut contents).is_ok();
        if is_settled {
            transaction.contents = contents;
        }
        is_settled
    });
    items::reapply_resolved_splines(&rivals, before, &mut transaction)?;
    if before.require(&[MapPart::Lava]).is_ok() {
        puddles::finish_merge(&mut transaction.contents);
    }
    for file in files {
        let &MapFile::Tile(_, coord) = file else { continue };
        if before.conflicts.iter().all(|rival| rival.id != ItemId::Bounds) {
            cropped::clear_stale_crop_mark(coord, &mut transaction)?;
        }
        for contest in props::prop_resolvers(coord, &transaction) {
            contest.finish_merge(&mut transaction)?;
        }
    }
    Ok(transaction)
}

/// As [`finish_merge`], for what a reload has merged with unsaved work.
pub(crate) fn finish_reload(reloaded: &mut ReloadReport, document: &mut Document) -> Result<()> {
    if reloaded.conflicts.is_empty() {
        return Ok(());
    }
    let transaction = finish_merge(&reloaded.conflicts, document)?;
    for &coord in transaction.changed.tiles.keys() {
        let touched = TileDirtyMask::between(&*document.tiles.tile(coord)?, &*transaction.tile(coord)?);
        let so_far = reloaded.tiles.entry(coord).or_default();
        so_far.props |= touched.props;
        if !(TileDirtyMask { props: false, ..touched }).is_empty() {
            *so_far = TileDirtyMask::ALL;
        }
    }
    transaction.commit_without_undo(document)?;
    reloaded.conflicts.retain(|file| match *file {
        MapFile::Tile(_, coord) => document.tiles.tile(coord).is_ok_and(|tile| tile.has_conflicts()),
        _ => document
            .contents
            .conflicts
            .iter()
            .any(|rival| *file == MapFile::Text(MapPart::containing(&rival.id))),
    });
    Ok(())
}
