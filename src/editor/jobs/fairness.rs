//! A background job that keeps the fairness report up to date.

use std::sync::Arc;

use crate::check::fairness::{Fairness, FairnessJudge};
use crate::editor::OpenMap;
use crate::editor::background::BackgroundJob;
use crate::editor::session::open_map::MapSnapshot;
use crate::editor::waker::Waker;
use crate::error::{Error, Result};
use crate::store::MapSource;

type Judged = (MapSnapshot, Result<Arc<Fairness>>);

pub(crate) struct FairnessJob {
    thread: BackgroundJob<MapSnapshot, Judged>,
    requested: Option<MapSnapshot>,
    latest: Option<Judged>,
}

impl FairnessJob {
    pub fn start(wake: Waker) -> Self {
        let mut judge = FairnessJudge::new();
        let thread = BackgroundJob::start(wake, move |map: MapSnapshot, channel| {
            let source = MapSource { contents: &map.contents, tiles: &map.tiles };
            if let Some(report) = judge.judge(source, &mut || !channel.is_superseded()).transpose() {
                channel.publish((map, report.map(Arc::new)));
            }
        });
        Self { thread, requested: None, latest: None }
    }

    pub fn follow(&mut self, map: &OpenMap) {
        self.latest = self.thread.poll().or(self.latest.take());
        let snapshot = map.snapshot();
        if !self.requested.as_ref().is_some_and(|last| last.is_same_as(&snapshot)) {
            self.thread.submit(self.requested.insert(snapshot).clone());
        }
    }

    /// Whether the map has changed since the report, which must then not be taken for a verdict.
    pub fn is_stale(&self, map: &OpenMap) -> bool {
        map.is_busy() || !self.latest.as_ref().is_some_and(|latest| latest.0.is_same_as(&map.snapshot()))
    }

    pub fn report(&self) -> Option<Arc<Fairness>> {
        self.latest.as_ref()?.1.as_ref().ok().cloned()
    }

    pub fn error(&self) -> Option<&Error> {
        self.latest.as_ref()?.1.as_ref().err()
    }
}
