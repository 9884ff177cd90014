//! What is selected, and which shape the pointer means.

use std::collections::{HashMap, HashSet};

use glam::Vec2;

use super::viewport::projector::ScreenLine;
use super::{Editor, ToolId};
use crate::lava::{Area, KeyframeChannel, PlacedShape, ShapeId, nearest_on_segment};
use crate::world::PropId;

/// An outline within this many points of the pointer is under it.
const OUTLINE_REACH: f64 = 7.0;

#[derive(Clone, Default)]
pub(crate) struct Selection {
    pub shapes: HashSet<ShapeId>,
    /// The shapes last taken with the pointer. They lead where symmetry ties selected shapes together.
    pub(super) leaders: HashSet<ShapeId>,
    /// Of the selected shapes, by channel and time.
    pub keys: Vec<(KeyframeChannel, f32)>,
    pub spawn: Option<ShapeId>,
    pub spline: Option<ShapeId>,
    /// Of the spline.
    pub point: Option<usize>,
    /// It may name props that are gone, which Undo then brings back selected.
    pub props: HashSet<PropId>,
}

impl Editor {
    /// From the bottom up. A brush hides the outlines, and what cannot be seen is not acted on.
    pub fn selected_shapes(&self) -> Vec<&PlacedShape> {
        let is_selected =
            |placed: &&PlacedShape| self.tool.shows_shapes() && self.selection.shapes.contains(&placed.id);
        self.map.contents().lava.iter().filter(is_selected).collect()
    }

    /// Topmost first, each a shape or a whole group from the bottom up.
    pub fn rows(&self) -> Vec<Vec<&PlacedShape>> {
        let (mut rows, mut row_of_group) = (Vec::<Vec<&PlacedShape>>::new(), HashMap::new());
        for placed in self.map.contents().lava.iter().rev() {
            let row = placed
                .label
                .group
                .map_or(rows.len(), |group| *row_of_group.entry(group).or_insert(rows.len()));
            match rows.get_mut(row) {
                Some(members) => members.insert(0, placed),
                None => rows.push(vec![placed]),
            }
        }
        rows
    }

    /// The shapes, with the rest of their groups.
    fn with_groups(&self, ids: &[ShapeId]) -> HashSet<ShapeId> {
        let ids: HashSet<&ShapeId> = ids.iter().collect();
        let rows = self.rows().into_iter().filter(|row| row.iter().any(|placed| ids.contains(&placed.id)));
        rows.flatten().map(|placed| placed.id).collect()
    }

    pub fn select(&mut self, ids: &[ShapeId]) {
        self.selection = Selection { shapes: self.with_groups(ids), ..Selection::default() };
        if !self.tool.shows_shapes() {
            self.tool = ToolId::Select;
        }
    }

    /// Adds a shape to the selection, or takes it out.
    pub fn toggle(&mut self, id: ShapeId) {
        let (members, mut shapes) = (self.with_groups(&[id]), Vec::from_iter(self.selection.shapes.clone()));
        if shapes.contains(&id) {
            shapes.retain(|other| !members.contains(other));
        } else {
            shapes.push(id);
        }
        self.select(&shapes);
    }

    /// Makes a shape lead the selection, or be all of it if it was not in it.
    pub(super) fn grab(&mut self, id: ShapeId) {
        if !self.selection.shapes.contains(&id) {
            self.select(&[id]);
        }
        self.selection.leaders = self.with_groups(&[id]);
    }

    pub(super) fn forget_what_is_gone(&mut self) {
        let (contents, Selection { shapes, keys, spawn, .. }) = (self.map.settled(), &mut self.selection);
        let remaining: Vec<&PlacedShape> =
            contents.lava.iter().filter(|placed| shapes.contains(&placed.id)).collect();
        *shapes = remaining.iter().map(|placed| placed.id).collect();
        keys.retain(|&(channel, seconds)| {
            remaining.iter().any(|placed| placed.shape.keyframes(channel).iter().any(|key| key.0 == seconds))
        });
        spawn.take_if(|id| contents.spawns.list().iter().all(|spawn| spawn.id != *id));
        let points = self
            .selection
            .spline
            .and_then(|id| self.map.contents().splines.get(id))
            .map(|spline| spline.points.len());
        self.selection.spline.take_if(|_| points.is_none());
        self.selection.point.take_if(|index| *index >= points.unwrap_or(0));
        self.brush.forget_unlisted(&contents.materials);
        self.landforms.forget_unlisted(&contents.materials);
        self.props.forget_unlisted(&contents.models);
    }

    /// Those that the pointer can take in the view.
    pub(super) fn pickable(&self) -> impl DoubleEndedIterator<Item = &PlacedShape> {
        let is_pickable = |placed: &&PlacedShape| {
            !placed.label.hidden && !placed.label.locked && placed.shape.exists_at(self.timeline.seconds)
        };
        self.map.contents().lava.iter().filter(is_pickable)
    }

    /// The topmost whose outline is under the pointer, or else the topmost that covers the ground there.
    pub(super) fn shape_under_pointer(&self) -> Option<ShapeId> {
        let (pointer, ray, seconds) = (self.pointer?.as_dvec2(), self.pointer_ray()?, self.timeline.seconds);
        let passes_here = |ends: &[Option<Vec2>]| {
            let &[Some(from), Some(to)] = ends else { return false };
            nearest_on_segment(pointer, from.as_dvec2(), to.as_dvec2()).distance(pointer) < OUTLINE_REACH
        };
        let is_outlined_here = |placed: &&PlacedShape| {
            // Only shapes near the ray are worth projecting.
            let Area { min, max } = placed.outline_bounds(seconds, seconds);
            let aside = ray
                .direction
                .truncate()
                .normalize_or_zero()
                .perp_dot(min.midpoint(max) - ray.origin.truncate());
            let slack = OUTLINE_REACH
                * self.metres_per_point(min.midpoint(max).extend(self.hover.map_or(0.0, |ground| ground.z)));
            aside.abs() < min.distance(max) + slack
                && self.outline_of(placed, seconds).windows(2).any(passes_here)
        };
        let covers_here = |placed: &&PlacedShape| {
            let Some(ground) = self.hover else { return false };
            let surface = placed
                .shape
                .pose(seconds)
                .level
                .and_then(|level| ray.intersect_height(level))
                .unwrap_or(ground);
            placed.covers(surface.truncate(), ground.z, seconds)
        };
        self.pickable()
            .rfind(is_outlined_here)
            .or_else(|| self.pickable().rfind(covers_here))
            .map(|placed| placed.id)
    }

    /// Adds the shapes whose outlines lie wholly between two corners of the view.
    pub(super) fn select_box(&mut self, one: Vec2, other: Vec2) {
        let frame = Area::from_points([one.as_dvec2(), other.as_dvec2()]);
        let is_inside = |line: ScreenLine| {
            line.into_iter().all(|point| point.is_some_and(|point| frame.contains(point.as_dvec2())))
        };
        let boxed =
            self.pickable().filter(|placed| is_inside(self.outline_of(placed, self.timeline.seconds)));
        self.select(&boxed.map(|placed| placed.id).chain(self.selection.shapes.clone()).collect::<Vec<_>>());
    }
}
