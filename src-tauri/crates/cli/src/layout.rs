//! `whittle layout`: what the person has renamed, hidden and moved, and their saved views.

use std::process::ExitCode;

use clap::{Args, Subcommand};
use whittle_api::{Client, commands::*};
use whittle_apps::layout::LayoutEntry;
use whittle_store::{AppId, Code, Error, Result};

use crate::output::{Output, indent, table};

#[derive(Args)]
pub(crate) struct LayoutArgs {
    app: AppId,
    #[command(subcommand)]
    action: Option<LayoutAction>,
}

#[derive(Subcommand)]
enum LayoutAction {
    /// Remove one setting or view, by its number in the list
    Remove { number: usize },
    /// Put a page, or every page, back as the app has it
    Reset {
        /// Its path as it is listed, such as /books/:id
        page: Option<String>,
        /// Delete its saved views too
        #[arg(long)]
        views: bool,
    },
}

/// Ends by listing what there now is.
pub(crate) fn run(host: &mut Client, LayoutArgs { app, action }: LayoutArgs, output: Output) -> Result<ExitCode> {
    let all = || GetLayout { app: app.clone(), stage: None };
    match action {
        None => {}
        Some(LayoutAction::Reset { page, views }) => {
            host.call(ResetLayout { app: app.clone(), stage: None, page, views })?
        }
        Some(LayoutAction::Remove { number }) => {
            let none =
                || Error::new(Code::NotFound, format!("Nothing has the number {number}. Run `whittle layout {app}`."));
            let entry = host.call(all())?.into_iter().nth(number.wrapping_sub(1)).ok_or_else(none)?;
            host.call(RemoveSetting { app: app.clone(), stage: None, setting: entry.id })?;
        }
    }
    output.done(&host.call(all())?, |entries| list(entries))
}

fn list(entries: &[LayoutEntry]) -> String {
    if entries.is_empty() {
        return "Every page is as the app has it, and there are no saved views.".into();
    }
    table(entries.iter().zip(1..).map(|(entry, number)| vec![format!("{number}"), entry.id.page.clone(), line(entry)]))
}

/// A section of a draft's review, or nothing.
pub(crate) fn at_risk(host: &mut Client, app: &AppId) -> Result<String> {
    let lines: Vec<_> = host.call(LayoutAtRisk { app: app.clone() })?.iter().map(line).collect();
    if lines.is_empty() {
        return Ok(String::new());
    }
    Ok(format!("\nYour layout and views, kept but no longer in use\n{}\n", indent(&lines.join("\n"))))
}

fn line(LayoutEntry { text, missing, .. }: &LayoutEntry) -> String {
    missing.as_ref().map_or_else(|| text.clone(), |missing| format!("{text} [{missing}]"))
}
