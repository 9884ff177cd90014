//! For each sample, the nearest marked one, by Danielsson's sweeps.

use glam::IVec2;

use crate::world::SampleRect;

/// At least one must be marked.
pub(crate) fn nearest_marked(rect: SampleRect, marked: &[bool]) -> Vec<IVec2> {
    let far_away = rect.max + 10_000;
    let samples: Vec<IVec2> = rect.samples().collect();
    let mut nearest: Vec<IVec2> =
        samples.iter().zip(marked).map(|(&at, &marked)| if marked { at } else { far_away }).collect();
    let unmarked = || samples.iter().zip(marked).filter(|(_, marked)| !**marked).map(|(&at, _)| at);
    for at in unmarked().chain(unmarked().rev()).chain(unmarked()) {
        let around = SampleRect { min: rect.closest_sample(at - 1), max: rect.closest_sample(at + 1) };
        let offers = around.samples().map(|neighbour| nearest[rect.index_of(neighbour)]);
        nearest[rect.index_of(at)] =
            offers.min_by_key(|offer| offer.distance_squared(at)).unwrap_or(far_away);
    }
    nearest
}
