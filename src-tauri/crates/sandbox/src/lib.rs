//! Where generated code is compiled, type-checked and run: TSX -> checked JS -> QuickJS inside wasmtime.
//!
//! The guest reaches the outside only through [`Host`], and every call starts from the same frozen state.

mod cache;
mod compile;
mod fault;
mod position;
mod resolve;
mod run;
mod types;

use std::path::PathBuf;
use std::sync::Arc;

pub use compile::{
    Compiled, Facts, Import, MAX_NESTING, MAX_SOURCE, Mention, Module, Shape, Syntax, Template, compile, syntax,
};
pub use fault::{Fault, FaultKind};
pub use position::{Diagnostic, Position};
pub use resolve::resolve;
pub use run::{Host, Limits, Program, Refusal};

/// The engine and the type checker. Each is prepared when first used, the checker in a cache folder.
#[derive(Clone)]
pub struct Sandbox(Arc<Parts>);

struct Parts {
    engine: cache::Lazy<Arc<run::Engine>>,
    checker: types::Checker,
}

impl Sandbox {
    pub fn new(cache: PathBuf) -> Self {
        Self(Arc::new(Parts { checker: types::Checker::new(&cache), engine: cache::Lazy::default() }))
    }

    /// Does the lazy work now. What fails is tried again, and reported, when it is needed.
    pub fn warm(&self) {
        for fault in [self.engine().err(), self.0.checker.prepare().err()].into_iter().flatten() {
            tracing::warn!(%fault, "the sandbox is not ready");
        }
    }

    /// Evaluates `entry` and what it imports, and freezes the result.
    pub fn load(&self, modules: &[Module], entry: &str, limits: Limits, host: &mut dyn Host) -> Result<Program, Fault> {
        Program::load(self.engine()?, modules, entry, limits, host)
    }

    /// Puts the last call's memory back now, so that the next need not begin with that. For when nobody is waiting.
    pub fn tidy(&self) {
        if let Some(engine) = self.0.engine.ready() {
            engine.restore_last();
        }
    }

    /// Type-checks every `.ts` and `.tsx` file among `files` (path, text). Nothing else on the disk is read.
    pub fn type_check(&self, files: &[(&str, &str)], tsconfig: &str) -> Result<Vec<Diagnostic>, Fault> {
        self.0.checker.check(files, tsconfig)
    }

    fn engine(&self) -> Result<Arc<run::Engine>, Fault> {
        self.0.engine.get(|| run::Engine::open().map(Arc::new).map_err(Fault::from_error))
    }
}
