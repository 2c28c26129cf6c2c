//! QuickJS as machine code, with what all programs share.

use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::Mutex;
use wasmtime::{InstancePre, Module, Result};

use super::config::config;
use super::image::Image;
use super::imports;
use super::instance::{Instance, State, WASM_STACK};
use super::ticker::Ticker;

static QUICKJS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/quickjs.zst"));

/// How many instances are kept for their program's next call. Each holds 0.5 to 2 MB.
const WARM_INSTANCES: usize = 8;

pub struct Engine {
    pub(super) quickjs: InstancePre<State>,
    pub(super) ticker: Arc<Ticker>,
    /// The image frozen last, whose pages the next one shares where they are equal.
    pub(super) last_image: Mutex<Arc<Image>>,
    /// The most recently used last.
    warm: Mutex<VecDeque<Warm>>,
}

struct Warm {
    instance: Instance,
    /// Its program's.
    image: Arc<Image>,
    restored: bool,
}

impl Warm {
    fn restore(&mut self) {
        if !std::mem::replace(&mut self.restored, true) {
            self.instance.restore(&self.image);
        }
    }
}

impl Engine {
    pub fn open() -> Result<Self> {
        let engine = wasmtime::Engine::new(config().max_wasm_stack(WASM_STACK))?;
        let code = zstd::bulk::decompress(QUICKJS, env!("QUICKJS_SIZE").parse()?)?;
        // SAFETY: these bytes are what `precompile_module` returned to the build script.
        #[allow(unsafe_code)]
        let module = unsafe { Module::deserialize(&engine, code) }?;
        Ok(Self {
            quickjs: imports::linker(&engine)?.instantiate_pre(&module)?,
            ticker: Arc::new(Ticker::start(engine)?),
            last_image: Mutex::default(),
            warm: Mutex::default(),
        })
    }

    /// An instance in the state that `image` froze.
    pub(super) fn take(&self, image: &Arc<Image>) -> Result<Instance> {
        let mut warm = self.warm.lock();
        let kept = warm.iter().rposition(|kept| Arc::ptr_eq(&kept.image, image)).and_then(|index| warm.remove(index));
        drop(warm);
        let mut taken = match kept {
            Some(kept) => kept,
            None => Warm { instance: Instance::new(self, image.memory_size)?, image: image.clone(), restored: false },
        };
        taken.restore();
        Ok(taken.instance)
    }

    /// One whose memory has grown cannot be restored, and is dropped.
    pub(super) fn keep(&self, image: &Arc<Image>, instance: Option<Instance>) {
        let Some(instance) = instance.filter(|instance| instance.memory_size() == image.memory_size) else { return };
        let mut warm = self.warm.lock();
        let _evicted = if warm.len() == WARM_INSTANCES { warm.pop_front() } else { None };
        warm.push_back(Warm { instance, image: image.clone(), restored: false });
        // Unmapping the evicted instance need not hold up other calls.
        drop(warm);
    }

    pub fn restore_last(&self) {
        if let Some(last) = self.warm.lock().back_mut() {
            last.restore();
        }
    }

    pub(super) fn forget(&self, image: &Arc<Image>) {
        self.warm.lock().retain(|kept| !Arc::ptr_eq(&kept.image, image));
    }
}
