//! Tasks, and talking to a bot.
