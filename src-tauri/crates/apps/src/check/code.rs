//! Habits from React, the browser and Node, each answered with what to write instead.

use whittle_sandbox::{Compiled, Facts, Mention, resolve};

use super::{Checker, examples};
use crate::{Problem, problem::suggest};

const NO_STATE: &str =
    "A page has no state of its own. Keep it in a table, or in a path or query parameter set by a Link.";
const NO_HANDLERS: &str =
    "Pass an operation: <Button label=\"…\" run={operation} input={{ … }} />, or use a Form or Link.";
const USE_FORMAT: &str =
    "Use format(value, \"date\" | \"datetime\" | \"time\" | \"money\" | \"real\") from \"whittle\".";
const NO_STYLE: &str = "The host styles everything. Remove it, or use `tone`.";
const USE_COMPONENTS: &str = "Use Section, Row, Text, Markdown, Link, Button, Form or Table from \"whittle\".";

/// Whether the code is sound enough to be worth loading.
pub(super) fn check(checker: &mut Checker<'_>, compiled: &[(&str, Compiled)]) -> bool {
    let mut loads = true;
    for (path, Compiled { diagnostics, facts, module }) in compiled {
        for diagnostic in diagnostics {
            let fix = diagnostic.help.clone().unwrap_or_else(|| "Mend the syntax.".to_owned());
            checker.add(Problem::at(&diagnostic.at, &diagnostic.message).fix(fix));
        }
        let imports = imports(checker, path, facts);
        loads &= module.is_some() && imports.is_empty();
        imports.into_iter().chain(habits(facts)).for_each(|problem| checker.add(problem));
    }
    loads
}

fn imports(checker: &Checker<'_>, path: &str, facts: &Facts) -> Vec<Problem> {
    let files = checker.source.code().map(|(path, _)| path);
    let is_examples = path == examples::FILE;
    let mut problems = Vec::new();
    for import in &facts.imports {
        let hooks: Vec<_> =
            import.names.iter().filter(|name| is_hook(&name.name) && !import.specifier.starts_with('.')).collect();
        problems.extend(hooks.iter().map(|hook| missing(hook, NO_STATE)));
        let fix = match import.specifier.as_str() {
            _ if !hooks.is_empty() => continue,
            _ if import.dynamic => "Import it at the top of the file.".to_owned(),
            "whittle" => continue,
            "whittle/test" if is_examples => continue,
            "whittle/test" => format!("Examples go in {}.", examples::FILE),
            "zod" => "Import { z } from \"whittle\".".to_owned(),
            "vitest" => "Import { example, expect } from \"whittle/test\".".to_owned(),
            name if !name.starts_with('.') => {
                "An app has no dependencies: only \"whittle\" and its own files.".to_owned()
            }
            _ if is_examples => "Examples reach the app only through app.call(\"name\", …) and app.page(…).".to_owned(),
            name if resolve(path, name, files.clone()).is_some_and(|found| found != examples::FILE) => continue,
            name => suggest(name, files.clone()),
        };
        problems.push(Problem::at(&import.at, format!("\"{}\" cannot be imported here.", import.specifier)).fix(fix));
    }
    problems
}

fn habits(facts: &Facts) -> Vec<Problem> {
    let globals = facts.globals.iter().filter_map(|global| {
        let fix = match global.name.as_str() {
            name if is_hook(name) => NO_STATE,
            "React" | "document" | "window" | "alert" | "confirm" => USE_COMPONENTS,
            "localStorage" | "sessionStorage" => "Keep it in a table.",
            "Intl" => USE_FORMAT,
            "setTimeout" | "setInterval" => {
                "Nothing runs between calls. Store a time, and compare it with now() or export a `reminder` for it."
            }
            "Headers" | "Request" | "FormData" | "XMLHttpRequest" => {
                "Call fetch(url, { method, headers: { … }, body }), with text or a URLSearchParams as the body."
            }
            "AbortController" | "AbortSignal" => "The host gives up on a slow fetch by itself, and throws.",
            "DOMParser" => "Read a feed with `await response.feed()`.",
            "Notification" => "Import { notify } from \"whittle\".",
            "crypto" => "Rows get their ids from the table. For anything else, use Math.random().",
            "structuredClone" => "Copy with { ...value }, or through JSON.",
            "TextEncoder" | "TextDecoder" | "Buffer" => "Work with text.",
            "process" | "require" => "An app does not run in Node. Import from \"whittle\".",
            _ => return None,
        };
        Some(missing(global, fix))
    });
    let methods = facts.methods.iter().filter_map(|(method, arguments)| match method.name.as_str() {
        "toLocaleString" | "toLocaleDateString" | "toLocaleTimeString" => Some(missing(method, USE_FORMAT)),
        "localeCompare" if *arguments > 1 => Some(
            Problem::at(&method.at, "localeCompare takes no options here.").fix("Pass only the other text.".to_owned()),
        ),
        _ => None,
    });
    let attributes = facts.attributes.iter().filter_map(|attribute| match attribute.name.as_str() {
        "onClick" | "onChange" | "onSubmit" | "onSelect" | "onRowClick" | "onPress" => {
            Some(missing(attribute, NO_HANDLERS))
        }
        "style" | "className" => Some(missing(attribute, NO_STYLE)),
        _ => None,
    });
    let tags = facts.html_tags.iter().map(|tag| {
        Problem::at(&tag.at, format!("An app has no HTML, so there is no <{}>.", tag.name))
            .fix(USE_COMPONENTS.to_owned())
    });
    globals.chain(methods).chain(attributes).chain(tags).collect()
}

fn is_hook(name: &str) -> bool {
    name.strip_prefix("use").is_some_and(|rest| rest.starts_with(char::is_uppercase))
}

fn missing(mention: &Mention, fix: &str) -> Problem {
    Problem::at(&mention.at, format!("An app has no {}.", mention.name)).fix(fix.to_owned())
}
