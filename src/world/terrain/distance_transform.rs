//! A Euclidean distance transform by Danielsson's vector propagation, in three sweeps: forward, backward and forward.

use glam::IVec2;

use crate::world::SampleRect;

/// Returns the nearest marked sample to each sample of `rect`. At least one sample must be marked.
pub(crate) fn nearest_marked(rect: SampleRect, marked: &[bool]) -> Vec<IVec2> {
    let far_away = rect.max + 10_000;
    let samples: Vec<IVec2> = rect.samples().collect();
    let mut nearest: Vec<IVec2> =
        samples.iter().zip(marked).map(|(&sample, &marked)| if marked { sample } else { far_away }).collect();
    let unmarked = || samples.iter().zip(marked).filter(|(_, marked)| !**marked).map(|(&sample, _)| sample);
    for sample in unmarked().chain(unmarked().rev()).chain(unmarked()) {
        let around =
            SampleRect { min: rect.closest_sample(sample - 1), max: rect.closest_sample(sample + 1) };
        let candidates = around.samples().map(|neighbour| nearest[rect.index_of(neighbour)]);
        nearest[rect.index_of(sample)] =
            candidates.min_by_key(|candidate| candidate.distance_squared(sample)).unwrap_or(far_away);
    }
    nearest
}
