//! The controls that the brushes and Scatter share.

use egui::Ui;

use crate::edit::BRUSH_RADIUS_RANGE;
use crate::editor::Command;
use crate::editor::tools::brush::ApplyMode;
use crate::ui::keys;
use crate::ui::widgets::number::NumberField;

pub(crate) const APPLY_MODES: [(ApplyMode, &str, &str); 3] = [
    (ApplyMode::Pointer, "Brush", "Where you drag"),
    (ApplyMode::Outline, "Outline", "Inside an outline that you click, with a preview"),
    (ApplyMode::WholeMap, "Whole map", "Everywhere at once"),
];

pub(crate) fn radius(ui: &mut Ui, metres: &mut f32) {
    let tip = keys::tip(ui.ctx(), "How far the brush reaches", &[Command::Smaller, Command::Larger]);
    NumberField::length("Radius", BRUSH_RADIUS_RANGE, &tip).slider(ui, metres);
}
