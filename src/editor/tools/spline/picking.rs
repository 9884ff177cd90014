//! Drawing the splines in view, and picking them.

use glam::DVec2;

use crate::editor::ToolContext;
use crate::editor::context::Selection;
use crate::editor::tools::ToolId;
use crate::editor::tools::shared::polyline;
use crate::editor::viewport::{LineStyle, NOTE_SPACING, Overlay, OverlayIcon, ScreenLine};
use crate::lava::ShapeId;
use crate::math::area::Area;
use crate::world::{Spline, SplineKind, SplineSample, sample_spline};

/// Picking looks at one in this many of a spline's samples.
const PICKING_STRIDE: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum SplinePart {
    Point(usize),
    /// The stretch just before this point.
    Segment(usize),
}

fn tool_for(spline: &Spline) -> ToolId {
    if spline.way == SplineKind::Road { ToolId::Road } else { ToolId::River }
}

/// The selected spline, unless another is being drafted or its own tool is not chosen.
pub(crate) fn selected(cx: &ToolContext) -> Option<&Spline> {
    let Selection::Spline { id, .. } = cx.selection else { return None };
    let spline = cx.map.contents().splines.get(id)?;
    (cx.tool == tool_for(spline) && cx.draft.points.is_empty()).then_some(spline)
}

/// Chooses its tool too.
pub(crate) fn select(id: ShapeId, point: Option<usize>, cx: &mut ToolContext) {
    cx.selection = Selection::Spline { id, point };
    if let Some(spline) = cx.map.contents().splines.get(id) {
        cx.tool = tool_for(spline);
        cx.draft.clear();
    }
}

fn in_view(cx: &ToolContext) -> impl DoubleEndedIterator<Item = &Spline> {
    let region = cx.map.committed().region.area();
    cx.map.contents().splines.list().iter().filter(move |spline| {
        !spline.hidden
            && !cx.map.contents().layers.is_hidden(spline.layer)
            && Area::from_points(spline.points.iter().map(|point| point.at)).intersection(region).is_some()
    })
}

/// The selected spline comes first, and points come before segments.
pub(crate) fn under_pointer(cx: &ToolContext) -> Option<(ShapeId, SplinePart)> {
    if !cx.draft.points.is_empty() || cx.view.modifiers.shift {
        return None;
    }
    let projector = cx.projector();
    let splines = || {
        selected(cx).into_iter().chain(in_view(cx).rev()).filter(|spline| {
            !spline.locked && !spline.hidden && cx.map.contents().layers.is_editable(spline.layer)
        })
    };
    let point = |spline: &Spline| {
        let index = projector.pick_point(spline.points.iter().map(|point| point.at))?;
        Some((spline.id, SplinePart::Point(index)))
    };
    let segment = |spline: &Spline| {
        let samples = Vec::from_iter(sample_spline(&spline.points).into_iter().step_by(PICKING_STRIDE));
        let pair =
            samples.windows(2).find(|pair| projector.is_on_segment(pair[0].position, pair[1].position))?;
        Some((spline.id, SplinePart::Segment(pair[0].parameter as usize + 1)))
    };
    splines().find_map(point).or_else(|| splines().find_map(segment))
}

/// Where a point that is put at `position` joins another road or river: at its point under the pointer, or else on
/// its centre line if `position` is on its bed or the pointer is near.
pub(crate) fn junction_near(position: DVec2, cx: &ToolContext) -> Option<DVec2> {
    let own = selected(cx).map(|spline| spline.id);
    let is_other = |spline: &&Spline| {
        tool_for(spline) == cx.tool
            && Some(spline.id) != own
            && !spline.hidden
            && !cx.map.contents().layers.is_hidden(spline.layer)
            && spline.rough_bounds().contains(position)
    };
    let others = Vec::from_iter(cx.map.contents_without_preview().splines.list().iter().filter(is_other));
    let points = Vec::from_iter(others.iter().flat_map(|spline| &spline.points).map(|point| point.at));
    cx.projector().pick_point(points.iter().copied()).map(|index| points[index]).or_else(|| {
        let samples = others.iter().flat_map(|spline| sample_spline(&spline.points));
        let projector = cx.projector();
        let on_bed = samples.filter(|sample| {
            sample.position.distance(position) <= sample.half_width.into()
                || projector.pick_point([sample.position]).is_some()
        });
        on_bed
            .map(|sample| sample.position.map(crate::editor::viewport::to_millimetres))
            .min_by(|a, b| a.distance(position).total_cmp(&b.distance(position)))
    })
}

/// The height at a sample of a road that a bridge carries.
fn deck_height(road: &Spline, samples: &[SplineSample], index: usize, cx: &ToolContext) -> Option<f64> {
    let mut spans = road.spans.iter().map(|span| (span.first as usize, span.last as usize));
    let (first, last) =
        spans.find(|&(first, last)| (first..last).contains(&index) && last < samples.len())?;
    let [from, to] = [first, last].map(|end| cx.projector().height_anywhere(samples[end].position));
    Some(from + (to - from) * (index - first) as f64 / (last - first) as f64)
}

pub(super) fn draw_splines(cx: &ToolContext, overlay: &mut Overlay) {
    let projector = cx.projector();
    let hovered = if cx.view.is_idle { under_pointer(cx) } else { None };
    let selected = selected(cx).map(|spline| spline.id);
    for spline in in_view(cx) {
        let samples = sample_spline(&spline.points);
        // The centre line at 0, and the edges at -1 and 1.
        let line = |side: f64| {
            let point = |(index, pair): (usize, &[SplineSample])| {
                let across = (pair[1].position - pair[0].position).normalize_or_zero().perp() * side;
                let position = pair[0].position + across * f64::from(pair[0].half_width);
                let deck = deck_height(spline, &samples, index, cx);
                projector
                    .to_screen(position.extend(deck.unwrap_or_else(|| projector.height_anywhere(position))))
            };
            samples.windows(2).enumerate().map(point).collect::<ScreenLine>()
        };
        let part = hovered.filter(|found| found.0 == spline.id).map(|found| found.1);
        let mut selected_point = None;
        if selected == Some(spline.id) {
            selected_point = cx.selection.spline_point();
            overlay.draw(LineStyle::BrushCore, &line(-1.0));
            overlay.draw(LineStyle::BrushCore, &line(1.0));
            overlay.draw(LineStyle::SelectedOutline, &line(0.0));
            if spline.way != SplineKind::Road {
                let source = projector.control_point(spline.points[0].at);
                overlay
                    .icon(OverlayIcon::Caption("source".into()), source.map(|source| source - NOTE_SPACING));
            }
        } else if part.is_some() {
            overlay.draw(LineStyle::HoveredOutline, &line(0.0));
        } else {
            overlay.draw(LineStyle::Outline, &line(0.0));
            continue;
        }
        let hovered_point = if let Some(SplinePart::Point(index)) = part { Some(index) } else { None };
        let points = Vec::from_iter(spline.points.iter().map(|point| point.at));
        polyline::draw_points(&points, hovered_point, selected_point, cx, overlay);
    }
}
