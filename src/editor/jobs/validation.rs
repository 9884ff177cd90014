//! The thread that runs the validators. It looks again only at the tiles that have changed.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::check::{Agreement, Inspection, Problem, Subject};
use crate::editor::Waker;
use crate::editor::background::{Background, Line};
use crate::editor::session::open_map::Version;
use crate::store::TileFile;
use crate::world::TileCoord;

#[derive(Clone)]
pub(crate) struct Order {
    pub version: Version,
    pub agreement: Option<Agreement>,
    /// Otherwise it looks only for conflicts, where there may be any.
    pub is_thorough: bool,
    /// Tiles in view that have conflicts.
    pub contested: Vec<TileCoord>,
}

impl Order {
    fn agrees_with(&self, other: &Self) -> bool {
        let terms =
            |order: &Self| order.agreement.as_ref().map(|agreed| (Arc::as_ptr(&agreed.base), agreed.area));
        terms(self) == terms(other)
    }

    fn is_same_as(&self, other: &Self) -> bool {
        self.version.is_same_as(&other.version)
            && self.agrees_with(other)
            && (self.is_thorough, &self.contested) == (other.is_thorough, &other.contested)
    }
}

#[derive(Default)]
pub(crate) struct Findings {
    pub problems: Vec<Problem>,
    /// The share of the map that has been looked at.
    pub share: f32,
    /// The version of the work that they are of.
    of_work: u64,
}

/// Its unsaved version's serial, and its files' stamps.
type Mark = (Option<u64>, [Option<u32>; 2]);

#[derive(Default)]
struct Inspector {
    inspection: Inspection,
    last: Option<Order>,
    stamps: [BTreeMap<TileCoord, u32>; 2],
    /// Each tile as it was when it was last looked at; none if something else has changed since.
    seen: BTreeMap<TileCoord, Option<Mark>>,
    /// Those that a pull has changed, or that version control names.
    suspects: BTreeSet<TileCoord>,
}

impl Inspector {
    fn catch_up(&mut self, order: &Order, subject: &Subject) {
        let last = self.last.replace(order.clone());
        let (old, new) = (last.as_ref().map(|last| &last.version.contents), &order.version.contents);
        let is_off_the_map = |tile: &TileCoord| !new.grid().contains(tile.centre());
        if last.as_ref().is_none_or(|last| last.version.of_files != order.version.of_files)
            || old.is_some_and(|old| old.grid() != new.grid())
            || subject.tiles.unsaved().keys().any(is_off_the_map)
        {
            let now = TileFile::BOTH
                .map(|file| subject.root.as_deref().map(|root| file.stamps(root)).unwrap_or_default());
            for (now, before) in now.iter().zip(&self.stamps).filter(|_| last.is_some()) {
                self.suspects.extend(now.keys().filter(|tile| now.get(tile) != before.get(tile)));
            }
            self.stamps = now;
            self.suspects.extend(self.inspection.look_at_the_folder(subject));
        }
        let is_alike = last.as_ref().is_some_and(|last| last.agrees_with(order))
            && old.is_some_and(|old| {
                (old.header, old.budgets, &old.materials, &old.models)
                    == (new.header, new.budgets, &new.materials, &new.models)
            });
        let has_same_obstacles = old.is_some_and(|old| old.lava == new.lava && old.splines == new.splines);
        for (_, mark) in self
            .seen
            .iter_mut()
            .filter(|(tile, _)| !is_alike || !has_same_obstacles && self.inspection.has_props(**tile))
        {
            *mark = None;
        }
    }

    fn work(&mut self, order: Order, line: &mut Line<Order, Findings>) {
        let Version { contents, tiles, root, of_work, .. } = order.version.clone();
        let subject =
            Subject { contents, tiles, root, agreement: order.agreement.clone(), unread: Vec::new() };
        self.catch_up(&order, &subject);
        self.inspection.of_routes.retain(|_| order.is_thorough);
        let (grid, unsaved, stamps) = (subject.contents.grid(), subject.tiles.unsaved(), self.stamps.clone());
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
                || order.contested.contains(tile)
                || self.inspection.has_conflicts(*tile)
        };
        let stale = grid.stored_tiles().filter(|tile| self.seen.get(tile).is_none_or(Option::is_none));
        let (urgent, mut others): (Vec<_>, Vec<_>) = stale.partition(is_urgent);
        let (all, mut left) = (grid.stored_tiles().count(), urgent.len() + others.len());
        others.retain(|_| order.is_thorough);
        let (again, new): (Vec<_>, Vec<_>) =
            others.into_iter().partition(|tile| self.seen.contains_key(tile));
        let mut blocks = [urgent, again, new]
            .into_iter()
            .flat_map(|tiles| Inspection::blocks(tiles.into_iter(), &subject));
        let mut next = blocks.next();
        loop {
            if let Some(block) = next {
                self.inspection.look_at(&block, &subject);
                self.seen.extend(block.iter().map(|&tile| (tile, Some(mark(tile)))));
                self.suspects.retain(|tile| !block.contains(tile));
                left -= block.len();
            }
            // The routes count as one more tile.
            let share = 1.0 - (left + 1) as f32 / (all + 1) as f32;
            line.answer(Findings { problems: self.inspection.problems(&subject), share, of_work });
            next = blocks.next();
            if next.is_none() && order.is_thorough && !line.is_overtaken() {
                self.inspection.look_at_routes(&subject, &mut || !line.is_overtaken());
                let share = if line.is_overtaken() { share } else { 1.0 };
                line.answer(Findings { problems: self.inspection.problems(&subject), share, of_work });
            }
            if next.is_none() || line.is_overtaken() {
                return;
            }
        }
    }
}

/// For one open map.
pub(crate) struct Checker {
    pub findings: Findings,
    thread: Background<Order, Findings>,
    ordered: Option<Order>,
    /// Findings of earlier work would bring back a problem that has been dealt with.
    earliest_work: u64,
}

impl Checker {
    pub fn start(wake: Waker) -> Self {
        // In the shared pool, its long jobs would hold up a frame's and a brush's short ones.
        let (mut inspector, pool) =
            (Inspector::default(), rayon::ThreadPoolBuilder::new().num_threads(1).build());
        let thread = Background::start(wake, move |order, line| {
            if let Ok(pool) = &pool {
                pool.install(|| inspector.work(order, line));
            }
        });
        Self { findings: Findings::default(), thread, ordered: None, earliest_work: 0 }
    }

    pub fn follow(&mut self, order: Order) {
        if self.ordered.as_ref().is_none_or(|last| !last.is_same_as(&order)) {
            self.thread.order(self.ordered.insert(order).clone());
        }
        if let Some(findings) = self.thread.answer().filter(|findings| findings.of_work >= self.earliest_work)
        {
            self.findings = findings;
        }
    }

    /// A request that deals with it has just been sent.
    pub fn strike_off(&mut self, is_dealt_with: impl Fn(&Problem) -> bool, of_work: u64) {
        self.findings.problems.retain(|problem| !is_dealt_with(problem));
        self.earliest_work = of_work + 1;
    }
}
