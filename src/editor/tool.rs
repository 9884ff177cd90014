//! The tools, and the shelves that they stand on.

use serde::{Deserialize, Serialize};

use super::Modifiers;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum ToolId {
    Raise,
    Lower,
    Smooth,
    Flatten,
    Noise,
    Gullies,
    Erode,
    Sharpen,
    Terrace,
    Ramp,
    Stamp,
    Hole,
    Paint,
    Auto,
    Mountain,
    Copy,
    Island,
    Chasm,
    Road,
    River,
    Lava,
    Select,
    Freehand,
    Spawn,
    Look,
    Place,
    Scatter,
    Arrange,
    Scene,
    Ruler,
    Walk,
    Area,
}

impl ToolId {
    pub const COUNT: usize = Self::Area as usize + 1;
    pub const SHELVES: [(&str, &[Self]); 5] = {
        use ToolId::*;
        [
            (
                "Brushes",
                &[
                    Raise, Lower, Smooth, Flatten, Noise, Gullies, Erode, Sharpen, Terrace, Ramp, Stamp,
                    Hole, Paint, Auto,
                ],
            ),
            ("Landforms", &[Mountain, Copy, Island, Chasm, Road, River]),
            ("Arena", &[Lava, Select, Freehand, Spawn, Look]),
            ("Props", &[Place, Scatter, Arrange]),
            ("Map", &[Scene, Ruler, Walk, Area]),
        ]
    };

    pub fn is_brush(self) -> bool {
        Self::SHELVES[0].1.contains(&self)
    }

    pub fn shapes_land(self) -> bool {
        self.is_brush() || Self::SHELVES[1].1.contains(&self)
    }

    pub fn can_make_land(self) -> bool {
        matches!(self, Self::Raise | Self::Lower | Self::Stamp)
    }

    pub fn shows_shapes(self) -> bool {
        matches!(self, Self::Lava | Self::Select | Self::Freehand | Self::Spawn)
    }

    pub fn sows_props(self) -> bool {
        matches!(self, Self::Place | Self::Scatter)
    }

    pub fn shows_splines(self) -> bool {
        matches!(self, Self::Road | Self::River)
    }

    pub fn name(self) -> &'static str {
        self.row().0
    }

    pub fn purpose(self) -> &'static str {
        self.row().1
    }

    pub(super) fn keys(self) -> &'static [&'static str] {
        self.row().2
    }

    fn row(self) -> (&'static str, &'static str, &'static [&'static str]) {
        match self {
            Self::Raise => ("Raise", "Builds the ground up.", &["1"]),
            Self::Lower => ("Lower", "Digs the ground out.", &["2"]),
            Self::Smooth => ("Smooth", "Evens out bumps and edges.", &["3"]),
            Self::Flatten => ("Flatten", "Brings the ground to one height.", &["4"]),
            Self::Noise => ("Noise", "Roughens the ground.", &["6"]),
            Self::Gullies => ("Gullies", "Cuts branching gullies down slopes.", &["7"]),
            Self::Erode => ("Erode", "Wears slopes, and leaves sediment.", &["0"]),
            Self::Sharpen => ("Sharpen", "Brings out ridges and edges.", &[]),
            Self::Terrace => ("Terrace", "Cuts slopes into steps.", &[]),
            Self::Ramp => ("Ramp", "Joins two places by an even slope.", &[]),
            Self::Stamp => ("Stamp", "Presses a shape into the ground.", &[]),
            Self::Hole => ("Hole", "Cuts openings, and fills them again.", &[]),
            Self::Paint => ("Paint", "Lays a material on the ground.", &["5"]),
            Self::Auto => ("Auto-paint", "Paints by the shape of the land.", &[]),
            Self::Mountain => ("Mountain", "Raises a mountain in an outline.", &[]),
            Self::Copy => ("Copy", "Copies, turns and pastes land.", &[]),
            Self::Island => ("Island", "Sets the land in an outline afloat.", &[]),
            Self::Chasm => ("Chasm", "Takes away the land in an outline.", &[]),
            Self::Road => ("Road", "Lays a road that stays editable.", &[]),
            Self::River => ("River", "Digs a river, dry or of lava.", &[]),
            Self::Lava => ("Lava", "Drags a shape out from its centre.", &["8"]),
            Self::Select => ("Select", "Picks lava shapes to move or change.", &["9"]),
            Self::Freehand => ("Freehand", "Fits shapes to a line that you draw.", &["L"]),
            Self::Spawn => ("Spawn", "Places the players, and times them.", &["N"]),
            Self::Look => ("Look", "Sets how the lava looks and flows.", &["C"]),
            Self::Place => ("Place", "Puts down one tree, house or model.", &[]),
            Self::Scatter => ("Scatter", "Sows woods and boulder fields.", &[]),
            Self::Arrange => ("Arrange", "Picks props to move, turn or scale.", &[]),
            Self::Scene => ("Scene", "Sun, haze, overlays and bookmarks.", &["V"]),
            Self::Ruler => ("Ruler", "Measures between two places.", &[]),
            Self::Walk => ("Walk", "Shows walkable ground, and routes.", &[]),
            Self::Area => ("Area", "Keeps every edit to one rectangle.", &[]),
        }
    }

    /// The tool that acts while these keys are held.
    pub(super) fn with(self, held: Modifiers) -> Self {
        match self {
            Self::Ramp | Self::Stamp => self,
            _ if held.shift && self.is_brush() => Self::Smooth,
            Self::Raise if held.ctrl => Self::Lower,
            Self::Lower if held.ctrl => Self::Raise,
            _ => self,
        }
    }
}

/// Keeps a recorded script readable.
pub(super) fn to_millimetres(metres: f64) -> f64 {
    (metres * 1000.0).round() / 1000.0
}
