//! Passes a pour from the worker to the UI thread while it is being simulated, so that it is seen to grow.

use std::sync::{Arc, Mutex};

use crate::edit::PourWatcher;
use crate::editor::waker::Waker;
use crate::lava::{Pour, Pours};
use crate::store::locked;
use crate::world::Contents;

/// The simulation asks every few steps. A look at it after so many of those costs a few per cent of its time.
const INTERVAL: u32 = 80;

pub(crate) struct LivePours {
    /// The pours that have not been taken yet, and how often the simulation has asked since.
    latest: Mutex<(Option<Pours>, u32)>,
    wake: Waker,
}

impl LivePours {
    pub fn new(wake: Waker) -> Arc<Self> {
        Arc::new(Self { latest: Mutex::default(), wake })
    }

    /// Drops what has not been taken, and waits a full interval before the next is due.
    pub fn restart(&self) {
        *locked(&self.latest) = (None, 0);
    }

    pub fn take(&self) -> Option<Arc<Pours>> {
        locked(&self.latest).0.take().map(Arc::new)
    }
}

impl PourWatcher for LivePours {
    fn is_due(&self) -> bool {
        let (untaken, asked) = &mut *locked(&self.latest);
        *asked += 1;
        untaken.is_none() && *asked >= INTERVAL
    }

    fn show(&self, pours: Pours) {
        *locked(&self.latest) = (Some(pours), 0);
        (self.wake)();
    }
}

/// Gives each pour the flow that `simulated` has for it.
pub(super) fn show_flows(simulated: &Pours, contents: &mut Contents) {
    for Pour { id, flow, .. } in simulated.list() {
        if let Some(shown) = contents.pours.get(*id).filter(|shown| shown.flow != *flow) {
            let pour = Pour { flow: flow.clone(), ..shown.clone() };
            // A flow past a limit is reported when the edit is applied.
            let _ = Arc::make_mut(&mut contents.pours).put(pour);
        }
    }
}
