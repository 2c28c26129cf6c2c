use whittle_web::feed::{self, Item};

fn items(xml: &str) -> Vec<Item> {
    feed::read(xml.as_bytes(), "", None).unwrap().items
}

/// Of a changelog with these titles and days.
fn ids(changes: &[(&str, Option<u8>)]) -> Vec<String> {
    let item = |(title, day): &(&str, Option<u8>)| {
        let date = day.map(|day| format!("<pubDate>{day} Mar 2027 00:00:00 GMT</pubDate>")).unwrap_or_default();
        format!("<item><title>{title}</title><link>https://a.test/changelog</link>{date}</item>")
    };
    let xml = format!(r#"<rss version="2.0"><channel>{}</channel></rss>"#, String::from_iter(changes.iter().map(item)));
    items(&xml).into_iter().map(|item| item.id).collect()
}

#[test]
fn items_that_share_a_link_each_keep_an_id_of_their_own() {
    for [one, two] in [[("1.0", Some(10)), ("1.1", Some(11))], [("1.0", None), ("1.1", None)]] {
        assert_eq!(ids(&[two, one]), [ids(&[two]), ids(&[one])].concat());
    }
    assert_eq!(ids(&[("Retitled", Some(10))]), ids(&[("1.0", Some(10))]));
    assert_eq!(ids(&[("1.1", Some(10)), ("1.0", Some(10)), ("1.0", Some(10))]).len(), 2);
}

#[test]
fn a_summary_is_text_if_atom_says_so_and_html_in_rss() {
    let atom = |summary| format!(r#"<feed xmlns="http://www.w3.org/2005/Atom"><entry>{summary}</entry></feed>"#);
    let plain = items(&atom(r#"<summary type="text">a &lt;select&gt; &amp; more</summary>"#)).remove(0);
    assert_eq!(
        [plain.summary, plain.content, plain.html],
        ["a <select> & more", "a <select> & more", "a &lt;select> &amp; more"]
    );
    let item = "<item><title>A</title><link>https://a.test</link><description>&lt;b>bold&lt;/b></description></item>";
    for xml in [
        atom(r#"<summary type="html">&lt;b>bold&lt;/b></summary>"#),
        format!(r#"<rss version="2.0"><channel>{item}</channel></rss>"#),
        format!(
            r#"<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/">{item}</r:RDF>"#
        ),
    ] {
        assert_eq!(items(&xml)[0].summary, "bold", "{xml}");
    }
}
