//! Lifting an object to the top of its layer, when it would otherwise be buried.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::edit::{Transaction, landform, spline};
use crate::error::Result;
use crate::lava::ShapeId;
use crate::world::{
    Contents, EntryKey, HeightBlend, Landform, PatchCoord, PatchSet, Spline, TileCoord, TileSource,
};

impl Transaction {
    /// The entries of its own layer that lie over `key` in any of these patches.
    fn entries_over(&self, key: EntryKey, patches: &BTreeSet<PatchCoord>) -> Result<BTreeSet<EntryKey>> {
        let mut by_tile = BTreeMap::<TileCoord, PatchSet>::new();
        for patch in patches {
            by_tile.entry(patch.tile()).or_default().insert(patch.index_in_tile());
        }
        let mut keys = BTreeSet::new();
        for (coord, patches) in by_tile {
            let tile = self.tile(coord)?;
            let over = tile
                .entries()
                .filter(|&(other, _)| other.layer == key.layer && other > key && other.source != key.source);
            keys.extend(
                over.filter(|(_, entry)| entry.footprint().overlaps(patches)).map(|(other, _)| other),
            );
        }
        Ok(keys)
    }

    fn rank_above(&self, layer: ShapeId, keys: &BTreeSet<EntryKey>) -> u32 {
        keys.iter().map(|key| key.rank).fold(self.contents.top_rank(layer), u32::max) + 1
    }

    pub(super) fn lift_covered_objects(&mut self, old: &Contents) -> Result<()> {
        let newly_covered = self.lift_landforms(old)?;
        self.lift_splines(old, newly_covered)
    }

    /// A new landform goes over the hand work that is there, and so does a pad that is moved onto some. Returns the
    /// patches that moved landforms have newly reached, by layer.
    fn lift_landforms(&mut self, old: &Contents) -> Result<BTreeSet<(ShapeId, PatchCoord)>> {
        let grid = self.contents.grid();
        let mut newly_covered = BTreeSet::new();
        if old.landforms == self.contents.landforms {
            return Ok(newly_covered);
        }
        for landform in self.contents.landforms.clone().list() {
            let before = old.landforms.get(landform.id).filter(|before| before.layer == landform.layer);
            if before.is_some_and(|before| before.has_same_land(landform)) {
                continue;
            }
            let patches = landform::footprint(landform, grid)?;
            let mut over = self.entries_over(landform.key(), &patches)?;
            // New paint would not show under the auto-paint that lies over it.
            let is_repainted = |before: &Landform| {
                !before.auto_paint.is_empty() && !before.form.has_same_paint(&landform.form)
            };
            let before = before.filter(|before| !is_repainted(before));
            if let Some(before) = before {
                let old_patches = landform::footprint(before, grid)?;
                newly_covered.extend(patches.difference(&old_patches).map(|&patch| (landform.layer, patch)));
                over = &over - &self.entries_over(landform.key(), &old_patches)?;
            }
            if !over.is_empty() && (before.is_none() || landform.form.blend() != HeightBlend::Add) {
                let rank = self.rank_above(landform.layer, &over);
                Arc::make_mut(&mut self.contents.landforms).put(Landform { rank, ..landform.clone() })?;
            }
        }
        Ok(newly_covered)
    }

    /// A road or a river goes over all in its layer when it is laid, and over a landform that is moved onto it. Later
    /// splines that cross it rise with it, so that their order stays.
    fn lift_splines(&mut self, old: &Contents, mut covered: BTreeSet<(ShapeId, PatchCoord)>) -> Result<()> {
        let grid = self.contents.grid();
        let splines = self.contents.splines.clone();
        for (number, spline) in splines.list().iter().enumerate() {
            let is_as_it_was = |before: &Spline| {
                (before.way, &before.points, before.layer) == (spline.way, &spline.points, spline.layer)
            };
            let is_laid = self.restack.forced.contains(&spline.id)
                || !old.splines.get(spline.id).is_some_and(is_as_it_was);
            if !is_laid && covered.is_empty() {
                continue;
            }
            let patches = spline::footprint(spline, grid);
            let mut over = BTreeSet::new();
            if is_laid {
                let later = &splines.list()[number + 1..];
                over = self.entries_over(spline.key(), &patches)?;
                over.retain(|key| later.iter().all(|later| later.key().source != key.source));
            }
            let is_met = patches.iter().any(|&patch| covered.contains(&(spline.layer, patch)));
            let is_allowed = is_laid || patches.iter().all(|&patch| self.allows(patch));
            if is_allowed
                && (!over.is_empty() || is_met && (spline.rank < self.contents.top_rank(spline.layer)))
            {
                let rank = self.rank_above(spline.layer, &over);
                Arc::make_mut(&mut self.contents.splines).put(Spline { rank, ..spline.clone() })?;
                covered.extend(patches.into_iter().map(|patch| (spline.layer, patch)));
            }
        }
        Ok(())
    }
}
