//! Exports, read back by other libraries.
