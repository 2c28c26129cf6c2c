//! Everything that `quickjs.wasm` can call. An error returned from here is a trap, which no guest code can catch.

use wasmtime::{AsContextMut, Caller, Linker, Result, bail};

use super::Refusal;
use super::guest::{Guest, Handle};
use super::instance::State;
use crate::{Fault, FaultKind, Module, resolve};

/// The names of the two host functions in the guest.
pub const CHANNEL: &str = "__host";
pub const RANDOM: &str = "random";
/// The module that imports the entry module, by its exact path. No file can have this name.
pub const LOADER: &str = "/";

const WASI_BAD_FILE: u32 = 8;

type Call<'a> = Caller<'a, State>;

pub fn linker(engine: &wasmtime::Engine) -> Result<Linker<State>> {
    let mut linker = Linker::new(engine);
    let env = "env";
    linker.func_wrap(
        env,
        "host_call",
        |mut from: Call, name: u32, length: u32, _: Handle, count: u32, list: u32| {
            let mut guest = Guest::new(from.as_context_mut());
            if guest.bytes(name, length)? == RANDOM.as_bytes() {
                return guest.exports.new_number.call(&mut guest.store, fastrand::f64());
            }
            channel(&mut guest, count, list)
        },
    )?;
    linker.func_wrap(env, "host_interrupt", |from: Call| from.data().check_time().map(|()| 0))?;
    linker.func_wrap(env, "host_promise_rejection", |mut from: Call, promise: Handle, why: Handle, handled: u32| {
        rejection(&mut Guest::new(from.as_context_mut()), promise, why, handled != 0)
    })?;
    linker.func_wrap(env, "host_module_normalize", |mut from: Call, importer: u32, specifier: u32| {
        import(&mut Guest::new(from.as_context_mut()), importer, specifier)
    })?;
    linker.func_wrap(env, "host_module_load", |_: u32, _: u32| -> Result<u32> {
        bail!("a module was resolved but not registered")
    })?;
    linker.func_wrap(env, "host_get_timezone_offset", |mut from: Call, high: i32, low: u32| {
        from.data_mut().with_host(|host| host.utc_offset(i64::from(high) << 32 | i64::from(low)))
    })?;

    let wasi = "wasi_snapshot_preview1";
    linker.func_wrap(wasi, "clock_time_get", |mut from: Call, _: u32, _: u64, result: u32| {
        let nanoseconds =
            from.data_mut().with_host(|host| host.now_ms())?.max(0).cast_unsigned().saturating_mul(1_000_000);
        Guest::new(from.as_context_mut()).write(result, &nanoseconds.to_le_bytes()).map(|()| 0)
    })?;
    // Only the C library asks, once, for a seed. Leaving it alone lets programs share more frozen pages.
    linker.func_wrap(wasi, "random_get", |_: u32, _: u32| 0)?;
    linker.func_wrap(wasi, "fd_close", |_: u32| WASI_BAD_FILE)?;
    linker.func_wrap(wasi, "fd_fdstat_get", |_: u32, _: u32| WASI_BAD_FILE)?;
    linker.func_wrap(wasi, "fd_seek", |_: u32, _: u64, _: u32, _: u32| WASI_BAD_FILE)?;
    linker.func_wrap(wasi, "fd_write", |_: u32, _: u32, _: u32, _: u32| WASI_BAD_FILE)?;
    Ok(linker)
}

/// `__host(name, request)`. Returning 0 tells the engine that an exception is pending.
fn channel(guest: &mut Guest, count: u32, list: u32) -> Result<Handle> {
    let mut argument = |index| if index < count { guest.output(guest.word(list + 4 * index)?) } else { Ok(None) };
    let (Some(name), Some(request)) = (argument(0)?, argument(1)?) else {
        return Err(Fault::thrown("TypeError", format!("{CHANNEL} takes two strings.")).into());
    };
    guest.state().check_time()?;
    let (answer, wait) = guest.state().with_host(|host| (host.call(&name, &request), host.take_wait()))?;
    guest.state().excuse(wait);
    let answer = match answer {
        Ok(reply) => Ok(reply),
        Err(Refusal::Throw { message, token }) => Err((message, token)),
        Err(Refusal::Abort { token }) => {
            return Err(Fault::new(FaultKind::Aborted { token }, "The host stopped the code.").into());
        }
    };
    guest.state().check_time()?;
    match answer {
        Ok(reply) => guest.string(&reply),
        Err((message, token)) => throw(guest, &message, token).map(|()| 0),
    }
}

fn throw(guest: &mut Guest, message: &str, token: u32) -> Result<()> {
    let error = guest.exports.new_error.call(&mut guest.store, ())?;
    let message = guest.string(message)?;
    guest.define(error, "message", message)?;
    let identity = guest.exports.identity.call(&mut guest.store, error)?;
    guest.state().refusals.insert(identity, token);
    guest.exports.throw.call(&mut guest.store, error).map(drop)
}

fn rejection(guest: &mut Guest, promise: Handle, reason: Handle, handled: bool) -> Result<()> {
    let identity = guest.exports.identity.call(&mut guest.store, promise)?;
    if !handled {
        guest.state().floating.insert(identity, (promise, reason));
        return Ok(());
    }
    let earlier = guest.state().floating.remove(&identity);
    for (promise, reason) in earlier.into_iter().chain([(promise, reason)]) {
        guest.exports.free_value.call(&mut guest.store, promise)?;
        guest.exports.free_value.call(&mut guest.store, reason)?;
    }
    Ok(())
}

/// Names the module that an import means. The engine's loader takes only source, so the bytecode is registered from
/// here, just before the engine looks for that name among the modules it has.
fn import(guest: &mut Guest, importer: u32, specifier: u32) -> Result<u32> {
    let (importer, specifier) = (guest.c_string(importer)?, guest.c_string(specifier)?);
    let modules = guest.state().modules.clone();
    let Some(registered) = &mut guest.state().registered else {
        // Compiling looks imports up without linking them, so any module that the engine has will do.
        return guest.allocate(importer.as_bytes());
    };
    let paths = modules.iter().map(Module::path);
    let path = if importer == LOADER { Some(&*specifier) } else { resolve(&importer, &specifier, paths.clone()) };
    let Some(index) = paths.clone().position(|candidate| Some(candidate) == path) else {
        let place = if importer == LOADER { String::new() } else { format!(", imported by {importer}") };
        return Err(Fault::thrown("ReferenceError", format!("Cannot find the module {specifier:?}{place}.")).into());
    };
    if !std::mem::replace(&mut registered[index], true) {
        let registering = guest.register(modules[index].bytecode().get().expect("loading compiles every module"));
        // Call in here, even an exception leaves the guest as a trap.
        guest.state().unwound = false;
        registering?;
    }
    guest.allocate(modules[index].path().as_bytes())
}
