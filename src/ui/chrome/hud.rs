//! The play-test HUD: health, the clock, the state of the round, and a button for each action.

use egui::{Align2, Area, Color32, Id, Margin, Mesh, ProgressBar, Rect, RichText, Ui, vec2};
use lucide_icons::Icon;

use crate::edit::Edit;
use crate::editor::{Command, OpenMap, PlayTest, format_time};
use crate::lava::Kind;
use crate::ui::commands::Commands;
use crate::ui::widgets::elide;
use crate::ui::{theme, widgets};
use crate::world::PlaySettings;

const ACTIONS: [(Command, &str, &str); 5] = [
    (Command::Jump, "Jump", "Jump. The middle mouse button also jumps"),
    (
        Command::Cast(Kind::Puddle),
        "Puddle",
        "Cast lava where you click next, for 15 s. The map does not change",
    ),
    (Command::Cast(Kind::Clearing), "Clearing", "Clear lava away where you click next, for 15 s"),
    (Command::Push, "Push", "Throw a bolt to where you click next. It knocks back whoever it hits"),
    (Command::Respawn, "Respawn", "Go back to the start. With bots, the round begins again"),
];
const CAMERAS: [(Command, &str, &str); 2] = [
    (Command::TopDown, "Top-down", "Look from above, with north up"),
    (Command::FirstPerson, "First-person", "Look through the character's eyes"),
];

pub(crate) fn show(
    ctx: &egui::Context,
    view: Rect,
    play: &PlayTest,
    map: &mut OpenMap,
    commands: &mut Commands,
) {
    if play.is_burning() {
        damage_vignette(ctx, view, 1.0 - 0.6 * play.health() as f32);
    }
    let area = |name: &str, pivot, at| Area::new(Id::unique(name)).pivot(pivot).fixed_pos(at).fade_in(false);
    area("hud", Align2::CENTER_BOTTOM, view.center_bottom() - vec2(0.0, 14.0)).show(ctx, |ui| {
        theme::card().inner_margin(Margin::symmetric(12, 7)).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.label(widgets::icon(Icon::Heart, 15.0).color(theme::DANGER));
                let fill =
                    if play.health() > 0.5 && !play.is_burning() { theme::SUCCESS } else { theme::DANGER };
                let health = ProgressBar::new(play.health() as f32)
                    .desired_width(130.0)
                    .desired_height(10.0)
                    .fill(fill);
                ui.add(health)
                    .accessible_name("Health")
                    .on_hover_text(format!("Health, of {}", play.settings().health));
                ui.add_sized(
                    [30.0, theme::ROW],
                    egui::Label::new(format!("{:.0}", play.health() * f64::from(play.settings().health))),
                );
                widgets::divider(ui);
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
    let small_card = || theme::card().inner_margin(Margin::symmetric(12, 7));
    area("play options", Align2::RIGHT_TOP, view.right_top() + vec2(-10.0, 10.0)).show(ctx, |ui| {
        small_card().show(ui, |ui| widgets::tight_row(ui, |ui| options(ui, play.settings(), map, commands)));
    });
    let status = status(play);
    if !status.is_empty() {
        area("round", Align2::LEFT_TOP, view.left_top() + vec2(10.0, 10.0)).interactable(false).show(
            ctx,
            |ui| {
                small_card().show(ui, |ui| {
                    for (icon, text) in status {
                        ui.horizontal(|ui| {
                            ui.label(widgets::icon(icon, 14.0).color(theme::ACCENT));
                            ui.label(elide::widget_text(ui, text, elide::MAX_MENU_TEXT_WIDTH));
                        });
                    }
                });
            },
        );
    }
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

fn options(ui: &mut Ui, settings: PlaySettings, map: &mut OpenMap, commands: &mut Commands) {
    for camera in CAMERAS {
        commands.text_button(ui, camera, 92.0);
    }
    widgets::divider(ui);
    let mut step = |ui: &mut Ui, icon, name, bots: Option<u8>| {
        let bots = bots.filter(|&bots| bots <= PlaySettings::MAX_BOTS);
        if ui.add_enabled_ui(bots.is_some(), |ui| widgets::icon_action(ui, icon, name)).inner {
            map.apply_if_some(bots.map(|bots| Edit::Play(PlaySettings { bots, ..settings })));
        }
    };
    step(ui, Icon::Minus, "Remove a bot", settings.bots.checked_sub(1));
    let count = format!("{} bot{}", settings.bots, if settings.bots == 1 { "" } else { "s" });
    ui.add_sized([46.0, theme::ROW], egui::Label::new(count));
    step(ui, Icon::Plus, "Add a bot", Some(settings.bots + 1));
    widgets::divider(ui);
    commands.icons(ui, &[(Command::PlaySettings, Icon::Settings2)]);
}

/// The phase, the opponents that are left, and the zones that the player is in.
fn status(play: &PlayTest) -> Vec<(Icon, String)> {
    let phase = play.phase().map(|phase| (Icon::Hourglass, phase.name().to_owned()));
    let opponents = play.opponents().map(|count| (Icon::Swords, format!("{count} left against you")));
    let zones = play.zones().take(4).map(|zone| (Icon::Target, format!("In {}", zone.name())));
    phase.into_iter().chain(opponents).chain(zones).collect()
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
