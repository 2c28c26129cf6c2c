//! A clone's likely kind, from the names of its tracked files and a few of them read as text.

mod package;
#[cfg(test)]
mod tests;

use std::{collections::BTreeSet, fs, path::Path};

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_library::EntryCategory;

use package::Package;
use whittle_store::files::real_path;

const LARGEST_READ: u64 = 1 << 20;
const MOST_PACKAGES: usize = 300;
/// A package beneath one of these is not what the repository is for.
const SUPPORT: &str = "test tests testing testdata __tests__ fixtures __fixtures__ e2e bench benches benchmark benchmarks \
    fuzz xtask scripts ci doc docs website vendor third_party third-party node_modules";
const SAMPLES: &str = "example examples sample samples demo demos template templates starters playground";
const COLLECTION_WORDS: &str = "awesome cookbook cookbooks examples samples recipes patterns tutorials snippets skills \
    prompts templates cheatsheets";
const PROSE: &str = "md mdx markdown rst txt adoc org ipynb pdf epub";
const PICTURES: &str = "png jpg jpeg gif svg webp ico";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum CloneKind {
    /// Something to run.
    Tool,
    /// Things to read and copy.
    Collection,
    /// Something to import.
    Library,
}

whittle_store::sql_as_serde_text!(CloneKind);

impl CloneKind {
    /// What is worth searching in one, unless the person says otherwise.
    pub fn categories(self) -> Vec<EntryCategory> {
        use EntryCategory::*;
        match self {
            Self::Tool => vec![Doc, Example],
            Self::Library => vec![Doc, Example, Source],
            Self::Collection => vec![Doc, Example, Source, Test],
        }
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Tool => "tool",
            Self::Collection => "collection",
            Self::Library => "library",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct KindSuggestion {
    pub kind: CloneKind,
    /// There is always one.
    pub reasons: Vec<String>,
    /// Those of a monorepo. Any other repository has none.
    pub packages: Vec<ClonePackage>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ClonePackage {
    pub name: String,
    pub folder: String,
    pub kind: CloneKind,
}

struct Files<'a> {
    paths: BTreeSet<String>,
    read: &'a dyn Fn(&str) -> Option<String>,
}

pub(crate) fn of(folder: &Path) -> KindSuggestion {
    let index = whittle_repos::open(folder).ok().and_then(|repository| whittle_repos::index(&repository).ok());
    let paths = index.iter().flat_map(|index| index.iter()).filter_map(|entry| String::from_utf8(entry.path).ok());
    let read = |path: &str| {
        let file = real_path(folder.join(path)).ok().filter(|file| file.starts_with(folder))?;
        file.metadata().ok().filter(|found| found.is_file() && found.len() <= LARGEST_READ)?;
        whittle_documents::decode(&fs::read(file).ok()?).ok()
    };
    suggest(&folder.file_name().unwrap_or_default().to_string_lossy(), &Files { paths: paths.collect(), read: &read })
}

fn suggest(name: &str, files: &Files<'_>) -> KindSuggestion {
    let readme = files.paths.iter().find(|path| !path.contains('/') && path.to_lowercase().starts_with("readme"));
    let readme = readme.and_then(|path| (files.read)(path)).unwrap_or_default();
    let beneath = |path: &str, folders| path.split('/').any(|part| part.starts_with('.') || among(folders, part));
    let manifests = files.paths.iter().filter(|path| package::is_manifest(path) && !beneath(path, SUPPORT));
    let (samples, mut manifests): (Vec<_>, Vec<_>) = manifests.partition(|path| beneath(path, SAMPLES));
    manifests.sort_by_key(|path| path.matches('/').count());
    let mut folders = BTreeSet::new();
    let packages = manifests.iter().take(MOST_PACKAGES).filter_map(|path| package::read(path, files, &readme));
    let packages: Vec<_> = packages.filter(|package| folders.insert(package.folder.clone())).collect();

    let is_named = |package: &&Package| plain(package.name.rsplit('/').next().unwrap_or_default()) == plain(name);
    let at_root = packages.iter().find(|package| package.folder.is_empty());
    let only = packages.first().filter(|_| packages.len() == 1);
    let lead = packages.iter().find(is_named).or(at_root).or(only);
    let workspace = package::workspace(files);

    let mut reasons = Vec::new();
    let mut signs = collection_signs(name, files, &readme, samples.len(), packages.is_empty());
    if lead.is_none() && workspace.is_none() && packages.len() >= 5 {
        signs.push(format!("It holds {} separate projects, and no workspace joins them.", packages.len()));
    }
    // A real package often has many docs and examples, and a collection often has a manifest for its own chores.
    let is_collection = !signs.is_empty() && (lead.is_none_or(|lead| !lead.has_code) || signs.len() > 1);
    let is_monorepo = !is_collection && packages.len() > 1;
    if is_monorepo {
        let joined = workspace.map(|file| format!(", joined by {file}")).unwrap_or_default();
        let more = if manifests.len() > MOST_PACKAGES { " or more" } else { "" };
        reasons.push(format!("A monorepo of {}{more} packages{joined}.", packages.len()));
    }
    let (kind, why) = match lead {
        _ if is_collection => (CloneKind::Collection, signs),
        Some(lead) => (lead.kind, lead.reasons.clone()),
        None if is_monorepo => by_members(&packages),
        None => (CloneKind::Library, vec!["Nothing says what it is, so it is taken for a library.".into()]),
    };
    reasons.extend(why);
    let listed = |Package { name, folder, kind, .. }| ClonePackage { name, folder, kind };
    KindSuggestion { kind, reasons, packages: packages.into_iter().filter(|_| is_monorepo).map(listed).collect() }
}

/// For a monorepo with no main package.
fn by_members(packages: &[Package]) -> (CloneKind, Vec<String>) {
    let (tools, libraries): (Vec<_>, Vec<_>) = packages.iter().partition(|package| package.kind == CloneKind::Tool);
    let published = |packages: &[&Package]| packages.iter().filter(|package| package.published).count();
    match (tools.first(), published(&tools), published(&libraries)) {
        (Some(tool), _, 0) => (CloneKind::Tool, vec![format!("It builds {}, and publishes no library.", tool.name)]),
        (_, tools, libraries) if tools > libraries => {
            (CloneKind::Tool, vec![format!("{tools} of the {} that it publishes are commands.", tools + libraries)])
        }
        _ => (CloneKind::Library, vec![format!("{} of them can be imported.", libraries.len())]),
    }
}

fn collection_signs(name: &str, files: &Files<'_>, readme: &str, samples: usize, no_package: bool) -> Vec<String> {
    let extension = |path: &&String| path.rsplit_once('.').map(|(_, extension)| extension.to_lowercase());
    let extensions = files.paths.iter().filter(|path| !path.starts_with('.')).filter_map(|path| extension(&path));
    let extensions: Vec<_> = extensions.filter(|extension| !among(PICTURES, extension)).collect();
    let prose = extensions.iter().filter(|extension| among(PROSE, extension)).count();
    let skills = files.paths.iter().filter(|path| path.ends_with("/SKILL.md") && !path.starts_with('.')).count();
    let is_link = |line: &&str| line.trim_start().starts_with(['-', '*', '|']) && line.contains("](http");
    let links = readme.lines().filter(is_link).count();
    let word = name.split(['-', '_', '.']).find(|word| among(COLLECTION_WORDS, word));
    let signs = [
        word.map(|word| format!("Its name says “{word}”.")),
        (skills >= 3).then(|| format!("It holds {skills} skills.")),
        (links >= 40 && no_package).then(|| format!("Its README is a list of {links} links.")),
        (samples >= 3 && no_package).then(|| format!("It holds {samples} sample projects, and no package.")),
        (prose >= 3 && prose * 3 >= extensions.len() * 2)
            .then(|| format!("{prose} of its {} files are documents or notebooks.", extensions.len())),
    ];
    signs.into_iter().flatten().collect()
}

fn among(words: &str, word: &str) -> bool {
    words.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

/// `Serde_JSON` and `serde-json.rs` are one name.
fn plain(name: &str) -> String {
    let name = name.to_lowercase().replace(['_', '.'], "-");
    ["-rs", "-js", "-py", "-go"].iter().find_map(|end| name.strip_suffix(end)).unwrap_or(&name).into()
}
