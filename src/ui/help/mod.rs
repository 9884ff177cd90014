//! Whatever helps the user about the editor, and which of it is open.

mod command_palette;
mod shortcuts;
mod tool_hint;
mod welcome;

use egui::Rect;

use super::dialogs::Files;
use super::dialogs::preferences::{PreferencesDialog, SCALES, Surroundings};
use crate::editor::{Command, Editor, Preferences};
use command_palette::Finder;
use shortcuts::Sheet;
use tool_hint::Coach;
use welcome::{Answer, Welcome};

enum Dialog {
    Sheet(Sheet),
    Finder(Finder),
    Preferences,
}

#[derive(Default)]
pub(super) struct Guidance {
    pub surroundings: Surroundings,
    /// An error has the place where a hint would be.
    pub holds_hints: bool,
    dialog: Option<Dialog>,
    welcome: Option<Welcome>,
    coach: Coach,
}

impl Guidance {
    pub fn has_dialog(&self) -> bool {
        self.dialog.is_some()
    }

    pub fn perform(&mut self, command: Command, editor: &mut Editor, preferences: &mut Preferences) {
        let (scale, mut scales) = (&mut preferences.interface_scale, SCALES.into_iter().map(|entry| entry.0));
        match command {
            Command::Help => self.dialog = Some(Dialog::Sheet(Sheet::default())),
            Command::Find => self.dialog = Some(Dialog::Finder(Finder::default())),
            Command::Preferences => self.dialog = Some(Dialog::Preferences),
            Command::Welcome if editor.can(command) => {
                (self.welcome, editor.shows_problems, editor.shows_world_map) =
                    (Some(Welcome::new(editor, preferences)), false, false)
            }
            Command::LargerInterface => *scale = scales.find(|other| other > scale).unwrap_or(*scale),
            Command::SmallerInterface => *scale = scales.rfind(|other| other < scale).unwrap_or(*scale),
            _ => {}
        }
    }

    /// The welcome panel, or else the chosen tool's hint.
    pub fn show_over_view(
        &mut self,
        ctx: &egui::Context,
        view: Rect,
        editor: &Editor,
        preferences: &mut Preferences,
        files: &mut Files,
    ) -> Option<Command> {
        let Some(welcome) = &mut self.welcome else {
            self.coach.show(ctx, (!self.holds_hints).then_some(view), editor, preferences);
            return None;
        };
        let Answer { closes, intent, command } = welcome.show(ctx, view, editor);
        intent.into_iter().for_each(|intent| files.intend(intent));
        if closes {
            self.welcome = None;
            ctx.request_repaint();
        }
        command
    }

    /// Returns the commands that were asked for in it.
    pub fn show_dialog(
        &mut self,
        ctx: &egui::Context,
        editor: &mut Editor,
        preferences: &mut Preferences,
    ) -> Vec<Command> {
        let (mut commands, surroundings) = (Vec::new(), &self.surroundings);
        let closed = self.dialog.take_if(|dialog| !match dialog {
            Dialog::Sheet(sheet) => sheet.show(ctx, &mut preferences.keys),
            Dialog::Finder(finder) => finder.show(ctx, editor, &mut commands),
            Dialog::Preferences => PreferencesDialog {
                preferences,
                surroundings,
                notices: &mut editor.map.notices,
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
