//! The commands of the Layers panel. Each acts on the chosen layer.

use std::hash::{BuildHasher, RandomState};

use glam::{DVec2, Vec2};

use super::{OpenMap, Overlay, OverlayIcon, ToolContext};
use crate::edit::{AddLayer, Edit, SetLayer};
use crate::lava::ShapeId;
use crate::world::{BASE_LAYER, Layer, MaterialKey};

/// More props of a layer than this are not each marked in the view.
const MAX_DOTS: usize = 3000;

/// The chosen layer, unless that is the base.
pub(crate) fn chosen(map: &OpenMap) -> Option<&Layer> {
    map.contents_without_preview().layers.get(map.layer_id()).filter(|layer| layer.id != BASE_LAYER)
}

/// Adds a layer above the chosen one, or on top if that is the base, and chooses it. Its id is random, so that two designers' "Layer 2" stay apart.
pub(super) fn add(cx: &mut ToolContext) {
    let layers = cx.map.contents_without_preview().layers.clone();
    let name = layers.free_name(&format!("Layer {}", layers.above_base().count() + 1), None);
    let random = RandomState::new().hash_one(&name);
    let id = ShapeId::from_hash(&random.to_le_bytes(), |id| id == BASE_LAYER || layers.get(id).is_some());
    let added = Edit::AddLayer(AddLayer { name, id: Some(id), recover: false });
    let below = chosen(&cx.map).filter(|below| layers.list().last().is_some_and(|top| top.id != below.id));
    let lowered =
        below.map(|below| Edit::SetLayer(SetLayer { over: Some(below.id.to_string()), ..SetLayer::of(id) }));
    cx.map.apply_if_some(Edit::together([added].into_iter().chain(lowered)));
    cx.map.choose_layer(id);
}

/// Removes the chosen layer by `edit`, and chooses the one below it.
pub(super) fn remove(edit: fn(String) -> Edit, map: &mut OpenMap) {
    let id = map.layer_id();
    let below = map
        .contents_without_preview()
        .layers
        .above_base()
        .take_while(|layer| layer.id != id)
        .last()
        .map_or(BASE_LAYER, |layer| layer.id);
    map.apply(edit(id.to_string()));
    if map.layer_id() != id {
        // If the removal is stopped or undone, the layer is chosen again.
        map.choose_layer(below);
        map.choose_layer(id);
    }
}

/// A higher layer whose paint hides that of `layer` at a position.
pub(crate) fn covering_paint(layer: ShapeId, position: DVec2, map: &OpenMap) -> Option<&Layer> {
    /// Of 255, the most that may show through.
    const MAX_UNCOVERED: u8 = 50;
    let (layers, tiles) = (&map.contents_without_preview().layers, map.committed());
    let (patch, sample) = tiles.grid.step.locate(tiles.ground().nearest_sample(position));
    let order = layers.get(layer).map_or(0.0, |own| own.order);
    tiles.get(patch.tile())?.entries().find_map(|(key, entry)| {
        let higher =
            layers.get(key.layer).filter(|other| other.order > order && other.blend().opacity == 1.0)?;
        let mut weights = entry.land.ground.splats[patch.index_in_tile()].weights_at(sample);
        weights
            .all(|(material, weight)| material != MaterialKey::BELOW || weight <= MAX_UNCOVERED)
            .then_some(higher)
    })
}

fn peeked(map: &OpenMap) -> Option<&Layer> {
    map.contents_without_preview().layers.get(map.peeked_layer?)
}

/// The edit that is previewed, and never applied, during a peek.
pub(super) fn peek(map: &OpenMap) -> Option<Edit> {
    peeked(map)
        .map(|layer| Edit::SetLayer(SetLayer { visible: Some(layer.hidden), ..SetLayer::of(layer.id) }))
}

/// Says that a peek is on, and marks the props of a highlighted layer.
pub(super) fn draw(cx: &ToolContext, overlay: &mut Overlay) {
    if let Some(layer) = peeked(&cx.map) {
        let text = format!(
            "Peeking {} {}. Nothing is changed",
            if layer.hidden { "with" } else { "without" },
            layer.name
        );
        overlay.icon(OverlayIcon::Caption(text), Some(Vec2::new(cx.view.size.x / 2.0, 24.0)));
    }
    if let Some(layer) = chosen(&cx.map).filter(|_| cx.highlights_layer) {
        let own = Vec::from_iter(cx.view.props.all().filter(|(prop, _)| prop.layer == layer.id));
        for (_, instance) in own.iter().step_by(own.len().div_ceil(MAX_DOTS).max(1)) {
            overlay.icon(OverlayIcon::Dot, cx.projector().to_screen(instance.centre));
        }
    }
}
