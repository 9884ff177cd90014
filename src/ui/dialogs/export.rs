//! The export dialog, and the report that lists the settings to enter in the engine afterwards.

use std::path::Path;

use egui::{RichText, Ui};

use super::bake;
use crate::check::pluralise;
use crate::editor::OpenMap;
use crate::export::{ExportTarget, Exported};
use crate::lava::Area;
use crate::ui::widgets::number::NumberField;
use crate::ui::{theme, widgets};

const WIDTH: f32 = 420.0;
const REPORT_WIDTH: f32 = 760.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct ExportForm {
    pub target: ExportTarget,
    pub area: Option<Area>,
    pub allows_conflicts: bool,
}

impl Default for ExportForm {
    fn default() -> Self {
        Self { target: ExportTarget::Unity, area: None, allows_conflicts: false }
    }
}

pub(crate) fn name_of(target: ExportTarget) -> &'static str {
    match target {
        ExportTarget::Unity => "Unity",
        ExportTarget::Unreal => "Unreal",
        ExportTarget::Godot => "Godot",
        ExportTarget::Geotiff => "GeoTIFF",
        ExportTarget::Gltf => "glTF",
        ExportTarget::Lava => "lava kit",
    }
}

const TARGETS: [(ExportTarget, &str); 5] = [
    (ExportTarget::Unity, "RAW heights and splat maps for a Terrain"),
    (ExportTarget::Unreal, "PNG heights and layers for a Landscape"),
    (ExportTarget::Godot, "EXR heights and a control map for Terrain3D"),
    (ExportTarget::Gltf, "One scene of the baked terrain, for Blender or any engine"),
    (ExportTarget::Geotiff, "Heights alone, in metres, for GIS tools and terrain generators"),
];

impl ExportForm {
    /// Returns `Some(true)` to export, `Some(false)` to cancel, or `None` while the dialog stays open.
    pub fn show(&mut self, ctx: &egui::Context, map: &OpenMap, conflicts: usize) -> Option<bool> {
        let whole = map.contents_without_preview().grid().area();
        let ([export, cancel], escaped) = widgets::dialog(ctx, "Export", WIDTH, |ui| {
            widgets::segmented_control(
                ui,
                &mut self.target,
                &TARGETS.map(|(target, description)| (target, name_of(target), description)),
            );
            let description = TARGETS
                .iter()
                .find(|(target, _)| *target == self.target)
                .map_or("", |(_, description)| description);
            let rest = match self.target {
                ExportTarget::Geotiff => "It holds no paint, underside, props or lava.",
                ExportTarget::Gltf => "It has colours, holes, undersides, props and lava, in whole tiles.",
                _ => "Holes, textures, props and lava go with it; the underside does not.",
            };
            ui.weak(format!("{description}.\n{rest}"));
            widgets::section(ui, "Region");
            self.area_fields(ui, whole, map.work_area().map(|area| area.area()));
            let size = self
                .area
                .unwrap_or(whole)
                .intersection(whole)
                .map(Area::size)
                .filter(|size| size.min_element() > 0.0);
            match size {
                Some(size) => ui.weak(format!("{:.0} × {:.0} m", size.x, size.y)),
                None => ui.colored_label(theme::DANGER, "That area is outside the map"),
            };
            ui.separator();
            self.footer(ui, conflicts, size.is_some())
        });
        (export || cancel || escaped).then_some(export)
    }

    /// Like [`Self::show`]. A lava kit has no options, so the dialog appears only if there are conflicts.
    pub fn show_for_kit(&mut self, ctx: &egui::Context, conflicts: usize) -> Option<bool> {
        if conflicts == 0 {
            return Some(true);
        }
        let ([export, cancel], escaped) =
            widgets::dialog(ctx, "Export Lava Kit", WIDTH, |ui| self.footer(ui, conflicts, true));
        (export || cancel || escaped).then_some(export)
    }

    /// Returns whether the export button and the cancel button were clicked.
    fn footer(&mut self, ui: &mut Ui, conflicts: usize, is_valid: bool) -> [bool; 2] {
        let may_proceed = bake::allow_conflicts(ui, conflicts, &mut self.allows_conflicts);
        ui.add_space(4.0);
        widgets::from_right(ui, |ui| {
            let export = ui.add_enabled_ui(may_proceed && is_valid, |ui| {
                widgets::default_button(ui, "Choose a Folder…")
            });
            [export.inner, ui.button("Cancel").clicked()]
        })
    }

    fn area_fields(&mut self, ui: &mut Ui, whole: Area, work_area: Option<Area>) {
        let mut is_part = self.area.is_some();
        let parts = [
            (false, "Whole Map", "Tiled, if it is too large for one terrain"),
            (true, "Custom Area", "It starts as the work area, if one is set"),
        ];
        if widgets::segmented_control(ui, &mut is_part, &parts) {
            self.area = is_part.then_some(work_area.unwrap_or(whole));
        }
        let Some(Area { min, max }) = &mut self.area else { return };
        for (name, edge) in
            [("West", &mut min.x), ("East", &mut max.x), ("South", &mut min.y), ("North", &mut max.y)]
        {
            widgets::labelled(ui, name, |ui| {
                NumberField::integer(name, " m", -1e5..=1e5, "An edge of the area").precise_field(ui, edge)
            });
        }
    }
}

/// Shows the export report. Returns whether it was closed.
pub(crate) fn report(ctx: &egui::Context, folder: &Path, exported: &Exported) -> bool {
    let width = if exported.guide.is_some() { REPORT_WIDTH } else { WIDTH };
    let (done, escaped) = widgets::dialog(ctx, "Exported", width, |ui| {
        ui.weak(format!("Wrote {} in {}", pluralise(exported.files.len(), "file"), folder.display()));
        let Some(guide) = &exported.guide else {
            for note in &exported.notes {
                ui.label(note);
            }
            return widgets::from_right(ui, |ui| widgets::default_button(ui, "Done"));
        };
        let max_height = (ctx.content_rect().height() - 240.0).max(160.0);
        theme::panel(theme::FIELD, 12, 10).corner_radius(theme::RADIUS).show(ui, |ui| {
            egui::ScrollArea::vertical()
                .max_height(max_height)
                .min_scrolled_height(max_height)
                .auto_shrink([false, true])
                .show(ui, |ui| {
                    ui.add(egui::Label::new(RichText::new(guide.trim_end()).size(12.5)).selectable(true));
                });
        });
        ui.add_space(4.0);
        widgets::from_right(ui, |ui| {
            let done = widgets::default_button(ui, "Done");
            if ui.button("Copy").on_hover_text("This text is also in the folder, as import.txt").clicked() {
                ctx.copy_text(guide.clone());
            }
            done
        })
    });
    done || escaped
}
