//! The hash that decides whether a baked result is up to date.

use bytemuck::NoUninit;

use crate::math::hash;

/// A hash of all that a result depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BakeKey(pub(super) u64);

impl BakeKey {
    /// Raise this whenever a baker's output changes for the same inputs.
    const REVISION: u64 = 1;

    pub(super) fn new() -> Self {
        Self(Self::REVISION)
    }

    pub(super) fn add<T: NoUninit>(&mut self, values: &[T]) {
        let bytes: &[u8] = bytemuck::cast_slice(values);
        self.0 = hash::mix(self.0 ^ u64::from(crc32fast::hash(bytes)) ^ (bytes.len() as u64) << 32);
    }
}
