//! A background job that measures the arena: its safe area over time, and how near the lava is to each spawn point.

use std::sync::Arc;

use crate::editor::OpenMap;
use crate::editor::background::BackgroundJob;
use crate::editor::waker::Waker;
use crate::error::Result;
use crate::store::TileCache;
use crate::world::{Contents, Ground, LavaQuery};

const PLOT_STEPS: u32 = 60;
/// Lava further off than this does not matter to a player.
pub(crate) const MAX_LAVA_DISTANCE: f64 = 1000.0;

/// The lists other than `safe_areas` have an entry for each spawn point, in the map's order.
#[derive(Clone, Default)]
pub(crate) struct ArenaStats {
    /// Square metres, at even steps from 0 to the timeline's end.
    pub safe_areas: Vec<f64>,
    pub burn_times: Vec<Option<f64>>,
    pub starting_distances: Vec<Option<f64>>,
    /// The distances to lava at the playhead.
    pub distances: Vec<Option<f64>>,
}

#[derive(Clone)]
pub(crate) struct ArenaStatsRequest {
    pub contents: Contents,
    pub tiles: Arc<TileCache>,
    pub ground_revision: u64,
    pub length: f64,
    pub seconds: f64,
}

impl ArenaStatsRequest {
    fn is_same_arena(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.contents.lava, &other.contents.lava)
            && self.contents.pours == other.contents.pours
            && Arc::ptr_eq(&self.contents.spawns, &other.contents.spawns)
            && (self.ground_revision, self.length) == (other.ground_revision, other.length)
    }

    /// `earlier` holds the same arena's stats at another time. With it, only the distances are measured again.
    fn measure(&self, earlier: Option<ArenaStats>) -> Result<ArenaStats> {
        let lava = LavaQuery::new(Ground::new(self.contents.grid(), &*self.tiles), &self.contents);
        let positions = || self.contents.spawns.list().iter().map(|spawn| spawn.at);
        let distances_at = |seconds| {
            positions().map(|at| lava.distance_to_lava(at, seconds, MAX_LAVA_DISTANCE)).collect::<Result<_>>()
        };
        let distances = distances_at(self.seconds)?;
        if let Some(earlier) = earlier {
            return Ok(ArenaStats { distances, ..earlier });
        }
        let times: Vec<f64> =
            (0..=PLOT_STEPS).map(|step| self.length * f64::from(step) / f64::from(PLOT_STEPS)).collect();
        Ok(ArenaStats {
            safe_areas: lava.safe_areas(&times)?,
            burn_times: positions().map(|at| lava.first_burn(at)).collect::<Result<_>>()?,
            starting_distances: distances_at(0.0)?,
            distances,
        })
    }
}

/// Only one request is in flight, so a slow measurement is followed by the latest request and not by a queue.
pub(crate) struct ArenaStatsJob {
    pub latest: ArenaStats,
    pub is_busy: bool,
    requested: Option<ArenaStatsRequest>,
    thread: BackgroundJob<(ArenaStatsRequest, Option<ArenaStats>), ArenaStats>,
}

impl ArenaStatsJob {
    pub fn start(wake: Waker) -> Self {
        // A damaged tile leaves the stats blank; the viewport reports the tile.
        let thread = BackgroundJob::start(wake, |(request, earlier): (ArenaStatsRequest, _), channel| {
            channel.publish(request.measure(earlier).unwrap_or_default())
        });
        Self { latest: ArenaStats::default(), is_busy: false, requested: None, thread }
    }

    pub fn follow(&mut self, map: &OpenMap, length: f64, seconds: f64) {
        let request = ArenaStatsRequest {
            contents: map.contents().clone(),
            tiles: map.snapshot().tiles,
            ground_revision: map.ground_revision(),
            length,
            seconds,
        };
        if let Some(stats) = self.thread.poll() {
            self.latest = stats;
            self.is_busy = false;
        }
        let same_arena = self.requested.as_ref().filter(|last| last.is_same_arena(&request));
        if !self.is_busy && same_arena.is_none_or(|last| last.seconds != request.seconds) {
            self.thread.submit((request.clone(), same_arena.map(|_| self.latest.clone())));
            self.is_busy = true;
            self.requested = Some(request);
        }
    }
}
