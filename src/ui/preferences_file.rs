//! Reading the preferences at the start, and writing them as they change.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::editor::{Editor, Notice, Preferences};

/// The camera and the window's size change with every frame of a drag.
const SECONDS_BETWEEN_SAVES: f64 = 1.0;

pub(super) struct PreferencesFile {
    /// None once it could not be written.
    file: Option<PathBuf>,
    saved: Preferences,
    saved_at: f64,
    /// The open map: which it is in the editor's count, and its folder.
    map: (u64, Option<PathBuf>),
}

/// A file that cannot be read is no reason not to start, but it may hold shortcuts that took a while to set.
fn load_or_set_aside(file: &Path, editor: &mut Editor) -> Preferences {
    Preferences::load(file).unwrap_or_else(|cause| {
        let aside = file.with_extension("unread.ron");
        let kept = fs::rename(file, &aside).map(|()| format!(". The file is now {}", aside.display()));
        let cause = format!("{cause}{}", kept.unwrap_or_default());
        editor.context.map.notices.push(Notice::Failed { doing: "The preferences could not be read", cause });
        Preferences::default()
    })
}

impl PreferencesFile {
    /// `adjust` has the last word on the editor's settings, for this run alone.
    pub fn load(
        file: Option<PathBuf>,
        editor: &mut Editor,
        adjust: impl FnOnce(&mut Editor),
    ) -> (Self, Preferences) {
        let mut preferences = file.as_deref().map(|file| load_or_set_aside(file, editor)).unwrap_or_default();
        preferences.restore_settings(editor);
        preferences.restore_view(editor);
        adjust(editor);
        preferences.follow(editor);
        (
            Self { file, saved: preferences.clone(), saved_at: 0.0, map: (editor.maps_opened, None) },
            preferences,
        )
    }

    pub fn follow(&mut self, ctx: &egui::Context, editor: &mut Editor, preferences: &mut Preferences) {
        let map = (editor.maps_opened, editor.context.map.root().map(PathBuf::from));
        if map != self.map {
            log::info!("working on {}", map.1.as_deref().unwrap_or("an untitled map".as_ref()).display());
            if map.0 != self.map.0 {
                preferences.restore_view(editor);
            }
            map.1.iter().for_each(|root| preferences.remember(root));
            self.map = map;
        }
        preferences.follow(editor);
        if *preferences == self.saved || editor.is_in_motion() || ctx.input(|input| input.pointer.any_down())
        {
            return;
        }
        match self.saved_at + SECONDS_BETWEEN_SAVES - ctx.time() {
            wait @ 0.0.. => ctx.request_repaint_after(Duration::from_secs_f64(wait)),
            _ => {
                self.saved_at = ctx.time();
                editor.context.map.notices.extend(self.save(preferences));
            }
        }
    }

    /// Returns what the user should hear of it.
    pub fn save(&mut self, preferences: &Preferences) -> Option<Notice> {
        let before = std::mem::replace(&mut self.saved, preferences.clone());
        let cause =
            preferences.save(&before, self.file.as_deref().filter(|_| before != *preferences)?).err()?;
        self.file = None;
        Some(Notice::failed("Preferences and recent maps will not be remembered", cause))
    }
}
