//! The settings of new hazards.

use egui::Ui;

use super::sections::{snap, symmetry};
use super::{look, select};
use crate::editor::ToolContext;
use crate::editor::tools::hazard::{HazardKind, HazardTool};
use crate::ui::commands::Commands;
use crate::ui::widgets;
use crate::ui::widgets::number::NumberField;

const KINDS: [(HazardKind, &str, &str); 2] = [
    (HazardKind::Rotor, "Rotor", "Blades of lava that sweep round a pivot"),
    (HazardKind::Vent, "Vent", "A puddle that erupts again and again"),
];
const DIRECTIONS: [(bool, &str, &str); 2] =
    [(true, "Clockwise", "Seen from above"), (false, "Anticlockwise", "Seen from above")];

pub(super) fn show(ui: &mut Ui, tool: &mut HazardTool, cx: &mut ToolContext, commands: &mut Commands) {
    widgets::section(ui, "New hazard");
    widgets::segmented_control(ui, &mut tool.kind, &KINDS);
    look::current(ui, &mut cx.map);
    let HazardTool { kind, rotor, vent } = tool;
    if *kind == HazardKind::Rotor {
        let mut blades = f32::from(rotor.blades);
        NumberField::integer("Blades", "", 1.0..=8.0, "They are evenly spaced")
            .speed(0.05)
            .slider(ui, &mut blades);
        rotor.blades = blades.round() as u8;
        NumberField::length("Blade width", 0.5..=50.0, "A blade is at least a twelfth as wide as it is long")
            .row(ui, &mut rotor.width);
        NumberField::length(
            "Hub",
            0.0..=500.0,
            "The radius of the safe ground in the middle, up to half the rotor's",
        )
        .speed(0.1)
        .row(ui, &mut rotor.hub);
        NumberField::seconds("One turn takes", 1.0..=3600.0, "It turns for ever").row(ui, &mut rotor.period);
        widgets::segmented_control(ui, &mut rotor.is_clockwise, &DIRECTIONS);
        select::warning_field().row(ui, &mut rotor.warning);
    } else {
        NumberField::seconds("Erupts every", 1.0..=3600.0, "It erupts at the end of each cycle, for ever")
            .row(ui, &mut vent.period);
        NumberField::seconds("Eruption lasts", 0.5..=vent.period, "From welling up to draining away")
            .row(ui, &mut vent.seconds);
        select::warning_field().row(ui, &mut vent.warning);
    }
    snap::show(ui, &mut cx.snap);
    ui.weak("To change one that is drawn, click it in the outliner.");
    symmetry::show(ui, cx, commands);
}
