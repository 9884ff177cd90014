//! The Spawn and Marker tools' panel.

use egui::Ui;

use super::fairness;
use super::sections::marker_kind::KindPalette;
use super::sections::{marker, snap, symmetry};
use crate::editor::tools::marker::{MarkerForm, MarkerTool};
use crate::editor::{FairnessJob, ToolContext, ToolId};
use crate::ui::commands::Commands;
use crate::ui::widgets;
use crate::ui::widgets::rename_field::RenameField;

const FORMS: [(MarkerForm, &str, &str); 3] = [
    (MarkerForm::Point, "Point", "A place with a facing. Drag to turn it"),
    (MarkerForm::Circle, "Circle", "A round zone. Drag out from its centre"),
    (MarkerForm::Outline, "Outline", "A zone of any shape. Click its corners, and Apply"),
];

pub(super) fn show(
    ui: &mut Ui,
    tool: &mut MarkerTool,
    cx: &mut ToolContext,
    palette: &mut KindPalette,
    job: &FairnessJob,
    fields: &mut RenameField,
    commands: &mut Commands,
) {
    if cx.tool == ToolId::Marker {
        palette.show(ui, tool, cx);
        widgets::segmented_control(ui, &mut tool.form, &FORMS);
    } else {
        fairness::summary(ui, job, cx, commands);
    }
    snap::show(ui, &mut cx.snap);
    if !marker::show(ui, cx, fields, commands) && cx.tool == ToolId::Marker {
        ui.checkbox(&mut palette.is_editing, "Edit this kind")
            .on_hover_text("Its icon, its colour and its default properties");
        if palette.is_editing {
            palette.edit(ui, tool, cx, fields);
        }
    }
    symmetry::show(ui, cx, commands);
}
