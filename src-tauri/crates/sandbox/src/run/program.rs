//! A set of modules, evaluated once and frozen, so that every call starts from the same state.

use std::fmt;
use std::sync::Arc;

use wasmtime::{Result, ensure};

use super::engine::Engine;
use super::guest::{Guest, Handle};
use super::image::Image;
use super::imports::{CHANNEL, LOADER, RANDOM};
use super::instance::{Instance, Run};
use super::{Host, Limits};
use crate::{Fault, Module};

/// Every built-in but `performance`, whose origin would be frozen with the rest.
const INTRINSICS: u32 = !(1 << 10);
/// QuickJS's limit on its C stack. It is reached before `WASM_STACK`, and gives an error that has frames.
const GUEST_STACK: u32 = 256 << 10;
/// Enough to see past library frames to the code that called them.
const STACK_FRAMES: u32 = 32;
/// Free heap in the frozen state. An instance whose memory grew cannot be restored, so ordinary calls must fit in it.
const HEADROOM: u32 = 1 << 20;

/// Cheap to clone. Calls may overlap, from any threads.
#[derive(Clone)]
pub struct Program(Arc<Loaded>);

struct Loaded {
    engine: Arc<Engine>,
    modules: Arc<[Module]>,
    frozen: Frozen,
}

struct Frozen {
    image: Arc<Image>,
    registered: Option<Vec<bool>>,
    main: Handle,
    resume: Option<Handle>,
}

impl Program {
    pub(crate) fn load(
        engine: Arc<Engine>,
        modules: &[Module],
        entry: &str,
        limits: Limits,
        host: &mut dyn Host,
    ) -> Result<Self, Fault> {
        let modules: Arc<[Module]> = modules.into();
        let fresh = || Instance::new(&engine, 0).map_err(Fault::from_error);

        // Bytecode is shared between programs, so it is made where no guest code has run.
        if modules.iter().any(|module| module.bytecode().get().is_none()) {
            let run = Run { engine: &engine, modules: &modules, registered: None, limits, host };
            fresh()?.run(run, |guest| make_bytecode(guest, &modules)).0?;
        }
        let registered = Some(vec![false; modules.len()]);
        let run = Run { engine: &engine, modules: &modules, registered, limits, host };
        let (frozen, instance) = fresh()?.run(run, |guest| evaluate(guest, entry, &engine));
        let frozen = frozen?;
        engine.keep(&frozen.image, instance);
        Ok(Self(Arc::new(Loaded { engine, modules, frozen })))
    }

    /// Calls the entry module's default export, `(request: string) => string | Promise<string>`.
    pub fn call(&self, request: &str, limits: Limits, host: &mut dyn Host) -> Result<String, Fault> {
        let Loaded { engine, modules, frozen } = &*self.0;
        let instance = engine.take(&frozen.image).map_err(Fault::from_error)?;
        let run = Run { engine, modules, registered: frozen.registered.clone(), limits, host };
        let (reply, instance) = instance.run(run, |guest| {
            let result = guest.call(frozen.main, request)?;
            let result = guest.settle(result, frozen.resume)?;
            Ok(guest.output(result)?.ok_or_else(|| Fault::thrown("TypeError", "The reply is not a string."))?)
        });
        engine.keep(&frozen.image, instance);
        reply
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Program").field(&self.0.modules).finish()
    }
}

impl Drop for Loaded {
    fn drop(&mut self) {
        self.engine.forget(&self.frozen.image);
    }
}

fn start(guest: &mut Guest) -> Result<()> {
    let Guest { store, exports } = guest;
    exports.initialize.call(&mut *store, ())?;
    ensure!(exports.init.call(&mut *store, INTRINSICS)? == 0, "QuickJS did not start");
    exports.set_stack_size.call(&mut *store, GUEST_STACK)?;
    [&exports.watch_interrupts, &exports.watch_rejections, &exports.watch_imports]
        .into_iter()
        .try_for_each(|watch| watch.call(&mut *store, 1))
}

fn make_bytecode(guest: &mut Guest, modules: &[Module]) -> Result<()> {
    start(guest)?;
    for module in modules.iter().filter(|module| module.bytecode().get().is_none()) {
        _ = module.bytecode().set(guest.compile(module.path(), module.code())?);
    }
    Ok(())
}

fn define_globals(guest: &mut Guest) -> Result<()> {
    let global = guest.exports.global.call(&mut guest.store, ())?;
    let channel = guest.host_function(CHANNEL)?;
    guest.define(global, CHANNEL, channel)?;
    // The engine's own generator would be frozen, and give every call the same numbers.
    let (math, random) = (guest.get(global, "Math")?, guest.host_function(RANDOM)?);
    guest.define(math, RANDOM, random)?;
    guest.evaluate(LOADER, &format!("Error.stackTraceLimit = {STACK_FRAMES}")).map(drop)
}

fn evaluate(guest: &mut Guest, entry: &str, engine: &Engine) -> Result<Frozen> {
    start(guest)?;
    define_globals(guest)?;
    let loading = guest.evaluate(LOADER, &format!("export * as entry from {}", serde_json::Value::from(entry)))?;
    let loader = guest.settle(loading, None)?;
    let exports = guest.get(loader, "entry")?;
    let mut function = |name| -> Result<_> {
        let value = guest.get(exports, name)?;
        Ok(guest.is(|it| &it.is_function, value)?.then_some(value))
    };
    let no_main = || Fault::thrown("TypeError", format!("The default export of {entry} is not a function."));
    let (main, resume) = (function("default")?.ok_or_else(no_main)?, function("resume")?);
    Ok(Frozen { main, resume, image: freeze(guest, engine)?, registered: guest.state().registered.take() })
}

fn freeze(guest: &mut Guest, engine: &Engine) -> Result<Arc<Image>> {
    // The headroom is ours, and does not count against a program that has already fitted.
    guest.state().limits.memory = usize::MAX;
    let Guest { store, exports } = guest;
    // A collection that was nearly due when the state was frozen would be repeated by every call.
    exports.collect_garbage.call(&mut *store, ())?;
    let allocated = exports.allocated.call(&mut *store, ())?;
    exports.set_gc_threshold.call(&mut *store, allocated.saturating_add(HEADROOM / 2))?;

    // A block that made the memory grow starts where the used heap ends. One that filled a hole says nothing.
    let size = exports.memory.data_size(&*store);
    let block = exports.malloc.call(&mut *store, HEADROOM)?;
    exports.free.call(&mut *store, block)?;
    let memory = exports.memory.data(&*store);
    let used = if memory.len() > size { block as usize } else { size };

    let mut last = engine.last_image.lock();
    *last = Arc::new(Image::capture(memory, used, &last));
    Ok(last.clone())
}
