//! The settings of the selected wood, and the controls that a new scatter shares with it.

use std::sync::Arc;

use egui::Ui;

use super::sections::marker::LOCKED;
use super::sections::model_palette::ModelPalette;
use super::sections::{mask, outline};
use crate::assets::props;
use crate::edit::{Edit, SetScatter};
use crate::editor::{Command, ToolContext};
use crate::ui::commands::Commands;
use crate::ui::widgets::number::NumberField;
use crate::ui::widgets::rename_field::RenameField;
use crate::ui::widgets::{self, choice_menu};
use crate::world::{Contents, MaterialKey, ModelKey, Models, Wood};

pub(super) fn show(
    ui: &mut Ui,
    wood: &Wood,
    cx: &mut ToolContext,
    palette: &mut ModelPalette,
    rename: &mut RenameField,
    commands: &mut Commands,
) {
    let contents = cx.map.contents_without_preview().clone();
    widgets::section(ui, "Selected wood");
    if let Err(cause) = contents.layers.require_editable(wood.layer) {
        ui.weak(format!("It cannot be changed, as {cause}."));
    } else if wood.locked {
        ui.weak(LOCKED);
    } else {
        let unchanged = SetScatter::of(wood.id);
        rename.field(ui, &unchanged.scatter, [&wood.name, "Wood"], |name| {
            Edit::SetScatter(SetScatter { name: Some(name), ..unchanged.clone() })
        });
        let changes =
            widgets::of_object(ui, wood.id, |ui| settings(ui, wood.clone(), &contents, palette, commands));
        if changes != unchanged {
            cx.map.preview(Some(Edit::SetScatter(changes)));
        }
    }
    widgets::side_by_side(ui, &[false, true], |ui, &is_delete, width| {
        if is_delete {
            commands.text_button(
                ui,
                (Command::Delete, "Delete", "Remove it and its props, except those that were moved by hand"),
                width,
            );
        } else {
            commands.text_button(ui, (Command::Cancel, "New", "Deselect it, to scatter another"), width);
        }
    });
}

fn settings(
    ui: &mut Ui,
    mut wood: Wood,
    contents: &Contents,
    palette: &mut ModelPalette,
    commands: &mut Commands,
) -> SetScatter {
    let mut changes = SetScatter::of(wood.id);
    let density = NumberField::percent(
        "Density",
        0.0..=1.0,
        "The share of its props that stand. Thinning it moves none of them",
    );
    changes.density = density.slider(ui, &mut wood.density).then_some(wood.density);
    changes.soft_edge = soft_edge(ui, &mut wood.soft_edge).then_some(wood.soft_edge);
    changes.spacing = spacing(ui, &mut wood.spacing).then_some(wood.spacing);
    changes.scale = size(ui, &mut wood.scale).then_some(wood.scale);
    changes.seed = outline::seed_field(ui, wood.seed, commands);
    if !wood.outline.is_empty() && outline::smooth(ui, &mut wood.smooth) {
        changes.smooth = Some(wood.smooth);
    }
    changes.layer = choice_menu::layer(ui, Some(wood.layer), &contents.layers).map(|layer| layer.to_string());
    let (old_mix, old_filter) = (wood.mix.clone(), wood.filter);
    mix(ui, &mut wood.mix, &contents.models, palette);
    if wood.mix != old_mix {
        changes.mix = Some(
            wood.mix
                .iter()
                .map(|&(model, weight)| (props::unambiguous_name(model, &contents.models), weight))
                .collect(),
        );
    }
    widgets::section(ui, "Limits");
    mask::show(ui, &mut wood.filter, mask::GENTLE);
    changes.filter = (wood.filter != old_filter).then_some(wood.filter);
    let old = [wood.on, wood.not_on];
    mask::materials(ui, [&mut wood.on, &mut wood.not_on], &contents.materials);
    let name = |key: Option<MaterialKey>| {
        key.and_then(|key| contents.materials.get(key))
            .map(|material| material.name.clone())
            .unwrap_or_default()
    };
    changes.on = (wood.on != old[0]).then(|| name(wood.on));
    changes.not_on = (wood.not_on != old[1]).then(|| name(wood.not_on));
    changes
}

pub(super) fn spacing(ui: &mut Ui, metres: &mut f32) -> bool {
    NumberField::length("Spacing", Wood::SPACING, "The minimum distance between props of the mix")
        .slider(ui, metres)
}

pub(super) fn soft_edge(ui: &mut Ui, metres: &mut f32) -> bool {
    NumberField::length("Soft edge", Wood::SOFT_EDGE, "The width over which it thins out towards its edge")
        .decimals(0)
        .slider(ui, metres)
}

pub(super) fn size(ui: &mut Ui, (smallest, largest): &mut (f32, f32)) -> bool {
    widgets::labelled(ui, "Size", |ui| {
        NumberField::factor("Largest", 0.01..=100.0, "The maximum scale, relative to the model's size")
            .field(ui, largest)
            | NumberField::factor("Smallest", 0.01..=100.0, "The minimum scale, relative to the model's size")
                .field(ui, smallest)
    })
}

/// The last model of a mix stays in it.
pub(super) fn mix(
    ui: &mut Ui,
    mix: &mut Vec<(ModelKey, f32)>,
    models: &Arc<Models>,
    palette: &mut ModelPalette,
) {
    widgets::section(ui, "Mix");
    let is_in_mix = |model| mix.iter().any(|entry| entry.0 == model);
    match palette.show(ui, models, "Click to add it to the mix, or to take it out", is_in_mix) {
        Some(model) if !is_in_mix(model) => mix.push((model, 1.0)),
        Some(model) if mix.len() > 1 => mix.retain(|entry| entry.0 != model),
        _ => {}
    }
    let total: f32 = mix.iter().map(|entry| entry.1).sum();
    for (model, weight) in mix.iter_mut().filter(|entry| entry.1 < total) {
        let name = format!("{:.0}% {}", 100.0 * *weight / total, models.name_of(*model));
        NumberField::factor(&name, 0.05..=20.0, "Its weight in the mix").decimals(1).row(ui, weight);
    }
}
