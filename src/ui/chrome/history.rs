//! The undo history panel. Clicking a step jumps to it.

use egui::{Align2, Area, Id, Rect, RichText, ScrollArea, vec2};
use lucide_icons::Icon;

use crate::editor::{Editor, Request};
use crate::ui::theme::{self, ROW};
use crate::ui::widgets;

const WIDTH: f32 = 190.0;
const ROW_GAP: f32 = 1.0;

#[derive(Default)]
pub(crate) struct HistoryList {
    /// The step that it last scrolled to.
    scrolled_to: Option<usize>,
}

impl HistoryList {
    pub fn show(&mut self, ctx: &egui::Context, view: Rect, editor: &mut Editor) {
        if !editor.panels.history {
            self.scrolled_to = None;
            return;
        }
        let area = Area::new(Id::unique("history"))
            .pivot(Align2::RIGHT_TOP)
            .fixed_pos(view.right_top() + vec2(-10.0, 10.0));
        area.fade_in(false).show(ctx, |ui| {
            theme::card().inner_margin(10).show(ui, |ui| {
                ui.set_width(WIDTH);
                ui.horizontal(|ui| {
                    widgets::caption(ui, "History");
                    editor.panels.history =
                        !widgets::from_right(ui, |ui| widgets::icon_action(ui, Icon::X, "Close the history"));
                });
                self.steps(ui, (view.height() - 100.0).min(16.0 * ROW), editor);
            });
        });
    }

    fn steps(&mut self, ui: &mut egui::Ui, max_height: f32, editor: &mut Editor) {
        let (done, undone) = editor.context.map.history();
        let names = [&["As opened"], done, undone].concat();
        let current = done.len();
        let height = max_height.min(names.len() as f32 * (ROW + ROW_GAP));
        ui.spacing_mut().item_spacing.y = ROW_GAP;
        let mut list = ScrollArea::vertical().max_height(height).min_scrolled_height(height);
        if !ui.is_sizing_pass()
            && !editor.context.map.is_busy()
            && self.scrolled_to.replace(current) != Some(current)
        {
            let max_offset = names.len() as f32 * (ROW + ROW_GAP) - ROW_GAP - height;
            list = list.vertical_scroll_offset(
                (current as f32 * (ROW + ROW_GAP) - height / 2.0).min(max_offset).max(0.0),
            );
        }
        list.show_rows(ui, ROW, names.len(), |ui, rows| {
            for step in rows {
                let colour = if step > current { theme::MUTED.gamma_multiply(0.7) } else { theme::TEXT };
                let row = egui::Button::selectable(step == current, RichText::new(names[step]).color(colour));
                let row = row
                    .right_text(RichText::new(step.to_string()).weak().small())
                    .min_size(vec2(WIDTH, ROW))
                    .truncate();
                if ui.add(row).accessible_name(format!("Step {step}")).clicked() {
                    self.scrolled_to = Some(step);
                    editor.context.map.send(Request::JumpToStep(step));
                }
            }
        });
    }
}
