//! Keeps each pour's flow true to its vent and its ground. Every commit comes through here, so no edit can forget.

use std::sync::Arc;

use super::bed::Bed;
use super::simulation::Simulation;
use crate::edit::Transaction;
use crate::error::{Error, ErrorKind, Result, ensure};
use crate::lava::{FlowRecord, Pour, Pours};
use crate::progress::Progress;
use crate::world::{Contents, Ground, MapObject, MapPart, PATCH_METRES};

/// Shows pours while they are being simulated.
pub(crate) trait PourWatcher: Send + Sync {
    /// Whether it is time for another look, which costs a copy of the flow.
    fn is_due(&self) -> bool;

    fn show(&self, pours: Pours);
}

/// The pour's flow, if it was simulated for the vent as it is now.
fn flow_of_this_vent(pour: &Pour) -> Option<&FlowRecord> {
    pour.flow.as_ref().filter(|flow| flow.vent_key == pour.vent.key())
}

/// Whether a pour must be simulated again, because its vent or its ground is not the one that its flow came from.
pub(crate) fn is_stale(pour: &Pour, ground: Ground, contents: &Contents) -> Result<bool> {
    let Some(flow) = flow_of_this_vent(pour) else { return Ok(true) };
    Ok(flow.ground_key != Bed { ground, models: &contents.models }.key(pour.vent.at, flow.field())?)
}

impl Transaction {
    fn simulate(&self, pour: &Pour, progress: &Progress) -> Result<Pour> {
        let bed = Bed { ground: Ground::new(self.contents.grid(), self), models: &self.contents.models };
        let with_flow = |flow| Pour { flow: Some(flow), ..pour.clone() };
        let mut simulation = Simulation::new(pour.vent, bed)?;
        simulation.run(progress, |so_far| {
            if let Some(watcher) = self.pour_watcher.as_ref().filter(|watcher| watcher.is_due()) {
                let mut pours = Pours::clone(&self.contents.pours);
                if pours
                    .put(with_flow(FlowRecord::new(so_far.field_so_far(), pour.vent.key(), 0, false)))
                    .is_ok()
                {
                    watcher.show(pours);
                }
            }
        })?;
        let (field, is_cut_short) = (simulation.field(), simulation.is_cut_short());
        drop(simulation);
        let ground_key = bed.key(pour.vent.at, &field)?;
        Ok(with_flow(FlowRecord::new(field, pour.vent.key(), ground_key, is_cut_short)))
    }

    fn is_in_work_area(&self, pour: &Pour) -> bool {
        let on_map = pour.area().intersection(self.contents.grid().area());
        self.work_area.zip(on_map).is_none_or(|(allowed, area)| allowed.area().contains_area(area))
    }

    /// Simulates the pours whose vents this edit has added or changed.
    pub(in crate::edit) fn pour_from_new_vents(&mut self, before: &Contents) -> Result<()> {
        let is_new = |pour: &&Pour| before.pours.get(pour.id).is_none_or(|old| old.vent != pour.vent);
        let pours = Vec::from_iter(self.contents.pours.list().iter().filter(is_new).cloned());
        for (number, pour) in pours.iter().enumerate().filter(|(_, pour)| flow_of_this_vent(pour).is_none()) {
            let at = pour.vent.at;
            let is_on_land = Ground::new(self.contents.grid(), self).column(at)?.is_solid();
            ensure!(is_on_land, "there is no land at {},{} for the vent", at.x, at.y);
            let poured = self.simulate(pour, &self.progress.nth_subrange(number, pours.len()))?;
            if !self.is_in_work_area(&poured) {
                let cause = Error::new(format_args!("{} flows out of the work area", pour.describe()));
                self.work_area_violation = Some(cause.clone());
                return Err(cause);
            }
            Arc::make_mut(&mut self.contents.pours).put(poured)?;
        }
        Ok(())
    }

    /// Simulates again the stale ones among the pours that `is_suspect` picks. One that reaches out of the work area
    /// or onto a damaged tile stays as it is, and `check` reports it.
    pub(in crate::edit) fn pour_again(&mut self, is_suspect: impl Fn(&Self, &Pour) -> bool) -> Result<()> {
        if self.contents.require(&[MapPart::Pours]).is_err() {
            return Ok(());
        }
        let is_allowed = |pour: &&Pour| self.is_in_work_area(pour) && is_suspect(self, pour);
        let pours = Vec::from_iter(self.contents.pours.list().iter().filter(is_allowed).cloned());
        for (number, pour) in pours.iter().enumerate() {
            let progress = self.progress.nth_subrange(number, pours.len());
            let poured = is_stale(pour, Ground::new(self.contents.grid(), self), &self.contents)
                .and_then(|is_stale| is_stale.then(|| self.simulate(pour, &progress)).transpose());
            match poured {
                Ok(Some(poured)) if self.is_in_work_area(&poured) => {
                    Arc::make_mut(&mut self.contents.pours).put(poured)?;
                }
                Err(cause) if cause.kind() == ErrorKind::Cancelled => return Err(cause),
                _ => {}
            }
        }
        Ok(())
    }

    /// Simulates again the pours that this edit may have made stale.
    pub(in crate::edit) fn refresh_pours(&mut self, before: &Contents) -> Result<()> {
        let is_resized = before.grid() != self.contents.grid();
        self.pour_again(|transaction, pour| {
            // A prop blocks lava up to a patch from where it stands.
            let area = pour.area().expanded(PATCH_METRES);
            is_resized
                || flow_of_this_vent(pour).is_none()
                || transaction.changed.tiles.keys().any(|tile| tile.area().intersection(area).is_some())
        })
    }
}
