//! The editor without its window: tools, commands and the open map. Knows nothing of winit, egui or wgpu.

mod command;
mod gesture;
mod hints;
mod live_stroke;
mod loader;
mod navigation;
mod open_map;
mod overlay;
mod perform;
mod preferences;
mod selection;
mod tool;
mod worker;

use glam::{DVec3, Vec2};

pub(crate) use command::{Chord, Command};
pub(crate) use gesture::{Button, Held, Input};
pub(crate) use hints::MOUSE_CONTROLS;
pub(crate) use open_map::{Notice, OpenMap};
pub(crate) use overlay::Mark;
pub(crate) use preferences::Preferences;
pub(crate) use tool::{BrushSettings, LavaSettings, Limits, Tool};
pub(crate) use worker::{Request, Waker};

use crate::lava::ShapeId;
use crate::render::Scene;
use crate::store::Document;
use crate::view::{Camera, Ray, Shading, pick};
use gesture::Gesture;
use navigation::Navigator;

pub(crate) struct Editor {
    pub map: OpenMap,
    pub tool: Tool,
    pub brush: BrushSettings,
    pub lava: LavaSettings,
    pub selected: Option<ShapeId>,
    pub shading: Shading,
    pub timeline: Timeline,
    /// The size of the view, in the pointer's units.
    pub view_size: Vec2,
    pub held: Held,
    navigator: Navigator,
    gesture: Gesture,
    /// From the view's top left; none while it is elsewhere.
    pointer: Option<Vec2>,
    /// The ground under the pointer.
    hover: Option<DVec3>,
    seeds_used: u64,
    now: f64,
}

pub(crate) struct Timeline {
    /// After the arena's start.
    pub seconds: f64,
    pub is_playing: bool,
    pub lava_flows: bool,
    flow_seconds: f64,
}

impl Editor {
    pub fn new(document: Document, wake: Waker) -> Self {
        let map = OpenMap::new(document, wake);
        Self {
            navigator: Navigator::new(map.overview()),
            map,
            tool: Tool::Raise,
            brush: BrushSettings::default(),
            lava: LavaSettings::default(),
            selected: None,
            shading: Shading::Shaded,
            timeline: Timeline { seconds: 0.0, is_playing: false, lava_flows: true, flow_seconds: 0.0 },
            view_size: Vec2::ONE,
            held: Held::default(),
            gesture: Gesture::Idle,
            pointer: None,
            hover: None,
            seeds_used: 0,
            now: 0.0,
        }
    }

    /// Once a frame, after the frame's input.
    pub fn update(&mut self, now: f64) {
        /// After a pause in drawing, things go on from where they were.
        const LONGEST_STEP: f64 = 0.25;
        let elapsed = (now - std::mem::replace(&mut self.now, now)).min(LONGEST_STEP);
        if self.map.receive() {
            (self.navigator, self.gesture) = (Navigator::new(self.map.overview()), Gesture::Idle);
            (self.timeline.seconds, self.timeline.is_playing) = (0.0, false);
        }
        self.selected = self.selected.filter(|&id| self.map.contents().lava.get(id).is_some());
        self.navigator.fly(self.held.fly, self.held.shift, elapsed);
        self.navigator.stay_near(self.map.committed());
        self.map.follow(self.navigator.focus());
        self.hover = self.pointer_ray().and_then(|ray| pick(ray, self.map.committed()));
        self.continue_gesture(now);
        self.advance_timeline(elapsed);
    }

    fn advance_timeline(&mut self, elapsed: f64) {
        let (end, timeline) = (self.timeline_end(), &mut self.timeline);
        timeline.flow_seconds += if timeline.lava_flows { elapsed } else { 0.0 };
        timeline.seconds = (timeline.seconds + if timeline.is_playing { elapsed } else { 0.0 }).min(end);
        timeline.is_playing &= timeline.seconds < end;
    }

    /// The time of the last key of any shape.
    pub fn timeline_end(&self) -> f64 {
        let last_keys = self.map.contents().lava.iter().filter_map(|placed| placed.shape.scale.last());
        last_keys.map(|&(seconds, _)| f64::from(seconds)).fold(0.0, f64::max)
    }

    pub fn camera(&self) -> &Camera {
        &self.navigator.camera
    }

    fn pointer_ray(&self) -> Option<Ray> {
        self.pointer.map(|pointer| self.camera().ray(pointer, self.view_size))
    }

    /// Short enough to read in a script.
    fn fresh_seed(&mut self) -> u64 {
        self.seeds_used += 1;
        crate::hash::mix(self.seeds_used ^ self.now.to_bits()) % 100_000
    }

    /// Whether the next frame would differ even without input.
    pub fn is_in_motion(&self) -> bool {
        self.timeline.is_playing
            || self.held.fly != DVec3::ZERO
            || matches!(self.gesture, Gesture::Brushing(_))
    }

    pub fn scene(&self) -> Scene<'_> {
        Scene {
            shading: self.shading,
            arena_seconds: self.timeline.seconds,
            flow_seconds: self.timeline.flow_seconds,
            is_changing: self.is_in_motion() || self.is_dragging(),
            ..Scene::new(self.map.shown(), self.map.contents(), self.navigator.camera)
        }
    }
}

#[cfg(test)]
mod tests;
