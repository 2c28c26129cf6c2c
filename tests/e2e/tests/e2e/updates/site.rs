//! A publisher of releases on loopback, with a key of its own, and a copy of Whittle that trusts it.

use std::{
    collections::HashMap,
    env::consts::ARCH,
    fs,
    io::{BufRead, BufReader, Write},
    net::{TcpListener, TcpStream},
    path::PathBuf,
    sync::{Arc, Mutex},
    thread,
};

use serde_json::json;
use whittle_e2e::{Running, World, executable, wait_until};

use crate::fixtures::sh;

pub const NEWER: &str = "99.0.0";

#[derive(Default)]
struct Served {
    files: HashMap<String, Vec<u8>>,
    /// The lines of each request.
    heard: Vec<Vec<String>>,
    /// The package stops halfway for as long as this holds.
    stalls: bool,
}

pub struct Site {
    address: String,
    served: Arc<Mutex<Served>>,
    /// As the updater names it.
    kind: &'static str,
}

impl Site {
    /// The world's Whittle becomes a signed build, installed as that kind of package at `image`.
    pub fn open(world: &mut World, kind: &'static str) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let site = Self { address: format!("http://{}", listener.local_addr().unwrap()), served: Arc::default(), kind };
        let served = site.served.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let served = served.clone();
                thread::spawn(move || answer(stream, &served));
            }
        });
        sh(world, "minisign -G -W -p ours.pub -s ours.key && minisign -G -W -p other.pub -s other.key");
        world.set("WHITTLE_RELEASE_KEY", sh(world, "base64 -w0 ours.pub").trim());
        world.set("WHITTLE_RELEASES", &site.address);
        world.set("APPIMAGE", image(world));
        // The bundler marks the executable in just this way.
        let (mark, desktop) = (kind[..3].to_uppercase(), executable("whittle-desktop"));
        let marking = format!("s/__TAURI_BUNDLE_TYPE_VAR_UNK/__TAURI_BUNDLE_TYPE_VAR_{mark}/");
        sh(world, &format!("LC_ALL=C sed {marking} '{}' > old && chmod +x old && ln old new", desktop.display()));
        // An AppImage is a small program that runs the one inside it.
        for (name, inside) in [("Whittle.AppImage", "old"), ("package", "new")] {
            let inside = world.home().join(inside);
            world.write(
                "image.c",
                &format!("#include <unistd.h>\nint main(int n, char **v) {{ execv({inside:?}, v); }}"),
            );
            sh(world, &format!("cc image.c -o {name}"));
        }
        site
    }

    /// Offers the file `package` as `version`.
    pub fn publish(&self, world: &World, version: &str, signature: &str) {
        let platform = json!({ "url": format!("{}/package", self.address), "signature": signature });
        let manifest = json!({ "version": version, "platforms": { format!("linux-{ARCH}-{}", self.kind): platform } });
        self.serve(&manifest_path(), manifest.to_string().into());
        self.serve("/package", package(world));
    }

    pub fn publish_newer(&self, world: &World) {
        self.publish(world, NEWER, &sign(world, "ours", &format!("version:{NEWER}")));
    }

    pub fn serve(&self, path: &str, body: Vec<u8>) {
        self.served.lock().unwrap().files.insert(path.into(), body);
    }

    pub fn stall(&self, stalls: bool) {
        self.served.lock().unwrap().stalls = stalls;
    }

    pub fn heard(&self) -> Vec<Vec<String>> {
        self.served.lock().unwrap().heard.clone()
    }

    pub fn downloads(&self) -> usize {
        self.heard().iter().filter(|request| request[0].contains("/package")).count()
    }
}

pub fn manifest_path() -> String {
    format!("/latest/download/latest-linux-{ARCH}.json")
}

pub fn image(world: &World) -> PathBuf {
    world.home().join("Whittle.AppImage")
}

pub fn package(world: &World) -> Vec<u8> {
    fs::read(world.home().join("package")).unwrap()
}

/// Signs the file `package`, and gives the signature as a manifest spells it.
pub fn sign(world: &World, key: &str, comment: &str) -> String {
    sh(world, &format!("minisign -S -s {key}.key -t {comment} -m package >&2 && base64 -w0 package.minisig"))
        .trim()
        .into()
}

pub fn start_in_tray(world: &World) -> Running {
    let mut host = Running::start(world.command(image(world)).arg("--tray"));
    host.wait_for_output("is running");
    host
}

fn answer(mut stream: TcpStream, served: &Mutex<Served>) -> Option<()> {
    let request: Vec<_> = BufReader::new(&stream).lines().map_while(Result::ok).take_while(|l| !l.is_empty()).collect();
    let path = request.first()?.split(' ').nth(1)?.to_owned();
    served.lock().unwrap().heard.push(request);
    let found = served.lock().unwrap().files.get(&path).cloned();
    let (status, body) = found.map_or((404, Vec::new()), |body| (200, body));
    write!(stream, "HTTP/1.1 {status} -\r\nContent-Length: {}\r\nConnection: close\r\n\r\n", body.len()).ok()?;
    let (first, rest) = body.split_at(body.len() / 2);
    stream.write_all(first).ok()?;
    wait_until("the download to be let go on", || path != "/package" || !served.lock().unwrap().stalls);
    stream.write_all(rest).ok()
}
