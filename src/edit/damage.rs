//! What an edit does when one of the map's RON files is damaged.

use std::sync::Arc;

use super::{Brush, Edit, ImportLand, Mountain, SetMaterial, Stroke};
use crate::error::Result;
use crate::world::{Contents, MapPart};

impl Edit {
    /// The part of the map that the edit targets. If that file is damaged, the edit replaces it with what was salvaged
    /// plus its own change.
    fn edited_part(&self) -> Option<MapPart> {
        Some(match self {
            Self::Lava(_) | Self::AddLava(_) | Self::SetLava { .. } | Self::RemoveLava(_) => MapPart::Lava,
            Self::MoveLava { .. }
            | Self::ResizeLava { .. }
            | Self::RerollLava { .. }
            | Self::LevelLava { .. } => MapPart::Lava,
            Self::LabelLava(_) | Self::GroupLava(_) | Self::UngroupLava(_) | Self::OrderLava { .. } => {
                MapPart::Lava
            }
            Self::Spawn { .. } | Self::MoveSpawn { .. } | Self::RemoveSpawn(_) => MapPart::Spawns,
            Self::Look(_) | Self::Ramp(_) => MapPart::Look,
            Self::Road(_) | Self::River(_) | Self::SetSpline(_) | Self::Remove(_) => MapPart::Splines,
            Self::MovePoint { .. } | Self::AddPoint { .. } | Self::RemovePoint { .. } => MapPart::Splines,
            Self::Rules(_) => MapPart::Rules,
            Self::Daylight(_) | Self::Bookmark(_) | Self::RemoveBookmark(_) => MapPart::Environment,
            Self::Budgets(_) => MapPart::Budgets,
            Self::Salvage(name) => return MapPart::ALL.into_iter().find(|part| part.file_name() == name),
            _ => return None,
        })
    }

    /// The other parts that the edit's result depends on, which must not be damaged.
    fn required_parts(&self) -> &'static [MapPart] {
        match self {
            Self::Stroke(Stroke { brush: Brush::AutoPaint, .. })
            | Self::Mountain(Mountain { rules: None, .. })
            | Self::ImportLand(ImportLand { auto_paint: true, .. })
            | Self::SetMaterial(SetMaterial { name: Some(_), .. }) => &[MapPart::Rules],
            Self::RemoveMaterial(_) => &[MapPart::Rules, MapPart::Splines],
            Self::Scatter(_) => &[MapPart::Lava, MapPart::Splines],
            Self::LayAgain(_) => &[MapPart::Splines],
            _ => &[],
        }
    }

    /// Validates the edit and applies the part of it that needs no tiles, which is quick.
    pub fn apply_to_contents(&self, contents: &mut Contents) -> Result<()> {
        if contents.damaged.is_empty() || matches!(self, Self::Together(_) | Self::Within(_)) {
            return self.apply_ignoring_damage(contents);
        }
        contents.require(self.required_parts())?;
        let mut changed = contents.clone();
        self.apply_ignoring_damage(&mut changed)?;
        for &part in contents.damaged.keys() {
            if self.edited_part() == Some(part) {
                Arc::make_mut(&mut changed.damaged).remove(&part);
            } else if changed.differs_in(part, contents) {
                contents.require(&[part])?;
            }
        }
        *contents = changed;
        Ok(())
    }
}
