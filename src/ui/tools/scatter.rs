//! The Scatter tool's panel.

use egui::Ui;

use super::sections::model_palette::ModelPalette;
use super::sections::{brush_shape, mask, outline, props, symmetry};
use super::wood;
use crate::editor::tools::scatter::ScatterTool;
use crate::editor::{ToolContext, landforms};
use crate::ui::commands::Commands;
use crate::ui::widgets;
use crate::ui::widgets::number::NumberField;
use crate::ui::widgets::rename_field::RenameField;

const MODES: [(bool, &str, &str); 2] = [
    (false, "Add", "Add props, avoiding lava, holes, roads, rivers and other props"),
    (true, "Erase", "Remove props  ( Ctrl )"),
];
const ALIGNMENTS: [(Option<bool>, &str, &str); 3] = [
    (None, "Default", "Trees stand upright, and rocks lean"),
    (Some(false), "Upright", "Straight up, whatever the slope"),
    (Some(true), "Aligned", "Aligned to the terrain's normal"),
];

pub(crate) fn show(
    ui: &mut Ui,
    tool: &mut ScatterTool,
    cx: &mut ToolContext,
    palette: &mut ModelPalette,
    rename: &mut RenameField,
    commands: &mut Commands,
) {
    widgets::segmented_control(ui, &mut tool.options.apply_mode, &brush_shape::APPLY_MODES[..2]);
    widgets::segmented_control(ui, &mut tool.erases, &MODES);
    if !tool.is_over_outline() {
        brush_shape::radius(ui, &mut tool.radius);
    }
    if let Some(selected) = landforms::selected_wood(cx).cloned() {
        wood::show(ui, &selected, cx, palette, rename, commands);
        return;
    }
    if tool.is_over_outline() {
        outline::seed(ui, cx, commands);
    }
    wood::spacing(ui, &mut tool.spacing);
    wood::mix(ui, &mut tool.mix, &cx.map.contents().models, palette);
    props::import_button(ui, commands);
    widgets::section(ui, "Variation");

    wood::size(ui, &mut tool.scale);
    NumberField::integer("Random rotation", "°", 0.0..=360.0, "The range of the random rotation")
        .slider(ui, &mut tool.turn);
    widgets::segmented_control(ui, &mut tool.leans, &ALIGNMENTS);
    let tip = "A wood can be thinned and reshaped later, and makes way for roads and houses. Otherwise the props are loose";
    ui.checkbox(&mut tool.makes_woods, "Keep as a wood").on_hover_text(tip);
    if tool.makes_woods {
        wood::soft_edge(ui, &mut tool.soft_edge);
    }
    ui.checkbox(&mut tool.erases_every_model, "Erase every model")
        .on_hover_text("When off, only the models in the mix are erased");
    mask::section(ui, &mut tool.options, &mut tool.shows_mask, mask::GENTLE, &cx.map.contents().materials);
    symmetry::show(ui, cx, commands);
    if tool.is_over_outline() {
        outline::prompt(ui, cx, commands);
    }
}
