//! The grid and the angle that things snap to.

use egui::Ui;

use crate::editor::Snap;
use crate::ui::widgets;
use crate::ui::widgets::number::NumberField;

pub(crate) fn show(ui: &mut Ui, snap: &mut Snap) {
    ui.horizontal(|ui| {
        ui.checkbox(&mut snap.is_on, "Snap")
            .on_hover_text("Show a grid, and snap positions to it, and rotations to increments");
        widgets::from_right(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            NumberField::integer("Snap angle", "°", 1.0..=180.0, "The rotation increment")
                .field(ui, &mut snap.degrees);
            NumberField::length("Snap grid", 0.05..=64.0, "The spacing of the grid")
                .decimals(2)
                .field(ui, &mut snap.metres);
        });
    });
}
