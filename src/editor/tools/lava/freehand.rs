//! Recording a freehand line, and fitting shapes to it.

use glam::{DVec2, DVec3};

use super::LavaTool;
use crate::edit::NewLava;
use crate::editor::shapes::reshape;
use crate::editor::tools::{Drag, Tool};
use crate::editor::viewport::{LineStyle, Overlay};
use crate::editor::{Notice, ToolContext};
use crate::error::Result;
use crate::lava::{FreehandRegion, Kind, Shape, Symmetry, fit_centred_shape, fit_shapes};

/// The line takes a point each time the pointer has moved this many points.
const POINT_SPACING: f64 = 3.0;
const MAX_LINE_POINTS: usize = 2000;
/// The control points of a freehand arena that symmetry repeats around its centre.
const SYMMETRIC_POINTS: usize = 60;

pub(super) struct FreehandDrag {
    points: Vec<DVec2>,
    /// The kind, level and reach of what it will make.
    settings: NewLava,
    /// The height at which the pointer last met the ground.
    height: f64,
}

impl FreehandDrag {
    pub fn new(settings: NewLava, position: DVec3) -> Self {
        Self { points: vec![position.truncate()], settings, height: position.z }
    }

    fn fit(&self, tool: &LavaTool, symmetry: Option<Symmetry>) -> Result<Vec<Shape>> {
        let kind = self.settings.kind;
        let points = smoothed(&self.points, !tool.draws_strokes);
        let region = if tool.draws_strokes {
            FreehandRegion::from_stroke(&points, tool.stroke_width.into())?
        } else {
            FreehandRegion::from_outline(&points)
        };
        let mut shapes = match symmetry {
            Some(symmetry) if kind == Kind::Arena => {
                let centre = symmetry.fixed_point(points.iter().sum::<DVec2>() / points.len() as f64);
                let mut circle = Shape::new(Kind::Arena, centre.x, centre.y, 1.0);
                circle.set_point_count(symmetry.point_count(SYMMETRIC_POINTS));
                symmetry.align(&mut circle);
                let mut arena = fit_centred_shape(&region, circle)?;
                symmetry.symmetrise_by_average(&mut arena);
                vec![arena]
            }
            _ => fit_shapes(&region, kind)?,
        };
        // In the order of the line, but an arena stays under the clearings that widen it.
        let along_line = |shape: &Shape| {
            (0..points.len()).min_by_key(|&index| points[index].distance_squared(shape.centre).to_bits())
        };
        shapes.sort_by_cached_key(|shape| (shape.kind != kind, along_line(shape)));
        for shape in shapes.iter_mut().filter(|shape| shape.kind == kind) {
            shape.level = self.settings.level;
            shape.reach = self.settings.reach;
        }
        Ok(shapes)
    }
}

impl Drag<LavaTool> for FreehandDrag {
    fn update(&mut self, _tool: &mut LavaTool, cx: &mut ToolContext) {
        let Some(position) = cx.view.hover.or_else(|| cx.view.pointer_ray()?.intersect_height(self.height))
        else {
            return;
        };
        let spacing = POINT_SPACING * cx.projector().metres_per_point(position);
        let has_moved = self.points.last().is_none_or(|last| last.distance(position.truncate()) > spacing);
        if has_moved && self.points.len() < MAX_LINE_POINTS {
            self.points.push(cx.map.contents().grid().nearest_point(position.truncate()));
            self.height = position.z;
        }
    }

    fn finish(self: Box<Self>, tool: &mut LavaTool, cx: &mut ToolContext) {
        match self.fit(tool, cx.symmetry()) {
            Ok(mut shapes) => {
                for shape in shapes.iter_mut().filter(|shape| shape.kind != Kind::Clearing) {
                    shape.look = cx.map.look_id();
                }
                let count = shapes.len();
                let message = if count == 1 {
                    "Fitted one shape".into()
                } else {
                    format!("Fitted a group of {count} shapes")
                };
                cx.map.notices.push(Notice::Done(message));
                let edits = reshape::add_with_copies(cx, shapes[0].kind_name(), &shapes);
                reshape::add_and_select(cx, edits, count);
            }
            Err(cause) => cx.map.notices.push(Notice::failed("No shape was made", cause)),
        }
    }

    fn overlay(&self, tool: &LavaTool, cx: &ToolContext, overlay: &mut Overlay) {
        tool.overlay(cx, overlay);
        draw_line(tool, &self.points, cx, overlay);
    }
}

pub(super) fn draw_line(tool: &LavaTool, points: &[DVec2], cx: &ToolContext, overlay: &mut Overlay) {
    let (Some(&first), Some(&last)) = (points.first(), points.last()) else { return };
    let projector = cx.projector();
    for copy in cx.symmetry_copies() {
        let line =
            |points: &[DVec2]| projector.line(points.iter().map(|&point| copy.transform_point(point)), None);
        overlay.draw(LineStyle::SelectedOutline, &line(points));
        if tool.draws_strokes {
            overlay.draw(
                LineStyle::BrushEdge,
                &projector.ring(copy.transform_point(last), tool.stroke_width / 2.0),
            );
        } else if points.len() > 2 {
            overlay.draw(LineStyle::Ghost, &line(&[last, first]));
        }
    }
}

/// Chaikin's corner cutting, for the corners that a slow frame or a quick hand leaves.
fn smoothed(points: &[DVec2], is_loop: bool) -> Vec<DVec2> {
    const ENOUGH_POINTS: usize = 150;
    let mut points = points.to_vec();
    for _ in 0..2 {
        if !(3..ENOUGH_POINTS).contains(&points.len()) {
            break;
        }
        let segments =
            points.iter().zip(points.iter().cycle().skip(1)).take(points.len() - usize::from(!is_loop));
        let mut cut =
            Vec::from_iter(segments.flat_map(|(from, &to)| [from.lerp(to, 0.25), from.lerp(to, 0.75)]));
        if !is_loop {
            cut.insert(0, points[0]);
            cut.push(points[points.len() - 1]);
        }
        points = cut;
    }
    points
}
