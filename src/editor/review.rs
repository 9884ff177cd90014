//! Going through the map's problems and merge conflicts.

use std::collections::BTreeSet;

use glam::Vec2;

use super::jobs::validation::{ValidationJob, ValidationResults};
use super::viewport::{LineStyle, Overlay, Projector, subdivided};
use super::waker::Waker;
use super::{Notice, OpenMap, Request, ToolContext};
use crate::check::{Problem, QuickFix};
use crate::edit::{ConflictSide, Edit, Resolve};
use crate::error::Error;
use crate::world::Conflict;

/// A problem is framed as if it had at least this radius, in metres.
const MIN_FRAME_RADIUS: f64 = 18.0;

/// The conflict that is being looked at.
#[derive(Clone)]
pub(crate) struct OpenConflict {
    pub conflict: Conflict,
    /// The side that the terrain shows.
    pub side: ConflictSide,
    /// It opened because another was resolved, which may turn out to have resolved or moved this one too.
    is_automatic: bool,
}

pub(crate) struct ConflictReview {
    pub open: Option<OpenConflict>,
    validation: ValidationJob,
}

fn conflict_of(problem: &Problem) -> Option<&Conflict> {
    if let Some(QuickFix::ResolveConflict(conflict, _)) = &problem.fix { Some(conflict) } else { None }
}

impl ConflictReview {
    pub(super) fn start(wake: Waker) -> Self {
        Self { open: None, validation: ValidationJob::start(wake) }
    }

    pub fn results(&self) -> &ValidationResults {
        &self.validation.results
    }

    pub fn conflicts(&self) -> impl Iterator<Item = &Problem> {
        self.results().problems.iter().filter(|problem| problem.is_conflict())
    }

    /// How many files version control marks as conflicted.
    pub fn unmerged_files(&self) -> usize {
        self.results().problems.iter().filter(|problem| problem.fix == Some(QuickFix::VcsResolve)).count()
    }

    /// The open conflict's index among the conflicts, and its problem.
    pub fn open_problem(&self) -> Option<(usize, &Problem)> {
        let open = &self.open.as_ref()?.conflict;
        self.conflicts().enumerate().find(|(_, problem)| conflict_of(problem) == Some(open))
    }

    pub(super) fn follow(&mut self, is_thorough: bool, is_stroking: bool, cx: &mut ToolContext) {
        self.validation.follow(&cx.map, is_thorough);
        if self.open_problem().is_none() && self.open.take().is_some_and(|open| open.is_automatic) {
            self.show_conflict(0, cx);
        }
        // A brush works on the terrain as it is.
        if is_stroking && let Some(open) = &mut self.open {
            open.side = ConflictSide::AsItIs;
        }
    }

    /// Flies to it, and opens it if it is a conflict.
    pub fn show_problem(&mut self, problem: &Problem, cx: &mut ToolContext) {
        self.open = conflict_of(problem).map(|conflict| OpenConflict {
            conflict: conflict.clone(),
            side: ConflictSide::Ours,
            is_automatic: false,
        });
        if let Some(QuickFix::ResolveConflict(_, Some(area))) = &problem.fix {
            cx.view.fly_to(area.centre(), (area.size().max_element() * 0.6).max(MIN_FRAME_RADIUS), &cx.map);
        } else if let Some(position) = problem.at {
            cx.view.fly_to(position, MIN_FRAME_RADIUS, &cx.map);
        }
    }

    /// An index past the last shows the first.
    fn show_conflict(&mut self, index: usize, cx: &mut ToolContext) {
        let problem = self.conflicts().nth(index).or(self.conflicts().next()).cloned();
        if let Some(problem) = problem {
            self.show_problem(&problem, cx);
        }
    }

    /// Goes forwards or back through the conflicts, and wraps at the ends.
    pub(super) fn step(&mut self, by: isize, cx: &mut ToolContext) {
        let count = self.conflicts().count().max(1);
        let next =
            self.open_problem().map_or(0, |(index, _)| (index + count).wrapping_add_signed(by) % count);
        self.show_conflict(next, cx);
    }

    pub fn apply_quick_fix(&mut self, problem: &Problem, cx: &mut ToolContext) {
        let is_outside =
            cx.map.work_area().zip(problem.at).is_some_and(|(area, at)| !area.area().contains(at));
        match &problem.fix {
            Some(QuickFix::Edit(..)) if is_outside => {
                cx.map.notices.push(Notice::failed(
                    "That cannot be fixed now",
                    Error::new("it lies outside the work area"),
                ));
                return;
            }
            Some(QuickFix::Edit(_, edit)) => cx.map.apply(Edit::clone(edit)),
            Some(QuickFix::VcsResolve) => cx.map.send(Request::ResolveVersionControl),
            Some(QuickFix::AcceptPartialSave) => cx.map.send(Request::AcceptHalfSaved),
            Some(QuickFix::ResolveConflict(..)) | None => {
                self.show_problem(problem, cx);
                return;
            }
        }
        self.validation.dismiss(|other| other == problem, &cx.map);
    }

    pub(super) fn flip_side(&mut self) {
        if let Some(open) = &mut self.open {
            open.side =
                if open.side == ConflictSide::Ours { ConflictSide::Theirs } else { ConflictSide::Ours };
        }
    }

    fn resolution(&self) -> Option<Edit> {
        let OpenConflict { conflict, side, .. } = self.open.clone()?;
        Some(Edit::Resolve(Resolve { take: side, conflict: Some(conflict) }))
    }

    pub(super) fn is_previewing(&self) -> bool {
        self.open.as_ref().is_some_and(|open| open.side != ConflictSide::AsItIs)
    }

    /// The edit that shows the chosen side on the terrain.
    pub(super) fn preview(&self) -> Option<Edit> {
        if self.is_previewing() { self.resolution() } else { None }
    }

    /// Takes the side that is shown, and opens the next conflict.
    pub(super) fn take_side(&mut self, cx: &mut ToolContext) {
        let (Some((index, problem)), Some(edit)) = (self.open_problem(), self.resolution()) else { return };
        let problem = problem.clone();
        cx.map.apply(edit);
        self.validation.dismiss(|other| *other == problem, &cx.map);
        self.open = None;
        self.show_conflict(index, cx);
        if let Some(open) = &mut self.open {
            open.is_automatic = true;
        }
    }

    pub fn take_everywhere(&mut self, take: ConflictSide, map: &mut OpenMap) {
        map.apply(Edit::Resolve(Resolve { take, conflict: None }));
        self.validation.dismiss(Problem::is_conflict, map);
    }

    /// Where each conflict but the open one appears in the view.
    pub fn pins(&self, projector: Projector) -> Vec<(&Problem, Vec2)> {
        let open = self.open.as_ref().map(|open| &open.conflict);
        let others = self.conflicts().filter(|problem| conflict_of(problem) != open);
        others.filter_map(|problem| Some((problem, projector.ground_to_screen(problem.at?)?))).collect()
    }
}

/// Outlines the patches that are in conflict.
pub(super) fn draw_conflict_borders(cx: &ToolContext, overlay: &mut Overlay) {
    let tiles = cx.map.committed().tiles();
    let patches = BTreeSet::from_iter(tiles.flat_map(|(coord, tile)| tile.conflicted_patches(coord)));
    // Each neighbour, with the corners of the side that faces it.
    let sides = [
        ((0, -1), [(0, 0), (1, 0)]),
        ((1, 0), [(1, 0), (1, 1)]),
        ((0, 1), [(0, 1), (1, 1)]),
        ((-1, 0), [(0, 0), (0, 1)]),
    ];
    for patch in &patches {
        for ((east, north), corners) in sides {
            if !patches.contains(&patch.offset(east, north)) {
                let ends = corners.map(|(east, north)| patch.offset(east, north).south_west());
                overlay.draw(LineStyle::Conflict, &cx.projector().line(subdivided(&ends), None));
            }
        }
    }
}
