//! One row of the outliner or of the list of layers.

use egui::accesskit::Role;
use egui::{Align2, Color32, Rect, Response, Sense, Stroke, TextStyle, Ui, WidgetInfo, vec2};
use lucide_icons::Icon;

use crate::edit::Edit;
use crate::editor::ToolId;
use crate::editor::outliner::{OutlinerRow, RowKind};
use crate::lava::{Kind, ShapeId};
use crate::ui::theme::{self, ROW};
use crate::ui::widgets::colour_picker::to_color32;
use crate::ui::widgets::{elide, marker_icon};
use crate::world::BASE_LAYER;

pub(super) enum RowAction {
    Edit(Box<Edit>),
    Select,
    Frame,
    /// Moves the selected shapes, or the chosen layer, above this row.
    Drop(usize),
}

fn icon_of(kind: RowKind) -> (Icon, Color32) {
    let lava = theme::ACCENT;
    match kind {
        RowKind::Shape(Kind::Arena) => (Icon::CircleDot, lava),
        RowKind::Shape(Kind::Clearing) => (Icon::CircleDashed, theme::MUTED),
        RowKind::Shape(Kind::Puddle) => (Icon::Droplet, lava),
        RowKind::Group => (Icon::Group, lava),
        RowKind::Hazard => (ToolId::Hazard.info().icon, lava),
        RowKind::Pour => (ToolId::Pour.info().icon, lava),
        RowKind::Road => (ToolId::Road.info().icon, theme::MUTED),
        RowKind::River => (ToolId::River.info().icon, theme::MUTED),
        RowKind::Outlined(tool) => (tool.info().icon, theme::MUTED),
        RowKind::Layer => (Icon::Layers2, theme::MUTED),
        RowKind::Marker(icon, colour) => (marker_icon::glyph(icon), to_color32(colour)),
    }
}

fn paint_row(ui: &Ui, rect: Rect, row: &OutlinerRow) {
    let painter = ui.painter();
    let (icon, tint) = icon_of(row.kind);
    let dimming = if row.hidden { 0.5 } else { 1.0 };
    painter.text(
        rect.left_center() + vec2(12.0, 0.0),
        Align2::CENTER_CENTER,
        icon.unicode(),
        theme::icon_font(13.0),
        tint.gamma_multiply(dimming),
    );
    let text_rect = rect.with_min_x(rect.left() + 25.0).with_max_x(rect.right() - 54.0);
    let copies = (row.copies > 1).then(|| format!("×{}", row.copies));
    let note =
        Vec::from_iter(Some(row.note.clone()).filter(|note| !note.is_empty()).into_iter().chain(copies))
            .join("  ");
    let note = elide::layout(
        painter,
        &note,
        TextStyle::Small.resolve(ui.style()),
        theme::MUTED,
        text_rect.width() / 2.0,
    );
    let note_rect = Align2::RIGHT_CENTER.align_size_within_rect(note.size(), text_rect);
    painter.galley(note_rect.min, note, theme::MUTED);
    let font = TextStyle::Body.resolve(ui.style());
    elide::paint(
        painter,
        text_rect.with_max_x(note_rect.left() - 4.0),
        Align2::LEFT_CENTER,
        &row.name,
        font,
        theme::TEXT.gamma_multiply(dimming),
    );
}

/// The first `stacked` rows are lava shapes or layers, whose order matters.
pub(super) fn show_row(
    ui: &mut Ui,
    row: &OutlinerRow,
    [index, stacked]: [usize; 2],
    is_selected: bool,
) -> Option<RowAction> {
    let OutlinerRow { name, hidden, locked, .. } = row;
    let id = row.top();
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::hover());
    let response = ui.interact(
        rect,
        ui.make_persistent_id(id),
        if index < stacked { Sense::CLICK | Sense::DRAG } else { Sense::CLICK },
    );
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_selected, format!("{name} row")));
    if is_selected || response.hovered() {
        ui.painter().rect_filled(rect, 3, if is_selected { theme::ACCENT_FILL } else { theme::CONTROL });
    }
    paint_row(ui, rect, row);
    let label = |hidden, locked| Some(RowAction::Edit(Box::new(row.labelled(hidden, locked))));
    let is_base = row.kind == RowKind::Layer && id == BASE_LAYER;
    let eye = (!is_base).then(|| {
        toggle_icon(ui, rect, 38.0, [Icon::Eye, Icon::EyeOff], *hidden, &format!("Hide {name}"), id)
    });
    let tip = match row.kind {
        RowKind::Road | RowKind::River => {
            "Hide its line and its lava in the editor. Its bed is part of the land, and stays"
        }
        RowKind::Outlined(_) | RowKind::Layer => {
            "Hide it. It is then out of the map, its exports and the game"
        }
        _ => "Hide it in the editor. It stays active in the game",
    };
    if eye.is_some_and(|eye| eye.on_hover_text(tip).clicked()) {
        return label(Some(!hidden), None);
    }
    let padlock =
        toggle_icon(ui, rect, 16.0, [Icon::LockOpen, Icon::Lock], *locked, &format!("Lock {name}"), id);
    if padlock.on_hover_text("Lock it, so that it cannot be picked in the view or changed").clicked() {
        return label(None, Some(!locked));
    }
    if response.double_clicked() && (is_selected || matches!(row.kind, RowKind::Layer)) {
        return Some(RowAction::Frame);
    }
    if response.clicked() || (response.drag_started() && !is_selected) {
        return Some(RowAction::Select);
    }
    let order = if index < stacked {
        "\nHigher shapes override lower ones. Drag to reorder; Ctrl or Shift selects several."
    } else {
        ""
    };
    let response = response.on_hover_text(match row.kind {
        RowKind::Layer if row.top() == BASE_LAYER => format!("{name}\nClick to work on this layer."),
        RowKind::Layer => format!(
            "{name}\nClick to work on this layer, or double-click to rename it.{}",
            if index < stacked { " Drag to reorder." } else { "" }
        ),
        _ => format!("{name}\nDouble-click to bring it into view. Id {id}{order}"),
    });
    if !response.dragged() && !response.drag_stopped() {
        return None;
    }
    let pointer = response.interact_pointer_pos()?;
    let above = (index as f32 + (pointer.y - rect.top()) / ROW).round().clamp(0.0, stacked as f32);
    ui.ctx()
        .layer_painter(egui::LayerId::new(egui::Order::Tooltip, response.id))
        .with_clip_rect(ui.clip_rect())
        .hline(rect.x_range(), rect.top() + (above - index as f32) * ROW, Stroke::new(2.0, theme::SELECTION));
    response.drag_stopped().then_some(RowAction::Drop(above as usize))
}

fn toggle_icon(
    ui: &mut Ui,
    row: Rect,
    from_right: f32,
    [off, on]: [Icon; 2],
    is_on: bool,
    name: &str,
    id: ShapeId,
) -> Response {
    let rect = Rect::from_center_size(row.right_center() - vec2(from_right, 0.0), egui::Vec2::splat(ROW));
    let response = ui.interact(rect, ui.make_persistent_id((id, name)), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_on, name));
    let colour = if is_on {
        theme::ACCENT
    } else if response.hovered() {
        theme::TEXT
    } else {
        theme::MUTED.gamma_multiply(0.7)
    };
    ui.painter().text(
        rect.center(),
        Align2::CENTER_CENTER,
        if is_on { on } else { off }.unicode(),
        theme::icon_font(13.0),
        colour,
    );
    response
}
