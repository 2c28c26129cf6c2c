//! The corpora, and searching them.

use whittle_api::commands::*;

use super::Session;

impl LibraryCommands for Session<'_> {}
