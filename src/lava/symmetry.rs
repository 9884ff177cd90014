//! Mirrored and many-fold symmetry, for places and for shapes.

use std::ops::RangeInclusive;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::outline::direction;
use super::shape::STEPS_PER_TURN;
use super::{Channel, POINTS, Shape, check_places};
use crate::error::{Result, within};

pub(crate) const FOLDS: RangeInclusive<u8> = 2..=8;
/// Places closer than this are one place: well over the rounding of a shape, and well under what a hand can aim at.
const SAME_METRES: f64 = 0.1;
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
pub(crate) struct Image {
    centre: DVec2,
    turns: f64,
    rotor: DVec2,
    flips: bool,
}

impl Symmetry {
    pub fn check(self) -> Result<()> {
        check_places("symmetry centre", &[self.centre()])?;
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
        direction(self.axis_turns())
    }

    /// The first leaves everything where it is.
    pub fn images(self) -> Vec<Image> {
        let (centre, same) = (self.centre(), Image::turn(self.centre(), 0.0));
        match self {
            Self::Mirror { .. } => {
                vec![same, Image { flips: true, ..Image::turn(centre, 2.0 * self.axis_turns()) }]
            }
            Self::Fold { count, .. } => {
                (0..count).map(|fold| Image::turn(centre, f64::from(fold) / f64::from(count))).collect()
            }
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
    pub fn places(self, place: DVec2) -> Vec<DVec2> {
        let mut places: Vec<DVec2> = self.images().iter().map(|image| image.place(place)).collect();
        places.dedup_by(|one, other| one.distance(*other) < SAME_METRES);
        places
    }

    /// The nearest number of control points that a shape can have and be its own image.
    pub fn point_count(self, wanted: usize) -> usize {
        let step = if let Self::Fold { count, .. } = self { count.into() } else { 1 };
        POINTS
            .filter(|points| points % step == 0)
            .min_by_key(|points| points.abs_diff(wanted))
            .unwrap_or(wanted)
    }

    /// Turns a shape at a fixed point so that control points face each other.
    pub fn align(self, shape: &mut Shape) {
        shape.rotation = 0;
        shape.turn(self.axis_turns());
    }

    pub fn is_own_image(self, shape: &Shape) -> bool {
        self.images().iter().all(|image| image.shape(shape).is_like(shape))
    }

    /// Makes a shape at a fixed point its own image, by the mean radius of points that are each other's images.
    pub fn even_out(self, shape: &mut Shape) {
        let (radii, images) = (shape.control_radii(), self.images());
        let mean = |point: usize| {
            let twins =
                images.iter().filter_map(|image| shape.point_towards(image.turns(shape.turns_to(point))));
            twins.map(|twin| radii[twin]).sum::<f64>() / images.len() as f64
        };
        shape.set_control_radii(&(0..radii.len()).map(mean).collect::<Vec<_>>());
    }

    /// Gives control points that are each other's images one radius and one track: that of a leader, or of the first.
    pub fn balance(self, shape: &mut Shape, leaders: &[usize]) {
        let (count, mut images) = (shape.radii.len(), self.images());
        images.retain(|image| image.place(shape.centre).distance(shape.centre) < SAME_METRES);
        let mut radii = shape.control_radii();
        for point in leaders.iter().copied().chain(0..count).filter(|&point| point < count) {
            for image in &images {
                if let Some(twin) = shape.point_towards(image.turns(shape.turns_to(point))) {
                    let keys = shape.keys(Channel::Pull(point as u8));
                    shape.change_keys(Channel::Pull(twin as u8), |old| *old = keys);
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
pub(crate) struct Kaleidoscope {
    images: Vec<Image>,
    /// Points into the sector that is used.
    towards: DVec2,
}

impl Kaleidoscope {
    pub fn new(symmetry: Option<Symmetry>) -> Self {
        let images = symmetry.map_or_else(|| vec![Image::turn(DVec2::ZERO, 0.0)], Symmetry::images);
        Self { images, towards: symmetry.map_or(DVec2::ZERO, Symmetry::axis).perp() }
    }

    /// `pattern` is given a place in that sector, and the image that led there.
    pub fn read(&self, place: DVec2, pattern: impl Fn(DVec2, Image) -> f32) -> f32 {
        if let [only] = self.images[..] {
            return pattern(place, only);
        }
        let lead = |image: &Image| image.vector(place - image.centre).dot(self.towards);
        let foremost = self.images.iter().map(lead).fold(f64::MIN, f64::max);
        let weights = self.images.iter().map(|image| (*image, (lead(image) - foremost + SEAM_METRES) as f32));
        let weighted = weights.filter(|&(_, weight)| weight > 0.0);
        let (sum, total) = weighted.fold((0.0, 0.0), |(sum, total), (image, weight)| {
            (sum + weight * pattern(image.place(place), image), total + weight)
        });
        sum / total
    }
}

impl Image {
    pub fn turn(centre: DVec2, turns: f64) -> Self {
        // Quarter turns come out exact, so that they carry samples onto samples.
        let rotor = direction(turns).map(|part| if part.abs() < 1e-12 { 0.0 } else { part });
        Self { centre, turns, rotor, flips: false }
    }

    pub fn vector(self, vector: DVec2) -> DVec2 {
        self.rotor.rotate(if self.flips { vector.with_y(-vector.y) } else { vector })
    }

    pub fn place(self, place: DVec2) -> DVec2 {
        self.centre + self.vector(place - self.centre)
    }

    fn turns(self, turns: f64) -> f64 {
        self.turns + if self.flips { -turns } else { turns }
    }

    pub fn shape(self, shape: &Shape) -> Shape {
        let mut image = Shape { centre: self.place(shape.centre), rotation: 0, ..shape.clone() };
        image.turn(self.turns(shape.turns_to(0)));
        image.shift.0.iter_mut().for_each(|key| key.1 = self.vector(key.1.as_dvec2()).as_vec2());
        if self.flips {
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
        let index = (turns - self.turns_to(0)) * count;
        ((index - index.round()).abs() < 4.0 * count / STEPS_PER_TURN)
            .then(|| index.round().rem_euclid(count) as usize)
    }

    /// Whether the two have the same outline before any keys, but for rounding.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        let has_same_radii = |first: usize| {
            other.radii.iter().cycle().skip(first).zip(&self.radii).all(|(a, b)| a.abs_diff(*b) <= 1)
        };
        self.centre.distance(other.centre) < SAME_METRES
            && (self.size - other.size).abs() < SAME_METRES
            && (self.kind, self.radii.len()) == (other.kind, other.radii.len())
            && other.point_towards(self.turns_to(0)).is_some_and(has_same_radii)
    }
}
