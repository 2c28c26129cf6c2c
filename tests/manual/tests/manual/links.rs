//! Every relative link leads to a file, and every anchor to a heading.

use std::{
    fs,
    path::{Path, PathBuf},
};

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use walkdir::WalkDir;

use crate::repository;

#[derive(Default)]
struct Page {
    links: Vec<String>,
    anchors: Vec<String>,
}

fn read(path: &Path) -> Page {
    let (mut page, mut words) = (Page::default(), String::new());
    for event in Parser::new_ext(&fs::read_to_string(path).unwrap(), Options::ENABLE_TABLES) {
        match event {
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => page.links.push(dest_url.into()),
            Event::Html(html) | Event::InlineHtml(html) => {
                page.links.extend(html.split("src=\"").skip(1).filter_map(|rest| Some(rest.split_once('"')?.0.into())));
            }
            Event::Start(Tag::Heading { .. }) => words.clear(),
            Event::Text(text) | Event::Code(text) => words += &text,
            Event::End(TagEnd::Heading(_)) => page.anchors.push(anchor(&words)),
            _ => {}
        }
    }
    page.links.retain(|link| !link.contains(':'));
    page
}

/// As GitHub spells it.
fn anchor(heading: &str) -> String {
    heading.to_lowercase().replace(' ', "-").replace(|c: char| !c.is_alphanumeric() && c != '-' && c != '_', "")
}

/// None if the file or its heading is not there.
fn follow(from: &Path, link: &str) -> Option<PathBuf> {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let to = if file.is_empty() { from.into() } else { from.parent()?.join(file).canonicalize().ok()? };
    (anchor.is_empty() || read(&to).anchors.iter().any(|its| its == anchor)).then_some(to)
}

fn broken(page: &Path) -> Vec<String> {
    read(page).links.into_iter().filter(|link| follow(page, link).is_none()).collect()
}

fn docs() -> impl Iterator<Item = PathBuf> {
    let files = WalkDir::new(repository().join("docs")).into_iter().map(|entry| entry.unwrap().into_path());
    files.filter(|file| file.extension().is_some_and(|ending| ending == "md"))
}

#[test]
fn every_link_leads_somewhere() {
    let pages = docs().chain(["README.md", "CHANGELOG.md"].map(|name| repository().join(name)));
    let found: Vec<_> = pages.map(|page| (broken(&page), page)).filter(|(links, _)| !links.is_empty()).collect();
    assert!(found.is_empty(), "these links are broken: {found:#?}");
}

#[test]
fn the_index_leads_to_every_page() {
    let index = repository().join("docs/README.md");
    let listed: Vec<_> = read(&index).links.iter().filter_map(|link| follow(&index, link)).collect();
    let left_out: Vec<_> = docs().filter(|page| *page != index && !listed.contains(page)).collect();
    assert!(left_out.is_empty(), "add these to docs/README.md: {left_out:#?}");
}

#[test]
fn a_missing_file_heading_or_picture_is_found() {
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("a.md");
    let text = "# What's in `a.toml`\n\n[a](#whats-in-atoml) [b](a.md) [c](https://example.com) `[d](code.md)`\n\n\
        | A |\n|---|\n| [e](gone.md) [f](a.md#gone) |\n\n<img src=\"gone.png\">\n";
    fs::write(&page, text).unwrap();
    assert_eq!(broken(&page), ["gone.md", "a.md#gone", "gone.png"]);
}
