//! The settings panel of the brush tools.

mod material;
mod presets;
mod swatches;
mod tint;
mod tips;

pub(super) use tips::TipPanel;

use std::path::PathBuf;

use egui::Ui;
use lucide_icons::Icon;

use super::sections::paint_rules::RulesPanel;
use super::sections::{brush_shape, mask, outline, symmetry};
use crate::edit::{BRUSH_RADIUS_RANGE, TALUS_DEGREES, TERRACE_HEIGHT_RANGE};
use crate::editor::tools::brush::{ApplyMode, BrushGesture, BrushOptions, BrushTool, PaintMode, kind};
use crate::editor::{Command, OpenMap, ToolContext, ToolId};
use crate::ui::commands::Commands;
use crate::ui::widgets::colour_picker::ColourPicker;
use crate::ui::widgets::number::NumberField;
use crate::ui::widgets::rename_field::RenameField;
use crate::ui::widgets::{self, material_menu};
use crate::ui::{keys, theme};
use crate::world::{FEATURE_SIZE, Materials, Sheet};
use material::MaterialPanel;
use presets::PresetPanel;
use swatches::Swatches;

const PAINT_MODES: [(PaintMode, &str, &str); 3] = [
    (PaintMode::Lay, "Add", "Paint the material on"),
    (PaintMode::Erase, "Erase", "Erase this material, and leave the others  ( Ctrl )"),
    (PaintMode::Replace, "Replace", "Paint this material over one other material only"),
];
/// A larger map would take too long to preview.
const MAX_PREVIEWED_TILES: usize = 100;

pub(crate) struct BrushPanel {
    pub swatches: Swatches,
    material: MaterialPanel,
    pub tips: TipPanel,
    picker: ColourPicker,
    presets: PresetPanel,
}

impl BrushPanel {
    pub fn new(presets_file: Option<PathBuf>, map: &mut OpenMap) -> Self {
        Self {
            swatches: Swatches::default(),
            material: MaterialPanel::default(),
            tips: TipPanel::default(),
            picker: ColourPicker::default(),
            presets: PresetPanel::new(presets_file, map),
        }
    }

    /// The controls that are used most come first.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        tool: &mut BrushTool,
        cx: &mut ToolContext,
        rules: &mut RulesPanel,
        rename: &mut RenameField,
        commands: &mut Commands,
    ) {
        let id = cx.tool;
        let materials = cx.map.contents().materials.clone();
        if tool.apply_mode(id).is_some() {
            widgets::segmented_control(ui, &mut tool.options_mut(id).apply_mode, &brush_shape::APPLY_MODES);
        }
        sheet(ui, tool, cx);
        footprint(ui, tool, id);
        let is_over_area = tool.is_over_area(id);
        tool_options(ui, id, tool.options_mut(id), is_over_area, &materials);
        match id {
            ToolId::Flatten => flatten_height(ui, &mut tool.flatten_to, commands),
            ToolId::Stamp => outline::seed(ui, cx, commands),
            ToolId::Noise | ToolId::Gullies | ToolId::Erode if is_over_area => {
                outline::seed(ui, cx, commands)
            }
            _ => {}
        }
        match tool.apply_mode(id) {
            Some(ApplyMode::Outline) => outline::prompt(ui, cx, commands),
            Some(ApplyMode::WholeMap) => whole_map(ui, tool, cx, commands),
            Some(ApplyMode::Pointer) | None => {}
        }
        if id == ToolId::Paint {
            self.swatches.show(ui, &materials, &mut tool.material, commands);
        }
        if id == ToolId::Paint
            && let Some(material) = materials.get(tool.material)
        {
            self.material.foldout(ui, material, &mut cx.map, rename);
        }
        if id == ToolId::Tint {
            tint::show(ui, tool.options_mut(id), &mut self.picker, &mut cx.map);
        }
        if id == ToolId::EraseLayer && crate::editor::layers::chosen(&cx.map).is_none() {
            ui.colored_label(theme::CAUTION, "Choose a layer above the base, under Layers.");
        }
        if id == ToolId::Auto {
            ui.checkbox(&mut tool.options_mut(id).keeps_hand_paint, "Leave hand paint").on_hover_text(
                "Leave what was painted with the Paint brush. Roads and rivers are always left",
            );
            rules.show(ui, &mut cx.map);
        }
        let has_tip = kind(id).gesture != BrushGesture::Line && !is_over_area;
        if has_tip {
            symmetry::show(ui, cx, commands);
            self.tips.show(ui, tool, id, commands);
        }
        let mut shows_mask = tool.shows_mask;
        mask::section(ui, tool.options_mut(id), &mut shows_mask, mask::STEEP, &materials);
        tool.shows_mask = shows_mask;
        self.presets.show(ui, tool, cx);
    }
}

fn sheet(ui: &mut Ui, tool: &mut BrushTool, cx: &ToolContext) {
    if kind(cx.tool).has_sheet {
        let [top, bottom] = [
            "The top surface of the terrain",
            "The bottom of islands and overhangs. Land ends where it meets the ground",
        ]
        .map(|tip| keys::tip(ui.ctx(), tip, &[Command::Underside]));
        widgets::segmented_control(
            ui,
            &mut tool.sheet,
            &[(Sheet::Ground, "Ground", &top), (Sheet::Underside, "Underside", &bottom)],
        );
    }
    if kind(cx.tool).can_make_land && cx.map.committed().has_underside() {
        let tip = "Over a gap, raising the ground or lowering the underside makes land at once";
        ui.checkbox(&mut tool.makes_land, "Build into gaps").on_hover_text(tip);
    }
}

fn footprint(ui: &mut Ui, tool: &mut BrushTool, id: ToolId) {
    let is_over_area = tool.is_over_area(id);
    if !is_over_area {
        brush_shape::radius(ui, tool.radius_mut(id));
    } else if tool.apply_mode(id) == Some(ApplyMode::Outline) && kind(id).has_hardness {
        NumberField::length(
            "Feather",
            BRUSH_RADIUS_RANGE,
            "How far inside the outline it reaches its full strength",
        )
        .slider(ui, &mut tool.feather);
    }
    let is_by_height = is_over_area && matches!(id, ToolId::Raise | ToolId::Lower);
    if kind(id).has_strength && !is_by_height {
        let tip = keys::tip(ui.ctx(), "How fast it works", &[Command::Weaker, Command::Stronger]);
        NumberField::percent("Strength", 0.01..=1.0, &tip).slider(ui, &mut tool.options_mut(id).strength);
    }
    if kind(id).has_hardness && !is_over_area {
        NumberField::percent("Hardness", 0.0..=1.0, "The fraction of the radius that has full strength")
            .slider(ui, &mut tool.hardness);
    }
}

fn tool_options(
    ui: &mut Ui,
    tool: ToolId,
    options: &mut BrushOptions,
    is_over_area: bool,
    materials: &Materials,
) {
    let has_features = kind(tool).has_feature_size;
    if has_features || (tool == ToolId::Smooth && is_over_area) {
        NumberField::length("Feature size", FEATURE_SIZE, "The distance between the largest features")
            .slider(ui, &mut options.feature_size);
    }
    let stamp_tip =
        keys::tip(ui.ctx(), "The height of the stamp's peak", &[Command::Weaker, Command::Stronger]);
    let height = |tip| NumberField::length("Height", 0.1..=2000.0, tip);
    match tool {
        ToolId::Raise | ToolId::Lower if is_over_area => {
            height("How far the ground moves").slider(ui, &mut options.metres);
        }
        ToolId::Stamp => {
            height(&stamp_tip).slider(ui, &mut options.metres);
        }
        ToolId::Terrace => {
            NumberField::length("Step height", TERRACE_HEIGHT_RANGE, "From one terrace to the next")
                .slider(ui, &mut options.metres);
        }
        ToolId::Erode => erosion(ui, options, materials),
        ToolId::Hole => {
            let modes = [
                (false, "Cut", "Cut holes in the terrain, which let light through"),
                (true, "Fill", "Close holes again  ( Ctrl )"),
            ];
            widgets::segmented_control(ui, &mut options.fills_holes, &modes);
        }
        ToolId::Paint => {
            widgets::segmented_control(ui, &mut options.painting, &PAINT_MODES);
            if options.painting == PaintMode::Replace {
                material_menu::row(ui, "Replaces", &mut options.replaced, materials);
            }
        }
        _ => {}
    }
}

fn erosion(ui: &mut Ui, options: &mut BrushOptions, materials: &Materials) {
    let kinds = [
        (false, "Hydraulic", "Running water cuts branching gullies, and leaves fans below them"),
        (true, "Thermal", "Cliffs crumble into slopes of scree"),
    ];
    let mut is_thermal = options.talus.is_some();
    if widgets::segmented_control(ui, &mut is_thermal, &kinds) {
        options.talus = is_thermal.then_some(34.0);
    }
    if let Some(degrees) = &mut options.talus {
        NumberField::integer("Talus angle", "°", TALUS_DEGREES, "Anything steeper crumbles")
            .slider(ui, degrees);
    }
    material_menu::optional(
        ui,
        ["Paint sediment", "Paint where erosion deposits sediment"],
        &mut options.sediment,
        materials,
    );
}

fn flatten_height(ui: &mut Ui, height: &mut Option<f32>, commands: &mut Commands) {
    ui.horizontal(|ui| {
        widgets::optional(ui, "Fixed height", "Otherwise, the height where the stroke begins", height, 0.0);
        widgets::from_right(ui, |ui| {
            eyedropper(ui, "Pick a height from the ground", commands);
            if let Some(height) = height {
                NumberField::height("Height", "The height to flatten to").field(ui, height);
            }
        });
    });
}

fn eyedropper(ui: &mut Ui, name: &str, commands: &mut Commands) {
    let tip = keys::tip(ui.ctx(), name, &[Command::Pick]);
    if widgets::icon_button(ui, Icon::Pipette, name, commands.state(Command::Pick).is_checked)
        .on_hover_text(tip)
        .clicked()
    {
        commands.push(Command::Pick);
    }
}

fn whole_map(ui: &mut Ui, tool: &mut BrushTool, cx: &ToolContext, commands: &mut Commands) {
    if cx.map.contents().grid().stored_tiles().count() <= MAX_PREVIEWED_TILES {
        ui.checkbox(&mut tool.previews_whole_map, "Preview")
            .on_hover_text("Show the result before it is applied");
    } else {
        tool.previews_whole_map = false;
    }
    commands.row(ui, &[(Command::Confirm, "Apply to the Whole Map", "Applies as one undo step")]);
}
