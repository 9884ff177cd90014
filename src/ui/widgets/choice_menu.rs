//! Drop-down lists of the map's layers and of its models.

use egui::{ComboBox, Ui};

use super::{elide, labelled};
use crate::assets::props;
use crate::lava::ShapeId;
use crate::ui::theme::ROW;
use crate::world::{BASE_LAYER, Layers, ModelKey, Models};

const WIDTH: f32 = 118.0;

/// Returns whether the value changed.
fn row<T: PartialEq + Copy>(
    ui: &mut Ui,
    [label, tip]: [&str; 2],
    value: &mut T,
    choices: &[(T, String)],
) -> bool {
    let before = *value;
    let name = format!("{label} menu");
    let chosen = choices.iter().find(|choice| choice.0 == before).map_or("", |choice| &choice.1);
    labelled(ui, label, |ui| {
        let menu = ComboBox::from_id_salt(&name).width(WIDTH).height(360.0).truncate().selected_text(chosen);
        let shown = ui.allocate_ui(egui::vec2(WIDTH, ROW), |ui| {
            menu.show_ui(ui, |ui| {
                for (choice, text) in choices {
                    elide::menu_item(ui, text, |ui, text| ui.selectable_value(value, *choice, text));
                }
            })
        });
        shown.inner.response.accessible_name(&name).on_hover_text(tip);
    });
    before != *value
}

/// Returns the layer that was chosen. It shows nothing on a map that has only the base.
pub(crate) fn layer(ui: &mut Ui, mut layer: Option<ShapeId>, layers: &Layers) -> Option<ShapeId> {
    let mixed = layer.is_none().then(|| (None, "Several".to_owned()));
    let ids = layers.above_base().rev().map(|layer| layer.id).chain([BASE_LAYER]);
    let choices =
        Vec::from_iter(mixed.into_iter().chain(ids.map(|id| (Some(id), layers.name_of(id).to_owned()))));
    (choices.len() > 1 && row(ui, ["Layer", "Move it to another layer"], &mut layer, &choices))
        .then_some(layer)
        .flatten()
}

/// Returns the model that was chosen. With `None`, the props have several.
pub(crate) fn model(ui: &mut Ui, mut model: Option<ModelKey>, models: &Models) -> Option<ModelKey> {
    let mixed = model.is_none().then(|| (None, "Several".to_owned()));
    let choices = Vec::from_iter(
        mixed.into_iter().chain(props::keys(models).map(|key| (Some(key), models.name_of(key)))),
    );
    row(ui, ["Model", "Give the selected props another model"], &mut model, &choices)
        .then_some(model)
        .flatten()
}
