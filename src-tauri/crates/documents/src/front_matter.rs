//! What a file says of itself: the YAML or TOML above a note, or a book's author.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use yaml_rust2::{Event, parser::Parser};

const LONGEST: usize = 64 << 10;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct FrontMatter(pub Vec<Property>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "DocumentProperty")]
pub struct Property {
    pub name: String,
    pub values: Vec<String>,
}

impl FrontMatter {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.list(name).first().map(String::as_str)
    }

    pub fn list(&self, name: &str) -> &[String] {
        self.0.iter().find(|own| own.name.eq_ignore_ascii_case(name)).map_or(&[], |own| &own.values)
    }

    pub(crate) fn add(&mut self, name: &str, value: &str) {
        match (value.trim(), self.0.last_mut()) {
            ("", _) => {}
            (value, Some(last)) if last.name == name => last.values.push(value.into()),
            (value, _) => self.0.push(Property { name: name.into(), values: vec![value.into()] }),
        }
    }
}

/// A block that is not a mapping is left in the body, as it may be prose between two rules.
pub fn split(text: &str) -> (FrontMatter, &str) {
    let read = || {
        let (fence, rest) = text.trim_start_matches('\n').split_once('\n')?;
        let fence = Some(fence.trim_end()).filter(|fence| ["---", "+++"].contains(fence))?;
        let length: usize = rest.split_inclusive('\n').take_while(|line| line.trim_end() != fence).map(str::len).sum();
        let (block, body) = (&rest[..length], rest[length..].strip_prefix(fence).filter(|_| length <= LONGEST)?);
        Some((if fence == "+++" { toml(block) } else { yaml(block).or_else(|| lines(block)) }?, body))
    };
    read().unwrap_or((FrontMatter::default(), text))
}

/// It is read as events, so no alias is ever expanded. A nested mapping's name is `outer.inner`.
fn yaml(block: &str) -> Option<FrontMatter> {
    let (mut parser, mut found) = (Parser::new_from_str(block), FrontMatter::default());
    // For each open mapping, the key whose value is next. A list has no keys.
    let mut open: Vec<Option<Option<String>>> = Vec::new();
    loop {
        match parser.next_token().ok()?.0 {
            Event::StreamEnd => return Some(found),
            Event::MappingStart(..) if open.len() < 8 => open.push(Some(None)),
            Event::SequenceStart(..) if (1..8).contains(&open.len()) => open.push(None),
            Event::MappingStart(..) | Event::SequenceStart(..) => return None,
            Event::Scalar(key, ..) if *open.last()? == Some(None) => *open.last_mut()? = Some(Some(key)),
            ended @ (Event::Scalar(..) | Event::Alias(_) | Event::MappingEnd | Event::SequenceEnd) => {
                match ended {
                    Event::Scalar(value, ..) if !["~", "null"].contains(&&*value) => {
                        let keys: Vec<_> =
                            open.iter().flatten().flatten().map(|key| whittle_locale::line(key, 60)).collect();
                        found.add(&keys.join("."), &value);
                    }
                    Event::MappingEnd | Event::SequenceEnd => drop(open.pop()),
                    _ => {}
                }
                if let Some(Some(key)) = open.last_mut() {
                    *key = None;
                }
            }
            _ => {}
        }
    }
}

/// People write `title: Rust: a tour`, which is not YAML.
fn lines(block: &str) -> Option<FrontMatter> {
    let mut found = FrontMatter::default();
    // Each with the indented lines and the list that follow it.
    let mut properties: Vec<String> = Vec::new();
    for line in block.lines().filter(|line| !line.trim().is_empty()) {
        match properties.last_mut() {
            Some(last) if line.starts_with([' ', '\t', '#']) || line.starts_with("- ") => *last += &format!("\n{line}"),
            _ => properties.push(line.into()),
        }
    }
    for property in properties {
        let (name, value) = property.split_once(':').filter(|(name, _)| !name.contains(char::is_whitespace))?;
        match yaml(&property) {
            Some(own) => found.0.extend(own.0),
            None => {
                let lines = value.lines().filter(|line| !line.starts_with('#'));
                found.add(name, &lines.map(str::trim).collect::<Vec<_>>().join(" "));
            }
        }
    }
    Some(found)
}

fn toml(block: &str) -> Option<FrontMatter> {
    fn add(found: &mut FrontMatter, name: &str, value: &toml::Value) {
        match value {
            toml::Value::String(text) => found.add(name, text),
            toml::Value::Array(values) => values.iter().for_each(|value| add(found, name, value)),
            toml::Value::Table(table) => table.iter().for_each(|(key, value)| {
                add(found, whittle_locale::line(&format!("{name}.{key}"), 120).trim_start_matches('.'), value);
            }),
            other => found.add(name, &other.to_string()),
        }
    }
    let mut found = FrontMatter::default();
    add(&mut found, "", &toml::Value::Table(block.parse().ok()?));
    Some(found)
}
