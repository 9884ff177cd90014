//! A drop-down list of the map's looks.

use egui::{ComboBox, Ui};

use crate::lava::{NamedLooks, ShapeId};
use crate::ui::theme::ROW;
use crate::ui::widgets::{self, elide};

const WIDTH: f32 = 138.0;
pub(crate) const OWN_LOOK: &str = "Map's look";

/// Returns whether it changed.
pub(crate) fn row(ui: &mut Ui, look: &mut Option<ShapeId>, looks: &NamedLooks) -> bool {
    let before = *look;
    let name = look.and_then(|id| looks.get(id)).map_or(OWN_LOOK, |named| &named.name);
    widgets::labelled(ui, "Look", |ui| {
        let menu = ComboBox::from_id_salt("look").width(WIDTH).height(400.0).truncate().selected_text(name);
        let shown = ui.allocate_ui(egui::vec2(WIDTH, ROW), |ui| {
            menu.show_ui(ui, |ui| {
                ui.selectable_value(look, None, OWN_LOOK);
                for named in looks.list() {
                    elide::menu_item(ui, &named.name, |ui, text| {
                        ui.selectable_value(look, Some(named.id), text)
                    });
                }
            })
        });
        shown
            .inner
            .response
            .accessible_name("Look menu")
            .on_hover_text(format!("{name}\nThe Look tool adds looks and edits them"));
    });
    before != *look
}
