//! The settings of new lava shapes, the selected shape, and the list of them all.

use egui::{Button, Ui};

use super::widgets::{self, Number};
use super::{keys, theme};
use crate::edit::Edit;
use crate::editor::{Command, Editor, LavaSettings, Tool};
use crate::lava::{Kind, POINTS, Shape, ShapeId};

const LIST_HEIGHT: f32 = 190.0;
const LIES: [(bool, &str, &str); 2] = [
    (false, "On the ground", "The lava follows the ground, uphill too"),
    (true, "Level pool", "A flat surface that covers only the ground under its level"),
];

pub(super) fn show(ui: &mut Ui, editor: &mut Editor, commands: &mut Vec<Command>) {
    if editor.tool == Tool::Lava {
        new_shape(ui, &mut editor.lava);
    }
    if let Some((id, shape)) = editor.selection().map(|placed| (placed.id, placed.shape.clone())) {
        selected_shape(ui, id, &shape, editor, commands);
    }
    list(ui, editor);
}

fn roughness(ui: &mut Ui, lava: &mut LavaSettings) {
    Number::share("Roughness", 0.0..=0.9, "How far from a circle a new or rerolled outline strays")
        .slider(ui, &mut lava.roughness);
}

fn new_shape(ui: &mut Ui, lava: &mut LavaSettings) {
    widgets::section(ui, "New shape");
    let kinds = [
        (Kind::Puddle, "Puddle", "Lava inside the outline"),
        (Kind::Arena, "Arena", "Lava outside the outline, to the map's edge"),
        (Kind::Clearing, "Clearing", "No lava inside the outline  ( Ctrl+drag )"),
    ];
    widgets::choice(ui, &mut lava.kind, &kinds);
    if lava.kind != Kind::Clearing {
        widgets::choice(ui, &mut lava.is_pool, &LIES);
        if lava.is_pool {
            Number::length("Depth", 0.1..=200.0, "How far the level lies above the ground where you press")
                .slider(ui, &mut lava.depth);
        }
    }
    if lava.kind == Kind::Arena {
        let tip = "How far from its centre the arena burns; otherwise, to the map's edge";
        ui.horizontal(|ui| {
            widgets::optional(ui, "Limit reach", tip, &mut lava.reach, 200.0);
            if let Some(reach) = &mut lava.reach {
                widgets::from_right(ui, |ui| Number::length("Reach", 1.0..=50_000.0, tip).field(ui, reach));
            }
        });
    }
    roughness(ui, lava);
    let (mut points, range) = (lava.points as f32, *POINTS.start() as f32..=*POINTS.end() as f32);
    Number::whole("Control points", "", range, "More points give a more intricate outline")
        .slider(ui, &mut points);
    lava.points = points.round() as usize;
}

fn selected_shape(ui: &mut Ui, id: ShapeId, shape: &Shape, editor: &mut Editor, commands: &mut Vec<Command>) {
    widgets::section(ui, &format!("Selected {:?}", shape.kind));
    let mut radius = shape.mean_radius() as f32;
    if Number::length("Radius", 0.5..=5000.0, "The mean distance of its control points")
        .slider(ui, &mut radius)
    {
        editor.map.preview(Some(Edit::ResizeLava { id, radius: radius.into() }));
    }
    if shape.kind != Kind::Clearing || shape.level.is_some() {
        ui.horizontal(|ui| {
            let ground = editor.map.committed().ground().height(shape.centre).unwrap_or(0.0) as f32;
            let mut level = shape.level.map(|level| level as f32);
            let switched =
                widgets::optional(ui, "Lies level", LIES[1].2, &mut level, ground + editor.lava.depth);
            let field = |level| {
                widgets::from_right(ui, |ui| {
                    Number::height("Level", "The height of the pool's surface").field(ui, level)
                })
            };
            if level.as_mut().is_some_and(field) || switched {
                editor.map.preview(Some(Edit::LevelLava { id, level: level.map(f64::from) }));
            }
        });
    }
    if editor.tool == Tool::Select {
        roughness(ui, &mut editor.lava);
    }
    ui.columns(2, |columns| {
        let actions = [
            (Command::Reroll, "Reroll", "Draw a new outline"),
            (Command::Delete, "Delete", "Remove the shape"),
        ];
        for (ui, (command, name, tip)) in columns.iter_mut().zip(actions) {
            let button = ui.add_sized([ui.available_width(), 24.0], Button::new(name));
            if button.on_hover_text(keys::tip(ui.ctx(), tip, &[command])).clicked() {
                commands.push(command);
            }
        }
    });
}

fn list(ui: &mut Ui, editor: &mut Editor) {
    widgets::section(ui, "Shapes, topmost first");
    let shapes = editor.map.contents().lava.clone();
    if shapes.iter().len() == 0 {
        ui.weak("None yet. Drag one out with the Lava tool.");
    }
    ui.spacing_mut().item_spacing.y = 1.0;
    let rows = egui::ScrollArea::vertical().max_height(LIST_HEIGHT);
    rows.show_rows(ui, theme::ROW, shapes.iter().len(), |ui, rows| {
        for placed in shapes.iter().rev().skip(rows.start).take(rows.len()) {
            let Shape { kind, centre, level, .. } = placed.shape;
            let name = format!("{kind:?}{}", if level.is_some() { ", level" } else { "" });
            let size = egui::RichText::new(format!("{:.1} m", placed.shape.mean_radius())).weak();
            let row = Button::selectable(editor.selected == Some(placed.id), name)
                .right_text(size)
                .min_size(egui::vec2(ui.available_width(), 0.0));
            if ui
                .add(row)
                .on_hover_text(format!("At {:.0}, {:.0} m, with the id {}", centre.x, centre.y, placed.id))
                .clicked()
            {
                editor.selected = Some(placed.id);
            }
        }
    });
}
