//! The Tint brush's colour.

use egui::{Button, Color32, Stroke, Ui, vec2};

use crate::edit::Edit;
use crate::editor::OpenMap;
use crate::editor::tools::brush::{BrushOptions, PaintMode};
use crate::lava::Colour;
use crate::ui::theme::ROW;
use crate::ui::widgets;
use crate::ui::widgets::colour_picker::{ColourPicker, to_color32};
use crate::ui::widgets::number::NumberField;

const MODES: [(PaintMode, &str, &str); 2] = [
    (PaintMode::Lay, "Add", "Lay the colour on"),
    (PaintMode::Erase, "Erase", "Erase the chosen layer's tint  ( Ctrl )"),
];
const SWATCHES: [(&str, Colour); 7] = [
    ("Autumn", Colour([0xb0, 0x7c, 0x38])),
    ("Rust", Colour([0xb0, 0x44, 0x24])),
    ("Straw", Colour([0xcc, 0xb0, 0x58])),
    ("Spring", Colour([0x8c, 0xc0, 0x40])),
    ("Deep green", Colour([0x2c, 0x6c, 0x48])),
    ("Heather", Colour([0x94, 0x68, 0xa4])),
    ("Frost", Colour([0xb8, 0xcc, 0xdc])),
];

pub(super) fn show(ui: &mut Ui, options: &mut BrushOptions, picker: &mut ColourPicker, map: &mut OpenMap) {
    widgets::segmented_control(ui, &mut options.painting, &MODES);
    widgets::side_by_side(ui, &SWATCHES, |ui, &(name, colour), width| {
        let border = if colour == options.tint { Stroke::new(2.0, Color32::WHITE) } else { Stroke::NONE };
        let swatch = ui.add_sized([width, ROW], Button::new("").fill(to_color32(colour)).stroke(border));
        if swatch.accessible_name(name).on_hover_text(name).clicked() {
            options.tint = colour;
        }
    });
    picker.show(ui, &mut options.tint, vec2(ui.available_width(), 96.0));
    widgets::labelled(ui, "Colour", |ui| picker.hex_field(ui, "Tint colour", &mut options.tint));
    let mut strength = map.contents().environment.foliage_tint;
    let tip = "How much trees and bushes take the tint of the ground under them, on the whole map";
    if NumberField::percent("Foliage takes it", 0.0..=1.0, tip).slider(ui, &mut strength) {
        map.preview(Some(Edit::FoliageTint(strength)));
    }
}
