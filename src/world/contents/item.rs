//! A map's contents as items with ids: the units that merges, diffs and work areas operate on.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::{DVec2, IVec2};
use serde::{Deserialize, Serialize};

use crate::error::{Result, ensure};
use crate::lava::{Area, Look, PlacedShape, ShapeId, ShapeLabel, ShapeRecord, Spawn};
use crate::world::{
    AutoPaintRules, Bookmark, Budgets, Contents, Daylight, Grid, ImportedModel, MapFloor, Material,
    MaterialKey, ModelKey, SampleStep, Spline, TileCoord, sample_spline,
};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum ItemId {
    Bounds,
    Step,
    Floor,
    MaterialLimit,
    SlopeLimit,
    Material(MaterialKey),
    Model(ModelKey),
    Shape(ShapeId),
    Spawn(ShapeId),
    Spline(ShapeId),
    Look,
    Rules,
    Daylight,
    Bookmark(String),
    Budgets,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum Item {
    /// The map's edges, in tiles.
    Bounds {
        west: i32,
        south: i32,
        east: i32,
        north: i32,
    },
    Step(SampleStep),
    Floor(MapFloor),
    MaterialLimit(usize),
    SlopeLimit(f32),
    Material(Material),
    Model(ImportedModel),
    Shape(ShapeRecord),
    Spawn(Spawn),
    Spline(Spline),
    Look(Look),
    Rules(AutoPaintRules),
    Daylight(Daylight),
    Bookmark(Bookmark),
    Budgets(Budgets),
}

impl Item {
    pub fn id(&self) -> ItemId {
        match self {
            Self::Bounds { .. } => ItemId::Bounds,
            Self::Step(_) => ItemId::Step,
            Self::Floor(_) => ItemId::Floor,
            Self::MaterialLimit(_) => ItemId::MaterialLimit,
            Self::SlopeLimit(_) => ItemId::SlopeLimit,
            Self::Material(material) => ItemId::Material(material.key),
            Self::Model(model) => ItemId::Model(model.key),
            Self::Shape(record) => ItemId::Shape(record.id),
            Self::Spawn(spawn) => ItemId::Spawn(spawn.id),
            Self::Spline(spline) => ItemId::Spline(spline.id),
            Self::Look(_) => ItemId::Look,
            Self::Rules(_) => ItemId::Rules,
            Self::Daylight(_) => ItemId::Daylight,
            Self::Bookmark(bookmark) => ItemId::Bookmark(bookmark.name.clone()),
            Self::Budgets(_) => ItemId::Budgets,
        }
    }

    /// Renames a material or model whose name is taken. Tiles refer to it by key, so it must be listed regardless.
    pub fn with_unique_name(mut self, contents: &Contents) -> Self {
        match &mut self {
            Self::Material(Material { key, name, .. }) => {
                *name = ShapeLabel::unique_name(name, |name| {
                    !contents.materials.named(name).is_ok_and(|other| other.key != *key)
                });
            }
            Self::Model(ImportedModel { key, name, .. }) => {
                *name = ShapeLabel::unique_name(name, |name| {
                    contents.models.named(name).is_none_or(|other| other.key == *key)
                });
            }
            _ => {}
        }
        self
    }

    /// A noun phrase for the item, for use in messages.
    pub fn name(&self) -> String {
        let named = |kind: &str, name: &str, id: ShapeId| match name {
            "" => format!("the {} {id}", kind.to_lowercase()),
            _ => format!("the {} {name:?}", kind.to_lowercase()),
        };
        match self {
            Self::Bounds { .. } => "the map's size".into(),
            Self::Step(_) => "the map's sample spacing".into(),
            Self::Floor(_) => "the map's floor".into(),
            Self::MaterialLimit(_) => "the material limit".into(),
            Self::SlopeLimit(_) => "the slope limit".into(),
            Self::Material(material) => format!("the material {:?}", material.name),
            Self::Model(model) => format!("the model {:?}", model.name),
            Self::Shape(ShapeRecord { id, label, shape, .. }) => {
                named(&format!("{:?}", shape.kind), &label.name, *id)
            }
            Self::Spawn(spawn) => named("spawn point", "", spawn.id),
            Self::Spline(spline) => named(spline.kind_name(), &spline.name, spline.id),
            Self::Look(_) => "the lava's look".into(),
            Self::Rules(_) => "the list of paint rules".into(),
            Self::Daylight(_) => "the sun and haze".into(),
            Self::Bookmark(bookmark) => format!("the bookmark {:?}", bookmark.name),
            Self::Budgets(_) => "the list of budgets".into(),
        }
    }

    /// The bounds of all that it covers at any time, or `None` if it has no position.
    pub fn area(&self) -> Option<Area> {
        match self {
            Self::Shape(record) => Some(PlacedShape::new(record.clone()).ok()?.bounds(0.0, f32::MAX.into())),
            Self::Spawn(spawn) => Some(Area::from_points([spawn.at])),
            Self::Spline(spline) => {
                let samples = sample_spline(&spline.points).into_iter();
                samples
                    .map(|sample| Area::from_points([sample.position]).expanded(sample.half_width.into()))
                    .reduce(Area::union)
            }
            _ => None,
        }
    }

    /// A representative position, for showing the item to the user.
    pub fn position(&self) -> Option<DVec2> {
        match self {
            Self::Shape(record) => Some(record.shape.centre),
            Self::Spawn(spawn) => Some(spawn.at),
            Self::Spline(spline) => spline.points.get(spline.points.len() / 2).map(|point| point.at),
            _ => None,
        }
    }
}

/// A merge conflict on one item. `theirs` is `None` if they removed it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ItemConflict {
    pub id: ItemId,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub theirs: Option<Item>,
    /// The common ancestor. It lets a resolution keep the fields that only the other side changed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub base: Option<Item>,
}

/// An item that differs between two versions of a map.
#[derive(Clone, Debug)]
pub(crate) struct ItemChange {
    pub id: ItemId,
    pub old: Option<Item>,
    pub new: Option<Item>,
}

impl ItemChange {
    pub fn between(old: &Contents, new: &Contents) -> Vec<Self> {
        if old == new { Vec::new() } else { Self::between_lists(&old.items(), &new.items()) }
    }

    /// Lists the changes with removals first, so that they make room for the rest.
    pub fn between_lists(old: &[Item], new: &[Item]) -> Vec<Self> {
        let before: HashMap<_, _> = old.iter().map(|item| (item.id(), item)).collect();
        let kept: HashSet<_> = new.iter().map(Item::id).collect();
        let removed = old.iter().filter(|item| !kept.contains(&item.id())).map(|item| (item.id(), None));
        let pairs = removed.chain(new.iter().map(|item| (item.id(), Some(item))));
        pairs
            .filter(|(id, new)| before.get(id).copied() != *new)
            .map(|(id, new)| Self { old: before.get(&id).copied().cloned(), new: new.cloned(), id })
            .collect()
    }

    pub fn versions(&self) -> impl Iterator<Item = &Item> {
        self.new.iter().chain(&self.old)
    }

    pub fn name(&self) -> String {
        self.versions().next().map(Item::name).unwrap_or_default()
    }

    pub fn verb(&self) -> &'static str {
        match (&self.old, &self.new) {
            (None, _) => "added",
            (_, None) => "removed",
            _ => "changed",
        }
    }

    pub fn is_within(&self, area: Area, grid: Grid) -> bool {
        match (&self.old, &self.id) {
            (None, ItemId::Material(_) | ItemId::Model(_)) | (_, ItemId::Bookmark(_)) => true,
            _ => self.versions().all(|item| {
                item.area().is_some_and(|bounds| {
                    area.contains_area(bounds.intersection(grid.area()).unwrap_or(bounds))
                })
            }),
        }
    }
}

/// Returns `list` with the matching element replaced by `new`, or removed if that is `None`. If nothing matches,
/// `new` is appended.
fn with_replaced<T: Clone>(list: &[T], is_match: impl Fn(&T) -> bool, mut new: Option<T>) -> Vec<T> {
    let mut list: Vec<T> =
        list.iter().filter_map(|old| if is_match(old) { new.take() } else { Some(old.clone()) }).collect();
    list.extend(new);
    list
}

impl Contents {
    pub fn items(&self) -> Vec<Item> {
        let Grid { step, floor, .. } = self.grid();
        let [west, south, east, north] = self.grid().bounds();
        let mut items = vec![
            Item::Bounds { west, south, east, north },
            Item::Step(step),
            Item::Floor(floor),
            Item::MaterialLimit(self.header.material_limit),
            Item::SlopeLimit(self.header.slope_limit),
            Item::Look(Look::clone(&self.look)),
            Item::Rules(AutoPaintRules::clone(&self.rules)),
            Item::Daylight(self.environment.daylight),
            Item::Budgets(self.budgets),
        ];
        items.extend(self.materials.list().iter().cloned().map(Item::Material));
        items.extend(self.models.list().iter().cloned().map(Item::Model));
        items.extend(self.lava.iter().map(PlacedShape::to_record).map(Item::Shape));
        items.extend(self.spawns.list().iter().copied().map(Item::Spawn));
        items.extend(self.splines.list().iter().cloned().map(Item::Spline));
        items.extend(self.environment.bookmarks.iter().cloned().map(Item::Bookmark));
        items
    }

    pub fn item(&self, id: &ItemId) -> Option<Item> {
        match *id {
            ItemId::Shape(id) => self.lava.get(id).map(PlacedShape::to_record).map(Item::Shape),
            ItemId::Spline(id) => self.splines.get(id).cloned().map(Item::Spline),
            _ => self.items().into_iter().find(|item| item.id() == *id),
        }
    }

    /// Inserts, replaces or removes an item. On failure nothing changes.
    pub fn set(&mut self, id: &ItemId, item: Option<Item>) -> Result<()> {
        let mut changed = self.clone();
        match item {
            Some(item) => changed.put(item)?,
            None => changed.remove(id)?,
        }
        changed.header.check()?;
        *self = changed;
        Ok(())
    }

    fn put(&mut self, item: Item) -> Result<()> {
        let grid = &mut self.header.grid;
        match item {
            Item::Bounds { west, south, east, north } => {
                let size = IVec2::new(east, north).saturating_sub(IVec2::new(west, south));
                *grid =
                    Grid { floor: grid.floor, ..Grid::new(TileCoord::new(west, south), size, grid.step)? };
            }
            Item::Step(step) => grid.step = step,
            Item::Floor(floor) => grid.floor = floor,
            Item::MaterialLimit(limit) => self.header.material_limit = limit,
            Item::SlopeLimit(degrees) => self.header.slope_limit = degrees,
            Item::Material(material) => self.set_material(material.key, Some(material))?,
            Item::Model(model) => self.set_model(model.key, Some(model))?,
            Item::Shape(record) if self.lava.get(record.id).is_some() => {
                Arc::make_mut(&mut self.lava).change_record(record.id, |old| *old = record)?
            }
            Item::Shape(record) => Arc::make_mut(&mut self.lava).insert(record)?,
            Item::Spawn(spawn) => self.set_spawn(spawn.id, Some(spawn))?,
            Item::Spline(spline) => Arc::make_mut(&mut self.splines).put(spline)?,
            Item::Look(look) => self.look = Arc::new(look),
            Item::Rules(rules) => self.rules = Arc::new(rules),
            Item::Daylight(daylight) => {
                Arc::make_mut(&mut self.environment).daylight = daylight;
                self.environment.check()?
            }
            Item::Bookmark(bookmark) => Arc::make_mut(&mut self.environment).set_bookmark(bookmark)?,
            Item::Budgets(budgets) => {
                budgets.check()?;
                self.budgets = budgets;
            }
        }
        Ok(())
    }

    fn remove(&mut self, id: &ItemId) -> Result<()> {
        match *id {
            ItemId::Material(key) => self.set_material(key, None)?,
            ItemId::Model(key) => self.set_model(key, None)?,
            ItemId::Shape(id) if self.lava.get(id).is_some() => Arc::make_mut(&mut self.lava).remove(id)?,
            ItemId::Spawn(id) => self.set_spawn(id, None)?,
            ItemId::Spline(id) => Arc::make_mut(&mut self.splines).remove(id),
            ItemId::Bookmark(ref name) => {
                Arc::make_mut(&mut self.environment).bookmarks.retain(|bookmark| bookmark.name != *name)
            }
            _ => {
                ensure!(matches!(id, ItemId::Shape(_)), "a map cannot be without its {id:?}");
            }
        }
        Ok(())
    }

    fn set_material(&mut self, key: MaterialKey, material: Option<Material>) -> Result<()> {
        let list = with_replaced(self.materials.list(), |old| old.key == key, material);
        self.materials = Arc::new(list.try_into()?);
        Ok(())
    }

    fn set_model(&mut self, key: ModelKey, model: Option<ImportedModel>) -> Result<()> {
        let list = with_replaced(self.models.list(), |old| old.key == key, model);
        self.models = Arc::new(list.try_into()?);
        Ok(())
    }

    fn set_spawn(&mut self, id: ShapeId, spawn: Option<Spawn>) -> Result<()> {
        let list = with_replaced(self.spawns.list(), |old| old.id == id, spawn);
        self.spawns = Arc::new(list.try_into()?);
        Ok(())
    }
}
