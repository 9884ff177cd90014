//! Single lines of text that end in an ellipsis if they are too long, so that a long name never widens a panel.

use std::sync::Arc;

use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align2, Color32, FontId, Galley, Painter, Rect, Response, TextStyle, TextWrapMode, Ui, WidgetText,
};

/// The widest that a name in a menu may be, in points.
pub(crate) const MAX_MENU_TEXT_WIDTH: f32 = 280.0;

/// Lays out text for a painter, at most `max_width` points wide.
pub(crate) fn layout(
    painter: &Painter,
    text: &str,
    font: FontId,
    colour: Color32,
    max_width: f32,
) -> Arc<Galley> {
    let mut job = LayoutJob::simple_singleline(text.to_owned(), font, colour);
    job.wrap = TextWrapping::truncate_at_width(max_width);
    painter.layout_job(job)
}

/// Paints text within the width of `rect`. Returns whether it was elided.
pub(crate) fn paint(
    painter: &Painter,
    rect: Rect,
    align: Align2,
    text: &str,
    font: FontId,
    colour: Color32,
) -> bool {
    let galley = layout(painter, text, font, colour, rect.width());
    let is_elided = galley.elided;
    painter.galley(align.align_size_within_rect(galley.size(), rect).min, galley, colour);
    is_elided
}

/// Lays out a widget's text, at most `max_width` points wide. A label shows the full text as its own tooltip.
///
/// egui's own `truncate` uses all the available width, which in a menu is unbounded and in a row is shared.
pub(crate) fn widget_text(ui: &Ui, text: impl Into<WidgetText>, max_width: f32) -> Arc<Galley> {
    let text: WidgetText = text.into();
    text.into_galley(ui, Some(TextWrapMode::Truncate), max_width, TextStyle::Body)
}

/// A menu item that shows a name. `add` makes the widget, which gets the full name as a tooltip if it is elided.
pub(crate) fn menu_item(
    ui: &mut Ui,
    name: &str,
    add: impl FnOnce(&mut Ui, Arc<Galley>) -> Response,
) -> Response {
    let galley = widget_text(ui, name, MAX_MENU_TEXT_WIDTH);
    let is_elided = galley.elided;
    let response = add(ui, galley);
    if is_elided { response.on_hover_text(name) } else { response }
}
