//! How wasmtime is set up. The build script compiles QuickJS with this, and an engine that differs refuses the result.

use wasmtime::{Config, Inlining};

pub fn config() -> Config {
    let mut config = Config::new();
    config.epoch_interruption(true).compiler_inlining(Inlining::Yes);
    // Faults are located by QuickJS's stack; wasmtime's own would only name C functions.
    config.wasm_backtrace_max_frames(None).generate_address_map(false);
    config
}
