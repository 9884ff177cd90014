//! The terrain filter controls (slope, height, curvature and noise) that brushes and auto-paint rules share.

use egui::Ui;

use crate::editor::tools::brush::BrushOptions;
use crate::ui::widgets::number::NumberField;
use crate::ui::widgets::{self, material_menu};
use crate::world::{
    FEATURE_SIZE, MAX_HEIGHT, MaterialKey, Materials, Patchy, SOFTNESS, TerrainFilter, ValueRange,
};

/// The initial slope ranges: cliffs for paint, and gentle ground for props.
pub(crate) const STEEP: ValueRange = ValueRange((35.0, 90.0));
pub(crate) const GENTLE: ValueRange = ValueRange((0.0, 30.0));

pub(crate) fn show(ui: &mut Ui, filter: &mut TerrainFilter, initial_slopes: ValueRange) {
    let slope = |name| NumberField::integer(name, "°", 0.0..=90.0, "The limit fades over a few degrees");
    range_row(
        ui,
        "Slopes",
        &mut filter.slope,
        initial_slopes,
        [slope("Minimum slope"), slope("Maximum slope")],
    );
    let height = |name| NumberField::height(name, "The limit fades over a few metres of ground").decimals(0);
    range_row(
        ui,
        "Heights",
        &mut filter.height,
        ValueRange((0.0, 100.0)),
        [height("Minimum height"), height("Maximum height")],
    );
    let curvature = |name| {
        NumberField::percent(name, -1.0..=1.0, "Curvature: −100 % on a sharp ridge, 100 % in a narrow gully")
    };
    range_row(
        ui,
        "Curvatures",
        &mut filter.curvature,
        ValueRange((0.15, 1.0)),
        [curvature("Minimum curvature"), curvature("Maximum curvature")],
    );
    ui.horizontal(|ui| {
        widgets::optional(
            ui,
            "Noise mask",
            "Mask with a noise pattern",
            &mut filter.patchy,
            Patchy((20.0, 0.5)),
        );
        if let Some(Patchy((size, cover))) = &mut filter.patchy {
            widgets::from_right(ui, |ui| {
                ui.spacing_mut().item_spacing.x = 3.0;
                NumberField::percent(
                    "Noise coverage",
                    0.0..=1.0,
                    "The fraction of the ground that the noise covers",
                )
                .field(ui, cover);
                NumberField::length("Noise size", FEATURE_SIZE, "The size of the noise's features")
                    .field(ui, size);
            });
        }
    });
}

pub(crate) fn softness(ui: &mut Ui, filter: &mut TerrainFilter) {
    NumberField::factor("Softness", SOFTNESS, "How gradually each limit fades")
        .slider(ui, &mut filter.softness);
}

/// Describes a filter in a few words.
pub(crate) fn summary(filter: TerrainFilter) -> String {
    let range = |ValueRange((low, high)): ValueRange, max: f32, unit: &str| {
        if high >= max { format!("over {low:.0}{unit}") } else { format!("{low:.0} to {high:.0}{unit}") }
    };
    let parts = [
        filter.slope.map(|slopes| range(slopes, 90.0, "°")),
        filter.height.map(|heights| range(heights, MAX_HEIGHT, " m")),
        filter
            .curvature
            .map(|ValueRange((low, high))| if low + high < 0.0 { "ridges" } else { "hollows" }.into()),
        filter.patchy.map(|_| "noise".into()),
    ];
    if filter.is_unrestricted() {
        "everywhere".into()
    } else {
        Vec::from_iter(parts.into_iter().flatten()).join(", ")
    }
}

fn range_row(
    ui: &mut Ui,
    name: &str,
    range: &mut Option<ValueRange>,
    initial: ValueRange,
    [min_field, max_field]: [NumberField; 2],
) {
    ui.horizontal(|ui| {
        widgets::optional(ui, name, &format!("Act only between two {}", name.to_lowercase()), range, initial);
        if let Some(ValueRange((low, high))) = range {
            widgets::from_right(ui, |ui| {
                ui.spacing_mut().item_spacing.x = 3.0;
                if max_field.field(ui, high) {
                    *low = low.min(*high);
                }
                if min_field.field(ui, low) {
                    *high = high.max(*low);
                }
            });
        }
    });
}

/// Shows all of a brush's mask settings. A new slope range starts as `initial_slopes`.
pub(crate) fn section(
    ui: &mut Ui,
    options: &mut BrushOptions,
    is_shown: &mut bool,
    initial_slopes: ValueRange,
    materials: &Materials,
) {
    widgets::section(ui, "Mask");
    show(ui, &mut options.limits, initial_slopes);
    self::materials(ui, [&mut options.on, &mut options.not_on], materials);
    if !options.limits.is_unrestricted() || options.on.or(options.not_on).is_some() {
        softness(ui, &mut options.limits);
        ui.checkbox(is_shown, "Show the mask").on_hover_text("Blue marks where the brush can act");
    }
}

pub(crate) fn materials(ui: &mut Ui, [on, not_on]: [&mut Option<MaterialKey>; 2], materials: &Materials) {
    let was_off = on.is_none();
    material_menu::optional(ui, ["Only on", "Act only on one material"], on, materials);
    if was_off && on.is_some() {
        // Most ground is grass, so a wood does not vanish at the first click.
        *on = Some(MaterialKey::GRASS);
    }
    material_menu::optional(ui, ["Never on", "Leave one material alone"], not_on, materials);
}
