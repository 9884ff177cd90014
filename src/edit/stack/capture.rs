//! Capturing hand work: moving what an edit has written to the finished land into the chosen layer.

use std::collections::BTreeMap;
use std::mem;
use std::sync::Arc;

use super::Restack;
use crate::edit::Transaction;
use crate::edit::kernels::simd;
use crate::edit::transaction::changed_tiles::ChangedTiles;
use crate::edit::transaction::spline_deltas::{add_heights, spline_heights};
use crate::error::Result;
use crate::store::TileCache;
use crate::world::{
    BASE_LAYER, Channel, Compositor, EntryKey, EntrySource, Layers, PatchCoord, PatchData, PatchSet, Sheet,
    SplatPatch, StackPosition, Tile, TileCoord, TileDirtyMask, TileSource, TileStack, TintPatch, coat,
};

/// The most that a brush's rounding makes a weight differ from that of its coat.
const ROUNDING_TOLERANCE: u8 = 3;

/// The hand work that has been written and not yet captured.
#[derive(Clone)]
pub(in crate::edit) struct HandWork {
    pub(super) written: BTreeMap<TileCoord, TileDirtyMask>,
    /// The paint that was laid. The finished land cannot show all of it: grass on grass changes nothing there.
    coats: ChangedTiles,
    pub has_met_a_stack: bool,
}

impl HandWork {
    pub fn new(base: &TileCache) -> Self {
        Self { written: BTreeMap::new(), coats: ChangedTiles::new(base), has_met_a_stack: false }
    }

    pub fn note(&mut self, channel: Channel, patch: PatchCoord) {
        self.written.entry(patch.tile()).or_default().add(channel, PatchSet::of(patch));
    }

    /// Takes over a scratch transaction's work in some tiles.
    pub fn adopt(&mut self, scratch: Self, is_kept: impl Fn(TileCoord) -> bool) -> Result<()> {
        self.has_met_a_stack |= scratch.has_met_a_stack;
        self.written.extend(scratch.written.into_iter().filter(|&(coord, _)| is_kept(coord)));
        let mut coats = scratch.coats.tiles.into_iter().filter(|&(coord, _)| is_kept(coord));
        coats.try_for_each(|(coord, tile)| self.coats.insert(coord, tile))
    }
}

impl Transaction {
    /// Runs an edit of the finished land, and captures it into the chosen layer.
    pub(in crate::edit) fn by_hand(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.contents.layers.require_editable(self.layer)?;
        let start = self.clone();
        work(self)?;
        self.capture(&start)
    }

    /// Whether painting should call [`Self::record_coat`].
    pub(in crate::edit) fn needs_coats(&self) -> bool {
        self.base_without_splines.is_none() && self.contents.has_stack()
    }

    /// Records all the paint that the edit has laid on a patch so far.
    pub(in crate::edit) fn record_coat(&mut self, patch: PatchCoord, mut paint: SplatPatch) -> Result<()> {
        if let Some(falloff) = self.border_falloff(patch) {
            paint = coat::erased(&paint, &Vec::from_iter(falloff.iter().map(|falloff| 1.0 - falloff)));
        }
        let blank = Tile::transparent(self.base.step);
        let tile = self.hand_work.coats.tile_mut(patch.tile(), || Ok(blank.clone()))?;
        tile.sheet_mut(self.sheet).splats[patch.index_in_tile()] = Arc::new(paint);
        Ok(())
    }

    /// Marks cells of a patch as painted by hand, or as not.
    pub(in crate::edit) fn mark_hand_paint(
        &mut self,
        patch: PatchCoord,
        cells: u64,
        is_by_hand: bool,
    ) -> Result<()> {
        if cells != 0 && self.sheet == Sheet::Ground && self.allows(patch) {
            let marks = &mut self.tile_mut(patch.tile())?.hand_paint.0[patch.index_in_tile()];
            *marks = if is_by_hand { *marks | cells } else { *marks & !cells };
        }
        Ok(())
    }

    /// A tile's stack. One that is made here has the land without the uncaptured hand work as its bedrock.
    pub(in crate::edit) fn stack_under_hand_work(&mut self, coord: TileCoord) -> Result<&mut TileStack> {
        if self.tile(coord)?.stack.is_none() {
            let start = self.restack.applied_tiles.get(coord).unwrap_or_else(|| self.base.tile(coord))?;
            let bedrock = TileStack::on(&start);
            self.hand_work.has_met_a_stack = true;
            self.tile_mut(coord)?.stack = Some(Arc::new(bedrock));
        }
        Ok(self.tile_mut(coord)?.stack_mut())
    }

    /// The chosen layer's own tint in a patch, before the edit.
    pub(in crate::edit) fn layer_tint(&self, patch: PatchCoord) -> Result<TintPatch> {
        Ok(self.base.tile(patch.tile())?.land_of(EntryKey::hand(self.layer, 0)).tint[patch.index_in_tile()]
            .clone())
    }

    /// Sets the chosen layer's own tint. No landform covers tint, so it needs no capture.
    pub(in crate::edit) fn set_layer_tint(&mut self, patch: PatchCoord, mut tint: TintPatch) -> Result<()> {
        let (coord, index) = (patch.tile(), patch.index_in_tile());
        if let Some(falloff) = self.border_falloff(patch) {
            tint = self.layer_tint(patch)?.blend(&tint, &falloff);
        }
        let key = EntryKey::hand(self.layer, 0);
        if key != EntryKey::BEDROCK {
            let entry = self.stack_under_hand_work(coord)?.entry_mut(key);
            entry.land.tint[index] = tint;
            entry.share_if_blank(Channel::Tint, index);
        } else if let Some(stack) = &mut self.tile_mut(coord)?.stack {
            Arc::make_mut(stack).base.tint[index] = tint;
        } else {
            self.tile_mut(coord)?.tint[index] = tint;
            return Ok(());
        }
        self.restack.mark(coord, Channel::Tint, PatchSet::of(patch), StackPosition::BOTTOM);
        Ok(())
    }

    /// Captures what has been written since the tiles were as in `start`.
    pub(in crate::edit) fn capture(&mut self, start: &dyn TileSource) -> Result<()> {
        let HandWork { written, coats, has_met_a_stack } =
            mem::replace(&mut self.hand_work, HandWork::new(&self.base));
        let mut key = EntryKey::hand(self.layer, 0);
        for (&coord, mask) in written.iter().filter(|_| has_met_a_stack) {
            let patches = Channel::all()
                .map(|channel| mask.patches(channel))
                .fold(PatchSet::default(), PatchSet::union);
            let tile = start.tile(coord)?;
            let met = tile
                .entries()
                .filter(|(other, entry)| other.layer == key.layer && entry.footprint().overlaps(patches));
            key.rank = met.map(|(other, _)| other.rank).fold(key.rank, u32::max);
        }
        let tiles = written.keys().copied().filter(|_| has_met_a_stack || key != EntryKey::BEDROCK);
        let captured = self.map_tiles(tiles, |transaction, coord| {
            let new = transaction.tile(coord)?;
            if key == EntryKey::BEDROCK && new.stack.is_none() {
                return Ok(None);
            }
            let coats = coats.get(coord).transpose()?;
            let capture = TileCapture {
                key,
                layers: &transaction.contents.layers,
                old: &*start.tile(coord)?,
                new: &new,
                coats: coats.as_deref(),
            };
            Ok(Some((capture.run(&written[&coord]), ())))
        })?;
        let captured = BTreeMap::from_iter(captured);
        let position = StackPosition::of(key, &self.contents.layers);
        for (coord, mask) in written {
            let mark = if captured.contains_key(&coord) { Restack::mark } else { Restack::mark_moved };
            for channel in Channel::all() {
                mark(&mut self.restack, coord, channel, mask.patches(channel), position);
            }
        }
        Ok(())
    }
}

struct TileCapture<'a> {
    /// The entry that takes the work.
    key: EntryKey,
    layers: &'a Layers,
    old: &'a Tile,
    new: &'a Tile,
    coats: Option<&'a Tile>,
}

fn land_mut(stack: &mut TileStack, key: EntryKey) -> &mut Tile {
    if key == EntryKey::BEDROCK { &mut stack.base } else { &mut stack.entry_mut(key).land }
}

impl TileCapture<'_> {
    /// Returns the new tile with the work in its stack. Its finished land is left for compositing.
    fn run(&self, written: &TileDirtyMask) -> Tile {
        let mut tile = self.new.clone();
        if tile.stack.is_none() {
            tile.stack = Some(Arc::new(TileStack::on(&Tile { tint: tile.tint.clone(), ..self.old.clone() })));
        }
        let stack = tile.stack_mut();
        let compositor = Compositor::new(self.old, self.layers);
        let filled = EntryKey { source: EntrySource::FilledHoles, ..self.key };
        for channel in Channel::all() {
            for index in written.patches(channel).indices() {
                match channel {
                    Channel::Ground => self.capture_heights(Sheet::Ground, index, stack),
                    Channel::Underside => self.capture_heights(Sheet::Underside, index, stack),
                    Channel::Paint => self.capture_paint(Sheet::Ground, index, &compositor, stack),
                    Channel::UndersidePaint => {
                        self.capture_paint(Sheet::Underside, index, &compositor, stack)
                    }
                    Channel::Holes => self.capture_holes(index, filled, stack),
                    Channel::Tint => {}
                }
                for key in [self.key, filled] {
                    if let Some(entry) = stack.entries.get_mut(&key) {
                        Arc::make_mut(entry).share_if_blank(channel, index);
                    }
                }
            }
        }
        if self.key.layer != BASE_LAYER && self.new.hand_paint != self.old.hand_paint {
            let marks = &mut stack.entry_mut(EntryKey::hand(self.key.layer, 0)).land.hand_paint.0;
            for ((cells, old), new) in marks.iter_mut().zip(self.old.hand_paint.0).zip(self.new.hand_paint.0)
            {
                *cells |= new & !old;
            }
            tile.hand_paint = self.old.hand_paint.clone();
        }
        tile
    }

    fn capture_heights(&self, sheet: Sheet, index: usize, stack: &mut TileStack) {
        let [old, new] = [self.old, self.new].map(|tile| &tile.sheet(sheet).heights[index]);
        // A faded layer needs more, for the brush to do what it was seen to do.
        let gain = 1.0 / self.layers.get(self.key.layer).map_or(1.0, |layer| layer.opacity);
        let mut change = simd::map_heights(new, &**old, |new, old| (new - old) * gain);
        // What the edit took out of a road's cutting has already left the road's own heights.
        for (tile, sign) in [(self.old, 1.0), (self.new, -1.0)].into_iter().filter(|_| sheet == Sheet::Ground)
        {
            for (key, added) in spline_heights(tile, self.key.layer, index) {
                change = add_heights(&change, added, sign);
                if key.rank == 0 {
                    stack.base.ground.heights[index] =
                        add_heights(&stack.base.ground.heights[index], added, -sign);
                }
            }
        }
        let own = &mut land_mut(stack, self.key).sheet_mut(sheet).heights[index];
        *own = add_heights(own, &change, 1.0);
    }

    fn capture_paint(&self, sheet: Sheet, index: usize, compositor: &Compositor, stack: &mut TileStack) {
        let channel = Channel::splats(sheet);
        let [old, new] = [self.old, self.new].map(|tile| &tile.sheet(sheet).splats[index]);
        let own = &mut land_mut(stack, self.key).sheet_mut(sheet).splats[index];
        if self.key == EntryKey::BEDROCK && compositor.is_bare(channel, index) && own == old {
            *own = new.clone();
            return;
        }
        let laid = self.coats.map(|coats| &coats.sheet(sheet).splats[index]);
        let position = StackPosition::of(self.key, self.layers);
        let is_covered = compositor
            .top_key(channel, index)
            .is_some_and(|top| StackPosition::of(top, self.layers) > position);
        // The rest is what the edit evicted, or painted without a coat. Under other paint, compositing evicts instead.
        let rest = match laid {
            Some(_) if is_covered => None,
            Some(laid) => coat::between(&coat::over(laid, 1.0, old), new, ROUNDING_TOLERANCE),
            None => coat::between(old, new, 0),
        };
        for paint in laid.map(Arc::as_ref).into_iter().chain(&rest) {
            *own = Arc::new(coat::over(paint, 1.0, own));
        }
    }

    fn capture_holes(&self, index: usize, filled: EntryKey, stack: &mut TileStack) {
        let [old, new] = [self.old, self.new].map(|tile| &tile.holes[index]);
        let keys = [(self.key, true), (filled, false)];
        for (key, is_cut) in keys.into_iter().take(if self.key == EntryKey::BEDROCK { 1 } else { 2 }) {
            let own = &mut land_mut(stack, key).holes[index];
            *own = (0..own.len()).map(|i| if old[i] == new[i] { own[i] } else { new[i] == is_cut }).collect();
        }
    }
}
