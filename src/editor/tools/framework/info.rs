//! How a tool presents itself in the toolbar, the menus and the command palette.

use lucide_icons::Icon;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::editor::tools::ToolId;
use crate::editor::tools::brush::BrushKind;

/// A group of tools. The toolbar shows one at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub(crate) enum ToolMode {
    Sculpt,
    Paint,
    Landforms,
    Lava,
    Objects,
    World,
}

impl ToolMode {
    /// Its name and its icon.
    pub fn label(self) -> (&'static str, Icon) {
        match self {
            Self::Sculpt => ("Sculpt", Icon::Shovel),
            Self::Paint => ("Paint", Icon::PaintRoller),
            Self::Landforms => ("Landforms", Icon::Mountain),
            Self::Lava => ("Lava", Icon::Flame),
            Self::Objects => ("Objects", Icon::Boxes),
            Self::World => ("World", Icon::Globe),
        }
    }

    pub fn tools(self) -> impl Iterator<Item = ToolId> {
        ToolId::ALL.iter().copied().filter(move |tool| tool.info().mode == self)
    }

    pub fn edits_terrain(self) -> bool {
        matches!(self, Self::Sculpt | Self::Paint | Self::Landforms)
    }
}

pub(crate) struct ToolInfo {
    pub name: &'static str,
    /// One sentence, for its tooltip and its panel.
    pub purpose: &'static str,
    pub icon: Icon,
    pub mode: ToolMode,
    pub keys: &'static [&'static str],
    /// What else people may type to find it.
    pub search_words: &'static str,
    /// The hint on its first use.
    pub lesson: &'static str,
    /// A tool that is used in the same way, and whose hint it shows in place of one of its own.
    pub lesson_of: Option<ToolId>,
    /// Whether lava shapes can be selected and edited with it.
    pub edits_shapes: bool,
    /// Whether it puts things on the ground, and so shows the markers, the symmetry lines and the snapping grid.
    pub lays_out: bool,
    pub brush: Option<BrushKind>,
}

impl ToolInfo {
    pub const fn new(name: &'static str, icon: Icon, mode: ToolMode, purpose: &'static str) -> Self {
        Self {
            name,
            purpose,
            icon,
            mode,
            keys: &[],
            search_words: "",
            lesson: "",
            lesson_of: None,
            edits_shapes: false,
            lays_out: matches!(mode, ToolMode::Lava | ToolMode::Objects),
            brush: None,
        }
    }
}

/// A first-use hint. Preferences name it after the tool that it belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Lesson(ToolId);

impl Lesson {
    pub fn on(tool: ToolId) -> Self {
        Self(tool.info().lesson_of.unwrap_or(tool))
    }

    /// The tool that the editor starts with also teaches the camera.
    pub fn text(self, uses_trackpad: bool) -> String {
        let camera = match (self.0, uses_trackpad) {
            (ToolId::Raise, true) => " Two fingers orbit; with Shift they pan, and with Ctrl they zoom.",
            (ToolId::Raise, false) => {
                " The right button looks around, the middle one pans, and the wheel zooms."
            }
            _ => "",
        };
        format!("{}{camera}", self.0.info().lesson)
    }
}
