//! Click-to-run. The character sets off straight at once, and follows a route as soon as a background job has found one.

use std::sync::Arc;

use glam::DVec2;

use super::body::{CharacterController, STEP_SECONDS};
use crate::bake::navigation::{LazyNavBaker, NavDetail};
use crate::editor::OpenMap;
use crate::editor::background::BackgroundJob;
use crate::editor::waker::Waker;
use crate::error::Result;
use crate::lava::Area;
use crate::nav::{NavAgent, Navigation};
use crate::store::{MapSource, TileCache};
use crate::world::{Contents, LavaQuery};

/// A goal or a corner counts as reached within this many metres.
const ARRIVAL_DISTANCE: f64 = 0.4;
/// The character gives up its goal after being stuck for this long.
const STUCK_TIMEOUT_SECONDS: f64 = 1.0;
/// A click inside an obstacle leads to the nearest ground within this many metres.
const GOAL_REACH: f64 = 4.0;
/// A runner cuts corners, so a route keeps this many metres from lava.
const LAVA_CLEARANCE: f64 = 1.2;
/// A route may stray this many metres from the box round its ends.
const DETOUR_METRES: f64 = 60.0;
/// Further than this, in metres, the character only runs straight, since the route would take long to find.
const MAX_ROUTE_METRES: f64 = 300.0;

struct RouteRequest {
    contents: Contents,
    tiles: Arc<TileCache>,
    seconds: f64,
    ends: [DVec2; 2],
}

impl RouteRequest {
    /// Goes round lava too if that is possible, but not round a hazard, which will have moved.
    fn find(&self, baker: &mut LazyNavBaker) -> Result<Option<Vec<DVec2>>> {
        let mut dry = self.contents.clone();
        (dry.lava, dry.pours) = Default::default();
        let source = MapSource { contents: &dry, tiles: &self.tiles };
        let agent = NavAgent::humanoid(dry.header.slope_limit);
        let Some(ground) = baker.bake_as_needed(source, agent, &[], &self.ends, &mut || true)? else {
            return Ok(None);
        };
        let mut lasting = self.contents.clone();
        lasting.lava = lasting.lava.filtered(|placed| placed.shape.repeat.is_none()).into();
        let lava = LavaQuery::new(source.ground(), &lasting);
        let area = Area::from_points(self.ends).expanded(DETOUR_METRES);
        let safe = ground.filtered(2, |position, height, is_on_prop| {
            let sides = [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y]
                .map(|side| position + side * LAVA_CLEARANCE);
            area.contains(position)
                && (is_on_prop || !sides.into_iter().any(|side| lava.burns(side, height, self.seconds)))
        })?;
        let route_on = |navigation: &Navigation, reach: f64| {
            let [from, to] = self.ends.map(|end| navigation.snapped(end, reach));
            from?.zip(to?).map_or(Ok(None), |(from, to)| navigation.route(from.into(), to.into()))
        };
        let route = route_on(&safe, 1.5 * LAVA_CLEARANCE)?
            .map_or_else(|| route_on(&ground, GOAL_REACH), |route| Ok(Some(route)))?;
        Ok(route.map(|route| route.points()[1..].iter().map(|point| DVec2::from_slice(point)).collect()))
    }
}

pub(super) struct Autorun {
    /// The corners that are still to come, and then the goal.
    pub path: Vec<DVec2>,
    /// The goal as it was clicked, while no route to it has been asked for.
    unrequested: Option<DVec2>,
    clicked: DVec2,
    is_busy: bool,
    stuck_seconds: f64,
    thread: BackgroundJob<RouteRequest, (DVec2, Option<Vec<DVec2>>)>,
}

impl Autorun {
    pub fn new(wake: Waker) -> Self {
        let mut baker = LazyNavBaker::new(NavDetail::Routes);
        // Next to a damaged tile the character runs straight.
        let thread = BackgroundJob::start(wake, move |request: RouteRequest, channel| {
            channel.publish((request.ends[1], request.find(&mut baker).unwrap_or(None)));
        });
        Self {
            path: Vec::new(),
            unrequested: None,
            clicked: DVec2::NAN,
            is_busy: false,
            stuck_seconds: 0.0,
            thread,
        }
    }

    /// A goal that a held pointer moves only a little keeps its route.
    pub fn go_to(&mut self, goal: DVec2) {
        let moved = self.clicked.distance(goal);
        if self.path.is_empty() || moved > GOAL_REACH {
            self.path = vec![goal];
        } else if moved < ARRIVAL_DISTANCE {
            return;
        }
        (self.clicked, self.unrequested) = (goal, Some(goal));
    }

    pub fn stop(&mut self) {
        self.path.clear();
        self.unrequested = None;
    }

    pub fn is_searching(&self) -> bool {
        self.is_busy || self.unrequested.is_some()
    }

    /// Takes a route that has been found, and asks for the next.
    pub fn follow(&mut self, from: DVec2, contents: &Contents, seconds: f64, map: &OpenMap) {
        if let Some((goal, route)) = self.thread.poll() {
            self.is_busy = false;
            if !self.path.is_empty() && goal.distance(self.clicked) <= GOAL_REACH {
                self.path = route.unwrap_or(vec![self.clicked]);
            }
        }
        match self.unrequested.take_if(|_| !self.is_busy) {
            Some(goal) if goal.distance(from) < MAX_ROUTE_METRES => {
                self.is_busy = true;
                self.thread.submit(RouteRequest {
                    contents: contents.clone(),
                    tiles: map.snapshot().tiles,
                    seconds,
                    ends: [from, goal],
                });
            }
            Some(goal) => self.path = vec![goal],
            None => {}
        }
    }

    /// The velocity for the next timestep, or `None` when there is nowhere to go.
    pub fn velocity(&mut self, body: &CharacterController, speed: f64) -> Option<DVec2> {
        let here = body.feet.truncate();
        let is_stuck =
            !self.path.is_empty() && !self.is_searching() && body.velocity.length() < speed.min(2.0) / 4.0;
        self.stuck_seconds = if is_stuck { self.stuck_seconds + STEP_SECONDS } else { 0.0 };
        if self.stuck_seconds > STUCK_TIMEOUT_SECONDS || body.is_thrown() {
            self.stop();
        }
        let reached = self.path.iter().take_while(|corner| corner.distance(here) < ARRIVAL_DISTANCE).count();
        self.path.drain(..reached);
        let ahead = *self.path.first()? - here;
        Some((if self.path.len() > 1 { 12.0 } else { 4.0 } * ahead).clamp_length_max(speed))
    }
}
