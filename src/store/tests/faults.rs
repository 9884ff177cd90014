//! Fault injection for the file operations of this thread's saves.

use std::cell::RefCell;
use std::io;
use std::ops::Range;

thread_local! {
    /// How many operations there have been, and which of them fail.
    static PLAN: RefCell<(usize, Range<usize>)> = const { RefCell::new((0, 0..0)) };
}

pub(in crate::store) fn inject() -> io::Result<()> {
    PLAN.with_borrow_mut(|(count, failing)| {
        *count += 1;
        if failing.contains(&(*count - 1)) { Err(io::Error::other("an injected fault")) } else { Ok(()) }
    })
}

/// Runs `work` with these operations failing. Also returns how many operations were attempted.
pub(super) fn failing<T>(operations: Range<usize>, work: impl FnOnce() -> T) -> (T, usize) {
    PLAN.set((0, operations));
    (work(), PLAN.replace((0, 0..0)).0)
}
