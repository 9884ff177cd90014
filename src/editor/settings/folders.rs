//! Where the editor keeps what belongs to no map.

use std::path::{Path, PathBuf};

#[derive(Clone)]
pub(crate) struct Folders {
    pub preferences: PathBuf,
    pub presets: PathBuf,
    /// Holds the autosaves of maps that have no folder yet.
    pub journals: PathBuf,
    pub cache: PathBuf,
    pub log: PathBuf,
}

impl Folders {
    /// The platform's standard folders, or `None` for a user without a home directory.
    pub fn standard() -> Option<Self> {
        let folders = directories::ProjectDirs::from("", "", "Caldera")?;
        let log = folders.state_dir().unwrap_or(folders.data_local_dir()).join("caldera.log");
        Some(Self { cache: folders.cache_dir().into(), log, ..Self::under(folders.config_dir()) })
    }

    pub fn under(folder: &Path) -> Self {
        Self {
            preferences: folder.join("preferences.ron"),
            presets: folder.join("brushes").join("presets.ron"),
            journals: folder.join("journals"),
            cache: folder.join("cache"),
            log: folder.join("caldera.log"),
        }
    }
}
