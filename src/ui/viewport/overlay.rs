//! Paints the editor's overlay lines and icons over the viewport.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, vec2};
use glam::Vec2;
use lucide_icons::Icon;

use crate::editor::{HandleIcon, LineStyle, MarkerBadge, Overlay, OverlayIcon};
use crate::ui::theme;
use crate::ui::widgets::colour_picker::to_color32;
use crate::ui::widgets::{elide, marker_icon};

const BADGE_RADIUS: f32 = 11.0;
const MAX_NOTE_WIDTH: f32 = 480.0;

/// `corner` is the viewport's top left corner.
pub(crate) fn paint(painter: &Painter, corner: Pos2, overlay: Overlay) {
    let on_screen = |point: Vec2| corner + vec2(point.x, point.y);
    for (style, points) in overlay.lines {
        line(painter, style, points.into_iter().map(on_screen).collect());
    }
    for (icon, point) in overlay.icons {
        paint_icon(painter, icon, on_screen(point));
    }
}

fn line(painter: &Painter, style: LineStyle, mut points: Vec<Pos2>) {
    let (width, colour) = match style {
        LineStyle::BrushEdge => (1.6, Color32::WHITE),
        LineStyle::BrushCore => (1.0, Color32::from_white_alpha(150)),
        LineStyle::Guide => (1.6, theme::GUIDE),
        LineStyle::Outline => (1.0, Color32::from_white_alpha(170)),
        LineStyle::HoveredOutline => (2.0, Color32::WHITE),
        LineStyle::SelectedOutline => (2.0, theme::SELECTION),
        LineStyle::SymmetryOutline => (1.6, theme::GUIDE),
        LineStyle::HandleArm => (1.0, theme::SELECTION),
        LineStyle::Warning => (1.8, theme::DANGER),
        LineStyle::Conflict => (2.0, theme::CONFLICT),
        LineStyle::Route => (3.0, Color32::WHITE),
        LineStyle::Ghost => (1.4, theme::GHOST),
        LineStyle::Axis(axis) => (2.4, theme::AXES[axis]),
        LineStyle::GizmoRing => (2.0, theme::GHOST),
        LineStyle::Coloured(colour) => (2.0, to_color32(colour)),
    };
    for stroke in [Stroke::new(width + 2.0, theme::HALO), Stroke::new(width, colour)] {
        if matches!(style, LineStyle::Ghost | LineStyle::Guide) {
            // A point just in front of the camera projects far off screen, and its line would be a million dashes.
            let near = painter.clip_rect().expand(400.0);
            for point in &mut points {
                *point = near.clamp(*point);
            }
            painter.extend(Shape::dashed_line(
                &points,
                stroke,
                6.0,
                if style == LineStyle::Ghost { 5.0 } else { 10.0 },
            ));
        } else {
            painter.add(Shape::line(points.clone(), stroke));
        }
    }
}

fn paint_icon(painter: &Painter, icon: OverlayIcon, at: Pos2) {
    match icon {
        OverlayIcon::Handle { handle, is_hot } => {
            let icon = match handle {
                HandleIcon::Move => Icon::Move,
                HandleIcon::Scale => Icon::Maximize2,
                HandleIcon::Turn => Icon::RotateCw,
                HandleIcon::Level => Icon::MoveVertical,
                HandleIcon::Pivot => Icon::Crosshair,
                HandleIcon::Point => {
                    let (radius, fill) = if is_hot { (6.0, Color32::WHITE) } else { (4.0, theme::SELECTION) };
                    painter.circle(at, radius, fill, Stroke::new(1.5, theme::BAR));
                    return;
                }
            };
            let (fill, text_colour) =
                if is_hot { (theme::SELECTION, theme::BAR) } else { (theme::BAR, theme::SELECTION) };
            painter.circle(at, BADGE_RADIUS, fill, Stroke::new(1.5, theme::SELECTION));
            painter.text(at, Align2::CENTER_CENTER, icon.unicode(), theme::icon_font(13.0), text_colour);
        }
        OverlayIcon::Badge { tool, is_hot } => {
            let (fill, ink) = if is_hot {
                (theme::SELECTION, theme::BAR)
            } else {
                (theme::BAR.gamma_multiply(0.85), theme::TEXT)
            };
            painter.circle(at, BADGE_RADIUS, fill, Stroke::new(1.0, ink.gamma_multiply(0.6)));
            painter.text(at, Align2::CENTER_CENTER, tool.info().icon.unicode(), theme::icon_font(13.0), ink);
        }
        OverlayIcon::Marker(badge) => marker(painter, &badge, at),
        OverlayIcon::Health(fraction, colour) => {
            let bar = Rect::from_center_size(at, vec2(36.0, 5.0));
            painter.rect_filled(bar.expand(1.5), 3, theme::BAR);
            painter.rect_filled(bar.with_max_x(egui::lerp(bar.x_range(), fraction)), 2, to_color32(colour));
        }
        OverlayIcon::Spot => {
            painter.circle(at, 2.5, theme::DANGER, Stroke::new(1.0, theme::HALO));
        }
        OverlayIcon::Vent { is_hot, is_selected } => {
            let (fill, ink) =
                if is_selected { (theme::ACCENT, Color32::WHITE) } else { (theme::BAR, theme::SELECTION) };
            painter.circle(at, BADGE_RADIUS + 1.0 + f32::from(is_hot), fill, Stroke::new(2.0, ink));
            painter.text(at, Align2::CENTER_CENTER, Icon::Flame.unicode(), theme::icon_font(14.0), ink);
        }
        OverlayIcon::Point { is_hot, is_selected } => {
            let fill = if is_selected {
                theme::ACCENT
            } else if is_hot {
                Color32::WHITE
            } else {
                theme::SELECTION
            };
            painter.circle(
                at,
                if is_hot || is_selected { 6.5 } else { 5.0 },
                fill,
                Stroke::new(1.5, theme::BAR),
            );
        }
        OverlayIcon::Arrow { axis, heading, is_hot } => {
            let ahead = vec2(heading.x, heading.y);
            let fill = if is_hot { Color32::WHITE } else { theme::AXES[axis] };
            let corners = vec![
                at + ahead * 10.0,
                at - ahead * 7.0 - ahead.rot90() * 7.0,
                at - ahead * 7.0 + ahead.rot90() * 7.0,
            ];
            painter.add(Shape::convex_polygon(corners, fill, Stroke::new(1.0, theme::BAR)));
        }
        OverlayIcon::Dot => {
            painter.circle(at, 2.5, theme::SELECTION, Stroke::new(1.0, theme::HALO));
        }
        OverlayIcon::Caption(text) => {
            note(painter, &text, 11.5, [theme::GHOST, theme::BAR.gamma_multiply(0.9)], at)
        }
        OverlayIcon::Warning(text) => note(painter, &text, 13.5, [Color32::BLACK, theme::DANGER], at),
    }
}

fn marker(painter: &Painter, badge: &MarkerBadge, at: Pos2) {
    let fill = to_color32(badge.colour);
    let rim = if badge.is_selected { Color32::WHITE } else { theme::BAR };
    if let Some(facing) = badge.facing {
        let ahead = vec2(facing.x, facing.y);
        let corners = [ahead * 9.0 - ahead.rot90() * 7.0, ahead * 9.0 + ahead.rot90() * 7.0, ahead * 19.0];
        painter.add(Shape::convex_polygon(
            corners.map(|corner| at + corner).into(),
            fill,
            Stroke::new(1.5, rim),
        ));
    }
    painter.circle(at, BADGE_RADIUS, fill, Stroke::new(2.0, rim));
    let (text, font) = match badge.player {
        Some(number) => (format!("P{number}"), FontId::proportional(12.0)),
        None => (marker_icon::glyph(badge.icon).unicode().into(), theme::icon_font(13.0)),
    };
    let ink = if fill.intensity() < 0.35 { Color32::WHITE } else { Color32::BLACK };
    painter.text(at, Align2::CENTER_CENTER, text, font, ink);
    if badge.burns {
        let corner = at + vec2(10.0, -10.0);
        painter.circle_filled(corner, 7.0, theme::BAR);
        painter.text(
            corner,
            Align2::CENTER_CENTER,
            Icon::Flame.unicode(),
            theme::icon_font(10.0),
            theme::ACCENT,
        );
    }
    if let Some(caption) = &badge.caption {
        // It keeps clear of the arrow, and of the handle beyond that.
        let side = if badge.facing.is_some_and(|facing| facing.y < 0.0) { 1.0 } else { -1.0 };
        note(
            painter,
            caption,
            11.5,
            [theme::TEXT, theme::BAR.gamma_multiply(0.9)],
            at + vec2(0.0, 24.0 * side),
        );
    }
}

fn note(painter: &Painter, text: &str, size: f32, [text_colour, fill]: [Color32; 2], at: Pos2) {
    let text = elide::layout(painter, text, FontId::proportional(size), text_colour, MAX_NOTE_WIDTH);
    let rect = Align2::CENTER_CENTER.anchor_size(at, text.size());
    painter.rect_filled(rect.expand2(vec2(5.0, 2.0)), 4, fill);
    painter.galley(rect.min, text, text_colour);
}
