//! Some servers put a model's reasoning at the start of its reply. It is no part of the answer, so no check reads it.

use crate::transcript::{Happening, Transcript};

pub(super) fn drop_from(transcript: &mut Transcript) {
    let said = transcript.moments.iter_mut().filter_map(|moment| match &mut moment.what {
        Happening::Said { text } => Some(text),
        _ => None,
    });
    for reply in said.chain([&mut transcript.answer]) {
        *reply = after(reply).into();
    }
}

/// Nothing, if the reply was cut off before the end of its reasoning.
pub(super) fn after(reply: &str) -> &str {
    match reply.trim_start().strip_prefix("<think>") {
        Some(rest) => rest.split_once("</think>").map_or("", |(_, answer)| answer.trim_start()),
        None => reply,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_reasoning_that_opens_a_reply_is_dropped() {
        let replies = ["\n<think>Hm.</think>\n\nNo.", "<think>Hm", "Write <think>this</think>."];
        assert_eq!(replies.map(after), ["No.", "", "Write <think>this</think>."]);
    }
}
