//! Mirror and rotational symmetry, for positions and for shapes.

use std::ops::RangeInclusive;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::outline::direction_from_turns;
use super::shape::STEPS_PER_TURN;
use super::{Area, CONTROL_POINT_COUNT, KeyframeChannel, Shape, check_positions};
use crate::error::{Result, within};

pub(crate) const FOLD_COUNTS: RangeInclusive<u8> = 2..=8;
/// Positions closer than this, in metres, count as equal. It is well above a shape's rounding error, and well below
/// the precision of a click.
pub(crate) const POSITION_TOLERANCE: f64 = 0.1;
/// The width of the seam over which a [`SymmetricSampler`] blends from one copy to the next.
const SEAM_METRES: f64 = 8.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum Symmetry {
    /// A reflection in a line through `centre`, at `degrees` clockwise from north.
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

/// The transform of one symmetry copy: a north-south flip if `is_mirrored`, then a rotation about the centre.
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
            Self::Fold { count, .. } => within("count", count, FOLD_COUNTS),
        }
    }

    pub fn centre(self) -> DVec2 {
        let (Self::Mirror { centre, .. } | Self::Fold { centre, .. }) = self;
        centre
    }

    pub fn with_centre(self, centre: DVec2) -> Self {
        match self {
            Self::Mirror { degrees, .. } => Self::Mirror { centre, degrees },
            Self::Fold { count, .. } => Self::Fold { centre, count },
        }
    }

    /// The angle of the mirror line, or of a line between two sectors, in turns anticlockwise from east.
    fn axis_turns(self) -> f64 {
        if let Self::Mirror { degrees, .. } = self { 0.25 - degrees / 360.0 } else { 0.25 }
    }

    pub fn axis(self) -> DVec2 {
        direction_from_turns(self.axis_turns())
    }

    /// The transform of each copy. The first is the identity.
    pub fn copies(self) -> Vec<SymmetryCopy> {
        let centre = self.centre();
        let identity = SymmetryCopy::from_rotation(self.centre(), 0.0);
        match self {
            Self::Mirror { .. } => {
                vec![
                    identity,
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

    /// The copies of a symmetry that may be absent. The first is the identity.
    pub fn copies_of(symmetry: Option<Self>) -> Vec<SymmetryCopy> {
        symmetry.map_or_else(|| vec![SymmetryCopy::from_rotation(DVec2::ZERO, 0.0)], Self::copies)
    }

    /// A list of shapes, and then each of its symmetry copies that is distinct.
    pub fn copy_shapes(symmetry: Option<Self>, shapes: &[Shape]) -> Vec<Vec<Shape>> {
        let mut copies = vec![shapes.to_vec()];
        for transform in Self::copies_of(symmetry) {
            let copy = Vec::from_iter(shapes.iter().map(|shape| transform.transform_shape(shape)));
            let is_same = |other: &Vec<Shape>| other.iter().zip(&copy).all(|(a, b)| a.has_same_outline(b));
            if !copies.iter().any(is_same) {
                copies.push(copy);
            }
        }
        copies
    }

    /// Makes a new shape that lies on a fixed point symmetric in itself, with about as many control points.
    pub fn symmetrise_if_centred(self, shape: &mut Shape) {
        if self.copy_positions(shape.centre).len() == 1 {
            let radius = shape.mean_radius();
            shape.set_point_count(self.point_count(shape.radii.len()));
            self.align(shape);
            self.symmetrise_from(shape, &[]);
            shape.set_mean_radius(radius);
        }
    }

    /// The nearest position that the symmetry maps to itself.
    pub fn fixed_point(self, near: DVec2) -> DVec2 {
        match self {
            Self::Mirror { centre, .. } => centre + (near - centre).project_onto_normalized(self.axis()),
            Self::Fold { centre, .. } => centre,
        }
    }

    /// A position and its symmetry copies, without duplicates.
    pub fn copy_positions(self, position: DVec2) -> Vec<DVec2> {
        let mut positions: Vec<DVec2> =
            self.copies().iter().map(|copy| copy.transform_point(position)).collect();
        positions.dedup_by(|one, other| one.distance(*other) < POSITION_TOLERANCE);
        positions
    }

    /// The number of control points nearest to `wanted` that lets a shape be symmetric.
    pub fn point_count(self, wanted: usize) -> usize {
        let step = if let Self::Fold { count, .. } = self { count.into() } else { 1 };
        CONTROL_POINT_COUNT
            .filter(|points| points % step == 0)
            .min_by_key(|points| points.abs_diff(wanted))
            .unwrap_or(wanted)
    }

    /// Rotates a shape centred on a fixed point so that the symmetry maps control points onto control points.
    pub fn align(self, shape: &mut Shape) {
        shape.rotation = 0;
        shape.rotate(self.axis_turns());
    }

    pub fn is_symmetric(self, shape: &Shape) -> bool {
        self.copies().iter().all(|copy| copy.transform_shape(shape).has_same_outline(shape))
    }

    /// Makes a shape centred on a fixed point symmetric, by averaging the radii of corresponding control points.
    pub fn symmetrise_by_average(self, shape: &mut Shape) {
        let radii = shape.control_radii();
        let copies = self.copies();
        let mean = |point: usize| {
            let counterparts = copies
                .iter()
                .filter_map(|copy| shape.point_towards(copy.turns(shape.point_angle_turns(point))));
            counterparts.map(|counterpart| radii[counterpart]).sum::<f64>() / copies.len() as f64
        };
        shape.set_control_radii(&(0..radii.len()).map(mean).collect::<Vec<_>>());
    }

    /// Gives corresponding control points the same radius and track: those of a point in `sources`, or else of the
    /// first.
    pub fn symmetrise_from(self, shape: &mut Shape, sources: &[usize]) {
        let count = shape.radii.len();
        let mut copies = self.copies();
        copies.retain(|copy| copy.transform_point(shape.centre).distance(shape.centre) < POSITION_TOLERANCE);
        let mut radii = shape.control_radii();
        for point in sources.iter().copied().chain(0..count).filter(|&point| point < count) {
            for copy in &copies {
                if let Some(counterpart) = shape.point_towards(copy.turns(shape.point_angle_turns(point))) {
                    let keys = shape.keyframes(KeyframeChannel::Pull(point as u8));
                    shape.edit_keyframes(KeyframeChannel::Pull(counterpart as u8), |old| *old = keys);
                    radii[counterpart] = radii[point];
                }
            }
        }
        if radii != shape.control_radii() {
            shape.set_control_radii(&radii);
        }
    }
}

/// Makes a 2D pattern symmetric and seamless, by repeating one sector of it in all sectors.
pub(crate) struct SymmetricSampler {
    copies: Vec<SymmetryCopy>,
    /// Points into the source sector.
    sector_direction: DVec2,
}

impl SymmetricSampler {
    pub fn new(symmetry: Option<Symmetry>) -> Self {
        let copies = Symmetry::copies_of(symmetry);
        Self { copies, sector_direction: symmetry.map_or(DVec2::ZERO, Symmetry::axis).perp() }
    }

    /// `pattern` receives a position in the source sector, and the copy that mapped it there.
    pub fn sample(&self, position: DVec2, pattern: impl Fn(DVec2, SymmetryCopy) -> f32) -> f32 {
        if let [only] = self.copies[..] {
            return pattern(position, only);
        }
        let alignment =
            |copy: &SymmetryCopy| copy.transform_vector(position - copy.centre).dot(self.sector_direction);
        let max_alignment = self.copies.iter().map(alignment).fold(f64::MIN, f64::max);
        let weights =
            self.copies.iter().map(|copy| (*copy, (alignment(copy) - max_alignment + SEAM_METRES) as f32));
        let weighted = weights.filter(|&(_, weight)| weight > 0.0);
        let (sum, total) = weighted.fold((0.0, 0.0), |(sum, total), (copy, weight)| {
            (sum + weight * pattern(copy.transform_point(position), copy), total + weight)
        });
        sum / total
    }
}

impl SymmetryCopy {
    pub fn from_rotation(centre: DVec2, turns: f64) -> Self {
        // Snap to zero so that quarter turns are exact, and map samples onto samples.
        let rotation = direction_from_turns(turns).map(|part| if part.abs() < 1e-12 { 0.0 } else { part });
        Self { centre, turns, rotation, is_mirrored: false }
    }

    pub fn transform_vector(self, vector: DVec2) -> DVec2 {
        self.rotation.rotate(if self.is_mirrored { vector.with_y(-vector.y) } else { vector })
    }

    pub fn transform_point(self, position: DVec2) -> DVec2 {
        self.centre + self.transform_vector(position - self.centre)
    }

    /// The bounds of an area once it is transformed.
    pub fn transform_area(self, Area { min, max }: Area) -> Area {
        if self.turns == 0.0 && !self.is_mirrored {
            return Area { min, max };
        }
        Area::from_points(
            [min, min.with_x(max.x), max, max.with_x(min.x)].map(|corner| self.transform_point(corner)),
        )
    }

    fn turns(self, turns: f64) -> f64 {
        self.turns + if self.is_mirrored { -turns } else { turns }
    }

    /// Transforms the turn of a prop or a marker, which is in degrees anticlockwise from facing south.
    pub fn transform_facing(self, degrees: f32) -> f32 {
        let turns = self.turns(f64::from(degrees) / 360.0 - 0.25) + 0.25;
        (turns * 360.0).rem_euclid(360.0) as f32
    }

    pub fn transform_shape(self, shape: &Shape) -> Shape {
        let mut result = Shape { centre: self.transform_point(shape.centre), rotation: 0, ..shape.clone() };
        result.rotate(self.turns(shape.point_angle_turns(0)));
        for key in &mut result.shift.0 {
            key.1 = self.transform_vector(key.1.as_dvec2()).as_vec2();
        }
        result.pivot = shape.pivot.map(|pivot| self.transform_point(pivot));
        if self.is_mirrored {
            for key in &mut result.turn.0 {
                key.1 = 0.0 - key.1;
            }
            let count = shape.radii.len() as u8;
            result.radii[1..].reverse();
            result.pulls =
                shape.pulls.iter().map(|(&point, track)| ((count - point) % count, track.clone())).collect();
        }
        result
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

    /// Whether the two have the same outline without animation, allowing for rounding.
    pub(crate) fn has_same_outline(&self, other: &Self) -> bool {
        let has_same_radii = |first: usize| {
            other.radii.iter().cycle().skip(first).zip(&self.radii).all(|(a, b)| a.abs_diff(*b) <= 1)
        };
        let is_circle =
            |shape: &Self| shape.pulls.is_empty() && shape.radii.iter().all(|&radius| radius == u8::MAX);
        self.centre.distance(other.centre) < POSITION_TOLERANCE
            && (self.size - other.size).abs() < POSITION_TOLERANCE
            && (self.kind, self.radii.len()) == (other.kind, other.radii.len())
            && (is_circle(self) && is_circle(other)
                || other.point_towards(self.point_angle_turns(0)).is_some_and(has_same_radii))
    }
}
