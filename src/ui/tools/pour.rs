//! The Pour tool's panel: the settings of the next or the selected pour.

use egui::Ui;

use super::look;
use super::sections::marker::LOCKED;
use crate::edit::{Edit, SetPour};
use crate::editor::tools::pour::{self, PourSettings, PourTool};
use crate::editor::{Command, Selection, ToolContext, format_time};
use crate::lava::{Pour, Vent};
use crate::ui::commands::Commands;
use crate::ui::theme;
use crate::ui::widgets::number::NumberField;
use crate::ui::widgets::rename_field::RenameField;
use crate::ui::widgets::{self, look_menu};

/// Viscosities in Pa·s, with yield strengths in Pa.
const CONSISTENCIES: [([f32; 2], &str, &str); 3] = [
    ([100.0, 200.0], "Runny", "Thin sheets that run far, as pahoehoe does"),
    ([500.0, 1000.0], "Medium", "A stream that fills hollows and parts round rocks"),
    ([8000.0, 6000.0], "Stiff", "A thick, slow tongue, as of a'a"),
];
const DEFAULT_COOLING: f32 = 30.0;

pub(crate) fn show(
    ui: &mut Ui,
    tool: &mut PourTool,
    cx: &mut ToolContext,
    rename: &mut RenameField,
    commands: &mut Commands,
) {
    match pour::selected(cx).cloned() {
        Some(pour) => selected(ui, &pour, tool, cx, rename, commands),
        None => {
            widgets::section(ui, "New pour");
            look::current(ui, &mut cx.map);
            settings(ui, &mut tool.next);
            match tool.next.vent.check() {
                Ok(()) => {
                    ui.weak(format!("{:.0} m³. Click the land to open its vent.", tool.next.vent.volume()))
                }
                Err(cause) => ui.colored_label(theme::DANGER, cause.to_string()),
            };
        }
    }
}

fn settings(ui: &mut Ui, PourSettings { vent, start, cools }: &mut PourSettings) {
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 5.0;
        let scaled = |name, unit, range, tip| NumberField::length(name, range, tip).unit(unit);
        scaled("Rate", " m³/s", 0.1..=*Vent::RATE.end(), "How much lava leaves the vent each second")
            .slider(ui, &mut vent.rate);
        scaled("Duration", " s", 1.0..=*Vent::SECONDS.end(), "How long the vent stays open")
            .decimals(0)
            .slider(ui, &mut vent.seconds);
        let mut consistency = [vent.viscosity, vent.yield_strength];
        widgets::segmented_control(ui, &mut consistency, &CONSISTENCIES);
        [vent.viscosity, vent.yield_strength] = consistency;
        scaled("Viscosity", " Pa·s", Vent::VISCOSITY, "The higher it is, the more slowly the lava runs")
            .decimals(0)
            .slider(ui, &mut vent.viscosity);
        scaled(
            "Yield strength",
            " Pa",
            Vent::YIELD_STRENGTH,
            "The higher it is, the thicker the lava stands when it stops",
        )
        .decimals(0)
        .slider(ui, &mut vent.yield_strength);
        NumberField::percent("Lobes", 0.0..=1.0, "How much the front breaks up into lobes")
            .slider(ui, &mut vent.roughness);
        NumberField::seconds(
            "Starts at",
            Pour::START,
            "When the vent opens, on the timeline. Below 0, the lava is there from the start",
        )
        .row(ui, start);
        NumberField::seconds(
            "Runs on for",
            Vent::RUNS_ON,
            "How long the lava may keep moving after the vent has closed. At 0, its falls never run dry",
        )
        .row(ui, &mut vent.runs_on);
        NumberField::seconds(
            "Cooling time",
            Pour::COOLS,
            "How long after it stops moving it is a crust that can be walked on",
        )
        .optional(ui, "Cools", cools, DEFAULT_COOLING);
    });
}

fn selected(
    ui: &mut Ui,
    pour: &Pour,
    tool: &mut PourTool,
    cx: &mut ToolContext,
    rename: &mut RenameField,
    commands: &mut Commands,
) {
    widgets::section(ui, "Selected");
    if pour.locked {
        ui.weak(LOCKED);
        return;
    }
    let id = pour.id.to_string();
    let unchanged = SetPour { pour: id.clone(), ..SetPour::default() };
    rename.field(ui, &id, [pour.label(), "Pour"], |name| {
        Edit::SetPour(SetPour { name: Some(name), ..unchanged.clone() })
    });
    let looks = cx.map.contents().looks.clone();
    let mut look = pour.look;
    if !looks.list().is_empty() && look_menu::row(ui, &mut look, &looks) {
        cx.map.apply(Edit::SetPour(SetPour { look: Some(looks.name_of(look).into()), ..unchanged }));
    }
    let shown = cx.map.contents().pours.get(pour.id).unwrap_or(pour).clone();
    let mut changed = PourSettings::of(&shown);
    settings(ui, &mut changed);
    if changed != PourSettings::of(&shown) {
        cx.map.preview(Some(changed.applied_to(pour)));
    }
    match (changed.vent.check(), &shown.flow) {
        (Err(cause), _) => ui.colored_label(theme::DANGER, cause.to_string()),
        (_, None) => ui.weak("Pouring…"),
        (_, Some(flow)) => {
            let end = format_time(f64::from(shown.start + flow.duration));
            ui.weak(format!("{:.0} m³ cover {} m² by {end}.", shown.vent.volume(), flow.wet_area))
        }
    };
    let actions = [
        (true, "Replay", "Play the timeline from when the vent opens"),
        (false, "Skip to End", "Move the playhead to when it has stopped"),
    ];
    match widgets::button_row(ui, &actions) {
        Some(true) => pour::replay(cx),
        Some(false) => (cx.timeline.seconds, cx.timeline.is_playing) = (pour.end_time().max(0.0), false),
        None => {}
    }
    let actions = [
        (true, "Solidify", "Replace the pour with basalt land, as deep as its lava ends up"),
        (false, "New", "Deselect it, to set up another"),
    ];
    match widgets::button_row(ui, &actions) {
        Some(true) => cx.map.apply(Edit::Solidify(id)),
        Some(false) => (tool.next, cx.selection) = (PourSettings::of(pour), Selection::Nothing),
        None => {}
    }
    commands.row(ui, &[(Command::Delete, "Delete", "Remove the pour")]);
}
