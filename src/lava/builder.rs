//! The public API for building and inspecting a shape.

use glam::{DVec2, Vec2};

use super::{
    CONTROL_POINT_COUNT, Ease, Keyframe, KeyframeChannel, KeyframeTrack, Kind, Outline, Shape, rough_radii,
};

pub(crate) const DEFAULT_POINTS: usize = 12;

impl Shape {
    /// A round shape of 12 control points that lies on the ground. The outline passes a little inside them.
    pub fn new(kind: Kind, x: f64, y: f64, radius: f64) -> Self {
        Self {
            kind,
            centre: DVec2::new(x, y),
            size: radius,
            rotation: 0,
            radii: vec![u8::MAX; DEFAULT_POINTS],
            level: None,
            reach: None,
            scale: KeyframeTrack::default(),
            shift: KeyframeTrack::default(),
            turn: KeyframeTrack::default(),
            pivot: None,
            rise: KeyframeTrack::default(),
            pulls: Default::default(),
            appears: None,
            ends: None,
            repeat: None,
            warning: None,
            look: None,
        }
    }

    /// Gives it 6 to 64 control points, whose radii vary by up to `roughness`, a fraction from 0 to 1. Values outside
    /// those ranges are clamped.
    #[must_use]
    pub fn roughened(self, points: usize, roughness: f32, seed: u64) -> Self {
        let points = points.clamp(*CONTROL_POINT_COUNT.start(), *CONTROL_POINT_COUNT.end());
        let (size, radii) = rough_radii(self.mean_radius(), points, roughness.clamp(0.0, 1.0), seed);
        Self { size, radii, ..self }
    }

    /// Makes it a flat pool, which covers only the ground under this height.
    #[must_use]
    pub fn with_level(self, height: f64) -> Self {
        Self { level: Some(height), ..self }
    }

    /// Limits an arena's lava to this distance from its centre.
    #[must_use]
    pub fn with_reach(self, metres: f64) -> Self {
        Self { reach: Some(metres), ..self }
    }

    /// Makes it absent before this time.
    #[must_use]
    pub fn appearing_at(self, seconds: f32) -> Self {
        Self { appears: Some(seconds), ..self }
    }

    /// Makes it absent from this time on.
    #[must_use]
    pub fn ending_at(self, seconds: f32) -> Self {
        Self { ends: Some(seconds), ..self }
    }

    /// Adds a keyframe that scales the whole outline. As on every keyframe, `ease` applies on the way to the next
    /// one.
    #[must_use]
    pub fn with_scale_key(self, seconds: f32, factor: f32, ease: Ease) -> Self {
        self.with_keyframe(KeyframeChannel::Scale, Keyframe(seconds, Vec2::X * factor, ease))
    }

    /// Adds a keyframe that translates the shape, in metres east and north of its centre.
    #[must_use]
    pub fn with_shift_key(self, seconds: f32, east: f32, north: f32, ease: Ease) -> Self {
        self.with_keyframe(KeyframeChannel::Shift, Keyframe(seconds, Vec2::new(east, north), ease))
    }

    /// Adds a keyframe that turns the shape, in degrees anticlockwise about its pivot.
    #[must_use]
    pub fn with_turn_key(self, seconds: f32, degrees: f32, ease: Ease) -> Self {
        self.with_keyframe(KeyframeChannel::Turn, Keyframe(seconds, Vec2::X * degrees, ease))
    }

    /// Makes it turn about this position, and not about its centre. A shift moves the pivot with the shape.
    #[must_use]
    pub fn with_pivot(self, x: f64, y: f64) -> Self {
        Self { pivot: Some(DVec2::new(x, y)), ..self }
    }

    /// Starts its keyframes again every so many seconds, for ever. A lifetime within the first cycle repeats too.
    #[must_use]
    pub fn repeating_every(self, seconds: f32) -> Self {
        Self { repeat: Some(seconds), ..self }
    }

    /// Makes [`Map::lava_warning`](crate::Map::lava_warning) report a place for up to 60 seconds before the shape burns
    /// it.
    #[must_use]
    pub fn with_warning(self, seconds: f32) -> Self {
        Self { warning: Some(seconds), ..self }
    }

    /// Adds a keyframe that raises a pool, in metres above its level.
    #[must_use]
    pub fn with_rise_key(self, seconds: f32, metres: f32, ease: Ease) -> Self {
        self.with_keyframe(KeyframeChannel::Rise, Keyframe(seconds, Vec2::X * metres, ease))
    }

    /// Adds a keyframe that scales one control point's radius. Points are numbered anticlockwise from 0.
    #[must_use]
    pub fn with_pull_key(self, point: u8, seconds: f32, factor: f32, ease: Ease) -> Self {
        self.with_keyframe(KeyframeChannel::Pull(point), Keyframe(seconds, Vec2::X * factor, ease))
    }

    fn with_keyframe(mut self, channel: KeyframeChannel, key: Keyframe) -> Self {
        self.edit_keyframes(channel, |keys| keys.push(key));
        self
    }

    /// Whether it is a puddle, an arena or a clearing.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// How far an arena's lava extends from its centre, or `None` if it extends to the map's edge.
    pub fn reach(&self) -> Option<f64> {
        self.reach
    }

    /// The seconds after which its keyframes start again, if they do.
    pub fn repeat(&self) -> Option<f32> {
        self.repeat
    }

    /// For how many seconds it warns before it burns a place, if it does.
    pub fn warning(&self) -> Option<f32> {
        self.warning
    }

    /// How far it has turned at a time, in degrees anticlockwise.
    pub fn turn(&self, seconds: f64) -> f64 {
        self.evaluate(KeyframeChannel::Turn, seconds).x
    }

    /// Its centre at a time, as x and y.
    pub fn centre(&self, seconds: f64) -> [f64; 2] {
        self.pose(seconds).centre.into()
    }

    /// A pool's height at a time, or `None` for a shape that lies on the ground.
    pub fn level(&self, seconds: f64) -> Option<f64> {
        self.pose(seconds).level
    }

    /// Its outline at a time, quantised as in a map: anticlockwise, with the first point not repeated. It is empty
    /// while the shape is absent, and for a shape that a map would reject.
    pub fn outline(&self, seconds: f64) -> Vec<[f64; 2]> {
        self.fan(seconds).into_iter().map(|[_, point, _]| point).collect()
    }

    /// A fan of anticlockwise triangles from the centre, which fill the outline and do not overlap.
    pub fn fan(&self, seconds: f64) -> Vec<[[f64; 2]; 3]> {
        let Some(shape) = self.clone().normalised().ok().filter(|shape| shape.exists_at(seconds)) else {
            return Vec::new();
        };
        let pose = shape.pose(seconds);
        let outline = Outline::of(&shape, seconds);
        let points = outline.world_points(pose);
        points
            .clone()
            .zip(points.cycle().skip(1))
            .map(|(from, to)| [pose.centre, from, to].map(Into::into))
            .collect()
    }
}
