//! What tools work on and share. A tool sees this and itself, and no other tool, job or panel.

mod point_draft;
mod selection;
mod symmetry;
mod timeline;

use glam::DVec2;
pub(crate) use point_draft::{PointDraft, PolylineKind};
pub(crate) use selection::{Selection, ShapeSelection};
use timeline::Timeline;
pub(crate) use timeline::{ClosingPlan, format_time, to_tick};

use super::viewport::{Projector, Viewport};
use super::{OpenMap, ToolId};
use crate::math::hash;

pub(crate) struct ToolContext {
    /// The chosen tool. Setting it chooses another.
    pub tool: ToolId,
    pub map: OpenMap,
    pub view: Viewport,
    pub selection: Selection,
    pub draft: PointDraft,
    pub timeline: Timeline,
    pub snap: Snap,
    /// Whether the ground shows what the chosen layer adds.
    pub highlights_layer: bool,
    /// For the next landform, stamp, prop, scatter or brush over an area.
    pub seed: u64,
    /// The time of the input or frame that is being handled, in seconds.
    pub now: f64,
    seeds_used: u64,
}

impl ToolContext {
    pub(super) fn new(map: OpenMap) -> Self {
        Self {
            tool: ToolId::Raise,
            view: Viewport::new(map.overview()),
            map,
            selection: Selection::Nothing,
            draft: PointDraft::default(),
            timeline: Timeline::default(),
            snap: Snap { is_on: false, metres: 1.0, degrees: 15.0 },
            highlights_layer: false,
            seed: 1,
            now: 0.0,
            seeds_used: 0,
        }
    }

    /// Forgets what belonged to the map that was open before.
    pub(super) fn reset(&mut self) {
        self.view.reset(self.map.overview());
        self.selection = Selection::Nothing;
        self.draft = PointDraft::default();
        self.highlights_layer = false;
        self.timeline = Timeline { closing: self.timeline.closing, ..Timeline::default() };
    }

    pub fn projector(&self) -> Projector<'_> {
        Projector { view: &self.view, map: &self.map }
    }

    pub fn timeline_length(&self) -> f64 {
        let length = self.map.contents().arena.length;
        let settled = self.map.contents_without_preview();
        // A key that is being dragged must not stretch the ruler under the pointer.
        if length == settled.arena.length { settled } else { self.map.contents() }.timeline_length()
    }

    /// Short enough to read in a script.
    pub(super) fn fresh_seed(&mut self) -> u64 {
        self.seeds_used += 1;
        hash::mix(self.seeds_used ^ self.now.to_bits()) % 100_000
    }

    pub(super) fn reroll_seed(&mut self) {
        self.seed = self.fresh_seed();
    }
}

/// The grid and the angle that props, markers and shapes snap to.
#[derive(Clone, Copy)]
pub(crate) struct Snap {
    pub is_on: bool,
    pub metres: f32,
    pub degrees: f32,
}

impl Snap {
    pub(super) fn to_step(self, step: f32, value: f64) -> f64 {
        if self.is_on { (value / f64::from(step)).round() * f64::from(step) } else { value }
    }

    pub(super) fn position(self, position: DVec2) -> DVec2 {
        position.map(|metres| self.to_step(self.metres, metres))
    }

    pub(super) fn angle(self, degrees: f32) -> f32 {
        self.to_step(self.degrees, degrees.into()) as f32
    }
}
