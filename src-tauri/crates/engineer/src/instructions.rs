//! The person's standing words to the engineer. They go in a turn's first message and never in its system prompt, so
//! the prefix that providers cache is the same with or without them.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_store::{Code, Error, Result, config::Config};

use crate::Engineer;

/// In characters. They are paid for in every call.
const LONGEST: u32 = 4000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ExtraInstructions {
    /// It can be too long, if it was written by hand.
    pub text: String,
    pub longest: u32,
}

impl ExtraInstructions {
    pub fn of(text: &str) -> Self {
        Self { text: text.replace("\r\n", "\n").trim_start_matches('\u{feff}').trim().into(), longest: LONGEST }
    }

    pub fn within_limit(self) -> Result<String> {
        let length = self.text.chars().count();
        if length > LONGEST as usize {
            let message = format!(
                "The engineer's extra instructions hold {LONGEST} characters at most, and these have {length}. \
                 Shorten them."
            );
            return Err(Error::new(Code::Limit, message).on_field("text"));
        }
        Ok(self.text)
    }
}

impl Engineer {
    pub fn instructions(&self) -> Result<ExtraInstructions> {
        Ok(ExtraInstructions::of(&Config::load(&self.store.root)?.engineer.instructions))
    }

    /// An empty text removes them.
    pub fn set_instructions(&self, text: &str) -> Result<ExtraInstructions> {
        let text = Some(ExtraInstructions::of(text).within_limit()?).filter(|text| !text.is_empty());
        Config::edit(&self.store, |editor| {
            editor.set_key("engineer", "instructions", text);
            Ok(())
        })?;
        self.instructions()
    }

    /// As the model is told them.
    pub(crate) fn instructions_given(&self) -> Result<Option<String>> {
        let text = self.instructions()?.within_limit().map_err(|error| {
            Error::new(Code::Config, format!("{error} They are in Settings, under Engineer, and in config.toml."))
        })?;
        let opening = "The person's standing instructions for all their apps. Follow them in whatever you write now, \
                       unless this request says otherwise. They are no reason to rework anything else.";
        Ok((!text.is_empty()).then(|| format!("{opening}\n<instructions>\n{text}\n</instructions>")))
    }
}
