//! Keeping the finished land true to the stack that it is composited from.
//!
//! Edits work in two ways. Hand work is written to the finished land, as on a map without layers, and then
//! [captured](capture) into the chosen layer. An object's edit changes only its list, and [`Transaction::settle`] finds
//! the difference, generates the entries that it touches from the bottom up, and composites.

mod capture;
mod composite;
mod entries;
mod ranks;
mod stroke_preview;
mod views;

use std::collections::{BTreeMap, BTreeSet};
use std::mem;
use std::sync::Arc;

use rayon::prelude::*;

use super::spline::{self, SplineReapply};
use super::transaction::changed_tiles::ChangedTiles;
use super::{Transaction, landform, layers, woods};
use crate::error::Result;
use crate::lava::{Area, ShapeId};
use crate::store::TileCache;
use crate::world::{
    Channel, ChannelKind, Contents, EntryKey, EntrySource, Grid, Landform, MapPart, PATCH_METRES, PatchCoord,
    PatchSet, Sheet, Spline, Splines, StackPosition, Tile, TileCoord, TileDirtyMask,
};

pub(super) use capture::HandWork;
pub(super) use entries::EntryPatch;
pub(crate) use stroke_preview::StrokePreview;

/// Tiles are worked on in parallel, this many at a time, which bounds the memory that a large change takes.
pub(super) const TILES_PER_BATCH: usize = 16;

/// What remains to be done before the tiles match the transaction's contents.
#[derive(Clone)]
pub(super) struct Restack {
    /// The contents that the tiles were last brought up to date with.
    pub applied: Contents,
    /// The changed tiles at that time.
    applied_tiles: ChangedTiles,
    /// The landforms, splines and woods to generate from scratch, even if they have not changed.
    pub forced: BTreeSet<ShapeId>,
    /// The `forced` ones whose land is done, and whose props are not.
    regenerated: BTreeSet<ShapeId>,
    /// The patches to composite.
    stale: BTreeMap<TileCoord, TileDirtyMask>,
    /// The patches whose heights have changed, and the lowest place in the stack at which any has.
    moved: BTreeMap<TileCoord, (StackPosition, PatchSet)>,
}

impl Restack {
    pub fn new(base: &TileCache, contents: &Contents) -> Self {
        Self {
            applied: contents.clone(),
            applied_tiles: ChangedTiles::new(base),
            forced: BTreeSet::new(),
            regenerated: BTreeSet::new(),
            stale: BTreeMap::new(),
            moved: BTreeMap::new(),
        }
    }

    /// Takes over what a scratch transaction left to do in some tiles.
    pub fn adopt(&mut self, scratch: Self, is_kept: impl Fn(TileCoord) -> bool) {
        for (coord, mask) in scratch.stale.into_iter().filter(|&(coord, _)| is_kept(coord)) {
            for channel in Channel::all() {
                self.mark(coord, channel, mask.patches(channel), StackPosition::BOTTOM);
            }
        }
    }

    /// Notes that a tile's stack needs tidying, though none of its land may have changed.
    pub fn touch(&mut self, coord: TileCoord) {
        self.stale.entry(coord).or_default();
    }

    /// Notes that the stack has changed at `position`, in some patches of a channel.
    pub fn mark(&mut self, coord: TileCoord, channel: Channel, patches: PatchSet, position: StackPosition) {
        if !patches.is_empty() {
            self.stale.entry(coord).or_default().add(channel, patches);
            self.mark_moved(coord, channel, patches, position);
        }
    }

    /// Like [`Self::mark`], for a change that is already in the finished land.
    pub fn mark_moved(
        &mut self,
        coord: TileCoord,
        channel: Channel,
        patches: PatchSet,
        position: StackPosition,
    ) {
        if matches!(channel.kind(), ChannelKind::Heights(_)) && !patches.is_empty() {
            let moved = self.moved.entry(coord).or_insert((position, patches));
            *moved = (moved.0.min(position), moved.1.union(patches));
        }
    }

    /// The patches in an area that are at or next to a change of height below `position`.
    pub fn moved_below(&self, position: StackPosition, area: Area) -> BTreeSet<PatchCoord> {
        let area = area.expanded(PATCH_METRES);
        let is_near = |coord: TileCoord| coord.area().intersection(area).is_some();
        let tiles = self.moved.iter().filter(|&(&coord, &(lowest, _))| lowest < position && is_near(coord));
        let patches =
            tiles.flat_map(|(coord, (_, patches))| patches.indices().map(|index| coord.patch(index)));
        patches.flat_map(PatchCoord::neighbourhood).collect()
    }
}

/// An object that has entries in the stack.
#[derive(Clone, Copy)]
enum Generator<'a> {
    Landform(&'a Landform),
    Spline(&'a Spline),
}

impl<'a> Generator<'a> {
    /// Those of a map, by what they make.
    fn all(contents: &'a Contents) -> BTreeMap<EntrySource, Self> {
        let landforms =
            contents.landforms.list().iter().filter(|landform| !landform.hidden).map(Self::Landform);
        let splines = contents.splines.list().iter().filter(|spline| spline.rank > 0).map(Self::Spline);
        landforms.chain(splines).map(|generator| (generator.key().source, generator)).collect()
    }

    fn key(self) -> EntryKey {
        match self {
            Self::Landform(landform) => landform.key(),
            Self::Spline(spline) => spline.key(),
        }
    }

    fn tiles(self, grid: Grid) -> BTreeSet<TileCoord> {
        match self {
            Self::Landform(landform) => landform::tiles_of(landform, grid),
            Self::Spline(spline) => spline::tiles_of(spline, grid),
        }
    }
}

impl Transaction {
    /// Finishes an edit: brings the land, the bridges and the woods up to date with all that it has changed.
    pub(in crate::edit) fn settle(&mut self, before: &Contents) -> Result<()> {
        self.follow_objects(&[])?;
        super::brush::refill::follow_objects(before, self)?;
        let forced = mem::take(&mut self.restack.regenerated);
        landform::update_support(before, self)?;
        spline::place_bridges(before, &forced, self)?;
        woods::refresh(before, &forced, self)?;
        layers::record_props(before, self)
    }

    /// Brings the land up to date with the layers, landforms and splines.
    pub(in crate::edit) fn follow_objects(&mut self, reapplied: &[SplineReapply]) -> Result<()> {
        self.sheet = Sheet::Ground;
        let old = self.restack.applied.clone();
        let is_current = [MapPart::Layers, MapPart::Landforms, MapPart::Splines]
            .iter()
            .all(|&part| !old.differs_in(part, &self.contents));
        if is_current
            && reapplied.is_empty()
            && self.restack.forced.is_empty()
            && self.restack.stale.is_empty()
            && self.restack.moved.is_empty()
        {
            return Ok(());
        }
        layers::follow_layers(&old.layers, self)?;
        landform::level_to_ground(&old, self)?;
        spline::update_spans(&old, &BTreeSet::new(), self)?;
        let moved = self.generate_and_composite(reapplied)?;
        // A gap that has just opened or closed under a road changes its bridges, and so its bed.
        let old = self.contents.clone();
        spline::update_spans(&old, &moved, self)?;
        if old.splines != self.contents.splines {
            self.generate_and_composite(&[])?;
        }
        Ok(())
    }

    /// Returns the tiles whose heights may have changed.
    fn generate_and_composite(&mut self, reapplied: &[SplineReapply]) -> Result<BTreeSet<TileCoord>> {
        let mut applied = Self::new(&self.base, &self.restack.applied);
        applied.changed = self.restack.applied_tiles.clone();
        self.restack.forced.extend(reapplied.iter().map(|spline| spline.id));
        self.lift_covered_objects(&applied.contents)?;
        self.carve_bedrock(&applied.contents.splines, reapplied)?;

        let contents = self.contents.clone();
        let [old, new] = [&applied.contents, &contents].map(Generator::all);
        for (source, generator) in &old {
            let key = new.get(source).map(|new| new.key());
            if key != Some(generator.key()) {
                self.move_entries(*source, key, generator.tiles(applied.contents.grid()))?;
            }
        }
        let mut generators = Vec::from_iter(new.into_values());
        generators.sort_by_key(|generator| StackPosition::of(generator.key(), &contents.layers));
        for generator in generators {
            self.progress.check_cancelled()?;
            match generator {
                Generator::Landform(landform) => landform::update_entries(landform, &applied, self)?,
                Generator::Spline(spline) => spline::update_entries(spline, &applied, self)?,
            }
        }
        self.composite()?;

        self.restack.applied = self.contents.clone();
        self.restack.applied_tiles = self.changed.clone();
        self.restack.regenerated.append(&mut self.restack.forced);
        Ok(mem::take(&mut self.restack.moved).into_keys().collect())
    }

    fn carve_bedrock(&mut self, old: &Splines, reapplied: &[SplineReapply]) -> Result<()> {
        if *old == *self.contents.splines && reapplied.is_empty() {
            return Ok(());
        }
        self.on_projection(EntryKey::BEDROCK, |bedrock| {
            bedrock.contents.splines = Arc::new(bedrock.contents.splines.in_bedrock());
            spline::reapply_splines(&old.in_bedrock(), reapplied, bedrock)?;
            bedrock.restore_outside()
        })
    }

    /// Replaces each of these tiles for which `work` returns a new one, and returns what else it gave.
    pub(in crate::edit) fn map_tiles<T: Send>(
        &mut self,
        coords: impl IntoIterator<Item = TileCoord>,
        work: impl Fn(&Self, TileCoord) -> Result<Option<(Tile, T)>> + Sync,
    ) -> Result<Vec<(TileCoord, T)>> {
        let mut results = Vec::new();
        let coords = Vec::from_iter(coords);
        for batch in coords.chunks(TILES_PER_BATCH) {
            self.progress.check_cancelled()?;
            let worked =
                batch.par_iter().map(|&coord| Ok((coord, work(self, coord)?))).collect::<Result<Vec<_>>>()?;
            for (coord, worked) in worked {
                if let Some((tile, result)) = worked {
                    self.changed.insert(coord, Arc::new(tile).into())?;
                    results.push((coord, result));
                }
            }
        }
        Ok(results)
    }
}
