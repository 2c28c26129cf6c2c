//! What travels on the socket: one JSON value a line. A client sends a [`Hello`] and then [`Request`]s, and each gets
//! one [`Reply`], in order. A subscriber sends nothing after its hello, and gets a reply for each change.
//! While a request on the `mcp` channel runs, the host may send a [`Question`] and the client an [`Aside`].

use std::{
    borrow::Cow,
    io::{self, BufRead, BufReader, ErrorKind, Read, Write},
};

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use whittle_gate::ApprovalId;
use whittle_store::{Error, Result};

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The longest request, which has room for the largest attachment in base64.
pub const MAX_REQUEST_BYTES: usize = 40 << 20;

/// A buffer that one large message grew is cut back to this.
const KEPT_BYTES: usize = 64 << 10;

/// The channels that a connection can ask for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Channel {
    User,
    Mcp,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Hello {
    pub version: String,
    pub channel: Channel,
    #[serde(default)]
    pub subscribe: bool,
    /// On the `mcp` channel: the client's name, which is its own claim.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub client: String,
    /// On the `mcp` channel: the client can put a [`Question`] to its user.
    #[serde(default)]
    pub prompts: bool,
}

impl Hello {
    pub fn on(channel: Channel) -> Self {
        Self { version: VERSION.into(), channel, subscribe: false, client: String::new(), prompts: false }
    }

    pub fn of_client(name: &str, prompts: bool) -> Self {
        Self { client: name.into(), prompts, ..Self::on(Channel::Mcp) }
    }
}

/// What the running request waits for. Only a client whose prompts the person trusts is sent one.
#[derive(Debug, Serialize, Deserialize)]
pub struct Question {
    pub approval: ApprovalId,
    pub text: String,
}

/// What a waiting client hears.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Heard<T> {
    Question(Question),
    Result(T),
    Error(Error),
}

/// The arguments of a request that does not wait its turn, and gets no reply.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Aside {
    /// Counts only for the last question that this connection was sent. Neither yes nor no means that it was dismissed.
    Answer { approval: ApprovalId, approve: Option<bool> },
    /// As good as hanging up, but the reply still comes.
    Withdraw,
}

impl Aside {
    pub const COMMAND: &str = "aside";
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Request<'a> {
    pub command: Cow<'a, str>,
    pub args: Box<RawValue>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply<T> {
    Result(T),
    Error(Error),
}

impl<T> From<Result<T>> for Reply<T> {
    fn from(result: Result<T>) -> Self {
        result.map_or_else(Self::Error, Self::Result)
    }
}

impl<T> Reply<T> {
    pub fn into_result(self) -> Result<T> {
        match self {
            Self::Result(result) => Ok(result),
            Self::Error(error) => Err(error),
        }
    }
}

/// One end of a connection. A message is one write, from a buffer that is used again.
pub struct Wire<S> {
    stream: BufReader<S>,
    line: Vec<u8>,
}

impl<S: Read + Write> Wire<S> {
    pub fn new(stream: S) -> Self {
        Self { stream: BufReader::with_capacity(16 << 10, stream), line: Vec::new() }
    }

    pub fn send(&mut self, message: &impl Serialize) -> io::Result<()> {
        self.reset();
        serde_json::to_writer(&mut self.line, message)?;
        // Only raw JSON can hold a line break, and only between tokens.
        if self.line.contains(&b'\n') {
            self.line.retain(|byte| *byte != b'\n');
        }
        self.line.push(b'\n');
        self.stream.get_mut().write_all(&self.line)
    }

    /// The next line. Fails with [`ErrorKind::UnexpectedEof`] once the other end has closed, and with
    /// [`ErrorKind::FileTooLarge`], having skipped the line, if it is longer than `limit`.
    pub fn receive(&mut self, limit: usize) -> io::Result<&[u8]> {
        self.reset();
        self.stream.by_ref().take((limit as u64).saturating_add(1)).read_until(b'\n', &mut self.line)?;
        if self.line.ends_with(b"\n") {
            Ok(&self.line)
        } else if self.line.len() > limit {
            self.stream.skip_until(b'\n')?;
            Err(ErrorKind::FileTooLarge.into())
        } else {
            Err(ErrorKind::UnexpectedEof.into())
        }
    }

    fn reset(&mut self) {
        self.line.clear();
        self.line.shrink_to(KEPT_BYTES);
    }
}

#[cfg(test)]
mod tests {
    use std::collections::VecDeque;

    use super::*;

    #[test]
    fn a_line_past_the_limit_is_skipped_and_the_next_one_is_read() {
        let mut wire = Wire::new(VecDeque::from(b"1234\n12345\nok\ncut".to_vec()));
        assert_eq!(wire.receive(4).unwrap(), b"1234\n");
        assert_eq!(wire.receive(4).unwrap_err().kind(), ErrorKind::FileTooLarge);
        assert_eq!(wire.receive(4).unwrap(), b"ok\n");
        assert_eq!(wire.receive(4).unwrap_err().kind(), ErrorKind::UnexpectedEof);
    }

    #[test]
    fn raw_json_of_several_lines_is_sent_as_one() {
        let mut wire = Wire::new(VecDeque::new());
        wire.send(&RawValue::from_string("[\n\"a\\nb\"\n]".into()).unwrap()).unwrap();
        assert_eq!(wire.receive(100).unwrap(), b"[\"a\\nb\"]\n");
    }
}
