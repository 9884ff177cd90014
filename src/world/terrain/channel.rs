//! A tile's per-sample channels, as a table. Saving, merging, diffing, undo, confining, growing and uploading loop
//! over this table, and name no channel.

use serde::Serialize;
use strum::{EnumCount, VariantArray};

use super::channel_data::ChannelData;
use super::coords::SampleStep;
use super::tile::{Sheet, SheetData, Tile};

/// The serialised names are those of `caldera diff --json`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, EnumCount, VariantArray)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Channel {
    Ground,
    Paint,
    Underside,
    UndersidePaint,
    Holes,
    Tint,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ChannelKind {
    /// Heights in metres, which are extrapolated when the map grows.
    Heights(Sheet),
    /// Material weights, which must stay within the map's material limit.
    Splats(Sheet),
    /// Any other [`Sample`](super::channel_data::Sample) type. It is saved and uploaded as its bytes.
    Plain,
}

pub(crate) struct ChannelInfo {
    /// A noun phrase, for messages.
    pub name: &'static str,
    pub kind: ChannelKind,
    /// The tag of its section in a tile file.
    pub tag: [u8; 4],
    /// Its bit in a conflict mask, which is saved. A channel of flags needs none: two sides that both change a flag
    /// agree.
    pub conflict_bit: Option<u8>,
}

impl Channel {
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        Self::VARIANTS.iter().copied()
    }

    pub fn plain() -> impl Iterator<Item = Self> {
        Self::all().filter(|channel| channel.kind() == ChannelKind::Plain)
    }

    pub fn info(self) -> ChannelInfo {
        use ChannelKind::{Heights, Plain, Splats};
        let (name, kind, tag, conflict_bit) = match self {
            Self::Ground => ("the ground", Heights(Sheet::Ground), b"HGHT", Some(1)),
            Self::Paint => ("the paint", Splats(Sheet::Ground), b"MIXS", Some(2)),
            Self::Underside => ("the underside", Heights(Sheet::Underside), b"UHGT", Some(4)),
            Self::UndersidePaint => ("the underside's paint", Splats(Sheet::Underside), b"UMIX", Some(8)),
            Self::Holes => ("the holes", Plain, b"HOLE", None),
            Self::Tint => ("the tint", Plain, b"TINT", Some(16)),
        };
        ChannelInfo { name, kind, tag: *tag, conflict_bit }
    }

    pub fn heights(sheet: Sheet) -> Self {
        match sheet {
            Sheet::Ground => Self::Ground,
            Sheet::Underside => Self::Underside,
        }
    }

    pub fn splats(sheet: Sheet) -> Self {
        match sheet {
            Sheet::Ground => Self::Paint,
            Sheet::Underside => Self::UndersidePaint,
        }
    }

    pub fn name(self) -> &'static str {
        self.info().name
    }

    pub fn kind(self) -> ChannelKind {
        self.info().kind
    }

    /// The size of one sample, for heights and plain channels.
    pub fn bytes_per_sample(self) -> usize {
        let step = SampleStep::Metre;
        Tile::blank(step).channel(self).patch_bytes(0).len() / step.patch_samples()
    }

    /// The channel's bit in a conflict mask, or 0 if it cannot conflict.
    pub fn conflict_bit(self) -> u8 {
        self.info().conflict_bit.unwrap_or(0)
    }
}

impl Tile {
    pub fn channel(&self, channel: Channel) -> &dyn ChannelData {
        // No `..` here: a new field does not compile until it is a `Channel` or a `TilePart`.
        let Self {
            ground: SheetData { heights, splats },
            underside,
            holes,
            tint,
            stack: _,
            hand_paint: _,
            spline_deltas: _,
            props: _,
            conflicts: _,
            cropped: _,
            unknown_sections: _,
        } = self;
        match channel {
            Channel::Ground => heights,
            Channel::Paint => splats,
            Channel::Underside => &underside.heights,
            Channel::UndersidePaint => &underside.splats,
            Channel::Holes => holes,
            Channel::Tint => tint,
        }
    }

    pub fn channel_mut(&mut self, channel: Channel) -> &mut dyn ChannelData {
        match channel {
            Channel::Ground => &mut self.ground.heights,
            Channel::Paint => &mut self.ground.splats,
            Channel::Underside => &mut self.underside.heights,
            Channel::UndersidePaint => &mut self.underside.splats,
            Channel::Holes => &mut self.holes,
            Channel::Tint => &mut self.tint,
        }
    }

    /// Whether every channel holds the same samples in both tiles.
    pub fn has_same_samples(&self, other: &Self) -> bool {
        Channel::all()
            .all(|channel| self.channel(channel).differing_patches(other.channel(channel)).is_empty())
    }
}
