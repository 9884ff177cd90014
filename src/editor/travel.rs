//! Getting about a large map: the land beyond the window, and going to a place that is not loaded yet.

use glam::DVec2;

use super::jobs::far_terrain;
use super::viewport::camera_controller::CameraController;
use super::{Editor, FarTerrain};

/// A place picked on the world map is framed as if it were this many metres in radius.
pub(crate) const SURROUNDINGS: f64 = 90.0;

impl Editor {
    pub fn panorama(&self) -> &FarTerrain {
        &self.horizon.terrain
    }

    /// The first picture does not wait for it, nor share a core with it.
    pub(super) fn follow_horizon(&mut self) {
        let land = self.map.committed();
        if self.horizon.has_begun() || land.is_fully_loaded() {
            let (eye, seconds) =
                (self.camera().eye, self.play.as_ref().map_or(self.timeline.seconds, |play| play.seconds()));
            let eye = eye.with_z(if self.play.is_some() { 0.0 } else { self.navigator.altitude() });
            let order = far_terrain::FarTerrainRequest::new(
                self.map.snapshot(),
                eye,
                self.map.shown().region,
                self.map.preview_tiles(),
                seconds,
                self.shows_world_map || self.wants_chart,
            );
            self.horizon.follow(order);
        }
    }

    /// Frames a place. Until its tile is loaded, its height is only roughly known.
    pub fn fly_to(&mut self, place: DVec2, radius: f64) {
        let land = self.map.committed();
        let place = land.grid.nearest_point(place);
        let exact = land.ground().height(place).ok();
        let height = exact.or(self.panorama().far.height(place)).unwrap_or(0.0);
        self.navigator = CameraController::framing(&self.navigator, place.extend(height), radius);
        self.arriving = exact.is_none().then_some((place, radius));
    }

    pub(super) fn finish_arriving(&mut self) {
        if let Some((place, radius)) =
            self.arriving.take_if(|(place, _)| self.map.committed().ground().height(*place).is_ok())
        {
            self.fly_to(place, radius);
        }
    }

    /// The place that the window is round.
    pub fn whereabouts(&self) -> DVec2 {
        self.map.committed().grid.nearest_point(self.navigator.focus())
    }
}
