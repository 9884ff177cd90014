//! The Scatter tool's panel.

use egui::Ui;

use super::sections::model_palette::ModelPalette;
use super::sections::{brush_shape, mask, outline, props, symmetry};
use crate::edit::Scatter;
use crate::editor::ToolContext;
use crate::editor::tools::scatter::ScatterTool;
use crate::ui::commands::Commands;
use crate::ui::widgets;
use crate::ui::widgets::number::NumberField;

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
    commands: &mut Commands,
) {
    widgets::segmented_control(ui, &mut tool.options.apply_mode, &brush_shape::APPLY_MODES[..2]);
    widgets::segmented_control(ui, &mut tool.erases, &MODES);
    if tool.is_over_outline() {
        outline::seed(ui, cx, commands);
    } else {
        brush_shape::radius(ui, &mut tool.radius);
    }
    NumberField::length("Spacing", Scatter::SPACING, "The minimum distance between props of the mix")
        .slider(ui, &mut tool.spacing);
    mix(ui, tool, cx, palette);
    props::import_button(ui, commands);
    widgets::section(ui, "Variation");

    widgets::labelled(ui, "Size", |ui| {
        NumberField::factor("Largest", 0.01..=100.0, "The maximum scale, relative to the model's size")
            .field(ui, &mut tool.scale.1);
        NumberField::factor("Smallest", 0.01..=100.0, "The minimum scale, relative to the model's size")
            .field(ui, &mut tool.scale.0);
    });
    NumberField::integer("Random rotation", "°", 0.0..=360.0, "The range of the random rotation")
        .slider(ui, &mut tool.turn);
    widgets::segmented_control(ui, &mut tool.leans, &ALIGNMENTS);
    ui.checkbox(&mut tool.erases_every_model, "Erase every model")
        .on_hover_text("When off, only the models in the mix are erased");
    mask::section(ui, &mut tool.options, &mut tool.shows_mask, mask::GENTLE, &cx.map.contents().materials);
    symmetry::show(ui, cx, commands);
    if tool.is_over_outline() {
        outline::prompt(ui, cx, commands);
    }
}

fn mix(ui: &mut Ui, tool: &mut ScatterTool, cx: &ToolContext, palette: &mut ModelPalette) {
    widgets::section(ui, "Mix");
    let models = cx.map.contents().models.clone();
    let is_in_mix = |model| tool.mix.iter().any(|entry| entry.0 == model);
    if let Some(model) = palette.show(ui, &models, "Click to add it to the mix, or to take it out", is_in_mix)
    {
        tool.toggle_in_mix(model);
    }
    let mix = &mut tool.mix;
    let total: f32 = mix.iter().map(|entry| entry.1).sum();
    for (model, weight) in mix.iter_mut().filter(|entry| entry.1 < total) {
        let name = format!("{:.0}% {}", 100.0 * *weight / total, models.name_of(*model));
        NumberField::factor(&name, 0.05..=20.0, "Its weight in the mix").decimals(1).row(ui, weight);
    }
}
