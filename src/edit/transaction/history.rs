//! Undo and redo.

use std::sync::Arc;

use super::undo_record::UndoRecord;
use crate::edit::{Edit, ImportSources, Transaction};
use crate::error::Result;
use crate::store::{Document, ReloadReport, SpillFile};

const MEMORY_BUDGET: usize = 128 << 20;

/// Names one state of the map: equal revisions mean equal content.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Revision(u64);

struct HistoryStep {
    edit: Edit,
    undo_record: UndoRecord,
    revision_after: Revision,
}

pub(crate) struct History {
    /// The edits that can no longer be undone, and where they led.
    dropped_steps: (Vec<Edit>, Revision),
    steps: Vec<HistoryStep>,
    /// The steps before this one are done; the rest are undone.
    cursor: usize,
    last_revision: u64,
    /// None where no step leads to what is on disk.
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
    pub fn with_budget(budget: usize) -> Self {
        Self {
            dropped_steps: Default::default(),
            spill: None,
            steps: Vec::new(),
            cursor: 0,
            last_revision: 0,
            saved_revision: Some(Revision::default()),
            memory_budget: budget,
        }
    }

    /// Commits the transaction that `edit` made. An edit that changed nothing takes no step.
    pub fn commit(
        &mut self,
        mut edit: Edit,
        transaction: Transaction,
        document: &mut Document,
    ) -> Result<()> {
        if let Some(change) = transaction.commit(document)? {
            if let Some(import) = edit.land_import_mut() {
                import.sources = ImportSources::default();
            }
            self.last_revision += 1;
            self.steps.truncate(self.cursor);
            self.steps.push(HistoryStep {
                edit,
                undo_record: change,
                revision_after: Revision(self.last_revision),
            });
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

    /// Makes undo and redo keep what a reload has brought. Where a step overlaps that, it and those beyond it are
    /// given up. Returns how many.
    pub fn rebase(&mut self, reloaded: &ReloadReport, document: &Document) -> usize {
        let fits = Vec::from_iter(
            self.steps.iter_mut().map(|step| step.undo_record.rebase(reloaded, &document.contents)),
        );
        self.steps.truncate((self.cursor..fits.len()).find(|&step| !fits[step]).unwrap_or(fits.len()));
        let lost = (0..self.cursor).rfind(|&step| !fits[step]).map_or(0, |step| step + 1);
        for HistoryStep { edit, revision_after: leads_to, .. } in self.steps.drain(..lost) {
            self.dropped_steps.0.push(edit);
            self.dropped_steps.1 = leads_to;
        }
        self.cursor -= lost;
        fits.len() - self.steps.len()
    }

    /// The edits that lead from the map as it was opened to the map as it is.
    pub fn script(&self) -> Vec<Edit> {
        self.dropped_steps.0.iter().chain(self.edits()).cloned().collect()
    }

    /// Those that can be undone, the oldest first.
    pub fn edits(&self) -> impl DoubleEndedIterator<Item = &Edit> {
        self.steps[..self.cursor].iter().map(|step| &step.edit)
    }

    /// Those that are undone, the next to redo first.
    pub fn undone_edits(&self) -> impl Iterator<Item = &Edit> {
        self.steps[self.cursor..].iter().map(|step| &step.edit)
    }

    /// Undoes or redoes until this many steps are done.
    pub fn jump_to(&mut self, steps: usize, document: &mut Document) -> Result<()> {
        (steps..self.cursor).try_for_each(|_| self.undo(document))?;
        (self.cursor..steps.min(self.steps.len())).try_for_each(|_| self.redo(document))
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
        let mut held = self.bytes_in_memory();
        let mut furthest_first: Vec<usize> = (0..self.steps.len()).collect();
        furthest_first.sort_by_key(|index| usize::MAX - index.abs_diff(self.cursor));
        for index in furthest_first {
            let change = &mut self.steps[index].undo_record;
            let bytes = change.bytes_in_memory();
            // With no room on disk, exceeding the budget is better than losing steps.
            if held <= self.memory_budget
                || change.spill_to_disk(self.spill.get_or_insert_with(|| document.tiles.new_spill())).is_err()
            {
                return;
            }
            held -= bytes;
        }
    }
}
