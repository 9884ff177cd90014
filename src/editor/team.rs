//! Problems, conflicts and the work area, as the designer deals with them.

use std::collections::BTreeSet;

use glam::{DVec3, Vec2};

use super::gesture::{CLICK_SLOP, Gesture};
use super::jobs::validation;
use super::land_overlay::in_pieces;
use super::{Editor, LineStyle, Notice, Overlay, Request, ValidationResults};
use crate::check::{AgreedArea, Problem, QuickFix};
use crate::edit::{ConflictSide, Edit, Resolve};
use crate::world::{Conflict, WorkArea};

/// A problem's place is framed as if it were this many metres in radius, at least.
const NEAREST_LOOK: f64 = 18.0;

/// The conflict that is being looked at.
#[derive(Clone)]
pub(crate) struct OpenConflict {
    /// Whether it came up by settling another, which may turn out to have settled or moved this one.
    is_onward: bool,
    pub conflict: Conflict,
    /// The one that the land shows.
    pub side: ConflictSide,
}

fn conflict_of(problem: &Problem) -> Option<&Conflict> {
    if let Some(QuickFix::ResolveConflict(conflict, _)) = &problem.cure { Some(conflict) } else { None }
}

impl Editor {
    pub fn findings(&self) -> &ValidationResults {
        &self.checker.results
    }

    pub fn conflicts(&self) -> impl Iterator<Item = &Problem> {
        self.findings().problems.iter().filter(|problem| problem.is_conflict())
    }

    /// Those that version control has down as in conflict.
    pub fn unmerged_files(&self) -> usize {
        self.findings().problems.iter().filter(|problem| problem.cure == Some(QuickFix::VcsResolve)).count()
    }

    /// With its place among the conflicts.
    pub fn chosen_conflict(&self) -> Option<(usize, &Problem)> {
        let chosen = &self.choice.as_ref()?.conflict;
        self.conflicts().enumerate().find(|(_, problem)| conflict_of(problem) == Some(chosen))
    }

    pub(super) fn follow_problems(&mut self) {
        let base = self.map.baseline().map(|baseline| baseline.map.clone());
        let contested = self.map.committed().tiles().filter(|(_, tile)| tile.has_conflicts());
        self.checker.follow(validation::ValidationRequest {
            version: self.map.snapshot(),
            agreement: base
                .zip(self.map.work_area())
                .map(|(base, area)| AgreedArea { base, area: area.area() }),
            is_thorough: self.shows_problems || self.shows_world_map,
            conflicted: contested.map(|(coord, _)| coord).collect(),
        });
        if self.chosen_conflict().is_none() && self.choice.take().is_some_and(|choice| choice.is_onward) {
            let next = self.conflicts().next().cloned();
            next.iter().for_each(|next| self.show_problem(next));
        }
        // A brush works on the land as it is.
        if let (Some(choice), Gesture::Brushing(_)) = (&mut self.choice, &self.gesture) {
            choice.side = ConflictSide::AsItIs;
        }
    }

    /// Flies to it, and opens it if it is a conflict.
    pub fn show_problem(&mut self, problem: &Problem) {
        self.choice = conflict_of(problem).map(|conflict| OpenConflict {
            conflict: conflict.clone(),
            side: ConflictSide::Ours,
            is_onward: false,
        });
        match (&problem.cure, problem.at) {
            (Some(QuickFix::ResolveConflict(_, Some(area))), _) => {
                self.fly_to(area.centre(), (area.size().max_element() * 0.6).max(NEAREST_LOOK))
            }
            (_, Some(at)) => self.fly_to(at, NEAREST_LOOK),
            _ => {}
        }
    }

    /// Forwards or back, and round again at the end.
    pub(super) fn step_through_conflicts(&mut self, by: isize) {
        let (count, own) = (self.conflicts().count().max(1), self.chosen_conflict().map(|(index, _)| index));
        let next = own.map_or(0, |index| (index + count).wrapping_add_signed(by) % count);
        let problem = self.conflicts().nth(next).cloned();
        problem.iter().for_each(|problem| self.show_problem(problem));
    }

    pub fn cure(&mut self, problem: &Problem) {
        let is_outside =
            self.map.work_area().zip(problem.at).is_some_and(|(area, at)| !area.area().contains(at));
        match &problem.cure {
            Some(QuickFix::Edit(..)) if is_outside => {
                let cause = "it lies outside the work area".into();
                return self.map.notices.push(Notice::Failed { doing: "That cannot be mended now", cause });
            }
            Some(QuickFix::Edit(_, edit)) => self.map.apply(Edit::clone(edit)),
            Some(QuickFix::VcsResolve) => self.map.send(Request::ResolveVersionControl),
            Some(QuickFix::AcceptPartialSave) => self.map.send(Request::AcceptHalfSaved),
            _ => return self.show_problem(problem),
        }
        self.checker.dismiss(|other| other == problem, self.map.snapshot().revision);
    }

    /// Shows the chosen side on the land.
    pub(super) fn flipped(&self) -> Option<Edit> {
        let OpenConflict { conflict, side, .. } = self.choice.clone()?;
        Some(Edit::Resolve(Resolve { take: side, conflict: Some(conflict) }))
    }

    /// Takes the side that is shown, and goes on to the next conflict.
    pub(super) fn take_side(&mut self) {
        let Some(((index, problem), edit)) =
            self.chosen_conflict().map(|(index, problem)| (index, problem.clone())).zip(self.flipped())
        else {
            return;
        };
        self.map.apply(edit);
        self.checker.dismiss(|other| *other == problem, self.map.snapshot().revision);
        self.choice = None;
        let next = self.conflicts().nth(index).or(self.conflicts().next()).cloned();
        next.iter().for_each(|next| self.show_problem(next));
        self.choice.iter_mut().for_each(|choice| choice.is_onward = true);
    }

    pub fn take_everywhere(&mut self, take: ConflictSide) {
        self.map.apply(Edit::Resolve(Resolve { take, conflict: None }));
        self.checker.dismiss(Problem::is_conflict, self.map.snapshot().revision);
    }

    /// Where each conflict in the window appears in the view.
    pub fn conflict_pins(&self) -> Vec<(&Problem, Vec2)> {
        let others = self
            .conflicts()
            .filter(|problem| conflict_of(problem) != self.choice.as_ref().map(|choice| &choice.conflict));
        others.filter_map(|problem| Some((problem, self.in_view(self.on_ground(problem.at?)?)?))).collect()
    }

    /// Round the patches that are in conflict.
    pub(super) fn draw_conflicts(&self, overlay: &mut Overlay) {
        let tiles = self.map.committed().tiles();
        let patches = BTreeSet::from_iter(tiles.flat_map(|(coord, tile)| tile.conflicted_patches(coord)));
        let sides = [
            ((0, -1), [(0, 0), (1, 0)]),
            ((1, 0), [(1, 0), (1, 1)]),
            ((0, 1), [(0, 1), (1, 1)]),
            ((-1, 0), [(0, 0), (0, 1)]),
        ];
        for patch in &patches {
            for (_, ends) in
                sides.iter().filter(|((east, north), _)| !patches.contains(&patch.offset(*east, *north)))
            {
                let ends = ends.map(|(east, north)| patch.offset(east, north).south_west());
                overlay.draw(LineStyle::Conflict, &self.line_on(in_pieces(&ends), None));
            }
        }
    }

    /// As it is being dragged out, or else as it is.
    pub fn shown_area(&self) -> Option<WorkArea> {
        if let Gesture::Bounding { area: Some(area), .. } = self.gesture {
            Some(area)
        } else {
            self.map.work_area()
        }
    }

    pub(super) fn begin_bounding(&self) -> Option<Gesture> {
        Some(Gesture::Bounding {
            from: self.navigator.pivot_on(self.pointer_ray()?, self.map.committed()),
            pressed_at: self.pointer?,
            area: None,
        })
    }

    /// None while the press is still a click. Beyond the window, the pointer meets a level plane.
    pub(super) fn bounded(&self, from: DVec3, pressed_at: Vec2) -> Option<WorkArea> {
        let to = self
            .aim()
            .or(self.pointer_ray()?.intersect_height(from.z))
            .filter(|_| self.pointer.is_some_and(|to| to.distance(pressed_at) > CLICK_SLOP))?;
        Some(WorkArea::nearest([from, to].map(DVec3::truncate), self.map.committed().grid))
    }
}
