//! Addresses, requests and responses, between their spelling in an app's code and the host's types.

use encoding_rs::{Encoding, UTF_8};
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use url::{Position, Url};
use whittle_store::{Code, Error, Result};
use whittle_web::feed;

use super::{FetchRequest, FetchResponse};
use crate::{problem::fault, session::parse};

const METHODS: [&str; 6] = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"];

/// The host's half of `URL` and `URLSearchParams`.
pub(crate) fn url(name: &str, request: &str) -> Result<String> {
    let answer = match name {
        "url.pairs" => {
            let (query,): (String,) = parse(request)?;
            json!(form_urlencoded::parse(query.as_bytes()).collect::<Vec<_>>())
        }
        "url.query" => {
            let (pairs,): (Vec<(String, String)>,) = parse(request)?;
            form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish().into()
        }
        _ => {
            let (text, base): (String, Option<String>) = parse(request)?;
            let url = base.map_or_else(|| Url::parse(&text), |base| Url::parse(&base)?.join(&text));
            let url = url.map_err(|_| not_an_address())?;
            json!({
                "protocol": format!("{}:", url.scheme()),
                "origin": url.origin().ascii_serialization(),
                "host": url[Position::BeforeHost..Position::AfterPort],
                "hostname": url.host_str().unwrap_or_default(),
                "port": url[Position::BeforePort..Position::AfterPort],
                "start": url[..Position::BeforePath],
                "pathname": url.path(),
                "query": url.query().unwrap_or_default(),
                "hash": url[Position::AfterQuery..],
            })
        }
    };
    Ok(answer.to_string())
}

pub(crate) fn address(text: &str) -> Option<Url> {
    Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"))
}

pub(super) fn not_an_address() -> Error {
    Error::new(Code::Invalid, "That is not a whole web address. One begins with https://.")
}

pub(super) fn request(request: &str) -> Result<FetchRequest> {
    let (url, method, headers, body): (String, String, Vec<(String, String)>, Option<String>) = parse(request)?;
    let method = method.to_ascii_uppercase();
    if !METHODS.contains(&method.as_str()) {
        return Err(fault(format!("The method of a fetch is one of {}.", METHODS.join(", "))));
    }
    if body.is_some() && matches!(method.as_str(), "GET" | "HEAD") {
        return Err(fault(format!("A {method} has no body. Add method: \"POST\".")));
    }
    let headers = headers.into_iter().map(|(name, value)| (name.to_ascii_lowercase(), value)).collect();
    Ok(FetchRequest { url: address(&url).ok_or_else(not_an_address)?, method, headers, body })
}

pub(super) fn head(response: &FetchResponse, number: usize) -> Value {
    let headers: Vec<_> = response.headers.iter().map(|(name, value)| (name.to_ascii_lowercase(), value)).collect();
    let reason = http::StatusCode::from_u16(response.status).ok().and_then(|status| status.canonical_reason());
    json!({
        "number": number,
        "url": response.url,
        "status": response.status,
        "statusText": reason.unwrap_or_default(),
        "headers": headers,
    })
}

/// `form` is `text`, `json` or `feed`.
pub(super) fn body(response: &FetchResponse, form: &str) -> Result<String> {
    let url = address(&response.url);
    let is_not = |what: &str| {
        let host = url.as_ref().and_then(Url::host_str).unwrap_or("The host");
        let message = match response.status {
            200..300 => format!("What {host} sent is not {what}. Check the address."),
            status => format!("{host} answered with status {status}, and not with {what}."),
        };
        Error::new(Code::Invalid, message)
    };
    if form == "feed" {
        let feed = feed::read(&response.body, "", url.as_ref()).ok_or_else(|| is_not("an RSS, Atom or JSON feed"))?;
        return Ok(serde_json::to_string(&feed)?);
    }
    let content_type = response.headers.iter().find(|(name, _)| name.eq_ignore_ascii_case("content-type"));
    let text = decode(&response.body, content_type.map(|(_, value)| value.as_str()));
    if form == "json" && serde_json::from_str::<IgnoredAny>(&text).is_err() {
        return Err(is_not("JSON"));
    }
    Ok(text)
}

/// By its byte-order mark, or else its charset, or else as UTF-8.
pub(super) fn decode(bytes: &[u8], content_type: Option<&str>) -> String {
    let content_type = content_type.unwrap_or_default().to_ascii_lowercase();
    let charset = content_type.split(';').find_map(|part| part.trim().strip_prefix("charset="));
    let encoding = charset.and_then(|name| Encoding::for_label(name.trim_matches('"').as_bytes()));
    encoding.unwrap_or(UTF_8).decode(bytes).0.into_owned()
}
