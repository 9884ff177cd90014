//! What is drawn over the land: rings, outlines, guides, handles and spawn points.

use glam::{DVec2, Vec2};

use super::projector::ScreenLine;
use crate::editor::gesture::Gesture;
use crate::editor::{Editor, ShapeHandle, ToolId};
use crate::lava::{PlacedShape, Symmetry, SymmetryCopy};

const GUIDE_POINTS: usize = 128;
/// With more shapes than this, the outlines of those not selected would hide the lava.
const MOST_OUTLINES: usize = 300;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LineStyle {
    BrushEdge,
    BrushCore,
    Outline,
    HoveredOutline,
    SelectedOutline,
    /// Of a shape that symmetry changes with the selection.
    SymmetryOutline,
    Ghost,
    Guide,
    Hull,
    Warning,
    Conflict,
    Route,
    /// East, north or up.
    Axis(usize),
    GizmoRing,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum OverlayIcon {
    Handle { handle: ShapeHandle, is_hot: bool },
    Spawn { number: usize, is_selected: bool, burns: bool },
    Point { is_hot: bool, is_selected: bool },
    Arrow { axis: usize, heading: Vec2, is_hot: bool },
    Dot,
    Caption(String),
    Warning(String),
}

/// Points are from the view's top left.
#[derive(Default)]
pub(crate) struct Overlay {
    /// Unbroken runs.
    pub lines: Vec<(LineStyle, Vec<Vec2>)>,
    pub icons: Vec<(OverlayIcon, Vec2)>,
}

impl Overlay {
    pub(crate) fn draw(&mut self, mark: LineStyle, line: &ScreenLine) {
        let runs = line.split(Option::is_none).filter(|run| run.len() > 1);
        self.lines.extend(runs.map(|run| (mark, run.iter().flatten().copied().collect())));
    }
}

impl Editor {
    pub fn overlay(&self) -> Overlay {
        if let Some(play) = &self.play {
            return self.play_overlay(play);
        }
        let mut overlay = Overlay::default();
        if self.tool.is_brush() || self.tool.shows_shapes() {
            self.draw_guides(&mut overlay);
        }
        self.draw_conflicts(&mut overlay);
        self.draw_land_tools(&mut overlay);
        self.draw_prop_tools(&mut overlay);
        if self.tool.shows_shapes() {
            self.draw_ghosts(&mut overlay);
            self.draw_outlines(&mut overlay);
            self.draw_spawns(&mut overlay);
        } else if self.tool == ToolId::Walk {
            self.draw_spawns(&mut overlay);
        }
        match (&self.gesture, self.hover) {
            (Gesture::Sketching(sketch), _) => self.draw_sketch(&sketch.points, &mut overlay),

            (Gesture::Idle, Some(place)) if self.tool == ToolId::Freehand => {
                self.draw_sketch(&[place.truncate()], &mut overlay)
            }
            (&Gesture::Boxing { from }, _) => {
                let to = self.pointer.unwrap_or(from);
                overlay.lines.push((
                    LineStyle::HoveredOutline,
                    vec![from, from.with_x(to.x), to, from.with_y(to.y), from],
                ));
            }
            _ => {}
        }
        if self.tool == ToolId::Select {
            self.draw_handles(&mut overlay);
        }
        overlay
    }

    pub(crate) fn images(&self) -> Vec<SymmetryCopy> {
        self.symmetry.get().map_or(vec![SymmetryCopy::from_rotation(DVec2::ZERO, 0.0)], Symmetry::copies)
    }

    fn draw_sketch(&self, points: &[DVec2], overlay: &mut Overlay) {
        let (Some(&first), Some(&last)) = (points.first(), points.last()) else { return };
        for image in self.images() {
            overlay.draw(
                LineStyle::SelectedOutline,
                &self.line_on(points.iter().map(|&point| image.transform_point(point)), None),
            );
            if self.lava.draws_strokes {
                overlay.draw(
                    LineStyle::BrushEdge,
                    &self.ring(image.transform_point(last), self.lava.stroke_width / 2.0),
                );
            } else if points.len() > 2 {
                overlay.draw(
                    LineStyle::Ghost,
                    &self.line_on([last, first].map(|end| image.transform_point(end)), None),
                );
            }
        }
    }

    fn draw_guides(&self, overlay: &mut Overlay) {
        let Some(symmetry) = self.symmetry.get() else { return };
        let (centre, window) = (symmetry.centre(), self.map.shown().region);
        let far = symmetry.axis() * 0.3 * (window.north_east() - window.south_west()).max_element();
        let spokes = match symmetry {
            Symmetry::Mirror { .. } => vec![far, -far],
            Symmetry::Fold { .. } => {
                symmetry.copies().iter().map(|image| image.transform_vector(far)).collect()
            }
        };
        for spoke in spokes {
            overlay.draw(
                LineStyle::Guide,
                &self.line_on(
                    (0..=GUIDE_POINTS).map(|step| centre + spoke * step as f64 / GUIDE_POINTS as f64),
                    None,
                ),
            );
        }
    }

    fn draw_outlines(&self, overlay: &mut Overlay) {
        let (shapes, seconds) = (&self.map.contents().lava, self.timeline.seconds);
        let is_selecting = self.tool == ToolId::Select;
        let hovered = (is_selecting && !self.is_dragging() && self.handle_under_pointer().is_none())
            .then(|| self.shape_under_pointer())
            .flatten();
        let hovered = hovered.and_then(|id| shapes.get(id));
        let twins = if self.selection.shapes.len() <= MOST_OUTLINES {
            self.editable_with_twins()
        } else {
            Vec::new()
        };
        let first_new = self.map.settled().lava.iter().len();
        for (place, placed) in shapes.iter().enumerate().filter(|(_, placed)| !placed.label.hidden) {
            let is_hovered = hovered.is_some_and(|other| {
                other.id == placed.id
                    || (other.label.group.is_some() && other.label.group == placed.label.group)
            });
            let mark = match () {
                () if place >= first_new || self.selection.shapes.contains(&placed.id) => {
                    LineStyle::SelectedOutline
                }
                () if twins.binary_search(&placed.id).is_ok() => LineStyle::SymmetryOutline,
                () if is_hovered => LineStyle::HoveredOutline,
                () if is_selecting
                    && first_new <= MOST_OUTLINES
                    && !placed.label.locked
                    && placed.shape.exists_at(seconds) =>
                {
                    LineStyle::Outline
                }
                () => continue,
            };
            overlay.draw(mark, &self.shore_of(placed, seconds));
        }
    }

    /// Its outline, less what lies inside the rest of its group.
    pub(crate) fn shore_of(&self, placed: &PlacedShape, seconds: f64) -> ScreenLine {
        if placed.label.group.is_none() {
            return self.outline_of(placed, seconds);
        }
        let (pose, outline, bounds) =
            (placed.shape.pose(seconds), placed.outline(seconds), placed.outline_bounds(seconds, seconds));
        let touches = |other: &&PlacedShape| {
            other.label.group == placed.label.group
                && other.id != placed.id
                && other.outline_bounds(seconds, seconds).intersection(bounds).is_some()
        };
        let others: Vec<&PlacedShape> = self.map.contents().lava.iter().filter(touches).collect();
        let points = outline.world_points(pose);
        let shown = |point: DVec2| {
            let is_shore = !others.iter().any(|other| other.outline_contains(point, seconds));
            self.in_view(self.on_surface(point, pose.level).filter(|_| is_shore)?)
        };
        points.clone().chain(points.take(1)).map(shown).collect()
    }

    fn draw_spawns(&self, overlay: &mut Overlay) {
        for (number, spawn) in (1..).zip(self.map.contents().spawns.list()) {
            let Some(place) = self.on_ground(spawn.at) else { continue };
            let burns = self.map.contents().lava.is_lava(spawn.at, place.z, self.timeline.seconds);
            let pin =
                OverlayIcon::Spawn { number, is_selected: self.selection.spawn == Some(spawn.id), burns };
            overlay.icons.extend(self.in_view(place).map(|point| (pin, point)));
        }
    }

    fn draw_handles(&self, overlay: &mut Overlay) {
        let hot = match &self.gesture {
            Gesture::Adjusting { grip, .. } => Some(grip.handle),
            _ => self.handle_under_pointer().map(|(handle, _)| handle),
        };
        let handles = self.handles();
        for &(handle, _, point) in &handles {
            // An arm, or the radius that a control point slides on.
            if handle != ShapeHandle::Move
                && (Some(handle) == hot || !matches!(handle, ShapeHandle::Point(_)))
            {
                overlay.lines.push((LineStyle::Hull, vec![handles[0].2, point]));
            }
        }
        overlay.icons.extend(
            handles.into_iter().rev().map(|(handle, _, point)| {
                (OverlayIcon::Handle { handle, is_hot: Some(handle) == hot }, point)
            }),
        );
    }
}
