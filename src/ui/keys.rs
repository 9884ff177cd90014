//! Keys to commands and to flight, on any keyboard layout.

use std::collections::HashSet;

use egui::{Event, Key, KeyboardShortcut, Modifiers};
use glam::DVec3;

use crate::editor::{Chord, Command, Held};

/// By their place on the keyboard, whatever they type.
const FLIGHT: [(Key, DVec3); 6] = [
    (Key::W, DVec3::Y),
    (Key::S, DVec3::NEG_Y),
    (Key::A, DVec3::NEG_X),
    (Key::D, DVec3::X),
    (Key::Q, DVec3::NEG_Z),
    (Key::E, DVec3::Z),
];

#[derive(Default)]
pub(super) struct Keys {
    /// Physical keys.
    down: HashSet<Key>,
}

impl Keys {
    pub fn release_all(&mut self) {
        self.down.clear();
    }

    /// Follows an event, and returns the command that it asks for.
    pub fn command_for(&mut self, event: &Event, is_playing: bool) -> Option<Command> {
        let (key, physical_key, pressed, repeat, modifiers) = match *event {
            Event::Key { key, physical_key, pressed, repeat, modifiers } => {
                (key, physical_key, pressed, repeat, modifiers)
            }
            // egui turns these two shortcuts into events of their own.
            Event::Copy => return Some(Command::CopyKeys),
            Event::Paste(_) => return Some(Command::PasteKeys),
            _ => return None,
        };
        let physical = physical_key.unwrap_or(key);
        if !pressed {
            self.down.remove(&physical);
            return None;
        }
        if !modifiers.command && (physical == Key::Space || FLIGHT.iter().any(|&(key, _)| key == physical)) {
            let is_new = self.down.insert(physical);
            return (is_playing && is_new && physical == Key::Space).then_some(Command::Jump);
        }
        // A letter means what it types. Digits go by place, as French keyboards type symbols there,
        // and so does a symbol that has no command.
        let is =
            |key: Key, kind: fn(&u8) -> bool| matches!(key.symbol_or_name().as_bytes(), [only] if kind(only));
        let by = |key| bound_to(key, modifiers, is_playing);
        let command = match () {
            () if is(key, u8::is_ascii_alphabetic) => by(key),
            () if is(physical, u8::is_ascii_digit) => by(physical).or_else(|| by(key)),
            () => by(key).or_else(|| by(physical)),
        };
        command.filter(|command| !repeat || command.repeats())
    }

    pub fn held(&self, modifiers: Modifiers) -> Held {
        Held {
            ctrl: modifiers.command,
            shift: modifiers.shift,
            alt: modifiers.alt,
            space: self.down.contains(&Key::Space),
            fly: FLIGHT
                .iter()
                .filter(|(key, _)| self.down.contains(key))
                .map(|&(_, direction)| direction)
                .sum(),
        }
    }
}

fn bound_to(key: Key, modifiers: Modifiers, is_playing: bool) -> Option<Command> {
    // Some layouts need Shift to type a symbol, so it counts only together with Ctrl.
    let matches = |chord: Chord| {
        Key::from_name(chord.key) == Some(key)
            && chord.ctrl == modifiers.command
            && (!chord.ctrl || chord.shift == modifiers.shift)
    };
    Command::all().find(|command| command.is_at_hand(is_playing) && command.chords().any(matches))
}

pub(super) fn written(ctx: &egui::Context, chord: Chord) -> String {
    let only_if = |wanted: bool, modifier| if wanted { modifier } else { Modifiers::NONE };
    let modifiers = only_if(chord.ctrl, Modifiers::COMMAND) | only_if(chord.shift, Modifiers::SHIFT);
    let with_modifiers = Key::from_name(chord.key).filter(|_| chord.ctrl);
    with_modifiers
        .map_or(chord.key.to_owned(), |key| ctx.format_shortcut(&KeyboardShortcut::new(modifiers, key)))
}

/// Empty for a command that has none.
pub(super) fn shortcut(ctx: &egui::Context, command: Command) -> String {
    command.chords().next().map(|chord| written(ctx, chord)).unwrap_or_default()
}

/// A tooltip that ends with the shortcuts of these commands.
pub(super) fn tip(ctx: &egui::Context, text: &str, commands: &[Command]) -> String {
    let shortcuts = commands.iter().map(|&command| shortcut(ctx, command)).collect::<Vec<_>>().join("  ");
    if shortcuts.is_empty() { text.to_owned() } else { format!("{text}  ( {shortcuts} )") }
}
