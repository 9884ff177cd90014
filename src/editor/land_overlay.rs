//! What the land's tools draw over it: the brush, drafts, splines and spans.

use std::collections::BTreeSet;
use std::f64::consts::TAU;

use glam::{DVec2, DVec3, Vec2};

use super::draft::PolylineKind;
use super::gesture::Gesture;
use super::span::Span;
use super::splines::Part;
use super::viewport::projector::ScreenLine;
use super::{ApplyMode, Editor, LineStyle, Overlay, OverlayIcon, OverlayKind, ToolId};
use crate::edit::TipShape;
use crate::world::{
    MaterialKey, PatchCoord, Sheet, Spline, SplineKind, SplinePoint, SplineSample, sample_spline,
};

const RING_POINTS: usize = 96;
/// A straight line is laid on the ground in pieces about this many metres long.
const PIECE: f64 = 4.0;
const MOST_FRAMED_PATCHES: usize = 40;
/// From the pointer to the notes under it.
const NOTE_DROP: Vec2 = Vec2::new(0.0, 34.0);
pub(super) const NOTE_SPACING: Vec2 = Vec2::new(0.0, 22.0);

fn circle(centre: DVec2, radius: f64) -> impl Iterator<Item = DVec2> {
    (0..=RING_POINTS)
        .map(move |index| centre + DVec2::from_angle(TAU * index as f64 / RING_POINTS as f64) * radius)
}

impl Editor {
    pub(super) fn draw_land_tools(&self, overlay: &mut Overlay) {
        if self.tool.shows_splines() {
            self.draw_splines(overlay);
        }
        self.draw_draft(overlay);
        self.span().into_iter().for_each(|span| self.draw_span(span, overlay));
        let aim = match &self.gesture {
            Gesture::Brushing(live) => Some(live.place().extend(live.height)),
            _ => self.hover.filter(|_| matches!(self.gesture, Gesture::Idle | Gesture::Scattering { .. })),
        };
        let Some(aim) = aim else { return };
        let has_ring =
            self.tool.is_brush() && self.spread().is_none_or(|spread| spread == ApplyMode::Pointer);
        if has_ring {
            self.draw_brush(aim, overlay);
        }
        if self.tool == ToolId::Scatter && !self.draws_outline() {
            overlay.draw(
                if self.erases_props() { LineStyle::Warning } else { LineStyle::BrushEdge },
                &self.ring(aim.truncate(), self.brush.radius),
            );
        }
        self.draw_patch(aim.truncate(), has_ring, overlay);
    }

    pub(super) fn ring(&self, centre: DVec2, radius: f32) -> ScreenLine {
        self.line_on(circle(centre, radius.into()), None)
    }

    /// On whichever sheet the pointer is on.
    fn draw_brush(&self, aim: DVec3, overlay: &mut Overlay) {
        let (centre, radius) = (aim.truncate(), f64::from(self.brush.radius));
        let sheet = self.sheet_at(aim);
        let ring = |centre, radius| self.line_on_sheet(circle(centre, radius), sheet);
        if !matches!(self.tool, ToolId::Stamp | ToolId::Hole) {
            overlay.draw(LineStyle::BrushCore, &ring(centre, radius * f64::from(self.brush.hardness)));
        }
        overlay.draw(LineStyle::BrushEdge, &ring(centre, radius));
        let manner = self.brush.of(self.tool);
        if manner.tip != TipShape::Round {
            let north = DVec2::from_angle(f64::from(manner.rotation).to_radians()).perp() * radius;
            overlay.draw(
                LineStyle::BrushEdge,
                &self.line_on_sheet([0.8, 1.0].map(|out| centre + north * out), sheet),
            );
        }
        for image in self.images()[1..].iter().filter(|_| self.tool != ToolId::Ramp) {
            overlay.draw(LineStyle::BrushCore, &ring(image.transform_point(centre), radius));
        }
    }

    fn draw_patch(&self, aim: DVec2, is_brushing: bool, overlay: &mut Overlay) {
        let (contents, Some(pointer)) = (self.map.settled(), self.pointer) else { return };
        let names = |keys: &mut dyn Iterator<Item = MaterialKey>| {
            keys.map(|key| contents.materials.name_of(key)).collect::<Vec<_>>().join(", ")
        };
        let frame = |patch: PatchCoord| {
            let corners =
                [(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)].map(|(x, y)| patch.offset(x, y).south_west());
            self.line_on_sheet(in_pieces(&corners), self.sheet())
        };
        let mut below = pointer + NOTE_DROP;
        let evictions = if is_brushing { self.evictions(aim) } else { Vec::new() };
        evictions
            .iter()
            .take(MOST_FRAMED_PATCHES)
            .for_each(|&(patch, _)| overlay.draw(LineStyle::Warning, &frame(patch)));
        if !evictions.is_empty() {
            let lost =
                names(&mut BTreeSet::from_iter(evictions.iter().map(|eviction| eviction.1)).into_iter());
            overlay.icons.push((OverlayIcon::Warning(format!("Evicts {lost}")), below));
            below += NOTE_SPACING;
        }
        if self.shows(OverlayKind::Materials) || !evictions.is_empty() {
            let held = self.materials_of(self.patch_at(aim));
            let note = format!(
                "{} of {}: {}",
                held.len(),
                contents.header.material_limit,
                names(&mut held.into_iter())
            );
            overlay.draw(LineStyle::Outline, &frame(self.patch_at(aim)));
            overlay.icons.push((OverlayIcon::Caption(note), below));
        }
    }

    fn draped(&self, corners: &[DVec2]) -> ScreenLine {
        in_pieces(corners).map(|point| self.pinned(point)).collect()
    }

    fn draw_points(
        &self,
        points: &[DVec2],
        hot: Option<usize>,
        chosen: Option<usize>,
        overlay: &mut Overlay,
    ) {
        for (index, &point) in points.iter().enumerate() {
            let pin = OverlayIcon::Point { is_hot: hot == Some(index), is_selected: chosen == Some(index) };
            overlay.icons.extend(self.pinned(point).map(|at| (pin, at)));
        }
    }

    fn draw_draft(&self, overlay: &mut Overlay) {
        let closed = |outline: &[DVec2]| self.draped(&[outline, &outline[..1]].concat());
        if let Some(copied) = self.draft.copied.as_ref().filter(|_| self.is_pasting()) {
            overlay.draw(LineStyle::Ghost, &closed(copied));
            let next = self.hover.map(DVec3::truncate).filter(|_| !self.is_dragging());
            for (mark, to) in [(LineStyle::SelectedOutline, self.draft.paste_at), (LineStyle::Outline, next)]
            {
                let pasted = to.map(|to| self.landforms.paste(copied.clone(), to).pasted_outline());
                pasted.into_iter().for_each(|outline| overlay.draw(mark, &closed(&outline)));
            }
        }
        let points = self.draft_points();
        let (Some(&first), Some(&last)) = (points.first(), points.last()) else { return };
        let mark =
            if self.map.preview_error().is_some() { LineStyle::Warning } else { LineStyle::SelectedOutline };
        let (hot, is_outline) =
            (self.index_under_pointer(points.iter().copied()), self.figure() == Some(PolylineKind::Outline));
        if is_outline || points.len() == 1 {
            overlay.draw(mark, &closed(points));
        } else {
            let point =
                |&at| SplinePoint { at, width: 0.0, banks: 0.0, material: MaterialKey::GRASS, height: None };
            let stations = sample_spline(&points.iter().map(point).collect::<Vec<_>>());
            overlay.draw(mark, &stations.iter().map(|station| self.pinned(station.position)).collect());
        }
        if let Some(next) = self.plotted().filter(|_| matches!(self.gesture, Gesture::Idle) && hot.is_none())
        {
            overlay.draw(
                LineStyle::Ghost,
                &self.draped(&[last, next, first][..2 + usize::from(is_outline && first != last)]),
            );
        }
        self.draw_points(points, hot, None, overlay);
    }

    fn draw_splines(&self, overlay: &mut Overlay) {
        let hovered = self.spline_under_pointer().filter(|_| !self.is_dragging());
        let selected = self.selected_spline().map(|spline| spline.id);
        for spline in self.splines_in_view() {
            let (stations, part) =
                (sample_spline(&spline.points), hovered.filter(|found| found.0 == spline.id));
            let beside = |side: f64| {
                let edge = |pair: &[SplineSample]| {
                    let aside = (pair[1].position - pair[0].position).normalize_or_zero().perp() * side;
                    self.pinned(pair[0].position + aside * f64::from(pair[0].half_width))
                };
                stations.windows(2).map(edge).collect::<ScreenLine>()
            };
            match (selected == Some(spline.id), part) {
                (true, _) => {
                    [-1.0, 1.0]
                        .into_iter()
                        .for_each(|side| overlay.draw(LineStyle::BrushCore, &beside(side)));
                    overlay.draw(LineStyle::SelectedOutline, &beside(0.0));
                    self.draw_source(spline, overlay);
                }
                (false, Some(_)) => overlay.draw(LineStyle::HoveredOutline, &beside(0.0)),
                (false, None) => {
                    overlay.draw(LineStyle::Outline, &beside(0.0));
                    continue;
                }
            }
            let hot = if let Some((_, Part::Point(index))) = part { Some(index) } else { None };
            let points: Vec<DVec2> = spline.points.iter().map(|point| point.at).collect();
            self.draw_points(
                &points,
                hot,
                self.selection.point.filter(|_| selected == Some(spline.id)),
                overlay,
            );
        }
    }

    fn draw_source(&self, spline: &Spline, overlay: &mut Overlay) {
        let source = self.pinned(spline.points[0].at).filter(|_| spline.way != SplineKind::Road);
        overlay.icons.extend(source.map(|at| (OverlayIcon::Caption("source".into()), at - NOTE_SPACING)));
    }

    fn draw_span(&self, span: Span, overlay: &mut Overlay) {
        if self.tool == ToolId::Walk {
            return self.draw_trip(span, overlay);
        }
        let [from, to] = span.ends;
        if self.tool == ToolId::Ruler {
            overlay.draw(LineStyle::Ghost, &self.draped(&[from.truncate(), to.truncate()]));
        }
        overlay.draw(LineStyle::SelectedOutline, &span.ends.map(|end| self.in_view(end)).into());
        let ends = span.ends.into_iter().filter_map(|end| self.in_view(end));
        overlay.icons.extend(ends.map(|at| (OverlayIcon::Point { is_hot: false, is_selected: false }, at)));
        let note = format!("{:.1} m, {:+.1} m up, {:.1}°", span.length(), span.rise(), span.degrees());
        overlay.icons.extend(
            self.in_view(from.midpoint(to)).map(|at| (OverlayIcon::Caption(note), at - NOTE_SPACING)),
        );
    }

    /// The one that a place lies nearer to.
    pub(super) fn sheet_at(&self, place: DVec3) -> Sheet {
        let column =
            self.map.committed().ground().column(place.truncate()).ok().filter(|column| column.is_land);
        let is_below = |top: f64, bottom: f64| (place.z - bottom).abs() < (place.z - top).abs();
        match column {
            Some(column) if column.bottom.is_some_and(|bottom| is_below(column.top, bottom)) => {
                Sheet::Underside
            }
            _ => Sheet::Ground,
        }
    }
}

pub(super) fn in_pieces(corners: &[DVec2]) -> impl Iterator<Item = DVec2> {
    let side = |pair: &[DVec2]| {
        let (from, to) = (pair[0], pair[1]);
        let count = (from.distance(to) / PIECE).ceil().clamp(1.0, 200.0);
        (0..count as u32).map(move |step| from.lerp(to, f64::from(step) / count))
    };
    corners.windows(2).flat_map(side).chain(corners.last().copied())
}
