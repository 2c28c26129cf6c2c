//! Telling whether a plain reply ends by asking the person something.

use std::sync::LazyLock;

use regex::Regex;

/// A question mark that ends a sentence, and not one in an address or in code.
static MARK: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"[?؟][*_)!]*(\s|$)|？").expect("the pattern is fixed"));
static ITEM: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^([\s>|]|[-*+•] |\*{0,2}\w{1,2}[.)])").expect("the pattern is fixed"));

/// In bytes, of a last line such as "Then I can start."
const SIGN_OFF: usize = 100;
const FENCE: &str = "```";

/// The question in its last paragraph, or before the choices, the draft or the short line that ends it.
pub fn question_in(reply: &str) -> Option<&str> {
    let reply = reply.trim_end();
    let before_block = reply.strip_suffix(FENCE).and_then(|rest| Some(rest.rsplit_once(FENCE)?.0.trim_end()));
    // A line that goes on after its question has answered it, as in "Why? The disk is full:".
    let leading = before_block.filter(|text| text.trim_end_matches(['*', '_']).ends_with(['?', '؟', '？']));
    let reply = leading.unwrap_or(reply).rsplit(FENCE).next()?;
    let (mut start, mut asked, mut is_last) = (reply.len(), None, true);
    for line in reply.split_inclusive('\n').rev() {
        start -= line.len();
        if !line.starts_with(['>', '|']) && MARK.is_match(line) {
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
            ("Do you mean 'Ada'?", Some("Do you mean 'Ada'?")),
            ("Shall I put it in docs/?", Some("Shall I put it in docs/?")),
            ("Shall I send this?\n\n```\nDear Ada\n```\n", Some("Shall I send this?")),
            ("Send this?\n> Dear Ada,\n> Hello.", Some("Send this?\n> Dear Ada,\n> Hello.")),
            ("Which?\n| Fern |\n| Ivy |", Some("Which?\n| Fern |\n| Ivy |")),
            ("Why? The disk is full:\n```\n100%\n```", None),
            ("I sent:\n> Are you well?\n> Ada", None),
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
