//! Drawing the shapes' outlines.

use super::{onion_skin, reshape};
use crate::editor::ToolContext;
use crate::editor::viewport::{LineStyle, Overlay};
use crate::lava::ShapeId;

/// With more shapes than this, the outlines of those not selected would hide the lava.
const MAX_OUTLINES: usize = 300;

/// Draws the onion skin and the selected outlines. A tool that `is_picking` gets the others too.
pub(crate) fn draw(cx: &ToolContext, is_picking: bool, hovered: Option<ShapeId>, overlay: &mut Overlay) {
    onion_skin::draw(cx, overlay);
    let shapes = &cx.map.contents().lava;
    let seconds = cx.timeline.seconds;
    let hovered_group = hovered.and_then(|id| shapes.get(id)?.label.group);
    let selected_count = cx.selection.shapes().map_or(0, |shapes| shapes.ids.len());
    let copies = if selected_count <= MAX_OUTLINES { reshape::editable_with_copies(cx) } else { Vec::new() };
    // Shapes past this count are previews of ones being drawn.
    let count = cx.map.contents_without_preview().lava.iter().len();
    for (index, placed) in shapes.iter().enumerate().filter(|(_, placed)| !placed.label.hidden) {
        let style = if index >= count || cx.selection.has_shape(placed.id) {
            LineStyle::SelectedOutline
        } else if copies.binary_search(&placed.id).is_ok() {
            LineStyle::SymmetryOutline
        } else if hovered == Some(placed.id)
            || (hovered_group.is_some() && hovered_group == placed.label.group)
        {
            LineStyle::HoveredOutline
        } else if is_picking
            && count <= MAX_OUTLINES
            && !placed.label.locked
            && placed.shape.exists_at(seconds)
            && !placed.shape.is_dormant(seconds)
        {
            LineStyle::Outline
        } else {
            continue;
        };
        overlay.draw(style, &onion_skin::shore(cx, placed, seconds));
    }
}

/// Outlines the hazards that are between eruptions, so that nothing is placed on one unawares.
pub(crate) fn draw_dormant(cx: &ToolContext, overlay: &mut Overlay) {
    let seconds = cx.timeline.seconds;
    let dormant = cx
        .map
        .contents()
        .lava
        .iter()
        .filter(|placed| !placed.label.hidden && placed.shape.is_dormant(seconds));
    for placed in dormant.take(MAX_OUTLINES) {
        overlay.draw(LineStyle::Ghost, &onion_skin::shore(cx, placed, seconds));
    }
}
