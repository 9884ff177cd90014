//! A tile's props, by patch.

use std::array;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::{Arc, LazyLock};

use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::error::{Result, ensure, within};
use crate::lava::ShapeId;
use crate::math::hash;
use crate::world::{CropMark, PATCHES_PER_TILE, PatchCoord, PlacedProp, PropConflict, PropId, TileCoord};

/// The home tile's record of a prop that stands in another tile.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct MovedProp {
    pub prop: PlacedProp,
    /// Its previous position in another tile. It returns there if a merge crops the tile that it was moved to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub was_at: Option<DVec2>,
}

/// Clones share patches, copy-on-write.
#[derive(Clone, Debug)]
pub(crate) struct TileProps {
    /// The props of each patch that are shown, sorted by id.
    patches: [Arc<Vec<PlacedProp>>; PATCHES_PER_TILE],
    /// The props that are not shown. Only editing and merging see them.
    unseen: BTreeMap<PropId, PlacedProp>,
    /// The layers that were hidden when the props were sorted into the two above. It is not saved.
    hidden_layers: Vec<ShapeId>,
    /// The props of woods and roads that were removed by hand, and must not be made again.
    pub felled: BTreeSet<PropId>,
    /// The props that were created here and stand in other tiles.
    pub moved_out: BTreeMap<PropId, MovedProp>,
    /// Tombstones for props that were cropped away with another tile, or that moved out in format 4 or 5, which
    /// records no destination.
    pub tombstones: BTreeSet<PropId>,
    /// The props with unresolved merge conflicts.
    pub conflicts: BTreeMap<PropId, PropConflict>,
    pub cropped: Option<CropMark>,
    /// The props that one side of a merge removed while the other cropped them. Undoing the crop leaves them out.
    pub removed: BTreeSet<PropId>,
    count: usize,
}

impl PartialEq for TileProps {
    fn eq(&self, other: &Self) -> bool {
        self.moved_out == other.moved_out
            && self.unseen == other.unseen
            && self.felled == other.felled
            && self.tombstones == other.tombstones
            && self.conflicts == other.conflicts
            && self.cropped == other.cropped
            && self.removed == other.removed
            && self
                .patches
                .iter()
                .zip(&other.patches)
                .all(|(one, other)| Arc::ptr_eq(one, other) || one == other)
    }
}

impl TileProps {
    pub fn empty() -> &'static Arc<Self> {
        static EMPTY: LazyLock<Arc<TileProps>> = LazyLock::new(|| {
            let empty = Arc::new(Vec::new());
            Arc::new(TileProps {
                patches: array::from_fn(|_| Arc::clone(&empty)),
                unseen: BTreeMap::new(),
                hidden_layers: Vec::new(),
                felled: BTreeSet::new(),
                moved_out: BTreeMap::new(),
                tombstones: BTreeSet::new(),
                cropped: None,
                removed: BTreeSet::new(),
                conflicts: BTreeMap::new(),
                count: 0,
            })
        });
        &EMPTY
    }

    /// Builds a tile's props, rejecting a list that the tile could not hold.
    pub fn of(tile: TileCoord, list: Vec<PlacedProp>) -> Result<Self> {
        within("number of props", list.len(), 0..=PlacedProp::MAX_PER_TILE)?;
        let mut props = Self::clone(Self::empty());
        let mut ids = HashSet::new();
        for prop in list {
            prop.check_in_tile(tile)?;
            ensure!(ids.insert(prop.id), "two props have the id \"{}\"", prop.id);
            let home = prop.home_tile();
            props.put(prop.with_home_tile(home))?;
        }
        Ok(props)
    }

    pub fn set_cropped(&mut self, mark: Option<CropMark>) {
        self.cropped = mark;
        self.removed.clear();
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn iter(&self) -> impl Iterator<Item = &PlacedProp> {
        self.patches.iter().flat_map(|patch| patch.iter())
    }

    pub fn unseen(&self) -> impl Iterator<Item = &PlacedProp> {
        self.unseen.values()
    }

    /// Every prop that stands here, shown or not.
    pub fn all(&self) -> impl Iterator<Item = &PlacedProp> {
        self.iter().chain(self.unseen())
    }

    /// Whether hiding just these layers would show or hide any prop.
    pub fn is_stale(&self, hidden_layers: &[ShapeId]) -> bool {
        self.hidden_layers != hidden_layers
            && self.all().any(|prop| prop.is_shown(hidden_layers) != prop.is_shown(&self.hidden_layers))
    }

    /// Hides the props of these layers, and shows those of the others.
    pub fn hide_layers(&mut self, hidden_layers: &[ShapeId]) {
        if self.hidden_layers == hidden_layers {
            return;
        }
        let old = std::mem::replace(&mut self.hidden_layers, hidden_layers.to_vec());
        for prop in self.remove_all(|prop| prop.is_shown(hidden_layers) != prop.is_shown(&old)) {
            self.insert(prop);
        }
    }

    pub fn in_patch(&self, patch: PatchCoord) -> &Arc<Vec<PlacedProp>> {
        &self.patches[patch.index_in_tile()]
    }

    pub fn get(&self, id: PropId) -> Option<&PlacedProp> {
        self.patches
            .iter()
            .find_map(|patch| Some(&patch[patch.binary_search_by_key(&id, |prop| prop.id).ok()?]))
            .or_else(|| self.unseen.get(&id))
    }

    /// Finds a prop that stands here, or was created here and moved out.
    pub fn get_or_moved_out(&self, id: PropId) -> Option<PlacedProp> {
        self.get(id).or(self.moved_out.get(&id).map(|moved| &moved.prop)).cloned()
    }

    /// Adds a new prop. Its id is a hash of its fields, rehashed until unused.
    pub fn add(&mut self, prop: PlacedProp) -> Result<PropId> {
        let numbers = [prop.at.x, prop.at.y, prop.turn.into(), prop.scale.into(), prop.offset.into()];
        let seed = hash::of_bytes(prop.model.as_str().as_bytes()) ^ u64::from(prop.layer.0);
        let mut id = PropId(numbers.iter().fold(seed, |hash, number| hash::mix(hash ^ number.to_bits())));
        while self.tombstones.contains(&id)
            || self.felled.contains(&id)
            || self.get_or_moved_out(id).is_some()
        {
            id = PropId(hash::mix(id.0));
        }
        self.put(PlacedProp { id, from: None, ..prop })?;
        Ok(id)
    }

    /// Inserts a prop that already has an id.
    pub fn put(&mut self, prop: PlacedProp) -> Result<()> {
        let TileCoord { x, y } = prop.patch().tile();
        ensure!(
            self.count + self.unseen.len() < PlacedProp::MAX_PER_TILE,
            "the tile {x}_{y} would exceed the limit of {} props",
            PlacedProp::MAX_PER_TILE
        );
        self.moved_out.remove(&prop.id);
        self.insert(prop);
        Ok(())
    }

    fn insert(&mut self, prop: PlacedProp) {
        if !prop.is_shown(&self.hidden_layers) {
            self.unseen.insert(prop.id, prop);
            return;
        }
        let patch = Arc::make_mut(&mut self.patches[prop.patch().index_in_tile()]);
        patch.insert(patch.partition_point(|other| other.id < prop.id), prop);
        self.count += 1;
    }

    /// Removes the matching props of every patch, shown or not, and returns them.
    pub fn remove_all(&mut self, should_remove: impl Fn(&PlacedProp) -> bool) -> Vec<PlacedProp> {
        TileCoord::default().patches().flat_map(|patch| self.remove_from(patch, &should_remove)).collect()
    }

    /// Removes a patch's matching props, shown or not, and returns them.
    pub fn remove_from(
        &mut self,
        patch: PatchCoord,
        should_remove: impl Fn(&PlacedProp) -> bool,
    ) -> Vec<PlacedProp> {
        let index = patch.index_in_tile();
        let mut removed = Vec::new();
        if self.patches[index].iter().any(&should_remove) {
            removed
                .extend(Arc::make_mut(&mut self.patches[index]).extract_if(.., |prop| should_remove(prop)));
            self.count -= removed.len();
        }
        let unseen = self
            .unseen
            .extract_if(.., |_, prop| prop.patch().index_in_tile() == index && should_remove(prop));
        removed.extend(unseen.map(|(_, prop)| prop));
        removed
    }

    /// Replaces or removes the prop that [`Self::get_or_moved_out`] finds. `tile` is this tile's coordinate.
    pub fn set(&mut self, tile: TileCoord, id: PropId, prop: Option<PlacedProp>) -> Result<()> {
        if self.unseen.remove(&id).is_none()
            && let Some(old) = self.get(id).map(PlacedProp::patch)
        {
            self.remove_from(old, |other| other.id == id);
        }
        self.moved_out.remove(&id);
        match prop {
            Some(prop) if prop.tile() == tile => return self.put(prop),
            Some(prop) if prop.home_tile() == tile => {
                self.moved_out.insert(id, MovedProp { prop, was_at: None });
            }
            _ => {}
        }
        Ok(())
    }

    /// Gives a patch the props that `other` has there.
    pub fn copy_patch(&mut self, patch: PatchCoord, other: &Self) {
        let old = std::mem::replace(&mut self.patches[patch.index_in_tile()], other.in_patch(patch).clone());
        self.count = self.count + other.in_patch(patch).len() - old.len();
        self.unseen.retain(|_, prop| prop.patch() != patch);
        self.unseen
            .extend(other.unseen().filter(|prop| prop.patch() == patch).map(|prop| (prop.id, prop.clone())));
    }

    /// The memory used by the patches that no clone shares.
    pub fn unshared_bytes(&self) -> usize {
        let unshared = self.patches.iter().filter(|patch| Arc::strong_count(patch) == 1);
        unshared.map(|patch| size_of_val(patch.as_slice())).sum::<usize>()
            + self.unseen.len() * size_of::<PlacedProp>()
    }
}
