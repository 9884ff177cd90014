//! Bringing composited paint within the material limit. Unlike a brush's eviction this depends on no history, and
//! takes nothing from the stack, so a material comes back when there is room for it again.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::IVec2;

use super::coat;
use crate::world::{
    Channel, ChannelKind, Compositor, Contents, Eviction, Grid, Layers, MaterialKey, NeighbourFade,
    PATCHES_PER_TILE, PatchCoord, PatchSet, SampleStep, Sheet, SplatPatch, Tile, TileCoord, is_visible,
    lowest_ranked,
};

pub(crate) struct PaintLimiter {
    limit: usize,
    grid: Grid,
    protected: Vec<MaterialKey>,
}

impl Tile {
    /// Whether a patch may exceed the limit, with any of the layers shown.
    pub fn is_crowded(&self, sheet: Sheet, patch: usize, limit: usize) -> bool {
        if self.stack.is_none() {
            return false;
        }
        let mut found = Vec::with_capacity(limit + 1);
        let lands = [self.bedrock()].into_iter().chain(self.entries().map(|(_, entry)| &entry.land));
        for material in lands.flat_map(|land| land.sheet(sheet).splats[patch].materials()) {
            if material != MaterialKey::BELOW && !found.contains(&material) {
                found.push(material);
            }
        }
        found.len() > limit
    }

    /// The materials that roads and rivers in the bedrock have added to a patch.
    fn bedrock_spline_paint(&self, patch: usize) -> impl Iterator<Item = MaterialKey> {
        let total = |splat: &SplatPatch, material| {
            splat
                .planes()
                .iter()
                .filter(|plane| plane.0 == material)
                .flat_map(|plane| &plane.1)
                .copied()
                .map(u32::from)
                .sum::<u32>()
        };
        self.spline_deltas.values().flat_map(move |delta| {
            let [replaced, applied] = [&delta.change.splats[patch], &delta.applied_splats[patch]];
            applied.materials().filter(move |&material| total(applied, material) > total(replaced, material))
        })
    }

    /// The tile as these layers would have it, or `None` if it is so already. A merge leaves a tile stale if one side
    /// hid, faded or moved a layer while the other worked on it there.
    pub fn updated_to(&self, layers: &Layers, coord: TileCoord, limit: usize) -> Option<Self> {
        let hidden = layers.hidden();
        let has_stale_props = self.props.as_ref().is_ok_and(|props| props.is_stale(&hidden));
        if !self.is_stale(layers) && !has_stale_props {
            return None;
        }
        let mut tile = self.clone();
        if self.is_stale(layers) {
            tile.composite_alone(coord, layers, limit, &[self]);
        }
        if has_stale_props && let Ok(props) = &mut tile.props {
            Arc::make_mut(props).hide_layers(&hidden);
        }
        Some(tile)
    }

    /// Composites a tile without its neighbours, as a merge must. Paint that composites as it does in one of the
    /// tiles `like` is taken from the first such tile, where it has its fade towards the neighbours.
    pub fn composite_alone(&mut self, coord: TileCoord, layers: &Layers, limit: usize, like: &[&Tile]) {
        let inputs = self.clone();
        let compositor = Compositor::new(&inputs, layers);
        let limiter = PaintLimiter::for_one_tile(coord, self.step(), limit);
        let models =
            Vec::from_iter(like.iter().map(|&tile| (tile, Compositor::new(tile, &Layers::default()))));
        for channel in Channel::all() {
            let ChannelKind::Splats(sheet) = channel.kind() else {
                (0..PATCHES_PER_TILE).for_each(|patch| compositor.write(channel, patch, self));
                continue;
            };
            let tiles = BTreeMap::from([(coord, &inputs)]);
            for (patch, splat) in limiter.finished_paint(coord, sheet, PatchSet::ALL, &tiles, layers) {
                let unlimited = compositor.paint(sheet, patch);
                let is_faded_alike = |(tile, model): &&(&Tile, Compositor)| {
                    let finished = &tile.sheet(sheet).splats[patch];
                    splat == unlimited
                        && *finished != splat
                        && tile.stack.is_some()
                        && model.paint(sheet, patch) == unlimited
                };
                let is_on_border = coord.patch(patch).neighbourhood().any(|other| other.tile() != coord);
                let model = models.iter().filter(|_| is_on_border).find(is_faded_alike);
                self.sheet_mut(sheet).splats[patch] =
                    model.map_or(splat, |(tile, _)| tile.sheet(sheet).splats[patch].clone());
            }
        }
        for channel in Channel::all() {
            self.channel_mut(channel).share_equal_patches(inputs.channel(channel));
        }
        self.record_layers(layers);
        self.tidy_stack();
    }
}

impl PaintLimiter {
    pub fn new(contents: &Contents) -> Self {
        let protected = contents.materials.list().iter().filter(|material| material.protected);
        Self {
            limit: contents.header.material_limit,
            grid: contents.grid(),
            protected: protected.map(|material| material.key).collect(),
        }
    }

    fn for_one_tile(origin: TileCoord, step: SampleStep, limit: usize) -> Self {
        Self {
            limit,
            grid: Grid { origin, size: IVec2::ONE, step, floor: Default::default() },
            protected: Vec::new(),
        }
    }

    fn spline_paint(tile: &Tile, compositor: &Compositor, sheet: Sheet, patch: usize) -> Vec<MaterialKey> {
        if sheet != Sheet::Ground {
            return Vec::new();
        }
        compositor.spline_paint(patch).chain(tile.bedrock_spline_paint(patch)).collect()
    }

    /// The commonest material always stays. Then come roads, the topmost coat, protected materials, and the other
    /// coats from the top down.
    fn evict(
        &self,
        patch: PatchCoord,
        sheet: Sheet,
        splat: &SplatPatch,
        tile: &Tile,
        compositor: &Compositor,
    ) -> Eviction {
        let index = patch.index_in_tile();
        let commonest = lowest_ranked(splat, 0, |_, _| ()).pop();
        let on_splines = Self::spline_paint(tile, compositor, sheet, index);
        let coats = compositor.coat_materials(sheet, index);
        let priority = |material, weights: &[u8]| {
            let is_in = |list: &[MaterialKey]| list.contains(&material);
            (
                Some(material) == commonest,
                is_visible(weights),
                is_in(&on_splines),
                coats.last().is_some_and(|top| is_in(top)),
                is_in(&self.protected),
                coats.iter().rposition(|coat| is_in(coat)),
            )
        };
        Eviction::new(lowest_ranked(splat, self.limit, priority), patch, splat, self.grid)
    }

    /// The finished paint of some patches of the tile at `coord`. `tiles` has it, and those around it that are known.
    pub fn finished_paint(
        &self,
        coord: TileCoord,
        sheet: Sheet,
        patches: PatchSet,
        tiles: &BTreeMap<TileCoord, &Tile>,
        layers: &Layers,
    ) -> Vec<(usize, Arc<SplatPatch>)> {
        let stacked = tiles.iter().filter(|&(&other, tile)| other == coord || tile.stack.is_some());
        let compositors =
            BTreeMap::from_iter(stacked.map(|(&other, &tile)| (other, Compositor::new(tile, layers))));
        let own = &compositors[&coord];
        let unlimited =
            BTreeMap::from_iter(patches.indices().map(|index| (coord.patch(index), own.paint(sheet, index))));
        let mut evictions = BTreeMap::new();
        for patch in BTreeSet::from_iter(unlimited.keys().flat_map(|patch| patch.neighbourhood())) {
            let Some(compositor) = compositors.get(&patch.tile()).filter(|_| self.grid.stores_patch(patch))
            else {
                continue;
            };
            let tile = tiles[&patch.tile()];
            let splat = match unlimited.get(&patch) {
                Some(splat) => splat.clone(),
                None if tile.is_crowded(sheet, patch.index_in_tile(), self.limit) => {
                    compositor.paint(sheet, patch.index_in_tile())
                }
                None => continue,
            };
            if splat.materials().len() > self.limit && tile.stack.is_some() {
                evictions.insert(patch, self.evict(patch, sheet, &splat, tile, compositor));
            }
        }
        let finish = |(patch, splat): (PatchCoord, Arc<SplatPatch>)| {
            let index = patch.index_in_tile();
            let splat = evictions.get(&patch).map_or(splat, |own: &Eviction| own.remaining_splat.clone());
            let fade = NeighbourFade::around(patch, &evictions, self.grid);
            let splat = if fade.affects(&splat) && self.grid.stores_patch(patch) {
                Arc::new(fade.apply(
                    &splat,
                    &Self::spline_paint(tiles[&coord], own, sheet, index),
                    None,
                    self.limit,
                ))
            } else if own.is_bare(Channel::splats(sheet), index) {
                splat
            } else {
                Arc::new(coat::with_storable_samples(Arc::unwrap_or_clone(splat)))
            };
            (index, splat)
        };
        unlimited.into_iter().map(finish).collect()
    }
}
