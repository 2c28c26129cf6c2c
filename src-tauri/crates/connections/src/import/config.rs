//! The `mcpServers` format, as Claude Desktop, Claude Code and Cursor each write it.

use std::{
    fs,
    path::{MAIN_SEPARATOR_STR, Path, PathBuf},
};

use serde_json::Value;
use whittle_store::{Code, Error, Result};

use crate::{Form, FormValue, Target, command_line, form::LONGEST_NAME};

/// Claude Code keeps its history in the same file.
const MAX_BYTES: u64 = 64 << 20;
const MOST_SERVERS: usize = 500;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Config {
    pub source: String,
    pub path: PathBuf,
}

pub(super) struct Entry {
    pub name: String,
    /// The folder that Claude Code keeps it for.
    pub project: Option<String>,
    pub is_on: bool,
    /// Or why it cannot be imported.
    pub form: Result<Form, String>,
}

impl Config {
    pub(super) fn read(&self) -> Result<Vec<Entry>> {
        let path = &self.path;
        let refuse = |why: String| Error::new(Code::Invalid, format!("{} {why}", path.display()));
        let file = fs::metadata(path).map_err(Error::file("read", path))?;
        if !file.is_file() || file.len() > MAX_BYTES {
            return Err(refuse(format!("is not a file of up to {} MB. Choose an MCP config.", MAX_BYTES >> 20)));
        }
        let bytes = fs::read(path).map_err(Error::file("read", path))?;
        let (text, _, is_garbled) = encoding_rs::UTF_8.decode(&bytes);
        if is_garbled {
            return Err(refuse("is not UTF-8. Save it as that, then try again.".into()));
        }
        let entries = entries(&text, self.project()).map_err(refuse)?;
        if entries.len() > MOST_SERVERS {
            return Err(refuse(format!(
                "has more than {MOST_SERVERS} servers. Copy those that you want to another file."
            )));
        }
        Ok(entries)
    }

    /// The folder of the project whose own config this is.
    fn project(&self) -> Option<&Path> {
        let folder = self.path.parent()?;
        let project = if self.path.ends_with(".cursor/mcp.json") {
            folder.parent()
        } else {
            self.path.ends_with(".mcp.json").then_some(folder)
        };
        project.filter(|project| Some(*project) != dirs::home_dir().as_deref())
    }
}

fn entries(text: &str, project: Option<&Path>) -> Result<Vec<Entry>, String> {
    let config: Value = jsonc_parser::parse_to_serde_value(text, &Default::default()).map_err(|error| {
        format!("is not valid JSON at line {}, column {}. Mend it there.", error.line_display(), error.column_display())
    })?;
    if !matches!(config["mcpServers"], Value::Object(_) | Value::Null) || config.is_array() {
        return Err("must hold an object, \"mcpServers\", with each server under its name.".into());
    }
    let projects = config["projects"].as_object().into_iter().flatten();
    let scopes = [(None, &config)].into_iter().chain(projects.map(|(folder, scope)| (Some(folder), scope)));
    let mut entries = Vec::new();
    for (folder, scope) in scopes {
        for (name, server) in scope["mcpServers"].as_object().into_iter().flatten() {
            let is_disabled =
                scope["disabledMcpServers"].as_array().is_some_and(|off| off.iter().any(|off| off == name));
            // With room for a number.
            let name: String = name.trim().chars().take(LONGEST_NAME - 4).collect();
            let form = form(&name, server, folder.map(Path::new).or(project));
            entries.push(Entry {
                name,
                project: folder.cloned(),
                is_on: !is_disabled && server["disabled"] != true,
                form,
            });
        }
    }
    Ok(entries)
}

fn form(name: &str, server: &Value, project: Option<&Path>) -> Result<Form, String> {
    let text = |key: &str, value: &Value| text(key, value, project);
    let field =
        |key: &str| Some(&server[key]).filter(|value| !value.is_null()).map(|value| text(key, value)).transpose();
    if let Some(key) = ["envFile", "headersHelper"].into_iter().find(|key| !server[key].is_null()) {
        return Err(format!(
            "It gets its values from \"{key}\", which Whittle does not use. Add it by hand, with them."
        ));
    }
    let (target, key) = match (field("command")?, field("url")?, server["type"].as_str()) {
        (.., Some(kind @ ("sse" | "ws"))) => {
            return Err(format!(
                "It uses the {kind} transport. Add its streamable HTTP address, which usually ends in /mcp."
            ));
        }
        (Some(command), ..) => {
            let arguments = match &server["args"] {
                Value::Null => Vec::new(),
                Value::Array(all) => all.iter().map(|one| text("args", one)).collect::<Result<_, _>>()?,
                _ => return Err("Its \"args\" must be a list.".into()),
            };
            let within = |folder| project.map_or(PathBuf::from(&folder), |project| project.join::<&String>(&folder));
            let folder = field("cwd")?.map(within).or(project.map(Into::into));
            let folder = folder.map(|folder| folder.to_string_lossy().into_owned());
            (Target::Program { command: line(command.trim(), &arguments)?, folder }, "env")
        }
        (None, Some(url), _) => (Target::Http { url }, "headers"),
        (None, None, _) => return Err("It has neither a \"command\" nor a \"url\".".into()),
    };
    let value = |(name, value): (&String, &Value)| Ok(FormValue { name: name.clone(), value: Some(text(key, value)?) });
    let values = match &server[key] {
        Value::Null => Vec::new(),
        Value::Object(all) => {
            all.iter().filter(|(_, value)| !value.is_null()).map(value).collect::<Result<_, String>>()?
        }
        _ => return Err(format!("Its \"{key}\" must be an object of names and values.")),
    };
    Ok(Form { name: name.into(), target, values, timeout: None, classification: Default::default() })
}

fn line(command: &str, arguments: &[String]) -> Result<String, String> {
    if Path::new(command).file_stem().is_some_and(|program| program == "whittle") {
        return Err("This is Whittle itself, whose apps Ask can use already.".into());
    }
    // Cursor takes a whole line as the command.
    if arguments.is_empty() && !Path::new(command).exists() {
        return Ok(command.into());
    }
    Ok(command_line(&[&[command.to_owned()], arguments].concat()))
}

/// Fills in Cursor's own variables. Those of the environment are left until the server starts.
fn text(key: &str, value: &Value, project: Option<&Path>) -> Result<String, String> {
    let mut text = match value {
        Value::String(text) => text.clone(),
        Value::Number(_) | Value::Bool(_) => value.to_string(),
        _ => return Err(format!("Its \"{key}\" must hold text.")),
    };
    let home = dirs::home_dir();
    for (variable, path) in [
        ("${userHome}", home.as_deref()),
        ("${workspaceFolder}", project),
        ("${workspaceFolderBasename}", project.and_then(Path::file_name).map(Path::new)),
        ("${pathSeparator}", Some(Path::new(MAIN_SEPARATOR_STR))),
        ("${/}", Some(Path::new(MAIN_SEPARATOR_STR))),
    ] {
        if text.contains(variable) {
            let path = path.ok_or_else(|| format!("It uses {variable}, which has no meaning here. Add it by hand."))?;
            text = text.replace(variable, &path.to_string_lossy());
        }
    }
    Ok(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_server_is_read_or_says_why_not() {
        let config = r#"{ // by hand
          "mcpServers": {
            "line": { "command": "npx -y one", "disabled": true },
            "words": { "command": "/my tools/two", "args": ["a b", 8080], "env": { "N": 1 }, },
            "old": { "type": "sse", "url": "https://example.com/sse" },
            "lost": { "command": "x", "args": ["${workspaceFolder}"] },
            "us": { "command": "/usr/bin/whittle", "args": ["mcp"] },
            "odd": 3,
          },
          "projects": { "/code": { "mcpServers": { "here": { "command": "x", "args": ["${workspaceFolder}/y"] } } } }
        }"#;
        let entries = entries(config, None).unwrap();
        let told = |entry: &Entry| {
            entry.form.as_ref().map_or_else(|why| why[..14].to_owned(), |form| form.target.line().into())
        };
        assert_eq!(
            entries.iter().map(told).collect::<Vec<_>>(),
            [
                "npx -y one",
                command_line(&["/my tools/two", "a b", "8080"]).as_str(),
                "It uses the ss",
                "It uses ${work",
                "This is Whittl",
                "It has neither",
                "x /code/y"
            ]
        );
        assert_eq!((entries[0].is_on, entries[1].is_on), (false, true));
        let here = &entries[6].form.as_ref().unwrap().target;
        assert!(matches!(here, Target::Program { folder: Some(folder), .. } if folder == "/code"));
    }

    #[test]
    fn broken_json_is_refused_with_its_line_and_none_of_its_text() {
        let why = entries("{\n\"KEY\": s3cret }", None).err().unwrap();
        assert!(why.contains("line 2") && !why.contains("s3cret"), "{why}");
    }
}
