//! The models to choose from, with their thumbnails.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::thread;

use egui::accesskit::Role;
use egui::{
    Align2, ColorImage, Rect, ScrollArea, Sense, Stroke, StrokeKind, TextStyle, TextureHandle, Ui,
    WidgetInfo, vec2,
};

use crate::assets::props;
use crate::ui::theme;
use crate::ui::widgets::elide;
use crate::world::{ModelKey, Models};

const COLUMNS: usize = 4;
const PIXELS: usize = 112;
const NAME_HEIGHT: f32 = 15.0;
const SPACING: f32 = 4.0;
/// A short window shows part of a row, so that it is plain that there are more.
const ROWS: [f32; 2] = [3.4, 5.0];
const TALL_WINDOW: f32 = 860.0;

type Thumbnail = (ModelKey, ColorImage);

#[derive(Default)]
pub(crate) struct ModelPalette {
    /// The models that the thumbnails were made from, and the channel on which the remaining ones arrive.
    listed: Option<(Arc<Models>, Receiver<Thumbnail>)>,
    thumbnails: HashMap<ModelKey, TextureHandle>,
    /// How many models it last showed, so that a new one can be scrolled to.
    count: usize,
}

impl ModelPalette {
    /// Models take a moment to build, so a background thread makes their thumbnails, and then their impostors.
    fn follow(&mut self, ctx: &egui::Context, models: &Arc<Models>) {
        self.listed.take_if(|(listed, _)| !Arc::ptr_eq(listed, models));
        let (_, drawn) = self.listed.get_or_insert_with(|| {
            let (sender, receiver) = mpsc::channel();
            let listed = models.clone();
            let ctx = ctx.clone();
            thread::spawn(move || {
                for key in props::keys(&listed) {
                    let pixels = props::thumbnail(key, &listed, PIXELS);
                    let image = ColorImage::from_rgba_unmultiplied([PIXELS; 2], pixels.as_flattened());
                    if sender.send((key, image)).is_err() {
                        return;
                    }
                    ctx.request_repaint();
                }
                for key in props::keys(&listed) {
                    let _ = props::model(key, &listed).impostor();
                }
            });
            (models.clone(), receiver)
        });
        self.thumbnails.extend(
            drawn
                .try_iter()
                .map(|(key, image)| (key, ctx.load_texture(key.as_str(), image, Default::default()))),
        );
    }

    /// Returns the model that was clicked.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        models: &Arc<Models>,
        tip: &str,
        is_selected: impl Fn(ModelKey) -> bool,
    ) -> Option<ModelKey> {
        self.follow(ui.ctx(), models);
        let keys = Vec::from_iter(props::keys(models));
        let mut clicked = None;
        let has_grown = std::mem::replace(&mut self.count, keys.len()) < keys.len();
        let side = ((ui.available_width() + SPACING) / COLUMNS as f32 - SPACING).floor();
        let rows = ROWS[usize::from(ui.ctx().content_rect().height() >= TALL_WINDOW)];
        let area =
            ScrollArea::vertical().id_salt("palette").max_height(rows * (side + NAME_HEIGHT + SPACING));
        area.auto_shrink([false, true]).show(ui, |ui| {
            ui.spacing_mut().item_spacing = vec2(SPACING, SPACING);
            for row in keys.chunks(COLUMNS) {
                ui.horizontal(|ui| {
                    for &key in row {
                        let name = models.name_of(key);
                        let response = self
                            .tile(ui, key, &name, side, is_selected(key))
                            .on_hover_text(format!("{name}. {tip}"));
                        if has_grown && is_selected(key) && models.get(key).is_some() {
                            response.scroll_to_me(None);
                        }
                        if response.clicked() {
                            clicked.get_or_insert(key);
                        }
                    }
                });
            }
        });
        clicked
    }

    fn tile(&self, ui: &mut Ui, key: ModelKey, name: &str, side: f32, is_selected: bool) -> egui::Response {
        let (rect, response) = ui.allocate_exact_size(vec2(side, side + NAME_HEIGHT), Sense::click());
        response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_selected, name));
        let thumbnail = Rect::from_min_size(rect.min, vec2(side, side));
        let painter = ui.painter_at(rect);
        painter.rect_filled(
            thumbnail,
            theme::RADIUS,
            if is_selected || response.hovered() { theme::HOVER } else { theme::CONTROL },
        );
        if let Some(texture) = self.thumbnails.get(&key) {
            egui::Image::new(texture).paint_at(ui, thumbnail.shrink(3.0));
        }
        if is_selected {
            painter.rect_stroke(
                thumbnail,
                theme::RADIUS,
                Stroke::new(2.0, theme::ACCENT),
                StrokeKind::Inside,
            );
        }
        let colour = if is_selected { theme::TEXT } else { theme::MUTED };
        let font = TextStyle::Small.resolve(ui.style());
        elide::paint(&painter, rect, Align2::CENTER_BOTTOM, name, font, colour);
        response
    }
}
