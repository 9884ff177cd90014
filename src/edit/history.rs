//! Undo and redo.

use std::sync::Arc;

use super::transaction::undo_record::UndoRecord;
use super::{Edit, ImportSources, Transaction};
use crate::error::Result;
use crate::store::{Document, ReloadReport, SpillFile};

const MEMORY_BUDGET: usize = 128 << 20;

/// Identifies one state of the map: equal revisions mean equal content.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Revision(u64);

struct HistoryStep {
    edit: Edit,
    undo_record: UndoRecord,
    revision_after: Revision,
}

pub(crate) struct History {
    /// The edits that can no longer be undone, and the revision after the last of them.
    dropped_steps: (Vec<Edit>, Revision),
    steps: Vec<HistoryStep>,
    /// The steps before this one are done; the rest are undone.
    cursor: usize,
    last_revision: u64,
    /// The revision on disk, or `None` if no step leads to it.
    saved_revision: Option<Revision>,
    memory_budget: usize,
    spill: Option<Arc<SpillFile>>,
}

impl Default for History {
    fn default() -> Self {
        Self::with_budget(MEMORY_BUDGET)
    }
}

impl History {
    pub fn with_budget(memory_budget: usize) -> Self {
        Self {
            dropped_steps: Default::default(),
            spill: None,
            steps: Vec::new(),
            cursor: 0,
            last_revision: 0,
            saved_revision: Some(Revision::default()),
            memory_budget,
        }
    }

    /// Commits the transaction that `edit` made. An edit that changed nothing adds no undo step.
    pub fn commit(
        &mut self,
        mut edit: Edit,
        transaction: Transaction,
        document: &mut Document,
    ) -> Result<()> {
        if let Some(undo_record) = transaction.commit(document)? {
            if let Some(import) = edit.land_import_mut() {
                import.sources = ImportSources::default();
            }
            self.last_revision += 1;
            self.steps.truncate(self.cursor);
            self.steps.push(HistoryStep { edit, undo_record, revision_after: Revision(self.last_revision) });
            self.cursor += 1;
            self.spill_distant_steps(document);
        }
        Ok(())
    }

    pub fn undo(&mut self, document: &mut Document) -> Result<()> {
        if let Some(step) = self.steps[..self.cursor].last_mut() {
            step.undo_record.swap(document)?;
            self.cursor -= 1;
            self.spill_distant_steps(document);
        }
        Ok(())
    }

    pub fn redo(&mut self, document: &mut Document) -> Result<()> {
        if let Some(step) = self.steps.get_mut(self.cursor) {
            step.undo_record.swap(document)?;
            self.cursor += 1;
            self.spill_distant_steps(document);
        }
        Ok(())
    }

    /// Rebases the history so that undo and redo keep the changes that a reload brought. A step that overlaps those
    /// changes is dropped, with every step further from the cursor. Returns how many were dropped.
    pub fn rebase(&mut self, reloaded: &ReloadReport, document: &Document) -> usize {
        let fits = Vec::from_iter(
            self.steps.iter_mut().map(|step| step.undo_record.rebase(reloaded, &document.contents)),
        );
        self.steps.truncate((self.cursor..fits.len()).find(|&step| !fits[step]).unwrap_or(fits.len()));
        let dropped = (0..self.cursor).rfind(|&step| !fits[step]).map_or(0, |step| step + 1);
        for HistoryStep { edit, revision_after, .. } in self.steps.drain(..dropped) {
            self.dropped_steps.0.push(edit);
            self.dropped_steps.1 = revision_after;
        }
        self.cursor -= dropped;
        fits.len() - self.steps.len()
    }

    /// The edits that lead from the map as it was opened to the map as it is.
    pub fn script(&self) -> Vec<Edit> {
        self.dropped_steps.0.iter().chain(self.edits()).cloned().collect()
    }

    /// The edits that can be undone, oldest first.
    pub fn edits(&self) -> impl DoubleEndedIterator<Item = &Edit> {
        self.steps[..self.cursor].iter().map(|step| &step.edit)
    }

    /// The edits that can be redone, next first.
    pub fn undone_edits(&self) -> impl Iterator<Item = &Edit> {
        self.steps[self.cursor..].iter().map(|step| &step.edit)
    }

    /// Undoes or redoes until this many steps are done.
    pub fn jump_to(&mut self, steps: usize, document: &mut Document) -> Result<()> {
        for _ in steps..self.cursor {
            self.undo(document)?;
        }
        for _ in self.cursor..steps.min(self.steps.len()) {
            self.redo(document)?;
        }
        Ok(())
    }

    fn revision(&self) -> Revision {
        self.steps[..self.cursor].last().map_or(self.dropped_steps.1, |step| step.revision_after)
    }

    pub fn mark_saved(&mut self) {
        self.saved_revision = Some(self.revision());
    }

    pub fn forget_saved(&mut self) {
        self.saved_revision = None;
    }

    pub fn has_unsaved_work(&self) -> bool {
        self.saved_revision != Some(self.revision())
    }

    pub fn bytes_in_memory(&self) -> usize {
        self.steps.iter().map(|step| step.undo_record.bytes_in_memory()).sum()
    }

    fn spill_distant_steps(&mut self, document: &Document) {
        let mut total_bytes = self.bytes_in_memory();
        let mut furthest_first: Vec<usize> = (0..self.steps.len()).collect();
        furthest_first.sort_by_key(|index| usize::MAX - index.abs_diff(self.cursor));
        for index in furthest_first {
            let undo_record = &mut self.steps[index].undo_record;
            let bytes = undo_record.bytes_in_memory();
            // With no room on disk, exceeding the budget is better than losing steps.
            if total_bytes <= self.memory_budget
                || undo_record
                    .spill_to_disk(self.spill.get_or_insert_with(|| document.tiles.new_spill()))
                    .is_err()
            {
                return;
            }
            total_bytes -= bytes;
        }
    }
}
