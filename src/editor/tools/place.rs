//! The Place tool, which puts down one prop at a time.

use std::collections::HashMap;

use glam::{DVec2, DVec3, Vec2, Vec3};
use lucide_icons::Icon;

use super::arrange;
use super::framework::{ToolInfo, ToolMode};
use super::shared::marker_drag::facing;
use super::shared::{DragThreshold, draw_hovered_prop, draw_prop_box, reroll};
use super::{CANCEL, Drag, Hint, Tool, hints};
use crate::assets::props::{self, PlacementInfo};
use crate::edit::{Edit, NewProp};
use crate::editor::commands::ToolAction;
use crate::editor::viewport::{LineStyle, Overlay};
use crate::editor::{Command, Modifiers, ToolContext};
use crate::math::hash;
use crate::view::PropInstance;
use crate::world::{Contents, ModelKey, Models, PlacedProp, PropDetails, Sheet};

pub(super) const INFO: ToolInfo = ToolInfo {
    search_words: "village buildings objects bridge blockout greybox pillar wall block ramp",
    lesson: "Choose a model on the right, and click the ground. Drag to turn it as you place it.",
    ..ToolInfo::new("Place", Icon::House, ToolMode::Objects, "Puts down one tree, house or model.")
};

/// On a steeper gradient, a cave faces downhill by itself.
const HILLSIDE_GRADIENT: f64 = 0.15;

pub(crate) struct PlaceTool {
    /// What a click places, wherever that is.
    pub next: PlacedProp,
    pub fits_ground: bool,
    /// Whether each one gets a random turn and size.
    pub varies: bool,
    /// `next`, `fits_ground` and `varies`, as each model was last placed.
    remembered: HashMap<ModelKey, (PlacedProp, bool, bool)>,
    /// The prop that a drag is turning.
    dragged: Option<PlacedProp>,
    /// Where the pointer was for the last prop. The next is not shown on top of it.
    placed_at: Option<Vec2>,
    /// Ctrl is held for the wheel, and not to erase.
    is_wheeling: bool,
}

impl Default for PlaceTool {
    fn default() -> Self {
        Self {
            next: PlacedProp::new(props::TREE, DVec2::ZERO),
            fits_ground: false,
            varies: true,
            remembered: HashMap::new(),
            dragged: None,
            placed_at: None,
            is_wheeling: false,
        }
    }
}

impl PlaceTool {
    /// The settings become those that the model last had, or that suit it.
    pub fn choose(&mut self, model: ModelKey, models: &Models) {
        self.remembered.insert(self.next.model, (self.next.clone(), self.fits_ground, self.varies));
        let info = PlacementInfo::of(model, models);
        let fresh = PlacedProp {
            stance: info.alignment,
            scale: info.default_scale,
            ..PlacedProp::new(model, DVec2::ZERO)
        }
        .with_details(PropDetails { size: info.size, ..PropDetails::default() });
        (self.next, self.fits_ground, self.varies) =
            self.remembered.remove(&model).unwrap_or((fresh, info.needs_ground_fit(), info.is_natural));
    }

    /// What a click at a point would add.
    fn prop_at(&self, position: DVec3, cx: &ToolContext) -> PlacedProp {
        let contents = cx.map.contents_without_preview();
        let point = position.truncate();
        let mut prop = PlacedProp {
            at: contents.grid().nearest_point(cx.snapped(position, false).truncate()),
            ..self.next.clone()
        };
        if self.varies {
            let [turn, size] = [0, 1].map(|which| hash::unit_float(hash::mix(cx.seed), which));
            prop.turn += 360.0 * turn;
            prop.scale = (prop.scale * (0.82 + 0.36 * size))
                .clamp(*PlacedProp::SCALE.start(), *PlacedProp::SCALE.end());
        }
        if PlacementInfo::of(prop.variant(), &contents.models).tunnel.is_some() {
            let height =
                |direction: DVec2| cx.map.committed().ground().height(point + 8.0 * direction).unwrap_or(0.0);
            let downhill = DVec2::from(DVec2::AXES.map(|axis| height(-axis) - height(axis))) / 16.0;
            if downhill.length() > HILLSIDE_GRADIENT {
                prop.turn = facing(downhill);
            }
        }
        PlacedProp { turn: cx.snap.angle(prop.turn), ..prop }.rounded()
    }

    fn shown_prop(&self, cx: &ToolContext) -> Option<PlacedProp> {
        self.dragged.clone().or_else(|| self.hovered_prop(cx))
    }

    fn hovered_prop(&self, cx: &ToolContext) -> Option<PlacedProp> {
        let Modifiers { ctrl, alt, .. } = cx.view.modifiers;
        let is_shown = if ctrl || alt {
            self.is_wheeling
        } else {
            self.placed_at.is_none_or(|at| cx.view.has_moved_from(at))
        };
        (cx.view.is_idle && is_shown).then_some(self.prop_at(cx.view.hover?, cx))
    }
}

fn instance_of(prop: &PlacedProp, cx: &ToolContext) -> Option<PropInstance> {
    let transform = prop.transform(cx.map.committed().ground()).ok()?;
    Some(PropInstance::new(
        props::model(prop.variant(), &cx.map.contents_without_preview().models),
        transform,
    ))
}

impl Tool for PlaceTool {
    fn hints(&self, cx: &ToolContext) -> Vec<Hint> {
        if cx.view.modifiers.ctrl {
            hints(&[("Click", "erase a prop"), ("Wheel", "turn"), ("Shift", "+ wheel: size")])
        } else {
            hints(&[("Click", "place"), ("Drag", "place and turn"), ("Ctrl", "erase")])
        }
    }

    fn press(&mut self, cx: &mut ToolContext) -> Option<Box<dyn Drag<Self>>> {
        if cx.view.modifiers.ctrl {
            arrange::copies::delete(&[cx.projector().pick_prop()?], cx);
            return None;
        }
        self.dragged = Some(self.prop_at(cx.view.hover?, cx));
        Some(Box::new(PlaceDrag(DragThreshold::new(cx))))
    }

    fn command(&self, command: Command, _cx: &ToolContext) -> Option<ToolAction<Self>> {
        (command == Command::Reroll).then(reroll)
    }

    /// Turns the next prop, or with Shift resizes it.
    fn wheel(&mut self, notches: f32, cx: &mut ToolContext) -> bool {
        if cx.view.modifiers.shift {
            self.next.scale = (self.next.scale * 1.1_f32.powf(notches)).clamp(0.01, *PlacedProp::SCALE.end());
        } else {
            self.next.turn += cx.snap.degrees * notches;
        }
        self.next = self.next.clone().rounded();
        self.is_wheeling = true;
        true
    }

    fn target_sheet(&self, _cx: &ToolContext) -> Option<Sheet> {
        Some(Sheet::Ground)
    }

    fn overlay(&self, cx: &ToolContext, overlay: &mut Overlay) {
        if cx.view.is_idle && cx.view.modifiers.ctrl && !self.is_wheeling {
            draw_hovered_prop(LineStyle::Warning, cx, overlay);
        }
        if let Some(prop) = self.shown_prop(cx) {
            let copies = cx.symmetry_copies().into_iter().map(|copy| prop.transformed(copy));
            for instance in
                copies.filter(|copy| !copy.coincides_with(&prop)).filter_map(|copy| instance_of(&copy, cx))
            {
                draw_prop_box(LineStyle::SymmetryOutline, &instance, cx, overlay);
            }
        }
        // The ground hides a cave's tunnel, so its walls are drawn on top.
        if let Some(tunnel) =
            PlacementInfo::of(self.next.model, &cx.map.contents_without_preview().models).tunnel
            && let Some(ghost) = self.ghost(cx)
        {
            for side in [-1.0, 1.0] {
                let wall = |[x, y, _, half_width, _]: [f32; 5]| {
                    ghost
                        .placement
                        .local_to_world(Vec3::new(x + side * half_width, y, 0.0).as_dvec3())
                        .truncate()
                };
                overlay
                    .draw(LineStyle::BrushEdge, &cx.projector().line(tunnel.sections(1.0).map(wall), None));
            }
        }
    }

    fn ghost(&self, cx: &ToolContext) -> Option<PropInstance> {
        instance_of(&self.shown_prop(cx)?, cx)
    }

    fn refresh(&mut self, cx: &ToolContext) {
        self.is_wheeling &= cx.view.modifiers.ctrl;
    }

    fn follow_map(&mut self, contents: &Contents) {
        if props::keys(&contents.models).all(|key| key != self.next.model) {
            self.choose(props::TREE, &contents.models);
        }
    }

    fn deactivate(&mut self) {
        self.dragged = None;
        self.placed_at = None;
    }
}

/// Turns the dragged prop's front to the pointer.
struct PlaceDrag(DragThreshold);

impl Drag<PlaceTool> for PlaceDrag {
    fn update(&mut self, tool: &mut PlaceTool, cx: &mut ToolContext) {
        if self.0.update(cx)
            && let Some(prop) = &mut tool.dragged
            && let Some(base) = cx.projector().on_ground(prop.at)
            && let Some(pointed) = cx.view.pointer_ray().and_then(|ray| ray.intersect_height(base.z))
        {
            prop.turn = cx.snap.angle(facing(pointed.truncate() - prop.at));
        }
    }

    fn finish(self: Box<Self>, tool: &mut PlaceTool, cx: &mut ToolContext) {
        let Some(prop) = tool.dragged.take() else { return };
        cx.map.apply(Edit::Prop(NewProp {
            fit_ground: tool.fits_ground,
            symmetry: cx.symmetry(),
            ..NewProp::from_prop(&prop, cx.map.contents_without_preview())
        }));
        if !tool.varies {
            tool.next.turn = prop.rounded().turn;
        }
        tool.placed_at = cx.view.pointer;
        cx.reroll_seed();
    }

    fn abort(self: Box<Self>, tool: &mut PlaceTool, _cx: &mut ToolContext) {
        tool.dragged = None;
    }

    fn hints(&self, tool: &PlaceTool, _cx: &ToolContext) -> Vec<Hint> {
        let turn = tool.dragged.clone().map_or(0.0, |prop| prop.rounded().turn);
        hints(&[("Drag", &format!("turn, {turn:.0}°")), ("Release", "place"), CANCEL])
    }
}
