//! Named brush presets, shared by all maps.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::edit::TipShape;
use crate::editor::tools::brush::{BrushOptions, BrushTool};
use crate::editor::{ToolContext, ToolId};
use crate::error::{InFile, Result};
use crate::store::{self, text};
use crate::world::MaterialKey;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct BrushPreset {
    pub name: String,
    pub tool: ToolId,
    radius: f32,
    hardness: f32,
    material: MaterialKey,
    #[serde(default)]
    flatten_to: Option<f32>,
    manner: BrushOptions,
}

impl BrushPreset {
    pub fn of(name: &str, tool: ToolId, brush: &BrushTool) -> Self {
        Self {
            name: name.trim().to_owned(),
            tool,
            radius: brush.radius(tool),
            hardness: brush.hardness,
            material: brush.material,
            flatten_to: brush.flatten_to,
            manner: brush.options(tool).clone(),
        }
    }

    /// Chooses its brush, and gives it these settings.
    pub fn apply(&self, brush: &mut BrushTool, cx: &mut ToolContext) {
        cx.tool = self.tool;
        brush.hardness = self.hardness;
        *brush.radius_mut(self.tool) = self.radius;
        *brush.options_mut(self.tool) = self.manner.clone();
        match self.tool {
            ToolId::Paint => brush.material = self.material,
            ToolId::Flatten => brush.flatten_to = self.flatten_to,
            _ => {}
        }
        if let TipShape::Image(image) = &self.manner.tip {
            brush.use_tip_image(self.tool, image.clone());
        }
    }
}

/// The presets, in one file with their tips' images beside it. Without a file, they last until the editor closes.
pub(crate) struct BrushPresets {
    file: Option<PathBuf>,
    list: Vec<BrushPreset>,
}

fn read(file: &Path) -> Result<Vec<BrushPreset>> {
    if !file.exists() {
        return Ok(Vec::new());
    }
    let mut list: Vec<BrushPreset> = text::from_ron(&text::read(file)?).in_file(file)?;
    for preset in &mut list {
        if let TipShape::Image(image) = &mut preset.manner.tip {
            // A missing tip is reported when a stroke uses it.
            image.bytes = text::read_bytes(&file.with_file_name(&image.name)).ok().map(Into::into);
        }
    }
    Ok(list)
}

impl BrushPresets {
    pub fn in_file(file: Option<PathBuf>) -> Self {
        Self { file, list: Vec::new() }
    }

    pub fn list(&self) -> &[BrushPreset] {
        &self.list
    }

    pub fn reload(&mut self) -> Result<()> {
        if let Some(file) = &self.file {
            self.list = read(file)?;
        }
        Ok(())
    }

    /// Saves a preset, replacing any of the same name.
    pub fn save(&mut self, preset: BrushPreset) -> Result<()> {
        self.change(|list| {
            list.retain(|other| other.name != preset.name);
            list.push(preset);
            list.sort_by_key(|preset| preset.name.to_lowercase());
        })
    }

    pub fn remove(&mut self, name: &str) -> Result<()> {
        self.change(|list| list.retain(|other| other.name != name))
    }

    /// Reloading first keeps what another editor has saved, and leaves a broken file alone.
    fn change(&mut self, change: impl FnOnce(&mut Vec<BrushPreset>)) -> Result<()> {
        self.reload()?;
        change(&mut self.list);
        let Some(file) = &self.file else { return Ok(()) };
        file.parent().map_or(Ok(()), std::fs::create_dir_all).in_file(file)?;
        for preset in &self.list {
            if let TipShape::Image(image) = &preset.manner.tip
                && let Some(png) = &image.bytes
            {
                store::write_atomic(&file.with_file_name(&image.name), png)?;
            }
        }
        store::write_atomic(file, text::to_ron(&self.list, 3)?.as_bytes())
    }
}
