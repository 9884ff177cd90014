//! The edits of layers.

mod erase;
mod follow;
mod merge_down;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::brush::refill;
use super::{Edit, spline};
use crate::error::{Result, ensure};
use crate::lava::ShapeId;
use crate::world::{BASE_LAYER, Contents, Layer, Layers, MapPart, is_default};

pub(super) use erase::{erase_land, erase_props};
pub(super) use follow::{
    find_tiles, follow_layers, follow_material_limit, layers_in, record_props, record_tile, remove_from_tiles,
};
pub(super) use merge_down::MergeDown;

/// Adds an empty layer on top of the others.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct AddLayer {
    pub name: String,
    /// By default the id comes from the name, so two designers who add one name share the layer after a merge.
    #[serde(default, skip_serializing_if = "is_default")]
    pub id: Option<ShapeId>,
    /// Whether to search the tiles for work that has this id already, as when `layers.ron` was lost.
    #[serde(default, skip_serializing_if = "is_default")]
    pub recover: bool,
}

fn checked_name(name: &str, id: ShapeId, layers: &Layers) -> Result<String> {
    ensure!(
        !name.trim().eq_ignore_ascii_case(Layer::BASE_NAME),
        "there is a layer {:?} already",
        Layer::BASE_NAME
    );
    layers.checked_name(name, id)
}

impl AddLayer {
    pub(super) fn apply(&self, contents: &mut Contents) -> Result<()> {
        let layers = Arc::make_mut(&mut contents.layers);
        ensure!(
            layers.above_base().count() < Layer::MAX_NAMED,
            "a map holds at most {} layers above the base",
            Layer::MAX_NAMED
        );
        let is_used = |id| id == BASE_LAYER || layers.get(id).is_some();
        let id = self.id.unwrap_or_else(|| {
            ShapeId::from_hash(format!("layer/{}", self.name.trim().to_lowercase()).as_bytes(), is_used)
        });
        ensure!(!is_used(id), "a layer has the id \"{id}\" already");
        let order = layers.list().last().map_or(1.0, |top| top.order.floor() + 1.0);
        layers.put(Layer::new(id, checked_name(&self.name, id, layers)?, order))
    }
}

/// Changes a layer. Only the fields that are set change.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SetLayer {
    pub layer: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub visible: Option<bool>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub locked: Option<bool>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub opacity: Option<f32>,
    /// Moves it to just above this layer.
    #[serde(default, skip_serializing_if = "is_default")]
    pub over: Option<String>,
}

impl SetLayer {
    pub fn of(id: ShapeId) -> Self {
        Self { layer: id.to_string(), ..Self::default() }
    }

    pub(super) fn apply(&self, contents: &mut Contents) -> Result<()> {
        let layers = Arc::make_mut(&mut contents.layers);
        let mut layer = layers.find(&self.layer)?;
        layer.locked = self.locked.unwrap_or(layer.locked);
        let is_restacked = self.opacity.is_some() || self.over.is_some();
        ensure!(
            !(is_restacked && layer.locked && self.locked.is_none()),
            "the layer {:?} is locked",
            layer.name
        );
        layer.hidden = self.visible.map_or(layer.hidden, |visible| !visible);
        layer.opacity = self.opacity.unwrap_or(layer.opacity);
        if let Some(name) = self.name.as_ref().filter(|name| **name != layer.name) {
            layer.name = checked_name(name, layer.id, layers)?;
        }
        if let Some(over) = &self.over {
            let lower = layers.find(over)?;
            ensure!(lower.id != layer.id, "a layer cannot lie over itself");
            let upper = layers.list().iter().find(|other| other.order > lower.order);
            if upper.is_none_or(|upper| upper.id != layer.id) {
                layer.order =
                    upper.map_or(lower.order.floor() + 1.0, |upper| lower.order.midpoint(upper.order));
            }
        }
        if layer == Layer::base() {
            layers.remove(BASE_LAYER);
            return Ok(());
        }
        layers.put(layer)?;
        spline::stow_hidden_lava(contents)
    }
}

/// Runs an edit of land or props on a layer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct OnLayer {
    pub layer: String,
    pub edit: Box<Edit>,
}

impl OnLayer {
    pub(super) fn apply(&self, contents: &mut Contents) -> Result<()> {
        let layer = contents.layers.find(&self.layer)?.id;
        ensure!(
            self.edit.may_change_tiles(),
            "{} is not an edit of land or props, so it goes on no layer",
            self.edit.label()
        );
        require_paintable(layer, contents)?;
        self.edit.apply_on_layer(layer, contents)
    }
}

/// Fails, with the layer's name, unless new work on it would be seen.
pub(super) fn require_paintable(layer: ShapeId, contents: &Contents) -> Result<()> {
    contents.require(&MapPart::STACK)?;
    contents.layers.require_editable(layer)?;
    let is_faded_out = contents.layers.get(layer).is_some_and(|layer| layer.opacity == 0.0);
    ensure!(!is_faded_out, "the layer {:?} is hidden, as its opacity is 0", contents.layers.name_of(layer));
    Ok(())
}

impl Edit {
    /// Sends the edit to a layer, if it is one that goes on a layer.
    pub fn on_layer(self, layer: ShapeId) -> Self {
        if layer == BASE_LAYER || !self.goes_on_a_layer() {
            return self;
        }
        Self::OnLayer(OnLayer { layer: layer.to_string(), edit: Box::new(self) })
    }
}

fn removable(name: &str, layers: &Layers) -> Result<Layer> {
    let layer = layers.find(name)?;
    ensure!(layer.id != BASE_LAYER, "the base layer cannot be removed");
    ensure!(!layer.locked, "the layer {:?} is locked", layer.name);
    Ok(layer)
}

pub(super) fn remove(name: &str, contents: &mut Contents) -> Result<()> {
    let id = removable(name, &contents.layers)?.id;
    Arc::make_mut(&mut contents.layers).remove(id);
    remove_objects(id, contents)
}

/// Removes the landforms, roads, rivers and woods of a layer.
pub(super) fn remove_objects(layer: ShapeId, contents: &mut Contents) -> Result<()> {
    let before = contents.clone();
    for landform in before.landforms.list().iter().filter(|landform| landform.layer == layer) {
        Arc::make_mut(&mut contents.landforms).remove(landform.id);
    }
    for wood in before.woods.list().iter().filter(|wood| wood.layer == layer) {
        Arc::make_mut(&mut contents.woods).remove(wood.id);
    }
    refill::change_fills(contents, |fills, _, _| fills.retain(|fill| fill.layer != layer))?;
    let mut splines = before.splines.list().iter().filter(|spline| spline.layer == layer);
    splines.try_for_each(|spline| spline::remove_with_lava(spline, contents))
}
