//! The thread that measures the arena: its safe area over time, and how each spawn point fares.

use std::sync::Arc;

use crate::editor::Waker;
use crate::editor::background::Background;
use crate::error::Result;
use crate::store::TileCache;
use crate::world::{Contents, Ground, Stage};

const PLOT_STEPS: u32 = 60;
/// Lava further off than this does not matter to a player.
pub(crate) const FURTHEST_LAVA: f64 = 1000.0;

/// The lists of spawn points are in their order.
#[derive(Clone, Default)]
pub(crate) struct Survey {
    /// Square metres, at even steps from 0 to the timeline's end.
    pub safe_areas: Vec<f64>,
    pub burn_times: Vec<Option<f64>>,
    pub starting_distances: Vec<Option<f64>>,
    /// At the playhead.
    pub distances: Vec<Option<f64>>,
}

#[derive(Clone)]
pub(crate) struct Subject {
    pub contents: Contents,
    pub tiles: Arc<TileCache>,
    pub ground_revision: u64,
    pub length: f64,
    pub seconds: f64,
}

impl Subject {
    fn is_same_arena(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.contents.lava, &other.contents.lava)
            && Arc::ptr_eq(&self.contents.spawns, &other.contents.spawns)
            && (self.ground_revision, self.length) == (other.ground_revision, other.length)
    }

    /// `earlier` is a survey of the same arena at another time.
    fn survey(&self, earlier: Option<Survey>) -> Result<Survey> {
        let stage =
            Stage { ground: Ground::new(self.contents.grid(), &*self.tiles), shapes: &self.contents.lava };
        let places = || self.contents.spawns.list().iter().map(|spawn| spawn.at);
        let distances_at = |seconds| {
            places().map(|at| stage.distance_to_lava(at, seconds, FURTHEST_LAVA)).collect::<Result<_>>()
        };
        let distances = distances_at(self.seconds)?;
        if let Some(earlier) = earlier {
            return Ok(Survey { distances, ..earlier });
        }
        let times: Vec<f64> =
            (0..=PLOT_STEPS).map(|step| self.length * f64::from(step) / f64::from(PLOT_STEPS)).collect();
        Ok(Survey {
            safe_areas: stage.safe_areas(&times)?,
            burn_times: places().map(|at| stage.first_burn(at)).collect::<Result<_>>()?,
            starting_distances: distances_at(0.0)?,
            distances,
        })
    }
}

/// It works on one subject at a time, so a slow survey is followed by the latest, not by a queue.
pub(crate) struct Surveyor {
    pub latest: Survey,
    pub is_busy: bool,
    subject: Option<Subject>,
    thread: Background<(Subject, Option<Survey>), Survey>,
}

impl Surveyor {
    pub fn start(wake: Waker) -> Self {
        // A damaged tile leaves the survey blank; the view says which it is.
        let thread = Background::start(wake, |(subject, earlier): (Subject, _), line| {
            line.answer(subject.survey(earlier).unwrap_or_default())
        });
        Self { latest: Survey::default(), is_busy: false, subject: None, thread }
    }

    pub fn follow(&mut self, subject: Subject) {
        if let Some(survey) = self.thread.answer() {
            (self.latest, self.is_busy) = (survey, false);
        }
        let same_arena = self.subject.as_ref().filter(|last| last.is_same_arena(&subject));
        if !self.is_busy && same_arena.is_none_or(|last| last.seconds != subject.seconds) {
            self.thread.order((subject.clone(), same_arena.map(|_| self.latest.clone())));
            (self.is_busy, self.subject) = (true, Some(subject));
        }
    }
}
