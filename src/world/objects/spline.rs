//! Roads and rivers, as splines through the control points that a designer edits.

use std::ops::RangeInclusive;

use glam::{DVec2, FloatExt};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, ensure, within};
use crate::lava::{Area, ShapeId, ShapeLabel, ShapeRecord, check_positions};
use crate::math::interpolate::smooth;
use crate::world::contents::item::{Item, ItemId, describe_named};
use crate::world::contents::part::{Collection, MapObject};
use crate::world::{
    AutoPaintFill, BASE_LAYER, EntryKey, EntrySource, Landform, MAX_HEIGHT, MaterialKey, is_base, is_default,
};

const MAX_POINTS: usize = 1000;
const MAX_LENGTH: f64 = 20_000.0;
/// The maximum spacing of a spline's samples, in metres.
pub(crate) const SPLINE_SAMPLE_SPACING: f64 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SplinePoint {
    pub at: DVec2,
    /// The width of the flat bed, in metres.
    pub width: f32,
    /// The width on each side over which the bed blends into the ground, in metres. A deep cutting widens it.
    pub banks: f32,
    pub material: MaterialKey,
    /// A road's height at this point, overriding the ground's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub height: Option<f32>,
}

impl SplinePoint {
    /// A deep cutting or a high embankment widens the banks, up to this many times.
    pub const MAX_BANK_SCALE: f32 = 3.0;
    pub const WIDTH: RangeInclusive<f32> = 1.0..=200.0;
    pub const BANKS: RangeInclusive<f32> = 0.5..=200.0;
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum SplineKind {
    Road,
    River { depth: f32, lava: bool },
}

impl SplineKind {
    pub const DEPTH: RangeInclusive<f32> = 0.0..=100.0;
}

/// A stretch of a road that a bridge carries.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct BridgeSpan {
    /// This field and `last` are samples of the centre line.
    pub first: u32,
    pub last: u32,
    /// The river or the landform that it crosses, which tells its bridge from the road's others.
    #[serde(default, skip_serializing_if = "is_default")]
    pub over: Option<ShapeId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Spline {
    pub id: ShapeId,
    /// Splines are applied in ascending order, and then by id.
    pub order: f32,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// This field and the next apply only in the editor.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub hidden: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub locked: bool,
    #[serde(default, skip_serializing_if = "is_base")]
    pub layer: ShapeId,
    /// Its place in its layer; see [`EntryKey`]. At 0 it is carved into the bedrock, and needs no stack.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rank: u32,
    pub way: SplineKind,
    /// Whether a road crosses rivers and gaps on bridges.
    #[serde(default, skip_serializing_if = "is_default")]
    pub bridges: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub spans: Vec<BridgeSpan>,
    /// Its puddles, which are out of the map's lava while its layer is hidden.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stowed_lava: Vec<ShapeRecord>,
    /// The auto-paint that lies over it, oldest first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub auto_paint: Vec<AutoPaintFill>,
    pub points: Vec<SplinePoint>,
    /// The lava shapes that it owns.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub shapes: Vec<ShapeId>,
}

/// A sample on a spline's curve.
#[derive(Clone, Copy)]
pub(crate) struct SplineSample {
    pub position: DVec2,
    pub half_width: f32,
    pub banks: f32,
    /// The index of the preceding control point, plus the fraction of the way to the next.
    pub parameter: f32,
}

/// Samples a cubic Hermite curve through at least two points. The tangents are Catmull-Rom's, scaled to the length of
/// each segment so that the curve does not loop where points crowd together.
pub(crate) fn sample_spline(points: &[SplinePoint]) -> Vec<SplineSample> {
    let tangent = |index: usize| {
        let [before, here, after] =
            [index.saturating_sub(1), index, (index + 1).min(points.len() - 1)].map(|i| points[i].at);
        let (arriving, leaving) = ((here - before).normalize_or_zero(), (after - here).normalize_or_zero());
        if before == here || here == after { arriving + leaving } else { (arriving + leaving) / 2.0 }
    };
    let sample = |index: usize, t: f64| {
        let (from, to) = (points[index], points[index + 1]);
        let length = from.at.distance(to.at);
        let rest = 1.0 - t;
        let ease = smooth(t);
        let bend = (tangent(index) * rest - tangent(index + 1) * t) * (length * t * rest);
        SplineSample {
            position: from.at + (to.at - from.at) * ease + bend,
            half_width: from.width.lerp(to.width, ease as f32) / 2.0,
            banks: from.banks.lerp(to.banks, ease as f32),
            parameter: index as f32 + t as f32,
        }
    };
    let segment = |index: usize| {
        let count = (points[index].at.distance(points[index + 1].at) / SPLINE_SAMPLE_SPACING).ceil();
        (0..count as u32).map(move |step| sample(index, f64::from(step) / count))
    };
    (0..points.len() - 1).flat_map(segment).chain([sample(points.len() - 2, 1.0)]).collect()
}

/// A point on the middle line of a river of lava.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct RiverPoint {
    pub at: DVec2,
    pub half_width: f64,
    /// On level ground, in m/s.
    pub velocity: DVec2,
}

impl Spline {
    /// The middle line from the source down, if this is a river of lava. It reaches to the ends of the lava, which lie
    /// past the first and last points.
    pub fn lava_course(&self) -> Option<Vec<RiverPoint>> {
        if !self.stowed_lava.is_empty() {
            return None;
        }
        if !matches!(self.way, SplineKind::River { lava: true, .. }) {
            return None;
        }
        let samples = sample_spline(&self.points);
        let point = |(index, sample): (usize, &SplineSample)| {
            let [before, after] = [index.saturating_sub(1), (index + 1).min(samples.len() - 1)];
            let half_width = f64::from(sample.half_width);
            let speed = (4.0 / half_width).clamp(0.8, 1.6);
            let heading = (samples[after].position - samples[before].position).normalize_or(DVec2::X);
            RiverPoint { at: sample.position, half_width, velocity: heading * speed }
        };
        let course = Vec::from_iter(samples.iter().enumerate().map(point));
        let beyond = |end: RiverPoint, sign: f64| {
            let steps = (1.1 * end.half_width / SPLINE_SAMPLE_SPACING).ceil() as u32 + 1;
            let step = end.velocity.normalize() * sign * SPLINE_SAMPLE_SPACING;
            (1..=steps).map(move |count| RiverPoint { at: end.at + step * f64::from(count), ..end })
        };
        let [first, last] = [course[0], course[course.len() - 1]];
        Some(beyond(first, -1.0).rev().chain(course).chain(beyond(last, 1.0)).collect())
    }

    pub fn key(&self) -> EntryKey {
        EntryKey { layer: self.layer, rank: self.rank, source: EntrySource::Spline(self.id) }
    }

    /// Whether the two give the land the same bed.
    pub fn has_same_bed(&self, other: &Self) -> bool {
        (self.way, &self.points, &self.spans) == (other.way, &other.points, &other.spans)
    }

    /// Bounds that hold its curve and its widest banks, found without sampling it.
    pub fn rough_bounds(&self) -> Area {
        let bulge =
            self.points.windows(2).map(|pair| pair[0].at.distance(pair[1].at) / 4.0).fold(0.0, f64::max);
        let reach = self.points.iter().map(|point| point.width / 2.0).fold(0.0, f32::max)
            + SplinePoint::MAX_BANK_SCALE * self.points.iter().map(|point| point.banks).fold(0.0, f32::max);
        Area::from_points(self.points.iter().map(|point| point.at)).expanded(bulge + f64::from(reach))
    }

    pub fn kind_name(&self) -> &'static str {
        if self.way == SplineKind::Road { "Road" } else { "River" }
    }

    pub fn label(&self) -> &str {
        if self.name.is_empty() { self.kind_name() } else { &self.name }
    }

    fn check(&self) -> Result<()> {
        within("order", self.order, f32::MIN..=f32::MAX)?;
        ShapeLabel::check_name(&self.name, 0)?;
        within("rank", self.rank, u32::from(self.layer != BASE_LAYER)..=Landform::MAX_RANK)?;
        ensure!(self.spans.iter().all(|span| span.first < span.last), "a span must end after it starts");
        AutoPaintFill::check_all(&self.auto_paint)?;
        within("number of points", self.points.len(), 2..=MAX_POINTS)?;
        if let SplineKind::River { depth, .. } = self.way {
            within("depth", depth, SplineKind::DEPTH)?;
        }
        for point in &self.points {
            check_positions("path", &[point.at])?;
            within("width", point.width, SplinePoint::WIDTH)?;
            within("banks", point.banks, SplinePoint::BANKS)?;
            within("height", point.height.unwrap_or(0.0), -MAX_HEIGHT..=MAX_HEIGHT)?;
            ensure!(
                point.height.is_none() || self.way == SplineKind::Road,
                "only a road's points have a `height`"
            );
        }
        let length: f64 = self.points.windows(2).map(|pair| pair[0].at.distance(pair[1].at)).sum();
        ensure!(length >= 1.0, "the points all lie at one place");
        ensure!(length <= MAX_LENGTH, "the path is {length:.0} m long, but may be {MAX_LENGTH} m at most");
        Ok(())
    }
}

/// The splines, in the order in which they are applied.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<Spline>", into = "Vec<Spline>")]
pub(crate) struct Splines(Vec<Spline>);

impl Splines {
    pub const MAX: usize = 2000;

    pub fn list(&self) -> &[Spline] {
        &self.0
    }

    pub fn get(&self, id: ShapeId) -> Option<&Spline> {
        self.0.iter().find(|spline| spline.id == id)
    }

    /// Finds a spline by name, ignoring case, or by id.
    pub fn named(&self, name: &str) -> Result<&Spline> {
        let wanted = name.trim().to_lowercase();
        let matches = |spline: &&Spline| {
            !wanted.is_empty() && (spline.label().to_lowercase() == wanted || spline.id.to_string() == wanted)
        };
        match self.0.iter().filter(matches).collect::<Vec<_>>()[..] {
            [] => Err(Error::new(format_args!("there is no road or river {name:?}"))),
            [only] => Ok(only),
            [first, ..] => Err(Error::new(format_args!(
                "several roads or rivers are named {name:?}; use an id, such as \"{}\"",
                first.id
            ))),
        }
    }

    /// Adds a spline, or replaces the one with its id.
    pub fn put(&mut self, spline: Spline) -> Result<()> {
        spline.check()?;
        self.remove(spline.id);
        ensure!(self.0.len() < Self::MAX, "a map holds at most {} roads and rivers", Self::MAX);
        let index = self.0.partition_point(|other| (other.order, other.id) < (spline.order, spline.id));
        self.0.insert(index, spline);
        Ok(())
    }

    pub fn remove(&mut self, id: ShapeId) {
        self.0.retain(|spline| spline.id != id);
    }

    /// The splines that are carved into the bedrock.
    pub fn in_bedrock(&self) -> Self {
        Self(self.0.iter().filter(|spline| spline.rank == 0).cloned().collect())
    }

    pub fn points_mut(&mut self) -> impl Iterator<Item = &mut SplinePoint> {
        self.0.iter_mut().flat_map(|spline| &mut spline.points)
    }
}

impl TryFrom<Vec<Spline>> for Splines {
    type Error = Error;

    fn try_from(list: Vec<Spline>) -> Result<Self> {
        let mut splines = Self::default();
        for spline in list {
            let id = spline.id;
            ensure!(splines.get(id).is_none(), "two splines have the id \"{id}\"");
            splines.put(spline).map_err(|cause| cause.context(format_args!("spline \"{id}\"")))?;
        }
        Ok(splines)
    }
}

impl From<Splines> for Vec<Spline> {
    fn from(splines: Splines) -> Self {
        splines.0
    }
}

impl MapObject for Spline {
    fn item_id(&self) -> ItemId {
        ItemId::Spline(self.id)
    }

    fn describe(&self) -> String {
        describe_named(self.kind_name(), &self.name, self.id)
    }

    fn area(&self) -> Option<Area> {
        let bounds =
            |sample: SplineSample| Area::from_points([sample.position]).expanded(sample.half_width.into());
        sample_spline(&self.points).into_iter().map(bounds).reduce(Area::union)
    }

    fn position(&self) -> Option<DVec2> {
        self.points.get(self.points.len() / 2).map(|point| point.at)
    }

    fn into_item(self) -> Item {
        Item::Spline(self)
    }

    fn from_item(item: Item) -> Option<Self> {
        if let Item::Spline(object) = item { Some(object) } else { None }
    }
}

impl Collection for Splines {
    type Object = Spline;

    fn objects(&self) -> Vec<Spline> {
        self.list().to_vec()
    }

    fn find(&self, id: &ItemId) -> Option<Spline> {
        self.0.iter().find(|spline| spline.item_id() == *id).cloned()
    }

    fn replace(&mut self, id: &ItemId, new: Option<Spline>) -> Result<()> {
        self.0.retain(|spline| spline.item_id() != *id);
        new.map_or(Ok(()), |spline| self.put(spline))
    }
}
