//! The thread that finds where an agent can walk in the window, and its route between two places.

use std::sync::Arc;

use glam::{DVec2, DVec3};

use crate::assets::props::Model;
use crate::bake::Source;
use crate::bake::navigation::{Depth, Explorer};
use crate::editor::background::{Background, Line};
use crate::editor::session::open_map::Version;
use crate::editor::span::Span;
use crate::editor::viewport::overlay::{Mark, Overlay, Pin};
use crate::editor::{Editor, Sight, Tool, Waker, land_overlay};
use crate::error::{Error, Result};
use crate::nav::{Agent, Navigation, Route};
use crate::view::{Ray, Wash, Window};
use crate::world::{Stance, TileCoord};

#[derive(Clone)]
struct Order {
    version: Version,
    window: Window,
    /// Those of the window that are not beside a damaged one.
    tiles: Vec<TileCoord>,
    agent: Agent,
    seconds: f64,
    ends: Option<[DVec2; 2]>,
}

impl Order {
    fn has_ground_of(&self, other: &Self) -> bool {
        self.version.is_same_as(&other.version) && (&self.tiles, self.agent) == (&other.tiles, other.agent)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Trip {
    Found(Route),
    /// Why there is no route.
    Barred(&'static str),
}

#[derive(Clone)]
struct Answer {
    order: Order,
    found: Result<(Arc<Wash>, Option<Trip>)>,
}

struct Scout {
    explorer: Explorer,
    /// Burns take long to find, so they wait until the playhead first leaves the start.
    has_burns: bool,
    /// The window at the start, and at the time last asked for.
    at_start: Option<(Order, Navigation)>,
    latest: Option<(f64, Navigation, Arc<Wash>)>,
}

impl Scout {
    fn work(
        &mut self,
        order: &Order,
        line: &mut Line<Order, Answer>,
    ) -> Result<Option<(Arc<Wash>, Option<Trip>)>> {
        let Order { version: Version { contents, tiles, .. }, window, agent, seconds, ends, .. } = order;
        if *seconds > 0.0 && !std::mem::replace(&mut self.has_burns, true) {
            (self.explorer, self.at_start) = (Explorer::new(Depth::Burns), None);
        }
        let mut explore = |places: &[DVec2]| {
            self.explorer.explore(Source { contents, tiles }, *agent, &order.tiles, places, &mut || {
                !line.is_overtaken()
            })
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
                let wash = Arc::new(Wash::of_walkable(&near, *window, contents)?);
                self.latest.insert((*seconds, near, wash))
            }
        };
        let Some([from, to]) = *ends else { return Ok(Some((wash.clone(), None))) };
        let mut trip = Trip::on(near, from, to)?;
        // The way may lead out of the window, unless a tile there is damaged.
        if matches!(trip, Trip::Barred(_))
            && near.loose_ends().next().is_some()
            && let Ok(wider) = explore(&[from, to])
        {
            let Some(wider) = wider else { return Ok(None) };
            trip = Trip::on(&wider.at_time(*seconds)?, from, to)?;
        }
        Ok(Some((wash.clone(), Some(trip))))
    }
}

impl Trip {
    fn on(navigation: &Navigation, from: DVec2, to: DVec2) -> Result<Self> {
        Ok(
            match (
                navigation.route(from.into(), to.into())?,
                navigation.region_at(from)?,
                navigation.region_at(to)?,
            ) {
                (Some(route), ..) => Self::Found(route),
                (_, None, _) => Self::Barred("the start is not walkable"),
                (_, _, None) => Self::Barred("the goal is not walkable"),
                _ => Self::Barred("the two are cut off from each other"),
            },
        )
    }
}

/// For one open map.
pub(crate) struct Walker {
    thread: Background<Order, Answer>,
    ordered: Option<Order>,
    latest: Option<Answer>,
}

impl Walker {
    pub fn start(wake: Waker) -> Self {
        let mut scout =
            Scout { explorer: Explorer::new(Depth::Routes), has_burns: false, at_start: None, latest: None };
        let thread = Background::start(wake, move |order: Order, line| {
            if let Some(found) = scout.work(&order, line).transpose() {
                line.answer(Answer { order, found });
            }
        });
        Self { thread, ordered: None, latest: None }
    }
}

impl Editor {
    pub fn shows_walkable(&self) -> bool {
        self.tool == Tool::Walk || self.shows(Sight::Walkable)
    }

    pub(crate) fn follow_walking(&mut self) {
        self.walker.latest = self.walker.thread.answer().or(self.walker.latest.take());
        if !self.shows_walkable() {
            return;
        }
        let (land, contents, span) =
            (self.map.committed(), self.map.settled(), self.span().filter(|_| self.tool == Tool::Walk));
        let is_sound = |tile: &TileCoord| tile.neighbourhood().all(|near| land.damage(near).is_none());
        let order = Order {
            version: self.map.version(),
            window: land.window,
            tiles: land.window.tiles().into_iter().filter(is_sound).collect(),
            agent: self.bake.settings(contents).agent,
            seconds: self.timeline.seconds.min(contents.lava.end()),
            ends: span.filter(|span| span.run() > 0.0).map(|span| span.ends.map(DVec3::truncate)),
        };
        if self.walker.ordered.as_ref().is_none_or(|last| {
            !last.has_ground_of(&order) || (last.seconds, last.ends) != (order.seconds, order.ends)
        }) {
            self.walker.thread.order(self.walker.ordered.insert(order).clone());
        }
    }

    pub(crate) fn walkable_wash(&self) -> Option<Arc<Wash>> {
        let answer =
            self.walker.latest.as_ref().filter(|answer| {
                self.shows_walkable() && answer.order.window == self.map.committed().window
            })?;
        answer.found.as_ref().ok().map(|found| found.0.clone())
    }

    /// Whether what is shown of walking is older than the map.
    pub fn is_finding_ways(&self) -> bool {
        let Walker { ordered, latest, .. } = &self.walker;
        self.shows_walkable()
            && ordered.as_ref().zip(latest.as_ref()).is_none_or(|(order, answer)| {
                !order.has_ground_of(&answer.order) || order.seconds > 0.0 && answer.order.seconds == 0.0
            })
    }

    pub fn walking_problem(&self) -> Option<&Error> {
        self.walker.latest.as_ref()?.found.as_ref().err()
    }

    /// For the span that the Walk tool has.
    pub fn trip(&self) -> Option<&Trip> {
        let (answer, start) = (self.walker.latest.as_ref()?, self.span()?.ends[0].truncate());
        answer
            .found
            .as_ref()
            .ok()
            .filter(|_| answer.order.ends.is_some_and(|ends| ends[0] == start))?
            .1
            .as_ref()
    }

    pub(crate) fn draw_trip(&self, span: Span, overlay: &mut Overlay) {
        let note = match self.trip() {
            Some(Trip::Found(route)) => {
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
                overlay.draw(Mark::Route, &line);
                Some(Pin::Caption(format!("{:.1} m", route.length())))
            }
            Some(Trip::Barred(_)) => {
                overlay.draw(Mark::Ghost, &span.ends.map(|end| self.in_view(end)).into());
                Some(Pin::Warning("no route".into()))
            }
            None => None,
        };
        let ends = span.ends.map(|end| self.in_view(end));
        overlay.pins.extend(
            ends.into_iter().flatten().map(|at| (Pin::Point { is_hot: false, is_selected: false }, at)),
        );
        overlay.pins.extend(note.zip(ends[1].map(|at| at - land_overlay::NOTE_SPACING)));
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
            .filter(|hit| matches!(hit.0.stance, Stance::Spanning(_)));
        point.extend(
            bridges.map(|hit| top - hit.1).into_iter().chain(ground).reduce(f64::max).unwrap_or(otherwise),
        )
    }
}
