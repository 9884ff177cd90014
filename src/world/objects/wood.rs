//! Woods: scattered props that keep their settings. The props are ordinary ones in the tiles, which name their wood
//! as their owner.

use std::ops::RangeInclusive;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::error::{Result, ensure, within};
use crate::lava::{Area, ShapeId, ShapeLabel, Symmetry, check_positions};
use crate::math::polygon;
use crate::world::contents::item::describe_named;
use crate::world::{
    Item, ItemId, MapObject, MaterialKey, ModelKey, Named, NamedList, PlacedProp, PropAlignment,
    TerrainFilter, is_base, is_default,
};

/// A stroke of the brush that a wood was painted with.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct WoodStroke {
    pub radius: f32,
    pub path: Vec<DVec2>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Wood {
    pub id: ShapeId,
    pub name: String,
    #[serde(default, skip_serializing_if = "is_base")]
    pub layer: ShapeId,
    /// Where two woods overlap, the later one makes way.
    pub order: u32,
    /// A hidden wood has only the props that were moved by hand.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hidden: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub locked: bool,
    /// The models, each with its weight.
    pub mix: Vec<(ModelKey, f32)>,
    /// The least distance between two props.
    pub spacing: f32,
    /// The share of its props that stand.
    pub density: f32,
    /// The width in metres over which it thins out towards its edge.
    pub soft_edge: f32,
    pub seed: u64,
    /// This field and `turn` each give a minimum and a maximum.
    pub scale: (f32, f32),
    pub turn: (f32, f32),
    #[serde(default, skip_serializing_if = "is_default")]
    pub offset: f32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub stance: Option<PropAlignment>,
    /// This field and the next two are a mask, as on a stroke.
    pub filter: TerrainFilter,
    #[serde(default, skip_serializing_if = "is_default")]
    pub on: Option<MaterialKey>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub not_on: Option<MaterialKey>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub symmetry: Option<Symmetry>,
    /// It grows inside the outline, and under the strokes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub outline: Vec<DVec2>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub smooth: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub strokes: Vec<WoodStroke>,
}

impl Wood {
    pub const SPACING: RangeInclusive<f32> = 0.5..=500.0;
    pub const SOFT_EDGE: RangeInclusive<f32> = 0.0..=500.0;
    pub const MAX_STROKE_POINTS: usize = 20_000;

    /// The outline, with its curve.
    pub fn outline_on_map(&self) -> Vec<DVec2> {
        polygon::outline(&self.outline, self.smooth)
    }

    /// The bounds of its outline and strokes, without their symmetry copies.
    pub fn drawn_bounds(&self) -> Area {
        let strokes = self
            .strokes
            .iter()
            .map(|stroke| Area::from_points(stroke.path.iter().copied()).expanded(stroke.radius.into()));
        strokes.fold(Area::from_points(self.outline_on_map()), Area::union)
    }

    pub fn bounds(&self) -> Area {
        let drawn = self.drawn_bounds();
        Symmetry::copies_of(self.symmetry)
            .into_iter()
            .map(|copy| copy.transform_area(drawn))
            .fold(drawn, Area::union)
    }

    /// Checks all but its name and where it grows.
    pub fn check_settings(&self) -> Result<()> {
        within("number of models in the mix", self.mix.len(), 1..=100)?;
        for &(model, weight) in &self.mix {
            within("weight", weight, 0.001..=1e6)?;
            for (scale, turn) in [(self.scale.0, self.turn.0), (self.scale.1, self.turn.1)] {
                let stance = self.stance.unwrap_or_default();
                PlacedProp {
                    scale,
                    turn,
                    offset: self.offset,
                    stance,
                    ..PlacedProp::new(model, DVec2::ZERO)
                }
                .check()?;
            }
        }
        within("spacing", self.spacing, Self::SPACING)?;
        within("density", self.density, 0.0..=1.0)?;
        within("soft_edge", self.soft_edge, Self::SOFT_EDGE)?;
        self.filter.check()?;
        self.symmetry.map_or(Ok(()), Symmetry::check)?;
        Ok(())
    }

    /// Whether the two give the same props.
    pub fn has_same_props(&self, other: &Self) -> bool {
        self == other || Self { name: other.name.clone(), locked: other.locked, ..self.clone() } == *other
    }
}

impl Named for Wood {
    const NOUN: &'static str = "wood";
    const MAX: usize = 5000;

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
        self.check_settings()?;
        within("number of points in the outline", self.outline.len(), 0..=polygon::MAX_CORNERS)?;
        check_positions("outline", &self.outline)?;
        let points = self.strokes.iter().map(|stroke| stroke.path.len()).sum();
        within("number of points in the wood's strokes", points, 0..=Self::MAX_STROKE_POINTS)?;
        for WoodStroke { radius, path } in &self.strokes {
            within("radius", *radius, 0.5..=512.0)?;
            ensure!(!path.is_empty(), "a stroke's `path` has no points");
            check_positions("path", path)?;
        }
        ensure!(
            self.outline.len() >= 3 || self.outline.is_empty() && points > 0,
            "a wood needs an outline or a stroke"
        );
        Ok(())
    }
}

impl MapObject for Wood {
    fn item_id(&self) -> ItemId {
        ItemId::Wood(self.id)
    }

    fn describe(&self) -> String {
        describe_named("wood", &self.name, self.id)
    }

    fn area(&self) -> Option<Area> {
        Some(self.bounds())
    }

    fn position(&self) -> Option<DVec2> {
        Some(self.drawn_bounds().centre())
    }

    fn into_item(self) -> Item {
        Item::Wood(self)
    }

    fn from_item(item: Item) -> Option<Self> {
        if let Item::Wood(object) = item { Some(object) } else { None }
    }
}

pub(crate) type Woods = NamedList<Wood>;
