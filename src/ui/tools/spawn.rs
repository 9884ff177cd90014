//! The Spawn tool's panel: each spawn point's distance to lava and time until it burns, and whether that is fair.

use egui::{Button, RichText, Ui, vec2};

use super::sections::symmetry;
use crate::editor::{ArenaStats, Command, MAX_LAVA_DISTANCE, Selection, ToolContext, format_time};
use crate::ui::commands::Commands;
use crate::ui::{theme, widgets};

/// Spawn points that differ by no more than this count as fair.
const FAIR_METRES: f64 = 1.0;
const FAIR_SECONDS: f64 = 1.0;

pub(crate) fn show(ui: &mut Ui, cx: &mut ToolContext, stats: &ArenaStats, commands: &mut Commands) {
    symmetry::show(ui, cx, commands);
    widgets::section(ui, "Spawn points");
    let spawns = cx.map.contents().spawns.clone();
    if spawns.list().is_empty() {
        ui.weak("None yet. Click the ground to place one; symmetry places the rest.");
        return;
    }
    ui.spacing_mut().item_spacing.y = 2.0;
    for (index, spawn) in spawns.list().iter().enumerate() {
        let distance = stats.distances.get(index).map_or(String::new(), |metres| match metres {
            Some(0.0) => "in lava".into(),
            Some(metres) => format!("{metres:.1} m to lava"),
            None => "no lava near".into(),
        });
        let burns = stats.burn_times.get(index).map_or(String::new(), |time| {
            time.map_or("never burns".into(), |time| format!("burns {}", format_time(time)))
        });
        let row = Button::selectable(
            cx.selection.spawn() == Some(spawn.id),
            format!("P{}   {distance}", index + 1),
        );
        let row = row.right_text(RichText::new(burns).weak()).min_size(vec2(ui.available_width(), 0.0));
        let tip = format!(
            "At {:.0}, {:.0} m. The distance is at the playhead; the time is when lava first reaches it",
            spawn.at.x, spawn.at.y
        );
        if ui.add(row).on_hover_text(tip).clicked() {
            cx.selection = Selection::Spawn(spawn.id);
        }
    }
    ui.add_space(theme::GAP);
    if spawns.list().len() > 1 {
        let metres = spread(&stats.starting_distances, MAX_LAVA_DISTANCE);
        let seconds = spread(&stats.burn_times, f64::MAX);
        let (colour, verdict) = match (metres <= FAIR_METRES, seconds <= FAIR_SECONDS) {
            (true, true) => (theme::SUCCESS, format!("Fair: within {metres:.1} m and {seconds:.1} s.")),
            _ if seconds > 1e9 => (theme::DANGER, "Uneven: only some of them burn.".into()),
            _ => (
                theme::DANGER,
                format!(
                    "Uneven: distances to lava differ by {metres:.1} m, and burn times by {seconds:.1} s."
                ),
            ),
        };
        ui.colored_label(colour, verdict).on_hover_text(
            "Compares their starting distances to lava, and the times at which it reaches them",
        );
        ui.add_space(theme::GAP);
    }
    if cx.selection.spawn().is_some() {
        commands.row(ui, &[(Command::Delete, "Delete", "Remove the selected spawn point")]);
    }
}

/// The difference between the largest and the smallest value, where `None` counts as `missing`.
fn spread(values: &[Option<f64>], missing: f64) -> f64 {
    let values = || values.iter().map(|value| value.unwrap_or(missing));
    values().reduce(f64::max).unwrap_or(0.0) - values().reduce(f64::min).unwrap_or(0.0)
}
