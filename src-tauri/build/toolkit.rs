//! Keeps GTK and WebKit from being loaded with `whittle-desktop`, since a host with no window has no use for them.
//!
//! Linux has no delayed loading, so this writes a stub for each of their functions, which jumps through a table. With
//! those defined, the linker needs none of the libraries, and keeps only the stubs that are called.
//! `src/desktop/platform/linux/toolkit.rs` fills the table.

use std::{collections::BTreeSet, env, error::Error, fs, path::Path};

use object::{Object, ObjectSymbol, SymbolKind};

/// Each as pkg-config names it, and as the loader does.
const LIBRARIES: [(&str, &str); 11] = [
    ("webkit2gtk-4.1", "libwebkit2gtk-4.1.so.0"),
    ("javascriptcoregtk-4.1", "libjavascriptcoregtk-4.1.so.0"),
    ("libsoup-3.0", "libsoup-3.0.so.0"),
    ("gtk+-3.0", "libgtk-3.so.0"),
    ("gdk-3.0", "libgdk-3.so.0"),
    ("gdk-pixbuf-2.0", "libgdk_pixbuf-2.0.so.0"),
    ("cairo", "libcairo.so.2"),
    ("gio-2.0", "libgio-2.0.so.0"),
    ("gobject-2.0", "libgobject-2.0.so.0"),
    ("glib-2.0", "libglib-2.0.so.0"),
    ("dbus-1", "libdbus-1.so.3"),
];

pub fn defer() -> Result<(), Box<dyn Error>> {
    println!("cargo::rustc-check-cfg=cfg(deferred_toolkit)");
    // The stubs are machine code. Other targets link as usual.
    if env::var("TARGET")? != "x86_64-unknown-linux-gnu" {
        return Ok(());
    }
    let mut functions = BTreeSet::new();
    for (package, file) in LIBRARIES {
        let bytes = fs::read(Path::new(&pkg_config::get_variable(package, "libdir")?).join(file))?;
        let library = object::File::parse(&*bytes)?;
        let exported = library.dynamic_symbols().filter(|it| it.is_definition() && it.kind() == SymbolKind::Text);
        // The rest is private, or C++.
        functions.extend(exported.flat_map(|it| it.name()).filter(|name| !name.starts_with('_')).map(String::from));
    }
    let stubs: String = functions.iter().enumerate().map(|(index, name)| stub(index, name)).collect();
    fs::write(Path::new(&env::var("OUT_DIR")?).join("toolkit.s"), stubs)?;
    println!("cargo::rustc-cfg=deferred_toolkit");
    println!("cargo::rustc-env=TOOLKIT={}", LIBRARIES.map(|(_, file)| file).join(" "));
    println!("cargo::rustc-link-arg-bin=whittle-desktop=-Wl,-z,start-stop-gc");
    Ok(())
}

/// The stub, its row of the table and its name, each in a section that the linker can drop. It is hidden, or the
/// libraries would call it in place of one another.
fn stub(index: usize, name: &str) -> String {
    format!(
        r#"
.pushsection .text.{name},"ax"
.globl {name}
.hidden {name}
.type {name},@function
{name}: jmp *.Lrow_{name}(%rip)
.section toolkit_table,"aw",@progbits,unique,{index}
.balign 8
.Lrow_{name}: .quad 0, .Lname_{name}
.section .rodata.{name},"a"
.Lname_{name}: .asciz "{name}"
.popsection"#
    )
}
