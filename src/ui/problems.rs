//! The Problems panel. Clicking a problem flies the camera to it.

use egui::{
    Align2, Area, Color32, Id, Label, ProgressBar, Rect, RichText, ScrollArea, Sense, Ui, UiBuilder, vec2,
};
use lucide_icons::Icon;

use crate::check::{Problem, QuickFix, Severity, pluralise};
use crate::edit::ConflictSide;
use crate::editor::{Command, Editor, Request};
use crate::ui::commands::Commands;
use crate::ui::theme::{self, ROW};
use crate::ui::widgets;

pub(crate) const WIDTH: f32 = 340.0;
/// More rows would only slow the frame; the rest appear as these are fixed.
const MAX_ROWS: usize = 200;

pub(crate) fn badge(problem: &Problem) -> (Icon, Color32) {
    match (&problem.fix, problem.severity) {
        (Some(QuickFix::ResolveConflict(..) | QuickFix::VcsResolve), _) => (Icon::GitMerge, theme::CONFLICT),
        (_, Severity::Error) => (Icon::CircleX, theme::DANGER),
        (_, Severity::Warning) => (Icon::TriangleAlert, theme::CAUTION),
    }
}

pub(crate) fn description(problem: &Problem) -> String {
    let text = if problem.fix == Some(QuickFix::VcsResolve) {
        "not yet marked resolved in version control"
    } else {
        &problem.summary
    };
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

pub(crate) fn tally(problems: &[Problem]) -> String {
    let count =
        |predicate: &dyn Fn(&Problem) -> bool| problems.iter().filter(|problem| predicate(problem)).count();
    let conflicts = count(&Problem::is_conflict);
    let kinds = [
        (conflicts, "conflict"),
        (count(&|problem| problem.severity == Severity::Error) - conflicts, "error"),
        (count(&|problem| problem.severity == Severity::Warning), "warning"),
    ];
    Vec::from_iter(kinds.into_iter().filter(|kind| kind.0 > 0).map(|(count, noun)| pluralise(count, noun)))
        .join(", ")
}

pub(crate) fn show(ctx: &egui::Context, view: Rect, editor: &mut Editor, commands: &mut Commands) {
    if !editor.panels.problems {
        return;
    }
    let area = Area::new(Id::unique("problems"))
        .pivot(Align2::LEFT_TOP)
        .fixed_pos(view.left_top() + vec2(10.0, 10.0));
    area.fade_in(false).show(ctx, |ui| {
        theme::card().inner_margin(10).show(ui, |ui| {
            ui.set_width(WIDTH);
            ui.horizontal(|ui| {
                widgets::caption(ui, "Problems");
                ui.label(RichText::new(tally(&editor.review.results().problems)).size(12.5));
                widgets::from_right(ui, |ui| {
                    ui.spacing_mut().item_spacing.x = 3.0;
                    editor.panels.problems = !widgets::icon_action(ui, Icon::X, "Close the problems");
                    if widgets::icon_action(ui, Icon::Gauge, "Set the map's budgets") {
                        commands.push(Command::Budgets);
                    }
                });
            });
            list(ui, (view.height() - 220.0).clamp(4.0 * ROW, 18.0 * ROW), editor);
        });
    });
}

fn list(ui: &mut Ui, max_height: f32, editor: &mut Editor) {
    let results = editor.review.results();
    let problems = Vec::from_iter(results.problems.iter().take(MAX_ROWS).cloned());
    let hidden = results.problems.len().saturating_sub(MAX_ROWS);
    if results.fraction < 1.0 {
        ui.add(ProgressBar::new(results.fraction).desired_height(4.0));
        ui.weak("Checking the whole map…");
    } else if problems.is_empty() {
        ui.horizontal(|ui| {
            ui.label(widgets::icon(Icon::CircleCheck, 16.0).color(theme::SUCCESS));
            ui.label("No problems found");
        });
    }
    ScrollArea::vertical().max_height(max_height).min_scrolled_height(max_height).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        for (index, problem) in problems.iter().enumerate() {
            ui.push_id(index, |ui| row(ui, problem, editor));
        }
        if hidden > 0 {
            ui.weak(format!("and {hidden} more"));
        }
    });
    if editor.review.conflicts().nth(1).is_some() {
        let sides = [
            (ConflictSide::Ours, "Take All Ours", "Resolve every conflict with our version"),
            (ConflictSide::Theirs, "Take All Theirs", "Resolve every conflict with their version"),
        ];
        if let Some(side) = widgets::button_row(ui, &sides) {
            editor.review.take_everywhere(side, &mut editor.context.map);
        }
    }
}

fn row(ui: &mut Ui, problem: &Problem, editor: &mut Editor) {
    let (icon, colour) = badge(problem);
    let text = description(problem);
    let is_selected = editor.review.open_problem().is_some_and(|(_, chosen)| chosen == problem);
    let entry = ui.scope_builder(UiBuilder::new().sense(Sense::click()), |ui| {
        let fill = match (is_selected, ui.response().hovered() && problem.at.is_some()) {
            (true, _) => theme::ACCENT_FILL,
            (_, true) => theme::CONTROL,
            _ => theme::PANEL,
        };
        theme::panel(fill, 6, 4).corner_radius(theme::RADIUS).show(ui, |ui| {
            ui.horizontal_top(|ui| {
                ui.label(widgets::icon(icon, 15.0).color(colour));
                ui.vertical(|ui| {
                    ui.add(Label::new(&text).wrap());
                    widgets::from_right(ui, |ui| {
                        let quick_fix = match &problem.fix {
                            Some(QuickFix::Edit(name, _)) => Some((*name, "This can be undone")),
                            Some(QuickFix::ResolveConflict(..)) => {
                                Some(("Choose…", "Compare ours with theirs, and take either"))
                            }
                            Some(QuickFix::VcsResolve) => Some((
                                "Merge",
                                "Merge the conflicted files, and mark the clean ones as resolved",
                            )),
                            Some(QuickFix::AcceptPartialSave) => Some((
                                "Accept Partial Save",
                                "Continue without the rest of the interrupted save",
                            )),
                            None => None,
                        };
                        if quick_fix.is_some_and(|(name, tip)| ui.button(name).on_hover_text(tip).clicked()) {
                            editor.review.apply_quick_fix(problem, &mut editor.context);
                        }
                        let tip = "Restore it from version control's history";
                        if problem.is_restorable && ui.button("Restore").on_hover_text(tip).clicked() {
                            editor.context.map.send(Request::ResolveVersionControl);
                        }
                        let position = problem
                            .at
                            .map(|at| format!("  ·  {:.0}, {:.0} m", at.x, at.y))
                            .unwrap_or_default();
                        ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                            ui.add(
                                Label::new(
                                    RichText::new(format!("{}{position}", problem.file)).small().weak(),
                                )
                                .truncate(),
                            );
                        });
                    });
                });
            });
        });
    });
    if entry.response.clicked() {
        editor.review.show_problem(problem, &mut editor.context);
    }
}
