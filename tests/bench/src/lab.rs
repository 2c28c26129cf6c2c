//! An experiment of 1,000 cells against a model that answers at once, beside promptfoo.

use std::{
    collections::{BTreeMap, HashMap},
    fs,
    net::SocketAddr,
    process::Command,
    sync::{Arc, Mutex},
    thread,
    time::Duration,
};

use serde_json::{Value, json};
use whittle_e2e::{Ended, Running, World, executable, node};

use crate::{
    figures::{Row, Unit, median, timed},
    loopback,
    memory::children,
    npm,
};

/// The last that runs on Node 20.
const PROMPTFOO: &str = "0.121.20";
/// The model repeats what it is sent, so only the last fails the check.
const VARIANTS: [&str; 4] = ["Say hello.", "Say hello warmly.", "Say hello in a word.", "Say goodbye."];
const MODELS: [&str; 2] = ["small", "large"];
const INPUTS: usize = 125;
const PATTERN: &str = "hello";
const AT_ONCE: usize = 4;
const TURNS: usize = 3;

/// How often each model was sent each prompt.
type Asked = Mutex<BTreeMap<String, u32>>;

pub fn beside_promptfoo() {
    let asked = Arc::<Asked>::default();
    let model = start_model(asked.clone());
    let measure = |side: fn(SocketAddr) -> [f64; 2]| {
        let figures = side(model);
        let asked = std::mem::take(&mut *asked.lock().unwrap());
        assert_eq!((asked.len(), asked.values().sum()), (1000, 1000), "each cell is one call of its own");
        figures
    };
    // The first turn only warms the disk's cache.
    let turns: Vec<_> = (0..=TURNS).map(|_| [measure(whittle), measure(promptfoo)]).collect();
    for (at, (work, unit)) in
        [("Lab, 1,000 cells", Unit::Milliseconds), ("  peak memory", Unit::Megabytes)].into_iter().enumerate()
    {
        let [whittle, peer] = [0, 1].map(|side| median(turns[1..].iter().map(|turn| turn[side][at])));
        Row { work, unit, whittle, peers: &[(&format!("promptfoo {PROMPTFOO}"), peer)], target: peer / 5.0 }.print();
    }
}

fn inputs() -> impl Iterator<Item = String> {
    (1..=INPUTS).map(|number| format!("I am visitor number {number}."))
}

/// From an empty root with no host, so the host's start is in the time and its memory in the peak.
fn whittle(model: SocketAddr) -> [f64; 2] {
    let world = World::headless();
    let route = format!("kind = 'openai-compatible'\nbase_url = 'http://{model}/v1'\nlocation = 'local'");
    // The Lab leaves one place for Ask.
    world.configure(&format!("[routes.lab]\n{route}\n[runs]\nat_once = {}", AT_ONCE + 1));
    let variants = VARIANTS.iter().enumerate().map(|(at, text)| format!("{{ name = 'v{at}', text = '{text}' }}"));
    let file = format!(
        "models = {}\ninputs = {}\nvariants = [{}]\nchecks = [{{ name = 'greets', kind = 'text_matches', pattern = '{PATTERN}' }}]",
        json!(MODELS.map(|model| format!("lab:{model}"))),
        Value::from_iter(inputs()),
        variants.collect::<Vec<_>>().join(", "),
    );
    world.write("greetings.toml", &file);
    let mut peaks = Peaks::default();
    let (ended, ms) = peaks.watch(world.command(executable("whittle")).args(["lab", "run", "greetings.toml"]));
    peaks.note(world.json(&["status"])["pid"].as_u64().unwrap() as u32);
    let printed = ended.exited(1).stdout;
    assert!(printed.contains("750 passed, 250 failed, 0 not run"), "{printed}");
    [ms, peaks.megabytes()]
}

fn promptfoo(model: SocketAddr) -> [f64; 2] {
    let program = npm::installed("promptfoo", PROMPTFOO).join("promptfoo/dist/src/entrypoint.js");
    let mut world = World::headless();
    for off in ["TELEMETRY", "UPDATE", "SHARING", "REMOTE_GENERATION"] {
        world.set(&format!("PROMPTFOO_DISABLE_{off}"), "1");
    }
    // It reports that its telemetry is off. That goes to the model's server, which hangs up.
    world.set("HTTPS_PROXY", format!("http://{model}"));
    let prompt = |text| json!([{ "role": "system", "content": text }, { "role": "user", "content": "{{input}}" }]);
    let route = json!({ "apiBaseUrl": format!("http://{model}/v1"), "apiKey": "none" });
    let config = json!({
        "prompts": VARIANTS.map(|text| prompt(text).to_string()),
        "providers": MODELS.map(|model| json!({ "id": format!("openai:chat:{model}"), "config": route })),
        "defaultTest": { "assert": [{ "type": "regex", "value": PATTERN }] },
        "tests": Value::from_iter(inputs().map(|input| json!({ "vars": { "input": input } }))),
    });
    world.write("greetings.json", &config.to_string());
    let mut command = world.command(node());
    command.arg(program).args(["eval", "--config", "greetings.json", "--max-concurrency", &AT_ONCE.to_string()]);
    let mut peaks = Peaks::default();
    let (ended, ms) = peaks.watch(command.args(["--no-cache", "--no-share", "--no-table", "--no-progress-bar"]));
    let printed = ended.exited(100).stdout;
    assert!(["750 passed", "250 failed", " 0 errors"].iter().all(|part| printed.contains(part)), "{printed}");
    [ms, peaks.megabytes()]
}

/// The most that each process has had resident, in kilobytes.
#[derive(Default)]
struct Peaks(HashMap<u32, f64>);

impl Peaks {
    /// Runs a command to its end, and gives the milliseconds that it took.
    fn watch(&mut self, command: &mut Command) -> (Ended, f64) {
        let (process, ms) = timed(|| {
            let mut process = Running::start(command);
            while process.is_running() {
                self.note(process.pid());
                thread::sleep(Duration::from_millis(5));
            }
            process
        });
        (process.finish(), ms)
    }

    fn note(&mut self, pid: u32) {
        let status = fs::read_to_string(format!("/proc/{pid}/status")).unwrap_or_default();
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
        self.0.extend(peak.map(|peak| (pid, peak.trim().parse::<f64>().unwrap())));
        children(pid).into_iter().for_each(|child| self.note(child));
    }

    fn megabytes(&self) -> f64 {
        self.0.values().sum::<f64>() * 1024.0 / 1e6
    }
}

/// It repeats what it is sent.
fn start_model(asked: Arc<Asked>) -> SocketAddr {
    loopback::model(move |request| {
        let said = request["messages"].as_array().unwrap().iter().map(|it| it["content"].as_str().unwrap());
        let text = said.collect::<Vec<_>>().join(" ");
        *asked.lock().unwrap().entry(format!("{} {text}", request["model"])).or_default() += 1;
        text
    })
}
