//! A background job that runs the validators incrementally: only tiles that have changed are checked again.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::check::{AgreedArea, MapToCheck, MapValidation, Problem};
use crate::editor::OpenMap;
use crate::editor::background::{BackgroundJob, JobChannel};
use crate::editor::session::open_map::MapSnapshot;
use crate::editor::waker::Waker;
use crate::store::TileFileKind;
use crate::world::TileCoord;

#[derive(Clone)]
pub(crate) struct ValidationRequest {
    pub snapshot: MapSnapshot,
    pub agreed_area: Option<AgreedArea>,
    /// Whether to check the whole map. Otherwise only the tiles that may have conflicts are checked.
    pub is_thorough: bool,
    /// Tiles in view that have conflicts.
    pub conflicted: Vec<TileCoord>,
}

impl ValidationRequest {
    fn has_same_agreed_area(&self, other: &Self) -> bool {
        let terms = |request: &Self| {
            request.agreed_area.as_ref().map(|agreed| (Arc::as_ptr(&agreed.base), agreed.area))
        };
        terms(self) == terms(other)
    }

    fn is_same_as(&self, other: &Self) -> bool {
        self.snapshot.is_same_as(&other.snapshot)
            && self.has_same_agreed_area(other)
            && (self.is_thorough, &self.conflicted) == (other.is_thorough, &other.conflicted)
    }
}

#[derive(Default)]
pub(crate) struct ValidationResults {
    pub problems: Vec<Problem>,
    /// The fraction of the map that has been checked.
    pub fraction: f32,
    /// The revision of the map that was checked.
    revision: u64,
}

/// The serial number of a tile's unsaved version, and the checksums of its files.
type TileVersion = (Option<u64>, [Option<u32>; 2]);

#[derive(Default)]
struct IncrementalValidator {
    validation: MapValidation,
    last: Option<ValidationRequest>,
    checksums: [BTreeMap<TileCoord, u32>; 2],
    /// Each tile's version when it was last checked, or `None` if something that it depends on has changed since.
    seen: BTreeMap<TileCoord, Option<TileVersion>>,
    /// The tiles that a pull has changed, or that version control reports.
    suspects: BTreeSet<TileCoord>,
}

impl IncrementalValidator {
    fn catch_up(&mut self, request: &ValidationRequest, map: &MapToCheck) {
        let last = self.last.replace(request.clone());
        let (old, new) = (last.as_ref().map(|last| &last.snapshot.contents), &request.snapshot.contents);
        let is_off_the_map = |tile: &TileCoord| !new.grid().contains(tile.centre());
        if last.as_ref().is_none_or(|last| last.snapshot.file_revision != request.snapshot.file_revision)
            || old.is_some_and(|old| old.grid() != new.grid())
            || map.tiles.unsaved().keys().any(is_off_the_map)
        {
            let now = TileFileKind::BOTH
                .map(|file| map.root.as_deref().map(|root| file.scan_fingerprints(root)).unwrap_or_default());
            if last.is_some() {
                for (now, before) in now.iter().zip(&self.checksums) {
                    self.suspects.extend(now.keys().filter(|tile| now.get(tile) != before.get(tile)));
                }
            }
            self.checksums = now;
            self.suspects.extend(self.validation.check_folder(map));
        }
        let has_same_rules = last.as_ref().is_some_and(|last| last.has_same_agreed_area(request))
            && old.is_some_and(|old| {
                (old.header, &old.budgets, &old.materials, &old.models)
                    == (new.header, &new.budgets, &new.materials, &new.models)
            });
        let has_same_obstacles = old.is_some_and(|old| old.lava == new.lava && old.splines == new.splines);
        for (tile, seen) in &mut self.seen {
            if !has_same_rules || (!has_same_obstacles && self.validation.has_props(*tile)) {
                *seen = None;
            }
        }
    }

    fn work(
        &mut self,
        request: ValidationRequest,
        channel: &mut JobChannel<ValidationRequest, ValidationResults>,
    ) {
        let MapSnapshot { contents, tiles, root, revision, .. } = request.snapshot.clone();
        let map = MapToCheck {
            contents,
            tiles,
            root,
            agreed_area: request.agreed_area.clone(),
            unreadable_files: Vec::new(),
        };
        self.catch_up(&request, &map);
        if !request.is_thorough {
            self.validation.route_problems.clear();
        }
        let grid = map.contents.grid();
        let unsaved = map.tiles.unsaved();
        let checksums = self.checksums.clone();
        let version_of = |tile: TileCoord| {
            (
                unsaved.get(&tile).map(|unsaved| unsaved.ours.serial),
                checksums.each_ref().map(|checksums| checksums.get(&tile).copied()),
            )
        };
        // A tile's problems depend on its neighbours' edges.
        let changed = Vec::from_iter(
            self.seen
                .iter()
                .filter(|(tile, seen)| seen.is_some_and(|seen| seen != version_of(**tile)))
                .map(|(tile, _)| *tile),
        );
        for tile in changed.into_iter().flat_map(TileCoord::neighbourhood) {
            self.seen.entry(tile).and_modify(|seen| *seen = None);
        }
        let is_urgent = |tile: &TileCoord| {
            self.suspects.contains(tile)
                || request.conflicted.contains(tile)
                || self.validation.has_conflicts(*tile)
        };
        let stale = grid.stored_tiles().filter(|tile| self.seen.get(tile).is_none_or(Option::is_none));
        let (urgent, mut others): (Vec<_>, Vec<_>) = stale.partition(is_urgent);
        let all = grid.stored_tiles().count();
        let mut left = urgent.len() + others.len();
        if !request.is_thorough {
            others.clear();
        }
        let (again, new): (Vec<_>, Vec<_>) =
            others.into_iter().partition(|tile| self.seen.contains_key(tile));
        let mut blocks =
            [urgent, again, new].into_iter().flat_map(|tiles| MapValidation::blocks(tiles.into_iter(), &map));
        let mut next = blocks.next();
        loop {
            if let Some(block) = next {
                self.validation.check_tiles(&block, &map);
                self.seen.extend(block.iter().map(|&tile| (tile, Some(version_of(tile)))));
                self.suspects.retain(|tile| !block.contains(tile));
                left -= block.len();
            }
            // The routes count as one more tile.
            let fraction = 1.0 - (left + 1) as f32 / (all + 1) as f32;
            channel.publish(ValidationResults {
                problems: self.validation.problems(&map),
                fraction,
                revision,
            });
            next = blocks.next();
            if next.is_none() && request.is_thorough && !channel.is_superseded() {
                self.validation.check_routes(&map, &mut || !channel.is_superseded());
                let fraction = if channel.is_superseded() { fraction } else { 1.0 };
                channel.publish(ValidationResults {
                    problems: self.validation.problems(&map),
                    fraction,
                    revision,
                });
            }
            if next.is_none() || channel.is_superseded() {
                return;
            }
        }
    }
}

/// Keeps one open map's list of problems up to date.
pub(crate) struct ValidationJob {
    pub results: ValidationResults,
    thread: BackgroundJob<ValidationRequest, ValidationResults>,
    requested: Option<ValidationRequest>,
    /// Results from before this revision would bring back a problem that has been fixed.
    min_revision: u64,
}

impl ValidationJob {
    pub fn start(wake: Waker) -> Self {
        // The job gets its own pool. In the shared one, its long tasks would hold up a frame's and a brush's short
        // ones.
        let mut validator = IncrementalValidator::default();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build();
        let thread = BackgroundJob::start(wake, move |request, channel| {
            if let Ok(pool) = &pool {
                pool.install(|| validator.work(request, channel));
            }
        });
        Self { results: ValidationResults::default(), thread, requested: None, min_revision: 0 }
    }

    pub fn follow(&mut self, map: &OpenMap, is_thorough: bool) {
        let base = map.baseline().map(|baseline| baseline.map.clone());
        let conflicted = map.committed().tiles().filter(|(_, tile)| tile.has_conflicts());
        let request = ValidationRequest {
            snapshot: map.snapshot(),
            agreed_area: base.zip(map.work_area()).map(|(base, area)| AgreedArea { base, area: area.area() }),
            is_thorough,
            conflicted: conflicted.map(|(coord, _)| coord).collect(),
        };
        if self.requested.as_ref().is_none_or(|last| !last.is_same_as(&request)) {
            self.thread.submit(self.requested.insert(request).clone());
        }
        if let Some(results) = self.thread.poll().filter(|results| results.revision >= self.min_revision) {
            self.results = results;
        }
    }

    /// Hides the problems that a request just sent will fix.
    pub fn dismiss(&mut self, is_fixed: impl Fn(&Problem) -> bool, map: &OpenMap) {
        self.results.problems.retain(|problem| !is_fixed(problem));
        self.min_revision = map.snapshot().revision + 1;
    }
}
