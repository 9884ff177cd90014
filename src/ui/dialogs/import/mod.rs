//! The heightmap import dialog, which previews the result before the map changes.

mod fields;
mod preview;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use egui::{RichText, Ui};
use lucide_icons::Icon;

use crate::editor::{Editor, ImportPreview, ImportSummary, OpenMap, Request, WeightMap};
use crate::error::Result;
use crate::formats::heightmap::ScaledHeightmap;
use crate::lava::Area;
use crate::script::image_file;
use crate::ui::{theme, widgets};
use preview::{HeightmapPreview, SIDE};

const FIELDS_WIDTH: f32 = 310.0;

pub(crate) enum ImportChoice {
    Import(Box<Request>),
    /// The file is a texture, not a heightmap.
    AsMaterial(PathBuf),
    AddWeightMaps,
    Cancel,
}

pub(crate) struct ImportDialog {
    draft: ImportPreview,
    preview: HeightmapPreview,
    /// A dropped image may turn out to be a material once it has been read.
    may_be_material: bool,
    /// Whether the heightmap's level follows the ground under it, as it does until the user sets a level.
    rests_on_ground: bool,
}

fn name_of(file: &Path) -> String {
    file.file_name().unwrap_or_default().to_string_lossy().into()
}

fn remark(ui: &mut Ui, icon: Icon, colour: egui::Color32, text: &str) {
    ui.horizontal_top(|ui| {
        ui.label(widgets::icon(icon, 14.0).color(colour));
        ui.add(egui::Label::new(text).wrap());
    });
}

impl ImportDialog {
    pub fn new(ctx: &egui::Context, file: &Path, was_dropped: bool) -> Self {
        let ctx = ctx.clone();
        let draft = ImportPreview::new(file, Arc::new(move || ctx.request_repaint()));
        Self {
            draft,
            preview: HeightmapPreview::default(),
            may_be_material: was_dropped,
            rests_on_ground: false,
        }
    }

    pub fn file(&self) -> &Path {
        self.draft.import.file.as_ref()
    }

    pub fn shows_map(&self) -> bool {
        !self.draft.is_for_new_map
    }

    pub fn add_weight_maps(&mut self, files: impl IntoIterator<Item = PathBuf>) {
        self.draft.weight_maps.extend(files.into_iter().map(|file| WeightMap { file, layers: None }));
    }

    pub fn show(&mut self, ctx: &egui::Context, editor: &Editor) -> Option<ImportChoice> {
        let contents = editor.context.map.contents_without_preview();
        self.draft.update(contents);
        if let Some(heightmap) = self.draft.heightmap()
            && std::mem::take(&mut self.may_be_material)
            && heightmap.is_colour_image
        {
            return Some(ImportChoice::AsMaterial(self.file().into()));
        }
        let outcome = self.draft.summary(contents, editor.context.map.committed().ground());
        let (choice, escaped) = widgets::dialog(ctx, "Import Heightmap", SIDE + FIELDS_WIDTH + 20.0, |ui| {
            let columns = ui.horizontal_top(|ui| {
                ui.vertical(|ui| self.show_preview(ui, &outcome, editor));
                ui.add_space(8.0);
                let max_height = (ctx.content_rect().height() - 190.0).max(200.0);
                widgets::scrolled(ui, "fields", max_height, |ui| {
                    ui.vertical(|ui| self.fields(ui, editor)).inner
                })
            });
            ui.add_space(6.0);
            ui.horizontal(|ui| self.buttons(ui, outcome.is_ok(), &editor.context.map)).inner.or(columns.inner)
        });
        choice.or(escaped.then_some(ImportChoice::Cancel))
    }

    fn show_preview(&mut self, ui: &mut Ui, outcome: &Result<ImportSummary>, editor: &Editor) {
        let contents = editor.context.map.contents_without_preview();
        ui.set_width(SIDE);
        // A minimum height keeps the dialog still as warnings come and go.
        ui.set_min_height((SIDE + 140.0).min(ui.ctx().content_rect().height() - 130.0));
        let side = SIDE.min(ui.ctx().content_rect().height() - 280.0);
        let (frame, _) = ui.allocate_exact_size(egui::Vec2::splat(side), egui::Sense::hover());
        ui.painter().rect_filled(frame, theme::RADIUS, theme::FIELD);
        let draft = &self.draft;
        let mut moved_to = None;
        ui.add(egui::Label::new(RichText::new(name_of(self.file())).strong()).truncate());
        if let (Some(heightmap), Ok(scaled)) =
            (draft.heightmap(), draft.import.scaled_heightmap(draft.map_step(contents).metres()))
        {
            self.preview.update(ui.ctx(), heightmap, &scaled, draft.import.flip_y);
            if draft.is_for_new_map {
                let grid = outcome.as_ref().ok().map(|outcome| outcome.grid);
                self.preview.show_alone(ui, frame, scaled.extent(), grid);
            } else {
                let footprint = Area { min: draft.import.at, max: draft.import.at + scaled.extent() };
                let feather = draft.import.feather(&scaled);
                moved_to = self.preview.show_on_map(
                    ui,
                    frame,
                    (footprint, feather),
                    contents.grid(),
                    editor.jobs.far_terrain.terrain.world_map.as_ref(),
                );
            }
            show_dimensions(ui, &scaled);
        }
        match (draft.progress(), outcome) {
            (Some(fraction), _) => {
                let bar = egui::Rect::from_center_size(frame.center(), egui::vec2(200.0, 6.0));
                ui.place(bar, egui::ProgressBar::new(fraction).desired_height(bar.height()));
                ui.ctx().request_repaint_after(Duration::from_millis(100));
            }
            (None, Ok(outcome)) => {
                widgets::scrolled(ui, "notes", ui.ctx().content_rect().height() - side - 190.0, |ui| {
                    for note in &outcome.notes {
                        remark(ui, Icon::TriangleAlert, theme::CAUTION, &note.text);
                    }
                });
            }
            (None, Err(cause)) => {
                let file = cause.file().map_or(String::new(), |file| name_of(file) + ": ");
                let message = file + cause.cause_without_flags();
                widgets::scrolled(ui, "refusal", ui.ctx().content_rect().height() - side - 190.0, |ui| {
                    remark(ui, Icon::CircleAlert, theme::DANGER, &message);
                    if let Some(command) = cause.command() {
                        ui.add(egui::Label::new(RichText::new(command).monospace().small()).wrap());
                        if ui.button("Copy Command").on_hover_text("To paste into a terminal").clicked() {
                            ui.ctx().copy_text(command.into());
                        }
                    }
                });
            }
        }
        if let Some(position) = moved_to {
            // On whole samples, a source with the map's sample spacing is imported without resampling.
            self.draft.import.at = position.round();
        }
    }

    fn fields(&mut self, ui: &mut Ui, editor: &Editor) -> Option<ImportChoice> {
        let draft = &mut self.draft;
        let contents = editor.context.map.contents_without_preview();
        ui.set_width(FIELDS_WIDTH);
        let destinations = [
            (true, "New Map", "Create a map that fits the heightmap"),
            (false, "This Map", "Import into the open map, as one undo step"),
        ];
        if widgets::segmented_control(ui, &mut draft.is_for_new_map, &destinations) {
            draft.import.level = None;
            self.rests_on_ground = !draft.is_for_new_map;
            draft.put_at(editor.context.view.controller.focus(), contents.grid());
        }
        if self.rests_on_ground {
            draft.rest_on(editor.context.map.committed().ground());
        }
        let step = draft.map_step(contents);
        fields::placement(ui, draft, step);
        widgets::section(ui, "File");
        fields::file(ui, draft);
        let level = draft.import.level;
        fields::scale(ui, draft, step.metres());
        self.rests_on_ground &= level == draft.import.level;
        widgets::section(ui, "Paint");
        let materials = draft.materials(contents);
        fields::paint(ui, draft, &materials).then_some(ImportChoice::AddWeightMaps)
    }

    fn buttons(&self, ui: &mut Ui, is_possible: bool, map: &OpenMap) -> Option<ImportChoice> {
        let tip = "Import it as a texture to paint with, not as terrain";
        let may_be_texture =
            self.draft.heightmap().is_some_and(|heightmap| heightmap.native_range(None).is_none());
        if may_be_texture
            && image_file::is_image(self.file())
            && ui.button("Add as a Material").on_hover_text(tip).clicked()
        {
            return Some(ImportChoice::AsMaterial(self.file().into()));
        }
        let is_ready = is_possible && self.draft.progress().is_none();
        widgets::from_right(ui, |ui| {
            let import = ui.add_enabled_ui(is_ready, |ui| widgets::default_button(ui, "Import")).inner;
            let cancel = ui.button("Cancel").clicked();
            if import {
                Some(ImportChoice::Import(Box::new(
                    self.draft.request(map.contents_without_preview(), map.layer_id()),
                )))
            } else {
                cancel.then_some(ImportChoice::Cancel)
            }
        })
    }
}

fn show_dimensions(ui: &mut Ui, scaled: &ScaledHeightmap) {
    let samples = scaled.samples();
    let extent = scaled.extent();
    let tiles = scaled.tiles();
    let (lowest, highest) = scaled.range();
    ui.weak(format!(
        "{} × {} samples make {:.0} × {:.0} m, in {} × {} tiles",
        samples.x, samples.y, extent.x, extent.y, tiles.x, tiles.y
    ));
    ui.weak(format!("Heights from {lowest:.1} to {highest:.1} m"));
}
