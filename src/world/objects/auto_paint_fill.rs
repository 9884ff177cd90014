//! What a landform or a spline remembers of the auto-paint that was laid over it.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::error::{Result, within};
use crate::lava::{ShapeId, check_positions};
use crate::math::area::MAX_COORDINATE;
use crate::world::{AutoPaintRules, Landform, PaintRule, is_base, is_default};

/// Auto-paint of the whole map, or of an outline. When the object under it changes, the ground that this uncovers or
/// reshapes is painted again, so that no ghost of the object stays in the paint.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct AutoPaintFill {
    /// This field and `rank` name the hand work that holds its paint.
    #[serde(default, skip_serializing_if = "is_base")]
    pub layer: ShapeId,
    pub rank: u32,
    pub rules: Vec<PaintRule>,
    pub seed: u64,
    /// It is empty for the whole map.
    #[serde(default, skip_serializing_if = "is_default")]
    pub outline: Vec<DVec2>,
    /// The width in metres over which it fades out inside the outline.
    #[serde(default, skip_serializing_if = "is_default")]
    pub feather: f32,
}

impl AutoPaintFill {
    pub fn check_all(fills: &[Self]) -> Result<()> {
        for Self { rank, rules, outline, feather, .. } in fills {
            within("rank", *rank, 0..=Landform::MAX_RANK)?;
            within("feather", *feather, 0.0..=MAX_COORDINATE as f32)?;
            within("number of rules", rules.len(), 0..=AutoPaintRules::MAX)?;
            rules.iter().try_for_each(|(_, filter)| filter.check())?;
            check_positions("outline", outline)?;
        }
        Ok(())
    }

    /// Keeps each side's changes to an object's fills.
    pub fn merged([base, ours, theirs]: [&[Self]; 3]) -> Vec<Self> {
        let kept = ours.iter().filter(|fill| theirs.contains(fill) || !base.contains(fill));
        kept.chain(theirs.iter().filter(|fill| !base.contains(fill) && !ours.contains(fill)))
            .cloned()
            .collect()
    }
}
