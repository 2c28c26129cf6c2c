//! QuickJS compiled to machine code and cached, with what all programs share.

use std::collections::VecDeque;
use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, BufReader, Read, Write};
use std::path::Path;
use std::sync::Arc;

use parking_lot::Mutex;
use sha2::{Digest, Sha256};
use wasmtime::{Config, InstancePre, Module, Result, ensure};

use super::image::Image;
use super::imports;
use super::instance::{Instance, State, WASM_STACK};
use super::ticker::Ticker;
use crate::cache;

static QUICKJS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/quickjs.wasm"));

/// How many instances are kept for their program's next call. Each holds 0.5 to 2 MB.
const WARM_INSTANCES: usize = 8;

pub struct Engine {
    pub(super) quickjs: InstancePre<State>,
    pub(super) ticker: Arc<Ticker>,
    /// The image frozen last, whose pages the next one shares where they are equal.
    pub(super) last_image: Mutex<Image>,
    /// With the id of the program that each belongs to, the most recently used last.
    warm: Mutex<VecDeque<(u64, Instance)>>,
}

impl Engine {
    pub fn open(cache: &Path) -> Result<Self> {
        let mut config = Config::new();
        config.epoch_interruption(true).max_wasm_stack(WASM_STACK);
        // Faults are located by QuickJS's stack; wasmtime's own would only name C functions.
        config.wasm_backtrace_max_frames(None).generate_address_map(false);
        let engine = wasmtime::Engine::new(&config)?;
        // The compiler recurses, and this may be any thread.
        let module = stacker::maybe_grow(1 << 20, 8 << 20, || cached_module(&engine, cache))?;
        Ok(Self {
            quickjs: imports::linker(&engine)?.instantiate_pre(&module)?,
            ticker: Arc::new(Ticker::start(engine)?),
            last_image: Mutex::default(),
            warm: Mutex::default(),
        })
    }

    pub(super) fn take_warm(&self, program: u64) -> Option<Instance> {
        let mut warm = self.warm.lock();
        let index = warm.iter().rposition(|(owner, _)| *owner == program)?;
        warm.remove(index).map(|(_, instance)| instance)
    }

    pub(super) fn keep_warm(&self, program: u64, instance: Instance) {
        let mut warm = self.warm.lock();
        let _evicted = if warm.len() == WARM_INSTANCES { warm.pop_front() } else { None };
        warm.push_back((program, instance));
        // Unmapping the evicted instance need not hold up other calls.
        drop(warm);
    }

    pub(super) fn forget(&self, program: u64) {
        self.warm.lock().retain(|(owner, _)| *owner != program);
    }
}

fn cached_module(engine: &wasmtime::Engine, cache: &Path) -> Result<Module> {
    let mut key = DefaultHasher::new();
    (env!("QUICKJS_KEY"), engine.precompile_compatibility_hash()).hash(&mut key);
    let path = cache.join(format!("quickjs-{:016x}.cwasm", key.finish()));
    if let Ok(module) = map_module(engine, &path) {
        return Ok(module);
    }
    // An engine keeps its compiler's buffers for as long as it lives.
    let code = wasmtime::Engine::new(engine.config())?.precompile_module(QUICKJS)?;
    let written = cache::replace(&path, |file| file.write_all(&code).and(file.write_all(&Sha256::digest(&code))));
    let module = written.map_err(Into::into).and_then(|()| map_module(engine, &path)).or_else(|error| {
        tracing::warn!(%error, "the compiled sandbox could not be cached");
        // SAFETY: these bytes are what `precompile_module` has just returned.
        #[allow(unsafe_code)]
        unsafe {
            Module::deserialize(engine, &code)
        }
    });
    drop(code);
    whittle_platform::memory::release_freed();
    module
}

/// Maps a file of machine code that ends with the digest of what comes before.
#[allow(unsafe_code)]
fn map_module(engine: &wasmtime::Engine, path: &Path) -> Result<Module> {
    let file = File::open(path)?;
    let (mut digest, mut stored) = (Sha256::new(), [0; 32]);
    let length = file.metadata()?.len().saturating_sub(stored.len() as u64);
    io::copy(&mut BufReader::with_capacity(64 << 10, (&file).take(length)), &mut digest)?;
    (&file).read_exact(&mut stored)?;
    ensure!(digest.finalize()[..] == stored, "the cached file is damaged");
    // SAFETY: the digest shows that this is the whole output of `precompile_module`. Such files are only ever
    // replaced by a rename, so the one that is open here does not change while it is mapped.
    unsafe { Module::deserialize_open_file(engine, file) }
}
