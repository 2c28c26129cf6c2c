//! What a ping says. A private item's text is in none, and off this machine not even its bot's name is.

use whittle_items::Item;
use whittle_locale::{counted, line};
use whittle_store::Classification;

use crate::{Kind, Ping};

/// With these, the longest message stays under ntfy's 4,096 bytes.
const MAX_LINES: usize = 8;
const MAX_NAME: usize = 30;
const MAX_TITLE: usize = 90;

/// What goes to a phone or a chat.
pub(crate) struct Message {
    pub title: String,
    pub lines: Vec<String>,
}

pub(crate) fn for_desktop(items: &[Item], set_time: bool) -> Ping {
    let lines = items.iter().map(|item| named(item, if is_private(item) { "A private item" } else { &item.title }));
    let ids = items.iter().map(|item| item.id).collect();
    Ping { title: title(items.len(), set_time), lines: shortened(lines.collect()), items: ids, set_time }
}

pub(crate) fn for_channel(items: &[Item], set_time: bool) -> Message {
    let (private, open): (Vec<_>, Vec<_>) = items.iter().partition(|item| is_private(item));
    let mut lines = shortened(open.iter().map(|item| inert(&named(item, &item.title))).collect());
    if !private.is_empty() {
        lines.push(counted(private.len(), "private item"));
    }
    Message { title: title(items.len(), set_time), lines }
}

/// Other news has no classification, so a channel is told only its kind. With no kind, it is a test.
pub(crate) fn of_kind(kind: Option<Kind>) -> Message {
    let (title, line) = match kind {
        Some(Kind::Approval) => ("An approval is waiting", "Open Whittle to answer it before it expires."),
        Some(Kind::Question | Kind::Ping) => ("Whittle has a question", "Something has stopped until you decide."),
        Some(Kind::Finished) => ("Whittle has finished", "Open Whittle to see how it went."),
        None => ("A test from Whittle", "This channel works."),
    };
    Message { title: title.into(), lines: vec![line.into()] }
}

/// For the delivery log.
pub(crate) fn what(kind: Option<Kind>, items: usize, set_time: bool) -> String {
    match kind {
        Some(Kind::Ping) => format!("A ping of {}", counted(items, if set_time { "reminder" } else { "item" })),
        Some(Kind::Approval) => "An approval".into(),
        Some(Kind::Question) => "A question".into(),
        Some(Kind::Finished) => "Finished work".into(),
        None => "A test".into(),
    }
}

fn title(count: usize, set_time: bool) -> String {
    match (count, set_time) {
        (1, true) => "Reminder".into(),
        (_, true) => format!("{count} reminders"),
        (1, false) => "1 thing needs you".into(),
        (_, false) => format!("{count} things need you"),
    }
}

fn is_private(item: &Item) -> bool {
    item.classification == Classification::PrivateSensitive
}

fn named(item: &Item, title: &str) -> String {
    format!("{}: {}", line(&item.raiser_name, MAX_NAME), line(title, MAX_TITLE))
}

fn shortened(mut lines: Vec<String>) -> Vec<String> {
    if lines.len() > MAX_LINES {
        let more = lines.drain(MAX_LINES - 1..).count();
        lines.push(format!("and {more} more"));
    }
    lines
}

/// Phones and chats make links of whatever looks like an address, and a stranger may have written this. So the marks
/// that make an address, a mention or a Teams function are swapped for ones that only look the same.
fn inert(text: &str) -> String {
    let word = |word: &str| {
        let is_numeric_address = word.matches('.').count() >= 3;
        let following = word.chars().skip(1).chain([' ']);
        let swapped = word.chars().zip(following).map(|pair| match pair {
            ('.', next) if next.is_alphabetic() || (next.is_numeric() && is_numeric_address) => '\u{2024}',
            (':', '/') => '\u{2236}',
            ('@', next) if next != ' ' => '\u{ff20}',
            ('{', '{') => '\u{ff5b}',
            (character, _) => character,
        });
        swapped.collect::<String>()
    };
    text.split(' ').map(word).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_and_mentions_are_broken_and_ordinary_text_is_not() {
        let plain = "Pay €12.50 by 3.4.2027, at 09:30. Then rest... 2 @ 5 {x}";
        assert_eq!(inert(plain), plain);
        let broken = inert("https://a.example/x b.example 10.0.0.1 @channel {{DATE(x)}}");
        assert!(!["://", ".", "@", "{{"].iter().any(|mark| broken.contains(mark)), "{broken}");
    }
}
