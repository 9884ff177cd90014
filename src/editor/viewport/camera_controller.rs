//! Moving the camera.

use std::f64::consts::FRAC_PI_2;

use glam::{DVec2, DVec3, Vec2};

use crate::view::{Camera, FarNodeSet, Ray, ResidentTiles, pick};
use crate::world::{Ground, MAX_HEIGHT, PATCH_METRES, TILE_METRES, TerrainColumn};

const RADIANS_PER_POINT: f64 = 0.005;
const ZOOM_PER_NOTCH: f64 = 0.88;
const MIN_CLEARANCE: f64 = 1.7;
/// The eye is moved this far at most to get it round the edge of land.
const STEP: f64 = 6.0;
/// How far from the map the eye may stray.
const MAX_DISTANCE_FROM_MAP: f64 = 8000.0;
/// Zooming out stops here, or at the width of a larger map, where the land still fills much of the view.
const MAX_ZOOM_DISTANCE: f64 = 2000.0;
const OBLIQUE_PITCH: f64 = -0.6;

#[derive(Clone, Copy)]
pub(crate) struct CameraController {
    pub camera: Camera,
    /// A factor on the speed of flight, which also grows with height.
    pub speed: f64,
    /// Under the eye, when that was last known.
    ground_height: f64,
    /// How far ahead the land rises into the line of sight.
    obstacle: f64,
    last_eye: DVec3,
    /// The pitch and yaw to return to from looking straight down.
    before_top_down: (f64, f64),
}

impl CameraController {
    pub fn new(camera: Camera, ground_height: f64) -> Self {
        Self {
            camera,
            speed: 1.0,
            ground_height,
            obstacle: f64::MAX,
            last_eye: camera.eye,
            before_top_down: (OBLIQUE_PITCH, 0.0),
        }
    }

    pub fn overlooking(place: DVec2, ground: Ground) -> Self {
        let camera = Camera::overview_at(place, ground);
        Self::new(camera, ground.height(camera.eye.truncate()).unwrap_or(0.0))
    }

    /// Looking down on a ball from a fair angle, and facing as `before`.
    pub fn framing(before: &Self, centre: DVec3, radius: f64) -> Self {
        let mut camera = Camera { pitch: before.camera.pitch.min(OBLIQUE_PITCH), ..before.camera };
        camera.eye = centre - camera.forward() * (3.2 * radius).min(MAX_DISTANCE_FROM_MAP);
        Self { camera, ground_height: centre.z, obstacle: f64::MAX, last_eye: camera.eye, ..*before }
    }

    pub fn altitude(&self) -> f64 {
        (self.camera.eye.z - self.ground_height).abs().max(MIN_CLEARANCE)
    }

    /// The place that the window of tiles should be round.
    pub fn focus(&self) -> DVec2 {
        let ray = self.camera.forward_ray();
        ray.at(self.fallback_point(ray).distance(ray.origin).min(self.obstacle)).truncate()
    }

    /// Goes by the far land for what the window cannot tell: it might else settle behind the slope that is in view.
    pub fn sample_far_terrain(&mut self, land: &ResidentTiles, far: &FarNodeSet) {
        let (ray, under) = (self.camera.forward_ray(), self.camera.eye.truncate());
        if land.ground().height(under).is_err() {
            self.ground_height = far.height(under).unwrap_or(self.ground_height);
        }
        let reach = self.fallback_point(ray).distance(ray.origin);
        let mut distances = (1..=64)
            .map(|step| f64::from(step) * PATCH_METRES.max(reach / 64.0))
            .take_while(|&metres| metres < reach);
        let is_buried = |place: DVec3| far.height(place.truncate()).is_some_and(|ground| place.z < ground);
        // Under an island, all that is ahead lies below the ground.
        self.obstacle =
            distances.find(|&metres| !is_buried(ray.origin) && is_buried(ray.at(metres))).unwrap_or(f64::MAX);
    }

    /// Where a ray would meet level ground, but no further than can be seen well.
    fn fallback_point(&self, ray: Ray) -> DVec3 {
        let furthest = TILE_METRES.max(3.0 * self.altitude());
        ray.at(ray
            .intersect_height(self.ground_height)
            .map_or(furthest, |place| place.distance(ray.origin).min(furthest)))
    }

    /// What to turn about or move towards along a ray: the land if it meets any.
    pub fn pivot_on(&self, ray: Ray, land: &ResidentTiles) -> DVec3 {
        pick(ray, land).unwrap_or_else(|| self.fallback_point(ray))
    }

    pub fn pivot_ahead(&self, land: &ResidentTiles) -> DVec3 {
        self.pivot_on(self.camera.forward_ray(), land)
    }

    pub fn turn(&mut self, pivot: DVec3, drag: Vec2) {
        let angles = drag.as_dvec2() * RADIANS_PER_POINT;
        self.camera.orbit(pivot, angles.x, -angles.y);
    }

    /// It stops tilting at the ground, which would push the eye up and the pivot out of view.
    pub fn orbit(&mut self, pivot: DVec3, drag: Vec2, land: &ResidentTiles) {
        let before = self.camera;
        self.turn(pivot, drag);
        let eye = self.camera.eye;
        let is_buried = |column: TerrainColumn| {
            column.is_solid()
                && (column.bottom.unwrap_or(f64::MIN)..column.top + MIN_CLEARANCE).contains(&eye.z)
        };
        if eye.z < before.eye.z && land.ground().column(eye.truncate()).is_ok_and(is_buried) {
            self.camera = before;
            self.turn(pivot, drag.with_y(0.0));
        }
    }

    /// Slides the eye so that `grabbed` lies on `ray` again.
    pub fn pan(&mut self, grabbed: DVec3, ray: Ray) {
        // Near the horizon, a pixel would be kilometres.
        let furthest = grabbed.distance(self.camera.eye) / 2.0;
        self.camera.eye += ray
            .intersect_height(grabbed.z)
            .map_or(DVec3::ZERO, |place| (grabbed - place).clamp_length_max(furthest));
    }

    pub fn zoom(&mut self, towards: DVec3, notches: f32, land: &ResidentTiles) {
        let (away, middle) = (self.camera.eye - towards, land.region.centre().extend(self.ground_height));
        let room = (MAX_ZOOM_DISTANCE.max(land.grid.area().size().max_element())
            - self.camera.eye.distance(middle))
        .max(0.0);
        let distance = (away.length() * ZOOM_PER_NOTCH.powf(notches.into())).min(away.length() + room);
        self.camera.eye = towards + away.normalize_or_zero() * distance.max(MIN_CLEARANCE);
    }

    pub fn change_speed(&mut self, notches: f32) {
        self.speed = (self.speed * 1.2_f64.powf(notches.into())).clamp(0.05, 20.0);
    }

    /// `direction` is to the right, forwards and up.
    pub fn fly(&mut self, direction: DVec3, fast: bool, seconds: f64) {
        let camera = self.camera;
        let forward = if self.is_top_down() { camera.up() } else { camera.forward() };
        let heading = camera.right() * direction.x + forward * direction.y + DVec3::Z * direction.z;
        let metres_per_second = (14.0 + 0.8 * self.altitude()) * self.speed * if fast { 3.0 } else { 1.0 };
        self.camera.eye += heading.normalize_or_zero() * metres_per_second * seconds;
    }

    /// Keeps the eye near the map and out of the land. From above it rides over the ground; from below it slides
    /// under an overhang, and stops at a wall.
    pub fn constrain(&mut self, land: &ResidentTiles) {
        let (eye, grid, highest) = (self.camera.eye, land.grid, f64::from(MAX_HEIGHT));
        let place = eye
            .truncate()
            .clamp(grid.south_west() - MAX_DISTANCE_FROM_MAP, grid.north_east() + MAX_DISTANCE_FROM_MAP);
        let eye = place.extend(eye.z.clamp(-highest, highest + MAX_DISTANCE_FROM_MAP));
        let column = |eye: DVec3| land.ground().column(eye.truncate()).ok();
        let under = |column: TerrainColumn| column.bottom.map_or(f64::MIN, |bottom| bottom - MIN_CLEARANCE);
        let is_free = |eye: DVec3, column: TerrainColumn| !column.is_solid() || eye.z <= under(column);
        let was_below = column(self.last_eye).is_some_and(|last| is_free(self.last_eye, last));
        self.ground_height = column(eye).map_or(self.ground_height, |column| column.top);
        self.camera.eye = match column(eye).filter(|&column| !is_free(eye, column)) {
            None => eye,
            Some(column) if !was_below || eye.z > column.top - STEP => {
                eye.with_z(eye.z.max(column.top + MIN_CLEARANCE))
            }
            Some(column) if eye.z < under(column) + STEP => eye.with_z(under(column)),
            Some(_) => self.last_eye,
        };
        self.last_eye = self.camera.eye;
    }

    /// Centres a ball, close enough to work on.
    pub fn frame(&mut self, centre: DVec3, radius: f64) {
        let (pitch, least) = (self.camera.pitch, OBLIQUE_PITCH / 2.0);
        self.camera.pitch =
            if self.camera.eye.z < self.ground_height { pitch.max(-least) } else { pitch.min(least) };
        self.camera.eye = centre - self.camera.forward() * (4.0 * radius).clamp(8.0, MAX_DISTANCE_FROM_MAP);
    }

    pub fn is_top_down(&self) -> bool {
        self.camera.pitch < 1e-6 - FRAC_PI_2
    }

    pub fn toggle_top_down(&mut self, land: &ResidentTiles) {
        let Camera { pitch, yaw, .. } = self.camera;
        let (to_pitch, to_yaw) = if self.is_top_down() {
            self.before_top_down
        } else {
            self.before_top_down = (pitch, yaw);
            (-FRAC_PI_2, 0.0)
        };
        self.camera.orbit(self.pivot_ahead(land), to_yaw - yaw, to_pitch - pitch);
    }
}
