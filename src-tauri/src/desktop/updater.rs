//! Fetches and verifies updates with Tauri's plugin. No window has permission to call the plugin itself.

mod replace;

use std::time::Duration;

use tauri::{AppHandle, async_runtime::block_on, utils::platform::bundle_type};
use tauri_plugin_updater::{Error as Fault, Update, UpdaterExt};
use tokio_util::sync::CancellationToken;
use whittle_host::{Offer, Publisher, Updater};
use whittle_store::{Code, Error, Result};

pub use replace::{Successor, hand_over};

use crate::shell::Shell;

const CHECK_TIME: Duration = Duration::from_secs(30);
const SILENCE: Duration = Duration::from_secs(60);
/// A download is held in memory until it is verified.
const MAX_PACKAGE_MB: u64 = 512;

impl Updater for Shell {
    fn is_packaged(&self) -> bool {
        bundle_type().is_some() && replace::program(&self.0).is_some()
    }

    fn check(&self, Publisher { key, releases }: &Publisher) -> Result<Option<Box<dyn Offer>>> {
        let manifest = format!("{releases}/latest/download/latest-{{{{target}}}}-{{{{arch}}}}.json");
        let check = async {
            let builder = self.0.updater_builder().pubkey(key).endpoints(vec![manifest.parse()?])?;
            let builder = builder.configure_client(|client| client.user_agent("whittle").read_timeout(SILENCE));
            // Windows' installer would otherwise repeat this launch's arguments, a restore among them.
            let builder = builder.restart_after_install(false).installer_args(replace::installer_args(&self.0));
            builder.timeout(CHECK_TIME).build()?.check().await
        };
        let update = block_on(check).map_err(|fault| explain(&fault, releases))?;
        Ok(update.map(|update| Box::new(Found { app: self.0.clone(), update, releases: releases.clone() }) as _))
    }

    fn restart_at_exit(&self) {
        replace::restart_at_exit(&self.0);
    }
}

struct Found {
    app: AppHandle,
    update: Update,
    releases: String,
}

impl Offer for Found {
    fn version(&self) -> &str {
        &self.update.version
    }

    fn download(&self, stop: &CancellationToken, on_percent: &dyn Fn(u8)) -> Result<Vec<u8>> {
        let (end, mut received, mut told) = (stop.child_token(), 0, 0);
        let on_chunk = |length: usize, whole: Option<u64>| {
            received += length as u64;
            if received.max(whole.unwrap_or(0)) > MAX_PACKAGE_MB << 20 {
                end.cancel();
            }
            let percent = whole.and_then(|whole| (received * 100).checked_div(whole)).unwrap_or(0).min(100) as u8;
            if std::mem::replace(&mut told, percent) != percent {
                on_percent(percent);
            }
        };
        match block_on(end.run_until_cancelled(self.update.download(on_chunk, || ()))) {
            _ if stop.is_cancelled() => Err(Error::new(Code::Cancelled, "It was stopped, and nothing was installed.")),
            Some(package) => package.map_err(|fault| explain(&fault, &self.releases)),
            None => Err(Error::new(
                Code::Limit,
                format!("The download is over {MAX_PACKAGE_MB} MB, so it is no package of Whittle's. Try again later."),
            )),
        }
    }

    fn install(&self, package: Vec<u8>) -> Result<()> {
        replace::install(&self.app, &self.update, package, &self.releases)
    }
}

/// No word of the server's is passed on.
fn explain(fault: &Fault, releases: &str) -> Error {
    let refused = |why: &str| {
        let next = "Try again later, and report it if it happens again.";
        Error::new(Code::Denied, format!("The download {why}, so nothing was installed. {next}"))
    };
    let unavailable = |message: String| Error::new(Code::Unavailable, message);
    match fault {
        Fault::Minisign(_) | Fault::Base64(_) | Fault::SignatureUtf8(_) => refused("does not bear Whittle's signature"),
        Fault::SignedVersionMismatch { .. } | Fault::MissingSignedVersion => {
            refused("was not signed as the version that it claims to be")
        }
        Fault::TargetNotFound(_) | Fault::TargetsNotFound(_) => {
            unavailable(format!("The latest version has no package of this kind. See what there is at {releases}."))
        }
        Fault::Reqwest(cause) if cause.is_connect() || cause.is_timeout() || cause.is_request() => {
            unavailable(format!("Could not reach {releases}. Check your connection, and try again."))
        }
        Fault::Reqwest(_) | Fault::ReleaseNotFound | Fault::Serialization(_) | Fault::Network(_) => {
            unavailable(format!("{releases} gave no whole release that Whittle can read. Try again later."))
        }
        other => unavailable(format!("The updater failed: {other}. Install the package from {releases}.")),
    }
}
