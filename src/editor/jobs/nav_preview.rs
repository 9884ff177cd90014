//! A background job that finds where an agent can walk in the active region, and its route between two points.

use std::sync::Arc;

use glam::DVec2;

use crate::bake::navigation::{LazyNavBaker, NavDetail};
use crate::editor::OpenMap;
use crate::editor::background::{BackgroundJob, JobChannel};
use crate::editor::session::open_map::MapSnapshot;
use crate::editor::waker::Waker;
use crate::error::{Error, Result};
use crate::nav::{NavAgent, Navigation, Route};
use crate::store::MapSource;
use crate::view::{ActiveRegion, OverlayTexture};
use crate::world::TileCoord;

#[derive(Clone)]
struct NavPreviewRequest {
    snapshot: MapSnapshot,
    region: ActiveRegion,
    /// The active region's tiles that are not beside a damaged one.
    tiles: Vec<TileCoord>,
    agent: NavAgent,
    seconds: f64,
    ends: Option<[DVec2; 2]>,
}

impl NavPreviewRequest {
    fn has_same_ground(&self, other: &Self) -> bool {
        self.snapshot.is_same_as(&other.snapshot) && (&self.tiles, self.agent) == (&other.tiles, other.agent)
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
    /// Burn times are slow to compute, so they wait until the playhead first leaves the start.
    has_burn_times: bool,
    /// The active region's navigation at time 0.
    at_start: Option<(NavPreviewRequest, Navigation)>,
    /// The time last requested, with its navigation and its overlay.
    latest: Option<(f64, Navigation, Arc<OverlayTexture>)>,
}

impl NavPreviewBuilder {
    fn work(
        &mut self,
        request: &NavPreviewRequest,
        channel: &mut JobChannel<NavPreviewRequest, NavPreviewResult>,
    ) -> Result<Option<(Arc<OverlayTexture>, Option<RouteResult>)>> {
        let NavPreviewRequest {
            snapshot: MapSnapshot { contents, tiles, .. },
            region,
            agent,
            seconds,
            ends,
            ..
        } = request;
        if *seconds > 0.0 && !std::mem::replace(&mut self.has_burn_times, true) {
            self.baker = LazyNavBaker::new(NavDetail::BurnTimes);
            self.at_start = None;
        }
        let mut bake = |positions: &[DVec2]| {
            self.baker.bake_as_needed(
                MapSource { contents, tiles },
                *agent,
                &request.tiles,
                positions,
                &mut || !channel.is_superseded(),
            )
        };
        if self.at_start.as_ref().is_none_or(|last| !last.0.has_same_ground(request)) {
            self.at_start = bake(&[])?.map(|navigation| (request.clone(), navigation));
            self.latest = None;
        }
        let Some((_, at_start)) = &self.at_start else { return Ok(None) };
        let (_, navigation, texture) = match self.latest.take().filter(|latest| latest.0 == *seconds) {
            Some(latest) => self.latest.insert(latest),
            None => {
                let navigation = at_start.at_time(*seconds)?;
                let texture = Arc::new(OverlayTexture::from_walkable(&navigation, *region, contents)?);
                self.latest.insert((*seconds, navigation, texture))
            }
        };
        let Some([from, to]) = *ends else { return Ok(Some((texture.clone(), None))) };
        let mut route = RouteResult::find(navigation, from, to)?;
        // The route may leave the active region. If a tile out there is damaged, the first result stands.
        if matches!(route, RouteResult::Blocked(_))
            && navigation.missing_neighbours().next().is_some()
            && let Ok(wider) = bake(&[from, to])
        {
            let Some(wider) = wider else { return Ok(None) };
            route = RouteResult::find(&wider.at_time(*seconds)?, from, to)?;
        }
        Ok(Some((texture.clone(), Some(route))))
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

/// Keeps one open map's walkable overlay and route up to date.
pub(crate) struct NavPreviewJob {
    thread: BackgroundJob<NavPreviewRequest, NavPreviewResult>,
    requested: Option<NavPreviewRequest>,
    latest: Option<NavPreviewResult>,
}

impl NavPreviewJob {
    pub fn start(wake: Waker) -> Self {
        let mut builder = NavPreviewBuilder {
            baker: LazyNavBaker::new(NavDetail::Routes),
            has_burn_times: false,
            at_start: None,
            latest: None,
        };
        let thread = BackgroundJob::start(wake, move |request: NavPreviewRequest, channel| {
            if let Some(found) = builder.work(&request, channel).transpose() {
                channel.publish(NavPreviewResult { request, found });
            }
        });
        Self { thread, requested: None, latest: None }
    }

    /// `ends` are the start and the goal of a route to find.
    pub fn follow(&mut self, map: &OpenMap, agent: NavAgent, seconds: f64, ends: Option<[DVec2; 2]>) {
        self.latest = self.thread.poll().or(self.latest.take());
        let terrain = map.committed();
        let is_intact =
            |tile: &TileCoord| tile.neighbourhood().all(|other| terrain.tile_error(other).is_none());
        let request = NavPreviewRequest {
            snapshot: map.snapshot(),
            region: terrain.region,
            tiles: terrain.region.tiles().into_iter().filter(is_intact).collect(),
            agent,
            seconds: seconds.min(map.contents_without_preview().lava_rest_time()),
            ends,
        };
        let is_same = |last: &NavPreviewRequest| {
            last.has_same_ground(&request) && last.seconds == request.seconds && last.ends == request.ends
        };
        if !self.requested.as_ref().is_some_and(is_same) {
            self.thread.submit(self.requested.insert(request).clone());
        }
    }

    /// The walkable ground, if it has been found for this region.
    pub fn texture(&self, region: ActiveRegion) -> Option<Arc<OverlayTexture>> {
        let latest = self.latest.as_ref().filter(|latest| latest.request.region == region)?;
        latest.found.as_ref().ok().map(|found| found.0.clone())
    }

    /// Whether its result is older than the map.
    pub fn is_stale(&self) -> bool {
        let (Some(requested), Some(latest)) = (&self.requested, &self.latest) else { return true };
        !requested.has_same_ground(&latest.request)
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
