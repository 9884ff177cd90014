//! The hint that a tool gives on its first use.

use egui::{Align2, Area, Id, Label, Rect, vec2};
use lucide_icons::Icon;

use crate::editor::tools::Lesson;
use crate::editor::{Editor, Preferences};
use crate::ui::{keys, theme, widgets};

const WIDTH: f32 = 250.0;

#[derive(Default)]
pub(super) struct ToolHint {
    /// The visible hint, with the counts of maps opened and of undo steps when it appeared.
    showing: Option<(Lesson, u64, usize)>,
}

impl ToolHint {
    /// A hint never returns once it is closed or its tool has made an edit. Without a `view`, it is not drawn.
    pub fn show(
        &mut self,
        ctx: &egui::Context,
        view: Option<Rect>,
        editor: &Editor,
        preferences: &mut Preferences,
    ) {
        let lesson = Lesson::on(editor.context.tool);
        let steps = editor.context.map.history().0.len();
        let is_covered = editor.panels.history || editor.panels.play_settings;
        if !preferences.gives_hints || preferences.learned.contains(&lesson) || is_covered {
            self.showing = None;
            return;
        }
        let before = self.showing.replace((lesson, editor.maps_opened, steps));
        let mut is_learned = before
            .is_some_and(|(shown, maps, done)| (shown, maps) == (lesson, editor.maps_opened) && steps > done);
        let Some(view) = view else {
            if is_learned {
                preferences.learned.push(lesson);
            }
            return;
        };
        let area = Area::new(Id::unique("hint"))
            .pivot(Align2::RIGHT_TOP)
            .fixed_pos(view.right_top() + vec2(-12.0, 12.0));
        area.fade_in(false).show(ctx, |ui| {
            theme::card().inner_margin(10).show(ui, |ui| {
                ui.set_width(WIDTH);
                ui.horizontal(|ui| {
                    ui.label(widgets::icon(Icon::Lightbulb, 15.0).color(theme::ACCENT));
                    widgets::caption(ui, editor.context.tool.name());
                    widgets::from_right(ui, |ui| {
                        ui.spacing_mut().item_spacing.x = 3.0;
                        is_learned |= widgets::icon_action(ui, Icon::X, "Close the hint");
                        preferences.gives_hints =
                            !widgets::icon_action(ui, Icon::LightbulbOff, "Turn off hints");
                    });
                });
                ui.add(
                    Label::new(
                        lesson.text(preferences.uses_trackpad == Some(true)).replace("Ctrl", keys::CTRL),
                    )
                    .wrap(),
                );
            });
        });
        if is_learned {
            preferences.learned.push(lesson);
            ctx.request_repaint();
        }
    }
}
