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
const RUN_UP: f64 = 0.6;
const LANE_METRES: f64 = 0.9;
const MAX_LANES: f64 = 48.0;
const SEARCH_STEP: f64 = 0.25;
const GOLDEN_ANGLE: f64 = 2.4;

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

    /// The point of a rim beside a cell, and the way over it for lava that runs along `heading`.
    fn rim_of_cell(self, at: DVec2, heading: DVec2) -> Option<(DVec3, DVec2)> {
        let sides = [DVec2::X * heading.x.signum(), DVec2::Y * heading.y.signum()];
        let rims = sides.into_iter().filter_map(|side| Some((side, self.rim_height(at, side)?)));
        let (outwards, height) = rims.reduce(|(first, height), (second, _)| (first + second, height))?;
        // Neighbouring strands stay parallel, unless the lava runs along the rim.
        let along_rim = 1.0 - heading.dot(outwards.normalize()).min(0.6) / 0.6;
        let heading = (heading + outwards * along_rim).normalize();
        let ahead = (0..7).map(|step| at + heading * SEARCH_STEP * f64::from(step));
        let rim = ahead.take_while(|&position| height - self.ground_height(position) < 0.6).last()?;
        Some((rim.extend(height), heading))
    }

    /// The spray over an open vent, as strands that are all splash.
    fn fountain(self, pour: &Pour) -> impl Iterator<Item = Strand> {
        let (eruption, radius) = (pour.eruption(self.seconds), pour.vent.radius());
        let surface =
            self.ground_height(pour.vent.at) + f64::from(pour.sample(pour.vent.at, self.seconds).depth);
        let is_shown = eruption > 0.0 && surface.is_finite() && self.area.contains(pour.vent.at);
        let flight = eruption * (0.55 * radius).min(2.2);
        let jets = if is_shown { (2.0 * radius).min(12.0) as u32 } else { 0 };
        (0..jets).map(move |jet| {
            let heading = DVec2::from_angle(GOLDEN_ANGLE * f64::from(jet));
            let landing = pour.vent.at + heading * 0.5 * radius * (f64::from(jet) / f64::from(jets)).sqrt();
            Strand {
                rim: landing.extend(surface + 0.5 * GRAVITY * flight * flight),
                velocity: heading * 0.01,
                width: 1.5 / radius,
                span: [flight; 2],
                has_landed: true,
                look: pour.look,
            }
        })
    }

    pub fn of_pour(self, pour: &Pour) -> Vec<Strand> {
        let Some(field) = pour.flow.as_ref().map(|flow| flow.field()) else { return Vec::new() };
        let tick = pour.tick(field, self.seconds);
        let since = |event: u16| f64::from((tick - f32::from(event)) * field.tick);
        let strands = field.wet_cells().filter_map(|(at, block, index)| {
            let cell = block.cells[index];
            let heading =
                (cell.cover_at(tick) > 0.3).then(|| cell.velocity().as_dvec2().try_normalize())??;
            let (rim, heading) = self.rim_of_cell(at.as_dvec2(), heading)?;
            let depth = f64::from(field.depth(block, index, tick));
            let strand = self.launch(rim + DVec3::Z * (0.1 + 0.5 * depth), heading, 1.0, pour.look)?;
            let tail = if pour.is_endless() { -RUN_UP } else { since(cell.stops).max(-RUN_UP) };
            let head = since(cell.filled).min(strand.span[1]);
            let has_landed = strand.has_landed && head == strand.span[1];
            (tail < head).then_some(Strand { span: [tail, head], has_landed, ..strand })
        });
        strands.chain(self.fountain(pour)).collect()
    }

    /// The time after which no pour's fall changes.
    pub fn settled_after(lava_end_time: f64) -> f64 {
        lava_end_time + MAX_FLIGHT
    }
}
