//! A drop-down list of the map's materials.

use egui::{ComboBox, Ui};

use crate::ui::theme::ROW;
use crate::ui::widgets::{self, elide};
use crate::world::{MaterialKey, Materials};

const WIDTH: f32 = 118.0;

/// Returns whether it changed.
pub(crate) fn show(ui: &mut Ui, name: &str, key: &mut MaterialKey, materials: &Materials) -> bool {
    let before = *key;
    let menu = ComboBox::from_id_salt(name)
        .width(WIDTH)
        .height(360.0)
        .truncate()
        .selected_text(materials.name_of(*key));
    let shown = ui.allocate_ui(egui::vec2(WIDTH, ROW), |ui| {
        menu.show_ui(ui, |ui| {
            for material in materials.list() {
                elide::menu_item(ui, &material.name, |ui, text| ui.selectable_value(key, material.key, text));
            }
        })
    });
    shown.inner.response.accessible_name(name).on_hover_text(format!("{name}: {}", materials.name_of(*key)));
    before != *key
}

pub(crate) fn row(ui: &mut Ui, name: &str, key: &mut MaterialKey, materials: &Materials) -> bool {
    widgets::labelled(ui, name, |ui| show(ui, &format!("{name} menu"), key, materials))
}

/// A checkbox with a name and a tooltip, followed by the drop-down list while it is ticked.
pub(crate) fn optional(
    ui: &mut Ui,
    [name, tip]: [&str; 2],
    key: &mut Option<MaterialKey>,
    materials: &Materials,
) {
    ui.horizontal(|ui| {
        widgets::optional(ui, name, tip, key, MaterialKey::ROCK);
        if let Some(key) = key {
            widgets::from_right(ui, |ui| show(ui, &format!("{name} menu"), key, materials));
        }
    });
}
