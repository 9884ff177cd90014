//! Selecting roads and rivers, and moving, adding and deleting their points.

use glam::DVec2;

use super::gesture::Gesture;
use super::{Editor, Selection, ToolId};
use crate::edit::{Edit, SetSpline};
use crate::lava::{Area, ShapeId};
use crate::world::{Spline, SplineKind, sample_spline};

/// Of a course's stations, which are close enough to aim at.
const STATIONS_PER_LEG: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    Point(usize),
    /// The course just before this point.
    Leg(usize),
}

fn tool_for(spline: &Spline) -> ToolId {
    if spline.way == SplineKind::Road { ToolId::Road } else { ToolId::River }
}

impl Editor {
    pub fn selected_spline(&self) -> Option<&Spline> {
        let spline = self.map.contents().splines.get(self.selection.spline?)?;
        (self.tool == tool_for(spline) && self.draft_points().is_empty()).then_some(spline)
    }

    pub fn select_spline(&mut self, spline: Option<ShapeId>, point: Option<usize>) {
        self.selection = Selection { spline, point, ..Selection::default() };
        if let Some(spline) = spline.and_then(|id| self.map.contents().splines.get(id)) {
            self.tool = tool_for(spline);
            self.change_draft_points(Vec::clear);
        }
    }

    /// Changes nothing yet: it names the selected spline and point.
    pub fn spline_changes(&self) -> Option<SetSpline> {
        let spline = self.selected_spline()?.id.to_string();
        Some(SetSpline { spline, index: self.selection.point, ..SetSpline::default() })
    }

    /// The selected spline comes first, and points come before courses.
    pub(super) fn spline_under_pointer(&self) -> Option<(ShapeId, Part)> {
        if !self.tool.shows_splines() || !self.draft_points().is_empty() || self.held.shift {
            return None;
        }
        let splines = || self.selected_spline().into_iter().chain(self.splines_in_view().rev());
        let point = |spline: &Spline| {
            Some((
                spline.id,
                Part::Point(self.index_under_pointer(spline.points.iter().map(|point| point.at))?),
            ))
        };
        let leg = |spline: &Spline| {
            let stations: Vec<_> =
                sample_spline(&spline.points).into_iter().step_by(STATIONS_PER_LEG).collect();
            let pair =
                stations.windows(2).find(|pair| self.points_between(pair[0].position, pair[1].position))?;
            Some((spline.id, Part::Leg(pair[0].parameter as usize + 1)))
        };
        splines().find_map(point).or_else(|| splines().find_map(leg))
    }

    pub(super) fn splines_in_view(&self) -> impl DoubleEndedIterator<Item = &Spline> {
        let window = self.map.committed().region;
        let view = Area { min: window.south_west(), max: window.north_east() };
        self.map.contents().splines.list().iter().filter(move |spline| {
            Area::from_points(spline.points.iter().map(|point| point.at)).intersection(view).is_some()
        })
    }

    pub(super) fn begin_routing(&mut self) -> Option<Gesture> {
        let selected = self.selected_spline().map(|spline| spline.id);
        let (id, index, is_new) = match self.spline_under_pointer() {
            Some((id, Part::Point(index))) => (id, index, false),
            Some((id, Part::Leg(index))) if selected == Some(id) && !self.held.ctrl => (id, index, true),
            Some((id, Part::Leg(_))) => {
                self.select_spline(Some(id), None);
                return None;
            }
            None => match self.selected_spline().filter(|_| self.held.shift) {
                Some(Spline { id, points, .. }) => {
                    let [first, last] =
                        [0, points.len() - 1].map(|end| Some(points[end].at.distance(self.plotted()?)));
                    (*id, if first? < last? { 0 } else { points.len() }, true)
                }
                None => {
                    self.select_spline(None, None);
                    return self.begin_plotting();
                }
            },
        };
        self.select_spline(Some(id), Some(index));
        if self.held.ctrl {
            self.delete_from_spline();
            return None;
        }
        if is_new {
            self.move_spline_point(self.plotted()?, true);
        }
        Some(Gesture::Routing { is_new, pressed_at: self.pointer })
    }

    pub(super) fn move_spline_point(&mut self, to: DVec2, is_new: bool) {
        let Some(SetSpline { spline, index: Some(index), .. }) = self.spline_changes() else { return };
        self.map.preview(Some(match is_new {
            true => Edit::AddPoint { spline, index, at: to },
            false => Edit::MovePoint { spline, index, to },
        }));
    }

    /// The selected point, or else all of it.
    pub(super) fn delete_from_spline(&mut self) {
        let Some(SetSpline { spline, index, .. }) = self.spline_changes() else { return };
        self.map
            .apply(index.map_or(Edit::Remove(spline.clone()), |index| Edit::RemovePoint { spline, index }));
        // So that a second press of the key takes the next point, and not the whole.
        self.selection.point = index.map(|index| index.saturating_sub(1));
    }
}
