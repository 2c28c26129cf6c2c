//! `whittle-desktop`: the host, in a window, in the tray, or with no display at all.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod app;
mod clicks;
mod dialogs;
mod dock;
mod drops;
mod login;
mod menu;
mod notifications;
mod platform;
mod shell;
mod shortcut;
mod tray;
mod updater;
mod window;

use std::{process::ExitCode, sync::Arc};

use clap::Parser;
use whittle_api::{Presence, commands::Raise};
use whittle_cli::{DesktopArgs, Output, restored_root, show_status};
use whittle_host::{Claim, Host, claim, restore_root};
use whittle_platform::{console, desktop::has_display};
use whittle_store::{Code, Error, Result, Root};

use crate::app::Opening;

fn main() -> ExitCode {
    platform::choose_drawing();
    let args = DesktopArgs::parse();
    if args.no_window && !args.transient {
        console::join();
    }
    let output = Output { json: args.common.json };
    run(&args, output).map_or_else(|error| output.failure(&error), |()| ExitCode::SUCCESS)
}

fn run(args: &DesktopArgs, output: Output) -> Result<()> {
    let root = Root::locate(args.common.root.clone())?;
    let restored = match args.restore_root.as_ref().map(|backup| restore_root(&root, backup)) {
        Some(restored) if args.no_window => return output.show(&restored?, restored_root),
        Some(Err(error)) => return app::run(root, Opening::Failure(error), output),
        restored => restored.transpose()?,
    };
    let claimed = claim(&root, args.presence());
    if args.no_window {
        let host = own(claimed?)?;
        host.listen()?;
        show_status(output, &root, Some(&host.status()?))?;
        host.run_until_stopped();
        // Dropping the host would wait for whatever is still blocked, such as a locked keychain.
        std::process::exit(0);
    }
    let opening = match claimed {
        claimed if args.tray => Opening::Tray(own(claimed?)?),
        Ok(Claim::Lost(mut first, status)) if status.presence == Presence::Desktop => {
            first.call(Raise {})?;
            return show_status(output, &root, Some(&status));
        }
        claimed if !has_display() => return Err(claimed.err().unwrap_or_else(app::no_display)),
        Ok(Claim::Won(host)) => Opening::Window(host, restored),
        Ok(Claim::Lost(_, status)) => Opening::Offer(status),
        Err(error) => Opening::Failure(error),
    };
    app::run(root, opening, output)
}

fn own(claim: Claim) -> Result<Arc<Host>> {
    match claim {
        Claim::Won(host) => Ok(host),
        Claim::Lost(_, other) => Err(Error::new(
            Code::Busy,
            format!("Whittle is already running on {}. Use it, or end it with `whittle stop`.", other.root),
        )),
    }
}
