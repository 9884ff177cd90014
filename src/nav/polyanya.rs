//! Any-angle pathfinding with Polyanya (Cui, Harabor and Grastien). Here the mesh's polygons are the runs of a
//! run-length grid, and the heuristic is weighted, so routes are near-optimal. Positions are in cells.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use glam::{DVec2, IVec2};

use super::grid::{NavGrid, NavLocation};
use super::regions::{CellRun, overlapping};
use crate::error::Result;

/// The weight on the heuristic, as in weighted A*: roughly how much longer than the shortest a route can be. Without
/// it the search would try every path through a forest.
const HEURISTIC_WEIGHT: f64 = 1.02;
/// A cone with a single successor from the same root advances up to this many rows before it is queued again.
const MAX_ROWS_PER_EXPANSION: usize = 64;
const EPSILON: f64 = 1e-7;

/// The start, or a corner at which a route turns.
#[derive(Clone, Copy)]
struct Waypoint {
    position: DVec2,
    cost: f64,
    previous: Option<usize>,
}

struct CornerState {
    best_cost: f64,
    /// The waypoint at this corner that has been expanded.
    expanded: Option<usize>,
}

/// A Polyanya search node: everything visible from a root waypoint through an interval on the line between two rows.
#[derive(Clone, Copy)]
struct SearchCone {
    root: usize,
    /// The interval's west and east ends.
    interval: [f64; 2],
    /// Whether each end of the interval is an obstacle's corner.
    corners: [bool; 2],
    /// The row that it enters, its run there, and 1 if it heads north or −1 if south.
    y: i32,
    run: CellRun,
    direction: i32,
}

impl SearchCone {
    fn line(&self) -> f64 {
        f64::from(self.y + i32::from(self.direction < 0))
    }
}

struct PolyanyaSearch<'a> {
    grid: &'a NavGrid,
    goal: NavLocation,
    waypoints: Vec<Waypoint>,
    corners: HashMap<IVec2, CornerState>,
    /// Cones from corners that were reached more cheaply after being expanded. As in Likhachev's ARA* they are
    /// postponed, or each small saving would propagate through the whole search again.
    postponed: Vec<SearchCone>,
    /// The successors of the cone being expanded.
    successors: Vec<SearchCone>,
    /// The length of the best route so far, and its last waypoint.
    best: Option<(f64, usize)>,
}

/// Returns the route's waypoints, including both ends, or `None` if there is no route.
pub(super) fn find_path(grid: &NavGrid, start: NavLocation, goal: NavLocation) -> Result<Option<Vec<DVec2>>> {
    let waypoints = vec![Waypoint { position: start.position, cost: 0.0, previous: None }];
    let mut search = PolyanyaSearch {
        grid,
        goal,
        waypoints,
        corners: HashMap::new(),
        postponed: Vec::new(),
        successors: Vec::new(),
        best: None,
    };
    let everything = [f64::MIN, f64::MAX];
    search.check_goal(0, start.cell.y, start.run);
    search.push_successors(0, start.cell.y, start.run, 1, everything)?;
    search.push_successors(0, start.cell.y, start.run, -1, everything)?;

    let mut queue = BinaryHeap::new();
    let mut cones = Vec::new();
    let mut free_slots = Vec::new();
    loop {
        if queue.is_empty() && search.successors.is_empty() && search.best.is_none() {
            search.successors = std::mem::take(&mut search.postponed);
            for corner in search.corners.values_mut() {
                corner.expanded = None;
            }
        }
        while let Some(cone) = search.successors.pop() {
            let slot = free_slots.pop().unwrap_or(cones.len());
            cones.resize(cones.len().max(slot + 1), cone);
            cones[slot] = cone;
            // Positive floats sort in the same order as their bit patterns.
            queue.push(Reverse((search.estimate(&cone).to_bits(), slot)));
        }
        let is_promising =
            |&Reverse((bits, _)): &_| search.best.is_none_or(|best| f64::from_bits(bits) < best.0);
        let Some(Reverse((_, slot))) = queue.pop().filter(is_promising) else { break };
        free_slots.push(slot);
        search.expand(cones[slot])?;
    }
    let route = |(_, last): (f64, usize)| {
        let indices = std::iter::successors(Some(last), |&index| search.waypoints[index].previous);
        let mut points = Vec::from_iter(
            [goal.position].into_iter().chain(indices.map(|index| search.waypoints[index].position)),
        );
        points.reverse();
        points
    };
    Ok(search.best.map(route))
}

impl PolyanyaSearch<'_> {
    fn estimate(&self, cone: &SearchCone) -> f64 {
        let Waypoint { position, cost, .. } = self.waypoints[cone.root];
        let goal = self.goal.position;
        let line = cone.line();
        let (near, far) = ((position.y - line).abs(), (goal.y - line).abs());
        let crossing = (position.x + (goal.x - position.x) * near / (near + far))
            .clamp(cone.interval[0], cone.interval[1]);
        let crossing = DVec2::new(crossing, line);
        cost + position.distance(crossing) + HEURISTIC_WEIGHT * crossing.distance(goal)
    }

    fn expand(&mut self, mut cone: SearchCone) -> Result<()> {
        let Waypoint { position, cost, previous } = self.waypoints[cone.root];
        if let Some(corner) = previous.and_then(|_| self.corners.get_mut(&position.as_ivec2()))
            && corner.expanded != Some(cone.root)
            && (corner.best_cost < cost || *corner.expanded.get_or_insert(cone.root) != cone.root)
        {
            if corner.best_cost == cost {
                self.postponed.push(cone);
            }
            return Ok(());
        }
        for _ in 0..MAX_ROWS_PER_EXPANSION {
            self.cross_run(cone)?;
            match self.successors[..] {
                [only] if only.root == cone.root => cone = only,
                _ => return Ok(()),
            }
            self.successors.clear();
        }
        self.successors.push(cone);
        Ok(())
    }

    /// Projects a cone across the run that it enters, and generates its successors.
    fn cross_run(&mut self, cone: SearchCone) -> Result<()> {
        let SearchCone { root, interval, y, run, direction, .. } = cone;
        let from = self.waypoints[root].position;
        let line = cone.line();
        let project_to = |far: f64| {
            if from.y == line {
                [f64::MIN, f64::MAX]
            } else {
                interval.map(|x| x + (x - from.x) * (far - line) / (line - from.y))
            }
        };
        let visible = project_to(line + f64::from(direction));
        let visible_at_goal = project_to(self.goal.position.y);
        if (visible_at_goal[0] - EPSILON..=visible_at_goal[1] + EPSILON).contains(&self.goal.position.x) {
            self.check_goal(root, y, run);
        }
        self.push_successors(root, y, run, direction, visible)?;
        for end in (0..2).filter(|&end| cone.corners[end]) {
            let corner = DVec2::new(interval[end].round(), line);
            let hidden = [[f64::MIN, visible[0]], [visible[1], f64::MAX]][end];
            let beside = [[run.start, corner.x as i32], [corner.x as i32, run.end]][end];
            if beside[0] == beside[1]
                && hidden[0].max(run.start.into()) + EPSILON >= hidden[1].min(run.end.into())
            {
                continue;
            }
            let corner_root = if from.y == line { Some(root) } else { self.relax_corner(root, corner) };
            let Some(corner_root) = corner_root else { continue };
            self.check_goal(corner_root, y, run);
            self.push_successors(corner_root, y, run, direction, hidden)?;
            // Follow the obstacle's edge, and turn back into the row that the cone came from.
            let previous_row = self.grid.row(y - direction)?;
            if beside[0] >= beside[1] {
                continue;
            }
            for other in overlapping(previous_row, beside[0], beside[1]) {
                let interval = [other.start.max(run.start), other.end.min(run.end)].map(f64::from);
                if let Some(root) = self.relax_corner(corner_root, DVec2::new(interval[1 - end], line)) {
                    self.successors.push(SearchCone {
                        root,
                        interval,
                        corners: [true; 2],
                        y: y - direction,
                        run: other,
                        direction: -direction,
                    });
                }
            }
        }
        Ok(())
    }

    /// Adds a waypoint at a corner and returns its index, or `None` if the corner was already reached as cheaply.
    fn relax_corner(&mut self, previous: usize, corner: DVec2) -> Option<usize> {
        let cost = self.waypoints[previous].cost + self.waypoints[previous].position.distance(corner);
        let best_cost = &mut self
            .corners
            .entry(corner.as_ivec2())
            .or_insert(CornerState { best_cost: f64::MAX, expanded: None })
            .best_cost;
        if cost < *best_cost - EPSILON {
            *best_cost = cost;
            self.waypoints.push(Waypoint { position: corner, cost, previous: Some(previous) });
            Some(self.waypoints.len() - 1)
        } else {
            None
        }
    }

    /// Adds a cone for each run of the next row that is visible between `west` and `east` on the rows' shared edge.
    fn push_successors(
        &mut self,
        root: usize,
        y: i32,
        run: CellRun,
        direction: i32,
        [west, east]: [f64; 2],
    ) -> Result<()> {
        let (west, east) = (west.max(run.start.into()), east.min(run.end.into()));
        if west + EPSILON >= east {
            return Ok(());
        }
        for other in overlapping(self.grid.row(y + direction)?, west as i32 - 1, east as i32 + 1) {
            let gap = [other.start.max(run.start), other.end.min(run.end)].map(f64::from);
            let interval = [gap[0].max(west), gap[1].min(east)];
            if interval[0] + EPSILON < interval[1] {
                let corners = [interval[0] < gap[0] + EPSILON, interval[1] > gap[1] - EPSILON];
                self.successors.push(SearchCone {
                    root,
                    interval,
                    corners,
                    y: y + direction,
                    run: other,
                    direction,
                });
            }
        }
        Ok(())
    }

    /// Records a candidate route if the goal lies in this run.
    fn check_goal(&mut self, root: usize, y: i32, run: CellRun) {
        if (y, run) == (self.goal.cell.y, self.goal.run) {
            let length =
                self.waypoints[root].cost + self.waypoints[root].position.distance(self.goal.position);
            self.best = self.best.filter(|best| best.0 <= length).or(Some((length, root)));
        }
    }
}
