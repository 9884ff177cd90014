//! Compositing a tile's stack, one patch of one channel at a time.

use std::iter;
use std::sync::Arc;

use super::coat::Undercoater;
use crate::lava::ShapeId;
use crate::math::simd::with_simd;
use crate::world::{
    Channel, Entry, EntryKey, EntrySource, HeightBlend, HeightPatch, HolePatch, LayerBlend, Layers,
    MaterialKey, Sheet, SplatPatch, StackPosition, Tile, TintPatch, is_visible, round_height,
};

/// The entries of one layer, from the bottom up. They fade together.
struct Group<'a> {
    layer: ShapeId,
    blend: LayerBlend,
    entries: Vec<(EntryKey, &'a Entry)>,
}

impl<'a> Group<'a> {
    fn with_work(
        &self,
        channel: Channel,
        patch: usize,
    ) -> impl DoubleEndedIterator<Item = (EntryKey, &'a Entry)> {
        self.entries.iter().copied().filter(move |(_, entry)| entry.has(channel, patch))
    }
}

pub(crate) struct Compositor<'a> {
    tile: &'a Tile,
    /// The layers that show, from the bottom up.
    groups: Vec<Group<'a>>,
}

impl<'a> Compositor<'a> {
    /// A layer that is not among `layers` keeps the settings that the tile records, so that nothing vanishes with a
    /// lost file.
    pub fn new(tile: &'a Tile, layers: &Layers) -> Self {
        Self::with_opacity(tile, layers, |_, blend| blend.opacity)
    }

    /// The land that an entry at `top` lies on, and the entry too if `is_included`. Its own layer counts in full, even if
    /// that is faded or hidden.
    pub fn below(top: StackPosition, is_included: bool, tile: &'a Tile, layers: &Layers) -> Self {
        let mut compositor =
            Self::with_opacity(
                tile,
                layers,
                |id, blend| if id == top.key.layer { 1.0 } else { blend.opacity },
            );
        for Group { blend, entries, .. } in &mut compositor.groups {
            entries.retain(|&(key, _)| {
                let is_own = key.is_generated() && key.source == top.key.source;
                StackPosition { layer_order: blend.order, key } < top && !is_own
                    || is_included && key == top.key
            });
        }
        compositor
    }

    /// The land without some entries.
    pub fn without_entries(is_left_out: impl Fn(EntryKey) -> bool, tile: &'a Tile, layers: &Layers) -> Self {
        let mut compositor = Self::new(tile, layers);
        for group in &mut compositor.groups {
            group.entries.retain(|entry| !is_left_out(entry.0));
        }
        compositor
    }

    /// The land without one layer.
    pub fn without(layer: ShapeId, tile: &'a Tile, layers: &Layers) -> Self {
        Self::with_opacity(tile, layers, |id, blend| if id == layer { 0.0 } else { blend.opacity })
    }

    fn with_opacity(tile: &'a Tile, layers: &Layers, opacity: impl Fn(ShapeId, LayerBlend) -> f32) -> Self {
        let mut groups: Vec<Group> = Vec::new();
        for (key, entry) in tile.entries() {
            match groups.last_mut() {
                Some(group) if group.layer == key.layer => group.entries.push((key, entry)),
                _ => {
                    let recorded = || tile.stack.as_ref()?.layers.get(&key.layer).copied();
                    let blend = layers
                        .get(key.layer)
                        .map(|layer| layer.blend())
                        .or_else(recorded)
                        .unwrap_or(LayerBlend::BASE);
                    let blend = LayerBlend { opacity: opacity(key.layer, blend), ..blend };
                    groups.push(Group { layer: key.layer, blend, entries: vec![(key, entry)] });
                }
            }
        }
        groups.retain(|group| group.blend.opacity > 0.0);
        groups.sort_by(|a, b| a.blend.order.total_cmp(&b.blend.order).then(a.layer.cmp(&b.layer)));
        Self { tile, groups }
    }

    /// The entries that show in a patch of a channel, from the bottom up.
    fn with_work(
        &self,
        channel: Channel,
        patch: usize,
    ) -> impl DoubleEndedIterator<Item = (EntryKey, &'a Entry)> {
        self.groups.iter().flat_map(move |group| group.with_work(channel, patch))
    }

    /// The topmost entry that shows in a patch of a channel.
    pub fn top_key(&self, channel: Channel, patch: usize) -> Option<EntryKey> {
        self.with_work(channel, patch).next_back().map(|(key, _)| key)
    }

    pub fn is_bare(&self, channel: Channel, patch: usize) -> bool {
        self.with_work(channel, patch).next().is_none()
    }

    pub fn heights(&self, sheet: Sheet, patch: usize) -> HeightPatch {
        let channel = Channel::heights(sheet);
        let bedrock = &self.tile.bedrock().sheet(sheet).heights[patch];
        if self.is_bare(channel, patch) {
            return bedrock.clone();
        }
        let mut result = HeightPatch::from(&bedrock[..]);
        let heights = Arc::make_mut(&mut result);
        with_simd(
            #[inline(always)]
            || {
                for group in &self.groups {
                    let opacity = group.blend.opacity;
                    let below = if opacity < 1.0 { heights.to_vec() } else { Vec::new() };
                    for (_, entry) in group.with_work(channel, patch) {
                        apply_heights(entry, sheet, patch, heights);
                    }
                    for (height, below) in heights.iter_mut().zip(below) {
                        *height = below + round_height((*height - below) * opacity);
                    }
                }
                for height in heights {
                    *height = round_height(*height);
                }
            },
        );
        result
    }

    /// The paint before the material limit is applied.
    pub fn paint(&self, sheet: Sheet, patch: usize) -> Arc<SplatPatch> {
        let channel = Channel::splats(sheet);
        let bedrock = &self.tile.bedrock().sheet(sheet).splats[patch];
        if self.is_bare(channel, patch) {
            return bedrock.clone();
        }
        let mut undercoater = Undercoater::new(self.tile.step().patch_samples());
        with_simd(
            #[inline(always)]
            || {
                for group in self.groups.iter().rev() {
                    let coats = group
                        .with_work(channel, patch)
                        .rev()
                        .map(|(_, entry)| &*entry.land.sheet(sheet).splats[patch]);
                    undercoater.add_faded(coats, group.blend.opacity);
                }
                undercoater.add(bedrock);
            },
        );
        Arc::new(undercoater.finish())
    }

    /// The materials that show clearly in a patch's coats, from the bottom coat up.
    pub fn coat_materials(&self, sheet: Sheet, patch: usize) -> Vec<Vec<MaterialKey>> {
        let coats = self.with_work(Channel::splats(sheet), patch);
        coats.map(|(_, entry)| visible_materials(&entry.land.sheet(sheet).splats[patch]).collect()).collect()
    }

    /// The materials that roads and rivers in the stack paint in a patch.
    pub fn spline_paint(&self, patch: usize) -> impl Iterator<Item = MaterialKey> + use<'a> {
        let splines = self
            .with_work(Channel::Paint, patch)
            .filter(|(key, _)| matches!(key.source, EntrySource::Spline(_)));
        Vec::from_iter(splines.flat_map(|(_, entry)| visible_materials(&entry.land.ground.splats[patch])))
            .into_iter()
    }

    /// A hole is there or not, so a layer's holes count from half opacity.
    pub fn holes(&self, patch: usize) -> HolePatch {
        let mut holes = self.tile.bedrock().holes[patch].clone();
        let groups = self.groups.iter().filter(|group| group.blend.opacity >= 0.5);
        for (key, entry) in groups.flat_map(|group| group.with_work(Channel::Holes, patch)) {
            let is_cut = key.source != EntrySource::FilledHoles;
            holes = iter::zip(&*holes, &*entry.land.holes[patch])
                .map(|(&was, &is_set)| if is_set { is_cut } else { was })
                .collect();
        }
        holes
    }

    pub fn tint(&self, patch: usize) -> TintPatch {
        let mut tint = self.tile.bedrock().tint[patch].clone();
        for group in &self.groups {
            for (_, entry) in group.with_work(Channel::Tint, patch) {
                tint = iter::zip(&*entry.land.tint[patch], &*tint)
                    .map(|(top, &below)| top.over(below, group.blend.opacity))
                    .collect();
            }
        }
        tint
    }

    /// The cells of a patch that were painted by hand, on any layer that shows.
    pub fn hand_paint(&self, patch: usize) -> u64 {
        let entries = self.groups.iter().flat_map(|group| &group.entries);
        entries
            .fold(self.tile.hand_paint.0[patch], |cells, (_, entry)| cells | entry.land.hand_paint.0[patch])
    }

    /// Writes one patch of any channel but paint, which needs a [`PaintLimiter`](super::limit::PaintLimiter).
    pub fn write(&self, channel: Channel, patch: usize, target: &mut Tile) {
        match channel {
            Channel::Ground => target.ground.heights[patch] = self.heights(Sheet::Ground, patch),
            Channel::Underside => target.underside.heights[patch] = self.heights(Sheet::Underside, patch),
            Channel::Holes => target.holes[patch] = self.holes(patch),
            Channel::Tint => target.tint[patch] = self.tint(patch),
            Channel::Paint | Channel::UndersidePaint => {}
        }
    }
}

fn visible_materials(coat: &SplatPatch) -> impl Iterator<Item = MaterialKey> {
    let planes = coat
        .planes()
        .iter()
        .filter(|(material, weights)| *material != MaterialKey::BELOW && is_visible(weights));
    planes.map(|&(material, _)| material)
}

#[inline(always)]
fn apply_heights(entry: &Entry, sheet: Sheet, patch: usize, heights: &mut [f32]) {
    let own = &entry.land.sheet(sheet).heights[patch];
    let Some(mask) = entry.mask.as_ref().filter(|_| sheet == Sheet::Ground) else {
        for (height, offset) in heights.iter_mut().zip(&**own) {
            *height += offset;
        }
        return;
    };
    let (lowest, highest) = match mask.blend {
        HeightBlend::Add | HeightBlend::Replace => (f32::MIN, f32::MAX),
        HeightBlend::RaiseOnly => (0.0, f32::MAX),
        HeightBlend::LowerOnly => (f32::MIN, 0.0),
    };
    for ((height, target), weight) in heights.iter_mut().zip(&**own).zip(&*mask.weights[patch]) {
        *height = round_height(*height + (target - *height).clamp(lowest, highest) * weight);
    }
}
