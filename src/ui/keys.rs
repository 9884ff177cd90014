//! Maps keys to commands and to camera movement, on any keyboard layout.

use std::collections::HashSet;
use std::sync::Arc;

use egui::{Event, Id, Key, Modifiers};
use glam::DVec3;

use crate::editor::{Chord, Command, Keymap};

pub(super) const CTRL: &str = if cfg!(target_os = "macos") { "Cmd" } else { "Ctrl" };

/// The fly keys, by physical position, whatever they type.
const FLY_KEYS: [(Key, DVec3); 6] = [
    (Key::W, DVec3::Y),
    (Key::S, DVec3::NEG_Y),
    (Key::A, DVec3::NEG_X),
    (Key::D, DVec3::X),
    (Key::Q, DVec3::NEG_Z),
    (Key::E, DVec3::Z),
];

#[derive(Default)]
pub(super) struct Keys {
    /// The physical keys that are held down.
    down: HashSet<Key>,
}

impl Keys {
    pub fn release_all(&mut self) {
        self.down.clear();
    }

    /// Tracks a key event, and returns the command that it triggers.
    pub fn command_for(&mut self, event: &Event, keymap: &Keymap, is_playing: bool) -> Option<Command> {
        let mut is_repeat = false;
        if let Event::Key { key, physical_key, pressed, repeat, .. } = *event {
            let physical = physical_key.unwrap_or(key);
            if !pressed {
                self.down.remove(&physical);
            } else if moves_the_view(event) {
                let is_new = self.down.insert(physical);
                return (is_playing && is_new && physical == Key::Space).then_some(Command::Jump);
            }
            is_repeat = repeat;
        }
        let command = candidate_chords(event).iter().find_map(|chord| keymap.command(chord, is_playing));
        command.filter(|command| !is_repeat || command.repeats())
    }

    pub fn modifiers(&self, modifiers: Modifiers) -> crate::editor::Modifiers {
        crate::editor::Modifiers {
            ctrl: modifiers.command,
            shift: modifiers.shift,
            alt: modifiers.alt,
            space: self.down.contains(&Key::Space),
            fly: FLY_KEYS
                .iter()
                .filter(|(key, _)| self.down.contains(key))
                .map(|&(_, direction)| direction)
                .sum(),
        }
    }
}

pub(super) fn moves_the_view(event: &Event) -> bool {
    let Event::Key { key, physical_key, modifiers, .. } = *event else { return false };
    let physical = physical_key.unwrap_or(key);
    !modifiers.command && (physical == Key::Space || FLY_KEYS.iter().any(|&(key, _)| key == physical))
}

/// The chords that a key press may stand for, the likeliest first.
pub(super) fn candidate_chords(event: &Event) -> Vec<Chord> {
    let (key, physical, modifiers) = match *event {
        Event::Key { key, physical_key, pressed: true, modifiers, .. } => {
            (key, physical_key.unwrap_or(key), modifiers)
        }
        // egui turns these three into events of their own.
        Event::Copy => (Key::C, Key::C, Modifiers::COMMAND),
        Event::Cut => (Key::X, Key::X, Modifiers::COMMAND),
        Event::Paste(_) => (Key::V, Key::V, Modifiers::COMMAND),
        _ => return Vec::new(),
    };
    // A letter means what it types. Digits go by physical position, as French keyboards type symbols there, unless
    // Shift asks for the symbol, as for a Hungarian `=`. A symbol that has no command goes by position too.
    let is = |key: Key, kind: fn(&u8) -> bool| matches!(name_of(key).as_bytes(), [only] if kind(only));
    let keys = if is(key, u8::is_ascii_alphabetic) {
        vec![key]
    } else if is(physical, u8::is_ascii_digit) && !modifiers.shift {
        vec![physical, key]
    } else {
        vec![key, physical]
    };
    let chord = |key| Chord { ctrl: modifiers.command, shift: modifiers.shift, key: name_of(key).into() };
    keys.into_iter().filter(|&key| !is_modifier(key)).map(chord).collect()
}

fn is_modifier(key: Key) -> bool {
    ["Shift", "Control", "Alt", "Super"].iter().any(|modifier| key.name().starts_with(modifier))
}

/// The key's symbol, if that is ASCII and cannot be mistaken for the plus in a chord; otherwise its name.
fn name_of(key: Key) -> &'static str {
    match key.symbol_or_name() {
        _ if key == Key::Minus => "-",
        symbol if symbol.is_ascii() && key != Key::Plus => symbol,
        _ => key.name(),
    }
}

/// Stores the keymap in egui's context, so that any control can show its shortcut.
pub(super) fn store_keymap(ctx: &egui::Context, keymap: &Keymap) {
    ctx.data_mut(|data| data.insert_temp(Id::NULL, Arc::new(keymap.clone())));
}

pub(super) fn keymap(ctx: &egui::Context) -> Arc<Keymap> {
    ctx.data(|data| data.get_temp(Id::NULL)).unwrap_or_default()
}

pub(super) fn format_chord(chord: &Chord) -> String {
    chord.to_string().replace("Ctrl", CTRL)
}

/// The command's first shortcut as text, or an empty string if it has none.
pub(super) fn shortcut(ctx: &egui::Context, command: Command) -> String {
    keymap(ctx).chords(command).first().map(format_chord).unwrap_or_default()
}

/// Translates a default key in a hint to the key that its command has been rebound to.
pub(super) fn rebound_key(ctx: &egui::Context, default_key: &str, is_playing: bool) -> String {
    let key = match default_key {
        "Ctrl" => return CTRL.into(),
        "Esc" => "Escape",
        "Del" => "Delete",
        other => other,
    };
    let command = Keymap::default().command(&String::from(key).into(), is_playing);
    command
        .filter(|&command| keymap(ctx).is_changed(command))
        .map_or(default_key.into(), |command| shortcut(ctx, command))
}

/// A tooltip that ends with the shortcuts of these commands.
pub(super) fn tip(ctx: &egui::Context, text: &str, commands: &[Command]) -> String {
    let shortcuts = commands.iter().map(|&command| shortcut(ctx, command));
    let shortcuts = Vec::from_iter(shortcuts.filter(|shortcut| !shortcut.is_empty())).join("  ");
    if shortcuts.is_empty() { text.to_owned() } else { format!("{text}  ( {shortcuts} )") }
}
