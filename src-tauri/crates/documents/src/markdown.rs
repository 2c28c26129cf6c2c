//! Markdown as code forges and wikis write it: tables, tasks, footnotes, callouts, wiki links and some HTML.

use std::path::Path;

use pulldown_cmark::{Alignment, CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd, TextMergeStream};

use crate::{Folder, Kind, builder::Builder, code, front_matter, html, links, tree::Align};

const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_GFM)
    .union(Options::ENABLE_WIKILINKS);

pub(crate) fn read(text: &str, out: &mut Builder) {
    let (front_matter, body) = front_matter::split(text);
    out.document.front_matter = front_matter;
    let mut events = TextMergeStream::new(Parser::new_ext(body, OPTIONS));
    let mut table = Table::default();
    while let Some(event) = events.next()
        && !out.is_full()
    {
        match event {
            Event::Start(Tag::CodeBlock(kind)) => {
                let language = if let CodeBlockKind::Fenced(info) = &kind { info } else { "" };
                code::block(&inner(&mut events), language.split([' ', ',', '{']).next().unwrap_or_default(), out);
            }
            Event::Start(Tag::HtmlBlock) => html::read(&inner(&mut events), out),
            Event::Start(Tag::Image { link_type: LinkType::WikiLink { .. }, dest_url, .. }) => {
                embed(&dest_url, &inner(&mut events), out);
            }
            Event::Start(Tag::Image { dest_url, .. }) => out.picture(&dest_url, &inner(&mut events), None),
            Event::Start(tag) => open(tag, &mut table, out),
            Event::End(TagEnd::Paragraph) => out.edge(),
            Event::End(tag) => out.close(name(tag)),
            Event::Text(text) => out.linking(&text, Builder::words),
            Event::Code(text) | Event::InlineMath(text) | Event::DisplayMath(text) => out.wrap(Kind::Mono, &text),
            Event::Html(tag) | Event::InlineHtml(tag) => {
                let name = tag.trim_start_matches(['<', '/']).split([' ', '\n', '/', '>']).next().unwrap_or_default();
                if tag.starts_with("<!--") || html::is_known(name) { html::read(&tag, out) } else { out.words(&tag) }
            }
            Event::FootnoteReference(label) => {
                out.open("sup", Kind::Above);
                out.wrap(Kind::Jump { anchor: links::anchor(None, &format!("note-{label}")) }, &format!("[{label}]"));
                out.close("sup");
            }
            Event::SoftBreak => out.words("\n"),
            Event::HardBreak => out.leaf(Kind::Break),
            Event::Rule => out.leaf(Kind::Rule),
            Event::TaskListMarker(done) => out.leaf(Kind::Task { done }),
        }
    }
}

#[derive(Default)]
struct Table {
    columns: Vec<Alignment>,
    column: usize,
    in_head: bool,
}

fn open(tag: Tag, table: &mut Table, out: &mut Builder) {
    let name = name(tag.to_end());
    let kind = match tag {
        Tag::Heading { level, .. } => Kind::Heading { level: level as u8 },
        Tag::BlockQuote(callout) => {
            out.open(name, Kind::Quote);
            return callout.into_iter().for_each(|callout| out.wrap(Kind::Caption, &format!("{callout:?}")));
        }
        Tag::FootnoteDefinition(label) => {
            out.open(name, Kind::Quote);
            out.anchor(&format!("note-{label}"));
            return out.wrap(Kind::Caption, &format!("[{label}]"));
        }
        Tag::List(start) => Kind::List { start: start.map(|start| start as u32) },
        Tag::Item => Kind::Item,
        Tag::Table(columns) => {
            table.columns = columns;
            Kind::Table
        }
        Tag::TableHead | Tag::TableRow => {
            (table.column, table.in_head) = (0, tag == Tag::TableHead);
            Kind::Row
        }
        Tag::TableCell => {
            let align = match table.columns.get(table.column) {
                Some(Alignment::Center) => Some(Align::Center),
                Some(Alignment::Right) => Some(Align::End),
                _ => None,
            };
            table.column += 1;
            Kind::Cell { head: table.in_head, columns: 1, rows: 1, align }
        }
        Tag::Emphasis => Kind::Emphasis,
        Tag::Strong => Kind::Strong,
        Tag::Strikethrough => Kind::Struck,
        Tag::Link { link_type: LinkType::WikiLink { .. }, dest_url, .. } => wiki_link(&dest_url, out),
        Tag::Link { link_type: LinkType::Email, dest_url, .. } => Kind::Web { url: format!("mailto:{dest_url}") },
        Tag::Link { dest_url, .. } => match out.link(&dest_url) {
            Some(kind) => kind,
            None => return,
        },
        _ => return out.edge(),
    };
    out.open(name, kind);
}

/// They are HTML's, as a file may open an element in one spelling and fill it in the other.
fn name(tag: TagEnd) -> &'static str {
    match tag {
        TagEnd::Heading(_) => "h",
        TagEnd::BlockQuote(_) | TagEnd::FootnoteDefinition => "blockquote",
        TagEnd::List(_) => "list",
        TagEnd::Item => "li",
        TagEnd::Table => "table",
        TagEnd::TableHead | TagEnd::TableRow => "tr",
        TagEnd::TableCell => "td",
        TagEnd::Emphasis => "i",
        TagEnd::Strong => "b",
        TagEnd::Strikethrough => "s",
        TagEnd::Link => "a",
        _ => "",
    }
}

fn wiki_link(target: &str, out: &mut Builder) -> Kind {
    // In a table, the bar before a link's words is escaped.
    let target = target.trim_end_matches('\\');
    let (path, heading) = target.split_once('#').unwrap_or((target, ""));
    out.file_link(path.trim(), heading)
}

/// `![[plan.png|300]]` is a picture of that width. Any other file is linked to.
fn embed(target: &str, words: &str, out: &mut Builder) {
    if Folder::is_picture(Path::new(target)) {
        let width = words.split('x').next().and_then(|width| width.parse().ok());
        let reference = out.refer(links::Reference::File { path: target.to_owned(), anchor: None });
        out.leaf(Kind::Picture { reference, alt: if width.is_some() { target } else { words }.to_owned(), width });
    } else {
        let kind = wiki_link(target, out);
        out.wrap(kind, words);
    }
}

/// The text up to the end of the element that has just begun.
fn inner<'a>(events: &mut impl Iterator<Item = Event<'a>>) -> String {
    let (mut text, mut depth) = (String::new(), 0);
    for event in events {
        match event {
            Event::Start(_) => depth += 1,
            Event::End(_) if depth == 0 => break,
            Event::End(_) => depth -= 1,
            Event::Text(more) | Event::Code(more) | Event::Html(more) => text += &more,
            _ => text.push(' '),
        }
    }
    text
}
