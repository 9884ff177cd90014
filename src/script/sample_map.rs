//! The sample maps, which are embedded in the executable.

use std::path::Path;

use super::Template;
use crate::edit::Edit;
use crate::error::Result;
use crate::progress::Progress;
use crate::store::{Document, text};

macro_rules! arena_files {
    ($($text:literal)+; $($tile:literal)+) => {
        [$(arena_files!($text, ".ron"),)+ $(arena_files!("tiles/", $tile, ".tile"),)+]
    };
    ($($part:literal),+) => {
        (concat!($($part),+), include_bytes!(concat!("../../maps/arena/", $($part),+)) as &[u8])
    };
}

/// The arena's saved files. They are embedded because the editor starts on the arena, whose script takes seconds to
/// run.
static ARENA: [(&str, &[u8]); 34] = arena_files!(
    "map" "materials" "models" "lava" "spawns" "look" "splines" "rules" "outlook";
    "0_0" "1_0" "2_0" "3_0" "4_0" "0_1" "1_1" "2_1" "3_1" "4_1" "0_2" "1_2" "2_2" "3_2" "4_2"
    "0_3" "1_3" "2_3" "3_3" "4_3" "0_4" "1_4" "2_4" "3_4" "4_4"
);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SampleMap {
    Arena,
    Landscape,
    Valley,
}

impl SampleMap {
    /// An untitled copy of the map of this name in `maps/`.
    pub fn make(self, progress: &Progress) -> Result<Document> {
        let script = match self {
            Self::Arena => {
                return Document::from_files(|name| {
                    ARENA.iter().find(|file| Path::new(file.0) == name).map(|file| file.1)
                });
            }
            Self::Landscape => include_str!("../../maps/landscape.ron"),
            Self::Valley => include_str!("../../maps/valley.ron"),
        };
        let mut document = Template::Flat.at_sample_size(progress)?;
        super::run(&text::from_ron::<Vec<Edit>>(script)?, &mut document, progress)?;
        Ok(document)
    }
}
