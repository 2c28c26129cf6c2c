//! The loopback port to which a browser comes back from a sign-in. It is open only while one waits.

use std::net::Ipv4Addr;

use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    net::{TcpListener, TcpStream},
    task::JoinSet,
};
use url::Url;

use super::Fault;

const MAX_HEAD_BYTES: u64 = 64 << 10;
const MAX_VISITORS: usize = 32;

pub(super) struct Redirect {
    pub(super) address: Url,
    listener: TcpListener,
}

pub(super) struct Browser(TcpStream);

impl Redirect {
    pub(super) async fn listen() -> Result<Self, Fault> {
        let failed = |cause| Fault::unreachable(format!("Whittle could not listen for the browser: {cause}."));
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.map_err(failed)?;
        let address = format!("http://{}/callback", listener.local_addr().map_err(failed)?);
        Ok(Self { address: address.parse().expect("a socket's address is a host"), listener })
    }

    /// The first request that bears `state`. Any other is turned away, and a silent one holds up nobody.
    pub(super) async fn arrival(self, state: &str) -> (Url, Browser) {
        let mut visitors = JoinSet::new();
        loop {
            tokio::select! {
                Ok((stream, _)) = self.listener.accept() => {
                    if visitors.len() >= MAX_VISITORS {
                        visitors = JoinSet::new();
                    }
                    visitors.spawn(request(self.address.clone(), stream));
                }
                Some(visit) = visitors.join_next() => {
                    let Ok(Some((address, browser))) = visit else { continue };
                    if address.query_pairs().any(|(name, value)| name == "state" && value == state) {
                        return (address, browser);
                    }
                    browser.answer("404 Not Found", "This is not the sign-in that Whittle waits for.").await;
                }
                else => std::future::pending().await,
            }
        }
    }
}

async fn request(base: Url, mut stream: TcpStream) -> Option<(Url, Browser)> {
    let mut lines = BufReader::new((&mut stream).take(MAX_HEAD_BYTES)).lines();
    let first = lines.next_line().await.ok()??;
    // Closing with bytes unread would reset the connection, and the browser would show that.
    while !lines.next_line().await.ok()??.is_empty() {}
    Some((base.join(first.strip_prefix("GET ")?.split(' ').next()?).ok()?, Browser(stream)))
}

impl Browser {
    pub(super) async fn answer(mut self, status: &str, words: &str) {
        let page = format!(
            "<!doctype html><meta name=color-scheme content='light dark'><title>Whittle</title>\
             <p style='font:15px system-ui;text-align:center;margin-top:30vh'>{words}"
        );
        let head = "content-type: text/html; charset=utf-8\r\ncache-control: no-store\r\nconnection: close";
        let response = format!("HTTP/1.1 {status}\r\n{head}\r\ncontent-length: {}\r\n\r\n{page}", page.len());
        // The page may have been closed already.
        let _ = self.0.write_all(response.as_bytes()).await;
    }
}
