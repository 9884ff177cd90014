//! The map's symmetry, which brushes, shapes, markers and props follow.

use egui::{Button, Ui};
use lucide_icons::Icon;

use crate::edit::Edit;
use crate::editor::{Command, ToolContext};
use crate::lava::{FOLD_COUNTS, Symmetry};
use crate::ui::commands::Commands;
use crate::ui::theme::ROW;
use crate::ui::widgets::number::NumberField;
use crate::ui::{keys, widgets};
use crate::world::SavedSymmetry;

pub(crate) fn show(ui: &mut Ui, cx: &mut ToolContext, commands: &mut Commands) {
    widgets::section(ui, "Symmetry");
    let mut saved = cx.saved_symmetry();
    let was_radial = matches!(saved.layout, Symmetry::Fold { .. });
    let mut kind = saved.on.then_some(was_radial);
    let off = keys::tip(ui.ctx(), "No symmetry", &[Command::Symmetry]);
    let kinds = [
        (None, "Off", &*off),
        (Some(false), "Mirror", "Mirrored across a line. It is saved with the map"),
        (Some(true), "Radial", "Repeated around a centre. It is saved with the map"),
    ];
    if widgets::segmented_control(ui, &mut kind, &kinds) {
        let centre = saved.layout.centre();
        let layout = match kind {
            Some(true) if !was_radial => Symmetry::Fold { centre, count: 4 },
            Some(false) if was_radial => Symmetry::Mirror { centre, degrees: 0.0 },
            _ => saved.layout,
        };
        saved = SavedSymmetry { layout, on: kind.is_some() };
    }
    if saved.on {
        layout(ui, &mut saved.layout, commands);
    }
    if saved != cx.saved_symmetry() {
        cx.map.preview(Some(Edit::Symmetry(saved)));
    }
    if commands.state(Command::MakeCopies).is_enabled {
        commands.row(
            ui,
            &[(
                Command::MakeCopies,
                "Add Missing Copies",
                "Add the symmetry copies that the selection lacks, or that the spawn points lack",
            )],
        );
    }
}

fn layout(ui: &mut Ui, symmetry: &mut Symmetry, commands: &mut Commands) {
    match symmetry {
        Symmetry::Mirror { degrees, .. } => {
            let mut shown = *degrees as f32;
            if NumberField::integer("Mirror line", "°", 0.0..=180.0, "Clockwise from north")
                .slider(ui, &mut shown)
            {
                *degrees = shown.into();
            }
        }
        Symmetry::Fold { count: folds, .. } => {
            widgets::side_by_side(ui, &Vec::from_iter(FOLD_COUNTS), |ui, &count, width| {
                let name = format!("{count}-fold");
                let button =
                    ui.add_sized([width, ROW], Button::new(count.to_string()).selected(*folds == count));
                if button.accessible_name(&name).on_hover_text(name).clicked() {
                    *folds = count;
                }
            })
        }
    }
    let mut centre = symmetry.centre();
    widgets::labelled(ui, "Centre", |ui| {
        commands.icons(ui, &[(Command::PlaceCentre, Icon::Crosshair)]);
        for (name, metres) in [("Centre north", &mut centre.y), ("Centre east", &mut centre.x)] {
            NumberField::coordinate(name).precise_field(ui, metres);
        }
    });
    *symmetry = symmetry.with_centre(centre);
}
