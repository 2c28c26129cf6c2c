//! Speech to text.

use std::fs;

use serde_json::json;
use whittle_e2e::{World, wav};
use whittle_scripted_model::Turn;

use super::{
    remote::Remote,
    table::{Column, Job::*, answered},
    whittle,
};

const HEARD: &str = "Water the ferns.";

pub fn time(world: &World, remote: &Remote, column: &mut Column<'_>) {
    remote.model.on("/v1/audio/transcriptions", Turn::json(200, json!({ "text": HEARD })));
    for (work, seconds, args) in [
        ("capture --voice, 160 kB", 20, &["capture", "-c", "internal", "--voice", "memo.wav"][..]),
        ("transcribe, 160 kB", 20, &["transcribe", "memo.wav"]),
        ("transcribe, 8 MB", 1000, &["transcribe", "memo.wav"]),
    ] {
        let sound = wav(seconds);
        fs::write(world.home().join("memo.wav"), &sound).unwrap();
        column.take(work, Fixed, |_| answered(HEARD, || whittle(world, args)));
        let sent = remote.model.requests().pop().unwrap().bytes;
        let start = sent.windows(4).position(|mark| mark == b"RIFF").unwrap();
        assert!(sent[start..].starts_with(&sound), "the sound was not sent whole");
    }
}
