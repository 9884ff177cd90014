//! What a brush shows before it is used: its cursor, its hints, and the materials that it would evict.

use glam::DVec2;

use super::strokes::acting;
use super::{BrushGesture, BrushTool, PaintMode, kind};
use crate::edit::{TipShape, eviction_candidates};
use crate::editor::tools::{Hint, ToolId, hints};
use crate::editor::viewport::{LineStyle, Overlay, circle};
use crate::editor::{Modifiers, OverlayIcon, ToolContext, layers};
use crate::world::{MaterialKey, PatchCoord, Sheet};

const SMOOTH_HINT: (&str, &str) = ("Shift", "smooth");

impl BrushTool {
    fn paint_mode(&self, cx: &ToolContext) -> PaintMode {
        self.options(ToolId::Paint).painting.inverted_if(cx.view.modifiers.ctrl)
    }

    pub(super) fn stroke_hints(&self, cx: &ToolContext) -> Vec<Hint> {
        let Modifiers { ctrl, shift, .. } = cx.view.modifiers;
        let material = cx.map.contents().materials.name_of(self.material);
        let drag = match (acting(cx.tool, cx.view.modifiers), self.paint_mode(cx)) {
            (ToolId::Paint, PaintMode::Lay) => format!("paint {material}"),
            (ToolId::Paint, PaintMode::Erase) => format!("erase {material}"),
            (ToolId::Paint, PaintMode::Replace) => format!("replace with {material}"),
            (ToolId::Hole, _) if self.options(ToolId::Hole).fills_holes == ctrl => "cut a hole".into(),
            (ToolId::Hole, _) => "fill holes".into(),
            (ToolId::Tint, _)
                if self.options(ToolId::Tint).painting.inverted_if(ctrl) == PaintMode::Erase =>
            {
                "erase tint".into()
            }
            (id, _) => kind(id).verb.unwrap_or(id.name()).to_lowercase(),
        };
        let keys = match cx.tool {
            _ if ctrl => hints(&[("Wheel", if shift { "strength" } else { "radius" })]),
            _ if shift => Vec::new(),
            ToolId::Smooth => Vec::new(),
            ToolId::Paint if self.paint_mode(cx) == PaintMode::Erase => {
                hints(&[("Ctrl", "paint"), SMOOTH_HINT])
            }
            ToolId::Paint | ToolId::Tint => hints(&[("Ctrl", "erase"), SMOOTH_HINT]),
            ToolId::Flatten => hints(&[("I", "pick height"), SMOOTH_HINT]),
            ToolId::Hole => {
                hints(&[("Ctrl", if self.options(ToolId::Hole).fills_holes { "cut" } else { "fill" })])
            }
            id => match kind(id).inverse {
                Some(inverse) => hints(&[("Ctrl", &inverse.name().to_lowercase()), SMOOTH_HINT]),
                None => hints(&[SMOOTH_HINT]),
            },
        };
        [vec![("Drag", drag)], keys].concat()
    }

    /// It lies on whichever sheet the pointer is on.
    pub(super) fn draw_cursor(&self, cx: &ToolContext, overlay: &mut Overlay) {
        let Some(hover) = cx.view.hover else { return };
        let projector = cx.projector();
        let sheet = projector.nearest_sheet(hover);
        let centre = hover.truncate();
        let radius = f64::from(self.radius(cx.tool));
        let ring = |centre, radius| projector.line_on_sheet(circle(centre, radius), sheet);
        if kind(cx.tool).has_hardness {
            overlay.draw(LineStyle::BrushCore, &ring(centre, radius * f64::from(self.hardness)));
        }
        overlay.draw(LineStyle::BrushEdge, &ring(centre, radius));
        let options = self.options(cx.tool);
        if cx.tool == ToolId::Paint
            && sheet == Sheet::Ground
            && let Some((higher, pointer)) =
                layers::covering_paint(cx.map.layer_id(), centre, &cx.map).zip(cx.view.pointer)
        {
            overlay.note(OverlayIcon::Caption(format!("Under the paint of {}", higher.name)), pointer);
        }
        if options.tip != TipShape::Round {
            let up = DVec2::from_angle(f64::from(options.rotation).to_radians()).perp() * radius;
            overlay.draw(
                LineStyle::BrushEdge,
                &projector.line_on_sheet([centre + up * 0.8, centre + up], sheet),
            );
        }
        if kind(cx.tool).gesture != BrushGesture::Line {
            for copy in &cx.symmetry_copies()[1..] {
                overlay.draw(LineStyle::BrushCore, &ring(copy.transform_point(centre), radius));
            }
        }
    }

    pub(super) fn evictions_under_cursor(&self, cx: &ToolContext) -> Vec<(PatchCoord, MaterialKey)> {
        let mode = self.paint_mode(cx);
        let is_painting = acting(cx.tool, cx.view.modifiers) == ToolId::Paint && mode != PaintMode::Erase;
        let Some(hover) = cx.view.hover else { return Vec::new() };
        if !is_painting || self.is_over_area(cx.tool) {
            return Vec::new();
        }
        let centre = hover.truncate();
        let radius = f64::from(self.radius(cx.tool));
        let ground = cx.map.shown().ground().with_sheet(self.sheet);
        let evicted = |patch: PatchCoord| {
            let nearest = centre.clamp(patch.south_west(), patch.offset(1, 1).south_west());
            let splat = ground.splat(patch).ok()?;
            let is_reached = nearest.distance(centre) < radius
                && (mode == PaintMode::Lay || splat.contains(self.options(ToolId::Paint).replaced));
            if !is_reached || splat.contains(self.material) {
                return None;
            }
            Some((
                patch,
                *eviction_candidates(patch, ground, cx.map.contents_without_preview()).ok()?.first()?,
            ))
        };
        let [first, last] = [centre - radius, centre + radius].map(|corner| cx.projector().patch_at(corner));
        first.range_to(last).filter_map(evicted).collect()
    }
}
