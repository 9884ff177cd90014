//! The camera, the pointer, and where things on the map appear in the view.

mod overlay;
mod projector;

use glam::{DVec2, DVec3, Vec2};
pub(crate) use overlay::{
    HandleIcon, LineStyle, MarkerBadge, NOTE_SPACING, Overlay, OverlayIcon, ScreenLine,
};
pub(crate) use projector::{PICK_RADIUS, Projector, circle, subdivided};

use super::OpenMap;
pub(crate) use super::camera_controller::CameraController;
use super::play::PlayCamera;
use crate::view::{Camera, FarNodeSet, PropInstances, Ray, ResidentTiles, pick, pick_sheet};
use crate::world::{Bookmark, Sheet};

/// A position picked on the world map is framed as if it had this radius, in metres.
pub(crate) const FLY_TO_RADIUS: f64 = 90.0;
/// A press that moves less than this many points is a click.
const CLICK_SLOP: f32 = 4.0;

/// The keys that are down.
#[derive(Clone, Copy, Default)]
pub(crate) struct Modifiers {
    pub ctrl: bool,
    pub shift: bool,
    pub alt: bool,
    pub space: bool,
    /// The direction of flight: right, forwards and up.
    pub fly: DVec3,
}

pub(crate) struct Viewport {
    pub controller: CameraController,
    /// A play-test's camera, which takes the place of the controller's.
    pub play_camera: Option<Camera>,
    /// The camera that the last play-test ended with, and that the next one starts with.
    pub play_camera_mode: PlayCamera,
    /// In points.
    pub size: Vec2,
    /// In points from the top left; none while it is outside the view.
    pub pointer: Option<Vec2>,
    /// The terrain under the pointer.
    pub hover: Option<DVec3>,
    pub modifiers: Modifiers,
    /// No drag is under way, and no click is awaited.
    pub is_idle: bool,
    /// The props in the active region, for picking.
    pub props: PropInstances,
    pub far: FarNodeSet,
    /// A position and a radius to frame again once the tile there has loaded.
    pending_focus: Option<(DVec2, f64)>,
}

impl Viewport {
    pub fn new(controller: CameraController) -> Self {
        Self {
            controller,
            play_camera: None,
            play_camera_mode: PlayCamera::ThirdPerson,
            size: Vec2::ONE,
            pointer: None,
            hover: None,
            modifiers: Modifiers::default(),
            is_idle: true,
            props: PropInstances::default(),
            far: FarNodeSet::default(),
            pending_focus: None,
        }
    }

    pub(super) fn reset(&mut self, controller: CameraController) {
        *self = Self {
            size: self.size,
            pointer: self.pointer,
            modifiers: self.modifiers,
            ..Self::new(controller)
        };
    }

    pub fn camera(&self) -> &Camera {
        self.play_camera.as_ref().unwrap_or(&self.controller.camera)
    }

    pub fn ray(&self, point: Vec2) -> Ray {
        self.camera().screen_ray(point, self.size)
    }

    pub fn pointer_ray(&self) -> Option<Ray> {
        self.pointer.map(|pointer| self.ray(pointer))
    }

    /// Whether the pointer is further from a point than a click may slip.
    pub fn has_moved_from(&self, point: Vec2) -> bool {
        self.pointer.is_some_and(|pointer| pointer.distance(point) > CLICK_SLOP)
    }

    /// With a `sheet`, the pointer meets that even where there is no land. Otherwise it meets what is drawn.
    pub(super) fn aim(&mut self, sheet: Option<Sheet>, terrain: &ResidentTiles) {
        self.hover = self.pointer_ray().and_then(|ray| match sheet {
            Some(sheet) => pick_sheet(ray, sheet, terrain),
            None => pick(ray, terrain),
        });
    }

    /// Flies the camera, and moves the active region after it.
    pub(super) fn update(&mut self, elapsed: f64, map: &mut OpenMap) {
        self.controller.fly(self.modifiers.fly, self.modifiers.shift, elapsed);
        self.controller.constrain(map.committed());
        self.controller.sample_far_terrain(map.committed(), &self.far);
        map.follow(self.controller.focus());
        if let Some((position, radius)) = self.pending_focus
            && map.committed().ground().height(position).is_ok()
        {
            self.fly_to(position, radius, map);
        }
    }

    /// Frames a position. Until its tile has loaded, its height is only roughly known.
    pub fn fly_to(&mut self, position: DVec2, radius: f64, map: &OpenMap) {
        let terrain = map.committed();
        let position = terrain.grid.nearest_point(position);
        let exact = terrain.ground().height(position).ok();
        let height = exact.or(self.far.height(position)).unwrap_or(0.0);
        self.controller = CameraController::framing(&self.controller, position.extend(height), radius);
        self.pending_focus = exact.is_none().then_some((position, radius));
    }

    pub fn bookmark(&self, name: String) -> Bookmark {
        let eye = self.camera().eye;
        let target = self.camera().forward_ray().at(100.0);
        Bookmark { name, eye: eye.map(to_millimetres), target: target.map(to_millimetres) }
    }

    pub fn go_to(&mut self, bookmark: &Bookmark) {
        self.controller =
            CameraController::new(Camera::look_at(bookmark.eye, bookmark.target), bookmark.target.z);
    }
}

/// Rounding what the pointer gives keeps a recorded script readable.
pub(crate) fn to_millimetres(metres: f64) -> f64 {
    (metres * 1000.0).round() / 1000.0
}
