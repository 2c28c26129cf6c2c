//! Memory that the allocator holds on to.

/// Gives back what has been freed. glibc would keep it, and the other allocators need no asking.
pub fn release_freed() {
    // SAFETY: `malloc_trim` has no preconditions and may be called from any thread.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[allow(unsafe_code)]
    unsafe {
        libc::malloc_trim(0);
    }
}
