//! What declaring a command yields: its arguments, its method on the host, its dispatch and its TypeScript.

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::value::RawValue;
use ts_rs::TS;
use whittle_store::{Code, Error, Result};

/// Implemented by a command's arguments.
pub trait Command: Serialize + DeserializeOwned + TS + 'static {
    const NAME: &'static str;
    type Output: Serialize + DeserializeOwned + TS + 'static;
}

/// JSON that is passed on as it is, never parsed into a tree.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Json(#[ts(as = "serde_json::Value")] pub Box<RawValue>);

pub(crate) fn run<C: Command>(args: &RawValue, handle: impl FnOnce(C) -> Result<C::Output>) -> Result<Box<RawValue>> {
    let args = serde_json::from_str(args.get())
        .map_err(|cause| Error::new(Code::Invalid, format!("The arguments of `{}` are wrong: {cause}.", C::NAME)))?;
    Ok(serde_json::value::to_raw_value(&handle(args)?)?)
}

macro_rules! commands {
    ($Group:ident: $($(#[$doc:meta])* $name:ident: $Args:ident { $($field:ident: $type:ty),* } -> $Output:ty;)*) => {
        $(
            $(#[$doc])*
            // Not `Debug`, as arguments hold keys and the person's values.
            #[derive(serde::Serialize, serde::Deserialize, ts_rs::TS)]
            #[serde(rename_all = "camelCase", deny_unknown_fields)]
            #[ts(optional_fields = nullable)]
            pub struct $Args { $(pub $field: $type),* }

            impl $crate::Command for $Args {
                const NAME: &'static str = stringify!($name);
                type Output = $Output;
            }
        )*

        /// One method for each command, so a host that misses one does not compile.
        pub trait $Group {
            $(fn $name(&self, args: $Args) -> whittle_store::Result<$Output>;)*
        }

        pub(super) const NAMES: &[&str] = &[$(stringify!($name)),*];

        pub(super) fn answer(
            handler: &impl $Group,
            request: &$crate::wire::Request<'_>,
        ) -> Option<whittle_store::Result<Box<serde_json::value::RawValue>>> {
            match &*request.command {
                $(stringify!($name) => Some($crate::table::run(&request.args, |args| handler.$name(args))),)*
                _ => None,
            }
        }

        pub(super) fn declare(bindings: &mut $crate::bindings::Bindings) {
            $(bindings.command::<$Args>();)*
        }
    };
}

macro_rules! groups {
    ($($file:ident::$Group:ident,)+) => {
        $(pub use $file::*;)+

        pub fn dispatch(
            handler: &(impl $($Group +)+),
            request: &$crate::wire::Request<'_>,
        ) -> whittle_store::Result<Box<serde_json::value::RawValue>> {
            None$(.or_else(|| $file::answer(handler, request)))+.unwrap_or_else(|| {
                let known = [$($file::NAMES),+].concat().join(", ");
                let message = format!("There is no command {:?}. Use one of {known}.", request.command);
                Err(whittle_store::Error::new(whittle_store::Code::Invalid, message))
            })
        }

        pub(crate) fn describe(bindings: &mut $crate::bindings::Bindings) {
            $($file::declare(bindings);)+
        }
    };
}

pub(crate) use commands;
pub(crate) use groups;
