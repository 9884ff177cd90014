//! The named phases on the ruler.

use egui::accesskit::Role;
use egui::{
    Align2, CursorIcon, Popup, PopupCloseBehavior, Rect, Sense, Stroke, TextStyle, Ui, WidgetInfo, vec2,
};

use super::TimeAxis;
use crate::edit::{Edit, SetPhase};
use crate::editor::{ToolContext, format_time, phases};
use crate::ui::theme;
use crate::ui::widgets::number::NumberField;
use crate::ui::widgets::rename_field::RenameField;
use crate::ui::widgets::{self, elide};
use crate::world::{ArenaSettings, Phase};

/// Each phase is a band in `strip`, with a line that runs down to `bottom`.
pub(super) fn show(
    ui: &mut Ui,
    strip: Rect,
    bottom: f32,
    axis: TimeAxis,
    cx: &mut ToolContext,
    rename: &mut RenameField,
) {
    let arena = cx.map.contents().arena.clone();
    let phases = arena.phases_in_order();
    for (index, phase) in phases.iter().enumerate() {
        let left = axis.x(phase.start);
        let right = phases.get(index + 1).map_or(axis.x(axis.length), |next| axis.x(next.start) - 2.0);
        let rect = Rect::from_x_y_ranges(left..=right.max(left + 8.0), strip.y_range()).intersect(strip);
        if !rect.is_positive() {
            continue;
        }
        let response = ui.interact(rect, egui::Id::unique(("phase", phase.id)), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("{} phase", phase.name)));
        let is_current = arena.phase_at(cx.timeline.seconds).is_some_and(|current| current.id == phase.id);
        let painter = ui.painter_at(strip.with_max_y(bottom));
        painter.rect_filled(
            rect,
            3,
            theme::GUIDE.gamma_multiply(if is_current || response.hovered() { 0.4 } else { 0.2 }),
        );
        painter.vline(left, strip.top()..=bottom, Stroke::new(1.5, theme::GUIDE));
        elide::paint(
            &painter,
            rect.shrink2(vec2(5.0, 0.0)),
            Align2::LEFT_CENTER,
            &phase.name,
            TextStyle::Small.resolve(ui.style()),
            theme::TEXT,
        );
        if let Some(moved) = response.total_drag_delta()
            && let Some(before) =
                cx.map.contents_without_preview().arena.phases.iter().find(|other| other.id == phase.id)
        {
            phases::preview_start(phase.id, axis.seconds(axis.x(before.start) + moved.x), cx);
        }
        Popup::menu(&response)
            .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
            .show(|ui| settings(ui, phase, cx, rename));
        let tip = format!(
            "{}, from {}. Drag to move it, or click to rename it",
            phase.name,
            format_time(phase.start())
        );
        response.on_hover_cursor(CursorIcon::Grab).on_hover_text_at_pointer(tip);
    }
    rename.finish(ui.ctx(), &mut cx.map);
}

fn settings(ui: &mut Ui, phase: &Phase, cx: &mut ToolContext, rename: &mut RenameField) {
    ui.set_style(ui.ctx().global_style());
    ui.set_width(190.0);
    let id = phase.id.to_string();
    rename.field(ui, &id, [&phase.name, ""], |name| {
        Edit::SetPhase(SetPhase { phase: id.clone(), name: Some(name), start: None })
    });
    let mut start = phase.start();
    widgets::labelled(ui, "Starts at", |ui| {
        let field = NumberField::seconds(
            "Phase start",
            0.0..=*ArenaSettings::LENGTH.end(),
            "A phase that Close in made takes its keys along",
        );
        if field.precise_field(ui, &mut start) {
            phases::preview_start(phase.id, start, cx);
        }
    });
    if widgets::button_row(ui, &[((), "Delete Phase", "Remove its name from the timeline. The keys stay")])
        .is_some()
    {
        cx.map.apply(Edit::RemovePhase(id));
    }
}
