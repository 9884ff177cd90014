//! Any-angle routes, found by following cones of sight from run to run. It is Polyanya (Cui, Harabor and Grastien)
//! on a mesh of runs. Places count in cells.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use glam::{DVec2, IVec2};

use super::grid::{NavGrid, NavLocation};
use super::regions::{CellRun, overlapping};
use crate::error::Result;

/// The weight on the way that is left, and so about how much longer than the shortest a route can be. Without it the
/// search would try every way through a forest.
const HEURISTIC_WEIGHT: f64 = 1.02;
/// A cone that neither forks nor turns goes on for this many rows before it waits its turn.
const MAX_ROWS_PER_EXPANSION: usize = 64;
const EPSILON: f64 = 1e-7;

/// The start, or a corner that a route bends round.
#[derive(Clone, Copy)]
struct Waypoint {
    position: DVec2,
    cost: f64,
    previous: Option<usize>,
}

struct CornerState {
    best_cost: f64,
    /// The bend there that has been looked from.
    expanded: Option<usize>,
}

/// All that a bend sees through a stretch of the line between two rows.
#[derive(Clone, Copy)]
struct SearchCone {
    root: usize,
    /// From west to east.
    interval: [f64; 2],
    /// Whether each end of the stretch is an obstacle's corner.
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
    field: &'a NavGrid,
    goal: NavLocation,
    waypoints: Vec<Waypoint>,
    corners: HashMap<IVec2, CornerState>,
    /// Cones from corners that were reached more cheaply after they had been looked from. As in Likhachev's ARA*
    /// they wait, or each small saving would be followed through the whole search again.
    postponed: Vec<SearchCone>,
    /// What the cone in hand leads to.
    successors: Vec<SearchCone>,
    /// The length of the best route so far, and its last bend.
    best: Option<(f64, usize)>,
}

/// The places at which the route bends, with both its ends.
pub(super) fn find_path(
    field: &NavGrid,
    start: NavLocation,
    goal: NavLocation,
) -> Result<Option<Vec<DVec2>>> {
    let bends = vec![Waypoint { position: start.position, cost: 0.0, previous: None }];
    let mut search = PolyanyaSearch {
        field,
        goal,
        waypoints: bends,
        corners: HashMap::new(),
        postponed: Vec::new(),
        successors: Vec::new(),
        best: None,
    };
    let everything = [f64::MIN, f64::MAX];
    search.check_goal(0, start.cell.y, start.run);
    search.push_successors(0, start.cell.y, start.run, 1, everything)?;
    search.push_successors(0, start.cell.y, start.run, -1, everything)?;

    let (mut queue, mut cones, mut vacant) = (BinaryHeap::new(), Vec::new(), Vec::new());
    loop {
        if queue.is_empty() && search.successors.is_empty() && search.best.is_none() {
            search.successors = std::mem::take(&mut search.postponed);
            search.corners.values_mut().for_each(|corner| corner.expanded = None);
        }
        while let Some(cone) = search.successors.pop() {
            let slot = vacant.pop().unwrap_or(cones.len());
            cones.resize(cones.len().max(slot + 1), cone);
            cones[slot] = cone;
            // Positive floats order as their bits do.
            queue.push(Reverse((search.estimate(&cone).to_bits(), slot)));
        }
        let is_promising =
            |&Reverse((bits, _)): &_| search.best.is_none_or(|best| f64::from_bits(bits) < best.0);
        let Some(Reverse((_, slot))) = queue.pop().filter(is_promising) else { break };
        vacant.push(slot);
        search.expand(cones[slot])?;
    }
    let route = |(_, last): (f64, usize)| {
        let bends = std::iter::successors(Some(last), |&bend| search.waypoints[bend].previous);
        let mut points = Vec::from_iter(
            [goal.position].into_iter().chain(bends.map(|bend| search.waypoints[bend].position)),
        );
        points.reverse();
        points
    };
    Ok(search.best.map(route))
}

impl PolyanyaSearch<'_> {
    fn estimate(&self, cone: &SearchCone) -> f64 {
        let (Waypoint { position: at, cost, .. }, goal, line) =
            (self.waypoints[cone.root], self.goal.position, cone.line());
        let (near, far) = ((at.y - line).abs(), (goal.y - line).abs());
        let crossing =
            (at.x + (goal.x - at.x) * near / (near + far)).clamp(cone.interval[0], cone.interval[1]);
        let crossing = DVec2::new(crossing, line);
        cost + at.distance(crossing) + HEURISTIC_WEIGHT * crossing.distance(goal)
    }

    fn expand(&mut self, mut cone: SearchCone) -> Result<()> {
        let Waypoint { position: at, cost, previous } = self.waypoints[cone.root];
        if let Some(corner) = previous.and_then(|_| self.corners.get_mut(&at.as_ivec2()))
            && corner.expanded != Some(cone.root)
            && (corner.best_cost < cost || *corner.expanded.get_or_insert(cone.root) != cone.root)
        {
            self.postponed.extend((corner.best_cost == cost).then_some(cone));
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

    /// Takes a cone over the run that it enters.
    fn cross_run(&mut self, cone: SearchCone) -> Result<()> {
        let SearchCone { root: bend, interval: stretch, y, run, direction: way, .. } = cone;
        let (from, line) = (self.waypoints[bend].position, cone.line());
        let seen_on = |far: f64| match from.y == line {
            true => [f64::MIN, f64::MAX],
            false => stretch.map(|x| x + (x - from.x) * (far - line) / (line - from.y)),
        };
        let (seen, level_with_goal) = (seen_on(line + f64::from(way)), seen_on(self.goal.position.y));
        if (level_with_goal[0] - EPSILON..=level_with_goal[1] + EPSILON).contains(&self.goal.position.x) {
            self.check_goal(bend, y, run);
        }
        self.push_successors(bend, y, run, way, seen)?;
        for end in (0..2).filter(|&end| cone.corners[end]) {
            let corner = DVec2::new(stretch[end].round(), line);
            let hidden = [[f64::MIN, seen[0]], [seen[1], f64::MAX]][end];
            let beside = [[run.start, corner.x as i32], [corner.x as i32, run.end]][end];
            if beside[0] == beside[1]
                && hidden[0].max(run.start.into()) + EPSILON >= hidden[1].min(run.end.into())
            {
                continue;
            }
            let Some(turned) = (from.y == line).then_some(bend).or_else(|| self.relax_corner(bend, corner))
            else {
                continue;
            };
            self.check_goal(turned, y, run);
            self.push_successors(turned, y, run, way, hidden)?;
            // Along the obstacle's edge, and back into the row that the cone came from.
            for other in
                overlapping(self.field.row(y - way)?, beside[0], beside[1]).filter(|_| beside[0] < beside[1])
            {
                let stretch = [other.start.max(run.start), other.end.min(run.end)].map(f64::from);
                if let Some(bend) = self.relax_corner(turned, DVec2::new(stretch[1 - end], line)) {
                    self.successors.push(SearchCone {
                        root: bend,
                        interval: stretch,
                        corners: [true; 2],
                        y: y - way,
                        run: other,
                        direction: -way,
                    });
                }
            }
        }
        Ok(())
    }

    /// None if the corner has been reached as cheaply before.
    fn relax_corner(&mut self, previous: usize, corner: DVec2) -> Option<usize> {
        let cost = self.waypoints[previous].cost + self.waypoints[previous].position.distance(corner);
        let cheapest = &mut self
            .corners
            .entry(corner.as_ivec2())
            .or_insert(CornerState { best_cost: f64::MAX, expanded: None })
            .best_cost;
        (cost < *cheapest - EPSILON).then(|| {
            *cheapest = cost;
            self.waypoints.push(Waypoint { position: corner, cost, previous: Some(previous) });
            self.waypoints.len() - 1
        })
    }

    /// Opens a cone into each run of the next row that shows between two places on the line between.
    fn push_successors(
        &mut self,
        bend: usize,
        y: i32,
        run: CellRun,
        way: i32,
        [west, east]: [f64; 2],
    ) -> Result<()> {
        let (west, east) = (west.max(run.start.into()), east.min(run.end.into()));
        if west + EPSILON >= east {
            return Ok(());
        }
        for other in overlapping(self.field.row(y + way)?, west as i32 - 1, east as i32 + 1) {
            let gap = [other.start.max(run.start), other.end.min(run.end)].map(f64::from);
            let stretch = [gap[0].max(west), gap[1].min(east)];
            if stretch[0] + EPSILON < stretch[1] {
                let corners = [stretch[0] < gap[0] + EPSILON, stretch[1] > gap[1] - EPSILON];
                self.successors.push(SearchCone {
                    root: bend,
                    interval: stretch,
                    corners,
                    y: y + way,
                    run: other,
                    direction: way,
                });
            }
        }
        Ok(())
    }

    /// Notes a route, if the goal lies in this run.
    fn check_goal(&mut self, bend: usize, y: i32, run: CellRun) {
        if (y, run) == (self.goal.cell.y, self.goal.run) {
            let length =
                self.waypoints[bend].cost + self.waypoints[bend].position.distance(self.goal.position);
            self.best = self.best.filter(|best| best.0 <= length).or(Some((length, bend)));
        }
    }
}
