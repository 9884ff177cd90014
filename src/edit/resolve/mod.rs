//! Resolving the conflicts that a merge leaves.

mod beds;
mod cropped;
mod items;
mod land;
mod missing_assets;
mod props;
mod puddles;
mod regenerate;

pub(crate) use missing_assets::MissingAssets;
use serde::{Deserialize, Serialize};

use super::Transaction;
use crate::error::{Result, ensure};
use crate::store::{Document, MapFile, ReloadReport};
use crate::world::{
    Conflict, Contents, Item, ItemConflict, ItemId, MapPart, MergeStrategy, TileCoord, TileDirtyMask,
    TilePart, TileSource,
};
use props::PropResolver;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum ConflictSide {
    Ours,
    Theirs,
    /// Keeps the current state, for example after a manual fix.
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
    /// The conflict to resolve, or `None` for all of them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub conflict: Option<Conflict>,
}

impl Resolve {
    fn item_conflicts(&self, contents: &Contents) -> Vec<ItemConflict> {
        let is_named = |conflict: &&ItemConflict| {
            self.conflict.as_ref().is_none_or(|one| *one == Conflict::Item(conflict.id.clone()))
        };
        let river_group =
            contents.conflicts.iter().find(is_named).and_then(|conflict| conflict.river_group(contents));
        let is_selected = |conflict: &&ItemConflict| {
            is_named(conflict) || river_group.is_some() && conflict.river_group(contents) == river_group
        };
        contents.conflicts.iter().filter(is_selected).cloned().collect()
    }

    pub(super) fn apply(&self, contents: &mut Contents) -> Result<()> {
        let conflicts = self.item_conflicts(contents);
        ensure!(
            !conflicts.is_empty() || !matches!(self.conflict, Some(Conflict::Item(_))),
            "that item has no conflict"
        );
        // Splines go first, because resolving a river resolves its puddles and decides where they lie.
        let (splines, others): (Vec<_>, Vec<_>) =
            conflicts.iter().partition(|conflict| matches!(conflict.id, ItemId::Spline(_)));
        for conflict in splines {
            items::resolve_item_conflict(conflict, self.take.winner(), contents)?;
        }
        let resolver = puddles::PuddleResolver::new(contents);
        for conflict in others {
            resolver.resolve(conflict, self.take.winner(), contents)?;
        }
        Ok(())
    }

    pub(super) fn apply_to_transaction(
        &self,
        before: &Contents,
        transaction: &mut Transaction,
    ) -> Result<()> {
        let conflicts = self.item_conflicts(before);
        let cropped = self.cropped_tiles(transaction)?;
        // It is not always known whose work lies off the map. Such work is kept unless the user resolves that very
        // conflict against it, or chooses a map size.
        let keeps_unknown = match self.conflict {
            Some(_) => self.take == ConflictSide::Theirs,
            None => conflicts.iter().all(|conflict| conflict.id != ItemId::Bounds),
        };
        cropped::resolve_crop_conflict(&cropped, self.take, keeps_unknown, transaction)?;
        // A bed in the bedrock can stay as the merge left it, but a stack must match its objects.
        let is_carved = |conflict: &ItemConflict| {
            conflict.versions(before).all(|item| matches!(item, Item::Spline(spline) if spline.rank == 0))
        };
        let reapplied = Vec::from_iter(
            conflicts
                .into_iter()
                .filter(|conflict| self.take != ConflictSide::AsItIs || !is_carved(conflict)),
        );
        items::reapply_resolved_items(&reapplied, before, transaction)?;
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
                let resolver = PropResolver::find(id, coord, transaction);
                ensure!(
                    resolver.is_some() || !cropped.is_empty(),
                    "the prop \"{id}\" has no conflict in the tile {coord}"
                );
                if let Some(resolver) = resolver {
                    resolver.resolve(self.take.winner(), transaction)?;
                }
                Ok(())
            }
            Some(Conflict::Cropped { at }) => {
                ensure!(!cropped.is_empty(), "no tile off the map at {},{} has a conflict", at.x, at.y);
                Ok(())
            }
            Some(Conflict::Item(_)) => Ok(()),
            None => self.resolve_all_tiles(transaction),
        }
    }

    /// The tiles of this conflict that have work beyond the map's edge.
    fn cropped_tiles(&self, transaction: &Transaction) -> Result<Vec<TileCoord>> {
        let mut tiles = match self.conflict {
            Some(Conflict::Land { at }) => {
                land::conflict_region(at, transaction)?.iter().map(|patch| patch.tile()).collect()
            }
            Some(Conflict::Prop { id, near }) => {
                let coord = TileCoord::containing(near);
                PropResolver::find(id, coord, transaction).map_or([coord].into(), |resolver| resolver.tiles())
            }
            Some(Conflict::Cropped { at }) => [TileCoord::containing(at)].into(),
            Some(Conflict::Item(_)) => Default::default(),
            None => transaction.base.all_with_content(),
        };
        tiles.retain(|&coord| transaction.base.has_work_outside(coord, transaction.contents.grid()));
        Ok(Vec::from_iter(tiles))
    }

    fn resolve_all_tiles(&self, transaction: &mut Transaction) -> Result<()> {
        // A prop's home tile may have been cropped.
        let mut tiles = transaction.base.all_with_content();
        tiles.extend(transaction.changed.tiles.keys());
        for (done, &coord) in tiles.iter().enumerate() {
            transaction.progress.report(done as f32 / tiles.len() as f32)?;
            while let Some(patch) = { transaction.tile(coord)?.conflicted_patches(coord).next() } {
                let region = land::conflict_region(patch.centre(), transaction)?;
                ensure!(
                    !region.is_empty(),
                    "the tile {coord} has a conflict off the map; resolve that first"
                );
                land::resolve_land_conflict(&region, self.take, transaction)?;
            }
            for resolver in props::prop_resolvers(coord, transaction) {
                resolver.resolve(self.take.winner(), transaction)?;
            }
        }
        Ok(())
    }
}

/// Resolves the conflicts that need no choice, and exist only because a merge sees one file at a time: props in these
/// files that one side moved to another tile, roads, rivers, landforms and woods in which the sides changed different fields, and puddles
/// that follow from their river's spline.
pub(crate) fn finish_merge(files: &[MapFile], document: &Document) -> Result<Transaction> {
    let mut transaction = Transaction::begin(document);
    let before = &document.contents;
    let is_stack_whole = before.require(&MapPart::STACK).is_ok();
    let mut conflicts = Vec::clone(&before.conflicts);
    conflicts.retain(|conflict| {
        let mut contents = transaction.contents.clone();
        let is_resolved = matches!(conflict.id, ItemId::Spline(_) | ItemId::Landform(_) | ItemId::Wood(_))
            && before.require(&[MapPart::Lava]).is_ok()
            && is_stack_whole
            && items::resolve_item_conflict(conflict, Some(MergeStrategy::Fail), &mut contents).is_ok();
        if is_resolved {
            transaction.contents = contents;
        }
        is_resolved
    });
    items::reapply_resolved_items(&conflicts, before, &mut transaction)?;
    if before.require(&[MapPart::Lava]).is_ok() {
        puddles::finish_merge(&mut transaction.contents);
    }
    for file in files {
        let &MapFile::Tile(_, coord) = file else { continue };
        if before.conflicts.iter().all(|conflict| conflict.id != ItemId::Bounds) {
            cropped::clear_stale_crop_mark(coord, &mut transaction)?;
        }
        for resolver in props::prop_resolvers(coord, &transaction) {
            resolver.finish_merge(&mut transaction)?;
        }
    }
    if is_stack_whole {
        let tile = |file: &MapFile| if let MapFile::Tile(_, coord) = *file { Some(coord) } else { None };
        regenerate::after_merging(&files.iter().filter_map(tile).collect(), &mut transaction)?;
        transaction.settle(before)?;
    }
    Ok(transaction)
}

/// Like [`finish_merge`], for what a reload has merged with unsaved work.
pub(crate) fn finish_reload(reloaded: &mut ReloadReport, document: &mut Document) -> Result<()> {
    if reloaded.conflicts.is_empty() {
        return Ok(());
    }
    let transaction = finish_merge(&reloaded.conflicts, document)?;
    for &coord in transaction.changed.tiles.keys() {
        let touched = TileDirtyMask::between(&*document.tiles.tile(coord)?, &*transaction.tile(coord)?);
        let so_far = reloaded.tiles.entry(coord).or_default();
        if touched.has(TilePart::Props) {
            *so_far = so_far.with(TilePart::Props);
        }
        if !touched.without(TilePart::Props).is_empty() {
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
            .any(|conflict| *file == MapFile::Text(MapPart::containing(&conflict.id))),
    });
    Ok(())
}
