//! Placing one prop, and its ghost.

use glam::{DVec2, Vec2, Vec3};

use crate::assets::props::{self, PlacementInfo};
use crate::edit::{Edit, NewProp};
use crate::editor::gesture::{CLICK_SLOP, Gesture};
use crate::editor::{Editor, LineStyle, Overlay, ToolId};
use crate::math::hash;
use crate::view::PropInstance;
use crate::world::PlacedProp;

/// On a steeper slope, a cave faces downhill by itself.
const HILLSIDE: f64 = 0.15;

/// The turn at which a model's front looks along `direction`.
fn facing(direction: DVec2) -> f32 {
    direction.perp().to_angle().to_degrees() as f32
}

impl Editor {
    /// What a click at a place would add.
    fn prop_at(&self, place: DVec2) -> PlacedProp {
        let (settings, contents) = (&self.props, self.map.settled());
        let mut prop =
            PlacedProp { at: contents.grid().nearest_point(settings.snap.place(place)), ..settings.next };
        if settings.varies {
            let [turn, size] = [0, 1].map(|which| hash::unit_float(hash::mix(self.landforms.seed), which));
            (prop.turn, prop.scale) = (
                prop.turn + 360.0 * turn,
                (prop.scale * (0.82 + 0.36 * size))
                    .clamp(*PlacedProp::SCALE.start(), *PlacedProp::SCALE.end()),
            );
        }
        if PlacementInfo::of(prop.model, &contents.models).tunnel.is_some() {
            let height =
                |aside: DVec2| self.map.committed().ground().height(place + 8.0 * aside).unwrap_or(0.0);
            let fall = DVec2::from(DVec2::AXES.map(|axis| height(-axis) - height(axis))) / 16.0;
            prop.turn = if fall.length() > HILLSIDE { facing(fall) } else { prop.turn };
        }
        PlacedProp { turn: settings.snap.angle(prop.turn), ..prop }.rounded()
    }

    pub(in crate::editor) fn ghost(&self) -> Option<PropInstance> {
        let prop = match self.gesture {
            Gesture::Placing { prop, .. } => prop,
            Gesture::Idle if self.tool == ToolId::Place && !self.held.ctrl && !self.held.alt => {
                let has_moved_on = |(placed, pointer): (Vec2, Vec2)| placed.distance(pointer) > CLICK_SLOP;
                self.prop_at(
                    self.hover
                        .filter(|_| self.draft.stamped_at.zip(self.pointer).is_none_or(has_moved_on))?
                        .truncate(),
                )
            }
            Gesture::Idle if self.tool == ToolId::Place && self.is_wheeling_prop => {
                self.prop_at(self.hover?.truncate())
            }
            _ => return None,
        };
        Some(PropInstance::new(
            props::model(prop.model, &self.map.settled().models),
            prop.transform(self.map.committed().ground()).ok()?,
        ))
    }

    /// The ground hides a cave's tunnel, so its course is drawn on top.
    pub(super) fn draw_ghost_tunnel(&self, overlay: &mut Overlay) {
        let tunnel = PlacementInfo::of(self.props.next.model, &self.map.settled().models).tunnel;
        let Some((tunnel, ghost)) = tunnel.zip(self.ghost()) else { return };
        for side in [-1.0, 1.0] {
            let wall = |[x, y, _, half_width, _]: [f32; 5]| {
                ghost.placement.local_to_world(Vec3::new(x + side * half_width, y, 0.0).as_dvec3()).truncate()
            };
            overlay.draw(LineStyle::BrushEdge, &self.line_on(tunnel.sections(1.0).map(wall), None));
        }
    }

    pub(in crate::editor) fn begin_placing(&mut self) -> Option<Gesture> {
        if self.held.ctrl {
            let PlacedProp { id, at, .. } = self.prop_under_pointer()?;
            self.map.apply(Edit::RemoveProp { id, near: Some(at) });
            return None;
        }
        Some(Gesture::Placing { prop: self.prop_at(self.hover?.truncate()), pressed_at: self.pointer })
    }

    /// A drag turns its front to the pointer.
    pub(in crate::editor) fn aim_prop(&self, prop: &mut PlacedProp) -> Option<()> {
        let towards = self.pointer_ray()?.intersect_height(self.on_ground(prop.at)?.z)?.truncate() - prop.at;
        prop.turn = self.props.snap.angle(facing(towards));
        Some(())
    }

    pub(in crate::editor) fn place(&mut self, prop: &PlacedProp) {
        self.map.apply(Edit::Prop(NewProp {
            fit_ground: self.props.fits_ground,
            ..NewProp::from_prop(prop, self.map.settled())
        }));
        self.props.next.turn = if self.props.varies { self.props.next.turn } else { prop.rounded().turn };
        (self.draft.stamped_at, self.landforms.seed) = (self.pointer, self.fresh_seed());
    }

    /// Turns the next prop, or with Shift resizes it.
    pub(in crate::editor) fn wheel_prop(&mut self, notches: f32) {
        let next = &mut self.props.next;
        if self.held.shift {
            next.scale = (next.scale * 1.1_f32.powf(notches)).clamp(0.01, *PlacedProp::SCALE.end());
        } else {
            next.turn += self.props.snap.degrees * notches;
        }
        (*next, self.is_wheeling_prop) = (next.rounded(), true);
    }
}
