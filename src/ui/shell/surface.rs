//! The window's surface, and drawing a frame on it: the map, then egui.

use std::sync::Arc;

use glam::{UVec2, Vec2};
use wgpu::CurrentSurfaceTexture;
use winit::window::Window;

use crate::editor::Command;
use crate::error::{Error, Result};
use crate::lava::LavaRenderMode;
use crate::render::{Gpu, Quality, RenderTarget, Renderer};
use crate::ui::app::App;
use crate::view::Camera;
use crate::world::Contents;

pub(super) struct WindowSurface {
    pub gpu: Gpu,
    window: Arc<Window>,
    instance: wgpu::Instance,
    /// This is `None` from when the surface is lost until the next frame.
    surface: Option<wgpu::Surface<'static>>,
    config: wgpu::SurfaceConfiguration,
    is_configured: bool,
    renderer: Renderer,
    egui_renderer: egui_wgpu::Renderer,
    /// The view and the map that the heat histogram was last computed for.
    histogram_inputs: Option<(Camera, (LavaRenderMode, usize), Contents, f64)>,
}

impl WindowSurface {
    pub fn new(window: Arc<Window>, instance: wgpu::Instance) -> Result<Self> {
        let surface = instance.create_surface(window.clone()).map_err(|_| Gpu::no_adapter_error())?;
        let gpu = Gpu::new(&instance, Some(&surface))?;
        // wgpu would panic, and take the unsaved work with it.
        gpu.device.on_uncaptured_error(Arc::new(|error| {
            eprintln!("warning: a frame was not drawn: {error}");
            log::warn!("a frame was not drawn: {error}");
        }));
        let mut config = surface.get_default_config(&gpu.adapter, 1, 1).ok_or_else(Gpu::no_adapter_error)?;
        // Both the renderer and egui write sRGB values themselves.
        config.format =
            egui_wgpu::preferred_framebuffer_format(&surface.get_capabilities(&gpu.adapter).formats)
                .map_err(Error::new)?;
        config.present_mode = wgpu::PresentMode::AutoVsync;
        config.desired_maximum_frame_latency = 1;
        let egui_renderer = egui_wgpu::Renderer::new(&gpu.device, config.format, Default::default());
        let renderer = Renderer::new(&gpu, Quality::default_for(&gpu));
        Ok(Self {
            gpu,
            window,
            instance,
            surface: Some(surface),
            config,
            is_configured: false,
            renderer,
            egui_renderer,
            histogram_inputs: None,
        })
    }

    /// Returns whether another frame should be drawn straight away.
    pub fn draw(
        &mut self,
        app: &mut App,
        primitives: &[egui::ClippedPrimitive],
        mut textures: egui::TexturesDelta,
        scale: f32,
    ) -> Result<bool> {
        // egui sends each texture change once, so they are applied even when the frame is skipped.
        for (id, deltas) in textures.set.drain() {
            for delta in deltas.iter() {
                self.egui_renderer.update_texture(&self.gpu.device, &self.gpu.queue, id, delta);
            }
        }
        let needs_redraw = match self.next_texture()? {
            Ok(frame) => self.paint(frame, app, primitives, scale),
            Err(SkippedFrame { should_retry }) => should_retry,
        };
        for id in textures.free.drain() {
            self.egui_renderer.free_texture(&id);
        }
        Ok(needs_redraw)
    }

    fn next_texture(&mut self) -> Result<Result<wgpu::SurfaceTexture, SkippedFrame>> {
        let size = self.window.inner_size();
        if size.width == 0 || size.height == 0 || self.window.is_minimized() == Some(true) {
            return Ok(Err(SkippedFrame { should_retry: false }));
        }
        let surface = match &self.surface {
            Some(surface) => surface,
            None => {
                self.surface.insert(self.instance.create_surface(self.window.clone()).map_err(Error::new)?)
            }
        };
        if !self.is_configured || (self.config.width, self.config.height) != size.into() {
            (self.config.width, self.config.height) = size.into();
            surface.configure(&self.gpu.device, &self.config);
        }
        let next = surface.get_current_texture();
        self.is_configured = matches!(
            next,
            CurrentSurfaceTexture::Success(_)
                | CurrentSurfaceTexture::Timeout
                | CurrentSurfaceTexture::Occluded
        );
        Ok(match next {
            CurrentSurfaceTexture::Success(frame) | CurrentSurfaceTexture::Suboptimal(frame) => Ok(frame),
            CurrentSurfaceTexture::Occluded => Err(SkippedFrame { should_retry: false }),
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Outdated => {
                Err(SkippedFrame { should_retry: true })
            }
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => {
                self.surface = None;
                Err(SkippedFrame { should_retry: true })
            }
        })
    }

    fn paint(
        &mut self,
        frame: wgpu::SurfaceTexture,
        app: &mut App,
        primitives: &[egui::ClippedPrimitive],
        scale: f32,
    ) -> bool {
        let view = frame.texture.create_view(&Default::default());
        let pixels = UVec2::new(self.config.width, self.config.height);
        let in_pixels = |point: egui::Pos2| (Vec2::new(point.x, point.y) * scale).round().as_uvec2();
        let corner = in_pixels(app.viewport.rect.min).min(pixels - 1);
        let size = in_pixels(app.viewport.rect.max).clamp(corner + 1, pixels) - corner;
        self.renderer.quality = app.quality();
        let drawn =
            self.renderer.draw(&app.editor.scene(), &RenderTarget { view: &view, origin: corner, size });

        let Gpu { device, queue, .. } = &self.gpu;
        let descriptor =
            egui_wgpu::ScreenDescriptor { size_in_pixels: pixels.into(), pixels_per_point: scale };
        let mut encoder = device.create_command_encoder(&Default::default());
        let uploads = self.egui_renderer.update_buffers(device, queue, &mut encoder, primitives, &descriptor);
        let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
        let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("interface"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &view,
                depth_slice: None,
                resolve_target: None,
                ops,
            })],
            ..Default::default()
        });
        self.egui_renderer.render(&mut pass.forget_lifetime(), primitives, &descriptor);
        queue.submit(uploads.into_iter().chain([encoder.finish()]));
        self.window.pre_present_notify();
        queue.present(frame);
        let stats_changed =
            std::mem::replace(&mut app.comparison, drawn.live_and_baked) != drawn.live_and_baked;
        let has_started = app.editor.is_starting && app.editor.context.map.shown().is_fully_loaded();
        let has_changed = stats_changed
            || has_started
            || (!app.editor.is_starting && self.measure_heat(app, drawn.has_visible_lava));
        app.editor.is_starting &= !has_started;
        !drawn.is_full_quality
            || has_changed
            || (drawn.has_visible_lava && app.editor.command_state(Command::Flow).is_checked)
    }

    /// Updates the heat histogram. That waits for the GPU, so it is done only once a changed view has come to rest.
    fn measure_heat(&mut self, app: &mut App, shows_lava: bool) -> bool {
        if !shows_lava {
            self.histogram_inputs = None;
            return app.dock.histogram.take().is_some();
        }
        let scene = app.editor.scene();
        let look = scene.contents.look_index(app.editor.context.map.current_look);
        let inputs = (scene.camera, (scene.lava_mode, look), scene.contents.clone(), scene.arena_seconds);
        if scene.is_interacting || !app.dock.shows_ramp() || self.histogram_inputs.as_ref() == Some(&inputs) {
            return false;
        }
        app.dock.histogram = self.renderer.heat_histogram(scene.lava_mode, look).ok().flatten();
        self.histogram_inputs = Some(inputs);
        true
    }
}

struct SkippedFrame {
    should_retry: bool,
}
