//! The Area tool's panel: the work area's bounds, and the comparison with a baseline map.

use egui::Ui;
use glam::DVec2;

use crate::editor::tools::area::AreaTool;
use crate::editor::{Command, Request, ToolContext};
use crate::lava::{Area, MAX_COORDINATE};
use crate::ui::commands::Commands;
use crate::ui::widgets;
use crate::ui::widgets::number::NumberField;
use crate::world::{PATCH_METRES, WorkArea};

pub(crate) fn show(ui: &mut Ui, tool: &AreaTool, cx: &mut ToolContext, commands: &mut Commands) {
    widgets::section(ui, "Work area");
    bounds(ui, tool.shown(&cx.map), "None. Drag one out on the ground, or:", cx, commands);
    widgets::section(ui, "Review changes");
    match (cx.map.baseline(), cx.map.work_area()) {
        (None, _) => ui.weak("Compare with the original version of the map, to see what has changed."),
        (Some(baseline), None) => {
            ui.weak(format!("{}. Set a work area to check for changes outside it.", baseline.summary))
        }
        (Some(baseline), Some(_)) => {
            ui.weak(format!("{}. Problems lists any change outside the area.", baseline.summary))
        }
    };
    commands.row(
        ui,
        &[
            (Command::Compare, "Compare…", "Choose the other map's folder"),
            (Command::StopComparing, "Stop", "Stop comparing with the other map"),
        ],
    );
    commands.row(
        ui,
        &[
            (Command::Problems, "Check", "List the problems"),
            (Command::SaveComparison, "Image…", "Save an image of the changes"),
        ],
    );
}

/// Shows the work area's bounds. If there is no `area`, the `prompt` says how to make one.
pub(crate) fn bounds(
    ui: &mut Ui,
    area: Option<WorkArea>,
    prompt: &str,
    cx: &mut ToolContext,
    commands: &mut Commands,
) {
    let grid = cx.map.committed().grid;
    let Some(area) = area else {
        ui.weak(prompt);
        let tip = "Start from the tiles that are loaded in full detail, then adjust its edges";
        if widgets::button_row(ui, &[((), "Use the Active Region", tip)]).is_some() {
            let Area { min, max } = cx.map.committed().region.area();
            cx.map.send(Request::SetWorkArea(Some(WorkArea::nearest([min, max], grid))));
        }
        return;
    };
    let Area { mut min, mut max } = area.area();
    let mut has_changed = false;
    for row in [[("West", &mut min.x), ("East", &mut max.x)], [("South", &mut min.y), ("North", &mut max.y)]]
    {
        ui.columns(2, |columns| {
            for (ui, (name, metres)) in columns.iter_mut().zip(row) {
                let number = NumberField::integer(
                    name,
                    " m",
                    -MAX_COORDINATE as f32..=MAX_COORDINATE as f32,
                    "It snaps to patches of 32 m",
                );
                has_changed |=
                    widgets::labelled(ui, name, |ui| number.speed(PATCH_METRES).precise_field(ui, metres));
            }
        });
    }
    let changed = WorkArea::nearest([min, max], grid);
    if has_changed && changed != area {
        cx.map.send(Request::SetWorkArea(Some(changed)));
    }
    let DVec2 { x, y } = area.area().size();
    ui.weak(format!("{x} × {y} m. Nothing outside it can change."));
    let buttons = [
        (true, "Copy", "Copy it as the --area option"),
        (false, "Clear", "Let edits reach the whole map again"),
    ];
    match widgets::button_row(ui, &buttons) {
        Some(true) => ui.copy_text(format!("--area {area}")),
        Some(false) => commands.push(Command::ClearArea),
        None => {}
    }
}
