//! A minimal wgpu window: the baseline that `caldera bench` compares the editor's startup time with.

use std::sync::Arc;

use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::WindowId;

use super::{launch, window};
use crate::error::{Error, Result};
use crate::render::Gpu;

struct BareWindow {
    on_first_frame: fn(),
    outcome: Result<()>,
}

/// Opens a window of the editor's size, and clears it once.
pub(crate) fn show_bare_window(on_first_frame: fn()) -> Result<()> {
    let mut bare = BareWindow { on_first_frame, outcome: Ok(()) };
    launch::event_loop::<()>()?.run_app(&mut bare).map_err(Error::new).and(bare.outcome)
}

impl BareWindow {
    fn clear(&self, events: &ActiveEventLoop) -> Result<()> {
        let window = Arc::new(
            events.create_window(window::attributes(events).with_visible(true)).map_err(Error::new)?,
        );
        let instance = Gpu::instance_for(events.owned_display_handle());
        let surface = instance.create_surface(window.clone()).map_err(Error::new)?;
        let gpu = Gpu::new(&instance, Some(&surface))?;
        let size = window.inner_size();
        let config = surface
            .get_default_config(&gpu.adapter, size.width, size.height)
            .ok_or_else(Gpu::no_adapter_error)?;
        surface.configure(&gpu.device, &config);
        let (wgpu::CurrentSurfaceTexture::Success(frame) | wgpu::CurrentSurfaceTexture::Suboptimal(frame)) =
            surface.get_current_texture()
        else {
            return Err(Error::new("the window's surface gave no frame to draw on"));
        };
        gpu.clear(&frame.texture.create_view(&Default::default()));
        gpu.queue.present(frame);
        gpu.wait()?;
        (self.on_first_frame)();
        Ok(())
    }
}

impl ApplicationHandler for BareWindow {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        self.outcome = self.clear(events);
        events.exit();
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, _: WindowEvent) {}
}
