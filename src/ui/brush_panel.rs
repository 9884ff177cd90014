//! A brush's settings.

use egui::Ui;
use lucide_icons::Icon;

use super::keys;
use super::number::Number;
use super::widgets;
use crate::edit::RADIUS;
use crate::editor::{Command, Editor, Limits, Tool};
use crate::world::{Band, FEATURE_SIZE, Patchy};

pub(super) fn show(ui: &mut Ui, editor: &mut Editor, commands: &mut Vec<Command>) {
    let (tool, is_picking) = (editor.tool, editor.is_on(Command::Pick));
    let (brush, ctx) = (&mut editor.brush, ui.ctx().clone());
    widgets::section(ui, "Brush");
    let tip = keys::tip(&ctx, "How far the brush reaches", &[Command::Smaller, Command::Larger]);
    Number::length("Radius", RADIUS, &tip).slider(ui, &mut brush.radius);
    let tip = keys::tip(&ctx, "How fast it works", &[Command::Weaker, Command::Stronger]);
    Number::share("Strength", 0.01..=1.0, &tip).slider(ui, brush.strength(tool));
    Number::share("Hardness", 0.0..=1.0, "The share of the radius that has the full strength")
        .slider(ui, &mut brush.hardness);
    match tool {
        Tool::Noise | Tool::Gullies => {
            Number::length("Feature size", FEATURE_SIZE, "The distance between the largest features")
                .slider(ui, &mut brush.feature_size);
        }
        Tool::Flatten => {
            ui.horizontal(|ui| {
                widgets::optional(
                    ui,
                    "Fixed height",
                    "Otherwise, the height where the stroke begins",
                    &mut brush.flatten_to,
                    0.0,
                );
                widgets::from_right(ui, |ui| {
                    pick_button(ui, "Pick a height from the ground", is_picking, commands);
                    brush
                        .flatten_to
                        .as_mut()
                        .map(|height| Number::height("Height", "The height to flatten to").field(ui, height));
                });
            });
        }
        Tool::Paint => {
            ui.horizontal(|ui| {
                ui.label("Pick from the ground");
                widgets::from_right(ui, |ui| {
                    pick_button(ui, "Pick a material from the ground", is_picking, commands)
                });
            });
        }
        _ => {}
    }
    limits(ui, brush.limits(tool));
}

fn pick_button(ui: &mut Ui, name: &str, is_picking: bool, commands: &mut Vec<Command>) {
    let tip = keys::tip(ui.ctx(), name, &[Command::Pick]);
    if widgets::icon_button(ui, Icon::Pipette, name, is_picking).on_hover_text(tip).clicked() {
        commands.push(Command::Pick);
    }
}

fn limits(ui: &mut Ui, limits: &mut Limits) {
    widgets::section(ui, "Limit to");
    let slope = |name| Number::whole(name, "°", 0.0..=90.0, "The limit fades over a few degrees");
    band(
        ui,
        "Slopes",
        &mut limits.slope,
        Band((35.0, 90.0)),
        [slope("Least slope"), slope("Greatest slope")],
    );
    let height = |name| Number::height(name, "The limit fades over a few metres of ground");
    band(
        ui,
        "Heights",
        &mut limits.height,
        Band((0.0, 100.0)),
        [height("Least height"), height("Greatest height")],
    );
    ui.horizontal(|ui| {
        widgets::optional(
            ui,
            "Blotches",
            "Act only in random blotches",
            &mut limits.patchy,
            Patchy((20.0, 0.5)),
        );
        if let Some(Patchy((size, cover))) = &mut limits.patchy {
            widgets::from_right(ui, |ui| {
                ui.spacing_mut().item_spacing.x = 3.0;
                Number::share("Blotch cover", 0.0..=1.0, "The share of the ground that they cover")
                    .field(ui, cover);
                Number::length("Blotch size", FEATURE_SIZE, "Their size").field(ui, size);
            });
        }
    });
}

fn band(ui: &mut Ui, name: &str, band: &mut Option<Band>, initial: Band, [least, greatest]: [Number; 2]) {
    ui.horizontal(|ui| {
        widgets::optional(ui, name, &format!("Act only between two {}", name.to_lowercase()), band, initial);
        if let Some(Band((low, high))) = band {
            widgets::from_right(ui, |ui| {
                ui.spacing_mut().item_spacing.x = 3.0;
                if greatest.field(ui, high) {
                    *low = low.min(*high);
                }
                if least.field(ui, low) {
                    *high = high.max(*low);
                }
            });
        }
    });
}
