//! The list of lava shapes in stacking order, to select, hide, lock and reorder.

use std::collections::HashMap;

use egui::accesskit::Role;
use egui::{Align2, Rect, Response, ScrollArea, Sense, Stroke, TextStyle, Ui, WidgetInfo, vec2};
use lucide_icons::Icon;

use crate::edit::{Edit, LabelLava};
use crate::editor::shapes::{self, reshape};
use crate::editor::{Command, ToolContext};
use crate::lava::{Kind, PlacedShape, ShapeId};
use crate::ui::commands::Commands;
use crate::ui::theme::{self, ROW};
use crate::ui::widgets::{self, elide};

/// The part of the window's height that the panel's other controls need.
const OTHER_CONTROLS_HEIGHT: f32 = 640.0;
const MIN_ROWS: f32 = 3.0;

enum ShapeListAction {
    Label(LabelLava),
    Select(usize),
    /// Moves the selected shapes above this row.
    Drop(usize),
}

/// The display name of a shape or a group.
pub(crate) fn name_of(row: &[&PlacedShape]) -> String {
    let PlacedShape { label, shape, .. } = row[0];
    match (label.name.as_str(), shape.kind) {
        ("", Kind::Puddle) if shape.level.is_some() => "Pool".into(),
        ("", kind) => format!("{kind:?}"),
        (name, _) => name.into(),
    }
}

/// The rows' display names. Rows that share a name are numbered from the bottom up.
pub(crate) fn names_of(rows: &[Vec<&PlacedShape>]) -> Vec<String> {
    let mut names: Vec<String> = rows.iter().map(|row| name_of(row)).collect();
    let mut counts: HashMap<String, usize> = HashMap::new();
    for name in &names {
        *counts.entry(name.clone()).or_default() += 1;
    }
    counts.retain(|_, count| *count > 1);
    for name in &mut names {
        if let Some(count) = counts.get_mut(name) {
            *name = format!("{name} {count}");
            *count -= 1;
        }
    }
    names
}

pub(crate) fn show(ui: &mut Ui, cx: &mut ToolContext, commands: &mut Commands) {
    ui.add_space(2.0);
    ui.separator();
    widgets::tight_row(ui, |ui| {
        widgets::caption(ui, "Shapes");
        let buttons = [
            (Command::SendBackward, Icon::ChevronDown),
            (Command::BringForward, Icon::ChevronUp),
            (Command::Ungroup, Icon::Ungroup),
            (Command::Group, Icon::Group),
        ];
        widgets::from_right(ui, |ui| commands.icons(ui, &buttons));
    });
    let rows = shapes::rows(cx);
    let mut action = None;
    let names = names_of(&rows);
    egui::Frame::NONE.fill(theme::FIELD).corner_radius(theme::RADIUS).inner_margin(2).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let max_rows = ((ui.ctx().content_rect().height() - OTHER_CONTROLS_HEIGHT) / ROW).floor();
        let height = (rows.len() as f32).min(max_rows).max(MIN_ROWS) * ROW;
        ScrollArea::vertical().min_scrolled_height(height).max_height(height).auto_shrink(false).show_rows(
            ui,
            ROW,
            rows.len(),
            |ui, shown| {
                if rows.is_empty() {
                    ui.weak(" None yet. Use Lava or Freehand.");
                }
                for index in shown {
                    let is_selected = cx.selection.has_shape(rows[index][0].id);
                    action = row(ui, &rows[index], &names[index], index, rows.len(), is_selected)
                        .or(action.take());
                }
            },
        );
    });
    let heads: Vec<ShapeId> = rows.iter().map(|row| row[0].id).collect();
    match action {
        Some(ShapeListAction::Label(labels)) => cx.map.apply(Edit::LabelLava(labels)),
        Some(ShapeListAction::Drop(above)) => reshape::restack(cx, above),
        Some(ShapeListAction::Select(index)) => {
            let modifiers = ui.input(|input| input.modifiers);
            let first = heads.iter().position(|id| cx.selection.has_shape(*id));
            match first {
                Some(first) if modifiers.shift => {
                    shapes::select(cx, &heads[first.min(index)..=first.max(index)])
                }
                _ if modifiers.command => shapes::toggle(cx, heads[index]),
                _ => shapes::select(cx, &heads[index..=index]),
            }
        }
        None => {}
    }
}

fn row(
    ui: &mut Ui,
    members: &[&PlacedShape],
    name: &str,
    index: usize,
    count: usize,
    is_selected: bool,
) -> Option<ShapeListAction> {
    let PlacedShape { id, label, shape, .. } = members[0];
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::hover());
    let response = ui.interact(rect, ui.make_persistent_id(id), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_selected, format!("{name} row")));
    if is_selected || response.hovered() {
        ui.painter().rect_filled(rect, 3, if is_selected { theme::ACCENT_FILL } else { theme::CONTROL });
    }
    let icon = match shape.kind {
        _ if members.len() > 1 => Icon::Layers,
        Kind::Arena => Icon::CircleDot,
        Kind::Clearing => Icon::CircleDashed,
        Kind::Puddle => Icon::Droplet,
    };
    let colour = if label.hidden { theme::MUTED } else { theme::TEXT };
    ui.painter().text(
        rect.left_center() + vec2(12.0, 0.0),
        Align2::CENTER_CENTER,
        icon.unicode(),
        theme::icon_font(13.0),
        theme::MUTED,
    );
    let size = if members.len() > 1 {
        format!("{} shapes", members.len())
    } else {
        format!("{:.0} m", shape.mean_radius())
    };
    let size = ui.painter().text(
        rect.right_center() - vec2(58.0, 0.0),
        Align2::RIGHT_CENTER,
        size,
        TextStyle::Small.resolve(ui.style()),
        theme::MUTED,
    );
    let name_rect = rect.with_min_x(rect.left() + 25.0).with_max_x(size.left() - 4.0);
    elide::paint(
        ui.painter(),
        name_rect,
        Align2::LEFT_CENTER,
        name,
        TextStyle::Body.resolve(ui.style()),
        colour,
    );

    let labels = LabelLava { ids: members.iter().map(|placed| placed.id).collect(), ..LabelLava::default() };
    let eye =
        toggle_icon(ui, rect, 42.0, [Icon::Eye, Icon::EyeOff], label.hidden, &format!("Hide {name}"), *id);
    if eye.on_hover_text("Hide it in the editor. It stays active in the game").clicked() {
        return Some(ShapeListAction::Label(LabelLava { hidden: Some(!label.hidden), ..labels }));
    }
    let padlock =
        toggle_icon(ui, rect, 20.0, [Icon::LockOpen, Icon::Lock], label.locked, &format!("Lock {name}"), *id);
    if padlock.on_hover_text("Lock it, so that it cannot be picked in the view or changed").clicked() {
        return Some(ShapeListAction::Label(LabelLava { locked: Some(!label.locked), ..labels }));
    }
    if response.clicked() || (response.drag_started() && !is_selected) {
        return Some(ShapeListAction::Select(index));
    }
    let response = response.on_hover_text(format!(
        "{name}\nHigher shapes override lower ones. Drag to reorder; Ctrl or Shift selects several. Id {id}"
    ));
    if !response.dragged() && !response.drag_stopped() {
        return None;
    }
    let pointer = response.interact_pointer_pos()?;
    let above = (index as f32 + (pointer.y - rect.top()) / ROW).round().clamp(0.0, count as f32);
    ui.ctx()
        .layer_painter(egui::LayerId::new(egui::Order::Tooltip, response.id))
        .with_clip_rect(ui.clip_rect())
        .hline(rect.x_range(), rect.top() + (above - index as f32) * ROW, Stroke::new(2.0, theme::SELECTION));
    response.drag_stopped().then_some(ShapeListAction::Drop(above as usize))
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
