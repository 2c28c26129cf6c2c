//! `whittle library` and `whittle search`: the corpora, and searching them.

mod shown;

use std::{
    io::{IsTerminal, stderr},
    path::{PathBuf, absolute},
    process::ExitCode,
};

use clap::{Args, Subcommand};
use whittle_api::{Client, commands::*};
use whittle_library::{
    Corpus, CorpusEdit, CorpusId, CorpusKind, EntryCategory, EntryEdit, EntryId, EntryState, LibrarySearch,
};
use whittle_store::{Classification, Code, Error, Result, Root, files::real_path};

use crate::{
    launch::reach,
    memory::with_flag,
    output::{Output, tell},
};

#[derive(Subcommand)]
pub(crate) enum LibraryVerb {
    /// List the folders that can be searched, or change them
    Library {
        #[command(subcommand)]
        action: Option<Action>,
    },
    /// Search the library
    Search(Search),
}

#[derive(Args)]
pub(crate) struct Search {
    /// Words, "a phrase", prefix* and -unwanted, or the name of a function or type
    #[arg(allow_hyphen_values = true)]
    text: String,
    /// Only this corpus, by name or number. May be repeated
    #[arg(long)]
    corpus: Vec<String>,
    /// Only notes, patterns, research, books or code
    #[arg(long)]
    kind: Option<CorpusKind>,
    /// Only doc, example, source or test files
    #[arg(long)]
    category: Option<EntryCategory>,
    /// Only patterns of this tier
    #[arg(long)]
    tier: Option<String>,
    #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..=500))]
    limit: u32,
}

#[derive(Args)]
pub(crate) struct About {
    #[arg(long)]
    name: Option<String>,
    /// notes, patterns, research, books or code
    #[arg(long)]
    kind: Option<CorpusKind>,
    /// Which routes may see it: low_sensitive, internal or private_sensitive
    #[arg(long)]
    classification: Option<Classification>,
}

#[derive(Subcommand)]
pub(crate) enum Action {
    /// List the corpora
    List,
    /// Index a folder, as a corpus. It is internal unless you say otherwise
    Add {
        dir: PathBuf,
        #[command(flatten)]
        about: About,
    },
    /// Read the files that have changed, in these corpora or in all
    Index {
        corpus: Vec<String>,
        /// Empty the index, and read every file again
        #[arg(long, conflicts_with = "corpus")]
        rebuild: bool,
    },
    /// Stop indexing. What has been read stays
    Stop,
    /// Change a corpus's name, kind or classification
    Set {
        corpus: String,
        #[command(flatten)]
        about: About,
        /// Confirm a lower classification
        #[arg(long)]
        lower: bool,
    },
    /// Take a corpus out of the library. Its files are not touched
    Remove { corpus: String },
    /// List a corpus's files, a hundred at a time
    Entries {
        corpus: String,
        /// Only those with this in their path or title
        filter: Option<String>,
        /// indexed, pruned or skipped
        #[arg(long)]
        state: Option<EntryState>,
        #[arg(long, default_value_t)]
        offset: u32,
    },
    /// Keep entries out of every search
    Prune {
        #[arg(required = true)]
        entry: Vec<EntryId>,
    },
    /// Bring pruned entries back
    Restore {
        #[arg(required = true)]
        entry: Vec<EntryId>,
    },
    /// Give entries another category or tier
    Label {
        #[arg(required = true)]
        entry: Vec<EntryId>,
        /// doc, example, source or test
        #[arg(long, required_unless_present = "tier")]
        category: Option<EntryCategory>,
        #[arg(long)]
        tier: Option<String>,
    },
    /// Print an entry as text
    Read(crate::reader::ReadArgs),
    /// Print a citation of an entry, as Markdown
    Cite { entry: EntryId },
}

pub(crate) fn run(root: &Root, verb: LibraryVerb, output: Output) -> Result<ExitCode> {
    let action = match verb {
        LibraryVerb::Search(asked) => return search(&mut reach(root)?, asked, output),
        LibraryVerb::Library { action } => action.unwrap_or(Action::List),
    };
    let host = &mut reach(root)?;
    match action {
        Action::List => output.done(&host.call(ListCorpora {})?, |corpora| shown::corpora(corpora)),
        Action::Add { dir, about: About { name, kind, classification } } => {
            let folder = Some(absolute(&dir).map_err(Error::file("use", &dir))?);
            let added = host.call(AddCorpus { folder, name, kind, classification }).map_err(with_set)?;
            let indexed = follow(host, added.iter().map(|corpus| corpus.id).collect())?;
            output.report(&indexed.first(), |_| shown::passes(&indexed), is_whole(&indexed))
        }
        Action::Index { corpus, rebuild } => {
            let corpora = named(host, &corpus)?;
            if rebuild { host.call(RebuildLibrary {}) } else { host.call(IndexLibrary { corpora: corpora.clone() }) }?;
            let indexed = follow(host, corpora)?;
            output.report(&indexed, |indexed| shown::passes(indexed), is_whole(&indexed))
        }
        Action::Stop => {
            host.call(StopIndexing { corpora: Vec::new() })?;
            output.done(&follow(host, Vec::new())?, |corpora| shown::corpora(corpora))
        }
        Action::Set { corpus, about: About { name, kind, classification }, lower } => {
            let (corpus, edit) = (named(host, &[corpus])?[0], CorpusEdit { name, kind, classification });
            let edited = host.call(EditCorpus { corpus, edit, confirmed: lower }).map_err(with_flag)?;
            output.done(&edited, |edited| shown::corpora(std::slice::from_ref(edited)))
        }
        Action::Remove { corpus } => {
            let corpus = named(host, &[corpus])?[0];
            host.call(RemoveCorpus { corpus })?;
            follow(host, vec![corpus])?;
            output.done(&corpus, |_| "Removed from the library. Its files were not touched.".into())
        }
        Action::Entries { corpus, filter, state, offset } => {
            let (corpus, filter) = (named(host, &[corpus])?[0], filter.unwrap_or_default());
            output.done(&host.call(ListCorpusEntries { corpus, state, filter, offset })?, |page| {
                shown::page(page, offset)
            })
        }
        Action::Prune { entry } => edit(host, entry, EntryEdit { pruned: Some(true), ..Default::default() }, output),
        Action::Restore { entry } => edit(host, entry, EntryEdit { pruned: Some(false), ..Default::default() }, output),
        Action::Label { entry, category, tier } => {
            edit(host, entry, EntryEdit { pruned: None, category, tier }, output)
        }
        Action::Read(args) => crate::reader::read(root, args, output),
        Action::Cite { entry } => output.done(&host.call(CiteLibraryEntry { entry, line: None })?, String::clone),
    }
}

fn search(
    host: &mut Client,
    Search { text, corpus, kind, category, tier, limit }: Search,
    output: Output,
) -> Result<ExitCode> {
    let corpora = Some(named(host, &corpus)?).filter(|corpora| !corpora.is_empty());
    let search = LibrarySearch { text, corpora, kind, category, tier, limit: Some(limit), typing: None };
    let found = host.call(FindInLibrary { search })?;
    let is_empty = found.total == 0 && !output.json && host.call(ListCorpora {})?.is_empty();
    output.done(&found, |found| if is_empty { shown::EMPTY.into() } else { shown::results(found) })
}

fn edit(host: &mut Client, entries: Vec<EntryId>, edit: EntryEdit, output: Output) -> Result<ExitCode> {
    host.call(EditLibraryEntries { entries: entries.clone(), edit })?;
    let edited: Vec<_> =
        entries.into_iter().map(|entry| host.call(GetLibraryEntry { entry })).collect::<Result<_>>()?;
    output.done(&edited, |edited| shown::entries(edited))
}

/// Tells how far indexing has come until it is done, and gives the corpora as they then are.
fn follow(host: &mut Client, ids: Vec<CorpusId>) -> Result<Vec<Corpus>> {
    let (mut told, every) = (0, if stderr().is_terminal() { 2 } else { 20 });
    loop {
        let is_done = host.call(AwaitIndexing { corpora: ids.clone() })?;
        told += 1;
        if is_done || told % every == 0 {
            let mut corpora = host.call(ListCorpora {})?;
            corpora.retain(|corpus| ids.is_empty() || ids.contains(&corpus.id));
            if is_done {
                return Ok(corpora);
            }
            corpora.iter().filter_map(shown::progress).for_each(|line| tell(&line));
        }
    }
}

fn is_whole(corpora: &[Corpus]) -> bool {
    corpora.iter().flat_map(|corpus| &corpus.last_pass).all(|pass| pass.problem.is_none() && !pass.stopped)
}

fn with_set(error: Error) -> Error {
    match error.code {
        Code::Unconfirmed => Error::new(error.code, format!("{error} Use `whittle library set` with --lower.")),
        _ => error,
    }
}

/// Each by its number, its name or its folder.
fn named(host: &mut Client, names: &[String]) -> Result<Vec<CorpusId>> {
    let corpora = if names.is_empty() { Vec::new() } else { host.call(ListCorpora {})? };
    let one = |name: &String| {
        let folder = real_path(name).ok();
        let is_named = |it: &&Corpus| {
            it.name.to_lowercase() == name.to_lowercase() || folder.as_deref() == Some(it.folder.as_ref())
        };
        let numbered = corpora.iter().find(|corpus| corpus.id.0.to_string() == *name);
        match numbered.map_or_else(|| corpora.iter().filter(is_named).collect(), |corpus| vec![corpus])[..] {
            [corpus] => Ok(corpus.id),
            [] => {
                Err(Error::new(Code::NotFound, format!("There is no corpus {name:?}. `whittle library` lists them.")))
            }
            _ => Err(Error::new(Code::Invalid, format!("Several corpora are named {name:?}. Give the number."))),
        }
    };
    names.iter().map(one).collect()
}
