//! The tools, down the left.

use std::ops::RangeInclusive;

use egui::accesskit::Role;
use egui::{Align2, FontId, Sense, Ui, WidgetInfo, vec2};
use lucide_icons::Icon;

use crate::editor::{Command, Editor, ToolId};
use crate::ui::{keys, theme, widgets};

/// Buttons shrink this far to fit a low window. Then they lose their names, and stand three in a row.
const NAMED_HEIGHT: RangeInclusive<f32> = 34.0..=41.0;
const BARE_HEIGHT: RangeInclusive<f32> = 24.0..=33.0;
const TITLE_HEIGHT: f32 = 22.0;
const SEAM: f32 = 2.0;

fn icon(tool: ToolId) -> Icon {
    match tool {
        ToolId::Raise => Icon::ArrowUpFromLine,
        ToolId::Lower => Icon::ArrowDownToLine,
        ToolId::Smooth => Icon::Spline,
        ToolId::Flatten => Icon::FoldVertical,
        ToolId::Paint => Icon::Paintbrush,
        ToolId::Noise => Icon::Activity,
        ToolId::Gullies => Icon::GitFork,
        ToolId::Erode => Icon::Droplets,
        ToolId::Sharpen => Icon::Triangle,
        ToolId::Terrace => Icon::ChartNoAxesColumnIncreasing,
        ToolId::Ramp => Icon::TriangleRight,
        ToolId::Stamp => Icon::Stamp,
        ToolId::Hole => Icon::CircleDashed,
        ToolId::Auto => Icon::WandSparkles,
        ToolId::Mountain => Icon::MountainSnow,
        ToolId::Copy => Icon::Copy,
        ToolId::Island => Icon::Cloud,
        ToolId::Chasm => Icon::SquareSplitHorizontal,
        ToolId::Road => Icon::Route,
        ToolId::River => Icon::Waves,
        ToolId::Scene => Icon::Sun,
        ToolId::Ruler => Icon::Ruler,
        ToolId::Walk => Icon::Footprints,
        ToolId::Area => Icon::SquareDashed,
        ToolId::Lava => Icon::Flame,
        ToolId::Select => Icon::MousePointer2,
        ToolId::Freehand => Icon::Lasso,
        ToolId::Spawn => Icon::MapPin,
        ToolId::Look => Icon::Palette,
        ToolId::Place => Icon::House,
        ToolId::Scatter => Icon::Trees,
        ToolId::Arrange => Icon::Move3d,
    }
}

pub(crate) fn show(ui: &mut Ui, editor: &Editor, commands: &mut Vec<Command>) {
    ui.spacing_mut().item_spacing = vec2(SEAM, SEAM);
    let room_in = |columns: usize| {
        let rows: usize = ToolId::SHELVES.iter().map(|(_, tools)| tools.len().div_ceil(columns)).sum();
        ((ui.available_height() - ToolId::SHELVES.len() as f32 * TITLE_HEIGHT) / rows as f32 - SEAM).floor()
    };
    let (columns, heights) =
        if room_in(2) >= *NAMED_HEIGHT.start() { (2, NAMED_HEIGHT) } else { (3, BARE_HEIGHT) };
    let size = vec2(
        (ui.available_width() + SEAM) / columns as f32 - SEAM,
        room_in(columns).clamp(*heights.start(), *heights.end()),
    );
    for (title, tools) in ToolId::SHELVES {
        ui.add_space(5.0);
        ui.vertical_centered(|ui| widgets::caption(ui, title));
        ui.add_space(1.0);
        for row in tools.chunks(columns) {
            ui.horizontal(|ui| {
                let clicked = row.iter().filter(|&&tool| button(ui, tool, editor.tool == tool, size));
                commands.extend(clicked.copied().map(Command::Choose));
            });
        }
    }
}

/// Returns whether it was clicked.
fn button(ui: &mut Ui, tool: ToolId, is_chosen: bool, size: egui::Vec2) -> bool {
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    response
        .widget_info(|| WidgetInfo::selected(Role::Button, true, is_chosen, format!("{} tool", tool.name())));
    let (fill, ink) = match (is_chosen, response.hovered()) {
        (true, _) => (theme::ACCENT_FILL, egui::Color32::WHITE),
        (false, true) => (theme::CONTROL, theme::TEXT),
        (false, false) => (theme::PANEL, theme::MUTED),
    };
    let (painter, word) = (ui.painter(), tool.name().split('-').next().unwrap_or_default());
    painter.rect_filled(rect, theme::RADIUS, fill);
    let (centred, is_named) = (Align2::CENTER_CENTER, NAMED_HEIGHT.contains(&size.y));
    let lift = vec2(0.0, if is_named { 6.5 } else { 0.0 });
    painter.text(rect.center() - lift, centred, icon(tool).unicode(), theme::icon_font(18.0), ink);
    if is_named {
        painter.text(rect.center() + vec2(0.0, 11.5), centred, word, FontId::proportional(10.5), ink);
    }
    let tip = format!("{}: {}", tool.name(), tool.purpose());
    response.on_hover_text(keys::tip(ui.ctx(), &tip, &[Command::Choose(tool)])).clicked()
}
