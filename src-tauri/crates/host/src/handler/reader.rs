//! Reading an entry of the library.

use whittle_api::commands::*;

use super::Session;

impl ReaderCommands for Session<'_> {}
