//! The arguments of `whittle connections`.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use whittle_store::Classification;

#[derive(Subcommand)]
pub(crate) enum ConnectionVerb {
    /// List the MCP servers that Ask can use, or change them
    Connections {
        #[command(subcommand)]
        action: Option<Action>,
    },
}

#[derive(Subcommand)]
pub(crate) enum Action {
    /// Add a server, and test it
    Add {
        name: String,
        #[command(flatten)]
        setup: SetupArgs,
    },
    /// List the servers that Claude and Cursor know, or add them
    Import(ImportArgs),
    /// Its setup, how it last fared, and its tools
    Show { name: String },
    /// Start it afresh, and list its tools
    Test { name: String },
    /// Show the new and changed tools in full, or say what each may do
    Review(ReviewArgs),
    /// Call a tool yourself
    Call {
        name: String,
        tool: String,
        #[arg(default_value = "{}", value_name = "JSON")]
        input: String,
    },
    /// Sign in with a browser
    SignIn { name: String },
    /// Erase its sign-in
    SignOut { name: String },
    /// Change its setup. What is left out stays as it is
    Edit {
        name: String,
        #[arg(long, value_name = "NAME")]
        rename: Option<String>,
        /// Remove a variable or header
        #[arg(long, value_name = "NAME")]
        unset: Vec<String>,
        /// Confirm a lower classification
        #[arg(long)]
        lower: bool,
        #[command(flatten)]
        setup: SetupArgs,
    },
    /// Offer its tools again
    On { name: String },
    /// End its program, and offer none of its tools
    Off { name: String },
    /// Remove it, with its values, sign-in, reviews and standing answers
    Remove { name: String },
}

#[derive(Args)]
pub(crate) struct SetupArgs {
    /// Its streamable HTTP address
    #[arg(long, conflicts_with_all = ["command", "folder"])]
    pub url: Option<String>,
    /// An environment variable or header. With no value, that is read from a prompt or standard input
    #[arg(long = "env", short = 'e', visible_alias = "header", value_name = "NAME[=VALUE]")]
    pub values: Vec<String>,
    /// Where its program runs [default: here]
    #[arg(long, value_name = "DIR")]
    pub folder: Option<PathBuf>,
    /// That of what it gives [default: internal]
    #[arg(long, value_name = "C")]
    pub classification: Option<Classification>,
    /// How long a call may go without a sign of life [default: 60]
    #[arg(long, value_name = "SECONDS")]
    pub timeout: Option<u32>,
    /// Its program and arguments
    #[arg(last = true)]
    pub command: Vec<String>,
}

#[derive(Args)]
pub(crate) struct ImportArgs {
    /// A config with "mcpServers" [default: those of Claude Code, Claude Desktop and Cursor]
    pub file: Option<PathBuf>,
    /// Add every one
    #[arg(long, conflicts_with = "only")]
    pub all: bool,
    /// Add these
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub only: Vec<String>,
    #[arg(long, value_name = "C", default_value_t)]
    pub classification: Classification,
}

#[derive(Args)]
pub(crate) struct ReviewArgs {
    pub name: String,
    /// These only read, and run without asking
    #[arg(long, value_name = "TOOL", value_delimiter = ',')]
    pub read: Vec<String>,
    /// These ask each time
    #[arg(long, value_name = "TOOL", value_delimiter = ',')]
    pub ask: Vec<String>,
    /// No model is offered these
    #[arg(long, value_name = "TOOL", value_delimiter = ',')]
    pub off: Vec<String>,
    /// Take the suggestion for each other tool that is new or changed
    #[arg(long)]
    pub suggested: bool,
}
