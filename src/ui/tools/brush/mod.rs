//! A brush's settings.

pub(super) mod material;
pub(super) mod presets;
pub(super) mod swatches;
pub(super) mod tips;

use egui::Ui;
use lucide_icons::Icon;

use super::landform;
use super::sections::mask;
use crate::edit::{BRUSH_RADIUS_RANGE, TALUS_DEGREES, TERRACE_HEIGHT_RANGE};
use crate::editor::{ApplyMode, BrushOptions, Command, Editor, PaintMode, ToolId};
use crate::ui::commands::Buttons;
use crate::ui::keys;
use crate::ui::widgets::number::NumberField;
use crate::ui::widgets::{self, material_menu};
use crate::world::{FEATURE_SIZE, Materials, Sheet};

pub(super) const SPREADS: [(ApplyMode, &str, &str); 3] = [
    (ApplyMode::Pointer, "Brush", "Where you drag"),
    (ApplyMode::Outline, "Outline", "On all that you click an outline round, with a preview"),
    (ApplyMode::WholeMap, "Whole map", "Everywhere at once"),
];
const PAINTINGS: [(PaintMode, &str, &str); 3] = [
    (PaintMode::Lay, "Lay", "Paint the material on"),
    (PaintMode::Erase, "Erase", "Take the material off, and leave the others  ( Ctrl )"),
    (PaintMode::Replace, "Replace", "Put the material in the place of another"),
];
/// A larger map would take too long to preview.
const MOST_PREVIEWED_TILES: usize = 100;

pub(crate) fn show(ui: &mut Ui, editor: &mut Editor, commands: &mut Vec<Command>) {
    let (tool, materials) = (editor.tool, editor.map.contents().materials.clone());
    ui.add_space(2.0);
    if editor.spread().is_some() {
        widgets::choice(ui, &mut editor.brush.of_mut(tool).spread, &SPREADS);
    }
    if tool != ToolId::Hole {
        let [top, bottom] = [
            "The top of the land",
            "The bottom of islands and overhangs. Land ends where it meets the ground",
        ]
        .map(|tip| keys::tip(ui.ctx(), tip, &[Command::Underside]));
        let sheets = [(Sheet::Ground, "Ground", &*top), (Sheet::Underside, "Underside", &*bottom)];
        widgets::choice(ui, &mut editor.brush.sheet, &sheets);
    }
    let is_over_area = editor.spread().is_some_and(|spread| spread != ApplyMode::Pointer);
    footprint(ui, editor, is_over_area);
    particulars(ui, tool, editor.brush.of_mut(tool), is_over_area, &materials);
    match tool {
        ToolId::Flatten => flatten_height(ui, editor, commands),
        ToolId::Paint => widgets::labelled(ui, "Pick from the ground", |ui| {
            pick_button(ui, "Pick a material from the ground", editor, commands)
        }),
        ToolId::Stamp => landform::seed(ui, editor, commands),
        ToolId::Noise | ToolId::Gullies | ToolId::Erode if is_over_area => {
            landform::seed(ui, editor, commands)
        }
        _ => {}
    }
    if tool.can_make_land() && editor.map.committed().has_underside() {
        let tip = "Over a gap, raising the ground or lowering the underside makes land at once";
        ui.checkbox(&mut editor.brush.makes_land, "Build into gaps").on_hover_text(tip);
    }
    match editor.spread() {
        Some(ApplyMode::Outline) => landform::outline(ui, editor, commands),
        Some(ApplyMode::WholeMap) => whole_map(ui, editor, commands),
        _ => {}
    }
}

pub(crate) fn radius(ui: &mut Ui, metres: &mut f32) {
    let tip = keys::tip(ui.ctx(), "How far the brush reaches", &[Command::Smaller, Command::Larger]);
    NumberField::length("Radius", BRUSH_RADIUS_RANGE, &tip).slider(ui, metres);
}

fn footprint(ui: &mut Ui, editor: &mut Editor, is_over_area: bool) {
    let (tool, is_outline, ctx) = (editor.tool, editor.draws_outline(), ui.ctx().clone());
    let brush = &mut editor.brush;
    if !is_over_area {
        radius(ui, &mut brush.radius);
    } else if is_outline && tool != ToolId::Hole {
        NumberField::length(
            "Feather",
            BRUSH_RADIUS_RANGE,
            "How far inside the outline it reaches its full strength",
        )
        .slider(ui, &mut brush.feather);
    }
    let is_by_height = is_over_area && matches!(tool, ToolId::Raise | ToolId::Lower);
    if !is_by_height && !matches!(tool, ToolId::Stamp | ToolId::Hole | ToolId::Ramp) {
        let tip = keys::tip(&ctx, "How fast it works", &[Command::Weaker, Command::Stronger]);
        NumberField::percent("Strength", 0.01..=1.0, &tip).slider(ui, &mut brush.of_mut(tool).strength);
    }
    if !is_over_area && !matches!(tool, ToolId::Stamp | ToolId::Hole) {
        NumberField::percent("Hardness", 0.0..=1.0, "The share of the radius that has the full strength")
            .slider(ui, &mut brush.hardness);
    }
}

fn particulars(
    ui: &mut Ui,
    tool: ToolId,
    manner: &mut BrushOptions,
    is_over_area: bool,
    materials: &Materials,
) {
    let has_features = matches!(tool, ToolId::Noise | ToolId::Gullies | ToolId::Erode | ToolId::Sharpen);
    if has_features || (tool == ToolId::Smooth && is_over_area) {
        NumberField::length("Feature size", FEATURE_SIZE, "The distance between the largest features")
            .slider(ui, &mut manner.feature_size);
    }
    let of_a_stamp = keys::tip(ui.ctx(), "Of its highest place", &[Command::Weaker, Command::Stronger]);
    let height = |tip| NumberField::length("Height", 0.1..=2000.0, tip);
    match tool {
        ToolId::Raise | ToolId::Lower if is_over_area => {
            height("How far the ground moves").slider(ui, &mut manner.metres);
        }
        ToolId::Stamp => drop(height(&of_a_stamp).slider(ui, &mut manner.metres)),
        ToolId::Terrace => drop(
            NumberField::length("Step height", TERRACE_HEIGHT_RANGE, "From one terrace to the next")
                .slider(ui, &mut manner.metres),
        ),
        ToolId::Erode => erosion(ui, manner, materials),
        ToolId::Hole => {
            let ways = [
                (false, "Cut", "Open the land; light falls through"),
                (true, "Fill", "Close holes again  ( Ctrl )"),
            ];
            widgets::choice(ui, &mut manner.fills_holes, &ways);
        }
        ToolId::Paint => {
            widgets::choice(ui, &mut manner.painting, &PAINTINGS);
            if manner.painting == PaintMode::Replace {
                material_menu::row(ui, "In place of", &mut manner.replaced, materials);
            }
        }
        _ => {}
    }
}

fn erosion(ui: &mut Ui, manner: &mut BrushOptions, materials: &Materials) {
    let kinds = [
        (false, "Hydraulic", "Running water cuts branching gullies, and leaves fans below them"),
        (true, "Thermal", "Cliffs crumble into slopes of scree"),
    ];
    let mut is_thermal = manner.talus.is_some();
    if widgets::choice(ui, &mut is_thermal, &kinds) {
        manner.talus = is_thermal.then_some(34.0);
    }
    if let Some(degrees) = &mut manner.talus {
        NumberField::whole("Scree slope", "°", TALUS_DEGREES, "Anything steeper crumbles")
            .slider(ui, degrees);
    }
    material_menu::optional(
        ui,
        ["Paint sediment", "Paint where erosion leaves ground"],
        &mut manner.sediment,
        materials,
    );
}

fn flatten_height(ui: &mut Ui, editor: &mut Editor, commands: &mut Vec<Command>) {
    ui.horizontal(|ui| {
        let tip = "Otherwise, the height where the stroke begins";
        widgets::optional(ui, "Fixed height", tip, &mut editor.brush.flatten_to, 0.0);
        widgets::from_right(ui, |ui| {
            pick_button(ui, "Pick a height from the ground", editor, commands);
            let height = editor.brush.flatten_to.as_mut();
            height.map(|height| NumberField::height("Height", "The height to flatten to").field(ui, height));
        });
    });
}

fn pick_button(ui: &mut Ui, name: &str, editor: &Editor, commands: &mut Vec<Command>) {
    let tip = keys::tip(ui.ctx(), name, &[Command::Pick]);
    if widgets::icon_button(ui, Icon::Pipette, name, editor.is_on(Command::Pick)).on_hover_text(tip).clicked()
    {
        commands.push(Command::Pick);
    }
}

fn whole_map(ui: &mut Ui, editor: &mut Editor, commands: &mut Vec<Command>) {
    if editor.map.contents().grid().stored_tiles().count() <= MOST_PREVIEWED_TILES {
        ui.checkbox(&mut editor.draft.previews_whole_map, "Preview")
            .on_hover_text("Show the result before it is applied");
    } else {
        editor.draft.previews_whole_map = false;
    }
    Buttons { editor, commands }
        .row(ui, &[(Command::Confirm, "Apply to the Whole Map", "One step, which can be undone")]);
}

pub(crate) fn mask(ui: &mut Ui, editor: &mut Editor) {
    widgets::section(ui, "Limit to");
    let (materials, manner) = (editor.map.contents().materials.clone(), editor.brush.of_mut(editor.tool));
    mask::show(
        ui,
        &mut manner.limits,
        if editor.tool == ToolId::Scatter { mask::GENTLE } else { mask::STEEP },
    );
    material_menu::optional(ui, ["Only on", "Act only on one material"], &mut manner.on, &materials);
    material_menu::optional(ui, ["Never on", "Leave one material alone"], &mut manner.not_on, &materials);
    if !manner.limits.is_unrestricted() || manner.on.or(manner.not_on).is_some() {
        mask::softness(ui, &mut manner.limits);
        ui.checkbox(&mut editor.brush.shows_mask, "Show on the ground")
            .on_hover_text("Blue marks where the brush can act");
    }
}
