//! The projects and their hubs.

use whittle_api::commands::*;

use super::Session;

impl ProjectCommands for Session<'_> {}
