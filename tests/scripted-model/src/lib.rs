//! A model server for tests. It listens on loopback, answers each chat request with the next [`Turn`] of a script,
//! and records what it was sent. It speaks the OpenAI-compatible wire, and Anthropic's at that one's path;
//! [`Turn::raw`] serves any other.

mod anthropic;
mod turn;

use std::{
    collections::{HashMap, VecDeque},
    io::{self, BufRead, BufReader, Read},
    net::{SocketAddr, TcpListener, TcpStream},
    sync::{Arc, Condvar, Mutex, MutexGuard},
    thread,
    time::Duration,
};

use serde_json::{Value, json};
pub use turn::Turn;

/// The one model that the server lists.
pub const MODEL: &str = "scripted";

#[derive(Clone, Debug)]
pub struct Received {
    pub method: String,
    /// With the query, if any.
    pub path: String,
    /// By lower-case name.
    pub headers: HashMap<String, String>,
    /// Null unless the body is JSON.
    pub body: Value,
    /// The body as it came.
    pub bytes: Vec<u8>,
}

type Mind = dyn FnMut(&Received) -> Turn + Send;

#[derive(Default)]
struct State {
    script: VecDeque<Turn>,
    /// Answers once the script is empty.
    mind: Option<Box<Mind>>,
    fixed: HashMap<String, Turn>,
    requests: Vec<Received>,
    chats: Vec<Received>,
    connections: usize,
    released: bool,
    stopped: bool,
}

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    changed: Condvar,
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    fn update<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let result = change(&mut self.lock());
        self.changed.notify_all();
        result
    }
}

/// Stops listening when dropped.
pub struct ScriptedModel {
    address: SocketAddr,
    shared: Arc<Shared>,
}

impl ScriptedModel {
    pub fn start(script: impl IntoIterator<Item = Turn>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { address: listener.local_addr().unwrap(), shared: Arc::default() };
        server.push(script);
        server.on("/v1/models", Turn::json(200, json!({"object": "list", "data": [{"id": MODEL}]})));
        let shared = server.shared.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten().take_while(|_| !shared.lock().stopped) {
                shared.lock().connections += 1;
                let shared = shared.clone();
                thread::spawn(move || serve(&stream, &shared));
            }
        });
        server
    }

    /// `http://127.0.0.1:PORT`
    pub fn origin(&self) -> String {
        format!("http://{}", self.address)
    }

    /// The base URL for an `openai-compatible` route.
    pub fn url(&self) -> String {
        format!("{}/v1", self.origin())
    }

    /// A whole `config.toml` in which this server is the local route `lab`, and `lab:scripted` is the default model.
    pub fn config(&self) -> String {
        let route = format!("kind = \"openai-compatible\"\nbase_url = \"{}\"\nlocation = \"local\"", self.url());
        format!("[routes.lab]\n{route}\n\n[models]\ndefault = \"lab:{MODEL}\"\n")
    }

    /// Adds to the end of the script.
    pub fn push(&self, turns: impl IntoIterator<Item = Turn>) {
        self.shared.lock().script.extend(turns);
    }

    /// Answers each chat that finds the script empty, from what it was sent. `mind` must not call this server.
    pub fn answer_with(&self, mind: impl FnMut(&Received) -> Turn + Send + 'static) {
        self.shared.lock().mind = Some(Box::new(mind));
    }

    /// Answers every request for this path with one turn, apart from the script. A path with a query is tried first.
    pub fn on(&self, path: &str, turn: Turn) {
        self.shared.lock().fixed.insert(path.to_owned(), turn);
    }

    /// Lets every [`Turn::held`] go on, now and later.
    pub fn release(&self) {
        self.shared.update(|state| state.released = true);
    }

    /// The requests that took a turn from the script, or found it empty.
    pub fn chats(&self) -> Vec<Received> {
        self.shared.lock().chats.clone()
    }

    /// Every request, model lists included.
    pub fn requests(&self) -> Vec<Received> {
        self.shared.lock().requests.clone()
    }

    pub fn connections(&self) -> usize {
        self.shared.lock().connections
    }

    pub fn turns_left(&self) -> usize {
        self.shared.lock().script.len()
    }

    /// Blocks until this many chat requests have come. Panics after a minute.
    pub fn wait_for_chats(&self, count: usize) -> Vec<Received> {
        let too_few = |state: &mut State| state.chats.len() < count;
        let waited = self.shared.changed.wait_timeout_while(self.shared.lock(), Duration::from_secs(60), too_few);
        let chats = waited.unwrap().0.chats.clone();
        assert!(chats.len() >= count, "{} of {count} chat requests came", chats.len());
        chats
    }
}

impl Drop for ScriptedModel {
    fn drop(&mut self) {
        self.shared.update(|state| state.stopped = true);
        // Wakes the listener, so that it sees the flag.
        drop(TcpStream::connect(self.address));
    }
}

fn serve(stream: &TcpStream, shared: &Shared) -> io::Result<()> {
    let request = read(stream)?;
    let (turn, number) = shared.update(|state| {
        state.requests.push(request.clone());
        let bare_path = request.path.split('?').next().unwrap_or_default();
        let turn = match state.fixed.get(&request.path).or(state.fixed.get(bare_path)) {
            Some(turn) => turn.clone(),
            None if request.method != "POST" => Turn::error(404, "There is no such path."),
            None => {
                state.chats.push(request.clone());
                let turn = state.script.pop_front().or_else(|| Some(state.mind.as_mut()?(&request)));
                turn.unwrap_or_else(|| Turn::error(400, "The script has no more turns."))
            }
        };
        (turn, state.chats.len())
    });
    turn.play(number, &request, stream, shared)
}

fn read(stream: &TcpStream) -> io::Result<Received> {
    let mut reader = BufReader::new(stream);
    let head: Vec<_> = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let (first, rest) = head.split_first().ok_or(io::ErrorKind::UnexpectedEof)?;
    let mut words = first.split(' ').map(str::to_owned);
    let pairs = rest.iter().filter_map(|line| line.split_once(':'));
    let headers: HashMap<_, _> = pairs.map(|(name, value)| (name.to_lowercase(), value.trim().to_owned())).collect();
    let mut body = vec![0; headers.get("content-length").and_then(|length| length.parse().ok()).unwrap_or(0)];
    reader.read_exact(&mut body)?;
    let (method, path) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
    Ok(Received { method, path, headers, body: serde_json::from_slice(&body).unwrap_or_default(), bytes: body })
}
