//! The samples of a tile that are in conflict, while it is being merged.

use std::collections::BTreeMap;
use std::sync::Arc;

/// For each patch, a byte for each sample, which holds a bit for each channel.
#[derive(Clone, Default)]
pub(super) struct ConflictMask(BTreeMap<usize, Vec<u8>>);

impl ConflictMask {
    pub fn mark(&mut self, patch: usize, bit: u8, samples: impl ExactSizeIterator<Item = bool>) {
        let bits = Vec::from_iter(samples.map(|is_conflict| if is_conflict { bit } else { 0 }));
        self.mark_bits(patch, &bits);
    }

    pub fn mark_bits(&mut self, patch: usize, bits: &[u8]) {
        if bits.iter().all(|&bits| bits == 0) {
            return;
        }
        let marked = self.0.entry(patch).or_insert_with(|| vec![0; bits.len()]);
        for (marked, bits) in marked.iter_mut().zip(bits) {
            *marked |= bits;
        }
    }

    pub fn include(&mut self, other: &Self) {
        for (&patch, bits) in &other.0 {
            self.mark_bits(patch, bits);
        }
    }

    pub fn has(&self, patch: usize, sample: usize, bit: u8) -> bool {
        self.0.get(&patch).is_some_and(|bits| bits[sample] & bit != 0)
    }

    pub fn touches(&self, patch: usize) -> bool {
        self.0.contains_key(&patch)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The mask as a tile keeps it.
    pub fn to_shared(&self) -> BTreeMap<usize, Arc<[u8]>> {
        self.0.iter().map(|(&patch, bits)| (patch, bits[..].into())).collect()
    }
}
