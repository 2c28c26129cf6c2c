//! EPUB: the chapters in their reading order, each read as HTML. Nothing is unpacked to disk.

use std::{
    collections::{HashMap, HashSet},
    io::{Cursor, Read, Seek},
};

use html5gum::{Token, Tokenizer};
use whittle_store::{Code, Error, Result};
use zip::ZipArchive;

use crate::{Format, Heading, Kind, builder::Builder, encoding::decode_markup, html, links};

/// All that is read of one book, unpacked.
const MOST_BYTES: u64 = 64 << 20;

pub(crate) struct Book<R> {
    zip: ZipArchive<R>,
    left: u64,
}

impl<R: Read + Seek> Book<R> {
    pub fn open(file: R) -> Result<Self> {
        Ok(Self { zip: ZipArchive::new(file).map_err(|cause| Format::Epub.damaged(cause))?, left: MOST_BYTES })
    }

    /// The size that a member states need not be true, so it is measured.
    pub fn bytes(&mut self, name: &str) -> Result<Vec<u8>> {
        let lacks = |_| Format::Epub.damaged(format!("it lacks {}", whittle_locale::line(name, 80)));
        let (member, mut bytes) = (self.zip.by_name(name).map_err(lacks)?, Vec::new());
        member.take(self.left + 1).read_to_end(&mut bytes).map_err(|cause| Format::Epub.damaged(cause))?;
        self.left = self.left.checked_sub(bytes.len() as u64).ok_or_else(|| Format::Epub.swollen())?;
        Ok(bytes)
    }

    /// The forgiving reader of HTML serves for the book's XML too, which is often not well formed.
    fn tags(&mut self, name: &str) -> Result<Vec<Tag>> {
        let (xml, mut tags, mut open) = (decode_markup(&self.bytes(name)?)?, Vec::<Tag>::new(), Vec::new());
        let string = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let local = |name: &[u8]| string(name).rsplit(':').next().unwrap_or_default().to_owned();
        for token in Tokenizer::new(&xml).flatten() {
            match token {
                Token::StartTag(_) if tags.len() >= 200_000 => return Err(Format::Epub.swollen()),
                Token::StartTag(tag) => {
                    let attributes = tag.attributes.iter().map(|(name, value)| (local(name), string(value))).collect();
                    let depth = open.len();
                    open.extend((!tag.self_closing).then_some(tags.len()));
                    tags.push(Tag { name: local(&tag.name), attributes, text: String::new(), depth });
                }
                Token::EndTag(_) => drop(open.pop()),
                // A link's words may be within a few more elements.
                Token::String(text) => open.iter().rev().take(3).for_each(|&at| tags[at].text += &string(&text)),
                _ => {}
            }
        }
        Ok(tags)
    }
}

struct Tag {
    name: String,
    attributes: HashMap<String, String>,
    text: String,
    depth: usize,
}

impl Tag {
    fn get(&self, name: &str) -> &str {
        self.attributes.get(name).map_or("", String::as_str)
    }
}

fn named<'a>(tags: &'a [Tag], name: &'a str) -> impl Iterator<Item = &'a Tag> {
    tags.iter().filter(move |tag| tag.name == name)
}

pub(crate) fn read(bytes: &[u8], out: &mut Builder) -> Result<()> {
    let mut book = Book::open(Cursor::new(bytes))?;
    let container = book.tags("META-INF/container.xml")?;
    let package = named(&container, "rootfile").next().ok_or_else(|| Format::Epub.damaged("it names no package"))?;
    let package = package.get("full-path");
    let tags = book.tags(package)?;
    out.document.title = named(&tags, "title").next().map(|tag| tag.text.clone());
    for (tag, name) in [("creator", "author"), ("publisher", "publisher"), ("date", "date"), ("subject", "subject")] {
        for tag in named(&tags, tag).take(20) {
            out.document.front_matter.add(name, &whittle_locale::line(&tag.text, 200));
        }
    }

    let file = |item: &Tag| links::beside(package, &links::relative(item.get("href")).0);
    let items: HashMap<_, _> = named(&tags, "item").map(|item| (item.get("id"), item)).collect();
    // Fonts are often scrambled in a book that is free to read, so only a locked chapter counts.
    let locked = book.tags("META-INF/encryption.xml").unwrap_or_default();
    let locked: HashSet<_> = named(&locked, "cipherreference").map(|tag| links::relative(tag.get("uri")).0).collect();
    let mut seen = HashSet::new();
    for item in named(&tags, "itemref").filter_map(|entry| items.get(entry.get("idref"))) {
        let chapter = file(item);
        if locked.contains(&chapter) {
            return Err(Error::new(Code::Invalid, "This EPUB is locked by its seller (DRM). Use a copy that is not."));
        }
        if chapter.len() > 500 || !seen.insert(chapter.clone()) {
            continue;
        }
        let text = book.bytes(&chapter).and_then(|bytes| decode_markup(&bytes));
        out.chapter = Some(chapter);
        out.anchor("");
        match text {
            Ok(text) => html::read(&text, out),
            Err(error) if error.code == Code::Limit => return Err(error),
            Err(_) => out.leaf(Kind::Notice { words: "This chapter is missing or damaged.".into() }),
        }
        out.end_part();
    }
    if seen.is_empty() {
        return Err(Format::Epub.damaged("it has no chapters"));
    }

    let navigation = named(&tags, "item").find(|item| item.get("properties").split(' ').any(|word| word == "nav"));
    let older = || named(&tags, "item").find(|item| item.get("media-type").contains("dtbncx"));
    if let Some(file) = navigation.or_else(older).map(file).filter(|file| file.len() <= 500) {
        let own = outline(&book.tags(&file).unwrap_or_default(), &file);
        // Some books' contents point at files that they do not have. Their headings then serve better.
        let leads =
            |heading: &&Heading| heading.anchor.rsplit_once('#').is_some_and(|(chapter, _)| seen.contains(chapter));
        if own.iter().filter(leads).count() * 2 > own.len() {
            out.document.outline = own;
        }
    }
    Ok(())
}

/// EPUB 3 has links in nested lists. EPUB 2 has nested points, each with a `text` and then a `content`.
fn outline(tags: &[Tag], file: &str) -> Vec<Heading> {
    let is_start = |tag: &Tag| tag.name == "navmap" || (tag.name == "nav" && tag.get("type").contains("toc"));
    let Some(start) = tags.iter().position(is_start) else { return Vec::new() };
    let (mut found, mut label, mut depths) = (Vec::new(), "", Vec::new());
    for tag in tags[start + 1..].iter().take_while(|tag| tag.depth > tags[start].depth) {
        if tag.name == "text" || tag.name == "a" {
            label = &tag.text;
        }
        if tag.name == "content" || tag.name == "a" {
            depths.truncate(depths.partition_point(|&depth| depth < tag.depth));
            depths.push(tag.depth);
            let (path, fragment) = links::relative(tag.get(if tag.name == "a" { "href" } else { "src" }));
            let anchor = links::anchor(Some(&links::beside(file, &path)), &fragment);
            found.push(Heading::new(depths.len(), std::mem::take(&mut label), anchor));
        }
    }
    found
}
