//! The edits of woods. Each changes the list; [`refresh()`] then brings the props into line.

mod refresh;
mod sites;

use std::sync::Arc;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::Polygon;
use super::props::Candidates;
use crate::assets;
use crate::error::{Result, ensure, within};
use crate::lava::ShapeId;
use crate::world::{Contents, ModelKey, Named, TerrainFilter, Wood, WoodStroke, is_default};

pub(super) use refresh::{erasable_sites, refresh};

pub(super) fn mix_of(named: &[(String, f32)], contents: &Contents) -> Result<Vec<(ModelKey, f32)>> {
    within("number of models in the mix", named.len(), 1..=100)?;
    named
        .iter()
        .map(|(name, weight)| Ok((assets::props::key_named(name, &contents.models)?, *weight)))
        .collect()
}

fn put(wood: Wood, contents: &mut Contents) -> Result<()> {
    contents.layers.require_editable(wood.layer)?;
    wood.check()?;
    if !wood.outline.is_empty() {
        Candidates::check_count(
            Polygon::on_map(&wood.outline_on_map(), contents.grid())?.square_metres,
            wood.spacing,
        )?;
    }
    let swept = |WoodStroke { radius, path }: &WoodStroke| {
        let length: f64 = path.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
        f64::from(*radius) * 2.0 * (length + 2.0 * f64::from(*radius))
    };
    Candidates::check_count(
        wood.strokes.iter().map(swept).sum::<f64>().min(wood.drawn_bounds().size().element_product()),
        wood.spacing,
    )?;
    Arc::make_mut(&mut contents.woods).put(wood)
}

pub(super) fn add(wood: Wood, name: &str, contents: &mut Contents) -> Result<()> {
    let woods = &contents.woods;
    let id = ShapeId::from_hash(
        format!(
            "wood/{name}/{}/{:?}/{:?}",
            wood.layer,
            wood.outline,
            wood.strokes.first().map(|stroke| stroke.path.first())
        )
        .as_bytes(),
        |id| woods.get(id).is_some(),
    );
    let order = woods.list().last().map_or(1, |last| last.order.saturating_add(1));
    put(Wood { id, name: woods.checked_name(name, id)?, order, ..wood }, contents)
}

pub(super) fn remove(name: &str, contents: &mut Contents) -> Result<()> {
    let &Wood { id, layer, .. } = contents.woods.named(name)?;
    contents.layers.require_editable(layer)?;
    Arc::make_mut(&mut contents.woods).remove(id);
    Ok(())
}

/// Changes a wood. Only the fields that are set change.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SetScatter {
    pub scatter: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub layer: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub density: Option<f32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub soft_edge: Option<f32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub mix: Option<Vec<(String, f32)>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub spacing: Option<f32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub seed: Option<u64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub scale: Option<(f32, f32)>,
    /// Replaces its limits on slope, height, curvature and noise.
    #[serde(default, skip_serializing_if = "is_default")]
    pub filter: Option<TerrainFilter>,
    /// This field and the next name a material, as on a stroke. An empty name lifts the limit.
    #[serde(default, skip_serializing_if = "is_default")]
    pub on: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub not_on: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub outline: Option<Vec<DVec2>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub smooth: Option<bool>,
    /// Moves its outline and its strokes. Its props keep their places on the map, and come and go at its edge.
    #[serde(default, skip_serializing_if = "is_default")]
    pub shift: Option<DVec2>,
    /// Paints more of it, and brings back the props that were erased there.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stroke: Option<WoodStroke>,
}

impl SetScatter {
    pub fn of(id: ShapeId) -> Self {
        Self { scatter: id.to_string(), ..Self::default() }
    }

    pub(super) fn apply(&self, contents: &mut Contents) -> Result<()> {
        let old = contents.woods.named(&self.scatter)?;
        contents.layers.require_editable(old.layer)?;
        if self.stroke.is_some() {
            ensure!(!old.locked, "the wood {:?} is locked", old.name);
            ensure!(!old.hidden, "the wood {:?} is hidden", old.name);
        }
        let material = |name: &Option<String>, old| match name.as_deref() {
            None => Ok(old),
            Some("") => Ok(None),
            Some(name) => contents.materials.named(name).map(|material| Some(material.key)),
        };
        let mut wood = Wood {
            on: material(&self.on, old.on)?,
            not_on: material(&self.not_on, old.not_on)?,
            name: self
                .name
                .as_ref()
                .filter(|name| **name != old.name)
                .map_or(Ok(old.name.clone()), |name| contents.woods.checked_name(name, old.id))?,
            layer: self
                .layer
                .as_ref()
                .map_or(Ok(old.layer), |name| contents.layers.find(name).map(|layer| layer.id))?,
            density: self.density.unwrap_or(old.density),
            soft_edge: self.soft_edge.unwrap_or(old.soft_edge),
            mix: self.mix.as_ref().map_or(Ok(old.mix.clone()), |mix| mix_of(mix, contents))?,
            spacing: self.spacing.unwrap_or(old.spacing),
            seed: self.seed.unwrap_or(old.seed),
            scale: self.scale.unwrap_or(old.scale),
            filter: self.filter.unwrap_or(old.filter),
            outline: self.outline.clone().unwrap_or_else(|| old.outline.clone()),
            smooth: self.smooth.unwrap_or(old.smooth),
            ..old.clone()
        };
        if let Some(shift) = self.shift {
            for point in
                wood.outline.iter_mut().chain(wood.strokes.iter_mut().flat_map(|stroke| &mut stroke.path))
            {
                *point = ((*point + shift) * 1000.0).round() / 1000.0;
            }
        }
        wood.strokes.extend(self.stroke.clone());
        put(wood, contents)
    }
}
