//! The Fairness tool's panel: the verdict, each measure, and what each player has of the chosen one.

use egui::{Align2, AtomExt, Button, Color32, RichText, Sense, TextStyle, Ui, vec2};
use lucide_icons::Icon;

use crate::check::fairness::Comparison;
use crate::editor::tools::fairness::FairnessTool;
use crate::editor::{Command, FairnessJob, ToolContext, ToolId, format_time};
use crate::ui::commands::Commands;
use crate::ui::theme::{self, ROW};
use crate::ui::widgets;

fn mark(is_fair: bool) -> (Icon, Color32) {
    if is_fair { (Icon::Check, theme::SUCCESS) } else { (Icon::TriangleAlert, theme::DANGER) }
}

/// The last verdict is withheld once the map has changed.
fn verdict(job: &FairnessJob, cx: &ToolContext) -> (String, Color32) {
    match (job.report(), job.error()) {
        _ if job.is_stale(&cx.map) => ("Comparing the players…".into(), theme::MUTED),
        (Some(report), _) if report.comparisons.is_empty() => (report.verdict(), theme::MUTED),
        (Some(report), _) => (report.verdict(), mark(report.is_fair()).1),
        (None, error) => (error.map(ToString::to_string).unwrap_or_default(), theme::DANGER),
    }
}

/// The verdict on one line, so that the controls under it stay put. A click shows the rest.
pub(super) fn summary(ui: &mut Ui, job: &FairnessJob, cx: &ToolContext, commands: &mut Commands) {
    let (text, colour) = verdict(job, cx);
    let button = Button::new((
        widgets::icon(Icon::Scale, 13.0).color(colour),
        RichText::new(&text).color(colour).atom_shrink(true),
    ));
    let button = ui.add(button.truncate().min_size(vec2(ui.available_width(), ROW))).accessible_name(&text);
    if button.on_hover_text(format!("{text}\nClick for the details")).clicked() {
        commands.push(Command::Choose(ToolId::Fairness));
    }
}

pub(super) fn show(ui: &mut Ui, tool: &mut FairnessTool, cx: &mut ToolContext, job: &FairnessJob) {
    let (text, colour) = verdict(job, cx);
    ui.colored_label(colour, text);
    let (Some(report), Some(shown)) = (tool.report.clone(), tool.shown().cloned()) else { return };
    if job.is_stale(&cx.map) {
        ui.disable();
    }
    if !report.missing_copies.is_empty() {
        widgets::section(ui, "Not symmetric");
        for missing in &report.missing_copies {
            let row = widgets::list_row(ui, &missing.name, &missing.summary(), false);
            if row.on_hover_text("Red rings mark the places. Click to go there").clicked()
                && let Some(&place) = missing.vacant.first().or(missing.at.first())
            {
                cx.view.fly_to(place, report.nearby, &cx.map);
            }
        }
    }
    widgets::section(ui, "Compared");
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        ui.spacing_mut().button_padding.x = 4.0;
        for comparison in &report.comparisons {
            let (icon, colour) = mark(comparison.is_fair());
            let row = Button::selectable(
                comparison.name == shown.name,
                (widgets::icon(icon, 12.0).color(colour), comparison.name.as_str().atom_shrink(true)),
            );
            let row = row
                .right_text(RichText::new(comparison.summary()).weak().small())
                .truncate()
                .min_size(vec2(ui.available_width(), ROW));
            if ui
                .add(row)
                .accessible_name(&comparison.name)
                .on_hover_text(format!("{}\n{}", comparison.name, comparison.method))
                .clicked()
            {
                tool.chosen = Some(comparison.name.clone());
                (cx.timeline.seconds, cx.timeline.is_playing) = (comparison.seconds, false);
            }
        }
    });
    widgets::section(ui, "Each player");
    ui.label(format!("{}, at {}", shown.name, format_time(shown.seconds)));
    bars(ui, &shown);
    ui.weak(&shown.method);
    if report.by_team {
        ui.weak("Teams are compared rank by rank: the best-off player of each, then the next.");
    }
}

fn bars(ui: &mut Ui, comparison: &Comparison) {
    let greatest =
        comparison.values.iter().copied().filter(|value| value.is_finite()).fold(f64::EPSILON, f64::max);
    let font = TextStyle::Small.resolve(ui.style());
    for (player, &value) in comparison.values.iter().enumerate() {
        let (row, _) = ui.allocate_exact_size(vec2(ui.available_width(), 11.0), Sense::hover());
        let track = row.with_min_x(row.left() + 26.0).with_max_x(row.right() - 60.0).shrink2(vec2(0.0, 1.5));
        let colour = mark(!comparison.is_behind(player)).1;
        let painter = ui.painter();
        painter.text(
            row.left_center(),
            Align2::LEFT_CENTER,
            format!("P{}", player + 1),
            font.clone(),
            theme::MUTED,
        );
        painter.rect_filled(track, 2, theme::FIELD);
        painter.rect_filled(
            track.with_max_x(egui::lerp(track.x_range(), (value / greatest).min(1.0) as f32)),
            2,
            colour.gamma_multiply(0.8),
        );
        painter.text(
            row.right_center(),
            Align2::RIGHT_CENTER,
            comparison.format(value),
            font.clone(),
            theme::TEXT,
        );
    }
}
