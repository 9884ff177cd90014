//! What the pointer does in the view, as one state machine.

use std::mem;

use glam::{DVec2, DVec3, Vec2};

use super::live_stroke::LiveStroke;
use super::tool::to_millimetres;
use super::{Editor, Request, Tool};
use crate::edit::{Edit, NewLava};
use crate::lava::ShapeId;
use crate::view::pick;

/// A press that moves less than this many points is a click.
const CLICK_SLOP: f32 = 4.0;
const SMALLEST_SHAPE: f64 = 0.5;
const LARGEST_SHAPE: f64 = 5000.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Button {
    Left,
    Middle,
    Right,
}

/// The keys that are down.
#[derive(Clone, Copy, Default)]
pub(crate) struct Held {
    pub ctrl: bool,
    pub shift: bool,
    pub alt: bool,
    pub space: bool,
    /// To the right, forwards and up.
    pub fly: DVec3,
}

#[derive(Clone, Copy)]
pub(crate) enum Input {
    /// From the view's top left.
    Move(Vec2),
    Leave,
    Press(Button),
    Release(Button),
    /// Notches away from the user.
    Wheel(f32),
}

pub(super) enum Gesture {
    Idle,
    /// The next click picks a height or a material.
    Picking,
    Brushing(Box<LiveStroke>),
    /// `pressed_at` is none once the press has become a drag.
    Drawing {
        shape: NewLava,
        height: f64,
        pressed_at: Option<Vec2>,
    },
    Moving {
        id: ShapeId,
        centre: DVec2,
        grabbed: DVec3,
        pressed_at: Option<Vec2>,
    },
    Looking,
    Orbiting {
        pivot: DVec3,
    },
    Panning {
        grabbed: DVec3,
        button: Button,
    },
}

impl Gesture {
    /// The button whose release ends it.
    fn button(&self) -> Option<Button> {
        match *self {
            Self::Idle | Self::Picking => None,
            Self::Looking => Some(Button::Right),
            Self::Panning { button, .. } => Some(button),
            _ => Some(Button::Left),
        }
    }
}

impl Editor {
    pub fn is_dragging(&self) -> bool {
        self.gesture.button().is_some()
    }

    /// `now` is when it happened, in seconds.
    pub fn input(&mut self, input: Input, now: f64) {
        match input {
            Input::Move(to) => {
                let from = self.pointer.replace(to).unwrap_or(to);
                self.drag(to - from, now);
            }
            Input::Leave if !self.is_dragging() => self.pointer = None,
            Input::Press(button) if !self.is_dragging() => self.press(button, now),
            Input::Release(button) if self.gesture.button() == Some(button) => {
                self.drag(Vec2::ZERO, now);
                self.finish_gesture();
            }
            Input::Wheel(notches) => self.wheel(notches),
            _ => {}
        }
    }

    fn press(&mut self, button: Button, now: f64) {
        let Some(ray) = self.pointer_ray() else { return };
        let land = self.map.committed();
        self.hover = pick(ray, land);
        let anchor = self.navigator.anchor(ray, land);
        self.gesture = match button {
            Button::Right => Gesture::Looking,
            Button::Left if self.held.alt => Gesture::Orbiting { pivot: anchor },
            Button::Left if !self.held.space => self.use_tool(now).unwrap_or(Gesture::Idle),
            _ => Gesture::Panning { grabbed: anchor, button },
        };
    }

    fn use_tool(&mut self, now: f64) -> Option<Gesture> {
        if let Gesture::Picking = self.gesture {
            self.pick_under_pointer();
            return None;
        }
        let pressed_at = self.pointer;
        if self.tool == Tool::Select {
            self.selected = self.shape_under_pointer(&self.all_outlines());
            let shape = &self.map.contents().lava.get(self.selected?)?.shape;
            let grabbed = shape.level.and_then(|level| self.pointer_ray()?.at_height(level)).or(self.hover)?;
            return Some(Gesture::Moving { id: self.selected?, centre: shape.centre, grabbed, pressed_at });
        }
        let place = self.hover?;
        if let Some(settings) = self.brush.stroke(self.tool, self.held, place, &self.map.contents().materials)
        {
            return Some(Gesture::Brushing(Box::new(LiveStroke::new(
                settings,
                place.truncate(),
                place.z,
                now,
            ))));
        }
        let seed = self.fresh_seed();
        let shape = self.lava.shape_at(place, self.held, seed);
        Some(Gesture::Drawing { height: shape.level.unwrap_or(place.z), shape, pressed_at })
    }

    fn drag(&mut self, by: Vec2, now: f64) {
        let (Some(pointer), Some(ray)) = (self.pointer, self.pointer_ray()) else { return };
        let is_drag = |pressed_at: &mut Option<Vec2>| {
            pressed_at.take_if(|start| start.distance(pointer) > CLICK_SLOP);
            pressed_at.is_none()
        };
        let land = self.map.committed();
        match &mut self.gesture {
            Gesture::Idle | Gesture::Picking => {}
            Gesture::Brushing(live) => {
                let past_the_edge = || {
                    ray.at_height(live.height).filter(|place| place.truncate().distance(live.place()) < 256.0)
                };
                let place =
                    pick(ray, land).or_else(past_the_edge).unwrap_or(live.place().extend(live.height));
                live.height = place.z;
                if !live.extend(place.truncate(), now) {
                    let sequel = live.sequel(now);
                    self.map.send(Request::FinishStroke(mem::replace(&mut **live, sequel).finished()));
                }
            }
            Gesture::Drawing { shape, height, pressed_at } => {
                let on_ground = shape.level.is_none().then(|| pick(ray, land)).flatten();
                if let Some(rim) = on_ground.or(ray.at_height(*height)).filter(|_| is_drag(pressed_at)) {
                    shape.radius = to_millimetres(
                        rim.truncate().distance(shape.centre).clamp(SMALLEST_SHAPE, LARGEST_SHAPE),
                    );
                    self.map.preview(Some(Edit::Lava(shape.clone())));
                }
            }
            Gesture::Moving { id, centre, grabbed, pressed_at } => {
                if let Some(place) = ray.at_height(grabbed.z).filter(|_| is_drag(pressed_at)) {
                    let to = *centre + land.grid.nearest_point(place.truncate()) - grabbed.truncate();
                    self.map.preview(Some(Edit::MoveLava { id: *id, to: to.map(to_millimetres) }));
                }
            }
            Gesture::Looking => self.navigator.turn(self.navigator.camera.eye, by),
            Gesture::Orbiting { pivot } => self.navigator.turn(*pivot, by),
            Gesture::Panning { grabbed, .. } => self.navigator.pan(*grabbed, ray),
        }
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
            Gesture::Drawing { shape, .. } => {
                self.map.preview(None);
                let shapes_before = self.map.contents().lava.iter().len();
                self.map.apply(Edit::Lava(shape));
                self.selected = self.map.contents().lava.iter().nth(shapes_before).map(|placed| placed.id);
            }
            _ => self.map.apply_preview(),
        }
    }

    /// Ends the gesture, and drops what it has done.
    pub(super) fn abort_gesture(&mut self) {
        if let Gesture::Brushing(_) = mem::replace(&mut self.gesture, Gesture::Idle) {
            self.map.send(Request::DropStroke);
        }
        self.map.preview(None);
    }

    fn wheel(&mut self, notches: f32) {
        let Some(ray) = self.pointer_ray() else { return };
        match self.gesture {
            Gesture::Looking => self.navigator.change_speed(notches),
            Gesture::Brushing(_) => {}
            _ if self.held.ctrl && self.held.shift => self.brush.strengthen(self.tool, notches),
            _ if self.held.ctrl => self.brush.resize(notches),
            _ => self.navigator.zoom(
                self.navigator.anchor(ray, self.map.committed()),
                notches,
                self.map.committed(),
            ),
        }
    }
}
