//! What one manifest says of its package. It is only ever read as text, `setup.py` too.

use serde_json::Value;

use super::{CloneKind, Files};

const MANIFESTS: [&str; 6] = ["Cargo.toml", "package.json", "pyproject.toml", "setup.cfg", "setup.py", "go.mod"];
const INSTALLS_A_COMMAND: [&str; 8] = [
    "cargo install",
    "pipx install",
    "uv tool install",
    "brew install",
    "go install",
    "npm install -g",
    "npm i -g",
    "winget install",
];

pub(super) struct Package {
    pub name: String,
    /// Empty at the root.
    pub folder: String,
    pub kind: CloneKind,
    pub reasons: Vec<String>,
    pub published: bool,
    /// False where the manifest only lists what some scripts or notebooks need.
    pub has_code: bool,
}

struct Facts {
    name: Option<String>,
    runs: bool,
    imported: bool,
    published: bool,
}

pub(super) fn is_manifest(path: &str) -> bool {
    MANIFESTS.contains(&split(path).1)
}

/// The file at the root that joins several packages.
pub(super) fn workspace(files: &Files<'_>) -> Option<&'static str> {
    let marks = [
        ("Cargo.toml", "[workspace"),
        ("pnpm-workspace.yaml", "packages"),
        ("package.json", "\"workspaces\""),
        ("pyproject.toml", "workspace]"),
        ("go.work", ""),
        ("lerna.json", ""),
        ("nx.json", ""),
    ];
    let marked = |(file, mark): &(&str, &str)| (files.read)(file).is_some_and(|text| text.contains(mark));
    marks.into_iter().find(marked).map(|(file, _)| file)
}

/// None for a manifest that declares no package, or cannot be read.
pub(super) fn read(path: &str, files: &Files<'_>, readme: &str) -> Option<Package> {
    let (folder, file) = split(path);
    let text = (files.read)(path)?;
    let within = || files.paths.range(folder.to_owned()..).map_while(|path| path.strip_prefix(folder));
    let has = |file: &str| files.paths.contains(&format!("{folder}{file}"));
    let facts = match file {
        "Cargo.toml" => rust(&toml::from_str(&text).ok()?, has)?,
        "package.json" if folder.is_empty() && workspace(files).is_some_and(|by| by != "Cargo.toml") => {
            node(&serde_json::from_str(&text).ok()?, has).filter(|root| root.published)?
        }
        "package.json" => node(&serde_json::from_str(&text).ok()?, has)?,
        "pyproject.toml" => python(&toml::from_str(&text).ok()?, within().any(|path| path.ends_with("__init__.py")))?,
        "go.mod" => {
            let module = text.lines().find_map(|line| line.strip_prefix("module "))?.trim();
            let is_version = |part: &str| part.strip_prefix('v').is_some_and(|number| number.parse::<u8>().is_ok());
            let runs = has("main.go") || within().any(|path| path.starts_with("cmd/") && path.ends_with("/main.go"));
            let at_top = !has("main.go") && within().any(|path| !path.contains('/') && path.ends_with(".go"));
            let name = module.rsplit('/').find(|part| !is_version(part)).map(Into::into);
            Facts { name, runs, imported: at_top || !runs, published: true }
        }
        _ if file == "setup.cfg" && !text.contains("[metadata]") => return None,
        _ => Facts { name: None, runs: text.contains("console_scripts"), imported: true, published: true },
    };
    let folder = folder.trim_end_matches('/');
    let name = facts.name.unwrap_or_else(|| split(folder).1.into());
    let name = whittle_locale::line(&name, 80);
    let called = if name.is_empty() { String::new() } else { format!(" {name},") };
    let (kind, reasons) = match (facts.runs, facts.imported) {
        (true, false) => (CloneKind::Tool, vec![format!("{path} declares{called} a program to run.")]),
        (false, _) => (CloneKind::Library, vec![format!("{path} declares{called} a package to import.")]),
        (true, true) => {
            let (kind, why) = by_readme(&name, readme);
            (kind, vec![format!("{path} declares{called} both a command and a package."), why])
        }
    };
    let has_code = facts.runs || facts.imported;
    Some(Package { name, folder: folder.into(), kind, reasons, published: facts.published, has_code })
}

fn by_readme(name: &str, readme: &str) -> (CloneKind, String) {
    let module = name.to_lowercase().replace('-', "_");
    let imports = ["import", "from", "use"].map(|verb| format!("{verb} {module}"));
    let quoted = ["from '", "from \"", "require('", "require(\""].map(|start| format!("{start}{name}"));
    let is_import = |line: &str| {
        let line = line.trim_start_matches(['>', ' ']);
        imports.iter().any(|import| line.starts_with(import))
            || quoted.iter().any(|import| line.contains(import))
            || ["[dependencies]", "cargo add", "go get"].iter().any(|start| line.starts_with(start))
    };
    match INSTALLS_A_COMMAND.iter().find(|install| readme.contains(*install)) {
        _ if readme.lines().any(is_import) => (CloneKind::Library, "Its README shows how to import it.".into()),
        Some(install) => (CloneKind::Tool, format!("Its README installs it with “{install}”.")),
        None => (CloneKind::Tool, "Its README does not show it being imported.".into()),
    }
}

fn rust(manifest: &Value, has: impl Fn(&str) -> bool) -> Option<Facts> {
    let name = manifest["package"]["name"].as_str()?;
    let imported = has("src/lib.rs") || manifest["lib"].is_object();
    let commands = manifest["bin"].as_array().map_or(&[][..], Vec::as_slice);
    // A library's helpers, and a command behind a feature, are not what it is for.
    let is_main = |command: &Value| command["name"] == name && command["required-features"].is_null();
    let runs = !imported || commands.iter().any(is_main) || (commands.is_empty() && has("src/main.rs"));
    let publish = &manifest["package"]["publish"];
    Some(Facts { name: Some(name.into()), runs, imported, published: !(*publish == false || publish.is_object()) })
}

fn node(manifest: &Value, has: impl Fn(&str) -> bool) -> Option<Facts> {
    let declares = |keys: &[&str]| keys.iter().any(|key| !manifest[key].is_null());
    let published = manifest["private"] != true;
    let starts = ["start", "dev"].iter().any(|script| manifest["scripts"][script].is_string());
    let is_app = !published && starts && !declares(&["exports", "types"]);
    let imported = !is_app && (declares(&["main", "exports", "module", "types"]) || has("index.js"));
    let runs = is_app || declares(&["bin"]);
    let name = manifest["name"].as_str().map(Into::into);
    (runs || imported || published && name.is_some()).then_some(Facts { name, runs, imported, published })
}

fn python(manifest: &Value, has_package: bool) -> Option<Facts> {
    let project = [&manifest["project"], &manifest["tool"]["poetry"]].into_iter().find(|it| it["name"].is_string())?;
    Some(Facts {
        name: project["name"].as_str().map(Into::into),
        runs: project["scripts"].is_object() || project["gui-scripts"].is_object(),
        imported: has_package,
        published: true,
    })
}

/// The folder, with its slash, and the file's name.
fn split(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}
