//! The settings of the next prop to place, and the numbers of those selected.

use std::collections::BTreeMap;

use egui::Ui;

use super::sections::model_palette::ModelPalette;
use crate::assets::props::PlacementInfo;
use crate::edit::Edit;
use crate::editor::{Command, Editor};
use crate::lava::MAX_COORDINATE;
use crate::ui::commands::Buttons;
use crate::ui::widgets::number::NumberField;
use crate::ui::widgets::rename_field::RenameField;
use crate::ui::{keys, widgets};
use crate::world::{Models, PlacedProp, PropAlignment};

const MOST_NAMES: usize = 4;

pub(crate) fn place(
    ui: &mut Ui,
    editor: &mut Editor,
    palette: &mut ModelPalette,
    renamer: &mut RenameField,
    commands: &mut Vec<Command>,
) {
    let (models, chosen) = (editor.map.contents().models.clone(), editor.props.next.model);
    ui.add_space(2.0);
    if let Some(model) = palette.show(ui, &models, "Click the ground to place it", |model| model == chosen) {
        editor.props.choose(model, &models);
    }
    import_button(ui, editor, commands);
    if let Some(imported) = models.get(chosen) {
        widgets::labelled(ui, "", |ui| {
            if widgets::action(ui, lucide_icons::Icon::Trash2, "Remove this model and all its props") {
                editor.map.apply(Edit::RemoveModel(imported.name.clone()));
            }
            renamer.field(ui, chosen.as_str(), [&imported.name, ""], |name| Edit::RenameModel {
                model: imported.name.clone(),
                name,
            });
        });
        let (height, mut scale) = (imported.bounds[1].z - imported.bounds[0].z, imported.scale);
        let name = format!("Size, {:.1} m high", height * scale);
        if NumberField::factor(
            &name,
            0.01..=100.0,
            "The scale at which it is placed and scattered, saved with the map",
        )
        .row(ui, &mut scale)
        {
            editor.props.next.scale = scale;
            editor.map.preview(Some(Edit::ScaleModel { model: imported.name.clone(), scale }));
        }
    }
    widgets::section(ui, "Next prop");
    pose(ui, &mut editor.props.next, &models);
    ui.checkbox(&mut editor.props.varies, "Vary the turn and size").on_hover_text(keys::tip(
        ui.ctx(),
        "Each one differs a little, and can be rerolled",
        &[Command::Reroll],
    ));
    let (name, tip) = match PlacementInfo::of(chosen, &models).tunnel {
        Some(_) => (
            "Dig it into the ground",
            "Clear and level a forecourt, cut the hole, and heap ground over the tunnel",
        ),
        None => {
            ("Level the ground under it", "Make a flat pad with banks, and clear the trees and rocks from it")
        }
    };
    ui.checkbox(&mut editor.props.fits_ground, name).on_hover_text(tip);
    snap(ui, editor);
}

pub(super) fn import_button(ui: &mut Ui, editor: &Editor, commands: &mut Vec<Command>) {
    let tip = "A glTF model, .glb or .gltf. You can also drop it on the window";
    Buttons { editor, commands }.row(ui, &[(Command::ImportModel, "Import Model…", tip)]);
}

fn pose(ui: &mut Ui, prop: &mut PlacedProp, models: &Models) {
    let [least, most] = PlacementInfo::of(prop.model, models).footprint;
    let spanning = match (prop.stance, PlacementInfo::of(prop.model, models).stance) {
        (own @ PropAlignment::Spanning(_), _) | (_, own @ PropAlignment::Spanning(_)) => own,
        _ => PropAlignment::Spanning(
            (0.9 * (most.y - least.y)).clamp(*PropAlignment::SPAN.start(), *PropAlignment::SPAN.end()),
        ),
    };
    let stances = [
        (PropAlignment::Upright, "Upright", "Straight up, whatever the slope"),
        (PropAlignment::Leaning, "Lean", "Square to the slope under it"),
        (spanning, "Span", "Resting on the ground at its two ends, as a bridge does"),
    ];
    widgets::choice(ui, &mut prop.stance, &stances);
    NumberField::heading("Turn", "Anticlockwise. Unturned, it faces south").slider(ui, &mut prop.turn);
    NumberField::factor("Scale", 0.01..=100.0, "Of its natural size").slider(ui, &mut prop.scale);
    NumberField::whole("Offset", " m", PlacedProp::OFFSET, "Above the ground, which it follows")
        .decimals(2)
        .speed(0.02)
        .row(ui, &mut prop.offset);
}

fn snap(ui: &mut Ui, editor: &mut Editor) {
    let snap = &mut editor.props.snap;
    ui.horizontal(|ui| {
        ui.checkbox(&mut snap.is_on, "Snap").on_hover_text("Keep places to a grid, and turns to steps");
        widgets::from_right(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            NumberField::whole("Snap angle", "°", 1.0..=180.0, "The step of a turn")
                .field(ui, &mut snap.degrees);
            NumberField::length("Snap grid", 0.05..=64.0, "The spacing of the grid")
                .decimals(2)
                .field(ui, &mut snap.metres);
        });
    });
}

/// The numbers are the first prop's. A change moves all by as much, and gives all the other values.
pub(super) fn arrange(ui: &mut Ui, editor: &mut Editor, commands: &mut Vec<Command>) {
    snap(ui, editor);
    widgets::section(ui, "Selected");
    let (selected, models) = (editor.selected_props(), editor.map.contents().models.clone());
    let Some(&first) = selected.first() else {
        ui.weak("Click a prop, or drag a box round several.");
        return;
    };
    ui.label(summary(&selected, &models));
    if selected.len() > 1 {
        ui.weak(
            "These are the first one's numbers. A new value goes to each, and a new place moves them all.",
        );
    }
    let shown =
        editor.shown_selection().map(|(prop, _)| *prop).find(|prop| prop.id == first.id).unwrap_or(first);
    let mut new = shown;
    widgets::labelled(ui, "Place", |ui| {
        let coordinate = |name| {
            NumberField::whole(name, " m", -MAX_COORDINATE as f32..=MAX_COORDINATE as f32, name)
                .decimals(1)
                .speed(0.1)
        };
        coordinate("North").precise_field(ui, &mut new.at.y);
        coordinate("East").precise_field(ui, &mut new.at.x);
    });
    pose(ui, &mut new, &models);
    if new != shown {
        fn taken<T: PartialEq>(own: T, first: T, new: T) -> T {
            if new == first { own } else { new }
        }
        let change = |prop: PlacedProp| PlacedProp {
            at: prop.at + (new.at - first.at),
            turn: taken(prop.turn, first.turn, new.turn),
            scale: taken(prop.scale, first.scale, new.scale),
            offset: taken(prop.offset, first.offset, new.offset),
            stance: taken(prop.stance, first.stance, new.stance),
            ..prop
        };
        editor.map.preview(editor.props_changed(&selected, change));
    }
    ui.add_space(2.0);
    let mut buttons = Buttons { editor, commands };
    buttons
        .row(ui, &[(Command::FitGround, "Fit the Ground", "Level the ground under each, or dig a cave in")]);
    buttons.row(
        ui,
        &[
            (Command::Duplicate, "Duplicate", "Put copies beside them"),
            (Command::Delete, "Delete", "Take them off the map"),
        ],
    );
}

fn summary(props: &[PlacedProp], models: &Models) -> String {
    let mut counts: BTreeMap<_, usize> = BTreeMap::new();
    props.iter().for_each(|prop| *counts.entry(prop.model).or_default() += 1);
    match counts.len() {
        ..=MOST_NAMES => counts
            .iter()
            .map(|(&model, count)| format!("{count} × {}", models.name_of(model)))
            .collect::<Vec<_>>()
            .join(",  "),
        kinds => format!("{} props of {kinds} models", props.len()),
    }
}
