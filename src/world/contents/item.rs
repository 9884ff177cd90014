//! A map's contents as items with ids: the units that merges, diffs and work areas operate on.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::part::MapObject;
use crate::error::Error;
use crate::lava::{Area, Look, NamedLook, Pour, ShapeId, ShapeRecord};
use crate::world::{
    AutoPaintRules, Bookmark, Budgets, Contents, Daylight, ImportedModel, Landform, Layer, MapFloor,
    MarkerKind, Material, MaterialKey, ModelKey, Phase, PlacedMarker, PlaySettings, SampleStep,
    SavedSymmetry, Spline, Wood,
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
    Marker(ShapeId),
    /// Its name in lower case.
    MarkerKind(String),
    Symmetry,
    TimelineLength,
    Play,
    Phase(ShapeId),
    Spline(ShapeId),
    Look,
    NamedLook(ShapeId),
    Pour(ShapeId),
    Layer(ShapeId),
    Landform(ShapeId),
    Wood(ShapeId),
    Rules,
    Daylight,
    FoliageTint,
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
    Spawn(PlacedMarker),
    Marker(PlacedMarker),
    MarkerKind(MarkerKind),
    Symmetry(Option<SavedSymmetry>),
    TimelineLength(f32),
    Play(PlaySettings),
    Phase(Phase),
    Spline(Spline),
    Look(Look),
    NamedLook(NamedLook),
    Pour(Pour),
    Layer(Layer),
    Landform(Landform),
    Wood(Wood),
    Rules(AutoPaintRules),
    Daylight(Daylight),
    FoliageTint(f32),
    Bookmark(Bookmark),
    Budgets(Budgets),
}

impl ItemId {
    pub fn cannot_be_removed(&self) -> Error {
        Error::new(format_args!("a map cannot be without its {self:?}"))
    }
}

/// What an item is, for the code that treats all objects alike.
enum ItemKind<'a> {
    /// A setting's id, and a noun phrase for it.
    Setting(ItemId, &'static str),
    Object(&'a dyn MapObject),
}

impl Item {
    fn kind(&self) -> ItemKind<'_> {
        use ItemKind::{Object, Setting};
        match self {
            Self::Bounds { .. } => Setting(ItemId::Bounds, "the map's size"),
            Self::Step(_) => Setting(ItemId::Step, "the map's sample spacing"),
            Self::Floor(_) => Setting(ItemId::Floor, "the map's floor"),
            Self::MaterialLimit(_) => Setting(ItemId::MaterialLimit, "the material limit"),
            Self::SlopeLimit(_) => Setting(ItemId::SlopeLimit, "the slope limit"),
            Self::Look(_) => Setting(ItemId::Look, "the lava's look"),
            Self::Rules(_) => Setting(ItemId::Rules, "the list of paint rules"),
            Self::Daylight(_) => Setting(ItemId::Daylight, "the sun and haze"),
            Self::FoliageTint(_) => Setting(ItemId::FoliageTint, "the tint of foliage"),
            Self::Budgets(_) => Setting(ItemId::Budgets, "the list of budgets"),
            Self::Symmetry(_) => Setting(ItemId::Symmetry, "the symmetry"),
            Self::TimelineLength(_) => Setting(ItemId::TimelineLength, "the timeline's length"),
            Self::Play(_) => Setting(ItemId::Play, "the list of play settings"),
            Self::Material(material) => Object(material),
            Self::Model(model) => Object(model),
            Self::Shape(record) => Object(record),
            Self::Spawn(marker) | Self::Marker(marker) => Object(marker),
            Self::MarkerKind(kind) => Object(kind),
            Self::Phase(phase) => Object(phase),
            Self::Spline(spline) => Object(spline),
            Self::Layer(layer) => Object(layer),
            Self::Landform(landform) => Object(landform),
            Self::Wood(wood) => Object(wood),
            Self::NamedLook(look) => Object(look),
            Self::Pour(pour) => Object(pour),
            Self::Bookmark(bookmark) => Object(bookmark),
        }
    }

    fn object(&self) -> Option<&dyn MapObject> {
        match self.kind() {
            ItemKind::Setting(..) => None,
            ItemKind::Object(object) => Some(object),
        }
    }

    pub fn id(&self) -> ItemId {
        match self.kind() {
            ItemKind::Setting(id, _) => id,
            ItemKind::Object(object) => object.item_id(),
        }
    }

    /// A noun phrase for the item, for use in messages.
    pub fn name(&self) -> String {
        match self.kind() {
            ItemKind::Setting(_, name) => name.into(),
            ItemKind::Object(object) => object.describe(),
        }
    }

    pub fn area(&self) -> Option<Area> {
        self.object()?.area()
    }

    pub fn position(&self) -> Option<DVec2> {
        self.object()?.position()
    }

    /// Renames an object whose name must be unique, and is taken.
    pub fn with_unique_name(self, contents: &Contents) -> Self {
        self.object().and_then(|object| object.renamed_if_taken(contents)).unwrap_or(self)
    }
}

/// Describes an object by its name, or by its id if it has none.
pub(crate) fn describe_named(kind: &str, name: &str, id: ShapeId) -> String {
    match name {
        "" => format!("the {} {id}", kind.to_lowercase()),
        _ => format!("the {} {name:?}", kind.to_lowercase()),
    }
}
