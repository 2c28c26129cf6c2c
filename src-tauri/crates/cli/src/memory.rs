//! `whittle memory`: what Ask remembers.

use std::process::ExitCode;

use clap::Subcommand;
use whittle_api::commands::*;
use whittle_memory::{Fact, Remembered};
use whittle_store::{Classification, Code, Error, Result, Root};

use crate::{
    launch::reach,
    output::{Output, table},
};

#[derive(Subcommand)]
pub(crate) enum MemoryVerb {
    /// List what Ask remembers, or change it
    Memory {
        #[command(subcommand)]
        action: Option<Action>,
    },
}

#[derive(Subcommand)]
pub(crate) enum Action {
    /// Let Ask keep facts from one conversation to the next
    On,
    /// Give Ask no facts. They are kept
    Off,
    /// Add a fact of your own
    Add {
        text: String,
        #[arg(long, default_value_t)]
        classification: Classification,
    },
    /// Reword a fact, or change its classification
    Edit {
        fact: u32,
        #[arg(required_unless_present = "classification")]
        text: Option<String>,
        #[arg(long)]
        classification: Option<Classification>,
        /// Confirm a lower classification
        #[arg(long)]
        lower: bool,
    },
    /// Forget a fact, or all of them
    Forget {
        #[arg(required_unless_present = "all")]
        fact: Option<u32>,
        #[arg(long, conflicts_with = "fact")]
        all: bool,
    },
}

/// Ends by listing what there now is.
pub(crate) fn run(root: &Root, MemoryVerb::Memory { action }: MemoryVerb, output: Output) -> Result<ExitCode> {
    let mut host = reach(root)?;
    match action {
        None => {}
        Some(Action::On) => host.call(TurnMemory { on: true })?,
        Some(Action::Off) => host.call(TurnMemory { on: false })?,
        Some(Action::Add { text, classification }) => drop(host.call(AddFact { text, classification })?),
        Some(Action::Edit { fact, text, classification, lower }) => {
            host.call(EditFact { fact, text, classification, confirmed: lower }).map_err(with_flag)?;
        }
        Some(Action::Forget { fact: Some(fact), .. }) => host.call(ForgetFact { fact })?,
        Some(Action::Forget { fact: None, .. }) => host.call(ClearMemory {})?,
    }
    output.done(&host.call(GetMemory {})?, list)
}

pub(crate) fn with_flag(error: Error) -> Error {
    match error.code {
        Code::Unconfirmed => Error::new(error.code, format!("{error} Pass --lower.")),
        _ => error,
    }
}

fn list(Remembered { on, facts }: &Remembered) -> String {
    let state = if *on { "Memory is on." } else { "Memory is off. `whittle memory on` turns it on." };
    if facts.is_empty() {
        return format!("{state} It holds no facts.");
    }
    let row = |Fact { id, text, classification, conversation, .. }: &Fact| {
        let source = conversation.map_or("you".into(), |conversation| format!("conversation {conversation}"));
        vec![id.to_string(), classification.to_string(), source, text.clone()]
    };
    format!("{state}\n{}", table(facts.iter().map(row)))
}
