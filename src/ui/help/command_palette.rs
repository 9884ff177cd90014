//! The command palette, which finds any command by typing.

use egui::{Align2, Button, Id, Key, Modal, Modifiers, RichText, ScrollArea, Ui, vec2};

use crate::editor::{Command, Editor};
use crate::ui::theme::{self, ROW};
use crate::ui::{keys, widgets};

const WIDTH: f32 = 480.0;
const MAX_ROWS: f32 = 11.0;

fn purpose_of(command: Command) -> &'static str {
    if let Command::Choose(tool) = command { tool.info().purpose } else { "" }
}

/// The commands that match every word of `query`, each with its menu. Names that start with the query come first.
pub(super) fn matching(query: &str) -> Vec<(&'static str, Command)> {
    let query = query.trim().to_lowercase();
    let rank = |&(menu, command): &(&str, Command)| {
        let purpose = purpose_of(command);
        let keywords = command.search_words();
        let name = command.label().to_lowercase();
        let mode = if let Command::Choose(tool) = command { tool.info().mode.label().0 } else { "" };
        let about = format!("{menu} {mode} {purpose} {keywords}").to_lowercase();
        let words = || query.split_whitespace();
        let tiers = [
            name.starts_with(&query),
            words().all(|word| name.split([' ', '-']).any(|part| part.starts_with(word))),
            words().all(|word| name.contains(word) || about.contains(word)),
        ];
        tiers.into_iter().position(|matches| matches)
    };
    let all = Command::menus()
        .into_iter()
        .flat_map(|(menu, groups)| groups.concat().into_iter().map(move |command| (menu, command)));
    let mut found = Vec::from_iter(all.filter(|entry| rank(entry).is_some()));
    found.sort_by_cached_key(rank);
    found
}

#[derive(Default)]
pub(super) struct CommandPalette {
    query: String,
    /// Nothing is selected until the user types or presses an arrow, so that Enter alone runs nothing.
    selected: Option<usize>,
}

impl CommandPalette {
    /// Returns whether it stays open.
    pub fn show(&mut self, ctx: &egui::Context, editor: &Editor, commands: &mut Vec<Command>) -> bool {
        let pressed = |key| ctx.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key));
        let [up, down, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Enter].map(pressed);
        let id = Id::unique("finder");
        let area = Modal::default_area(id).anchor(Align2::CENTER_TOP, vec2(0.0, 64.0));
        let modal = Modal::new(id).area(area).frame(theme::card().inner_margin(10)).show(ctx, |ui| {
            ui.set_width(WIDTH);
            let query_changed = widgets::search_field(ui, "Type a command or a tool", &mut self.query, true);
            let mut found = matching(&self.query);
            found.retain(|&(_, command)| command != Command::Find);
            found.sort_by_key(|&(_, command)| !editor.can(command));
            if query_changed {
                self.selected = Some(0);
            }
            if up + down > 0 {
                let moved = self.selected.map_or(down.saturating_sub(1), |row| row + down).saturating_sub(up);
                self.selected = Some(moved.min(found.len().saturating_sub(1)));
            }
            let clicked = self.list(ui, &found, editor, query_changed || up + down > 0);
            if clicked.is_some() || enter == 0 {
                return clicked;
            }
            let &(_, command) = found.get(self.selected?)?;
            editor.can(command).then_some(command)
        });
        commands.extend(modal.inner);
        modal.inner.is_none() && !modal.should_close()
    }

    /// Returns the command that was clicked.
    fn list(
        &self,
        ui: &mut Ui,
        found: &[(&str, Command)],
        editor: &Editor,
        scrolls: bool,
    ) -> Option<Command> {
        if found.is_empty() {
            ui.weak("No command has that name");
        }
        let height = (MAX_ROWS * (ROW + 4.0)).min(ui.ctx().content_rect().height() - 160.0);
        let mut clicked = None;
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            for (index, &(menu, command)) in found.iter().enumerate() {
                let purpose = purpose_of(command);
                let about = if purpose.is_empty() { menu } else { purpose };
                let name = (command.label(), RichText::new(about).small().weak());
                let row = Button::selectable(Some(index) == self.selected, name)
                    .gap(theme::GAP)
                    .min_size(vec2(WIDTH, ROW + 2.0));
                let row =
                    ui.add_enabled(editor.can(command), row.shortcut_text(keys::shortcut(ui.ctx(), command)));
                if scrolls && Some(index) == self.selected {
                    row.scroll_to_me_animation(None, egui::style::ScrollAnimation::none());
                }
                if row.accessible_name(command.label()).clicked() {
                    clicked.get_or_insert(command);
                }
            }
        });
        clicked
    }
}
