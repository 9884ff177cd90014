//! The worker's requests that concern the map's folder: saving, reloading, recovery, merging and comparing.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Baseline, Recovery, Worker};
use crate::check::{MapDiff, diff_image, pluralise};
use crate::edit::{Edit, History, MissingAssets, SetLook, finish_reload};
use crate::editor::Notice;
use crate::editor::camera_controller::CameraController;
use crate::error::{Error, Result};
use crate::mergetool::{self, FileMergeStatus};
use crate::progress::Progress;
use crate::store::folder::{self, PRIVATE};
use crate::store::{AutosaveJournal, Document, ReloadReport, accept_half_saved, text, write_atomic};
use crate::world::{Contents, Item, MapPart, WorkArea};
use crate::{assets, vcs};

/// The work area belongs to the working copy. Stored in the map, it would restrict everybody.
const AREA_FILE: &str = "area.ron";

pub(super) fn remembered_area(root: &Path) -> Option<WorkArea> {
    text::from_ron(&text::decode(&folder::read(root, Path::new(PRIVATE).join(AREA_FILE)).ok()??)).ok()?
}

fn restored_message(entries: impl Iterator<Item = String>) -> Option<String> {
    let entries = Vec::from_iter(entries).join(" and ");
    (!entries.is_empty()).then(|| format!("Restored {entries}, which the map still uses"))
}

/// Reloads the map and rebases the history onto it. Also returns the notices for the user.
fn reload_and_rebase(document: &mut Document, history: &mut History) -> (Vec<Notice>, ReloadReport) {
    let mut reloaded = document.reload();
    // What this cannot merge stays a conflict.
    let _ = finish_reload(&mut reloaded, document);
    let before = &reloaded.before;
    let after = &document.contents;
    let mut restored = Vec::new();
    let lists = [MapPart::Materials, MapPart::Models, MapPart::Looks];
    if history.has_unsaved_work() && lists.iter().any(|&part| before.differs_in(part, after)) {
        let mut missing = MissingAssets::find(document, document.tiles.unsaved().into_keys());
        restored = missing.restore_from(before, &mut document.contents);
    }
    let lost = history.rebase(&reloaded, document);
    let conflicts = &reloaded.conflicts;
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
    if let Some(message) = restored_message(restored.iter().map(Item::name)) {
        notices.push(Notice::Done(message));
    }
    if let Some(file) = conflicts.first() {
        notices.push(Notice::Failed {
            doing: "Changes on disk overlap your unsaved work",
            cause: format!(
                "Both versions are kept in {}, such as {}. Choose between them under Problems.",
                pluralise(conflicts.len(), "file"),
                file.name().display()
            ),
        });
    }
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
        self.file_revision += 1;
        // An artist who tunes the look in a text editor expects to undo that like any other change of it.
        if let Some(look) = self.document.reload_look_only() {
            let was_saved = !self.history.has_unsaved_work();
            let edit = Edit::Look(SetLook::own(Arc::unwrap_or_clone(look)));
            self.history.commit(edit.clone(), edit.prepare(&self.document)?, &mut self.document)?;
            if was_saved {
                self.history.mark_saved();
            } else {
                self.history.forget_saved();
            }
            self.notices.push(Notice::Done("Reloaded the map's look".into()));
        }
        let (notices, reloaded) = reload_and_rebase(&mut self.document, &mut self.history);
        self.notices.extend(notices);
        self.prepare_to_draw(&reloaded.before);
        let pours = &self.document.contents.pours;
        if !pours.list().is_empty() && (!reloaded.tiles.is_empty() || *pours != reloaded.before.pours) {
            self.apply(Edit::PourAgain)?;
        }
        // The UI offers to finish a pending merge, so its errors are not reported here too.
        let awaits_merge =
            || self.document.root().and_then(vcs::unmerged).is_some_and(|(_, files)| !files.is_empty());
        match reloaded.problem {
            Some(problem) if !awaits_merge() => Err(problem),
            _ => Ok(()),
        }
    }

    pub(super) fn save(&mut self) -> Result<()> {
        let history = &mut self.history;
        let notices = &mut self.notices;
        let before = self.document.contents.clone();
        self.file_revision += 1;
        self.document.save_after(|document| {
            notices.extend(reload_and_rebase(document, history).0);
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
        self.file_revision += 1;
        self.watch_files();
        self.set_work_area(self.work_area)
    }

    /// Builds textures and models on this thread, so that no frame waits for them.
    pub(super) fn prepare_to_draw(&mut self, before: &Contents) {
        if self.document.contents.materials != before.materials {
            assets::textures_of(&self.document.contents.materials);
        }
        self.read_models();
    }

    pub(super) fn set_work_area(&mut self, area: Option<WorkArea>) -> Result<()> {
        self.work_area = area;
        let Some(root) = self.document.root().filter(|root| remembered_area(root) != area) else {
            return Ok(());
        };
        write_atomic(&folder::private_path(root, AREA_FILE)?, text::to_ron(&area, 0)?.as_bytes())
    }

    pub(super) fn recovery_dir(&self) -> Option<PathBuf> {
        self.document
            .root()
            .map_or(self.untitled_recovery_dir.clone(), |root| AutosaveJournal::recovery_dir(root).ok())
    }

    pub(super) fn find_recoverable_work(&mut self) {
        self.recoverable = self.recovery_dir().and_then(|dir| AutosaveJournal::find_abandoned(&dir));
    }

    pub(super) fn recover(&mut self, choice: Recovery) -> Result<()> {
        let Some((journal, _)) = self.recoverable.take() else { return Ok(()) };
        match choice {
            Recovery::Later => {}
            Recovery::Never => {
                journal.discard();
                self.find_recoverable_work();
            }
            Recovery::Now => {
                self.switch_to(journal.restore(self.document.root())?);
                let unsaved = Vec::from_iter(self.document.tiles.unsaved().into_keys());
                if let Some(tile) = unsaved.get(unsaved.len() / 2) {
                    self.overview = CameraController::overlooking(tile.centre(), self.document.ground());
                }
                let has_older = self.recoverable.take().is_some();
                let older = if has_older { ". Older work is offered when you next open the map" } else { "" };
                self.history.forget_saved();
                self.autosave.adopt(journal);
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
        accept_half_saved(&self.root()?)?;
        self.reload()
    }

    /// Finishes a merge. Conflicts resolved in the editor count only once they are saved.
    pub(super) fn resolve_version_control(&mut self, progress: &Progress) -> Result<()> {
        let root = self.root()?;
        // Without a save, the merge would resolve on disk what is already resolved here, and the two would conflict. A
        // save that has to wait for the merge is made below.
        if self.history.has_unsaved_work() {
            let _ = self.save();
        }
        let mut outcomes = mergetool::resolve(&root, progress)?;
        self.reload()?;
        if self.history.has_unsaved_work()
            && outcomes.iter().any(|outcome| outcome.status == FileMergeStatus::Conflict)
        {
            self.save()?;
            outcomes.retain(|outcome| outcome.status == FileMergeStatus::Resolved);
            outcomes.extend(mergetool::resolve(&root, progress)?);
        }
        let restored = restored_message(outcomes.iter().flat_map(|outcome| outcome.restored.clone()));
        let count = |status| outcomes.iter().filter(|outcome| outcome.status == status).count();
        let state = match (count(FileMergeStatus::Resolved), count(FileMergeStatus::Conflict)) {
            (0, 0) => "Version control has nothing in conflict".into(),
            (resolved, 0) => format!("Marked {} resolved; you can commit now", pluralise(resolved, "file")),
            (_, left) => {
                format!("Edits overlap in {}: choose a side in each conflict", pluralise(left, "file"))
            }
        };
        self.notices.push(Notice::Done(Vec::from_iter(restored.into_iter().chain([state])).join(". ")));
        for outcome in outcomes {
            if let FileMergeStatus::Failed(cause) = outcome.status {
                return Err(Error::new(cause).in_file(outcome.file.as_ref()));
            }
        }
        Ok(())
    }

    pub(super) fn compare(&mut self, other: Option<&Path>, progress: &Progress) -> Result<()> {
        let compared = |other| {
            let map = Document::open(other)?;
            let difference = MapDiff::between([&map, &self.document], progress)?;
            let tiles = difference.tiles.iter().map(|tile| tile.coord).collect();
            Ok::<_, Error>(Arc::new(Baseline { map: Arc::new(map), tiles, summary: difference.summary() }))
        };
        self.baseline = other.map(compared).transpose()?;
        if let Some(baseline) = &self.baseline {
            self.notices.push(Notice::Done(baseline.summary.clone()));
        }
        Ok(())
    }

    pub(super) fn save_comparison(&self, file: &Path, progress: &Progress) -> Result<()> {
        let root = self.baseline.as_ref().and_then(|baseline| baseline.map.root());
        let base =
            Document::open(root.ok_or_else(|| Error::new("no map is being compared"))?)?.with_attachments();
        let maps = [&base, &self.document];
        write_atomic(
            file,
            &diff_image(&MapDiff::between(maps, progress)?, maps, self.work_area.map(WorkArea::area))?,
        )
    }
}
