//! Bringing materials and models into the map.

use std::path::{Path, PathBuf};

use super::{ImportedAsset, Request, Worker};
use crate::assets;
use crate::edit::{Edit, ImportLand};
use crate::error::Result;
use crate::progress::Progress;
use crate::script::{from_heightmap, heightmap_file, image_file, model_file};
use crate::world::SampleStep;

impl Worker {
    /// An import whose files the map has lost puts them back instead. Returns whether anything new was added.
    fn add_or_mend(&mut self, imports: Vec<Edit>) -> Result<bool> {
        let mut edits = Vec::new();
        for mut edit in imports {
            let mended = edit.attachments().into_iter().map(|file| self.document.restore_attachment(&file));
            let is_new = !mended.collect::<Result<Vec<bool>>>()?.contains(&true);
            edits.extend(is_new.then_some(edit));
        }
        Edit::together(edits).map_or(Ok(false), |edit| self.apply(edit).map(|()| true))
    }

    pub(super) fn import_models(&mut self, paths: &[PathBuf]) -> Result<()> {
        if self.add_or_mend(model_file::import(paths, &self.document.contents.models)?)? {
            self.import =
                self.document.contents.models.list().last().map(|model| ImportedAsset::Model(model.key));
        }
        self.read_models();
        Ok(())
    }

    /// Here, so that no frame has to.
    pub(super) fn read_models(&self) {
        let models = &self.document.contents.models;
        models.list().iter().for_each(|model| _ = assets::props::model(model.key, models).impostor());
    }

    pub(super) fn import_materials(&mut self, paths: &[PathBuf]) -> Result<()> {
        if !self.add_or_mend(image_file::import(paths, &self.document.contents.materials)?)? {
            return Ok(());
        }
        let materials = &self.document.contents.materials;
        // Baked here, so that no frame has to.
        assets::textures_of(materials);
        self.import = materials.list().last().map(|material| ImportedAsset::Material(material.key));
        Ok(())
    }

    pub(super) fn import_land(&mut self, mut import: ImportLand, monitor: &Progress) -> Result<()> {
        heightmap_file::load_import_sources(&mut import, Path::new(""), &monitor.subrange(0.0..0.0))?;
        self.handle(Request::Apply(Edit::ImportLand(import)), monitor.clone())
    }

    pub(super) fn make_from_heightmap(
        &mut self,
        mut import: ImportLand,
        step: SampleStep,
        monitor: &Progress,
    ) -> Result<()> {
        heightmap_file::load_import_sources(&mut import, Path::new(""), &monitor.subrange(0.0..0.0))?;
        self.switch_to(from_heightmap::make(&import, step, monitor)?);
        self.history.forget_saved();
        Ok(())
    }
}
