//! One wasm instance, and the limits and host that hold while code runs in it.

use std::collections::BTreeMap;
use std::ptr::NonNull;
use std::sync::Arc;
use std::time::{Duration, Instant};

use wasmtime::{AsContextMut, ResourceLimiter, Result, Store, UpdateDeadline};

use super::engine::Engine;
use super::guest::{Exports, Guest, Handle};
use super::image::{HEAP_START, Image};
use super::ticker::{TICK, Ticker};
use super::{Host, Limits};
use crate::{Fault, FaultKind, Module};

/// Machine stack for wasm frames. wasmtime assumes that it is there, and the process aborts if it is not.
pub const WASM_STACK: usize = 1 << 20;
/// Machine stack for our own frames on top of the deepest wasm frame.
const STACK_MARGIN: usize = 256 << 10;
/// Machine stack that a `Host` can count on.
const HOST_STACK: usize = 1 << 20;
/// Used only when the thread's own stack is too small; an ordinary 2 MB one is not.
const SPARE_STACK: usize = 4 << 20;

/// What is allowed for finding out where a stopped guest was.
const INQUEST_TIME: Duration = Duration::from_millis(50);
const INQUEST_MEMORY: usize = 256 << 10;

pub struct Instance(Store<State>);

pub struct State {
    pub exports: Option<Arc<Exports>>,
    pub limits: Limits,
    started: Instant,
    host: Option<HostLoan>,
    ticker: Arc<Ticker>,
    pub modules: Arc<[Module]>,
    /// Which of `modules` the engine has been given. None while only compiling, when imports are not followed.
    pub registered: Option<Vec<bool>>,
    /// The tokens of the errors that refusals made, by identity. They are never freed, so none is mistaken for another.
    pub refusals: BTreeMap<u32, u32>,
    /// Rejected promises that have no handler yet, by identity, with their reasons.
    pub floating: BTreeMap<u32, (Handle, Handle)>,
    /// Whether the last fault was an exception, which leaves the instance sound, rather than a trap.
    pub unwound: bool,
}

/// A `&mut dyn Host` without its lifetime, which a wasmtime store cannot carry.
struct HostLoan(NonNull<dyn Host>);

// SAFETY: a loan exists only during `Instance::run`, which holds the instance on one thread throughout.
#[allow(unsafe_code)]
unsafe impl Send for HostLoan {}

impl State {
    /// Fails once the guest has been stopped.
    pub fn with_host<T>(&mut self, work: impl FnOnce(&mut dyn Host) -> T) -> Result<T> {
        let loan = self.host.as_mut().ok_or_else(|| Fault::engine("the guest has been stopped"))?;
        // SAFETY: `Instance::run` holds the exclusive borrow that this came from, and removes the loan before it
        // returns; if it unwinds, it drops the instance. `&mut self` makes this the only use.
        #[allow(unsafe_code)]
        let host = unsafe { loan.0.as_mut() };
        let _resting = self.ticker.rest();
        Ok(stacker::maybe_grow(HOST_STACK, SPARE_STACK, || work(host)))
    }

    pub fn excuse(&mut self, wait: Duration) {
        self.started += wait;
    }

    pub fn check_time(&self) -> Result<()> {
        self.check_time_with(Duration::ZERO)
    }

    fn check_time_with(&self, grace: Duration) -> Result<()> {
        let late = self.started.elapsed().saturating_sub(grace) > self.limits.time;
        if late { Err(Fault::time(self.limits).into()) } else { Ok(()) }
    }
}

/// QuickJS's own memory limit throws an error that code can catch. Refusing to grow with a trap cannot be caught.
impl ResourceLimiter for State {
    fn memory_growing(&mut self, current: usize, desired: usize, _: Option<usize>) -> Result<bool> {
        let allowed = current == 0 || desired.saturating_sub(HEAP_START) <= self.limits.memory;
        if allowed { Ok(true) } else { Err(Fault::memory(self.limits).into()) }
    }

    fn table_growing(&mut self, current: usize, _: usize, _: Option<usize>) -> Result<bool> {
        Ok(current == 0)
    }
}

/// What a run needs besides the instance.
pub struct Run<'a> {
    pub engine: &'a Engine,
    pub modules: &'a Arc<[Module]>,
    pub registered: Option<Vec<bool>>,
    pub limits: Limits,
    pub host: &'a mut dyn Host,
}

impl Instance {
    pub fn new(engine: &Engine, memory_size: usize) -> Result<Self> {
        let state = State {
            exports: None,
            limits: Limits { time: Duration::MAX, memory: usize::MAX, output: 0 },
            started: Instant::now(),
            host: None,
            ticker: engine.ticker.clone(),
            modules: Arc::default(),
            registered: None,
            refusals: BTreeMap::new(),
            floating: BTreeMap::new(),
            unwound: false,
        };
        let mut store = Store::new(engine.quickjs.module().engine(), state);
        store.limiter(|state| state);
        // QuickJS's interrupt stops at a tidy place, so it gets a head start. This catches loops inside the engine.
        store.epoch_deadline_callback(|store| store.data().check_time_with(TICK).map(|()| UpdateDeadline::Continue(1)));
        let instance =
            stacker::maybe_grow(WASM_STACK + STACK_MARGIN, SPARE_STACK, || engine.quickjs.instantiate(&mut store))?;
        let exports = Exports::find(instance, &mut store)?;
        let missing = memory_size.saturating_sub(exports.memory.data_size(&store));
        let pages = missing as u64 / exports.memory.page_size(&store);
        exports.memory.grow(&mut store, pages)?;
        store.data_mut().exports = Some(Arc::new(exports));
        Ok(Self(store))
    }

    pub fn restore(&mut self, image: &Image) {
        let guest = Guest::new(self.0.as_context_mut());
        image.restore(guest.exports.memory.data_mut(guest.store));
    }

    pub fn memory_size(&self) -> usize {
        self.0.data().exports.as_ref().map_or(0, |exports| exports.memory.data_size(&self.0))
    }

    /// Does `work` within the limits. The instance comes back unless a trap left it in the middle of something.
    pub fn run<T>(mut self, run: Run, work: impl FnOnce(&mut Guest) -> Result<T>) -> (Result<T, Fault>, Option<Self>) {
        // SAFETY: only the lifetime changes. `State::with_host` says why the pointer is not used beyond it.
        #[allow(unsafe_code)]
        let host = unsafe { std::mem::transmute::<NonNull<dyn Host + '_>, NonNull<dyn Host>>(NonNull::from(run.host)) };
        let state = self.0.data_mut();
        state.host = Some(HostLoan(host));
        state.limits = run.limits;
        state.started = Instant::now();
        state.modules = run.modules.clone();
        state.registered = run.registered;
        state.refusals.clear();
        state.floating.clear();
        state.unwound = false;
        self.0.set_epoch_deadline(1);
        let _ticking = run.engine.ticker.keep_ticking();

        let (result, sound) = stacker::maybe_grow(WASM_STACK + STACK_MARGIN, SPARE_STACK, || {
            let mut guest = Guest::new(self.0.as_context_mut());
            let result = work(&mut guest).map_err(Fault::from_error);
            guest.state().host = None;
            match result {
                Err(fault) if !guest.state().unwound => (Err(inquest(&mut guest, fault)), false),
                // Deep recursion has touched most of the stack, which is not worth keeping resident.
                Err(fault) if fault.kind == FaultKind::Recursion => (Err(fault), false),
                result => (result, true),
            }
        });
        (result, sound.then_some(self))
    }
}

/// A trap leaves QuickJS's frames in place, so a new error still records them. The guest may be in any state, but it
/// has no host any more, and is dropped afterwards.
fn inquest(guest: &mut Guest, mut fault: Fault) -> Fault {
    if fault.frames.is_empty() {
        let memory = guest.exports.memory.data_size(&guest.store) - HEAP_START + INQUEST_MEMORY;
        let state = guest.state();
        state.limits = Limits { time: INQUEST_TIME, memory, ..state.limits };
        state.started = Instant::now();
        let error = guest.exports.new_error.call(&mut guest.store, ());
        fault.frames = error.and_then(|error| guest.frames(error)).unwrap_or_default();
    }
    fault
}
