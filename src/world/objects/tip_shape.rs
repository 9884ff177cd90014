//! The shapes of brush tips and stamps.

use serde::{Deserialize, Serialize};

use crate::world::Attachment;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum TipShape {
    #[default]
    Round,
    Square,
    Splatter,
    Peak,
    Crater,
    Butte,
    Dunes,
    Boulders,
    /// White is full strength, and north is at the top.
    Image(Attachment),
}

impl TipShape {
    pub const BUILT_IN: [Self; 8] = [
        Self::Round,
        Self::Square,
        Self::Splatter,
        Self::Peak,
        Self::Crater,
        Self::Butte,
        Self::Dunes,
        Self::Boulders,
    ];
}
