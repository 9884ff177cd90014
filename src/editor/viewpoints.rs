//! Bookmarks, and framing what is selected.

use super::tool::to_millimetres;
use super::viewport::camera_controller::CameraController;
use super::{Editor, Notice};
use crate::edit::Edit;
use crate::lava::Area;
use crate::view::Camera;
use crate::world::Bookmark;

impl Editor {
    pub(super) fn add_bookmark(&mut self) {
        let taken = &self.map.settled().environment.bookmarks;
        let mut names = (1..).map(|number| format!("View {number}"));
        let name = names.find(|name| taken.iter().all(|bookmark| bookmark.name != *name)).unwrap_or_default();
        self.map.notices.push(Notice::Done(format!("Bookmarked as {name}")));
        self.map.apply(Edit::Bookmark(self.bookmark(name)));
    }

    /// Of the view as it is.
    pub fn bookmark(&self, name: String) -> Bookmark {
        let (eye, target) = (self.camera().eye, self.camera().forward_ray().at(100.0));
        Bookmark { name, eye: eye.map(to_millimetres), target: target.map(to_millimetres) }
    }

    pub fn go_to(&mut self, bookmark: &Bookmark) {
        self.navigator =
            CameraController::new(Camera::look_at(bookmark.eye, bookmark.target), bookmark.target.z);
    }

    /// On what is selected, or else the ground under the pointer, or else the ground ahead.
    pub(super) fn focus(&mut self) {
        if let Some(bounds) = self.selected_props_bounds() {
            return self.navigator.frame(bounds.centre(), (bounds.max - bounds.min).max_element() / 2.0);
        }
        let ahead = self.navigator.pivot_ahead(self.map.committed());
        let seconds = self.timeline.seconds;
        let bounds = self
            .selected_shapes()
            .into_iter()
            .map(|placed| placed.outline_bounds(seconds, seconds))
            .chain(
                self.selected_spline()
                    .map(|spline| Area::from_points(spline.points.iter().map(|point| point.at))),
            )
            .reduce(Area::union);
        let (centre, radius) = match bounds {
            Some(Area { min, max }) => (
                self.on_ground(min.midpoint(max)).unwrap_or(min.midpoint(max).extend(ahead.z)),
                (max - min).max_element() / 2.0,
            ),
            None => (self.hover.unwrap_or(ahead), self.brush.radius.into()),
        };
        self.navigator.frame(centre, radius);
    }
}
