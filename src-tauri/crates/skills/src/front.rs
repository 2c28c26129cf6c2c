//! The front matter of a `SKILL.md`, as text.

use yaml_rust2::{Event, parser::Parser};

fn is_fence(line: &str) -> bool {
    line.trim_end() == "---"
}

/// The front matter with its two fences, or nothing, and then the rest. Blank lines before it are part of it.
pub(crate) fn split(source: &str) -> (&str, &str) {
    let lines: Vec<_> = source.split_inclusive('\n').collect();
    let opening = lines.iter().position(|line| !line.trim().is_empty()).filter(|at| is_fence(lines[*at]));
    let closing = opening.and_then(|opening| (opening + 1..lines.len()).find(|at| is_fence(lines[*at])));
    source.split_at(closing.map_or(0, |at| lines[..=at].iter().map(|line| line.len()).sum()))
}

/// Why a strict agent could not read it. Whittle shows what it can of it all the same.
pub(crate) fn fault(source: &str) -> Option<String> {
    let head = split(source).0;
    let fault = match (source.lines().next().is_some_and(is_fence), head.is_empty()) {
        (false, true) => "It has no front matter. Begin it with a name and a description between two lines of ---.",
        (false, false) => "Its front matter is not on the first line. Remove what comes before the ---.",
        (true, true) => "Its front matter never ends. Put a line of --- after it.",
        (true, false) => return yaml_fault(head),
    };
    Some(fault.into())
}

fn yaml_fault(head: &str) -> Option<String> {
    if let Some(at) = head.lines().position(|line| line.split(' ').next().is_some_and(|key| key.contains(":\u{a0}"))) {
        return Some(format!("Line {} has a no-break space after its colon. Type a plain space there.", at + 1));
    }
    let mut parser = Parser::new_from_str(head);
    loop {
        match parser.next_token() {
            Ok((Event::StreamEnd, _)) => return None,
            Ok(_) => {}
            Err(error) => {
                let advice = "Put the value in quotes if it holds a colon or starts with a sign.";
                return Some(format!("Line {} is not valid YAML: {}. {advice}", error.marker().line(), error.info()));
            }
        }
    }
}

/// The same text under another name, with its comments and layout as they were.
pub(crate) fn renamed(source: &str, name: &str) -> String {
    let (head, body) = split(source);
    // Some YAML readers would take these for a number, a truth value or nothing.
    let is_bare =
        name.starts_with(char::is_alphabetic) && !["true", "false", "null", "yes", "no", "on", "off"].contains(&name);
    let named = if is_bare { format!("name: {name}\n") } else { format!("name: \"{name}\"\n") };
    let Some((_, fields)) = head.trim_start().split_once('\n') else { return format!("---\n{named}---\n\n{body}") };
    let mut is_in_name = false;
    let others = fields.split_inclusive('\n').filter(|line| {
        let key = line.split_once(':').map(|(key, _)| key.trim_end().trim_matches(['"', '\'']));
        is_in_name = key == Some("name") || is_in_name && line.starts_with([' ', '\t']);
        !is_in_name
    });
    format!("---\n{named}{}{body}", others.collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn renaming_changes_the_name_and_nothing_else() {
        for (before, name, after) in [
            (
                "---\nname: a\n# Why\nx:\n  name: y\n---\nname: z",
                "b",
                "---\nname: b\n# Why\nx:\n  name: y\n---\nname: z",
            ),
            ("---\nname: >\n  a\nx: 1\n---\n", "b", "---\nname: b\nx: 1\n---\n"),
            ("---\nx: 1\n---", "2024", "---\nname: \"2024\"\nx: 1\n---"),
            ("Text\n---\n", "b", "---\nname: b\n---\n\nText\n---\n"),
            ("---\n\"name\": a\n---\n", "no", "---\nname: \"no\"\n---\n"),
            ("\n---\nname : a\nx: 1\n---\n", "b", "---\nname: b\nx: 1\n---\n"),
            ("", "b", "---\nname: b\n---\n\n"),
        ] {
            assert_eq!(renamed(before, name), after);
        }
    }
}
