use super::{CloneKind::*, *};

/// Each file is its path, and perhaps a colon and its text.
#[track_caller]
fn check(name: &str, files: &[&str], kind: CloneKind, reason: &str) -> KindSuggestion {
    let files: Vec<_> = files.iter().map(|file| file.split_once(':').unwrap_or((file, ""))).collect();
    let read = |path: &str| files.iter().find(|file| file.0 == path).map(|file| file.1.to_owned());
    let suggestion = suggest(name, &Files { paths: files.iter().map(|file| file.0.into()).collect(), read: &read });
    assert!(suggestion.kind == kind && suggestion.reasons.join(" ").contains(reason), "{suggestion:?}");
    suggestion
}

#[test]
fn a_manifest_tells_a_tool_from_a_library() {
    let cargo = "Cargo.toml:[package]\nname = 'fern'";
    check("fern", &[cargo, "src/main.rs"], Tool, "Cargo.toml declares fern, a program to run.");
    check("fern", &[cargo, "src/lib.rs", "src/bin/generate.rs"], Library, "a package to import");
    check("fern", &[r#"package.json:{"name":"fern","bin":"cli.js"}"#], Tool, "package.json");
    check("fern", &[r#"package.json:{"name":"fern","exports":"./a.js"}"#], Library, "package.json");
    check("site", &[r#"package.json:{"private":true,"scripts":{"dev":"vite"}}"#], Tool, "a program to run.");
    check("fern", &["go.mod:module example.org/fern/v2", "main.go"], Tool, "declares fern,");
    check("fern", &["go.mod:module example.org/fern", "fern.go"], Library, "go.mod");
    check("fern", &["pyproject.toml:[tool.ruff]", "setup.py:setup(name=NAME)"], Library, "setup.py");
}

#[test]
fn the_readme_decides_for_a_package_that_is_both() {
    let both =
        |readme| ["pyproject.toml:[project]\nname='fern'\nscripts={fern='fern:main'}", "fern/__init__.py", readme];
    check("fern", &both("README.md:pipx install fern"), Tool, "“pipx install”");
    check("fern", &both("README.md:>>> import fern"), Library, "how to import it");
}

#[test]
fn what_is_there_to_be_read_is_a_collection() {
    check("awesome-ferns", &["README.md"], Collection, "awesome");
    check("links", &[&format!("README.md:{}", "- [a](https://example.org)\n".repeat(40))], Collection, "40 links");
    check("kit", &["a/SKILL.md", "b/SKILL.md", "c/SKILL.md", "a/x.py", "b/y.py"], Collection, "3 skills");
    let chores = "pyproject.toml:[project]\nname='lab'";
    check("lab", &[chores, "a.ipynb", "b.ipynb", "c.ipynb", "a.png"], Collection, "3 of its 4 files");
    check("patterns", &["Cargo.toml:[package]\nname='patterns'", "src/lib.rs"], Library, "to import");
}

#[test]
fn a_monorepo_is_what_its_main_package_is_or_else_what_it_publishes() {
    let members = [
        "Cargo.toml:[workspace]",
        "crates/core/Cargo.toml:[package]\nname='fern-core'",
        "crates/core/src/lib.rs",
        "crates/cli/Cargo.toml:[package]\nname='fern'",
        "examples/demo/Cargo.toml:[package]\nname='demo'",
        "xtask/Cargo.toml:[package]\nname='xtask'",
    ];
    let suggestion = check("fern-rs", &members, Tool, "A monorepo of 2 packages, joined by Cargo.toml.");
    let listed: Vec<_> = suggestion.packages.iter().map(|package| (&*package.folder, package.kind)).collect();
    assert_eq!(listed, [("crates/cli", Tool), ("crates/core", Library)]);
    check("garden", &members, Library, "1 of them can be imported");

    let root = r#"package.json:{"name":"kit","private":true,"workspaces":["*"],"scripts":{"dev":"x"}}"#;
    let member = |name: &str| format!(r#"{name}/package.json:{{"name":"@kit/{name}","main":"a.js"}}"#);
    check("kit", &[root, &member("a"), &member("b")], Library, "2 of them can be imported");
}

#[test]
fn anything_else_is_a_library() {
    check("empty", &[], Library, "Nothing says what it is");
    let deep = format!("package.json:{}", "[".repeat(100_000));
    let odd = ["Cargo.toml:package = 3", &deep, "a/package.json:[]", "pyproject.toml:[", "go.mod"];
    check("odd", &odd, Library, "Nothing says what it is");
}
