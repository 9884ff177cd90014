//! Notifications at the top of the viewport: errors, damaged tiles, progress and confirmations.

use std::time::Duration;

use egui::{Align2, Area, Color32, Id, Order, ProgressBar, Rect, RichText, Ui, vec2};
use lucide_icons::Icon;

use crate::check::Problem;
use crate::editor::EDIT_REFUSED;
use crate::editor::{Notice, OpenMap};
use crate::ui::{problems, theme, widgets};

const CONFIRMATION_SECONDS: f64 = 3.0;
const CHARS_READ_PER_SECOND: f64 = 16.0;
/// Work that finishes sooner than this shows no progress bar.
const PROGRESS_DELAY_SECONDS: f64 = 0.4;
const MAX_WIDTH: f32 = 560.0;
const MIN_WIDTH: f32 = 400.0;

#[derive(Default)]
pub(crate) struct Notices {
    /// The latest notice, and the time at which it arrived.
    current: Option<(Notice, f64)>,
    busy_since: Option<f64>,
    /// How many of the history's steps were done in the last frame.
    steps_done: usize,
    is_playing: bool,
    /// The file errors that the user has dismissed.
    dismissed: Vec<String>,
    dismissed_damage: Vec<String>,
    pub problems_are_open: bool,
}

impl Notices {
    /// Clears the notice when a play-test starts or stops, since it concerns the other mode.
    pub fn set_playing(&mut self, is_playing: bool) {
        if std::mem::replace(&mut self.is_playing, is_playing) != is_playing {
            self.current = None;
        }
    }

    pub fn shows_failure(&self) -> bool {
        matches!(self.current, Some((Notice::Failed { .. }, _)))
    }

    pub fn show(
        &mut self,
        ctx: &egui::Context,
        view: Rect,
        problems: &[String],
        awaits_merge: bool,
        map: &mut OpenMap,
    ) {
        let now = ctx.time();
        for notice in &map.notices {
            match notice {
                Notice::Done(text) => log::info!("{text}"),
                Notice::Failed { doing, cause } => log::warn!("{doing}: {cause}"),
            }
        }
        // A refusal is out of date once another edit has been made. Other failures, such as a save's, stay.
        if std::mem::replace(&mut self.steps_done, map.history().0.len()) != map.history().0.len() {
            self.current.take_if(|(notice, _)| matches!(notice, Notice::Failed { doing: EDIT_REFUSED, .. }));
        }
        self.current = map.notices.drain(..).next_back().map(|notice| (notice, now)).or(self.current.take());
        if let Some((Notice::Done(text), since)) = &self.current
            && now - *since > CONFIRMATION_SECONDS.max(text.len() as f64 / CHARS_READ_PER_SECOND)
        {
            self.current = None;
        }
        self.busy_since = map.long_work().map(|_| self.busy_since.unwrap_or(now));
        if self.busy_since.is_some()
            || !map.jobs.is_empty()
            || matches!(self.current, Some((Notice::Done(_), _)))
        {
            ctx.request_repaint_after(Duration::from_secs_f64(PROGRESS_DELAY_SECONDS / 2.0));
        }
        let beside_problems = view.with_min_x(view.left() + problems::WIDTH + 30.0);
        let view = if self.problems_are_open && beside_problems.width() > MIN_WIDTH {
            beside_problems
        } else {
            view
        };
        // Notices go above floating panels and dialogs, but below menus.
        let has_dialog = ctx.memory(|memory| memory.top_modal_layer().is_some());
        let area = |name: &str, row: f32| {
            Area::new(Id::unique(name))
                .order(if has_dialog { Order::Tooltip } else { Order::Foreground })
                .pivot(Align2::CENTER_TOP)
                .fixed_pos(view.center_top() + vec2(0.0, 14.0 + row))
                .fade_in(false)
        };
        let width = MAX_WIDTH.min(view.width() - 60.0);
        let mut row = 0.0;
        let mut card = |name: &str, contents: &mut dyn FnMut(&mut Ui)| {
            let shown =
                area(name, row).show(ctx, |ui| theme::card().show(ui, |ui| ui.horizontal_top(contents)));
            row += shown.response.rect.height() + theme::GAP;
        };
        match self.current.clone() {
            Some((Notice::Done(text), _)) => card("done", &mut |ui| {
                ui.label(widgets::icon(Icon::Check, 16.0).color(theme::SUCCESS));
                let font = egui::TextStyle::Body.resolve(ui.style());
                let lines = ui.painter().layout(text.clone(), font, ui.visuals().text_color(), width - 60.0);
                ui.label(lines);
            }),
            Some((Notice::Failed { doing, cause }, _)) => card("failed", &mut |ui| {
                warning(ui, doing, &cause, width);
                if widgets::icon_action(ui, Icon::X, "Dismiss") {
                    self.current = None;
                }
            }),
            None => {}
        }
        let damage: Vec<String> = map.shown().tile_errors().map(ToString::to_string).collect();
        // Files that are only waiting to be merged are not damaged.
        if !awaits_merge && let Some(first) = damage.first() {
            let title = match damage.len() {
                1 => "The striped tile cannot be read. Its file is left unchanged".to_owned(),
                count => {
                    format!("The {count} striped tiles cannot be read. Their files are left unchanged")
                }
            };
            card("damage", &mut |ui| warning(ui, &title, first, width));
        }
        let damaged = &map.contents().damaged;
        let causes = Vec::from_iter(damaged.iter().map(|(part, damage)| {
            format!("{}: {}", part.file_name(), Problem::unreadable(part.file_name(), &damage.cause).message)
        }));
        // The Problems panel lists the same errors, with their fixes.
        if self.problems_are_open {
            self.dismissed_damage.clone_from(&causes);
        }
        if causes.iter().any(|cause| !self.dismissed_damage.contains(cause)) && !self.shows_failure() {
            card("damaged files", &mut |ui| {
                let title = match causes.len() {
                    1 => "A file is damaged, and is left unchanged. Fix it, or recover it in Problems",
                    _ => "Some files are damaged, and are left unchanged. Fix or recover them in Problems",
                };
                warning(ui, title, &causes.join("\n"), width);
                if widgets::icon_action(ui, Icon::X, "Close this warning") {
                    self.dismissed_damage.clone_from(&causes);
                }
            });
        }
        if !problems.is_empty() && !awaits_merge && !self.problems_are_open && self.dismissed != problems {
            card("images", &mut |ui| {
                let listed = problems.iter().take(4).cloned().collect::<Vec<_>>().join("\n");
                warning(
                    ui,
                    "Some files cannot be read. The map still saves in full. Reimport them to fix this",
                    &listed,
                    width,
                );
                if widgets::icon_action(ui, Icon::X, "Close") {
                    self.dismissed = problems.to_vec();
                }
            });
        }
        if ctx.input(|input| !input.raw.hovered_files.is_empty()) {
            card("drop", &mut |ui| {
                ui.add(egui::Label::new("Drop a heightmap, a material's images or a glTF model").extend());
            });
        }
        if let Some((doing, fraction)) = map.long_work()
            && self.busy_since.is_some_and(|since| now - since > PROGRESS_DELAY_SECONDS)
        {
            card("work", &mut |ui| {
                ui.add(egui::Label::new(format!("{doing}…")).extend());
                let Some(fraction) = fraction else {
                    ui.spinner();
                    return;
                };
                ui.add(ProgressBar::new(fraction).desired_width(180.0).show_percentage());
                if ui.button("Stop").on_hover_text("Cancel, and leave the map unchanged").clicked() {
                    map.cancel_long_work();
                }
            });
        }
        for (number, job) in map.jobs.iter().enumerate() {
            card(&format!("job {number}"), &mut |ui| {
                ui.add(egui::Label::new(format!("{}…", job.doing())).extend())
                    .on_hover_text("It works on a snapshot of the map, so you can keep editing");
                ui.add(ProgressBar::new(job.progress.fraction()).desired_width(180.0).show_percentage());
                if ui.button("Stop").on_hover_text("Cancel this job. The map is not affected").clicked() {
                    job.progress.cancel();
                }
            });
        }
    }
}

fn warning(ui: &mut Ui, title: &str, cause: &str, width: f32) {
    ui.label(widgets::icon(Icon::TriangleAlert, 17.0).color(theme::DANGER));
    ui.vertical(|ui| {
        ui.set_width(width - 80.0);
        ui.label(RichText::new(title).color(Color32::WHITE));
        ui.add(egui::Label::new(RichText::new(cause).weak()).wrap().selectable(true));
    });
}
