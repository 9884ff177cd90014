//! The play-test HUD: health, the clock, and a button for each action.

use egui::{Align2, Area, Color32, Id, Margin, Mesh, ProgressBar, Rect, RichText, vec2};

use crate::editor::{Command, PlayTest, format_time};
use crate::lava::Kind;
use crate::ui::commands::Commands;
use crate::ui::{theme, widgets};

const ACTIONS: [(Command, &str, &str); 5] = [
    (Command::Jump, "Jump", "Jump. The middle mouse button also jumps"),
    (
        Command::Cast(Kind::Puddle),
        "Puddle",
        "Cast lava where you click next, for 15 s. The map does not change",
    ),
    (Command::Cast(Kind::Clearing), "Clearing", "Clear lava away where you click next, for 15 s"),
    (Command::TopDown, "Top-down", "Switch between top-down and third-person cameras"),
    (Command::Respawn, "Respawn", "Go back to the start"),
];

pub(crate) fn show(ctx: &egui::Context, view: Rect, play: &PlayTest, commands: &mut Commands) {
    if play.is_burning() {
        damage_vignette(ctx, view, 1.0 - 0.6 * play.health() as f32);
    }
    let area = |name: &str, pivot, at| Area::new(Id::unique(name)).pivot(pivot).fixed_pos(at).fade_in(false);
    area("hud", Align2::CENTER_BOTTOM, view.center_bottom() - vec2(0.0, 14.0)).show(ctx, |ui| {
        theme::card().inner_margin(Margin::symmetric(12, 7)).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.label(widgets::icon(lucide_icons::Icon::Heart, 15.0).color(theme::DANGER));
                let fill =
                    if play.health() > 0.5 && !play.is_burning() { theme::SUCCESS } else { theme::DANGER };
                let health = ProgressBar::new(play.health() as f32)
                    .desired_width(130.0)
                    .desired_height(10.0)
                    .fill(fill);
                ui.add(health)
                    .accessible_name("Health")
                    .on_hover_text("Health. Lava drains it in about two seconds");
                ui.add_sized([44.0, theme::ROW], egui::Label::new(format_time(play.seconds().floor())))
                    .on_hover_text("The time on the lava's timeline");
                widgets::divider(ui);
                ui.spacing_mut().item_spacing.x = 3.0;
                for action in ACTIONS {
                    commands.text_button(ui, action, 78.0);
                }
                widgets::divider(ui);
                commands.text_button(
                    ui,
                    (Command::PlayTest, "Stop", "Stop the play-test, and return to the editor"),
                    64.0,
                );
            });
        });
    });
    if let Some(message) = play.message() {
        area("news", Align2::CENTER_CENTER, view.lerp_inside(vec2(0.5, 0.25))).interactable(false).show(
            ctx,
            |ui| {
                theme::card()
                    .show(ui, |ui| ui.add(egui::Label::new(RichText::new(message).heading()).extend()));
            },
        );
    }
}

/// A red vignette around the edges of the viewport.
fn damage_vignette(ctx: &egui::Context, view: Rect, strength: f32) {
    let mut mesh = Mesh::default();
    let inner = view.scale_from_center(0.55);
    for (rect, colour) in
        [(view, theme::DAMAGE_VIGNETTE.gamma_multiply(strength)), (inner, Color32::TRANSPARENT)]
    {
        for corner in [rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom()] {
            mesh.colored_vertex(corner, colour);
        }
    }
    for corner in 0..4 {
        let next = (corner + 1) % 4;
        mesh.add_triangle(corner, next, 4 + corner);
        mesh.add_triangle(next, 4 + next, 4 + corner);
    }
    ctx.layer_painter(egui::LayerId::background()).add(mesh);
}
