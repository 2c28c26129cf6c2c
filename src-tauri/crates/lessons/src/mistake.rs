//! What a problem has in common with the same problem in any other app.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use whittle_locale::line;

use crate::words::{WORD, is_common, pattern};

const LONGEST: usize = 160;

/// In this order, each with what it leaves.
static PARTICULARS: LazyLock<[(Regex, &str); 8]> = LazyLock::new(|| {
    [
        (r"^[\w ./-]+\.(?:tsx?|sql|toml|md)(?::\d+)*: ", ""),
        (r"^.* is not assignable to .*\. (Property )", "$1"),
        (r"^hunk \d+", "A hunk"),
        (r#"^(?:The example ".*?" fails: |The page \S+ fails[^:]*: )?(?:in [\w-]+: )?"#, ""),
        (r" (?:Did you mean|There are:|The nearest text|The files are).*", ""),
        (r"\b(no (?:such )?(?:column|table):?|named|name:|failed:|read property) [\w.']+", "$1 …"),
        (r"^(Expected )[^a].*?( (?:not )?to (?:be (?:greater|less|close)|have length|match object|\w+)).*", "$1…$2 …"),
        (r"'[^']*[{<].*?[}>][^']*'|\[.*\]|\{.*\}", "…"),
    ]
    .map(|(source, left)| (pattern(source), left))
});
static QUOTED: LazyLock<Regex> = LazyLock::new(|| pattern(r#""[^"]*"|\B'[^']*'\B|`[^`]*`|“[^”]*”"#));
static GAPS: LazyLock<Regex> = LazyLock::new(|| pattern(r"…(?:[ .,/-]*…)+"));

/// What a problem says, without its place, its values or the app's names.
pub fn mistake(problem: &str) -> String {
    let first = line(problem.lines().next().unwrap_or_default(), 2_000);
    let text =
        PARTICULARS.iter().fold(first, |text, (particular, left)| particular.replace_all(&text, *left).into_owned());
    let text = QUOTED.replace_all(&text, |quoted: &Captures<'_>| {
        let is_a_term = is_common(quoted[0].trim_matches(['"', '\'', '`']));
        if is_a_term { quoted[0].to_owned() } else { "…".into() }
    });
    let text = WORD.replace_all(&text, |word: &Captures<'_>| {
        let is_kept = is_common(&word[0]) && word[0].starts_with(char::is_alphabetic);
        if is_kept { word[0].to_owned() } else { "…".into() }
    });
    line(&GAPS.replace_all(&text, "…"), LONGEST)
}

#[cfg(test)]
mod tests {
    use super::mistake;

    #[test]
    fn one_mistake_reads_the_same_in_every_app() {
        for (problem, expected) in [
            ("app.tsx:3:9: no such column: p.dose\n  | select p.dose", "no such column: …"),
            ("pages/all.tsx:30:1: no such column: title", "no such column: …"),
            ("app.tsx:1:10: An app has no useState.\n  Fix: Use a parameter.", "An app has no useState."),
            ("app.tsx:1:1: \"react\" cannot be imported here.", "\"react\" cannot be imported here."),
            (
                "examples.ts:9:3: The example \"2. Ann's \"rent\" is due\" fails: Expected [{\"a\":1}] to have length 2.",
                "Expected … to have length …",
            ),
            (
                "app.tsx:4:2: Property 'refine' does not exist on type '{ dose: Input<number> }'. Did you mean 'x'?",
                "Property 'refine' does not exist on type ….",
            ),
            ("app.tsx:2:1: The page /a/1 fails with no rows: in all: It has no column due.", "It has no column …"),
            (
                "app.tsx:2:1: Type '{ a: 1 }' is not assignable to type 'B'. Property 'sortable' does not exist on type 'Props<Row>'.\n  | <Table",
                "Property 'sortable' does not exist on type ….",
            ),
            ("app.tsx: hunk 3 was not found. The nearest text is at line 4:\nx", "A hunk was not found."),
        ] {
            assert_eq!(mistake(problem), expected);
        }
    }
}
