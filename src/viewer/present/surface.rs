//! The window as a Vulkan surface, for a device that has said that it can present there.

use anyhow::{Context, Result, ensure};
use ash::{khr, vk};
use raw_window_handle::{HasDisplayHandle, HasWindowHandle, RawDisplayHandle, RawWindowHandle};
use winit::window::Window;

use crate::gpu::{Adapter, Instance};

/// Fails unless a device can present to this kind of window. It comes before any surface exists, since the loader can
/// crash on handing one to a driver that lacks the window system's extension.
pub fn check_support(adapter: &Adapter, window: &Window) -> Result<()> {
    const UNSUPPORTED: &str = "its driver does not support this display";
    ensure!(adapter.has(khr::swapchain::NAME), "it has no VK_KHR_swapchain");
    let (family, _) = adapter.queue_family().context("it has no graphics queue")?;
    let (instance @ Instance { entry, raw, .. }, device) = (&*adapter.instance, adapter.raw);
    let supported = match (window.display_handle()?.as_raw(), window.window_handle()?.as_raw()) {
        (RawDisplayHandle::Xlib(display), RawWindowHandle::Xlib(handle)) => {
            ensure!(instance.has(khr::xlib_surface::NAME), UNSUPPORTED);
            // NVIDIA's 580 driver crashes on the question itself.
            #[cfg(all(unix, not(target_os = "macos")))]
            ensure!(
                adapter.core.vendor_id != 0x10de || has_glx()?,
                "NVIDIA's driver needs GLX, which the display lacks"
            );
            let display = display.display.context("the display has no connection")?.as_ptr();
            let functions = khr::xlib_surface::Instance::new(entry, raw);
            // SAFETY: the extension is enabled, and the window keeps its display open.
            unsafe {
                functions.get_physical_device_xlib_presentation_support(device, family, display, handle.visual_id as _)
            }
        }
        (RawDisplayHandle::Wayland(mut display), _) => {
            ensure!(instance.has(khr::wayland_surface::NAME), UNSUPPORTED);
            let functions = khr::wayland_surface::Instance::new(entry, raw);
            // SAFETY: as above.
            unsafe {
                functions.get_physical_device_wayland_presentation_support(device, family, display.display.as_mut())
            }
        }
        (RawDisplayHandle::Windows(_), _) => {
            ensure!(instance.has(khr::win32_surface::NAME), UNSUPPORTED);
            let functions = khr::win32_surface::Instance::new(entry, raw);
            // SAFETY: the extension is enabled.
            unsafe { functions.get_physical_device_win32_presentation_support(device, family) }
        }
        // On macOS every device can present to any layer.
        _ => instance.has(ash::ext::metal_surface::NAME),
    };
    ensure!(supported, UNSUPPORTED);
    Ok(())
}

#[cfg(all(unix, not(target_os = "macos")))]
fn has_glx() -> Result<bool> {
    use x11rb::connection::RequestConnection;
    Ok(x11rb::connect(None)?.0.extension_information("GLX")?.is_some())
}

/// # Safety
/// [`check_support`] must have passed, and the window must outlive the surface.
#[cfg(not(target_os = "macos"))]
pub unsafe fn create(instance: &Instance, window: &Window) -> Result<vk::SurfaceKHR> {
    let (display, handle) = (window.display_handle()?.as_raw(), window.window_handle()?.as_raw());
    // SAFETY: the caller's promise.
    Ok(unsafe { ash_window::create_surface(&instance.entry, &instance.raw, display, handle, None) }?)
}

/// ash-window's layer keeps the scale of the display that the window opened on. This one follows the window.
///
/// # Safety
/// [`check_support`] must have passed, and the window must outlive the surface.
#[cfg(target_os = "macos")]
pub unsafe fn create(instance: &Instance, window: &Window) -> Result<vk::SurfaceKHR> {
    /// Each would be added to the view for good, so the one window's surfaces share it.
    static LAYER: std::sync::OnceLock<raw_window_metal::Layer> = std::sync::OnceLock::new();
    let RawWindowHandle::AppKit(handle) = window.window_handle()?.as_raw() else {
        anyhow::bail!("the window is not AppKit's");
    };
    // SAFETY: the view is alive, and winit gives its handle only to the main thread.
    let layer = LAYER.get_or_init(|| unsafe { raw_window_metal::Layer::from_ns_view(handle.ns_view) });
    let info = vk::MetalSurfaceCreateInfoEXT::default().layer(layer.as_ptr().as_ptr());
    let functions = ash::ext::metal_surface::Instance::new(&instance.entry, &instance.raw);
    // SAFETY: the extension is enabled, and the layer is never freed.
    Ok(unsafe { functions.create_metal_surface(&info, None) }?)
}
