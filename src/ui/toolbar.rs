//! The tools, down the left.

use egui::accesskit::Role;
use egui::{Align2, Sense, TextStyle, Ui, WidgetInfo, vec2};
use lucide_icons::Icon;

use super::{keys, theme};
use crate::editor::{Command, Editor, Tool};

const BUTTON_HEIGHT: f32 = 48.0;

fn icon(tool: Tool) -> Icon {
    match tool {
        Tool::Raise => Icon::ArrowUpFromLine,
        Tool::Lower => Icon::ArrowDownToLine,
        Tool::Smooth => Icon::Spline,
        Tool::Flatten => Icon::FoldVertical,
        Tool::Paint => Icon::Paintbrush,
        Tool::Noise => Icon::Activity,
        Tool::Gullies => Icon::MountainSnow,
        Tool::Lava => Icon::Flame,
        Tool::Select => Icon::MousePointer2,
        Tool::Freehand => Icon::Lasso,
        Tool::Spawn => Icon::MapPin,
        Tool::Look => Icon::Palette,
    }
}

pub(super) fn show(ui: &mut Ui, editor: &Editor, commands: &mut Vec<Command>) {
    ui.spacing_mut().item_spacing.y = 3.0;
    for tool in Tool::ALL {
        if tool == Tool::Lava {
            ui.separator();
        }
        let (command, (name, purpose), is_chosen) =
            (Command::Choose(tool), tool.name_and_purpose(), editor.tool == tool);
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), BUTTON_HEIGHT), Sense::click());
        response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_chosen, format!("{name} tool")));
        let (fill, ink) = match (is_chosen, response.hovered()) {
            (true, _) => (theme::ACCENT_FILL, egui::Color32::WHITE),
            (false, true) => (theme::CONTROL, theme::TEXT),
            (false, false) => (theme::PANEL, theme::MUTED),
        };
        let painter = ui.painter();
        painter.rect_filled(rect, theme::RADIUS, fill);
        painter.text(
            rect.center() - vec2(0.0, 7.0),
            Align2::CENTER_CENTER,
            icon(tool).unicode(),
            theme::icon_font(20.0),
            ink,
        );
        painter.text(
            rect.center() + vec2(0.0, 13.0),
            Align2::CENTER_CENTER,
            name,
            TextStyle::Small.resolve(ui.style()),
            ink,
        );
        if response.on_hover_text(keys::tip(ui.ctx(), purpose, &[command])).clicked() {
            commands.push(command);
        }
    }
}
