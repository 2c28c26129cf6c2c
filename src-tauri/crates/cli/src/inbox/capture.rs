//! `whittle capture`: from its arguments, from a pipe, or from a recording.

use std::{
    io::{self, Read},
    path::PathBuf,
    process::ExitCode,
};

use clap::{Args, CommandFactory, error::ErrorKind};
use encoding_rs_io::DecodeReaderBytes;
use whittle_api::commands::*;
use whittle_inbox::{LONGEST_CAPTURE, NewCapture};
use whittle_store::{Classification, Code, Error, Result, Root};

use super::Within;
use crate::{
    args::Cli,
    follow::on_terminal,
    launch::reach,
    output::{Output, prompt, tell},
};

#[derive(Args)]
pub(crate) struct CaptureArgs {
    /// With none, it is read from standard input
    text: Vec<String>,
    /// low_sensitive, internal or private_sensitive. On a terminal, you are asked if it is left out
    #[arg(long, short)]
    classification: Option<Classification>,
    /// Capture the words that are spoken in a sound file
    #[arg(long, value_name = "FILE", conflicts_with = "text")]
    voice: Option<PathBuf>,
    /// Confirm the voice model's cloud route
    #[arg(long, requires = "voice")]
    yes: bool,
    #[command(flatten)]
    within: Within,
}

pub(super) fn run(root: &Root, args: CaptureArgs, output: Output) -> Result<ExitCode> {
    let CaptureArgs { text, classification, voice, yes, within } = args;
    if classification.is_none() && !on_terminal() {
        let message =
            "A capture needs a classification. Pass --classification low_sensitive, internal or private_sensitive.";
        return Ok(crate::misuse(output, &Cli::command().error(ErrorKind::MissingRequiredArgument, message)));
    }
    let mut host = reach(root)?;
    let project = within.id(&mut host)?;
    let text = match (text.is_empty() || text == ["-"], &voice) {
        (true, None) => typed()?,
        _ => text.join(" "),
    };
    let classification = match classification {
        Some(given) => given,
        None => {
            ask(project.map(|project| host.call(GetProject { project })).transpose()?.and_then(|it| it.classification))?
        }
    };
    let text = match voice {
        Some(file) => crate::voice::transcribe(root, crate::whole(&file)?, classification, yes)?.text,
        None => text,
    };
    let capture = host.call(AddCapture { capture: NewCapture { text, classification, project, source: None } })?;
    output.done(&capture, |it| format!("Capture {} is in the inbox, as {}.", it.id.0, it.classification))
}

fn typed() -> Result<String> {
    if on_terminal() {
        prompt("Capture: ");
        return answer();
    }
    // A character past the limit is enough for the host to refuse it.
    let (mut bytes, most) = (Vec::new(), 4 * (LONGEST_CAPTURE + 1));
    let read = DecodeReaderBytes::new(io::stdin()).take(most as u64).read_to_end(&mut bytes);
    if read.map_err(Error::file("read", "standard input".as_ref()))? == most {
        return Ok(String::from_utf8_lossy(&bytes).into_owned());
    }
    String::from_utf8(bytes)
        .map_err(|_| Error::new(Code::Invalid, "That is not UTF-8 or UTF-16 text. Convert it first."))
}

fn ask(suggested: Option<Classification>) -> Result<Classification> {
    use Classification::*;
    loop {
        let usual = suggested.map_or(String::new(), |usual| format!(" [{usual}]"));
        prompt(&format!("Classification: (l)ow_sensitive, (i)nternal or (p)rivate_sensitive?{usual} "));
        let typed = answer()?.trim().to_lowercase();
        let named =
            [LowSensitive, Internal, PrivateSensitive].into_iter().find(|it| it.to_string().starts_with(&typed));
        match if typed.is_empty() { suggested } else { named } {
            Some(chosen) => return Ok(chosen),
            None => tell("Type l, i or p."),
        }
    }
}

fn answer() -> Result<String> {
    io::stdin()
        .lines()
        .next()
        .and_then(|line| line.ok())
        .ok_or_else(|| Error::new(Code::Cancelled, "Nothing was captured."))
}
