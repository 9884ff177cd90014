//! The timeline's keyframe controls.

use egui::{Popup, PopupCloseBehavior, Ui};
use lucide_icons::Icon;

use crate::editor::shapes::presets;
use crate::editor::{ClosingPlan, Command, ToolContext, format_time};
use crate::ui::commands::Commands;
use crate::ui::tools::select::warning_field;
use crate::ui::widgets;
use crate::ui::widgets::number::NumberField;

const PACES: [(bool, &str, &str); 2] = [
    (true, "In phases", "Each phase is announced and warns; then the shore moves, and pauses"),
    (false, "Steadily", "The shore moves all through the timeline"),
];

pub(crate) fn show(ui: &mut Ui, cx: &mut ToolContext, commands: &mut Commands) {
    commands.icons(ui, &[(Command::Ghosts, Icon::Ghost)]);
    commands.text_button(
        ui,
        (Command::Record, "Auto key", "Dragging a handle makes a key at the playhead"),
        72.0,
    );
    if presets::selects_an_arena(cx) {
        commands.text_button(
            ui,
            (Command::Animate, "Close in", "Shrink the arena over the timeline, replacing its scale keys"),
            68.0,
        );
        let name = "Close in settings";
        let button = widgets::icon_button(ui, Icon::Settings2, name, false).on_hover_text(name);
        let length = cx.timeline_length();
        Popup::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
            closing_plan(ui, &mut cx.timeline.closing, length);
            if widgets::from_right(ui, |ui| ui.add(widgets::primary_button("Close In")).clicked()) {
                commands.push(Command::Animate);
                ui.close();
            }
        });
    } else {
        let tip = "Grow the shapes from nothing at the playhead, replacing their scale keys";
        commands.text_button(ui, (Command::Animate, "Spread", tip), 97.0);
    }
    widgets::divider(ui);
    commands.icons(ui, &[(Command::CopyKeys, Icon::Copy), (Command::PasteKeys, Icon::ClipboardPaste)]);
    commands.icon(ui, Command::AddPhase, Icon::Flag, "Add a named phase at the playhead");
}

fn closing_plan(ui: &mut Ui, plan: &mut ClosingPlan, length: f64) {
    // A menu's buttons have no frames.
    ui.set_style(ui.ctx().global_style());
    ui.set_width(230.0);
    widgets::segmented_control(ui, &mut plan.has_phases, &PACES);
    if plan.has_phases {
        let mut phases = f32::from(plan.phases);
        NumberField::integer("Phases", "", 1.0..=12.0, "They share the timeline evenly, after an opening")
            .speed(0.05)
            .row(ui, &mut phases);
        plan.phases = phases.round() as u8;
        NumberField::seconds("Shore moves for", 0.5..=3600.0, "In each phase, after its warning")
            .row(ui, &mut plan.moving_seconds);
    }
    warning_field().row(ui, &mut plan.warning_seconds);
    NumberField::percent("Final size", 0.0..=0.95, "Of the shore's radius at the start")
        .row(ui, &mut plan.final_scale);
    if plan.has_phases {
        let starts = Vec::from_iter(plan.steps(length).iter().map(|step| format_time(step.announced.into())));
        ui.weak(format!("Starting at {}.", starts.join(", ")));
    }
}
