//! An editor that draws offscreen, for benchmarks that need no window.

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
    offscreen: OffscreenTarget,
    renderer: Renderer,
    started: Instant,
    wakes: mpsc::Receiver<()>,
}

impl HeadlessEditor {
    /// Opens a map, and draws the first frame in which the whole active region is loaded.
    pub fn open(map: &Path) -> Result<Self> {
        let started = Instant::now();
        let gpu = Gpu::headless()?;
        let (wake, wakes) = mpsc::channel();
        let document = Document::open(map)?.with_attachments();
        let mut editor = Editor::new(
            document,
            Arc::new(move || {
                // The receiver may be dropped before the editor's threads finish.
                let _ = wake.send(());
            }),
        );
        editor.context.view.size = SIZE.as_vec2();
        let offscreen = OffscreenTarget::new(&gpu, SIZE);
        let renderer = Renderer::new(&gpu, Quality::Draft);
        let mut headless = Self { editor, gpu, offscreen, renderer, started, wakes };
        headless.wait_for(|editor| editor.context.map.committed().is_fully_loaded())?;
        headless.draw()?;
        Ok(headless)
    }

    /// Updates the editor until the condition holds, and returns the milliseconds that each update took. The update is
    /// the only part of a frame that could block on the disk.
    pub fn wait_for(&mut self, condition: impl Fn(&Editor) -> bool) -> Result<Vec<f64>> {
        let mut updates = Vec::new();
        let began = Instant::now();
        while updates.len() < 2 || !condition(&self.editor) {
            ensure!(began.elapsed().as_secs() < 600, "the editor has not caught up in ten minutes");
            let before = self.started.elapsed().as_secs_f64();
            self.editor.update(before);
            updates.push(1000.0 * (self.started.elapsed().as_secs_f64() - before));
            thread::sleep(Duration::from_millis(1));
        }
        Ok(updates)
    }

    /// Handles an event at the time `now`, waits until its result is on the GPU, and returns the bytes uploaded. The
    /// editor's clock stands still meanwhile, so a slow response causes no extra work.
    pub fn handle_input(&mut self, input: PointerInput, now: f64) -> Result<usize> {
        self.editor.input(input, now);
        self.editor.update(now);
        while self.editor.context.map.is_busy() {
            self.wakes.recv_timeout(TIMEOUT).map_err(Error::new)?;
            self.editor.take_reports();
        }
        let bytes = self.renderer.upload_changes(&self.editor.scene());
        self.gpu.wait()?;
        Ok(bytes)
    }

    pub fn draw(&mut self) -> Result<()> {
        self.renderer.draw(&self.editor.scene(), &self.offscreen.target());
        self.gpu.wait()
    }
}
