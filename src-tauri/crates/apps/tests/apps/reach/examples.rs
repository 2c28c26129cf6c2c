//! The SDK as examples see it, and the check's hold on what an app declares.

use whittle_apps::Report;

use super::app;
use crate::support::{World, assert_has, with};

const SALES: &str = "create table sales (id integer primary key, item text, amount money, url address text);";
const ALL: &str = r#"
    hosts = [{ host = "api.test", reason = "Ask" }]
    addresses = { reason = "Read" }
    folders = [{ name = "out", write = true, reason = "Save" }, { name = "in", reason = "Load" }]"#;

/// `body` is that of the external `go`.
fn check(body: &str, example: &str) -> Report {
    let code = format!(
        "const BASE = new URL(\"https://api.test/v1/\");\nexport const go = external(\"Go\", async () => {{ {body} }});"
    );
    let examples =
        format!("import {{ example, expect }} from \"whittle/test\";\nexample(\"it\", (app) => {{ {example} }});");
    World::empty().apps.check(&with(app(ALL, SALES, &code), "examples.ts", &examples))
}

#[track_caller]
fn passes(body: &str, example: &str) {
    let report = check(body, example);
    assert!(report.passed(), "{report}");
}

#[test]
fn fetch_and_url_have_their_standard_spelling() {
    passes(
        r#"const url = new URL("rates?a=1%202", BASE);
           const kept = url.href;
           url.searchParams.set("to", "é&x");
           const response: Response = await fetch(url, { method: "POST", headers: { "X-Mode": "a" }, body: new URLSearchParams({ n: 1 }) });
           const both = await Promise.all([fetch(BASE), fetch(BASE)]);
           const { ok, status, statusText, headers } = response;
           return [kept, url.hostname, ok, status, statusText, headers.get("etag"), headers.get("x"), await response.json(), await both[1].text()];"#,
        r#"app.stub("https://api.test/v1/rates", { n: 2 }, 404, { ETag: "7" });
           app.stub("https://api.test/v1/", "plain");
           expect(app.call("go")).toEqual(["https://api.test/v1/rates?a=1%202", "api.test", false, 404, "Not Found", "7", null, { n: 2 }, "plain"]);
           expect(app.sent()[0]).toEqual({ url: "https://api.test/v1/rates?a=1+2&to=%C3%A9%26x", method: "POST", body: "n=1",
             headers: { "x-mode": "a", "content-type": "application/x-www-form-urlencoded" } });"#,
    );
}

#[test]
fn feeds_of_each_kind_become_plain_items() {
    passes(
        "return await (await fetch(BASE)).feed();",
        r#"const read = (text, status = 200) => { app.stub("https://api.test/v1/", text, status); return app.call("go"); };
        const rss = `<?xml version="1.0"?><rss version="2.0"><channel><title>Tom &amp; Jo</title>
          <item><title>a &lt; b &amp;#8217;s</title><link>/one</link><pubDate>Mon, 15 Mar 2027 10:00:00 +0100</pubDate><author>Jo</author>
            <description><![CDATA[<p>Hi <b>all</b> &amp; more</p><script>x()</script><img src="https://spy.test/p.gif">]]></description></item>
          <item><title>Again</title><link>/one</link></item>
          <item><title>Bare</title><c:encoded xmlns:c="http://purl.org/rss/1.0/modules/content/">&lt;i>Long&lt;/i></c:encoded><link>javascript:x()</link><pubDate>soon</pubDate></item></channel></rss>`;
        const feed = read(rss);
        expect(feed).toMatchObject({ title: "Tom & Jo", items: [
          { title: "a < b ’s", link: "https://api.test/one", author: "Jo", published: "2027-03-15T09:00:00Z", summary: "Hi all & more" },
          { title: "Again", link: "https://api.test/one" },
          { title: "Bare", link: null, published: null, content: "Long" }] });
        expect(read(rss)).toEqual(feed);
        expect(read(`<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>t:1</id><title>A</title><updated>2027-03-01T08:00:00.5Z</updated>
          <link rel="edit" href="https://api.test/e"/><link href="https://api.test/a"/><content type="html">&lt;p>Body&lt;/p></content></entry></feed>`).items)
          .toMatchObject([{ id: "t:1", link: "https://api.test/a", published: "2027-03-01T08:00:00Z", summary: "Body", content: "Body" }]);
        expect(read({ version: "https://jsonfeed.org/version/1.1", title: "J", items: [{ id: "9", content_text: "a<b" }] }).items).toMatchObject([{ id: "9", content: "a<b" }]);
        expect(() => read("<html></html>")).toThrow("is not an RSS, Atom or JSON feed");
        expect(() => read("Gone", 404)).toThrow("status 404");
        expect(() => read(`<rss version="2.0"><channel>${"<a>".repeat(50000)}`)).toThrow("is not an RSS");"#,
    );
}

#[test]
fn a_csv_has_decimal_money_and_no_formula() {
    passes(
        r#"const out = folder("out");
           out.write("2027/a.csv", csv(sql`select item, amount, amount * 2 as twice from sales`, { twice: "money" }));
           out.write("b.csv", csv([{ n: 1.5 }, { n: null, said: 'a,"b"' }]));
           return [out.list().map((entry) => [entry.name, entry.isFolder]), folder("in").read("x.txt")];"#,
        r#"app.call("sales.create", { item: "=1+1", amount: -1250 });
           app.stubFile("in", "x.txt", "é");
           expect(app.call("go")).toEqual([[["2027", true], ["b.csv", false]], "é"]);
           expect(app.files("out")["2027/a.csv"]).toBe("item,amount,twice\r\n'=1+1,-12.50,-25.00\r\n");
           expect(app.files("out")["b.csv"]).toContain('"a,""b"""');"#,
    );
}

#[test]
fn what_is_not_declared_or_stubbed_fails_the_check_even_if_it_is_caught() {
    for (call, fix) in [
        (r#"await fetch("https://other.test/")"#, r#"hosts = [{ host = "other.test""#),
        (r#"await fetch("http://api.test/")"#, "only by https"),
        (r#"await fetch("https://api.test/x")"#, r#"app.stub("https://api.test/x", body)"#),
        (r#"folder("in").write("a", "")"#, r#"name = "in", write = true"#),
        (r#"folder("out").write("../a", "")"#, "not a path within"),
        (r#"notify("Hi")"#, "notify = { reason"),
        (r#"askModel("Hi")"#, "model = { daily_tokens"),
        (r#"callApp("ledger", "entries.list")"#, r#"apps = [{ app = "ledger""#),
    ] {
        let report = check(&format!("try {{ {call}; }} catch {{}}"), r#"expect(app.call("go")).toBeNull();"#);
        assert_has(&report, fix);
        assert_eq!(report.problems[0].file, "app.tsx");
    }
}

#[test]
fn an_example_grants_the_address_that_it_types_and_no_other() {
    let body = "return (await fetch(sql`select url from sales`.value() ?? \"https://blog.test/\")).status;";
    let go = r#"app.stub("https://blog.test/", ""); expect(app.call("go")).toBe(200);"#;
    passes(body, &format!(r#"app.call("sales.create", {{ url: "blog.test" }}); {go}"#));
    assert_has(check(body, go), "the person has not typed it");
}
