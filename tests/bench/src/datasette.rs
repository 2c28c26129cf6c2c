//! The peer for large tables: Datasette, on a Unix socket.

use std::{
    io::{BufRead, BufReader, Read, Write},
    os::unix::net::UnixStream,
    path::{Path, PathBuf},
};

use serde_json::Value;
use whittle_e2e::{Running, World, wait_for};

use crate::{figures::timed, python};

pub struct Datasette {
    socket: PathBuf,
    _process: Running,
}

impl Datasette {
    pub fn start(world: &World, file: &Path) -> Self {
        let socket = world.home().join("datasette.sock");
        std::fs::remove_file(&socket).ok();
        let mut command = world.command(python::program("datasette"));
        command.arg("serve").arg(file).arg("--uds").arg(&socket).args(["--setting", "sql_time_limit_ms", "60000"]);
        let process = Running::start(&mut command);
        wait_for("Datasette to listen", || UnixStream::connect(&socket).ok());
        Self { socket, _process: process }
    }

    /// The answer, and the milliseconds until its last byte had arrived.
    pub fn get(&self, address: &str) -> (Value, f64) {
        // It hangs up on an idle connection, so each call has its own, made before the clock starts.
        let mut stream = BufReader::new(UnixStream::connect(&self.socket).unwrap());
        let request = format!("GET {address} HTTP/1.1\r\nHost: localhost\r\n\r\n");
        let (body, time) = timed(|| {
            stream.get_mut().write_all(request.as_bytes()).unwrap();
            let head: Vec<_> =
                stream.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
            assert_eq!(head[0], "HTTP/1.1 200 OK");
            let mut body = Vec::new();
            loop {
                let line = stream.by_ref().lines().map(Result::unwrap).find(|line| !line.is_empty()).unwrap();
                match u64::from_str_radix(&line, 16).unwrap() {
                    0 => return body,
                    length => stream.by_ref().take(length).read_to_end(&mut body).unwrap(),
                };
            }
        });
        (serde_json::from_slice(&body).unwrap(), time)
    }
}
