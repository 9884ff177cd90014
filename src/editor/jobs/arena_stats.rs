//! A background job that measures the arena: its safe area over time, and when lava reaches each spawn point.

use std::sync::Arc;

use crate::editor::OpenMap;
use crate::editor::background::BackgroundJob;
use crate::editor::waker::Waker;
use crate::error::Result;
use crate::store::TileCache;
use crate::world::{Contents, Ground, LavaQuery};

const PLOT_STEPS: u32 = 60;

#[derive(Clone, Default)]
pub(crate) struct ArenaStats {
    /// Square metres, at even steps from 0 to the timeline's end.
    pub safe_areas: Vec<f64>,
    /// For each spawn point, in the map's order.
    pub burn_times: Vec<Option<f64>>,
}

#[derive(Clone)]
pub(crate) struct ArenaStatsRequest {
    pub contents: Contents,
    pub tiles: Arc<TileCache>,
    pub ground_revision: u64,
    pub length: f64,
}

impl ArenaStatsRequest {
    fn is_same_arena(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.contents.lava, &other.contents.lava)
            && self.contents.pours == other.contents.pours
            && Arc::ptr_eq(&self.contents.spawns, &other.contents.spawns)
            && (self.ground_revision, self.length) == (other.ground_revision, other.length)
    }

    fn measure(&self) -> Result<ArenaStats> {
        let lava = LavaQuery::new(Ground::new(self.contents.grid(), &*self.tiles), &self.contents);
        let times: Vec<f64> =
            (0..=PLOT_STEPS).map(|step| self.length * f64::from(step) / f64::from(PLOT_STEPS)).collect();
        Ok(ArenaStats {
            safe_areas: lava.safe_areas(&times)?,
            burn_times: self
                .contents
                .spawns
                .list()
                .iter()
                .map(|spawn| lava.first_burn(spawn.at))
                .collect::<Result<_>>()?,
        })
    }
}

/// Only one request is in flight, so a slow measurement is followed by the latest request and not by a queue.
pub(crate) struct ArenaStatsJob {
    pub latest: ArenaStats,
    pub is_busy: bool,
    requested: Option<ArenaStatsRequest>,
    thread: BackgroundJob<ArenaStatsRequest, ArenaStats>,
}

impl ArenaStatsJob {
    pub fn start(wake: Waker) -> Self {
        // A damaged tile leaves the stats blank; the viewport reports the tile.
        let thread = BackgroundJob::start(wake, |request: ArenaStatsRequest, channel| {
            channel.publish(request.measure().unwrap_or_default())
        });
        Self { latest: ArenaStats::default(), is_busy: false, requested: None, thread }
    }

    pub fn follow(&mut self, map: &OpenMap, length: f64) {
        let request = ArenaStatsRequest {
            contents: map.contents().clone(),
            tiles: map.snapshot().tiles,
            ground_revision: map.ground_revision(),
            length,
        };
        if let Some(stats) = self.thread.poll() {
            self.latest = stats;
            self.is_busy = false;
        }
        if !self.is_busy && !self.requested.as_ref().is_some_and(|last| last.is_same_arena(&request)) {
            self.thread.submit(request.clone());
            self.is_busy = true;
            self.requested = Some(request);
        }
    }
}
