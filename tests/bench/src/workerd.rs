//! The peer for calls and memory: workerd, with a Worker and a SQLite Durable Object for each app.

use std::{
    fs,
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    path::PathBuf,
};

use serde_json::Value;
use whittle_e2e::{Running, World};

use crate::{
    figures::timed,
    npm,
    tasks::{self, Tasks},
};

pub const VERSION: &str = "1.20261217.1";
const COMPATIBILITY_DATE: &str = "2026-12-17";

pub struct Workerd {
    /// Closed first, as workerd waits for its connections before it ends.
    pub apps: Vec<InWorkerd>,
    pub process: Running,
}

impl Workerd {
    pub fn start(world: &World, apps: usize) -> Self {
        world.write("workerd/config.capnp", &config(apps));
        world.write("workerd/tasks.sql", tasks::SCHEMA);
        for app in (0..apps).map(tasks::id) {
            world.write(
                format!("workerd/{app}.js"),
                &include_str!("../apps/tasks.worker.js").replace("tasks-app", &app),
            );
        }
        fs::create_dir_all(world.home().join("workerd/data")).unwrap();
        let args = ["serve", "workerd/config.capnp", "--control-fd=1"];
        let mut process = Running::start(world.command(program()).args(args));
        let apps = (0..apps).map(|number| InWorkerd::connect(&mut process, &tasks::id(number))).collect();
        Self { apps, process }
    }
}

fn program() -> PathBuf {
    let package = if cfg!(target_arch = "aarch64") { "workerd-linux-arm64" } else { "workerd-linux-64" };
    npm::installed("workerd", VERSION).join(format!("@cloudflare/{package}/bin/workerd"))
}

/// Each app has a socket of its own, so no router stands in the way of a call.
fn config(apps: usize) -> String {
    let (mut services, mut sockets) = (String::new(), String::new());
    for app in (0..apps).map(tasks::id) {
        services += &format!(
            r#"(name = "{app}", worker = (
              compatibilityDate = "{COMPATIBILITY_DATE}",
              modules = [(name = "app.js", esModule = embed "{app}.js"), (name = "tasks.sql", text = embed "tasks.sql")],
              durableObjectNamespaces = [(className = "Tasks", uniqueKey = "{app}", enableSql = true, preventEviction = true)],
              durableObjectStorage = (localDisk = "disk"),
              bindings = [(name = "TASKS", durableObjectNamespace = "Tasks")],
            )),"#
        );
        sockets += &format!(r#"(name = "{app}", address = "127.0.0.1:0", http = (), service = "{app}"),"#);
    }
    format!(
        r#"using Workerd = import "/workerd/workerd.capnp";
        const config :Workerd.Config = (
          services = [{services} (name = "disk", disk = (path = "workerd/data", writable = true))],
          sockets = [{sockets}],
        );"#
    )
}

/// HTTP by hand, so that this client is as thin as Whittle's: one write and one read for a call.
pub struct InWorkerd(BufReader<TcpStream>);

impl InWorkerd {
    fn connect(process: &mut Running, app: &str) -> Self {
        let name = format!("\"{app}\"");
        let announced = process.wait_for_output(&name);
        let listening: Value = announced.lines().find(|line| line.contains(&name)).unwrap().parse().unwrap();
        let stream = TcpStream::connect(format!("127.0.0.1:{}", listening["port"])).unwrap();
        stream.set_nodelay(true).unwrap();
        Self(BufReader::new(stream))
    }

    fn receive(&mut self) -> Vec<u8> {
        let head: Vec<_> = self.0.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
        assert_eq!(head[0], "HTTP/1.1 200 OK");
        let length = head.iter().find_map(|line| line.strip_prefix("Content-Length: ")).unwrap();
        let mut body = vec![0; length.parse().unwrap()];
        self.0.read_exact(&mut body).unwrap();
        body
    }
}

impl Tasks for InWorkerd {
    fn call(&mut self, operation: &str, input: Value) -> (Value, f64) {
        let body = input.to_string();
        let request =
            format!("POST /{operation} HTTP/1.1\r\nHost: app\r\nContent-Length: {}\r\n\r\n{body}", body.len());
        let (result, time) = timed(|| {
            self.0.get_mut().write_all(request.as_bytes()).unwrap();
            self.receive()
        });
        (serde_json::from_slice(&result).unwrap(), time)
    }
}
