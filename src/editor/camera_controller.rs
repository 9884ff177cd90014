//! The editor camera's controls: fly, orbit, pan, zoom and frame, with collision against the terrain.

use std::f64::consts::FRAC_PI_2;

use glam::{DVec2, DVec3, Vec2};

use crate::math::area::Area;
use crate::view::{Camera, FarNodeSet, Ray, ResidentTiles, pick};
use crate::world::{Contents, Ground, MAX_HEIGHT, PATCH_METRES, TILE_METRES, TerrainColumn};

const RADIANS_PER_POINT: f64 = 0.005;
const ZOOM_PER_NOTCH: f64 = 0.88;
const MIN_CLEARANCE: f64 = 1.7;
/// The furthest that the eye is pushed to get it around the edge of land, in metres.
const MAX_PUSH: f64 = 6.0;
/// How far from the map the eye may stray.
const MAX_DISTANCE_FROM_MAP: f64 = 8000.0;
/// Zooming out stops here, or at the width of a larger map, where the land still fills much of the view.
const MAX_ZOOM_DISTANCE: f64 = 2000.0;
const OBLIQUE_PITCH: f64 = -0.6;
const ARENA_PITCH: f64 = -1.0;
/// A larger arena can be seen well enough with the land round it.
const MAX_FRAMED_ARENA_METRES: f64 = 200.0;

#[derive(Clone, Copy)]
pub(crate) struct CameraController {
    pub camera: Camera,
    /// A factor on the speed of flight, which also grows with height.
    pub speed: f64,
    /// The last known height of the ground under the eye.
    ground_height: f64,
    /// The distance at which the far terrain blocks the line of sight.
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

    /// The view that a map opens with: of its arena if that is at game scale, or else of the land round its middle.
    pub fn starting(contents: &Contents, ground: Ground) -> Self {
        let mut controller = Self::overlooking(contents.grid().centre(), ground);
        let is_small = |bounds: &Area| bounds.size().max_element() <= MAX_FRAMED_ARENA_METRES;
        if let Some(bounds) = contents.shore_bounds().and(contents.arena_bounds()).filter(is_small) {
            controller.frame_arena(bounds, ground);
        }
        controller
    }

    /// Fills the view with an arena, with north up. A view from straight above stays so.
    pub fn frame_arena(&mut self, bounds: Area, ground: Ground) {
        let centre = bounds.centre().extend(ground.height(bounds.centre()).unwrap_or(0.0));
        let pitch = if self.is_top_down() { self.camera.pitch } else { ARENA_PITCH };
        let mut camera = Camera { pitch, yaw: 0.0, ..self.camera };
        camera.eye = centre
            - camera.forward() * (1.25 * bounds.size().max_element()).clamp(16.0, MAX_DISTANCE_FROM_MAP);
        *self = Self { speed: self.speed, ..Self::new(camera, centre.z) };
    }

    pub fn overlooking(position: DVec2, ground: Ground) -> Self {
        let camera = Camera::overview_at(position, ground);
        Self::new(camera, ground.height(camera.eye.truncate()).unwrap_or(0.0))
    }

    /// A camera that looks obliquely down on a bounding sphere, with the same yaw as `before`.
    pub fn framing(before: &Self, centre: DVec3, radius: f64) -> Self {
        let mut camera = Camera { pitch: before.camera.pitch.min(OBLIQUE_PITCH), ..before.camera };
        camera.eye = centre - camera.forward() * (3.2 * radius).min(MAX_DISTANCE_FROM_MAP);
        Self { camera, ground_height: centre.z, obstacle: f64::MAX, last_eye: camera.eye, ..*before }
    }

    pub fn altitude(&self) -> f64 {
        (self.camera.eye.z - self.ground_height).abs().max(MIN_CLEARANCE)
    }

    /// The position that the active region should be centred on.
    pub fn focus(&self) -> DVec2 {
        let ray = self.camera.forward_ray();
        ray.at(self.fallback_point(ray).distance(ray.origin).min(self.obstacle)).truncate()
    }

    /// Reads the ground height and the obstacle from the far terrain. Without them, the active region could end up
    /// behind the slope that is in view.
    pub fn sample_far_terrain(&mut self, terrain: &ResidentTiles, far: &FarNodeSet) {
        let ray = self.camera.forward_ray();
        let under = self.camera.eye.truncate();
        if terrain.ground().height(under).is_err() {
            self.ground_height = far.height(under).unwrap_or(self.ground_height);
        }
        let range = self.fallback_point(ray).distance(ray.origin);
        let mut distances = (1..=64)
            .map(|step| f64::from(step) * PATCH_METRES.max(range / 64.0))
            .take_while(|&metres| metres < range);
        let is_buried =
            |position: DVec3| far.height(position.truncate()).is_some_and(|ground| position.z < ground);
        // Under an island, all that is ahead lies below the ground.
        self.obstacle =
            distances.find(|&metres| !is_buried(ray.origin) && is_buried(ray.at(metres))).unwrap_or(f64::MAX);
    }

    /// Where a ray would meet level ground, but no further than can be seen well.
    fn fallback_point(&self, ray: Ray) -> DVec3 {
        let max_distance = TILE_METRES.max(3.0 * self.altitude());
        ray.at(ray
            .intersect_height(self.ground_height)
            .map_or(max_distance, |position| position.distance(ray.origin).min(max_distance)))
    }

    /// The point on a ray to orbit or zoom towards: the terrain, if the ray hits it.
    pub fn pivot_on(&self, ray: Ray, terrain: &ResidentTiles) -> DVec3 {
        pick(ray, terrain).unwrap_or_else(|| self.fallback_point(ray))
    }

    pub fn pivot_ahead(&self, terrain: &ResidentTiles) -> DVec3 {
        self.pivot_on(self.camera.forward_ray(), terrain)
    }

    pub fn turn(&mut self, pivot: DVec3, drag: Vec2) {
        let angles = drag.as_dvec2() * RADIANS_PER_POINT;
        self.camera.orbit(pivot, angles.x, -angles.y);
    }

    /// Orbits a pivot. Pitching stops at the ground, which would push the eye up and the pivot out of view.
    pub fn orbit(&mut self, pivot: DVec3, drag: Vec2, terrain: &ResidentTiles) {
        let before = self.camera;
        self.turn(pivot, drag);
        let eye = self.camera.eye;
        let is_buried = |column: TerrainColumn| {
            column.is_solid()
                && (column.bottom.unwrap_or(f64::MIN)..column.top + MIN_CLEARANCE).contains(&eye.z)
        };
        if eye.z < before.eye.z && terrain.ground().column(eye.truncate()).is_ok_and(is_buried) {
            self.camera = before;
            self.turn(pivot, drag.with_y(0.0));
        }
    }

    /// Slides the eye so that `grabbed` lies on `ray` again.
    pub fn pan(&mut self, grabbed: DVec3, ray: Ray) {
        // Near the horizon, a pixel would be kilometres.
        let max_distance = grabbed.distance(self.camera.eye) / 2.0;
        self.camera.eye += ray
            .intersect_height(grabbed.z)
            .map_or(DVec3::ZERO, |hit| (grabbed - hit).clamp_length_max(max_distance));
    }

    pub fn zoom(&mut self, towards: DVec3, notches: f32, terrain: &ResidentTiles) {
        let away = self.camera.eye - towards;
        let middle = terrain.region.centre().extend(self.ground_height);
        let slack = (MAX_ZOOM_DISTANCE.max(terrain.grid.area().size().max_element())
            - self.camera.eye.distance(middle))
        .max(0.0);
        let distance = (away.length() * ZOOM_PER_NOTCH.powf(notches.into())).min(away.length() + slack);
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
    pub fn constrain(&mut self, terrain: &ResidentTiles) {
        let eye = self.camera.eye;
        let grid = terrain.grid;
        let highest = f64::from(MAX_HEIGHT);
        let position = eye
            .truncate()
            .clamp(grid.south_west() - MAX_DISTANCE_FROM_MAP, grid.north_east() + MAX_DISTANCE_FROM_MAP);
        let eye = position.extend(eye.z.clamp(-highest, highest + MAX_DISTANCE_FROM_MAP));
        let column = |eye: DVec3| terrain.ground().column(eye.truncate()).ok();
        let under = |column: TerrainColumn| column.bottom.map_or(f64::MIN, |bottom| bottom - MIN_CLEARANCE);
        let is_free = |eye: DVec3, column: TerrainColumn| !column.is_solid() || eye.z <= under(column);
        let was_below = column(self.last_eye).is_some_and(|last| is_free(self.last_eye, last));
        self.ground_height = column(eye).map_or(self.ground_height, |column| column.top);
        self.camera.eye = match column(eye).filter(|&column| !is_free(eye, column)) {
            None => eye,
            Some(column) if !was_below || eye.z > column.top - MAX_PUSH => {
                eye.with_z(eye.z.max(column.top + MIN_CLEARANCE))
            }
            Some(column) if eye.z < under(column) + MAX_PUSH => eye.with_z(under(column)),
            Some(_) => self.last_eye,
        };
        self.last_eye = self.camera.eye;
    }

    /// Centres a bounding sphere in the view, close enough to work on.
    pub fn frame(&mut self, centre: DVec3, radius: f64) {
        let pitch = self.camera.pitch;
        let shallowest = OBLIQUE_PITCH / 2.0;
        self.camera.pitch = if self.camera.eye.z < self.ground_height {
            pitch.max(-shallowest)
        } else {
            pitch.min(shallowest)
        };
        self.camera.eye = centre - self.camera.forward() * (4.0 * radius).clamp(8.0, MAX_DISTANCE_FROM_MAP);
    }

    pub fn is_top_down(&self) -> bool {
        self.camera.pitch < 1e-6 - FRAC_PI_2
    }

    pub fn toggle_top_down(&mut self, terrain: &ResidentTiles) {
        let Camera { pitch, yaw, .. } = self.camera;
        let (to_pitch, to_yaw) = if self.is_top_down() {
            self.before_top_down
        } else {
            self.before_top_down = (pitch, yaw);
            (-FRAC_PI_2, 0.0)
        };
        self.camera.orbit(self.pivot_ahead(terrain), to_yaw - yaw, to_pitch - pitch);
    }
}
