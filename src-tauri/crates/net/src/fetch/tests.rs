//! The guard, judged by what loopback servers received. No name is ever given to a real resolver.

use std::{
    io::{BufRead, BufReader, Write},
    net::{Ipv4Addr, TcpListener},
    sync::Arc,
    thread,
};

use flate2::{Compression, write::GzEncoder};
use whittle_scripted_model::{ScriptedModel as Server, Turn};

use super::*;

const KEY: &str = "k3y/with+signs=";
const SMALL: Limits = Limits { time: Duration::from_secs(60), bytes: 1 << 20 };

async fn fetch(fetch: Fetch, granted: &[&str], secrets: &[Secret], limits: Limits) -> Result<Fetched, FetchError> {
    let guard = Guard::new(Arc::new(|_| Ok(vec![Ipv4Addr::LOCALHOST.into()])));
    guard.fetch(fetch, &sites(granted), secrets, limits).await
}

fn sites(granted: &[&str]) -> Vec<Site> {
    granted.iter().map(|site| site.parse().unwrap()).collect()
}

fn get(url: &str) -> Fetch {
    Fetch::get(url.parse().unwrap())
}

fn serving(turn: Turn) -> (Server, String) {
    let server = Server::start([]);
    server.on("/", turn);
    let origin = server.origin();
    (server, origin)
}

fn ok() -> Turn {
    Turn::raw(200, "text/plain", "ok")
}

fn redirect(status: u16, to: &str) -> Turn {
    Turn::raw(status, "text/plain", "").header("location", to)
}

fn secrets() -> [Secret; 2] {
    let header = SecretPlace::Header { name: "X-Key".into(), prefix: "Key ".into() };
    [header, SecretPlace::Query { name: "key".into() }].map(|place| Secret { place, value: KEY.into() })
}

#[tokio::test]
async fn a_request_says_who_sends_it_and_cannot_steer_the_connection() {
    let (server, origin) = serving(ok().header("set-cookie", "session=1"));
    let headers = [("Host", "evil.test"), ("User-Agent", "Mozilla"), ("Upgrade", "h2c"), ("Range", "bytes=0-1")];
    let headers = headers.iter().chain(&[("Accept", "text/csv")]).map(|&(name, value)| (name.into(), value.into()));
    let fetched = fetch(Fetch { headers: headers.collect(), ..get(&origin) }, &[&origin], &[], SMALL).await.unwrap();
    assert_eq!((fetched.status, &*fetched.body), (200, &b"ok"[..]));
    assert!(fetched.headers.iter().all(|(name, _)| name != "set-cookie"));
    let sent = &server.requests()[0].headers;
    assert_eq!([&sent["host"], &sent["user-agent"], &sent["accept"]], [&origin[7..], USER_AGENT, "text/csv"]);
    assert!(!sent.contains_key("upgrade") && !sent.contains_key("range"));
}

#[tokio::test]
async fn what_is_not_granted_or_well_formed_makes_no_connection() {
    let ((server, origin), (_other, elsewhere)) = (serving(ok()), serving(ok()));
    let ungranted = fetch(get(&origin), &[&elsewhere], &[], SMALL).await;
    assert!(matches!(ungranted, Err(FetchError::NotGranted { .. })));
    for bad in [
        get(&origin.replace("//", "//me:pw@")),
        get(&origin.replace("http", "ws")),
        get(&format!("{origin}/{}", "x".repeat(MAX_HEAD_BYTES))),
        Fetch { method: "TRACE".into(), ..get(&origin) },
        Fetch { headers: vec![("a".into(), "b\r\nHost: evil.test".into())], ..get(&origin) },
        Fetch { body: Some("x".repeat(MAX_SENT_BYTES + 1)), ..get(&origin) },
    ] {
        let refused = fetch(bad, &[&origin], &[], SMALL).await;
        assert!(matches!(refused, Err(FetchError::Address(_) | FetchError::Invalid(_))), "{refused:?}");
    }
    assert_eq!(server.connections(), 0);
}

#[tokio::test]
async fn a_granted_name_that_resolves_to_a_private_address_is_not_reached() {
    let (server, origin) = serving(ok());
    let [named, local] = ["rates.test", "localhost"].map(|name| origin.replace("127.0.0.1", name));
    let refused = fetch(get(&named), &[&named, &origin], &[], SMALL).await.unwrap_err();
    assert_eq!((refused, server.connections()), (FetchError::Private { host: "rates.test".into() }, 0));
    assert_eq!(fetch(get(&local), &[&local], &[], SMALL).await.unwrap().body, b"ok");
}

#[tokio::test]
async fn every_redirect_is_checked_again() {
    let (end, last) = serving(ok());
    let (_middle, second) = serving(redirect(307, &last));
    let (_start, first) = serving(redirect(302, &second));
    let refused = fetch(get(&first), &[&first, &second], &[], SMALL).await;
    assert!(matches!(refused, Err(FetchError::RedirectNotGranted { .. })));
    assert_eq!(end.connections(), 0);

    let post = Fetch { method: "post".into(), body: Some("[1]".into()), ..get(&first) };
    assert_eq!(fetch(post, &[&first, &second, &last], &[], SMALL).await.unwrap().url, format!("{last}/"));
    assert!(end.requests()[0].method == "GET" && end.requests()[0].body.is_null());

    let (looping, origin) = serving(redirect(301, "/"));
    assert!(matches!(fetch(get(&origin), &[&origin], &[], SMALL).await, Err(FetchError::Redirect { .. })));
    assert_eq!(looping.requests().len(), MAX_REDIRECTS + 1);
}

#[test]
fn a_redirect_never_drops_encryption_or_turns_inwards_even_where_granted() {
    let granted = sites(&["http://a.test", "127.0.0.1:1"]);
    let follow = |to| {
        let hop = Hop::first(get("https://a.test"), Reach::Granted(&granted), &[]).unwrap();
        hop.next(StatusCode::FOUND, &HeaderValue::from_static(to), Reach::Granted(&granted), &Scrubber::of(&[])).err()
    };
    assert_eq!(follow("/next"), None);
    for to in ["http://a.test", "https://127.0.0.1:1", "file:///notes", "https://me@a.test", "https://["] {
        assert!(matches!(follow(to), Some(FetchError::Redirect { .. })), "{to}");
    }
    let plain = Hop::first(get("http://a.test"), Reach::Granted(&granted), &secrets()).err();
    assert!(matches!(plain, Some(FetchError::Unencrypted { .. })));
}

#[tokio::test]
async fn a_secret_follows_redirects_on_its_own_host_and_never_leaves_it() {
    let (other, elsewhere) = serving(ok());
    let (server, origin) = serving(redirect(302, "/moved?key=k3y%2Fwith%2Bsigns%3D&a=b%20c"));
    server.on("/moved", redirect(302, &format!("{elsewhere}/?key=k3y%2Fwith%2Bsigns%3D")));
    let granted = [origin.as_str(), &elsewhere];
    let own = vec![("x-key".into(), "forged".into()), ("cookie".into(), "mine".into())];
    fetch(Fetch { headers: own, ..get(&format!("{origin}/?key=forged")) }, &granted, &secrets(), SMALL).await.unwrap();
    let paths: Vec<_> = server.requests().into_iter().map(|request| request.path).collect();
    assert_eq!(paths, ["/?key=k3y%2Fwith%2Bsigns%3D", "/moved?a=b%20c&key=k3y%2Fwith%2Bsigns%3D"]);
    assert!(server.requests().iter().all(|request| request.headers["x-key"] == format!("Key {KEY}")));
    let received = format!("{:?}", other.requests());
    assert!(other.requests()[0].path == "/" && !received.contains("k3y") && !received.contains("mine"), "{received}");

    server.on("/", redirect(302, &format!("{elsewhere}/{KEY}")));
    let refused = fetch(get(&origin), &granted, &secrets(), SMALL).await.unwrap_err();
    assert!(!refused.to_string().contains("k3y") && other.connections() == 1);
}

#[tokio::test]
async fn an_echoed_secret_is_hidden_in_the_body_the_headers_and_the_address() {
    let (server, origin) = serving(redirect(302, &format!("/echo?seen={KEY}")));
    server.on("/echo", Turn::raw(401, "text/plain", format!("bad key {KEY}")).header("x-seen", KEY));
    let fetched = fetch(get(&origin), &[&origin], &secrets(), SMALL).await.unwrap();
    assert_eq!(fetched.body, b"bad key [secret]");
    assert!(fetched.url.ends_with("seen=[secret]") && fetched.headers.contains(&("x-seen".into(), "[secret]".into())));
}

#[tokio::test]
async fn the_size_that_counts_is_the_decompressed_one() {
    for (size, fits) in [(SMALL.bytes, true), (SMALL.bytes + 1, false)] {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let origin = format!("http://{}", listener.local_addr().unwrap());
        thread::spawn(move || {
            let (mut stream, _) = listener.accept().unwrap();
            BufReader::new(&stream).lines().map_while(Result::ok).find(String::is_empty);
            stream.write_all(b"HTTP/1.1 200 OK\r\ncontent-encoding: gzip\r\nconnection: close\r\n\r\n").unwrap();
            GzEncoder::new(stream, Compression::fast()).write_all(&vec![0; size])
        });
        match fetch(get(&origin), &[&origin], &[], SMALL).await {
            Ok(fetched) => assert!(fits && fetched.body.len() == size),
            Err(error) => assert!(!fits && matches!(error, FetchError::TooLarge { .. }), "{error}"),
        }
    }
}

#[tokio::test]
async fn an_answer_that_drips_for_ever_is_given_up() {
    let (_server, origin) = serving(ok().held());
    let limits = Limits { time: Duration::from_millis(300), ..SMALL };
    assert!(matches!(fetch(get(&origin), &[&origin], &[], limits).await, Err(FetchError::Slow { .. })));
}

#[tokio::test]
async fn a_failure_of_tls_or_of_a_name_is_told_in_plain_words() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let host = listener.local_addr().unwrap().to_string();
    let server = thread::spawn(move || {
        let (mut stream, _) = listener.accept().unwrap();
        stream.write_all(b"HTTP/1.1 400 Bad Request\r\n\r\n").map(|()| stream)
    });
    let said = fetch(get(&format!("https://{host}/")), &[&host], &[], SMALL).await.unwrap_err().to_string();
    assert!(said.contains("does not answer by https") && !said.contains("SSL"), "{said}");
    server.join().unwrap().unwrap();

    let guard = Guard::new(Arc::new(|_| Err(std::io::Error::other("EAI_NONAME"))));
    let unknown = guard.fetch(get("https://rates.test/"), &sites(&["rates.test"]), &[], SMALL).await;
    assert!(unknown.unwrap_err().to_string().contains("its name could not be looked up"));
}
