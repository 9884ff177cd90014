//! The form for the map's budgets.

use egui::Ui;

use crate::edit::Edit;
use crate::editor::OpenMap;
use crate::ui::widgets::number::NumberField;
use crate::ui::{theme, widgets};
use crate::world::{Budgets, ValueRange};

/// Returns the edited budgets while the dialog stays open.
pub(crate) fn dialog(ctx: &egui::Context, mut form: Budgets, map: &mut OpenMap) -> Option<Budgets> {
    let ([apply, cancel], escaped) = widgets::dialog(ctx, "Budgets", theme::DIALOG_WIDTH, |ui| {
        fields(ui, &mut form);
        ui.add_space(4.0);
        widgets::from_right(ui, |ui| [widgets::default_button(ui, "Apply"), ui.button("Cancel").clicked()])
    });
    if apply {
        map.apply(Edit::Budgets(form));
    }
    (!apply && !cancel && !escaped).then_some(form)
}

fn fields(ui: &mut Ui, budgets: &mut Budgets) {
    ui.weak("Budgets are saved with the map. Exceeding one is an error in Problems and `caldera check`.");
    let counts = [
        ("Props per tile", "", &mut budgets.props_per_tile, 3000.0),
        ("Materials per tile", "", &mut budgets.materials_per_tile, 8.0),
        ("File size per tile", " KB", &mut budgets.kilobytes_per_tile, 150.0),
        ("Lava shapes", "", &mut budgets.lava_shapes, 200.0),
    ];
    for (name, unit, budget, default) in counts {
        let mut value = budget.map(|count| count as f32);
        let field_name = format!("{name} at most");
        if NumberField::integer(&field_name, unit, 0.0..=1e6, "The maximum allowed")
            .optional(ui, name, &mut value, default)
        {
            *budget = value.map(|count| count.round() as u32);
        }
    }
    ui.horizontal(|ui| {
        widgets::optional(
            ui,
            "Heights",
            "The lowest and highest ground that is allowed",
            &mut budgets.heights,
            ValueRange((-100.0, 600.0)),
        );
        let Some(ValueRange((low, high))) = &mut budgets.heights else { return };
        widgets::from_right(ui, |ui| {
            if NumberField::height("Highest", "The highest ground that is allowed")
                .decimals(0)
                .field(ui, high)
            {
                *low = low.min(*high);
            }
            ui.weak("to");
            if NumberField::height("Lowest", "The lowest ground that is allowed").decimals(0).field(ui, low) {
                *high = high.max(*low);
            }
        });
    });
}
