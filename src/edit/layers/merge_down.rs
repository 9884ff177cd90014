//! Merging a layer into the one below it.

use std::iter;
use std::sync::Arc;

use crate::edit::Transaction;
use crate::edit::brush::refill::change_fills;
use crate::edit::kernels::simd;
use crate::error::{Result, ensure};
use crate::world::{
    BASE_LAYER, Channel, Contents, Entry, EntryKey, EntrySource, Landform, Layer, PATCHES_PER_TILE,
    PlacedProp, Sheet, Spline, StackPosition, Tile, TileSource, Wood, coat, round_height,
};

pub(in crate::edit) struct MergeDown {
    upper: Layer,
    lower: Layer,
}

impl MergeDown {
    pub fn new(name: &str, contents: &Contents) -> Result<Self> {
        let layers = &contents.layers;
        let upper = layers.find(name)?;
        ensure!(upper.id != BASE_LAYER, "there is no layer below the base");
        let lower = layers
            .above_base()
            .take_while(|layer| layer.id != upper.id)
            .last()
            .cloned()
            .unwrap_or(layers.base());
        layers.require_editable(upper.id)?;
        layers.require_editable(lower.id)?;
        ensure!(lower.opacity == 1.0, "the layer {:?} is faded; give it its full opacity first", lower.name);
        ensure!(
            upper.opacity == 1.0 || contents.top_rank(upper.id) == 0,
            "the layer {:?} is faded, and its landforms and roads cannot be; give it its full opacity first",
            upper.name
        );
        Ok(Self { upper, lower })
    }

    /// Moves the objects to the lower layer, above the rank `floor`.
    pub fn apply(&self, floor: u32, contents: &mut Contents) -> Result<()> {
        let (upper, layer) = (self.upper.id, self.lower.id);
        let before = contents.clone();
        for landform in before.landforms.list().iter().filter(|landform| landform.layer == upper) {
            Arc::make_mut(&mut contents.landforms).put(Landform {
                layer,
                rank: landform.rank + floor,
                ..landform.clone()
            })?;
        }
        for spline in before.splines.list().iter().filter(|spline| spline.layer == upper) {
            Arc::make_mut(&mut contents.splines).put(Spline {
                layer,
                rank: spline.rank + floor,
                ..spline.clone()
            })?;
        }
        for wood in before.woods.list().iter().filter(|wood| wood.layer == upper) {
            Arc::make_mut(&mut contents.woods).put(Wood { layer, ..wood.clone() })?;
        }
        change_fills(contents, |fills, _, _| {
            for fill in fills.iter_mut().filter(|fill| fill.layer == upper) {
                (fill.layer, fill.rank) = (layer, fill.rank + floor);
            }
        })?;
        Arc::make_mut(&mut contents.layers).remove(upper);
        Ok(())
    }

    pub fn apply_to_transaction(&self, before: &Contents, transaction: &mut Transaction) -> Result<()> {
        let (upper, lower) = (self.upper.id, self.lower.id);
        let mut floor = before.top_rank(lower);
        for &coord in &self.upper.tiles {
            floor = transaction
                .tile(coord)?
                .entries()
                .filter(|(key, _)| key.layer == lower)
                .map(|(key, _)| key.rank)
                .fold(floor, u32::max);
        }
        transaction.contents = before.clone();
        self.apply(floor, &mut transaction.contents)?;
        transaction.restack.applied = transaction.contents.clone();
        for &coord in &self.upper.tiles {
            transaction.progress.check_cancelled()?;
            let tile = transaction.tile(coord)?;
            for (key, entry) in tile.entries().filter(|(key, _)| key.layer == upper) {
                self.move_entry(key, entry, floor, transaction.tile_mut(coord)?);
                // The land under other layers' landforms is the same as before.
                transaction.mark_entry(coord, entry, StackPosition::TOP);
            }
            transaction.change_props(
                coord,
                |prop| prop.layer == upper || prop.cleared_by == Some(upper),
                |prop| {
                    let layer = if prop.layer == upper { lower } else { prop.layer };
                    let cleared_by = prop.cleared_by.map(|by| if by == upper { lower } else { by });
                    let is_gone = cleared_by.is_some_and(|by| by == layer || by == BASE_LAYER);
                    (!is_gone).then_some(PlacedProp { layer, cleared_by, ..prop })
                },
            )?;
        }
        Ok(())
    }

    fn move_entry(&self, key: EntryKey, entry: &Arc<Entry>, floor: u32, tile: &mut Tile) {
        let to = EntryKey { layer: self.lower.id, rank: key.rank + floor, ..key };
        tile.stack_mut().entries.remove(&key);
        if key.is_generated() {
            tile.stack_mut().entries.insert(to, entry.clone());
            return;
        }
        let opacity = self.upper.opacity;
        let [hand, filled] =
            [EntrySource::Hand, EntrySource::FilledHoles].map(|source| EntryKey { source, ..to });
        let mut land = tile.projected(hand);
        let mut fills = tile.projected(filled);
        for index in entry.footprint().indices() {
            for sheet in Sheet::BOTH {
                let (own, below) = (entry.land.sheet(sheet), land.sheet_mut(sheet));
                below.heights[index] =
                    simd::map_heights(&below.heights[index], &*own.heights[index], |below, own| {
                        below + round_height(own * opacity)
                    });
                if entry.has(Channel::splats(sheet), index) {
                    below.splats[index] =
                        Arc::new(coat::over(&own.splats[index], opacity, &below.splats[index]));
                }
            }
            if entry.has(Channel::Holes, index) && opacity >= 0.5 {
                let is_cut = key.source == EntrySource::Hand;
                for (holes, is_set) in [
                    (&mut land.holes[index], is_cut),
                    (&mut fills.holes[index], !is_cut && hand != EntryKey::BEDROCK),
                ] {
                    *holes = iter::zip(&**holes, &*entry.land.holes[index])
                        .map(|(&was, &is_own)| if is_own { is_set } else { was })
                        .collect();
                }
            }
        }
        tile.unproject(hand, &land);
        tile.unproject(filled, &fills);

        // A layer's tint and its marks of hand paint are all at its lowest rank.
        let lowest = EntryKey::hand(self.lower.id, 0);
        let mut land = tile.projected(lowest);
        for index in 0..PATCHES_PER_TILE {
            land.hand_paint.0[index] |= entry.land.hand_paint.0[index];
            if entry.has(Channel::Tint, index) {
                land.tint[index] = iter::zip(&*entry.land.tint[index], &*land.tint[index])
                    .map(|(own, &below)| own.over(below, opacity))
                    .collect();
            }
        }
        tile.unproject(lowest, &land);
    }
}
