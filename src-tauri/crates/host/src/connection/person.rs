//! A connection on the `user` channel. A batch that it waits for ends when it does, as nobody is left to stop that.

use std::{
    io,
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::Duration,
};

use whittle_api::{Command, commands::RunBatch, wire::Request};
use whittle_store::Result;

use crate::Host;

/// The batch may not have begun yet.
const STOP_AGAIN: Duration = Duration::from_millis(20);

pub(super) fn serve(
    host: &Host,
    mut requests: impl Iterator<Item = Result<Request<'static>>> + Send,
    mut answer: impl FnMut(Result<Request<'static>>) -> io::Result<()>,
) -> io::Result<()> {
    let mut next = requests.next();
    while let Some(request) = next {
        let Some(job) = request.as_ref().ok().and_then(batch_of) else {
            answer(request)?;
            next = requests.next();
            continue;
        };
        let (requests, (under_way, answered)) = (&mut requests, mpsc::channel::<()>());
        next = thread::scope(|scope| {
            // Reading is the only way to learn at once that the client has gone.
            let reader = scope.spawn(move || {
                let next = requests.next();
                while next.is_none()
                    && host.lab.stop_job(&job) == 0
                    && answered.recv_timeout(STOP_AGAIN) == Err(RecvTimeoutError::Timeout)
                {}
                next
            });
            let sent = answer(request);
            drop(under_way);
            sent.map(|()| reader.join().ok().flatten())
        })?;
    }
    Ok(())
}

fn batch_of(request: &Request<'_>) -> Option<String> {
    let args = (request.command == RunBatch::NAME).then(|| request.args.get())?;
    serde_json::from_str::<RunBatch>(args).ok().map(|batch| batch.job)
}
