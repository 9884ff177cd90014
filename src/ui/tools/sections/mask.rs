//! The limits that brushes and auto-paint's rules share.

use egui::Ui;

use crate::editor::tools::brush::BrushOptions;
use crate::ui::widgets::number::NumberField;
use crate::ui::widgets::{self, material_menu};
use crate::world::{FEATURE_SIZE, MAX_HEIGHT, Materials, Patchy, SOFTNESS, TerrainFilter, ValueRange};

/// What a limit on slope is first set to: cliffs for paint, and gentle ground for props.
pub(crate) const STEEP: ValueRange = ValueRange((35.0, 90.0));
pub(crate) const GENTLE: ValueRange = ValueRange((0.0, 30.0));

pub(crate) fn show(ui: &mut Ui, limits: &mut TerrainFilter, first_slopes: ValueRange) {
    let slope = |name| NumberField::whole(name, "°", 0.0..=90.0, "The limit fades over a few degrees");
    band(ui, "Slopes", &mut limits.slope, first_slopes, [slope("Least slope"), slope("Greatest slope")]);
    let height = |name| NumberField::height(name, "The limit fades over a few metres of ground").decimals(0);
    band(
        ui,
        "Heights",
        &mut limits.height,
        ValueRange((0.0, 100.0)),
        [height("Least height"), height("Greatest height")],
    );
    let bend = |name| {
        NumberField::percent(name, -1.0..=1.0, "Curvature: −100 % on a sharp ridge, 100 % in a narrow gully")
    };
    band(
        ui,
        "Curvatures",
        &mut limits.curvature,
        ValueRange((0.15, 1.0)),
        [bend("Least curvature"), bend("Greatest curvature")],
    );
    ui.horizontal(|ui| {
        widgets::optional(
            ui,
            "Blotches",
            "Act only in random blotches",
            &mut limits.patchy,
            Patchy((20.0, 0.5)),
        );
        if let Some(Patchy((size, cover))) = &mut limits.patchy {
            widgets::from_right(ui, |ui| {
                ui.spacing_mut().item_spacing.x = 3.0;
                NumberField::percent("Blotch cover", 0.0..=1.0, "The share of the ground that they cover")
                    .field(ui, cover);
                NumberField::length("Blotch size", FEATURE_SIZE, "Their size").field(ui, size);
            });
        }
    });
}

pub(crate) fn softness(ui: &mut Ui, limits: &mut TerrainFilter) {
    NumberField::factor("Softness", SOFTNESS, "How gradually each limit fades")
        .slider(ui, &mut limits.softness);
}

/// In a few words.
pub(crate) fn summary(limits: TerrainFilter) -> String {
    let range = |ValueRange((low, high)): ValueRange, most: f32, unit: &str| match high >= most {
        true => format!("over {low:.0}{unit}"),
        false => format!("{low:.0} to {high:.0}{unit}"),
    };
    let parts = [
        limits.slope.map(|band| range(band, 90.0, "°")),
        limits.height.map(|band| range(band, MAX_HEIGHT, " m")),
        limits
            .curvature
            .map(|ValueRange((low, high))| if low + high < 0.0 { "ridges" } else { "hollows" }.into()),
        limits.patchy.map(|_| "blotches".into()),
    ];
    if limits.is_unrestricted() {
        "everywhere".into()
    } else {
        Vec::from_iter(parts.into_iter().flatten()).join(", ")
    }
}

fn band(
    ui: &mut Ui,
    name: &str,
    band: &mut Option<ValueRange>,
    initial: ValueRange,
    [least, greatest]: [NumberField; 2],
) {
    ui.horizontal(|ui| {
        widgets::optional(ui, name, &format!("Act only between two {}", name.to_lowercase()), band, initial);
        if let Some(ValueRange((low, high))) = band {
            widgets::from_right(ui, |ui| {
                ui.spacing_mut().item_spacing.x = 3.0;
                if greatest.field(ui, high) {
                    *low = low.min(*high);
                }
                if least.field(ui, low) {
                    *high = high.max(*low);
                }
            });
        }
    });
}

/// A brush's whole mask. A limit on slope starts as `first_slopes`.
pub(crate) fn section(
    ui: &mut Ui,
    options: &mut BrushOptions,
    is_shown: &mut bool,
    first_slopes: ValueRange,
    materials: &Materials,
) {
    widgets::section(ui, "Limit to");
    show(ui, &mut options.limits, first_slopes);
    material_menu::optional(ui, ["Only on", "Act only on one material"], &mut options.on, materials);
    material_menu::optional(ui, ["Never on", "Leave one material alone"], &mut options.not_on, materials);
    if !options.limits.is_unrestricted() || options.on.or(options.not_on).is_some() {
        softness(ui, &mut options.limits);
        ui.checkbox(is_shown, "Show on the ground").on_hover_text("Blue marks where the brush can act");
    }
}
