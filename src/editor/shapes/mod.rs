//! Editing lava shapes, which several tools and the timeline share.

pub(super) mod keyframes;
mod onion_skin;
mod reshape;
