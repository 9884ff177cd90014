//! Buttons that stand for commands, with each one's state, name and shortcut.

use egui::{Button, Ui};
use lucide_icons::Icon;

use super::theme::ROW;
use super::{keys, widgets};
use crate::editor::{Command, Editor};

pub(super) struct Buttons<'a> {
    pub editor: &'a Editor,
    pub commands: &'a mut Vec<Command>,
}

impl Buttons<'_> {
    pub fn icons(&mut self, ui: &mut Ui, buttons: &[(Command, Icon)]) {
        buttons.iter().for_each(|&(command, icon)| self.icon(ui, command, icon, command.label()));
    }

    pub fn icon(&mut self, ui: &mut Ui, command: Command, icon: Icon, tip: &str) {
        let (name, is_on) = (format!("{} button", command.label()), self.editor.is_on(command));
        let button = ui
            .add_enabled_ui(self.editor.can(command), |ui| widgets::icon_button(ui, icon, &name, is_on))
            .inner;
        let tip = keys::tip(ui.ctx(), tip, &[command]);
        self.commands
            .extend(button.on_hover_text(&tip).on_disabled_hover_text(&tip).clicked().then_some(command));
    }

    pub fn worded(&mut self, ui: &mut Ui, (command, name, tip): (Command, &str, &str), width: f32) {
        let button = Button::new(name).selected(self.editor.is_on(command));
        let button =
            ui.add_enabled_ui(self.editor.can(command), |ui| ui.add_sized([width, ROW], button)).inner;
        let tip = keys::tip(ui.ctx(), tip, &[command]);
        self.commands
            .extend(button.on_hover_text(&tip).on_disabled_hover_text(&tip).clicked().then_some(command));
    }

    /// Side by side, across the panel. Each has a name and a tooltip.
    pub fn row(&mut self, ui: &mut Ui, buttons: &[(Command, &str, &str)]) {
        widgets::side_by_side(ui, buttons, |ui, &button, width| self.worded(ui, button, width));
    }
}
