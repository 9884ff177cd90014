//! Routing the pointer's input to the camera, the chosen tool or the play-test.

use glam::{DVec3, Vec2};

use super::tools::DragKind;
use super::{Editor, ToolContext, ToolId};
use crate::world::SavedSymmetry;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MouseButton {
    Left,
    Middle,
    Right,
}

#[derive(Clone, Copy)]
pub(crate) enum PointerInput {
    /// In points from the view's top left.
    Move(Vec2),
    Leave,
    Press(MouseButton),
    Release(MouseButton),
    /// Notches away from the user.
    Wheel(f32),
    /// Like the wheel, but it zooms whatever keys are held.
    Pinch(f32),
    /// Two fingers have moved this many points.
    Swipe(Vec2),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum PointerState {
    Idle,
    /// The next click picks a height or a material.
    Eyedropper,
    /// The next click places the centre of symmetry.
    PlaceSymmetryCentre,
    /// This tool has a drag.
    Tool(ToolId),
    /// The character runs after the pointer.
    Lead,
    Look,
    Orbit {
        pivot: DVec3,
    },
    Pan {
        grabbed: DVec3,
        button: MouseButton,
    },
}

impl PointerState {
    /// The button whose release ends it.
    fn button(self) -> Option<MouseButton> {
        match self {
            Self::Idle | Self::Eyedropper | Self::PlaceSymmetryCentre => None,
            Self::Tool(_) | Self::Lead | Self::Orbit { .. } => Some(MouseButton::Left),
            Self::Look => Some(MouseButton::Right),
            Self::Pan { button, .. } => Some(button),
        }
    }
}

impl Editor {
    /// `now` is when it happened, in seconds.
    pub fn input(&mut self, input: PointerInput, now: f64) {
        self.context.now = now;
        let view = &mut self.context.view;
        match input {
            PointerInput::Move(to) => {
                let from = view.pointer.replace(to).unwrap_or(to);
                self.drag(to - from);
            }
            PointerInput::Leave if self.pointer.button().is_none() => view.pointer = None,
            PointerInput::Press(button) => self.press(button),
            PointerInput::Release(button) if self.pointer.button() == Some(button) => {
                self.drag(Vec2::ZERO);
                self.finish_drag();
            }
            PointerInput::Leave | PointerInput::Release(_) => {}
            PointerInput::Wheel(notches) => self.wheel(notches),
            PointerInput::Pinch(notches) => self.zoom(notches),
            PointerInput::Swipe(by) => self.swipe(by),
        }
    }

    pub fn is_dragging(&self) -> bool {
        self.pointer.button().is_some()
    }

    pub(super) fn set_pointer_state(&mut self, state: PointerState) {
        self.pointer = state;
        self.context.view.is_idle = state == PointerState::Idle;
    }

    fn drag_kind(&self) -> Option<DragKind> {
        let PointerState::Tool(id) = self.pointer else { return None };
        self.tools.slot(id).drag_kind()
    }

    pub(super) fn is_stroking(&self) -> bool {
        self.drag_kind() == Some(DragKind::Stroke)
    }

    fn is_camera_locked(&self) -> bool {
        matches!(self.drag_kind(), Some(DragKind::Stroke | DragKind::LocksCamera))
    }

    /// Finds the terrain under the pointer.
    pub(super) fn aim(&mut self) {
        let cx = &mut self.context;
        let sheet = self.tools.active(cx).target_sheet(cx);
        cx.view.aim(sheet, cx.map.committed());
    }

    fn press(&mut self, button: MouseButton) {
        let Some(ray) = self.context.view.pointer_ray() else { return };
        if let Some(play) = &mut self.play {
            let state = match button {
                MouseButton::Left if play.click(&mut self.context) => PointerState::Lead,
                MouseButton::Left => PointerState::Idle,
                MouseButton::Right => PointerState::Look,
                MouseButton::Middle => {
                    play.jump();
                    PointerState::Idle
                }
            };
            play.armed = None;
            if !self.is_dragging() {
                self.set_pointer_state(state);
            }
            return;
        }
        if self.is_dragging() {
            return;
        }
        self.tools.follow_choice(&mut self.context);
        self.aim();
        let ToolContext { view, map, .. } = &self.context;
        let pivot = view.controller.pivot_on(ray, map.committed());
        let state = match button {
            MouseButton::Right => PointerState::Look,
            MouseButton::Left if view.modifiers.alt => PointerState::Orbit { pivot },
            MouseButton::Left if !view.modifiers.space => self.use_tool(pivot),
            MouseButton::Left | MouseButton::Middle => PointerState::Pan { grabbed: pivot, button },
        };
        self.set_pointer_state(state);
    }

    fn use_tool(&mut self, pivot: DVec3) -> PointerState {
        let cx = &mut self.context;
        cx.map.peeked_layer = None;
        let id = cx.tool;
        match self.pointer {
            PointerState::Eyedropper => self.tools.brush.pick_under_pointer(cx),
            PointerState::PlaceSymmetryCentre => {
                if let Some(position) = cx.view.hover {
                    let centre = position.truncate().round();
                    cx.change_symmetry(|saved| {
                        *saved = SavedSymmetry { layout: saved.layout.with_centre(centre), on: true }
                    });
                }
            }
            _ if !self.tools.active(cx).uses_pointer(cx) => return PointerState::Orbit { pivot },
            _ => {
                if self.tools.slot_mut(id).press(cx) {
                    return PointerState::Tool(id);
                }
            }
        }
        PointerState::Idle
    }

    fn drag(&mut self, by: Vec2) {
        let ToolContext { view, map, .. } = &mut self.context;
        let Some(ray) = view.pointer_ray() else { return };
        match self.pointer {
            PointerState::Tool(id) => {
                self.aim();
                self.tools.slot_mut(id).update_drag(&mut self.context);
            }
            PointerState::Look => match &mut self.play {
                Some(play) => play.look(by),
                None => view.controller.turn(view.controller.camera.eye, by),
            },
            PointerState::Orbit { pivot } => view.controller.orbit(pivot, by, map.committed()),
            PointerState::Pan { grabbed, .. } => view.controller.pan(grabbed, ray),
            PointerState::Idle
            | PointerState::Eyedropper
            | PointerState::PlaceSymmetryCentre
            | PointerState::Lead => {}
        }
    }

    /// Ends the drag in the view or in a panel, and keeps what it has done.
    pub fn finish_drag(&mut self) {
        match self.pointer {
            PointerState::Tool(id) => self.tools.slot_mut(id).finish_drag(&mut self.context),
            _ => self.context.map.apply_preview(),
        }
        self.set_pointer_state(PointerState::Idle);
    }

    /// Ends the drag, and drops what it has done.
    pub(super) fn abort_drag(&mut self) {
        if let PointerState::Tool(id) = self.pointer {
            self.tools.slot_mut(id).abort_drag(&mut self.context);
        }
        self.context.map.preview(None);
        self.set_pointer_state(PointerState::Idle);
    }

    fn wheel(&mut self, notches: f32) {
        let is_camera_locked = self.is_camera_locked();
        let cx = &mut self.context;
        if self.play.is_none() && cx.view.pointer.is_some() {
            if self.pointer == PointerState::Look {
                cx.view.controller.change_speed(notches);
                return;
            }
            if cx.view.modifiers.ctrl && !is_camera_locked && self.tools.active_mut(cx).wheel(notches, cx) {
                return;
            }
        }
        self.zoom(notches);
    }

    fn zoom(&mut self, notches: f32) {
        if self.is_camera_locked() {
            return;
        }
        let ToolContext { view, map, .. } = &mut self.context;
        let Some(ray) = view.pointer_ray() else { return };
        match &mut self.play {
            Some(play) => play.zoom(notches),
            None => {
                view.controller.zoom(view.controller.pivot_on(ray, map.committed()), notches, map.committed())
            }
        }
    }

    /// Orbits the middle of the view, or with Shift pans.
    fn swipe(&mut self, by: Vec2) {
        if self.context.view.pointer.is_none() || self.is_camera_locked() {
            return;
        }
        let ToolContext { view, map, .. } = &mut self.context;
        let middle = view.controller.pivot_ahead(map.committed());
        match &mut self.play {
            Some(play) => play.look(by),
            None if view.modifiers.shift => view.controller.pan(middle, view.ray(view.size / 2.0 + by)),
            None => view.controller.orbit(middle, by, map.committed()),
        }
    }
}
