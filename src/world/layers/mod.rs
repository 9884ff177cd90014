//! Layers: the map's list of them, what each holds in a tile, and how they are composited into the finished land.
//!
//! A tile's channels are always the finished land. Its [stack](stack::TileStack) holds what that was made from, so
//! that nothing outside editing and merging knows of layers.

pub(crate) mod coat;
pub(super) mod compositor;
pub(super) mod limit;
pub(super) mod repaints;
pub(super) mod stack;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use stack::LayerBlend;

use super::contents::item::describe_named;
use crate::error::{Error, Result, ensure, within};
use crate::lava::{Area, ShapeId, ShapeLabel};
use crate::world::{Contents, Item, ItemId, MapObject, Named, NamedList, TileCoord, is_default};

/// The layer that every map has, at the bottom. It is listed only while it is locked.
pub(crate) const BASE_LAYER: ShapeId = ShapeId(0);

/// Lets serde leave out the layer of what lies on the base.
pub(crate) fn is_base(layer: &ShapeId) -> bool {
    *layer == BASE_LAYER
}

fn full_opacity() -> f32 {
    1.0
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Layer {
    pub id: ShapeId,
    pub name: String,
    /// Higher layers lie over lower ones. It is fractional, so that moving one renumbers no other.
    pub order: f32,
    #[serde(default = "full_opacity")]
    pub opacity: f32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub hidden: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub locked: bool,
    /// The tiles that it has work in. Changing the layer reads no others.
    #[serde(default)]
    pub tiles: BTreeSet<TileCoord>,
    /// Changes whenever it gains props, so that a merge sees work on a layer that the other side removed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub prop_edits: u32,
}

impl Layer {
    pub const BASE_NAME: &str = "Base";
    pub const MAX_NAMED: usize = 64;

    pub fn new(id: ShapeId, name: String, order: f32) -> Self {
        Self {
            id,
            name,
            order,
            opacity: 1.0,
            hidden: false,
            locked: false,
            tiles: BTreeSet::new(),
            prop_edits: 0,
        }
    }

    pub fn base() -> Self {
        Self::new(BASE_LAYER, Self::BASE_NAME.into(), 0.0)
    }

    pub fn blend(&self) -> LayerBlend {
        LayerBlend { order: self.order, opacity: if self.hidden { 0.0 } else { self.opacity } }
    }

    /// Whether the two differ only in the record of the work on them.
    pub fn has_same_settings(&self, other: &Self) -> bool {
        (&self.name, self.order, self.opacity, self.hidden, self.locked)
            == (&other.name, other.order, other.opacity, other.hidden, other.locked)
    }
}

impl Named for Layer {
    const NOUN: &'static str = "layer";
    /// A merge may bring together two maps that each have the most that an edit allows.
    const MAX: usize = 2 * Self::MAX_NAMED + 1;

    fn id(&self) -> ShapeId {
        self.id
    }

    fn label(&self) -> &str {
        &self.name
    }

    fn order(&self) -> f64 {
        self.order.into()
    }

    fn check(&self) -> Result<()> {
        ShapeLabel::check_name(&self.name, 1)?;
        within("opacity", self.opacity, 0.0..=1.0)?;
        if self.id != BASE_LAYER {
            return within("order", self.order, f32::MIN_POSITIVE..=f32::MAX);
        }
        ensure!(
            self.has_same_settings(&Self { locked: self.locked, ..Self::base() }),
            "the base layer can be locked, but not renamed, moved, hidden or faded"
        );
        Ok(())
    }
}

impl MapObject for Layer {
    fn item_id(&self) -> ItemId {
        ItemId::Layer(self.id)
    }

    fn describe(&self) -> String {
        describe_named("layer", &self.name, self.id)
    }

    fn area(&self) -> Option<Area> {
        self.tiles.iter().map(|tile| tile.area()).reduce(Area::union)
    }

    fn position(&self) -> Option<glam::DVec2> {
        self.tiles.iter().nth(self.tiles.len() / 2).map(|tile| tile.centre())
    }

    fn renamed_if_taken(&self, contents: &Contents) -> Option<Item> {
        Some(Item::Layer(Self { name: contents.layers.free_name(&self.name, Some(self.id)), ..self.clone() }))
    }

    fn into_item(self) -> Item {
        Item::Layer(self)
    }

    fn from_item(item: Item) -> Option<Self> {
        if let Item::Layer(object) = item { Some(object) } else { None }
    }
}

/// The layers, from the bottom up.
pub(crate) type Layers = NamedList<Layer>;

impl Layers {
    /// The layers above the base.
    pub fn above_base(&self) -> impl DoubleEndedIterator<Item = &Layer> {
        self.list().iter().filter(|layer| layer.id != BASE_LAYER)
    }

    pub fn base(&self) -> Layer {
        self.get(BASE_LAYER).cloned().unwrap_or_else(Layer::base)
    }

    /// Like [`Self::named`], but finds the base layer too.
    pub fn find(&self, name: &str) -> Result<Layer> {
        if name.trim().eq_ignore_ascii_case(Layer::BASE_NAME) || name == BASE_LAYER.to_string() {
            return Ok(self.base());
        }
        self.named(name).cloned().map_err(|cause| {
            let names =
                [Layer::BASE_NAME].into_iter().chain(self.above_base().map(|layer| layer.name.as_str()));
            Error::new(format_args!("{cause}; this map has {}", Vec::from_iter(names).join(", ")))
        })
    }

    pub fn name_of(&self, id: ShapeId) -> &str {
        self.get(id).map_or(if id == BASE_LAYER { Layer::BASE_NAME } else { "unlisted" }, |layer| &layer.name)
    }

    pub fn is_hidden(&self, id: ShapeId) -> bool {
        self.get(id).is_some_and(|layer| layer.hidden)
    }

    pub fn hidden(&self) -> Vec<ShapeId> {
        self.list().iter().filter(|layer| layer.hidden).map(|layer| layer.id).collect()
    }

    /// Whether every listed layer has the settings that a tile records for it.
    pub fn match_record(&self, recorded: &BTreeMap<ShapeId, LayerBlend>) -> bool {
        recorded.iter().all(|(&id, &blend)| self.get(id).is_none_or(|layer| layer.blend() == blend))
    }

    pub fn is_editable(&self, id: ShapeId) -> bool {
        self.get(id).is_none_or(|layer| !layer.locked && !layer.hidden)
    }

    /// Fails, with the layer's name, if it is locked or hidden.
    pub fn require_editable(&self, id: ShapeId) -> Result<()> {
        let Some(Layer { name, locked, hidden, .. }) = self.get(id) else { return Ok(()) };
        ensure!(!locked, "the layer {name:?} is locked");
        ensure!(!hidden, "the layer {name:?} is hidden");
        Ok(())
    }
}
