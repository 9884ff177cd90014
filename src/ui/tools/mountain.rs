//! The Mountain tool's panel.

use egui::Ui;

use super::sections::outline;
use super::sections::paint_rules::RulesPanel;
use crate::edit::MountainStyle;
use crate::editor::ToolContext;
use crate::editor::tools::mountain::{MountainPaint, MountainTool};
use crate::ui::commands::Commands;
use crate::ui::widgets;
use crate::ui::widgets::number::NumberField;

pub(super) const STYLES: [(MountainStyle, &str, &str); 4] = [
    (MountainStyle::Alpine, "Alpine", "Sharp ridges and branching valleys"),
    (MountainStyle::Downs, "Downs", "Rounded hills"),
    (MountainStyle::Mesa, "Mesa", "A flat top, cliffs and scree"),
    (MountainStyle::Volcano, "Volcano", "A cone with a crater"),
];
pub(super) const PAINTS: [(MountainPaint, &str, &str); 4] = [
    (MountainPaint::Map, "Rules", "Paint by the map's auto-paint rules"),
    (MountainPaint::Desert, "Desert", "Sand, dirt and rock"),
    (MountainPaint::Volcanic, "Ash", "Ash, basalt and rock"),
    (MountainPaint::Bare, "None", "Keep the paint that is there"),
];

pub(super) fn show(
    ui: &mut Ui,
    tool: &mut MountainTool,
    cx: &mut ToolContext,
    rules: &mut RulesPanel,
    commands: &mut Commands,
) {
    let mut style = tool.style;
    if widgets::segmented_control(ui, &mut style, &STYLES) {
        tool.set_style(style);
    }
    let height =
        NumberField::length("Height", 2.0..=2000.0, "The peak's height above the ground").decimals(0);
    if height.slider(ui, &mut tool.height) {
        tool.is_height_fitted = false;
    }
    ui.checkbox(&mut tool.is_height_fitted, "Fit the height to the outline")
        .on_hover_text("A wider outline gives a higher mountain");
    outline::seed(ui, cx, commands);
    outline::prompt(ui, cx, commands);
    widgets::section(ui, "Paint");
    widgets::segmented_control(ui, &mut tool.paint, &PAINTS);
    if tool.paint == MountainPaint::Map {
        rules.show(ui, &mut cx.map);
    }
}
