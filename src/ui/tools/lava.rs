//! The settings of new lava shapes.

use egui::Ui;

use super::sections::{snap, symmetry};
use crate::editor::tools::lava::LavaTool;
use crate::editor::{ToolContext, ToolId};
use crate::lava::{CONTROL_POINT_COUNT, Kind};
use crate::ui::commands::Commands;
use crate::ui::widgets;
use crate::ui::widgets::number::NumberField;

pub(super) const SURFACE_MODES: [(bool, &str, &str); 2] = [
    (false, "On the ground", "The lava follows the ground, uphill too"),
    (true, "Level pool", "A flat surface that covers only the ground under its level"),
];
pub(super) const KINDS: [(Kind, &str, &str); 3] = [
    (Kind::Puddle, "Puddle", "Lava inside the outline"),
    (Kind::Arena, "Arena", "Lava outside the outline"),
    (Kind::Clearing, "Clearing", "No lava inside the outline"),
];
const LINES: [(bool, &str, &str); 2] = [
    (false, "Outline", "Draw around the shape; the ends are joined"),
    (true, "Stroke", "Draw along the middle of a stream"),
];

pub(crate) fn show(ui: &mut Ui, lava: &mut LavaTool, cx: &mut ToolContext, commands: &mut Commands) {
    widgets::section(ui, "New shape");
    if cx.tool == ToolId::Freehand {
        widgets::segmented_control(ui, &mut lava.draws_strokes, &LINES);
        if lava.draws_strokes {
            NumberField::length("Width", 1.0..=200.0, "The width of the stream")
                .slider(ui, &mut lava.stroke_width);
        }
    }
    widgets::segmented_control(ui, &mut lava.kind, &KINDS);
    if lava.kind != Kind::Clearing {
        super::look::current(ui, &mut cx.map);
        widgets::segmented_control(ui, &mut lava.is_pool, &SURFACE_MODES);
        if lava.is_pool {
            NumberField::length(
                "Depth",
                0.1..=200.0,
                "How far the level lies above the ground where you press",
            )
            .slider(ui, &mut lava.depth);
        }
    }
    if lava.kind == Kind::Arena {
        reach(ui, &mut lava.reach, 200.0);
    }
    if cx.tool == ToolId::Lava {
        roughness(ui, &mut lava.roughness);
        point_count(ui, &mut lava.points);
    }
    snap::show(ui, &mut cx.snap);
    symmetry::show(ui, cx, commands);
}

// The Select tool's panel uses these controls too. Each returns whether its value changed.

pub(crate) fn roughness(ui: &mut Ui, roughness: &mut f32) -> bool {
    NumberField::percent("Roughness", 0.0..=0.9, "How far the outline strays from a circle")
        .slider(ui, roughness)
}

pub(super) fn point_count(ui: &mut Ui, count: &mut usize) -> bool {
    let mut points = *count as f32;
    let range = *CONTROL_POINT_COUNT.start() as f32..=*CONTROL_POINT_COUNT.end() as f32;
    let changed =
        NumberField::integer("Control points", "", range, "More points give a more intricate outline")
            .slider(ui, &mut points);
    *count = points.round() as usize;
    changed
}

pub(crate) fn reach(ui: &mut Ui, reach: &mut Option<f32>, initial: f32) -> bool {
    NumberField::length(
        "Extent",
        1.0..=50_000.0,
        "How far the lava extends from the arena's centre. By default, to the map's edge",
    )
    .optional(ui, "Limit extent", reach, initial)
}
