//! Drawing the markers in view.

use glam::{DVec3, Vec2};

use super::handles;
use crate::editor::ToolContext;
use crate::editor::viewport::{LineStyle, MarkerBadge, Overlay, OverlayIcon, ScreenLine, subdivided};
use crate::world::{Contents, LavaQuery, PlacedMarker, colour_for};

/// The nearest markers get badges, and so many more get dots.
const MAX_BADGES: usize = 200;
const MAX_DOTS: usize = 2000;
/// With more markers than this in view, the zones' names would hide the ground.
const MAX_CAPTIONED: usize = 40;
/// A play-test shows the markers within this many metres of the camera.
const PLAY_RANGE: f64 = 120.0;
/// A point hovers this many metres over the ground in a play-test.
const PICKUP_HEIGHT: f64 = 0.8;

/// A marker on the screen.
pub(super) struct ShownMarker<'a> {
    pub marker: &'a PlacedMarker,
    /// A zone's badge is on its border, so that its middle stays free for another marker.
    pub badge: Vec2,
    pub border: ScreenLine,
}

impl<'a> ShownMarker<'a> {
    fn of(marker: &'a PlacedMarker, cx: &ToolContext) -> Option<Self> {
        let projector = cx.projector();
        let border = projector.line(subdivided(&marker.border()), None);
        let top = border
            .iter()
            .flatten()
            .copied()
            .filter(|_| !marker.is_spawn())
            .min_by(|a, b| a.y.total_cmp(&b.y));
        Some(Self { marker, badge: top.or_else(|| projector.ground_to_screen(marker.at))?, border })
    }
}

/// The markers that are not hidden and may be in view, the nearest first.
fn nearest_first<'a>(contents: &'a Contents, cx: &ToolContext) -> Vec<&'a PlacedMarker> {
    let projector = cx.projector();
    let region = cx.map.shown().region.area();
    let is_on_screen =
        |point: Vec2| point.cmpgt(Vec2::splat(-20.0)).all() && point.cmplt(cx.view.size + 20.0).all();
    let is_in_view = |marker: &&PlacedMarker| {
        marker.bounds().intersection(region).is_some()
            && (marker.is_zone() || projector.ground_to_screen(marker.at).is_some_and(is_on_screen))
    };
    let mut markers =
        Vec::from_iter(contents.all_markers().filter(|marker| !marker.hidden).filter(is_in_view));
    let focus = cx.view.controller.focus();
    let is_selected = |marker: &PlacedMarker| cx.selection.marker() == Some(marker.id);
    markers.sort_by_cached_key(|marker| (!is_selected(marker), marker.at.distance_squared(focus).to_bits()));
    markers
}

/// The markers that have badges, the topmost first.
pub(super) fn with_badges(cx: &ToolContext) -> Vec<ShownMarker<'_>> {
    let nearest = nearest_first(cx.map.contents(), cx);
    nearest.into_iter().take(MAX_BADGES).filter_map(|marker| ShownMarker::of(marker, cx)).collect()
}

fn badge(marker: &PlacedMarker, contents: &Contents, cx: &ToolContext) -> MarkerBadge {
    let kind = contents.marker_kinds.get(&marker.kind);
    let projector = cx.projector();
    let facing = || {
        let position = projector.on_ground(marker.at)?;
        (projector.to_screen(position + marker.facing().extend(0.0))? - projector.to_screen(position)?)
            .try_normalize()
    };
    MarkerBadge {
        icon: kind.icon,
        colour: if marker.team.is_empty() { kind.colour() } else { colour_for(&marker.team) },
        player: contents.spawns.list().iter().position(|spawn| spawn.id == marker.id).map(|index| index + 1),
        facing: if marker.is_zone() && !marker.is_spawn() { None } else { facing() },
        caption: None,
        is_selected: false,
        burns: false,
    }
}

pub(crate) fn draw(cx: &ToolContext, overlay: &mut Overlay) {
    let contents = cx.map.contents();
    let projector = cx.projector();
    let nearest = nearest_first(contents, cx);
    for marker in nearest.iter().skip(MAX_BADGES).take(MAX_DOTS) {
        overlay.icon(OverlayIcon::Dot, projector.ground_to_screen(marker.at));
    }
    let hovered = handles::under_pointer(cx).filter(|_| cx.view.is_idle).map(|found| found.0);
    let selected = super::selected(cx).map(|marker| marker.id);
    let lava = LavaQuery::new(cx.map.shown().ground(), contents);
    for shown in nearest.iter().take(MAX_BADGES).rev().filter_map(|marker| ShownMarker::of(marker, cx)) {
        let marker = shown.marker;
        let is_selected = selected == Some(marker.id);
        let is_named =
            is_selected || hovered == Some(marker.id) || (marker.is_zone() && nearest.len() <= MAX_CAPTIONED);
        let caption = if marker.team.is_empty() {
            marker.name().into()
        } else {
            format!("{}, {}", marker.name(), marker.team)
        };
        let badge = MarkerBadge {
            caption: is_named.then_some(caption),
            is_selected,
            burns: marker.is_spawn() && lava.is_lava(marker.at, cx.timeline.seconds).unwrap_or(false),
            ..badge(marker, contents, cx)
        };
        let style = if is_selected || hovered == Some(marker.id) {
            LineStyle::HoveredOutline
        } else {
            LineStyle::Coloured(badge.colour)
        };
        overlay.draw(style, &shown.border);
        overlay.icons.push((OverlayIcon::Marker(badge), shown.badge));
    }
}

/// Draws the nearest of what players go for, such as pickups and zones, where it `is_visible`.
pub(crate) fn draw_in_play(cx: &ToolContext, is_visible: impl Fn(DVec3) -> bool, overlay: &mut Overlay) {
    let contents = cx.map.contents();
    let projector = cx.projector();
    let distance = |marker: &PlacedMarker| marker.bounds().distance(cx.view.camera().eye.truncate());
    let matters = |marker: &&PlacedMarker| {
        distance(marker) < PLAY_RANGE && contents.marker_kinds.get(&marker.kind).contested
    };
    let mut near = Vec::from_iter(contents.all_markers().filter(matters));
    near.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    let project = |point, lift: f64| {
        projector.to_screen(
            projector.on_ground(point).map(|ground| ground + DVec3::Z * lift).filter(|&at| is_visible(at))?,
        )
    };
    for marker in near.into_iter().take(MAX_CAPTIONED).rev() {
        let badge = MarkerBadge { facing: None, ..badge(marker, contents, cx) };
        if marker.is_zone() {
            overlay.draw(
                LineStyle::Coloured(badge.colour),
                &Vec::from_iter(subdivided(&marker.border()).map(|point| project(point, 0.05))),
            );
        } else {
            overlay.icon(OverlayIcon::Marker(badge), project(marker.at, PICKUP_HEIGHT));
        }
    }
}
