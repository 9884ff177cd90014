//! The event loop. It draws only when something has happened or something moves.

pub(super) mod bare_window;
pub(super) mod crash;
pub(super) mod launch;
mod surface;
mod window;

use std::sync::Arc;
use std::time::Instant;

use egui_winit::accesskit_winit::{self, WindowEvent as ReaderEvent};
use surface::WindowSurface;
use winit::application::ApplicationHandler;
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoopProxy};
use winit::window::{Window, WindowId};

use super::app::App;
use super::dialogs::FileIntent;
use crate::editor::Notice;
use crate::error::{Error, Result};
use crate::render::{Gpu, Quality};

pub(super) enum ShellEvent {
    /// Another thread has something to show.
    Wake,
    ScreenReader(ReaderEvent),
}

impl From<accesskit_winit::Event> for ShellEvent {
    fn from(event: accesskit_winit::Event) -> Self {
        Self::ScreenReader(event.window_event)
    }
}

/// Blocks until the map has loaded, and returns the app.
type StartApp = Box<dyn FnOnce() -> Result<App>>;

pub(super) struct Shell {
    pub outcome: Result<()>,
    ctx: egui::Context,
    proxy: EventLoopProxy<ShellEvent>,
    start: Option<StartApp>,
    open: Option<OpenWindow>,
    on_first_frame: Option<fn()>,
}

struct OpenWindow {
    app: App,
    surface: WindowSurface,
    input: egui_winit::State,
    window: Arc<Window>,
    title: String,
}

impl Shell {
    pub fn new(
        ctx: egui::Context,
        proxy: EventLoopProxy<ShellEvent>,
        start: StartApp,
        on_first_frame: Option<fn()>,
    ) -> Self {
        Self { outcome: Ok(()), ctx, proxy, start: Some(start), open: None, on_first_frame }
    }

    /// Recovers the app after a panic. The surface and the clipboard have outlived their display, so they are leaked.
    pub fn abandon(self) -> Option<App> {
        let OpenWindow { app, surface, input, window, .. } = self.open?;
        std::mem::forget((surface, input, window));
        Some(app)
    }

    fn open_window(&mut self, start: StartApp, events: &ActiveEventLoop) -> Result<()> {
        let window = Arc::new(events.create_window(window::attributes(events)).map_err(Error::new)?);
        let surface = WindowSurface::new(window.clone(), Gpu::instance_for(events.owned_display_handle()))?;
        let mut app = start()?;
        let adapter = surface.gpu.adapter.get_info();
        app.automatic_quality = Quality::default_for(&surface.gpu);
        app.help.system.adapter = format!("{} on {:?}", adapter.name, adapter.backend);
        log::info!("drawing with {}, {} {}", app.help.system.adapter, adapter.driver, adapter.driver_info);
        let scale = window.scale_factor() as f32;
        let max_texture_side = surface.gpu.device.limits().max_texture_dimension_2d as usize;
        let mut input = egui_winit::State::new(
            self.ctx.clone(),
            egui::ViewportId::ROOT,
            &window,
            Some(scale),
            None,
            Some(max_texture_side),
        );
        input.init_accesskit(events, &window, self.proxy.clone());
        window::apply_icon_and_size(&window, app.preferences.window, events);
        window.set_visible(true);
        self.open = Some(OpenWindow { app, surface, input, window, title: String::new() });
        Ok(())
    }

    fn frame(&mut self, events: &ActiveEventLoop) -> Result<()> {
        let Some(OpenWindow { app, surface, input, window, title }) = &mut self.open else { return Ok(()) };
        let output = self.ctx.run_ui(input.take_egui_input(window), |ui| app.show(ui));
        input.handle_platform_output(window, output.platform_output);
        let primitives = self.ctx.tessellate(output.shapes, output.pixels_per_point);
        let mut needs_redraw =
            surface.draw(app, &primitives, output.textures_delta, output.pixels_per_point)?;
        if !app.editor.is_starting
            && let Some(on_first_frame) = self.on_first_frame.take()
        {
            surface.gpu.wait()?;
            on_first_frame();
            events.exit();
        }
        if crash::has_panicked() {
            let log = app.help.system.folders.as_ref().map(|folders| folders.log.as_path());
            let cause = crash::recovery_advice(&app.editor.context.map, None, log);
            app.editor
                .context
                .map
                .notices
                .push(Notice::Failed { doing: "Caldera met a bug. Save, and start it again", cause });
            needs_redraw = true;
        }
        if *title != app.title() {
            *title = app.title();
            window.set_title(title);
        }
        let delay =
            output.viewport_output.get(&egui::ViewportId::ROOT).map(|viewport| viewport.repaint_delay);
        let next = delay.and_then(|delay| Instant::now().checked_add(delay));
        events.set_control_flow(next.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
        if needs_redraw {
            window.request_redraw();
        }
        if app.files.is_quitting() {
            events.exit();
        }
        Ok(())
    }

    fn request_frame(&self) {
        if let Some(open) = &self.open {
            open.window.request_redraw();
        }
    }

    fn stop_on_error(&mut self, events: &ActiveEventLoop, outcome: Result<()>) {
        if let Err(cause) = &outcome {
            log::error!("{cause}");
            self.outcome = outcome;
            events.exit();
        }
    }
}

impl ApplicationHandler<ShellEvent> for Shell {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if let Some(start) = self.start.take() {
            let outcome = self.open_window(start, events);
            self.stop_on_error(events, outcome);
        }
    }

    fn new_events(&mut self, events: &ActiveEventLoop, cause: StartCause) {
        if let StartCause::ResumeTimeReached { .. } = cause {
            events.set_control_flow(ControlFlow::Wait);
            self.request_frame();
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, message: ShellEvent) {
        match (message, &mut self.open) {
            (ShellEvent::ScreenReader(ReaderEvent::InitialTreeRequested), _) => self.ctx.enable_accesskit(),
            (ShellEvent::ScreenReader(ReaderEvent::AccessibilityDeactivated), _) => {
                self.ctx.disable_accesskit()
            }
            (ShellEvent::ScreenReader(ReaderEvent::ActionRequested(request)), Some(open)) => {
                open.input.on_accesskit_action_request(request)
            }
            _ => {}
        }
        self.request_frame();
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(OpenWindow { app, input, window, .. }) = &mut self.open else { return };
        match event {
            WindowEvent::RedrawRequested => {
                let outcome = self.frame(events);
                self.stop_on_error(events, outcome);
                return;
            }
            WindowEvent::CloseRequested => {
                // The prompt about unsaved work must be visible.
                window.set_minimized(false);
                app.editor.finish_drag();
                app.files.request(FileIntent::Quit);
            }
            WindowEvent::Resized(_) => {
                app.preferences.window = window::size_of(window, app.preferences.window)
            }
            _ => {}
        }
        let _ = input.on_window_event(window, &event);
        self.request_frame();
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface and the clipboard must be dropped before the display is.
        if let Some(OpenWindow { mut app, .. }) = self.open.take() {
            app.preferences_file.save(&app.preferences);
        }
    }
}
