//! Onion skinning: ghost outlines that show where animated lava shores will be later.

use glam::{DVec2, Vec2};

use crate::editor::context::format_time;
use crate::editor::viewport::ScreenLine;
use crate::editor::{LineStyle, Overlay, OverlayIcon, ToolContext};
use crate::lava::{Area, Kind, PlacedShape};

const MAX_GHOSTED: usize = 24;
/// Contours cost more than outlines.
const MAX_CONTOURED: usize = 4;
/// The timeline is cut into this many parts, and a ghost shown for the end of each.
const GHOSTS: u32 = 4;
const CONTOUR_CELLS: usize = 80;
/// Captions nearer than this, in points, would overlap.
const CAPTION_SPACING: Vec2 = Vec2::new(34.0, 15.0);

/// Draws the ghosts, giving priority to selected shapes and then arenas. The first shape's are captioned with times.
pub(crate) fn draw(cx: &ToolContext, overlay: &mut Overlay) {
    let now = cx.timeline.seconds;
    let length = cx.timeline_length();
    let changes = |placed: &&PlacedShape| {
        cx.timeline.shows_onion_skin
            && !placed.label.hidden
            && placed.shape.repeat.is_none()
            && placed.shape.event_times().next().is_some()
    };
    let mut shapes: Vec<&PlacedShape> = cx.map.contents().lava.iter().filter(changes).collect();
    shapes.sort_by_key(|placed| (!cx.selection.has_shape(placed.id), placed.shape.kind != Kind::Arena));
    let times: Vec<f64> = (1..=GHOSTS)
        .map(|part| length * f64::from(part) / f64::from(GHOSTS))
        .filter(|&seconds| seconds > now)
        .collect();
    for (rank, placed) in shapes.iter().take(MAX_GHOSTED).enumerate() {
        let state = |seconds| {
            let pose = placed.shape.pose(seconds);
            (placed.shape.exists_at(seconds) && pose.scale > 0.0)
                .then(|| (pose.centre, pose.scale, pose.heading, placed.outline(seconds)))
        };
        let mut last = state(now);
        for &seconds in &times {
            if std::mem::replace(&mut last, state(seconds)) != last && last.is_some() {
                let line = shore(cx, placed, seconds);
                let is_free = |point: &&Vec2| {
                    overlay
                        .icons
                        .iter()
                        .all(|(_, other)| (**point - other).abs().cmpgt(CAPTION_SPACING).any())
                };
                let lowest = line.iter().flatten().max_by(|a, b| a.y.total_cmp(&b.y));
                if rank == 0
                    && let Some(&point) = lowest.filter(is_free)
                {
                    overlay.icons.push((OverlayIcon::Caption(format_time(seconds)), point));
                }
                overlay.draw(LineStyle::Ghost, &line);
            }
        }
    }
    for pool in shapes.iter().filter(|placed| !placed.shape.rise.is_empty()).take(MAX_CONTOURED) {
        draw_contours(cx, pool, &times, overlay);
    }
}

/// A pool's shore is where the ground crosses its level, found by marching triangles.
fn draw_contours(cx: &ToolContext, pool: &PlacedShape, times: &[f64], overlay: &mut Overlay) {
    let region = cx.map.shown().region;
    let now = cx.timeline.seconds;
    let Some(Area { min, max }) = pool
        .bounds(now, cx.timeline_length())
        .intersection(Area { min: region.south_west(), max: region.north_east() })
    else {
        return;
    };
    let side = CONTOUR_CELLS + 1;
    let node = |index: usize| {
        cx.projector().on_ground(
            min + (max - min) * DVec2::new((index % side) as f64, (index / side) as f64)
                / CONTOUR_CELLS as f64,
        )
    };
    let nodes: Vec<_> = (0..side * side).map(node).collect();
    let corners = (0..CONTOUR_CELLS * side).filter(|index| index % side < CONTOUR_CELLS);
    let triangles = corners
        .flat_map(|corner| {
            [1, side].map(|offset| Some([nodes[corner]?, nodes[corner + offset]?, nodes[corner + side + 1]?]))
        })
        .flatten();
    let mut last = pool.shape.pose(now).level;
    for &seconds in times {
        let Some(level) = pool.shape.pose(seconds).level else { continue };
        if last.replace(level) == Some(level) {
            continue;
        }
        for [a, b, c] in triangles.clone() {
            let crossed =
                [(a, b), (b, c), (c, a)].into_iter().filter(|(from, to)| (from.z < level) != (to.z < level));
            let crossings = crossed.map(|(from, to)| from.lerp(to, (level - from.z) / (to.z - from.z)));
            let shore = crossings.filter(|position| pool.covers(position.truncate(), f64::MIN, seconds));
            overlay.draw(
                LineStyle::Ghost,
                &Vec::from_iter(shore.map(|position| cx.projector().to_screen(position))),
            );
        }
    }
}

/// A shape's outline, less what lies inside the rest of its group.
pub(super) fn shore(cx: &ToolContext, placed: &PlacedShape, seconds: f64) -> ScreenLine {
    let projector = cx.projector();
    if placed.label.group.is_none() {
        return projector.shape_outline(placed, seconds);
    }
    let pose = placed.shape.visible_pose(seconds);
    let bounds = placed.outline_bounds(seconds, seconds);
    let touches = |other: &&PlacedShape| {
        other.label.group == placed.label.group
            && other.id != placed.id
            && other.outline_bounds(seconds, seconds).intersection(bounds).is_some()
    };
    let others = Vec::from_iter(cx.map.contents().lava.iter().filter(touches));
    let project = |point: DVec2| {
        if others.iter().any(|other| other.outline_contains(point, seconds)) {
            return None;
        }
        projector.to_screen(projector.on_surface(point, pose.level)?)
    };
    let outline = placed.outline(seconds);
    let points = outline.world_points(pose);
    points.clone().chain(points.take(1)).map(project).collect()
}
