//! The map's materials, to choose from.

use std::collections::HashMap;

use egui::accesskit::Role;
use egui::{
    Align2, ColorImage, Rect, Sense, Stroke, StrokeKind, TextStyle, TextureHandle, Ui, WidgetInfo, vec2,
};
use lucide_icons::Icon;

use super::{theme, widgets};
use crate::assets;
use crate::edit::Edit;
use crate::editor::{Editor, Tool};
use crate::world::{Material, MaterialKey};

const COLUMNS: usize = 4;
const PIXELS: usize = 96;
const NAME_HEIGHT: f32 = 17.0;

#[derive(Default)]
pub(super) struct Swatches {
    textures: HashMap<MaterialKey, TextureHandle>,
}

impl Swatches {
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor) {
        widgets::section(ui, "Materials");
        let materials = editor.map.contents().materials.clone();
        let side = ((ui.available_width() + theme::GAP) / COLUMNS as f32 - theme::GAP).floor();
        for row in materials.list().chunks(COLUMNS) {
            ui.horizontal(|ui| {
                for material in row {
                    if self.swatch(
                        ui,
                        material,
                        side,
                        editor.tool == Tool::Paint && editor.brush.material == material.key,
                    ) {
                        (editor.tool, editor.brush.material) = (Tool::Paint, material.key);
                    }
                }
            });
        }
        if let Some(chosen) = materials.get(editor.brush.material).filter(|_| editor.tool == Tool::Paint) {
            let (mut protected, limit) = (chosen.protected, editor.map.contents().header.material_limit);
            let tip = format!(
                "A 32 m patch holds {limit} materials, and one more evicts the one with least weight. Protected ones go last."
            );
            if ui.checkbox(&mut protected, format!("Protect {}", chosen.name)).on_hover_text(tip).changed() {
                editor.map.apply(Edit::Protect { material: chosen.name.clone(), protected });
            }
        }
    }

    /// Returns whether it was clicked.
    fn swatch(&mut self, ui: &mut Ui, material: &Material, side: f32, is_chosen: bool) -> bool {
        let texture = self.textures.entry(material.key).or_insert_with(|| {
            let pixels = assets::built_in_textures()[0].swatch(PIXELS);
            ui.ctx().load_texture(
                &material.name,
                ColorImage::from_rgb([PIXELS; 2], pixels.as_flattened()),
                Default::default(),
            )
        });
        let (rect, response) = ui.allocate_exact_size(vec2(side, side + NAME_HEIGHT), Sense::click());
        response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_chosen, &material.name));
        let (picture, painter) = (Rect::from_min_size(rect.min, vec2(side, side)), ui.painter());
        egui::Image::new(&*texture).corner_radius(theme::RADIUS).paint_at(ui, picture);
        if is_chosen || response.hovered() {
            let border = Stroke::new(2.0, if is_chosen { theme::ACCENT } else { theme::MUTED });
            painter.rect_stroke(picture, theme::RADIUS, border, StrokeKind::Outside);
        }
        if material.protected {
            let badge = picture.right_top() + vec2(-10.0, 10.0);
            painter.circle_filled(badge, 8.0, theme::BAR);
            painter.text(
                badge,
                Align2::CENTER_CENTER,
                Icon::Shield.unicode(),
                theme::icon_font(11.0),
                theme::TEXT,
            );
        }
        let (font, ink) =
            (TextStyle::Small.resolve(ui.style()), if is_chosen { theme::TEXT } else { theme::MUTED });
        ui.painter_at(rect).text(rect.center_bottom(), Align2::CENTER_BOTTOM, &material.name, font, ink);
        response.on_hover_text(format!("Paint with {}", material.name)).clicked()
    }
}
