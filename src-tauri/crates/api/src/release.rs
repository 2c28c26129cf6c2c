//! Whether this build is a signed release. `cargo xtask bundle` decides that as it compiles.

/// The minisign key that updates must be signed by, in Tauri's spelling. An unsigned build has none.
pub const KEY: Option<&str> = option_env!("WHITTLE_RELEASE_KEY");
/// Where releases are published.
pub const RELEASES: Option<&str> = option_env!("WHITTLE_RELEASES");

/// What `--version` says.
pub const NAME: &str =
    if KEY.is_some() { env!("CARGO_PKG_VERSION") } else { concat!(env!("CARGO_PKG_VERSION"), " (unsigned build)") };
