//! The Arrange tool's panel.

use std::collections::BTreeMap;

use egui::Ui;

use super::sections::props;
use crate::editor::tools::arrange;
use crate::editor::{Command, ToolContext};
use crate::math::area::MAX_COORDINATE;
use crate::ui::commands::Commands;
use crate::ui::widgets;
use crate::ui::widgets::number::NumberField;
use crate::world::{Models, PlacedProp};

const MAX_NAMES: usize = 4;

/// Shows the first prop's values. A new position moves all the props by the same offset; other values are copied.
pub(super) fn show(ui: &mut Ui, cx: &mut ToolContext, commands: &mut Commands) {
    props::snap(ui, &mut cx.snap);
    widgets::section(ui, "Selected");
    let selected = arrange::selected(cx);
    let models = cx.map.contents().models.clone();
    let Some(&first) = selected.first() else {
        ui.weak("Click a prop, or drag a box around several.");
        return;
    };
    for line in summary(&selected, &models) {
        ui.add(egui::Label::new(line).truncate());
    }
    if selected.len() > 1 {
        ui.weak("Showing the first prop. Edits apply to all, and a new position moves them together.");
    }
    let shown = arrange::selected_instances(cx)
        .map(|(prop, _)| *prop)
        .find(|prop| prop.id == first.id)
        .unwrap_or(first);
    let mut new = shown;
    widgets::labelled(ui, "Position", |ui| {
        let coordinate = |name| {
            NumberField::integer(name, " m", -MAX_COORDINATE as f32..=MAX_COORDINATE as f32, name)
                .decimals(1)
                .speed(0.1)
        };
        coordinate("North").precise_field(ui, &mut new.at.y);
        coordinate("East").precise_field(ui, &mut new.at.x);
    });
    props::pose(ui, &mut new, &models);
    if new != shown {
        fn override_if_edited<T: PartialEq>(current: T, first: T, new: T) -> T {
            if new == first { current } else { new }
        }
        let change = |prop: PlacedProp| PlacedProp {
            at: prop.at + (new.at - first.at),
            turn: override_if_edited(prop.turn, first.turn, new.turn),
            scale: override_if_edited(prop.scale, first.scale, new.scale),
            offset: override_if_edited(prop.offset, first.offset, new.offset),
            stance: override_if_edited(prop.stance, first.stance, new.stance),
            ..prop
        };
        cx.map.preview(arrange::edit(&selected, cx.map.contents_without_preview(), change));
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
