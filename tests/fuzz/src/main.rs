//! Fuzzes one of Whittle's own parsers: the one that `WHITTLE_FUZZ` names. Arguments go to libFuzzer.
//! It keeps its files in the current folder. `cargo xtask fuzz` builds it with counters, and runs it.

#![cfg_attr(target_os = "linux", no_main)]

#[cfg(target_os = "linux")]
mod input;
#[cfg(target_os = "linux")]
mod targets;

#[cfg(target_os = "linux")]
libfuzzer_sys::fuzz_target!(init: targets::CHOSEN.sow(), |bytes: &[u8]| (targets::CHOSEN.check)(bytes));

#[cfg(not(target_os = "linux"))]
fn main() {
    eprintln!("The fuzzer runs only on Linux.");
}
