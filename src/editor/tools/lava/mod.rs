//! The Lava and Freehand tools. One drags a shape out from its centre, and the other fits shapes to a drawn line.

mod freehand;

use freehand::FreehandDrag;
use glam::{DVec2, DVec3};
use lucide_icons::Icon;

use super::framework::{ToolInfo, ToolMode};
use super::shared::DragThreshold;
use super::{CANCEL, Drag, Hint, Tool, ToolId, hints};
use crate::edit::{DEFAULT_ROUGHNESS, Edit, NewLava};
use crate::editor::commands::ToolAction;
use crate::editor::shapes::{self, reshape};
use crate::editor::viewport::{Overlay, to_millimetres};
use crate::editor::{Command, ToolContext, markers};
use crate::lava::{DEFAULT_POINTS, KeyframeTrack, Kind};

pub(super) const LAVA: ToolInfo = ToolInfo {
    keys: &["8"],
    search_words: "puddle arena pool clearing",
    lesson: "Choose Puddle, Arena or Clearing on the right, and drag out from the centre. Close in, under the view, \
             makes an arena shrink.",
    edits_shapes: true,
    ..ToolInfo::new("Lava", Icon::Droplet, ToolMode::Lava, "Drags a shape out from its centre.")
};
pub(super) const FREEHAND: ToolInfo = ToolInfo {
    keys: &["L"],
    lesson: "Draw around the lava that you want. Shapes are fitted to your line.",
    edits_shapes: true,
    ..ToolInfo::new("Freehand", Icon::Lasso, ToolMode::Lava, "Fits shapes to a line that you draw.")
};

/// How far a pool's level first lies above the ground, in metres.
pub(crate) const DEFAULT_DEPTH: f32 = 2.0;
const MIN_RADIUS: f64 = 0.5;
const MAX_RADIUS: f64 = 5000.0;

pub(crate) struct LavaTool {
    pub kind: Kind,
    pub is_pool: bool,
    /// A pool's depth at its centre.
    pub depth: f32,
    /// How far from its centre an arena burns.
    pub reach: Option<f32>,
    pub roughness: f32,
    pub points: usize,
    /// Whether a freehand line is a stream, and not the outline of a shape.
    pub draws_strokes: bool,
    pub stroke_width: f32,
}

impl Default for LavaTool {
    fn default() -> Self {
        Self {
            kind: Kind::Puddle,
            is_pool: false,
            depth: DEFAULT_DEPTH,
            reach: None,
            roughness: DEFAULT_ROUGHNESS,
            points: DEFAULT_POINTS,
            draws_strokes: false,
            stroke_width: 10.0,
        }
    }
}

impl LavaTool {
    /// Ctrl draws a clearing.
    fn acting_kind(&self, cx: &ToolContext) -> Kind {
        if cx.view.modifiers.ctrl { Kind::Clearing } else { self.kind }
    }

    /// A shape of the size that a click makes.
    fn shape_at(&self, position: DVec3, cx: &mut ToolContext) -> NewLava {
        let kind = self.acting_kind(cx);
        NewLava {
            name: String::new(),
            kind,
            centre: position.truncate().map(to_millimetres),
            radius: if kind == Kind::Arena { 60.0 } else { 10.0 },
            points: self.points,
            roughness: self.roughness,
            seed: cx.fresh_seed(),
            level: (self.is_pool && kind != Kind::Clearing)
                .then(|| to_millimetres(position.z + f64::from(self.depth))),
            reach: if kind == Kind::Arena { self.reach.map(f64::from) } else { None },
            scale: KeyframeTrack::default(),
            shift: KeyframeTrack::default(),
            turn: KeyframeTrack::default(),
            pivot: None,
            rise: KeyframeTrack::default(),
            pulls: Default::default(),
            appears: None,
            ends: None,
            repeat: None,
            warning: None,
            symmetry: None,
            look: if kind == Kind::Clearing { String::new() } else { cx.map.look_name() },
        }
    }
}

impl Tool for LavaTool {
    fn hints(&self, cx: &ToolContext) -> Vec<Hint> {
        let drag = match cx.tool {
            ToolId::Freehand if self.draws_strokes => "draw a stream".into(),
            ToolId::Freehand => "draw an outline".into(),
            _ => format!("draw {:?}", self.acting_kind(cx)).to_lowercase(),
        };
        hints(&[("Drag", &drag), ("Ctrl", "clearing")])
    }

    fn press(&mut self, cx: &mut ToolContext) -> Option<Box<dyn Drag<Self>>> {
        let position = cx.view.hover?;
        if cx.tool == ToolId::Freehand {
            return Some(Box::new(FreehandDrag::new(self.shape_at(position, cx), position)));
        }
        let centre = cx.snapped(position, self.acting_kind(cx) == Kind::Arena);
        let shape = self.shape_at(centre, cx);
        Some(Box::new(RadiusDrag {
            height: shape.level.unwrap_or(centre.z),
            shape,
            threshold: DragThreshold::new(cx),
        }))
    }

    fn command(&self, command: Command, cx: &ToolContext) -> Option<ToolAction<Self>> {
        markers::or_shape_command(command, cx)
    }

    fn overlay(&self, cx: &ToolContext, overlay: &mut Overlay) {
        shapes::draw(cx, false, None, overlay);
        if cx.tool == ToolId::Freehand
            && cx.view.is_idle
            && let Some(hover) = cx.view.hover
        {
            freehand::draw_line(self, &[hover.truncate()], cx, overlay);
        }
    }

    fn selection_bounds(&self, cx: &ToolContext) -> Option<(DVec3, f64)> {
        shapes::bounds(cx)
    }
}

/// The radius that a drag from a centre gives.
pub(super) fn dragged_radius(centre: DVec2, rim: DVec3, cx: &ToolContext) -> f64 {
    let metres = cx.snap.to_step(cx.snap.metres, rim.truncate().distance(centre));
    to_millimetres(metres.clamp(MIN_RADIUS, MAX_RADIUS))
}

struct RadiusDrag {
    shape: NewLava,
    /// The height of the plane that the pointer moves on, for a pool or off the terrain.
    height: f64,
    threshold: DragThreshold,
}

impl RadiusDrag {
    /// The edits that add the shape and its symmetry copies.
    fn edits(&self, cx: &ToolContext) -> Vec<Edit> {
        // The worker reports what is wrong with it.
        let Ok(mut shape) = self.shape.shape(&cx.map.contents().looks) else {
            return vec![Edit::Lava(self.shape.clone())];
        };
        if let Some(symmetry) = cx.symmetry() {
            symmetry.symmetrise_if_centred(&mut shape);
        }
        shape.set_shore_radius(self.shape.radius);
        reshape::add_with_copies(cx, shape.kind_name(), &[shape])
    }
}

impl Drag<LavaTool> for RadiusDrag {
    fn update(&mut self, _tool: &mut LavaTool, cx: &mut ToolContext) {
        let on_ground = if self.shape.level.is_none() { cx.view.hover } else { None };
        if self.threshold.update(cx)
            && let Some(rim) = on_ground.or_else(|| cx.view.pointer_ray()?.intersect_height(self.height))
        {
            self.shape.radius = dragged_radius(self.shape.centre, rim, cx);
            cx.map.preview(Edit::together(self.edits(cx)));
        }
    }

    fn finish(self: Box<Self>, _tool: &mut LavaTool, cx: &mut ToolContext) {
        reshape::add_and_select(cx, self.edits(cx), 1);
    }

    fn hints(&self, _tool: &LavaTool, _cx: &ToolContext) -> Vec<Hint> {
        hints(&[("Release", &format!("add, {:.1} m in radius", self.shape.radius)), CANCEL])
    }
}
