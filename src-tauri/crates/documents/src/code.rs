//! Source code and plain text. Colours come from a lexer that knows only comments, literals and common keywords, as
//! real grammars would add megabytes to the program.

use crate::{Kind, builder::Builder, format::ending, tree::Role};

#[derive(Clone, Copy)]
pub(crate) struct Language {
    line_comment: Option<&'static str>,
    block_comment: Option<(&'static str, &'static str)>,
    /// Longest first.
    quotes: &'static [&'static str],
    has_keywords: bool,
}

const C: Language =
    Language { line_comment: Some("//"), block_comment: Some(("/*", "*/")), quotes: &["\"", "'"], has_keywords: true };
const SCRIPT: Language = Language {
    line_comment: Some("#"),
    block_comment: None,
    quotes: &["\"\"\"", "'''", "\"", "'"],
    has_keywords: true,
};
const BARE: Language = Language { line_comment: None, block_comment: None, quotes: &[], has_keywords: false };

/// In order, for a binary search.
const KEYWORDS: [&str; 62] = [
    "and",
    "as",
    "async",
    "await",
    "break",
    "case",
    "catch",
    "class",
    "const",
    "continue",
    "def",
    "defer",
    "do",
    "elif",
    "else",
    "end",
    "enum",
    "except",
    "export",
    "extends",
    "false",
    "fi",
    "finally",
    "fn",
    "for",
    "from",
    "func",
    "function",
    "if",
    "impl",
    "import",
    "in",
    "interface",
    "let",
    "loop",
    "match",
    "mod",
    "mut",
    "new",
    "not",
    "or",
    "package",
    "private",
    "pub",
    "public",
    "raise",
    "return",
    "static",
    "struct",
    "switch",
    "then",
    "throw",
    "trait",
    "true",
    "try",
    "type",
    "use",
    "var",
    "where",
    "while",
    "with",
    "yield",
];

impl Language {
    /// By a file's extension or a fence's word, in lower case.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            // A single quote may begin a lifetime.
            "rs" | "rust" => Self { quotes: &["'\"'", "\""], ..C },
            "js" | "jsx" | "mjs" | "cjs" | "ts" | "tsx" | "mts" | "javascript" | "typescript" | "go" | "vue"
            | "svelte" => Self { quotes: &["\"", "'", "`"], ..C },
            "c" | "h" | "cc" | "cpp" | "cxx" | "hh" | "hpp" | "m" | "mm" | "cs" | "java" | "kt" | "kts" | "scala"
            | "swift" | "dart" | "php" | "zig" | "proto" | "gradle" | "groovy" | "cu" | "sol" | "wgsl" | "glsl"
            | "json" | "jsonc" => C,
            "css" | "scss" | "less" => Self { line_comment: None, has_keywords: false, ..C },
            "py" | "pyi" | "pyx" | "python" | "rb" | "ruby" | "sh" | "bash" | "zsh" | "fish" | "shell" | "pl" | "r"
            | "jl" | "ex" | "exs" | "nim" | "nix" | "ps1" | "tf" | "cmake" => SCRIPT,
            "toml" | "yaml" | "yml" | "ini" | "cfg" | "conf" | "graphql" | "mk" | "makefile" | "dockerfile"
            | "justfile" => Self { quotes: &["\""], has_keywords: false, ..SCRIPT },
            "sql" | "lua" | "hs" | "elm" => Self { line_comment: Some("--"), ..C },
            "xml" => Self { block_comment: Some(("<!--", "-->")), quotes: &["\""], ..BARE },
            "tex" | "bib" | "erl" => Self { line_comment: Some("%"), ..BARE },
            "clj" | "el" | "lisp" | "scm" | "ml" | "fs" | "bat" | "vim" | "diff" | "patch" => BARE,
            _ => return None,
        })
    }

    /// The length of the token with which `rest` begins, and its role.
    fn token(self, rest: &str, follows_space: bool) -> (usize, Option<Role>) {
        let line = || rest.find('\n').unwrap_or(rest.len());
        if self.line_comment.is_some_and(|start| rest.starts_with(start) && (follows_space || start != "#")) {
            return (line(), Some(Role::Comment));
        }
        if let Some((start, end)) = self.block_comment.filter(|(start, _)| rest.starts_with(start)) {
            let length = rest[start.len()..].find(end).map_or(rest.len(), |at| start.len() + at + end.len());
            return (length, Some(Role::Comment));
        }
        if let Some(quote) = self.quotes.iter().find(|quote| rest.starts_with(**quote)) {
            return (if *quote == "'\"'" { 3 } else { quoted(rest, quote) }, Some(Role::Literal));
        }
        match rest.find(|letter: char| !letter.is_alphanumeric() && letter != '_').unwrap_or(rest.len()) {
            0 => (rest.ceil_char_boundary(1), None),
            length if !self.has_keywords => (length, None),
            length if rest.as_bytes()[0].is_ascii_digit() => (length, Some(Role::Literal)),
            length => (length, KEYWORDS.binary_search(&&rest[..length]).ok().map(|_| Role::Keyword)),
        }
    }

    fn tokens(self, mut rest: &str) -> impl Iterator<Item = (&str, Option<Role>)> {
        let mut follows_space = true;
        std::iter::from_fn(move || {
            let (length, role) = (!rest.is_empty()).then(|| self.token(rest, follows_space))?;
            let token;
            (token, rest) = rest.split_at(length);
            follows_space = token.ends_with(char::is_whitespace);
            Some((token, role))
        })
    }
}

/// An ordinary string ends with its line, so that one stray quote cannot colour the rest of a file.
fn quoted(rest: &str, quote: &str) -> usize {
    let (bytes, mut at) = (rest.as_bytes(), quote.len());
    while at < bytes.len() {
        match bytes[at] {
            b'\\' => at += 2,
            b'\n' if quote == "\"" || quote == "'" => return at,
            _ if bytes[at..].starts_with(quote.as_bytes()) => return at + quote.len(),
            _ => at += 1,
        }
    }
    rest.len()
}

fn write(token: &str, role: Option<Role>, out: &mut Builder) {
    match role {
        Some(role) if !token.is_empty() => out.wrap(Kind::Token { role }, token),
        _ => out.verbatim(token),
    }
}

/// A whole file, in numbered lines.
pub(crate) fn file(text: &str, name: &str, out: &mut Builder) {
    // Generated tables would be mostly tokens.
    let language = Language::named(ending(&name.to_lowercase())).filter(|_| text.len() < 1 << 20).unwrap_or(BARE);
    let mut number = 1;
    out.open("pre", Kind::Code);
    out.open("line", Kind::Line { number });
    for (token, role) in language.tokens(text.strip_suffix('\n').unwrap_or(text)) {
        for (at, piece) in token.split('\n').enumerate() {
            if at > 0 {
                number += 1;
                out.close("line");
                out.open("line", Kind::Line { number });
            }
            write(piece, role, out);
        }
    }
}

/// Code within a note.
pub(crate) fn block(text: &str, language: &str, out: &mut Builder) {
    let text = text.trim_end_matches('\n');
    out.open("pre", Kind::Code);
    match Language::named(&language.to_lowercase()) {
        Some(language) => language.tokens(text).for_each(|(token, role)| write(token, role, out)),
        None => out.verbatim(text),
    }
    out.close("pre");
}

pub(crate) fn prose(text: &str, out: &mut Builder) {
    for paragraph in text.split("\n\n").map(|text| text.trim_matches('\n')).filter(|text| !text.is_empty()) {
        out.open("verse", Kind::Verse);
        out.linking(paragraph, Builder::verbatim);
        out.close("verse");
    }
}
