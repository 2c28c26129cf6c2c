//! The tree in Markdown's spelling: as bare text for a terminal, or as Markdown that reads back the same.

use crate::{Kind, Node, plain};

/// A longer one is a tracker's, or a place to hide words.
const LONGEST_LINK: usize = 200;
const HIGHEST_START: u32 = 99_999;

#[derive(Clone, Copy)]
pub(crate) enum Writer {
    Terminal,
    /// Words pass through the function and stay words: none becomes a tag, a picture or a link to a file.
    Markdown(fn(&str) -> String),
}

impl Writer {
    pub fn text<'a>(self, blocks: impl IntoIterator<Item = &'a Node>) -> String {
        self.joined(blocks, "\n\n")
    }

    fn joined<'a>(self, blocks: impl IntoIterator<Item = &'a Node>, gap: &str) -> String {
        blocks.into_iter().map(|node| self.block(node)).filter(|text| !text.is_empty()).collect::<Vec<_>>().join(gap)
    }

    fn block(self, node: &Node) -> String {
        let Node::Element(kind, children) = node else { return self.line([node], "\n") };
        match kind {
            Kind::Heading { level } => format!("{} {}", "#".repeat((*level).into()), self.line(children, " ")),
            Kind::Code => {
                let code = if let Self::Markdown(clean) = self { clean(&plain(children)) } else { plain(children) };
                // Longer than any that the code holds, so none can end it early.
                let fence = "`".repeat(code.split(|it| it != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
                format!("{fence}\n{}\n{fence}", code.replace('\r', ""))
            }
            Kind::Quote => hanging("> ", "> ", &self.text(children)),
            Kind::List { start } => {
                let items = children.iter().map(|item| self.block(item)).filter(|item| !item.is_empty());
                let marked = items.zip(start.unwrap_or(0).min(HIGHEST_START)..).map(|(item, number)| {
                    let marker = if start.is_some() { format!("{number}. ") } else { "- ".into() };
                    hanging(&marker, &" ".repeat(marker.len()), &item)
                });
                marked.collect::<Vec<_>>().join("\n")
            }
            Kind::Item => self.joined(children, "\n"),
            Kind::Table => self.table(children),
            Kind::Row | Kind::Cell { .. } => self.text(children),
            Kind::Rule => if let Self::Terminal = self { "---" } else { "___" }.into(),
            Kind::Page { number } => format!("[Page {number}]"),
            Kind::Notice { words } => format!("[{words}]"),
            _ => self.line(children, "\n"),
        }
    }

    /// One that only lays out a page, as a newsletter's does, gives its blocks in turn.
    fn table(self, children: &[Node]) -> String {
        let is_row = |node: &&Node| matches!(node, Node::Element(Kind::Row, _));
        let (rows, mut captions): (Vec<_>, Vec<_>) = children.iter().partition(is_row);
        let is_cell = |node: &&Node| matches!(node, Node::Element(Kind::Cell { .. }, _));
        // Words that are in a row and in no cell go above the table, where a browser puts them.
        captions.extend(rows.iter().flat_map(|row| inner(row)).filter(|node| !is_cell(node)));
        let rows = Vec::from_iter(rows.into_iter().map(|row| Vec::from_iter(inner(row).iter().filter(is_cell))));
        let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
        let is_nest =
            |node: &Node| matches!(node, Node::Element(kind, _) if kind.holds_blocks() || *kind == Kind::Code);
        if columns < 2 || rows.iter().flatten().any(|cell| inner(cell).iter().any(is_nest)) {
            return self.text(children);
        }
        let row = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
        let mut rows = rows
            .into_iter()
            .filter(|cells| !cells.is_empty())
            .map(|cells| Vec::from_iter(cells.into_iter().map(|cell| self.line(inner(cell), " ").replace('|', "\\|"))));
        let mut head = rows.next().unwrap_or_default();
        head.resize(columns, String::new());
        let rule = matches!(self, Self::Markdown(_)).then(|| vec!["-".to_owned(); columns]);
        let table = Vec::from_iter([head].into_iter().chain(rule).chain(rows).map(row)).join("\n");
        format!("{}\n\n{table}", self.text(captions)).trim_start().into()
    }

    /// `gap` is what a line break becomes.
    fn line<'a>(self, nodes: impl IntoIterator<Item = &'a Node>, gap: &str) -> String {
        let Self::Markdown(clean) = self else { return plain(nodes).replace('\n', gap) };
        let mut text = String::new();
        nodes.into_iter().for_each(|node| inline(node, clean, &mut text));
        let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
        Vec::from_iter(lines.map(unmarked)).join(&gap.replace('\n', "\\\n"))
    }
}

fn inner(node: &Node) -> &[Node] {
    if let Node::Element(_, children) = node { children } else { &[] }
}

fn inline(node: &Node, clean: fn(&str) -> String, text: &mut String) {
    let (kind, children) = match node {
        Node::Text(words) => return *text += &escaped(&clean(words)),
        Node::Element(kind, children) => (kind, children),
    };
    // Tags, since asterisks beside punctuation or in Japanese would be shown and not read.
    let (open, close) = match kind {
        _ if !kind.gap().is_empty() => ("", "\n".into()),
        _ if plain(children).is_empty() => return,
        Kind::Strong => ("<b>", "</b>".into()),
        Kind::Emphasis => ("<i>", "</i>".into()),
        Kind::Struck => ("<s>", "</s>".into()),
        Kind::Below => ("<sub>", "</sub>".into()),
        Kind::Above => ("<sup>", "</sup>".into()),
        Kind::Mono => ("<code>", "</code>".into()),
        Kind::Web { url } if url.len() <= LONGEST_LINK => ("[", format!("](<{}>)", escaped(url))),
        _ => ("", String::new()),
    };
    if open == "[" && text.ends_with('!') {
        text.insert(text.len() - 1, '\\');
    }
    *text += open;
    children.iter().for_each(|child| inline(child, clean, text));
    *text += &close;
}

fn escaped(words: &str) -> String {
    words.chars().flat_map(|it| r"\<>[]*_~`&#".contains(it).then_some('\\').into_iter().chain([it])).collect()
}

/// So that it begins no list, and underlines no heading.
fn unmarked(line: &str) -> String {
    let (digits, rest) = line.split_at(line.find(|it: char| !it.is_ascii_digit()).unwrap_or(0));
    let marks: &[char] = if digits.is_empty() { &['-', '+', '=', ':'] } else { &['.', ')'] };
    if rest.starts_with(marks) { format!("{digits}\\{rest}") } else { line.into() }
}

fn hanging(first: &str, rest: &str, text: &str) -> String {
    format!("{first}{}", text.replace('\n', &format!("\n{rest}")))
}
