//! The Look tool, and the A/B comparison of two looks.

use lucide_icons::Icon;

use super::framework::{ToolInfo, ToolMode};
use super::{Hint, Tool, hints};
use crate::edit::{Edit, SetLook};
use crate::editor::{OpenMap, ToolContext};
use crate::lava::{Look, ShapeLabel};

pub(super) const INFO: ToolInfo = ToolInfo {
    lays_out: false,
    keys: &["C"],
    search_words: "colour color ramp gradient embers smoke haze",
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
        let current = cx.map.look().clone();
        let other = self.other(&current).clone();
        let edit = cx.map.look_edit(other.clone());
        cx.map.apply(edit);
        self.pair = Some([current, other]);
    }
}

/// Adds a copy of the current look, and makes that the current one.
pub(crate) fn add_look(map: &mut OpenMap) {
    let looks = &map.contents().looks;
    let name = ShapeLabel::unique_name("New look", |name| looks.named(name).is_err());
    map.apply(Edit::Look(SetLook { name: name.clone(), look: map.look().clone() }));
    map.current_look = map.contents().looks.id_of(&name).unwrap_or(map.current_look);
}

impl Tool for LookTool {
    fn hints(&self, _cx: &ToolContext) -> Vec<Hint> {
        hints(&[("Drag", "orbit"), ("B", "swap looks")])
    }

    fn uses_pointer(&self, _cx: &ToolContext) -> bool {
        false
    }

    fn reset(&mut self, cx: &ToolContext) {
        self.store(cx.map.look());
    }
}
