//! What a newcomer is told, once, of each kind of tool.

use serde::{Deserialize, Serialize};

use super::Tool;

/// Tools that are used in the same way share one, named after the first of them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Lesson(Tool);

impl Lesson {
    pub fn on(tool: Tool) -> Self {
        use Tool::*;
        Self(match tool {
            Lower | Smooth | Flatten | Noise | Gullies | Erode | Sharpen | Terrace | Hole => Raise,
            Island | Chasm => Mountain,
            River => Road,
            Ruler => Ramp,
            own => own,
        })
    }

    pub fn text(self, uses_trackpad: bool) -> &'static str {
        match self.0 {
            Tool::Ramp => "Drag from one place to the other, or click each end.",
            Tool::Stamp => "Choose a shape on the right, and click the ground. Hold Ctrl to press it in.",
            Tool::Paint => {
                "Choose a material on the right, and drag. A patch of 32 m holds four; one more pushes out the least \
                 used."
            }
            Tool::Auto => {
                "Drag to paint by slope and height, or choose Whole map on the right. The rules there are the map's own."
            }
            Tool::Mountain => {
                "Click three or more points round the place. Change the settings while you watch the preview, and \
                 then Apply."
            }
            Tool::Copy => "Click points round the land, and Copy. Then drag it to its new place, and Paste.",
            Tool::Road => {
                "Click points along the way, and Apply. Click it again at any time to move its points."
            }
            Tool::Lava => {
                "Choose Puddle, Arena or Clearing on the right, and drag out from the centre. Close in, under the \
                 view, makes an arena shrink."
            }
            Tool::Select => {
                "Click a shape, and drag its handles. With Auto Key on, a drag makes a key at the playhead."
            }
            Tool::Freehand => "Draw round the lava that you want. Shapes are fitted to your line.",
            Tool::Spawn => "Click where each player starts. With Radial symmetry, one click places them all.",
            Tool::Look => {
                "Start from a preset on the right, and drag the ramp's stops below while the lava flows."
            }
            Tool::Place => {
                "Choose a model on the right, and click the ground. Drag to turn it as you place it."
            }
            Tool::Scatter => {
                "Choose what grows on the right, and drag over the ground. Hold Ctrl to clear it."
            }
            Tool::Arrange => {
                "Click a prop, or drag a box round several. Then drag the arrows, the ring or the square."
            }
            Tool::Scene => "The sun and the haze are saved with the map. A drag in the view orbits.",
            Tool::Walk => "Blue ground can be walked on. Click two places for the route between them.",
            Tool::Area => "Drag a rectangle. No edit will change anything outside it.",
            _ if uses_trackpad => {
                "Drag on the ground to sculpt it; Ctrl inverts, and Shift smooths. Two fingers orbit; with Shift they \
                 pan, and with Ctrl they zoom."
            }
            _ => {
                "Drag on the ground to sculpt it; Ctrl inverts, and Shift smooths. The right button looks round, the \
                 middle one pans, and the wheel zooms."
            }
        }
    }
}
