//! What an edit does when one of the map's RON files is damaged.

use std::sync::Arc;

use super::{Brush, Edit, ImportLand, Mountain, SetMaterial, Stroke};
use crate::error::Result;
use crate::world::{Contents, Part};

impl Edit {
    /// The part that it is an edit of. It replaces a damaged file of that with what was salvaged, and its own change.
    fn subject(&self) -> Option<Part> {
        Some(match self {
            Self::Lava(_) | Self::AddLava(_) | Self::SetLava { .. } | Self::RemoveLava(_) => Part::Lava,
            Self::MoveLava { .. }
            | Self::ResizeLava { .. }
            | Self::RerollLava { .. }
            | Self::LevelLava { .. } => Part::Lava,
            Self::LabelLava(_) | Self::GroupLava(_) | Self::UngroupLava(_) | Self::OrderLava { .. } => {
                Part::Lava
            }
            Self::Spawn { .. } | Self::MoveSpawn { .. } | Self::RemoveSpawn(_) => Part::Spawns,
            Self::Look(_) | Self::Ramp(_) => Part::Look,
            Self::Road(_) | Self::River(_) | Self::SetSpline(_) | Self::Remove(_) => Part::Splines,
            Self::MovePoint { .. } | Self::AddPoint { .. } | Self::RemovePoint { .. } => Part::Splines,
            Self::Rules(_) => Part::Rules,
            Self::Daylight(_) | Self::Bookmark(_) | Self::RemoveBookmark(_) => Part::Outlook,
            Self::Budgets(_) => Part::Budgets,
            Self::Salvage(name) => return Part::ALL.into_iter().find(|part| part.name() == name),
            _ => return None,
        })
    }

    /// The other parts that its result depends on.
    fn needs(&self) -> &'static [Part] {
        match self {
            Self::Stroke(Stroke { brush: Brush::AutoPaint, .. })
            | Self::Mountain(Mountain { rules: None, .. })
            | Self::ImportLand(ImportLand { auto_paint: true, .. })
            | Self::SetMaterial(SetMaterial { name: Some(_), .. }) => &[Part::Rules],
            Self::RemoveMaterial(_) => &[Part::Rules, Part::Splines],
            Self::Scatter(_) => &[Part::Lava, Part::Splines],
            Self::LayAgain(_) => &[Part::Splines],
            _ => &[],
        }
    }

    /// Checks the edit and does the part of it that needs no tiles, which is quick.
    pub fn apply_to_contents(&self, contents: &mut Contents) -> Result<()> {
        if contents.damaged.is_empty() || matches!(self, Self::Together(_) | Self::Within(_)) {
            return self.change_contents(contents);
        }
        contents.require(self.needs())?;
        let mut changed = contents.clone();
        self.change_contents(&mut changed)?;
        for &part in contents.damaged.keys() {
            if self.subject() == Some(part) {
                Arc::make_mut(&mut changed.damaged).remove(&part);
            } else if changed.differs_in(part, contents) {
                contents.require(&[part])?;
            }
        }
        *contents = changed;
        Ok(())
    }
}
