//! Lists of feeds, as other readers write and read them.

use std::path::Path;

use quick_xml::escape::escape;
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_store::{Classification, Code, Error, Result, files::read_start};
use whittle_web::{
    feed::xml_text,
    html::{self, Piece},
    quote,
};

use crate::{
    Research,
    feeds::{MOST_FEEDS, address, name_from},
    fetch::is_private,
};

const LARGEST: u64 = 5 << 20;
const ON_OWN_NETWORK: &str = "It is on your own network, so the import left it paused. Resume it if it is yours.";

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
pub struct FeedsImported {
    pub added: u32,
    /// Of those added.
    pub paused: u32,
    /// Followed already.
    pub known: u32,
    /// One sentence for each that was left out.
    pub problems: Vec<String>,
}

impl Research {
    /// Fetches nothing.
    pub fn import(&self, path: &Path, classification: Classification) -> Result<FeedsImported> {
        let mut imported = FeedsImported::default();
        for (title, typed) in outlines(path)? {
            let added = address(&typed).and_then(|url| {
                // Somebody else may have written the list.
                let pause = is_private(&url).then_some(ON_OWN_NETWORK);
                self.insert(&url, &name_from(&title, &url), classification, pause.is_some(), pause)?;
                Ok(pause.is_some())
            });
            match added {
                Ok(paused) => {
                    (imported.added, imported.paused) = (imported.added + 1, imported.paused + u32::from(paused))
                }
                Err(error) if error.code == Code::Conflict => imported.known += 1,
                Err(error) => {
                    let name = quote::line(if title.is_empty() { &typed } else { &title }, 80);
                    imported.problems.push(format!("{name}: {error}"));
                }
            }
        }
        self.announce();
        Ok(imported)
    }

    pub fn opml(&self) -> Result<String> {
        let mut opml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<opml version=\"2.0\">\n");
        opml += "  <head><title>Feeds from Whittle</title></head>\n  <body>\n";
        for feed in self.feeds()? {
            let (name, address) = (escape(&feed.name), escape(&feed.address));
            opml += &format!("    <outline type=\"rss\" text=\"{name}\" title=\"{name}\" xmlUrl=\"{address}\"/>\n");
        }
        Ok(opml + "  </body>\n</opml>\n")
    }
}

/// Each feed's title and address. It is read as HTML is, since exports often leave an `&` unescaped.
fn outlines(path: &Path) -> Result<Vec<(String, String)>> {
    let bytes = read_start(path, LARGEST + 1).map_err(Error::file("read", path))?;
    if bytes.len() as u64 > LARGEST {
        return Err(Error::new(Code::Limit, format!("A list of feeds may be {} MB. Split it.", LARGEST >> 20)));
    }
    // In HTML, an empty `<title/>` would take the rest of the file for its text.
    let text = xml_text(&bytes, "");
    let body = text.find("<body").map_or(&*text, |start| &text[start..]);
    let outline = |piece| match piece {
        Piece::Open(tag) if tag.name == "outline" && !tag.attribute("xmlurl").is_empty() => {
            let title = ["text", "title"].map(|name| tag.attribute(name)).into_iter().find(|it| !it.is_empty());
            Some((title.unwrap_or_default(), tag.attribute("xmlurl")))
        }
        _ => None,
    };
    let outlines: Vec<_> = html::pieces(body).filter_map(outline).collect();
    match outlines.len() {
        0 => Err(Error::new(Code::Invalid, "That file lists no feeds. Choose the OPML that your reader exports.")),
        count if count > MOST_FEEDS as usize => {
            Err(Error::new(Code::Limit, format!("That file lists {count} feeds, and you can follow {MOST_FEEDS}.")))
        }
        _ => Ok(outlines),
    }
}
