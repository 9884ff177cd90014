//! The Hazard tool, which drags out lava that repeats for ever: a rotor, or a vent that erupts.

use glam::{DVec2, DVec3};
use lucide_icons::Icon;

use super::framework::{ToolInfo, ToolMode};
use super::lava::dragged_radius;
use super::shared::DragThreshold;
use super::{CANCEL, Drag, Hint, Tool, hints};
use crate::edit::Edit;
use crate::editor::commands::ToolAction;
use crate::editor::shapes::hazards::{RotorSettings, VentSettings};
use crate::editor::shapes::{self, reshape};
use crate::editor::viewport::{Overlay, to_millimetres};
use crate::editor::{Command, ToolContext, markers, to_tick};

pub(super) const INFO: ToolInfo = ToolInfo {
    search_words: "rotor vent geyser eruption spinning periodic repeat trap",
    lesson: "Choose Rotor or Vent on the right, and drag out from its centre. Play the timeline to watch it.",
    edits_shapes: true,
    ..ToolInfo::new("Hazard", Icon::Fan, ToolMode::Lava, "Drags out a rotor, or a vent that erupts.")
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum HazardKind {
    Rotor,
    Vent,
}

pub(crate) struct HazardTool {
    pub kind: HazardKind,
    pub rotor: RotorSettings,
    pub vent: VentSettings,
}

impl Default for HazardTool {
    fn default() -> Self {
        Self {
            kind: HazardKind::Rotor,
            rotor: RotorSettings {
                blades: 3,
                width: 2.0,
                hub: 0.0,
                period: 20.0,
                is_clockwise: true,
                warning: 1.0,
            },
            vent: VentSettings { period: 20.0, seconds: 5.0, warning: 3.0 },
        }
    }
}

impl Tool for HazardTool {
    fn hints(&self, _cx: &ToolContext) -> Vec<Hint> {
        hints(&[("Drag", if self.kind == HazardKind::Rotor { "draw a rotor" } else { "draw a vent" })])
    }

    fn press(&mut self, cx: &mut ToolContext) -> Option<Box<dyn Drag<Self>>> {
        let centre = cx.snapped(cx.view.hover?, false).map(to_millimetres);
        let radius = if self.kind == HazardKind::Rotor { 12.0 } else { 3.0 };
        Some(Box::new(HazardDrag {
            centre,
            tip: DVec2::X * radius,
            seed: cx.fresh_seed(),
            threshold: DragThreshold::new(cx),
        }))
    }

    fn command(&self, command: Command, cx: &ToolContext) -> Option<ToolAction<Self>> {
        markers::or_shape_command(command, cx)
    }

    fn overlay(&self, cx: &ToolContext, overlay: &mut Overlay) {
        shapes::draw(cx, false, None, overlay);
    }

    fn selection_bounds(&self, cx: &ToolContext) -> Option<(DVec3, f64)> {
        shapes::bounds(cx)
    }
}

struct HazardDrag {
    centre: DVec3,
    /// From the centre to the rim.
    tip: DVec2,
    seed: u64,
    threshold: DragThreshold,
}

impl HazardDrag {
    /// The edits that add it with its symmetry copies, and the number of its own shapes.
    fn edits(&self, tool: &HazardTool, cx: &ToolContext) -> (Vec<Edit>, usize) {
        let centre = self.centre.truncate();
        let (name, mut shapes) = match tool.kind {
            HazardKind::Rotor => ("Rotor", tool.rotor.shapes(centre, self.tip)),
            HazardKind::Vent => ("Vent", vec![tool.vent.shape(centre, self.tip.length(), self.seed, cx)]),
        };
        shapes.iter_mut().for_each(|shape| shape.look = cx.map.look_id());
        (reshape::add_with_copies(cx, name, &shapes), shapes.len())
    }
}

impl Drag<HazardTool> for HazardDrag {
    fn update(&mut self, tool: &mut HazardTool, cx: &mut ToolContext) {
        if self.threshold.update(cx)
            && let Some(rim) =
                cx.view.hover.or_else(|| cx.view.pointer_ray()?.intersect_height(self.centre.z))
        {
            let degrees = cx.snap.angle((rim - self.centre).truncate().to_angle().to_degrees() as f32);
            self.tip = DVec2::from_angle(f64::from(degrees).to_radians())
                * dragged_radius(self.centre.truncate(), rim, cx);
            cx.map.preview(Edit::together(self.edits(tool, cx).0));
        }
    }

    fn finish(self: Box<Self>, tool: &mut HazardTool, cx: &mut ToolContext) {
        let (edits, count) = self.edits(tool, cx);
        reshape::add_and_select(cx, edits, count);
        // A vent is nothing to look at between eruptions.
        if shapes::selected(cx).iter().any(|placed| placed.shape.is_dormant(cx.timeline.seconds))
            && !cx.timeline.is_playing
        {
            let [_, full, draining, _] = tool.vent.key_times();
            cx.timeline.seconds = to_tick(full.midpoint(draining).into());
        }
    }

    fn hints(&self, _tool: &HazardTool, _cx: &ToolContext) -> Vec<Hint> {
        hints(&[("Release", &format!("add, {:.1} m in radius", self.tip.length())), CANCEL])
    }
}
