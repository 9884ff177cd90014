//! The requests that concern the map's folder and the other people who work in it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Baseline, Recovery, Worker};
use crate::assets;
use crate::check::{MapDiff, diff_image, pluralise};
use crate::edit::{Edit, History, MissingAssets, finish_reload};
use crate::editor::Notice;
use crate::editor::viewport::CameraController;
use crate::error::{Error, Result};
use crate::mergetool::{self, FileMergeStatus};
use crate::progress::Progress;
use crate::store::folder::{self, PRIVATE};
use crate::store::{AutosaveJournal, Document, ReloadReport, accept_half_saved, text, write_atomic};
use crate::vcs;
use crate::world::{Contents, Item, WorkArea};

/// The work area belongs to the working copy: in the map, it would bind everybody.
const AREA_FILE: &str = "area.ron";

pub(super) fn remembered_area(root: &Path) -> Option<WorkArea> {
    text::from_ron(&text::decode(&folder::read(root, Path::new(PRIVATE).join(AREA_FILE)).ok()??)).ok()?
}

fn still_used(entries: impl Iterator<Item = String>) -> Option<String> {
    let entries = Vec::from_iter(entries).join(" and ");
    (!entries.is_empty()).then(|| format!("Restored {entries}, which the map still uses"))
}

/// Reloads, and makes the history fit. With what the user should hear of it.
fn take_in(document: &mut Document, history: &mut History) -> (Vec<Notice>, ReloadReport) {
    let mut reloaded = document.reload();
    // What this cannot merge stays a conflict.
    let _ = finish_reload(&mut reloaded, document);
    let (before, now, mut restored) = (&reloaded.before, &document.contents, Vec::new());
    if history.has_unsaved_work() && (before.materials != now.materials || before.models != now.models) {
        let mut unlisted = MissingAssets::find(document, document.tiles.unsaved().into_keys());
        restored = unlisted.restore_from(before, &mut document.contents);
    }
    let (lost, conflicts) = (history.rebase(&reloaded, document), &reloaded.conflicts);
    let mut notices = Vec::new();
    if reloaded.before != document.contents || !reloaded.tiles.is_empty() {
        let merged = if history.has_unsaved_work() { ", and merged it with your unsaved work" } else { "" };
        let cut = if lost > 0 {
            format!(". {} of the history can no longer be undone", pluralise(lost, "step"))
        } else {
            String::new()
        };
        notices.push(Notice::Done(format!("Loaded what changed on disk{merged}{cut}")));
    }
    notices.extend(still_used(restored.iter().map(Item::name)).map(Notice::Done));
    notices.extend(conflicts.first().map(|file| Notice::Failed {
        doing: "Changes on disk overlap your unsaved work",
        cause: format!(
            "Both versions are kept in {}, such as {}. Choose between them under Problems.",
            pluralise(conflicts.len(), "file"),
            file.name().display()
        ),
    }));
    (notices, reloaded)
}

impl Worker {
    fn root(&self) -> Result<PathBuf> {
        self.document
            .root()
            .map(Path::to_owned)
            .ok_or_else(|| Error::new("the map has no folder yet; save it first"))
    }

    pub(super) fn reload(&mut self) -> Result<()> {
        self.of_files += 1;
        // An artist who tunes the look in a text editor expects to undo that like any other change of it.
        if let Some(look) = self.document.reload_look_only() {
            let was_saved = !self.history.has_unsaved_work();
            let edit = Edit::Look(Arc::unwrap_or_clone(look));
            self.history.commit(edit.clone(), edit.prepare(&self.document)?, &mut self.document)?;
            if was_saved {
                self.history.mark_saved()
            } else {
                self.history.forget_saved()
            }
            self.notices.push(Notice::Done("Loaded the map's look again".into()));
        }
        let (notices, reloaded) = take_in(&mut self.document, &mut self.history);
        self.notices.extend(notices);
        self.prepare_to_draw(&reloaded.before);
        // The view offers to finish such a merge, and says so itself.
        let awaits_merge =
            || self.document.root().and_then(vcs::unmerged).is_some_and(|(_, files)| !files.is_empty());
        reloaded.problem.filter(|_| !awaits_merge()).map_or(Ok(()), Err)
    }

    pub(super) fn save(&mut self) -> Result<()> {
        let (history, notices, before) =
            (&mut self.history, &mut self.notices, self.document.contents.clone());
        self.of_files += 1;
        self.document.save_after(|document| {
            notices.extend(take_in(document, history).0);
            Ok(())
        })?;
        self.history.mark_saved();
        self.prepare_to_draw(&before);
        Ok(())
    }

    pub(super) fn save_as(&mut self, root: &Path) -> Result<()> {
        if self.document.is_stored_in(root) {
            return self.save();
        }
        self.document.save_as(root)?;
        self.history.mark_saved();
        self.of_files += 1;
        self.watch_files();
        self.set_area(self.area)
    }

    /// Here, so that no frame has to.
    pub(super) fn prepare_to_draw(&mut self, before: &Contents) {
        if self.document.contents.materials != before.materials {
            assets::textures_of(&self.document.contents.materials);
        }
        self.read_models();
    }

    pub(super) fn set_area(&mut self, area: Option<WorkArea>) -> Result<()> {
        self.area = area;
        let Some(root) = self.document.root().filter(|root| remembered_area(root) != area) else {
            return Ok(());
        };
        write_atomic(&folder::private_path(root, AREA_FILE)?, text::to_ron(&area, 0)?.as_bytes())
    }

    pub(super) fn shelf(&self) -> Option<PathBuf> {
        self.document
            .root()
            .map_or(self.untitled_shelf.clone(), |root| AutosaveJournal::recovery_dir(root).ok())
    }

    pub(super) fn look_for_lost_work(&mut self) {
        self.recoverable = self.shelf().and_then(|shelf| AutosaveJournal::find_abandoned(&shelf));
    }

    pub(super) fn recover(&mut self, choice: Recovery) -> Result<()> {
        let Some((journal, _)) = self.recoverable.take() else { return Ok(()) };
        match choice {
            Recovery::Later => {}
            Recovery::Never => {
                journal.discard();
                self.look_for_lost_work();
            }
            Recovery::Now => {
                self.switch_to(journal.restore(self.document.root())?);
                let unsaved = Vec::from_iter(self.document.tiles.unsaved().into_keys());
                if let Some(tile) = unsaved.get(unsaved.len() / 2) {
                    self.overview = CameraController::overlooking(tile.centre(), self.document.ground());
                }
                let older = self
                    .recoverable
                    .take()
                    .map_or("", |_| ". Older work is offered when you next open the map");
                self.history.forget_saved();
                self.keeper.adopt(journal);
                self.notices.push(Notice::Done(format!("Recovered your work. Save to keep it{older}")));
            }
        }
        Ok(())
    }

    pub(super) fn set_up_version_control(&mut self) -> Result<()> {
        let system = vcs::set_up(&self.root()?)?;
        self.notices.push(Notice::Done(format!("Set up for {system}; commit what has changed")));
        Ok(())
    }

    pub(super) fn accept_half_saved(&mut self) -> Result<()> {
        accept_half_saved(&self.root()?).and_then(|()| self.reload())
    }

    /// The choices made here count only once they are in the files.
    pub(super) fn resolve_version_control(&mut self, monitor: &Progress) -> Result<()> {
        let root = self.root()?;
        // Otherwise it would settle on disk what is settled here already, and the two would conflict. A save that has to
        // wait for the merge is made below.
        if self.history.has_unsaved_work() {
            let _ = self.save();
        }
        let mut outcomes = mergetool::resolve(&root, monitor)?;
        self.reload()?;
        if self.history.has_unsaved_work()
            && outcomes.iter().any(|outcome| outcome.status == FileMergeStatus::Conflict)
        {
            self.save()?;
            outcomes.retain(|outcome| outcome.status == FileMergeStatus::Resolved);
            outcomes.extend(mergetool::resolve(&root, monitor)?);
        }
        let restored = still_used(outcomes.iter().flat_map(|outcome| outcome.restored.clone()));
        let count = |verdict| outcomes.iter().filter(|outcome| outcome.status == verdict).count();
        let state = match (count(FileMergeStatus::Resolved), count(FileMergeStatus::Conflict)) {
            (0, 0) => "Version control has nothing in conflict".into(),
            (resolved, 0) => format!("Marked {} resolved; you can commit now", pluralise(resolved, "file")),
            (_, left) => {
                format!("Edits overlap in {}: choose a side in each conflict", pluralise(left, "file"))
            }
        };
        self.notices.push(Notice::Done(Vec::from_iter(restored.into_iter().chain([state])).join(". ")));
        outcomes.into_iter().try_for_each(|outcome| match outcome.status {
            FileMergeStatus::Failed(cause) => Err(Error::new(cause).in_file(outcome.file.as_ref())),
            _ => Ok(()),
        })
    }

    pub(super) fn compare(&mut self, other: Option<&Path>, monitor: &Progress) -> Result<()> {
        let compared = |other| {
            let map = Document::open(other)?;
            let difference = MapDiff::between([&map, &self.document], monitor)?;
            let tiles = difference.tiles.iter().map(|tile| tile.coord).collect();
            Ok::<_, Error>(Arc::new(Baseline { map: Arc::new(map), tiles, summary: difference.summary() }))
        };
        self.baseline = other.map(compared).transpose()?;
        self.notices.extend(self.baseline.as_ref().map(|baseline| Notice::Done(baseline.summary.clone())));
        Ok(())
    }

    pub(super) fn save_comparison(&self, file: &Path, monitor: &Progress) -> Result<()> {
        let root = self.baseline.as_ref().and_then(|baseline| baseline.map.root());
        let base =
            Document::open(root.ok_or_else(|| Error::new("no map is being compared"))?)?.with_attachments();
        let maps = [&base, &self.document];
        write_atomic(
            file,
            &diff_image(&MapDiff::between(maps, monitor)?, maps, self.area.map(WorkArea::area))?,
        )
    }
}
