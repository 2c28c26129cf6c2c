//! The client's end of the socket.

use std::{
    io::{self, ErrorKind, Read, Write},
    marker::PhantomData,
    sync::Arc,
};

use serde::de::DeserializeOwned;
use whittle_platform::socket::{self, Stream};
use whittle_store::{Change, Code, Error, Result, Root};

use crate::{
    Command,
    commands::Stop,
    wire::{Aside, Channel, Heard, Hello, Question, Reply, Request, Wire},
};

pub struct Client(Wire<Shared>, Shared);

impl Client {
    /// Nothing, if no host is running on the root.
    pub fn connect(root: &Root, channel: Channel) -> Result<Option<Self>> {
        Self::connect_as(root, &Hello::on(channel))
    }

    pub fn connect_as(root: &Root, hello: &Hello) -> Result<Option<Self>> {
        Self::greet(root, hello)?.map(|(client, welcome)| welcome.map(|()| client)).transpose()
    }

    pub fn call<C: Command>(&mut self, args: C) -> Result<C::Output> {
        self.begin(args)?.finish(drop)
    }

    pub fn begin<C: Command>(&mut self, args: C) -> Result<Begun<'_, C>> {
        let args = serde_json::value::to_raw_value(&args)
            .map_err(|cause| Error::new(Code::Invalid, format!("This cannot be sent to the host: {cause}.")))?;
        self.0.send(&Request { command: C::NAME.into(), args }).map_err(|_| Self::lost())?;
        Ok(Begun(self, PhantomData))
    }

    /// For another thread, once a call has begun.
    pub fn asides(&self) -> Asides {
        Asides(self.1.clone())
    }

    /// Stops the root's host, of whatever version, and waits until it has gone. False if there was none.
    pub fn stop(root: &Root) -> Result<bool> {
        let Some((mut client, _)) = Self::greet(root, &Hello::on(Channel::User))? else { return Ok(false) };
        match client.call(Stop {}) {
            Err(error) if error.code != Code::Unavailable => Err(error),
            _ => Ok(client.receive::<()>().is_none()),
        }
    }

    /// For when the host ends in the middle of something.
    pub fn lost() -> Error {
        let message = "Whittle stopped before it answered. Look at what was done before you run the command again.";
        Error::new(Code::Unavailable, message)
    }

    fn greet(root: &Root, hello: &Hello) -> Result<Option<(Self, Result<()>)>> {
        use ErrorKind::{ConnectionRefused, ConnectionReset, NotFound};
        let mut client = match socket::connect(root.path()).map(|stream| Shared(Arc::new(stream))) {
            Ok(stream) => Self(Wire::new(stream.clone()), stream),
            Err(cause) if matches!(cause.kind(), NotFound | ConnectionRefused | ConnectionReset) => return Ok(None),
            Err(cause) => return Err(Error::file("use the data root", root.path())(cause)),
        };
        // A host that is leaving hangs up without an answer.
        let welcome = client.0.send(hello).ok().and_then(|()| client.receive());
        Ok(welcome.map(|welcome| (client, welcome)))
    }

    /// Nothing, if the host has hung up.
    fn receive<T: DeserializeOwned>(&mut self) -> Option<Result<T>> {
        let line = self.0.receive(usize::MAX).ok()?;
        Some(serde_json::from_slice(line).map_err(Error::from).and_then(Reply::into_result))
    }
}

/// A command that has been sent.
pub struct Begun<'a, C>(&'a mut Client, PhantomData<C>);

impl<C: Command> Begun<'_, C> {
    pub fn finish(self, mut asked: impl FnMut(Question)) -> Result<C::Output> {
        loop {
            match serde_json::from_slice(self.0.0.receive(usize::MAX).map_err(|_| Client::lost())?)? {
                Heard::Question(question) => asked(question),
                Heard::Result(result) => return Ok(result),
                Heard::Error(error) => return Err(error),
            }
        }
    }
}

#[derive(Clone)]
pub struct Asides(Shared);

impl Asides {
    /// If the host has gone, the call itself says so.
    pub fn send(self, aside: &Aside) {
        if let Ok(args) = serde_json::value::to_raw_value(aside) {
            let _ = Wire::new(self.0).send(&Request { command: Aside::COMMAND.into(), args });
        }
    }
}

#[derive(Clone)]
struct Shared(Arc<Stream>);

impl Read for Shared {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (&*self.0).read(buffer)
    }
}

impl Write for Shared {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        (&*self.0).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        (&*self.0).flush()
    }
}

/// Every change since it was opened, with repeats folded together. It ends when the host does.
pub struct Subscription(Client);

impl Subscription {
    pub fn open(root: &Root) -> Result<Self> {
        Self::open_as(root, Hello::on(Channel::User))
    }

    /// On the `mcp` channel the only change is [`Change::Apps`].
    pub fn open_as(root: &Root, hello: Hello) -> Result<Self> {
        Client::connect_as(root, &Hello { subscribe: true, ..hello })?.map(Self).ok_or_else(Client::lost)
    }
}

impl Iterator for Subscription {
    type Item = Change;

    fn next(&mut self) -> Option<Change> {
        self.0.receive()?.ok()
    }
}
