//! The operating system's window: its icon and its size.

use winit::dpi::{LogicalSize, PhysicalSize};
use winit::event_loop::ActiveEventLoop;
use winit::window::{Icon, Window, WindowAttributes};

use crate::editor::WindowSize;
use crate::ui::{desktop_entry, theme};

const DEFAULT_SIZE: WindowSize = WindowSize { width: 1440, height: 900, is_maximised: false };
/// The fraction of the monitor's height that the window may take. The rest is for the title bar and taskbars.
const MAX_HEIGHT_FRACTION: f64 = 0.92;

/// The window starts hidden, until it has something to show.
pub(super) fn attributes(events: &ActiveEventLoop) -> WindowAttributes {
    // The minimum is in physical pixels: at a high scale factor, the interface shrinks to fit.
    let min_size = PhysicalSize::new(theme::MIN_WINDOW_SIZE.x, theme::MIN_WINDOW_SIZE.y);
    let attributes = Window::default_attributes().with_title("Caldera").with_min_inner_size(min_size);
    #[cfg(all(unix, not(target_os = "macos")))]
    let attributes = {
        use desktop_entry::APP_ID;
        winit::platform::wayland::WindowAttributesExtWayland::with_name(attributes, APP_ID, APP_ID)
    };
    attributes.with_inner_size(fit_to_monitor(DEFAULT_SIZE, events)).with_visible(false)
}

fn fit_to_monitor(size: WindowSize, events: &ActiveEventLoop) -> LogicalSize<f64> {
    let monitor = events.primary_monitor().or_else(|| events.available_monitors().next());
    let available = monitor.map(|monitor| monitor.size().to_logical::<f64>(monitor.scale_factor()));
    let available =
        available.filter(|available| available.width > 1.0).unwrap_or(LogicalSize::new(4096.0, 4096.0));
    LogicalSize::new(
        available.width.min(size.width.into()),
        (MAX_HEIGHT_FRACTION * available.height).min(size.height.into()),
    )
}

pub(super) fn apply_icon_and_size(window: &Window, remembered: Option<WindowSize>, events: &ActiveEventLoop) {
    let icon = image::load_from_memory(desktop_entry::ICON_PNG).ok().map(|icon| icon.into_rgba8());
    window.set_window_icon(
        icon.and_then(|icon| Icon::from_rgba(icon.to_vec(), icon.width(), icon.height()).ok()),
    );
    if let Some(size) = remembered.filter(|size| size.width > 0 && size.height > 0) {
        // If the new size is returned at once, the next frame reads it anyway.
        let _ = window.request_inner_size(fit_to_monitor(size, events));
        window.set_maximized(size.is_maximised);
    }
}

/// The size to remember. A maximised window keeps the size that it had `before`.
pub(super) fn size_of(window: &Window, before: Option<WindowSize>) -> Option<WindowSize> {
    let LogicalSize { width, height } = window.inner_size().to_logical::<u32>(window.scale_factor());
    if width == 0 || height == 0 {
        before
    } else if window.is_maximized() {
        Some(WindowSize { is_maximised: true, ..before.unwrap_or(DEFAULT_SIZE) })
    } else {
        Some(WindowSize { width, height, is_maximised: false })
    }
}
