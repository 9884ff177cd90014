//! A shape in a map: its id, stacking order, editor label and coverage tests.

use std::fmt::{self, Display};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::spatial_index::CycleBounds;
use super::{Area, Kind, Outline, Shape, ShapePose};
use crate::error::{Error, Result, within};
use crate::math::hash;

/// Identifies a shape or a marker for as long as it is in its map. It is written as eight hexadecimal digits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct ShapeId(pub(crate) u32);

impl ShapeId {
    /// Derives an id from content, so that designers on separate branches do not collide. Rehashes until it is
    /// unused.
    pub(crate) fn from_hash(bytes: &[u8], is_used: impl Fn(Self) -> bool) -> Self {
        let mut hash = hash::of_bytes(bytes);
        while is_used(Self(hash as u32)) {
            hash = hash::mix(hash);
        }
        Self(hash as u32)
    }
}

impl Display for ShapeId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:08x}", self.0)
    }
}

impl TryFrom<String> for ShapeId {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        let invalid = |_| Error::new(format_args!("{text:?} is not an id of eight hexadecimal digits"));
        u32::from_str_radix(&text, 16).map(Self).map_err(invalid)
    }
}

impl From<ShapeId> for String {
    fn from(id: ShapeId) -> Self {
        id.to_string()
    }
}

/// Editor-only metadata. It does not affect where lava is, and is not sent over the network.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ShapeLabel {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// Shapes in the same group are selected together.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<ShapeId>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub hidden: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub locked: bool,
}

impl ShapeLabel {
    pub const MAX_NAME_CHARS: usize = 100;

    /// Checks the length of the name of any object in a map.
    pub fn check_name(name: &str, min_chars: usize) -> Result<()> {
        within("number of characters in the name", name.chars().count(), min_chars..=Self::MAX_NAME_CHARS)
    }

    /// Returns `name` if it is free, or else `name` with the first free number appended.
    pub fn unique_name(name: &str, is_free: impl Fn(&String) -> bool) -> String {
        let short: String = name.chars().take(Self::MAX_NAME_CHARS - 4).collect();
        let numbered = (2..).map(|number| format!("{short} {number}"));
        [name.to_owned()].into_iter().chain(numbered).find(is_free).unwrap_or_default()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ShapeRecord {
    pub id: ShapeId,
    pub order: f32,
    #[serde(default, skip_serializing_if = "is_blank")]
    pub label: ShapeLabel,
    pub shape: Shape,
}

fn is_blank(label: &ShapeLabel) -> bool {
    *label == ShapeLabel::default()
}

#[derive(Debug)]
pub(crate) struct PlacedShape {
    pub id: ShapeId,
    /// Fractional, so that a shape can go between two others without renumbering them.
    pub order: f32,
    pub label: ShapeLabel,
    pub shape: Shape,
    /// The outline at time 0. It is valid at all times unless control points are animated.
    outline: Arc<Outline>,
    /// The last time queried and its outline, for animated control points. Queries come in batches for one time.
    cached_outline: Mutex<(f64, Arc<Outline>)>,
    /// Kept here, so that indexing the shapes again after a change to one does not work out those of all.
    pub(super) cycle_bounds: OnceLock<Arc<CycleBounds>>,
}

impl PartialEq for PlacedShape {
    fn eq(&self, other: &Self) -> bool {
        (self.id, self.order, &self.label, &self.shape) == (other.id, other.order, &other.label, &other.shape)
    }
}

impl PlacedShape {
    pub fn new(ShapeRecord { id, order, label, shape }: ShapeRecord) -> Result<Arc<Self>> {
        within("order", order, f32::MIN..=f32::MAX)?;
        ShapeLabel::check_name(&label.name, 0)?;
        let shape = shape.normalised()?;
        let outline = Arc::new(Outline::of(&shape, 0.0));
        Ok(Arc::new(Self {
            id,
            order,
            label,
            shape,
            cached_outline: Mutex::new((0.0, outline.clone())),
            cycle_bounds: OnceLock::new(),
            outline,
        }))
    }

    pub fn to_record(&self) -> ShapeRecord {
        ShapeRecord { id: self.id, order: self.order, label: self.label.clone(), shape: self.shape.clone() }
    }

    /// Its name wherever it is listed or exported. One that was given none goes by what it is.
    pub fn name(&self) -> &str {
        if self.label.name.is_empty() { self.shape.kind_name() } else { &self.label.name }
    }

    pub fn outline(&self, seconds: f64) -> Arc<Outline> {
        if self.shape.pulls.is_empty() {
            return self.outline.clone();
        }
        let mut cached = self.cached_outline.lock().unwrap_or_else(PoisonError::into_inner);
        if cached.0 != seconds {
            *cached = (seconds, Arc::new(Outline::of(&self.shape, seconds)));
        }
        cached.1.clone()
    }

    /// A bounding box of the outline at all times from `from` to `until`.
    pub fn outline_bounds(&self, from: f64, until: f64) -> Area {
        self.outline_bounds_in_cycle(self.shape.cycle_span(from, until))
    }

    fn outline_bounds_in_cycle(&self, span @ [from, until]: [f64; 2]) -> Area {
        let shape = &self.shape;
        let pulls = shape.pulls.values().filter_map(|track| track.value_range(from, until));
        let pull = pulls.map(|[_, max]| max.x.max(1.0)).reduce(f64::max);
        let radius = pull.map_or(self.outline.outer_radius, |pull| shape.size * pull);
        shape
            .centre_bounds(span)
            .expanded(radius * shape.scale.value_range(from, until).map_or(1.0, |[_, max]| max.x))
    }

    /// A bounding box of everything the shape covers from `from` to `until`.
    pub fn bounds(&self, from: f64, until: f64) -> Area {
        self.bounds_in_cycle(self.shape.cycle_span(from, until))
    }

    /// Like [`Self::bounds`], over a span of the keyframes' clock.
    pub(super) fn bounds_in_cycle(&self, span: [f64; 2]) -> Area {
        match self.shape.kind {
            Kind::Arena => self.shape.centre_bounds(span).expanded(self.shape.reach.unwrap_or(f64::INFINITY)),
            _ => self.outline_bounds_in_cycle(span),
        }
    }

    /// False only if it covers the point at no time from `from` to `until`.
    pub fn may_cover(&self, point: DVec2, from: f64, until: f64) -> bool {
        self.bounds(from, until).contains(point)
    }

    pub fn outline_contains(&self, point: DVec2, seconds: f64) -> bool {
        self.outline_contains_at_pose(self.shape.pose(seconds), point, seconds)
    }

    fn outline_contains_at_pose(&self, pose: ShapePose, point: DVec2, seconds: f64) -> bool {
        let contains = |outline: &Outline| outline.contains(pose.unturned(point - pose.centre) / pose.scale);
        pose.scale > 0.0
            && if self.shape.pulls.is_empty() {
                contains(&self.outline)
            } else {
                contains(&self.outline(seconds))
            }
    }

    /// Whether this shape applies at a point. `ground` is the height there, or −∞ where there is no ground.
    pub fn covers(&self, point: DVec2, ground: f64, seconds: f64) -> bool {
        let pose = self.shape.pose(seconds);
        let encloses = || self.outline_contains_at_pose(pose, point, seconds);
        self.shape.exists_at(seconds)
            && pose.level.map_or(ground.is_finite(), |level| ground < level)
            && match self.shape.kind {
                Kind::Puddle | Kind::Clearing => encloses(),
                Kind::Arena => {
                    self.shape.reach.is_none_or(|reach| point.distance(pose.centre) < reach) && !encloses()
                }
            }
    }
}
