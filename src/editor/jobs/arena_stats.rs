//! The thread that measures the arena: its safe area over time, and how each spawn point fares.

use std::sync::Arc;

use crate::editor::background::BackgroundJob;
use crate::editor::{OpenMap, Waker};
use crate::error::Result;
use crate::store::TileCache;
use crate::world::{Contents, Ground, LavaQuery};

const PLOT_STEPS: u32 = 60;
/// Lava further off than this does not matter to a player.
pub(crate) const MAX_LAVA_DISTANCE: f64 = 1000.0;

/// The lists of spawn points are in their order.
#[derive(Clone, Default)]
pub(crate) struct ArenaStats {
    /// Square metres, at even steps from 0 to the timeline's end.
    pub safe_areas: Vec<f64>,
    pub burn_times: Vec<Option<f64>>,
    pub starting_distances: Vec<Option<f64>>,
    /// At the playhead.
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
            && Arc::ptr_eq(&self.contents.spawns, &other.contents.spawns)
            && (self.ground_revision, self.length) == (other.ground_revision, other.length)
    }

    /// `earlier` is a survey of the same arena at another time.
    fn measure(&self, earlier: Option<ArenaStats>) -> Result<ArenaStats> {
        let stage = LavaQuery {
            ground: Ground::new(self.contents.grid(), &*self.tiles),
            shapes: &self.contents.lava,
        };
        let places = || self.contents.spawns.list().iter().map(|spawn| spawn.at);
        let distances_at = |seconds| {
            places().map(|at| stage.distance_to_lava(at, seconds, MAX_LAVA_DISTANCE)).collect::<Result<_>>()
        };
        let distances = distances_at(self.seconds)?;
        if let Some(earlier) = earlier {
            return Ok(ArenaStats { distances, ..earlier });
        }
        let times: Vec<f64> =
            (0..=PLOT_STEPS).map(|step| self.length * f64::from(step) / f64::from(PLOT_STEPS)).collect();
        Ok(ArenaStats {
            safe_areas: stage.safe_areas(&times)?,
            burn_times: places().map(|at| stage.first_burn(at)).collect::<Result<_>>()?,
            starting_distances: distances_at(0.0)?,
            distances,
        })
    }
}

/// It works on one subject at a time, so a slow survey is followed by the latest, not by a queue.
pub(crate) struct ArenaStatsJob {
    pub latest: ArenaStats,
    pub is_busy: bool,
    requested: Option<ArenaStatsRequest>,
    thread: BackgroundJob<(ArenaStatsRequest, Option<ArenaStats>), ArenaStats>,
}

impl ArenaStatsJob {
    pub fn start(wake: Waker) -> Self {
        // A damaged tile leaves the survey blank; the view says which it is.
        let thread = BackgroundJob::start(wake, |(subject, earlier): (ArenaStatsRequest, _), line| {
            line.publish(subject.measure(earlier).unwrap_or_default())
        });
        Self { latest: ArenaStats::default(), is_busy: false, requested: None, thread }
    }

    pub fn follow(&mut self, map: &OpenMap, length: f64, seconds: f64) {
        let subject = ArenaStatsRequest {
            contents: map.contents().clone(),
            tiles: map.snapshot().tiles,
            ground_revision: map.ground_revision(),
            length,
            seconds,
        };
        if let Some(survey) = self.thread.poll() {
            (self.latest, self.is_busy) = (survey, false);
        }
        let same_arena = self.requested.as_ref().filter(|last| last.is_same_arena(&subject));
        if !self.is_busy && same_arena.is_none_or(|last| last.seconds != subject.seconds) {
            self.thread.submit((subject.clone(), same_arena.map(|_| self.latest.clone())));
            (self.is_busy, self.requested) = (true, Some(subject));
        }
    }
}
