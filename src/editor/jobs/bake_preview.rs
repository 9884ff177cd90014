//! The settings for a bake, and the thread that bakes the window's tiles to be shown.

use crate::bake::{BakedLand, Baker, Settings, Source};
use crate::editor::background::{Background, Line};
use crate::editor::session::open_map::Version;
use crate::editor::{Editor, Notice, Waker};
use crate::error::Result;
use crate::nav::Agent;
use crate::progress::Monitor;
use crate::view::Window;
use crate::world::{Contents, Header};

/// The sun and the slope limit are the map's own.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct BakeOptions {
    pub bakers: Vec<Baker>,
    pub max_error: f32,
    pub agent: Agent,
    pub allows_conflicts: bool,
}

impl Default for BakeOptions {
    fn default() -> Self {
        Self {
            bakers: Baker::ALL.into(),
            max_error: Settings::USUAL_ERROR,
            agent: Agent::usual(Header::usual_slope_limit()),
            allows_conflicts: false,
        }
    }
}

impl BakeOptions {
    pub fn settings(&self, contents: &Contents) -> Settings {
        let agent = Agent { slope_limit: contents.header.slope_limit, ..self.agent };
        Settings {
            bakers: self.bakers.clone(),
            max_error: self.max_error,
            agent,
            ..Settings::usual(contents)
        }
    }
}

#[derive(Clone)]
struct Order {
    version: Version,
    window: Window,
    max_error: f32,
    monitor: Monitor,
}

type Answer = (Order, Result<BakedLand>);

/// For one open map.
pub(crate) struct Oven {
    thread: Background<Order, Answer>,
    ordered: Option<Order>,
    is_busy: bool,
    /// With the version that it is of.
    baked: Option<(Version, BakedLand)>,
}

impl Oven {
    pub fn start(wake: Waker) -> Self {
        let mut kept = BakedLand::default();
        let work = move |order: Order, line: &mut Line<Order, Answer>| {
            let Version { contents, tiles, .. } = &order.version;
            let settings = Settings { max_error: order.max_error, ..Settings::usual(contents) };
            let baked =
                kept.renewed(&order.window.tiles(), Source { contents, tiles }, &settings, &order.monitor);
            baked.iter().for_each(|baked| kept = baked.clone());
            line.answer((order, baked));
        };
        Self { thread: Background::start(wake, work), ordered: None, is_busy: false, baked: None }
    }
}

impl Drop for Oven {
    fn drop(&mut self) {
        self.ordered.iter().for_each(|order| order.monitor.cancel());
    }
}

impl Editor {
    pub(crate) fn follow_baking(&mut self) {
        let oven = &mut self.oven;
        if let Some((order, baked)) = oven.thread.answer().filter(|(order, _)| !order.monitor.is_cancelled())
        {
            oven.is_busy = false;
            match baked {
                Ok(land) => oven.baked = Some((order.version, land)),
                Err(cause) => {
                    self.map.notices.push(Notice::failed("The land in view could not be baked", cause));
                    self.shows_baked = None;
                }
            }
        }
        let (version, window, max_error) =
            (self.map.version(), self.map.committed().window, self.bake.max_error);
        let is_wanted = |order: &mut Order| {
            self.shows_baked.is_some()
                && order.version.is_same_as(&version)
                && (order.window, order.max_error) == (window, max_error)
        };
        oven.ordered.take_if(|order| !is_wanted(order)).iter().for_each(|order| order.monitor.cancel());
        if self.shows_baked.is_some() && oven.ordered.is_none() {
            let wake = self.wake.clone();
            let order = Order { version, window, max_error, monitor: Monitor::telling(move |_| wake()) };
            oven.thread.order(oven.ordered.insert(order).clone());
            oven.is_busy = true;
        }
    }

    /// How far the baking of the land in view has come, while it lasts.
    pub fn baking_share(&self) -> Option<f32> {
        self.oven.ordered.as_ref().filter(|_| self.oven.is_busy).map(|order| order.monitor.share())
    }

    /// None while it would hide an edit.
    pub fn baked_land(&self) -> Option<&BakedLand> {
        let is_current = |version: &Version| {
            version.is_same_as(&self.map.version()) && self.map.shown().is_same_as(self.map.committed())
        };
        let (_, land) = self
            .oven
            .baked
            .as_ref()
            .filter(|(version, _)| self.shows_baked.is_some() && is_current(version))?;
        (self.map.contents().outlook.daylight == self.map.settled().outlook.daylight).then_some(land)
    }
}
