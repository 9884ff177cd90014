//! Loads the preferences at startup, and saves them as they change.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::editor::{Editor, Notice, Preferences};

/// The camera and the window's size change with every frame of a drag.
const SECONDS_BETWEEN_SAVES: f64 = 1.0;

pub(super) struct PreferencesFile {
    /// Becomes `None` after a failed write, so that the failure is reported once.
    file: Option<PathBuf>,
    saved: Preferences,
    saved_at: f64,
    /// The open map: its value of `Editor::maps_opened`, and its folder.
    map: (u64, Option<PathBuf>),
}

/// Falls back to the defaults if the file is unreadable, but keeps it as a backup: it may hold custom shortcuts.
fn load_or_back_up(file: &Path, editor: &mut Editor) -> Preferences {
    Preferences::load(file).unwrap_or_else(|cause| {
        let backup = file.with_extension("unread.ron");
        let kept = fs::rename(file, &backup).map(|()| format!(". The file is now {}", backup.display()));
        let cause = format!("{cause}{}", kept.unwrap_or_default());
        editor.context.map.notices.push(Notice::Failed { doing: "The preferences could not be read", cause });
        Preferences::default()
    })
}

impl PreferencesFile {
    /// `adjust` overrides the editor's restored settings, for this run only.
    pub fn load(
        file: Option<PathBuf>,
        editor: &mut Editor,
        adjust: impl FnOnce(&mut Editor),
    ) -> (Self, Preferences) {
        let mut preferences = file.as_deref().map(|file| load_or_back_up(file, editor)).unwrap_or_default();
        preferences.restore_settings(editor);
        preferences.restore_view(editor);
        adjust(editor);
        preferences.follow(editor);
        let saved = preferences.clone();
        (Self { file, saved, saved_at: 0.0, map: (editor.maps_opened, None) }, preferences)
    }

    pub fn update(&mut self, ctx: &egui::Context, editor: &mut Editor, preferences: &mut Preferences) {
        let map = (editor.maps_opened, editor.context.map.root().map(PathBuf::from));
        if map != self.map {
            log::info!("working on {}", map.1.as_deref().unwrap_or("an untitled map".as_ref()).display());
            if map.0 != self.map.0 {
                preferences.restore_view(editor);
            }
            if let Some(root) = &map.1 {
                preferences.remember(root);
            }
            self.map = map;
        }
        preferences.follow(editor);
        if *preferences == self.saved || editor.is_in_motion() || ctx.input(|input| input.pointer.any_down())
        {
            return;
        }
        let wait = self.saved_at + SECONDS_BETWEEN_SAVES - ctx.time();
        if wait >= 0.0 {
            ctx.request_repaint_after(Duration::from_secs_f64(wait));
        } else {
            self.saved_at = ctx.time();
            editor.context.map.notices.extend(self.save(preferences));
        }
    }

    /// Writes the preferences if they have changed. Returns a notice if that fails.
    pub fn save(&mut self, preferences: &Preferences) -> Option<Notice> {
        let before = std::mem::replace(&mut self.saved, preferences.clone());
        if before == *preferences {
            return None;
        }
        let cause = preferences.save(&before, self.file.as_deref()?).err()?;
        self.file = None;
        Some(Notice::failed("Preferences and recent maps will not be remembered", cause))
    }
}
