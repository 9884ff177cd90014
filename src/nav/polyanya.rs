//! Any-angle routes, found by following cones of sight from run to run. It is Polyanya (Cui, Harabor and Grastien)
//! on a mesh of runs. Places count in cells.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use glam::{DVec2, IVec2};

use super::grid::{Field, Foothold};
use super::regions::{Run, overlapping};
use crate::error::Result;

/// The weight on the way that is left, and so about how much longer than the shortest a route can be. Without it the
/// search would try every way through a forest.
const SLACK: f64 = 1.02;
/// A cone that neither forks nor turns goes on for this many rows before it waits its turn.
const STRIDE: usize = 64;
const TINY: f64 = 1e-7;

/// The start, or a corner that a route bends round.
#[derive(Clone, Copy)]
struct Bend {
    at: DVec2,
    cost: f64,
    previous: Option<usize>,
}

struct Corner {
    cheapest: f64,
    /// The bend there that has been looked from.
    followed: Option<usize>,
}

/// All that a bend sees through a stretch of the line between two rows.
#[derive(Clone, Copy)]
struct Cone {
    bend: usize,
    /// From west to east.
    stretch: [f64; 2],
    /// Whether each end of the stretch is an obstacle's corner.
    corners: [bool; 2],
    /// The row that it enters, its run there, and 1 if it heads north or −1 if south.
    y: i32,
    run: Run,
    way: i32,
}

impl Cone {
    fn line(&self) -> f64 {
        f64::from(self.y + i32::from(self.way < 0))
    }
}

struct Search<'a> {
    field: &'a Field,
    goal: Foothold,
    bends: Vec<Bend>,
    corners: HashMap<IVec2, Corner>,
    /// Cones from corners that were reached more cheaply after they had been looked from. As in Likhachev's ARA*
    /// they wait, or each small saving would be followed through the whole search again.
    postponed: Vec<Cone>,
    /// What the cone in hand leads to.
    next: Vec<Cone>,
    /// The length of the best route so far, and its last bend.
    best: Option<(f64, usize)>,
}

/// The places at which the route bends, with both its ends.
pub(super) fn shortest(field: &Field, start: Foothold, goal: Foothold) -> Result<Option<Vec<DVec2>>> {
    let bends = vec![Bend { at: start.at, cost: 0.0, previous: None }];
    let mut search = Search {
        field,
        goal,
        bends,
        corners: HashMap::new(),
        postponed: Vec::new(),
        next: Vec::new(),
        best: None,
    };
    let everything = [f64::MIN, f64::MAX];
    search.arrive(0, start.cell.y, start.run);
    search.look(0, start.cell.y, start.run, 1, everything)?;
    search.look(0, start.cell.y, start.run, -1, everything)?;

    let (mut queue, mut cones, mut vacant) = (BinaryHeap::new(), Vec::new(), Vec::new());
    loop {
        if queue.is_empty() && search.next.is_empty() && search.best.is_none() {
            search.next = std::mem::take(&mut search.postponed);
            search.corners.values_mut().for_each(|corner| corner.followed = None);
        }
        while let Some(cone) = search.next.pop() {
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
        search.follow(cones[slot])?;
    }
    let route = |(_, last): (f64, usize)| {
        let bends = std::iter::successors(Some(last), |&bend| search.bends[bend].previous);
        let mut points = Vec::from_iter([goal.at].into_iter().chain(bends.map(|bend| search.bends[bend].at)));
        points.reverse();
        points
    };
    Ok(search.best.map(route))
}

impl Search<'_> {
    fn estimate(&self, cone: &Cone) -> f64 {
        let (Bend { at, cost, .. }, goal, line) = (self.bends[cone.bend], self.goal.at, cone.line());
        let (near, far) = ((at.y - line).abs(), (goal.y - line).abs());
        let crossing = (at.x + (goal.x - at.x) * near / (near + far)).clamp(cone.stretch[0], cone.stretch[1]);
        let crossing = DVec2::new(crossing, line);
        cost + at.distance(crossing) + SLACK * crossing.distance(goal)
    }

    fn follow(&mut self, mut cone: Cone) -> Result<()> {
        let Bend { at, cost, previous } = self.bends[cone.bend];
        if let Some(corner) = previous.and_then(|_| self.corners.get_mut(&at.as_ivec2()))
            && corner.followed != Some(cone.bend)
            && (corner.cheapest < cost || *corner.followed.get_or_insert(cone.bend) != cone.bend)
        {
            self.postponed.extend((corner.cheapest == cost).then_some(cone));
            return Ok(());
        }
        for _ in 0..STRIDE {
            self.cross(cone)?;
            match self.next[..] {
                [only] if only.bend == cone.bend => cone = only,
                _ => return Ok(()),
            }
            self.next.clear();
        }
        self.next.push(cone);
        Ok(())
    }

    /// Takes a cone over the run that it enters.
    fn cross(&mut self, cone: Cone) -> Result<()> {
        let Cone { bend, stretch, y, run, way, .. } = cone;
        let (from, line) = (self.bends[bend].at, cone.line());
        let seen_on = |far: f64| match from.y == line {
            true => [f64::MIN, f64::MAX],
            false => stretch.map(|x| x + (x - from.x) * (far - line) / (line - from.y)),
        };
        let (seen, level_with_goal) = (seen_on(line + f64::from(way)), seen_on(self.goal.at.y));
        if (level_with_goal[0] - TINY..=level_with_goal[1] + TINY).contains(&self.goal.at.x) {
            self.arrive(bend, y, run);
        }
        self.look(bend, y, run, way, seen)?;
        for end in (0..2).filter(|&end| cone.corners[end]) {
            let corner = DVec2::new(stretch[end].round(), line);
            let hidden = [[f64::MIN, seen[0]], [seen[1], f64::MAX]][end];
            let beside = [[run.start, corner.x as i32], [corner.x as i32, run.end]][end];
            if beside[0] == beside[1]
                && hidden[0].max(run.start.into()) + TINY >= hidden[1].min(run.end.into())
            {
                continue;
            }
            let Some(turned) = (from.y == line).then_some(bend).or_else(|| self.turn(bend, corner)) else {
                continue;
            };
            self.arrive(turned, y, run);
            self.look(turned, y, run, way, hidden)?;
            // Along the obstacle's edge, and back into the row that the cone came from.
            for other in
                overlapping(self.field.row(y - way)?, beside[0], beside[1]).filter(|_| beside[0] < beside[1])
            {
                let stretch = [other.start.max(run.start), other.end.min(run.end)].map(f64::from);
                if let Some(bend) = self.turn(turned, DVec2::new(stretch[1 - end], line)) {
                    self.next.push(Cone {
                        bend,
                        stretch,
                        corners: [true; 2],
                        y: y - way,
                        run: other,
                        way: -way,
                    });
                }
            }
        }
        Ok(())
    }

    /// None if the corner has been reached as cheaply before.
    fn turn(&mut self, previous: usize, corner: DVec2) -> Option<usize> {
        let cost = self.bends[previous].cost + self.bends[previous].at.distance(corner);
        let cheapest = &mut self
            .corners
            .entry(corner.as_ivec2())
            .or_insert(Corner { cheapest: f64::MAX, followed: None })
            .cheapest;
        (cost < *cheapest - TINY).then(|| {
            *cheapest = cost;
            self.bends.push(Bend { at: corner, cost, previous: Some(previous) });
            self.bends.len() - 1
        })
    }

    /// Opens a cone into each run of the next row that shows between two places on the line between.
    fn look(&mut self, bend: usize, y: i32, run: Run, way: i32, [west, east]: [f64; 2]) -> Result<()> {
        let (west, east) = (west.max(run.start.into()), east.min(run.end.into()));
        if west + TINY >= east {
            return Ok(());
        }
        for other in overlapping(self.field.row(y + way)?, west as i32 - 1, east as i32 + 1) {
            let gap = [other.start.max(run.start), other.end.min(run.end)].map(f64::from);
            let stretch = [gap[0].max(west), gap[1].min(east)];
            if stretch[0] + TINY < stretch[1] {
                let corners = [stretch[0] < gap[0] + TINY, stretch[1] > gap[1] - TINY];
                self.next.push(Cone { bend, stretch, corners, y: y + way, run: other, way });
            }
        }
        Ok(())
    }

    /// Notes a route, if the goal lies in this run.
    fn arrive(&mut self, bend: usize, y: i32, run: Run) {
        if (y, run) == (self.goal.cell.y, self.goal.run) {
            let length = self.bends[bend].cost + self.bends[bend].at.distance(self.goal.at);
            self.best = self.best.filter(|best| best.0 <= length).or(Some((length, bend)));
        }
    }
}
