//! What the pointer does in the view, as one state machine.

use std::mem;

use glam::{DVec2, DVec3, Vec2};

use super::drawing::Sketch;
use super::handles::Grip;
use super::live_stroke::LiveStroke;
use super::props::PropGrip;
use super::tool::to_millimetres;
use super::{ApplyMode, Editor, Request, Selection, ShapeHandle, ToolId};
use crate::edit::{Edit, NewLava, Stroke};
use crate::lava::Kind;
use crate::view::pick;
use crate::world::{PlacedProp, WorkArea};

/// A press that moves less than this many points is a click.
pub(super) const CLICK_SLOP: f32 = 4.0;
const SMALLEST_SHAPE: f64 = 0.5;
const LARGEST_SHAPE: f64 = 5000.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MouseButton {
    Left,
    Middle,
    Right,
}

/// The keys that are down.
#[derive(Clone, Copy, Default)]
pub(crate) struct Modifiers {
    pub ctrl: bool,
    pub shift: bool,
    pub alt: bool,
    pub space: bool,
    /// To the right, forwards and up.
    pub fly: DVec3,
}

#[derive(Clone, Copy)]
pub(crate) enum PointerInput {
    /// From the view's top left.
    Move(Vec2),
    Leave,
    Press(MouseButton),
    Release(MouseButton),
    /// Notches away from the user.
    Wheel(f32),
    /// The same, but it zooms whatever keys are held.
    Pinch(f32),
    /// Two fingers have moved this many points.
    Swipe(Vec2),
}

pub(super) enum Gesture {
    Idle,
    /// The next click picks a height or a material.
    Picking,
    /// The next click places the centre of symmetry.
    Centring,
    Brushing(Box<LiveStroke>),
    /// `pressed_at` is none once the press has become a drag.
    Drawing {
        shape: Box<NewLava>,
        height: f64,
        pressed_at: Option<Vec2>,
    },
    Sketching(Box<Sketch>),
    Adjusting {
        grip: Grip,
        is_drag: bool,
    },
    Boxing {
        from: Vec2,
    },
    MovingSpawn {
        pressed_at: Option<Vec2>,
    },
    /// A point of the draft is held.
    Plotting {
        index: usize,
        pressed_at: Option<Vec2>,
    },
    /// The selected spline's selected point is held.
    Routing {
        is_new: bool,
        pressed_at: Option<Vec2>,
    },
    Pasting,
    Spanning {
        pressed_at: Option<Vec2>,
    },
    Placing {
        prop: PlacedProp,
        pressed_at: Option<Vec2>,
    },
    Scattering {
        path: Vec<DVec2>,
        erases: bool,
    },
    Arranging(Box<PropGrip>),
    /// The work area is being dragged out.
    Bounding {
        from: DVec3,
        pressed_at: Vec2,
        area: Option<WorkArea>,
    },
    /// The character runs after the pointer.
    Leading,
    Looking,
    Orbiting {
        pivot: DVec3,
    },
    Panning {
        grabbed: DVec3,
        button: MouseButton,
    },
}

impl Gesture {
    /// The button whose release ends it.
    fn button(&self) -> Option<MouseButton> {
        match *self {
            Self::Idle | Self::Picking | Self::Centring => None,
            Self::Looking => Some(MouseButton::Right),
            Self::Panning { button, .. } => Some(button),
            _ => Some(MouseButton::Left),
        }
    }
}

impl Editor {
    pub fn is_dragging(&self) -> bool {
        self.gesture.button().is_some()
    }

    /// `now` is when it happened, in seconds.
    pub fn input(&mut self, input: PointerInput, now: f64) {
        match input {
            PointerInput::Move(to) => {
                let from = self.pointer.replace(to).unwrap_or(to);
                self.drag(to - from, now);
            }
            PointerInput::Leave if !self.is_dragging() => self.pointer = None,
            PointerInput::Press(button) if self.play.is_some() && self.pointer.is_some() => {
                let gesture = self.press_in_play(button);
                if !self.is_dragging() {
                    self.gesture = gesture;
                }
            }
            PointerInput::Press(button) if !self.is_dragging() => self.press(button, now),
            PointerInput::Release(button) if self.gesture.button() == Some(button) => {
                self.drag(Vec2::ZERO, now);
                self.finish_gesture();
            }
            PointerInput::Wheel(notches) => self.wheel(notches),
            PointerInput::Pinch(notches) => self.zoom(notches),
            PointerInput::Swipe(by) => self.swipe(by),
            _ => {}
        }
    }

    fn press(&mut self, button: MouseButton, now: f64) {
        let Some(ray) = self.pointer_ray() else { return };
        self.hover = self.aim();
        let anchor = self.navigator.pivot_on(ray, self.map.committed());
        self.gesture = match button {
            MouseButton::Right => Gesture::Looking,
            MouseButton::Left if self.held.alt => Gesture::Orbiting { pivot: anchor },
            MouseButton::Left if !self.held.space => self.use_tool(now).unwrap_or(Gesture::Idle),
            _ => Gesture::Panning { grabbed: anchor, button },
        };
    }

    fn use_tool(&mut self, now: f64) -> Option<Gesture> {
        match (&self.gesture, self.tool) {
            (Gesture::Picking, _) => self.pick_under_pointer(),
            (Gesture::Centring, _) => self.symmetry.centre = self.hover?.truncate().round(),
            (_, ToolId::Select) => return self.begin_selecting(),
            (_, ToolId::Place) => return self.begin_placing(),
            (_, ToolId::Arrange) => return self.begin_arranging(),
            (_, ToolId::Area) => return self.begin_bounding(),
            (_, ToolId::Spawn) => return self.begin_spawning(),
            (_, ToolId::Lava | ToolId::Freehand) => return self.begin_drawing(),
            (_, ToolId::Road | ToolId::River) => return self.begin_routing(),
            (_, ToolId::Ramp | ToolId::Ruler | ToolId::Walk) => return self.begin_spanning(),
            (_, ToolId::Stamp) => self.press_stamp(),
            _ if self.draws_outline() => return self.begin_plotting(),
            (_, ToolId::Scatter) => return self.begin_scattering(),
            (_, ToolId::Copy) => {
                self.draft.paste_at = self.plotted();
                return Some(Gesture::Pasting);
            }
            _ if self.spread() == Some(ApplyMode::Pointer) => return self.begin_brushing(now),
            // There is nothing to edit in the view, so the plain drag is free.
            _ => {
                let pivot = self.navigator.pivot_on(self.pointer_ray()?, self.map.committed());
                return Some(Gesture::Orbiting { pivot });
            }
        }
        None
    }

    fn begin_brushing(&self, now: f64) -> Option<Gesture> {
        let place = self.hover?;
        let height = self.map.committed().ground().with_sheet(self.sheet()).height(place.truncate()).ok()?;
        let settings = self.brush.stroke(self.tool, self.held, height, &self.map.contents().materials)?;
        let settings = Stroke { symmetry: self.symmetry.get(), ..settings };
        Some(Gesture::Brushing(Box::new(LiveStroke::new(settings, place.truncate(), place.z, now))))
    }

    fn begin_selecting(&mut self) -> Option<Gesture> {
        if let Some((handle, place)) = self.handle_under_pointer() {
            return Some(Gesture::Adjusting { grip: self.grip(handle, place)?, is_drag: false });
        }
        if self.held.shift || self.held.ctrl {
            return Some(Gesture::Boxing { from: self.pointer? });
        }
        if self.spawn_under_pointer().is_some() {
            return self.begin_spawning();
        }
        let Some(id) = self.shape_under_pointer() else {
            self.selection = Selection::default();
            return Some(Gesture::Boxing { from: self.pointer? });
        };
        self.grab(id);
        let level = self.map.contents().lava.get(id)?.shape.pose(self.timeline.seconds).level;
        let place = level.and_then(|level| self.pointer_ray()?.intersect_height(level)).or(self.hover)?;
        Some(Gesture::Adjusting { grip: self.grip(ShapeHandle::Move, place)?, is_drag: false })
    }

    fn begin_spawning(&mut self) -> Option<Gesture> {
        match self.spawn_under_pointer() {
            Some(spawn) => self.select_spawn(Some(spawn.id)),
            None if self.held.ctrl => return None,
            None => self.add_spawns(self.hover?),
        }
        if self.held.ctrl {
            self.delete_spawns();
            return None;
        }
        Some(Gesture::MovingSpawn { pressed_at: self.pointer })
    }

    fn begin_drawing(&mut self) -> Option<Gesture> {
        let (place, seed) = (self.hover?, self.fresh_seed());
        if self.tool == ToolId::Freehand {
            let settings = self.lava.shape_at(place, self.held, seed);
            return Some(Gesture::Sketching(Box::new(Sketch {
                points: vec![place.truncate()],
                settings,
                height: place.z,
            })));
        }
        let place = self.snapped(place, self.lava.kind_with(self.held) == Kind::Arena);
        let shape = Box::new(self.lava.shape_at(place, self.held, seed));
        Some(Gesture::Drawing { height: shape.level.unwrap_or(place.z), shape, pressed_at: self.pointer })
    }

    fn drag(&mut self, by: Vec2, now: f64) {
        let (Some(pointer), Some(ray)) = (self.pointer, self.pointer_ray()) else { return };
        let is_drag = |pressed_at: &mut Option<Vec2>| {
            pressed_at.take_if(|start| start.distance(pointer) > CLICK_SLOP);
            pressed_at.is_none()
        };
        let (mut gesture, land) = (mem::replace(&mut self.gesture, Gesture::Idle), self.map.committed());
        match &mut gesture {
            Gesture::Idle
            | Gesture::Picking
            | Gesture::Centring
            | Gesture::Boxing { .. }
            | Gesture::Leading => {}
            Gesture::Brushing(live) => {
                let past_the_edge = || {
                    ray.intersect_height(live.height)
                        .filter(|place| place.truncate().distance(live.place()) < 256.0)
                };
                let place = self.aim().or_else(past_the_edge).unwrap_or(live.place().extend(live.height));
                live.height = place.z;
                if !live.extend(place.truncate(), now) {
                    let sequel = live.sequel(now);
                    self.map.send(Request::FinishStroke(mem::replace(&mut **live, sequel).finished()));
                }
            }
            Gesture::Drawing { shape, height, pressed_at } => {
                let on_ground = shape.level.is_none().then(|| pick(ray, land)).flatten();
                if let Some(rim) = on_ground.or(ray.intersect_height(*height)).filter(|_| is_drag(pressed_at))
                {
                    shape.radius = to_millimetres(
                        rim.truncate().distance(shape.centre).clamp(SMALLEST_SHAPE, LARGEST_SHAPE),
                    );
                    self.map.preview(Edit::together(self.poured(shape)));
                }
            }
            Gesture::Sketching(sketch) => {
                if let Some(place) = pick(ray, land).or(ray.intersect_height(sketch.height)) {
                    self.extend_sketch(sketch, place);
                }
            }
            Gesture::Adjusting { grip, is_drag } => {
                *is_drag |= grip.pressed_at.distance(pointer) > CLICK_SLOP;
                if let Some(edit) = is_drag.then(|| self.dragged(*grip)).flatten() {
                    self.map.preview(edit);
                }
            }
            Gesture::MovingSpawn { pressed_at } => {
                if let Some(place) = pick(ray, land).filter(|_| is_drag(pressed_at)) {
                    self.map.preview(self.spawns_moved(place.truncate()));
                }
            }
            Gesture::Plotting { index, pressed_at } => {
                self.hover = self.aim();
                if let Some(to) = self.plotted().filter(|_| is_drag(pressed_at)) {
                    self.change_draft_points(|points| {
                        points.get_mut(*index).into_iter().for_each(|point| *point = to)
                    });
                }
            }
            Gesture::Routing { is_new, pressed_at } => {
                self.hover = self.aim();
                if let Some(to) = self.plotted().filter(|_| is_drag(pressed_at)) {
                    self.move_spline_point(to, *is_new);
                }
            }
            Gesture::Bounding { from, pressed_at, area } => {
                *area = self.bounded(*from, *pressed_at).or(*area)
            }
            Gesture::Pasting => {
                self.hover = self.aim();
                self.draft.paste_at = self.plotted().or(self.draft.paste_at);
            }
            Gesture::Spanning { pressed_at } => {
                self.hover = self.aim();
                is_drag(pressed_at);
            }
            Gesture::Placing { prop, pressed_at } => _ = is_drag(pressed_at).then(|| self.aim_prop(prop)),
            Gesture::Scattering { path, erases } => _ = self.extend_scatter(path, *erases),
            Gesture::Arranging(grip) => {
                if let Some(edit) = self.props_dragged(grip) {
                    self.map.preview(Some(edit));
                }
            }
            Gesture::Looking => match &mut self.play {
                Some(play) => play.look(by),
                None => self.navigator.turn(self.navigator.camera.eye, by),
            },
            Gesture::Orbiting { pivot } => self.navigator.orbit(*pivot, by, land),
            Gesture::Panning { grabbed, .. } => self.navigator.pan(*grabbed, ray),
        }
        self.gesture = gesture;
    }

    /// A brush works on while the pointer rests.
    pub(super) fn continue_gesture(&mut self, now: f64) {
        if matches!(self.gesture, Gesture::Brushing(_)) {
            self.drag(Vec2::ZERO, now);
        }
        if let Gesture::Brushing(live) = &self.gesture {
            self.map.send(Request::StrokeSoFar(live.so_far()));
        }
    }

    /// Ends the gesture, keeping what it has done.
    pub fn finish_gesture(&mut self) {
        match mem::replace(&mut self.gesture, Gesture::Idle) {
            Gesture::Brushing(live) => self.map.send(Request::FinishStroke(live.finished())),
            Gesture::Drawing { shape, .. } => self.add_and_select(self.poured(&shape), 1),
            Gesture::Bounding { area: Some(area), .. } => self.map.send(Request::SetWorkArea(Some(area))),
            Gesture::Sketching(sketch) => self.finish_sketch(&sketch),
            Gesture::Spanning { pressed_at: None } => self.close_span(),
            Gesture::Placing { prop, .. } => self.place(&prop),
            Gesture::Scattering { .. } => {
                self.map.apply_preview();
                self.landforms.seed = self.fresh_seed();
            }
            Gesture::Boxing { from } => match self.pointer.filter(|to| to.distance(from) > CLICK_SLOP) {
                Some(to) if self.tool == ToolId::Arrange => self.select_props_in([from, to], self.held.ctrl),
                None if self.tool == ToolId::Arrange => self.toggle_prop_under_pointer(),
                Some(to) => self.select_box(from, to),
                None => self.shape_under_pointer().into_iter().for_each(|id| self.toggle(id)),
            },
            _ => self.map.apply_preview(),
        }
    }

    /// Ends the gesture, and drops what it has done.
    pub(super) fn abort_gesture(&mut self) {
        match mem::replace(&mut self.gesture, Gesture::Idle) {
            Gesture::Brushing(_) => self.map.send(Request::DropStroke),
            Gesture::Spanning { .. } | Gesture::Pasting => self.drop_draft(),
            _ => {}
        }
        self.map.preview(None);
    }
}
