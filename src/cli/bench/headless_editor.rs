//! An editor without its window.

use std::path::Path;
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use super::rig::SIZE;
use crate::editor::{Editor, PointerInput};
use crate::error::{Error, Result, ensure};
use crate::render::{Gpu, OffscreenTarget, Quality, Renderer};
use crate::store::Document;

const TIMEOUT: Duration = Duration::from_secs(60);

pub(super) struct HeadlessEditor {
    pub editor: Editor,
    gpu: Gpu,
    canvas: OffscreenTarget,
    renderer: Renderer,
    started: Instant,
    wakes: mpsc::Receiver<()>,
}

impl HeadlessEditor {
    /// As far as its first picture with all of the window's land.
    pub fn open(map: &Path) -> Result<Self> {
        let (began, gpu) = (Instant::now(), Gpu::headless()?);
        let (wake, wakes) = mpsc::channel();
        let mut editor =
            Editor::new(Document::open(map)?.with_attachments(), Arc::new(move || _ = wake.send(())));
        editor.context.view.size = SIZE.as_vec2();
        let (canvas, renderer) = (OffscreenTarget::new(&gpu, SIZE), Renderer::new(&gpu, Quality::Draft));
        let mut screen = Self { editor, gpu, canvas, renderer, started: began, wakes };
        screen.wait_for(|editor| editor.context.map.committed().is_fully_loaded())?;
        screen.draw().map(|()| screen)
    }

    /// Returns the milliseconds of each update, which is all of a frame that could wait for the disk.
    pub fn wait_for(&mut self, holds: impl Fn(&Editor) -> bool) -> Result<Vec<f64>> {
        let (mut updates, began) = (Vec::new(), Instant::now());
        while updates.len() < 2 || !holds(&self.editor) {
            ensure!(began.elapsed().as_secs() < 600, "the editor has not caught up in ten minutes");
            let before = self.started.elapsed().as_secs_f64();
            self.editor.update(before);
            updates.push(1000.0 * (self.started.elapsed().as_secs_f64() - before));
            thread::sleep(Duration::from_millis(1));
        }
        Ok(updates)
    }

    /// Takes an event at the time `now`, and does what frames would until the GPU has its result. Returns the bytes
    /// uploaded. The time stands still meanwhile, so a slow answer makes no more work.
    pub fn handle_input(&mut self, input: PointerInput, now: f64) -> Result<usize> {
        self.editor.input(input, now);
        self.editor.update(now);
        while self.editor.context.map.is_busy() {
            self.wakes.recv_timeout(TIMEOUT).map_err(Error::new)?;
            self.editor.take_reports();
        }
        let bytes = self.renderer.upload_changes(&self.editor.scene());
        self.gpu.wait().map(|()| bytes)
    }

    pub fn draw(&mut self) -> Result<()> {
        self.renderer.draw(&self.editor.scene(), &self.canvas.target());
        self.gpu.wait()
    }
}
