//! What a scattered prop must keep clear of, in a grid that finds its neighbours at once.

use std::collections::{HashMap, HashSet};

use glam::{DVec2, IVec2, Vec2};

use crate::assets::props::PlacementInfo;
use crate::error::Result;
use crate::lava::Area;
use crate::world::{Contents, Ground, ModelKey, PatchCoord, PlacedProp, sample_spline};

/// How far off a prop's origin may be for its footprint to be noticed.
const SEARCH_RADIUS: f64 = 64.0;
/// Between a footprint and a building, which leaves room for a crown of leaves.
const BUILDING_CLEARANCE: f64 = 2.5;
const SPLINE_CLEARANCE: f64 = 0.8;

#[derive(Clone, Copy)]
enum ScatterObstacle {
    /// A prop of the mix, which the spacing alone keeps away.
    ScatteredProp(DVec2),
    /// A box, turned by `back` into its own axes, with room round it.
    Footprint { at: DVec2, back: DVec2, corners: [Vec2; 2], room: f64 },
}

impl ScatterObstacle {
    fn circle(at: DVec2, room: f64) -> Self {
        Self::Footprint { at, back: DVec2::X, corners: [Vec2::ZERO; 2], room }
    }
}

pub(super) struct ObstacleGrid<'a> {
    contents: &'a Contents,
    scattered_models: Vec<ModelKey>,
    spacing: f64,
    /// The radius of the largest prop that may be scattered.
    max_radius: f64,
    /// The whole area that will be asked about.
    bounds: Area,
    cell_side: f64,
    /// Each obstacle is in every cell where it may be in the way.
    cells: HashMap<IVec2, Vec<ScatterObstacle>>,
    loaded_patches: HashSet<PatchCoord>,
}

impl<'a> ObstacleGrid<'a> {
    /// It starts with the roads and rivers.
    pub fn new(contents: &'a Contents, mix: Vec<ModelKey>, spacing: f64, widest: f64, area: Area) -> Self {
        let cell_side = (2.0 * spacing).max(widest);
        let mut crowd = Self {
            contents,
            scattered_models: mix,
            spacing,
            max_radius: widest,
            bounds: area,
            cell_side,
            cells: HashMap::new(),
            loaded_patches: HashSet::new(),
        };
        for station in contents.splines.list().iter().flat_map(|spline| sample_spline(&spline.points)) {
            crowd.insert(ScatterObstacle::circle(
                station.position,
                f64::from(station.half_width) + SPLINE_CLEARANCE,
            ));
        }
        crowd
    }

    fn cell(&self, place: DVec2) -> IVec2 {
        (place / self.cell_side).floor().as_ivec2()
    }

    fn insert(&mut self, obstacle: ScatterObstacle) {
        let (at, reach) = match obstacle {
            ScatterObstacle::ScatteredProp(at) => (at, self.spacing),
            ScatterObstacle::Footprint { at, corners: [least, most], room, .. } => {
                (at, f64::from(least.abs().max(most.abs()).length()) + room + self.max_radius)
            }
        };
        let Some(Area { min, max }) = Area::from_points([at]).expanded(reach).intersection(self.bounds)
        else {
            return;
        };
        let (first, last) = (self.cell(min), self.cell(max));
        for cell in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| IVec2::new(x, y))) {
            self.cells.entry(cell).or_default().push(obstacle);
        }
    }

    pub fn add(&mut self, prop: &PlacedProp) {
        let (habit, is_kin) = (
            PlacementInfo::of(prop.model, &self.contents.models),
            self.scattered_models.contains(&prop.model),
        );
        if is_kin {
            self.insert(ScatterObstacle::ScatteredProp(prop.at));
        }
        if habit.is_building || !is_kin {
            let (back, corners) =
                (prop.heading() * DVec2::new(1.0, -1.0), habit.footprint.map(|corner| corner * prop.scale));
            self.insert(ScatterObstacle::Footprint {
                at: prop.at,
                back,
                corners,
                room: if habit.is_building { BUILDING_CLEARANCE } else { 0.0 },
            });
        }
    }

    /// Takes in the props that stood round an area before the scattering.
    pub fn add_existing_props(&mut self, area: Area, ground: Ground) -> Result<()> {
        for patch in ground.grid.patches_in(area.expanded(SEARCH_RADIUS.max(self.spacing))) {
            if self.loaded_patches.insert(patch) {
                ground.props(patch)?.iter().for_each(|prop| self.add(prop));
            }
        }
        Ok(())
    }

    /// Keeps only the obstacles in the areas that will be asked about again.
    pub fn retain(&mut self, is_needed: impl Fn(Area) -> bool) {
        let side = self.cell_side;
        self.cells.retain(|cell, _| {
            is_needed(Area { min: cell.as_dvec2() * side, max: (cell + 1).as_dvec2() * side })
        });
    }

    pub fn has_room(&self, place: DVec2, radius: f64) -> bool {
        let is_clear = |obstacle: &ScatterObstacle| match *obstacle {
            ScatterObstacle::ScatteredProp(at) => at.distance_squared(place) >= self.spacing * self.spacing,
            ScatterObstacle::Footprint { at, back, corners: [least, most], room } => {
                let own = back.rotate(place - at).as_vec2();
                f64::from(own.distance(own.clamp(least, most))) > room + radius
            }
        };
        self.cells.get(&self.cell(place)).is_none_or(|obstacles| obstacles.iter().all(is_clear))
    }
}
