//! How the engineer searches the web.

use whittle_api::commands::*;

use super::Session;

impl WebCommands for Session<'_> {}
