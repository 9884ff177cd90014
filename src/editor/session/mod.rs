//! The open map: the worker that owns it, its previews and its autosave.

mod file_watch;
mod live_pours;
pub(super) mod messages;
pub(super) mod notice;
pub(super) mod open_map;
pub(super) mod output_job;
mod preview_scheduler;
mod tile_loader;
pub(super) mod worker;
