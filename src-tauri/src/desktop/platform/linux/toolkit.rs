//! Loads GTK and WebKit, which take 40 ms and 40 MB. `build/toolkit.rs` writes the stubs and the table.

#![allow(unsafe_code)]

use std::{
    error::Error,
    ffi::{CStr, c_char, c_void},
};

use libloading::os::unix::{Library, RTLD_GLOBAL, RTLD_LAZY};

std::arch::global_asm!(include_str!(concat!(env!("OUT_DIR"), "/toolkit.s")), options(att_syntax, raw));

#[repr(C)]
struct Row {
    /// Where the stub jumps.
    function: *const c_void,
    name: *const c_char,
}

// The linker defines these at each end of the section.
unsafe extern "C" {
    static mut __start_toolkit_table: [Row; 0];
    static mut __stop_toolkit_table: [Row; 0];
}

/// Must come before any use of the toolkit, on any thread.
pub fn load() -> Result<(), Box<dyn Error>> {
    for file in env!("TOOLKIT").split(' ') {
        // SAFETY: the loader would have run the same initialisers at the start. The library is never closed.
        unsafe { Library::open(Some(file), RTLD_LAZY | RTLD_GLOBAL) }?.into_raw();
    }
    let (start, stop) = ((&raw mut __start_toolkit_table).cast::<Row>(), (&raw mut __stop_toolkit_table).addr());
    // SAFETY: the section holds nothing but whole rows, and no stub is being called.
    let table = unsafe { std::slice::from_raw_parts_mut(start, (stop - start.addr()) / size_of::<Row>()) };
    let loaded = Library::this();
    for row in table {
        // SAFETY: the name ends with a NUL, and the address is only jumped to, with the caller's own arguments.
        row.function = unsafe { *loaded.get(CStr::from_ptr(row.name))? };
    }
    Ok(())
}
