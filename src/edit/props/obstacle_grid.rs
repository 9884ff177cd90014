//! A spatial hash of the obstacles that a scattered prop must keep clear of.

use std::collections::{HashMap, HashSet};

use glam::{DVec2, IVec2, Vec2};

use crate::assets::props::PlacementInfo;
use crate::error::Result;
use crate::lava::Area;
use crate::world::{Contents, Ground, ModelKey, PatchCoord, PlacedProp, Spline, sample_spline};

/// Existing props are considered if their origins lie within this many metres.
const SEARCH_RADIUS: f64 = 64.0;
/// The gap between a prop's footprint and a building, which leaves room for a tree's crown.
const BUILDING_CLEARANCE: f64 = 2.5;
const SPLINE_CLEARANCE: f64 = 0.8;

#[derive(Clone, Copy)]
enum ScatterObstacle {
    /// A prop of one of the scattered models. Only the spacing applies to it.
    ScatteredProp(DVec2),
    /// An oriented box with a clearance around it. `to_local` rotates an offset into the box's axes.
    Footprint { at: DVec2, to_local: DVec2, corners: [Vec2; 2], clearance: f64 },
}

impl ScatterObstacle {
    fn circle(at: DVec2, clearance: f64) -> Self {
        Self::Footprint { at, to_local: DVec2::X, corners: [Vec2::ZERO; 2], clearance }
    }
}

pub(in crate::edit) struct ObstacleGrid<'a> {
    contents: &'a Contents,
    scattered_models: Vec<ModelKey>,
    spacing: f64,
    /// The radius of the largest prop that may be scattered.
    max_radius: f64,
    /// The area that all queries lie in.
    bounds: Area,
    cell_side: f64,
    /// Each obstacle is listed in every cell where it may block a prop.
    cells: HashMap<IVec2, Vec<ScatterObstacle>>,
    loaded_patches: HashSet<PatchCoord>,
}

impl<'a> ObstacleGrid<'a> {
    /// Creates a grid that holds the roads and rivers.
    pub fn new(
        contents: &'a Contents,
        scattered_models: Vec<ModelKey>,
        spacing: f64,
        max_radius: f64,
        area: Area,
    ) -> Self {
        let cell_side = (2.0 * spacing).max(max_radius);
        let mut grid = Self {
            contents,
            scattered_models,
            spacing,
            max_radius,
            bounds: area,
            cell_side,
            cells: HashMap::new(),
            loaded_patches: HashSet::new(),
        };
        let is_near = |spline: &&Spline| {
            !contents.layers.is_hidden(spline.layer)
                && spline.rough_bounds().expanded(max_radius).intersection(area).is_some()
        };
        let splines = contents.splines.list().iter().filter(is_near);
        for sample in splines.flat_map(|spline| sample_spline(&spline.points)) {
            grid.insert(ScatterObstacle::circle(
                sample.position,
                f64::from(sample.half_width) + SPLINE_CLEARANCE,
            ));
        }
        grid
    }

    fn cell(&self, position: DVec2) -> IVec2 {
        (position / self.cell_side).floor().as_ivec2()
    }

    fn insert(&mut self, obstacle: ScatterObstacle) {
        let (at, radius) = match obstacle {
            ScatterObstacle::ScatteredProp(at) => (at, self.spacing),
            ScatterObstacle::Footprint { at, corners: [min, max], clearance, .. } => {
                (at, f64::from(min.abs().max(max.abs()).length()) + clearance + self.max_radius)
            }
        };
        let Some(Area { min, max }) = Area::from_points([at]).expanded(radius).intersection(self.bounds)
        else {
            return;
        };
        let (first, last) = (self.cell(min), self.cell(max));
        for cell in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| IVec2::new(x, y))) {
            self.cells.entry(cell).or_default().push(obstacle);
        }
    }

    pub fn add(&mut self, prop: &PlacedProp) {
        let is_scattered = self.scattered_models.contains(&prop.model);
        let info = PlacementInfo::of(prop.variant(), &self.contents.models);
        if is_scattered {
            self.insert(ScatterObstacle::ScatteredProp(prop.at));
        }
        if info.is_building || !is_scattered {
            let to_local = prop.heading() * DVec2::new(1.0, -1.0);
            let corners = info.footprint.map(|corner| corner * prop.scale);
            self.insert(ScatterObstacle::Footprint {
                at: prop.at,
                to_local,
                corners,
                clearance: if info.is_building { BUILDING_CLEARANCE } else { 0.0 },
            });
        }
    }

    /// Adds the props that stood in and around an area before the scatter.
    pub fn add_existing_props(&mut self, area: Area, ground: Ground) -> Result<()> {
        for patch in ground.grid.patches_in(self.search_area(area)) {
            if self.loaded_patches.insert(patch) {
                for prop in ground.props(patch)?.iter() {
                    self.add(prop);
                }
            }
        }
        Ok(())
    }

    /// The area in which a prop may block one in `area`.
    pub fn search_area(&self, area: Area) -> Area {
        area.expanded(SEARCH_RADIUS.max(self.spacing))
    }

    /// Keeps only the obstacles in the areas that will be queried again.
    pub fn retain(&mut self, is_needed: impl Fn(Area) -> bool) {
        let side = self.cell_side;
        self.cells.retain(|cell, _| {
            is_needed(Area { min: cell.as_dvec2() * side, max: (cell + 1).as_dvec2() * side })
        });
    }

    pub fn has_room(&self, position: DVec2, radius: f64) -> bool {
        let is_clear = |obstacle: &ScatterObstacle| match *obstacle {
            ScatterObstacle::ScatteredProp(at) => {
                at.distance_squared(position) >= self.spacing * self.spacing
            }
            ScatterObstacle::Footprint { at, to_local, corners: [min, max], clearance } => {
                let local = to_local.rotate(position - at).as_vec2();
                f64::from(local.distance(local.clamp(min, max))) > clearance + radius
            }
        };
        self.cells.get(&self.cell(position)).is_none_or(|obstacles| obstacles.iter().all(is_clear))
    }
}
