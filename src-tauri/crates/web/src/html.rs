//! HTML as compact text. It is read as a stream of tags and never as a tree, as building one takes time that grows
//! with the square of the nesting.

use std::collections::BTreeMap;

use html5gum::{DefaultEmitter, HtmlString, Spanned, Token, Tokenizer};

const SKIPPED: [&str; 9] = ["script", "style", "template", "svg", "noscript", "iframe", "select", "button", "textarea"];
/// Their text goes last, so that the first part of a page is its matter.
const MENUS: [&str; 2] = ["nav", "footer"];
const BLOCKS: &str = "address article aside blockquote br caption dd details div dl dt fieldset figure footer form \
    header hr main nav ol p section summary table title tr ul";
const LONGEST_LINK: usize = 200;

pub enum Piece {
    Open(Tag),
    Close(String),
    Text(String),
}

pub struct Tag {
    pub name: String,
    is_empty: bool,
    attributes: BTreeMap<HtmlString, Spanned<HtmlString, ()>>,
}

impl Tag {
    /// Empty if there is none.
    pub fn attribute(&self, name: &str) -> String {
        self.attributes.get(name.as_bytes()).map(|value| string(value)).unwrap_or_default()
    }

    pub fn attributes(&self) -> impl Iterator<Item = (String, String)> {
        self.attributes.iter().map(|(name, value)| (string(name), string(value)))
    }

    pub fn has_class(&self, class: &str) -> bool {
        self.attribute("class").split_whitespace().any(|own| own == class)
    }
}

fn string(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

pub fn pieces(html: &str) -> impl Iterator<Item = Piece> {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    Tokenizer::new_with_emitter(html, emitter).flatten().filter_map(|token| match token {
        Token::StartTag(tag) => {
            Some(Piece::Open(Tag { name: string(&tag.name), is_empty: tag.self_closing, attributes: tag.attributes }))
        }
        Token::EndTag(tag) => Some(Piece::Close(string(&tag.name))),
        Token::String(text) => Some(Piece::Text(string(&text))),
        _ => None,
    })
}

/// Keeps headings, lists, tables, code and links, in Markdown's spelling.
pub fn text(html: &str) -> String {
    written(html, false)
}

/// With no marks for headings and code.
pub fn plain(html: &str) -> String {
    written(html, true)
}

fn written(html: &str, is_plain: bool) -> String {
    let [mut matter, mut menus] = [(); 2].map(|()| Writer { is_plain, ..Writer::default() });
    let (mut skipped, mut menu) = (Within::default(), Within::default());
    for piece in pieces(html) {
        if !skipped.holds(&piece, &SKIPPED) {
            if menu.holds(&piece, &MENUS) { &mut menus } else { &mut matter }.write(piece);
        }
    }
    format!("{}\n\n{}", matter.text.trim(), menus.text.trim()).trim().to_owned()
}

/// The outermost of some elements, with how many of its name are open.
#[derive(Default)]
struct Within(Option<(String, usize)>);

impl Within {
    fn holds(&mut self, piece: &Piece, names: &[&str]) -> bool {
        match (&mut self.0, piece) {
            (Some((name, open)), Piece::Open(tag)) if tag.name == *name && !tag.is_empty => *open += 1,
            (Some((name, 1)), Piece::Close(closed)) if closed == name => self.0 = None,
            (Some((name, open)), Piece::Close(closed)) if closed == name => *open -= 1,
            (Some(_), _) => {}
            (None, Piece::Open(tag)) if names.contains(&&*tag.name) && !tag.is_empty => {
                self.0 = Some((tag.name.clone(), 1));
            }
            (None, _) => return false,
        }
        true
    }
}

#[derive(Default)]
struct Writer {
    text: String,
    /// What goes before the next word. It is dropped if none comes.
    owed: Gap,
    marker: String,
    /// The open link, and where its words begin.
    link: Option<(String, usize)>,
    is_plain: bool,
    is_preformatted: bool,
    in_cell: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Gap {
    #[default]
    None,
    Space,
    Line,
}

impl Writer {
    fn write(&mut self, piece: Piece) {
        match piece {
            Piece::Text(text) if self.is_preformatted => self.text += &text,
            Piece::Text(text) => self.words(&text),
            Piece::Close(name) if name == "pre" && self.is_preformatted => {
                self.text.truncate(self.text.trim_end().len());
                (self.is_preformatted, self.owed) = (false, Gap::Line);
                self.put("```");
                self.owed = Gap::Line;
            }
            // Highlighters wrap each line of code in an element of its own.
            Piece::Open(tag) if self.is_preformatted => self.text.extend((tag.name == "br").then_some('\n')),
            Piece::Close(name) if self.is_preformatted => {
                self.text.extend((name == "div" && !self.text.ends_with('\n')).then_some('\n'));
            }
            Piece::Open(tag) => self.open(&tag),
            Piece::Close(name) => self.close(&name),
        }
    }

    fn open(&mut self, tag: &Tag) {
        match tag.name.as_str() {
            "code" if self.is_plain => {}
            "pre" if self.is_plain => self.owed = Gap::Line,
            "pre" => {
                self.owed = Gap::Line;
                self.put("```\n");
                self.is_preformatted = true;
            }
            "code" => self.put("`"),
            "a" => self.link = Some((tag.attribute("href"), self.text.len())),
            "td" | "th" => {
                self.owed = self.owed.max(Gap::Space);
                self.put("|");
                (self.owed, self.in_cell) = (Gap::Space, true);
            }
            name => {
                self.separate(name);
                if name == "li" {
                    self.marker = "- ".into();
                } else if let Some(level) = heading(name).filter(|_| !self.is_plain) {
                    self.marker = "#".repeat(level) + " ";
                }
            }
        }
    }

    fn close(&mut self, name: &str) {
        match name {
            "pre" if self.is_plain => self.owed = Gap::Line,
            "code" if !self.is_plain => self.text.push('`'),
            "a" => {
                let link = self.link.take().filter(|(_, start)| *start < self.text.len());
                if let Some((address, _)) = link.filter(|(address, _)| self.is_worth_giving(address)) {
                    self.text += &format!(" ({address})");
                }
            }
            name => {
                self.separate(name);
                if name == "li" || heading(name).is_some() {
                    self.marker.clear();
                }
            }
        }
    }

    fn is_worth_giving(&self, address: &str) -> bool {
        let is_inert = ["#", "javascript:", "data:", "mailto:"].iter().any(|start| address.starts_with(start));
        !is_inert && (1..=LONGEST_LINK).contains(&address.len()) && !self.text.ends_with(address)
    }

    /// A row stays on one line, whatever its cells hold.
    fn separate(&mut self, name: &str) {
        self.in_cell &= !matches!(name, "tr" | "table");
        if name == "li" || heading(name).is_some() || BLOCKS.split(' ').any(|block| block == name) {
            self.owed = self.owed.max(if self.in_cell { Gap::Space } else { Gap::Line });
        }
    }

    fn words(&mut self, text: &str) {
        for (at, word) in text.split(char::is_whitespace).enumerate() {
            if at > 0 {
                self.owed = self.owed.max(Gap::Space);
            }
            if !word.is_empty() {
                self.put(word);
            }
        }
    }

    fn put(&mut self, word: &str) {
        match std::mem::take(&mut self.owed) {
            Gap::None => {}
            Gap::Space => self.text.push(' '),
            Gap::Line => self.text.push('\n'),
        }
        self.text += &std::mem::take(&mut self.marker);
        self.text += word;
    }
}

fn heading(name: &str) -> Option<usize> {
    name.strip_prefix('h')?.parse().ok().filter(|level| (1..=6).contains(level))
}

#[cfg(test)]
mod tests {
    use super::text;

    #[test]
    fn a_reference_page_keeps_its_shape_and_loses_its_furniture() {
        let page = r##"<!doctype html><title>Rates &amp; more</title><style>p { color: red }</style>
            <nav><ul><li><a href="/errors">Errors</a><li><a href="#top"></a></ul></nav>
            <script>if (a < b) document.write("<p>no</p>")</script><svg><title>icon</title><svg/></svg>
            <h2>Latest <a href="#latest">rates</a></h2><p>Call <code>GET /v2/latest</code>,
            or see <a href="../keys">keys</a>.<button>Copy</button><!-- hidden -->
            <table><tr><th>Name<th>Type<tr><td><p>base</p><td>text</table>
            <pre><code><span>{
  "a": 1 &lt; 2</span><br>}
</code></pre><ol><li><p>One<li>Two</ol>"##;
        let expected = "Rates & more\n## Latest rates\nCall `GET /v2/latest`, or see keys (../keys).\n| Name | Type\n\
            | base | text\n```\n{\n  \"a\": 1 < 2\n}\n```\n- One\n- Two\n\n- Errors (/errors)";
        assert_eq!(text(page), expected);
    }

    #[test]
    fn nesting_has_no_limit() {
        assert_eq!(text(&format!("{}deep", "<div><b>".repeat(50_000))), "deep");
    }
}
