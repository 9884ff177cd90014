//! The settings for a bake, and the thread that bakes the window's tiles to be shown.

use crate::bake::{BakeSettings, BakedTerrain, Baker, MapSource};
use crate::editor::background::{BackgroundJob, JobChannel};
use crate::editor::session::open_map::MapSnapshot;
use crate::editor::{Editor, Notice, Waker};
use crate::error::Result;
use crate::nav::NavAgent;
use crate::progress::Progress;
use crate::view::ActiveRegion;
use crate::world::{Contents, MapHeader};

/// The sun and the slope limit are the map's own.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct BakeOptions {
    pub bakers: Vec<Baker>,
    pub max_error: f32,
    pub agent: NavAgent,
    pub allows_conflicts: bool,
}

impl Default for BakeOptions {
    fn default() -> Self {
        Self {
            bakers: Baker::ALL.into(),
            max_error: BakeSettings::DEFAULT_MAX_ERROR,
            agent: NavAgent::humanoid(MapHeader::default_slope_limit()),
            allows_conflicts: false,
        }
    }
}

impl BakeOptions {
    pub fn settings(&self, contents: &Contents) -> BakeSettings {
        let agent = NavAgent { slope_limit: contents.header.slope_limit, ..self.agent };
        BakeSettings {
            bakers: self.bakers.clone(),
            max_error: self.max_error,
            agent,
            ..BakeSettings::defaults_for(contents)
        }
    }
}

#[derive(Clone)]
struct BakePreviewRequest {
    version: MapSnapshot,
    window: ActiveRegion,
    max_error: f32,
    monitor: Progress,
}

type BakePreviewResult = (BakePreviewRequest, Result<BakedTerrain>);

/// For one open map.
pub(crate) struct BakePreviewJob {
    thread: BackgroundJob<BakePreviewRequest, BakePreviewResult>,
    requested: Option<BakePreviewRequest>,
    is_busy: bool,
    /// With the version that it is of.
    baked: Option<(MapSnapshot, BakedTerrain)>,
}

impl BakePreviewJob {
    pub fn start(wake: Waker) -> Self {
        let mut kept = BakedTerrain::default();
        let work = move |order: BakePreviewRequest,
                         line: &mut JobChannel<BakePreviewRequest, BakePreviewResult>| {
            let MapSnapshot { contents, tiles, .. } = &order.version;
            let settings =
                BakeSettings { max_error: order.max_error, ..BakeSettings::defaults_for(contents) };
            let baked =
                kept.rebaked(&order.window.tiles(), MapSource { contents, tiles }, &settings, &order.monitor);
            baked.iter().for_each(|baked| kept = baked.clone());
            line.publish((order, baked));
        };
        Self { thread: BackgroundJob::start(wake, work), requested: None, is_busy: false, baked: None }
    }
}

impl Drop for BakePreviewJob {
    fn drop(&mut self) {
        self.requested.iter().for_each(|order| order.monitor.cancel());
    }
}

impl Editor {
    pub(crate) fn follow_baking(&mut self) {
        let oven = &mut self.oven;
        if let Some((order, baked)) = oven.thread.poll().filter(|(order, _)| !order.monitor.is_cancelled()) {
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
            (self.map.snapshot(), self.map.committed().region, self.bake.max_error);
        let is_wanted = |order: &mut BakePreviewRequest| {
            self.shows_baked.is_some()
                && order.version.is_same_as(&version)
                && (order.window, order.max_error) == (window, max_error)
        };
        oven.requested.take_if(|order| !is_wanted(order)).iter().for_each(|order| order.monitor.cancel());
        if self.shows_baked.is_some() && oven.requested.is_none() {
            let wake = self.wake.clone();
            let order = BakePreviewRequest {
                version,
                window,
                max_error,
                monitor: Progress::with_listener(move |_| wake()),
            };
            oven.thread.submit(oven.requested.insert(order).clone());
            oven.is_busy = true;
        }
    }

    /// How far the baking of the land in view has come, while it lasts.
    pub fn baking_share(&self) -> Option<f32> {
        self.oven.requested.as_ref().filter(|_| self.oven.is_busy).map(|order| order.monitor.fraction())
    }

    /// None while it would hide an edit.
    pub fn baked_land(&self) -> Option<&BakedTerrain> {
        let is_current = |version: &MapSnapshot| {
            version.is_same_as(&self.map.snapshot()) && self.map.shown().is_same_as(self.map.committed())
        };
        let (_, land) = self
            .oven
            .baked
            .as_ref()
            .filter(|(version, _)| self.shows_baked.is_some() && is_current(version))?;
        (self.map.contents().environment.daylight == self.map.settled().environment.daylight).then_some(land)
    }
}
