//! The controls that the prop tools share.

use egui::Ui;

use crate::assets::props::PlacementInfo;
use crate::editor::{Command, Snap};
use crate::ui::commands::Commands;
use crate::ui::widgets;
use crate::ui::widgets::number::NumberField;
use crate::world::{Models, PlacedProp, PropAlignment};

pub(crate) fn import_button(ui: &mut Ui, commands: &mut Commands) {
    let tip = "A glTF model, .glb or .gltf. You can also drop it on the window";
    commands.row(ui, &[(Command::ImportModel, "Import Model…", tip)]);
}

pub(crate) fn pose(ui: &mut Ui, prop: &mut PlacedProp, models: &Models) {
    let [min, max] = PlacementInfo::of(prop.model, models).footprint;
    let spanning = match (prop.stance, PlacementInfo::of(prop.model, models).alignment) {
        (alignment @ PropAlignment::Spanning(_), _) | (_, alignment @ PropAlignment::Spanning(_)) => {
            alignment
        }
        _ => PropAlignment::Spanning(
            (0.9 * (max.y - min.y)).clamp(*PropAlignment::SPAN.start(), *PropAlignment::SPAN.end()),
        ),
    };
    let alignments = [
        (PropAlignment::Upright, "Upright", "Straight up, whatever the slope"),
        (PropAlignment::Leaning, "Aligned", "Aligned to the terrain's normal"),
        (spanning, "Span", "Resting on the ground at its two ends, as a bridge does"),
    ];
    widgets::segmented_control(ui, &mut prop.stance, &alignments);
    NumberField::heading("Rotation", "Anticlockwise. At 0° it faces south").slider(ui, &mut prop.turn);
    NumberField::factor("Scale", 0.01..=100.0, "Relative to the model's size").slider(ui, &mut prop.scale);
    NumberField::integer("Offset", " m", PlacedProp::OFFSET, "Height above the ground, which it follows")
        .decimals(2)
        .speed(0.02)
        .row(ui, &mut prop.offset);
}

pub(crate) fn snap(ui: &mut Ui, snap: &mut Snap) {
    ui.horizontal(|ui| {
        ui.checkbox(&mut snap.is_on, "Snap")
            .on_hover_text("Snap positions to a grid, and rotations to increments");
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
