//! Finds where rivers and pours go over a rim, and follows their lava through the air.

use glam::{DVec2, DVec3};

use crate::lava::{Area, Kind, PlacedShape, Pour, ShapeId};
use crate::world::{LavaQuery, RiverPoint};

/// Must match `shaders/lava/strand.wgsl`.
const GRAVITY: f64 = 9.81;
/// The speed at which lava leaves a rim, in m/s.
const LAUNCH_SPEED: f64 = 2.4;
/// The ground falls away where its gradient first exceeds this.
const RIM_GRADIENT: f64 = 1.2;
/// Lava runs down a lower step as it does down a slope. In metres.
const MIN_DROP: f64 = 2.5;
/// A fall into nothing fades out after so many seconds, or 120 m.
const MAX_FLIGHT: f64 = 5.0;
const FLIGHT_STEP: f64 = 0.025;
/// A strand begins this many seconds before the rim, so that it grows out of the lava that feeds it.
const RUN_UP: f64 = 0.4;
const LANE_METRES: f64 = 0.9;
const MAX_LANES: f64 = 48.0;
const SEARCH_STEP: f64 = 0.25;

/// A narrow part of a fall.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Strand {
    pub rim: DVec3,
    pub velocity: DVec2,
    pub width: f64,
    /// The seconds of flight to its tail and to its head.
    pub span: [f64; 2],
    pub has_landed: bool,
    pub look: Option<ShapeId>,
}

impl Strand {
    pub fn point_at(&self, seconds: f64) -> DVec3 {
        self.rim + self.velocity.extend(-0.5 * GRAVITY * seconds) * seconds
    }
}

#[derive(Clone, Copy)]
pub(crate) struct FallFinder<'a> {
    pub lava: LavaQuery<'a>,
    pub seconds: f64,
    /// Only rims in here are found.
    pub area: Area,
    pub skips_hidden: bool,
}

impl FallFinder<'_> {
    /// It is −∞ off the land, and NaN on a tile that is not loaded.
    fn ground_height(self, position: DVec2) -> f64 {
        let ground = self.lava.ground;
        let height = ground.column(position).map_or(f64::NAN, |column| column.support_height());
        if ground.grid.contains(position) { height } else { f64::NEG_INFINITY }
    }

    /// Whether a point lies in the land, in poured lava on it, or in a pool.
    fn is_blocked(self, point: DVec3, pools: &[&PlacedShape]) -> bool {
        let position = point.truncate();
        let Ok(column) = self.lava.ground.column(position) else { return true };
        let poured = || f64::from(self.lava.pours.sample(position, self.seconds).depth);
        let is_in_land = column.is_solid()
            && (column.bottom.unwrap_or(f64::MIN)..column.top + poured()).contains(&point.z);
        let is_in_pool = pools.iter().any(|pool| pool.covers(position, point.z, self.seconds));
        self.lava.ground.grid.contains(position) && (is_in_land || is_in_pool)
    }

    /// The ground's height at `position`, if it is gentle up to there and falls away within `step` after.
    fn rim_height(self, position: DVec2, step: DVec2) -> Option<f64> {
        let limit = RIM_GRADIENT * step.length();
        let height = self.ground_height(position);
        let is_rim = height - self.ground_height(position + step) > limit
            && self.ground_height(position - step) - height <= limit;
        (is_rim && self.area.contains(position)).then_some(height)
    }

    /// Returns `None` if it lands too soon to be a fall.
    fn launch(self, rim: DVec3, heading: DVec2, width: f64, look: Option<ShapeId>) -> Option<Strand> {
        let velocity = heading * LAUNCH_SPEED;
        let strand = Strand { rim, velocity, width, span: [-RUN_UP, MAX_FLIGHT], has_landed: false, look };
        let reach = Area::from_points([rim.truncate(), strand.point_at(MAX_FLIGHT).truncate()]);
        let is_pool = |placed: &&PlacedShape| {
            placed.shape.level.is_some()
                && placed.shape.kind != Kind::Clearing
                && placed.bounds(self.seconds, self.seconds).intersection(reach).is_some()
        };
        let pools = Vec::from_iter(self.lava.shapes.iter().filter(is_pool));
        // It leaves the lava that feeds it first.
        let times = (16..(MAX_FLIGHT / FLIGHT_STEP) as u32).map(|step| f64::from(step) * FLIGHT_STEP);
        let Some(flight) = times.into_iter().find(|&time| self.is_blocked(strand.point_at(time), &pools))
        else {
            return Some(strand);
        };
        (rim.z - strand.point_at(flight).z >= MIN_DROP).then_some(Strand {
            span: [-RUN_UP, flight],
            has_landed: true,
            ..strand
        })
    }

    pub fn of_river(self, course: &[RiverPoint]) -> Vec<Strand> {
        let mut strands = Vec::new();
        let widest = course.iter().map(|point| point.half_width).fold(0.0, f64::max);
        let lanes = (2.0 * widest / LANE_METRES).ceil().min(MAX_LANES);
        for stretch in course.windows(2).filter(|pair| self.area.distance(pair[0].at) < widest + 2.0) {
            for lane in 0..lanes as u32 {
                let across = 2.0 * (f64::from(lane) + 0.5) / lanes - 1.0;
                let [from, to] = [stretch[0], stretch[1]]
                    .map(|point| point.at + point.velocity.normalize().perp() * point.half_width * across);
                if self.ground_height(from) - self.ground_height(to.lerp(from, -1.0)) > MIN_DROP {
                    strands.extend(self.in_lane(from, to, 2.0 * stretch[0].half_width / lanes));
                }
            }
        }
        strands
    }

    fn in_lane(self, from: DVec2, to: DVec2, width: f64) -> Option<Strand> {
        let steps = (from.distance(to) / SEARCH_STEP).ceil();
        let step = (to - from) / steps;
        (0..steps as u32).map(|count| from + step * f64::from(count)).find_map(|position| {
            let height = self.rim_height(position, step)?;
            let source = self.lava.shapes.lava_shape_at(position - step, height, self.seconds)?;
            let is_shown = source.shape.level.is_none() && !(self.skips_hidden && source.label.hidden);
            is_shown.then(|| {
                self.launch(position.extend(height + 0.1), step.normalize(), width, source.shape.look)
            })?
        })
    }

    /// A pour that stays molten keeps falling, as its pattern keeps flowing.
    pub fn of_pour(self, pour: &Pour) -> Vec<Strand> {
        let Some(field) = pour.flow.as_ref().map(|flow| flow.field()) else { return Vec::new() };
        let tick = pour.tick(field, self.seconds);
        let since = |event: u16| f64::from((tick - f32::from(event)) * field.tick);
        let strands = field.wet_cells().filter_map(|(at, block, index)| {
            let cell = block.cells[index];
            let heading =
                (cell.cover_at(tick) > 0.9).then(|| cell.velocity().as_dvec2().try_normalize())??;
            // Stepping from cell to cell finds each metre of a rim once.
            let height = self.rim_height(at.as_dvec2(), heading / heading.abs().max_element())?;
            let depth = f64::from(field.depth(block, index, tick));
            let strand = self.launch(at.as_dvec2().extend(height + 0.1 + depth), heading, 1.0, pour.look)?;
            let tail = if pour.cools.is_some() { since(cell.stops).max(-RUN_UP) } else { -RUN_UP };
            let head = since(cell.filled).min(strand.span[1]);
            let has_landed = strand.has_landed && head == strand.span[1];
            (tail < head).then_some(Strand { span: [tail, head], has_landed, ..strand })
        });
        strands.collect()
    }

    /// The time after which no pour's fall changes.
    pub fn settled_after(lava_end_time: f64) -> f64 {
        lava_end_time + MAX_FLIGHT
    }
}
