//! The thread that finds where an agent can walk in the window, and its route between two places.

use std::sync::Arc;

use glam::{DVec2, DVec3};

use crate::assets::props::Model;
use crate::bake::MapSource;
use crate::bake::navigation::{LazyNavBaker, NavDetail};
use crate::editor::background::{BackgroundJob, JobChannel};
use crate::editor::session::open_map::MapSnapshot;
use crate::editor::span::Span;
use crate::editor::viewport::overlay::{LineStyle, Overlay, OverlayIcon};
use crate::editor::{Editor, OverlayKind, ToolId, Waker, land_overlay};
use crate::error::{Error, Result};
use crate::nav::{NavAgent, Navigation, Route};
use crate::view::{ActiveRegion, OverlayTexture, Ray};
use crate::world::{PropAlignment, TileCoord};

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
}

impl Editor {
    pub fn shows_walkable(&self) -> bool {
        self.tool == ToolId::Walk || self.shows(OverlayKind::Walkable)
    }

    pub(crate) fn follow_walking(&mut self) {
        self.walker.latest = self.walker.thread.poll().or(self.walker.latest.take());
        if !self.shows_walkable() {
            return;
        }
        let (land, contents, span) =
            (self.map.committed(), self.map.settled(), self.span().filter(|_| self.tool == ToolId::Walk));
        let is_sound = |tile: &TileCoord| tile.neighbourhood().all(|near| land.tile_error(near).is_none());
        let order = NavPreviewRequest {
            version: self.map.snapshot(),
            window: land.region,
            tiles: land.region.tiles().into_iter().filter(is_sound).collect(),
            agent: self.bake.settings(contents).agent,
            seconds: self.timeline.seconds.min(contents.lava.end_time()),
            ends: span.filter(|span| span.run() > 0.0).map(|span| span.ends.map(DVec3::truncate)),
        };
        if self.walker.requested.as_ref().is_none_or(|last| {
            !last.has_ground_of(&order) || (last.seconds, last.ends) != (order.seconds, order.ends)
        }) {
            self.walker.thread.submit(self.walker.requested.insert(order).clone());
        }
    }

    pub(crate) fn walkable_wash(&self) -> Option<Arc<OverlayTexture>> {
        let answer =
            self.walker.latest.as_ref().filter(|answer| {
                self.shows_walkable() && answer.request.window == self.map.committed().region
            })?;
        answer.found.as_ref().ok().map(|found| found.0.clone())
    }

    /// Whether what is shown of walking is older than the map.
    pub fn is_finding_ways(&self) -> bool {
        let NavPreviewJob { requested: ordered, latest, .. } = &self.walker;
        self.shows_walkable()
            && ordered.as_ref().zip(latest.as_ref()).is_none_or(|(order, answer)| {
                !order.has_ground_of(&answer.request) || order.seconds > 0.0 && answer.request.seconds == 0.0
            })
    }

    pub fn walking_problem(&self) -> Option<&Error> {
        self.walker.latest.as_ref()?.found.as_ref().err()
    }

    /// For the span that the Walk tool has.
    pub fn trip(&self) -> Option<&RouteResult> {
        let (answer, start) = (self.walker.latest.as_ref()?, self.span()?.ends[0].truncate());
        answer
            .found
            .as_ref()
            .ok()
            .filter(|_| answer.request.ends.is_some_and(|ends| ends[0] == start))?
            .1
            .as_ref()
    }

    pub(crate) fn draw_trip(&self, span: Span, overlay: &mut Overlay) {
        let note = match self.trip() {
            Some(RouteResult::Found(route)) => {
                let mut line = Vec::new();
                for leg in route.points().windows(2) {
                    let [from, to] = [leg[0], leg[1]].map(DVec3::from);
                    // Over a bridge the ground is far below, or missing.
                    line.extend(land_overlay::in_pieces(&[from.truncate(), to.truncate()]).map(|point| {
                        let along = from.lerp(
                            to,
                            point.distance(from.truncate()) / (to - from).truncate().length().max(1e-9),
                        );
                        self.in_view(self.on_walkway(point, along.z))
                    }));
                }
                overlay.draw(LineStyle::Route, &line);
                Some(OverlayIcon::Caption(format!("{:.1} m", route.length())))
            }
            Some(RouteResult::Blocked(_)) => {
                overlay.draw(LineStyle::Ghost, &span.ends.map(|end| self.in_view(end)).into());
                Some(OverlayIcon::Warning("no route".into()))
            }
            None => None,
        };
        let ends = span.ends.map(|end| self.in_view(end));
        overlay.icons.extend(
            ends.into_iter()
                .flatten()
                .map(|at| (OverlayIcon::Point { is_hot: false, is_selected: false }, at)),
        );
        overlay.icons.extend(note.zip(ends[1].map(|at| at - land_overlay::NOTE_SPACING)));
    }

    /// On the topmost bridge or ground at a point, or else at the height `otherwise`.
    fn on_walkway(&self, point: DVec2, otherwise: f64) -> DVec3 {
        let ground = self
            .map
            .committed()
            .ground()
            .column(point)
            .ok()
            .filter(|column| column.is_solid())
            .map(|column| column.top);
        let top = ground.unwrap_or(otherwise).max(otherwise) + 6.0;
        let down = Ray { origin: point.extend(top), direction: DVec3::NEG_Z };
        let bridges = self
            .standing
            .pick(down, 12.0, Model::solid)
            .filter(|hit| matches!(hit.0.stance, PropAlignment::Spanning(_)));
        point.extend(
            bridges.map(|hit| top - hit.1).into_iter().chain(ground).reduce(f64::max).unwrap_or(otherwise),
        )
    }
}
