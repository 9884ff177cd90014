//! The panel beside the world map: typed coordinates, the legend, the work area, and the map's size.

use egui::{Color32, Key, Sense, Stroke, StrokeKind, TextEdit, Ui, vec2};
use glam::DVec2;

use super::{WorldMap, changed_tiles};
use crate::check::pluralise;
use crate::edit::{Edit, Grow};
use crate::editor::{Command, Editor, FLY_TO_RADIUS};
use crate::ui::commands::Commands;
use crate::ui::tools::area;
use crate::ui::widgets::number::NumberField;
use crate::ui::{problems, theme, widgets};
use crate::world::{Grid, TileCoord};

/// Parses metres east and north, as the status bar, `check` or a script writes them, or a tile's name.
fn parse_position(text: &str) -> Option<DVec2> {
    let text = text.trim().trim_end_matches(['m', ' ']).trim_matches(['(', ')', '[', ']']).replace('−', "-");
    if let Some((x, y)) = text.trim_end_matches(".tile").split_once('_') {
        return Some(TileCoord::new(x.parse::<i16>().ok()?.into(), y.parse::<i16>().ok()?.into()).centre());
    }
    let numbers = text.split([',', ';', ' ']).filter(|part| !part.is_empty()).map(|part| part.parse().ok());
    <[f64; 2]>::try_from(numbers.collect::<Option<Vec<f64>>>()?).ok().map(DVec2::from)
}

fn legend_row(ui: &mut Ui, colour: Color32, is_filled: bool, name: &str, count: &str) {
    ui.horizontal(|ui| {
        let (rect, _) = ui.allocate_exact_size(vec2(12.0, 12.0), Sense::hover());
        ui.painter().rect(
            rect,
            1,
            colour.gamma_multiply(0.4 * f32::from(is_filled)),
            Stroke::new(1.5, colour),
            StrokeKind::Inside,
        );
        widgets::labelled(ui, name, |ui| ui.weak(count));
    });
}

impl WorldMap {
    pub fn show_panel(&mut self, ui: &mut Ui, editor: &mut Editor, commands: &mut Commands) {
        ui.heading("World Map");
        ui.weak("Click anywhere to go there.");
        widgets::section(ui, "Go to");
        self.go_to(ui, editor);
        widgets::section(ui, "Legend");
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            legend_row(ui, Color32::WHITE, false, "Active region", "");
            let kinds = changed_tiles(editor)
                .into_iter()
                .rev()
                .take(2 + usize::from(editor.context.map.baseline().is_some()));
            for (name, colour, tiles) in kinds {
                legend_row(ui, colour, true, name, &tiles.len().to_string());
            }
        });
        let results = editor.review.results();
        let tally = match (results.fraction < 1.0, problems::tally(&results.problems)) {
            (true, _) => format!("Checking, {:.0} %", 100.0 * results.fraction),
            (_, tally) if tally.is_empty() => "No problems".into(),
            (_, tally) => tally,
        };
        commands.row(ui, &[(Command::Problems, &tally, "List the problems")]);
        widgets::section(ui, "Work area");
        area::bounds(
            ui,
            editor.context.map.work_area(),
            "None. Hold Shift and drag one out, or:",
            &mut editor.context,
            commands,
        );
        widgets::section(ui, "Grow or crop");
        self.size(ui, editor);
    }

    fn go_to(&mut self, ui: &mut Ui, editor: &mut Editor) {
        let grid = editor.context.map.committed().grid;
        let here = grid.nearest_point(editor.context.view.controller.focus());
        let is_submitted = widgets::from_right(ui, |ui| {
            let is_clicked = ui.button("Go").on_hover_text("Fly to these coordinates").clicked();
            let field = TextEdit::singleline(&mut self.typed)
                .hint_text(format!("{:.0}, {:.0}", here.x, here.y))
                .desired_width(f32::INFINITY);
            let field = ui
                .add(field)
                .accessible_name("Coordinates")
                .on_hover_text("Metres east and north, or a tile such as 12_30");
            if std::mem::take(&mut self.focuses_go_to) {
                field.request_focus();
            }
            self.is_mistyped &= !field.changed();
            is_clicked || field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter))
        });
        if is_submitted {
            if let Some(position) = parse_position(&self.typed)
                && grid.contains(position)
            {
                editor.context.view.fly_to(position, FLY_TO_RADIUS, &editor.context.map);
                editor.panels.world_map = false;
            } else {
                self.is_mistyped = true;
                self.focuses_go_to = true;
            }
        }
        if self.is_mistyped {
            let low = grid.south_west();
            let high = grid.north_east();
            ui.colored_label(
                theme::DANGER,
                format!("Type metres east and north, from {}, {} to {}, {}.", low.x, low.y, high.x, high.y),
            );
        }
    }

    fn size(&mut self, ui: &mut Ui, editor: &mut Editor) {
        let Grow { west, east, south, north } = &mut self.growth;
        for row in [[("West", west), ("East", east)], [("South", south), ("North", north)]] {
            ui.columns(2, |columns| {
                for (ui, (side, tiles)) in columns.iter_mut().zip(row) {
                    let name = format!("{side} tiles");
                    let max = Grid::MAX_TILES as f32;
                    let mut value = *tiles as f32;
                    let number = NumberField::integer(
                        &name,
                        "",
                        -max..=max,
                        "Tiles of 256 m to add. A negative number crops",
                    )
                    .speed(0.1);
                    widgets::labelled(ui, side, |ui| number.field(ui, &mut value));
                    *tiles = value.round() as i32;
                }
            });
        }
        let mut planned = editor.context.map.contents_without_preview().clone();
        let outcome = self.growth.apply(&mut planned).map(|()| planned.grid());
        match &outcome {
            _ if editor.context.map.work_area().is_some() => ui.weak("Clear the work area first."),
            Ok(grid) => {
                let square_kilometres = grid.area().size().element_product() / 1e6;
                ui.weak(format!(
                    "{} × {}, {square_kilometres:.1} km²",
                    grid.size.x,
                    pluralise(grid.size.y as usize, "tile")
                ))
            }
            Err(cause) => ui.colored_label(theme::DANGER, cause.to_string()),
        };
        let is_ready =
            outcome.is_ok() && self.growth != Grow::default() && editor.context.map.work_area().is_none();
        let button = [((), "Apply New Size", "Existing content stays in place. This can be undone")];
        if ui.add_enabled_ui(is_ready, |ui| widgets::button_row(ui, &button)).inner.is_some() {
            editor.context.map.apply(Edit::Grow(std::mem::take(&mut self.growth)));
        }
    }
}
