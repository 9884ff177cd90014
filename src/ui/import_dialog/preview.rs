//! The shaded picture of a heightmap, alone or in its place on the map.

use std::sync::{Arc, Weak};

use egui::{Color32, ColorImage, Rect, Sense, Stroke, StrokeKind, TextureHandle, TextureOptions, Ui};
use glam::{DVec2, Vec2, Vec3};

use crate::formats::heightmap::{Heightmap, Relief};
use crate::lava::Area;
use crate::ui::theme;
use crate::world::{Grid, TILE_METRES};

pub(super) const SIDE: f32 = 400.0;

/// What a picture was made from: the heightmap, its extent, its height range, and whether it is flipped.
type Subject = (Weak<Heightmap>, (DVec2, (f64, f64), bool));

#[derive(Default)]
pub(super) struct Preview(Option<(Subject, TextureHandle)>);

/// Tinted by height, and lit from the north-west.
fn shaded(relief: &Relief) -> ColorImage {
    const TINTS: [[f32; 3]; 5] = [
        [74.0, 110.0, 78.0],
        [132.0, 150.0, 96.0],
        [190.0, 176.0, 126.0],
        [164.0, 140.0, 118.0],
        [236.0, 234.0, 230.0],
    ];
    let (extent, (lowest, highest)) = (relief.extent(), relief.range());
    let pixels = (extent / extent.max_element() * f64::from(SIDE)).max(DVec2::splat(2.0)).as_usizevec2();
    let spacing = extent / (pixels - 1).as_dvec2();
    let [eastings, northings] =
        [0, 1].map(|axis| Vec::from_iter((0..pixels[axis]).map(|at| at as f64 * spacing[axis])));
    let heights = relief.resample(&eastings, &northings, 0.0);
    let at = |x: usize, y: usize| heights[y.min(pixels.y - 1) * pixels.x + x.min(pixels.x - 1)];
    let pixel = |index: usize| {
        let (x, y) = (index % pixels.x, pixels.y - 1 - index / pixels.x);
        let rise =
            Vec2::new(at(x + 1, y) - at(x.saturating_sub(1), y), at(x, y + 1) - at(x, y.saturating_sub(1)));
        // Slopes are doubled, so that a plain's show.
        let normal = (-rise / spacing.as_vec2()).extend(1.0).normalize();
        let light = 0.42 + 0.8 * normal.dot(Vec3::new(-0.5, 0.5, 0.707)).max(0.0);
        let band =
            ((f64::from(at(x, y)) - lowest) / (highest - lowest).max(1e-6)).clamp(0.0, 0.9999) as f32 * 4.0;
        let tint = Vec3::from(TINTS[band as usize]).lerp(TINTS[band as usize + 1].into(), band.fract());
        let colour = (tint * light).as_u8vec3();
        Color32::from_rgb(colour.x, colour.y, colour.z)
    };
    ColorImage::new(pixels.to_array(), (0..pixels.element_product()).map(pixel).collect())
}

impl Preview {
    pub fn update(&mut self, ctx: &egui::Context, heightmap: &Arc<Heightmap>, relief: &Relief, flip_y: bool) {
        let subject = (Arc::downgrade(heightmap), (relief.extent(), relief.heights, flip_y));
        if !self.0.as_ref().is_some_and(|(old, _)| old.0.ptr_eq(&subject.0) && old.1 == subject.1) {
            self.0 = Some((subject, ctx.load_texture("heightmap", shaded(relief), TextureOptions::LINEAR)));
        }
    }

    /// Shows the heightmap as `footprint` on the tiles of `grid`. Returns how far it was dragged, in metres.
    pub fn show(
        &self,
        ui: &mut Ui,
        frame: Rect,
        footprint: Area,
        grid: Option<Grid>,
        is_movable: bool,
    ) -> DVec2 {
        let Some((_, texture)) = &self.0 else { return DVec2::ZERO };
        let map = grid.map_or(footprint, Grid::area);
        // While it can move, the scale must not depend on where it is.
        let shown = if is_movable { map.grown(0.06 * map.size().max_element()) } else { map };
        let scale = f64::from(frame.width() - 2.0) / shown.size().max_element();
        let point = |place: DVec2| {
            let offset = ((place - shown.centre()) * scale).as_vec2();
            frame.center() + egui::vec2(offset.x, -offset.y)
        };
        let rect = |area: Area| Rect::from_two_pos(point(area.min), point(area.max));
        let (painter, whole) =
            (ui.painter_at(frame), Rect::from_min_max(egui::pos2(0.0, 0.0), egui::pos2(1.0, 1.0)));
        painter.rect_filled(rect(map), 0.0, theme::CONTROL);
        painter.image(texture.id(), rect(footprint), whole, Color32::from_gray(90));
        painter.with_clip_rect(rect(map)).image(texture.id(), rect(footprint), whole, Color32::WHITE);
        let line = Stroke::new(1.0, Color32::from_black_alpha(40));
        for tile in grid.filter(|_| TILE_METRES * scale >= 16.0).into_iter().flat_map(Grid::stored_tiles) {
            let corner = point(tile.south_west());
            painter.line_segment(
                [corner, point(tile.area().max.min(map.max).with_x(tile.south_west().x))],
                line,
            );
            painter.line_segment(
                [corner, point(tile.area().max.min(map.max).with_y(tile.south_west().y))],
                line,
            );
        }
        painter.rect_stroke(rect(map), 0.0, (1.0, theme::LINE), StrokeKind::Outside);
        if !is_movable {
            return DVec2::ZERO;
        }
        painter.rect_stroke(rect(footprint), 0.0, (1.5, theme::ACCENT), StrokeKind::Outside);
        let response = ui
            .interact(frame, ui.scope_id().with("place"), Sense::drag())
            .on_hover_cursor(egui::CursorIcon::Move);
        let drag = response.drag_delta();
        DVec2::new(drag.x.into(), (-drag.y).into()) / scale
    }
}
