//! Pages and feeds from strangers. Nothing is fetched.

use std::collections::HashSet;

use whittle_web::{decode, feed, html, quote};

/// Its text is not much longer than the page, and cannot close the quotation that it is put in.
pub fn page(bytes: &[u8]) {
    let page = decode(bytes, "text/html");
    for text in [html::text(&page), html::plain(&page)] {
        assert!(text.len() <= 4 * page.len());
        assert_eq!(quote::untrusted(&text).to_lowercase().matches("</untrusted").count(), 1);
    }
    let words = quote::line(&page, usize::MAX);
    assert_eq!(html::plain(&feed::as_html(&words)), words);
}

/// Items can be stored: each has an id of its own, a title of one line, and no link but to the web.
pub fn feed(bytes: &[u8]) {
    let Some(feed) = feed::read(bytes, "", None) else { return };
    let mut ids = HashSet::new();
    for item in &feed.items {
        assert!(!item.id.is_empty() && ids.insert(&item.id));
        assert!(!item.title.contains('\n') && !item.summary.contains('\n'));
        assert!(item.link.as_ref().is_none_or(|link| link.starts_with("http://") || link.starts_with("https://")));
    }
}
