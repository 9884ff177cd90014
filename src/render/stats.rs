//! What drawing a frame took.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct DrawStats {
    pub triangles: usize,
    pub draw_calls: usize,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FrameStats {
    pub has_visible_lava: bool,
    /// False for a draft that later frames will refine.
    pub is_full_quality: bool,
    pub triangles: usize,
    /// The props in view. A prop counts once for each band that it is drawn in.
    pub props: usize,
    pub uploaded_bytes: usize,
    /// If the scene has baked terrain: the cost of the active region in view at full quality, live and baked.
    pub live_and_baked: Option<[DrawStats; 2]>,
}
