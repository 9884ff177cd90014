//! The thread that runs the validators. It looks again only at the tiles that have changed.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::check::{AgreedArea, MapToCheck, MapValidation, Problem};
use crate::editor::background::{BackgroundJob, JobChannel};
use crate::editor::session::open_map::MapSnapshot;
use crate::editor::{OpenMap, Waker};
use crate::store::TileFileKind;
use crate::world::TileCoord;

#[derive(Clone)]
pub(crate) struct ValidationRequest {
    pub version: MapSnapshot,
    pub agreement: Option<AgreedArea>,
    /// Otherwise it looks only for conflicts, where there may be any.
    pub is_thorough: bool,
    /// Tiles in view that have conflicts.
    pub conflicted: Vec<TileCoord>,
}

impl ValidationRequest {
    fn agrees_with(&self, other: &Self) -> bool {
        let terms =
            |order: &Self| order.agreement.as_ref().map(|agreed| (Arc::as_ptr(&agreed.base), agreed.area));
        terms(self) == terms(other)
    }

    fn is_same_as(&self, other: &Self) -> bool {
        self.version.is_same_as(&other.version)
            && self.agrees_with(other)
            && (self.is_thorough, &self.conflicted) == (other.is_thorough, &other.conflicted)
    }
}

#[derive(Default)]
pub(crate) struct ValidationResults {
    pub problems: Vec<Problem>,
    /// The share of the map that has been looked at.
    pub fraction: f32,
    /// The version of the work that they are of.
    revision: u64,
}

/// Its unsaved version's serial, and its files' stamps.
type TileVersion = (Option<u64>, [Option<u32>; 2]);

#[derive(Default)]
struct IncrementalValidator {
    validation: MapValidation,
    last: Option<ValidationRequest>,
    checksums: [BTreeMap<TileCoord, u32>; 2],
    /// Each tile as it was when it was last looked at; none if something else has changed since.
    seen: BTreeMap<TileCoord, Option<TileVersion>>,
    /// Those that a pull has changed, or that version control names.
    suspects: BTreeSet<TileCoord>,
}

impl IncrementalValidator {
    fn catch_up(&mut self, order: &ValidationRequest, subject: &MapToCheck) {
        let last = self.last.replace(order.clone());
        let (old, new) = (last.as_ref().map(|last| &last.version.contents), &order.version.contents);
        let is_off_the_map = |tile: &TileCoord| !new.grid().contains(tile.centre());
        if last.as_ref().is_none_or(|last| last.version.file_revision != order.version.file_revision)
            || old.is_some_and(|old| old.grid() != new.grid())
            || subject.tiles.unsaved().keys().any(is_off_the_map)
        {
            let now = TileFileKind::BOTH.map(|file| {
                subject.root.as_deref().map(|root| file.scan_fingerprints(root)).unwrap_or_default()
            });
            for (now, before) in now.iter().zip(&self.checksums).filter(|_| last.is_some()) {
                self.suspects.extend(now.keys().filter(|tile| now.get(tile) != before.get(tile)));
            }
            self.checksums = now;
            self.suspects.extend(self.validation.check_folder(subject));
        }
        let is_alike = last.as_ref().is_some_and(|last| last.agrees_with(order))
            && old.is_some_and(|old| {
                (old.header, &old.budgets, &old.materials, &old.models)
                    == (new.header, &new.budgets, &new.materials, &new.models)
            });
        let has_same_obstacles = old.is_some_and(|old| old.lava == new.lava && old.splines == new.splines);
        for (_, mark) in self
            .seen
            .iter_mut()
            .filter(|(tile, _)| !is_alike || !has_same_obstacles && self.validation.has_props(**tile))
        {
            *mark = None;
        }
    }

    fn work(
        &mut self,
        order: ValidationRequest,
        line: &mut JobChannel<ValidationRequest, ValidationResults>,
    ) {
        let MapSnapshot { contents, tiles, root, revision: of_work, .. } = order.version.clone();
        let subject = MapToCheck {
            contents,
            tiles,
            root,
            agreed_area: order.agreement.clone(),
            unreadable_files: Vec::new(),
        };
        self.catch_up(&order, &subject);
        self.validation.route_problems.retain(|_| order.is_thorough);
        let (grid, unsaved, stamps) =
            (subject.contents.grid(), subject.tiles.unsaved(), self.checksums.clone());
        let mark = |tile: TileCoord| {
            (
                unsaved.get(&tile).map(|unsaved| unsaved.ours.serial),
                stamps.each_ref().map(|stamps| stamps.get(&tile).copied()),
            )
        };
        // What is found in a tile depends on the edges of the next.
        let changed = Vec::from_iter(
            self.seen
                .iter()
                .filter(|(tile, seen)| seen.is_some_and(|seen| seen != mark(**tile)))
                .map(|(tile, _)| *tile),
        );
        for tile in changed.into_iter().flat_map(TileCoord::neighbourhood) {
            self.seen.entry(tile).and_modify(|seen| *seen = None);
        }
        let is_urgent = |tile: &TileCoord| {
            self.suspects.contains(tile)
                || order.conflicted.contains(tile)
                || self.validation.has_conflicts(*tile)
        };
        let stale = grid.stored_tiles().filter(|tile| self.seen.get(tile).is_none_or(Option::is_none));
        let (urgent, mut others): (Vec<_>, Vec<_>) = stale.partition(is_urgent);
        let (all, mut left) = (grid.stored_tiles().count(), urgent.len() + others.len());
        others.retain(|_| order.is_thorough);
        let (again, new): (Vec<_>, Vec<_>) =
            others.into_iter().partition(|tile| self.seen.contains_key(tile));
        let mut blocks = [urgent, again, new]
            .into_iter()
            .flat_map(|tiles| MapValidation::blocks(tiles.into_iter(), &subject));
        let mut next = blocks.next();
        loop {
            if let Some(block) = next {
                self.validation.check_tiles(&block, &subject);
                self.seen.extend(block.iter().map(|&tile| (tile, Some(mark(tile)))));
                self.suspects.retain(|tile| !block.contains(tile));
                left -= block.len();
            }
            // The routes count as one more tile.
            let share = 1.0 - (left + 1) as f32 / (all + 1) as f32;
            line.publish(ValidationResults {
                problems: self.validation.problems(&subject),
                fraction: share,
                revision: of_work,
            });
            next = blocks.next();
            if next.is_none() && order.is_thorough && !line.is_superseded() {
                self.validation.check_routes(&subject, &mut || !line.is_superseded());
                let share = if line.is_superseded() { share } else { 1.0 };
                line.publish(ValidationResults {
                    problems: self.validation.problems(&subject),
                    fraction: share,
                    revision: of_work,
                });
            }
            if next.is_none() || line.is_superseded() {
                return;
            }
        }
    }
}

/// For one open map.
pub(crate) struct ValidationJob {
    pub results: ValidationResults,
    thread: BackgroundJob<ValidationRequest, ValidationResults>,
    requested: Option<ValidationRequest>,
    /// Findings of earlier work would bring back a problem that has been dealt with.
    min_revision: u64,
}

impl ValidationJob {
    pub fn start(wake: Waker) -> Self {
        // In the shared pool, its long jobs would hold up a frame's and a brush's short ones.
        let (mut inspector, pool) =
            (IncrementalValidator::default(), rayon::ThreadPoolBuilder::new().num_threads(1).build());
        let thread = BackgroundJob::start(wake, move |order, line| {
            if let Ok(pool) = &pool {
                pool.install(|| inspector.work(order, line));
            }
        });
        Self { results: ValidationResults::default(), thread, requested: None, min_revision: 0 }
    }

    pub fn follow(&mut self, map: &OpenMap, is_thorough: bool) {
        let base = map.baseline().map(|baseline| baseline.map.clone());
        let conflicted = map.committed().tiles().filter(|(_, tile)| tile.has_conflicts());
        let order = ValidationRequest {
            version: map.snapshot(),
            agreement: base.zip(map.work_area()).map(|(base, area)| AgreedArea { base, area: area.area() }),
            is_thorough,
            conflicted: conflicted.map(|(coord, _)| coord).collect(),
        };
        if self.requested.as_ref().is_none_or(|last| !last.is_same_as(&order)) {
            self.thread.submit(self.requested.insert(order).clone());
        }
        if let Some(findings) = self.thread.poll().filter(|findings| findings.revision >= self.min_revision) {
            self.results = findings;
        }
    }

    /// A request that deals with it has just been sent.
    pub fn dismiss(&mut self, is_dealt_with: impl Fn(&Problem) -> bool, map: &OpenMap) {
        self.results.problems.retain(|problem| !is_dealt_with(problem));
        self.min_revision = map.snapshot().revision + 1;
    }
}
