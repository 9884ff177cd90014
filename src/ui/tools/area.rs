//! The work area's figures, and comparing the map with the one that was handed out.

use egui::Ui;
use glam::DVec2;

use crate::editor::{Command, Editor, Request};
use crate::lava::{Area, MAX_COORDINATE};
use crate::ui::commands::Buttons;
use crate::ui::widgets;
use crate::ui::widgets::number::NumberField;
use crate::world::{PATCH_METRES, WorkArea};

pub(crate) fn show(ui: &mut Ui, editor: &mut Editor, commands: &mut Vec<Command>) {
    widgets::section(ui, "Work area");
    figures(ui, editor, commands);
    widgets::section(ui, "Delivery");
    match (editor.map.baseline(), editor.map.work_area()) {
        (None, _) => ui.weak("Compare with the map as it was handed out, to see what has changed."),
        (Some(baseline), None) => {
            ui.weak(format!("{}. Set the agreed area to check the delivery.", baseline.summary))
        }
        (Some(baseline), Some(_)) => {
            ui.weak(format!("{}. Problems lists any change outside the area.", baseline.summary))
        }
    };
    let mut buttons = Buttons { editor, commands };
    buttons.row(
        ui,
        &[
            (Command::Compare, "Compare…", "Choose the other map's folder"),
            (Command::StopComparing, "Stop", "Forget the other map"),
        ],
    );
    buttons.row(
        ui,
        &[
            (Command::Problems, "Check", "List the problems"),
            (Command::SaveComparison, "Picture…", "Save a picture of the changes"),
        ],
    );
}

pub(crate) fn figures(ui: &mut Ui, editor: &mut Editor, commands: &mut Vec<Command>) {
    let grid = editor.map.committed().grid;
    let Some(area) = editor.shown_area() else {
        ui.weak(if editor.shows_world_map {
            "None. Hold Shift and drag one out, or:"
        } else {
            "None. Drag one out on the ground, or:"
        });
        if widgets::actions(
            ui,
            &[((), "Use the Window", "Set it to the tiles that are drawn in full; then type its sides")],
        )
        .is_some()
        {
            let Area { min, max } = editor.map.committed().region.area();
            editor.map.send(Request::SetWorkArea(Some(WorkArea::nearest([min, max], grid))));
        }
        return;
    };
    let Area { mut min, mut max } = area.area();
    let mut has_changed = false;
    for row in [[("West", &mut min.x), ("East", &mut max.x)], [("South", &mut min.y), ("North", &mut max.y)]]
    {
        ui.columns(2, |columns| {
            for (ui, (name, metres)) in columns.iter_mut().zip(row) {
                let number = NumberField::whole(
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
        editor.map.send(Request::SetWorkArea(Some(changed)));
    }
    let DVec2 { x, y } = area.area().size();
    ui.weak(format!("{x} × {y} m. Nothing outside it can change."));
    let buttons = [
        (true, "Copy", "Copy it as the --area option"),
        (false, "Clear", "Let edits reach the whole map again"),
    ];
    match widgets::actions(ui, &buttons) {
        Some(true) => ui.copy_text(format!("--area {area}")),
        Some(false) => commands.push(Command::ClearArea),
        None => {}
    }
}
