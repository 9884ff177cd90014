//! The lines and icons that are drawn over the view, as data.

use glam::Vec2;

use crate::editor::ToolId;
use crate::lava::Colour;
use crate::world::MarkerIcon;

/// From one caption to the next below it.
pub(crate) const NOTE_SPACING: Vec2 = Vec2::new(0.0, 22.0);
/// From the pointer to the first caption under it.
const NOTE_OFFSET: Vec2 = Vec2::new(0.0, 34.0);

/// Points from the view's top left, with none where the line is off the terrain or behind the camera.
pub(crate) type ScreenLine = Vec<Option<Vec2>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LineStyle {
    BrushEdge,
    BrushCore,
    Outline,
    HoveredOutline,
    SelectedOutline,
    /// A shape that symmetry changes along with the selection.
    SymmetryOutline,
    Ghost,
    Guide,
    /// From a gizmo's pivot to a handle.
    HandleArm,
    Warning,
    Conflict,
    Route,
    /// East, north or up.
    Axis(usize),
    GizmoRing,
    /// A zone's border, or the ring under a character.
    Coloured(Colour),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum HandleIcon {
    Move,
    Scale,
    Turn,
    Level,
    Pivot,
    Point,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct MarkerBadge {
    pub icon: MarkerIcon,
    /// Its team's, or else its kind's.
    pub colour: Colour,
    /// A spawn point's player, which takes the place of the icon.
    pub player: Option<usize>,
    /// The direction that it faces, on the screen.
    pub facing: Option<Vec2>,
    pub caption: Option<String>,
    pub is_selected: bool,
    pub burns: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum OverlayIcon {
    Handle {
        handle: HandleIcon,
        is_hot: bool,
    },
    Marker(MarkerBadge),
    /// Marks a landform or a wood, with the icon of the tool that makes it.
    Badge {
        tool: ToolId,
        is_hot: bool,
    },
    /// A bar that is this full.
    Health(f32, Colour),
    /// Ground that a player lacks.
    Spot,
    Vent {
        is_hot: bool,
        is_selected: bool,
    },
    Point {
        is_hot: bool,
        is_selected: bool,
    },
    Arrow {
        axis: usize,
        heading: Vec2,
        is_hot: bool,
    },
    Dot,
    Caption(String),
    Warning(String),
}

/// Positions are in points from the view's top left.
#[derive(Default)]
pub(crate) struct Overlay {
    /// Unbroken runs.
    pub lines: Vec<(LineStyle, Vec<Vec2>)>,
    pub icons: Vec<(OverlayIcon, Vec2)>,
    pointer_notes: u8,
}

impl Overlay {
    pub fn draw(&mut self, style: LineStyle, line: &[Option<Vec2>]) {
        for run in line.split(Option::is_none).filter(|run| run.len() > 1) {
            self.lines.push((style, run.iter().flatten().copied().collect()));
        }
    }

    /// Does nothing for a position that is out of view.
    pub fn icon(&mut self, icon: OverlayIcon, position: Option<Vec2>) {
        if let Some(position) = position {
            self.icons.push((icon, position));
        }
    }

    /// Puts a caption under the pointer, below any earlier ones.
    pub fn note(&mut self, note: OverlayIcon, pointer: Vec2) {
        self.icons.push((note, pointer + NOTE_OFFSET + NOTE_SPACING * f32::from(self.pointer_notes)));
        self.pointer_notes += 1;
    }
}
