//! The hillshaded preview of a heightmap, alone or positioned on the map.

use std::sync::{Arc, Weak};

use egui::{Color32, ColorImage, Rect, Sense, Stroke, StrokeKind, TextureHandle, TextureOptions, Ui, pos2};
use glam::{DVec2, Vec2, Vec3};

use crate::formats::heightmap::{Heightmap, ScaledHeightmap};
use crate::lava::Area;
use crate::ui::theme;
use crate::ui::world_map::WorldMapTexture;
use crate::view::WorldMapImage;
use crate::world::{Grid, TILE_METRES};

pub(super) const SIDE: f32 = 400.0;
const FULL_UV: Rect = Rect { min: pos2(0.0, 0.0), max: pos2(1.0, 1.0) };

/// What a preview was made from: the heightmap, its extent, its height range, and whether it is flipped.
type PreviewSource = (Weak<Heightmap>, (DVec2, (f64, f64), bool));

#[derive(Default)]
pub(super) struct HeightmapPreview {
    texture: Option<(PreviewSource, TextureHandle)>,
    map_texture: WorldMapTexture,
    /// Where the heightmap was when the current drag began.
    grabbed_at: Option<DVec2>,
}

/// A hillshade lit from the north-west, with hypsometric tints.
fn shaded(scaled: &ScaledHeightmap) -> ColorImage {
    const TINTS: [[f32; 3]; 5] = [
        [74.0, 110.0, 78.0],
        [132.0, 150.0, 96.0],
        [190.0, 176.0, 126.0],
        [164.0, 140.0, 118.0],
        [236.0, 234.0, 230.0],
    ];
    let extent = scaled.extent();
    let (lowest, highest) = scaled.range();
    let pixels = (extent / extent.max_element() * f64::from(SIDE)).max(DVec2::splat(2.0)).as_usizevec2();
    let spacing = extent / (pixels - 1).as_dvec2();
    let [eastings, northings] =
        [0, 1].map(|axis| Vec::from_iter((0..pixels[axis]).map(|at| at as f64 * spacing[axis])));
    let heights = scaled.resample(&eastings, &northings, 0.0);
    let at = |x: usize, y: usize| heights[y.min(pixels.y - 1) * pixels.x + x.min(pixels.x - 1)];
    let pixel = |index: usize| {
        let (x, y) = (index % pixels.x, pixels.y - 1 - index / pixels.x);
        let gradient =
            Vec2::new(at(x + 1, y) - at(x.saturating_sub(1), y), at(x, y + 1) - at(x, y.saturating_sub(1)));
        // Slopes are exaggerated twofold, so that relief shows on a plain.
        let normal = (-gradient / spacing.as_vec2()).extend(1.0).normalize();
        let light = 0.42 + 0.8 * normal.dot(Vec3::new(-0.5, 0.5, 0.707)).max(0.0);
        let band =
            ((f64::from(at(x, y)) - lowest) / (highest - lowest).max(1e-6)).clamp(0.0, 0.9999) as f32 * 4.0;
        let tint = Vec3::from(TINTS[band as usize]).lerp(TINTS[band as usize + 1].into(), band.fract());
        let colour = (tint * light).as_u8vec3();
        Color32::from_rgb(colour.x, colour.y, colour.z)
    };
    ColorImage::new(pixels.to_array(), (0..pixels.element_product()).map(pixel).collect())
}

impl HeightmapPreview {
    pub fn update(
        &mut self,
        ctx: &egui::Context,
        heightmap: &Arc<Heightmap>,
        scaled: &ScaledHeightmap,
        flip_y: bool,
    ) {
        let source = (Arc::downgrade(heightmap), (scaled.extent(), scaled.heights, flip_y));
        if !self.texture.as_ref().is_some_and(|(old, _)| old.0.ptr_eq(&source.0) && old.1 == source.1) {
            self.texture =
                Some((source, ctx.load_texture("heightmap", shaded(scaled), TextureOptions::LINEAR)));
        }
    }

    /// Draws the heightmap over the tiles of the new map that it would make.
    pub fn show_alone(&self, ui: &Ui, frame: Rect, extent: DVec2, grid: Option<Grid>) {
        let footprint = Area { min: DVec2::ZERO, max: extent };
        let view = PreviewTransform { frame, shown: grid.map_or(footprint, Grid::area) };
        let painter = ui.painter_at(frame);
        let Some((_, texture)) = &self.texture else { return };
        // Its last row and column are extended over the rest of the tiles, as they are in the map.
        let uv_extent = (view.shown.max / extent).as_vec2();
        let stretched = Rect::from_min_max(pos2(0.0, 1.0 - uv_extent.y), pos2(uv_extent.x, 1.0));
        painter.image(texture.id(), view.rect(view.shown), stretched, Color32::from_gray(110));
        painter.image(texture.id(), view.rect(footprint), FULL_UV, Color32::WHITE);
        let line = Stroke::new(1.0, Color32::from_black_alpha(40));
        if let Some(grid) = grid
            && TILE_METRES * view.scale() >= 16.0
        {
            let on_map = painter.with_clip_rect(view.rect(view.shown));
            for tile in grid.stored_tiles() {
                on_map.rect_stroke(view.rect(tile.area()), 0.0, line, StrokeKind::Middle);
            }
        }
    }

    /// Draws the heightmap over the world map. Returns the position that its south-west corner is dragged to.
    pub fn show_on_map(
        &mut self,
        ui: &Ui,
        frame: Rect,
        (footprint, feather): (Area, f64),
        grid: Grid,
        world_map: Option<&Arc<WorldMapImage>>,
    ) -> Option<DVec2> {
        let view =
            PreviewTransform { frame, shown: grid.area().expanded(0.04 * grid.area().size().max_element()) };
        let painter = ui.painter_at(frame);
        let map = view.rect(grid.area());
        let placed = view.rect(footprint);
        painter.rect_filled(map, 0.0, theme::CONTROL);
        if let Some(world_map) = world_map {
            painter.image(
                self.map_texture.of(world_map, ui.ctx()),
                view.rect(world_map.grid.area()),
                FULL_UV,
                Color32::from_gray(200),
            );
        }
        let texture = self.texture.as_ref()?.1.id();
        painter.image(texture, placed, FULL_UV, Color32::from_white_alpha(60));
        painter.with_clip_rect(map).image(texture, placed, FULL_UV, Color32::from_white_alpha(200));
        painter.rect_stroke(placed, 0.0, (1.5, theme::ACCENT), StrokeKind::Outside);
        let inner = placed.shrink(((feather * view.scale()) as f32).min(placed.size().min_elem() / 2.0));
        painter.rect_stroke(inner, 0.0, (1.0, theme::ACCENT.gamma_multiply(0.6)), StrokeKind::Inside);

        let response = ui.interact(frame, ui.scope_id().with("place"), Sense::drag());
        let response = response.on_hover_cursor(egui::CursorIcon::Move);
        self.grabbed_at = response.dragged().then(|| self.grabbed_at.unwrap_or(footprint.min));
        let drag = response.interact_pointer_pos()? - ui.input(|input| input.pointer.press_origin())?;
        Some(self.grabbed_at? + DVec2::new(drag.x.into(), (-drag.y).into()) / view.scale())
    }
}

/// Fits part of the map into a frame, with north up.
struct PreviewTransform {
    frame: Rect,
    shown: Area,
}

impl PreviewTransform {
    /// Screen points per metre.
    fn scale(&self) -> f64 {
        f64::from(self.frame.width()) / self.shown.size().max_element()
    }

    fn rect(&self, area: Area) -> Rect {
        let [one, other] = [area.min, area.max].map(|position| {
            let offset = ((position - self.shown.centre()) * self.scale()).as_vec2();
            self.frame.center() + egui::vec2(offset.x, -offset.y)
        });
        Rect::from_two_pos(one, other)
    }
}
