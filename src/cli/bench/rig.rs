//! A map, a renderer and a canvas, for the benchmarks that draw.

use std::fs;
use std::path::Path;

use glam::UVec2;

use super::{median_of_runs, timed};
use crate::bake::BakedTerrain;
use crate::edit::Edit;
use crate::error::{InFile, Result};
use crate::progress::Progress;
use crate::render::{FrameStats, Gpu, OffscreenTarget, Quality, Renderer, Scene};
use crate::script::Template;
use crate::store::Document;
use crate::view::{ActiveRegion, Camera, ResidentTiles};

pub(super) const SIZE: UVec2 = UVec2::new(1280, 720);

pub(super) struct BenchRig<'a> {
    pub canvas: OffscreenTarget,
    pub renderer: Renderer,
    pub document: Document,
    gpu: Gpu,
    pub terrain: ResidentTiles,
    pub baked: Option<BakedTerrain>,
    screenshot_dir: Option<&'a Path>,
}

impl<'a> BenchRig<'a> {
    pub fn new(template: Template, screenshot_dir: Option<&'a Path>) -> Result<Self> {
        Self::with_document(template.at_sample_size(&Progress::default())?, SIZE, screenshot_dir)
    }

    pub fn with_document(document: Document, size: UVec2, screenshot_dir: Option<&'a Path>) -> Result<Self> {
        let gpu = Gpu::headless()?;
        let grid = document.contents.grid();
        let land = ResidentTiles::load(document.ground(), ActiveRegion::around(grid.centre(), grid))?;
        Ok(Self {
            canvas: OffscreenTarget::new(&gpu, size),
            renderer: Renderer::new(&gpu, Quality::Full),
            gpu,
            document,
            terrain: land,
            baked: None,
            screenshot_dir,
        })
    }

    pub fn adapter_name(&self) -> String {
        self.gpu.adapter.get_info().name
    }

    pub fn save_screenshot(&self, name: &str) -> Result<()> {
        let Some(folder) = self.screenshot_dir else { return Ok(()) };
        fs::create_dir_all(folder).in_file(folder)?;
        self.canvas.save_png(&folder.join(format!("{name}.png")))
    }

    pub fn preview(&mut self, edit: &Edit) -> Result<()> {
        let transaction = edit.prepare(&self.document)?;
        self.terrain = self.terrain.with_preview(transaction.preview());
        Ok(())
    }

    /// Applies an edit and uploads the result to the GPU without drawing.
    pub fn apply(&mut self, edit: &Edit) -> Result<()> {
        edit.prepare(&self.document)?.commit(&mut self.document)?;
        self.terrain = ResidentTiles::load(self.document.ground(), self.terrain.region)?;
        self.renderer.upload_changes(&Scene::new(
            &self.terrain,
            &self.document.contents,
            Camera::overview(self.terrain.ground()),
        ));
        self.gpu.wait()
    }

    pub fn prop_count(&self) -> usize {
        self.terrain.props().count()
    }

    pub fn frame(&mut self, camera: Camera) -> Result<(FrameStats, f64)> {
        self.draw(camera, |_| {})
    }

    /// Draws one frame. Returns its statistics and the milliseconds that it took.
    pub fn draw(&mut self, camera: Camera, adjust: impl FnOnce(&mut Scene)) -> Result<(FrameStats, f64)> {
        let mut scene = Scene {
            baked: self.baked.as_ref(),
            ..Scene::new(&self.terrain, &self.document.contents, camera)
        };
        adjust(&mut scene);
        timed(|| {
            let stats = self.renderer.draw(&scene, &self.canvas.target());
            self.gpu.wait()?;
            Ok(stats)
        })
    }

    /// Returns the median frame time and the last frame's statistics. If `moves` is set, the camera shifts a little
    /// each frame, so that the scene is redrawn.
    pub fn measure(
        &mut self,
        name: &str,
        mut camera: Camera,
        moves: bool,
        runs: usize,
    ) -> Result<(f64, FrameStats)> {
        let mut last = FrameStats::default();
        let milliseconds = median_of_runs(runs, || {
            camera.eye.x += if moves { 0.01 } else { 0.0 };
            let (stats, milliseconds) = self.frame(camera)?;
            last = stats;
            Ok(milliseconds)
        })?;
        self.save_screenshot(name)?;
        Ok((milliseconds, last))
    }
}
