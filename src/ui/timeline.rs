//! The lava's timeline, for a map whose shapes change with time.

use egui::Ui;
use lucide_icons::Icon;

use super::widgets::{self, Number};
use crate::editor::Editor;

pub(super) fn show(ui: &mut Ui, editor: &mut Editor) {
    let (end, timeline) = (editor.timeline_end() as f32, &mut editor.timeline);
    if end <= 0.0 {
        return;
    }
    ui.horizontal(|ui| {
        widgets::caption(ui, "Arena time");
        let (icon, name) = if timeline.is_playing { (Icon::Pause, "Pause") } else { (Icon::Play, "Play") };
        let mut seconds = timeline.seconds as f32;
        if widgets::icon_button(ui, icon, name, timeline.is_playing)
            .on_hover_text("Watch the shapes change with time")
            .clicked()
        {
            timeline.is_playing ^= true;
            timeline.seconds = if seconds < end { timeline.seconds } else { 0.0 };
        }
        widgets::from_right(ui, |ui| {
            let tip = "Seconds after the arena's start";
            if Number::whole("Time", " s", 0.0..=end, tip).field(ui, &mut seconds) {
                timeline.seconds = seconds.into();
            }
            let mut share = seconds / end;
            if widgets::rail(ui, "Time slider", ui.available_width(), &mut share, None)
                .on_hover_text(tip)
                .changed()
            {
                timeline.seconds = (share * end).into();
            }
        });
    });
}
