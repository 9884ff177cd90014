//! Undo and redo.

use std::sync::Arc;

use super::undo_record::Change;
use crate::edit::{Edit, Sources, Transaction};
use crate::error::Result;
use crate::store::{Document, Reloaded, Spill};

const MEMORY_BUDGET: usize = 128 << 20;

/// Names one state of the map: equal revisions mean equal content.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Revision(u64);

struct Step {
    edit: Edit,
    change: Change,
    leads_to: Revision,
}

pub(crate) struct History {
    /// The edits that can no longer be undone, and where they led.
    settled: (Vec<Edit>, Revision),
    steps: Vec<Step>,
    /// The steps before this one are done; the rest are undone.
    done: usize,
    recorded: u64,
    /// None where no step leads to what is on disk.
    saved: Option<Revision>,
    budget: usize,
    spill: Option<Arc<Spill>>,
}

impl Default for History {
    fn default() -> Self {
        Self::with_budget(MEMORY_BUDGET)
    }
}

impl History {
    pub fn with_budget(budget: usize) -> Self {
        Self {
            settled: Default::default(),
            spill: None,
            steps: Vec::new(),
            done: 0,
            recorded: 0,
            saved: Some(Revision::default()),
            budget,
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
                import.sources = Sources::default();
            }
            self.recorded += 1;
            self.steps.truncate(self.done);
            self.steps.push(Step { edit, change, leads_to: Revision(self.recorded) });
            self.done += 1;
            self.park_distant_steps(document);
        }
        Ok(())
    }

    pub fn undo(&mut self, document: &mut Document) -> Result<()> {
        if let Some(step) = self.steps[..self.done].last_mut() {
            step.change.swap(document)?;
            self.done -= 1;
            self.park_distant_steps(document);
        }
        Ok(())
    }

    pub fn redo(&mut self, document: &mut Document) -> Result<()> {
        if let Some(step) = self.steps.get_mut(self.done) {
            step.change.swap(document)?;
            self.done += 1;
            self.park_distant_steps(document);
        }
        Ok(())
    }

    /// Makes undo and redo keep what a reload has brought. Where a step overlaps that, it and those beyond it are
    /// given up. Returns how many.
    pub fn rebase(&mut self, reloaded: &Reloaded, document: &Document) -> usize {
        let fits = Vec::from_iter(
            self.steps.iter_mut().map(|step| step.change.rebase(reloaded, &document.contents)),
        );
        self.steps.truncate((self.done..fits.len()).find(|&step| !fits[step]).unwrap_or(fits.len()));
        let lost = (0..self.done).rfind(|&step| !fits[step]).map_or(0, |step| step + 1);
        for Step { edit, leads_to, .. } in self.steps.drain(..lost) {
            self.settled.0.push(edit);
            self.settled.1 = leads_to;
        }
        self.done -= lost;
        fits.len() - self.steps.len()
    }

    /// The edits that lead from the map as it was opened to the map as it is.
    pub fn script(&self) -> Vec<Edit> {
        self.settled.0.iter().chain(self.edits()).cloned().collect()
    }

    /// Those that can be undone, the oldest first.
    pub fn edits(&self) -> impl DoubleEndedIterator<Item = &Edit> {
        self.steps[..self.done].iter().map(|step| &step.edit)
    }

    /// Those that are undone, the next to redo first.
    pub fn undone_edits(&self) -> impl Iterator<Item = &Edit> {
        self.steps[self.done..].iter().map(|step| &step.edit)
    }

    /// Undoes or redoes until this many steps are done.
    pub fn jump(&mut self, steps: usize, document: &mut Document) -> Result<()> {
        (steps..self.done).try_for_each(|_| self.undo(document))?;
        (self.done..steps.min(self.steps.len())).try_for_each(|_| self.redo(document))
    }

    fn revision(&self) -> Revision {
        self.steps[..self.done].last().map_or(self.settled.1, |step| step.leads_to)
    }

    pub fn mark_saved(&mut self) {
        self.saved = Some(self.revision());
    }

    pub fn forget_saved(&mut self) {
        self.saved = None;
    }

    pub fn has_unsaved_work(&self) -> bool {
        self.saved != Some(self.revision())
    }

    pub fn bytes_in_memory(&self) -> usize {
        self.steps.iter().map(|step| step.change.bytes_in_memory()).sum()
    }

    fn park_distant_steps(&mut self, document: &Document) {
        let mut held = self.bytes_in_memory();
        let mut furthest_first: Vec<usize> = (0..self.steps.len()).collect();
        furthest_first.sort_by_key(|index| usize::MAX - index.abs_diff(self.done));
        for index in furthest_first {
            let change = &mut self.steps[index].change;
            let bytes = change.bytes_in_memory();
            // With no room on disk, exceeding the budget is better than losing steps.
            if held <= self.budget
                || change.park(self.spill.get_or_insert_with(|| document.tiles.new_spill())).is_err()
            {
                return;
            }
            held -= bytes;
        }
    }
}
