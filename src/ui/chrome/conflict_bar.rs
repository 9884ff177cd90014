//! Merge conflicts in the viewport: a pin on each, and the bar that previews and takes either side.

use egui::{Align2, Area, Button, Color32, Id, Label, Rect, RichText, Ui, vec2};
use lucide_icons::Icon;

use crate::check::pluralise;
use crate::edit::ConflictSide;
use crate::editor::{Command, Editor, OpenConflict};
use crate::store::text;
use crate::ui::commands::Commands;
use crate::ui::{keys, problems, theme, widgets};
use crate::world::Conflict;

const MAX_PINS: usize = 40;
/// The width is fixed, so that the buttons stay under the pointer from one conflict to the next.
const CHOOSER_WIDTH: f32 = 484.0;

pub(crate) fn show(ctx: &egui::Context, view: Rect, editor: &mut Editor, commands: &mut Commands) {
    pins(ctx, view, editor);
    let conflicts = editor.review.conflicts().count();
    let unresolved_files = editor.review.unmerged_files();
    if editor.review.open.is_none() && (conflicts + unresolved_files == 0 || editor.draft_status().is_some())
    {
        return;
    }
    let area = Area::new(Id::unique(("conflict", editor.review.open.is_some())))
        .pivot(Align2::CENTER_BOTTOM)
        .fixed_pos(view.center_bottom() - vec2(0.0, 14.0));
    area.fade_in(false).show(ctx, |ui| {
        theme::card().inner_margin(egui::Margin::symmetric(12, 8)).show(ui, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            if editor.review.open.is_some() {
                chooser(ui, editor, commands);
                return;
            }
            ui.horizontal(|ui| {
                ui.label(widgets::icon(Icon::GitMerge, 16.0).color(theme::CONFLICT));
                let (text, command, verb) = match conflicts {
                    0 => (
                        format!(
                            "Version control marks {} as conflicted",
                            pluralise(unresolved_files, "file")
                        ),
                        Command::ResolveVersionControl,
                        "Merge and Mark Resolved",
                    ),
                    _ => (
                        format!("A merge has left {}", pluralise(conflicts, "conflict")),
                        Command::NextConflict,
                        "Choose…",
                    ),
                };
                ui.label(text);
                let tip = if conflicts == 0 {
                    "Saves the map first, if needed"
                } else {
                    "Go to the first conflict"
                };
                let button = ui.add(widgets::primary_button(verb).stroke(egui::Stroke::NONE));
                if button.on_hover_text(keys::tip(ctx, tip, &[command])).clicked() {
                    commands.push(command);
                }
            });
        });
    });
}

fn chooser(ui: &mut Ui, editor: &mut Editor, commands: &mut Commands) {
    let Some((index, problem)) = editor.review.open_problem() else { return };
    let title = format!("Conflict {} of {}", index + 1, editor.review.conflicts().count());
    let description = problems::description(problem);
    ui.set_width(CHOOSER_WIDTH);
    ui.horizontal(|ui| {
        ui.label(widgets::icon(Icon::GitMerge, 16.0).color(theme::CONFLICT));
        ui.label(RichText::new(title).color(Color32::WHITE));
        let description = match editor.context.map.preview_error() {
            Some(problem) => RichText::new(problem).color(theme::DANGER),
            None => RichText::new(description).weak(),
        };
        ui.add(Label::new(description).wrap());
    });
    // An item with no position cannot be seen in the viewport, so it is shown as text.
    if let (Some(OpenConflict { conflict: Conflict::Item(id), .. }), None) = (&editor.review.open, problem.at)
    {
        let shown =
            editor.context.map.contents().item(id).map_or("Removed".into(), |item| {
                text::to_ron(&item, 0).unwrap_or_default().trim().to_owned()
            });
        ui.add_sized([CHOOSER_WIDTH, theme::ROW], Label::new(RichText::new(shown).small()).truncate());
    }
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let steps =
            [(Command::PreviousConflict, Icon::ChevronLeft), (Command::NextConflict, Icon::ChevronRight)];
        commands.icons(ui, &steps);
        widgets::divider(ui);
        let Some(choice) = &mut editor.review.open else { return };
        let sides = [
            (ConflictSide::Ours, "Ours", "Take Ours", "Preview our version, from before the merge"),
            (ConflictSide::Theirs, "Theirs", "Take Theirs", "Preview their incoming version"),
            (
                ConflictSide::AsItIs,
                "Merged",
                "Keep Merged",
                "Preview the merged terrain, to fix it with a brush",
            ),
        ];
        let count = if matches!(choice.conflict, Conflict::Land { .. }) || choice.side == ConflictSide::AsItIs
        {
            3
        } else {
            2
        };
        for (side, name, _, tip) in &sides[..count] {
            let button = ui.add_sized([72.0, theme::ROW], Button::new(*name).selected(choice.side == *side));
            if button.on_hover_text(keys::tip(ui.ctx(), tip, &[Command::FlipConflict])).clicked() {
                choice.side = *side;
            }
        }
        let verb = sides[choice.side as usize].2;
        widgets::from_right(ui, |ui| {
            let later = keys::tip(ui.ctx(), "Leave this conflict unresolved", &[Command::Cancel]);
            if ui.button("Later").on_hover_text(later).clicked() {
                editor.review.open = None;
            }
            let take = ui
                .add_sized([112.0, theme::ROW], widgets::primary_button(verb).stroke(egui::Stroke::NONE))
                .on_hover_text("Resolve this conflict as shown. This can be undone");
            if take.clicked() {
                commands.push(Command::TakeSide);
            }
        });
    });
}

fn pins(ctx: &egui::Context, view: Rect, editor: &mut Editor) {
    let pins = editor
        .review
        .pins(editor.context.projector())
        .into_iter()
        .map(|(problem, point)| (problem, view.min + vec2(point.x, point.y)));
    let mut clicked = None;
    for (index, (problem, at)) in
        pins.filter(|(_, at)| view.shrink(24.0).contains(*at)).take(MAX_PINS).enumerate()
    {
        let area = Area::new(Id::unique(("conflict pin", index)))
            .pivot(Align2::CENTER_BOTTOM)
            .fixed_pos(at - vec2(0.0, 6.0));
        area.order(egui::Order::Middle).interactable(!editor.is_dragging()).fade_in(false).show(ctx, |ui| {
            let pin = Button::new(widgets::icon(Icon::GitMerge, 15.0).color(Color32::BLACK))
                .fill(theme::CONFLICT)
                .corner_radius(12);
            if ui
                .add(pin)
                .accessible_name("Conflict pin")
                .on_hover_text(problems::description(problem))
                .clicked()
            {
                clicked = Some(problem.clone());
            }
        });
    }
    if let Some(problem) = &clicked {
        editor.review.show_problem(problem, &mut editor.context);
    }
}
