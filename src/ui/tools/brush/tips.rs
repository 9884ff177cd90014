//! The grid of brush tips and stamp shapes.

use egui::accesskit::Role;
use egui::{ColorImage, Sense, Stroke, StrokeKind, TextureHandle, Ui, Vec2, WidgetInfo};
use glam::DVec2;
use lucide_icons::Icon;

use crate::edit::{BrushAlpha, TipShape};
use crate::editor::tools::brush::BrushTool;
use crate::editor::{Command, ToolId};
use crate::ui::commands::Commands;
use crate::ui::widgets::number::NumberField;
use crate::ui::{theme, widgets};
use crate::world::Attachment;

const COLUMNS: f32 = 5.0;
const SPACING: f32 = 4.0;
const PIXELS: usize = 88;

#[derive(Default)]
pub(crate) struct TipPanel {
    thumbnails: Vec<(TipShape, TextureHandle)>,
}

/// Draws a tip's thumbnail: brighter where it is stronger, and lit from the north-west.
fn thumbnail(shape: &TipShape) -> ColorImage {
    let alpha = BrushAlpha::new(shape, 1).ok();
    let strength = |at: DVec2| {
        let edge = if *shape == TipShape::Round { 1.3 } else { 12.0 };
        alpha.as_ref().map_or(0.0, |alpha| alpha.sample(at))
            * ((1.0 - at.length() as f32) * edge).clamp(0.0, 1.0)
    };
    let grey = |index: usize| {
        let at = (DVec2::new((index % PIXELS) as f64, (PIXELS - 1 - index / PIXELS) as f64) + 0.5)
            / PIXELS as f64
            * 2.2
            - 1.1;
        let lit = (strength(at) - strength(at + DVec2::new(-0.02, 0.02))).clamp(-0.08, 0.08);
        (24.0 + 190.0 * strength(at) + 600.0 * lit).max(8.0) as u8
    };
    ColorImage::from_gray([PIXELS; 2], &Vec::from_iter((0..PIXELS * PIXELS).map(grey)))
}

impl TipPanel {
    pub fn show(&mut self, ui: &mut Ui, tool: &mut BrushTool, id: ToolId, commands: &mut Commands) {
        widgets::section(ui, if id == ToolId::Stamp { "Shape" } else { "Tip" });
        let images = tool.tip_images.clone();
        let options = tool.options_mut(id);
        self.grid(
            ui,
            &mut options.tip,
            &images,
            (Command::LoadTip, "Load a tip", "Load an image: white is the full strength"),
            commands,
        );
        if options.tip != TipShape::Round {
            NumberField::integer("Rotation", "°", -180.0..=180.0, "Anticlockwise")
                .slider(ui, &mut options.rotation);
            NumberField::percent("Jitter", 0.0..=1.0, "How much each dab is randomly rotated and offset")
                .slider(ui, &mut options.jitter);
        }
    }

    /// The built-in shapes and the `images`, and then a button with a name and a tooltip that loads another.
    pub fn grid(
        &mut self,
        ui: &mut Ui,
        chosen: &mut TipShape,
        images: &[Attachment],
        (load, name, tip): (Command, &str, &str),
        commands: &mut Commands,
    ) {
        let mut shapes =
            Vec::from_iter(TipShape::BUILT_IN.into_iter().chain(images.iter().cloned().map(TipShape::Image)));
        if !shapes.contains(chosen) {
            shapes.push(chosen.clone());
        }
        let size = Vec2::splat(((ui.available_width() + SPACING) / COLUMNS - SPACING).floor());
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = Vec2::splat(SPACING);
            for shape in shapes {
                if self.cell(ui, &shape, size, *chosen == shape) {
                    *chosen = shape;
                }
            }
            if ui
                .add_sized(size, egui::Button::new(widgets::icon(Icon::ImagePlus, 18.0)))
                .accessible_name(name)
                .on_hover_text(tip)
                .clicked()
            {
                commands.push(load);
            }
        });
    }

    /// Returns whether it was clicked.
    fn cell(&mut self, ui: &mut Ui, shape: &TipShape, size: Vec2, is_selected: bool) -> bool {
        let name = if let TipShape::Image(_) = shape { "Image".to_owned() } else { format!("{shape:?}") };
        let index = self.thumbnails.iter().position(|(other, _)| other == shape).unwrap_or_else(|| {
            self.thumbnails
                .push((shape.clone(), ui.ctx().load_texture(&name, thumbnail(shape), Default::default())));
            self.thumbnails.len() - 1
        });
        let (rect, response) = ui.allocate_exact_size(size, Sense::click());
        response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_selected, format!("{name} tip")));
        egui::Image::new(&self.thumbnails[index].1).corner_radius(theme::RADIUS).paint_at(ui, rect);
        if is_selected || response.hovered() {
            let border = Stroke::new(2.0, if is_selected { theme::ACCENT } else { theme::MUTED });
            ui.painter().rect_stroke(rect, theme::RADIUS, border, StrokeKind::Inside);
        }
        response.on_hover_text(name).clicked()
    }
}
