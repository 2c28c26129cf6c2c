//! Whether WebKit draws with the GPU.

use std::{env, fs};

const SWITCH: &str = "WEBKIT_DISABLE_COMPOSITING_MODE";

/// With no GPU, WebKit would draw through Mesa's imitation of one, at three times the cost and with 100 MB more.
/// It has to be told before its first view exists, which Tauri allows only through the environment.
#[allow(unsafe_code)]
pub fn choose_drawing() {
    if env::var_os(SWITCH).is_none() && !has_gpu() {
        // Noted first, so that the person's editor, terminal and Claude Code do not get the switch.
        whittle_programs::own_variables();
        // SAFETY: `main` calls this first, before there is another thread to read the environment.
        unsafe { env::set_var(SWITCH, "1") };
    }
}

/// A driver that can draw has a render node, except NVIDIA's own in some set-ups, and WSL's.
fn has_gpu() -> bool {
    let has = |folder, device: &str| {
        let mut entries = fs::read_dir(folder).into_iter().flatten().flatten();
        entries.any(|entry| entry.file_name().to_string_lossy().starts_with(device))
    };
    has("/dev/dri", "renderD") || has("/dev", "nvidia") || has("/dev", "dxg")
}
