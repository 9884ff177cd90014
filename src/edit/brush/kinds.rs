//! The brushes, and what each one changes. The matches are exhaustive, so a new brush does not compile until it has a
//! row here and a rule in `sculpt`.

use serde::{Deserialize, Serialize};

use crate::lava::Colour;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(strum::VariantNames, strum::IntoStaticStr))]
pub(crate) enum Brush {
    Raise,
    Lower,
    Smooth,
    Flatten(f32),
    Paint(String),
    Noise,
    Gullies,
    /// Makes terraces this many metres high.
    Terrace(f32),
    Sharpen,
    /// An even slope from the ground at the path's first point to the ground at its last.
    Ramp,
    /// Stamps the tip's shape once at each point, this many metres high.
    Stamp(f32),
    /// Running water cuts gullies and leaves their sediment lower down.
    Erode,
    /// Collapses slopes that are steeper than this talus angle, in degrees.
    Thermal(f32),
    CutHole,
    FillHole,
    /// Paints by the map's auto-paint rules.
    AutoPaint,
    /// Replaces the first material with the second.
    Replace(String, String),
    Erase(String),
    /// Colours the ground, whatever its materials.
    Tint(Colour),
    EraseTint,
    /// Erases the chosen layer's hand work and props.
    EraseLayer,
}

/// The method by which a brush is applied.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::edit) enum BrushMethod<'a> {
    /// Changes heights by an amount that ignores the relief.
    Displace,
    /// Changes heights by a filter of the relief.
    Filter,
    Smooth,
    Erode,
    Holes {
        cuts: bool,
    },
    /// Paints one material.
    Paint(&'a str),
    /// Changes the paint according to what is already there.
    Repaint,
    /// Lays this tint, or without one erases the chosen layer's.
    Tint(Option<Colour>),
    EraseLayer,
}

impl Brush {
    fn info(&self) -> (&'static str, BrushMethod<'_>) {
        use BrushMethod::*;
        match self {
            Self::Raise => ("Raise", Displace),
            Self::Lower => ("Lower", Displace),
            Self::Smooth => ("Smooth", Smooth),
            Self::Flatten(_) => ("Flatten", Displace),
            Self::Paint(material) => ("Paint", Paint(material)),
            Self::Noise => ("Noise", Displace),
            Self::Gullies => ("Gullies", Displace),
            Self::Terrace(_) => ("Terrace", Filter),
            Self::Sharpen => ("Sharpen", Filter),
            Self::Ramp => ("Ramp Brush", Displace),
            Self::Stamp(_) => ("Stamp", Displace),
            Self::Erode => ("Erode", Erode),
            Self::Thermal(_) => ("Thermal Erosion", Erode),
            Self::CutHole => ("Cut Hole", Holes { cuts: true }),
            Self::FillHole => ("Fill Hole", Holes { cuts: false }),
            Self::AutoPaint => ("Auto-paint", Repaint),
            Self::Replace(..) => ("Replace Material", Repaint),
            Self::Erase(_) => ("Erase Material", Repaint),
            Self::Tint(colour) => ("Tint", Tint(Some(*colour))),
            Self::EraseTint => ("Erase Tint", Tint(None)),
            Self::EraseLayer => ("Erase Layer", EraseLayer),
        }
    }

    pub fn label(&self) -> &'static str {
        self.info().0
    }

    pub(in crate::edit) fn method(&self) -> BrushMethod<'_> {
        self.info().1
    }

    /// Whether the height change that the brush makes depends on the existing relief.
    pub(super) fn depends_on_heights(&self) -> bool {
        matches!(self.method(), BrushMethod::Filter | BrushMethod::Smooth | BrushMethod::Erode)
    }
}
