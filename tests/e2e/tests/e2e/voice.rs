//! Speech to text: a file on the command line, and a real sound server's microphone in the window.

use std::fs;

use serde_json::json;
use whittle_e2e::{Running, Window, World, wait_until};
use whittle_scripted_model::{Received, ScriptedModel, Turn};

use crate::fixtures::question;

const HERTZ: usize = 440;

fn heard(text: &str) -> Turn {
    Turn::json(200, json!({ "text": text }))
}

/// Its route `ears` has the voice model, and `scripted` the default one.
fn configure(world: &World, server: &ScriptedModel, kind: &str, location: &str, more: &str) {
    let route = |name, kind, location| {
        format!("[routes.{name}]\nkind = '{kind}'\nbase_url = '{}'\nlocation = '{location}'\n", server.url())
    };
    let models = "[models]\ndefault = 'scripted:scripted'\nvoice = 'ears:gpt-transcribe'\n";
    world.configure(
        &[&route("ears", kind, location), &route("scripted", "openai-compatible", "local"), models, more].concat(),
    );
}

/// Writes `memo.wav`.
fn memo(world: &World, seconds: u32) -> Vec<u8> {
    let wav = whittle_e2e::wav(seconds);
    fs::write(world.home().join("memo.wav"), &wav).unwrap();
    wav
}

fn position(request: &Received, part: &[u8]) -> Option<usize> {
    request.bytes.windows(part.len()).position(|window| window == part)
}

#[test]
fn a_file_is_transcribed_in_a_run_with_its_cost() {
    let mut world = World::headless();
    world.set("OPENAI_API_KEY", "sk-made-up");
    let server =
        ScriptedModel::start([Turn::error(503, "Overloaded").header("retry-after", "0"), heard(" Call Ana. ")]);
    configure(&world, &server, "openai", "cloud", "");
    let wav = memo(&world, 20);

    let ended = world.whittle(&["transcribe", "memo.wav", "--classification", "low_sensitive"]).exited(0);
    assert_eq!(ended.stdout, "Call Ana.\n");
    assert!(ended.stderr.contains("ears:gpt-transcribe (cloud), classification low_sensitive"), "{ended:?}");
    let sent = &server.chats()[1];
    assert_eq!(
        (sent.path.as_str(), sent.headers["authorization"].as_str()),
        ("/v1/audio/transcriptions", "Bearer sk-made-up")
    );
    assert!(position(sent, &wav).is_some() && position(sent, b"\r\n\r\ngpt-transcribe\r\n").is_some());
    assert_eq!(position(sent, b"memo"), None);

    let runs = world.json(&["traces", "--kind", "transcription"]);
    let run = &runs["runs"][0];
    assert_eq!((&run["status"], &run["model"]), (&json!("succeeded"), &json!("gpt-transcribe")), "{runs}");
    // A third of a minute at $0.0045.
    let cost = &run["cost"];
    assert_eq!([&cost["amount"], &cost["estimated"], &cost["cut"]], [1_500_000, 1, 0]);
    assert!(!runs.to_string().contains("Ana"));
}

#[test]
fn the_policy_decides_before_any_sound_is_sent() {
    let world = World::headless();
    let server = ScriptedModel::start([heard("Sent.")]);
    memo(&world, 1);
    let refusal = |args: &[&str]| world.whittle(&[&["transcribe", "memo.wav"], args].concat()).exited(1).stderr;
    assert!(refusal(&[]).contains("No voice model is set up"));
    configure(&world, &server, "openai-compatible", "cloud", "");
    assert!(refusal(&["--yes"]).contains("not allowed for internal"));
    configure(&world, &server, "anthropic", "local", "");
    assert!(refusal(&[]).contains("Route ears cannot transcribe"));
    configure(&world, &server, "openai-compatible", "cloud", "[policy.internal]\nallow = ['ears']");
    assert!(refusal(&[]).contains("Pass --yes"));
    assert!(refusal(&["--yes", "--classification", "private_sensitive"]).contains("never leaves this machine"));
    assert_eq!(server.connections(), 0);

    assert_eq!(world.json(&["transcribe", "memo.wav", "--yes"])["text"], "Sent.");
}

#[test]
fn what_is_not_sound_is_refused_and_ctrl_c_stops_the_run() {
    let world = World::headless();
    let server = ScriptedModel::start([Turn::hang()]);
    configure(&world, &server, "openai-compatible", "local", "");
    world.write("letter.wav", "Dear Ana,");
    fs::File::create(world.home().join("long.wav")).unwrap().set_len(25_000_001).unwrap();
    for (file, why) in [("letter.wav", "is not WAV, MP3"), ("long.wav", "larger than 25 MB"), (".", "is not a file")] {
        assert!(world.whittle(&["transcribe", file]).exited(1).stderr.contains(why), "{file}");
    }
    assert_eq!(server.connections(), 0);

    memo(&world, 1);
    let running = world.start(&["transcribe", "memo.wav"]);
    server.wait_for_chats(1);
    running.signal("INT");
    running.finish().exited(1);
    assert_eq!(world.json(&["traces"])["runs"][0]["status"], "cancelled");
}

#[test]
fn a_wav_with_no_sound_is_refused_and_one_whose_header_was_never_finished_is_priced() {
    let mut world = World::headless();
    world.set("OPENAI_API_KEY", "sk-made-up");
    let server = ScriptedModel::start([heard("Call Ana.")]);
    configure(&world, &server, "openai", "cloud", "");
    let args = ["transcribe", "memo.wav", "--classification", "low_sensitive"];
    memo(&world, 0);
    assert!(world.whittle(&args).exited(1).stderr.contains("holds no sound"));
    assert_eq!(server.connections(), 0);

    let mut wav = memo(&world, 20);
    wav[40..44].fill(0);
    fs::write(world.home().join("memo.wav"), wav).unwrap();
    world.json(&args);
    assert_eq!(world.json(&["traces"])["runs"][0]["cost"]["amount"], 1_500_000);
}

#[test]
fn speech_does_not_wait_behind_long_runs() {
    let world = World::headless();
    let server = ScriptedModel::start([Turn::hang(), heard("Call Ana.")]);
    configure(&world, &server, "openai-compatible", "local", "[runs]\nat_once = 1");
    memo(&world, 1);
    let _asking = world.start(&["ask", "Think it over"]);
    server.wait_for_chats(1);
    assert_eq!(world.json(&["transcribe", "memo.wav"])["text"], "Call Ana.");
}

#[test]
fn the_voice_model_is_set_and_unset() {
    let world = World::headless();
    configure(&world, &ScriptedModel::start([]), "anthropic", "cloud", "");
    assert!(world.whittle(&["voice", "ears:claude"]).exited(1).stderr.contains("cannot transcribe"));
    assert_eq!(world.json(&["voice", "scripted:whisper"]), "scripted:whisper");
    assert_eq!(world.json(&["voice", "--off"]), json!(null));
}

/// A sound server of the world's own, whose microphone hears one steady tone.
pub fn microphone(world: &World) -> Running {
    // `module-sine-source` would be simpler, but WebKit gets only bursts of it.
    let tone = format!("module-sine sink=room frequency={HERTZ}");
    let modules = [
        "module-null-sink",
        "module-null-sink sink_name=room",
        &tone,
        "module-remap-source master=room.monitor",
        "module-native-protocol-unix",
    ];
    let modules = modules.map(|module| format!("--load={module}"));
    let options = ["-n", "--exit-idle-time=-1", "--realtime=no", "--high-priority=no"];
    let server = Running::start(world.command("pulseaudio").args(options).args(modules));
    wait_until("the sound server", || world.home().join("runtime/pulse/native").exists());
    server
}

/// How many waves of the tone are in the WAV file that was sent. A busy machine leaves gaps between them.
fn waves(request: &Received) -> usize {
    let sound = &request.bytes[position(request, b"WAVEfmt ").unwrap() + 36..];
    let samples: Vec<_> = sound.as_chunks().0.iter().copied().map(i16::from_le_bytes).collect();
    let rises: Vec<_> = (1..samples.len()).filter(|&at| samples[at - 1] < -300 && samples[at] >= -300).collect();
    rises.windows(2).filter(|pair| (pair[1] - pair[0]).abs_diff(16_000 / HERTZ) <= 1).count()
}

fn transcribe(window: &Window<'_>) {
    window.click("button", "Transcribe");
    let has_ended = "return !document.querySelector('.voice-level') || !!document.querySelector('dialog [role=alert]')";
    wait_until("the transcription", || window.script(has_ended) == true);
}

#[test]
fn dictation_fills_the_idea_box_and_the_interview_and_a_failure_loses_nothing() {
    let world = World::desktop();
    let _microphone = microphone(&world);
    let script = [Turn::error(400, "The model is loading"), heard("a reading log"), question(), heard("Only novels.")];
    let server = ScriptedModel::start(script);
    configure(&world, &server, "openai-compatible", "local", "");
    let kept = world.root().path().join("recordings/idea.internal.wav");
    let record = |window: &Window<'_>| {
        window.click("button", "Dictate");
        window.wait_for("button", "Voice model: gpt-transcribe ears · Local");
        let loud =
            "return [...document.querySelectorAll('.voice-bars span')].filter((bar) => bar.offsetHeight > 20).length";
        wait_until("the tone to show", || window.script(loud).as_u64() >= Some(10));
    };
    {
        let window = world.open_window();
        record(&window);
        assert_eq!(server.chats().len(), 0);
        window.click("button", "Transcribe");
        window.wait_for_text("The recording is kept.");
        let waves = waves(&server.chats()[0]);
        assert!(waves >= 10, "{waves} waves of the tone were sent");
    }

    let window = world.open_window();
    let sound = fs::read(&kept).unwrap();
    window.fill("Describe the app you want", "Build me");
    window.click("button", "Open the kept recording");
    transcribe(&window);
    assert_eq!(window.value("Describe the app you want"), "Build me a reading log");
    assert!(position(&server.chats()[1], &sound).is_some());
    wait_until("the recording to go", || !kept.exists());

    window.click("button", "Build");
    window.wait_for("textbox", "Your answer");
    record(&window);
    transcribe(&window);
    assert_eq!(window.value("Your answer"), "Only novels.", "{}", window.text());
    assert_eq!(server.chats().len(), 4);
}

#[test]
fn with_no_model_or_no_microphone_dictation_says_so() {
    let world = World::desktop();
    let server = ScriptedModel::start([]);
    server.on("/v1/models", Turn::json(200, json!({ "data": [{ "id": "llama" }, { "id": "whisper-small" }] })));
    world.configure(&server.config());
    let window = world.open_window();
    window.click("button", "Dictate");
    window.wait_for_text("Choose a voice model.");
    window.click("button", "Voice model");
    window.wait_for("option", "whisper-small");
    assert!(!window.text().contains("llama"));
    window.click("option", "whisper-small");
    window.wait_for_text("No microphone was found.");
    assert_eq!(server.chats().len(), 0);
}

#[test]
fn the_arrow_keys_reach_each_classification_of_a_recording() {
    let world = World::desktop();
    let _microphone = microphone(&world);
    configure(&world, &ScriptedModel::start([]), "openai-compatible", "local", "");
    let window = world.open_window();
    window.click("link", "Inbox");
    window.click("button", "New capture");
    window.click("button", "Dictate");
    window.wait_for_text("Listening");
    let choice = "document.querySelector('[aria-label=\"Classification of the recording\"]')";
    window.script(&format!("{choice}.focus()"));
    for expected in ["low_sensitive", "internal", "private_sensitive"] {
        window.press("\u{e015}");
        let is_ready = "return !!document.querySelector('dialog dialog .primary:enabled')";
        wait_until("the route's verdict", || window.script(is_ready) == true);
        assert_eq!(window.script(&format!("return {choice}.value")), expected);
    }
}
