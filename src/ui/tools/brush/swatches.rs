//! The grid of material swatches.

use std::collections::HashMap;
use std::sync::Arc;

use egui::accesskit::Role;
use egui::{
    Align2, ColorImage, Rect, ScrollArea, Sense, Stroke, StrokeKind, TextStyle, TextureHandle, Ui,
    WidgetInfo, vec2,
};
use lucide_icons::Icon;

use crate::assets::{self, MaterialTextures};
use crate::editor::Command;
use crate::ui::commands::Commands;
use crate::ui::widgets::colour_picker::to_color32;
use crate::ui::widgets::elide;
use crate::ui::{theme, widgets};
use crate::world::{Material, MaterialKey, Materials};

const COLUMNS: usize = 4;
const PIXELS: usize = 96;
const NAME_HEIGHT: f32 = 17.0;
/// Leaves room for the selected swatch's border.
const MARGIN: f32 = 2.0;
const MAX_ROWS: f32 = 3.4;

#[derive(Default)]
pub(crate) struct Swatches {
    /// Why materials are drawn as placeholders.
    pub problems: Vec<String>,
    /// The materials that the thumbnails and the problems were made from.
    listed: Option<Arc<Materials>>,
    thumbnails: HashMap<MaterialKey, (Arc<MaterialTextures>, TextureHandle)>,
    last_selected: Option<MaterialKey>,
}

impl Swatches {
    pub fn update(&mut self, ctx: &egui::Context, materials: &Arc<Materials>) {
        if self.listed.replace(materials.clone()).is_some_and(|old| Arc::ptr_eq(&old, materials)) {
            return;
        }
        let mut old = std::mem::take(&mut self.thumbnails);
        for (material, textures) in materials.list().iter().zip(assets::textures_of(materials)) {
            let kept = old.remove(&material.key).filter(|(source, _)| Arc::ptr_eq(source, &textures));
            let thumbnail = kept.unwrap_or_else(|| {
                let image = ColorImage::from_rgb([PIXELS; 2], textures.swatch(PIXELS).as_flattened());
                (textures, ctx.load_texture(&material.name, image, Default::default()))
            });
            self.thumbnails.insert(material.key, thumbnail);
        }
        self.problems = assets::image_problems(materials).iter().map(ToString::to_string).collect();
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        materials: &Materials,
        selected: &mut MaterialKey,
        commands: &mut Commands,
    ) {
        widgets::section(ui, "Materials");
        let side = ((ui.available_width() + theme::GAP - 2.0 * MARGIN) / COLUMNS as f32 - theme::GAP).floor();
        let height = MAX_ROWS * (side + NAME_HEIGHT + theme::GAP);
        ScrollArea::vertical().id_salt("swatches").max_height(height).auto_shrink([false, true]).show(
            ui,
            |ui| {
                ui.add_space(MARGIN);
                for row in materials.list().chunks(COLUMNS) {
                    ui.horizontal(|ui| {
                        ui.add_space(MARGIN);
                        for material in row {
                            if self.swatch(ui, material, side, *selected == material.key) {
                                *selected = material.key;
                            }
                        }
                    });
                }
            },
        );
        let tip = "From colour, normal and height images. You can also drop them on the window";
        widgets::from_right(ui, |ui| {
            super::eyedropper(ui, "Pick a material from the ground", commands);
            commands.text_button(ui, (Command::ImportMaterial, "Import…", tip), ui.available_width());
        });
    }

    /// Returns whether it was clicked.
    fn swatch(&mut self, ui: &mut Ui, material: &Material, side: f32, is_selected: bool) -> bool {
        let (rect, response) = ui.allocate_exact_size(vec2(side, side + NAME_HEIGHT), Sense::click());
        response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_selected, &material.name));
        let thumbnail = Rect::from_min_size(rect.min, vec2(side, side));
        let painter = ui.painter();
        if let Some((_, texture)) = self.thumbnails.get(&material.key) {
            egui::Image::new(texture)
                .tint(to_color32(material.finish.tint))
                .corner_radius(theme::RADIUS)
                .paint_at(ui, thumbnail);
        }
        if is_selected && self.last_selected.replace(material.key).is_some_and(|last| last != material.key) {
            response.scroll_to_me(None);
        }
        if is_selected || response.hovered() {
            let border = Stroke::new(2.0, if is_selected { theme::ACCENT } else { theme::MUTED });
            painter.rect_stroke(thumbnail, theme::RADIUS, border, StrokeKind::Outside);
        }
        if material.protected {
            let badge = thumbnail.right_top() + vec2(-10.0, 10.0);
            painter.circle_filled(badge, 8.0, theme::BAR);
            painter.text(
                badge,
                Align2::CENTER_CENTER,
                Icon::Shield.unicode(),
                theme::icon_font(11.0),
                theme::TEXT,
            );
        }
        let font = TextStyle::Small.resolve(ui.style());
        let colour = if is_selected { theme::TEXT } else { theme::MUTED };
        elide::paint(painter, rect, Align2::CENTER_BOTTOM, &material.name, font, colour);
        response.on_hover_text(format!("Paint with {}", material.name)).clicked()
    }
}
