//! The controls that the prop tools share.

use egui::Ui;

use crate::assets::props::PlacementInfo;
use crate::editor::Command;
use crate::ui::commands::Commands;
use crate::ui::widgets;
use crate::ui::widgets::number::NumberField;
use crate::world::{Models, PlacedProp, PropAlignment, PropDetails};

pub(crate) fn import_button(ui: &mut Ui, commands: &mut Commands) {
    let tip = "A glTF model, .glb or .gltf. You can also drop it on the window";
    commands.row(ui, &[(Command::ImportModel, "Import Model…", tip)]);
}

pub(crate) fn pose(ui: &mut Ui, prop: &mut PlacedProp, models: &Models) {
    size(ui, prop);
    let [min, max] = PlacementInfo::of(prop.variant(), models).footprint;
    let spanning = match (prop.stance, PlacementInfo::of(prop.variant(), models).alignment) {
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

/// The width, depth and height of a blockout prop. Any other has none.
fn size(ui: &mut Ui, prop: &mut PlacedProp) {
    let Some(mut size) = prop.details().size else { return };
    let field = |name, tip| NumberField::length(name, PlacedProp::SIZE, tip).decimals(2);
    let is_changed = field("Width", "From side to side").row(ui, &mut size.x)
        | field("Depth", "From front to back").row(ui, &mut size.y)
        | field("Height", "From its foot to its top").row(ui, &mut size.z);
    if is_changed {
        *prop = prop.clone().with_details(PropDetails { size: Some(size), ..prop.details().clone() });
    }
}
