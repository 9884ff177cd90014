//! In-app help: the welcome panel, tool hints, the shortcut sheet, the command palette and the preferences.

mod command_palette;
mod shortcuts;
mod tool_hint;
mod welcome;

use command_palette::CommandPalette;
use egui::Rect;
use shortcuts::ShortcutSheet;
use tool_hint::ToolHint;
use welcome::{Welcome, WelcomeAnswer};

use super::dialogs::FileCommands;
use super::dialogs::preferences::{PreferencesDialog, SCALES, SystemInfo};
use crate::editor::{Command, Editor, Preferences};

enum HelpDialog {
    Shortcuts(ShortcutSheet),
    CommandPalette(CommandPalette),
    Preferences,
}

#[derive(Default)]
pub(super) struct HelpState {
    pub system: SystemInfo,
    /// Whether hints are held back, because an error is showing where they would appear.
    pub suppresses_hints: bool,
    dialog: Option<HelpDialog>,
    welcome: Option<Welcome>,
    tool_hint: ToolHint,
}

impl HelpState {
    pub fn has_dialog(&self) -> bool {
        self.dialog.is_some()
    }

    pub fn perform(&mut self, command: Command, editor: &mut Editor, preferences: &mut Preferences) {
        let scale = &mut preferences.interface_scale;
        let mut scales = SCALES.into_iter().map(|entry| entry.0);
        match command {
            Command::Help => self.dialog = Some(HelpDialog::Shortcuts(ShortcutSheet::default())),
            Command::Find => self.dialog = Some(HelpDialog::CommandPalette(CommandPalette::default())),
            Command::Preferences => self.dialog = Some(HelpDialog::Preferences),
            Command::Welcome if editor.can(command) => {
                self.welcome = Some(Welcome::new(editor, preferences));
                editor.panels.problems = false;
                editor.panels.world_map = false;
            }
            Command::LargerInterface => *scale = scales.find(|other| other > scale).unwrap_or(*scale),
            Command::SmallerInterface => *scale = scales.rfind(|other| other < scale).unwrap_or(*scale),
            _ => {}
        }
    }

    /// Shows the welcome panel, or else the active tool's hint.
    pub fn show_over_view(
        &mut self,
        ctx: &egui::Context,
        view: Rect,
        editor: &Editor,
        preferences: &mut Preferences,
        files: &mut FileCommands,
    ) -> Option<Command> {
        let Some(welcome) = &mut self.welcome else {
            self.tool_hint.show(ctx, (!self.suppresses_hints).then_some(view), editor, preferences);
            return None;
        };
        let WelcomeAnswer { closes, intent, command } = welcome.show(ctx, view, editor);
        if let Some(intent) = intent {
            files.request(intent);
        }
        if closes {
            self.welcome = None;
            ctx.request_repaint();
        }
        command
    }

    /// Shows the open dialog, if any. Returns the commands that were chosen in it.
    pub fn show_dialog(
        &mut self,
        ctx: &egui::Context,
        editor: &mut Editor,
        preferences: &mut Preferences,
    ) -> Vec<Command> {
        let mut commands = Vec::new();
        let closed = self.dialog.take_if(|dialog| !match dialog {
            HelpDialog::Shortcuts(sheet) => sheet.show(ctx, &mut preferences.keys),
            HelpDialog::CommandPalette(palette) => palette.show(ctx, editor, &mut commands),
            HelpDialog::Preferences => PreferencesDialog {
                preferences,
                system: &self.system,
                notices: &mut editor.context.map.notices,
                commands: &mut commands,
            }
            .show(ctx),
        });
        if closed.is_some() || !commands.is_empty() {
            ctx.memory_mut(egui::Memory::stop_text_input);
            ctx.request_repaint();
        }
        commands
    }
}
