//! What the editor remembers from one run to the next.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::error::{InFile, Result};
use crate::render::Quality;
use crate::store::{self, text};

const RECENT_MAPS: usize = 10;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Preferences {
    /// The latest first.
    pub recent: Vec<PathBuf>,
    /// Without one, the adapter decides.
    pub quality: Option<Quality>,
    pub folds_dock: bool,
}

impl Preferences {
    pub fn usual_file() -> Option<PathBuf> {
        directories::ProjectDirs::from("", "", "Caldera")
            .map(|folders| folders.config_dir().join("preferences.ron"))
    }

    /// A file that is missing or unreadable is no reason not to start.
    pub fn load(file: &Path) -> Self {
        text::read(file).and_then(|text| text::from_ron(&text)).unwrap_or_default()
    }

    pub fn save(&self, file: &Path) -> Result<()> {
        file.parent().map_or(Ok(()), std::fs::create_dir_all).in_file(file)?;
        store::write_whole(file, text::to_ron(self, 2)?.as_bytes())
    }

    pub fn remember(&mut self, map: &Path) {
        // RON holds only paths that are Unicode.
        let Some(map) = std::path::absolute(map).ok().filter(|map| map.to_str().is_some()) else { return };
        self.recent.retain(|other| *other != map);
        self.recent.insert(0, map);
        self.recent.truncate(RECENT_MAPS);
    }
}
