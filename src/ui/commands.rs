//! A per-frame snapshot of the commands' states, with buttons for them and a queue of those that were clicked.

use egui::{Button, Response, Ui};
use lucide_icons::Icon;

use super::{keys, theme, widgets};
use crate::editor::{Command, CommandState, Editor};

/// Panels get this in place of the editor.
pub(crate) struct Commands {
    states: Vec<(Command, CommandState)>,
    pub clicked: Vec<Command>,
}

impl Commands {
    pub fn of(editor: &Editor) -> Self {
        Self {
            states: Command::all().map(|command| (command, editor.command_state(command))).collect(),
            clicked: Vec::new(),
        }
    }

    pub fn state(&self, command: Command) -> CommandState {
        self.states.iter().find(|entry| entry.0 == command).expect("every command is in a menu").1
    }

    /// Queues a command, to run once the panels have been drawn.
    pub fn push(&mut self, command: Command) {
        self.clicked.push(command);
    }

    fn button(
        &mut self,
        ui: &mut Ui,
        command: Command,
        tip: &str,
        add: impl FnOnce(&mut Ui, bool) -> Response,
    ) {
        let CommandState { is_enabled, is_checked, .. } = self.state(command);
        let button = ui.add_enabled_ui(is_enabled, |ui| add(ui, is_checked)).inner;
        let tip = keys::tip(ui.ctx(), tip, &[command]);
        if button.on_hover_text(&tip).on_disabled_hover_text(&tip).clicked() {
            self.push(command);
        }
    }

    pub fn icons(&mut self, ui: &mut Ui, buttons: &[(Command, Icon)]) {
        for &(command, icon) in buttons {
            self.icon(ui, command, icon, command.label());
        }
    }

    pub fn icon(&mut self, ui: &mut Ui, command: Command, icon: Icon, tip: &str) {
        let name = format!("{} button", command.label());
        self.button(ui, command, tip, |ui, is_checked| widgets::icon_button(ui, icon, &name, is_checked));
    }

    pub fn text_button(&mut self, ui: &mut Ui, (command, name, tip): (Command, &str, &str), width: f32) {
        self.button(ui, command, tip, |ui, is_checked| {
            ui.add_sized([width, theme::ROW], Button::new(name).selected(is_checked))
        });
    }

    /// Buttons side by side across the panel, each with a name and a tooltip.
    pub fn row(&mut self, ui: &mut Ui, buttons: &[(Command, &str, &str)]) {
        widgets::side_by_side(ui, buttons, |ui, &button, width| self.text_button(ui, button, width));
    }
}
