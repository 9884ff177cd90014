//! The world map: a top-down view of the whole map that replaces the viewport. A click flies the camera there.

mod panel;

use std::sync::Arc;

use egui::accesskit::Role;
use egui::{
    Align2, Color32, CursorIcon, FontId, Painter, Pos2, Rect, Sense, Shape, Stroke, StrokeKind,
    TextureHandle, Ui, WidgetInfo, pos2, vec2,
};
use glam::DVec2;

use super::widgets::elide;
use super::{problems, theme};
use crate::edit::Grow;
use crate::editor::{Editor, FLY_TO_RADIUS, Request};
use crate::lava::Area;
use crate::view::WorldMapImage;
use crate::world::{TILE_METRES, TileCoord, WorkArea};

const MARGIN: f32 = 34.0;
const PIN_RADIUS: f32 = 9.0;
const MAX_PINS: usize = 600;
/// Grid lines are at least this many points apart.
const MIN_GRID_SPACING: f64 = 56.0;

#[derive(Default)]
pub(super) struct WorldMap {
    texture: WorldMapTexture,
    /// The centre of the view and its zoom factor, or `None` while the whole map is shown.
    zoomed: Option<(DVec2, f64)>,
    /// Where a drag of the work area began.
    dragged_from: Option<DVec2>,
    growth: Grow,
    typed: String,
    pub focuses_go_to: bool,
    is_mistyped: bool,
}

/// Converts between map positions and screen points.
#[derive(Clone, Copy)]
struct WorldMapTransform {
    centre: DVec2,
    on_screen: Pos2,
    points_per_metre: f64,
}

impl WorldMapTransform {
    fn point(self, position: DVec2) -> Pos2 {
        let offset = ((position - self.centre) * self.points_per_metre).as_vec2();
        self.on_screen + vec2(offset.x, -offset.y)
    }

    fn position(self, point: Pos2) -> DVec2 {
        self.centre
            + DVec2::new((point.x - self.on_screen.x).into(), (self.on_screen.y - point.y).into())
                / self.points_per_metre
    }

    fn rect(self, area: Area) -> Rect {
        Rect::from_two_pos(self.point(area.min), self.point(area.max))
    }
}

/// Each kind of changed tile, with its colour.
fn changed_tiles(editor: &Editor) -> [(&'static str, Color32, Vec<TileCoord>); 3] {
    let far_terrain = &editor.jobs.far_terrain.terrain;
    let grid = editor.context.map.committed().grid;
    let on_map = |tiles: &mut dyn Iterator<Item = &TileCoord>| {
        Vec::from_iter(tiles.copied().filter(|tile| grid.contains(tile.centre())))
    };
    [
        (
            "Differs from compared map",
            theme::GHOST,
            on_map(&mut editor.context.map.baseline().iter().flat_map(|baseline| &baseline.tiles)),
        ),
        ("Saved or pulled since opening", theme::GUIDE, on_map(&mut far_terrain.changed.iter())),
        ("Not saved", theme::ACCENT, on_map(&mut far_terrain.unsaved.iter())),
    ]
}

impl WorldMap {
    /// The map's area after the pending grow or crop.
    fn planned(&self, editor: &Editor) -> Area {
        let Grow { west, east, south, north } = self.growth;
        let Area { min, max } = editor.context.map.committed().grid.area();
        let metres = |x: i32, y: i32| DVec2::new(x.into(), y.into()) * TILE_METRES;
        Area::from_points([min - metres(west, south), max + metres(east, north)])
    }

    fn project(&self, rect: Rect, editor: &Editor) -> WorldMapTransform {
        let whole = editor.context.map.committed().grid.area().union(self.planned(editor));
        let available = rect.shrink(MARGIN).size();
        let (centre, zoom) = self.zoomed.unwrap_or((whole.centre(), 1.0));
        let fitting =
            (DVec2::new(available.x.into(), available.y.into()).max(DVec2::ONE) / whole.size()).min_element();
        WorldMapTransform { centre, on_screen: rect.center(), points_per_metre: fitting * zoom }
    }

    pub fn close(&mut self) {
        *self = Self { texture: std::mem::take(&mut self.texture), ..Self::default() };
    }

    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor) {
        let rect = ui.available_rect_before_wrap();
        let response = ui.allocate_rect(rect, Sense::click_and_drag()).on_hover_cursor(CursorIcon::Crosshair);
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "World map"));
        let view = self.project(rect, editor);
        let painter = ui.painter_at(rect);
        let grid = editor.context.map.committed().grid;
        painter.rect_filled(rect, 0, theme::FIELD);
        self.paint_land(&painter, view, editor);
        paint_grid(&painter, view, grid.area());
        for (_, colour, tiles) in changed_tiles(editor) {
            let fill = colour.gamma_multiply(0.3);
            for tile in tiles {
                let tile_rect = view.rect(tile.area()).shrink(0.5);
                painter.rect(tile_rect, 0, fill, Stroke::new(1.0, colour), StrokeKind::Inside);
            }
        }
        let pointer = response.interact_pointer_pos().or(response.hover_pos());
        let dragged = self
            .dragged_from
            .zip(pointer)
            .map(|(from, to)| WorkArea::nearest([from, view.position(to)], grid));
        self.paint_frames(&painter, view, dragged.or(editor.context.map.work_area()), editor);

        let pins = Vec::from_iter(
            editor
                .review
                .results()
                .problems
                .iter()
                .filter_map(|problem| Some((problem, view.point(problem.at?))))
                .take(MAX_PINS),
        );
        for (problem, at) in pins.iter().rev() {
            let (icon, colour) = problems::badge(problem);
            painter.circle(*at, PIN_RADIUS, colour, Stroke::new(1.5, theme::BAR));
            painter.text(*at, Align2::CENTER_CENTER, icon.unicode(), theme::icon_font(11.5), Color32::BLACK);
        }
        let Some(pointer) = pointer else { return };
        let hovered = pins
            .iter()
            .find(|(_, at)| at.distance(pointer) <= PIN_RADIUS + 2.0)
            .map(|(problem, _)| (*problem).clone());
        let position = view.position(pointer);
        let caption = match (&hovered, dragged) {
            (_, Some(area)) => format!("Work area {area}"),
            (Some(problem), _) => problems::description(problem),
            _ => {
                format!("{:.0}, {:.0} m  ·  tile {}", position.x, position.y, TileCoord::containing(position))
            }
        };
        label(&painter, &caption, rect.center_bottom() - vec2(0.0, MARGIN / 2.0));

        if response.drag_started() && ui.input(|input| input.modifiers.shift) {
            self.dragged_from =
                ui.input(|input| input.pointer.press_origin()).map(|origin| view.position(origin));
        } else if response.drag_stopped() && self.dragged_from.take().is_some() {
            editor.context.map.send(Request::SetWorkArea(dragged));
        } else if response.clicked() && (hovered.is_some() || grid.contains(position)) {
            match hovered {
                Some(problem) => editor.review.show_problem(&problem, &mut editor.context),
                None => editor.context.view.fly_to(position, FLY_TO_RADIUS, &editor.context.map),
            }
            editor.panels.world_map = false;
        } else if self.dragged_from.is_none() {
            let factor =
                f64::from(ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 200.0).exp()));
            self.pan_and_zoom(view, pointer, response.drag_delta(), factor, grid.area());
        }
    }

    fn pan_and_zoom(
        &mut self,
        view: WorldMapTransform,
        pointer: Pos2,
        drag: egui::Vec2,
        factor: f64,
        map: Area,
    ) {
        let old = self.zoomed.map_or(1.0, |(_, zoom)| zoom);
        let zoom = (old * factor).clamp(1.0, (map.size().max_element() / (2.0 * TILE_METRES)).max(1.0));
        let grabbed = view.position(pointer - drag);
        let closer = WorldMapTransform { points_per_metre: view.points_per_metre * zoom / old, ..view };
        self.zoomed =
            (zoom > 1.0).then(|| (map.closest_point(view.centre + grabbed - closer.position(pointer)), zoom));
    }

    fn paint_land(&mut self, painter: &Painter, view: WorldMapTransform, editor: &Editor) {
        let map = view.rect(editor.context.map.committed().grid.area());
        painter.rect_filled(map, 0, theme::PANEL);
        let Some(image) = &editor.jobs.far_terrain.terrain.world_map else {
            self.texture = WorldMapTexture::default();
            label(painter, "Drawing the map…", map.center_top() + vec2(0.0, MARGIN));
            return;
        };
        painter.image(
            self.texture.of(image, painter.ctx()),
            view.rect(image.grid.area()),
            Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)),
            Color32::WHITE,
        );
    }

    /// Draws the work area, the pending size, the active region and the camera.
    fn paint_frames(
        &self,
        painter: &Painter,
        view: WorldMapTransform,
        area: Option<WorkArea>,
        editor: &Editor,
    ) {
        let resident = editor.context.map.committed();
        let camera = editor.context.view.camera();
        let map = view.rect(resident.grid.area());
        let frame = |rect: Rect, colour| {
            for stroke in [Stroke::new(4.0, theme::HALO), Stroke::new(2.0, colour)] {
                painter.rect_stroke(rect, 0, stroke, StrokeKind::Middle);
            }
        };
        let shade_outside = |kept: Rect, whole: Rect, colour| {
            let kept = kept.intersect(whole);
            let band = Rect::from_x_y_ranges(whole.x_range(), kept.y_range());
            let parts = [
                whole.with_max_y(kept.top()),
                whole.with_min_y(kept.bottom()),
                band.with_max_x(kept.left()),
                band.with_min_x(kept.right()),
            ];
            for part in parts {
                if part.is_positive() {
                    painter.rect_filled(part, 0, colour);
                }
            }
        };
        if let Some(area) = area.map(|area| view.rect(area.area())) {
            shade_outside(area, map, Color32::from_black_alpha(90));
            frame(area, theme::SELECTION);
        }
        if self.growth != Grow::default() {
            let planned = view.rect(self.planned(editor));
            shade_outside(planned, map, theme::DANGER.gamma_multiply(0.5));
            shade_outside(map, planned, theme::SUCCESS.gamma_multiply(0.3));
            frame(planned, theme::SUCCESS);
        }
        frame(view.rect(resident.region.area()), Color32::WHITE);
        let eye = view.point(camera.eye.truncate());
        let ahead = egui::Vec2::angled(camera.yaw as f32 - std::f32::consts::FRAC_PI_2);
        let corners = vec![
            eye + ahead * 10.0,
            eye - ahead * 6.0 - ahead.rot90() * 6.5,
            eye - ahead * 6.0 + ahead.rot90() * 6.5,
        ];
        painter.add(Shape::convex_polygon(corners, Color32::WHITE, Stroke::new(1.5, theme::BAR)));
    }
}

/// Draws as many tile boundaries as there is room for, each labelled with its coordinate.
fn paint_grid(painter: &Painter, view: WorldMapTransform, map: Area) {
    let spacing =
        TILE_METRES * (MIN_GRID_SPACING / view.points_per_metre / TILE_METRES).log2().ceil().max(0.0).exp2();
    let rect = view.rect(map);
    let clip = painter.clip_rect();
    let stroke = Stroke::new(1.0, Color32::from_black_alpha(46));
    let lines = |axis: usize| {
        ((map.min[axis] / spacing).ceil() as i32..=(map.max[axis] / spacing).floor() as i32)
            .map(move |line| f64::from(line) * spacing)
    };
    let write = |at: Pos2, anchor, metres: f64| {
        let text = painter.layout_no_wrap(metres.to_string(), FontId::proportional(10.5), theme::MUTED);
        let bounds = Align2::anchor_size(anchor, at, text.size());
        painter.rect_filled(bounds.expand(1.0), 2, theme::FIELD);
        painter.galley(bounds.min, text, theme::MUTED);
    };
    for metres in lines(0) {
        let x = view.point(DVec2::splat(metres)).x;
        painter.vline(x, rect.y_range(), stroke);
        write(pos2(x, rect.top().max(clip.top() + 20.0) - 4.0), Align2::CENTER_BOTTOM, metres);
    }
    for metres in lines(1) {
        let y = view.point(DVec2::splat(metres)).y;
        painter.hline(rect.x_range(), y, stroke);
        write(pos2(rect.left().max(clip.left() + 40.0) - 5.0, y), Align2::RIGHT_CENTER, metres);
    }
}

fn label(painter: &Painter, caption: &str, at: Pos2) {
    let max_width = painter.clip_rect().width() - 2.0 * MARGIN;
    let text = elide::layout(painter, caption, FontId::proportional(13.0), theme::TEXT, max_width);
    let rect = Align2::CENTER_CENTER.anchor_size(at, text.size());
    painter.rect_filled(rect.expand2(vec2(8.0, 3.0)), theme::RADIUS, theme::PANEL);
    painter.galley(rect.min, text, theme::TEXT);
}

/// The world map's texture, uploaded only when its image has changed.
#[derive(Default)]
pub(super) struct WorldMapTexture(Option<(Arc<WorldMapImage>, TextureHandle)>);

impl WorldMapTexture {
    pub fn of(&mut self, image: &Arc<WorldMapImage>, ctx: &egui::Context) -> egui::TextureId {
        self.0.take_if(|(old, _)| !Arc::ptr_eq(old, image));
        let (_, texture) = self.0.get_or_insert_with(|| {
            let pixels =
                egui::ColorImage::from_rgb(image.size.as_usizevec2().to_array(), image.pixels.as_flattened());
            (image.clone(), ctx.load_texture("world map", pixels, egui::TextureOptions::LINEAR))
        });
        texture.id()
    }
}
