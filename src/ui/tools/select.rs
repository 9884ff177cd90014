//! The settings of the selected shapes.

use egui::Ui;

use super::lava;
use super::sections::{shape_list, symmetry};
use crate::edit::{Edit, LabelLava};
use crate::editor::shapes::{self, reshape};
use crate::editor::tools::lava::DEFAULT_DEPTH;
use crate::editor::{Command, ToolContext};
use crate::lava::{Kind, Shape};
use crate::ui::commands::Commands;
use crate::ui::widgets::number::NumberField;
use crate::ui::widgets::rename_field::RenameField;
use crate::ui::widgets::{self, look_menu};

pub(crate) fn show(ui: &mut Ui, cx: &mut ToolContext, rename: &mut RenameField, commands: &mut Commands) {
    shape_list::show(ui, cx, commands);
    selected(ui, cx, rename, commands);
    symmetry::show(ui, cx, commands);
}

fn selected(ui: &mut Ui, cx: &mut ToolContext, rename_field: &mut RenameField, commands: &mut Commands) {
    let rows = shapes::selected_rows(cx);
    let Some(first) = rows.first() else { return };
    let shape = first[0].shape.clone();
    let label = first[0].label.clone();
    let count = rows.iter().map(Vec::len).sum::<usize>();
    let is_single_row = rows.len() == 1;
    let default_name = shape_list::name_of(first);
    widgets::section(ui, &if count == 1 { "Selected".into() } else { format!("{count} shapes selected") });
    if reshape::editable_with_copies(cx).is_empty() {
        ui.weak("Locked. Press its padlock in the list to change it.");
        return;
    }
    if is_single_row {
        let ids = reshape::editable_with_copies(cx);
        let rename =
            |name| Edit::LabelLava(LabelLava { ids: ids.clone(), name: Some(name), ..Default::default() });
        rename_field.field(ui, &ids[0].to_string(), [&label.name, &default_name], rename);
    }
    if count == 1 {
        outline(ui, &shape, cx);
    }
    extent(ui, &shape, cx);
    let looks = cx.map.contents().looks.clone();
    let mut look = shape.look;
    if !looks.list().is_empty() && look_menu::row(ui, &mut look, &looks) {
        cx.map.apply(Edit::UseLook {
            ids: reshape::editable_with_copies(cx),
            look: looks.name_of(look).into(),
        });
    }
    let actions = [
        (Command::Reroll, "Reroll", "Generate a new random outline, for ungrouped shapes"),
        (Command::Duplicate, "Duplicate", "Make a copy beside it"),
        (Command::Delete, "Delete", "Remove the selected keys, or else the shapes"),
    ];
    commands.row(ui, &actions);
}

fn outline(ui: &mut Ui, shape: &Shape, cx: &mut ToolContext) {
    let mut kind = shape.kind;
    let mut radius = shape.mean_radius() as f32;
    let mut roughness = shape.roughness();
    let mut points = shape.radii.len();
    if widgets::segmented_control(ui, &mut kind, &lava::KINDS) {
        reshape::preview(cx, |shape| {
            shape.kind = kind;
            shape.reach = None;
        });
    }
    if NumberField::length("Radius", 0.5..=5000.0, "The mean distance of its control points")
        .slider(ui, &mut radius)
    {
        reshape::preview(cx, |shape| shape.set_mean_radius(radius.into()));
    }
    if lava::roughness(ui, &mut roughness) {
        reshape::set_roughness(cx, roughness);
    }
    if lava::point_count(ui, &mut points) {
        reshape::set_point_count(cx, points);
    }
}

/// Shows the shape's pool level and its reach.
fn extent(ui: &mut Ui, shape: &Shape, cx: &mut ToolContext) {
    if shape.kind != Kind::Clearing || shape.level.is_some() {
        let ground = cx.map.committed().ground().height(shape.centre).unwrap_or(0.0) as f32;
        let mut level = shape.level.map(|level| level as f32);
        if NumberField::height("Level", lava::SURFACE_MODES[1].2).optional(
            ui,
            "Level pool",
            &mut level,
            ground + DEFAULT_DEPTH,
        ) {
            let kind = shape.kind;
            reshape::preview(cx, |shape| {
                if shape.kind == kind {
                    shape.set_level(level.map(f64::from))
                }
            });
        }
    }
    let mut reach = shape.reach.map(|reach| reach as f32);
    if shape.kind == Kind::Arena && lava::reach(ui, &mut reach, (1.3 * shape.size as f32).round()) {
        reshape::preview(cx, |shape| {
            shape.reach = if shape.kind == Kind::Arena { reach.map(f64::from) } else { None };
        });
    }
}
