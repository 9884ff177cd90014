//! The event loop. It draws only when something has happened or something moves.

use std::path::Path;
use std::sync::Arc;
use std::thread;
use std::time::Instant;

use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Window, WindowId};

use super::app::App;
use super::files::{Files, Intent};
use super::screen::Screen;
use super::theme;
use crate::assets;
use crate::editor::{Editor, Preferences};
use crate::error::{Error, Result};
use crate::lava::Mode;
use crate::monitor::Monitor;
use crate::render::{Gpu, Quality};
use crate::script::Template;
use crate::store::Document;

const USUAL_SIZE: LogicalSize<f64> = LogicalSize::new(1440.0, 900.0);
const LEAST_SIZE: LogicalSize<f64> = LogicalSize::new(910.0, 520.0);

/// Another thread has something to show.
struct Wake;

struct Shell {
    app: App,
    ctx: egui::Context,
    open: Option<OpenWindow>,
    outcome: Result<()>,
}

struct OpenWindow {
    screen: Screen,
    input: egui_winit::State,
    window: Arc<Window>,
    title: String,
}

/// Opens the editor on a map, or on a copy of the sample arena.
pub(crate) fn run(map: Option<&Path>, mode: Mode) -> Result<()> {
    let opened = map.map(crate::vcs::open_merging).transpose()?.map(Document::with_attachments);
    let no_display =
        |_| Error::new("the editor found no display; `caldera --help` lists the commands that need none");
    let events = EventLoop::with_user_event().build().map_err(no_display)?;
    thread::spawn(assets::built_in_textures);
    let document = opened.map_or_else(|| Template::Arena.at_sample_size(&Monitor::default()), Ok)?;

    let ctx = egui::Context::default();
    theme::install(&ctx);
    let (proxy, main_thread) = (events.create_proxy(), thread::current().id());
    let wake = Arc::new(move || drop(proxy.send_event(Wake)));
    let wake_egui = wake.clone();
    // The main thread's own requests come back in each frame's output.
    ctx.set_request_repaint_callback(move |_| {
        if thread::current().id() != main_thread {
            wake_egui();
        }
    });
    let mut app = App::new(Editor::new(document, wake), Files::new(true), Preferences::usual_file());
    app.editor.mode = mode;
    let mut shell = Shell { app, ctx, open: None, outcome: Ok(()) };
    events.run_app(&mut shell).map_err(Error::new)?;
    shell.outcome
}

impl Shell {
    fn open_window(&mut self, events: &ActiveEventLoop) -> Result<()> {
        let monitor =
            events.primary_monitor().map(|monitor| monitor.size().to_logical::<f64>(monitor.scale_factor()));
        let room = monitor.filter(|size| size.width > LEAST_SIZE.width).unwrap_or(USUAL_SIZE);
        let size =
            LogicalSize::new(USUAL_SIZE.width.min(room.width), USUAL_SIZE.height.min(0.92 * room.height));
        let title = self.app.title();
        let attributes = Window::default_attributes()
            .with_title(&title)
            .with_inner_size(size)
            .with_min_inner_size(LEAST_SIZE)
            .with_visible(false);
        let window = Arc::new(events.create_window(attributes).map_err(Error::new)?);
        let display = Box::new(events.owned_display_handle());
        let screen = Screen::new(
            window.clone(),
            Gpu::instance(wgpu::InstanceDescriptor::new_with_display_handle_from_env(display)),
        )?;
        self.app.automatic_quality = Quality::suited_to(&screen.gpu);
        let (scale, largest) =
            (window.scale_factor() as f32, screen.gpu.device.limits().max_texture_dimension_2d as usize);
        let input = egui_winit::State::new(
            self.ctx.clone(),
            egui::ViewportId::ROOT,
            &window,
            Some(scale),
            None,
            Some(largest),
        );
        window.set_visible(true);
        self.open = Some(OpenWindow { screen, input, window, title });
        Ok(())
    }

    fn frame(&mut self, events: &ActiveEventLoop) -> Result<()> {
        let Some(OpenWindow { screen, input, window, title }) = &mut self.open else { return Ok(()) };
        let output = self.ctx.run_ui(input.take_egui_input(window), |ui| self.app.show(ui));
        input.handle_platform_output(window, output.platform_output);
        let primitives = self.ctx.tessellate(output.shapes, output.pixels_per_point);
        let wants_another =
            screen.draw(&mut self.app, &primitives, output.textures_delta, output.pixels_per_point)?;
        if *title != self.app.title() {
            *title = self.app.title();
            window.set_title(title);
        }
        let delay =
            output.viewport_output.get(&egui::ViewportId::ROOT).map(|viewport| viewport.repaint_delay);
        let next = delay.and_then(|delay| Instant::now().checked_add(delay));
        events.set_control_flow(next.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
        if wants_another {
            window.request_redraw();
        }
        if self.app.files.is_quitting() {
            events.exit();
        }
        Ok(())
    }

    fn request_frame(&self) {
        self.open.iter().for_each(|open| open.window.request_redraw());
    }

    fn stop_on_error(&mut self, events: &ActiveEventLoop, outcome: Result<()>) {
        if outcome.is_err() {
            self.outcome = outcome;
            events.exit();
        }
    }
}

impl ApplicationHandler<Wake> for Shell {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.open.is_none() {
            let outcome = self.open_window(events);
            self.stop_on_error(events, outcome);
        }
    }

    fn new_events(&mut self, events: &ActiveEventLoop, cause: StartCause) {
        if let StartCause::ResumeTimeReached { .. } = cause {
            events.set_control_flow(ControlFlow::Wait);
            self.request_frame();
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, _: Wake) {
        self.request_frame();
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = &mut self.open else { return };
        match event {
            WindowEvent::RedrawRequested => {
                let outcome = self.frame(events);
                return self.stop_on_error(events, outcome);
            }
            WindowEvent::CloseRequested => {
                // The question about unsaved work must be seen.
                open.window.set_minimized(false);
                self.app.editor.finish_gesture();
                self.app.files.intend(Intent::Quit);
            }
            _ => drop(open.input.on_window_event(&open.window, &event)),
        }
        self.request_frame();
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface and the clipboard must go before the display does.
        self.open = None;
    }
}
