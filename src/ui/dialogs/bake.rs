//! The bake dialog, and the bar that toggles between live and baked terrain.

use egui::{Align2, Area, Id, ProgressBar, Rect, RichText, Ui, vec2};
use lucide_icons::Icon;
use strum::VariantArray;

use crate::bake::{BakeSettings, Baker};
use crate::check::pluralise;
use crate::editor::{ALLOW_CONFLICTS, Command, Editor};
use crate::render::DrawStats;
use crate::ui::commands::Commands;
use crate::ui::tools::sections::agent::agent_fields;
use crate::ui::widgets::number::NumberField;
use crate::ui::{keys, theme, widgets};

const DIALOG_WIDTH: f32 = 380.0;

fn max_error() -> NumberField<'static> {
    NumberField::length("Max error", 0.01..=5.0, "How far the mesh may lie above or below any sample")
        .decimals(2)
}

/// Shows the checkbox that allows conflicts. Returns whether a bake or an export may proceed, given those known.
pub(super) fn allow_conflicts(ui: &mut Ui, conflicts: usize, allows: &mut bool) -> bool {
    if conflicts > 0 {
        ui.colored_label(theme::CONFLICT, format!("A merge has left {}", pluralise(conflicts, "conflict")));
    }
    ui.checkbox(allows, ALLOW_CONFLICTS).on_hover_text("The output uses the map as it is shown");
    conflicts == 0 || *allows
}

/// Returns `Some(true)` to bake, `Some(false)` to cancel, or `None` while the dialog stays open.
pub(crate) fn dialog(ctx: &egui::Context, editor: &mut Editor) -> Option<bool> {
    let BakeSettings { sun, agent, .. } =
        BakeSettings::defaults_for(editor.context.map.contents_without_preview());
    let tiles = editor.context.map.contents_without_preview().grid().size.element_product();
    let conflicts = editor.review.conflicts().count();
    let options = &mut editor.bake;
    let ([bake, cancel], escaped) = widgets::dialog(ctx, "Bake", DIALOG_WIDTH, |ui| {
        let tiles = pluralise(tiles as usize, "tile");
        ui.weak(format!(
            "Game-ready data for {tiles}. Baking into the same folder again rebuilds only what has changed."
        ));
        let titles = [
            ("Meshes", "Three levels of detail, as .glb"),
            ("Lightmaps", "Sun, sky and lava glow"),
            ("Navigation", "Where an agent can walk"),
        ];
        for (baker, (title, tip)) in Baker::VARIANTS.iter().copied().zip(titles) {
            ui.separator();
            let mut is_on = options.bakers.contains(&baker);
            if ui.checkbox(&mut is_on, title).on_hover_text(tip).changed() {
                options.bakers.retain(|&other| other != baker);
                if is_on {
                    options.bakers.push(baker);
                }
            }
            ui.add_enabled_ui(is_on, |ui| match baker {
                Baker::Mesh => {
                    max_error().row(ui, &mut options.max_error);
                }
                Baker::Light => {
                    ui.weak(format!(
                        "The map's sun, at {:.0}° and {:.0}° high. The Scene tool moves it.",
                        sun.azimuth, sun.elevation
                    ));
                }
                Baker::Nav => {
                    agent_fields(ui, &mut options.agent, |number, ui, value| number.row(ui, value));
                    ui.weak(format!(
                        "The map's slope limit, {:.0}°. The Walk tool sets it.",
                        agent.slope_limit
                    ));
                }
            });
        }
        ui.separator();
        let may_proceed = allow_conflicts(ui, conflicts, &mut options.allows_conflicts);
        ui.add_space(4.0);
        let is_ready = may_proceed && !options.bakers.is_empty();
        widgets::from_right(ui, |ui| {
            let bake = ui.add_enabled_ui(is_ready, |ui| widgets::default_button(ui, "Choose a Folder…"));
            [bake.inner, ui.button("Cancel").clicked()]
        })
    });
    (bake || cancel || escaped).then_some(bake)
}

fn format_stats(DrawStats { triangles, draw_calls }: DrawStats) -> String {
    let digits = triangles.to_string();
    let groups = Vec::from_iter(digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy));
    format!("{} triangles, {}", groups.join(","), pluralise(draw_calls, "draw"))
}

/// Shows the bake preview's bar. `stats` holds the draw statistics of the live and the baked terrain in view.
pub(crate) fn bar(
    ctx: &egui::Context,
    view: Rect,
    editor: &mut Editor,
    stats: Option<[DrawStats; 2]>,
    commands: &mut Commands,
) {
    let Some(is_baked) = editor.display.shows_baked else { return };
    let area = Area::new(Id::unique("baked"))
        .fixed_pos(view.right_bottom() - vec2(12.0, 14.0))
        .pivot(Align2::RIGHT_BOTTOM);
    area.fade_in(false).show(ctx, |ui| {
        theme::card().inner_margin(egui::Margin::symmetric(12, 9)).show(ui, |ui| {
            ui.set_width(280.0);
            ui.horizontal(|ui| {
                ui.label("Bake preview");
                widgets::from_right(ui, |ui| {
                    let close = widgets::icon_button(ui, Icon::X, "Close the bake preview", false);
                    if close.on_hover_text(keys::tip(ctx, "Close", &[Command::ShowBaked])).clicked() {
                        commands.push(Command::ShowBaked);
                    }
                });
            });
            let tip = keys::tip(ctx, "Toggle between live and baked terrain", &[Command::FlipBaked]);
            if widgets::segmented_control(
                ui,
                &mut { is_baked },
                &[(false, "Live", &tip), (true, "Baked", &tip)],
            ) {
                commands.push(Command::FlipBaked);
            }
            match (editor.jobs.bake_preview.fraction(), stats) {
                (Some(fraction), _) => {
                    ui.add(
                        ProgressBar::new(fraction)
                            .text("Baking the terrain in view")
                            .fill(theme::ACCENT_FILL),
                    );
                }
                (None, Some(stats)) => {
                    for (name, stats, is_shown) in
                        [("Live", stats[0], !is_baked), ("Baked", stats[1], is_baked)]
                    {
                        let text = RichText::new(format_stats(stats));
                        widgets::labelled(ui, name, |ui| ui.label(if is_shown { text } else { text.weak() }));
                    }
                }
                (None, None) => {
                    ui.weak("Showing live terrain during the edit");
                }
            }
            max_error().row(ui, &mut editor.bake.max_error);
        });
    });
}
