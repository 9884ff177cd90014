//! The strokes that the brush's settings make.

use glam::{DVec2, DVec3};

use super::kinds::BrushInput;
use super::{ApplyMode, BrushGesture, BrushKind, BrushTool, kind};
use crate::edit::{Brush, Edit, MAX_SECONDS, Stroke, TipShape};
use crate::editor::tools::ToolId;
use crate::editor::viewport::to_millimetres;
use crate::editor::{Modifiers, ToolContext};

/// A stamp's shape has its own edge.
const STAMP_HARDNESS: f32 = 0.85;

/// The brush that acts while these keys are held.
pub(super) fn acting(id: ToolId, modifiers: Modifiers) -> ToolId {
    match kind(id) {
        BrushKind { gesture: BrushGesture::Stroke, .. } if modifiers.shift => ToolId::Smooth,
        BrushKind { inverse: Some(inverse), .. } if modifiers.ctrl => *inverse,
        _ => id,
    }
}

impl BrushTool {
    /// A stroke with no path yet, which begins at this `height`.
    pub(super) fn stroke(&self, modifiers: Modifiers, height: f64, cx: &ToolContext) -> Stroke {
        let materials = &cx.map.contents_without_preview().materials;
        let options = self.options(cx.tool);
        let acting = acting(cx.tool, modifiers);
        let kind = kind(acting);
        let brush =
            (kind.brush)(BrushInput { tool: self, options, materials, is_inverted: modifiers.ctrl, height });
        let sediment = if acting == ToolId::Erode { options.sediment } else { None };
        let stroke = Stroke {
            sheet: self.sheet_of(acting),
            strength: self.options(acting).strength,
            hardness: if kind.gesture == BrushGesture::Click { STAMP_HARDNESS } else { self.hardness },
            size: kind.has_feature_size.then_some(options.feature_size),
            tip: options.tip.clone(),
            rotation: options.rotation,
            jitter: options.jitter,
            makes_land: self.makes_land && kind.can_make_land,
            keeps_hand_paint: acting == ToolId::Auto && options.keeps_hand_paint,
            sediment: sediment.map(|key| materials.name_of(key).to_owned()),
            ..Stroke::new(brush, self.radius(cx.tool), Vec::new())
        };
        options.masked(stroke, materials)
    }

    /// A stroke that is applied along a path all at once.
    fn stroke_along(&self, path: &[DVec2], cx: &ToolContext) -> Stroke {
        let path = path.iter().map(|point| point.map(to_millimetres)).collect();
        Stroke { path, ..self.stroke(cx.view.modifiers, 0.0, cx) }
    }

    pub(super) fn stamp_edit(&self, cx: &ToolContext) -> Option<Edit> {
        let stroke = self.stroke_along(&[cx.view.hover?.truncate()], cx);
        Some(Edit::Stroke(Stroke { seed: Some(cx.seed), symmetry: cx.symmetry(), ..stroke }))
    }

    pub(super) fn ramp_edit(&self, cx: &ToolContext) -> Option<Edit> {
        let span = self.span.filter(|span| span.run() > 0.5)?;
        Some(Edit::Stroke(self.stroke_along(&span.ends.map(DVec3::truncate), cx)))
    }

    /// The stroke over the outline, or over the whole map.
    pub(super) fn area_edit(&self, cx: &ToolContext) -> Option<Edit> {
        let outline = match self.apply_mode(cx.tool)? {
            ApplyMode::Pointer => return None,
            ApplyMode::Outline => Some(cx.draft.corners()?),
            ApplyMode::WholeMap => None,
        };
        let first =
            outline.as_ref().map_or(cx.map.contents_without_preview().grid().centre(), |outline| outline[0]);
        let height = cx.map.committed().ground().with_sheet(self.sheet).height(first);
        let height = height.unwrap_or_else(|_| cx.projector().height_anywhere(first));
        let options = self.options(cx.tool);
        let mut stroke = Stroke {
            everywhere: outline.is_none(),
            smooth: outline.is_some() && cx.draft.is_smooth,
            outline,
            seed: Some(cx.seed),
            radius: self.feather,
            size: Some(options.feature_size),
            tip: TipShape::Round,
            rotation: 0.0,
            jitter: 0.0,
            ..self.stroke(Modifiers::default(), height, cx)
        };
        if matches!(stroke.brush, Brush::Raise | Brush::Lower) {
            // They move the ground by their radius each second.
            stroke.strength = 1.0;
            stroke.seconds = Some(f64::from(options.metres / self.feather).min(MAX_SECONDS));
        }
        Some(Edit::Stroke(stroke))
    }
}
