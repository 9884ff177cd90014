//! The settings for a bake, and the thread that bakes the window's tiles to be shown.

use crate::bake::{BakeSettings, BakedTerrain, Baker, MapSource};
use crate::editor::background::{BackgroundJob, JobChannel};
use crate::editor::session::open_map::MapSnapshot;
use crate::editor::{OpenMap, Waker};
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
            agent: NavAgent::humanoid(MapHeader::DEFAULT_SLOPE_LIMIT),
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

    /// Fails if the last bake did.
    pub fn follow(&mut self, map: &OpenMap, is_shown: bool, max_error: f32) -> Result<()> {
        if let Some((request, baked)) = self.thread.poll()
            && !request.monitor.is_cancelled()
        {
            self.is_busy = false;
            self.baked = Some((request.version, baked?));
        }
        let version = map.snapshot();
        let window = map.committed().region;
        let is_wanted = |request: &BakePreviewRequest| {
            is_shown
                && request.version.is_same_as(&version)
                && request.window == window
                && request.max_error == max_error
        };
        if let Some(stale) = self.requested.take_if(|request| !is_wanted(request)) {
            stale.monitor.cancel();
        }
        if is_shown && self.requested.is_none() {
            let wake = map.waker().clone();
            let request = BakePreviewRequest {
                version,
                window,
                max_error,
                monitor: Progress::with_listener(move |_| wake()),
            };
            self.thread.submit(self.requested.insert(request).clone());
            self.is_busy = true;
        }
        Ok(())
    }

    /// How far the bake has come, while it lasts.
    pub fn fraction(&self) -> Option<f32> {
        let request = self.requested.as_ref()?;
        self.is_busy.then(|| request.monitor.fraction())
    }

    /// None while it would hide an edit.
    pub fn terrain(&self, map: &OpenMap) -> Option<&BakedTerrain> {
        let (version, terrain) = self.baked.as_ref()?;
        let is_current = version.is_same_as(&map.snapshot())
            && map.shown().is_same_as(map.committed())
            && map.contents().environment.daylight == map.settled().environment.daylight;
        is_current.then_some(terrain)
    }
}

impl Drop for BakePreviewJob {
    fn drop(&mut self) {
        self.requested.iter().for_each(|order| order.monitor.cancel());
    }
}
