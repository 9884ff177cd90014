//! An edit that is being laid out by clicks, and is shown on the land until it is applied.

use glam::{DVec2, Vec2};

use super::gesture::{CLICK_SLOP, Gesture};
use super::span::Span;
use super::tool::to_millimetres;
use super::{ApplyMode, Editor, Notice, ToolId};
use crate::edit::{Chasm, ConflictSide, Edit, Polygon, Stroke};
use crate::lava::nearest_on_segment;

/// A point or a line within this many points of the pointer is under it.
pub(super) const REACH: f32 = 9.0;

/// What the clicks of the chosen tool make.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PolylineKind {
    Outline,
    Path,
}

#[derive(Default)]
pub(crate) struct Draft {
    pub previews_whole_map: bool,
    /// The tools of one figure share its points.
    points: [Vec<DVec2>; 2],
    last_outline: Vec<DVec2>,
    /// The outline that Copy has taken.
    pub(super) copied: Option<Vec<DVec2>>,
    pub(super) paste_at: Option<DVec2>,
    pub(super) span: Option<Span>,
    /// Where the pointer was for the last stamp or prop. The next is not shown on top of it.
    pub(super) stamped_at: Option<Vec2>,
}

impl Editor {
    /// Ramps and stamps have a way of their own.
    pub fn spread(&self) -> Option<ApplyMode> {
        (self.tool == ToolId::Scatter
            || (self.tool.is_brush() && !matches!(self.tool, ToolId::Ramp | ToolId::Stamp)))
        .then(|| self.brush.of(self.tool).spread)
    }

    pub(super) fn figure(&self) -> Option<PolylineKind> {
        match self.tool {
            ToolId::Road | ToolId::River => Some(PolylineKind::Path),
            ToolId::Mountain | ToolId::Island | ToolId::Chasm => Some(PolylineKind::Outline),
            ToolId::Copy => self.draft.copied.is_none().then_some(PolylineKind::Outline),
            _ => (self.spread() == Some(ApplyMode::Outline)).then_some(PolylineKind::Outline),
        }
    }

    pub fn draws_outline(&self) -> bool {
        self.figure() == Some(PolylineKind::Outline)
    }

    pub fn is_pasting(&self) -> bool {
        self.tool == ToolId::Copy && self.draft.copied.is_some()
    }

    pub fn draft_points(&self) -> &[DVec2] {
        self.figure().map_or(&[], |figure| &self.draft.points[figure as usize])
    }

    pub(super) fn change_draft_points(&mut self, change: impl FnOnce(&mut Vec<DVec2>)) {
        if let Some(figure) = self.figure() {
            change(&mut self.draft.points[figure as usize]);
        }
    }

    /// Whether there is something for Escape to drop.
    pub fn is_drafting(&self) -> bool {
        !self.draft_points().is_empty()
            || self.is_pasting()
            || self.span().is_some()
            || (self.spread() == Some(ApplyMode::WholeMap) && self.draft.previews_whole_map)
    }

    /// What Enter would do.
    pub(super) fn drafted(&self) -> Option<Edit> {
        let (points, materials, forms) =
            (self.draft_points().to_vec(), &self.map.settled().materials, &self.landforms);
        let over_area = |first: DVec2| {
            let height = self.map.committed().ground().with_sheet(self.brush.sheet).height(first);
            let height = height.unwrap_or_else(|_| self.height_anywhere(first));
            let stroke = self.brush.stroke_over_area(self.tool, height, materials)?;
            Some(Stroke { seed: Some(forms.seed), ..stroke })
        };
        Some(match (self.tool, points.len()) {
            (ToolId::Road, 2..) => forms.road(points, materials),
            (ToolId::River, 2..) => forms.river(points, materials),
            (ToolId::Mountain, 3..) => forms.mountain(points),
            (ToolId::Island, 3..) => forms.island(points),
            (ToolId::Chasm, 3..) => Edit::Chasm(Chasm { outline: points, seed: forms.seed }),
            (ToolId::Scatter, 3..) => self.scattered(points, false, self.props.scatter.erases),
            (ToolId::Copy, _) => {
                Edit::CopyLand(forms.paste(self.draft.copied.clone()?, self.draft.paste_at?))
            }
            (_, 3..) => Edit::Stroke(Stroke { outline: Some(points.clone()), ..over_area(points[0])? }),
            _ if self.spread() == Some(ApplyMode::WholeMap) => {
                Edit::Stroke(Stroke { everywhere: true, ..over_area(self.map.settled().grid().centre())? })
            }
            _ => return None,
        })
    }

    /// What the land shows that has not been done yet.
    pub(super) fn rehearsed(&self) -> Option<Edit> {
        match self.tool {
            _ if self.choice.as_ref().is_some_and(|choice| choice.side != ConflictSide::AsItIs) => {
                self.flipped()
            }
            ToolId::Stamp => self.stamp().filter(|_| {
                let is_new_place = |(last, now): (Vec2, Vec2)| last.distance(now) > CLICK_SLOP;
                matches!(self.gesture, Gesture::Idle)
                    && self.draft.stamped_at.zip(self.pointer).is_none_or(is_new_place)
            }),
            ToolId::Ramp => self.ramp(),
            _ => self.drafted().filter(|_| self.is_drafting()),
        }
    }

    /// The chosen brush along a path, all at once.
    pub(super) fn pressed_along(&self, path: &[DVec2]) -> Option<Stroke> {
        let stroke = self.brush.stroke(self.tool, self.held, 0.0, &self.map.settled().materials)?;
        Some(Stroke { path: path.iter().map(|place| place.map(to_millimetres)).collect(), ..stroke })
    }

    fn stamp(&self) -> Option<Edit> {
        let stroke = self.pressed_along(&[self.hover?.truncate()])?;
        Some(Edit::Stroke(Stroke {
            seed: Some(self.landforms.seed),
            symmetry: self.symmetry.get(),
            ..stroke
        }))
    }

    pub(super) fn press_stamp(&mut self) {
        self.map.apply_if_some(self.stamp());
        (self.draft.stamped_at, self.landforms.seed) = (self.pointer, self.fresh_seed());
    }

    pub(super) fn can_confirm(&self) -> bool {
        self.drafted().is_some() || (self.tool == ToolId::Copy && self.draft_points().len() >= 3)
    }

    /// An edit that is refused keeps its points, to be mended.
    pub(super) fn confirm_draft(&mut self) {
        let outline = self.draft_points().to_vec();
        let (edit, contents) = (self.drafted(), self.map.settled());
        let checked = match &edit {
            Some(edit) => edit.apply_to_contents(&mut contents.clone()),
            None => Polygon::on_map(&outline, contents.grid()).map(drop),
        };
        if let Err(cause) = checked {
            let failed = Notice::failed("The edit was not made", cause);
            // Otherwise the preview has said why.
            return self.map.notices.extend(Some(failed).filter(|_| self.map.preview_error().is_none()));
        }
        let splines = contents.splines.list().len();
        if self.draws_outline() {
            self.draft.last_outline.clone_from(&outline);
        }
        self.change_draft_points(Vec::clear);
        (self.draft.paste_at, self.draft.previews_whole_map) = (None, false);
        let Some(edit) = edit else { return self.draft.copied = Some(outline) };
        self.map.apply(edit);
        if let Some(new) = self.map.settled().splines.list().get(splines) {
            self.select_spline(Some(new.id), None);
        } else if self.tool != ToolId::Copy {
            self.landforms.seed = self.fresh_seed();
        }
    }

    pub(super) fn drop_draft(&mut self) {
        self.change_draft_points(Vec::clear);
        if self.is_pasting() && self.draft.paste_at.take().is_none() {
            self.draft.copied = None;
        }
        (self.draft.span, self.draft.previews_whole_map) = (None, false);
    }

    pub(super) fn can_redraw_outline(&self) -> bool {
        self.draws_outline() && !self.draft.last_outline.is_empty()
    }

    pub(super) fn redraw_outline(&mut self) {
        self.draft.points[PolylineKind::Outline as usize] = self.draft.last_outline.clone();
    }

    /// Of the nearest within reach.
    pub(super) fn index_under_pointer(&self, points: impl IntoIterator<Item = DVec2>) -> Option<usize> {
        let distances = points.into_iter().enumerate().filter_map(|(index, point)| {
            Some((index, self.pinned(point)?.distance(self.pointer?))).filter(|found| found.1 < REACH)
        });
        distances.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
    }

    /// Whether the pointer is on a line that is straight in the view.
    pub(super) fn points_between(&self, from: DVec2, to: DVec2) -> bool {
        let (Some(pointer), Some(from), Some(to)) = (self.pointer, self.pinned(from), self.pinned(to)) else {
            return false;
        };
        let [pointer, from, to] = [pointer, from, to].map(|point| point.as_dvec2());
        nearest_on_segment(pointer, from, to).distance(pointer) < f64::from(REACH) * 0.7
    }

    /// A press takes a point, or adds one: on the line between two, or else at the end. With Ctrl it removes one.
    pub(super) fn begin_plotting(&mut self) -> Option<Gesture> {
        let points = self.draft_points();
        let taken = self.index_under_pointer(points.iter().copied());
        if self.held.ctrl {
            let index = taken?;
            self.change_draft_points(|points| _ = points.remove(index));
            return None;
        }
        let between = points.windows(2).position(|pair| self.points_between(pair[0], pair[1]));
        let index = taken.or(between.map(|before| before + 1)).unwrap_or(points.len());
        if taken.is_none() {
            let place = self.plotted()?;
            self.change_draft_points(|points| points.insert(index, place));
        }
        Some(Gesture::Plotting { index, pressed_at: self.pointer })
    }

    /// Under the pointer. An outline may reach past the window, and past the land's edge.
    pub(super) fn plotted(&self) -> Option<DVec2> {
        const FURTHEST: f64 = 512.0;
        let (place, grid) =
            (self.hover.or_else(|| self.pointed_anywhere())?.truncate(), self.map.settled().grid());
        let edge = grid.nearest_point(place);
        let past = (place - edge).clamp_length_max(if self.draws_outline() { FURTHEST } else { 0.0 });
        Some(((edge + past) * 10.0).round() / 10.0)
    }

    /// Points go when a tool that cannot use them is chosen; an outline can be had back.
    pub(super) fn tidy_draft(&mut self) {
        for figure in [PolylineKind::Outline, PolylineKind::Path] {
            if self.figure() != Some(figure) {
                let points = std::mem::take(&mut self.draft.points[figure as usize]);
                if figure == PolylineKind::Outline && points.len() >= 3 {
                    self.draft.last_outline = points;
                }
            }
        }
        if self.tool == ToolId::Mountain {
            self.landforms.mountain.fit_height(&self.draft.points[PolylineKind::Outline as usize]);
        }
    }
}
