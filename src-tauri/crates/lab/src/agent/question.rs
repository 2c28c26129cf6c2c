//! Telling whether a plain reply ends by asking the person something.

use std::sync::LazyLock;

use regex::Regex;

/// A question mark that ends a sentence, and not one in an address or in code.
static MARK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[\w)\]`*_\x22”»\s][?؟][*_)]*(\s|$)|？").expect("the pattern is fixed"));
static ITEM: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(\s|[-*+•] |\*{0,2}\w{1,2}[.)])").expect("the pattern is fixed"));

/// In bytes, of a last line such as "Then I can start."
const SIGN_OFF: usize = 100;

/// The question in its last paragraph, or before the list of choices or the short line that ends it.
pub fn question_in(reply: &str) -> Option<&str> {
    let reply = reply.rsplit("```").next()?.trim_end();
    let (mut start, mut asked, mut is_last) = (reply.len(), None, true);
    for line in reply.split_inclusive('\n').rev() {
        start -= line.len();
        if !line.starts_with('>') && MARK.is_match(line) {
            asked = Some(start);
        } else if !(ITEM.is_match(line) || is_last && line.len() <= SIGN_OFF) {
            break;
        }
        is_last = false;
    }
    Some(reply[asked?..].trim())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_question_counts_only_where_it_ends_the_reply() {
        for (reply, question) in [
            ("I found two.\n\nWhich one?", Some("Which one?")),
            ("**Which one?**\n\n1. Fern\n2. Ivy\n", Some("**Which one?**\n\n1. Fern\n2. Ivy")),
            (
                "I need:\n- The title?\n- The label?\n\nThen I can start.",
                Some("- The title?\n- The label?\n\nThen I can start."),
            ),
            ("Which one? Tell me and I will file it.", Some("Which one? Tell me and I will file it.")),
            ("Lequel ?", Some("Lequel ?")),
            ("どれですか？", Some("どれですか？")),
            ("Why did it fail?\n\nThe disk was full.\n\nI have emptied it.", None),
            ("See https://example.test/a?b=1", None),
            ("Use:\n```rust\nread()? \n```", None),
            ("I filed \"Why is it slow?\" as issue 4.", None),
            ("", None),
        ] {
            assert_eq!(question_in(reply), question, "{reply}");
        }
    }
}
