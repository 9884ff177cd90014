//! The worker's requests that import materials, models and heightmaps.

use std::path::{Path, PathBuf};

use super::{ImportedAsset, Request, Worker};
use crate::assets;
use crate::edit::{Edit, ImportLand};
use crate::error::Result;
use crate::lava::ShapeId;
use crate::progress::Progress;
use crate::script::{from_heightmap, heightmap_file, image_file, model_file};
use crate::world::SampleStep;

impl Worker {
    /// Applies imports, or restores their files where the map has lost them. Returns whether anything was added.
    fn add_or_restore(&mut self, imports: Vec<Edit>) -> Result<bool> {
        let mut edits = Vec::new();
        for mut edit in imports {
            let restored = edit.attachments().into_iter().map(|file| self.document.restore_attachment(&file));
            let is_new = !restored.collect::<Result<Vec<bool>>>()?.contains(&true);
            if is_new {
                edits.push(edit);
            }
        }
        let Some(edit) = Edit::together(edits) else { return Ok(false) };
        self.apply(edit)?;
        Ok(true)
    }

    pub(super) fn import_models(&mut self, paths: &[PathBuf]) -> Result<()> {
        if self.add_or_restore(model_file::import(paths, &self.document.contents.models)?)? {
            self.import =
                self.document.contents.models.list().last().map(|model| ImportedAsset::Model(model.key));
        }
        self.read_models();
        Ok(())
    }

    /// Loads models and builds their impostors on this thread, so that no frame waits for them.
    pub(super) fn read_models(&self) {
        let models = &self.document.contents.models;
        for model in models.list() {
            let _ = assets::props::model(model.key, models).impostor();
        }
    }

    pub(super) fn import_materials(&mut self, paths: &[PathBuf]) -> Result<()> {
        if !self.add_or_restore(image_file::import(paths, &self.document.contents.materials)?)? {
            return Ok(());
        }
        let materials = &self.document.contents.materials;
        // Baked here, so that no frame has to.
        assets::textures_of(materials);
        self.import = materials.list().last().map(|material| ImportedAsset::Material(material.key));
        Ok(())
    }

    pub(super) fn import_land(
        &mut self,
        mut import: ImportLand,
        layer: ShapeId,
        progress: &Progress,
    ) -> Result<()> {
        heightmap_file::load_import_sources(&mut import, Path::new(""), &progress.subrange(0.0..0.0))?;
        self.handle(Request::Apply(Edit::ImportLand(import).on_layer(layer)), progress.clone())
    }

    pub(super) fn make_from_heightmap(
        &mut self,
        mut import: ImportLand,
        step: SampleStep,
        progress: &Progress,
    ) -> Result<()> {
        heightmap_file::load_import_sources(&mut import, Path::new(""), &progress.subrange(0.0..0.0))?;
        self.switch_to(from_heightmap::make(&import, step, progress)?);
        self.history.forget_saved();
        Ok(())
    }
}
