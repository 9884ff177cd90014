//! The dialog that lists every control, and rebinds shortcuts.

use egui::{Button, Grid, Key, RichText, ScrollArea, Ui, vec2};
use lucide_icons::Icon;

use super::command_palette;
use crate::editor::{Command, Keymap};
use crate::ui::theme::{self, ROW};
use crate::ui::{keys, widgets};

const WIDTH: f32 = 840.0;
const DEFAULT_ADVICE: &str = "Click a shortcut to change it.";

const MOUSE_CONTROLS: [(&str, &str); 31] = [
    ("Apply the tool", "Left drag"),
    ("Invert or erase", "Ctrl+left drag"),
    ("Smooth", "Shift+left drag"),
    ("Brush radius, with a mouse", "Ctrl+wheel"),
    ("Brush strength", "Ctrl+Shift+wheel"),
    ("Add a point", "Click, on a line or beyond"),
    ("Move a point", "Drag it"),
    ("Remove a point", "Ctrl+click it"),
    ("Extend a road or river", "Shift+click"),
    ("Place and rotate a prop", "Press, and drag"),
    ("Rotate or scale the next prop", "Ctrl+wheel, with Shift"),
    ("Toggle snap during a drag", "Hold Ctrl"),
    ("Add to the selection", "Shift+click"),
    ("Box select", "Shift+left drag"),
    ("Add a key", "Double-click its track"),
    ("Copy keys", "Ctrl+drag them"),
    ("Remove a key or a stop", "Right-click it"),
    ("Look around", "Right drag"),
    ("Fly", "W A S D, Q E"),
    ("Fly speed", "Wheel, while looking"),
    ("Orbit", "Alt+left drag"),
    ("Pan", "Middle drag, Space+left drag"),
    ("Zoom to the cursor", "Wheel"),
    ("Orbit, on a trackpad", "Two fingers"),
    ("Pan, on a trackpad", "Shift+two fingers"),
    ("Zoom, on a trackpad", "Pinch, Ctrl+two fingers"),
    ("Walk, in a play-test", "W A S D"),
    ("Run", "With Shift"),
    ("Jump", "Space"),
    ("Run to a point", "Click or hold"),
    ("Turn the camera", "Right drag"),
];

#[derive(Default)]
pub(crate) struct ShortcutSheet {
    query: String,
    /// The command that the next key press will be bound to.
    listening: Option<Command>,
    /// A message about the last change, if there is more to say than the list shows.
    advice: Option<String>,
}

impl ShortcutSheet {
    /// Returns whether it stays open.
    pub fn show(&mut self, ctx: &egui::Context, keymap: &mut Keymap) -> bool {
        self.listen(ctx, keymap);
        let window_size = ctx.content_rect().size();
        let (closed, escaped) =
            widgets::dialog(ctx, "Controls and Shortcuts", WIDTH.min(window_size.x - 60.0), |ui| {
                widgets::search_field(ui, "Search the controls", &mut self.query, self.listening.is_none());
                let height = (window_size.y - 210.0).min(640.0);
                let list = |name| {
                    ScrollArea::vertical()
                        .id_salt(name)
                        .max_height(height)
                        .min_scrolled_height(height)
                        .auto_shrink(false)
                };
                ui.columns(2, |columns| {
                    widgets::caption(&mut columns[0], "Mouse and view");
                    list("mouse").show(&mut columns[0], |ui| self.mouse(ui));
                    widgets::caption(&mut columns[1], "Keys");
                    list("keys").show(&mut columns[1], |ui| self.shortcuts(ui, keymap));
                });
                widgets::from_right(ui, |ui| self.footer(ui, keymap))
            });
        !closed && !escaped
    }

    fn listen(&mut self, ctx: &egui::Context, keymap: &mut Keymap) {
        let Some(command) = self.listening else { return };
        let is_typing = |event: &mut egui::Event| {
            !keys::candidate_chords(event).is_empty() || matches!(event, egui::Event::Text(_))
        };
        let typed = ctx.input_mut(|input| Vec::from_iter(input.events.extract_if(.., is_typing)));
        let Some((event, chord)) =
            typed.iter().find_map(|event| Some((event, keys::candidate_chords(event).into_iter().next()?)))
        else {
            return;
        };
        if matches!(event, egui::Event::Key { modifiers: egui::Modifiers { alt: true, .. }, .. }) {
            self.advice = Some("Alt orbits the view, so shortcuts cannot use it. Press another key.".into());
            return;
        }
        if keys::moves_the_view(event) {
            self.advice = Some(format!("{} moves the view. Press another key.", chord.key));
            return;
        }
        self.listening = None;
        self.advice = None;
        if Key::from_name(&chord.key) != Some(Key::Escape) {
            self.report_unbound(&keymap.bind(command, vec![chord]));
        }
    }

    fn report_unbound(&mut self, unbound: &[Command]) {
        let names = Vec::from_iter(unbound.iter().map(|command| name_of(*command)));
        self.advice = (!names.is_empty()).then(|| format!("The key was taken from {}.", names.join(" and ")));
    }

    fn mouse(&self, ui: &mut Ui) {
        let query = self.query.trim().to_lowercase();
        ui.spacing_mut().interact_size.y = 0.0;
        Grid::new("mouse").min_col_width(170.0).spacing([8.0, 7.0]).show(ui, |ui| {
            for (action, control) in MOUSE_CONTROLS
                .into_iter()
                .filter(|row| [row.0, row.1].join(" ").to_lowercase().contains(&query))
            {
                ui.weak(action);
                ui.label(control.replace("Ctrl", keys::CTRL));
                ui.end_row();
            }
        });
    }

    fn shortcuts(&mut self, ui: &mut Ui, keymap: &mut Keymap) {
        let mut commands =
            Vec::from_iter(command_palette::matching(&self.query).into_iter().map(|entry| entry.1));
        // Commands with a default key come first. Sorting by the defaults keeps a row still when it is rebound.
        commands.sort_by_key(|&command| Keymap::default().chords(command).is_empty());
        ui.spacing_mut().item_spacing.y = 1.0;
        // Jump cannot be rebound: like the movement keys, it goes by physical position.
        for command in commands.into_iter().filter(|&command| command != Command::Jump) {
            ui.horizontal(|ui| {
                ui.weak(name_of(command));
                widgets::from_right(ui, |ui| self.binding(ui, command, keymap));
            });
        }
    }

    fn binding(&mut self, ui: &mut Ui, command: Command, keymap: &mut Keymap) {
        let chords = keymap.chords(command);
        let is_listening = self.listening == Some(command);
        let text = match &chords[..] {
            _ if is_listening => RichText::new("Press a key…"),
            [] => RichText::new("none").weak(),
            chords => RichText::new(Vec::from_iter(chords.iter().map(keys::format_chord)).join("   ")),
        };
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.add_space(theme::GAP);
        let button = ui.add(Button::new(text).selected(is_listening).min_size(vec2(110.0, ROW)));
        if button.accessible_name(format!("Shortcut of {}", name_of(command))).clicked() {
            self.listening = (!is_listening).then_some(command);
            self.advice = None;
        }
        if is_listening && !chords.is_empty() && widgets::icon_action(ui, Icon::Trash2, "Remove the shortcut")
        {
            keymap.bind(command, Vec::new());
            self.listening = None;
        }
        if keymap.is_changed(command)
            && widgets::icon_action(ui, Icon::RotateCcw, &format!("Reset {}", name_of(command)))
        {
            self.listening = None;
            self.report_unbound(&keymap.reset(command));
        }
    }

    /// Returns whether Close was clicked.
    fn footer(&mut self, ui: &mut Ui, keymap: &mut Keymap) -> bool {
        let closed = ui.add(widgets::primary_button("Close")).clicked();
        if ui.add_enabled(*keymap != Keymap::default(), Button::new("Reset All Shortcuts")).clicked() {
            *keymap = Keymap::default();
            self.listening = None;
            self.advice = None;
        }
        ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| match &self.advice {
            Some(advice) => ui.colored_label(theme::CAUTION, advice),
            None if self.listening.is_some() => ui.weak("Press Escape to cancel."),
            None => ui.weak(DEFAULT_ADVICE),
        });
        closed
    }
}

fn name_of(command: Command) -> String {
    let name = command.label().trim_end_matches('…');
    if matches!(command, Command::Choose(_)) { format!("{name} Tool") } else { name.into() }
}
