//! What ntfy, Slack and Teams each take, and what their answers mean. Text goes only in fields that are not markup,
//! and never in a header. No service's own words are repeated, since they can quote the address.

use reqwest::{StatusCode, Url};
use serde_json::{Value, json};

use crate::{Service, address, wording::Message};

/// What came of one try.
pub(crate) enum Answer {
    Taken,
    /// It surely did not arrive, and may later. The wait is in seconds.
    NotNow {
        why: String,
        wait: Option<u32>,
    },
    Refused(String),
    Unsure(String),
}

impl Service {
    pub(crate) fn request(self, url: &Url, Message { title, lines }: &Message) -> (Url, Value) {
        match self {
            // JSON goes to the server itself. Sent to the topic, it would be shown as the message.
            Self::Ntfy => {
                let (server, topic) = address::topic(url).unwrap_or((url.clone(), ""));
                (server, json!({ "topic": topic, "title": title, "message": lines.join("\n") }))
            }
            Self::Slack => (url.clone(), slack_message(title, lines)),
            Self::Teams => (url.clone(), teams_card(title, lines)),
        }
    }

    pub(crate) fn answer(self, status: StatusCode, body: &str, wait: Option<u32>) -> Answer {
        let body = body.trim();
        // An older Teams connector answers 200 whatever happened.
        let is_throttled = self == Self::Teams && body.contains("HTTP error 429");
        let code = status.as_u16();
        let refused = |why: &str| Answer::Refused(format!("{self} {why}."));
        match code {
            _ if code == 429 || is_throttled => {
                Answer::NotNow { why: format!("{self} asked for fewer messages."), wait }
            }
            200..=299 if self.confirms(status, body) => Answer::Taken,
            200..=299 => Answer::Refused(format!(
                "The answer was not one that {self} gives to a message that it took. Check the address."
            )),
            408 | 502 | 503 => Answer::NotNow { why: format!("{self} is not available (error {code})."), wait },
            500.. => Answer::Unsure(format!("{self} had a fault of its own (error {code}).")),
            300..=399 => refused("has moved this address. Add the channel again with the new one"),
            401 | 403 if self == Self::Ntfy => {
                refused("does not let Whittle write to this topic. Add the channel again with a token that may")
            }
            _ if body == "channel_is_archived" => {
                refused("says that the channel is archived. Make a webhook for another")
            }
            _ if matches!(body, "action_prohibited" | "posting_to_general_channel_denied") => refused(
                "says that an admin does not allow posts there. Ask them, or make a webhook for another channel",
            ),
            401 | 403 if self == Self::Teams => {
                refused("did not let Whittle in. Let anyone trigger the workflow, and copy its address again")
            }
            401 | 403 | 404 | 410 => refused("does not know this address. Add the channel again with a new one"),
            _ => refused(&format!("refused the message (error {code}). Check that the address is right, and in use")),
        }
    }

    fn confirms(self, status: StatusCode, body: &str) -> bool {
        match self {
            Self::Ntfy => serde_json::from_str::<Value>(body).is_ok_and(|message| message["id"].is_string()),
            Self::Slack => body == "ok",
            Self::Teams => status == StatusCode::ACCEPTED || matches!(body, "" | "1"),
        }
    }
}

/// `text` is what a phone previews. A section for each line keeps every one under Slack's 3,000 characters.
fn slack_message(title: &str, lines: &[String]) -> Value {
    let escaped = |text: &str| text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let block =
        |kind, text| json!({ "type": kind, "text": { "type": "plain_text", "text": escaped(text), "emoji": false } });
    let blocks = [block("header", title)].into_iter().chain(lines.iter().map(|line| block("section", line)));
    json!({ "text": escaped(title), "blocks": Vec::from_iter(blocks), "unfurl_links": false, "unfurl_media": false })
}

/// A `TextBlock` is Markdown, and a `TextRun` is not.
fn teams_card(title: &str, lines: &[String]) -> Value {
    let block = |text: &str, weight| json!({ "type": "RichTextBlock", "inlines": [{ "type": "TextRun", "text": text, "weight": weight }] });
    let body = [block(title, "Bolder")].into_iter().chain(lines.iter().map(|line| block(line, "Default")));
    json!({
        "type": "message",
        "summary": title,
        "attachments": [{
            "contentType": "application/vnd.microsoft.card.adaptive",
            "contentUrl": null,
            "content": {
                "$schema": "http://adaptivecards.io/schemas/adaptive-card.json",
                "type": "AdaptiveCard",
                "version": "1.2",
                "body": Vec::from_iter(body),
            },
        }],
    })
}
