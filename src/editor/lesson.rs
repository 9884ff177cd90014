//! What a newcomer is told, once, of each kind of tool.

use serde::{Deserialize, Serialize};

use super::ToolId;

/// Tools that are used in the same way share one, named after the first of them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Lesson(ToolId);

impl Lesson {
    pub fn on(tool: ToolId) -> Self {
        use ToolId::*;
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
            ToolId::Ramp => "Drag from one place to the other, or click each end.",
            ToolId::Stamp => "Choose a shape on the right, and click the ground. Hold Ctrl to press it in.",
            ToolId::Paint => {
                "Choose a material on the right, and drag. A patch of 32 m holds four; one more pushes out the least \
                 used."
            }
            ToolId::Auto => {
                "Drag to paint by slope and height, or choose Whole map on the right. The rules there are the map's own."
            }
            ToolId::Mountain => {
                "Click three or more points round the place. Change the settings while you watch the preview, and \
                 then Apply."
            }
            ToolId::Copy => {
                "Click points round the land, and Copy. Then drag it to its new place, and Paste."
            }
            ToolId::Road => {
                "Click points along the way, and Apply. Click it again at any time to move its points."
            }
            ToolId::Lava => {
                "Choose Puddle, Arena or Clearing on the right, and drag out from the centre. Close in, under the \
                 view, makes an arena shrink."
            }
            ToolId::Select => {
                "Click a shape, and drag its handles. With Auto Key on, a drag makes a key at the playhead."
            }
            ToolId::Freehand => "Draw round the lava that you want. Shapes are fitted to your line.",
            ToolId::Spawn => {
                "Click where each player starts. With Radial symmetry, one click places them all."
            }
            ToolId::Look => {
                "Start from a preset on the right, and drag the ramp's stops below while the lava flows."
            }
            ToolId::Place => {
                "Choose a model on the right, and click the ground. Drag to turn it as you place it."
            }
            ToolId::Scatter => {
                "Choose what grows on the right, and drag over the ground. Hold Ctrl to clear it."
            }
            ToolId::Arrange => {
                "Click a prop, or drag a box round several. Then drag the arrows, the ring or the square."
            }
            ToolId::Scene => "The sun and the haze are saved with the map. A drag in the view orbits.",
            ToolId::Walk => "Blue ground can be walked on. Click two places for the route between them.",
            ToolId::Area => "Drag a rectangle. No edit will change anything outside it.",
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
