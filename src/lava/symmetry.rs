//! Mirrored and many-fold symmetry, for places and for shapes.

use std::ops::RangeInclusive;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::outline::direction_from_turns;
use super::shape::STEPS_PER_TURN;
use super::{CONTROL_POINT_COUNT, KeyframeChannel, Shape, check_positions};
use crate::error::{Result, within};

pub(crate) const FOLDS: RangeInclusive<u8> = 2..=8;
/// Places closer than this are one place: well over the rounding of a shape, and well under what a hand can aim at.
const POSITION_TOLERANCE: f64 = 0.1;
/// The width of the seam over which a [`Kaleidoscope`] passes from one image to the next.
const SEAM_METRES: f64 = 8.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum Symmetry {
    /// In a line through `centre`, this many `degrees` clockwise from north.
    Mirror {
        centre: DVec2,
        #[serde(default)]
        degrees: f64,
    },
    Fold {
        centre: DVec2,
        count: u8,
    },
}

/// One of the moves that a symmetry allows: a flip from north to south if it `flips`, then a turn about the centre.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SymmetryCopy {
    centre: DVec2,
    turns: f64,
    rotation: DVec2,
    is_mirrored: bool,
}

impl Symmetry {
    pub fn check(self) -> Result<()> {
        check_positions("symmetry centre", &[self.centre()])?;
        match self {
            Self::Mirror { degrees, .. } => within("degrees", degrees, -360.0..=360.0),
            Self::Fold { count, .. } => within("count", count, FOLDS),
        }
    }

    pub fn centre(self) -> DVec2 {
        let (Self::Mirror { centre, .. } | Self::Fold { centre, .. }) = self;
        centre
    }

    /// Of the mirror's line, or of a line that parts two folds: anticlockwise from east.
    fn axis_turns(self) -> f64 {
        if let Self::Mirror { degrees, .. } = self { 0.25 - degrees / 360.0 } else { 0.25 }
    }

    pub fn axis(self) -> DVec2 {
        direction_from_turns(self.axis_turns())
    }

    /// The first leaves everything where it is.
    pub fn copies(self) -> Vec<SymmetryCopy> {
        let (centre, same) = (self.centre(), SymmetryCopy::from_rotation(self.centre(), 0.0));
        match self {
            Self::Mirror { .. } => {
                vec![
                    same,
                    SymmetryCopy {
                        is_mirrored: true,
                        ..SymmetryCopy::from_rotation(centre, 2.0 * self.axis_turns())
                    },
                ]
            }
            Self::Fold { count, .. } => (0..count)
                .map(|fold| SymmetryCopy::from_rotation(centre, f64::from(fold) / f64::from(count)))
                .collect(),
        }
    }

    /// The nearest place that is its own image.
    pub fn fixed_point(self, near: DVec2) -> DVec2 {
        match self {
            Self::Mirror { centre, .. } => centre + (near - centre).project_onto_normalized(self.axis()),
            Self::Fold { centre, .. } => centre,
        }
    }

    /// A place and its images, each once.
    pub fn copy_positions(self, place: DVec2) -> Vec<DVec2> {
        let mut places: Vec<DVec2> = self.copies().iter().map(|image| image.transform_point(place)).collect();
        places.dedup_by(|one, other| one.distance(*other) < POSITION_TOLERANCE);
        places
    }

    /// The nearest number of control points that a shape can have and be its own image.
    pub fn point_count(self, wanted: usize) -> usize {
        let step = if let Self::Fold { count, .. } = self { count.into() } else { 1 };
        CONTROL_POINT_COUNT
            .filter(|points| points % step == 0)
            .min_by_key(|points| points.abs_diff(wanted))
            .unwrap_or(wanted)
    }

    /// Turns a shape at a fixed point so that control points face each other.
    pub fn align(self, shape: &mut Shape) {
        shape.rotation = 0;
        shape.rotate(self.axis_turns());
    }

    pub fn is_symmetric(self, shape: &Shape) -> bool {
        self.copies().iter().all(|image| image.transform_shape(shape).has_same_outline(shape))
    }

    /// Makes a shape at a fixed point its own image, by the mean radius of points that are each other's images.
    pub fn symmetrise_by_average(self, shape: &mut Shape) {
        let (radii, images) = (shape.control_radii(), self.copies());
        let mean = |point: usize| {
            let twins = images
                .iter()
                .filter_map(|image| shape.point_towards(image.turns(shape.point_angle_turns(point))));
            twins.map(|twin| radii[twin]).sum::<f64>() / images.len() as f64
        };
        shape.set_control_radii(&(0..radii.len()).map(mean).collect::<Vec<_>>());
    }

    /// Gives control points that are each other's images one radius and one track: that of a leader, or of the first.
    pub fn symmetrise_from(self, shape: &mut Shape, leaders: &[usize]) {
        let (count, mut images) = (shape.radii.len(), self.copies());
        images
            .retain(|image| image.transform_point(shape.centre).distance(shape.centre) < POSITION_TOLERANCE);
        let mut radii = shape.control_radii();
        for point in leaders.iter().copied().chain(0..count).filter(|&point| point < count) {
            for image in &images {
                if let Some(twin) = shape.point_towards(image.turns(shape.point_angle_turns(point))) {
                    let keys = shape.keyframes(KeyframeChannel::Pull(point as u8));
                    shape.edit_keyframes(KeyframeChannel::Pull(twin as u8), |old| *old = keys);
                    radii[twin] = radii[point];
                }
            }
        }
        if radii != shape.control_radii() {
            shape.set_control_radii(&radii);
        }
    }
}

/// Makes a pattern of the ground symmetrical and seamless, by using one sector's pattern in all of them.
pub(crate) struct SymmetricSampler {
    copies: Vec<SymmetryCopy>,
    /// Points into the sector that is used.
    sector_direction: DVec2,
}

impl SymmetricSampler {
    pub fn new(symmetry: Option<Symmetry>) -> Self {
        let images =
            symmetry.map_or_else(|| vec![SymmetryCopy::from_rotation(DVec2::ZERO, 0.0)], Symmetry::copies);
        Self { copies: images, sector_direction: symmetry.map_or(DVec2::ZERO, Symmetry::axis).perp() }
    }

    /// `pattern` is given a place in that sector, and the image that led there.
    pub fn sample(&self, place: DVec2, pattern: impl Fn(DVec2, SymmetryCopy) -> f32) -> f32 {
        if let [only] = self.copies[..] {
            return pattern(place, only);
        }
        let lead =
            |image: &SymmetryCopy| image.transform_vector(place - image.centre).dot(self.sector_direction);
        let foremost = self.copies.iter().map(lead).fold(f64::MIN, f64::max);
        let weights = self.copies.iter().map(|image| (*image, (lead(image) - foremost + SEAM_METRES) as f32));
        let weighted = weights.filter(|&(_, weight)| weight > 0.0);
        let (sum, total) = weighted.fold((0.0, 0.0), |(sum, total), (image, weight)| {
            (sum + weight * pattern(image.transform_point(place), image), total + weight)
        });
        sum / total
    }
}

impl SymmetryCopy {
    pub fn from_rotation(centre: DVec2, turns: f64) -> Self {
        // Quarter turns come out exact, so that they carry samples onto samples.
        let rotor = direction_from_turns(turns).map(|part| if part.abs() < 1e-12 { 0.0 } else { part });
        Self { centre, turns, rotation: rotor, is_mirrored: false }
    }

    pub fn transform_vector(self, vector: DVec2) -> DVec2 {
        self.rotation.rotate(if self.is_mirrored { vector.with_y(-vector.y) } else { vector })
    }

    pub fn transform_point(self, place: DVec2) -> DVec2 {
        self.centre + self.transform_vector(place - self.centre)
    }

    fn turns(self, turns: f64) -> f64 {
        self.turns + if self.is_mirrored { -turns } else { turns }
    }

    pub fn transform_shape(self, shape: &Shape) -> Shape {
        let mut image = Shape { centre: self.transform_point(shape.centre), rotation: 0, ..shape.clone() };
        image.rotate(self.turns(shape.point_angle_turns(0)));
        image.shift.0.iter_mut().for_each(|key| key.1 = self.transform_vector(key.1.as_dvec2()).as_vec2());
        if self.is_mirrored {
            let count = shape.radii.len() as u8;
            image.radii[1..].reverse();
            image.pulls =
                shape.pulls.iter().map(|(&point, track)| ((count - point) % count, track.clone())).collect();
        }
        image
    }
}

impl Shape {
    /// The control point in this direction, if there is one.
    fn point_towards(&self, turns: f64) -> Option<usize> {
        let count = self.radii.len() as f64;
        let index = (turns - self.point_angle_turns(0)) * count;
        ((index - index.round()).abs() < 4.0 * count / STEPS_PER_TURN)
            .then(|| index.round().rem_euclid(count) as usize)
    }

    /// Whether the two have the same outline before any keys, but for rounding.
    pub(crate) fn has_same_outline(&self, other: &Self) -> bool {
        let has_same_radii = |first: usize| {
            other.radii.iter().cycle().skip(first).zip(&self.radii).all(|(a, b)| a.abs_diff(*b) <= 1)
        };
        self.centre.distance(other.centre) < POSITION_TOLERANCE
            && (self.size - other.size).abs() < POSITION_TOLERANCE
            && (self.kind, self.radii.len()) == (other.kind, other.radii.len())
            && other.point_towards(self.point_angle_turns(0)).is_some_and(has_same_radii)
    }
}
