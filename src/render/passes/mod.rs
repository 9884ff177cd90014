//! A file or folder for each thing that is drawn: its GPU data and its draw calls.

pub(super) mod post;
