//! The scatter brush's settings.

use egui::Ui;

use super::sections::model_palette::ModelPalette;
use super::{brush, landform, place};
use crate::edit::Scatter;
use crate::editor::{Command, Editor, ToolId};
use crate::ui::widgets;
use crate::ui::widgets::number::NumberField;

const WAYS: [(bool, &str, &str); 2] = [
    (false, "Add", "It keeps off lava, holes, roads, rivers and other props"),
    (true, "Erase", "Take props away  ( Ctrl )"),
];
const STANCES: [(Option<bool>, &str, &str); 3] = [
    (None, "Natural", "Trees stand upright, and rocks lean"),
    (Some(false), "Upright", "Straight up, whatever the slope"),
    (Some(true), "Lean", "Square to the slope"),
];

pub(crate) fn show(
    ui: &mut Ui,
    editor: &mut Editor,
    palette: &mut ModelPalette,
    commands: &mut Vec<Command>,
) {
    ui.add_space(2.0);
    widgets::choice(ui, &mut editor.brush.of_mut(ToolId::Scatter).spread, &brush::SPREADS[..2]);
    widgets::choice(ui, &mut editor.props.scatter.erases, &WAYS);
    if editor.draws_outline() {
        landform::seed(ui, editor, commands);
    } else {
        brush::radius(ui, &mut editor.brush.radius);
    }
    NumberField::length("Spacing", Scatter::SPACING, "The least distance between two of the mix")
        .slider(ui, &mut editor.props.scatter.spacing);
    mix(ui, editor, palette);
    place::import_button(ui, editor, commands);
    widgets::section(ui, "Variety");
    let settings = &mut editor.props.scatter;
    widgets::labelled(ui, "Size", |ui| {
        NumberField::factor("Largest", 0.01..=100.0, "The largest, of its natural size")
            .field(ui, &mut settings.scale.1);
        NumberField::factor("Smallest", 0.01..=100.0, "The smallest, of its natural size")
            .field(ui, &mut settings.scale.0);
    });
    NumberField::whole("Random turn", "°", 0.0..=360.0, "The angle over which their turns vary")
        .slider(ui, &mut settings.turn);
    widgets::choice(ui, &mut settings.leans, &STANCES);
    ui.checkbox(&mut settings.erases_every_model, "Erase every model")
        .on_hover_text("Otherwise only those of the mix, so that a village outlasts its wood");
    brush::mask(ui, editor);
    if editor.draws_outline() {
        landform::outline(ui, editor, commands);
    }
}

fn mix(ui: &mut Ui, editor: &mut Editor, palette: &mut ModelPalette) {
    widgets::section(ui, "Mix");
    let (models, settings) = (editor.map.contents().models.clone(), &mut editor.props);
    let is_in_mix = |model| settings.scatter.mix.iter().any(|entry| entry.0 == model);
    if let Some(model) = palette.show(ui, &models, "Click to add it to the mix, or to take it out", is_in_mix)
    {
        settings.toggle_in_mix(model);
    }
    let mix = &mut settings.scatter.mix;
    let total: f32 = mix.iter().map(|entry| entry.1).sum();
    for (model, weight) in mix.iter_mut().filter(|entry| entry.1 < total) {
        let name = format!("{:.0}% {:.20}", 100.0 * *weight / total, models.name_of(*model));
        NumberField::factor(&name, 0.05..=20.0, "Its weight in the mix").decimals(1).row(ui, weight);
    }
}
