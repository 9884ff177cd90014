//! What the wheel and a trackpad's two fingers do in the view.

use glam::Vec2;

use super::gesture::Gesture;
use super::{Editor, ToolId};

impl Editor {
    pub(super) fn wheel(&mut self, notches: f32) {
        match self.gesture {
            _ if self.pointer.is_none() || self.play.is_some() => self.zoom(notches),
            Gesture::Looking => self.navigator.change_speed(notches),
            _ if !self.held.ctrl || self.holds_the_view() => self.zoom(notches),
            _ if self.tool == ToolId::Place => self.wheel_prop(notches),
            _ if self.is_pasting() => {
                let turn = &mut self.landforms.paste.turn;
                *turn = (*turn + 15.0 * notches + 180.0).rem_euclid(360.0) - 180.0;
            }
            _ if self.held.shift => self.brush.strengthen(self.tool, notches),
            _ => self.brush.resize(notches),
        }
    }

    /// The ground would slide away under these.
    fn holds_the_view(&self) -> bool {
        matches!(self.gesture, Gesture::Brushing(_) | Gesture::Scattering { .. } | Gesture::Arranging(_))
    }

    pub(super) fn zoom(&mut self, notches: f32) {
        let (Some(ray), land) = (self.pointer_ray().filter(|_| !self.holds_the_view()), self.map.committed())
        else {
            return;
        };
        match &mut self.play {
            Some(play) => play.zoom(notches),
            None => self.navigator.zoom(self.navigator.pivot_on(ray, land), notches, land),
        }
    }

    /// Orbits the middle of the view, or with Shift pans.
    pub(super) fn swipe(&mut self, by: Vec2) {
        if self.pointer.is_none() || self.holds_the_view() {
            return;
        }
        let (land, moved) =
            (self.map.committed(), self.camera().screen_ray(self.view_size / 2.0 + by, self.view_size));
        let middle = self.navigator.pivot_ahead(land);
        match &mut self.play {
            Some(play) => play.look(by),
            None if self.held.shift => self.navigator.pan(middle, moved),
            None => self.navigator.orbit(middle, by, land),
        }
    }
}
