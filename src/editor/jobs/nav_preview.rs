//! The thread that finds where an agent can walk in the window, and its route between two places.

use std::sync::Arc;

use glam::DVec2;

use crate::bake::MapSource;
use crate::bake::navigation::{LazyNavBaker, NavDetail};
use crate::editor::background::{BackgroundJob, JobChannel};
use crate::editor::session::open_map::MapSnapshot;
use crate::editor::{OpenMap, Waker};
use crate::error::{Error, Result};
use crate::nav::{NavAgent, Navigation, Route};
use crate::view::{ActiveRegion, OverlayTexture};
use crate::world::TileCoord;

#[derive(Clone)]
struct NavPreviewRequest {
    version: MapSnapshot,
    window: ActiveRegion,
    /// Those of the window that are not beside a damaged one.
    tiles: Vec<TileCoord>,
    agent: NavAgent,
    seconds: f64,
    ends: Option<[DVec2; 2]>,
}

impl NavPreviewRequest {
    fn has_ground_of(&self, other: &Self) -> bool {
        self.version.is_same_as(&other.version) && (&self.tiles, self.agent) == (&other.tiles, other.agent)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum RouteResult {
    Found(Route),
    /// Why there is no route.
    Blocked(&'static str),
}

#[derive(Clone)]
struct NavPreviewResult {
    request: NavPreviewRequest,
    found: Result<(Arc<OverlayTexture>, Option<RouteResult>)>,
}

struct NavPreviewBuilder {
    baker: LazyNavBaker,
    /// Burns take long to find, so they wait until the playhead first leaves the start.
    has_burn_times: bool,
    /// The window at the start, and at the time last asked for.
    at_start: Option<(NavPreviewRequest, Navigation)>,
    latest: Option<(f64, Navigation, Arc<OverlayTexture>)>,
}

impl NavPreviewBuilder {
    fn work(
        &mut self,
        order: &NavPreviewRequest,
        line: &mut JobChannel<NavPreviewRequest, NavPreviewResult>,
    ) -> Result<Option<(Arc<OverlayTexture>, Option<RouteResult>)>> {
        let NavPreviewRequest {
            version: MapSnapshot { contents, tiles, .. },
            window,
            agent,
            seconds,
            ends,
            ..
        } = order;
        if *seconds > 0.0 && !std::mem::replace(&mut self.has_burn_times, true) {
            (self.baker, self.at_start) = (LazyNavBaker::new(NavDetail::BurnTimes), None);
        }
        let mut explore = |places: &[DVec2]| {
            self.baker.bake_as_needed(
                MapSource { contents, tiles },
                *agent,
                &order.tiles,
                places,
                &mut || !line.is_superseded(),
            )
        };
        if self.at_start.as_ref().is_none_or(|last| !last.0.has_ground_of(order)) {
            (self.at_start, self.latest) =
                (explore(&[])?.map(|navigation| (order.clone(), navigation)), None);
        }
        let Some((_, at_start)) = &self.at_start else { return Ok(None) };
        let (_, near, wash) = match self.latest.take().filter(|latest| latest.0 == *seconds) {
            Some(latest) => self.latest.insert(latest),
            None => {
                let near = at_start.at_time(*seconds)?;
                let wash = Arc::new(OverlayTexture::from_walkable(&near, *window, contents)?);
                self.latest.insert((*seconds, near, wash))
            }
        };
        let Some([from, to]) = *ends else { return Ok(Some((wash.clone(), None))) };
        let mut trip = RouteResult::find(near, from, to)?;
        // The way may lead out of the window, unless a tile there is damaged.
        if matches!(trip, RouteResult::Blocked(_))
            && near.missing_neighbours().next().is_some()
            && let Ok(wider) = explore(&[from, to])
        {
            let Some(wider) = wider else { return Ok(None) };
            trip = RouteResult::find(&wider.at_time(*seconds)?, from, to)?;
        }
        Ok(Some((wash.clone(), Some(trip))))
    }
}

impl RouteResult {
    fn find(navigation: &Navigation, from: DVec2, to: DVec2) -> Result<Self> {
        Ok(
            match (
                navigation.route(from.into(), to.into())?,
                navigation.region_at(from)?,
                navigation.region_at(to)?,
            ) {
                (Some(route), ..) => Self::Found(route),
                (_, None, _) => Self::Blocked("the start is not walkable"),
                (_, _, None) => Self::Blocked("the goal is not walkable"),
                _ => Self::Blocked("the two are cut off from each other"),
            },
        )
    }
}

/// For one open map.
pub(crate) struct NavPreviewJob {
    thread: BackgroundJob<NavPreviewRequest, NavPreviewResult>,
    requested: Option<NavPreviewRequest>,
    latest: Option<NavPreviewResult>,
}

impl NavPreviewJob {
    pub fn start(wake: Waker) -> Self {
        let mut scout = NavPreviewBuilder {
            baker: LazyNavBaker::new(NavDetail::Routes),
            has_burn_times: false,
            at_start: None,
            latest: None,
        };
        let thread = BackgroundJob::start(wake, move |order: NavPreviewRequest, line| {
            if let Some(found) = scout.work(&order, line).transpose() {
                line.publish(NavPreviewResult { request: order, found });
            }
        });
        Self { thread, requested: None, latest: None }
    }

    /// `ends` are those of a route to find.
    pub fn follow(&mut self, map: &OpenMap, agent: NavAgent, seconds: f64, ends: Option<[DVec2; 2]>) {
        self.latest = self.thread.poll().or(self.latest.take());
        let terrain = map.committed();
        let is_sound = |tile: &TileCoord| tile.neighbourhood().all(|near| terrain.tile_error(near).is_none());
        let request = NavPreviewRequest {
            version: map.snapshot(),
            window: terrain.region,
            tiles: terrain.region.tiles().into_iter().filter(is_sound).collect(),
            agent,
            seconds: seconds.min(map.settled().lava.end_time()),
            ends,
        };
        let is_same = |last: &NavPreviewRequest| {
            last.has_ground_of(&request) && last.seconds == request.seconds && last.ends == request.ends
        };
        if !self.requested.as_ref().is_some_and(is_same) {
            self.thread.submit(self.requested.insert(request).clone());
        }
    }

    /// The walkable ground, if it has been found for this region.
    pub fn texture(&self, region: ActiveRegion) -> Option<Arc<OverlayTexture>> {
        let latest = self.latest.as_ref().filter(|latest| latest.request.window == region)?;
        latest.found.as_ref().ok().map(|found| found.0.clone())
    }

    /// Whether its result is older than the map.
    pub fn is_stale(&self) -> bool {
        let (Some(requested), Some(latest)) = (&self.requested, &self.latest) else { return true };
        !requested.has_ground_of(&latest.request)
            || (requested.seconds > 0.0 && latest.request.seconds == 0.0)
    }

    pub fn error(&self) -> Option<&Error> {
        self.latest.as_ref()?.found.as_ref().err()
    }

    pub fn route_from(&self, start: DVec2) -> Option<&RouteResult> {
        let latest =
            self.latest.as_ref().filter(|latest| latest.request.ends.is_some_and(|ends| ends[0] == start))?;
        latest.found.as_ref().ok()?.1.as_ref()
    }
}
