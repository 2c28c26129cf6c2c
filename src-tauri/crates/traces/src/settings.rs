//! The `[runs]` and `[otlp]` sections of the config.

use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_store::{
    Code, Error, Result,
    config::{BaseUrl, Config},
};

use crate::{Traces, otlp};

const KEEP_DAYS: u32 = 90;
const KEEP_COUNT: u32 = 100_000;
const KEEP_MEGABYTES: u32 = 200;

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RunSettings {
    pub at_once: u32,
    pub keep_days: u32,
    pub keep_count: u32,
    pub keep_megabytes: u32,
    pub endpoint: Option<String>,
    /// Whether the endpoint is on this machine, without which no text is sent whatever `prompts` says.
    pub local: bool,
    pub link: Option<String>,
    pub prompts: bool,
}

/// One key and its new value. With none, the key is removed.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(tag = "key", content = "value", rename_all = "snake_case")]
pub enum RunSetting {
    AtOnce(u32),
    KeepDays(u32),
    KeepCount(u32),
    KeepMegabytes(u32),
    Endpoint(Option<String>),
    Link(Option<String>),
    Prompts(bool),
}

impl Traces {
    pub fn settings(&self) -> Result<RunSettings> {
        let Config { runs, otlp, .. } = Config::load(&self.store.root)?;
        Ok(RunSettings {
            at_once: runs.at_once.map_or(whittle_runner::DEFAULT_AT_ONCE, NonZeroU32::get),
            keep_days: runs.keep_days.map_or(KEEP_DAYS, NonZeroU32::get),
            keep_count: runs.keep_count.map_or(KEEP_COUNT, NonZeroU32::get),
            keep_megabytes: runs.keep_megabytes.map_or(KEEP_MEGABYTES, NonZeroU32::get),
            endpoint: otlp.endpoint.as_ref().map(|endpoint| endpoint.as_str().into()),
            local: otlp::is_local(&otlp),
            link: otlp.link,
            prompts: otlp.prompts,
        })
    }

    /// All of them are saved, or none.
    pub fn set(&self, settings: Vec<RunSetting>) -> Result<RunSettings> {
        Config::edit(&self.store, |editor| {
            for setting in settings {
                let mut number = |key: &str, value: u32| {
                    let zero = || Error::new(Code::Invalid, "Use a whole number, 1 or more.").on_field(key);
                    editor.set_key("runs", key, Some(i64::from(NonZeroU32::new(value).ok_or_else(zero)?.get())));
                    Ok::<_, Error>(())
                };
                match setting {
                    RunSetting::AtOnce(runs) => number("at_once", runs)?,
                    RunSetting::KeepDays(days) => number("keep_days", days)?,
                    RunSetting::KeepCount(runs) => number("keep_count", runs)?,
                    RunSetting::KeepMegabytes(megabytes) => number("keep_megabytes", megabytes)?,
                    RunSetting::Endpoint(url) => editor.set_key("otlp", "endpoint", url.map(endpoint).transpose()?),
                    RunSetting::Link(template) => editor.set_key("otlp", "link", template.map(link).transpose()?),
                    RunSetting::Prompts(on) => editor.set_key("otlp", "prompts", on.then_some(true)),
                }
            }
            Ok(())
        })?;
        self.settings()
    }
}

fn endpoint(url: String) -> Result<String> {
    let rule = "Use an http or https address with no user, password or query, such as http://127.0.0.1:4318.";
    let url = BaseUrl::try_from(url).map_err(|_| Error::new(Code::Invalid, rule).on_field("endpoint"))?;
    Ok(url.as_str().into())
}

fn link(template: String) -> Result<String> {
    let rule = "Use an http or https address that holds {trace_id}, such as http://localhost:16686/trace/{trace_id}.";
    otlp::fill(&template, "0").map(|_| template).ok_or_else(|| Error::new(Code::Invalid, rule).on_field("link"))
}
