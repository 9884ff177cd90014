//! The settings of hazards.

use egui::Ui;
use lucide_icons::Icon;

use super::sections::{snap, symmetry};
use super::{look, select};
use crate::editor::ToolContext;
use crate::editor::shapes::hazards::{self, RotorSettings};
use crate::editor::tools::hazard::{HazardKind, HazardTool};
use crate::ui::commands::Commands;
use crate::ui::widgets;
use crate::ui::widgets::number::NumberField;

const MAX_BLADES: u8 = 8;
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
        NumberField::integer("Blades", "", 1.0..=MAX_BLADES.into(), "They are evenly spaced")
            .speed(0.05)
            .slider(ui, &mut blades);
        rotor.blades = blades.round() as u8;
        blade_fields(ui, rotor);
        NumberField::seconds("One turn takes", 1.0..=3600.0, "It turns for ever").row(ui, &mut rotor.period);
        select::warning_field().row(ui, &mut rotor.warning);
    } else {
        NumberField::seconds("Erupts every", 1.0..=3600.0, "It erupts at the end of each cycle, for ever")
            .row(ui, &mut vent.period);
        eruption_field(vent.period).row(ui, &mut vent.seconds);
        select::warning_field().row(ui, &mut vent.warning);
    }
    snap::show(ui, &mut cx.snap);
    ui.weak("To change one that is drawn, click it in the outliner.");
    symmetry::show(ui, cx, commands);
}

pub(super) fn eruption_field(period: f32) -> NumberField<'static> {
    NumberField::seconds("Eruption lasts", period.min(0.5)..=period, "From welling up to draining away")
}

fn blade_fields(ui: &mut Ui, rotor: &mut RotorSettings) {
    NumberField::length("Blade width", 0.5..=50.0, "A blade is at least a twelfth as wide as it is long")
        .row(ui, &mut rotor.width);
    NumberField::length(
        "Hub",
        0.0..=500.0,
        "The radius of the safe ground in the middle, up to half the rotor's",
    )
    .row(ui, &mut rotor.hub);
    widgets::segmented_control(ui, &mut rotor.is_clockwise, &DIRECTIONS);
}

/// For the Select tool's panel.
pub(super) fn selected_rotor(ui: &mut Ui, old: RotorSettings, cx: &mut ToolContext) {
    widgets::labelled(ui, "Blades", |ui| {
        let mut step = |ui: &mut Ui, icon, name, blades: u8| {
            if ui
                .add_enabled_ui((1..=MAX_BLADES).contains(&blades), |ui| widgets::icon_action(ui, icon, name))
                .inner
            {
                hazards::set_blades(cx, blades);
            }
        };
        step(ui, Icon::Plus, "Add a blade", old.blades.saturating_add(1));
        ui.label(format!(" {} ", old.blades));
        step(ui, Icon::Minus, "Remove a blade", old.blades - 1);
    });
    let mut new = old;
    blade_fields(ui, &mut new);
    if new != old {
        hazards::reshape_rotor(cx, new);
    }
}
