//! The settings of the selected shapes.

use egui::Ui;

use super::lava;
use super::sections::shape_list;
use crate::edit::{Edit, LabelLava};
use crate::editor::{Command, Editor};
use crate::lava::{Kind, Shape};
use crate::ui::commands::Buttons;
use crate::ui::widgets;
use crate::ui::widgets::number::NumberField;
use crate::ui::widgets::rename_field::RenameField;

pub(crate) fn show(ui: &mut Ui, editor: &mut Editor, renamer: &mut RenameField, commands: &mut Vec<Command>) {
    let rows = editor.selected_rows();
    let Some(first) = rows.first() else { return };
    let (shape, label, count) =
        (first[0].shape.clone(), first[0].label.clone(), rows.iter().map(Vec::len).sum::<usize>());
    let (is_one_thing, usual_name) = (rows.len() == 1, shape_list::name_of(first));
    widgets::section(ui, &if count == 1 { "Selected".into() } else { format!("{count} shapes selected") });
    if editor.editable_with_twins().is_empty() {
        ui.weak("Locked. Press its padlock in the list to change it.");
        return;
    }
    if is_one_thing {
        let ids = editor.editable_with_twins();
        let rename =
            |name| Edit::LabelLava(LabelLava { ids: ids.clone(), name: Some(name), ..Default::default() });
        renamer.field(ui, &ids[0].to_string(), [&label.name, &usual_name], rename);
    }
    if count == 1 {
        outline(ui, &shape, editor);
    }
    extent(ui, &shape, editor);
    let actions = [
        (Command::Reroll, "Reroll", "Draw a new outline, for shapes that are in no group"),
        (Command::Duplicate, "Duplicate", "Make a copy beside it"),
        (Command::Delete, "Delete", "Remove the selected keys, or else the shapes"),
    ];
    Buttons { editor, commands }.row(ui, &actions);
}

fn outline(ui: &mut Ui, shape: &Shape, editor: &mut Editor) {
    let (mut kind, mut radius, mut roughness, mut points) =
        (shape.kind, shape.mean_radius() as f32, shape.roughness(), shape.radii.len());
    if widgets::choice(ui, &mut kind, &lava::KINDS) {
        editor.reshape(|shape| (shape.kind, shape.reach) = (kind, None));
    }
    if NumberField::length("Radius", 0.5..=5000.0, "The mean distance of its control points")
        .slider(ui, &mut radius)
    {
        editor.reshape(|shape| shape.set_mean_radius(radius.into()));
    }
    if lava::roughness(ui, &mut roughness) {
        editor.set_roughness(roughness);
    }
    if lava::point_count(ui, &mut points) {
        editor.set_point_count(points);
    }
}

/// Its level and reach.
fn extent(ui: &mut Ui, shape: &Shape, editor: &mut Editor) {
    if shape.kind != Kind::Clearing || shape.level.is_some() {
        let ground = editor.map.committed().ground().height(shape.centre).unwrap_or(0.0) as f32;
        let mut level = shape.level.map(|level| level as f32);
        if NumberField::height("Level", lava::LIES[1].2).optional(
            ui,
            "Lies level",
            &mut level,
            ground + editor.lava.depth,
        ) {
            let kind = shape.kind;
            editor.reshape(|shape| {
                if shape.kind == kind {
                    shape.set_level(level.map(f64::from))
                }
            });
        }
    }
    let mut reach = shape.reach.map(|reach| reach as f32);
    if shape.kind == Kind::Arena && lava::reach(ui, &mut reach, (1.3 * shape.size as f32).round()) {
        editor.reshape(|shape| shape.reach = reach.filter(|_| shape.kind == Kind::Arena).map(f64::from));
    }
}
