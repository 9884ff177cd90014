//! The one table of commands that feeds the menus, the shortcuts and the help screen.

use super::Tool;
use crate::view::Shading;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Command {
    New,
    Open,
    Save,
    SaveAs,
    SaveHistory,
    Quit,
    Undo,
    Redo,
    Cancel,
    Reroll,
    Delete,
    Choose(Tool),
    Smaller,
    Larger,
    Weaker,
    Stronger,
    Pick,
    Focus,
    TopDown,
    Overview,
    Show(Shading),
    Flow,
    Help,
}

/// A key with its modifiers, such as `Ctrl+Shift+Z`. Ctrl stands for Cmd on macOS.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Chord {
    pub ctrl: bool,
    pub shift: bool,
    pub key: &'static str,
}

impl Chord {
    fn written(text: &'static str) -> Self {
        Self {
            ctrl: text.contains("Ctrl+"),
            shift: text.contains("Shift+"),
            key: text.rsplit('+').next().unwrap_or(text),
        }
    }
}

impl Command {
    /// Each menu's title, and its groups of commands.
    pub fn menus() -> [(&'static str, Vec<Vec<Self>>); 5] {
        use Command::*;
        let shadings = <Shading as clap::ValueEnum>::value_variants();
        [
            ("File", vec![vec![New, Open], vec![Save, SaveAs, SaveHistory], vec![Quit]]),
            ("Edit", vec![vec![Undo, Redo], vec![Reroll, Delete, Cancel]]),
            ("Tools", vec![Tool::ALL.map(Choose).into(), vec![Smaller, Larger, Weaker, Stronger, Pick]]),
            (
                "View",
                vec![
                    vec![Focus, TopDown, Overview],
                    shadings.iter().copied().map(Show).collect(),
                    vec![Flow],
                ],
            ),
            ("Help", vec![vec![Help]]),
        ]
    }

    pub fn all() -> impl Iterator<Item = Self> {
        Self::menus().into_iter().flat_map(|(_, groups)| groups).flatten()
    }

    fn row(self) -> (&'static str, &'static [&'static str]) {
        const DIGITS: [&str; 9] = ["1", "2", "3", "4", "5", "6", "7", "8", "9"];
        match self {
            Self::New => ("New…", &["Ctrl+N"]),
            Self::Open => ("Open…", &["Ctrl+O"]),
            Self::Save => ("Save", &["Ctrl+S"]),
            Self::SaveAs => ("Save As…", &["Ctrl+Shift+S"]),
            Self::SaveHistory => ("Save History as Script…", &[]),
            Self::Quit => ("Quit", &["Ctrl+Q"]),
            Self::Undo => ("Undo", &["Ctrl+Z"]),
            Self::Redo => ("Redo", &["Ctrl+Shift+Z", "Ctrl+Y"]),
            Self::Cancel => ("Cancel or Deselect", &["Escape"]),
            Self::Reroll => ("Reroll Shape", &["R"]),
            Self::Delete => ("Delete Shape", &["Delete", "Backspace"]),
            Self::Choose(tool) => (tool.name(), std::slice::from_ref(&DIGITS[tool as usize])),
            Self::Smaller => ("Smaller Brush", &["["]),
            Self::Larger => ("Larger Brush", &["]"]),
            Self::Weaker => ("Weaker Brush", &["-"]),
            Self::Stronger => ("Stronger Brush", &["=", "Plus"]),
            Self::Pick => ("Pick Height or Material", &["I"]),
            Self::Focus => ("Focus", &["F"]),
            Self::TopDown => ("Top-Down", &["T"]),
            Self::Overview => ("Starting View", &["Home"]),
            Self::Show(Shading::Shaded) => ("Shaded", &[]),
            Self::Show(Shading::Lod) => ("Levels of Detail", &[]),
            Self::Show(Shading::Variant) => ("Shader Variants", &[]),
            Self::Show(Shading::Slope) => ("Slope", &[]),
            Self::Show(Shading::Wireframe) => ("Wireframe", &[]),
            Self::Show(Shading::Mask) => ("Mask", &[]),
            Self::Flow => ("Flowing Lava", &[]),
            Self::Help => ("Controls", &["F1"]),
        }
    }

    pub fn label(self) -> &'static str {
        self.row().0
    }

    /// The first is the one that menus show.
    pub fn chords(self) -> impl Iterator<Item = Chord> {
        self.row().1.iter().copied().map(Chord::written)
    }

    /// Whether holding its key does it again and again.
    pub fn repeats(self) -> bool {
        matches!(self, Self::Undo | Self::Redo | Self::Smaller | Self::Larger | Self::Weaker | Self::Stronger)
    }
}
