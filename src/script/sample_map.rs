//! The sample maps, which are embedded in the executable.

use std::path::Path;

use super::Template;
use crate::edit::Edit;
use crate::error::Result;
use crate::progress::Progress;
use crate::store::{Document, text};

macro_rules! map_files {
    ($map:literal: $($text:literal)+; $($tile:literal)+) => {
        &[$(map_files!($map, $text, ".ron"),)+ $(map_files!($map, "tiles/", $tile, ".tile"),)+]
    };
    ($map:literal, $($part:literal),+) => {
        (concat!($($part),+), include_bytes!(concat!("../../maps/", $map, "/", $($part),+)) as &[u8])
    };
}

/// The arena's saved files. They are embedded because the editor starts on the arena, whose script takes seconds to
/// run.
static ARENA: &[(&str, &[u8])] = map_files!(
    "arena": "map" "materials" "models" "lava" "spawns" "arena" "look" "splines" "rules" "outlook";
    "0_0" "1_0" "2_0" "3_0" "4_0" "0_1" "1_1" "2_1" "3_1" "4_1" "0_2" "1_2" "2_2" "3_2" "4_2"
    "0_3" "1_3" "2_3" "3_3" "4_3" "0_4" "1_4" "2_4" "3_4" "4_4"
);
/// It was made in the editor, from the duel template, and has no script.
static CRUCIBLE: &[(&str, &[u8])] = map_files!(
    "crucible": "map" "materials" "models" "lava" "spawns" "markers" "arena" "look" "splines" "rules" "outlook" "props/0_0";
    "0_0" "1_0" "0_1" "1_1"
);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SampleMap {
    Arena,
    Crucible,
    Landscape,
    Valley,
}

impl SampleMap {
    /// An untitled copy of the map of this name in `maps/`.
    pub fn make(self, progress: &Progress) -> Result<Document> {
        let from_files = |files: &'static [(&str, &[u8])]| {
            Document::from_files(|name| {
                files.iter().find(|file| Path::new(file.0) == name).map(|file| file.1)
            })
        };
        let script = match self {
            Self::Arena => return from_files(ARENA),
            Self::Crucible => return from_files(CRUCIBLE),
            Self::Landscape => include_str!("../../maps/landscape.ron"),
            Self::Valley => include_str!("../../maps/valley.ron"),
        };
        let mut document = Template::Flat.at_sample_size(progress)?;
        super::run(&text::from_ron::<Vec<Edit>>(script)?, &mut document, progress)?;
        Ok(document)
    }
}
