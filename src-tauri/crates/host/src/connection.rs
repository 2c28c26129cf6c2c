//! The host's end of the socket. Each connection has a thread, which reads a request, runs it and writes the reply.

mod person;
mod visitor;

use std::{
    io::{self, ErrorKind},
    iter,
    sync::Arc,
    thread,
    time::Duration,
};

use serde::de::DeserializeOwned;
use whittle_api::{
    Command,
    commands::{Status, Stop},
    wire::{Channel, Hello, MAX_REQUEST_BYTES, Reply, Request, VERSION, Wire},
};
use whittle_gate::{Caller, Place};
use whittle_platform::socket::{self, Listener, Stream};
use whittle_store::{Change, Code, Error, Result};

use self::visitor::Visitor;
use crate::{Host, feed::Feed};

pub(crate) fn accept_all(host: &Arc<Host>, listener: &Listener) {
    loop {
        let host = host.clone();
        let started = socket::accept(listener)
            .map(Arc::new)
            .and_then(|stream| thread::Builder::new().name("connection".into()).spawn(move || serve(&host, &stream)));
        if let Err(error) = started {
            tracing::error!(%error, "could not take a connection");
            // Out of files or threads: let some end.
            thread::sleep(Duration::from_secs(1));
        }
    }
}

/// An error here only means that the client has gone.
fn serve(host: &Arc<Host>, shared: &Arc<Stream>) -> io::Result<()> {
    let stream = &**shared;
    let Some(mut visit) = host.lifetime.visit() else { return Ok(()) };
    let admitted = admit(stream);
    let mut wire = Wire::new(stream);
    let hello = read(&mut wire, r#"a hello, {"version":…,"channel":"user"}"#)?;
    let hello: Hello = match admitted.and(hello) {
        Ok(hello) => hello,
        Err(error) => return wire.send(&Reply::<()>::Error(error)),
    };
    let welcome = welcome(&hello);
    let visitor = match (hello.channel == Channel::Mcp).then(|| Visitor::meet(host, &hello, shared)).transpose() {
        Ok(visitor) => visitor,
        Err(error) => return wire.send(&Reply::<()>::Error(error)),
    };
    // The feed opens before the reply, so a subscriber misses nothing that follows it.
    let feed = (hello.subscribe && welcome.is_ok()).then(|| Feed::of(&host.store));
    wire.send(&Reply::from(welcome.clone()))?;
    if let Some(feed) = feed {
        // Any other change could name a private app.
        return publish(&feed, stream, |change| visitor.is_none() || *change == Change::Apps);
    }
    let mut replies = Wire::new(stream);
    let caller = visitor.as_deref().map_or(Caller::Person(Place::CommandLine), Visitor::caller);
    let answer = |request: Result<Request<'_>>| {
        // The turn lasts through the reply, so a stopping host does not cut it off.
        let turn = host.lifetime.turn();
        let result = request.and_then(|request| {
            turn.as_ref().map_err(Error::clone)?;
            // After an update, the new command line has to be able to stop the old host.
            if request.command != Stop::NAME {
                welcome.clone()?;
            }
            visit.worked |= request.command != Status::NAME;
            let outcome = host.run(caller, &request);
            match &visitor {
                Some(visitor) => visitor.advise(outcome),
                None => outcome,
            }
        });
        replies.send(&Reply::from(result))?;
        host.apps.tidy();
        Ok(())
    };
    let requests = iter::from_fn(move || read(&mut wire, r#"a request, {"command":…,"args":{…}}"#).ok());
    match &visitor {
        Some(visitor) => visitor.serve(requests, answer),
        None => person::serve(host, requests, answer),
    }
}

/// The person's other programs are trusted. Those that Whittle started act for a model, and so are not.
fn admit(stream: &Stream) -> Result<()> {
    let peer = whittle_programs::any_running().then(|| socket::peer(stream)).flatten();
    // One that has gone already may have left the connection to a child.
    if peer.is_some_and(|process| whittle_programs::started_here(process) != Some(false)) {
        let message = "A program that Whittle started cannot give it commands. Use the tools that Whittle offers.";
        return Err(Error::new(Code::Denied, message));
    }
    Ok(())
}

fn welcome(hello: &Hello) -> Result<()> {
    if hello.version != VERSION {
        let theirs = &hello.version;
        let message =
            format!("Whittle {VERSION} is running, and this is {theirs}. Run `whittle stop`, then try again.");
        return Err(Error::new(Code::Conflict, message));
    }
    Ok(())
}

fn read<T: DeserializeOwned>(wire: &mut Wire<&Stream>, expected: &str) -> io::Result<Result<T>> {
    match wire.receive(MAX_REQUEST_BYTES) {
        Ok(line) => Ok(serde_json::from_slice(line)
            .map_err(|cause| Error::new(Code::Invalid, format!("Expected {expected}, on one line: {cause}.")))),
        Err(cause) if cause.kind() == ErrorKind::FileTooLarge => {
            let message = format!("A request can be {} MB at most. Send less at a time.", MAX_REQUEST_BYTES >> 20);
            Ok(Err(Error::new(Code::Limit, message)))
        }
        Err(cause) => Err(cause),
    }
}

fn publish(feed: &Feed, mut stream: &Stream, is_told: impl Fn(&Change) -> bool) -> io::Result<()> {
    let mut wire = Wire::new(stream);
    thread::scope(|scope| {
        // Reading is the only way to learn at once that the subscriber has gone.
        scope.spawn(move || {
            let _ = io::copy(&mut stream, &mut io::sink());
            feed.close();
        });
        feed.changes().filter(is_told).try_for_each(|change| wire.send(&Reply::Result(change)))
    })
}
