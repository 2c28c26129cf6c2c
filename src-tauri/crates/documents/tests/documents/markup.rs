use whittle_documents::{Format, Format::*, decode_exactly, text};

use crate::{check, read, sketch};

#[test]
fn markdown_keeps_its_shape() {
    check(
        Markdown,
        "# A *b*\n\none\ntwo **three** `x<y`\n\n---",
        "heading(A emphasis(b))paragraph(one two strong(three) mono(x<y))rule()",
    );
    check(
        Markdown,
        "- [x] done\n  - inner\n- b",
        "list(item(paragraph(task()done)list(item(paragraph(inner))))item(paragraph(b)))",
    );
    check(
        Markdown,
        "|a|b|\n|-|-:|\n|1||",
        "table(row(cell(paragraph(a))cell(paragraph(b)))row(cell(paragraph(1))cell()))",
    );
    check(Markdown, "> [!WARNING]\n> Hot", "quote(caption(Warning)paragraph(Hot))");
    check(Markdown, "```py\nif a: # b\n```", "code(token(if) a: token(# b))");
    check(Markdown, "See (https://example.org/a_b).", "paragraph(See (web(https://example.org/a_b)).)");
    check(Markdown, "[[Plan#Costs|the plan]] ![[map.png|80]]", "paragraph(link(the plan) picture())");
    check(Markdown, "日本\n語 and\nmore", "paragraph(日本語 and more)");
}

#[test]
fn markdown_loses_no_words_to_what_looks_like_a_tag() {
    check(
        Markdown,
        "A Vec<String>, a <script> tag and <kbd>K</kbd>",
        "paragraph(A Vec<String>, a <script> tag and mono(K))",
    );
    check(Markdown, "<nav>\n\nafter", "paragraph(after)");
    check(Markdown, "<details><summary>More</summary>\n\n*in*\n\n</details>", "caption(More)paragraph(emphasis(in))");
}

#[test]
fn html_needs_no_end_tags() {
    check(Html, "<p>a<p>b<div>c</div>d", "paragraph(a)paragraph(b)paragraph(c)paragraph(d)");
    check(
        Html,
        "<ul><li>a<ol><li>b</ol><li>c</ul>",
        "list(item(paragraph(a)list(item(paragraph(b))))item(paragraph(c)))",
    );
    check(
        Html,
        "<table><tr><td>a<td><b>b<tr><td>c</table>d",
        "table(row(cell(paragraph(a))cell(paragraph(strong(b))))row(cell(paragraph(c))))paragraph(d)",
    );
    check(Html, "<pre><code><span>a  &lt;</span><br>b</code></pre>", "code(a  <\nb)");
    check(Html, "<title/><script/><h2><div>a</div><div>b</div></h2>", "heading(a b)");
    check(Html, "<ruby>漢<rt>かん</rt></ruby>字 hy&shy;phen", "paragraph(漢字 hyphen)");
    check(Html, "<p><ruby>漢<rt>kan</ruby> aardvark</p><p>zebra", "paragraph(漢 aardvark)paragraph(zebra)");
    check(Html, "<ruby>漢<rp>(<rt><b>k</b>an<rt>hàn<rp>)<rb>字<rt>ji<p>zebra", "paragraph(漢字)paragraph(zebra)");
}

#[test]
fn nothing_that_runs_or_loads_is_in_the_tree() {
    let page = r#"<meta http-equiv=refresh content="0;url=http://bad.test"><link rel=stylesheet href=//bad.test/s>
        <script>bad()</script><style>p{background:url(bad)}</style><iframe src=bad><p>bad</iframe>
        <svg onload=bad()><script>bad()</script></svg><object data=bad></object><video src=bad poster=bad></video>
        <p onclick=bad() style=bad class=bad><a href=" jaVa&#9;script:bad()">a</a> <a href=file:///bad>b</a>
        <a href=ipc://localhost/bad>c</a> <a href=data:text/html,bad>d</a> <img src=http://far.test/bad onerror=bad()>"#;
    check(Html, page, "paragraph(a b c d remote())");
    for format in [Html, Markdown] {
        let tree = serde_json::to_string(read(format, format!("<div>{page}")).parts()).unwrap();
        assert!(!tree.contains("bad") && tree.contains("far.test"), "{tree}");
    }
}

#[test]
fn the_title_is_what_a_file_says_of_itself_or_its_first_heading() {
    let title = |format, source: &str| text(format, source.as_bytes()).unwrap().title;
    assert_eq!(title(Markdown, "---\ntitle: Said\n---\n# Heading").unwrap(), "Said");
    assert_eq!(title(Markdown, "Lead\n\n# The `first`\n# Second").unwrap(), "The first");
    assert_eq!(title(Html, "<title> Tea &amp;\n cake</title><h1>Other</h1>").unwrap(), "Tea & cake");
    assert_eq!(title(Code, "# A comment"), None);
}

#[test]
fn front_matter_is_read_as_people_write_it() {
    let note = |source: &str| text(Markdown, source.as_bytes()).unwrap();
    let yaml = note("---\nTier: 2\ntags: [a, 'b c']\nabout: >\n  two\n  lines\nby:\n  name: Ann\nempty:\n---\nBody");
    let said = |name| yaml.front_matter.get(name);
    assert_eq!(
        [said("tier"), said("about"), said("by.name"), said("empty")],
        [Some("2"), Some("two lines"), Some("Ann"), None]
    );
    assert_eq!((yaml.front_matter.list("tags").join("|"), &*yaml.body), ("a|b c".into(), "Body"));
    assert_eq!(note("---\ntitle: Rust: a tour\n---\n").title.unwrap(), "Rust: a tour");
    assert_eq!(note("---\ntitle: Rust: a\n  tour\n# Mine\ntags:\n- code\n---\n").title.unwrap(), "Rust: a tour");
    assert_eq!(note("+++\ntier = 1\n+++\n").front_matter.get("tier"), Some("1"));
    assert_eq!(note("---\nJust prose\n\n---\nMore").body, "\nJust prose\n\nMore");
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = "---\ntier: 1\n---\n# Crème brûlée\n\nDéjà vu à la française, près du café.\n";
    let wide = |order: fn(u16) -> [u8; 2]| format!("\u{feff}{clean}").encode_utf16().flat_map(order).collect();
    let saved: [Vec<u8>; 6] = [
        format!("\u{feff}{clean}").into(),
        clean.replace('\n', "\r\n").into(),
        clean.replace('\n', "\r").into(),
        wide(u16::to_le_bytes),
        wide(u16::to_be_bytes),
        encoding_rs::WINDOWS_1252.encode(clean).0.into(),
    ];
    for bytes in saved {
        assert_eq!(text(Markdown, &bytes), text(Markdown, clean.as_bytes()));
    }
    let page = encoding_rs::KOI8_R.encode("<meta charset=koi8-r><p>Да").0;
    assert_eq!(text(Html, &page).unwrap().body, "Да");
    assert!(text(Text, b"\x7fELF\0\0\x01").unwrap_err().message.contains("binary"));
}

#[test]
fn text_that_may_be_saved_again_is_never_guessed_at() {
    let refusal = decode_exactly(b"caf\xc3\xa9 l\x92eau").unwrap_err();
    assert!(refusal.message.contains("Save it as UTF-8"));
    assert_eq!(decode_exactly("\u{feff}café\r\n".as_bytes()).unwrap(), "café\n");
    assert_eq!(decode_exactly(b"\xff\xfe\xe9\0").unwrap(), "é");
}

#[test]
fn code_is_coloured_in_numbered_lines() {
    check(
        Code,
        "/* a\nb */\n\nfn f<'a>() { \"x\\\"\" + '\"' + 12 }\n",
        "code(line(token(/* a))line(token(b */))line()line(token(fn) f<'a>() { token(\"x\\\"\") + token('\"') + token(12) }))",
    );
}

#[test]
fn a_format_is_known_by_its_name() {
    let formats =
        ["a/Notes.MD", "README", "Makefile", "x.tar.gz", "a.py", "b.htm"].map(|name| Format::of(name.as_ref()));
    assert_eq!(formats, [Some(Markdown), Some(Text), Some(Code), None, Some(Code), Some(Html)]);
}

#[test]
fn html_written_as_markdown_reads_back_the_same() {
    for html in [
        "<h2>Steps #</h2><ol start=3><li>One<li>Two<ul><li>Inner</ul></ol><blockquote><p>Said<p>twice</blockquote><hr>",
        "<table><tr><th>a|b<th>ms<tr><td><code>x|y</code><td>3</table>",
        "<p>Look!<a href='https://a.test/x_(y)?a&amp;copy;'>here</a>, <b>now:</b>or<i>「後で」</i><br>- later<br>===",
        "<p># 1 fan<p>1. of [[Diary]] ![x](y) &lt;img src=y&gt; &amp;amp; `a` *b* \\<p>[x]: y",
        "<ul><li><pre>a\n```\n![x](y)</pre></ul>",
    ] {
        let markdown = whittle_documents::markdown_of(html, str::to_owned);
        let tree = |format, text: &str| sketch(&read(format, text).parts().concat());
        assert_eq!(tree(Format::Markdown, &markdown), tree(Format::Html, html), "{markdown}");
    }
}

#[test]
fn markdown_of_html_has_no_picture_or_link_to_a_file_and_unwraps_a_layout() {
    let html = "<table><tr><td><h1>News</h1><p><img src=a.png><img src=//a.test/b><a href=diary.md>Read</a></table>";
    assert_eq!(whittle_documents::markdown_of(html, str::to_owned), "# News\n\nRead");
}

#[test]
fn markdown_of_html_keeps_the_words_of_a_row_that_are_in_no_cell() {
    let html = "<table><tr><th>a<th>b<tr>Sold out</table>";
    assert_eq!(whittle_documents::markdown_of(html, str::to_owned), "Sold out\n\n| a | b |\n| - | - |");
}
