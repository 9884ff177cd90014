//! How long a frame of the sample arena takes, from fixed cameras.

use std::fs;
use std::path::Path;

use glam::{DVec3, UVec2};

use super::{Figure, median, timed};
use crate::bake::{BakedLand, Settings, Source};
use crate::edit::{Brush, Edit, Stroke};
use crate::error::{InFile, Result};
use crate::monitor::Monitor;
use crate::render::{Canvas, Drawn, Gpu, Quality, Renderer, Scene};
use crate::script::Template;
use crate::store::Document;
use crate::view::{Camera, Resident, Window};

const SIZE: UVec2 = UVec2::new(1280, 720);
/// Each name, eye and target.
const CAMERAS: [(&str, DVec3, DVec3); 2] = [
    ("far", DVec3::new(470.0, 195.0, 125.0), DVec3::new(512.0, 512.0, 7.0)),
    ("near", DVec3::new(545.0, 482.0, 12.0), DVec3::new(562.0, 515.0, 5.0)),
];

pub(super) struct Studio<'a> {
    pub canvas: Canvas,
    pub renderer: Renderer,
    pub document: Document,
    gpu: Gpu,
    land: Resident,
    baked: Option<BakedLand>,
    pictures: Option<&'a Path>,
}

impl<'a> Studio<'a> {
    pub fn new(template: Template, pictures: Option<&'a Path>) -> Result<Self> {
        let (gpu, document) = (Gpu::headless()?, template.at_sample_size(&Monitor::default())?);
        let grid = document.contents.grid();
        let land = Resident::load(document.ground(), Window::around(grid.centre(), grid))?;
        Ok(Self {
            canvas: Canvas::new(&gpu, SIZE),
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

    fn frame(&mut self, camera: Camera) -> Result<(Drawn, f64)> {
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

pub(super) fn against_brute_force(pictures: Option<&Path>) -> Result<Vec<Figure>> {
    let mut studio = Studio::new(Template::Arena, pictures)?;
    let measure = |(name, eye, target)| {
        let camera = Camera::looking(eye, target);
        studio.renderer.brute_force = true;
        let (baseline, brute) = studio.measure(&format!("{name}-brute-force"), camera, true, 3)?;
        studio.renderer.brute_force = false;
        let (milliseconds, drawn) = studio.measure(&format!("{name}-full"), camera, true, 5)?;
        let note =
            format!("{} of {} triangles, on {}", drawn.triangles, brute.triangles, studio.adapter_name());
        Ok(Figure::new(format!("Full, {name}"), milliseconds, ("brute force", baseline), note))
    };
    CAMERAS.into_iter().map(measure).collect()
}

pub(super) fn baked(pictures: Option<&Path>) -> Result<Vec<Figure>> {
    let mut studio = Studio::new(Template::Arena, pictures)?;
    let (source, settings) = (Source::of(&studio.document), Settings::usual(&studio.document.contents));
    let baked =
        BakedLand::default().renewed(&studio.land.window.tiles(), source, &settings, &Monitor::default())?;
    let measure = |(name, eye, target)| {
        let camera = Camera::looking(eye, target);
        studio.baked = None;
        let (baseline, _) = studio.measure(&format!("{name}-live"), camera, true, 5)?;
        studio.baked = Some(baked.clone());
        let (milliseconds, drawn) = studio.measure(&format!("{name}-baked"), camera, true, 5)?;
        let [live, baked] = drawn
            .comparison
            .unwrap_or_default()
            .map(|work| format!("{} triangles in {} draws", work.triangles, work.draws));
        Ok(Figure::new(
            format!("Baked, {name}"),
            milliseconds,
            ("live", baseline),
            format!("{baked}, against {live}"),
        ))
    };
    CAMERAS.into_iter().map(measure).collect()
}

/// A frame in which one small dab has changed the land, against one in which all of the land is new.
pub(super) fn upload() -> Result<Vec<Figure>> {
    let mut studio = Studio::new(Template::Arena, None)?;
    studio.renderer.quality = Quality::Draft;
    let (camera, whole) = (Camera::looking(CAMERAS[1].1, CAMERAS[1].2), studio.land.clone());
    let mut bytes = [0; 2];
    let baseline = median(5, || {
        studio.land = Resident::empty(whole.grid, whole.window);
        studio.frame(camera)?;
        studio.land = whole.clone();
        let (drawn, milliseconds) = studio.frame(camera)?;
        bytes[0] = drawn.uploaded_bytes;
        Ok(milliseconds)
    })?;
    let dab = Edit::Stroke(Stroke {
        seconds: Some(0.1),
        ..Stroke::new(Brush::Raise, 8.0, vec![CAMERAS[1].2.truncate()])
    });
    let milliseconds = median(11, || {
        studio.land = whole.previewing(dab.prepare(&studio.document)?.preview());
        let (drawn, milliseconds) = studio.frame(camera)?;
        bytes[1] = drawn.uploaded_bytes;
        Ok(milliseconds)
    })?;
    let note = format!("{} of {} KiB uploaded", bytes[1] / 1024, bytes[0] / 1024);
    Ok(vec![Figure::new("Draft, while sculpting", milliseconds, ("uploading the window", baseline), note)])
}

pub(super) fn draft(pictures: Option<&Path>) -> Result<Vec<Figure>> {
    let (mut studio, mut figures) = (Studio::new(Template::Arena, pictures)?, Vec::new());
    for (name, eye, target) in CAMERAS {
        let camera = Camera::looking(eye, target);
        studio.renderer.quality = Quality::Full;
        let baseline = ("full quality", studio.measure(&format!("{name}-full"), camera, true, 3)?.0);
        studio.renderer.quality = Quality::Draft;
        let (moving, drawn) = studio.measure(&format!("{name}-draft"), camera, true, 21)?;
        figures.push(Figure::new(
            format!("Draft, {name}, moving"),
            moving,
            baseline,
            format!("{} triangles", drawn.triangles),
        ));
        let mut sharpening = Vec::new();
        while let (Drawn { is_sharp: false, .. }, milliseconds) = studio.frame(camera)? {
            sharpening.push(milliseconds);
        }
        let note = format!(
            "sharpening took {} frames of at most {:.0} ms",
            sharpening.len(),
            sharpening.iter().copied().fold(0.0, f64::max)
        );
        let (still, _) = studio.measure(&format!("{name}-draft-still"), camera, false, 21)?;
        figures.push(Figure::new(format!("Draft, {name}, still"), still, baseline, note));
    }
    Ok(figures)
}
