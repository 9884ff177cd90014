//! Baked navigation data, and pathfinding on it.

mod agent;
mod file;
mod grid;
mod hazards;
mod polyanya;
mod regions;
mod section;
mod tile;

use std::fs;
use std::path::Path;
use std::sync::Arc;

pub(crate) use agent::NavAgent;
use glam::{DVec2, DVec3};
use grid::{NavGrid, NavLocation};
pub(crate) use hazards::split_hazards;
use regions::CellRun;
pub(crate) use tile::{BurnTimes, NavHeights, NavTile};

use crate::error::{Error, ErrorKind, InFile, Result, ensure};
use crate::math::area::finite_position;
use crate::world::{TILE_METRES, TileCoord};

/// The number of cells along a tile's side.
pub(crate) const CELLS: i32 = 1024;
pub(crate) const CELL_METRES: f64 = TILE_METRES / CELLS as f64;
/// The subfolder of a bake that holds the navigation data.
pub(crate) const FOLDER: &str = "nav";
/// How far a route's end may be moved to reach a walkable cell.
const SNAP_METRES: f64 = 0.75;

pub(crate) fn file_name(tile: TileCoord) -> String {
    format!("{FOLDER}/{tile}.nav")
}

/// Where an agent can walk, as `caldera bake` found it. Positions are in metres: x east, y north.
///
/// Opening reads only how the tiles' regions connect. The rest loads on demand, so a query can wait for the disk, and
/// fails if a file is damaged. It can be shared between threads.
///
/// ```
/// let navigation = caldera::Navigation::open("tests/formats/nav-1")?;
/// let route = navigation.route([20.0, 128.0], [200.0, 128.0])?.expect("a route around the lava");
/// assert!(route.length() > 180.0 && route.points().len() > 2);
/// # Ok::<(), caldera::Error>(())
/// ```
pub struct Navigation {
    grid: NavGrid,
}

/// A route between two positions, as a polyline.
#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    points: Vec<[f64; 3]>,
}

impl Route {
    /// The start, the corners and the end, each with the height of the ground or the bridge there.
    pub fn points(&self) -> &[[f64; 3]] {
        &self.points
    }

    /// The length of the polyline in metres.
    pub fn length(&self) -> f64 {
        self.points.windows(2).map(|leg| DVec3::from(leg[0]).distance(leg[1].into())).sum()
    }
}

impl Navigation {
    /// Opens a bake's folder, or the `nav` folder in it. A tile without a file cannot be entered.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, Error> {
        let given = folder.as_ref();
        let mut tiles = Vec::<NavTile>::new();
        let nested = given.join(FOLDER);
        let folder = if nested.is_dir() { nested } else { given.to_path_buf() };
        let entries: Vec<fs::DirEntry> =
            fs::read_dir(&folder).and_then(Iterator::collect).in_file(&folder)?;
        let mut paths = Vec::from_iter(entries.iter().map(fs::DirEntry::path));
        paths.sort();
        for path in paths.iter().filter(|path| tile_named(path).is_some()) {
            let tile = NavTile::open(path)?;
            ensure!(
                tile_named(path) == Some(tile.coord),
                ErrorKind::Damaged.error(format_args!("it holds another tile, {}", tile.coord)).in_file(path)
            );
            let first = tiles.first().unwrap_or(&tile);
            ensure!(
                first.agent == tile.agent,
                ErrorKind::Damaged
                    .error(format_args!(
                        "it is for another agent than the tile {}; bake them all again",
                        first.coord
                    ))
                    .in_file(path)
            );
            tiles.push(tile);
        }
        ensure!(
            !tiles.is_empty(),
            ErrorKind::NotFound
                .error("there is no navigation data here; `caldera bake` makes it")
                .in_file(given)
        );
        Ok(Self::from_tiles(tiles))
    }

    pub(crate) fn from_tiles(tiles: impl IntoIterator<Item = NavTile>) -> Self {
        Self { grid: NavGrid::of(tiles) }
    }

    /// Returns a copy without the cells that lava has reached `seconds` after the arena's start. A shape that repeats
    /// closes only the cells that it burns at that moment.
    pub fn at_time(&self, seconds: f64) -> Result<Self, Error> {
        ensure!(!seconds.is_nan(), "{seconds} is not a time");
        Ok(Self::from_tiles(self.grid.tiles().map(|tile| tile.at_time(seconds)).collect::<Result<Vec<_>>>()?))
    }

    /// Returns a copy with only the cells that `keep` accepts, as for [`NavTile::filtered`].
    pub(crate) fn filtered(&self, stride: usize, keep: impl Fn(DVec2, f64, bool) -> bool) -> Result<Self> {
        Ok(Self::from_tiles(
            self.grid.tiles().map(|tile| tile.filtered(stride, &keep)).collect::<Result<Vec<_>>>()?,
        ))
    }

    /// Whether the agent's centre may be at a position.
    pub fn is_walkable(&self, x: f64, y: f64) -> Result<bool, Error> {
        Ok(self.grid.nearest_walkable(finite_position(x, y)? / CELL_METRES, 0.0)?.is_some())
    }

    /// The time in seconds at which lava first reaches an agent at a walkable position, or `None` if it never does.
    pub fn first_burn(&self, x: f64, y: f64) -> Result<Option<f64>, Error> {
        let found = self.grid.nearest_walkable(finite_position(x, y)? / CELL_METRES, 0.0)?;
        match found {
            Some(found) => self.grid.first_burn_time(found.cell),
            None => Ok(None),
        }
    }

    /// Finds a route within about 2% of the shortest, measured horizontally. An end that is not walkable is moved by
    /// up to 0.75 m. Unreachable goals are detected without a search.
    pub fn route(&self, from: [f64; 2], to: [f64; 2]) -> Result<Option<Route>, Error> {
        let ends = self
            .nearest_walkable(finite_position(from[0], from[1])?)?
            .zip(self.nearest_walkable(finite_position(to[0], to[1])?)?);
        let Some((start, goal)) = ends.filter(|(start, goal)| start.run.region == goal.run.region) else {
            return Ok(None);
        };
        polyanya::find_path(&self.grid, start, goal)?
            .map(|waypoints| self.route_from_waypoints(waypoints))
            .transpose()
    }

    /// The nearest position within `reach` metres at which the agent may stand.
    pub(crate) fn snapped(&self, position: DVec2, reach: f64) -> Result<Option<DVec2>> {
        let found = self.grid.nearest_walkable(position / CELL_METRES, reach / CELL_METRES)?;
        Ok(found.map(|found| found.position * CELL_METRES))
    }

    fn nearest_walkable(&self, position: DVec2) -> Result<Option<NavLocation>> {
        self.grid.nearest_walkable(position / CELL_METRES, SNAP_METRES / CELL_METRES)
    }

    /// Converts waypoints from cells to metres, adds their heights, and drops collinear ones.
    fn route_from_waypoints(&self, waypoints: Vec<DVec2>) -> Result<Route> {
        let is_corner = |&index: &usize| {
            let ends = index.checked_sub(1).zip(waypoints.get(index + 1));
            ends.is_none_or(|(before, after)| {
                (waypoints[index] - waypoints[before]).perp_dot(*after - waypoints[index]) != 0.0
            })
        };
        let mut points = Vec::new();
        let mut last = None::<(TileCoord, Arc<NavHeights>)>;
        for waypoint in (0..waypoints.len()).filter(is_corner).map(|index| waypoints[index]) {
            let found =
                self.grid.nearest_walkable(waypoint, 0.0)?.and_then(|found| self.grid.locate(found.cell));
            let (tile, cell) = found.ok_or_else(|| Error::new("a route left the walkable area"))?;
            let cached = last.take().filter(|last| last.0 == tile.coord).map(|last| last.1);
            let heights = &last.insert((tile.coord, cached.map_or_else(|| tile.heights.get(), Ok)?)).1;
            let height = heights.height(cell, waypoint - tile.coord.south_west() / CELL_METRES);
            points.push((((waypoint * CELL_METRES).extend(height) * 1000.0).round() / 1000.0).into());
        }
        Ok(Route { points })
    }

    /// The connected region in which a route from `position` would start.
    pub(crate) fn region_at(&self, position: DVec2) -> Result<Option<u32>> {
        Ok(self.nearest_walkable(position)?.map(|found| found.run.region))
    }

    pub(crate) fn has_hazards(&self) -> bool {
        self.grid.tiles().any(|tile| tile.hazards.is_some())
    }

    pub(crate) fn covers(&self, position: DVec2) -> bool {
        self.grid.tiles().any(|tile| tile.coord.area().contains(position))
    }

    /// The walkable runs of one row. Rows and columns count from the map's origin.
    pub(crate) fn row(&self, y: i32) -> Result<&[CellRun]> {
        self.grid.row(y)
    }

    /// Each missing tile that a region leads into, with that region.
    pub(crate) fn missing_neighbours(&self) -> impl Iterator<Item = (TileCoord, u32)> {
        self.grid.missing_neighbours()
    }
}

fn tile_named(path: &Path) -> Option<TileCoord> {
    TileCoord::parse(path.file_name()?.to_str()?.strip_suffix(".nav")?)
}

#[cfg(all(test, feature = "editor"))]
mod tests;
