//! A map, a renderer and a canvas, for the benchmarks that draw.

use std::fs;
use std::path::Path;

use glam::UVec2;

use super::{median, timed};
use crate::bake::BakedLand;
use crate::edit::Edit;
use crate::error::{InFile, Result};
use crate::progress::Monitor;
use crate::render::{Canvas, Drawn, Gpu, Quality, Renderer, Scene};
use crate::script::Template;
use crate::store::Document;
use crate::view::{Camera, Resident, Window};

pub(super) const SIZE: UVec2 = UVec2::new(1280, 720);

pub(super) struct Studio<'a> {
    pub canvas: Canvas,
    pub renderer: Renderer,
    pub document: Document,
    gpu: Gpu,
    pub land: Resident,
    pub baked: Option<BakedLand>,
    pictures: Option<&'a Path>,
}

impl<'a> Studio<'a> {
    pub fn new(template: Template, pictures: Option<&'a Path>) -> Result<Self> {
        Self::of(template.at_sample_size(&Monitor::default())?, SIZE, pictures)
    }

    pub fn of(document: Document, size: UVec2, pictures: Option<&'a Path>) -> Result<Self> {
        let (gpu, grid) = (Gpu::headless()?, document.contents.grid());
        let land = Resident::load(document.ground(), Window::around(grid.centre(), grid))?;
        Ok(Self {
            canvas: Canvas::new(&gpu, size),
            renderer: Renderer::new(&gpu, Quality::Full),
            gpu,
            document,
            land,
            baked: None,
            pictures,
        })
    }

    pub fn adapter_name(&self) -> String {
        self.gpu.adapter.get_info().name
    }

    pub fn keep_picture(&self, name: &str) -> Result<()> {
        let Some(folder) = self.pictures else { return Ok(()) };
        fs::create_dir_all(folder).in_file(folder)?;
        self.canvas.save(&folder.join(format!("{name}.png")))
    }

    pub fn preview(&mut self, edit: &Edit) -> Result<()> {
        edit.prepare(&self.document)
            .map(|transaction| self.land = self.land.previewing(transaction.preview()))
    }

    /// Makes an edit, and takes it to the GPU without drawing.
    pub fn apply(&mut self, edit: &Edit) -> Result<()> {
        edit.prepare(&self.document)?.commit(&mut self.document)?;
        self.land = Resident::load(self.document.ground(), self.land.window)?;
        self.renderer.catch_up(&Scene::new(
            &self.land,
            &self.document.contents,
            Camera::overview(self.land.ground()),
        ));
        self.gpu.wait()
    }

    pub fn prop_count(&self) -> usize {
        self.land.props().count()
    }

    pub fn frame(&mut self, camera: Camera) -> Result<(Drawn, f64)> {
        self.draw(camera, |_| {})
    }

    /// With the milliseconds that it took.
    pub fn draw(&mut self, camera: Camera, adjust: impl FnOnce(&mut Scene)) -> Result<(Drawn, f64)> {
        let mut scene =
            Scene { baked: self.baked.as_ref(), ..Scene::new(&self.land, &self.document.contents, camera) };
        adjust(&mut scene);
        timed(|| {
            let drawn = self.renderer.draw(&scene, &self.canvas.target());
            self.gpu.wait().map(|()| drawn)
        })
    }

    /// The camera moves a little each frame if it `moves`, so that nothing of the last frame serves again.
    pub fn measure(
        &mut self,
        name: &str,
        mut camera: Camera,
        moves: bool,
        runs: usize,
    ) -> Result<(f64, Drawn)> {
        let mut last = Drawn::default();
        let milliseconds = median(runs, || {
            camera.eye.x += if moves { 0.01 } else { 0.0 };
            let (drawn, milliseconds) = self.frame(camera)?;
            last = drawn;
            Ok(milliseconds)
        })?;
        self.keep_picture(name)?;
        Ok((milliseconds, last))
    }
}
