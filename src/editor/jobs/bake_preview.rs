//! The bake's options, and a background job that bakes the active region's tiles for preview.

use strum::VariantArray;

use crate::bake::{BakeSettings, BakedTerrain, Baker};
use crate::editor::OpenMap;
use crate::editor::background::{BackgroundJob, JobChannel};
use crate::editor::session::open_map::MapSnapshot;
use crate::editor::waker::Waker;
use crate::error::Result;
use crate::nav::NavAgent;
use crate::progress::Progress;
use crate::store::MapSource;
use crate::view::ActiveRegion;
use crate::world::{Contents, MapHeader};

/// What the user chooses for a bake. The sun and the slope limit come from the map.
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
            bakers: Baker::VARIANTS.into(),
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
    snapshot: MapSnapshot,
    region: ActiveRegion,
    max_error: f32,
    progress: Progress,
}

type BakePreviewResult = (BakePreviewRequest, Result<BakedTerrain>);

/// Keeps one open map's bake preview up to date.
pub(crate) struct BakePreviewJob {
    thread: BackgroundJob<BakePreviewRequest, BakePreviewResult>,
    requested: Option<BakePreviewRequest>,
    is_busy: bool,
    /// The last result, with the snapshot that it was baked from.
    baked: Option<(MapSnapshot, BakedTerrain)>,
}

impl BakePreviewJob {
    pub fn start(wake: Waker) -> Self {
        let mut previous = BakedTerrain::default();
        let work = move |request: BakePreviewRequest,
                         channel: &mut JobChannel<BakePreviewRequest, BakePreviewResult>| {
            let MapSnapshot { contents, tiles, .. } = &request.snapshot;
            let settings =
                BakeSettings { max_error: request.max_error, ..BakeSettings::defaults_for(contents) };
            let baked = previous.rebaked(
                &request.region.tiles(),
                MapSource { contents, tiles },
                &settings,
                &request.progress,
            );
            if let Ok(baked) = &baked {
                previous = baked.clone();
            }
            channel.publish((request, baked));
        };
        Self { thread: BackgroundJob::start(wake, work), requested: None, is_busy: false, baked: None }
    }

    /// Fails if the last bake did.
    pub fn follow(&mut self, map: &OpenMap, is_shown: bool, max_error: f32) -> Result<()> {
        if let Some((request, baked)) = self.thread.poll()
            && !request.progress.is_cancelled()
        {
            self.is_busy = false;
            self.baked = Some((request.snapshot, baked?));
        }
        let snapshot = map.snapshot();
        let region = map.committed().region;
        let is_wanted = |request: &BakePreviewRequest| {
            is_shown
                && request.snapshot.is_same_as(&snapshot)
                && request.region == region
                && request.max_error == max_error
        };
        if let Some(stale) = self.requested.take_if(|request| !is_wanted(request)) {
            stale.progress.cancel();
        }
        if is_shown && self.requested.is_none() {
            let wake = map.waker().clone();
            let request = BakePreviewRequest {
                snapshot,
                region,
                max_error,
                progress: Progress::with_listener(move |_| wake()),
            };
            self.thread.submit(self.requested.insert(request).clone());
            self.is_busy = true;
        }
        Ok(())
    }

    /// The fraction done of the bake under way.
    pub fn fraction(&self) -> Option<f32> {
        let request = self.requested.as_ref()?;
        self.is_busy.then(|| request.progress.fraction())
    }

    /// The baked terrain, or `None` while it is stale and would hide an edit.
    pub fn terrain(&self, map: &OpenMap) -> Option<&BakedTerrain> {
        let (snapshot, terrain) = self.baked.as_ref()?;
        let is_current = snapshot.is_same_as(&map.snapshot())
            && map.shown().is_same_as(map.committed())
            && map.contents().environment.daylight == map.contents_without_preview().environment.daylight;
        is_current.then_some(terrain)
    }
}

impl Drop for BakePreviewJob {
    fn drop(&mut self) {
        if let Some(request) = &self.requested {
            request.progress.cancel();
        }
    }
}
