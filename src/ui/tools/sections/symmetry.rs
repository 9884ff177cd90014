//! The symmetry that brushes, shapes and spawn points follow.

use egui::{Button, Ui};
use lucide_icons::Icon;

use crate::editor::{Command, ToolContext};
use crate::lava::{FOLD_COUNTS, MAX_COORDINATE};
use crate::ui::commands::Commands;
use crate::ui::theme::ROW;
use crate::ui::widgets::number::NumberField;
use crate::ui::{keys, widgets};

pub(crate) fn show(ui: &mut Ui, cx: &mut ToolContext, commands: &mut Commands) {
    widgets::section(ui, "Symmetry");
    let symmetry = &mut cx.symmetry;
    let mut kind = symmetry.is_on.then_some(symmetry.folds.is_some());
    let off = keys::tip(ui.ctx(), "No symmetry", &[Command::Symmetry]);
    let kinds = [
        (None, "Off", &*off),
        (Some(false), "Mirror", "Mirrored across a line"),
        (Some(true), "Radial", "Repeated around a centre"),
    ];
    if widgets::segmented_control(ui, &mut kind, &kinds) {
        symmetry.is_on = kind.is_some();
        symmetry.folds =
            kind.map_or(symmetry.folds, |is_radial| is_radial.then_some(symmetry.folds.unwrap_or(4)));
    }
    match (symmetry.is_on, &mut symmetry.folds) {
        (false, _) => return,
        (true, None) => {
            NumberField::integer("Mirror line", "°", 0.0..=180.0, "Clockwise from north")
                .slider(ui, &mut symmetry.degrees);
        }
        (true, Some(folds)) => {
            widgets::side_by_side(ui, &Vec::from_iter(FOLD_COUNTS), |ui, &count, width| {
                let name = format!("{count}-fold");
                if ui
                    .add_sized([width, ROW], Button::new(count.to_string()).selected(*folds == count))
                    .accessible_name(&name)
                    .on_hover_text(name)
                    .clicked()
                {
                    *folds = count;
                }
            })
        }
    }
    ui.horizontal(|ui| {
        ui.label("Centre");
        widgets::from_right(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            commands.icons(ui, &[(Command::PlaceCentre, Icon::Crosshair)]);
            let centre = &mut cx.symmetry.centre;
            let limit = MAX_COORDINATE as f32;
            for (name, metres) in [("Centre north", &mut centre.y), ("Centre east", &mut centre.x)] {
                NumberField::integer(name, " m", -limit..=limit, name).precise_field(ui, metres);
            }
        });
    });
}
