//! What a tile holds besides its channels. Each part is compared, copied and undone whole.

use strum::{EnumCount, VariantArray};

use super::tile::Tile;

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumCount, VariantArray)]
pub(crate) enum TilePart {
    Stack,
    HandPaint,
    SplineDeltas,
    Props,
    Conflicts,
    CropMark,
    UnknownSections,
}

impl TilePart {
    pub fn all() -> impl Iterator<Item = Self> {
        Self::VARIANTS.iter().copied()
    }
}

impl Tile {
    pub fn differs_in(&self, part: TilePart, other: &Self) -> bool {
        match part {
            TilePart::SplineDeltas => self.spline_deltas != other.spline_deltas,
            TilePart::Stack => self.stack != other.stack,
            TilePart::HandPaint => self.hand_paint != other.hand_paint,
            TilePart::Props => self.props != other.props,
            TilePart::Conflicts => self.conflicts != other.conflicts,
            TilePart::CropMark => self.cropped != other.cropped,
            TilePart::UnknownSections => self.unknown_sections != other.unknown_sections,
        }
    }

    pub fn copy_part(&mut self, part: TilePart, other: &Self) {
        match part {
            TilePart::SplineDeltas => self.spline_deltas.clone_from(&other.spline_deltas),
            TilePart::Stack => self.stack.clone_from(&other.stack),
            TilePart::HandPaint => self.hand_paint.clone_from(&other.hand_paint),
            TilePart::Props => self.props.clone_from(&other.props),
            TilePart::Conflicts => self.conflicts.clone_from(&other.conflicts),
            TilePart::CropMark => self.cropped = other.cropped,
            TilePart::UnknownSections => self.unknown_sections.clone_from(&other.unknown_sections),
        }
    }
}
