//! On Windows a released `whittle-desktop` has no console, or one would open beside its window.

/// Joins the terminal that started this process, if one did, to print there and to end with it.
pub fn join() {
    // SAFETY: it takes no pointer, and fails harmlessly if this process has a console or its parent has none.
    #[cfg(windows)]
    #[allow(unsafe_code)]
    unsafe {
        use windows_sys::Win32::System::Console::{ATTACH_PARENT_PROCESS, AttachConsole};
        AttachConsole(ATTACH_PARENT_PROCESS);
    }
}
