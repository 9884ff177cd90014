//! Queries that combine lava shapes and pours with the terrain: where lava is, when it arrives, and how much ground is safe.

mod distance;

use glam::DVec2;

use super::{Contents, Ground};
use crate::error::Result;
use crate::lava::{Area, Kind, LavaShapes, PlacedShape, Pour, PourSample, Pours};

/// The safe area is estimated on a grid with this many samples per side.
const AREA_SAMPLES: u32 = 160;

#[derive(Clone, Copy)]
pub(crate) struct LavaQuery<'a> {
    pub ground: Ground<'a>,
    pub shapes: &'a LavaShapes,
    pub pours: &'a Pours,
}

impl<'a> LavaQuery<'a> {
    pub fn new(ground: Ground<'a>, contents: &'a Contents) -> Self {
        Self { ground, shapes: &contents.lava, pours: &contents.pours }
    }

    /// `height` is the ground's, or −∞ where there is none.
    pub fn burns(self, position: DVec2, height: f64, seconds: f64) -> bool {
        self.ground.grid.contains(position)
            && (self.shapes.is_lava(position, height, seconds)
                || height.is_finite() && self.pours.sample(position, seconds).burns)
    }

    /// There is no lava outside the map.
    pub fn is_lava(self, position: DVec2, seconds: f64) -> Result<bool> {
        let height = self.ground.column(position)?.support_height();
        Ok(self.burns(position, height, seconds))
    }

    pub fn is_on_land(self, position: DVec2) -> Result<bool> {
        Ok(self.ground.grid.contains(position) && self.ground.column(position)?.is_solid())
    }

    /// The poured lava on the ground at a position.
    pub fn poured(self, position: DVec2, seconds: f64) -> Result<PourSample> {
        let sample = self.pours.sample(position, seconds);
        Ok(if sample.is_covered && self.is_on_land(position)? { sample } else { PourSample::default() })
    }

    /// The depth of molten lava in metres. It is 0 for a shape that lies on the ground, and infinite for a pool with
    /// no land under it.
    pub fn lava_depth(self, position: DVec2, seconds: f64) -> Result<f64> {
        let height = self.ground.column(position)?.support_height();
        let shape = self
            .shapes
            .lava_shape_at(position, height, seconds)
            .filter(|_| self.ground.grid.contains(position));
        let pool =
            shape.and_then(|placed| placed.shape.pose(seconds).level).map_or(0.0, |level| level - height);
        let poured = self.poured(position, seconds)?;
        Ok(pool.max(if poured.burns { poured.depth.into() } else { 0.0 }))
    }

    /// The earliest time, from 0 onwards, at which lava covers a position.
    pub fn first_burn(self, position: DVec2) -> Result<Option<f64>> {
        let is_on_land = self.is_on_land(position)?;
        let spans =
            self.pours.list().iter().filter(|_| is_on_land).filter_map(|pour| pour.burn_span(position));
        let poured = spans.filter(|&[_, until]| until > 0.0).map(|[from, _]| from.max(0.0));
        let by_shapes = self.shapes.first_burn(position, self.ground.column(position)?.support_height());
        Ok(poured.chain(by_shapes.filter(|_| self.ground.grid.contains(position))).reduce(f64::min))
    }

    /// The seconds until a shape burns a position, if it does not burn now and that is within the shape's warning.
    pub fn warning(self, position: DVec2, seconds: f64) -> Result<Option<f64>> {
        let height = self.ground.column(position)?.support_height();
        let may_warn = self.ground.grid.contains(position) && !self.burns(position, height, seconds);
        Ok(if may_warn { self.shapes.warning(position, height, seconds) } else { None })
    }

    /// The lava-free area at each time, in square metres: within the arenas' reach, or on the whole map if it has no
    /// arena.
    pub fn safe_areas(self, times: &[f64]) -> Result<Vec<f64>> {
        let map = self.ground.grid.area();
        let end = self.shapes.end_time();
        let arenas: Vec<&PlacedShape> =
            self.shapes.iter().filter(|placed| placed.shape.kind == Kind::Arena).collect();
        // Outside these bounds nothing is safe if there is an arena, and everything is safe if there is not.
        let matters = |placed: &&PlacedShape| arenas.is_empty() || placed.shape.kind != Kind::Puddle;
        let bounds = self.shapes.iter().filter(matters).map(|placed| placed.outline_bounds(0.0, end));
        let area = bounds
            .chain(self.pours.list().iter().filter(|_| arenas.is_empty()).map(Pour::area))
            .reduce(Area::union)
            .and_then(|area| area.intersection(map))
            .unwrap_or(Area::from_points([map.min]));
        let square_metres = |area: Area| (area.max - area.min).element_product();
        let beyond = if arenas.is_empty() { square_metres(map) - square_metres(area) } else { 0.0 };

        let is_reached = |position: &DVec2| {
            let reaches = |arena: &&PlacedShape| {
                arena.shape.reach.is_none_or(|reach| arena.shape.pose(0.0).centre.distance(*position) < reach)
            };
            arenas.is_empty() || arenas.iter().any(reaches)
        };
        let cells = (0..AREA_SAMPLES.pow(2))
            .map(|cell| DVec2::new((cell % AREA_SAMPLES).into(), (cell / AREA_SAMPLES).into()));
        let positions = cells
            .map(|cell| area.min + (area.max - area.min) * (cell + 0.5) / f64::from(AREA_SAMPLES))
            .filter(is_reached);
        let needs_heights =
            !self.pours.list().is_empty() || self.shapes.iter().any(|placed| placed.shape.level.is_some());
        let with_height = |position| {
            Ok((position, if needs_heights { self.ground.column(position)?.support_height() } else { 0.0 }))
        };
        let positions: Vec<(DVec2, f64)> = positions.map(with_height).collect::<Result<_>>()?;
        let safe_area = |&seconds: &f64| {
            let safe = positions
                .iter()
                .filter(|&&(position, height)| !self.burns(position, height, seconds))
                .count();
            beyond + square_metres(area) * safe as f64 / f64::from(AREA_SAMPLES.pow(2))
        };
        Ok(times.iter().map(safe_area).collect())
    }
}
