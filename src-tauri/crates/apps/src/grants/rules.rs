//! What a capability must look like, in a manifest or a spec.

use std::collections::HashSet;

use whittle_locale::is_steering;
use whittle_net::Site;
use whittle_store::AppId;

use super::{AppUse, Capability, Declared, SecretUse};

const MOST: usize = 40;
const LONGEST_REASON: usize = 200;
const LONGEST_LABEL: usize = 40;
const MOST_TOKENS: u32 = 10_000_000;
/// The client sets these, or they decide where a request goes.
const OWN_HEADERS: [&str; 5] = ["host", "content-length", "transfer-encoding", "connection", "upgrade"];

pub struct Fault {
    /// Text of the entry, to find its line by.
    pub near: String,
    pub message: String,
    pub fix: String,
}

impl Declared {
    pub fn faults(&self) -> Vec<Fault> {
        let (all, mut seen, mut faults) = (self.all(), HashSet::new(), Vec::new());
        for (at, capability) in all.iter().enumerate().take(MOST + 1) {
            let id = capability.id();
            let found = if at == MOST {
                wrong(format!("An app has at most {MOST} capabilities."), "Keep those that it needs.")
            } else if !seen.insert(id.clone()) {
                wrong(format!("{id} is listed twice."), "Remove one.")
            } else if !is_line(&capability.asked().reason, LONGEST_REASON) {
                let message = format!("The reason for {id} must be one line, of 1 to {LONGEST_REASON} characters.");
                wrong(message, "Tell the person what it is for, as in \"Fetch the rates\".")
            } else {
                self.fault(capability)
            };
            let near = id.rsplit_once('/').filter(|_| id.starts_with("app:")).or(id.split_once(':'));
            let near = near.map_or_else(|| id.clone(), |(_, name)| format!("\"{name}\""));
            faults.extend(found.map(|(message, fix)| Fault { near, message, fix }));
        }
        faults
    }

    fn fault(&self, capability: &Capability) -> Option<(String, String)> {
        match capability {
            Capability::Host(used) => host(&used.host),
            Capability::Secret(secret) => name(&secret.name).or_else(|| self.secret(secret)),
            Capability::Folder(folder) => name(&folder.name),
            Capability::Model(model) if !(1..=MOST_TOKENS).contains(&model.daily_tokens) => {
                wrong(format!("`daily_tokens` must be from 1 to {MOST_TOKENS}."), "Write `daily_tokens = 50000`.")
            }
            Capability::App(AppUse { app, operation, .. }) => match app.parse::<AppId>() {
                Err(error) => wrong(error.message, "Name the app as `whittle apps` lists it."),
                Ok(_) if !is_word(operation, "_.$") => {
                    wrong(format!("{operation:?} is not an operation's name."), "Name one, such as entries.create.")
                }
                Ok(_) => None,
            },
            _ => None,
        }
    }

    fn secret(&self, secret: &SecretUse) -> Option<(String, String)> {
        let SecretUse { name, label, host: to, header, prefix, query, .. } = secret;
        let is_listed = self.hosts.iter().any(|listed| listed.matches(to));
        let how = "Write `header = \"Authorization\", prefix = \"Bearer \"`, or `query = \"apikey\"`.";
        let is_header = |name: &str| is_word(name, "-_") && !OWN_HEADERS.contains(&name.to_lowercase().as_str());
        let is_prefix = |text: &str| text.len() <= LONGEST_LABEL && text.chars().all(|c| matches!(c, ' '..='~'));
        let is_placed = match (header, query) {
            (Some(header), None) => is_header(header) && prefix.as_deref().is_none_or(is_prefix),
            (None, Some(query)) => is_word(query, "-_.") && prefix.is_none(),
            _ => false,
        };
        if !is_line(label, LONGEST_LABEL) {
            wrong(format!("The label of {name} needs 1 to {LONGEST_LABEL} characters."), "Write `label = \"API key\"`.")
        } else if to.contains('*') {
            wrong(format!("The secret {name} goes to one host, not to {to}."), "Name that host in full.")
        } else if !is_placed {
            wrong(format!("The secret {name} must go in one header or one query parameter."), how)
        } else {
            let message = format!("The secret {name} goes to {to}, which is not among `hosts`.");
            host(to)
                .or((!is_listed).then(|| (message, format!("Add `{{ host = \"{to}\", reason = \"…\" }}` to them."))))
        }
    }
}

/// A host has one spelling, so that what the person reads is what is reached.
fn host(given: &str) -> Option<(String, String)> {
    match given.parse::<Site>() {
        Ok(site) if site.to_string() == given => None,
        Ok(site) => wrong(format!("{given:?} is not how a host is spelled."), &format!("Write \"{site}\".")),
        Err(why) => wrong(format!("{given:?} cannot be granted."), &why.to_string()),
    }
}

fn name(given: &str) -> Option<(String, String)> {
    let is_fit = is_word(given, "_") && given.len() <= LONGEST_LABEL && given == given.to_lowercase();
    (!is_fit).then(|| (format!("{given:?} cannot be a name."), "Use lower-case letters, digits and _.".into()))
}

fn is_word(text: &str, also: &str) -> bool {
    (1..=100).contains(&text.len()) && text.chars().all(|c| c.is_ascii_alphanumeric() || also.contains(c))
}

/// With nothing that could move or reverse the words around it.
fn is_line(text: &str, longest: usize) -> bool {
    !text.trim().is_empty() && text.chars().count() <= longest && !text.chars().any(is_steering)
}

fn wrong(message: String, fix: &str) -> Option<(String, String)> {
    Some((message, fix.to_owned()))
}
