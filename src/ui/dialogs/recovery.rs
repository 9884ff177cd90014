//! The dialog that offers to recover autosaved work after a crash.

use crate::check::pluralise;
use crate::editor::{OpenMap, Recovery, Request};
use crate::store::AutosaveSummary;
use crate::ui::{theme, widgets};

/// Returns whether it has been answered.
pub(super) fn offer(ctx: &egui::Context, work: AutosaveSummary, map: &mut OpenMap) -> bool {
    let age = match work.saved_at.elapsed().map_or(0, |age| age.as_secs() as usize / 60) {
        0 => "a moment".into(),
        minutes @ ..120 => pluralise(minutes, "minute"),
        minutes @ ..2880 => pluralise(minutes / 60, "hour"),
        minutes => pluralise(minutes / 1440, "day"),
    };
    let name = map.root().map_or("an untitled map".into(), |_| map.name());
    let extent =
        if work.tiles > 0 { format!(", in {}", pluralise(work.tiles, "tile")) } else { String::new() };
    let (clicked, escaped) = widgets::dialog(ctx, "Recover your work?", theme::DIALOG_WIDTH, |ui| {
        ui.weak(format!(
            "Caldera stopped with unsaved changes to {name}{extent}. The last was made {age} ago."
        ));
        ui.add_space(6.0);
        widgets::from_right(ui, |ui| {
            [
                widgets::default_button(ui, "Recover"),
                ui.button("Not Now").on_hover_text("It will be offered again next time").clicked(),
                ui.button("Discard").on_hover_text("Delete those changes permanently").clicked(),
            ]
        })
    });
    map.send(Request::Recover(match clicked {
        [true, ..] => Recovery::Now,
        [_, _, true] => Recovery::Never,
        [_, later, _] if later || escaped => Recovery::Later,
        _ => return false,
    }));
    true
}
