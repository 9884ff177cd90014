//! A colour picker: a saturation and brightness square, a hue slider, and a hex field.

use egui::accesskit::Role;
use egui::ecolor::HsvaGamma;
use egui::{Color32, Mesh, Sense, Stroke, TextEdit, Ui, WidgetInfo, vec2};

use crate::lava::Colour;
use crate::ui::theme::{self, ROW};
use crate::ui::widgets;

const CELLS: u32 = 12;

#[derive(Default)]
pub(crate) struct ColourPicker {
    /// Keeps the hue of a grey and the saturation of a black, which RGB would lose, while they are being edited.
    hsv: HsvaGamma,
    /// The hex code while it is being typed.
    typed: Option<String>,
}

pub(crate) fn to_color32(Colour([r, g, b]): Colour) -> Color32 {
    Color32::from_rgb(r, g, b)
}

/// Converts from HSV on gamma-encoded channels, as paint programs do.
fn from_hsv(HsvaGamma { h, s, v, .. }: HsvaGamma) -> Colour {
    Colour::from_unit(egui::ecolor::rgb_from_hsv((h, s, v)).into())
}

impl ColourPicker {
    pub fn show(&mut self, ui: &mut Ui, colour: &mut Colour, size: egui::Vec2) {
        if from_hsv(self.hsv) != *colour {
            let (h, s, v) = egui::ecolor::hsv_from_rgb(colour.to_unit().into());
            self.hsv = HsvaGamma { h, s, v, a: 1.0 };
        }
        let square_changed = self.square(ui, size - vec2(0.0, 20.0));
        let pure = |h| to_color32(from_hsv(HsvaGamma { h, s: 1.0, v: 1.0, a: 1.0 }));
        let hue =
            widgets::slider(ui, "Hue slider", size.x, &mut self.hsv.h, Some(&pure)).on_hover_text("Hue");
        if square_changed || hue.changed() {
            *colour = from_hsv(self.hsv);
        }
    }

    fn square(&mut self, ui: &mut Ui, size: egui::Vec2) -> bool {
        let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Slider, true, "Saturation and brightness"));
        let rect = rect.shrink2(vec2(6.0, 0.0));
        let pointer = response.interact_pointer_pos();
        if let Some(pointer) = pointer {
            self.hsv.s = egui::remap_clamp(pointer.x, rect.x_range(), 0.0..=1.0);
            self.hsv.v = egui::remap_clamp(pointer.y, rect.y_range(), 1.0..=0.0);
        }
        let mut mesh = Mesh::default();
        for (column, row) in (0..=CELLS).flat_map(|row| (0..=CELLS).map(move |column| (column, row))) {
            let at = vec2(column as f32, row as f32) / CELLS as f32;
            let index = row * (CELLS + 1) + column;
            mesh.colored_vertex(
                rect.lerp_inside(at),
                to_color32(from_hsv(HsvaGamma { s: at.x, v: 1.0 - at.y, ..self.hsv })),
            );
            if column < CELLS && row < CELLS {
                mesh.add_triangle(index, index + 1, index + CELLS + 1);
                mesh.add_triangle(index + 1, index + CELLS + 1, index + CELLS + 2);
            }
        }
        ui.painter().add(mesh);
        let knob = rect.lerp_inside(vec2(self.hsv.s, 1.0 - self.hsv.v));
        ui.painter().circle_stroke(knob, 6.0, Stroke::new(3.5, theme::HALO));
        ui.painter().circle(knob, 5.5, to_color32(from_hsv(self.hsv)), Stroke::new(1.5, Color32::WHITE));
        response.on_hover_text("Saturation and brightness");
        pointer.is_some()
    }

    pub fn hex_field(&mut self, ui: &mut Ui, name: &str, colour: &mut Colour) {
        let mut text = self.typed.take().unwrap_or_else(|| (*colour).into());
        let text_colour = if Colour::try_from(text.clone()).is_ok() { theme::TEXT } else { theme::DANGER };
        let field = ui.add_sized(
            [72.0, ROW],
            TextEdit::singleline(&mut text).text_color(text_colour).align(egui::Align2::LEFT_CENTER),
        );
        let field =
            field.accessible_name(name).on_hover_text("Hex colour, such as #d02800. Enter applies it");
        widgets::select_all_on_focus(&field, &text);
        if field.has_focus() {
            self.typed = Some(text);
        } else if field.lost_focus() && !ui.input(|input| input.key_pressed(egui::Key::Escape)) {
            *colour = Colour::try_from(text).unwrap_or(*colour);
        }
    }
}
