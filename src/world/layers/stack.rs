//! What a tile's finished land is made from: its bedrock, and the entries that layers and landforms lay on that.

use std::array;
use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::lava::ShapeId;
use crate::world::{
    BASE_LAYER, Channel, ChannelData, HandPaint, HeightPatch, Layers, MaterialKey, PATCHES_PER_TILE,
    PatchSet, Repaint, SampleRect, SampleStep, Tile, TileCoord, materials_in,
};

/// What made an entry. Within a rank, they lie in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum EntrySource {
    Landform(ShapeId),
    /// A road or a river.
    Spline(ShapeId),
    /// Brushes, and every other edit that is not kept as an object.
    Hand,
    /// The holes that were filled by hand. In any other entry, a hole is one that was cut.
    FilledHoles,
}

/// An entry's place in its layer.
///
/// Each landform and spline has a rank, above all that was there when it was made. Hand work takes the highest rank
/// that it touches. So a landform covers earlier paint and lies under later paint, as if it had been sculpted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct EntryKey {
    pub layer: ShapeId,
    pub rank: u32,
    pub source: EntrySource,
}

impl EntryKey {
    /// The base layer's lowest hand work, which is [`TileStack::base`] and not an entry.
    pub const BEDROCK: Self = Self::hand(BASE_LAYER, 0);

    pub const fn hand(layer: ShapeId, rank: u32) -> Self {
        Self { layer, rank, source: EntrySource::Hand }
    }

    /// Whether the entry can be made again from an object.
    pub fn is_generated(self) -> bool {
        matches!(self.source, EntrySource::Landform(_) | EntrySource::Spline(_))
    }

    /// What the entry holds where it has no work.
    pub fn blank(self, step: SampleStep) -> &'static Arc<Tile> {
        if self == Self::BEDROCK { Tile::blank(step) } else { Tile::transparent(step) }
    }
}

/// An entry's place among those of all layers. Greater is higher.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct StackPosition {
    pub layer_order: f32,
    pub key: EntryKey,
}

impl StackPosition {
    pub const BOTTOM: Self = Self { layer_order: 0.0, key: EntryKey::BEDROCK };

    pub const TOP: Self = Self { layer_order: f32::INFINITY, key: EntryKey::BEDROCK };

    pub fn of(key: EntryKey, layers: &Layers) -> Self {
        let unlisted = if key.layer == BASE_LAYER { 0.0 } else { f32::MAX };
        Self { layer_order: layers.get(key.layer).map_or(unlisted, |layer| layer.order), key }
    }
}

impl Eq for StackPosition {}

impl Ord for StackPosition {
    fn cmp(&self, other: &Self) -> Ordering {
        self.layer_order.total_cmp(&other.layer_order).then(self.key.cmp(&other.key))
    }
}

impl PartialOrd for StackPosition {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// How an entry's heights combine with the ground below it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::VariantArray)]
pub(crate) enum HeightBlend {
    #[default]
    Add,
    Replace,
    RaiseOnly,
    LowerOnly,
}

/// Makes an entry's ground heights absolute. The ground moves towards them by its weights, from 0 to 1.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct HeightMask {
    pub blend: HeightBlend,
    pub weights: [HeightPatch; PATCHES_PER_TILE],
}

impl HeightMask {
    pub fn blank(blend: HeightBlend, step: SampleStep) -> Self {
        Self { blend, weights: Tile::blank(step).ground.heights.clone() }
    }
}

/// The work of one landform, one spline, or a layer's brushes at one rank.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    /// Heights to add, and paint and tint to lay over what is below. Where there are none, it shares the patches of
    /// [`Tile::transparent`].
    pub land: Tile,
    pub mask: Option<HeightMask>,
    /// By patch.
    pub repaints: BTreeMap<usize, Repaint>,
}

impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        self.land.has_same_samples(&other.land)
            && self.land.hand_paint == other.land.hand_paint
            && self.mask == other.mask
            && self.repaints == other.repaints
    }
}

/// Lets an `Arc` compare by identity first.
impl Eq for Entry {}

impl Entry {
    pub fn empty(step: SampleStep) -> Self {
        Self { land: Tile::clone(Tile::transparent(step)), mask: None, repaints: BTreeMap::new() }
    }

    /// Whether it changes a patch of a channel.
    pub fn has(&self, channel: Channel, patch: usize) -> bool {
        let blank = Tile::transparent(self.land.step());
        match &self.mask {
            Some(mask) if channel == Channel::Ground => {
                !mask.weights.shares_patch(&blank.ground.heights, patch)
            }
            _ => !self.land.channel(channel).shares_patch(blank.channel(channel), patch),
        }
    }

    pub fn patches(&self, channel: Channel) -> PatchSet {
        PatchSet::from_fn(|patch| self.has(channel, patch))
    }

    /// The patches that it changes in any channel.
    pub fn footprint(&self) -> PatchSet {
        Channel::all().map(|channel| self.patches(channel)).fold(PatchSet::default(), PatchSet::union)
    }

    /// Makes a patch that holds nothing share the blank one, which is how [`Self::has`] tells.
    pub fn share_if_blank(&mut self, channel: Channel, patch: usize) {
        let blank = Tile::transparent(self.land.step());
        if let Some(mask) = self.mask.as_mut().filter(|_| channel == Channel::Ground)
            && !mask.weights.differs_in(&blank.ground.heights, patch)
        {
            mask.weights.copy_patch(&blank.ground.heights, patch);
            self.land.ground.heights.copy_patch(&blank.ground.heights, patch);
        }
        if !self.land.channel(channel).differs_in(blank.channel(channel), patch) {
            self.land.channel_mut(channel).copy_patch(blank.channel(channel), patch);
        }
    }

    pub fn share_blank_patches(&mut self) {
        for channel in Channel::all() {
            for patch in 0..PATCHES_PER_TILE {
                self.share_if_blank(channel, patch);
            }
        }
    }

    /// Shares one patch of `other`, in every channel.
    pub fn copy_patch(&mut self, other: &Self, patch: usize) {
        for channel in Channel::all() {
            self.land.channel_mut(channel).copy_patch(other.land.channel(channel), patch);
        }
        let blank = &Tile::blank(self.land.step()).ground.heights;
        if let Some(mask) = &mut self.mask {
            mask.weights.copy_patch(other.mask.as_ref().map_or(blank, |mask| &mask.weights), patch);
        }
    }

    /// Crops the mask as [`Tile::cropped_to`] crops a channel.
    pub(in crate::world) fn crop_mask(&mut self, coord: TileCoord, kept: SampleRect) {
        let step = self.land.step();
        if let Some(HeightMask { weights, .. }) = &mut self.mask {
            *weights = array::from_fn(|index| {
                let owned = coord.patch(index).samples(step);
                let weight = |sample| match owned.intersection(kept) {
                    Some(part) => weights[index][owned.index_of(part.closest_sample(sample))],
                    None => 0.0,
                };
                owned.samples().map(weight).collect()
            });
        }
        self.share_blank_patches();
    }

    pub fn bytes(&self) -> usize {
        let blank = Tile::transparent(self.land.step());
        let channels =
            Channel::all().map(|channel| self.land.channel(channel).unshared_bytes(blank.channel(channel)));
        let mask = self.mask.iter().map(|mask| mask.weights.unshared_bytes(&blank.ground.heights));
        size_of::<Self>() + channels.chain(mask).sum::<usize>()
    }
}

/// A layer's settings that compositing depends on. A hidden layer has an opacity of 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct LayerBlend {
    pub order: f32,
    pub opacity: f32,
}

impl LayerBlend {
    pub const BASE: Self = Self { order: 0.0, opacity: 1.0 };
}

#[derive(Clone, Debug)]
pub(crate) struct TileStack {
    /// The bedrock's channels: the land under every entry. It shares the patches that equal the finished ones.
    pub base: Tile,
    pub entries: BTreeMap<EntryKey, Arc<Entry>>,
    /// What the tile was composited with, for each layer above the base that has entries. It shows when a merge has
    /// left the tile stale.
    pub layers: BTreeMap<ShapeId, LayerBlend>,
}

impl PartialEq for TileStack {
    fn eq(&self, other: &Self) -> bool {
        self.layers == other.layers
            && self.entries == other.entries
            && self.base.has_same_samples(&other.base)
    }
}

impl TileStack {
    pub const MAX_ENTRIES: usize = 500;

    /// A stack with nothing on this bedrock.
    pub fn on(bedrock: &Tile) -> Self {
        Self { base: bedrock.channels_only(), entries: BTreeMap::new(), layers: BTreeMap::new() }
    }

    pub fn entry_mut(&mut self, key: EntryKey) -> &mut Entry {
        let step = self.base.step();
        Arc::make_mut(self.entries.entry(key).or_insert_with(|| Arc::new(Entry::empty(step))))
    }

    /// The memory that it takes beside the `finished` tile.
    pub fn bytes(&self, finished: &Tile) -> usize {
        let base = Channel::all()
            .map(|channel| self.base.channel(channel).unshared_bytes(finished.channel(channel)));
        base.chain(self.entries.values().map(|entry| entry.bytes())).sum()
    }

    /// The memory of the patches that nothing else shares.
    pub fn unshared_bytes(&self) -> usize {
        let entries = self.entries.values().filter(|entry| Arc::strong_count(entry) == 1);
        let lands = entries.map(|entry| &entry.land).chain([&self.base]);
        let of_land =
            |land: &Tile| Channel::all().map(|channel| land.channel(channel).sole_bytes()).sum::<usize>();
        lands.map(|land| size_of::<Tile>() + of_land(land)).sum()
    }

    /// The materials in the bedrock and the entries, whether they show or not.
    pub fn materials(&self) -> impl Iterator<Item = MaterialKey> {
        let splats =
            self.entries.values().flat_map(|entry| [&entry.land.ground.splats, &entry.land.underside.splats]);
        let in_entries = splats
            .flat_map(materials_in)
            .filter(|&key| key != MaterialKey::BELOW && key != MaterialKey::ROCK);
        self.base.materials().into_iter().chain(in_entries)
    }
}

impl Tile {
    pub fn entries(&self) -> impl Iterator<Item = (EntryKey, &Arc<Entry>)> {
        self.stack.iter().flat_map(|stack| &stack.entries).map(|(&key, entry)| (key, entry))
    }

    pub fn entry(&self, key: EntryKey) -> Option<&Arc<Entry>> {
        self.stack.as_ref()?.entries.get(&key)
    }

    /// An entry, which is empty if the tile has none.
    pub fn entry_or_empty(&self, key: EntryKey) -> Arc<Entry> {
        self.entry(key).cloned().unwrap_or_else(|| Arc::new(Entry::empty(self.step())))
    }

    /// Whether it has land on a layer above the base.
    pub fn has_layer(&self, layer: ShapeId) -> bool {
        self.stack.as_ref().is_some_and(|stack| stack.layers.contains_key(&layer))
    }

    /// The keys of its hand work, the bedrock's among them.
    pub fn hand_keys(&self) -> impl Iterator<Item = EntryKey> {
        [EntryKey::BEDROCK]
            .into_iter()
            .chain(self.entries().map(|(key, _)| key).filter(|key| !key.is_generated()))
    }

    /// The tile whose channels are the bedrock's.
    pub fn bedrock(&self) -> &Self {
        self.stack.as_ref().map_or(self, |stack| &stack.base)
    }

    /// The tile whose channels are those of one entry, or of the bedrock.
    pub fn land_of(&self, key: EntryKey) -> &Self {
        if key == EntryKey::BEDROCK {
            return self.bedrock();
        }
        self.entry(key).map_or(Self::transparent(self.step()), |entry| &entry.land)
    }

    /// The stack, which is first made on the tile's channels if there is none.
    pub fn stack_mut(&mut self) -> &mut TileStack {
        let stack = self.stack.take().unwrap_or_else(|| Arc::new(TileStack::on(self)));
        Arc::make_mut(self.stack.insert(stack))
    }

    /// One entry, or the bedrock, as a tile of its own. Code that knows nothing of layers can work on that.
    pub fn projected(&self, key: EntryKey) -> Self {
        if key != EntryKey::BEDROCK {
            return self.land_of(key).clone();
        }
        let mut tile = Self { stack: None, ..self.clone() };
        tile.copy_channels(self.bedrock());
        tile
    }

    /// The inverse of [`Self::projected`]. The finished channels are left for the caller to composite.
    pub fn unproject(&mut self, key: EntryKey, projected: &Self) {
        if key == EntryKey::BEDROCK {
            self.stack_mut().base = projected.channels_only();
            self.spline_deltas.clone_from(&projected.spline_deltas);
            self.hand_paint.clone_from(&projected.hand_paint);
        } else {
            let entry = self.stack_mut().entry_mut(key);
            entry.land = Self { hand_paint: projected.hand_paint.clone(), ..projected.channels_only() };
            entry.share_blank_patches();
        }
    }

    /// Whether it was composited with other settings than these layers have.
    pub fn is_stale(&self, layers: &Layers) -> bool {
        self.stack.as_ref().is_some_and(|stack| !layers.match_record(&stack.layers))
    }

    /// Records the layers' settings, once the tile has been composited with them.
    pub fn record_layers(&mut self, layers: &Layers) {
        let Some(stack) = &mut self.stack else { return };
        let used = BTreeSet::from_iter(stack.entries.keys().map(|key| key.layer));
        let listed = used.into_iter().filter(|&id| id != BASE_LAYER).filter_map(|id| layers.get(id));
        for layer in listed {
            if stack.layers.get(&layer.id) != Some(&layer.blend()) {
                Arc::make_mut(stack).layers.insert(layer.id, layer.blend());
            }
        }
    }

    /// Drops the entries that hold nothing, and the stack itself if the land is only its bedrock.
    pub fn tidy_stack(&mut self) {
        let Some(mut shared) = self.stack.take() else { return };
        let stack = Arc::make_mut(&mut shared);
        stack
            .entries
            .retain(|_, entry| !entry.footprint().is_empty() || entry.land.hand_paint != HandPaint::NONE);
        let used = BTreeSet::from_iter(stack.entries.keys().map(|key| key.layer));
        stack.layers.retain(|id, _| used.contains(id));
        for channel in Channel::all() {
            stack.base.channel_mut(channel).share_equal_patches(self.channel(channel));
        }
        if !stack.entries.is_empty() || !stack.base.has_same_samples(self) {
            self.stack = Some(shared);
        }
    }
}
