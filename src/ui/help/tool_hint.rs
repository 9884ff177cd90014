//! The hint that a tool gives on its first use.

use egui::{Align2, Area, Id, Label, Rect, vec2};
use lucide_icons::Icon;

use crate::editor::tools::Lesson;
use crate::editor::{Editor, Preferences};
use crate::ui::{keys, theme, widgets};

const WIDTH: f32 = 250.0;

#[derive(Default)]
pub(super) struct ToolHint {
    /// The one that shows, with the maps opened and the steps done when it came up.
    showing: Option<(Lesson, u64, usize)>,
}

impl ToolHint {
    /// It goes for good when it is closed, or once the tool has made an edit. Without a `view`, it waits.
    pub fn show(
        &mut self,
        ctx: &egui::Context,
        view: Option<Rect>,
        editor: &Editor,
        preferences: &mut Preferences,
    ) {
        let (lesson, steps) = (Lesson::on(editor.context.tool), editor.context.map.history().0.len());
        if !preferences.gives_hints || preferences.learned.contains(&lesson) || editor.panels.history {
            return self.showing = None;
        }
        let before = self.showing.replace((lesson, editor.maps_opened, steps));
        let mut is_learned = before
            .is_some_and(|(shown, maps, done)| (shown, maps) == (lesson, editor.maps_opened) && steps > done);
        let Some(view) = view else { return preferences.learned.extend(is_learned.then_some(lesson)) };
        let place = Area::new(Id::unique("hint"))
            .pivot(Align2::RIGHT_TOP)
            .fixed_pos(view.right_top() + vec2(-12.0, 12.0));
        place.fade_in(false).show(ctx, |ui| {
            theme::card().inner_margin(10).show(ui, |ui| {
                ui.set_width(WIDTH);
                ui.horizontal(|ui| {
                    ui.label(widgets::icon(Icon::Lightbulb, 15.0).color(theme::ACCENT));
                    widgets::caption(ui, editor.context.tool.name());
                    widgets::from_right(ui, |ui| {
                        ui.spacing_mut().item_spacing.x = 3.0;
                        is_learned |= widgets::action(ui, Icon::X, "Close the hint");
                        preferences.gives_hints =
                            !widgets::action(ui, Icon::LightbulbOff, "Give no more hints");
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
