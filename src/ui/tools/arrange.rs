//! The Arrange tool's panel.

use std::collections::BTreeMap;

use egui::Ui;

use super::sections::{props, snap, symmetry};
use crate::check::pluralise;
use crate::editor::tools::arrange::{self, copies};
use crate::editor::{Command, ToolContext, landforms};
use crate::lava::ShapeLabel;
use crate::ui::commands::Commands;
use crate::ui::widgets::properties::PropertyList;
use crate::ui::widgets::rename_field::{RenameField, TextField};
use crate::ui::widgets::{self, choice_menu, number};
use crate::world::{Models, PlacedProp, PropDetails, Properties};

const MAX_NAMES: usize = 4;

pub(super) fn show(ui: &mut Ui, cx: &mut ToolContext, fields: &mut RenameField, commands: &mut Commands) {
    snap::show(ui, &mut cx.snap);
    selected(ui, cx, fields, commands);
    let hidden = arrange::hidden(cx).count();
    if hidden > 0 {
        commands.row(
            ui,
            &[(
                Command::ShowProps,
                &format!("Show {}", pluralise(hidden, "Hidden Prop")),
                "Show the props in view that were hidden",
            )],
        );
    }
    symmetry::show(ui, cx, commands);
}

/// Shows the first prop's values. A new position moves all the props by the same offset; other values are copied.
fn selected(ui: &mut Ui, cx: &mut ToolContext, fields: &mut RenameField, commands: &mut Commands) {
    widgets::section(ui, "Selected");
    let selected = arrange::selected(cx);
    let models = cx.map.contents().models.clone();
    let Some(first) = selected.first() else {
        ui.weak("Click a prop, or drag a box around several.");
        return;
    };
    for line in summary(&selected, &models) {
        ui.add(egui::Label::new(line).truncate());
    }
    if selected.len() > 1 {
        ui.weak("Showing the first prop. Edits apply to all, and a new position moves them together.");
    }
    let edit = |new: &PlacedProp| {
        copies::edit(&copies::families(&selected, cx), cx, |prop| PlacedProp {
            at: prop.at + (new.at - first.at),
            turn: copies::own_unless_changed(&prop.turn, &first.turn, &new.turn),
            ..copies::with_changes(&prop, first, new)
        })
    };
    let shown = arrange::selected_instances(cx)
        .map(|(prop, _)| prop)
        .find(|prop| prop.id == first.id)
        .unwrap_or(first);
    let details = shown.details();
    let subject = &first.id.to_string();
    let (max_chars, width) = (ShapeLabel::MAX_NAME_CHARS, ui.available_width());
    let tip = "A name for the game to find it by";
    let name = TextField {
        subject,
        label: "Name",
        text: &details.name,
        hint: &models.name_of(first.model),
        tip,
        max_chars,
        width,
    };
    fields.text(ui, name, |name| {
        edit(&first.clone().with_details(PropDetails { name: name.trim().into(), ..details.clone() }))
    });
    let model = Some(first.model).filter(|&model| selected.iter().all(|prop| prop.model == model));
    let model = choice_menu::model(ui, model, &models);
    let layer = Some(first.layer).filter(|&layer| selected.iter().all(|prop| prop.layer == layer));
    let layer = choice_menu::layer(ui, layer, &cx.map.contents().layers);
    let swapped = (model.is_some() || layer.is_some())
        .then(|| {
            copies::edit(&copies::families(&selected, cx), cx, |prop| PlacedProp {
                model: model.unwrap_or(prop.model),
                layer: layer.unwrap_or(prop.layer),
                ..prop
            })
        })
        .flatten();
    let mut new = shown.clone();
    number::position(ui, "Position", ["East", "North"], &mut new.at);
    props::pose(ui, &mut new, &models);
    let with_properties =
        |properties| shown.clone().with_details(PropDetails { properties, ..details.clone() });
    let list = PropertyList {
        subject,
        own: &details.properties,
        defaults: &Properties::default(),
        edit: &|properties| edit(&with_properties(properties)),
    };
    let new = list.show(ui, fields).map_or(new, with_properties);
    if new != *shown {
        cx.map.preview(edit(&new));
    }
    cx.map.apply_if_some(swapped);
    if let Some(id) = first.owner.filter(|&id| cx.map.contents().woods.get(id).is_some())
        && widgets::button_row(
            ui,
            &[((), "Select Its Wood", "Show the settings of the wood that it grows in")],
        )
        .is_some()
    {
        landforms::select(id, cx);
    }
    ui.add_space(2.0);
    commands.row(
        ui,
        &[(Command::FitGround, "Level the Ground", "Flatten the terrain under each prop, or dig in a cave")],
    );
    commands.row(
        ui,
        &[
            (Command::Duplicate, "Duplicate", "Put copies beside them"),
            (
                Command::HideProps,
                "Hide",
                "Take them out of the map, its exports and the game, until they are shown again",
            ),
            (Command::Delete, "Delete", "Delete the selected props"),
        ],
    );
}

/// A line for each model, or one line in all if there are many.
fn summary(props: &[PlacedProp], models: &Models) -> Vec<String> {
    let mut counts: BTreeMap<_, usize> = BTreeMap::new();
    for prop in props {
        *counts.entry(prop.model).or_default() += 1;
    }
    match counts.len() {
        ..=MAX_NAMES => {
            counts.iter().map(|(&model, count)| format!("{count} × {}", models.name_of(model))).collect()
        }
        kinds => vec![format!("{} props of {kinds} models", props.len())],
    }
}
