//! The toolbar on the left: a grid of modes, and under it the tools of the chosen mode.

use std::ops::RangeInclusive;

use egui::accesskit::Role;
use egui::{Align2, Color32, FontId, Rect, Response, Sense, TextStyle, Ui, WidgetInfo, vec2};
use strum::VariantArray;

use crate::editor::{Command, ToolId, ToolMode};
use crate::ui::commands::Commands;
use crate::ui::{keys, theme};

const MODE_COLUMNS: usize = 2;
/// Buttons shrink within these ranges to fit a short window.
const MODE_HEIGHT: RangeInclusive<f32> = 38.0..=46.0;
const TOOL_HEIGHT: RangeInclusive<f32> = 24.0..=30.0;
const SPACING: f32 = 2.0;

#[derive(Default)]
pub(crate) struct Toolbar {
    /// The tool last used in each mode, which a click on the mode returns to.
    last_tools: [Option<ToolId>; ToolMode::VARIANTS.len()],
}

impl Toolbar {
    /// The active tool determines the mode, so a tool's shortcut also switches to its mode.
    pub fn show(&mut self, ui: &mut Ui, active: ToolId, commands: &mut Commands) {
        let mode = active.info().mode;
        self.last_tools[mode as usize] = Some(active);
        ui.spacing_mut().item_spacing = vec2(SPACING, SPACING);
        let roominess = egui::remap_clamp(ui.available_height(), 440.0..=540.0, 0.0..=1.0);
        let mode_size = vec2(
            (ui.available_width() + SPACING) / MODE_COLUMNS as f32 - SPACING,
            egui::lerp(MODE_HEIGHT, roominess).floor(),
        );
        for row in ToolMode::VARIANTS.chunks(MODE_COLUMNS) {
            ui.horizontal(|ui| {
                for &other in row {
                    if mode_button(ui, other, other == mode, mode_size).clicked()
                        && let Some(tool) = self.last_tools[other as usize].or(other.tools().next())
                    {
                        commands.push(Command::Choose(tool));
                    }
                }
            });
        }
        ui.add(egui::Separator::default().spacing(theme::GAP));
        for tool in mode.tools() {
            if tool_button(ui, tool, tool == active, egui::lerp(TOOL_HEIGHT, roominess).floor()).clicked() {
                commands.push(Command::Choose(tool));
            }
        }
    }
}

fn named_button(ui: &mut Ui, name: String, is_active: bool, size: egui::Vec2) -> (Rect, Response) {
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_active, &name));
    (rect, response)
}

fn mode_button(ui: &mut Ui, mode: ToolMode, is_active: bool, size: egui::Vec2) -> Response {
    let (name, icon) = mode.label();
    let (rect, response) = named_button(ui, format!("{name} mode"), is_active, size);
    let (fill, icon_colour, text_colour) = match (is_active, response.hovered()) {
        (true, _) => (theme::CONTROL, theme::ACCENT, theme::TEXT),
        (false, true) => (theme::CONTROL, theme::TEXT, theme::TEXT),
        (false, false) => (theme::PANEL, theme::MUTED, theme::MUTED),
    };
    let painter = ui.painter();
    painter.rect_filled(rect, theme::RADIUS, fill);
    painter.text(
        rect.center() - vec2(0.0, 6.5),
        Align2::CENTER_CENTER,
        icon.unicode(),
        theme::icon_font(18.0),
        icon_colour,
    );
    painter.text(
        rect.center() + vec2(0.0, 11.5),
        Align2::CENTER_CENTER,
        name,
        FontId::proportional(10.5),
        text_colour,
    );
    response.on_hover_text(Vec::from_iter(mode.tools().map(ToolId::name)).join(", "))
}

fn tool_button(ui: &mut Ui, tool: ToolId, is_active: bool, height: f32) -> Response {
    let info = tool.info();
    let command = Command::Choose(tool);
    let (rect, response) =
        named_button(ui, format!("{} tool", info.name), is_active, vec2(ui.available_width(), height));
    let (fill, icon_colour, text_colour) = match (is_active, response.hovered()) {
        (true, _) => (theme::ACCENT_FILL, Color32::WHITE, Color32::WHITE),
        (false, true) => (theme::CONTROL, theme::TEXT, theme::TEXT),
        (false, false) => (theme::PANEL, theme::MUTED, theme::TEXT),
    };
    let painter = ui.painter();
    painter.rect_filled(rect, theme::RADIUS, fill);
    painter.text(
        rect.left_center() + vec2(14.0, 0.0),
        Align2::CENTER_CENTER,
        info.icon.unicode(),
        theme::icon_font(16.0),
        icon_colour,
    );
    let body = TextStyle::Body.resolve(ui.style());
    let name =
        painter.text(rect.left_center() + vec2(29.0, 0.0), Align2::LEFT_CENTER, info.name, body, text_colour);
    // A shortcut too long to fit is shown only in the tooltip.
    let shortcut = painter.layout_no_wrap(
        keys::shortcut(ui.ctx(), command),
        TextStyle::Small.resolve(ui.style()),
        theme::MUTED,
    );
    let corner = Align2::RIGHT_CENTER.anchor_size(rect.right_center() - vec2(6.0, 0.0), shortcut.size()).min;
    if corner.x > name.right() + 4.0 {
        painter.galley(corner, shortcut, theme::MUTED);
    }
    response.on_hover_text(keys::tip(ui.ctx(), info.purpose, &[command]))
}
