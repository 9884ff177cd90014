//! The system's window: its icon and its size.

use winit::dpi::{LogicalSize, PhysicalSize};
use winit::event_loop::ActiveEventLoop;
use winit::window::{Icon, Window, WindowAttributes};

use super::desktop_entry;
use crate::editor::WindowSize;
use crate::ui::theme;

const USUAL_SIZE: WindowSize = WindowSize { width: 1440, height: 900, is_maximised: false };
/// The rest is left to the title bar and the desktop's panels.
const MOST_OF_THE_HEIGHT: f64 = 0.92;

/// It is hidden, until it has something to show.
pub(super) fn attributes(events: &ActiveEventLoop) -> WindowAttributes {
    // At a high scale, the interface shrinks to fit so few pixels.
    let least = PhysicalSize::new(theme::LEAST_ROOM.x, theme::LEAST_ROOM.y);
    let attributes = Window::default_attributes().with_title("Caldera").with_min_inner_size(least);
    #[cfg(all(unix, not(target_os = "macos")))]
    let attributes = {
        use desktop_entry::APP_ID;
        winit::platform::wayland::WindowAttributesExtWayland::with_name(attributes, APP_ID, APP_ID)
    };
    attributes.with_inner_size(fitted(USUAL_SIZE, events)).with_visible(false)
}

fn fitted(size: WindowSize, events: &ActiveEventLoop) -> LogicalSize<f64> {
    let monitor = events.primary_monitor().or_else(|| events.available_monitors().next());
    let room = monitor.map(|monitor| monitor.size().to_logical::<f64>(monitor.scale_factor()));
    let room = room.filter(|room| room.width > 1.0).unwrap_or(LogicalSize::new(4096.0, 4096.0));
    LogicalSize::new(
        room.width.min(size.width.into()),
        (MOST_OF_THE_HEIGHT * room.height).min(size.height.into()),
    )
}

pub(super) fn dress(window: &Window, remembered: Option<WindowSize>, events: &ActiveEventLoop) {
    let picture = image::load_from_memory(desktop_entry::ICON_PNG).ok().map(|picture| picture.into_rgba8());
    window.set_window_icon(
        picture.and_then(|picture| Icon::from_rgba(picture.to_vec(), picture.width(), picture.height()).ok()),
    );
    if let Some(size) = remembered.filter(|size| size.width > 0 && size.height > 0) {
        // Where the answer comes at once, the next frame reads it anyway.
        let _ = window.request_inner_size(fitted(size, events));
        window.set_maximized(size.is_maximised);
    }
}

/// A maximised window keeps the size that it had `before`.
pub(super) fn size_of(window: &Window, before: Option<WindowSize>) -> Option<WindowSize> {
    let LogicalSize { width, height } = window.inner_size().to_logical::<u32>(window.scale_factor());
    match window.is_maximized() {
        _ if width == 0 || height == 0 => before,
        true => Some(WindowSize { is_maximised: true, ..before.unwrap_or(USUAL_SIZE) }),
        false => Some(WindowSize { width, height, is_maximised: false }),
    }
}
