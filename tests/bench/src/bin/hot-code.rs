//! Run by `cargo xtask hot`.

fn main() {
    #[cfg(target_os = "linux")]
    whittle_bench::hot::list();
    #[cfg(not(target_os = "linux"))]
    eprintln!("Hot code is listed only on Linux.");
}
