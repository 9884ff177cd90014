//! The form for a new map.

use egui::Ui;
use glam::Vec2;

use crate::editor::Request;
use crate::error::Result;
use crate::script::Template;
use crate::ui::widgets;
use crate::ui::widgets::number::NumberField;
use crate::world::{Grid, SampleStep, TILE_METRES, TileCoord};

pub(crate) const TEMPLATES: [(Template, &str, &str); 5] = [
    (Template::Flat, "Flat", "Grass at height 0"),
    (Template::Hills, "Hills", "Rolling painted ground"),
    (Template::Arena, "Arena", "A volcanic arena in a lake of lava"),
    (Template::Duel, "Duel", "An arena 60 m across, to build a game on"),
    (Template::Sky, "Sky", "Empty until you draw an island"),
];

pub(crate) struct NewMap {
    template: Template,
    tiles: Vec2,
    step: SampleStep,
    seed: f32,
}

fn default_tiles(template: Template) -> Vec2 {
    Vec2::splat(if template == Template::Duel { 1.0 } else { 4.0 })
}

impl NewMap {
    pub fn of(template: Template) -> Self {
        Self { template, tiles: default_tiles(template), step: SampleStep::Metre, seed: 0.0 }
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let is_default_size = self.tiles == default_tiles(self.template);
        if widgets::segmented_control(ui, &mut self.template, &TEMPLATES) && is_default_size {
            self.tiles = default_tiles(self.template);
        }
        widgets::section(ui, "Size");
        for (name, tiles) in [("West to east", &mut self.tiles.x), ("South to north", &mut self.tiles.y)] {
            NumberField::integer(name, " tiles", 1.0..=Grid::MAX_TILES as f32, "A tile is 256 m")
                .row(ui, tiles);
        }
        let kilometres = self.tiles.round() * TILE_METRES as f32 / 1000.0;
        ui.weak(format!(
            "{:.2} × {:.2} km, which is {:.2} km²",
            kilometres.x,
            kilometres.y,
            kilometres.element_product()
        ));
        let steps = [
            (SampleStep::Metre, "1 m between samples", "For open worlds"),
            (SampleStep::HalfMetre, "0.5 m between samples", "Finer, with four times the data"),
        ];
        widgets::segmented_control(ui, &mut self.step, &steps);
        ui.add_enabled_ui(matches!(self.template, Template::Hills | Template::Arena), |ui| {
            NumberField::integer("Seed", "", 0.0..=999_999.0, "The same seed gives the same map")
                .row(ui, &mut self.seed)
        });
    }

    pub fn request(&self) -> Result<Request> {
        let grid = Grid::new(TileCoord::default(), self.tiles.round().as_ivec2(), self.step)?;
        Ok(Request::New { template: self.template, grid, seed: self.seed.round() as u64 })
    }
}
