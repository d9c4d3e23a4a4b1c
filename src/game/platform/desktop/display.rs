//! What the window needs of a Linux desktop, which it can ask for only through the environment.

use std::env;

const X11: &str = "DISPLAY";
const WAYLAND: [&str; 2] = ["WAYLAND_DISPLAY", "WAYLAND_SOCKET"];

fn is_set(variable: &str) -> bool {
    env::var_os(variable).is_some_and(|value| !value.is_empty())
}

fn is_wayland() -> bool {
    cfg!(target_os = "linux") && WAYLAND.into_iter().any(is_set)
}

pub(super) fn exists() -> bool {
    !cfg!(target_os = "linux") || is_set(X11) || is_wayland()
}

/// winit hears of dropped files everywhere but on Wayland.
pub(in crate::game) fn takes_dropped_files() -> bool {
    !is_wayland()
}

/// Call this before any thread is started. Otherwise it does nothing.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
pub(super) fn adjust_environment() {
    if !std::fs::read_dir("/proc/self/task").is_ok_and(|threads| threads.count() == 1) {
        return;
    }
    // Dropped files and the clipboard work through XWayland, and Bevy has no way to ask winit for it.
    if is_wayland() && is_set(X11) && x11rb::connect(None).is_ok() {
        for variable in WAYLAND {
            // SAFETY: there is no other thread that could be reading the environment.
            unsafe { env::remove_var(variable) };
        }
    }
    // Where there is no Vulkan, this makes wgpu pass over desktop OpenGL, which it mishandles below
    // 4.3, and take OpenGL ES. Mesa offers that on all such hardware.
    // SAFETY: as above.
    unsafe { env::set_var("MESA_GL_VERSION_OVERRIDE", "3.1") };
}
