mod arenas;
mod brushes;
mod camera;
mod drafts;
mod hazards;
mod keys;
mod layers;
mod looks;
mod markers;
mod playing;
mod props;
mod shape_editing;
mod splines;
mod teams;

use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::{DVec2, Vec2};

use super::tools::select::handles::ShapeHandle;
use super::*;
use crate::lava::Shape;
use crate::testing::flat;
use crate::view::Camera;

const FRAME: f64 = 1.0 / 30.0;

/// Drives an editor as a user would. Positions are map coordinates.
struct User(Editor);

impl Deref for User {
    type Target = Editor;

    fn deref(&self) -> &Editor {
        &self.0
    }
}

impl DerefMut for User {
    fn deref_mut(&mut self) -> &mut Editor {
        &mut self.0
    }
}

impl Editor {
    /// Whether the worker has answered every request, and every tile in the active region is loaded.
    pub(crate) fn is_idle(&self) -> bool {
        !self.context.map.is_busy() && self.context.map.committed().is_fully_loaded()
    }
}

impl User {
    fn with(document: Document) -> Self {
        let mut user = Self(Editor::new(document, Arc::new(|| {})));
        user.context.view.size = Vec2::new(1200.0, 800.0);
        user.wait_until_idle();
        user
    }

    /// An editor that looks straight down on one flat tile, after a script has run.
    fn above(script: &str, tool: ToolId) -> Self {
        let mut user = Self::with(flat(1, script));
        user.0.context.view.controller.camera =
            Camera::look_at(DVec3::new(128.0, 128.0, 250.0), DVec3::new(128.0, 128.0, 0.0));
        user.press(Command::Choose(tool));
        user
    }

    /// Lets the threads catch up, while no time passes for the editor.
    fn wait_until_idle(&mut self) {
        let deadline = Instant::now() + Duration::from_secs(60);
        loop {
            assert!(Instant::now() < deadline, "the editor never became idle");
            if self.context.map.receive() {
                self.0.context.view.controller = self.context.map.overview();
            }
            self.0
                .context
                .map
                .follow(self.play.as_ref().map_or(self.context.view.controller.focus(), |play| play.focus()));
            if self.is_idle() {
                return;
            }
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    fn wait(&mut self, frames: u32) {
        for _ in 0..frames {
            self.0.update(self.0.context.now + FRAME);
            self.wait_until_idle();
        }
    }

    fn send(&mut self, input: PointerInput) {
        self.0.input(input, self.0.context.now);
        self.wait(1);
    }

    fn on_screen(&self, (x, y): (f64, f64)) -> Vec2 {
        let ground = self.context.map.committed().ground().height(DVec2::new(x, y)).unwrap();
        self.context.view.camera().project(DVec3::new(x, y, ground), self.context.view.size).unwrap()
    }

    fn point_at(&mut self, position: (f64, f64)) {
        self.send(PointerInput::Move(self.on_screen(position)));
    }

    fn begin_drag(&mut self, from: (f64, f64), to: (f64, f64)) {
        self.point_at(from);
        self.send(PointerInput::Press(MouseButton::Left));
        for fraction in (1..=10).map(|step| f64::from(step) / 10.0) {
            self.point_at(DVec2::from(from).lerp(to.into(), fraction).into());
        }
    }

    fn drag(&mut self, from: (f64, f64), to: (f64, f64)) {
        self.begin_drag(from, to);
        self.send(PointerInput::Release(MouseButton::Left));
    }

    fn press(&mut self, command: Command) {
        self.perform(command);
        self.wait(1);
    }

    fn height(&self, x: f64, y: f64) -> f64 {
        self.context.map.shown().ground().height(DVec2::new(x, y)).unwrap()
    }

    fn burns(&self, x: f64, y: f64) -> bool {
        self.context.map.contents().lava.is_lava(
            DVec2::new(x, y),
            self.height(x, y),
            self.context.timeline.seconds,
        )
    }

    /// Drags a handle by this many points.
    fn drag_handle(&mut self, handle: ShapeHandle, by: (f32, f32)) {
        let from = tools::select::handles::all(&self.context)
            .iter()
            .find(|placed| placed.handle == handle)
            .unwrap()
            .on_screen;
        for input in [
            PointerInput::Move(from),
            PointerInput::Press(MouseButton::Left),
            PointerInput::Move(from + Vec2::from(by)),
            PointerInput::Release(MouseButton::Left),
        ] {
            self.send(input);
        }
    }

    fn click(&mut self, position: (f64, f64)) {
        self.drag(position, position);
    }

    fn shapes(&self) -> Vec<Shape> {
        self.context.map.contents().lava.iter().map(|placed| placed.shape.clone()).collect()
    }

    /// Lets the other threads work until something holds.
    fn until(&mut self, holds: impl Fn(&Editor) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(60);
        while !holds(self) {
            assert!(Instant::now() < deadline, "it never came true");
            std::thread::sleep(Duration::from_millis(2));
            self.wait(1);
        }
    }

    fn request(&mut self, request: Request) {
        self.context.map.send(request);
        self.wait_until_idle();
    }
}
