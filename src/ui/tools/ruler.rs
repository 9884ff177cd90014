//! The Ruler tool's panel.

use egui::Ui;

use crate::editor::ToolContext;
use crate::editor::tools::ruler::RulerTool;
use crate::ui::widgets;

pub(crate) fn show(ui: &mut Ui, tool: &RulerTool, cx: &ToolContext) {
    widgets::section(ui, "Measurement");
    let Some(span) = tool.span else {
        ui.weak("Drag from one point to another, or click each.");
        return;
    };
    let measurements = [
        ("Straight line", format!("{:.2} m", span.length())),
        ("Horizontal", format!("{:.2} m", span.run())),
        (
            "Along the ground",
            tool.ground_distance(cx.map.committed().ground())
                .map_or("crosses a gap".into(), |metres| format!("{metres:.1} m")),
        ),
        ("Rise", format!("{:+.2} m", span.rise())),
        ("Slope", format!("{:.1}°", span.slope_degrees())),
        ("Bearing", format!("{:.0}°", span.bearing())),
    ];
    for (name, value) in measurements {
        widgets::labelled(ui, name, |ui| ui.label(value));
    }
}
