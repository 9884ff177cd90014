//! The Look tool, and the A/B comparison of two looks.

use lucide_icons::Icon;

use super::framework::{ToolInfo, ToolMode};
use super::{Hint, Tool, hints};
use crate::editor::ToolContext;
use crate::lava::Look;

pub(super) const INFO: ToolInfo = ToolInfo {
    keys: &["C"],
    search_words: "colour color ramp gradient",
    lesson: "Start from a preset on the right, and drag the ramp's stops below while the lava flows.",
    ..ToolInfo::new("Look", Icon::Palette, ToolMode::Lava, "Sets how the lava looks and flows.")
};

/// A flip is an edit, and can be undone. So both looks are kept, and the other is whichever the map does not have.
#[derive(Default)]
pub(crate) struct LookTool {
    /// The look that was stored, and the one that the last flip applied.
    pair: Option<[Look; 2]>,
}

impl LookTool {
    /// Keeps a look to compare later ones with.
    pub fn store(&mut self, look: &Look) {
        self.pair = Some([look.clone(), look.clone()]);
    }

    pub fn other<'a>(&'a self, current: &'a Look) -> &'a Look {
        match &self.pair {
            Some([stored, applied]) if stored == current => applied,
            Some([stored, _]) => stored,
            None => current,
        }
    }

    pub fn flip(&mut self, cx: &mut ToolContext) {
        let current = cx.look().clone();
        let other = self.other(&current).clone();
        cx.map.apply(cx.look_edit(other.clone()));
        self.pair = Some([current, other]);
    }
}

impl Tool for LookTool {
    fn hints(&self, _cx: &ToolContext) -> Vec<Hint> {
        hints(&[("Drag", "orbit"), ("B", "swap looks")])
    }

    fn uses_pointer(&self, _cx: &ToolContext) -> bool {
        false
    }

    fn reset(&mut self, cx: &ToolContext) {
        self.store(cx.look());
    }
}
