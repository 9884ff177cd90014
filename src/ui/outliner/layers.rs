//! The Layers tab: the list of layers, and the settings of the chosen one.

use egui::{Rect, ScrollArea, Ui, vec2};

use super::row::{RowAction, show_row};
use crate::edit::{Edit, SetLayer};
use crate::editor::{Command, ToolContext, ToolId, layers, outliner};
use crate::ui::commands::Commands;
use crate::ui::theme::{self, ROW};
use crate::ui::widgets;
use crate::ui::widgets::number::NumberField;
use crate::ui::widgets::rename_field::RenameField;

/// The height that the settings take under the list.
const SETTINGS_HEIGHT: f32 = 3.0 * (ROW + 4.0) + 4.0;

pub(super) fn show(ui: &mut Ui, cx: &mut ToolContext, rename: &mut RenameField, commands: &mut Commands) {
    list(ui, cx, rename);
    let Some(layer) = layers::chosen(&cx.map).cloned() else {
        ui.weak(if cx.map.contents().layers.above_base().next().is_some() {
            "The base lies under every layer. It can be locked, but not hidden, faded or deleted."
        } else {
            "Add a layer with +. What you sculpt, paint and place on it can be hidden, faded or deleted later."
        });
        return;
    };
    let unchanged = SetLayer::of(layer.id);
    rename.field(ui, &unchanged.layer, [&layer.name, "Layer"], |name| {
        Edit::SetLayer(SetLayer { name: Some(name), ..unchanged.clone() })
    });
    let mut opacity = cx.map.contents().layers.get(layer.id).map_or(layer.opacity, |shown| shown.opacity);
    widgets::of_object(ui, layer.id, |ui| {
        if layer.locked {
            ui.disable();
        }
        let tip = "How much of its heights, paint and tint shows";
        widgets::labelled(ui, "Opacity", |ui| {
            let is_typed = NumberField::percent("Opacity", 0.0..=1.0, tip).field(ui, &mut opacity);
            if widgets::slider(ui, "Opacity slider", ui.available_width(), &mut opacity, None)
                .on_hover_text(tip)
                .changed()
                || is_typed
            {
                cx.map.peeked_layer = None;
                cx.map.preview(Some(Edit::SetLayer(SetLayer {
                    opacity: Some((opacity * 100.0).round() / 100.0),
                    ..unchanged.clone()
                })));
            }
        });
    });
    commands.row(ui, &[
        (Command::PeekLayer, "Peek", "See the map without this layer, or with a hidden one. No file changes"),
        (Command::HighlightLayer, "Highlight", "Show what it adds: orange where it raises the ground, blue where it lowers it, and pink where it paints"),
        (Command::Choose(ToolId::EraseLayer), "Erase", "Erase its work with a brush"),
    ]);
}

fn list(ui: &mut Ui, cx: &mut ToolContext, rename: &mut RenameField) {
    let rows = outliner::layer_rows(cx.map.contents_without_preview());
    let chosen = cx.map.layer_id();
    let mut action = None;
    let height = (ui.available_height() - SETTINGS_HEIGHT).max(ROW);
    egui::Frame::NONE.fill(theme::FIELD).corner_radius(theme::RADIUS).inner_margin(2).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().min_scrolled_height(ROW).max_height(height - 4.0).auto_shrink(false).show(
            ui,
            |ui| {
                let revealed = ui.make_persistent_id("revealed layer");
                let is_new = ui
                    .data_mut(|data| std::mem::replace(data.get_temp_mut_or(revealed, chosen), chosen))
                    != chosen;
                for (index, row) in rows.iter().enumerate() {
                    if is_new && row.top() == chosen {
                        ui.scroll_to_rect(Rect::from_min_size(ui.cursor().min, vec2(1.0, ROW)), None);
                    }
                    action = show_row(ui, row, [index, rows.len() - 1], row.top() == chosen)
                        .map(|found| (index, found))
                        .or(action.take());
                }
            },
        );
    });
    match action {
        Some((_, RowAction::Edit(edit))) => cx.map.apply(*edit),
        Some((index, RowAction::Select)) => rows[index].select(cx),
        Some((index, RowAction::Frame)) => {
            rows[index].select(cx);
            rename.focus(&SetLayer::of(rows[index].top()).layer);
        }
        Some((index, RowAction::Drop(above))) if above != index && above != index + 1 => {
            cx.map.apply(Edit::SetLayer(SetLayer {
                over: Some(rows[above].top().to_string()),
                ..SetLayer::of(rows[index].top())
            }));
        }
        Some((_, RowAction::Drop(_))) | None => {}
    }
}
