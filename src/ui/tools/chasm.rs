//! The Chasm tool's panel.

use egui::Ui;

use super::sections::outline;
use crate::editor::ToolContext;
use crate::ui::commands::Commands;

pub(super) fn show(ui: &mut Ui, cx: &mut ToolContext, commands: &mut Commands) {
    outline::seed(ui, cx, commands);
    outline::prompt(ui, cx, commands);
}
