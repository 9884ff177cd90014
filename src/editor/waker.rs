//! How a background thread asks for a frame.

use std::sync::Arc;

/// Requests a redraw, from any thread.
pub(crate) type Waker = Arc<dyn Fn() + Send + Sync>;
