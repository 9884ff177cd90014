//! Key bindings: the defaults, with the user's overrides.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::editor::Command;

/// A key with its modifiers, such as `Ctrl+Shift+Z`. Ctrl stands for Cmd on macOS.
#[derive(Clone, Debug, Eq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub(crate) struct Chord {
    pub ctrl: bool,
    pub shift: bool,
    pub key: String,
}

impl PartialEq for Chord {
    fn eq(&self, other: &Self) -> bool {
        (self.ctrl, self.shift) == (other.ctrl, other.shift) && self.key.eq_ignore_ascii_case(&other.key)
    }
}

impl From<String> for Chord {
    fn from(text: String) -> Self {
        let parts = Vec::from_iter(text.split('+').map(str::trim));
        let has = |modifier: &str| parts.iter().any(|part| part.eq_ignore_ascii_case(modifier));
        let key = parts.last().filter(|key| !key.is_empty()).unwrap_or(&"Plus");
        Self { ctrl: has("Ctrl") || has("Cmd"), shift: has("Shift"), key: (*key).into() }
    }
}

impl fmt::Display for Chord {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let only_if = |wanted: bool, text| if wanted { text } else { "" };
        write!(out, "{}{}{}", only_if(self.ctrl, "Ctrl+"), only_if(self.shift, "Shift+"), self.key)
    }
}

impl From<Chord> for String {
    fn from(chord: Chord) -> Self {
        chord.to_string()
    }
}

/// The overrides, keyed by each command's variant name, so that a removed command does not invalidate the file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Keymap(BTreeMap<String, Vec<Chord>>);

fn name_of(command: Command) -> String {
    format!("{command:?}")
}

fn default_chords(command: Command) -> Vec<Chord> {
    command.default_keys().iter().map(|&text| String::from(text).into()).collect()
}

impl Keymap {
    /// A command's chords. Menus show the first.
    pub fn chords(&self, command: Command) -> Vec<Chord> {
        self.0.get(&name_of(command)).cloned().unwrap_or_else(|| default_chords(command))
    }

    pub fn is_changed(&self, command: Command) -> bool {
        self.0.contains_key(&name_of(command))
    }

    pub fn command(&self, pressed: &Chord, is_playing: bool) -> Option<Command> {
        let bound_to = |chord: &Chord| {
            Command::all()
                .find(|&command| command.is_available(is_playing) && self.chords(command).contains(chord))
        };
        // Some layouts need Shift to type a symbol, and it may be held to run or to smooth.
        let may_ignore_shift =
            !pressed.ctrl || !pressed.key.chars().all(char::is_alphabetic) || pressed.key == "Plus";
        bound_to(pressed)
            .or_else(|| bound_to(&Chord { shift: pressed.shift && !may_ignore_shift, ..pressed.clone() }))
    }

    /// Gives a command these chords alone. Returns the commands that have lost one of them.
    pub fn bind(&mut self, command: Command, chords: Vec<Chord>) -> Vec<Command> {
        let could_clash = |other: &Command| {
            *other != command
                && [false, true]
                    .into_iter()
                    .any(|mode| other.is_available(mode) && command.is_available(mode))
        };
        let mut losers = Vec::from_iter(Command::all().filter(could_clash));
        losers.retain(|&other| self.chords(other).iter().any(|chord| chords.contains(chord)));
        for &other in &losers {
            self.set(other, self.chords(other).into_iter().filter(|chord| !chords.contains(chord)).collect());
        }
        self.set(command, chords);
        losers
    }

    /// Like [`Self::bind`], with the default chords. Chords that the command had taken from others are given back.
    pub fn reset(&mut self, command: Command) -> Vec<Command> {
        let previous = self.chords(command);
        let losers = self.bind(command, default_chords(command));
        for other in Command::all().filter(|other| !losers.contains(other)) {
            let own = self.chords(other);
            let restored = Vec::from_iter(
                default_chords(other)
                    .into_iter()
                    .filter(|chord| own.contains(chord) || previous.contains(chord)),
            );
            if own.iter().all(|chord| restored.contains(chord)) {
                self.set(other, restored);
            }
        }
        losers
    }

    fn set(&mut self, command: Command, chords: Vec<Chord>) {
        if chords == default_chords(command) {
            self.0.remove(&name_of(command));
        } else {
            self.0.insert(name_of(command), chords);
        }
    }
}

#[test]
fn every_default_key_reaches_its_command() {
    let keymap = Keymap::default();
    for (command, is_playing) in Command::all().flat_map(|command| [(command, false), (command, true)]) {
        for chord in keymap.chords(command).iter().filter(|_| command.is_available(is_playing)) {
            assert_eq!(keymap.command(chord, is_playing), Some(command), "{chord}");
        }
    }
}
