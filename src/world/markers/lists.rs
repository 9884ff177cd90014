//! A map's two lists of markers. Spawn points have their own, because their order numbers the players.

use std::sync::{Arc, OnceLock};

use glam::DVec2;
use rpds::RedBlackTreeMapSync;
use serde::{Deserialize, Serialize};

use super::PlacedMarker;
use super::zone_index::ZoneIndex;
use crate::error::{Error, Result, ensure, within};
use crate::lava::ShapeId;
use crate::world::{Collection, Contents, ItemId, MapObject, Properties};

fn checked(marker: PlacedMarker) -> Result<PlacedMarker> {
    let id = marker.id;
    marker.normalised().map_err(|cause| cause.context(format_args!("marker \"{id}\"")))
}

/// The spawn points, in order of player number.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<PlacedMarker>")]
pub(crate) struct Spawns(Vec<PlacedMarker>);

impl Spawns {
    pub const MAX: usize = 64;

    pub fn list(&self) -> &[PlacedMarker] {
        &self.0
    }

    pub fn get(&self, id: ShapeId) -> Option<&PlacedMarker> {
        self.0.iter().find(|spawn| spawn.id == id)
    }
}

impl TryFrom<Vec<PlacedMarker>> for Spawns {
    type Error = Error;

    fn try_from(list: Vec<PlacedMarker>) -> Result<Self> {
        ensure!(list.len() <= Self::MAX, "a map holds at most {} spawn points", Self::MAX);
        let mut spawns = Self::default();
        for spawn in list {
            let id = spawn.id;
            ensure!(spawn.is_spawn(), "the marker \"{id}\" is no spawn point, so it belongs in markers.ron");
            ensure!(spawns.get(id).is_none(), "two spawn points have the id \"{id}\"");
            spawns.0.push(checked(spawn)?);
        }
        Ok(spawns)
    }
}

impl Collection for Spawns {
    type Object = PlacedMarker;

    fn objects(&self) -> Vec<PlacedMarker> {
        self.0.clone()
    }
}

/// The other markers, by id. The tree is persistent, so that an edit does not copy them all.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(try_from = "Vec<PlacedMarker>", into = "Vec<PlacedMarker>")]
pub(crate) struct Markers {
    by_id: RedBlackTreeMapSync<ShapeId, Arc<PlacedMarker>>,
    /// Built lazily by the first query after a change.
    index: OnceLock<Arc<ZoneIndex>>,
}

impl PartialEq for Markers {
    fn eq(&self, other: &Self) -> bool {
        self.by_id.ptr_eq(&other.by_id) || self.by_id == other.by_id
    }
}

impl Markers {
    pub const MAX: usize = 20_000;

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &PlacedMarker> {
        self.by_id.values().map(Arc::as_ref)
    }

    fn put(&mut self, marker: PlacedMarker) -> Result<()> {
        let id = marker.id;
        ensure!(!marker.is_spawn(), "the marker \"{id}\" has no other kind, so it belongs in spawns.ron");
        ensure!(
            self.by_id.size() < Self::MAX || self.by_id.contains_key(&id),
            "a map holds at most {} markers, besides its spawn points",
            Self::MAX
        );
        self.by_id.insert_mut(id, Arc::new(checked(marker)?));
        self.index.take();
        Ok(())
    }
}

impl TryFrom<Vec<PlacedMarker>> for Markers {
    type Error = Error;

    fn try_from(list: Vec<PlacedMarker>) -> Result<Self> {
        within("number of markers", list.len(), 0..=Self::MAX)?;
        let mut markers = Self::default();
        for marker in list {
            ensure!(!markers.by_id.contains_key(&marker.id), "two markers have the id \"{}\"", marker.id);
            markers.put(marker)?;
        }
        Ok(markers)
    }
}

impl From<Markers> for Vec<PlacedMarker> {
    fn from(markers: Markers) -> Self {
        markers.objects()
    }
}

impl Collection for Markers {
    type Object = PlacedMarker;

    fn objects(&self) -> Vec<PlacedMarker> {
        self.iter().cloned().collect()
    }

    fn find(&self, id: &ItemId) -> Option<PlacedMarker> {
        let ItemId::Marker(id) = id else { return None };
        self.by_id.get(id).map(|marker| PlacedMarker::clone(marker))
    }

    fn replace(&mut self, id: &ItemId, new: Option<PlacedMarker>) -> Result<()> {
        if let (ItemId::Marker(id), None) = (id, &new) {
            self.by_id.remove_mut(id);
            self.index.take();
        }
        new.map_or(Ok(()), |marker| self.put(marker))
    }
}

impl Contents {
    /// The spawn points in order, and then the other markers.
    pub fn all_markers(&self) -> impl DoubleEndedIterator<Item = &PlacedMarker> {
        self.spawns.list().iter().chain(self.markers.iter())
    }

    pub fn marker(&self, id: ShapeId) -> Option<&PlacedMarker> {
        self.spawns.get(id).or_else(|| self.markers.by_id.get(&id).map(Arc::as_ref))
    }

    /// Finds a marker by id, or by name, ignoring case.
    pub fn marker_named(&self, name: &str) -> Result<&PlacedMarker> {
        let wanted = name.trim().to_lowercase();
        let id = ShapeId::try_from(wanted.clone()).ok().filter(|id| id.to_string() == wanted);
        if let Some(marker) = id.and_then(|id| self.marker(id)) {
            return Ok(marker);
        }
        let mut found = self.all_markers().filter(|marker| marker.name().to_lowercase() == wanted);
        match (found.next(), found.next()) {
            (None, _) => Err(Error::new(format_args!("there is no marker {name:?}"))),
            (Some(only), None) => Ok(only),
            (Some(first), Some(_)) => Err(Error::new(format_args!(
                "several markers are named {name:?}; use an id, such as \"{}\"",
                first.id
            ))),
        }
    }

    /// The markers whose circles or outlines hold a position.
    pub fn zones_at(&self, position: DVec2) -> impl Iterator<Item = &PlacedMarker> {
        let Markers { by_id, index } = &*self.markers;
        let index = index.get_or_init(|| Arc::new(ZoneIndex::of(by_id.values())));
        self.spawns.list().iter().chain(index.near(position)).filter(move |marker| marker.holds(position))
    }

    /// Adds a marker under a new id, which it returns.
    pub fn add_marker(&mut self, marker: PlacedMarker) -> Result<ShapeId> {
        let marker = marker.normalised()?;
        let mut bytes = marker.at.to_array().map(f64::to_le_bytes).concat();
        // Two designers may put different things on one spot. A spawn point is the same whoever adds it.
        if !marker.is_spawn() {
            bytes.extend([&*marker.kind, &marker.name].join("\n").bytes());
        }
        let id = ShapeId::from_hash(&bytes, |id| self.marker(id).is_some());
        self.set(&ItemId::Marker(id), Some(PlacedMarker { id, ..marker }.into_item()))?;
        Ok(id)
    }

    /// Replaces the marker with this one's id. A change of kind may move it to the other list.
    pub fn replace_marker(&mut self, marker: PlacedMarker) -> Result<()> {
        let marker = marker.normalised()?;
        let old = self.marker(marker.id).map(MapObject::item_id).filter(|old| *old != marker.item_id());
        self.set(&marker.item_id(), Some(marker.into_item()))?;
        old.map_or(Ok(()), |old| self.set(&old, None))
    }

    /// A marker's own properties, over its kind's defaults.
    pub fn properties_of(&self, marker: &PlacedMarker) -> Properties {
        marker.properties.over(&self.marker_kinds.get(&marker.kind).properties)
    }
}
