//! The threads that bake tiles.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use crate::error::Result;
use crate::progress::Progress;

/// Runs jobs on every core, starting them in order and starting no more after an error. It uses its own threads because
/// a rayon job could not wait for a model to be built.
pub(crate) fn parallel_map<J: Sync, T: Send>(
    jobs: &[J],
    progress: &Progress,
    work: impl Fn(&J) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let started = AtomicUsize::new(0);
    let done = AtomicUsize::new(0);
    let next = || {
        let index = started.fetch_add(1, Relaxed);
        let result = work(jobs.get(index)?);
        let result = progress.report((done.fetch_add(1, Relaxed) + 1) as f32 / jobs.len() as f32).and(result);
        Some((index, result.inspect_err(|_| started.store(jobs.len(), Relaxed))))
    };
    let mut results: Vec<(usize, Result<T>)> = thread::scope(|scope| {
        let count = rayon::current_num_threads().min(jobs.len());
        let threads =
            Vec::from_iter((0..count).map(|_| scope.spawn(|| Vec::from_iter(std::iter::from_fn(next)))));
        threads
            .into_iter()
            .flat_map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    });
    results.sort_by_key(|result| result.0);
    results.into_iter().map(|result| result.1).collect()
}
