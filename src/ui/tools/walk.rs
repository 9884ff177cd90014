//! The Walk tool's panel.

use egui::Ui;

use crate::editor::tools::walk::WalkTool;
use crate::editor::{Command, NavPreviewJob, RouteResult, ToolContext};
use crate::nav::NavAgent;
use crate::ui::commands::Commands;
use crate::ui::tools::sections::agent::agent_fields;
use crate::ui::{theme, widgets};

pub(super) fn show(
    ui: &mut Ui,
    tool: &WalkTool,
    cx: &mut ToolContext,
    job: &NavPreviewJob,
    agent: &mut NavAgent,
    commands: &mut Commands,
) {
    widgets::section(ui, "Route");
    if let Some(error) = job.error() {
        ui.colored_label(theme::DANGER, error.to_string());
    } else if job.is_stale() {
        ui.weak("Finding the walkable ground…");
    } else {
        route(ui, tool);
    }
    widgets::section(ui, "Agent");
    agent_fields(ui, agent, |field, ui, value| field.slider(ui, value));
    widgets::section(ui, "Saved with the map");
    super::scene::slope_limit(ui, cx);
    ui.add_space(theme::GAP);
    commands.row(ui, &[(Command::Bake, "Bake…", "Write the navigation data for a game")]);
}

fn route(ui: &mut Ui, tool: &WalkTool) {
    match (&tool.route, tool.span) {
        (Some(RouteResult::Found(route)), Some(span)) => {
            let measurements = [
                ("Length", format!("{:.1} m", route.length())),
                ("Straight line", format!("{:.1} m", span.length())),
                ("Corners", (route.points().len() - 2).to_string()),
            ];
            for (name, value) in measurements {
                widgets::labelled(ui, name, |ui| ui.label(value));
            }
        }
        (Some(RouteResult::Blocked(cause)), _) => {
            ui.colored_label(theme::DANGER, format!("No route: {cause}."));
        }
        _ => {
            ui.weak("Click where it starts, and where it ends.");
        }
    }
}
