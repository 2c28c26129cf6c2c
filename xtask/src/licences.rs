//! The licences of everything that ends up in the executables: whether each is allowed, and their texts.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use spdx::{Expression, ParseMode};
use walkdir::WalkDir;

use crate::{cargo, printed, repository};

/// None of them asks more of Whittle than a notice and, for MPL, a way to the unchanged source.
const ALLOWED: &str = "0BSD Apache-2.0 BSD-2-Clause BSD-3-Clause BSL-1.0 CC0-1.0 ISC MIT MIT-0 MPL-2.0 OFL-1.1 \
    Unicode-3.0 Unlicense Zlib";
/// Tools of the build, of which the sandbox also embeds a part.
const EMBEDDED: [&str; 2] = ["node_modules/quickjs-wasi", "node_modules/typescript"];
const PREFACE: &str = "\
Whittle contains the work below. Each crate's source is at https://crates.io/crates/NAME, and each npm package's at
https://www.npmjs.com/package/NAME. Where one offers a choice of licences, every text that it comes with is given.";

struct Package {
    name: String,
    licence: String,
    folder: PathBuf,
}

pub fn audit() -> Result<()> {
    let refused: Vec<_> = packages()?.into_iter().filter(|package| !is_allowed(&package.licence)).collect();
    let lines: String = refused.iter().map(|it| format!("\n  {}: {}", it.name, it.licence)).collect();
    ensure!(refused.is_empty(), "these licences are not among those allowed in {}:{lines}", file!());
    Ok(())
}

fn is_allowed(licence: &str) -> bool {
    let allowed =
        |term: &spdx::LicenseReq| term.license.id().is_some_and(|id| ALLOWED.split(' ').any(|it| it == id.name));
    Expression::parse_mode(licence, ParseMode::LAX).is_ok_and(|terms| terms.evaluate(allowed))
}

/// The list, and then each distinct text once, under those who ship it.
pub fn notices() -> Result<String> {
    audit()?;
    let (mut all, mut texts) = (format!("{PREFACE}\n\n"), BTreeMap::<_, BTreeSet<_>>::new());
    for Package { name, licence, folder } in packages()? {
        all += &format!("{name}: {licence}\n");
        for file in notice_files(&folder) {
            let text = String::from_utf8_lossy(&fs::read(file)?).replace("\r\n", "\n");
            texts.entry(text.trim().to_owned()).or_default().insert(name.clone());
        }
    }
    for (text, names) in texts {
        all += &format!("\n{:=<120}\n{}\n\n{text}\n", "", Vec::from_iter(names).join("\n"));
    }
    Ok(all)
}

/// Those of the C libraries that a crate carries lie deeper than its own.
fn notice_files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let files = WalkDir::new(folder).max_depth(4).into_iter();
    let files = files.filter_entry(|entry| entry.depth() == 0 || entry.file_name() != "node_modules").flatten();
    files.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path).filter(|file| {
        let name = file.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
        let is_code =
            [".RS", ".JS", ".MJS", ".TS", ".MAP", ".JSON", ".SPDX"].iter().any(|ending| name.ends_with(ending));
        !is_code && ["LICENSE", "LICENCE", "COPYING", "NOTICE"].iter().any(|word| name.contains(word))
    })
}

fn packages() -> Result<Vec<Package>> {
    let prices = repository().join("src-tauri/crates/costs");
    let prices = Package { name: "genai-prices".into(), licence: "MIT".into(), folder: prices };
    let mut all: Vec<_> = crates()?.into_iter().chain(npm_packages()?).chain([prices]).collect();
    all.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(all)
}

fn crates() -> Result<Vec<Package>> {
    let tree = ["tree", "--locked", "--package", "whittle", "--edges", "normal,no-proc-macro", "--prefix", "none"];
    let tree = printed(cargo().args(tree))?;
    let linked: BTreeSet<_> = tree.lines().map(|line| line.split(" (").next().unwrap_or(line)).collect();
    let metadata = ["metadata", "--locked", "--format-version", "1", "--filter-platform", "host-tuple"];
    let metadata: Value = serde_json::from_str(&printed(cargo().args(metadata))?)?;
    let all = metadata["packages"].as_array().context("cargo listed no packages")?.iter();
    let all = all.filter(|it| !it["source"].is_null()).map(|it| Package {
        name: format!("{} v{}", text(&it["name"]), text(&it["version"])),
        licence: text(&it["license"]).into(),
        folder: Path::new(text(&it["manifest_path"])).with_file_name(""),
    });
    Ok(all.filter(|package| linked.contains(package.name.as_str())).collect())
}

fn npm_packages() -> Result<Vec<Package>> {
    let lock: Value = serde_json::from_slice(&fs::read(repository().join("package-lock.json"))?)?;
    let all = lock["packages"].as_object().context("package-lock.json lists no packages")?.iter();
    let shipped =
        all.filter(|(path, it)| !path.is_empty() && (it["dev"].is_null() || EMBEDDED.contains(&path.as_str())));
    let packages = shipped.map(|(path, it)| Package {
        name: format!("{} {} (npm)", path.rsplit("node_modules/").next().unwrap_or(path), text(&it["version"])),
        licence: text(&it["license"]).into(),
        folder: repository().join(path),
    });
    Ok(packages.collect())
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_licence_is_allowed_if_some_choice_of_its_terms_is() {
        for allowed in ["MIT", "MIT/Apache-2.0", "GPL-2.0 OR MIT", "Apache-2.0 WITH LLVM-exception"] {
            assert!(super::is_allowed(allowed), "{allowed}");
        }
        for refused in ["", "GPL-3.0", "MIT AND AGPL-3.0", "See LICENSE"] {
            assert!(!super::is_allowed(refused), "{refused}");
        }
    }
}
